"""Python policies and pools, as opponents and in tournaments."""

import pickle
import threading
import time

import gymnasium
import numpy as np
import pytest
import saladsim
from distributed import Client

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def first(observations, masks):
    return masks.argmax(axis=1)


def at_random(observations, masks):
    return (masks * np.random.random(masks.shape)).argmax(axis=1)


def steps(env, count):
    return [env.step(env.action_masks().argmax(axis=1))[:3] for _ in range(count)]


def same(these, those):
    return all(np.array_equal(*pair) for both in zip(these, those, strict=True) for pair in zip(*both, strict=True))


@pytest.mark.parametrize("game", ["tricks", "master"])
def test_a_pool_of_one_agent_plays_as_that_agent_does(game):
    opponents = ["heuristic", [saladsim.Agent("heuristic"), "heuristic"], {"random": 0, "heuristic": 0.5}]
    envs = [saladsim.SaladVectorEnv(game, 150, opponent=own, copy=True, threads=2, seed=1) for own in opponents]
    for env in envs:
        env.reset()
    alone, *pools = (steps(env, 130) for env in envs)
    assert all(same(alone, pool) for pool in pools)
    assert sum(done.sum() for _, _, done in alone) >= 150


def test_a_policy_gets_every_games_turn_in_one_call_on_the_callers_thread():
    calls = []

    def noting(seen, masks):
        calls.append((threading.get_ident(), seen["features"].shape[:2], np.array_equal(seen["action_mask"], masks)))
        return first(seen, masks).astype(float)

    policy = saladsim.Policy(noting, batched=True, observe=["features", "action_mask"])
    env = gymnasium.make_vec("saladsim/Tricks-v1", 500, opponent=policy, reward="win")
    env.reset(seed=1)
    assert {(thread, masked) for thread, _, masked in calls} == {(threading.get_ident(), True)}
    assert max(shape for _, shape, _ in calls) > (300, 52)


def test_an_opponents_games_are_a_tournaments():
    env = gymnasium.make("saladsim/Master-v1", opponent=lambda observation, mask: mask.argmax() + 0 * len(observation))
    _, info = env.reset(seed=5)
    while "score" not in info:
        *_, info = env.step(env.action_masks().argmax())
    results = saladsim.tournament("master", saladsim.Policy(first, batched=True), games=1, seed=5)
    assert info["score"] == results["score"][info["seat"]]


def test_each_seat_draws_from_the_pool_by_weight():
    counts = [0, 0]

    def counting(number):
        def policy(observations, masks):
            counts[number] += len(masks)
            return first(observations, masks)

        return saladsim.Policy(policy, batched=True)

    env = saladsim.SaladVectorEnv("tricks", 2000, opponent=[(counting(0), 1), (counting(1), 3)])
    env.reset(seed=1)
    steps(env, 3)
    assert counts[0] / sum(counts) == pytest.approx(0.25, abs=0.03)


def test_a_pickle_keeps_the_moves_of_a_policy_that_would_not_repeat_them():
    env = gymnasium.make_vec(
        "saladsim/Tricks-v1", 20, opponent=["mc:worlds=1", saladsim.Policy(at_random, batched=True)]
    )
    env.reset(seed=1)
    steps(env, 25)
    twin = pickle.loads(pickle.dumps(env))
    played = []
    for own in [env, twin]:
        np.random.seed(1)
        played.append(steps(own, 10))
    assert same(*played)


def test_an_opponents_faults_reach_the_caller():
    env = gymnasium.make_vec("saladsim/Tricks-v1", 8, opponent=lambda observation, mask: 1 // 0)
    with pytest.raises(ZeroDivisionError):
        env.reset(seed=1)
    with pytest.raises(RuntimeError, match="needs a reset"):
        env.step([0] * 8)
    for options, message in [
        ({"opponent": "learned", "slough": 6}, "never trained under these rules"),
        ({"opponent": saladsim.Policy(first, observe="hidden")}, "may not see"),
        ({"opponent": {"random": -1}}, "weights"),
        ({"opponent": []}, "a pool has 1 to"),
    ]:
        with pytest.raises(ValueError, match=message):
            gymnasium.make("saladsim/Tricks-v1", **options)


RUNNING = []


def alone(observations, masks):
    RUNNING.append(1)
    time.sleep(0.001)
    others = len(RUNNING) - 1
    RUNNING.pop()
    assert not others
    return first(observations, masks)


def test_one_policy_runs_at_a_time():
    agents = [saladsim.Policy(alone, batched=True, label=label) for label in "ab"]
    local = saladsim.tournament("solo", *agents, games=64, seed=1, threads=4)
    with Client(
        processes=False, n_workers=1, threads_per_worker=4, protocol="inproc", dashboard_address=None
    ) as client:
        assert saladsim.tournament("solo", *agents, games=64, seed=1, client=client).summary == local.summary


def test_a_policy_may_play_games_of_its_own():
    def thinking(observations, masks):
        saladsim.tournament("solo", saladsim.Policy(first, batched=True), games=1)
        gymnasium.make("saladsim/Master-v1", opponent=saladsim.Policy(first, batched=True)).reset(seed=3)
        return first(observations, masks)

    assert saladsim.tournament("solo", saladsim.Policy(thinking, batched=True), games=2).summary["games"] == 2
