"""The presets and sampled rules: speed, strength, the worth of a far-sighted pick, and bots that someone else wrote."""

import json
import subprocess
import tomllib
from collections.abc import Callable
from functools import partial

from harness import BUILD, header, row, tournament, verdict
from speed import ours, pairs, peer
from strength import interval, minus, shown

# Each with its games of mc against heuristic.
PRESETS = {"canadian": 800, "canadian-12": 400, "three-players": 600, "hearts": 600}
PRESETS |= {"dealers-choice": 600, "barbu": 200, "king": 200, "trex": 200}
# The presets whose declarers pick the hands, each with its games for timing.
PICKED = {"dealers-choice": "200k", "barbu": "60k", "king": "60k", "trex": "100k"}
TIMES_THE_PEER = 15


def speed(rounds: int) -> None:
    header("One thread", "Million moves a second", "The peer's", "Times the peer", "Target", "")
    hearts = [("random", "hearts", "80k"), ("heuristic", "hearts", "80k")]
    for agent, preset, games in hearts + [("heuristic", preset, games) for preset, games in PICKED.items()]:
        table = f"{agent} --preset {preset}"
        theirs, own, ratio = pairs(rounds, peer, ours(f"tricks {table} --games {games} --no-csv"))
        cells = [f"{own / 1e6:.1f}", f"{theirs / 1e6:.1f}", f"{ratio:.1f}", f"{TIMES_THE_PEER}"]
        row(f"`{table}`", *cells, verdict(ratio >= TIMES_THE_PEER))


def picks(seed: int) -> None:
    agents = {"heuristic": 20_000, "mc": 600, "ismcts": 200}
    header("Points above the table's mean", *(f"`{agent}`, {deals:,} deals" for agent, deals in agents.items()))
    for preset in PICKED:
        config = subprocess.check_output([BUILD / "salad", "rules", preset], text=True)
        rules = json.dumps(tomllib.loads(config)["rules"])
        commands = [[str(BUILD / "picks"), agent, rules, str(deals), str(seed)] for agent, deals in agents.items()]
        results = [list(map(float, subprocess.check_output(command).split())) for command in commands]
        row(f"`{preset}`", *map(shown, results))


def competence() -> None:
    for agent in ["heuristic", "small", "large"]:
        print(f"\n{agent}", flush=True)
        subprocess.run([BUILD / "competence", agent], check=True)


def search(seed: int) -> None:
    header("`mc` against `heuristic`", "Games", "`mc` less `heuristic`, in points", "Clearly ahead")
    for preset, games in PRESETS.items():
        line = f"tricks mc heuristic --preset {preset} --games {games} --seed {seed}"
        run = tournament(*line.split(), column="score")
        difference = minus(run.by_deal["mc"], run.by_deal["heuristic"])
        row(f"`{preset}`", f"{games:,}", shown(difference), verdict(interval(difference)[2] < 0))


def against_hearts_engine(seed: int) -> None:
    header(
        "Two seats against two", "Games", "Points a seat and hand, less theirs", "Time, against theirs", "Target", ""
    )
    for agent, bot, deals in [("heuristic", "HeuristicBot", 5000), ("mc", "MonteCarloBot", 150)]:
        lines = subprocess.check_output([BUILD / "against-hearts-engine", agent, str(deals), str(seed)], text=True)
        own, theirs, hands, own_time, their_time = zip(
            *(map(float, line.split()) for line in lines.splitlines()), strict=True
        )
        seat_hands = 2 * sum(hands) / deals
        difference = [lead / seat_hands for lead in minus(list(own), list(theirs))]
        time = sum(own_time) / sum(their_time)
        target = "clearly fewer, in no more time"
        met = interval(difference)[2] < 0 and time <= 1
        row(f"`{agent}` against `{bot}`", f"{2 * deals:,}", shown(difference, 2), f"{time:.2f}", target, verdict(met))


PARTS = ["speed", "search", "picks", "competence", "hearts-engine"]


def report(rounds: int, seed: int, only: str | None) -> None:
    print(f"Seed {seed}")
    parts: list[Callable[[], None]] = [
        partial(speed, rounds),
        partial(search, seed),
        partial(picks, seed),
        competence,
        partial(against_hearts_engine, seed),
    ]
    for name, part in zip(PARTS, parts, strict=True):
        if only in (None, name):
            part()
