"""`salad check`: its time, how often it finds a planted flaw, and how often it finds one that is not there."""

import json
import shlex
import subprocess
import tempfile
import tomllib
from typing import Any

from harness import BUILD, ROOT, header, measure, row, verdict

CASES = ROOT / "sim/tests/fixtures/check"
SECONDS = {"tricks": 60, "master": 20, "solo": 20}
PARTS = ["time", "planted", "sound"]


def findings(game: str, seed: int) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        words = [word.replace("CASES", str(CASES)) for word in shlex.split(game)]
        command = [str(BUILD / "salad"), "check", *words, "--seed", str(seed), "--json", "--out", folder]
        return list(json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["findings"])


def report(rounds: int, seed: int, only: str | None) -> None:
    seeds = range(seed, seed + rounds)
    print(f"{rounds} seeds from {seed}")
    if only in (None, "time"):
        header("Two threads", "Seconds", "Target", "")
        for game, most in SECONDS.items():
            seconds, _ = measure("check", game, "--threads", "2", "--seed", str(seed))
            row(f"`{game}`", f"{seconds:.1f}", f"{most} or less", verdict(seconds <= most))
    if only in (None, "planted"):
        header("Planted flaw", "Found, with the right item", "Target", "")
        for topic, case in tomllib.loads((CASES / "planted.toml").read_text()).items():
            named = [[(own["topic"], own["item"]) for own in findings(case["game"], seed)] for seed in seeds]
            found = sum((topic, case.get("item")) in own for own in named)
            row(f"`{topic}`", f"{found} of {rounds}", "95%", verdict(found >= 0.95 * rounds))
    if only in (None, "sound"):
        header("Sound by construction", "Verdicts with any finding", "Target", "")
        false = sum(bool(findings("tricks --config CASES/equal-hands.toml", seed)) for seed in seeds)
        row("Four equal hands", f"{false} of {rounds}", "5% or less", verdict(false <= 0.05 * rounds))
