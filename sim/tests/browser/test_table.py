"""Whole games in Chromium, by touch and by keyboard."""

import csv
import io
import json
import re
import time

import pytest
import zxingcpp
from conftest import HURRY
from PIL import Image

HOSTILE = "<img src=x>&"
MOVES = "#table [name=move]:enabled"

# What is wrong with the page as it stands.
FAULTS = """() => {
  const all = (what) => [...document.querySelectorAll(what)].filter((part) => part.checkVisibility());
  const name = (part) => part.ariaLabel || part.labels?.[0]?.textContent || part.textContent.trim();
  const isSmall = (part) => Math.min(part.offsetWidth, part.offsetHeight) < 36;
  return [
    document.documentElement.scrollWidth > innerWidth && "it scrolls sideways",
    all("img").length && "a name has become an element",
    ...all("button, select, input, textarea, [role=img]").filter((part) => !name(part))
      .map((part) => "no label: " + part.outerHTML),
    ...all("#table .hand, #table .places, #table .rows, #table [data-needs], #table .choices")
      .filter((part) => innerWidth < 700 && part.getBoundingClientRect().bottom + scrollY > innerHeight)
      .map((part) => "below the first screen: " + part.className),
    ...all("button").filter(isSmall).map((part) => "too small: " + part.outerHTML),
    ...all(".food, .value").filter((part) => part.scrollWidth > part.clientWidth + 1)
      .map((part) => "overflows: " + part.textContent),
  ].filter(Boolean);
}"""


def assert_sound(page):
    assert page.evaluate(FAULTS) == []


def is_over(page):
    return page.locator("[name=next]").count() > 0


def version(page):
    return page.evaluate("document.querySelector('[name=version]')?.value")


def move(page, keys=False):
    """Makes the first move that is offered, if any, and waits until the table has changed."""
    if not page.locator(MOVES).count():
        return False
    assert_sound(page)
    before = version(page)
    needs = page.locator("[data-needs]")
    cards = int(needs.get_attribute("data-needs")) if needs.count() else 0
    page.wait_for_selector("#table:not(.settling)")
    if keys:
        # The first move has the focus once a key has been used.
        if not page.evaluate("document.activeElement.name == 'move'"):
            page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")
    elif cards:
        for card in range(cards):
            assert needs.is_disabled()
            page.locator(MOVES).nth(card).tap()
        needs.tap()
    else:
        page.locator(MOVES).first.tap()
    page.wait_for_function("before => document.querySelector('[name=version]')?.value != before", arg=before)
    return True


def play(pages, until=None, keys=False):
    made = 0
    deadline = time.monotonic() + 300
    while made != until and not all(map(is_over, pages)):
        assert time.monotonic() < deadline
        made += any(move(page, keys) for page in pages)


def only_run(server):
    (run,) = server.runs.glob("2*")
    return run


def test_two_people_play_salad_through_a_restart(server, new_page):
    host = new_page(server.link)
    assert_sound(host)
    host.fill("[name=name0]", HOSTILE)
    host.select_option("[name=seat2]", "person")
    host.fill("[name=name2]", "=Bo")
    host.select_option("[name=seat1]", "heuristic")
    host.get_by_text("Open the table").tap()
    host.wait_for_selector(".qr svg")
    assert_sound(host)
    pages = [new_page(link.input_value()) for link in host.locator("[readonly]").all()]

    play(pages, until=40)
    pages[0].wait_for_timeout(300)
    tables = [page.inner_html("#table") for page in pages]
    server.kill()
    pages[0].get_by_text("The connection is lost").wait_for()
    server.start()
    pages[1].reload()
    pages[0].wait_for_selector("#problem", state="hidden")
    pages[1].wait_for_selector(".hand")
    assert [page.inner_html("#table") for page in pages] == tables
    play(pages)

    run = only_run(server)
    rows = list(csv.DictReader((run / "games.csv").open()))
    assert [row["agent"] for row in rows[:4]] == [HOSTILE, "heuristic", "'=Bo", "learned"]
    assert [row["agent"] for row in rows[4:]] == ["learned", "heuristic", "learned", "learned"]
    assert pages[0].locator(".total td").all_inner_texts() == [row["score"] for row in rows[:4]]
    assert json.loads(server.salad("replay", run, "0", "--json"))["scores"] == [int(row["score"]) for row in rows[:4]]
    person = json.loads((run / "summary.json").read_text())["people"][1]
    assert person["difference"] == int(rows[2]["score"]) - int(rows[6]["score"]) and person["difference_ci"]
    assert "slough" not in (pages[0].inner_text("#table") + pages[0].inner_text("#log")).lower()

    pages[0].get_by_text("Review your game").tap()
    pages[0].get_by_role("heading", name="Errors").wait_for()
    accuracy = re.search(r"accuracy was (-?\d+)", pages[0].inner_text("main"))[1]
    pages[0].get_by_text("Try this move again").first.tap()
    pages[0].wait_for_selector(".hand")
    needs = pages[0].locator("[data-needs]")
    for card in range(3 if needs.count() else 1):
        pages[0].locator("[name=move]:enabled").nth(card).tap()
    if needs.count():
        needs.tap()
    pages[0].wait_for_selector(".values .current")
    assert_sound(pages[0])
    assert len((run / "games.csv").read_text().splitlines()) == 9

    pages[1].get_by_text("Deal the next game").tap()
    pages[1].get_by_text("hand 1 of 7", exact=True).wait_for()
    host.get_by_text("Results so far").tap()
    assert f"{HOSTILE} has an accuracy of {accuracy} [" in host.locator(".findings").inner_text()
    assert_sound(host)


