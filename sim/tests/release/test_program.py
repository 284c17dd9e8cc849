"""A program written against the release, which must keep working in every later version.

It is never edited, only added to. The numbers are the release's own. None comes from what may still improve: the
intervals of rates, the embedded models, and the moves of `heuristic` and the searches in the food games.
"""

import copy
import json
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pandas
import pytest
import saladsim
from distributed import Client

DECK = Path(__file__).parents[1] / "fixtures/decks/clean.csv"


def near(number):
    return pytest.approx(number, rel=0, abs=1e-9)


def digest(observations):
    """A checksum that sees the order of the numbers, and their values to a thousandth."""
    thousandths = np.rint(np.ravel(observations).astype(np.float64) * 1000).astype(np.int64)
    return int(thousandths @ np.arange(1, thousandths.size + 1))


def first_legal(observation, action_mask):
    return action_mask.argmax()


def scores(env):
    """Plays every seat to the end."""
    found = {}
    for agent in env.agent_iter():
        observation, _, over, truncated, info = env.last()
        assert env.observation_space(agent).contains(observation)
        assert not truncated
        if over:
            found[agent] = info["score"]
        env.step(None if over else observation["action_mask"].argmax())
    return [found[agent] for agent in env.possible_agents]


def episode(env):
    """Plays one seat to the end. Gives its rewards in all, and the last info."""
    earned = 0.0
    over = False
    while not over:
        _, reward, over, _, info = env.step(env.unwrapped.action_masks().argmax())
        earned += reward
    return earned, info


def test_pettingzoo_gives_every_seat():
    env = saladsim.env("tricks", players=5, slough=0, hand=["no_kings", "all"], **{"points.kings": 100})
    assert isinstance(env, saladsim.SaladEnv)
    env.reset(seed=1)
    assert env.possible_agents == [f"player_{seat}" for seat in range(5)]
    assert env.agent_selection == "player_3"
    assert env.action_space("player_0").n == 52
    assert digest(env.observe("player_0")["observation"]) == 6874000
    assert scores(env) == [315, 200, 180, 345, 50]
    env.reset()
    assert scores(env) == [235, 290, 260, 200, 105]


def test_the_food_games_take_their_options():
    env = saladsim.env("master", 3, talk=True, knowledge="keen", deck=DECK, render_mode="ansi")
    env.reset(seed=1)
    assert env.render()
    assert digest(env.last()[0]["observation"]) == 3094012
    assert scores(env) == [0, 3, 1]
    env = saladsim.SaladEnv("solo", knowledge=0.3, nutrient="fiber", placement="ends")
    env.reset(seed=1)
    assert scores(env) == [2]
    env.close()


def test_gymnasium_gives_one_seat():
    env = gymnasium.make("saladsim/Tricks-v0", hand="all")
    assert isinstance(env.unwrapped, saladsim.SaladGymEnv)
    observation, info = env.reset(seed=1)
    assert observation.dtype == np.float32
    assert digest(observation) == 6490883
    assert info["seat"] == 0
    assert np.array_equal(info["action_mask"], env.unwrapped.action_masks())
    earned, info = episode(env)
    assert info["score"] == 385
    assert earned == pytest.approx(-info["score"] / 100, abs=1e-5)

    env = gymnasium.make("saladsim/Master-v0", opponent="random", players=3)
    env.reset(seed=1)
    assert episode(env)[1]["score"] == 0


def test_an_illegal_action_raises_or_plays_the_first():
    env = saladsim.SaladGymEnv("solo")
    _, info = env.reset(seed=1)
    illegal = info["action_mask"].argmin()
    with pytest.raises(saladsim.IllegalActionError):
        env.step(illegal)
    assert issubclass(saladsim.IllegalActionError, ValueError)
    lenient = gymnasium.make("saladsim/Solo-v0", on_illegal="first")
    lenient.reset(seed=1)
    assert np.array_equal(lenient.step(illegal)[0], env.step(info["action_mask"].argmax())[0])


def test_an_environment_is_copied_in_mid_game():
    env = saladsim.SaladGymEnv("master", opponent="mc:worlds=2")
    env.reset(seed=1)
    env.step(env.action_masks().argmax())
    twins = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    earned, _ = episode(env)
    assert [episode(twin)[0] for twin in twins] == [earned, earned]


