"""`saladsim.train`, on the trainer that the Rust tests build. `scripts/test-libraries` tests the wheel's own."""

import csv
import os
import shutil
import signal
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import gymnasium
import pytest
import saladsim
from saladsim import _training

ROOT = Path(__file__).parents[3]
BUILD = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug"
SMALL = {"width": 32, "games": 8, "seed": 1}


@pytest.fixture
def trainer(monkeypatch):
    monkeypatch.setenv("PATH", str(BUILD), prepend=os.pathsep)


def test_it_trains_what_the_command_does_and_the_model_plays(trainer, tmp_path):
    model = saladsim.train("tricks", steps=1, out=tmp_path / "a.safetensors", hand="no_kings", slough=0, **SMALL)
    flags = "--steps 1 --hand no_kings --set slough=0 --width 32 --games 8 --seed 1"
    subprocess.run(["salad", "train", "tricks", *flags.split(), "--out", tmp_path / "b.safetensors"], check=True)
    assert model.read_bytes() == (tmp_path / "b.safetensors").read_bytes()
    assert saladsim.tournament("tricks", model, "random", hand="no_kings", slough=0, games=4).summary["games"] == 4
    gymnasium.make("saladsim/Tricks-v1", opponent=model, hand="no_kings", slough=0).reset()


def test_it_resumes_and_never_overwrites(trainer, tmp_path):
    model = saladsim.train("master", steps=1, out=tmp_path / "bot.safetensors", vary={"players": [2, 3]}, **SMALL)
    with pytest.raises(ValueError, match="never overwritten"):
        saladsim.train("master", steps=1, out=model)

    def steps():
        return int([*csv.DictReader((tmp_path / "bot.train/curve.csv").read_text().splitlines())][-1]["steps"])

    before = steps()
    saladsim.train("master", steps=before + 1, out=model, resume=True)
    assert steps() > before
    with pytest.raises(ValueError, match="has no training to resume"):
        saladsim.train("master", out=tmp_path / "other", resume=True)


def test_ctrl_c_in_a_terminal_lets_the_trainer_save(trainer, tmp_path):
    code = "import saladsim; saladsim.train('solo', minutes=5, out='bot.safetensors', width=8, games=8)"
    child = subprocess.Popen(
        [sys.executable, "-c", code], cwd=tmp_path, stderr=subprocess.PIPE, text=True, start_new_session=True
    )
    while not (tmp_path / "bot.train/curve.csv").exists() and child.poll() is None:
        time.sleep(0.1)
    # A terminal sends Ctrl-C to every process of the group.
    os.killpg(child.pid, signal.SIGINT)
    said = child.communicate(timeout=120)[1]
    assert "Interrupted. To go on: salad train --resume" in said and "KeyboardInterrupt" in said


@pytest.mark.parametrize(
    ("keys", "message"),
    [({"minuts": 1}, 'did you mean "minutes"'), ({"minutes": -1}, "minutes"), ({"log": "moves"}, "does nothing here")],
)
def test_bad_input_is_refused(trainer, keys, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        saladsim.train("tricks", out=tmp_path / "bot", **keys)


def test_without_the_extra_the_message_says_what_to_install(monkeypatch, tmp_path):
    salad = shutil.which("salad")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ImportError, match=r'pip install "saladsim\[train\]"'):
        saladsim.train("tricks", out=tmp_path / "bot")
    refused = subprocess.run([sys.executable, salad, "train", "tricks"], capture_output=True, text=True)
    assert refused.returncode == 1 and 'pip install "saladsim[train]"' in refused.stderr


def test_the_extra_installs_the_torch_that_the_trainer_is_built_against():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    assert extras["train"] == [f"torch=={_training.TORCH}"]
    assert f"TORCH=libtorch-{_training.TORCH}\n" in (ROOT / "scripts/tools.sh").read_text()
