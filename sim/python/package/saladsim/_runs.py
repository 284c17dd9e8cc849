"""Tournaments, solo runs and data sets."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from . import _cluster, _native
from ._keywords import File, PlayKeywords, RunKeywords
from ._options import options, refuse_run_keys
from ._policy import Agent, Policy, seat, turns
from ._results import Results

if TYPE_CHECKING:
    from distributed import Client


def tournament(
    game: str, *agents: Agent | list[Agent], client: "Client | None" = None, **keys: Unpack[RunKeywords]
) -> Results:
    """Plays the agents against each other, on the same deals in every seat, as `salad tournament` does.

    An agent is text such as `"mc:worlds=64"`, a function, or a `Policy`. The keywords are the command's flags, such
    as `games`, `players`, `seed` and `out`, and rule keys. With a Dask `client`, its workers play. Ctrl-C stops it.
    """
    return _run(agents, client, {**keys, "command": "tournament", "game": game})


def solo(*agents: Agent | list[Agent], client: "Client | None" = None, **keys: Unpack[RunKeywords]) -> Results:
    """Plays the solo game at each `knowledge` and `nutrient`, as `salad solo` does. Otherwise like `tournament`."""
    return _run(agents, client, {**keys, "command": "solo", "game": "solo"})


def record(
    game: str,
    *agents: Agent | list[Agent],
    out: File,
    observe: str | Sequence[str] = "observation",
    **keys: Unpack[PlayKeywords],
) -> dict[str, Any]:
    """Plays a tournament into a new safetensors file, as `salad record` does. Returns its `games` and `decisions`.

    The file has a row for each move that is not forced: `masks`, `actions`, `values`, `returns`, `games`, `seats`,
    `agents`, and the arrays of `observe`. Ctrl-C stops it, and keeps the finished games.
    """
    given: dict[str, Any] = {**keys, "game": game}
    refuse_run_keys(given.keys() - {"agents", "games", "shard", "threads"})
    texts, policies = _seat(agents, given)
    run = options({**given, "agents": texts or None}, policies=policies)
    with turns.given_up():
        return dict(json.loads(run.record([observe] if isinstance(observe, str) else list(observe), out)))


def _seat(given: tuple[Agent | list[Agent], ...], keys: dict[str, Any]) -> tuple[list[str], dict[str, Policy]]:
    listed = (*given, keys.pop("agents", []))
    return seat(tuple(a for entry in listed for a in (entry if isinstance(entry, list | tuple) else [entry])))


def _run(given: tuple[Agent | list[Agent], ...], client: "Client | None", keys: dict[str, Any]) -> Results:
    texts, policies = _seat(given, keys)
    with turns.given_up(), _cluster.scratch_folder() as scratch:
        folder = Path(keys.get("out") or scratch / "run")
        run = options({**keys, "agents": texts or None, "out": folder}, policies=policies)
        if client is None:
            summary = run.play()
        else:
            _native.check_free(folder, keys.get("log"))
            shards = _cluster.play(client, run, policies, bool(keys.get("log")), scratch)
            plan = {"config": scratch / _cluster.PLAN / "run.toml", "out": folder, "log": keys.get("log")}
            summary = options(plan, policies=policies).merge(shards)
        return Results._of_run(summary, folder, kept=bool(keys.get("out")))
