"""The batch of native games behind both the PettingZoo and the Gymnasium environments."""

import copy
import json
import operator
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self, get_args

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray

from . import _actions, _native, _opponents
from ._errors import IllegalActionError, OptionError
from ._game import parts
from ._keywords import Handicap
from ._options import Setting, checked_handicap, checked_seed, warn

Array = NDArray[Any]
Observe = str | Sequence[str]
OnIllegal = Literal["raise", "first"]
Reward = Literal["win"] | None
RENDER_MODES = ["ansi", "human"]
MASK = "action_mask"


@dataclass
class Plan:
    """How the native part steps the games. It reads these attributes."""

    games: int = 1
    threads: int = 1
    autoreset: str = AutoresetMode.DISABLED.value
    # The names of the arrays that each step writes.
    arrays: list[str] = field(default_factory=list)
    rewards_win: bool = False
    forgives: bool = False
    handicap: Handicap = None
    random_rules: bool = False
    # Under random rules, the number of seats that every rule set must have.
    players: int | None = None


def checked_plan(
    render_mode: str | None, on_illegal: str, reward: str | None, handicap: Handicap, random_rules: bool
) -> Plan:
    """Checks the keywords that every environment takes, and returns the plan of one game that writes no array."""
    if render_mode not in (None, *RENDER_MODES):
        raise OptionError(f"render_mode is 'ansi', 'human' or None, not {render_mode!r}")
    if on_illegal not in get_args(OnIllegal):
        raise OptionError(f"on_illegal is 'raise' or 'first', not {on_illegal!r}")
    if reward not in (None, "win"):
        raise OptionError(f"reward is 'win', or None for the game's own, not {reward!r}")
    if not isinstance(random_rules, bool):
        raise OptionError(f"random_rules is True or False, not {random_rules!r}")
    handicap = checked_handicap(handicap)
    return Plan(
        rewards_win=reward == "win", forgives=on_illegal == "first", handicap=handicap, random_rules=random_rules
    )


def names(observe: Observe) -> list[str]:
    """The names of the arrays in `observe`, without the action mask."""
    found = [observe] if isinstance(observe, str) else [name for name in dict.fromkeys(observe) if name != MASK]
    if not found:
        raise OptionError("observe needs an array, such as 'observation'")
    return found


def warn_of(options: Mapping[str, Any] | None, *known: str) -> None:
    """Warns of an unknown option of `reset`. PettingZoo's own test makes options up, so they cannot be refused."""
    if unknown := sorted((options or {}).keys() - set(known)):
        warnings.warn(f"reset() has no option {unknown[0]!r}", stacklevel=3)


