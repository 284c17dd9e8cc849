"""Plays a study's configs again, and rewrites its CSV and its chart."""

import argparse
import math

import matplotlib
from charts import STUDIES
from runs import ROOT, Row, load, milliseconds, play, save

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="results/repeat", description=__doc__)
    parser.add_argument("study", choices=list(STUDIES))
    parser.add_argument("--chart-only", action="store_true", help="draw the chart from the CSV as it stands")
    options = parser.parse_args()
    folder = ROOT / "results" / options.study
    chart, kept = STUDIES[options.study]
    if not options.chart_only:
        configs = sorted((ROOT / "configs" / "studies" / options.study).glob("*.toml"))
        rows = [row for config in configs for row in play(config) if row.figure in kept[row.run.split("-")[0]]]
        for game, agent in dict.fromkeys((row.run, row.setting) for row in rows if options.study == "ladder"):
            rows.append(Row(game, agent, "milliseconds", agent, [milliseconds(game, agent), *[math.nan] * 5]))
        folder.mkdir(exist_ok=True)
        save(rows, folder / "figures.csv")
    # The same figures give the same file.
    matplotlib.rcParams.update({"svg.hashsalt": "salad", "svg.fonttype": "none", "font.size": 9})
    chart(load(folder / "figures.csv")).savefig(folder / "chart.svg", metadata={"Date": None})
