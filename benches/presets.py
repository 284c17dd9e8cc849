"""The presets: the speed of Hearts, and strength under each, also against bots that someone else wrote."""

import subprocess

from harness import BUILD, header, row, tournament, verdict
from speed import ours, pairs, peer
from strength import interval, minus, shown

# Each with its games of mc against heuristic.
PRESETS = {"canadian": 800, "canadian-12": 400, "three-players": 600, "hearts": 600}
TIMES_THE_PEER = 15


def speed(rounds: int) -> None:
    header("`--preset hearts`, one thread", "Million moves a second", "The peer's", "Times the peer", "Target", "")
    for agent in ["random", "heuristic"]:
        theirs, own, ratio = pairs(rounds, peer, ours(f"tricks {agent} --preset hearts --games 80k --no-csv"))
        cells = [f"{own / 1e6:.1f}", f"{theirs / 1e6:.1f}", f"{ratio:.1f}", f"{TIMES_THE_PEER}"]
        row(f"`{agent}`", *cells, verdict(ratio >= TIMES_THE_PEER))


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


def report(rounds: int, seed: int) -> None:
    print(f"Seed {seed}")
    speed(rounds)
    search(seed)
    against_hearts_engine(seed)