class Batch:
    """Native games, and the arrays that they write. A pickle holds their deals and actions, and replays them."""

    def __init__(self, game: str, keys: Mapping[str, Any], opponent: _opponents.Given, plan: Plan) -> None:
        self.plan = plan
        if plan.random_rules:
            if fixed := sorted(keys.keys() - {"players", "seed"}):
                raise OptionError(f"random_rules draws all the rules, so it does not go with {fixed[0]!r}")
            plan.players = keys.get("players")
            if plan.players is not None and not 0 <= operator.index(plan.players) < 2**31:
                raise ValueError(f"random_rules: there is no table of {plan.players} players")
            keys = {"seed": keys.get("seed")}
        self._setting = Setting(game, keys)
        self._first_seed: int | None = keys.get("seed")
        self.seeded = False
        self._opponents = _opponents.pool(opponent, game)
        self._build()
        warn(dict.fromkeys(self.native.notices))

    def _build(self) -> None:
        self.rules = _native.Rules(self._setting.native(), random_rules=self.plan.random_rules)
        opponents = [(self._setting.native(a) if isinstance(a, str) else a, weight) for a, weight in self._opponents]
        self.native = _native.Batch(self._setting.native(), self.plan, opponents)
        games = self.plan.games
        self.shapes = {name: (games, *self.rules.shape(name)) for name in self.plan.arrays}
        self.arrays = {name: np.zeros(shape, np.float32) for name, shape in self.shapes.items()}
        self.masks = np.zeros((games, len(self.rules.action_names)), np.bool_)
        # A game that is over has no legal action.
        self.final_masks = np.zeros(self.masks.shape, np.int8)
        self.seats = np.zeros(games, np.uint8)
        self.rewards = np.zeros((games, self.rules.players), np.float32)
        self.done = np.zeros(games, np.bool_)

    def __getstate__(self) -> dict[str, Any]:
        kept = ["plan", "_setting", "_first_seed", "seeded", "_opponents"]
        return {**{key: self.__dict__[key] for key in kept}, "history": self.native.history()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        history = state.pop("history")
        self.__dict__.update(state)
        self._build()
        if history is None:
            self.seeded = False
        else:
            self.native.restore(history, self._outputs())

    def _outputs(self) -> tuple[Any, ...]:
        return list(self.arrays.values()), self.masks, self.seats, self.rewards, self.done

    def current_rules(self, game: int) -> dict[str, Any]:
        players, rules = self.native.rules(game)
        return {"players": players, **json.loads(rules)}

    def box(self, name: str) -> spaces.Box:
        if name == MASK:
            return spaces.Box(0, 1, self.masks.shape[1:], np.int8)
        shape = tuple(self.rules.shape(name))
        low, high = self.native.bounds(name).reshape(-1, 2).T
        return spaces.Box(low.reshape(shape), high.reshape(shape), dtype=np.float32)

    def space(self, observe: Observe) -> spaces.Space[Any]:
        return self.box(observe) if isinstance(observe, str) else spaces.Dict({n: self.box(n) for n in observe})

    def seed_for(self, seed: int | None) -> int | None:
        """The seed of a reset, or `None` for the next deals. The first reset has the constructor's, or a fresh one."""
        if seed is None and self.seeded:
            return None
        return checked_seed(self._first_seed if seed is None else seed)

    def reset(self, starts: Sequence[tuple[int, int] | None], chosen: Sequence[bool] | None = None) -> None:
        """Starts each chosen game at a seed and a deal, or else at its next deal."""
        self.native.reset(chosen or [True] * len(starts), starts, self._outputs())
        self.seeded = True

    def step(self, actions: NDArray[np.int64]) -> None:
        try:
            self.native.step(actions, self._outputs())
        except IllegalActionError as error:
            raise IllegalActionError(
                f"{error}. Sample with the action mask, or make the environment with on_illegal='first', which plays "
                "the first legal action instead"
            ) from None

    def reset_one(self, seed: int | None) -> int | None:
        """Resets a batch of one game. Returns the game's seed, if it has been given a new one."""
        seed = self.seed_for(seed)
        self.reset([None if seed is None else (seed, 0)])
        return seed

    def step_one(self, action: Any) -> None:
        forgiven = self.plan.forgives and _actions.whole(action) is None
        self.step(np.array([-1 if forgiven else _actions.one(action)]))

    def array(self, name: str, seat: int | None = None) -> Array:
        """The named array of the first game, for this seat or else for the seat to move."""
        row: Array = self.native.array(name, [0], seat, False)[0]
        return row

    def score(self, seat: int) -> int:
        """The seat's score in the first game."""
        return int(self.native.scores([0], [seat], False)[0])

    def render(self, game: int, mode: str | None) -> str | None:
        """What the caller's seat sees, and no more."""
        text = self.native.render(game)
        if mode == "human":
            print(text)
        return text if mode == "ansi" else None


class BatchEnv:
    """What the PettingZoo environment and both Gymnasium environments have in common."""

    _batch: Batch

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    @property
    def observation_parts(self) -> dict[str, slice]:
        """Where each named part lies in an observation."""
        return parts(self._batch.rules)

    @property
    def action_names(self) -> tuple[str, ...]:
        """What each action does."""
        return tuple(self._batch.rules.action_names)
