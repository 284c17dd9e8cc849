"""What a run gives back."""

import json
from pathlib import Path
from typing import Any, Self

from . import _native

Record = dict[str, Any]


def _flat(entry: Record) -> Record:
    record = {}
    for key, value in entry.items():
        if key == "ci" or key.endswith("_ci"):
            record[key[:-2] + "low"], record[key[:-2] + "high"] = value or (None, None)
        elif not isinstance(value, list | dict):
            record[key] = value
    return record


class Results(dict[str, Any]):
    """The columns of `games.csv`, with a row for each seat of each game. `pandas.DataFrame(results)` and
    `polars.DataFrame(results)` take it, and each of its lists of records. With `no_csv` it has no columns.
    """

    #: What `summary.json` holds.
    summary: Record
    #: One line that says who played, what they knew, the deck and the changed rules.
    setting: str
    #: The run's folder, if it was given an `out`.
    folder: Path | None

    @classmethod
    def _of_run(cls, summary: str, folder: Path, kept: bool) -> Self:
        results = cls(_native.columns(folder / "games.csv") if (folder / "games.csv").exists() else {})
        results.summary = json.loads(summary)
        results.setting = _native.setting(folder)
        results.folder = folder if kept else None
        return results

    @property
    def standings(self) -> list[Record]:
        """A record for each agent, in a sweep for each setting, or in a solo run for each cell.

        An interval is two fields, such as `mean_low` and `mean_high`.
        """
        cells = self.summary.get("cells", [{"set": {}}])
        return self._records("agents") if "set" in cells[0] else [_flat(cell) for cell in cells]

    @property
    def balance(self) -> list[Record]:
        """A record for each balance figure, in a sweep for each setting."""
        return self._records("balance", figure=None, item=None)

    @property
    def differences(self) -> list[Record]:
        """In a sweep, each figure of each setting less that figure of the first setting, on the same deals."""
        return self._records("differences", figure=None, item=None)

    @property
    def comparison(self) -> Record:
        """In a comparison, its `verdict`, the `stronger` agent, the `metric`, the `margin` and the `difference`."""
        if "verdict" not in self.summary:
            raise AttributeError("only the results of saladsim.compare have a comparison")
        keys = ["verdict", "stronger", "metric", "margin", "difference", "difference_ci"]
        return _flat({key: self.summary.get(key) for key in keys})

    def _records(self, key: str, **blank: None) -> list[Record]:
        """The entries of one of a tournament's lists. In a sweep, each starts with its cell and the varied keys."""
        return [
            {**({"cell": part["cell"], **part["set"]} if "set" in part else {}), **blank, **_flat(entry)}
            for part in self.summary.get("cells", [self.summary])
            for entry in part.get(key, [])
        ]

    def __repr__(self) -> str:
        means = ", ".join(f"{entry['agent']} {entry['mean']:.4g}" for entry in self.standings[:8] if entry["games"])
        return f"<Results of {self.summary['games']:,} games, seed {self.summary['seed']}: {means}. {self.setting}>"


class Verdict(dict[str, Any]):
    """What `salad check --json` prints. `pandas.DataFrame` and `polars.DataFrame` take each of its properties."""

    @property
    def players(self) -> list[Record]:
        """A record for each agent of the panel, with its competence."""
        return [{"why": None, **_flat(player)} for player in self["players"]]

    @property
    def findings(self) -> list[Record]:
        """A record for each thing that is wrong with the game, with the flags of its `cure` if one was found."""
        return [{**_flat(own), "cure": (own["cure"] or {}).get("flags")} for own in self["findings"]]

    @property
    def answers(self) -> list[Record]:
        """A record of each agent's value in each topic, whose `status` is `flawed`, `sound` or `unsettled`."""
        statuses = {"flawed": self["findings"], "sound": self["sound"], "unsettled": self["unsettled"]}
        return [
            {"status": status, **{key: own[key] for key in ["topic", "item", "table", "threshold"]}, **_flat(value)}
            for status, answers in statuses.items()
            for own in answers
            for value in own["values"]
        ]

    def __repr__(self) -> str:
        findings = " ".join(finding["text"] for finding in self["findings"]) or "Nothing was found wrong."
        return f"<Verdict on {self['game']}, from {self['games']:,} games: {findings}>"


class Scorecard(dict[str, Any]):
    """What `salad benchmark --json` prints. A score is 0 for random play, and 1 for play level with the opponent."""

    @property
    def score(self) -> float:
        """The mean over the tasks."""
        return float(self["score"])

    @property
    def ci(self) -> tuple[float, float]:
        """The score's 95% interval."""
        low, high = self["ci"]
        return low, high

    @property
    def tasks(self) -> list[Record]:
        """A record for each task, which `pandas.DataFrame` and `polars.DataFrame` take."""
        return [{**_flat(task), "unplayable": task.get("unplayable")} for task in self["tasks"]]

    def __repr__(self) -> str:
        tasks = self["suite"] if self["complete"] else f"{len(self['tasks'])} of the tasks of {self['suite']}"
        return f"<Scorecard of {self['agent']} on {tasks}: {self.score:.3f} [{self.ci[0]:.3f}, {self.ci[1]:.3f}]>"
