"""The libraries that researchers bring, each as it comes."""

import gymnasium
import numpy as np
import pytest
import saladsim
import torch
from agilerl.algorithms import DQN, MADDPG
from agilerl.utils.utils import make_multi_agent_vect_envs, make_vect_envs
from saladsim.sb3 import FeaturePolicy, SaladVecEnv
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from tianshou.env import PettingZooEnv
from torchrl.envs import GymEnv, GymWrapper, MarlGroupMapType, PettingZooWrapper


@pytest.mark.parametrize(
    "make",
    [
        lambda: "saladsim/Tricks-v1",
        lambda: make_vec_env("saladsim/Tricks-v1", 2),
        lambda: SaladVecEnv("tricks", 2),
        lambda: SaladVecEnv("tricks", 2, preset="king", handicap=-100),
    ],
)
def test_maskable_ppo_takes_a_step(make):
    model = MaskablePPO("MlpPolicy", make(), n_steps=32, batch_size=32, n_epochs=1, seed=1)
    before = model.policy.parameters_to_vector()
    assert not np.array_equal(model.learn(1).policy.parameters_to_vector(), before)


@pytest.mark.parametrize(
    ("game", "options"), [("tricks", {"random_rules": True}), ("master", {"talk": True}), ("solo", {})]
)
def test_the_feature_policy_reads_either_array_and_survives_saving(game, options, tmp_path):
    compact = SaladVecEnv(game, 4, observe="legal_features", **options)
    model = MaskablePPO(FeaturePolicy, compact, n_steps=16, batch_size=32, policy_kwargs={"width": 8}, seed=1).learn(1)
    model.save(tmp_path / "model")
    model.policy.save(tmp_path / "policy")
    whole = MaskablePPO(FeaturePolicy, SaladVecEnv(game, 1, observe="features", **options), policy_kwargs={"width": 8})
    whole.policy.load_state_dict(model.policy.state_dict())
    seen, infos = saladsim.SaladVectorEnv(game, 4, observe=["features", "legal_features"], **options).reset(seed=1)

    def chances(policy, array):
        return policy.get_distribution(torch.as_tensor(seen[array]), infos["action_mask"]).distribution.probs

    expected = chances(model.policy, "legal_features")
    assert np.array_equal(expected > 0, infos["action_mask"])
    assert torch.allclose(chances(whole.policy, "features"), expected, atol=1e-6)
    assert torch.equal(chances(MaskablePPO.load(tmp_path / "model").policy, "legal_features"), expected)
    assert torch.equal(chances(FeaturePolicy.load(tmp_path / "policy"), "legal_features"), expected)


@pytest.mark.parametrize("observe", ["observation", "hidden", ["features", "action_mask"]])
def test_the_feature_policy_says_which_array_it_needs(observe):
    with pytest.raises(ValueError, match='observe="legal_features"'):
        MaskablePPO(FeaturePolicy, SaladVecEnv("tricks", 1, observe=observe))


def test_agilerl_plays_legal_moves_in_its_own_vector_environments():
    one_seat = make_vect_envs("saladsim:saladsim/Master-v1", 2)
    assert 0 <= DQN(one_seat.single_observation_space, one_seat.single_action_space).test(one_seat, loop=2) <= 1
    one_seat.close()
    every_seat = make_multi_agent_vect_envs(saladsim.parallel_env, 2, game="tricks", hand="no_tricks")
    agents = every_seat.possible_agents
    spaces = [
        [of(agent) for agent in agents] for of in [every_seat.single_observation_space, every_seat.single_action_space]
    ]
    assert MADDPG(*spaces, agent_ids=agents).test(every_seat, loop=2) == pytest.approx(-0.65)
    every_seat.close()


def test_torchrl_and_tianshou_finish_games_in_their_other_wrappers():
    every_seat = saladsim.env("master", players=3)
    table = PettingZooWrapper(every_seat, use_mask=True, return_state=True, group_map=MarlGroupMapType.ALL_IN_ONE_GROUP)
    for env in [table, GymEnv("saladsim/Solo-v1", on_illegal="first", categorical_action_encoding=True)]:
        assert env.rollout(200)["next", "done"][-1].all()
    env = PettingZooEnv(saladsim.env("master", players=2))
    (seen, _), over = env.reset(seed=1), False
    while not over:
        seen, rewards, over, *_ = env.step(np.argmax(seen["mask"]))
    assert sum(rewards) == 1


def test_our_vec_env_plays_the_games_of_make_vec_env():
    envs = [SaladVecEnv("master", 3), make_vec_env("saladsim/Master-v1", 3)]
    for env in envs:
        env.seed(5)
    assert np.array_equal(*(env.reset() for env in envs))
    ends = 0
    for _ in range(60):
        ours, theirs = (env.step(np.stack(env.env_method("action_masks")).argmax(axis=1)) for env in envs)
        assert all(np.array_equal(own, other) for own, other in zip(ours[:3], theirs[:3], strict=True))
        for game in ours[2].nonzero()[0]:
            assert np.array_equal(ours[3][game]["terminal_observation"], theirs[3][game]["terminal_observation"])
            assert ours[3][game]["score"] == theirs[3][game]["score"]
            ends += 1
    assert ends > 3


@pytest.mark.parametrize("mode", ["Disabled", "SameStep"])
def test_torchrl_keeps_each_step_of_a_rollout(mode):
    envs = [
        gymnasium.make_vec("saladsim/Solo-v1", 4, autoreset_mode=own, on_illegal="first") for own in [mode, "SameStep"]
    ]
    wrapped = GymWrapper(envs[0], categorical_action_encoding=True)
    wrapped.set_seed(1)
    steps = wrapped.rollout(30, break_when_any_done=False)
    assert steps["next", "done"].sum() > 4
    assert len(torch.unique(steps["observation"][0], dim=0)) == 30
