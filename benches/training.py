"""What `salad train` achieves in a set time: from nothing beside the release, and as a best response."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness import BUILD, ROOT, header, row, verdict
from learning import PAR, results
from strength import interval, minus, shown

EXPLOITED = ["heuristic", "learned"]
# This tree gets this many times less time to train than the release does. The target is 3.
SOONER = 5


@contextmanager
def trained(minutes: float, *flags: str, build: Path = BUILD, label: str = "bot") -> Iterator[tuple[str, str]]:
    """The agent that plays a new model of `tricks`, and the millions of steps that it was trained for."""
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "bot.safetensors"
        options = ["--minutes", str(minutes), "--device", "cpu", "--out", str(model), *flags]
        subprocess.run([build / "salad", "train", "tricks", *options], check=True, stdout=sys.stderr, cwd=ROOT)
        steps = Path(folder, "bot.train", "curve.csv").read_text().splitlines()[-1].split(",")[0]
        yield f"learned:label={label},model={model}", f"{int(steps) / 1e6:.1f}"


def from_nothing(release: Path, minutes: float, games: int, seed: int) -> None:
    """Each model plays the release's, in half of the seats each. Fewer points are better."""
    times = f"{minutes / SOONER:g} minutes against the release's {minutes:g}"
    header(times, "Million steps", "The release's", "Points less the release's", "Not behind")
    for own_seed in range(seed, seed + 3):
        flags = ["--threads", "2", "--seed", str(own_seed)]
        with (
            trained(minutes, *flags, build=release, label="release") as (theirs, their_steps),
            trained(minutes / SOONER, *flags) as (own, own_steps),
        ):
            points = results("tricks", [own, theirs, own, theirs], 4 * games, str(own_seed + 3))
        lead = minus(points["bot"], points["release"])
        row(f"Seed {own_seed}", own_steps, their_steps, shown(lead), verdict(interval(lead)[0] <= 0))


def best_responses(minutes: float, games: int, seed: int, only: str | None) -> None:
    """A table of one agent takes par exactly, so the gain is the distance from that."""
    print(f"Seed {seed}")
    header(f"A {minutes:g}-minute best response to", "Million steps", "Its gain, in points", "That of `learned`")
    for agent in [only] if only else EXPLOITED:
        flags = ["--init", "learned", "--opponent", agent, "--eval-opponent", agent]
        with trained(minutes, *flags) as (bot, steps):
            seats = [bot] if agent == "learned" else [bot, "learned:label=bot"]
            points = [results("tricks", [seat, agent], 2 * games, str(seed))["bot"] for seat in seats]
        gains = [shown([PAR - deal for deal in own]) for own in points]
        row(f"`{agent}`", steps, *[*gains, "0"][:2])
