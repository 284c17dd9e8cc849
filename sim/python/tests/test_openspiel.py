"""The games in OpenSpiel."""

import pickle
import subprocess
import sys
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
