"""Keyword arguments as a config."""

import copy
import json
import operator
import os
import secrets
from pathlib import Path
from typing import Any

from . import _native
from ._policy import Policy

MAX_DECK_BYTES = 64 << 20
MAX_PROFILE_BYTES = 4 << 20


def _plain(value: Any) -> Any:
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
    run = _native.Options(json.dumps(given, default=_plain, allow_nan=False), deck)
    for name, policy in (policies or {}).items():
        run.seat(name, policy._decide, policy.encoding)
    return run


def checked_seed(seed: int | None) -> int:
    """The seed, or a fresh one."""
    if seed is not None and not 0 <= operator.index(seed) < 2**64:
        raise ValueError(f"a seed is from 0 to 2**64 - 1, not {seed}")
    return secrets.randbelow(2**53) if seed is None else operator.index(seed)


class Setting:
    """A game's options, with the content of its deck and profile, so that a pickle opens where the files are not."""

    def __init__(self, game: str, opponent: str | None, keys: dict[str, Any]) -> None:
        if opponent is not None and not isinstance(opponent, str):
            raise TypeError("opponent is the text of a built-in agent, such as 'heuristic' or 'mc:worlds=32'")
        self.game = game
        self._keys = {**copy.deepcopy(keys), "game": game, "agents": None if opponent is None else [opponent]}
        self._deck: bytes | None = None
        if keys.get("deck"):
            with Path(keys["deck"]).open("rb") as file:
                self._deck = file.read(MAX_DECK_BYTES + 1)
        knowledge = keys.get("knowledge")
        if isinstance(knowledge, str | os.PathLike):
            path = Path(knowledge)
            # Any other file is left for the library to refuse, in its own words.
            if path.suffix.lower() == ".toml" and path.is_file() and path.stat().st_size <= MAX_PROFILE_BYTES:
                self._keys["profile_contents"] = {path.name: list(path.read_bytes())}

    def native(self) -> _native.Options:
        return options(self._keys, self._deck)
