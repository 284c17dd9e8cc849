"""Tournaments and solo runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _cluster, _native
from ._options import options
from ._policy import Agent, seat
from ._results import Results

if TYPE_CHECKING:
    from distributed import Client


def tournament(game: str, *agents: Agent | list[Agent], client: "Client | None" = None, **keys: Any) -> Results:
    """Plays the agents against each other, on the same deals in every seat, as `salad tournament` does.

    An agent is text such as `"mc:worlds=64"`, a function, or a `Policy`. The keywords are the command's flags, such
    as `games`, `players`, `seed` and `out`, and rule keys. With a Dask `client`, its workers play. Ctrl-C stops it.
    """
    return _run(agents, client, {**keys, "command": "tournament", "game": game})


def solo(*agents: Agent | list[Agent], client: "Client | None" = None, **keys: Any) -> Results:
    """Plays the solo game at each `knowledge` and `nutrient`, as `salad solo` does. Otherwise like `tournament`."""
    return _run(agents, client, {**keys, "command": "solo", "game": "solo"})


def _run(given: tuple[Agent | list[Agent], ...], client: "Client | None", keys: dict[str, Any]) -> Results:
    if not isinstance(keys.get("encoding"), str | None):
        raise ValueError("each policy has its own encoding, as in saladsim.Policy(function, encoding=2)")
    listed = (*given, keys.pop("agents", []))
    texts, policies = seat(
        tuple(a for entry in listed for a in (entry if isinstance(entry, list | tuple) else [entry]))
    )
    with _cluster.scratch_folder() as scratch:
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
