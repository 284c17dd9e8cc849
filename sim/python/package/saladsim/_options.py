"""Keyword arguments as a config."""

import copy
import json
import operator
import os
import secrets
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from . import _native
from ._errors import OptionError
from ._policy import Policy

MAX_DECK_BYTES = 64 << 20
MAX_PROFILE_BYTES = 4 << 20
MAX_CONFIG_BYTES = 1 << 20

RUN_KEYS = {"agents", "command", "figures", "games", "json", "log", "no_csv", "out", "shard", "threads"}


def plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"{value!r} cannot be an option: give a number, text, a list or a dict")


def options(
    keys: dict[str, Any], deck: bytes | None = None, policies: dict[str, Policy] | None = None
) -> _native.Options:
    given = dict(keys)
    if given.get("seed") is not None:
        given["seed"] = str(checked_seed(given["seed"]))
    run = _native.Options(json.dumps(given, default=plain, allow_nan=False), deck)
    for name, policy in (policies or {}).items():
        run.seat(name, policy)
    return run


def checked_seed(seed: int | None, what: str = "a seed") -> int:
    """The seed, or a fresh one."""
    if seed is not None and not 0 <= operator.index(seed) < 2**64:
        raise ValueError(f"{what} is from 0 to 2**64 - 1, not {seed}")
    return secrets.randbelow(2**53) if seed is None else operator.index(seed)


class Setting:
    """A game's options, with the content of its files, so that a pickle opens where those are not."""

    def __init__(self, game: str, keys: Mapping[str, Any], version: int) -> None:
        """Version 1 is on encoding 2, and refuses what version 0 only warns of."""
        if version not in (0, 1):
            raise OptionError(f"version is 0 or 1, not {version!r}")
        self.game = game
        self._keys = {**copy.deepcopy(dict(keys)), "game": game}
        for key in RUN_KEYS & {key for key, value in keys.items() if value is not None}:
            message = f"unexpected keyword argument '{key}': it is for a tournament, and does nothing here"
            if version:
                raise OptionError(message)
            warnings.warn(message, stacklevel=4)
        if version:
            if not isinstance(keys.get("encoding"), str) and keys.get("encoding") not in (None, 2):
                raise OptionError(f"this is on encoding 2, not {keys['encoding']!r}; the -v0 environments have both")
            self._keys["observed"] = 2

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
    """Any other file is left for the library to refuse, in its own words."""
    readable = isinstance(path, str | os.PathLike) and Path(path).is_file() and Path(path).stat().st_size <= limit
    return Path(path).read_bytes() if readable else None
