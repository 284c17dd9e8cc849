import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas
import polars
import pytest
import saladsim


def first_legal(observation, mask):
    return mask.argmax()


def test_a_tournament_is_the_commands_and_data_frames_take_it(tmp_path):
    results = saladsim.tournament("tricks", "heuristic", "random", games=400, seed=1, players=5, **{"points.kings": 80})
    line = "salad tournament tricks heuristic random --games 400 --seed 1 --players 5 --set points.kings=80 --json"
    assert results.summary == json.loads(subprocess.check_output([*line.split(), "--out", tmp_path]))
    written = pandas.read_csv(tmp_path / "games.csv")
    pandas.testing.assert_frame_equal(pandas.DataFrame(results), written, check_dtype=False)
    means = polars.DataFrame(results).group_by("agent").agg(polars.col("score").mean())
    assert dict(means.rows()) == pytest.approx({agent["agent"]: agent["mean"] for agent in results.standings})
    for records in [results.standings, results.balance]:
        assert polars.DataFrame(records).shape == pandas.DataFrame(records).shape


def test_solo_plays_a_grid():
    results = saladsim.solo("heuristic", knowledge=["perfect", 0.3], nutrient="fiber", games=50, seed=2**64 - 1)
    assert [(cell["knowledge"], cell["mean"] == 60) for cell in results.standings] == [
        ("perfect", True),
        ("0.3", False),
    ]
    assert polars.DataFrame(results).height == 100 and results.folder is None


def test_functions_and_batched_policies_fill_a_seat_alike():
    sizes = []

    def batched(observations, masks):
        sizes.append(len(observations))
        return masks.argmax(axis=1)

    # Batches grow only while games are quick, so the opponent is no search.
    plain = saladsim.tournament("master", first_legal, "heuristic", games=400, seed=1)
    policy = saladsim.Policy(batched, label="first_legal", batched=True)
    assert saladsim.tournament("master", [policy, "heuristic"], games=400, seed=1, threads=1).summary == plain.summary
    assert plain.standings[0]["agent"] == "first_legal" and max(sizes) > 1


def test_a_policys_faults_reach_the_caller():
    with pytest.raises(ZeroDivisionError):
        saladsim.tournament("tricks", lambda observation, mask: 1 // 0, "random")
    with pytest.raises(RuntimeError, match=r"is not legal; the legal ones are \["):
        saladsim.tournament("tricks", lambda observation, mask: mask.argmin(), "random")
    with pytest.raises(ValueError, match="must return"):
        saladsim.tournament("solo", saladsim.Policy(lambda observations, masks: np.zeros(999, int), batched=True))
    with pytest.raises(ValueError, match='did you mean "heuristic"'):
        saladsim.tournament("solo", "heurstic")
    with pytest.warns(UserWarning, match="playing 8 games, not 5"):
        saladsim.tournament("tricks", "heuristic", "random", games=5)


def test_ctrl_c_stops_a_run_which_can_then_be_resumed(tmp_path):
    code = "import saladsim; saladsim.tournament('master', games='1G', out='run')"
    child = subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path, stderr=subprocess.PIPE, text=True)
    while child.poll() is None and not (tmp_path / "run/games.csv").exists():
        time.sleep(0.01)
    child.send_signal(signal.SIGINT)
    assert "KeyboardInterrupt" in child.communicate(timeout=60)[1]
    played = json.loads((tmp_path / "run/checkpoint.json").read_text())["next_deal"]
    subprocess.run(["salad", "resume", "run", "--games", str(played + 10)], cwd=tmp_path, check=True)


def test_the_command_keeps_its_exit_status():
    assert subprocess.run(["salad", "tournament", "trix"], capture_output=True).returncode == 2


def test_the_analysis_example_runs():
    shown = subprocess.check_output([sys.executable, Path(__file__).parents[1] / "examples/analysis.py"], text=True)
    assert float(next(line for line in shown.splitlines() if line.startswith("hand_all")).split()[1]) > 0


def test_a_batched_policy_is_asked_about_many_games_at_once():
    sizes = []

    def first_legal(observations, masks):
        sizes.append(len(masks))
        return masks.argmax(axis=1)

    agents = [saladsim.Policy(first_legal, batched=True), lambda observation, mask: mask.argmax()]
    batched, single = (saladsim.tournament("tricks", own, "heuristic", games=64, seed=1, threads=1) for own in agents)
    assert np.array_equal(batched["score"], single["score"])
    assert max(sizes) == 64 and np.mean(sizes) > 32
