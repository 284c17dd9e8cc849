"""What training achieves: the embedded models, and a model trained from nothing. All are judged on a fresh seed."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean

from harness import ROOT, header, row, tournament, verdict
from strength import YARDSTICK, interval, milliseconds, minus, shown

SMALL = "learned:size=small"
UNSEEN_DECK = "configs/decks/foods-with-meat.csv"


def less_heuristic(agent: str, table: str, column: str, games: int, seed: str) -> list[float]:
    run = tournament(*table.split(), agent, "heuristic", "--games", str(games), "--seed", seed, column=column)
    return minus(run.by_deal[agent], run.by_deal["heuristic"])


def embedded(games: int, seed: str) -> None:
    print(f"Seed {seed}, {games:,} games against the yardstick")
    header("`learned` in `tricks`", "Measured", "Target", "")
    thinking = milliseconds("learned", seed)
    run = tournament("tricks", "learned", YARDSTICK, "--games", str(games), "--seed", seed, column="score")
    points = run.by_deal["learned"]
    row("Points against three yardsticks", shown(points), "175 or less", verdict(mean(points) <= 175))
    row("Milliseconds a game", f"{thinking:.2f}", "2 or less", verdict(thinking <= 2))
    lead = less_heuristic("learned", "tricks", "score", 10_000, seed)
    row("Points less those of `heuristic`, against three of them", shown(lead), "", "")

    small(seed)
    for agent in ["learned", SMALL]:
        food_games(agent, seed)


def small(seed: str) -> None:
    header(f"`{SMALL}` in `tricks`", "Measured", "Target", "")
    run = tournament("tricks", SMALL, "learned:version=1", "--games", "20k", "--seed", seed, column="score")
    points = run.by_deal[SMALL]
    row("Points against three `learned:version=1`", shown(points), "228 or less", verdict(mean(points) <= 228))
    for players in range(4, 9):
        lead = less_heuristic(SMALL, f"tricks --players {players}", "score", 20_000, seed)
        name = f"Points less those of `heuristic`, {players} players"
        row(name, shown(lead), "below zero", verdict(interval(lead)[2] < 0))


def food_games(agent: str, seed: str) -> None:
    header(f"`{agent}` less `heuristic`", "Figure", "Default deck", "Unseen deck with meat", "Target", "")
    tables = [(f"master --players {players}", "win", 60_000) for players in range(2, 6)]
    for table, column, count in [*tables, ("master --set talk=true", "win", 60_000), ("solo", "score", 400_000)]:
        leads = [less_heuristic(agent, table + deck, column, count, seed) for deck in ["", f" --deck {UNSEEN_DECK}"]]
        if table == "solo":
            aim = ("not clearly below zero", verdict(all(interval(lead)[2] >= 0 for lead in leads)))
        else:
            aim = ("above zero", verdict(all(interval(lead)[1] > 0 for lead in leads)))
        row(f"`{table}`", column, *(shown(lead, 3) for lead in leads), *aim)


def from_nothing(minutes: float, seed: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "bot.safetensors"
        train = str(ROOT / "scripts" / "train")
        # Builds the trainer, so that the build is not timed.
        subprocess.run([train, "--help"], check=True, stdout=subprocess.DEVNULL)
        began = time.perf_counter()
        flags = ["--minutes", str(minutes), "--threads", "2", "--device", "cpu", "--out", str(model)]
        subprocess.run([train, "tricks", *flags], check=True, stdout=sys.stderr)
        taken = (time.perf_counter() - began) / 60
        run = tournament(
            *["tricks", f"learned:label=bot,model={model}", "heuristic", "--games", "10k", "--seed", seed],
            column="score",
        )
    bot = run.by_deal["bot"]
    heuristic = run.by_deal["heuristic"]
    lead = minus(bot, heuristic)
    header("From nothing, on two threads", "Points against three `heuristic`", "Less theirs", "Target", "")
    row(f"{taken:.1f} minutes", shown(bot), shown(lead), "below zero in 10 minutes", verdict(interval(lead)[2] < 0))
