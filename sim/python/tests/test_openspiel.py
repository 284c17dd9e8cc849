"""The games in OpenSpiel."""

import copy
import multiprocessing
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pyspiel
import pytest
import saladsim.openspiel  # noqa: F401
from open_spiel.python.algorithms import ismcts, mcts

LONG_GAMES = ["salad_tricks", "salad_tricks(preset=dealers-choice)"]
GAMES = [*LONG_GAMES, "salad_tricks(players=5,hand=solitaire)", "salad_master(players=2)", "salad_solo"]


@pytest.mark.parametrize("name", GAMES)
def test_its_conformance_test_passes(name):
    game = pyspiel.load_game(name)
    pyspiel.random_sim_test(game, num_sims=1, serialize=name not in LONG_GAMES, verbose=False)
    assert pickle.loads(pickle.dumps(game)).num_players() == game.num_players()


@pytest.mark.parametrize("name", GAMES)
def test_its_search_plays(name):
    game = pyspiel.load_game(name)
    rng = np.random.RandomState(1)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(random_state=rng), 1.0, 8, random_state=rng)
    state = game.new_initial_state()
    for byte in [0, 0, 0, 9]:
        state.apply_action(byte)
    assert state.state.view() == state.rules.start(seed=9).view()
    while not state.is_terminal() and state.move_number() < 24:
        state.apply_action(bot.step(state))


def test_the_example_plays_a_whole_hand():
    shown = subprocess.check_output(
        [sys.executable, Path(__file__).parents[1] / "examples/with_openspiel.py"], text=True
    )
    assert sum(map(int, shown.strip("Points: []\n").split(","))) == 65


def seen(state):
    """What a state shows now, and how the game ends from there. A worker process runs this too."""
    shown = [state.history(), state.observation_tensor(0), state.get_game().rules.players]
    while not state.is_terminal():
        state.apply_action(state.legal_actions()[0])
    return [*shown, state.returns()]


def started(game):
    state = game.new_initial_state()
    for _ in range(5):
        state.apply_action(state.legal_actions()[0])
    return state


def seen_from_the_start(game):
    return seen(started(game))


@pytest.fixture
def unusual_games(tmp_path):
    deck = tmp_path / "meat, fish (raw)=1|2.csv"
    shutil.copy(Path(__file__).parents[3] / "configs/decks/foods-with-meat.csv", deck)
    return [
        pyspiel.load_game("salad_tricks(preset=hearts)"),
        pyspiel.load_game("salad_solo(sigma=0.3)"),
        pyspiel.load_game("salad_solo", {"knowledge": "0.3"}),
        pyspiel.load_game("salad_master", {"deck": str(deck), "players": 3}),
    ]


def test_games_and_states_survive_every_way_of_copying(unusual_games):
    expected = [seen_from_the_start(game) for game in unusual_games]
    assert expected[1] == expected[2] != seen_from_the_start(pyspiel.load_game("salad_solo"))
    assert expected[3] != seen_from_the_start(pyspiel.load_game("salad_master(players=3)"))
    for game, own in zip(unusual_games, expected, strict=True):
        for copied in [copy.deepcopy, copy.copy, lambda original: pickle.loads(pickle.dumps(original))]:
            assert seen_from_the_start(copied(game)) == seen(copied(started(game))) == own
            assert str(copied(game)) == str(game)
        assert seen_from_the_start(pyspiel.load_game(str(game))) == own
        assert seen(pyspiel.deserialize_game_and_state(pyspiel.serialize_game_and_state(game, started(game)))[1]) == own


def test_a_spawned_worker_needs_no_files(unusual_games, tmp_path):
    shutil.rmtree(tmp_path)
    states = [started(game) for game in unusual_games]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as worker:
        from_games = list(worker.map(seen_from_the_start, unusual_games))
        assert from_games == list(worker.map(seen, states)) == [seen(state) for state in states]
