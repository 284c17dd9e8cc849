"""Who fills the other seats of an environment."""

import os
from collections.abc import Mapping, Sequence
from types import EllipsisType
from typing import Any

from . import _native
from ._game import Agent
from ._policy import Function, Policy, playing

One = str | os.PathLike[str] | Agent | Policy | Function
Opponent = One | Sequence[One | tuple[One, float]] | Mapping[Any, float]
# `None` leaves every seat to the caller, and `...` stands for the game's default agent.
Given = Opponent | EllipsisType | None
Pool = list[tuple[str | Policy, float]]

MAX_POOL = 1024


def pool(opponent: Given, game: str) -> Pool:
    """Each agent, with its weight."""
    if opponent is None:
        return []
    if opponent is ...:
        return [(dict(_native.games())[game], 1.0)]
    entries: list[Any] = [opponent]
    if isinstance(opponent, Mapping):
        entries = list(opponent.items())
    elif isinstance(opponent, list | tuple):
        entries = list(opponent)
    if not 1 <= len(entries) <= MAX_POOL:
        raise ValueError(f"a pool has 1 to {MAX_POOL:,} opponents, not {len(entries):,}")
    weighted = [entry if isinstance(entry, tuple | list) else (entry, 1.0) for entry in entries]
    found = [(_one(agent), float(weight)) for agent, weight in weighted]
    if not all(0 <= weight < float("inf") for _, weight in found) or not any(weight for _, weight in found):
        raise ValueError("the opponents' weights must be numbers from 0 up, and not all 0")
    return found


def _one(agent: Any) -> str | Policy:
    if isinstance(agent, os.PathLike):
        return playing(agent)
    if isinstance(agent, Agent):
        return agent.text
    if isinstance(agent, Policy) and agent.knowledge is not None:
        raise ValueError("a learner and its opponent have the same knowledge, so set it for the game")
    if isinstance(agent, str | Policy):
        return agent
    if callable(agent):
        return Policy(agent)
    raise TypeError(f"an opponent is text such as 'heuristic', a function, a Policy or a pool of them, not {agent!r}")
