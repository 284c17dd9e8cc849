"""What `salad train` achieves in a set time: from nothing, and as a best response."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness import BUILD, ROOT, header, row, verdict
from learning import FIRST, PAR, results
from strength import interval, shown

EXPLOITED = ["heuristic", FIRST, "learned"]


@contextmanager
def trained(minutes: float, *flags: str) -> Iterator[tuple[str, str]]:
    """The agent that plays a new model of `tricks`, and the millions of steps that it was trained for."""
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "bot.safetensors"
        options = ["--minutes", str(minutes), "--device", "cpu", "--out", str(model), *flags]
        subprocess.run([BUILD / "salad", "train", "tricks", *options], check=True, stdout=sys.stderr, cwd=ROOT)
        steps = Path(folder, "bot.train", "curve.csv").read_text().splitlines()[-1].split(",")[0]
        yield f"learned:label=bot,model={model}", f"{int(steps) / 1e6:.1f}"


def from_nothing(minutes: float, games: int, seed: int) -> None:
    print(f"Seed {seed}")
    with trained(minutes, "--threads", "2") as (bot, steps):
        points = results("tricks", [bot, FIRST], 2 * games, str(seed))["bot"]
    header("From nothing, on two threads", "Million steps", f"Points against three `{FIRST}`", "Target", "")
    row(f"{minutes:g} minutes", steps, shown(points), "clearly under par", verdict(interval(points)[2] < PAR))


def best_responses(minutes: float, games: int, seed: int, only: str | None) -> None:
    """A table of one agent takes par exactly, so the gain is the distance from that."""
    print(f"Seed {seed}")
    header(f"A {minutes:g}-minute best response to", "Million steps", "Its gain, in points", "That of `learned`")
    for agent in [only] if only else EXPLOITED:
        flags = ["--init", "learned", "--opponent", agent, "--eval-opponent", agent, "--learning-rate", "0.0005"]
        with trained(minutes, *flags) as (bot, steps):
            seats = [bot] if agent == "learned" else [bot, "learned:label=bot"]
            points = [results("tricks", [seat, agent], 2 * games, str(seed))["bot"] for seat in seats]
        gains = [shown([PAR - deal for deal in own]) for own in points]
        row(f"`{agent}`", steps, *[*gains, "0"][:2])
