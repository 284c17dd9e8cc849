"""This tree beside the release, in the same run: the same bytes from each command, and the same speed."""

import csv
import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from itertools import zip_longest
from pathlib import Path
from statistics import median
from typing import Any

from harness import BUILD, ROOT, command, header, row, verdict
from speed import ours, program

PARTS = ["bytes", "time", "instructions"]
TOLERANCE = 0.05
FILES = ["games.csv", "log.jsonl", "summary.json", "figures.csv"]
NEW_FIGURES = ["wrong_pair", "lead_changes", "rating", "skill"]

# The release's hints give no reasons.
REASON = re.compile(rb"(?<=\S)  [a-z].* for the (best|worst)$", re.M)

# Copied into the folder that the commands run in, so that no path of this machine gets into a result.
INPUTS = [
    "configs/canadian.toml",
    "configs/decks/foods-with-meat.csv",
    "sim/examples/bot.py",
    "sim/tests/fixtures/decks/workbook.xlsx",
    *(f"sim/tests/fixtures/format-1/{game}.safetensors" for game in ["tricks", "master", "solo"]),
]
GAMES = ["tricks", "master", "solo"]
SEARCHES = ["mc:worlds=16", "ismcts:iterations=48", "cheater:worlds=8"]
# In `master`, the heuristic and the searches have a later version than the release's.
RIVALS = {"tricks": "heuristic", "master": "learned", "solo": "heuristic"}
LEVELS = "--knowledge blind,novice,casual,keen,expert,perfect"
BOT = "'exec:cmd=python3 bot.py'"

RUNS = [
    *(f"tournament {game} {agent} --games 500" for game in GAMES for agent in ["random", RIVALS[game]]),
    *(f"tournament {game} {RIVALS[game]} random --games 400 --figures all" for game in GAMES),
    *(f"tournament {game} {agent} random --games 8" for game in GAMES for agent in ["learned", BOT]),
    *(f"tournament {game} {agent} random --games 8" for game in ["tricks", "solo"] for agent in SEARCHES),
    *(f"tournament {game} learned:model={game}.safetensors --games 8" for game in GAMES),
    *(f"tournament tricks {agent} --players {n} --games 200" for n in range(5, 9) for agent in ["random", "heuristic"]),
    *(f"tournament tricks mc:worlds=8 heuristic random --players {n} --games {n}" for n in range(5, 9)),
    *(f"tournament tricks mc:worlds=8,goal={goal} heuristic --games 8" for goal in ["win", "avoid_last"]),
    "tournament tricks heuristic:slough=random heuristic --games 200",
    "tournament tricks heuristic random --hand no_queens --games 20k",
    "tournament tricks heuristic random --set slough=0 --set must_follow_suit=false --games 200",
    "tournament tricks heuristic --set points.kings=-100 --set last_trick_adds=false --games 200",
    "tournament tricks heuristic --players 8 --set twin_wins=first --set slough_in_solitaire=false --games 100",
    "tournament --config canadian.toml heuristic random --players 5 --games 200",
    *(f"tournament master {agent} --players {n} --games 200" for n in [2, 3, 5] for agent in ["random", "learned"]),
    "tournament master random --set talk=true --set tie=nobody --deck workbook.xlsx --sample 15 --games 400",
    "tournament master learned learned:knowledge=keen --set talk=true --games 200",
    "tournament master learned --set tie=latest --set win_at=2 --deck foods-with-meat.csv --games 200",
    "tournament master random learned --players 2 --knowledge blind --games 24 --figures none",
    f"solo random {LEVELS} --games 50",
    f"solo heuristic {LEVELS} --games 50",
    f"solo heuristic random {LEVELS} --set placement=ends --set allow_equal=false --set count_start=false --games 20",
    "sweep tricks heuristic random --vary points.kings=25,100 --vary players=4,5 --games 100 --figures all",
    "sweep tricks mc heuristic --vary agent.0.worlds=2,8 --games 8",
    "sweep master random --vary talk=false,true --vary players=2,4 --games 200",
    "sweep master learned --vary knowledge=novice,keen --games 200",
    *(f"compare {game} {RIVALS[game]} random --games 2k" for game in GAMES),
    "compare tricks heuristic heuristic:slough=random --metric wins --games 2k",
]
# The food games' text has units, which the release's lacks.
REPLAYS = ["tricks heuristic random --hand all --hand solitaire"]
SITTINGS = ["tricks mc:worlds=8", "tricks heuristic --players 8 --hand all --seat 2"]
TYPED = "rules\nnonsense\n" + "hint\n1\ntable\n2\nscore\n" * 4 + "1\n" * 400

