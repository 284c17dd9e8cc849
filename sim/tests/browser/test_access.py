"""What the server refuses, and what it never sends."""

import http.client
import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor

from conftest import Server

FOODS = [f"food {food},{10 + 7 * food},{food % 7},{food % 5},{food % 3}" for food in range(20)]


def deck(foods):
    return "\n".join(["name,calorie,protein,carbohydrate,fiber", *foods])


def test_it_listens_on_loopback_and_needs_the_right_token(server):
    assert server.link.startswith("http://127.0.0.1:")
    (link,) = server.open("solo", ["person"])
    origin, _, host, _ = server.link.rsplit("/", 3)
    seat = link.split("/")[-2]
    assert len(host) == len(seat) == 32 and host not in server.ask(link)[1]
    assert host not in server.ask(server.home)[1]
    for path in ["/", f"/h/{seat}/", f"/s/{host}/", f"/s/{'0' * 32}/updates", f"/h/{seat}/report?run=x"]:
        assert server.ask(origin + path)[0] == 404, path
    assert server.ask(link + "hint", {})[0] == 403
    assert server.ask(link + "quiz")[0] == 409 and server.ask(link + "review")[0] == 400
    (run,) = server.runs.glob("2*")
    assert all(seat not in file.read_text() for file in run.iterdir())
    server.ask(server.home + "close", {"run": run.name})
    assert server.ask(link)[0] == 404


