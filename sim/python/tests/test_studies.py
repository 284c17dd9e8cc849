"""`compare`, `sweep`, `check` and `benchmark`, which must give what their commands give."""

import json
import subprocess
from pathlib import Path

import gymnasium
import numpy as np
import pandas
import polars
import pytest
import saladsim

MODELS = Path(__file__).parents[3] / "agents/models"

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def command(line, folder):
    return json.loads(subprocess.check_output(["salad", *line.split(), "--json"], cwd=folder))


def frame(records):
    assert polars.DataFrame(records).shape == pandas.DataFrame(records).shape
    return pandas.DataFrame(records)


def first_legal(observation, mask):
    return mask.argmax()


def test_compare(tmp_path):
    results = saladsim.compare("tricks", "random", "heuristic", seed=1, margin=5)
    assert results.summary == command("compare tricks random heuristic --seed 1 --margin 5", tmp_path)
    verdict = frame([results.comparison]).iloc[0]
    assert (verdict.verdict, verdict.stronger) == ("stronger", "heuristic") and verdict.difference_low > 0
    assert list(frame(results.standings).agent) == ["random", "heuristic"]
    assert saladsim.compare("tricks", first_legal, "heuristic").comparison["stronger"] == "heuristic"


def test_sweep(tmp_path):
    vary = {"points.kings": np.array([25, 50]), "slough_to": [["left"], ["left", "right"]]}
    results = saladsim.sweep("tricks", "heuristic", "random", vary=vary, games=8, seed=1)
    flags = '--vary points.kings=25,50 --vary slough_to=["left"],["left","right"] --games 8 --seed 1'
    assert results.summary == command(f"sweep tricks heuristic random {flags}", tmp_path)
    standings = frame(results.standings)
    assert list(standings["points.kings"]) == [25] * 4 + [50] * 4 and list(standings.cell) == [0, 0, 1, 1, 2, 2, 3, 3]
    assert set(frame(results).cell) == set(frame(results.balance).cell) == {0, 1, 2, 3}
    assert {"figure", "value", "low", "points.kings"} <= set(frame(results.differences))


@pytest.mark.parametrize(
    "vary",
    [
        {"moon": [None, {"shooter": 0, "others": 26}]},
        {"must_follow_suit": [True, False]},
        {"trumps": ["spades", "choose"]},
        {"agent.0": ["mc:worlds=2,goal=win", "heuristic"]},
        "players=4..5",
    ],
)
def test_a_sweep_takes_every_kind_of_value(vary):
    results = saladsim.sweep("tricks", "heuristic", "random", vary=vary, hand="no_hearts", games=4)
    assert set(frame(results).cell) == {0, 1}


def test_a_hand_that_a_setting_lacks_has_missing_points():
    hands = [[{"name": name, "counts": ["trick"]}] for name in "ab"]
    games = frame(saladsim.sweep("tricks", vary={"hands": hands}, games=2))
    for cell, column in enumerate(["hand_a", "hand_b"]):
        assert np.array_equal(games[column], games.score.where(games.cell == cell), equal_nan=True)


def test_a_sweep_needs_lists_of_values():
    with pytest.raises(TypeError, match="'slough' has 3"):
        saladsim.sweep("tricks", vary={"slough": 3})
    with pytest.raises(ValueError, match="vary"):
        saladsim.sweep("tricks")


def test_check(tmp_path):
    panel = ["heuristic", "heuristic:mistakes=0.1"]
    verdict = saladsim.check("tricks", panel, hand=["no_tricks", "no_kings"], games=2000, seed=1)
    line = f"check tricks {' '.join(panel)} --hand no_tricks --hand no_kings --games 2000 --seed 1"
    assert verdict == command(line, tmp_path)
    assert list(frame(verdict.players).agent) == panel
    assert ("dominant_hand", "no_kings") in frame(verdict.findings).set_index(["topic", "item"]).index
    assert {"flawed", "sound"} <= set(frame(verdict.answers).status)
    sizes = saladsim.check("tricks", panel, players=range(4, 6), hand="no_tricks", games=64, out=tmp_path / "kept")
    assert set(frame(sizes.players).table) == {4, 5} and (tmp_path / "kept/summary.json").exists()


def test_benchmark(tmp_path):
    card = saladsim.benchmark("heuristic", ["hearts", "unseen-01"])
    assert card == command("benchmark heuristic --task hearts,unseen-01", tmp_path)
    assert card.ci[0] < card.score < card.ci[1] and card.score == pytest.approx(frame(card.tasks).score.mean())
    assert saladsim.benchmark(MODELS / "tricks-small.safetensors", "unseen-01").score > 0.5
    with pytest.raises(ValueError, match='did you mean "hearts"'):
        saladsim.benchmark("heuristic", "heart")


def test_a_policy_has_the_space_of_random_rules_in_every_task():
    space = gymnasium.make("saladsim/Tricks-v1", random_rules=True).observation_space
    rng = np.random.default_rng(1)

    def at_random(observations, masks):
        assert observations[0] in space and masks.shape[1] == 101
        return (masks * rng.uniform(1, 2, masks.shape)).argmax(axis=1)

    card = saladsim.benchmark(saladsim.Policy(at_random, batched=True), ["hearts", "unseen-01"])
    assert abs(card.score) < 0.2 and card["could_remember"]


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        (lambda _, mask: mask.argmin(), "is not legal; the legal ones are"),
        (lambda _, mask: mask, "an action is one whole number"),
        (saladsim.Policy(lambda _, masks: masks.argmax(axis=0), batched=True), r"of shape \(101,\)"),
        (lambda _, mask: 1 // 0, "ZeroDivisionError"),
    ],
)
def test_a_failing_policy_is_told_the_task_and_the_position(policy, cause):
    with pytest.raises(RuntimeError, match=rf"(?s)task hearts: .* game \d+: .*{cause}.*The position:\n.+"):
        saladsim.benchmark(policy, "hearts")


def test_the_position_is_the_one_that_the_policy_failed_in():
    hands = []

    def fails_at_the_fifth(observation, mask):
        hands.append([saladsim.Game("tricks").action_name(card) for card in mask.nonzero()[0]])
        return mask.argmax() if len(hands) < 5 else 1 // 0

    with pytest.raises(RuntimeError) as raised:
        saladsim.benchmark(fails_at_the_fifth, "hearts", threads=1)
    assert isinstance(raised.value.__cause__, ZeroDivisionError)
    assert all(card in str(raised.value) for card in hands[4])
