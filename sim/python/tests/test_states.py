"""Games, states and agents."""

import copy
import json
import pickle
import random
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
import saladsim

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

TABLES = [
    ("tricks", {}),
    ("tricks", {"players": 8}),
    ("tricks", {"preset": "hearts"}),
    ("tricks", {"preset": "canadian-12", "players": 3}),
    (
        "tricks",
        {
            "slough_to": ["across", "none"],
            "places": {4: [-30, 0, 5, 70]},
            "points.kings": -20,
            "moon": {"shooter": -9, "others": 90},
        },
    ),
    ("master", {"players": 3, "talk": True, "knowledge": "people"}),
    ("master", {"players": 5, "win_at": 9, "hand_size": 5, "offered": 6, "simultaneous": True, "talk": True}),
    ("solo", {"knowledge": "expert", "hand_size": 8}),
    ("solo", {"knowledge": "blind", "placement": "ends"}),
]
tables = pytest.mark.parametrize(("name", "rules"), TABLES)


def states(game, seed=1, agent=None):
    """Each state of a game, to its end."""
    rng = random.Random(seed)
    state = game.start(seed)
    while state.turn is not None:
        yield state.clone()
        state.play(agent.act(state) if agent else rng.choice(state.legal_actions()))
    yield state


def finished(state):
    while state.turn is not None:
        state.play(state.legal_actions()[0])
    return state.scores


@pytest.mark.parametrize("name", ["tricks", "master", "solo"])
@pytest.mark.parametrize("text", ["random", "heuristic", "mc:worlds=2", "cheater:worlds=2", "learned"])
def test_an_agent_plays_a_tournaments_game(name, text):
    *_, last = states(saladsim.Game(name), 7, saladsim.Agent(text))
    assert last.scores == saladsim.tournament(name, text, games=1, seed=7)["score"].tolist()
    assert last.legal_actions() == []


@pytest.mark.parametrize("name", ["tricks", "master", "solo"])
def test_a_view_and_an_observation_are_what_an_outside_bot_is_sent(name, tmp_path):
    code = "import json, sys\nfor line in sys.stdin:\n print(line, end='', file=open(sys.argv[1], 'a'))\n"
    (tmp_path / "bot.py").write_text(code + " print(json.loads(line)['legal'][0], flush=True)")
    bot = f"exec:shared=true,observe=observation,cmd={sys.executable} {tmp_path / 'bot.py'} {tmp_path / 'requests'}"
    saladsim.tournament(name, bot, games=1, seed=3, threads=1)
    state = saladsim.Game(name).start(seed=3)
    for request in map(json.loads, (tmp_path / "requests").read_text().splitlines()):
        while len(state.legal_actions()) == 1:
            state.play(state.legal_actions()[0])
        assert (state.turn, state.view(state.turn)) == (request["seat"], request["view"])
        assert np.array_equal(state.observation(state.turn), np.float32(request["observation"]))
        assert state.legal_actions() == request["actions"] == np.flatnonzero(request["action_mask"]).tolist()
        assert [state.move_name(action) for action in request["actions"]] == request["legal"]
        state.play(request["actions"][0])


@tables
def test_a_world_looks_the_same_to_the_seat_and_plays_to_the_end(name, rules):
    game = saladsim.Game(name, **rules)
    differed = 0
    for seed, state in enumerate(list(states(game, agent=saladsim.Agent("heuristic")))[:-1:5]):
        world = state.sample_world(seed=seed).sample_world(seed=seed + 1)
        assert (world.turn, world.legal_actions(), world.view()) == (state.turn, state.legal_actions(), state.view())
        for array in ["observation", "features"]:
            assert np.array_equal(world.observation(observe=array), state.observation(observe=array))
        differed += not np.array_equal(world.observation(observe="hidden"), state.observation(observe="hidden"))
        if name == "tricks" and world.view()["phase"] != "slough":
            assert len({len(world.view(seat)["sloughed"]) for seat in range(game.players)}) == 1
        assert finished(pickle.loads(pickle.dumps(world))) == finished(world)
        assert name != "tricks" or rules or sum(world.scores) == 885
    assert differed > 0


def test_a_world_owes_nothing_to_the_hidden_cards():
    state = list(states(saladsim.Game("tricks")))[90]
    first, second = (state.sample_world(seed).sample_world(0) for seed in [1, 2])
    assert [first.view(seat) for seat in range(4)] == [second.view(seat) for seat in range(4)]
    assert finished(first) == finished(second)


@tables
def test_every_array_is_within_its_bounds(name, rules):
    game = saladsim.Game(name, **rules)
    spaces = saladsim.SaladGymEnv(name, observe=["observation", "features", "hidden", "state"], **rules)
    for seed, agent in enumerate([None, saladsim.Agent("heuristic")]):
        for state in states(game, seed, agent):
            for array, space in spaces.observation_space.items():
                seat = state.turn if array == "features" and state.turn else 0
                assert state.observation(seat, array) in space, array
    assert (spaces.observation_space["observation"].high < 200).all()


