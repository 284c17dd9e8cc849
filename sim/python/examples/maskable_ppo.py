"""Teaches sb3-contrib's MaskablePPO to play solo, and enters it in a tournament. It takes a few minutes.

pip install sb3-contrib
"""

import gymnasium
import saladsim
from sb3_contrib import MaskablePPO

model = MaskablePPO("MlpPolicy", gymnasium.make("saladsim/Solo-v0"), seed=1)
model.learn(40_000)

bot = saladsim.Policy(
    lambda observations, masks: model.predict(observations, action_masks=masks, deterministic=True)[0],
    label="ppo",
    batched=True,
)
results = saladsim.tournament("solo", bot, "random", "heuristic", games=6000, seed=2, threads=1)
for agent in results.standings:
    print(f"{agent['agent']:>10} {agent['mean']:.2f} [{agent['mean_low']:.2f}, {agent['mean_high']:.2f}]")