@pytest.mark.parametrize("phone", [True, False])
def test_salad_master_with_claims(server, new_page, phone):
    (link,) = server.open("master", ["person", "mc", "naive"], rules="talk = true", hints="on", name0=HOSTILE)
    page = new_page(link, phone)
    page.get_by_role("button", name="Hint").click()
    page.wait_for_selector("#hint .values")
    assert page.locator(".own .value").count() == 0 and page.locator(".seat:not(.own) .value").count() == 24
    play([page], keys=not phone)
    assert "You tell mc to play" in page.inner_text("#log")
    scores = json.loads(server.salad("replay", only_run(server), "0", "--json"))["scores"]
    assert [stars.count("★") for stars in page.locator(".score").all_inner_texts()] == scores
    page.get_by_text("Review your game").click()
    page.get_by_role("heading", name="Errors", exact=True).wait_for()
    assert_sound(page)


def test_solo_and_the_quiz(server, new_page):
    (link,) = server.open("solo", ["person"], seed=1)
    page = new_page(link)
    play([page], until=2)
    page.get_by_text("Choose another food").tap()
    page.get_by_text("Choose a food.").first.wait_for()
    assert page.get_by_text("Hint").count() == 0
    play([page])
    score = json.loads(server.salad("replay", only_run(server), "0", "--json"))["scores"][0]
    assert f"You score {score}" in page.inner_text(".status")

    page.get_by_text("Food quiz").tap()
    foods = csv.DictReader((only_run(server) / "deck.csv").open())
    calories = {food["name"]: float(food["calorie"]) for food in foods}
    page.wait_for_selector(".quiz")
    for place, label in enumerate(page.locator(".quiz label").all()):
        truth = calories[label.locator("span").inner_text()]
        label.locator("input").fill("lots" if place == 3 else f"{truth * (1.08 if place % 2 else 0.92):.0f}")
    assert_sound(page)
    page.get_by_text("See how you did").tap()
    page.get_by_text('"lots"').wait_for()
    page.locator("[name=answer]").nth(3).fill("")
    page.get_by_text("See how you did").tap()
    page.get_by_text("Your level is expert").wait_for()
    assert_sound(page)


def test_a_declarer_picks_a_hand_and_names_trumps_and_a_rank(server, new_page):
    hands = f'{{name="{HOSTILE}",counts=["trick"],trumps="choose"}},{{name="solitaire",layout_start="choose"}}'
    rules = f'order="choose"\ndeclarer_keeps=2\nslough=0\nhands=[{hands}]'
    links = server.open("tricks", ["person", "person", "heuristic", "heuristic"], rules=rules, hints="on", seed=1)
    page, other = [new_page(link) for link in links]
    other.get_by_role("button", name="Solitaire").wait_for()
    assert other.locator(MOVES).count() == 0
    page.get_by_text("Hint").tap()
    assert "later deals" in page.inner_text("#hint caption")

    def choose(name):
        button = page.get_by_role("button", name=name)
        button.wait_for()
        assert_sound(page)
        button.tap()

    for name in ["Solitaire", "Take back your choice", HOSTILE, "Hearts"]:
        choose(re.compile("^" + re.escape(name)))
    other.get_by_text("Hearts are trumps.").first.wait_for()
    assert "names hearts as trumps" in other.inner_text("#log")
    page.locator(".hand .legal").first.wait_for()
    play([page, other], until=26)
    choose("Solitaire")
    choose("jacks")
    other.get_by_text("The rows start from the jacks.").first.wait_for()
    assert other.locator(".sheet th[scope=row]").all_inner_texts() == [HOSTILE, "Solitaire", "Total"]
    assert_sound(other)


