"""PPO in plain PyTorch. It learns `tricks` against three `heuristic`, and saves a model that `learned` plays.

pip install torch
python ppo.py --minutes 5 --out ppo.safetensors
"""

import argparse
import time

import gymnasium
import saladsim
import torch
from saladsim.torch import Network
from torch import Tensor
from torch.distributions import Categorical

GAMES = 256
STEPS = 64
MINIBATCH = 512
LEARNING_RATE = 0.002
ENTROPY = 0.02
CLIP = 0.2
# Later hands owe nothing to this move, so a short horizon loses little and spares much noise.
GAMMA = 0.97
LAMBDA = 0.8
# No seat has more legal cards than this.
ROWS = 13

Rollout = dict[str, Tensor]


class Player:
    """Steps the games, and keeps the legal rows of the features: the other rows are zeros in `tricks`."""

    def __init__(self, network: Network, seed: int) -> None:
        self.network = network
        self.envs = gymnasium.make_vec(
            "saladsim/Tricks-v1", GAMES, observe=network.observe, autoreset_mode="SameStep", copy=False
        )
        self.look(*self.envs.reset(seed=seed))

    def look(self, features: object, infos: dict[str, object]) -> None:
        self.masks, self.actions = torch.as_tensor(infos["action_mask"]).topk(ROWS, dim=1)
        self.features = torch.as_tensor(features)[torch.arange(GAMES).unsqueeze(1), self.actions]

    def step(self) -> Rollout:
        logits, values = self.network(self.features, self.masks)
        policy = Categorical(logits=logits, validate_args=False)
        rows = policy.sample()
        seen = {"features": self.features, "masks": self.masks, "rows": rows, "values": values}
        features, rewards, done, _, infos = self.envs.step(self.actions[torch.arange(GAMES), rows].numpy())
        self.look(features, infos)
        seen["scores"] = torch.tensor(infos["final_info"]["score"]).float() if done.any() else torch.zeros(GAMES)
        return seen | {"log_probs": policy.log_prob(rows), "rewards": torch.tensor(rewards), "done": torch.tensor(done)}

    def rollout(self) -> Rollout:
        with torch.no_grad():
            steps = [self.step() for _ in range(STEPS)]
            _, ahead = self.network(self.features, self.masks)
        advantage = torch.zeros(GAMES)
        for step in reversed(steps):
            discount = GAMMA * ~step["done"]
            advantage = step["rewards"].float() + discount * (ahead + LAMBDA * advantage) - step["values"]
            step["advantages"] = advantage
            ahead = step["values"]
        return {key: torch.cat([step[key] for step in steps]) for key in steps[0]}


def learn(network: Network, optimiser: torch.optim.Optimizer, rollout: Rollout, entropy: float) -> None:
    for chosen in torch.randperm(GAMES * STEPS).split(MINIBATCH):
        batch = {key: column[chosen] for key, column in rollout.items()}
        logits, values = network(batch["features"], batch["masks"])
        policy = Categorical(logits=logits, validate_args=False)
        ratio = (policy.log_prob(batch["rows"]) - batch["log_probs"]).exp()
        advantages = (batch["advantages"] - batch["advantages"].mean()) / (batch["advantages"].std() + 1e-8)
        gain = torch.minimum(ratio * advantages, ratio.clamp(1 - CLIP, 1 + CLIP) * advantages)
        error = (values - batch["values"] - batch["advantages"]).square()
        optimiser.zero_grad()
        (error - gain - entropy * policy.entropy()).mean().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--games", type=int, default=4000, help="for the tournament at the end")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", default="ppo.safetensors")
    options = parser.parse_args()

    torch.manual_seed(options.seed)
    network = Network("tricks")
    optimiser = torch.optim.Adam(network.parameters(), fused=True)
    player = Player(network, options.seed)
    began = time.monotonic()
    steps = 0
    left = 1.0
    while left > 0:
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * left
        rollout = player.rollout()
        learn(network, optimiser, rollout, ENTROPY * max(left, 0.2))
        steps += GAMES * STEPS
        left = 1 - (time.monotonic() - began) / (60 * options.minutes)
        scores = rollout["scores"][rollout["done"]]
        ended = f": {scores.mean():.0f} points a game" if len(scores) else ""
        print(f"{steps:>10,} steps{ended}", flush=True)

    network.save(options.out)
    # The games of the training had the seeds from `seed` up, so these deals are fresh.
    bot = f"learned:label=ppo,model={options.out}"
    for agent in saladsim.tournament(
        "tricks", bot, "heuristic", games=options.games, seed=options.seed + GAMES
    ).standings:
        print(f"{agent['agent']:>10} {agent['mean']:.1f} [{agent['mean_low']:.1f}, {agent['mean_high']:.1f}]")


if __name__ == "__main__":
    main()
