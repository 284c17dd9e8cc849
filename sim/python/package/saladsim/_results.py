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
        """A record for each agent, or in a solo run, each cell. An interval is two fields, such as `mean_low`."""
        return [_flat(entry) for entry in self.summary.get("agents") or self.summary["cells"]]

    @property
    def balance(self) -> list[Record]:
        """A record for each balance figure."""
        return [{"figure": None, "item": None, **_flat(entry)} for entry in self.summary.get("balance", [])]

    def __repr__(self) -> str:
        means = ", ".join(f"{entry['agent']} {entry['mean']:.4g}" for entry in self.standings[:8] if entry["games"])
        return f"<Results of {self.summary['games']:,} games, seed {self.summary['seed']}: {means}. {self.setting}>"
