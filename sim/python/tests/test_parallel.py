"""PettingZoo's Parallel API."""

import copy
import pickle

import numpy as np
import pytest
import saladsim
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test

GAMES = ["tricks", "master", "solo"]


def first_legal(infos):
    return {agent: info["action_mask"].argmax() for agent, info in infos.items()}


@pytest.mark.filterwarnings("ignore:reset.. has no option")
@pytest.mark.parametrize("game", GAMES)
def test_pettingzoo_accepts_it(game):
    parallel_api_test(saladsim.parallel_env(game, observe=["features", "action_mask"]))
    # These two sample without the masks of the infos, in some or all versions of PettingZoo.
    parallel_api_test(saladsim.parallel_env(game, on_illegal="first"))
    parallel_seed_test(lambda: saladsim.parallel_env(game, on_illegal="first"))


@pytest.mark.parametrize(("game", "column", "scale"), [("tricks", "score", -0.01), ("master", "win", 1)])
def test_an_episode_is_a_tournaments_game(game, column, scale):
    env = saladsim.parallel_env(game, players=4)
    observations, infos = env.reset(seed=7)
    earned = np.zeros(4)
    while env.agents:
        assert sum(info["to_move"] for info in infos.values()) == 1
        assert all(info["action_mask"].any() for info in infos.values())
        assert all(observations[agent] in env.observation_space(agent) for agent in env.agents)
        observations, rewards, over, _, infos = env.step(first_legal(infos))
        earned += list(rewards.values())
    results = saladsim.tournament(game, lambda _, mask: mask.argmax(), games=1, seed=7)
    assert all(over.values()) and [info["score"] for info in infos.values()] == list(results["score"])
    assert earned == pytest.approx(scale * results[column], abs=1e-4)
    with pytest.raises(RuntimeError, match="reset the environment"):
        env.step(first_legal(infos))


def test_a_missing_or_illegal_action_changes_nothing_and_copies_go_on_alike():
    env = saladsim.parallel_env("tricks")
    _, infos = env.reset(seed=1)
    copies = [copy.copy(env), pickle.loads(pickle.dumps(env))]
    with pytest.raises(saladsim.IllegalActionError, match="player_0 is to move"):
        env.step({"player_1": 0})
    with pytest.raises(saladsim.IllegalActionError, match="the legal ones are"):
        env.step({"player_0": infos["player_0"]["action_mask"].argmin()})
    step = env.step(first_legal(infos))
    assert all(data_equivalence(other.step(first_legal(infos)), step) for other in copies)
