"""Turns keyword arguments into the native part's options."""

import copy
import inspect
import json
import operator
import os
import secrets
import traceback
import warnings
from collections.abc import Iterable, Mapping
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np

from . import _native
from ._errors import OptionError
from ._keywords import Handicap
from ._policy import Policy, points

MAX_DECK_BYTES = 64 << 20
MAX_PROFILE_BYTES = 4 << 20
MAX_CONFIG_BYTES = 1 << 20

#: A seed for judging an agent. Game `g` of a vector environment plays the deals of `seed + g`, so the seed after a
#: training's own is not fresh. This one is far above every seed that people type or that the package draws.
EVALUATION_SEED = 2**62

RUN_KEYS = {"agents", "command", "figures", "games", "json", "log", "no_csv", "out", "shard", "threads"}


def plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"{value!r} cannot be an option: give a number, text, a list or a dict")


def as_json(keys: dict[str, Any]) -> str:
    given = dict(keys)
    if given.get("seed") is not None:
        given["seed"] = str(checked_seed(given["seed"]))
    return json.dumps(given, default=plain, allow_nan=False)


def options(
    keys: dict[str, Any], deck: bytes | None = None, policies: dict[str, Policy] | None = None
) -> _native.Options:
    run = _native.Options(as_json(keys), deck)
    for name, policy in (policies or {}).items():
        run.seat(name, policy)
    return run


def refuse_run_keys(keywords: Iterable[str]) -> None:
    """Refuses the keywords that only a tournament takes."""
    if unused := sorted(RUN_KEYS.intersection(keywords)):
        raise OptionError(f"unexpected keyword argument '{unused[0]}': it is for a tournament, and does nothing here")


def checked_seed(seed: int | None, what: str = "a seed") -> int:
    """The seed, or a fresh one."""
    if seed is not None and not 0 <= operator.index(seed) < 2**64:
        raise ValueError(f"{what} is from 0 to 2**64 - 1, not {seed}")
    return secrets.randbelow(2**53) if seed is None else operator.index(seed)


def checked_handicap(handicap: Any) -> Handicap:
    """The handicap as an `int` or a list of them. The native part checks it against the game."""
    if handicap is None:
        return None
    return [points(each) for each in handicap] if np.ndim(handicap) else points(handicap)


def warn(notices: Iterable[str]) -> None:
    """Raises each notice as a warning, at the line of the user's own code that called into the package."""
    for notice in notices:
        files = (frame.f_code.co_filename for frame, _ in traceback.walk_stack(inspect.currentframe()))
        inside = takewhile(lambda file: Path(file).parent == Path(__file__).parent, files)
        warnings.warn(notice, stacklevel=len(list(inside)) + 1)


class Setting:
    """A game's options, with the content of their files, so that a pickle also opens on a machine without them."""

    def __init__(self, game: str, keys: Mapping[str, Any]) -> None:
        self.game = game
        self._keys = {**copy.deepcopy(dict(keys)), "game": game}
        refuse_run_keys(key for key, value in keys.items() if value is not None)

        self._deck: bytes | None = None
        if config := _content(keys.get("config"), MAX_CONFIG_BYTES):
            self._keys["config_content"] = list(config)
        deck, profiles = self.native().files()
        if deck is not None:
            with Path(deck).open("rb") as file:
                self._deck = file.read(MAX_DECK_BYTES + 1)
        contents = {Path(path).name: _content(path, MAX_PROFILE_BYTES) for path in profiles}
        self._keys["profile_contents"] = {name: list(content) for name, content in contents.items() if content}

    def native(self, agent: str | None = None) -> _native.Options:
        return options({**self._keys, "agents": [] if agent is None else [agent]}, self._deck)


def _content(path: Any, limit: int) -> bytes | None:
    """The content of a file of at most `limit` bytes. Anything else is left for the native part to refuse."""
    readable = isinstance(path, str | os.PathLike) and Path(path).is_file() and Path(path).stat().st_size <= limit
    return Path(path).read_bytes() if readable else None
