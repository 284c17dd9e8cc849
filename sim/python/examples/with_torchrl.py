"""TorchRL's PPO learns the task of `lesson.py`, on the vector environment.

pip install torchrl
"""

from typing import Any

import gymnasium
import torch
from lesson import RULES, report
from tensordict.nn import InteractionType, TensorDictModule
from torchrl.envs import GymWrapper
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor, ValueOperator
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

GAMES = 128
STEPS = 24

torch.manual_seed(1)
# TorchRL resets finished games itself.
games = gymnasium.make_vec(
    "saladsim/Tricks-v1",
    GAMES,
    opponent="random",
    observe=["observation", "action_mask"],
    autoreset_mode="Disabled",
    **RULES,
)
env = GymWrapper(games, categorical_action_encoding=True)
env.set_seed(1)
size, actions = (env.observation_spec[key].shape[-1] for key in ["observation", "action_mask"])


class Scores(MLP):  # type: ignore[misc]
    def forward(self, observation: torch.Tensor, mask: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        return super().forward(observation), mask.bool()


scores = Scores(size, actions, num_cells=[32])
actor = ProbabilisticActor(
    TensorDictModule(scores, ["observation", "action_mask"], ["logits", "legal"]),
    in_keys={"logits": "logits", "mask": "legal"},
    distribution_class=MaskedCategorical,
    default_interaction_type=InteractionType.RANDOM,
    return_log_prob=True,
)
critic = ValueOperator(MLP(size, 1, num_cells=[32]), ["observation"])
advantage = GAE(gamma=0.99, lmbda=0.95, value_network=critic)
ppo = ClipPPOLoss(actor, critic, normalize_advantage=True)
optimiser = torch.optim.Adam(ppo.parameters(), lr=0.002)


def choose(observations: Any, masks: Any) -> Any:
    with torch.no_grad():
        logits, legal = scores(torch.from_numpy(observations), torch.from_numpy(masks))
    return logits.masked_fill(~legal, -torch.inf).argmax(dim=1)


report(0, choose)
for rollouts in range(1, 17):
    with torch.no_grad():
        steps = advantage(env.rollout(STEPS, actor, break_when_any_done=False)).reshape(-1)
    for chosen in torch.randperm(len(steps)).repeat(2).split(256):
        losses = ppo(steps[chosen])
        optimiser.zero_grad()
        (losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]).backward()
        optimiser.step()
    if rollouts % 8 == 0:
        report(rollouts * GAMES * STEPS, choose)
