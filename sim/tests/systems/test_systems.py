"""Holds a salad for another system equal to this machine's own. `scripts/other-systems` runs these tests.

SALAD_OTHER is the command that starts the other program, under Wine or qemu, and SALAD_OWN is this machine's program.
"""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
OWN = [os.environ["SALAD_OWN"]]
OTHER = shlex.split(os.environ["SALAD_OTHER"])
ON_WINDOWS = OTHER[-1].endswith(".exe")
INTERRUPTED = 130

# Between them, these tables use every vector kernel, every network and both searches.
TABLES = [
    "tricks heuristic random --games 4000",
    "tricks heuristic:mistakes=0.2 heuristic --players 7 --games 700",
    "tricks heuristic --preset barbu --games 200",
    "tricks mc:worlds=16 ismcts:iterations=32 --preset hearts --games 4",
    "tricks learned learned:size=small --games 8",
    "master naive heuristic --set talk=true --games 4000",
    "master learned mc:worlds=8 --games 40",
    "solo naive heuristic learned --games 900",
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    place = tmp_path / "my café"
    place.mkdir()
    monkeypatch.chdir(place)


def run(salad, line, typed=""):
    done = subprocess.run([*salad, *shlex.split(line)], input=typed.encode(), capture_output=True, timeout=600)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def start(line, file):
    """Starts the other program, and waits until it has saved some games."""
    child = subprocess.Popen([*OTHER, *shlex.split(line)], stderr=subprocess.PIPE, stdout=subprocess.DEVNULL)
    while not (Path(file).exists() and Path(file).stat().st_size > 2000):
        assert child.poll() is None, child.stderr.read()
        time.sleep(0.05)
    return child


def assert_same(*names):
    for name in names:
        assert Path("other", name).read_bytes() == Path("own", name).read_bytes(), name


@pytest.mark.parametrize("table", TABLES)
def test_a_seed_gives_the_same_games(table):
    run(OTHER, f"tournament {table} --seed 1 --out other")
    run(OWN, f"tournament {table} --seed 1 --out own")
    assert_same("games.csv")


def test_the_vector_code_plays_as_the_plain_code_does():
    # A log turns the fast paths off.
    for table in [TABLES[0], TABLES[5], "solo naive heuristic --games 900"]:
        run(OTHER, f"tournament {table} --seed 2 --out other")
        run(OTHER, f"tournament {table} --seed 2 --out own --log own/log.jsonl")
        assert_same("games.csv")
        for name in ["own", "other"]:
            shutil.rmtree(name)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_resumes_and_reports(stop):
    line = "tournament tricks heuristic random --seed 1 --log {0}/log.jsonl --out {0}"
    child = start(line.format("other") + " --games 100M", "other/games.csv")
    refused = subprocess.run([*OTHER, "resume", "other"], capture_output=True)
    child.send_signal(stop)
    said = child.communicate(timeout=60)[1].decode()
    assert b"another salad is writing" in refused.stderr
    if stop == signal.SIGINT:
        assert child.returncode == INTERRUPTED and "salad resume other" in said
    games = len(Path("other/log.jsonl").read_bytes().splitlines()) // 4 * 4 + 2000
    run(OTHER, f"resume other --games {games}")
    run(OWN, line.format("own") + f" --games {games}")
    assert_same("games.csv", "log.jsonl")
    run(OTHER, "report other")
    assert "heuristic comes first" in Path("other/report.html").read_text()
    assert run(OTHER, "replay other 7") == run(OWN, "replay other 7")


def test_a_playtest_is_saved_and_goes_on_after_a_torn_line():
    line = "play tricks heuristic --hand no_queens --policy heuristic --worlds 2 --seed 1 --out"
    run(OTHER, f"{line} other", "1\r\n" * 4)
    with Path("other/moves.jsonl").open("a") as file:
        file.write('{"game":0,"aft')
    assert "The game goes on" in run(OTHER, f"{line} other", "1\r\n" * 40)
    run(OWN, f"{line} own", "1\n" * 40)
    assert_same("games.csv", "log.jsonl")
    run(OTHER, "report other")
    assert "an accuracy of" in Path("other/report.html").read_text()


def test_an_outside_bot_plays_and_ctrl_c_ends_it():
    Path("my bots").mkdir()
    source = Path(__file__).with_name("first_move.c")
    subprocess.run(["cc", source, "-o", "my bots/first"], check=True)
    command = "my bots/first"
    if ON_WINDOWS:
        subprocess.run(["x86_64-w64-mingw32-gcc", source, "-o", "my bots/windows.exe"], check=True)
        command = r"my bots\windows.exe"
    line = """tournament tricks 'exec:label=first,cmd="{}"' heuristic --seed 1 --out {}"""
    run(OTHER, line.format(command, "other") + " --games 40")
    run(OWN, line.format("my bots/first", "own") + " --games 40")
    assert_same("games.csv")

    child = start(line.format(command, "long") + " --games 1M", "long/games.csv")
    child.send_signal(signal.SIGINT)
    assert b"salad resume long" in child.communicate(timeout=60)[1] and child.returncode == INTERRUPTED


def test_a_data_set_is_saved_again_and_again():
    line = "record tricks mc:worlds=16 heuristic --seed 1 --games {} --out"
    child = start(f"{line.format(1000)} long.safetensors", "long.safetensors")
    child.send_signal(signal.SIGINT)
    said = child.communicate(timeout=120)[1].decode()
    assert child.returncode == INTERRUPTED and os.listdir() == ["long.safetensors"], said
    for name, salad in [("other", OTHER), ("own", OWN)]:
        run(salad, f"{line.format(8)} {name}/data.safetensors")
    assert_same("data.safetensors")


def test_a_check_reaches_the_same_verdict():
    line = "check solo --games 200 --seed 1 --out"
    assert run(OTHER, f"{line} other") == run(OWN, f"{line} own")


def test_a_web_table_saves_its_moves():
    sys.path.insert(0, str(ROOT / "benches"))
    import web_table

    with subprocess.Popen([*OTHER, "serve", "--port", "0", "--runs", "runs"], stdout=subprocess.PIPE) as server:
        try:
            link = server.stdout.readline().decode().strip()
            web_table.ask(link)
            seat = web_table.open_table(re.sub(r"(//[^/]*).*", r"\1/host/", link), "solo")
            assert web_table.play(seat, time.monotonic() + 2, 0)
        finally:
            server.kill()
    [moves] = Path("runs").glob("*/moves.jsonl")
    assert any("move" in json.loads(line) for line in moves.read_text().splitlines()[:-1])
