"""Tianshou's DQN learns the task of `lesson.py`.

pip install tianshou
"""

from typing import Any

import gymnasium
import numpy as np
import torch
from gymnasium.spaces import Box, Dict
from gymnasium.wrappers import TransformObservation
from lesson import RULES, report
from tianshou.algorithm import DQN
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Batch, Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv
from tianshou.trainer import OffPolicyTrainerParams
from tianshou.utils.net.common import Net

GAMES = 50
STEPS = 16_000


def prepared(observation: Any, action_mask: Any) -> dict[str, Any]:
    """Tianshou has its own keys. The history holds numbers up to 52, which would swamp the rest, so it is clipped."""
    return {"obs": observation.clip(0, 1), "mask": action_mask}


def table() -> Any:
    env = gymnasium.make("saladsim/Tricks-v1", opponent="random", observe=["observation", "action_mask"], **RULES)
    own: Any = env.observation_space
    space = Dict(obs=Box(0, 1, own["observation"].shape), mask=own["action_mask"])
    return TransformObservation(env, lambda seen: prepared(**seen), space)


def choose(observations: Any, masks: Any) -> Any:
    with torch.no_grad():
        return policy(Batch(obs=prepared(observations, masks), info=Batch())).act


torch.manual_seed(1)
np.random.seed(1)
env = table()
network = Net(
    state_shape=env.observation_space["obs"].shape,
    action_shape=env.action_space.n,
    hidden_sizes=[32],
    dueling_param=({}, {}),
)
policy = DiscreteQLearningPolicy(model=network, action_space=env.action_space, eps_training=0.5)
dqn = DQN(
    policy=policy, optim=AdamOptimizerFactory(lr=0.002), gamma=0.99, n_step_return_horizon=6, target_update_freq=100
)
envs = DummyVectorEnv([table] * GAMES)
envs.seed([1000 * game for game in range(GAMES)])
collector = Collector(dqn, envs, VectorReplayBuffer(STEPS, GAMES), exploration_noise=True)
report(0, choose)
for stage in range(1, 3):
    dqn.run_training(
        OffPolicyTrainerParams(
            training_collector=collector,
            max_epochs=1,
            epoch_num_steps=STEPS,
            collection_step_num_env_steps=400,
            update_step_num_gradient_steps_per_sample=0.04,
            batch_size=128,
            show_progress=False,
            verbose=False,
        )
    )
    report(stage * STEPS, choose)
