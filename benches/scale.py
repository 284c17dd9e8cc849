"""Time and memory at a usual size and at ten times that, for each thing that has a limit."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from harness import header, measure, row


def table(rows: int, folder: Path) -> str:
    lines = (f"food {food},{food % 900},{food % 37}.5,{food % 83}.25,{food % 11}\n" for food in range(rows))
    (folder / "deck.csv").write_text("name,calorie,protein,carbohydrate,fiber\n" + "".join(lines))
    return f"tournament solo --games 1 --deck {folder / 'deck.csv'} --sample 60"


def grid(cells: int, _: Path) -> str:
    return "sweep tricks --games 5k --vary points.kings=" + ",".join(map(str, range(cells)))


SIZES: list[tuple[str, int, Callable[[int, Path], str]]] = [
    ("Games", 200_000, lambda games, _: f"tournament tricks --games {games}"),
    ("Threads, for 500,000 games", 16, lambda threads, _: f"tournament tricks --games 500k --threads {threads}"),
    ("Cells of a sweep", 20, grid),
    ("`mc`'s worlds", 192, lambda worlds, _: f"tournament tricks mc:worlds={worlds} heuristic --games 80"),
    ("Rows of a deck's table", 30_000, table),
]


def report() -> None:
    header("What grows", "Size", "Seconds", "Peak MB", "At ten times: seconds", "Peak MB")
    for name, size, command in SIZES:
        cells = []
        for times in [1, 10]:
            with tempfile.TemporaryDirectory() as folder:
                seconds, megabytes = measure(*command(times * size, Path(folder)).split())
            cells += [f"{seconds:.2f}", f"{megabytes:.0f}"]
        row(name, f"{size:,}", *cells)
