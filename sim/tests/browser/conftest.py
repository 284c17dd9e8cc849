"""A server of the tests' own on the loopback address, and a browser."""

import html
import json
import os
import re
import subprocess
import time
import urllib.error
import urllib.parse
import urllib.request
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[3]
SALAD = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug/salad"
# Pages wait for people to see things. Most tests need not wait so long.
HURRY = """{
  localStorage.setItem("pace", "0");
  const wait = setTimeout;
  window.setTimeout = (then, time) => wait(then, time / 50);
}"""


class Server:
    def __init__(self, folder, variables=None, flags=(), port=0):
        # No proxy stands between the tests and their server.
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
        self.flags = flags
        self.folder = folder
        self.runs = folder / "runs"
        self.port = port
        self.start(variables)

    def start(self, variables=None):
        command = [SALAD, "serve", "--port", str(self.port), "--runs", "runs", *self.flags]
        environment = os.environ | (variables or {})
        self.process = subprocess.Popen(command, cwd=self.folder, env=environment, stdout=subprocess.PIPE, text=True)
        # The link has the host's token, which the first request exchanges for a cookie.
        self.link = self.process.stdout.readline().strip()
        self.port = self.port or urllib.parse.urlsplit(self.link).port or 0
        self.home = f"http://127.0.0.1:{self.port}/host/"
        if self.link.startswith("http://127.0.0.1"):
            self.ask(self.link)

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def salad(self, *words):
        return subprocess.run([SALAD, *words], cwd=self.folder, capture_output=True, text=True, check=True).stdout

    def ask(self, url, form=None, headers=None):
        """The status and the text. A form is a dict, or the bytes of a body."""
        body = urllib.parse.urlencode(form, doseq=True).encode() if isinstance(form, dict) else form
        try:
            with self.opener.open(urllib.request.Request(url, body, headers or {}), timeout=90) as answer:
                return answer.status, answer.read().decode()
        except urllib.error.HTTPError as refusal:
            return refusal.code, html.unescape(refusal.read().decode())

    def send_form(self, game, seats, deck=None, **fields):
        fields |= {"game": game} | {f"seat{place}": seat for place, seat in enumerate(seats)}
        parts = [f'name="{name}"\r\n\r\n{value}' for name, value in fields.items()]
        parts += [f'name="deck"; filename="deck.csv"\r\n\r\n{deck}'] if deck else []
        body = "".join(f"--cut\r\nContent-Disposition: form-data; {part}\r\n" for part in parts) + "--cut--\r\n"
        return self.ask(self.home + "open", body.encode(), {"Content-Type": "multipart/form-data; boundary=cut"})

    def open(self, game, seats, **fields):
        """The link of each person."""
        status, page = self.send_form(game, seats, **fields)
        assert status == 200, page
        return self.links(page)

    def links(self, page):
        return re.findall(r'readonly value="([^"]+)"', page)

    def change_seat(self, seat, change):
        """The links after the host has made this change to a seat of the only table."""
        (run,) = self.runs.glob("2*")
        status, page = self.ask(self.home + "seat", {"run": run.name, "seat": seat, "change": change})
        assert status == 200, page
        return self.links(page)

    def review(self, link, deal=0):
        """The page of a review, once the game has been judged."""
        deadline = time.monotonic() + 120
        while "still being judged" in (page := self.ask(f"{link}review?deal={deal}")[1]):
            assert time.monotonic() < deadline
            time.sleep(0.2)
        return page

    def table(self, link):
        """The latest table, its version, and the moves that it offers."""
        update = json.loads(self.ask(link + "updates")[1])
        page = update["frames"][-1]["html"]
        controls = [tag for tag in re.findall(r'<[^>]* name="move"[^>]*>', page) if " disabled" not in tag]
        return page, update["seen"]["version"], [re.search(r'value="(\d+)"', tag)[1] for tag in controls]


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path)
    yield server
    server.kill()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        path = subprocess.check_output(["which", os.environ.get("CHROMIUM", "chromium")], text=True).strip()
        yield playwright.chromium.launch(executable_path=path, args=["--no-proxy-server"])


@pytest.fixture
def new_page(browser):
    """Opens a link on a phone or a desktop. No page may have an error in its script."""
    contexts = []
    errors = []

    def opened(link, phone=True, script=HURRY):
        size = {"width": 360, "height": 640} if phone else {"width": 1200, "height": 800}
        contexts.append(browser.new_context(viewport=size, has_touch=phone))
        contexts[-1].add_init_script(script)
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(link)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not errors
