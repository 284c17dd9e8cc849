"""Games a second through the binary on one thread, as ratios to the release's and to OpenSpiel's in the same run."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import median

from harness import BUILD, header, row, tournament, verdict
from speed import peer

# A table, the release's own if that differs, the games of a first timing, and the target.
Table = tuple[str, str | None, int, float]
TABLES: list[Table] = [
    ("tricks learned:size=small", "tricks learned", 40, 12.0),
    ("tricks heuristic random", None, 12_000, 2.0),
    ("tricks heuristic --players 8", None, 4000, 2.0),
    ("tricks mc heuristic --players 8", None, 8, 3.0),
    ("master heuristic --knowledge casual", None, 20_000, 3.0),
    ("solo heuristic --knowledge casual", None, 80_000, 3.0),
    ("master mc heuristic --knowledge casual", None, 8, 4.0),
    ("tricks random", None, 40_000, 1.25),
    ("tricks heuristic", None, 40_000, 1.25),
]

# A timing is short, so that both of a pair meet the same load on the machine.
SECONDS = 0.5


def rates(table: str, games: int, seed: int, build: Path) -> tuple[float, float]:
    """Games and moves a second."""
    run = tournament(*f"{table} --games {games} --seed {seed} --threads 1 --no-csv".split(), build=build)
    return run.summary["games"] / run.seconds, run.moves_a_second


def report(release: Path, rounds: int, tables: Sequence[Table] = TABLES) -> None:
    header(
        "One thread", "Games a second", "The release's", "Times the release", "Target", "", "Times OpenSpiel's moves"
    )
    for table, released, least, target in tables:
        games = max(least, round(SECONDS * rates(released or table, least, 0, release)[0]))
        # Both runs take about as long, so that the start of the process weighs alike in each.
        runs = {
            release: partial(rates, released or table, games),
            BUILD: partial(rates, table, round(games * target)),
        }
        timings = []
        for seed in range(rounds):
            # The two take turns to go first, so that neither gains from its place.
            found = {build: runs[build](seed, build) for build in ([BUILD, release] if seed % 2 else [release, BUILD])}
            (now, moves), (then, _) = found[BUILD], found[release]
            timings.append((now, then, now / then, moves / peer()))
        now, then, ratio, lead = map(median, zip(*timings, strict=True))
        figures = f"{now:,.0f}", f"{then:,.0f}", f"{ratio:.2f}", f"{target:g}"
        row(f"`{table}`", *figures, verdict(ratio >= target), f"{lead:.2g}" if lead < 10 else f"{lead:.0f}")
