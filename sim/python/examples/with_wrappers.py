"""Gymnasium's vector wrappers round the environment, under a linear policy that REINFORCE trains."""

import gymnasium
import numpy as np
import saladsim  # noqa: F401
from gymnasium.wrappers.vector import NormalizeReward, RecordEpisodeStatistics, RescaleObservation

statistics = RecordEpisodeStatistics(gymnasium.make_vec("saladsim/Solo-v1", 64))
envs = NormalizeReward(RescaleObservation(statistics, -1.0, 1.0))
rng = np.random.default_rng(1)
observations, infos = envs.reset(seed=1)
weights = np.zeros((observations.shape[1], infos["action_mask"].shape[1]))
for _step in range(100):
    # A game that has just ended has no legal action, and whatever it is given starts the next.
    logits = np.where(infos["action_mask"], observations @ weights, -1e9)
    actions = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
    chances = np.exp(logits - logits.max(axis=1, keepdims=True))
    slopes = np.eye(logits.shape[1])[actions] - chances / chances.sum(axis=1, keepdims=True)
    seen = observations
    observations, rewards, _, _, infos = envs.step(actions)
    weights += 1e-4 * seen.T @ (rewards[:, None] * slopes)
print(f"{statistics.episode_count} games, the last with a mean score of {np.mean(statistics.return_queue):.2f}")
