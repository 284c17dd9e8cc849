"""AgileRL's PPO learns the task of `lesson.py`. It finds the masks in the infos by itself.

pip install agilerl
"""

from typing import Any

import gymnasium
import torch
from agilerl.algorithms import PPO
from agilerl.training.train_on_policy import train_on_policy
from lesson import RULES, report

GAMES = 128
STEPS = 24_576

torch.manual_seed(1)
envs = gymnasium.make_vec("saladsim/Tricks-v1", GAMES, opponent="random", seed=1, **RULES)
agent = PPO(
    envs.single_observation_space,
    envs.single_action_space,
    num_envs=GAMES,
    learn_step=3072,
    batch_size=256,
    update_epochs=3,
    lr=0.0005,
    ent_coef=0.0,
    share_encoders=False,
    gamma=0.99,
    gae_lambda=0.95,
)


def choose(observations: Any, masks: Any) -> Any:
    return agent.get_action(observations, action_mask=masks)[0]


report(0, choose)
for stage in range(1, 3):
    train_on_policy(envs, "tricks", "PPO", [agent], max_steps=stage * STEPS, evo_steps=STEPS, verbose=False)
    report(stage * STEPS, choose)
