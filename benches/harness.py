"""Runs the release build of `salad` as a user would, and times it from outside."""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release"


@dataclass
class Run:
    summary: dict[str, Any]
    seconds: float
    # The rows of games.csv, if the caller has named one of its columns.
    rows: list[dict[str, str]]
    column: str

    @property
    def by_deal(self) -> dict[str, list[float]]:
        """By agent, then deal: the mean of the column."""
        values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for row in self.rows:
            values[row["agent"]][row["deal"]].append(float(row[self.column]))
        return {agent: [sum(deal) / len(deal) for deal in deals.values()] for agent, deals in values.items()}

    @property
    def moves_a_second(self) -> float:
        return float(self.summary["decisions"]) / self.seconds


def command(arguments: tuple[str, ...], folder: str, build: Path = BUILD) -> list[str]:
    return [str(build / "salad"), "tournament", *arguments, "--json", "--out", folder]


def tournament(*arguments: str, column: str = "", build: Path = BUILD) -> Run:
    """One whole run, from the start of the process to its end."""
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        done = subprocess.run(command(arguments, folder, build), capture_output=True, text=True, cwd=ROOT)
        seconds = time.perf_counter() - began
        if done.returncode != 0:
            sys.exit(done.stderr)
        lines = Path(folder, "games.csv").read_text().splitlines() if column else []
        return Run(json.loads(done.stdout), seconds, list(csv.DictReader(lines)), column)


def report_seconds(*arguments: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(command(arguments, folder), capture_output=True, check=True)
        began = time.perf_counter()
        subprocess.run([BUILD / "salad", "report", folder], capture_output=True, check=True)
        return time.perf_counter() - began


def measure(*arguments: str) -> tuple[float, float]:
    """A command's seconds and peak megabytes, on Linux. A child's own count would include the Python it forked from."""
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        peak = 0
        words = [str(BUILD / "salad"), *arguments, "--out", folder]
        child = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while child.poll() is None:
            time.sleep(0.005)
            lines = Path(f"/proc/{child.pid}/status").read_text().splitlines()
            peak = max([peak, *(int(line.split()[1]) for line in lines if line.startswith("VmHWM"))])
        if child.returncode != 0:
            sys.exit(f"salad {' '.join(arguments)} failed")
        return time.perf_counter() - began, peak / 1024


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"
