"""Plays a study's configs again, and rewrites its figures and its chart. The chart is one that `salad report` draws."""

import argparse
import csv
import json
import math
import os
import resource
import shutil
import subprocess
import tempfile
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SALAD = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release" / "salad"
NUMBERS = ["value", "low", "high", "difference", "difference_low", "difference_high"]

# By study: the config whose report has its chart, and a pattern for that chart's file. Any other study has one config,
# and takes its report's first chart.
CHARTS = {
    "seats": ("seats-heuristic", "*-wins-by-seat-*"),
    "last-trick": ("slough-heuristic", "*-mean-score.svg"),
    "master": ("seats-naive", "*-wins-by-seat-*"),
    "solo": ("titles-heuristic", "*-title*"),
    "ladder": ("master", "*-games-won.svg"),
    "verdicts": ("salad", "*-dominant-hand-*"),
}

# By study: the figures that its CSV keeps of the runs whose names begin so. A study of one config keeps that run's
# files.
KEPT = {
    "seats": {"seats": {"seat_wins", "hand_spread", "last_hand_changes_winner"}},
    "last-trick": {
        "last": {"hand_spread", "winning_margin", "winner_differs"},
        "slough": {"mean"},
        "without": {"mean", "result_from"},
    },
    "master": {"seats": {"seat_wins", "place_takes"}, "knowledge": {"win_rate"}},
    "solo": {"titles": {"mean", "title", "wrong_pair"}, "nutrients": {"mean"}, "half": {"master_or_better"}},
    "ladder": {"tricks": {"mean"}, "master": {"win_rate"}, "solo": {"mean"}},
}


@dataclass
class Row:
    run: str
    # The varied keys' values, with a space between.
    setting: str
    figure: str
    item: str
    # As in NUMBERS, with NaN for an empty cell.
    numbers: list[float]


def play(config: Path, folder: Path) -> str:
    """Plays a config into the folder, and returns what the command printed."""
    command = tomllib.loads(config.read_text())["command"]
    return subprocess.check_output([SALAD, command, "--config", config, "--out", folder], text=True)


def figures(folder: Path) -> Iterator[Row]:
    """The figures of a run, whose folder is named after its config."""
    with (folder / "figures.csv").open() as file:
        for row in csv.DictReader(file):
            setting = " ".join(row[key] for key in list(row)[1 : list(row).index("figure")])
            numbers = [float(row[column] or "nan") for column in NUMBERS]
            yield Row(folder.name, setting, row["figure"], row["item"], numbers)
    if (folder / "games.csv").exists():
        yield share(folder.name, "", "winner_differs", *winners_differ(folder / "games.csv"))
    cells = json.loads((folder / "summary.json").read_text()).get("cells", [])
    for cell in (cell for cell in cells if cell.get("game") == "solo"):
        agent = cell["agents"][0]
        setting = " ".join(map(str, cell["set"].values()))
        masters = sum(games for score, games in agent["scores"].items() if int(score) >= 16)
        yield share(folder.name, setting, "master_or_better", masters, agent["games"])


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


def repeat(study: str, runs: Path, chart_only: bool) -> None:
    results = ROOT / "results" / study
    configs = sorted((ROOT / "configs" / "studies" / study).glob("*.toml"))
    charted, pattern = CHARTS.get(study, (configs[0].stem, "01-*"))
    printed = {own.stem: play(own, runs / own.stem) for own in configs if own.stem == charted or not chart_only}
    subprocess.run([SALAD, "report", runs / charted, "--charts", runs / "charts"], check=True, capture_output=True)
    shutil.copy(min((runs / "charts").glob(pattern)), results / "chart.svg")
    if chart_only:
        return
    if study == "verdicts":
        (results / "verdicts.txt").write_text("\n\n".join(f"# {name}\n\n{text}" for name, text in printed.items()))
    elif study in KEPT:
        rows = [
            row for name in printed for row in figures(runs / name) if row.figure in KEPT[study][name.split("-")[0]]
        ]
        for game, agent in dict.fromkeys((row.run, row.setting) for row in rows if study == "ladder"):
            rows.append(Row(game, agent, "milliseconds", agent, [milliseconds(game, agent), *[math.nan] * 5]))
        save(rows, results / "figures.csv")
    else:
        for file in [runs / charted / "figures.csv", *(runs / charted).glob("best*")]:
            shutil.copy(file, results)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="results/repeat", description=__doc__)
    parser.add_argument("study", choices=sorted(folder.name for folder in (ROOT / "configs" / "studies").iterdir()))
    parser.add_argument("--chart-only", action="store_true", help="play only the config that the chart is drawn from")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        repeat(options.study, Path(scratch), options.chart_only)
