"""Speed and memory, as ratios to OpenSpiel in the same run.

A shared machine can slow down by half from one second to the next. So each figure is timed straight after the one
it is divided by, many times over, and the median of those ratios is reported.
"""

import random
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import pyspiel
from harness import BUILD, header, measure, report_seconds, row, tournament, verdict
from open_spiel.python.observation import INFO_STATE_OBS_TYPE, make_observation

ROLLOUTS = 30_000
CARDS = 52


def peer() -> float:
    """Moves a second of OpenSpiel's random rollouts of `hearts`, which run wholly in C++."""
    game = pyspiel.load_game("hearts")
    state = game.new_initial_state()
    no_pass = 0
    for action in [no_pass, *random.sample(range(CARDS), CARDS)]:
        state.apply_action(action)
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(ROLLOUTS, 1), 2.0, 1, 1000, False, 1, False)
    began = time.perf_counter()
    bot.mcts_search(state)
    return ROLLOUTS * CARDS / (time.perf_counter() - began)


def peer_observations() -> float:
    """Steps a second of OpenSpiel's `hearts` with an observation and the legal actions for each. Dealing is free."""
    game = pyspiel.load_game("hearts")
    observation = make_observation(game, INFO_STATE_OBS_TYPE)
    steps = 0
    seconds = 0.0
    while seconds < 0.4:
        state = game.new_initial_state()
        for action in [random.randrange(4), *random.sample(range(CARDS), CARDS)]:
            state.apply_action(action)
        began = time.perf_counter()
        while not state.is_terminal():
            observation.set_from(state, state.current_player())
            state.apply_action(random.choice(state.legal_actions()))
            steps += 1
        seconds += time.perf_counter() - began
    return steps / seconds


def ours(line: str, threads: int = 1, build: Path = BUILD) -> Callable[[], float]:
    return lambda: tournament(*line.split(), "--threads", str(threads), build=build).moves_a_second


def twice(figure: Callable[[], float]) -> Callable[[], float]:
    def together() -> float:
        with ThreadPoolExecutor(2) as pool:
            return sum(pool.map(lambda _: figure(), range(2)))

    return together


def program(name: str, *arguments: str, build: Path = BUILD) -> Callable[[], float]:
    return lambda: float(subprocess.check_output([build / name, *arguments]))


def pairs(rounds: int, base: Callable[[], float], figure: Callable[[], float]) -> tuple[float, float, float]:
    """The medians of the base, of the figure, and of their ratio."""
    timings = [(base(), figure()) for _ in range(rounds)]
    return median(b for b, _ in timings), median(f for _, f in timings), median(f / b for b, f in timings)


def report(rounds: int) -> None:
    against_peer: list[tuple[str, Callable[[], float], float | None]] = [
        ("`tricks`, `random`", ours("tricks random --games 150k --no-csv"), 25),
        ("`tricks`, `heuristic`", ours("tricks heuristic --games 100k --no-csv"), 8),
        ("`tricks`, `heuristic` against three `random`", ours("tricks heuristic random --games 50k --no-csv"), None),
        ("`master`, `heuristic`", ours("master heuristic --knowledge casual --games 50k --no-csv"), 1),
        ("`solo`, `heuristic`", ours("solo heuristic --knowledge casual --games 200k --no-csv"), 1),
        ("Playouts by the heuristic, best vector path", program("playouts", "best"), 20),
        ("The same, a move at a time in the engine", program("playouts", "plain"), None),
    ]
    header("One thread", "Million moves a second", "The peer's", "Times the peer", "Target", "")
    for name, figure, target in against_peer:
        theirs, speed, ratio = pairs(rounds, peer, figure)
        aim = ("", "") if target is None else (f"{target}", verdict(ratio >= target))
        row(name, f"{speed / 1e6:.1f}", f"{theirs / 1e6:.1f}", f"{ratio:.2f}", *aim)

    header("One thread", "Million steps a second", "The peer's", "Times the peer", "Target", "")
    theirs, speed, ratio = pairs(rounds, peer_observations, program("environment"))
    row(
        "The `tricks` environment",
        f"{speed / 1e6:.2f}",
        f"{theirs / 1e6:.2f}",
        f"{ratio:.1f}",
        "20",
        verdict(ratio >= 20),
    )

    header("`tricks`, `heuristic`", "Measured", "Target", "")
    line = "tricks heuristic --games 300k"
    *_, ratio = pairs(rounds, ours(f"{line} --no-csv"), ours(f"{line} --no-csv", threads=2))
    row("Two threads against one", f"{ratio:.2f} times", "1.8 or more", verdict(ratio >= 1.8))
    *_, ratio = pairs(rounds, ours(f"{line} --no-csv"), twice(ours(f"{line} --no-csv")))
    row("Two separate runs at once against one: what the machine allows", f"{ratio:.2f} times", "", "")
    *_, ratio = pairs(rounds, ours(line), ours(f"{line} --no-csv"))
    row("Extra time for writing the CSV", f"{ratio - 1:.0%}", "25% or less", verdict(ratio <= 1.25))
    for table in [
        "tricks heuristic --games 200k",
        "tricks heuristic random --games 100k",
        "master heuristic --knowledge casual --games 60k",
    ]:
        *_, ratio = pairs(rounds, ours(f"{table} --no-csv"), ours(f"{table} --no-csv --figures none"))
        name = table.split(" --")[0]
        row(f"Extra time for the default figures: `{name}`", f"{ratio - 1:.0%}", "10% or less", verdict(ratio <= 1.1))
    seconds = report_seconds("tricks", "heuristic", "--games", "10M", "--no-csv")
    row("The report on 10M games", f"{seconds:.2f} s", "seconds", verdict(seconds < 10))
    if sys.platform == "linux":
        small, large = (measure("tournament", "tricks", "heuristic", "--games", games)[1] for games in ["1M", "10M"])
        met = large < 50 and large < small + 2
        row("Peak memory at 1M and 10M games", f"{small:.1f} and {large:.1f} MB", "within 2 MB, under 50", verdict(met))
