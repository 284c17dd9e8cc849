"""Salad and Salad Master from Python: states and agents, environments, training, tournaments and data sets.

Importing the package registers `saladsim/Tricks-v1`, `saladsim/Master-v1` and `saladsim/Solo-v1` with Gymnasium.
`saladsim.torch`, `saladsim.sb3` and `saladsim.openspiel` each need their own library.

**Actions** are numbers, and `Game.action_names` names them. In `tricks` an action is a card: 13 times its suit (clubs,
diamonds, hearts, spades), plus its rank from 0 for the 2. Under rules with trumps, forced cards or a choice of hand
there are 101 actions, and those from 52 on name a hand, the trumps or the rank that starts a solitaire row. In the food
games an action is a slot, a pile, a nutrient or a gap.

**Arrays** are `float32`, and `observe=` chooses among them. Seats go clockwise from the viewer's.

- `observation`: all that the seat knows, flat. `observation_parts` gives the slice of each named part.
- `features`: what `salad train` learns from. It has a row for each action: a flag for each kind of decision, and then
  the features of that card, food or gap. Rows that play no part in the decision are 0. `Game.feature_names` names the
  columns.
- `legal_features`: only the rows of `features` whose actions are legal, in the order of the actions, and then zeros.
- `features_2`, `features_1`: the same for older models. They cannot show the rules that have 101 actions.
- `hidden`: what the seat cannot see. In `tricks`, a row of 52 cards for each other seat. In the food games, the four
  true levels of each of its own foods, and in `master` then those of the two tops.
- `state`: the observation, then `hidden`, then a flag for the viewer's seat.

Only `hidden` and `state` hold hidden information.

**Evaluation.** `seed=saladsim.EVALUATION_SEED` gives deals that no training on an ordinary seed ever meets.
"""

from gymnasium import register as _register

from . import _native
from ._aec import SaladEnv, env
from ._errors import IllegalActionError, OptionError
from ._game import Agent, Game
from ._gym import SaladGymEnv
from ._native import State
from ._options import EVALUATION_SEED
from ._parallel import SaladParallelEnv, parallel_env
from ._policy import Policy
from ._results import Results, Scorecard, Verdict
from ._runs import benchmark, check, compare, record, solo, sweep, tournament
from ._training import train
from ._vector import SaladVectorEnv

__version__ = _native.version()

__all__ = [
    "EVALUATION_SEED",
    "Agent",
    "Game",
    "IllegalActionError",
    "OptionError",
    "Policy",
    "Results",
    "SaladEnv",
    "SaladGymEnv",
    "SaladParallelEnv",
    "SaladVectorEnv",
    "Scorecard",
    "State",
    "Verdict",
    "benchmark",
    "check",
    "compare",
    "env",
    "parallel_env",
    "record",
    "solo",
    "sweep",
    "tournament",
    "train",
]

for _game_name in dict(_native.games()):
    # Gymnasium's two wrappers would hide `action_masks()`. The environments check the order of calls.
    _register(
        f"saladsim/{_game_name.title()}-v1",
        entry_point="saladsim:SaladGymEnv",
        vector_entry_point="saladsim:SaladVectorEnv",
        kwargs={"game": _game_name},
        order_enforce=False,
        disable_env_checker=True,
    )
