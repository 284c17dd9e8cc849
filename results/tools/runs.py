"""Plays the configs of a study, and gathers their figures into one table."""

import csv
import json
import math
import os
import resource
import subprocess
import tempfile
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SALAD = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release" / "salad"
NUMBERS = ["value", "low", "high", "difference", "difference_low", "difference_high"]


@dataclass
class Row:
    run: str
    # The varied keys' values, with a space between.
    setting: str
    figure: str
    item: str
    # As in NUMBERS, with NaN for an empty cell.
    numbers: list[float]


def play(config: Path) -> Iterator[Row]:
    options = tomllib.loads(config.read_text())
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        subprocess.run([SALAD, options["command"], "--config", config, "--out", folder], check=True)
        with (folder / "figures.csv").open() as file:
            for row in csv.DictReader(file):
                setting = " ".join(row[key] for key in list(row)[1 : list(row).index("figure")])
                numbers = [float(row[column] or "nan") for column in NUMBERS]
                yield Row(config.stem, setting, row["figure"], row["item"], numbers)
        summary = json.loads((folder / "summary.json").read_text())
        if (folder / "games.csv").exists():
            yield share(config.stem, "", "winner_differs", *winners_differ(folder / "games.csv"))
        for cell in summary["cells"] if options["game"] == "solo" and "vary" in options else []:
            agent = cell["agents"][0]
            setting = " ".join(map(str, cell["set"].values()))
            masters = sum(games for score, games in agent["scores"].items() if int(score) >= 16)
            yield share(config.stem, setting, "master_or_better", masters, agent["games"])


def share(run: str, setting: str, figure: str, events: int, games: int) -> Row:
    """A share of independent games, with Wilson's interval."""
    pull = 1.96**2 / games
    rate = events / games
    centre = (rate + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * (rate * (1 - rate) + pull / 4)) / (1 + pull)
    return Row(run, setting, figure, "", [rate, centre - reach, centre + reach, *[math.nan] * 3])


def winners_differ(games: Path) -> tuple[int, int]:
    """In a sweep of two cells with one agent: the deals in which other seats win, and all the deals."""
    wins: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    with games.open() as file:
        for row in csv.DictReader(file):
            wins[row["deal"]][row["cell"]].append(row["win"])
    return sum(cells["0"] != cells["1"] for cells in wins.values()), len(wins)


def milliseconds(game: str, agent: str) -> float:
    """The processor time of a game with the agent in one seat, and `heuristic` in any others."""
    others = [] if game == "solo" else ["heuristic:label=rest"]
    others += [] if game == "tricks" else ["--knowledge", "casual"]
    games = 40
    while True:
        with tempfile.TemporaryDirectory() as folder:
            flags = ["--games", str(games), "--seed", "1", "--threads", "1", "--no-csv", "--out", folder]
            before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
            subprocess.run([SALAD, "tournament", game, agent, *others, *flags], check=True, capture_output=True)
            seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
        if seconds > 0.4:
            return 1000 * seconds / games
        games *= 4


def save(rows: list[Row], path: Path) -> None:
    with path.open("w", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["run", "setting", "figure", "item", *NUMBERS])
        for row in rows:
            numbers = ["" if math.isnan(number) else f"{number:.5g}" for number in row.numbers]
            table.writerow([row.run, row.setting, row.figure, row.item, *numbers])


def load(path: Path) -> list[Row]:
    with path.open() as file:
        lines = list(csv.reader(file))[1:]
    return [Row(line[0], line[1], line[2], line[3], [float(cell or "nan") for cell in line[4:]]) for line in lines]