# A table of agents, its games for a timing, and its games under valgrind.
TABLES = [
    ("tricks random --no-csv", "150k", "30k"),
    ("tricks heuristic --no-csv", "100k", "20k"),
    ("tricks heuristic random --no-csv", "50k", "10k"),
    ("master heuristic --no-csv", "50k", "10k"),
    ("solo heuristic --no-csv", "200k", "40k"),
    ("tricks heuristic", "100k", "20k"),
    ("tricks heuristic --no-csv --figures none", "100k", "20k"),
    ("tricks mc heuristic --no-csv", "40", "8"),
    ("master mc heuristic --no-csv", "40", "8"),
    ("tricks ismcts heuristic --no-csv", "8", "4"),
    ("tricks learned heuristic --no-csv", "400", "80"),
]
# These work for a fixed time, so their instructions say nothing.
PROGRAMS = ["playouts best", "playouts portable", "playouts plain", "environment", "environment heuristic"]

Outputs = dict[str, bytes]


def as_released(line: str, build: Path) -> str:
    """The command that asks this build for what the release does by default."""
    if build != BUILD:
        return line
    line = re.sub(r"(?<= )learned(:knowledge=\w+)?(?= |$)", first_model, line)
    return f"{line} --policy heuristic" if line.startswith("play") or "--explain" in line else line


def first_model(agent: re.Match[str]) -> str:
    options = agent[1].replace(":", ",") if agent[1] else ""
    return f"learned:version=1{options},label={agent[0]}"


def comparable(path: Path) -> bytes:
    """A file without the intervals of rates, which have been corrected, or the fields that the release lacks."""
    is_master = 'game = "master"' in path.with_name("run.toml").read_text()
    new_figures = [*NEW_FIGURES, "comebacks"] if is_master else NEW_FIGURES

    def is_known(entry: object) -> bool:
        return not isinstance(entry, dict) or entry.get("figure") not in new_figures

    def known(fields: dict[str, Any]) -> dict[str, Any]:
        left_out = ("rate_ci", "could_remember", "wrong_pairs", "ratings")
        kept = {key: value for key, value in fields.items() if key != "ci" and not key.endswith(left_out)}
        return {key: list(filter(is_known, value)) if isinstance(value, list) else value for key, value in kept.items()}

    if path.name == "summary.json":
        return json.dumps(json.loads(path.read_text(), object_hook=known), indent=1).encode()
    if path.name == "figures.csv":
        known_rows = filter(is_known, csv.DictReader(path.read_text().splitlines()))
        return "\n".join(str({**figure, "low": "", "high": ""}) for figure in known_rows).encode()
    return path.read_bytes()


def outputs(build: Path, lines: list[str], typed: str = "") -> Outputs:
    """The files of a run, or else what the last of the commands printed."""
    with tempfile.TemporaryDirectory() as folder:
        for name in INPUTS:
            shutil.copy(ROOT / name, folder)
        for line in lines:
            words = [str(build / "salad"), *shlex.split(as_released(line, build))]
            done = subprocess.run(words, cwd=folder, input=typed.encode(), capture_output=True)
            if done.returncode != 0:
                sys.exit(f"{shlex.join(words)} failed:\n{done.stderr.decode()}")
        if "--out" not in lines[-1]:
            return {"the text": REASON.sub(b"", done.stdout)}
        paths = [Path(folder, "run", name) for name in FILES]
        return {path.name: comparable(path) for path in paths if path.exists()}