def test_others_moves_come_one_at_a_time(server, new_page):
    (link,) = server.open("tricks", ["person", *["heuristic"] * 3], rules="slough=0")
    page = new_page(link, script="")
    page.select_option("#pace", "1")
    page.locator(MOVES).first.tap()
    for cards in [1, 2, 3, 4]:
        page.wait_for_function("cards => document.querySelectorAll('.spot .card').length == cards", arg=cards)


def test_the_host_steps_through_a_run(server, new_page):
    server.salad("tournament", "tricks", "heuristic", "random", "--hand", "all", "--games", "8", "--out", "runs/a & b")
    explained = json.loads(server.salad("replay", "runs/a & b", "3", "--explain", "--json"))["explain"]["decisions"]
    page = new_page(server.link, phone=False)
    page.get_by_role("button", name="Games").click()
    page.fill("input.short[name=game]", "3")
    page.get_by_role("button", name="Go").click()
    page.get_by_role("heading", name="Game 3 of a & b").wait_for()
    page.keyboard.press("ArrowRight")
    page.get_by_text("Move 2 of").wait_for()
    shown = [float(value) for value in page.locator(".values td:not(.reason)").all_inner_texts()]
    assert shown == pytest.approx([move["value"] for move in explained[1]["moves"]], abs=0.051)
    assert_sound(page)


def saved_lines(server):
    return [json.loads(line) for line in (only_run(server) / "moves.jsonl").read_text().splitlines()[1:]]


def test_a_qr_code_leads_to_its_seat(server, new_page):
    server.open("master", ["person", "person"], name0="Ann", name1="Bo")
    host = new_page(f"{server.link}table?run={only_run(server).name}")
    for name in ["Ann", "Bo"]:
        picture = host.get_by_role("img", name=f"link for {name}").screenshot()
        (code,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(picture)))
        page = new_page(code.text)
        page.wait_for_selector(".felt")
        assert page.inner_text("h1") == f"Salad Master: {name}"


def test_a_double_tap_makes_one_move(server, new_page):
    # In solo the turn always comes straight back. The page's clock stands still unless the test moves it.
    (link,) = server.open("solo", ["person"], rules="nutrient = calorie", seed=1)
    page = new_page("about:blank", script="")
    page.clock.install(time=0)
    page.clock.pause_at(1)
    page.goto(link)

    def tap_first_move():
        box = page.locator(MOVES).first.bounding_box()
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    page.locator(MOVES).first.wait_for()
    page.clock.run_for(600)
    tap_first_move()
    page.locator(".slot").first.wait_for()
    for _ in range(3):
        page.clock.run_for(300)
        tap_first_move()
    page.locator(MOVES).first.press("Enter")
    page.clock.run_for(600)
    assert sum("move" in line for line in saved_lines(server)) == 1
    tap_first_move()
    page.locator("#log li", has_text="You put").wait_for()
    assert sum("move" in line for line in saved_lines(server) if line["game"] == 0) == 2


def test_a_move_is_sent_by_a_browser_whose_form_data_ignores_the_button(server, new_page):
    older = "window.FormData = class extends FormData { constructor(form) { super(form); } };"
    page = new_page(server.open("solo", ["person"])[0], script=HURRY + older)
    play([page], until=2)


def test_people_pass_their_cards_at_the_same_time(server, new_page):
    links = server.open("tricks", ["person", "person", "random", "person"], name0="Ann", name1="Bo", name3="Cy", seed=1)
    ann, bo, cy = [new_page(link) for link in links]
    ann.locator(MOVES).first.tap()
    cy.locator(MOVES).first.wait_for()
    passed = [card.get_attribute("aria-label") for card in cy.locator(MOVES).all()[:3]]
    move(cy)
    cy.get_by_text("Waiting for Ann, Bo.").wait_for()
    assert cy.locator(".hand .card").count() == 10
    server.kill()
    server.start()
    move(bo)
    ann.wait_for_function("document.querySelectorAll('.to-move').length == 1")
    assert ann.locator(".hand :checked").count() == 1
    ann.locator(MOVES).first.tap()
    move(ann)
    ann.locator(".card.new").first.wait_for()
    assert [card.get_attribute("aria-label") for card in ann.locator(".card.new").all()] == passed


def test_people_play_face_down_at_the_same_time(server):
    ann, bo = server.open("master", ["person", "random", "person"], rules="simultaneous = true", seed=1)
    server.ask(ann + "moves", {"version": server.table(ann)[1], "move": 0})
    before, version, foods = server.table(ann)
    assert server.ask(bo + "moves", {"version": version, "move": 2})[0] == 204
    assert server.ask(bo + "moves", {"version": version, "move": 1})[0] == 409
    assert ">played<" in server.table(bo)[0] and server.table(bo)[2] == []
    assert ">played<" not in server.table(ann)[0] and server.table(ann)[2] == foods and before != server.table(ann)[0]
    assert server.ask(ann + "moves", {"version": version, "move": 1})[0] == 204
    while "The piles" not in server.table(bo)[0]:
        pass
    moves = [line["move"] for line in saved_lines(server) if "move" in line]
    assert (moves[1], moves[3]) == (1, 2)


