"""Kills, hang-ups and full disks, at every step at which the server saves something."""

import itertools
import json
import subprocess
import time
from pathlib import Path

import pytest
from conftest import Server


@pytest.fixture(scope="module")
def faulty_disk(tmp_path_factory):
    """The library that `sim/tests/cli/faults.rs` describes."""
    library = tmp_path_factory.mktemp("disk") / "disk.so"
    subprocess.run(
        ["cc", "-shared", "-fPIC", "-o", library, Path(__file__).parents[1] / "cli/faulty_disk.c"], check=True
    )
    return str(library)


def play_on(server, link, accepted):
    """Makes the first move that is offered until the game has its verdict. Returns the text of any refusal."""
    while True:
        page, version, moves = server.table(link)
        if "The game cannot go on" in page:
            return page
        if 'name="next"' in page:
            (summary,) = list(server.runs.glob("2*/summary.json")) or [None]
            # The verdict is the last thing to be saved. The next table comes only once that saving is over.
            if summary and json.loads(summary.read_text())["scale"] and server.table(link):
                return None
            time.sleep(0.01)
        if moves:
            status, text = server.ask(link + "moves", {"version": version, "move": moves[0]})
            if status not in (204, 409):
                return text
            accepted += [int(moves[0])] if status == 204 else []


def late_refusal(server, link):
    """The table may offer the next game a moment before it says that the results could not be written."""
    deadline = time.monotonic() + 10
    while "The game cannot go on" not in (page := server.table(link)[0]):
        assert time.monotonic() < deadline, "a full disk went unreported"
    return page


def meet_fault(folder, faulty_disk, fault, sync):
    """Plays a game with a fault at this sync, and then again after a restart. Returns whether the fault came."""
    folder.mkdir()
    server = Server(folder, {"LD_PRELOAD": faulty_disk, fault: str(sync)})
    links, accepted = [], []
    try:
        if server.link:
            status, refusal = server.send_form("solo", ["person"], seed=1)
            if status == 200:
                links = server.links(refusal)
                refusal = play_on(server, links[0], accepted)
            if fault != "FULL":
                assert refusal is None
                return False
            assert "No space left" in (refusal or late_refusal(server, links[0]))
        else:
            # The first syncs save the host's token, and a server that cannot save it does not start.
            assert server.process.wait() != 0
    except OSError:
        assert fault != "FULL" and server.process.wait() != 0
    finally:
        server.kill()

    server.start()
    try:
        (link,) = links or server.open("solo", ["person"], seed=2)
        assert play_on(server, link, []) is None
        (summary,) = server.runs.glob("2*/summary.json")
        saved = [json.loads(line) for line in (summary.parent / "moves.jsonl").read_text().splitlines()[1:]]
        assert [line["move"] for line in saved if "move" in line][: len(accepted)] == accepted
        score = json.loads(summary.read_text())["scores"][0][0]
        assert json.loads(server.salad("replay", summary.parent, "0", "--json"))["scores"] == score
    finally:
        server.kill()
    return True


def test_a_table_goes_on_after_any_fault(tmp_path, faulty_disk):
    # A kill cannot go unnoticed, so the first one that does not come shows how many syncs there are.
    for sync in itertools.count(1):
        if not meet_fault(tmp_path / f"KILL-{sync}", faulty_disk, "KILL", sync):
            break
        for fault in ["HANG_UP", "FULL"]:
            assert meet_fault(tmp_path / f"{fault}-{sync}", faulty_disk, fault, sync)
    assert sync > 12
