"""Each library that the docs name learns: its example ends clearly ahead of its own untrained policy."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import saladsim

EXAMPLES = Path(__file__).parents[1] / "examples"
POINT = re.compile(r"([\d,]+) steps: ([-.\d]+) points \[([-.\d]+), ([-.\d]+)\]")

# What random play takes against three `heuristic` in Salad, and in the small task of lesson.py.
RANDOM_IN_SALAD = 530
RANDOM_IN_LESSON = 25


@pytest.mark.parametrize(
    ("example", "arguments", "random_play"),
    [
        ("maskable_ppo", ["100000"], RANDOM_IN_SALAD),
        ("ppo", ["--minutes", "0.3", "--games", "400"], RANDOM_IN_SALAD),
        ("with_agilerl", [], RANDOM_IN_LESSON),
        ("with_rllib", [], RANDOM_IN_LESSON),
        ("with_tianshou", [], RANDOM_IN_LESSON),
        ("with_torchrl", [], RANDOM_IN_LESSON),
    ],
)
def test_an_example_learns(example, arguments, random_play, tmp_path):
    printed = subprocess.check_output([sys.executable, EXAMPLES / f"{example}.py", *arguments], cwd=tmp_path, text=True)
    curve = POINT.findall(printed)
    print(f"\n{example}:", ", ".join(f"{mean} after {steps} steps" for steps, mean, *_ in curve))
    (steps, _, untrained_low, _), *_, (_, _, _, trained_high) = curve
    # The trained policy's whole interval lies a fifth below the untrained one's. It lies as far below random play, so
    # that an unlucky start alone does not pass.
    assert steps == "0" and float(trained_high) < 0.8 * min(float(untrained_low), random_play)


def test_the_wheels_own_trainer_learns_on_the_libtorch_of_torch(tmp_path, monkeypatch):
    salad = shutil.which("salad")
    # No trainer but the wheel's can be found.
    monkeypatch.setenv("PATH", str(tmp_path))
    bot = saladsim.train("tricks", steps="1500k", seed=1, games=400, out=tmp_path / "bot.safetensors")
    assert saladsim.compare("tricks", bot, "heuristic", seed=1).comparison["stronger"] == f"learned:model={bot}"
    subprocess.run([sys.executable, salad, "train", "--resume", bot, "--steps", "1600k"], check=True)
