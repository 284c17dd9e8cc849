"""A short run of Tianshou's DQN, with one network in every seat of Salad Master.

pip install tianshou
"""

import saladsim
from tianshou.algorithm import DQN, MultiAgentOffPolicyAlgorithm
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv, PettingZooEnv
from tianshou.trainer import OffPolicyTrainerParams
from tianshou.utils.net.common import Net

GAMES = 4


def table() -> PettingZooEnv:
    return PettingZooEnv(saladsim.env("master", players=2))


env = table()
network = Net(
    state_shape=env.observation_space["observation"].shape, action_shape=env.action_space.n, hidden_sizes=[64]
)
policy = DiscreteQLearningPolicy(model=network, action_space=env.action_space, eps_training=0.2)
seats = MultiAgentOffPolicyAlgorithm(
    algorithms=[DQN(policy=policy, optim=AdamOptimizerFactory()) for _ in env.agents], env=env
)
collector = Collector(seats, DummyVectorEnv([table] * GAMES), VectorReplayBuffer(2000, GAMES), exploration_noise=True)
result = seats.run_training(
    OffPolicyTrainerParams(
        training_collector=collector,
        max_epochs=1,
        epoch_num_steps=400,
        collection_step_num_env_steps=200,
        update_step_num_gradient_steps_per_sample=0.05,
        multi_agent_return_reduction=lambda returns: returns[:, 0],
        show_progress=False,
    )
)
print(f"{result.update_step} updates, from {result.train_episode} games")
