"""Asks pandas in which hands the learned bot gains on the heuristic."""

import pandas
import saladsim

results = saladsim.tournament("tricks", "learned", "heuristic", games=2000, seed=1)
print(pandas.DataFrame(results.standings)[["agent", "mean", "mean_low", "mean_high", "win_rate"]].round(2), end="\n\n")

# The games of a deal share their cards, so the deal is the unit.
games = pandas.DataFrame(results)
by_deal = games.groupby(["agent", "deal"])[[column for column in games if column.startswith("hand_")]].mean()
gain = by_deal.loc["heuristic"] - by_deal.loc["learned"]
print(pandas.DataFrame({"points saved": gain.mean(), "give or take": 1.96 * gain.sem()}).round(1))
