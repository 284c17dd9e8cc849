"""The chart of each study."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from runs import Row

COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#3c3c3c"]

AGENTS = ["heuristic", "learned", "mc", "ismcts", "naive", "small"]

# A series, a place along the bottom, and a value with the two ends of its interval.
Point = tuple[str, str, list[float]]


def panel(axes: Axes, title: str, points: Iterable[Point], scale: float = 1, par: float | None = None) -> None:
    series: dict[str, dict[str, list[float]]] = defaultdict(dict)
    places: list[str] = []
    for name, place, numbers in points:
        series[name][place] = [scale * number for number in numbers[:3]]
        places += [place] * (place not in places)
    for index, (name, marks) in enumerate(series.items()):
        xs = [places.index(place) + 0.6 * ((index + 0.5) / len(series) - 0.5) for place in marks]
        values, lows, highs = zip(*marks.values(), strict=True)
        colour = COLOURS[AGENTS.index(name) if name in AGENTS else index]
        axes.vlines(xs, lows, highs, color=colour)
        axes.plot(xs, values, "o", color=colour, markersize=4, label=name)
    if par is not None:
        axes.axhline(par, color="grey", linewidth=0.8)
    slanted = sum(map(len, places)) > 36
    axes.set_xticks(range(len(places)), places, rotation=30 * slanted, ha="right" if slanted else "center")
    finish(axes, title)


def finish(axes: Axes, title: str) -> None:
    axes.set_title(title, loc="left", fontsize=10)
    axes.spines[["top", "right"]].set_visible(False)


def grid(rows: int, columns: int) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(10, 3.1 * rows), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, place + 1) for place in range(rows * columns)]


def key(figure: Figure, *panels: Axes) -> Figure:
    """One legend below all the panels, where it hides no point."""
    entries = [entry for axes in panels for entry in zip(*axes.get_legend_handles_labels(), strict=True)]
    figure.legend(*zip(*entries, strict=True), loc="outside lower center", ncols=4, frameon=False)
    return figure


def of(rows: list[Row], figure: str, run: str = "") -> list[Row]:
    return [row for row in rows if row.figure == figure and row.run.startswith(run)]


def agent(row: Row) -> str:
    return row.run.split("-")[1]


def by_seat(rows: list[Row], panels: list[Axes], tables: range) -> None:
    for axes, players in zip(panels, tables, strict=False):
        seats = [row for row in of(rows, "seat_wins", "seats") if row.setting == str(players)]
        points = [(agent(row), row.item, row.numbers) for row in seats]
        panel(axes, f"{players} players: wins over an even share, %", points, 100, par=0)
        axes.set_xlabel("seat")


def seats(rows: list[Row]) -> Figure:
    figure, panels = grid(2, 3)
    # A search plays too few games to show effects of this size.
    by_seat([row for row in rows if agent(row) != "mc"], panels, range(4, 9))
    hands = [(agent(row), row.item, row.numbers) for row in of(rows, "hand_spread") if row.setting == "4"]
    panel(panels[5], "4 players: share of the spread, %", hands, 100)
    return key(figure, panels[5])


def last_trick(rows: list[Row]) -> Figure:
    figure, (spread, winner, slough) = grid(1, 3)
    hand = [row for row in of(rows, "hand_spread", "last") if row.item == "all" and row.setting == "false"]
    points = [("", agent(row), row.numbers[3:]) for row in hand]
    panel(spread, "75 for 80: hand 6's share\nof the spread changes by, %", points, 100, par=0)
    points = [("", agent(row), row.numbers) for row in of(rows, "winner_differs")]
    panel(winner, "75 for 80: deals with\nanother winner, %", points, 100, par=0)
    points = [("", agent(row), row.numbers[3:]) for row in of(rows, "mean", "slough") if "slough=random" in row.item]
    panel(slough, "Points that a seat loses\nby sloughing at random", points, par=0)
    return figure


def master(rows: list[Row]) -> Figure:
    figure, panels = grid(2, 3)
    by_seat(rows, panels, range(2, 6))
    places = [(agent(row), row.item, row.numbers) for row in of(rows, "place_takes", "seats") if row.setting == "4"]
    panel(panels[4], "4 players: rounds taken, %", places, 100, par=25)
    panels[4].set_xlabel("place in the order of play")
    wins = [row for row in of(rows, "win_rate", "knowledge") if row.item != "newcomers"]
    points = [(row.item.split(":")[0], row.setting.split()[-1], row.numbers) for row in wins]
    panel(panels[5], "Wins against three newcomers, %", points, 100, par=25)
    return key(figure, panels[5])


def solo(rows: list[Row]) -> Figure:
    figure, (titles, nutrients, half) = grid(1, 3)
    real = [row for row in of(rows, "title", "titles") if row.numbers[0] > 0]
    real.sort(key=lambda row: agent(row) != "naive")
    player = {"naive": "{}, naive", "heuristic": "{}"}
    shares = [(r.item.split(": ")[1], player[agent(r)].format(r.setting.split()[0]), r.numbers) for r in real]
    panel(titles, "Games with each title, %", shares, 100)
    titles.set_yscale("log")
    means = [row for row in of(rows, "mean", "nutrients") if not math.isnan(row.numbers[3])]
    panel(
        nutrients, "People's score, less that of choosing", [(agent(r), r.setting, r.numbers[3:]) for r in means], par=0
    )
    points = [(agent(row), row.setting, row.numbers) for row in of(rows, "master_or_better", "half")]
    panel(half, "Salad Master or better, %", points, 100, par=50)
    half.set_xlabel("sigma")
    nutrients.legend(frameon=False)
    return key(figure, titles)


def ladder(rows: list[Row]) -> Figure:
    figure, panels = grid(1, 3)
    games = [
        ("tricks", "mean", "points (fewer is better)", 1),
        ("master", "win_rate", "wins, %", 100),
        ("solo", "mean", "score", 1),
    ]
    for axes, (game, name, title, scale) in zip(panels, games, strict=True):
        times = {row.item: row.numbers[0] for row in of(rows, "milliseconds", game)}
        # Random and the cheater are so far off that they would flatten the rest.
        for row in (row for row in of(rows, name, game) if row.item in times and row.item.split(":")[0] in AGENTS):
            time = times[row.item]
            value, low, high = (scale * number for number in row.numbers[:3])
            colour = COLOURS[AGENTS.index(row.item.split(":")[0])]
            axes.vlines(time, low, high, color=colour)
            axes.plot(time, value, "o", color=colour, markersize=4)
            label = re.sub(r":\w+=", " ", row.item)
            # The networks can be at one spot.
            height = high if label == "learned small" else value
            axes.annotate(label, (time, height), xytext=(4, 2), textcoords="offset points", fontsize=7, color=colour)
        axes.set(xscale="log", xlabel="milliseconds a game")
        axes.margins(x=0.2)
        finish(axes, f"{game}: {title}")
    return figure


# By study: its chart, and the figures that its CSV keeps of the runs whose names begin so.
STUDIES: dict[str, tuple[Callable[[list[Row]], Figure], dict[str, set[str]]]] = {
    "seats": (seats, {"seats": {"seat_wins", "hand_spread", "last_hand_changes_winner"}}),
    "last-trick": (
        last_trick,
        {
            "last": {"hand_spread", "winning_margin", "winner_differs"},
            "slough": {"mean"},
            "without": {"mean", "result_from"},
        },
    ),
    "master": (master, {"seats": {"seat_wins", "place_takes"}, "knowledge": {"win_rate"}}),
    "solo": (solo, {"titles": {"mean", "title", "wrong_pair"}, "nutrients": {"mean"}, "half": {"master_or_better"}}),
    "ladder": (ladder, {"tricks": {"mean"}, "master": {"win_rate"}, "solo": {"mean"}}),
}
