"""Salad and Salad Master from Python: environments for PettingZoo and Gymnasium, and tournaments.

Importing the package registers `saladsim/Tricks-v0`, `saladsim/Master-v0` and `saladsim/Solo-v0`.
"""

from gymnasium import register as _register

from ._aec import SaladEnv, env
from ._game import IllegalActionError
from ._gym import SaladGymEnv
from ._native import games as _games
from ._policy import Policy
from ._results import Results
from ._runs import solo, tournament
from ._vector import SaladVectorEnv

__all__ = [
    "IllegalActionError",
    "Policy",
    "Results",
    "SaladEnv",
    "SaladGymEnv",
    "SaladVectorEnv",
    "env",
    "solo",
    "tournament",
]

for _game_name in dict(_games()):
    _register(
        f"saladsim/{_game_name.title()}-v0",
        entry_point="saladsim:SaladGymEnv",
        vector_entry_point="saladsim:SaladVectorEnv",
        kwargs={"game": _game_name},
    )
