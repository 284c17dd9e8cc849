"""How quickly `salad serve` answers a move with many tables open, and in how much memory."""

import http.client
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.parse
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from harness import BUILD, header, row, verdict

TABLES = 50
SECONDS = 30

# A quick player's, on average.
THINKING_SECONDS = 1.0

SEATS = {"tricks": ["person", "learned", "mc", "heuristic"], "master": ["person", "learned", "mc"], "solo": ["person"]}

# The host's cookie for each server.
COOKIES: dict[str, str] = {}


def ask(link: str, body: str | None = None, kind: str = "application/x-www-form-urlencoded") -> str:
    """The page, after any redirect."""
    address = urllib.parse.urlsplit(link)
    connection = http.client.HTTPConnection(address.netloc, timeout=90)
    headers = {"Content-Type": kind, "Cookie": COOKIES.get(address.netloc, "")}
    connection.request("GET" if body is None else "POST", f"{address.path}?{address.query}", body, headers)
    answer = connection.getresponse()
    page = answer.read().decode()
    connection.close()
    if answer.status >= 400:
        raise RuntimeError(page)
    if cookie := answer.headers["Set-Cookie"]:
        COOKIES[address.netloc] = cookie.split(";")[0]
    return ask(urllib.parse.urljoin(link, answer.headers["Location"])) if answer.status >= 300 else page


@contextmanager
def served(salad: Path) -> Iterator[tuple[str, int]]:
    """The address of the host's pages, and the number of the process."""
    with tempfile.TemporaryDirectory() as runs:
        command = [str(salad), "serve", "--port", "0", "--runs", runs]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            assert server.stdout
            try:
                link = server.stdout.readline().strip()
                ask(link)
                yield urllib.parse.urljoin(link, "/host/"), server.pid
            finally:
                server.kill()


def open_table(home: str, game: str) -> str:
    fields = {"game": game, "hints": "on"} | {f"seat{place}": seat for place, seat in enumerate(SEATS[game])}
    parts = (
        f'--cut\r\nContent-Disposition: form-data; name="{name}"\r\n\r\n{value}\r\n' for name, value in fields.items()
    )
    page = ask(home + "open", "".join(parts) + "--cut--\r\n", "multipart/form-data; boundary=cut")
    return str(re.findall(r'readonly value="([^"]+)"', page)[0])


def play(link: str, until: float, thinking: float) -> list[float]:
    """The milliseconds from sending each move to having the table that shows it."""
    times: list[float] = []
    update = json.loads(ask(link + "updates"))
    while time.monotonic() < until:
        page = update["frames"][-1]["html"]
        controls = re.findall(r'name="(move|next)" value="(\d*)"(?! disabled)', page)
        if controls:
            time.sleep(random.uniform(0, 2 * thinking))
        began = time.monotonic()
        if controls:
            chosen = controls[: 3 if "data-needs" in page else 1]
            ask(link + "moves", urllib.parse.urlencode([("version", update["seen"]["version"]), *chosen]))
        seen = {key: json.dumps(value) for key, value in update["seen"].items()}
        update = json.loads(ask(f"{link}updates?{urllib.parse.urlencode(seen)}")) or update
        times += [1000 * (time.monotonic() - began)] if controls else []
    return times


def ask_for_hints(link: str, until: float) -> None:
    while time.monotonic() < until:
        ask(link + "hint", "")


def report() -> None:
    header(f"{TABLES} tables", "Moves", "Median, ms", "99th percentile", "Peak MB", "Target", "")
    for name, askers in [("All playing", 0), ("The same, while two more ask for hint after hint", 2)]:
        with served(BUILD / "salad") as (home, process), ThreadPoolExecutor(TABLES + askers) as threads:
            links = [open_table(home, list(SEATS)[table % len(SEATS)]) for table in range(TABLES)]
            # A move waits for the disk, which may still be deleting the last case's files.
            os.sync()
            until = time.monotonic() + SECONDS
            hints = [threads.submit(ask_for_hints, open_table(home, "tricks"), until) for _ in range(askers)]
            tables = [threads.submit(play, link, until, THINKING_SECONDS) for link in links]
            times = [taken for table in tables for taken in table.result()]
            for hint in hints:
                hint.result()
            peak = int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0]) / 1024
        slow = statistics.quantiles(times, n=100)[-1]
        figures = [f"{len(times):,}", f"{statistics.median(times):.1f}", f"{slow:.1f}", f"{peak:.0f}"]
        row(name, *figures, "50 ms, 200 MB", verdict(slow <= 50 and peak < 200))


if __name__ == "__main__":
    # For scripts/check-installs: plays a few moves of each game with the program that it is given.
    with served(Path(sys.argv[1])) as (home, _):
        assert "class Table" in ask(urllib.parse.urljoin(home, "/table.js"))
        assert all(play(open_table(home, game), time.monotonic() + 1, 0) for game in SEATS)
