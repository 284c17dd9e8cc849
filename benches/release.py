"""This tree beside the release, in the same run: the same speed, by the clock and by counted instructions."""

import resource
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from harness import BUILD, ROOT, command, header, row, tournament, verdict
from speed import ours, program

PARTS = ["time", "instructions", "gains", "commands"]
TOLERANCE = 0.05

# A table of agents, its games for a timing, and its games under valgrind.
TABLES = [
    ("tricks random --no-csv", "150k", "30k"),
    ("tricks heuristic --no-csv", "100k", "20k"),
    ("tricks heuristic random --no-csv", "50k", "10k"),
    ("master heuristic --knowledge casual --no-csv", "50k", "10k"),
    ("solo heuristic --knowledge casual --no-csv", "200k", "40k"),
    ("tricks heuristic", "100k", "20k"),
    ("tricks heuristic --no-csv --figures none", "100k", "20k"),
    ("tricks mc heuristic --no-csv", "40", "8"),
    ("master mc heuristic --knowledge casual --no-csv", "40", "8"),
    ("tricks ismcts heuristic --no-csv", "8", "4"),
    ("tricks learned heuristic --no-csv", "400", "80"),
]
# The tables that people run most. Each has its fewest games for a timing, and how many times as fast as the release it
# should be.
GAINS = [
    ("solo naive --knowledge people", 30_000, 8.0),
    ("master naive --knowledge people", 6000, 12.0),
    ("solo heuristic --knowledge people", 100_000, 2.5),
    ("master heuristic --knowledge people", 30_000, 2.5),
    ("master heuristic --knowledge casual --set talk=true", 100_000, 2.5),
    ("tricks heuristic:mistakes=0.2 heuristic", 30_000, 3.0),
    ("tricks random", 150_000, 1.4),
    ("tricks learned", 200, 3.0),
    ("tricks learned:size=small", 1000, 2.5),
]
# Each command in each game, with no flags but those that it needs. It plays its default agents and number of games, and
# writes its default figures and files.
COMMANDS = [
    *(f"tournament {game}" for game in ["tricks", "master", "solo"]),
    "solo",
    "sweep tricks --vary points.kings=25,50,100",
    "sweep master --vary win_at=2,3,4",
    "sweep solo --vary hand_size=3,5,7",
    "tune tricks --vary points.kings=5..100:5 --target hand_spread.no_kings=0.1",
    "tune master --vary win_at=2..5 --target rounds=8",
    "tune solo --vary hand_size=1..8 --target mean=4",
    *(f"strategy {game}" for game in ["tricks", "master", "solo"]),
    "compare tricks heuristic random",
    "compare master heuristic naive",
    "compare solo heuristic naive",
]
# These work for a fixed time, so their instructions say nothing.
PROGRAMS = ["playouts best", "playouts plain", "environment", "environment heuristic"]


def speed_ratio(rounds: int, then: Callable[[], float], now: Callable[[], float]) -> float:
    """The two take turns to go first, so that neither gains from its place."""
    ratios = []
    for turn in range(rounds):
        speeds = {figure: figure() for figure in ([now, then] if turn % 2 else [then, now])}
        ratios.append(speeds[now] / speeds[then])
    return median(ratios)


def same_speed(release: Path, rounds: int) -> None:
    figures: dict[str, Callable[..., Callable[[], float]]] = {
        **{line: partial(ours, f"{line} --games {games} --seed 1") for line, games, _ in TABLES},
        "tricks heuristic --no-csv --threads 2": partial(ours, "tricks heuristic --no-csv --games 200k --seed 1", 2),
        **{line: partial(program, *line.split()) for line in PROGRAMS},
    }
    header("Timed", "Speed, as a ratio to the release's", f"Target: {1 - TOLERANCE} or more")
    for name, figure in figures.items():
        ratio = speed_ratio(rounds, figure(build=release), figure(build=BUILD))
        row(f"`{name}`", f"{ratio:.3f}", verdict(ratio >= 1 - TOLERANCE))


def games_a_second(build: Path, table: str, games: int, seed: int) -> float:
    run = tournament(*f"{table} --games {games} --seed {seed} --threads 1 --no-csv".split(), build=build)
    return float(run.summary["games"]) / run.seconds


def gains(release: Path, rounds: int) -> None:
    header("One thread", "Games a second", "The release's", "Times the release", "Target", "")
    for table, fewest, target in GAINS:
        # A timing takes about half a second, so that both of a pair meet the same load on the machine, and so that the
        # start of the process weighs alike in each.
        games = {build: max(fewest, round(games_a_second(build, table, fewest, 0) / 2)) for build in [release, BUILD]}
        timings = []
        for seed in range(rounds):
            order = [BUILD, release] if seed % 2 else [release, BUILD]
            speeds = {build: games_a_second(build, table, games[build], seed) for build in order}
            timings.append((speeds[BUILD], speeds[release], speeds[BUILD] / speeds[release]))
        now, then, ratio = map(median, zip(*timings, strict=True))
        row(f"`{table}`", f"{now:,.0f}", f"{then:,.0f}", f"{ratio:.2f}", f"{target:g}", verdict(ratio >= target))


def instructions(build: Path, line: str) -> int:
    with tempfile.TemporaryDirectory() as folder:
        counts = Path(folder, "counts")
        valgrind = ["valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={counts}"]
        words = command(tuple(line.split()), f"{folder}/run", build)
        subprocess.run([*valgrind, *words], capture_output=True, check=True)
        return int(counts.read_text().rpartition("summary:")[2])


def same_instructions(release: Path) -> None:
    """Counts do not swing with the machine's load. Valgrind has no AVX-512, so they are those of the AVX2 path."""
    if not shutil.which("valgrind"):
        print("\nInstall valgrind to count instructions too.")
        return
    header("Counted", "Million instructions", "The release's", "Ratio", f"Target: {1 + TOLERANCE} or less")
    for line, _, games in TABLES:
        then, now = (instructions(build, f"{line} --games {games} --seed 1 --threads 1") for build in [release, BUILD])
        ratio = now / then
        row(f"`{line}`", f"{now / 1e6:,.0f}", f"{then / 1e6:,.0f}", f"{ratio:.3f}", verdict(ratio <= 1 + TOLERANCE))


def cpu_seconds(build: Path, line: str, seed: int) -> float:
    """The user CPU time of a whole command, on all its threads."""
    with tempfile.TemporaryDirectory() as folder:
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        words = [str(build / "salad"), *line.split(), "--seed", str(seed), "--out", f"{folder}/run"]
        subprocess.run(words, capture_output=True, check=True, cwd=ROOT)
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def commands(release: Path, rounds: int) -> None:
    """There is no target, because each side has its own defaults: the release may seat other agents."""
    header("With no other flags", "User CPU seconds", "The release's", "Times as fast")
    for line in COMMANDS:
        seconds: dict[Path, list[float]] = {release: [], BUILD: []}
        for seed in range(rounds):
            for build in [BUILD, release] if seed % 2 else [release, BUILD]:
                seconds[build].append(cpu_seconds(build, line, seed))
        # The system counts CPU time in ticks, so a very short command may show none.
        now, then = median(seconds[BUILD]), median(seconds[release])
        row(f"`{line}`", f"{now:.3f}", f"{then:.3f}", f"{then / max(now, 0.001):.2f}")


def report(release: Path, rounds: int, only: str | None) -> None:
    if only in [None, "time"]:
        same_speed(release, rounds)
    if only in [None, "instructions"]:
        same_instructions(release)
    if only in [None, "gains"]:
        gains(release, rounds)
    if only in [None, "commands"]:
        commands(release, rounds)
