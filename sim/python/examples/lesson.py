"""A small task that the examples of several libraries learn in under a minute, and the way that they are judged.

The task is one hand with a short deck, against three `random`. Whoever takes the last trick gets 100 points, so random
play takes 25, and fewer is better.
"""

from collections.abc import Callable
from typing import Any

import saladsim

RULES: dict[str, Any] = {
    "hand": "last_trick",
    "slough": 0,
    "set": ["points.last_trick=100"],
    "removed": {4: [rank + suit for rank in "234567" for suit in "CDHS"]},
}


def report(steps: int, choose: Callable[[Any, Any], Any]) -> None:
    """Prints a point of the learning curve. `choose` takes a batch of observations and of masks."""
    policy = saladsim.Policy(choose, batched=True)
    results = saladsim.tournament("tricks", policy, "random", games=4000, seed=saladsim.EVALUATION_SEED, **RULES)
    own = results.standings[0]
    print(f"{steps:>9,} steps: {own['mean']:.1f} points [{own['mean_low']:.1f}, {own['mean_high']:.1f}]", flush=True)
