"""One game in progress, which the PettingZoo and Gymnasium environments share."""

import operator
from typing import Any, Literal, SupportsIndex, get_args

import numpy as np
from gymnasium import spaces

from . import _native
from ._options import Setting, checked_seed

OnIllegal = Literal["raise", "first"]
RENDER_MODES = ["ansi", "human"]


class IllegalActionError(ValueError):
    """An action that its mask rules out. The environment is as it was before."""


def illegal(action: object, legal: str) -> IllegalActionError:
    return IllegalActionError(
        f"action {action} is not legal; the legal ones are {legal}. Sample with the action mask, or make the "
        "environment with on_illegal='first', which plays the first legal action instead"
    )


def check_modes(render_mode: str | None, on_illegal: str) -> None:
    if render_mode not in (None, *RENDER_MODES):
        raise ValueError(f"render_mode is 'ansi', 'human' or None, not {render_mode!r}")
    if on_illegal not in get_args(OnIllegal):
        raise ValueError(f"on_illegal is 'raise' or 'first', not {on_illegal!r}")


class Game:
    """A deal and the actions made in it. Those are all that a pickle holds: unpickling plays them again."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.table = _native.Table(setting.native())
        self.players, self.size, self.choices = self.table.shape()
        self._deal: tuple[int, int] | None = None
        self._actions: list[int] = []

    def __getstate__(self) -> tuple[Any, ...]:
        return self.setting, self._deal, self._actions

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        setting, deal, actions = state
        Game.__init__(self, setting)
        if deal is not None:
            self.replay(deal[0], deal[1], actions)

    def observation_space(self) -> spaces.Space[Any]:
        bound = dict(_native.games())[self.setting.game]
        return spaces.Box(-bound, bound, (self.size,), np.float32)

    def observation_parts(self) -> dict[str, slice]:
        parts: dict[str, slice] = {}
        start = 0
        for name, length in self.table.layout():
            parts[name] = slice(start, start + length)
            start += length
        return parts

    def replay(self, seed: int, deal: int, actions: bytes | list[int]) -> None:
        self.table.reset(seed, deal)
        self._deal = (seed, deal)
        self._actions = list(actions)
        for action in actions:
            self.table.step(action)

    def reset(self, seed: int | None) -> None:
        """Starts deal 0 of a seed, or with none, the next deal."""
        if seed is None and self._deal is not None:
            self.replay(self._deal[0], self._deal[1] + 1, [])
        else:
            self.replay(checked_seed(seed), 0, [])

    def started(self) -> _native.Table:
        if self._deal is None:
            raise RuntimeError("the environment needs a reset first")
        return self.table

    def step(self, action: SupportsIndex, on_illegal: OnIllegal) -> None:
        legal = dict(self.started().legal())
        if not legal:
            raise RuntimeError("the game is over; reset the environment")
        number = operator.index(action) if hasattr(action, "__index__") else -1
        if number not in legal:
            if on_illegal == "raise":
                raise illegal(action, ", ".join(f"{number} ({name})" for number, name in legal.items()))
            number = min(legal)
        self.table.step(number)
        self._actions.append(number)

    def render(self, seat: int, mode: str | None) -> str | None:
        """What that seat sees, and no more."""
        text = self.started().show(seat)
        if mode == "human":
            print(text)
        return text if mode == "ansi" else None
