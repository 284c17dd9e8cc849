"""Registers the games with OpenSpiel, as `salad_tricks`, `salad_master` and `salad_solo`.

Their parameters are `players`, `preset`, `hand`, `knowledge`, `deck` and `config`, a file with any other rules.
OpenSpiel gives each parameter one type, so `knowledge` is text, and the parameter `sigma` gives it as a number. A game
opens with four chance nodes, whose outcomes are the bytes of its seed. Its returns are the environments' rewards.
"""

import json
import re
from collections.abc import Callable
from typing import Any, Self
from urllib.parse import quote, unquote

import numpy as np
import pyspiel

from . import _native
from ._game import Game
from ._native import State

__all__: list[str] = []

SEED_BYTES = 4
OUTCOMES = [(byte, 1 / 256) for byte in range(256)]

# A parameter that is left at this value takes the game's own default.
PARAMETERS = {"players": 0, "preset": "", "hand": "", "knowledge": "", "sigma": -1.0, "deck": "", "config": ""}
MOST_PLAYERS = 8

# OpenSpiel stores a game as text, such as `salad_solo(deck=foods.csv)`. It would misread a value that has one of its
# separators, or that looks like a number or a truth value. So such a value is escaped, and starts with this mark.
ESCAPED = "escaped:"
MISREAD = re.compile(rf"[,()=|\n]|^[-+.\d]+$|^([Tt]rue|[Ff]alse)$|^{ESCAPED}")


def _escaped(value: Any) -> Any:
    return ESCAPED + quote(value) if isinstance(value, str) and MISREAD.search(value) else value


def _unescaped(value: Any) -> Any:
    return unquote(value.removeprefix(ESCAPED)) if isinstance(value, str) and value.startswith(ESCAPED) else value


def _keywords(params: dict[str, Any]) -> dict[str, Any]:
    """The keywords for `saladsim.Game`."""
    keys = {key: value for key, value in params.items() if value != PARAMETERS[key]}
    if "sigma" in keys:
        if "knowledge" in keys:
            raise ValueError("sigma is the knowledge as a number, so give only one of the two")
        keys["knowledge"] = keys.pop("sigma")
    return keys


def _type(name: str) -> Any:
    kinds = pyspiel.GameType
    return kinds(
        short_name=f"salad_{name}",
        long_name=f"Salad: {name}",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=MOST_PLAYERS,
        min_num_players=1,
        provides_information_state_string=True,
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=PARAMETERS,
    )


class _Game(pyspiel.Game):  # type: ignore[misc]
    NAME = ""

    def __init__(self, params: dict[str, Any] | None = None, rules: Game | None = None) -> None:
        params = {key: _unescaped(value) for key, value in (params or {}).items()}
        self.rules = rules or Game(self.NAME, **_keywords(params))
        least, most = self.rules._rules.earned_bounds
        info = pyspiel.GameInfo(
            num_distinct_actions=len(self.rules.action_names),
            max_chance_outcomes=len(OUTCOMES),
            num_players=self.rules.players,
            min_utility=least,
            max_utility=most,
            utility_sum=None,
            max_game_length=self.rules._rules.most_moves,
        )
        super().__init__(_type(self.NAME), info, {key: _escaped(value) for key, value in params.items()})

    def __reduce__(self) -> tuple[Any, ...]:
        # The rules hold the content of their files, so the pickle also opens where those files are missing.
        return type(self), (self.get_parameters(), self.rules)

    def new_initial_state(self) -> "_State":
        return _State(self)

    def max_chance_nodes_in_history(self) -> int:
        return SEED_BYTES

    def make_py_observer(self, iig_obs_type: Any = None, params: dict[str, Any] | None = None) -> "_Observer":
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if params or not kind.public_info or kind.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            raise ValueError("the only observation is all that one seat knows, and it has no parameters")
        return _Observer(self.rules)


class _State(pyspiel.State):  # type: ignore[misc]
    """`state` is the `saladsim.State`, once the seed is whole."""

    def __init__(self, game: _Game) -> None:
        super().__init__(game)
        self.rules = game.rules
        self.seed = b""
        self.state: State | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self.get_game(), self.serialize())

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        copy: Self = self.clone()
        return copy

    def current_player(self) -> Any:
        if self.state is None:
            return pyspiel.PlayerId.CHANCE
        return pyspiel.PlayerId.TERMINAL if self.state.turn is None else self.state.turn

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return OUTCOMES

    def _legal_actions(self, player: int) -> list[int]:
        return [] if self.state is None else self.state.legal_actions()

    def _apply_action(self, action: int) -> None:
        if self.state is not None:
            self.state.play(action)
            return
        self.seed += bytes([action])
        if len(self.seed) == SEED_BYTES:
            self.state = self.rules.start(int.from_bytes(self.seed))

    def _action_to_string(self, player: int, action: int) -> str:
        return f"seed byte {action}" if player == pyspiel.PlayerId.CHANCE else self.rules.action_name(action)

    def is_terminal(self) -> bool:
        return self.state is not None and self.state.turn is None

    def returns(self) -> list[float]:
        return self.state.returns if self.state is not None and self.is_terminal() else [0.0] * self.rules.players

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "_State":
        """A state that the seat to move cannot tell from this one. No seed deals it, so its history starts afresh."""
        if self.state is None or player != self.state.turn:
            raise ValueError("only the seat to move has worlds")
        world: _State = self.get_game().new_initial_state()
        world.state = self.state.sample_world(int(sampler() * 2**53))
        return world

    def __str__(self) -> str:
        if self.state is None:
            return f"The seed so far is {list(self.seed)}"
        return "\n\n".join(self.state.render(seat) for seat in range(self.rules.players))


def _restored(game: _Game, serialized: str) -> Any:
    return game.deserialize_state(serialized)


class _Observer:
    """A view holds the history of the hand in play. Of earlier hands it has the points, which is all that matters."""

    def __init__(self, rules: Game) -> None:
        self.tensor = np.zeros(rules._rules.shape("observation"), np.float32)
        self.dict = {name: self.tensor[part] for name, part in rules.observation_parts.items()}

    def set_from(self, state: _State, player: int) -> None:
        self.tensor[:] = 0 if state.state is None else state.state.observation(player)

    def string_from(self, state: _State, player: int) -> str:
        return "" if state.state is None else json.dumps({"seat": player, **state.state.view(player)})


for _name, _ in _native.games():
    # Pickles find a class by its name in this module.
    _class = globals()[f"_{_name.title()}"] = type(
        f"_{_name.title()}", (_Game,), {"NAME": _name, "__module__": __name__}
    )
    pyspiel.register_game(_type(_name), _class)
