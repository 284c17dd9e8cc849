"""Environments that draw new rules for every episode."""

import copy
import json
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import saladsim
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from pettingzoo.test import api_test, parallel_api_test

ID = "saladsim/Tricks-v1"
MODELS = Path(__file__).parents[3] / "agents/models"

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def first_legal(observations, masks):
    return masks.argmax(axis=-1)


def test_the_checkers_accept_them():
    check_env(gymnasium.make(ID, random_rules=True, on_illegal="first"))
    for players in [None, 3]:
        api_test(saladsim.env("tricks", players, random_rules=True), num_cycles=100)
        # Older versions of this checker look for the mask in the observation alone.
        masked = ["observation", "action_mask"]
        parallel_api_test(saladsim.parallel_env("tricks", players, observe=masked, random_rules=True))


def test_every_episode_has_new_rules_in_one_space():
    env = gymnasium.make_vec(ID, 48, random_rules=True, opponent=None, autoreset_mode="SameStep")
    observations, _ = env.reset(seed=1)
    met = [[json.dumps(rules)] for rules in env.current_rules()]
    assert len({own[0] for own in met}) == env.num_envs
    assert {rules["players"] for rules in env.current_rules()} == {3, 4, 5, 6, 7, 8}
    for _ in range(600):
        assert observations in env.observation_space and env.action_masks().shape == (48, 101)
        observations, _, done, _, _ = env.step(first_legal(None, env.action_masks()))
        for game in done.nonzero()[0]:
            met[game].append(json.dumps(env.current_rules()[game]))
    assert sum(map(len, met)) > 150 and all(len(set(own)) == len(own) for own in met)


@pytest.mark.parametrize("opponent", ["heuristic", "learned", ["heuristic", "heuristic:label=again"]])
@pytest.mark.parametrize("seed", range(0, 80, 10))
def test_an_episode_is_a_game_under_its_current_rules(opponent, seed):
    """The same deal is played through `Game` and `Agent`, which know nothing of random rules."""
    env = gymnasium.make(ID, random_rules=True, opponent=opponent, observe=["observation", "features"])
    agent = saladsim.Agent(opponent if isinstance(opponent, str) else opponent[0])
    for deal in range(2):
        seen, info = env.reset(seed=None if deal else seed)
        state = saladsim.Game("tricks", **env.current_rules()).start(seed, deal)
        earned, over, begun = 0.0, False, False
        while state.turn is not None:
            if state.turn != info["seat"] or (begun and len(state.legal_actions()) == 1):
                state.play(agent.act(state))
                continue
            assert not over and info["action_mask"].nonzero()[0].tolist() == state.legal_actions()
            for name, array in seen.items():
                own = state.observation(observe=name)
                assert np.array_equal(array[: len(own)], own)
            state.play(action := state.legal_actions()[-1])
            seen, reward, over, _, info = env.step(action)
            earned, begun = earned + reward, True
        assert over and info["score"] == state.scores[info["seat"]] == round(-100 * earned)


@pytest.mark.parametrize("mode", [AutoresetMode.SAME_STEP, AutoresetMode.NEXT_STEP])
@pytest.mark.parametrize("options", [{}, {"opponent": {"random": 1, first_legal: 2}, "reward": "win", "players": 5}])
def test_the_vector_environment_gives_what_gymnasiums_own_does(mode, options):
    ours = gymnasium.make_vec(ID, 3, autoreset_mode=mode, random_rules=True, **options)
    theirs = gymnasium.make_vec(ID, 3, "sync", {"autoreset_mode": mode}, random_rules=True, **options)
    assert data_equivalence(ours.reset(seed=3), theirs.reset(seed=3))
    ends = 0
    while ends < 8:
        actions = first_legal(None, ours.action_masks())
        assert data_equivalence(step := ours.step(actions), theirs.step(actions), exact=True)
        assert ours.call("current_rules") == theirs.call("current_rules")
        ends += step[2].sum()


@pytest.mark.parametrize("opponent", ["random", [first_legal, "random"]])
def test_threads_and_pickles_change_nothing(opponent):
    envs = [gymnasium.make_vec(ID, 300, random_rules=True, opponent=opponent, threads=threads) for threads in [1, 3]]
    for env in envs:
        env.reset(seed=5)
    for step in range(60):
        if step == 40:
            envs += [pickle.loads(pickle.dumps(envs[0])), copy.deepcopy(envs[1])]
        first, *others = (env.step(first_legal(None, env.action_masks())) for env in envs)
        assert all(data_equivalence(first, other, exact=True) for other in others)


def test_a_policy_can_have_the_same_space_under_fixed_rules():
    space = gymnasium.make(ID, random_rules=True, observe=["observation", "legal_features"]).observation_space

    def policy(observation, mask):
        assert observation in space and mask.shape == (101,)
        return mask.argmax()

    wide = saladsim.Policy(policy, observe=list(space), random_rules=True)
    scores = [saladsim.tournament("tricks", own, "heuristic", games=4, seed=1)["score"] for own in [wide, first_legal]]
    assert np.array_equal(*scores)


def test_the_evaluation_seed_has_other_deals_and_other_rules():
    training, judging = (gymnasium.make_vec(ID, 64, random_rules=True, opponent=None) for _ in range(2))
    training.reset(seed=0)
    judging.reset(seed=saladsim.EVALUATION_SEED)
    assert not any(rules in training.current_rules() for rules in judging.current_rules())
    assert saladsim.tournament("solo", games=1, seed=saladsim.EVALUATION_SEED).summary["seed"] == 2**62


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"preset": "hearts"}, "does not go with 'preset'"),
        ({"moon": None}, "does not go with 'moon'"),
        ({"players": 2}, "not for 2"),
        ({"players": -1}, "no table of -1"),
        ({"handicap": 5}, "no handicaps"),
        ({"observe": "features_2"}, "older models"),
        ({"opponent": f"learned:model={MODELS / 'tricks-large-1.safetensors'}"}, "random_rules: agent"),
        ({"random_rules": "yes"}, "True or False"),
        ({"game": "master"}, "master has no random rules"),
    ],
)
def test_what_cannot_go_with_random_rules_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        saladsim.SaladGymEnv(**{"game": "tricks", "random_rules": True, **options})
