"""PPO in plain PyTorch. It learns `tricks` against three `heuristic`, and saves a model that `learned` plays.

pip install torch
python ppo.py --minutes 5 --out ppo.safetensors
"""

import argparse
import sys
import time
from pathlib import Path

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

Rollout = dict[str, Tensor]


class Player:
    """Steps the games. The array `legal_features` has a row for each legal card, so a rollout takes little memory."""

    def __init__(self, network: Network, seed: int) -> None:
        self.network = network
        self.envs = gymnasium.make_vec("saladsim/Tricks-v1", GAMES, observe="legal_features", autoreset_mode="SameStep")
        self.look(*self.envs.reset(seed=seed))

    def look(self, features: object, infos: dict[str, object]) -> None:
        self.features, self.masks = torch.as_tensor(features), torch.as_tensor(infos["action_mask"])

    def step(self) -> Rollout:
        logits, values = self.network(self.features, self.masks)
        policy = Categorical(logits=logits, validate_args=False)
        actions = policy.sample()
        seen = {"features": self.features, "masks": self.masks, "actions": actions, "values": values}
        features, rewards, done, _, infos = self.envs.step(actions.numpy())
        self.look(features, infos)
        return seen | {
            "log_probs": policy.log_prob(actions),
            "rewards": torch.tensor(rewards),
            "done": torch.tensor(done),
        }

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
        ratio = (policy.log_prob(batch["actions"]) - batch["log_probs"]).exp()
        advantages = (batch["advantages"] - batch["advantages"].mean()) / (batch["advantages"].std() + 1e-8)
        gain = torch.minimum(ratio * advantages, ratio.clamp(1 - CLIP, 1 + CLIP) * advantages)
        error = (values - batch["values"] - batch["advantages"]).square()
        optimiser.zero_grad()
        (error - gain - entropy * policy.entropy()).mean().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()


def report(steps: int, bot: saladsim.Policy | Path, games: int) -> None:
    """Judges the bot on deals that the training never sees."""
    own, other = saladsim.tournament("tricks", bot, "heuristic", games=games, seed=saladsim.EVALUATION_SEED).standings
    points = f"{own['mean']:.0f} points [{own['mean_low']:.0f}, {own['mean_high']:.0f}]"
    print(f"{steps:>9,} steps: {points}, heuristic {other['mean']:.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--games", type=int, default=4000, help="for judging the saved model")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default="ppo.safetensors")
    options = parser.parse_args()

    torch.manual_seed(options.seed)
    network = Network("tricks")
    optimiser = torch.optim.Adam(network.parameters(), fused=True)
    player = Player(network, options.seed)
    report(0, network.policy(), 200)
    began = time.monotonic()
    steps = 0
    left = 1.0
    while left > 0:
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * left
        rollout = player.rollout()
        learn(network, optimiser, rollout, ENTROPY * max(left, 0.2))
        steps += GAMES * STEPS
        left = 1 - (time.monotonic() - began) / (60 * options.minutes)
        print(f"\r{steps:>9,} steps", end="\r", file=sys.stderr, flush=True)

    network.save(options.out)
    report(steps, options.out, options.games)


if __name__ == "__main__":
    main()