def played(line: str, build: Path) -> Outputs:
    """A log turns the fast paths off, so the run is made without one too."""
    plain = outputs(build, [f"{line} --seed 1 --out run"])
    logged = outputs(build, [f"{line} --seed 1 --out run --log run/log.jsonl"])
    return plain | {"log.jsonl": logged["log.jsonl"], "games.csv with a log": logged["games.csv"]}


def replayed(table: str, build: Path) -> Outputs:
    return outputs(build, [f"tournament {table} --games 4 --seed 1 --out run", "replay run 1 --explain --worlds 1024"])


def sat(table: str, build: Path) -> Outputs:
    return outputs(build, [f"play {table} --worlds 32 --seed 1"], TYPED)


def differences(then: Outputs, now: Outputs) -> list[str]:
    found = []
    for name, content in then.items():
        lines = zip_longest(content.splitlines(keepends=True), now.get(name, b"").splitlines(keepends=True))
        first = next((number for number, (old, new) in enumerate(lines, 1) if old != new), None)
        if first is not None:
            found.append(f"{name} from line {first}")
    return found


def same_bytes(release: Path) -> None:
    cases = {
        **{line: partial(played, line) for line in RUNS},
        **{f"replay --explain of {table}": partial(replayed, table) for table in REPLAYS},
        **{f"play {table}": partial(sat, table) for table in SITTINGS},
    }
    header("Command", "Differs from the release in")
    same = 0
    for name, case in cases.items():
        if found := differences(case(release), case(BUILD)):
            row(f"`{name}`", ", ".join(found))
        else:
            same += 1
    row(f"{same} of {len(cases)} commands", "nothing")


def speed_ratio(rounds: int, then: Callable[[], float], now: Callable[[], float]) -> float:
    """The two take turns to go first, so that neither gains from its place."""
    ratios = []
    for turn in range(rounds):
        speeds = {figure: figure() for figure in ([now, then] if turn % 2 else [then, now])}
        ratios.append(speeds[now] / speeds[then])
    return median(ratios)


def timed(line: str, build: Path) -> Callable[[], float]:
    return ours(as_released(line, build), build=build)


def same_speed(release: Path, rounds: int) -> None:
    figures: dict[str, Callable[..., Callable[[], float]]] = {
        **{line: partial(timed, f"{line} --games {games} --seed 1") for line, games, _ in TABLES},
        "tricks heuristic --no-csv --threads 2": partial(ours, "tricks heuristic --no-csv --games 200k --seed 1", 2),
        **{line: partial(program, *line.split()) for line in PROGRAMS},
    }
    header("Timed", "Speed, as a ratio to the release's", f"Target: {1 - TOLERANCE} or more")
    for name, figure in figures.items():
        ratio = speed_ratio(rounds, figure(build=release), figure(build=BUILD))
        row(f"`{name}`", f"{ratio:.3f}", verdict(ratio >= 1 - TOLERANCE))


def instructions(build: Path, line: str) -> int:
    with tempfile.TemporaryDirectory() as folder:
        counts = Path(folder, "counts")
        valgrind = ["valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={counts}"]
        words = command(tuple(as_released(line, build).split()), f"{folder}/run", build)
        subprocess.run([*valgrind, *words], capture_output=True, check=True)
        return int(counts.read_text().rpartition("summary:")[2])


def same_instructions(release: Path) -> None:
    """Counts do not swing with the machine's load. Valgrind has no AVX-512, so they are those of the AVX2 path."""
    if not shutil.which("valgrind"):
        print("\nInstall valgrind to count instructions too.")
        return
    header("Counted", "Million instructions", "The release's", "Ratio", f"Target: {1 + TOLERANCE} or less")
    for line, _, games in TABLES:
        then, now = (instructions(build, f"{line} --games {games} --seed 1 --threads 1") for build in [release, BUILD])
        ratio = now / then
        row(f"`{line}`", f"{now / 1e6:,.0f}", f"{then / 1e6:,.0f}", f"{ratio:.3f}", verdict(ratio <= 1 + TOLERANCE))


def report(release: Path, rounds: int, only: str | None) -> None:
    if only in [None, "bytes"]:
        same_bytes(release)
    if only in [None, "time"]:
        same_speed(release, rounds)
    if only in [None, "instructions"]:
        same_instructions(release)
