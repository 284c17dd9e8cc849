"""How well the agents play. Every sample size is fixed beforehand, and every interval is 95% over deals."""

import math
import shlex
import sys
from itertools import pairwise
from statistics import mean, median, stdev

from harness import header, row, tournament, verdict

YARDSTICK = f"exec:label=yardstick,cmd={shlex.quote(sys.executable)} benches/yardstick.py"

# Each search at a quarter of its default budget, at that default, and above it.
CURVES = {
    "mc": ["mc:worlds=48", "mc", "mc:worlds=768"],
    "ismcts": ["ismcts:iterations=256", "ismcts", "ismcts:iterations=2048"],
}
MOST_POINTS = {"heuristic": 205, "mc": 160}
MOST_MILLISECONDS = {"mc": 20}

# The table, the column that is compared, whether more is better, and the games to play.
AGAINST_HEURISTIC = [
    ("tricks --players 5", "score", False, 1000),
    ("tricks --players 8", "score", False, 640),
    ("master --knowledge casual --players 3", "win", True, 2400),
    ("master --knowledge casual --players 5", "win", True, 2000),
    ("solo --knowledge casual", "score", True, 12_000),
]


def interval(values: list[float]) -> tuple[float, float, float]:
    centre = mean(values)
    reach = 1.96 * stdev(values) / math.sqrt(len(values))
    return centre, centre - reach, centre + reach


def shown(values: list[float], digits: int = 1) -> str:
    centre, low, high = interval(values)
    return f"{centre:.{digits}f} [{low:.{digits}f}, {high:.{digits}f}]"


def minus(first: list[float], second: list[float]) -> list[float]:
    return [a - b for a, b in zip(first, second, strict=True)]


def milliseconds(agent: str, seed: str) -> float:
    """A whole game on one thread, with three heuristics in the other seats. They add about 0.005 ms."""
    games = 20_000 if agent == "heuristic" else 2000 if agent.startswith("learned") else 40
    flags = f"--games {games} --seed {seed} --threads 1".split()
    seconds = [tournament("tricks", agent, "heuristic:label=rest", *flags).seconds for _ in range(3)]
    return 1000 * median(seconds) / games


def against_yardstick(games: int, seed: str) -> None:
    header("Against three yardsticks", "Mean points", "Milliseconds a game", "Target", "")
    agents = ["heuristic", *CURVES["mc"], *CURVES["ismcts"], "cheater:worlds=32"]
    times = {agent: milliseconds(agent, seed) for agent in agents}
    points = {}
    for agent, time in times.items():
        run = tournament("tricks", agent, YARDSTICK, "--games", str(games), "--seed", seed, column="score")
        points[agent] = run.by_deal[agent]
        aim = ("", "")
        if agent in MOST_POINTS:
            met = mean(points[agent]) <= MOST_POINTS[agent] and time <= MOST_MILLISECONDS.get(agent, math.inf)
            limit = f", in {MOST_MILLISECONDS[agent]} ms" if agent in MOST_MILLISECONDS else ""
            aim = (f"{MOST_POINTS[agent]} or less{limit}", verdict(met))
        row(f"`{agent}`", shown(points[agent]), f"{time:.3g}", *aim)

    header("The default budget against a quarter of it", "Difference in points", "Target", "")
    for name, (quarter, default, _) in CURVES.items():
        difference = minus(points[default], points[quarter])
        row(f"`{name}`", shown(difference), "below zero", verdict(interval(difference)[2] < 0))


def against_heuristic(seed: str) -> None:
    header("`mc` against `heuristic`", "Games", "Figure", "`mc` less `heuristic`", "Clearly ahead")
    for table, column, more_is_better, games in AGAINST_HEURISTIC:
        run = tournament(*table.split(), "mc", "heuristic", "--games", str(games), "--seed", seed, column=column)
        difference = minus(run.by_deal["mc"], run.by_deal["heuristic"])
        _, low, high = interval(difference)
        ahead = low > 0 if more_is_better else high < 0
        row(f"`{table}`", f"{games:,}", column, shown(difference, 3 if more_is_better else 1), verdict(ahead))


def by_knowledge(seed: str) -> None:
    """Each step is paired by deal. The last two levels are all but the same player, so it may be nil."""
    levels = ["blind", "novice", "casual", "keen", "expert", "0.01", "perfect"]
    header("`heuristic`'s wins in `master`, %", *(f"`{level}`" for level in levels), "No step clearly down")
    for players in range(2, 6):
        flags = f"heuristic:label=rest --knowledge casual --players {players} --games 120k --seed {seed}".split()
        runs = [tournament("master", f"heuristic:label=one,knowledge={own}", *flags, column="win") for own in levels]
        wins = [run.by_deal["one"] for run in runs]
        holds = all(interval(minus(more, less))[2] >= 0 for less, more in pairwise(wins))
        row(f"{players} players", *(f"{100 * mean(own):.1f}" for own in wins), verdict(holds))


def report(games: int, seed: int) -> None:
    print(f"Seed {seed}, {games:,} games against the yardstick")
    against_yardstick(games, str(seed))
    against_heuristic(str(seed))
    by_knowledge(str(seed))