def test_each_person_leaves_the_final_sheet_in_their_own_time(server, new_page):
    links = server.open("master", ["person", "person"], rules="win_at = 1", seed=1)
    ann, bo = pages = [new_page(link) for link in links]
    play(pages)
    ending = bo.inner_text(".status")
    ann.get_by_text("Deal the next game").tap()
    ann.locator(MOVES).first.wait_for()
    play([ann], until=2)
    bo.get_by_text("Join the next game").wait_for()
    bo.reload()
    bo.get_by_text("Review your game").tap()
    bo.get_by_text("The table").tap()
    assert bo.inner_text(".status") == ending
    assert server.ask(links[1] + "quiz")[0] == 200 and server.ask(links[0] + "quiz")[0] == 409
    bo.get_by_text("Join the next game").tap()
    bo.get_by_text("Your turn").first.wait_for()


def test_a_bot_plays_for_someone_who_has_left_and_the_report_knows(server, new_page):
    ann, bo = server.open("tricks", ["person", "person", "random", "random"], hand="no_queens", hints="on", name1="Bo")
    left = new_page(bo)
    pages = [new_page(ann), left]
    assert "best first" in server.ask(bo + "hint", {})[1]
    move(left)
    server.change_seat(1, "bot")
    left.get_by_text("A bot is playing your seat").wait_for()
    play(pages[:1], until=6)
    assert server.ask(bo + "hint", {})[0] == 400

    same, new = server.change_seat(1, "link")
    assert same == ann and server.ask(bo)[0] == 404
    server.change_seat(1, "person")
    left.get_by_text("made a new link").wait_for()
    server.kill()
    server.start()
    assert server.ask(bo)[0] == 404
    play([pages[0], new_page(new)])

    assert "A bot made" in server.review(new) and "A bot made" not in server.review(ann)
    people = json.loads((only_run(server) / "summary.json").read_text())["people"]
    assert [(own["verdict"]["hinted"], own["verdict"]["by_bot"] > 0) for own in people] == [(0, False), (1, True)]
    assert sum(line.get("bot", False) for line in saved_lines(server)) in range(4, 8)
    assert "that a bot made in this seat" in server.ask(f"{server.home}report?run={only_run(server).name}")[1]


def test_an_error_on_the_hosts_form_keeps_the_deck(server, new_page):
    host = new_page(server.link + "?game=solo")
    assert not host.is_checked("[name=hints]")
    host.fill("[name=name0]", "Ann")
    host.get_by_text("House rules").tap()
    host.fill("[name=rules]", "hand_sise = 2")
    foods = "".join(f"\nmy food {food},{10 + 7 * food},{food % 7},{food % 5},{food % 3}" for food in range(20))
    content = ("name,calorie,protein,carbohydrate,fiber" + foods).encode()
    host.set_input_files("[name=deck]", {"name": "mine.csv", "mimeType": "text/csv", "buffer": content})
    host.get_by_text("Open the table").tap()
    host.get_by_text('did you mean "hand_size"').wait_for()
    host.fill("[name=rules]", "hand_size = 2")
    host.get_by_text("Open the table").tap()
    host.get_by_text("Sit down as Ann").wait_for()
    assert "my food 19" in (only_run(server) / "deck.csv").read_text()


def test_a_card_that_is_not_allowed_says_why(server, new_page):
    (link,) = server.open("tricks", ["heuristic", "person", "heuristic", "heuristic"], rules="slough=0", seed=1)
    page = new_page(link)
    page.locator(".barred").first.tap()
    assert page.inner_text(".guide").startswith("You must follow suit, with one of your ")
    assert "Penalty points: tricks 5 each" in page.inner_text(".stakes")
    assert sum("move" in line for line in saved_lines(server)) == 1


@pytest.mark.parametrize(
    ("players", "fields", "moves"),
    [
        (8, {"hand": "all"}, 3),
        (8, {"hand": "solitaire"}, 3),
        (6, {"hand": "solitaire"}, 3),
        (3, {"preset": "three-players"}, 3),
        (8, {"preset": "dealers-choice"}, 4),
        (3, {"preset": "canadian-12"}, 2),
        *[(4, {"preset": preset}, 4) for preset in ["hearts", "barbu", "king", "trex"]],
    ],
)
def test_the_table_fits_a_phone(server, new_page, players, fields, moves):
    (link,) = server.open("tricks", ["person", *["heuristic"] * (players - 1)], hints="on", seed=1, **fields)
    play([new_page(link)], until=moves)
