"""sb3-contrib's MaskablePPO, with `FeaturePolicy`, learns to beat `heuristic` at Salad.

pip install "saladsim[sb3]"
python maskable_ppo.py [STEPS]
"""

import sys

import saladsim
import torch
from saladsim.sb3 import FeaturePolicy, SaladVecEnv
from sb3_contrib import MaskablePPO


def report() -> None:
    bot = saladsim.Policy(
        lambda features, masks: model.predict(features, action_masks=masks, deterministic=True)[0],
        batched=True,
        observe="legal_features",
    )
    own, other = saladsim.tournament("tricks", bot, "heuristic", games=2000, seed=saladsim.EVALUATION_SEED).standings
    points = f"{own['mean']:.0f} points [{own['mean_low']:.0f}, {own['mean_high']:.0f}]"
    print(f"{model.num_timesteps:>9,} steps: {points}, heuristic {other['mean']:.0f}", flush=True)


# The network is too small to gain from more threads, and on a busy machine they slow it down greatly.
torch.set_num_threads(1)
# The id "saladsim/Tricks-v1" would do as well in `make_vec_env`, but this steps all the games in one call.
envs = SaladVecEnv("tricks", n_envs=256, observe="legal_features")
# A move has no bearing on later hands, so a short horizon loses little and spares much noise.
model = MaskablePPO(
    FeaturePolicy,
    envs,
    n_steps=32,
    batch_size=512,
    n_epochs=1,
    learning_rate=lambda left: 0.003 * left,
    gamma=0.97,
    gae_lambda=0.8,
    ent_coef=0.01,
    seed=1,
)
report()
model.learn(int(sys.argv[1]) if sys.argv[1:] else 800_000)
report()
