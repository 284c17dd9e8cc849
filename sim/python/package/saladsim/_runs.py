"""Tournaments, the studies that are made of them, and data sets."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from . import _cluster, _native
from ._grid import axes
from ._keywords import CheckKeywords, CompareKeywords, File, PlayKeywords, RunKeywords, SweepKeywords, Vary
from ._options import options, refuse_run_keys, warn
from ._policy import Agent, Policy, seat, turns
from ._results import Results, Scorecard, Verdict

if TYPE_CHECKING:
    from distributed import Client


def tournament(
    game: str, *agents: Agent | list[Agent], client: "Client | None" = None, **keys: Unpack[RunKeywords]
) -> Results:
    """Plays the agents against each other, on the same deals in every seat, as `salad tournament` does.

    An agent is text such as `"mc:worlds=64"`, a model's `Path`, a function, or a `Policy`. The keywords are the
    command's flags, such as `games`, `players`, `seed` and `out`, and rule keys. With a Dask `client`, its workers
    play. Ctrl-C stops it.
    """
    return _run(agents, client, {**keys, "command": "tournament", "game": game})


def solo(*agents: Agent | list[Agent], client: "Client | None" = None, **keys: Unpack[RunKeywords]) -> Results:
    """Plays the solo game at each `knowledge` and `nutrient`, as `salad solo` does. Otherwise like `tournament`."""
    return _run(agents, client, {**keys, "command": "solo", "game": "solo"})


def compare(game: str, first: Agent, second: Agent, **keys: Unpack[CompareKeywords]) -> Results:
    """Plays two agents until one is known to be stronger, as `salad compare` does. `comparison` has the verdict."""
    return _run((first, second), None, {**keys, "command": "compare", "game": game})


def sweep(
    game: str,
    *agents: Agent | list[Agent],
    vary: Vary = (),
    client: "Client | None" = None,
    **keys: Unpack[SweepKeywords],
) -> Results:
    """Plays a tournament for each combination of the values in `vary`, on the same deals, as `salad sweep` does.

    `vary={"points.kings": [25, 50]}` has two settings. Each record of the results names its setting.
    """
    return _run(agents, client, {**keys, "vary": axes(vary) or None, "command": "sweep", "game": game})


def check(
    game: str,
    *panel: Agent | list[Agent],
    players: int | Iterable[int] | None = None,
    out: File | None = None,
    **keys: Unpack[CheckKeywords],
) -> Verdict:
    """Asks a panel of unlike agents whether a game is sound, as `salad check` does. `players` may list table sizes."""
    given: dict[str, Any] = {**keys, "command": "check", "game": game}
    given |= {"vary": axes({"players": players})} if isinstance(players, Iterable) else {"players": players}
    refuse_run_keys(keys.keys() - {"agents", "games", "threads"})
    texts, policies = _seat(panel, given)
    with turns.given_up(), _cluster.scratch_folder() as scratch:
        run = options({**given, "agents": texts or None, "out": out or scratch / "run"}, policies=policies)
        verdict = Verdict(json.loads(run.check()))
    warn(verdict["notices"])
    return verdict


def benchmark(agent: Agent, tasks: str | Sequence[str] = (), *, threads: int | None = None) -> Scorecard:
    """Scores an agent on the frozen suite of rule sets, or on some of its `tasks`, as `salad benchmark` does.

    In every task, a function or a `Policy` gets the arrays and the actions of an environment with `random_rules=True`.
    If it fails, a `RuntimeError` names the task and the position, and has any exception of its own as the cause.
    """
    if callable(agent):
        agent = Policy(agent)
    texts, policies = seat((replace(agent, random_rules=True) if isinstance(agent, Policy) else agent,))
    run = options({"game": "tricks", "agents": texts, "threads": threads}, policies=policies)
    with turns.given_up():
        return Scorecard(json.loads(run.benchmark([tasks] if isinstance(tasks, str) else list(tasks))))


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
