"""RLlib's PPO learns the task of `lesson.py`.

It drives RLlib's runner and learner itself, so that it needs no Ray cluster. `config.build_algo()` would start one.

pip install "ray[rllib]" torch
"""

from typing import Any

import saladsim
import torch
from lesson import RULES, report
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.columns import Columns
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.core.rl_module.torch import TorchRLModule
from ray.rllib.env.single_agent_env_runner import SingleAgentEnvRunner
from ray.tune.registry import register_env
from torch import nn

STEPS = 2048


class Masked(TorchRLModule, ValueFunctionAPI):  # type: ignore[misc]
    """RLlib leaves masks to the network."""

    def setup(self) -> None:
        size = self.observation_space["observation"].shape[0]
        self.actor = nn.Sequential(nn.Linear(size, 32), nn.Tanh(), nn.Linear(32, int(self.action_space.n)))
        self.critic = nn.Sequential(nn.Linear(size, 32), nn.Tanh(), nn.Linear(32, 1))

    def logits(self, observations: torch.Tensor, masks: torch.Tensor) -> torch.Tensor:
        return self.actor(observations).masked_fill(masks == 0, -1e9)

    def _forward(self, batch: dict[str, Any], **_: Any) -> dict[str, Any]:
        seen = batch[Columns.OBS]
        return {Columns.ACTION_DIST_INPUTS: self.logits(seen["observation"], seen["action_mask"])}

    def compute_values(self, batch: dict[str, Any], embeddings: Any = None) -> torch.Tensor:
        return self.critic(batch[Columns.OBS]["observation"]).squeeze(-1)


def table(_: Any) -> saladsim.SaladGymEnv:
    return saladsim.SaladGymEnv("tricks", opponent="random", observe=["observation", "action_mask"], **RULES)


def choose(observations: Any, masks: Any) -> Any:
    with torch.no_grad():
        return runner.module.logits(torch.from_numpy(observations), torch.from_numpy(masks)).argmax(dim=1)


register_env("tricks", table)
config = (
    PPOConfig()
    .environment("tricks")
    .env_runners(num_env_runners=0, num_envs_per_env_runner=32)
    .rl_module(rl_module_spec=RLModuleSpec(module_class=Masked))
    .training(lr=0.002, gamma=0.99, lambda_=0.95)
    .debugging(seed=1)
)
runner = SingleAgentEnvRunner(config=config)
learner = config.build_learner(spaces=runner.get_spaces())
report(0, choose)
for batches in range(1, 13):
    learner.update(episodes=runner.sample(num_timesteps=STEPS), num_epochs=2, minibatch_size=256)
    runner.module.set_state(learner.module["default_policy"].get_state())
    if batches % 6 == 0:
        report(batches * STEPS, choose)
