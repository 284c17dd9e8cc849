"""Games and built-in agents, for programs that step states themselves."""

import json
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self, SupportsIndex, Unpack
from weakref import WeakKeyDictionary

from . import _native
from ._errors import OptionError
from ._feature_names import BY_DECISION, column_names
from ._keywords import GameKeywords, Handicap
from ._native import State
from ._options import Setting, checked_handicap, checked_seed, plain, warn

# The keys of a position that say which game it is of.
SETTING_KEYS = ["players", "preset", "rules", "knowledge", "deck"]


def parts(rules: _native.Rules) -> dict[str, slice]:
    found: dict[str, slice] = {}
    start = 0
    for name, length in rules.layout:
        found[name] = slice(start, start + length)
        start += length
    return found


class Game:
    """The rules of `tricks`, `master` or `solo` at one table. The keywords are those of `saladsim.env`."""

    def __init__(
        self, game: str, players: int | None = None, *, handicap: Handicap = None, **options: Unpack[GameKeywords]
    ) -> None:
        if options.get("seed") is not None and options.get("sample") is None:
            raise OptionError("unexpected keyword argument 'seed': give it to start() or load()")
        self._keys: dict[str, Any] = {"players": players, **options}
        self._setting = Setting(game, self._keys)
        self._keys["handicap"] = checked_handicap(handicap)
        self.name = game
        self.players = self._rules.players
        warn(self._rules.notices)

    @cached_property
    def _rules(self) -> _native.Rules:
        return _native.Rules(self._setting.native(), self._keys["handicap"])

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in self.__dict__.items() if key != "_rules"}

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __repr__(self) -> str:
        keys = "".join(f", {key}={value!r}" for key, value in self._keys.items() if value is not None)
        return f"saladsim.Game({self.name!r}{keys})"

    @property
    def observation_parts(self) -> dict[str, slice]:
        """Where each named part lies in an observation."""
        return parts(self._rules)

    @cached_property
    def action_names(self) -> tuple[str, ...]:
        """What each action does, as in "QS", "hand 3" or "gap 0". `State.move_name` names the hand or the food."""
        return tuple(self._rules.action_names)

    @property
    def feature_names(self) -> tuple[str, ...]:
        """A name for each column of the arrays `features` and `legal_features`.

        Most columns hold another feature in each kind of decision. Such a column's name lists them all, as in
        `"lead: ducked | follow: pot"`, and `features_by_decision` gives the plain names for one kind.
        """
        return column_names(self.name)

    @property
    def features_by_decision(self) -> dict[str, tuple[str, ...]]:
        """For each kind of decision, such as `lead`, the name of each column. A column that it leaves at 0 has `""`."""
        return dict(BY_DECISION[self.name])

    def action_name(self, action: SupportsIndex) -> str:
        """One of the `action_names`."""
        if int(action) not in range(len(self.action_names)):
            raise ValueError(f"an action is from 0 to {len(self.action_names) - 1}, not {action}")
        return self.action_names[action]

    def start(self, seed: int | None = None, deal: int = 0) -> State:
        """The start of this deal of a tournament with this seed, or with a fresh one."""
        return self._rules.start(self, checked_seed(seed), checked_seed(deal, "a deal"))

    def load(self, position: Mapping[str, Any], seed: int | None = 0) -> State:
        """A state that agrees with what one seat knows. The seed draws the rest. An impossible position is refused.

        In `tricks` the keys are `hand`, `seat` and `dealt`, and as far as the hand has come `sloughed`, `received` and
        `plays`. It may also have `first`, `hand_number` and `scores`. Where the rules leave choices to a deal's first
        seat, `picked` lists the earlier deals' hands, and `trumps` or `layout_start` is what that seat named. `master`
        has `hands`, `tops`, `objectives` and `moves`, and `solo` has `nutrient`, `row`, `hand` and `chosen`. Any
        `players`, `preset`, `rules`, `knowledge` or `deck` are added to this game's own.
        """
        keys = {key: value for key, value in position.items() if value is not None}
        if keys.pop("game", self.name) != self.name:
            raise ValueError(f"the position is of {position['game']}, not of {self.name}")
        game = self._with({key: keys.pop(key) for key in SETTING_KEYS if key in keys})
        return game._rules.load(game, json.dumps(keys, default=plain), checked_seed(seed))

    def _with(self, keys: dict[str, Any]) -> "Game":
        if keys.get("players") == self.players and "preset" not in keys:
            del keys["players"]
        given = {**self._keys, **self._keys.get("rules", {})}
        rules = dict(keys.pop("rules", {}))
        for key, value in {**keys, **rules}.items():
            if given.get(key) not in (None, value):
                raise ValueError(f"the position has {key} = {value!r}, but the game has {given[key]!r}")
        further = {key: value for key, value in {**keys, **rules}.items() if given.get(key) is None}
        return Game(self.name, **{**self._keys, **further}) if further else self


def restored(game: Game, steps: list[tuple[Any, ...]]) -> State:
    """Rebuilds a pickled state, by repeating the calls that led to it."""
    (kind, *arguments), *later = steps
    state: State = getattr(game._rules, kind)(game, *arguments)
    for kind, argument in later:
        if kind == "sample_world":
            state = state.sample_world(argument)
        else:
            for action in argument:
                state.play(action)
    return state


class Agent:
    """A built-in agent by its text, such as `"mc:worlds=64"`. It sees only what the seat to move may."""

    def __init__(self, text: str) -> None:
        _native.check_agent(text)
        self.text = text
        self._by_game: WeakKeyDictionary[Game, _native.Agent] = WeakKeyDictionary()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.text,)

    def __repr__(self) -> str:
        return f"saladsim.Agent({self.text!r})"

    def act(self, state: State) -> int:
        """The action that it makes here in a tournament."""
        return self._for(state.game).act(state)

    def values(self, state: State) -> dict[int, float]:
        """What it makes of each legal action. Higher is better.

        A search gives the mean result of its playouts: in `tricks`, minus the points of this hand, and for the pick
        of a hand also what that pick leaves for the later deals. It keeps to its policy's move unless another is
        clearly better, so `act` is not always the highest. `learned` gives its logits. Any other agent gives 1 for its
        move, and 0 for the rest.
        """
        return dict(self._for(state.game).values(state))

    def _for(self, game: Game) -> _native.Agent:
        if game not in self._by_game:
            self._by_game[game] = agent = _native.Agent(game._setting.native(self.text))
            warn(notice for notice in agent.notices if notice not in game._rules.notices)
        return self._by_game[game]