def test_the_vector_environment_replaces_finished_games():
    many = gymnasium.make_vec("saladsim/Tricks-v0", num_envs=4, hand="no_hearts", slough=0, threads=2, copy=True)
    assert isinstance(many, saladsim.SaladVectorEnv)
    observations, infos = many.reset(seed=1)
    assert observations.shape == (4, *many.single_observation_space.shape)
    assert infos["seat"].tolist() == [0, 0, 3, 1]
    done = np.zeros(4, bool)
    while not done.any():
        _, _, done, _, infos = many.step(many.action_masks().argmax(axis=1))
    assert done.tolist() == [True, False, False, True]
    assert digest(infos["final_obs"][done.argmax()]) == 674100
    assert digest(observations) == 140549241


def test_the_vector_environment_gives_every_seat():
    many = saladsim.SaladVectorEnv("master", 3, opponent=None, players=2, on_illegal="first")
    many.reset(seed=1)
    paid = np.zeros((3, 2))
    for _ in range(60):
        observations, _, _, _, infos = many.step(np.zeros(3, int))
        paid += infos["rewards"]
    assert digest(paid) == 31000
    assert digest(observations) == 11339241
    assert np.array_equal(infos["action_mask"], many.action_masks())


def test_a_tournament_gives_columns_standings_and_figures(tmp_path):
    folder = tmp_path / "run"
    log = tmp_path / "log.jsonl"
    results = saladsim.tournament(
        "tricks", "heuristic", "random", games=20, players=5, seed=1, hand=["all"], slough=2, out=folder, log=log
    )
    assert isinstance(results, saladsim.Results)
    assert results.folder == folder
    assert results.summary == json.loads((folder / "summary.json").read_text())
    assert results.summary["decisions"] == 1200
    assert len(log.read_text().splitlines()) == 20

    games = pandas.DataFrame(results)
    assert {"game", "deal", "cell", "seat", "agent", "score", "rank", "win", "loss", "hand_all"} <= set(games)
    assert games["score"][:5].tolist() == [200, 95, 75, 0, 120]

    standing = pandas.DataFrame(results.standings).set_index("agent").loc["heuristic"]
    assert standing["mean"] == near(10.25)
    assert standing["mean_low"] == near(1.12066860282677)
    assert standing["mean_high"] == near(19.37933139717323)
    assert standing["win_rate"] == near(0.6)
    assert standing["win_rate_low"] <= standing["win_rate"] <= standing["win_rate_high"]

    margin = next(figure for figure in results.balance if figure["figure"] == "winning_margin")
    assert margin["item"] is None
    assert margin["value"] == near(23.75)
    assert margin["low"] < margin["value"] < margin["high"]


def test_functions_and_policies_take_a_seat():
    plain = saladsim.tournament("master", first_legal, "random", games=40, seed=1)
    assert plain.standings[0]["agent"] == "first_legal"
    assert plain.standings[0]["mean"] == near(2.0)
    policy = saladsim.Policy(lambda _, masks: masks.argmax(axis=1), label="ppo", batched=True, knowledge="keen")
    batched = saladsim.tournament("master", [policy, "random"], games=40, seed=1, threads=1, no_csv=True)
    assert batched.standings[0]["agent"] == "ppo"
    assert batched.standings[0]["knowledge"] == "keen"
    assert batched.standings[0]["mean"] == plain.standings[0]["mean"]
    assert batched.folder is None
    assert len(batched) == 0


def test_solo_plays_a_grid():
    results = saladsim.solo("random", knowledge=["perfect", 0.3], nutrient="fiber", games=30, seed=1)
    assert [cell["knowledge"] for cell in results.standings] == ["perfect", "0.3"]
    assert results.standings[1]["mean"] == near(2.033333333333333)
    assert len(results["achievement"]) == 60


def test_a_cluster_gives_the_local_results():
    with Client(
        processes=False, n_workers=1, threads_per_worker=1, protocol="inproc", dashboard_address=None
    ) as client:
        shared = saladsim.tournament("solo", "random", games=20, seed=1, client=client)
    assert shared.summary == saladsim.tournament("solo", "random", games=20, seed=1).summary


def test_faults_and_notices_reach_the_caller():
    with pytest.raises(ValueError):
        saladsim.tournament("tricks", "nobody")
    with pytest.raises(ValueError):
        saladsim.env("tricks", players=9)
    with pytest.raises(ZeroDivisionError):
        saladsim.tournament("solo", lambda observation, mask: 1 // 0, games=1)
    with pytest.warns(UserWarning):
        assert saladsim.tournament("master", first_legal, "random", games=5).summary["games"] == 8
