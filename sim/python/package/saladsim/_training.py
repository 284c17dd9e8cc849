"""Starts the trainer. It is a program of its own inside the wheel, and runs on the libtorch that `torch` brings."""

import importlib.metadata
import importlib.util
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, Unpack

from . import _native
from ._grid import axes
from ._keywords import File, TrainKeywords
from ._options import as_json, refuse_run_keys

TRAINER = "salad-train"
# The trainer is compiled against exactly this version, which the extra `train` in pyproject.toml installs.
TORCH = "2.15.0"
INSTALL = 'pip install "saladsim[train]". With uv tool or pipx, install the wheel again as "WHEEL[train]"'
LIBRARY_PATH = {"darwin": "DYLD_LIBRARY_PATH", "win32": "PATH"}.get(sys.platform, "LD_LIBRARY_PATH")
BAD_INPUT = 2


def trainer_environment() -> dict[str, str]:
    """Environment variables under which the trainer is on the `PATH`, and finds its libtorch.

    The wheel's own trainer comes first. Without it or its `torch`, one that is installed on the `PATH` serves.
    """
    folder = Path(__file__).parent / "bin"
    try:
        libraries = _libtorch()
        if not shutil.which(TRAINER, path=folder):
            raise ImportError(
                "this copy of saladsim has no trainer. Only the wheel that scripts/package builds for Linux on x86-64 "
                "has one. In a clone on Linux or macOS, scripts/install installs the trainer by itself"
            )
    except ImportError:
        if shutil.which(TRAINER):
            return dict(os.environ)
        raise
    environment = dict(os.environ)
    for name, first in [("PATH", folder), (LIBRARY_PATH, libraries)]:
        environment[name] = os.pathsep.join(filter(None, [str(first), environment.get(name)]))
    return environment


def _libtorch() -> Path:
    """The folder of torch's libraries. Importing torch would take seconds, so it is only looked for."""
    found = importlib.util.find_spec("torch")
    if found is None or found.origin is None:
        raise ImportError(f"training needs torch {TORCH}, which is not installed. To install it: {INSTALL}")
    # A version such as 2.15.0+cpu has the same libraries.
    version = importlib.metadata.version("torch").partition("+")[0]
    if version != TORCH:
        raise ImportError(f"training needs torch {TORCH}, but {version} is installed. To change it: {INSTALL}")
    return Path(found.origin).parent / "lib"


def train(game: str, *, out: File | None = None, resume: bool = False, **keys: Unpack[TrainKeywords]) -> Path:
    """Trains a model, as `salad train` does. Returns its file, which a tournament or an environment takes as an agent.

    The keywords are the command's flags, such as `minutes`, `steps`, `init` and `random_rules`, and rule keys. For
    `out="bot.safetensors"`, the learning curve is `bot.train/curve.csv`. Ctrl-C stops the training, and `resume=True`
    goes on with it. It needs `pip install "saladsim[train]"`.
    """
    refuse_run_keys(keys.keys() - {"games", "threads"})
    if resume and out is None:
        raise ValueError("resume=True needs out, the model to go on with")
    model = Path(f"results/runs/{time.strftime('%Y%m%d-%H%M%S')}-{game}.safetensors" if out is None else out)
    given: dict[str, Any] = {**keys, "vary": axes(keys.get("vary") or ()) or None}
    if resume:
        given.setdefault("config", _native.training_options(model))
    keywords = as_json({**given, "command": "train", "game": game, "out": model})
    # This refuses an unknown keyword as every other function does.
    _native.Options(keywords)
    _run(["--keywords", keywords, *["--resume"] * bool(resume)])
    return model


def _run(arguments: list[str]) -> None:
    """Runs the trainer. What it says goes through Python's `sys.stderr`, so that a notebook shows it."""
    environment = trainer_environment()
    command = [shutil.which(TRAINER, path=environment.get("PATH")) or TRAINER, *arguments]
    failure = ""
    # In a process group of its own, the trainer misses the terminal's Ctrl-C. Otherwise it would take the request below
    # for a second one, and leave without saving.
    with subprocess.Popen(
        command,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        process_group=None if sys.platform == "win32" else 0,
    ) as trainer:
        try:
            for line in trainer.stdout or ():
                if failure or line.startswith("error: "):
                    failure += line
                else:
                    print(line, end="", file=sys.stderr, flush=True)
        except BaseException as stop:
            # On Windows the trainer has had the Ctrl-C too, and `terminate` would give it no time to save.
            if sys.platform != "win32" or not isinstance(stop, KeyboardInterrupt):
                trainer.terminate()
            print(trainer.communicate()[0], end="", file=sys.stderr)
            raise
    if trainer.returncode != 0:
        message = failure.removeprefix("error: ").strip() or f"the trainer ended with status {trainer.returncode}"
        raise ValueError(message) if trainer.returncode == BAD_INPUT else RuntimeError(message)