def test_other_sites_and_host_names_are_refused(server):
    for headers, status in [
        ({"Host": f"localhost:{server.port}"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
    ]:
        assert server.ask(server.home, headers=headers)[0] == status, headers
    assert (
        server.ask(server.home + "close", {}, {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "document"})[0] == 403
    )


def bare_request(port, method, path, headers):
    """The answer to a request that has no cookie, and whose redirect is not followed."""
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request(method, path, "", {"Content-Type": "application/x-www-form-urlencoded"} | headers)
    answer = connection.getresponse()
    answer.text = answer.read().decode()
    connection.close()
    return answer


def test_the_hosts_token_is_exchanged_for_a_cookie(server, new_page):
    page = new_page(server.link)
    assert page.url == server.home and page.evaluate("document.cookie") == ""
    page.get_by_text("Open the table").tap()
    page.wait_for_selector(".qr")
    assert server.link.split("/")[-2] not in page.url + page.content()
    for cookie in ["", f"salad-host-{server.port}={'0' * 32}"]:
        for method, path in [("GET", ""), ("GET", "table"), ("POST", "seat"), ("POST", "close"), ("POST", "open")]:
            assert bare_request(server.port, method, "/host/" + path, {"Cookie": cookie}).status == 403


def test_a_tunnels_address_is_in_the_links_and_passes_the_origin_check(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    public = "https://salad.example"
    server = Server(tmp_path, flags=["--name", public], port=port)
    try:
        assert server.link.startswith(public + "/h/")
        admitted = bare_request(port, "GET", server.link.removeprefix(public), {"Host": "salad.example"})
        assert admitted.headers["Location"] == "/host/" and admitted.headers["Set-Cookie"].endswith("; Secure")
        server.ask(server.link.replace(public, f"http://127.0.0.1:{port}"))
        (link,) = server.open("solo", ["person"])
        assert link.startswith(public + "/s/")
        # A tunnel may keep the Host header, or put its own target there. A move with no version is refused with 400.
        for host in ["salad.example", f"localhost:{port}"]:
            for origin, status in [(public, 400), ("http://salad.example", 403), ("https://other.example", 403)]:
                headers = {"Host": host, "Origin": origin}
                assert bare_request(port, "POST", link.removeprefix(public) + "moves", headers).status == status
    finally:
        server.kill()


def test_a_crowd_of_idle_connections_keeps_no_player_out(server):
    ann, bo = server.open("tricks", ["person", "person", "random", "random"])
    _, version, cards = server.table(ann)
    idle = []
    with ThreadPoolExecutor(1) as thread:
        waiting = thread.submit(server.ask, f"{bo}updates?version={version}&failed=false")
        try:
            idle += [socket.create_connection(("127.0.0.1", server.port), timeout=20) for _ in range(850)]
            assert server.ask(ann + "moves", {"version": version, "move": cards[:3]})[0] == 204
            assert waiting.result()[0] == 200 and idle[0].recv(1) == b""
        finally:
            for connection in idle:
                connection.close()


def test_no_request_names_a_program_or_a_file(server):
    (server.folder / "foods.csv").write_text(deck(FOODS))
    for seats, fields, expected in [
        (["person", "exec:cmd=cat"], {}, "not one of the agents"),
        (["person", "learned:model=foods.csv"], {}, "not one of the agents"),
        (["person", "mc:worlds=1M"], {}, "not one of the agents"),
        (["person", "mc"], {"rules": " deck = foods.csv"}, "sent as a file"),
        (["person", "mc"], {"knowledge": "me.toml"}, "not a level"),
        (["person", "mc"], {"rules": "win_att=2"}, 'did you mean "win_at"'),
        (["mc", "mc"], {}, "needs a person"),
        (["person", "person"], {"name0": "Ann", "name1": "Ann"}, "two players have the name"),
        (["person", "mc"], {"name0": "a" * 25}, "1 to 24 letters"),
    ]:
        status, page = server.send_form("master", seats, **fields)
        assert status == 400 and expected.lower() in page.lower(), expected
    assert not list(server.runs.glob("2*"))

    server.salad("tournament", "solo", "--games", "4", "--out", "outside")
    (server.runs / "link").symlink_to(server.folder / "outside")
    for run in ["../outside", server.folder / "outside", "link", ".serve", "."]:
        assert [server.ask(f"{server.home}{page}?run={run}")[0] for page in ["report", "game"]] == [404, 404], run
    bot = "exec:cmd=python3 " + __file__.replace("tests/browser/test_access.py", "examples/bot.py")
    server.salad("tournament", "solo", bot, "--games", "1", "--out", "runs/bot")
    status, page = server.ask(server.home + "game?run=bot")
    assert status == 400 and "would start this program" in page


def test_limits_are_stated(server):
    (link,) = server.open("solo", ["person"])
    status, page = server.ask(link + "moves", {"move": "1" * 20_000})
    assert status == 413 and "16 KB" in page
    status, page = server.send_form("solo", ["person"], deck="x" * ((4 << 20) + 1000))
    assert status == 413 and "4 MB" in page
    for _ in range(99):
        server.open("solo", ["person"])
    assert "100 tables are open" in server.send_form("solo", ["person"])[1]


def test_a_stale_doubled_or_wrong_move_changes_nothing(server):
    ann, bo = server.open("tricks", ["person", "person", "random", "random"])
    _, version, cards = server.table(ann)
    (saved,) = server.runs.glob("2*/moves.jsonl")
    before = saved.read_text()
    for link, form, status in [
        (bo, {"version": version, "move": cards[:3]}, 400),
        (ann, {"version": version - 1, "move": cards[:3]}, 409),
        (ann, {"move": cards[:3]}, 400),
        (ann, {"version": version, "move": cards[:2]}, 400),
        (ann, {"version": version, "move": cards[:4]}, 400),
        (ann, {"version": version, "move": [cards[0]] * 3}, 400),
        (ann, {"version": version, "move": [-1, 999, "x"]}, 400),
        (ann, {"version": version, "back": ""}, 400),
        (ann, {"version": version, "next": ""}, 400),
    ]:
        assert server.ask(link + "moves", form)[0] == status, form
    assert saved.read_text() == before
    with ThreadPoolExecutor(8) as threads:
        sent = threads.map(lambda _: server.ask(ann + "moves", {"version": version, "move": cards[:3]})[0], range(8))
    assert sorted(sent) == [204] + [409] * 7
    assert len(saved.read_text().splitlines()) == len(before.splitlines()) + 3


def everything(server, link):
    return [server.ask(link + page)[1] for page in ["", "updates", "updates?deal=0&moves=0"]]


def test_the_bytes_are_the_same_whatever_others_slough(server):
    sent = []
    for first in [0, 5]:
        links = server.open("tricks", ["person"] * 4, seed=1)
        for seat, link in enumerate(links):
            _, version, cards = server.table(link)
            server.ask(link + "moves", {"version": version, "move": cards[first if seat == 1 else 0 :][:3]})
        sent.append([everything(server, link) for link in links])
    # Only the seats that gave and got those cards can tell.
    assert [one == other for one, other in zip(*sent, strict=True)] == [True, False, False, True]


def test_the_bytes_are_the_same_whatever_a_seats_own_foods_hold(server):
    def opened(foods):
        links = server.open("master", ["person"] * 2, deck=deck(foods), seed=1)
        server.ask(links[0] + "moves", {"version": server.table(links[0])[1], "move": 0})
        return links

    links = opened(FOODS)
    own = server.table(links[0])[0].split("<section")[1]
    changed = [food.split(",")[0] + ",999,9,9,9" if f">{food.split(',')[0]}<" in own else food for food in FOODS]
    assert sum(food.endswith("999,9,9,9") for food in changed) == 3
    same = [
        everything(server, one) == everything(server, other) for one, other in zip(links, opened(changed), strict=True)
    ]
    assert same == [True, False]


def test_a_hint_holds_up_no_move(server):
    ann, bo = [server.open("tricks", ["person", *["random"] * 3], hints="on")[0] for _ in range(2)]
    _, version, cards = server.table(bo)
    with ThreadPoolExecutor(1) as thread:
        hint = thread.submit(server.ask, ann + "hint", {})
        time.sleep(0.05)
        assert server.ask(bo + "moves", {"version": version, "move": cards[:3]})[0] == 204
        assert json.loads(server.ask(ann + "updates")[1])["frames"] and not hint.done()
        assert "best first" in hint.result()[1]


def test_a_hint_knows_no_more_when_the_bots_do(server):
    links = [
        server.open("master", ["person", "mc"], knowledge=level, hints="on", seed=1)[0]
        for level in ["people", "perfect"]
    ]
    assert all("only by the values that you have seen" in server.ask(link + "hint", {})[1] for link in links)
    assert "perfect mc" in server.table(links[1])[0]


def test_results_that_could_not_be_written_are_written_later(server):
    (link,) = server.open("solo", ["person"], seed=1)
    (run,) = server.runs.glob("2*")
    (run / "figures.csv").mkdir()
    deadline = time.monotonic() + 60
    while "cannot go on" not in (table := server.table(link))[0]:
        assert time.monotonic() < deadline
        server.ask(link + "moves", {"version": table[1], "move": table[2][:1]})
    # A browser that was not waiting at that moment is told too.
    assert "cannot go on" in server.ask(f"{link}updates?version={table[1]}&failed=false")[1]
    (run / "figures.csv").rmdir()
    server.ask(link)
    assert "cannot go on" not in server.ask(f"{link}updates?version={table[1]}&failed=true")[1]
    assert (run / "summary.json").exists()


def test_a_move_is_taken_back_and_a_finished_deal_is_tried_again(server):
    (link,) = server.open("solo", ["person"], seed=1)
    _, version, nutrients = server.table(link)
    server.ask(link + "moves", {"version": version, "move": nutrients[0]})
    _, version, foods = server.table(link)
    assert server.ask(link + "moves", {"version": version, "back": ""})[0] == 400
    server.ask(link + "moves", {"version": version, "move": foods[0]})
    assert server.ask(link + "moves", {"version": server.table(link)[1], "back": ""})[0] == 204
    assert server.table(link)[2] == foods
    while 'name="next"' not in (table := server.table(link))[0]:
        server.ask(link + "moves", {"version": table[1], "move": table[2][:1]})
    assert server.ask(link + "moves", {"version": table[1], "next": ""})[0] == 204
    assert 'href="review?deal=0"' in server.table(link)[0]
    assert [server.ask(f"{link}review?deal={deal}")[0] for deal in [0, 1, 2**64 - 1]] == [200, 400, 400]

    tried = server.ask(f"{link}retry?deal=0&after=1&move={foods[1]}")[1]
    assert "best first" in tried and f'name="made" value="{foods[1]}"' in tried
    assert 'name="made" value=""' in server.ask(f"{link}retry?deal=0&after=1&made={foods[1]}&back=")[1]
    assert 'name="after" value="1"' in server.ask(f"{link}retry?deal=0&after=2&back=")[1]
    assert [server.ask(f"{link}retry?deal=0&{wrong}")[0] for wrong in ["after=999", "made=15", "move=15"]] == [400] * 3
