"""Teaches sb3-contrib's MaskablePPO to play solo, and enters it in a tournament.

pip install sb3-contrib
python maskable_ppo.py [STEPS]
"""

import sys

import saladsim
from saladsim.sb3 import SaladVecEnv
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecMonitor

# The id "saladsim/Solo-v1" would do as well, and so would `make_vec_env` of it. This is the fastest.
envs = VecMonitor(SaladVecEnv("solo", n_envs=64))
model = MaskablePPO("MlpPolicy", envs, n_steps=32, batch_size=256, seed=1)
model.learn(int(sys.argv[1]) if sys.argv[1:] else 100_000)

bot = saladsim.Policy(
    lambda observations, masks: model.predict(observations, action_masks=masks, deterministic=True)[0],
    label="ppo",
    batched=True,
)
for agent in saladsim.tournament("solo", bot, "random", "heuristic", games=6000, seed=100).standings:
    print(f"{agent['agent']:>10} {agent['mean']:.2f} [{agent['mean_low']:.2f}, {agent['mean_high']:.2f}]")
