"""Plays a whole game of each kind in Firefox and in WebKit, from the host's form to the report.

It takes some minutes, so `scripts/test` leaves it out. It needs `geckodriver` and `WebKitWebDriver` on the path, with
their browsers, and a display:

    cargo build && xvfb-run python -m pytest sim/tests/browser/other_browsers.py
"""

import json
import socket
import subprocess
import time
import urllib.request

import pytest

DRIVERS = {
    "firefox": ("geckodriver", {"moz:firefoxOptions": {"args": ["-headless"]}}),
    "webkit": ("WebKitWebDriver", {}),
}
MOVES = "#table:not(.settling) [name=move]:enabled"


def until(find):
    """Asks again and again, until there is an answer."""
    deadline = time.monotonic() + 120
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


class Browser:
    """A window, driven by the W3C's WebDriver protocol."""

    def __init__(self, port, capabilities):
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        self.address = f"http://127.0.0.1:{port}/session"
        self.address += "/" + self.ask("", {"capabilities": {"alwaysMatch": capabilities}})["sessionId"]

    def ask(self, path, body=None, method=None):
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.address + path, data, {"Content-Type": "application/json"}, method=method)
        with self.opener.open(request, timeout=120) as answer:
            return json.load(answer)["value"]

    def run(self, script):
        return self.ask("/execute/sync", {"script": "return " + script, "args": []})

    def find(self, selector):
        return [[*found.values()][0] for found in self.ask("/elements", {"using": "css selector", "value": selector})]

    def click(self, selector, place=0):
        self.ask(f"/element/{until(lambda: self.find(selector))[place]}/click", {})

    def wait_for(self, text):
        # A page that is just being replaced gives no text.
        until(lambda: text in (self.run("document.body?.innerText") or ""))


@pytest.fixture(scope="module", params=DRIVERS)
def window(request):
    program, capabilities = DRIVERS[request.param]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([program, f"--port={port}"]) as driver:
        try:
            until(is_listening)
            browser = Browser(port, capabilities)
            yield browser
            browser.ask("", method="DELETE")
        finally:
            driver.terminate()


@pytest.mark.parametrize("game", ["tricks", "master", "solo"])
def test_a_whole_game(server, window, game):
    window.ask("/url", {"url": f"{server.link}?game={game}"})
    assert window.ask("/url") == f"{server.home}?game={game}"
    window.click("#new-table .primary")
    until(lambda: window.find(".qr"))
    hosts_page = window.ask("/url")
    window.ask("/url", {"url": window.run("document.querySelector('[readonly]').value")})
    window.run("document.getElementById('pace').value = '0'")

    def decision():
        return window.run("document.querySelector('[name=version]')?.value")

    while until(lambda: window.find(MOVES + ", [name=next]")) and not window.find("[name=next]"):
        before = decision()
        cards = int(window.run("document.querySelector('[data-needs]')?.dataset.needs ?? 0"))
        for card in range(max(cards, 1)):
            window.click(MOVES, card)
        if cards:
            window.click("[data-needs]")
        until(lambda before=before: decision() != before)

    window.click("#table:not(.settling) a.primary")
    window.wait_for("Errors")
    window.ask("/url", {"url": hosts_page})
    window.click("a[href^=report]")
    window.wait_for("Each decision is compared with the best move")
    (summary,) = server.runs.glob("2*/summary.json")
    assert json.loads(summary.read_text())["deals"] == 1
