"""Data sets, read with the safetensors library."""

import json
import signal
import subprocess

import numpy as np
import pytest
import saladsim
from safetensors import safe_open
from safetensors.numpy import load_file

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize(
    ("name", "rules", "encoding"),
    [("tricks", {}, 2), ("tricks", {"order": "choose", "trumps": "choose"}, 3), ("master", {}, 2), ("solo", {}, 2)],
)
def test_a_data_set_holds_a_tournaments_decisions(name, rules, encoding, tmp_path):
    out = tmp_path / "new/data"
    counts = saladsim.record(
        name, "mc:worlds=2", "heuristic", games=4, seed=1, out=out, observe=["observation", "hidden"], **rules
    )
    data = load_file(out)
    label = json.loads(safe_open(out, "np").metadata()["salad_record"])
    results = saladsim.tournament(name, "mc:worlds=2", "heuristic", games=4, seed=1, **rules)
    game = saladsim.Game(name, **rules)
    agents = [saladsim.Agent(text) for text in label["agents"]]
    row = 0
    for number in range(counts["games"]):
        seats = np.flatnonzero(results["game"] == number)
        state = game.start(seed=1, deal=results["deal"][seats[0]])
        earned = []
        while state.turn is not None:
            legal = state.legal_actions()
            if len(legal) == 1:
                state.play(legal[0])
                continue
            assert (data["games"][row], data["seats"][row]) == (number, state.turn)
            assert label["agents"][data["agents"][row]] == results["agent"][seats[state.turn]]
            assert np.array_equal(data["observations"][row], state.observation())
            assert np.array_equal(data["hidden"][row], state.observation(observe="hidden"))
            assert data["masks"][row].nonzero()[0].tolist() == legal
            assert data["values"][row, legal].tolist() == list(agents[data["agents"][row]].values(state).values())
            earned.append((row, state.turn, state.returns[state.turn]))
            state.play(data["actions"][row])
            row += 1
        assert state.scores == results["score"][seats].tolist()
        for place, seat, before in earned:
            assert data["returns"][place] == pytest.approx(state.returns[seat] - before, abs=1e-5)
    assert {len(array) for array in data.values()} == {row} == {counts["decisions"]}
    assert (label["encoding"], label["actions"]) == (encoding, list(game.action_names))
    assert [part for part, _ in label["parts"]] == list(game.observation_parts)
    assert np.array_equal(np.isneginf(data["values"]), ~data["masks"])
    assert (label["values"]["illegal"], len(label["values"]["units"])) == ("-inf", len(label["agents"]))


def test_the_unit_of_values_follows_the_agent_and_not_its_label(tmp_path):
    agents = ["mc:label=a,worlds=2", "mc:label=b,worlds=2,goal=win", "learned:label=mc", "random"]
    saladsim.record("tricks", *agents, hand="no_kings", games=4, seed=1, out=tmp_path / "data")
    units = json.loads(safe_open(tmp_path / "data", "np").metadata()["salad_record"])["values"]["units"]
    assert [unit[:10] for unit in units] == ["minus the ", "the chance", "logit", "1 for the "]


def test_the_command_writes_the_same_bytes_on_any_threads(tmp_path):
    saladsim.record("master", "learned", games=30, seed=1, threads=1, out=tmp_path / "a", observe="features")
    line = "salad record master learned --games 30 --seed 1 --threads 3 --observe features --out b --json"
    assert json.loads(subprocess.check_output(line.split(), cwd=tmp_path))["games"] == 30
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_bad_input_writes_nothing(tmp_path):
    (tmp_path / "taken").write_text("mine")
    for options, message in [
        ({"out": tmp_path / "taken"}, "is there already"),
        ({"out": tmp_path / "taken/data"}, "cannot write"),
        ({"observe": "moves"}, "unknown array"),
        ({"log": "log"}, "does nothing here"),
        ({"players": 9}, "cannot seat 9"),
    ]:
        with pytest.raises(ValueError, match=message):
            saladsim.record("tricks", **{"out": tmp_path / "data", **options})
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_the_finished_games_are_kept(tmp_path):
    asked = []

    def tiring(observation, mask):
        asked.append(1)
        return mask.argmax() if len(asked) < 50 else 1 // 0

    with pytest.raises(ZeroDivisionError):
        saladsim.record("solo", tiring, games=100, threads=1, out=tmp_path / "failed")
    assert 20 < len(load_file(tmp_path / "failed")["actions"]) < 50
    with pytest.raises(RuntimeError, match="the disk has .* free"):
        saladsim.record("tricks", games="1G", threads=1, out=tmp_path / "huge")
    assert load_file(tmp_path / "huge")["games"].max() == 3

    line = "salad record solo mc:worlds=64 --games 50k --out stopped"
    child = subprocess.Popen(line.split(), cwd=tmp_path, stderr=subprocess.PIPE, text=True)
    assert child.stderr.readline().startswith("Recording 50,000 games")
    child.send_signal(signal.SIGINT)
    assert child.wait(60) == 130
