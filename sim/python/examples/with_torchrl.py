"""A few steps of REINFORCE in TorchRL, on each of the three kinds of environment.

pip install torchrl
"""

import gymnasium
import saladsim
import torch
from tensordict.nn import InteractionType, TensorDictModule
from torchrl.envs import EnvBase, GymEnv, GymWrapper, MarlGroupMapType, PettingZooWrapper
from torchrl.modules import MaskedCategorical, ProbabilisticActor

OBSERVE = ["observation", "action_mask"]


def train(name: str, env: EnvBase, observation: tuple[str, ...], group: tuple[str, ...] = ()) -> None:
    mask = (*group, "action_mask")
    layer = torch.nn.Linear(env.observation_spec[observation].shape[-1], env.observation_spec[mask].shape[-1])
    scores = TensorDictModule(lambda seen, legal: (layer(seen), legal.bool()), [observation, mask], ["logits", "legal"])
    actor = ProbabilisticActor(
        scores,
        in_keys={"logits": "logits", "mask": "legal"},
        out_keys=[(*group, "action")],
        distribution_class=MaskedCategorical,
        default_interaction_type=InteractionType.RANDOM,
    )
    optimiser = torch.optim.Adam(layer.parameters())
    for _ in range(2):
        with torch.no_grad():
            steps = env.rollout(40, actor, break_when_any_done=False)
        log_probs = actor.get_dist(steps.copy()).log_prob(steps[(*group, "action")])
        loss = -(log_probs * steps[("next", *group, "reward")].squeeze(-1)).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    print(f"{name}: loss {loss:.3f}, {steps['next', 'done'].sum()} games ended")


train("GymEnv", GymEnv("saladsim/Solo-v1", observe=OBSERVE, categorical_action_encoding=True), ("observation",))

# TorchRL resets finished games itself.
many = gymnasium.make_vec("saladsim/Master-v1", 16, observe=OBSERVE, autoreset_mode="Disabled")
train("GymWrapper", GymWrapper(many, categorical_action_encoding=True), ("observation",))

every_seat = saladsim.env("master", players=3)
table = PettingZooWrapper(every_seat, use_mask=True, return_state=True, group_map=MarlGroupMapType.ALL_IN_ONE_GROUP)
train("PettingZooWrapper", table, ("agents", "observation", "observation"), ("agents",))
