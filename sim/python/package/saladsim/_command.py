"""The commands that come with the package."""

import os
import re
import signal
import sys
import time
import warnings
from pathlib import Path

from . import _cluster, _native
from ._training import trainer_environment

USAGE = """usage: salad-dask SCHEDULER COMMAND...

Plays a salad tournament, solo or sweep command on a Dask cluster, to the same bytes as on one machine.
SCHEDULER is its address, its scheduler file, or `local` for worker processes on this machine.

    salad-dask tcp://scheduler:8786 tournament tricks mc heuristic --games 1M"""


WAIT_SECONDS = 30


def salad() -> int:
    # The command handles Ctrl-C itself.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.argv[1:2] == ["train"] and not {"-h", "--help"}.intersection(sys.argv):
        try:
            os.environ.update(trainer_environment())
        except ImportError as error:
            print(f"error: {error}", file=sys.stderr)
            return 1
    return _native.main(["salad", *sys.argv[1:]])


def salad_dask() -> int:
    if len(sys.argv) < 3 or sys.argv[1].startswith("-"):
        asked = sys.argv[1:2] in (["-h"], ["--help"])
        print(USAGE, file=sys.stdout if asked else sys.stderr)
        return 0 if asked else 2
    warnings.formatwarning = lambda message, *_: f"note: {message}\n"
    # A request to terminate then cancels the shards, as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return _on_cluster(sys.argv[1], sys.argv[2:])
    except KeyboardInterrupt:
        return 130
    except (ValueError, RuntimeError, OSError, ImportError) as error:
        hint = "; install saladsim[dask]" if isinstance(error, ImportError) else ""
        print(f"error: {error}{hint}", file=sys.stderr)
        return 2 if isinstance(error, ValueError) else 1


def _is_address(scheduler: str) -> bool:
    return not Path(scheduler).is_file() and ("://" in scheduler or re.fullmatch(r"[^/]*:\d+", scheduler) is not None)


def _wait_for(file: str) -> str:
    """A scheduler that was started a moment ago may not have written its file yet."""
    if not Path(file).is_file():
        warnings.warn(f"waiting up to {WAIT_SECONDS} s for the scheduler file {file}", stacklevel=1)
    deadline = time.monotonic() + WAIT_SECONDS
    while not Path(file).is_file():
        if time.monotonic() > deadline:
            raise ValueError(f"there is no scheduler file {file}; an address is written tcp://HOST:PORT")
        time.sleep(0.1)
    return file


def _on_cluster(scheduler: str, arguments: list[str]) -> int:
    from distributed import Client

    run, output = _native.Options.from_arguments(arguments)
    out, log = (output[output.index(flag) + 1] if flag in output else None for flag in ["--out", "--log"])
    _native.check_free(out, log)
    if scheduler == "local":
        client = Client(host="127.0.0.1", threads_per_worker=1, dashboard_address=None)
    else:
        client = Client(scheduler) if _is_address(scheduler) else Client(scheduler_file=_wait_for(scheduler))
    with _cluster.scratch_folder() as scratch:
        with client:
            shards = _cluster.play(client, run, {}, log is not None, scratch)
        if _native.main(["salad", "merge", *map(str, shards), *output]) != 0:
            raise RuntimeError("the shards could not be merged")
    return 0
