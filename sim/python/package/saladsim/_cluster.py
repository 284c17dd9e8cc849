"""Plays a run on a Dask cluster, cut into shards: ranges of deals that are played apart and then merged.

Files travel as bytes, so the workers need no shared disk, and Dask can play a lost shard again.
"""

import shutil
import tempfile
import tomllib
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._options import options
from ._policy import Policy

if TYPE_CHECKING:
    from distributed import Client

Files = dict[str, bytes]

PLAN = "plan"
# Enough shards that all threads finish together, and small enough ones that a result fits in memory.
SHARDS_A_THREAD = 16
GAMES_A_SHARD = {"summary": 20_000_000, "csv": 200_000, "log": 5_000}


def _pack(folder: Path) -> Files:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def _unpack(files: Files, folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder, which a failure leaves in place if it holds finished shards."""
    folder = Path(tempfile.mkdtemp(prefix="saladsim-"))
    failed = True
    try:
        yield folder
        failed = False
    finally:
        if failed and any(folder.glob("shard-*")):
            warnings.warn(f"the shards that were finished are kept in {folder}", stacklevel=1)
        else:
            shutil.rmtree(folder, ignore_errors=True)


def _watch_task() -> Callable[[], None]:
    """Dask cannot stop a task that has begun, so this gives a check that fails once nobody wants the current one."""
    from distributed import get_worker

    worker = get_worker()
    key = worker.get_current_task()

    def poll() -> None:
        task = worker.state.tasks.get(key)
        if task is None or task.state == "cancelled" or worker.status.name in ("closing", "closed"):
            raise RuntimeError("the shard was cancelled")

    return poll


def _play_shard(shard: str, job: "_Job") -> Files:
    poll = _watch_task()
    with tempfile.TemporaryDirectory() as scratch:
        plan = Path(scratch) / PLAN
        out = Path(scratch) / "shard"
        _unpack(job.files, plan)
        models = {name: plan / file for name, file in job.models.items()}
        keys = {"config": plan / "run.toml", "shard": shard, "threads": 1, "models": models, "allow_exec": True}
        options({**keys, "out": out, "log": out / "log" if job.log else None}, policies=job.policies).play(poll)
        return _pack(out)


class _Job:
    """What every shard needs. `models` gives the file for each `model=`."""

    def __init__(self, plan: Path, saved: dict[str, Any], policies: dict[str, Policy], log: bool) -> None:
        self.files = _pack(plan)
        self.policies = policies
        self.log = log
        self.models: dict[str, str] = {}
        for name, model in saved["versions"].get("models", {}).items():
            if "path" in model:
                self.models[name] = model["sha256"]
                self.files[model["sha256"]] = Path(model["path"]).read_bytes()


def play(client: "Client", run: _native.Options, policies: dict[str, Policy], log: bool, scratch: Path) -> list[Path]:
    """Plays every shard into a folder under `scratch`. Returns those folders."""
    from dask.delayed import delayed
    from distributed import KilledWorker, as_completed

    games, notices = run.prepare(scratch / PLAN)
    for notice in notices:
        warnings.warn(notice, stacklevel=4)
    saved = tomllib.loads((scratch / PLAN / "run.toml").read_text(encoding="utf-8"))
    if "shard" in saved or saved["command"] == "compare":
        raise ValueError("a cluster plays a whole tournament, solo run or sweep, and cuts the shards itself")
    # Workers may still be waiting in a queue.
    threads = max(sum(client.nthreads().values()), 2)
    largest = GAMES_A_SHARD["log" if log else "summary" if saved["no_csv"] else "csv"]
    count = min(max(threads * SHARDS_A_THREAD, games // largest), max(games // 8, 1), 100_000)

    # As a task and not scattered data, the job outlives any worker.
    job = delayed(_Job(scratch / PLAN, saved, policies, log), traverse=False)
    futures = client.compute([delayed(_play_shard)(f"{part + 1}/{count}", job) for part in range(count)])
    folders = {future.key: scratch / f"shard-{part + 1}" for part, future in enumerate(futures)}
    try:
        for future in as_completed(futures):
            _unpack(future.result(), folders[future.key])
            future.release()
    except KilledWorker as error:
        raise RuntimeError(
            f"every worker that tried it died on the same shard, the last at {error.last_worker.address}; "
            "their logs say why, and too little memory is a common cause"
        ) from error
    except CancelledError as error:
        raise RuntimeError(f"the cluster cancelled the run: {error}") from error
    finally:
        client.cancel(futures)
    return list(folders.values())
