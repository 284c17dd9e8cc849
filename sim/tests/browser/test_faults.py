"""Kills, hang-ups and full disks, at every step at which the server saves something."""

import itertools
import json
import subprocess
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
    """Makes the first move that is offered until the game has its results. Returns the text of any refusal."""
    while True:
        page, version, moves = server.table(link)
        if 'name="next"' in page:
            return None
        if "The game cannot go on" in page:
            return page
        if moves:
            status, text = server.ask(link + "moves", {"version": version, "move": moves[0]})
            if status not in (204, 409):
                return text
            accepted += [int(moves[0])] if status == 204 else []


@pytest.mark.parametrize("fault", ["KILL", "HANG_UP", "FULL"])
def test_a_table_goes_on_after_any_fault(tmp_path, faulty_disk, fault):
    # The first two syncs save the host's token, before the server listens.
    for step in itertools.count(3):
        (tmp_path / str(step)).mkdir()
        server = Server(tmp_path / str(step), {"LD_PRELOAD": faulty_disk, fault: str(step)})
        links, accepted = [], []
        try:
            status, refusal = server.send_form("solo", ["person"], seed=1)
            if status == 200:
                links = server.links(refusal)
                refusal = play_on(server, links[0], accepted)
            if refusal is None and server.process.poll() is None and server.ask(links[0])[0] == 200:
                assert step > 12
                return
            assert fault == "FULL" and "No space left" in refusal
        except OSError:
            assert fault != "FULL" and server.process.wait() != 0
        finally:
            server.kill()

        server.start()
        try:
            (link,) = links or server.open("solo", ["person"], seed=2)
            made = len(accepted)
            assert play_on(server, link, []) is None
            (summary,) = server.runs.glob("2*/summary.json")
            saved = [json.loads(line) for line in (summary.parent / "moves.jsonl").read_text().splitlines()[1:]]
            assert [line["move"] for line in saved if "move" in line][:made] == accepted
            score = json.loads(summary.read_text())["scores"][0][0]
            assert json.loads(server.salad("replay", summary.parent, "0", "--json"))["scores"] == score
        finally:
            server.kill()
