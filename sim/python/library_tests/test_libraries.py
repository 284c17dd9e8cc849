"""The libraries that researchers bring, each as it comes."""

import re
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import torch
from saladsim.sb3 import SaladVecEnv
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from torchrl.envs import GymWrapper

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.mark.parametrize(
    ("example", "arguments", "shown"),
    [
        ("maskable_ppo", ["1"], r"ppo \d\.\d\d \["),
        ("with_torchrl", [], r"(\w+: loss -?\d\.\d+, [1-9]\d* games ended\n){3}"),
        ("with_tianshou", [], r"[1-9]\d* updates, from [1-9]\d* games"),
        ("ppo", ["--minutes", "0.001", "--games", "8"], r"16,384 steps.*\n +ppo \d+"),
    ],
)
def test_an_example_trains(example, arguments, shown, tmp_path):
    printed = subprocess.check_output([sys.executable, EXAMPLES / f"{example}.py", *arguments], cwd=tmp_path, text=True)
    assert re.search(shown, printed), printed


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