@tables
def test_the_features_have_a_row_for_each_legal_action(name, rules):
    for state in list(states(saladsim.Game(name, **rules)))[:-1]:
        for array in ["features", "features_2", "features_1"]:
            assert (state.observation(observe=array)[state.legal_actions(), :5] == 1).any(axis=1).all()


def test_hidden_holds_the_other_hands():
    game = saladsim.Game("tricks", players=8)
    state = list(states(game))[40]
    for row, seat in zip(state.observation(3, "hidden"), [4, 5, 6, 7, 0, 1, 2], strict=True):
        assert {game.action_name(a): row[a] for a in row.nonzero()[0]} == Counter(state.view(seat)["cards"])
    whole = state.observation(3, "state")
    assert np.array_equal(whole, np.r_[state.observation(3), state.observation(3, "hidden").ravel(), np.eye(8)[3]])


@pytest.mark.parametrize("name", ["master", "solo"])
def test_hidden_holds_what_perfect_knowledge_would_tell(name):
    blind, perfect = (saladsim.Game(name, knowledge=level).start(seed=1) for level in ["blind", "perfect"])
    part = perfect.game.observation_parts["hands" if name == "master" else "hand"]
    known = perfect.observation()[part].reshape(-1, 6)[:3, 2:]
    assert known.any() and blind.observation(observe="hidden")[:3] == pytest.approx(known)


def test_copies_go_on_by_themselves():
    state = list(states(saladsim.Game("master", talk=True)))[9]
    view = state.view()
    twins = [state.clone(), copy.copy(state), copy.deepcopy(state), pickle.loads(pickle.dumps(state))]
    assert len({tuple(finished(twin)) for twin in twins}) == 1
    assert state.view() == view


def test_actions_have_names():
    assert saladsim.Game("tricks").action_name(49) == "QS"
    master = saladsim.Game("master").action_names
    assert master[2:8] == ("objective 2", "claim 0", "claim 1", "claim 2", "silent", "play 0")
    assert master[11:] == (
        "draw 1",
        "objective 3",
        "objective 4",
        "objective 5",
        "claim 3",
        "claim 4",
        "play 3",
        "play 4",
    )
    solo = saladsim.Game("solo").action_names
    assert (solo[3:5], solo[9], solo[136:]) == (("fiber", "food 0"), "gap 0", ("gap 127", "food 5", "food 6", "food 7"))


def test_values_come_for_each_legal_action():
    position = {
        "hand": "no_queens",
        "first": 2,
        "seat": 0,
        "dealt": "4C 5C 7C 6D 7D TD 6H 8H 9H 4S 7S JS QS",
        "plays": "5S 6S",
    }
    game = saladsim.Game("tricks", slough=0)
    state = game.load(position)
    for text in ["mc:worlds=256", "ismcts:iterations=64", "cheater:worlds=8", "learned:any_rules=true", "heuristic"]:
        agent = saladsim.Agent(text)
        values = agent.values(state)
        assert list(values) == state.legal_actions()
        assert not text.startswith(("learned", "heuristic")) or max(values, key=values.get) == agent.act(state)
    values = saladsim.Agent("mc:worlds=1024").values(state)
    assert game.action_name(min(values, key=values.get)) == "QS" and -40 < min(values.values()) < -28


def test_misuse_names_its_cause():
    game = saladsim.Game("tricks")
    state = game.start(seed=1)
    legal = state.legal_actions()
    for action in [next(a for a in range(52) if a not in legal), -1, 2**70, legal[0] + 0.5, None, "QS"]:
        with pytest.raises(saladsim.IllegalActionError):
            state.play(action)
    state.play(float(legal[0]))
    assert state.legal_actions() == legal[1:]
    over = state.clone()
    finished(over)
    for misuse, message in [
        (lambda: state.view(4), "a seat is from 0 to 3"),
        (lambda: state.observation(0, "feature"), 'did you mean "features"'),
        (lambda: state.sample_world(-1), "a seed is from 0"),
        (lambda: game.action_name(-1), "from 0 to 51"),
        (lambda: over.play(0), "the game is over"),
        (over.sample_world, "the game is over"),
        (lambda: saladsim.Agent("mc").act(over), "the game is over"),
        (lambda: saladsim.Agent("mcc"), 'did you mean "mc"'),
        (lambda: saladsim.Agent("naive").act(state), "naive plays master and solo"),
        (lambda: saladsim.Game("tricks", seed=1), "give it to start"),
        (lambda: saladsim.Game("tricks", version=1), "unexpected keyword argument 'version'"),
    ]:
        with pytest.raises(ValueError, match=message):
            misuse()


def test_the_package_needs_no_torch_and_has_the_commands_version():
    code = "import sys, saladsim; assert not {'torch', 'pyspiel'} & set(sys.modules); print(saladsim.__version__)"
    version = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert subprocess.check_output(["salad", "--version"], text=True) == f"salad {version}"
