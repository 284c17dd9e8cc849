"""Whole games in Chromium, by touch and by keyboard."""

import csv
import json
import re
import time

import pytest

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
    host = new_page(server.home)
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

    pages[0].get_by_text("Review your game").tap()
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
    assert "on the same cards" in host.locator(".findings").inner_text()
    assert_sound(host)


@pytest.mark.parametrize("phone", [True, False])
def test_salad_master_with_claims(server, new_page, phone):
    (link,) = server.open("master", ["person", "mc", "naive"], rules="talk = true", hints="on", name0=HOSTILE)
    page = new_page(link, phone)
    page.get_by_text("Hint").click()
    page.wait_for_selector("#hint .values")
    assert page.locator(".own .value").count() == 0 and page.locator(".seat:not(.own) .value").count() == 24
    play([page], keys=not phone)
    assert "You tell mc to play" in page.inner_text("#log")
    scores = json.loads(server.salad("replay", only_run(server), "0", "--json"))["scores"]
    assert [stars.count("★") for stars in page.locator(".score").all_inner_texts()] == scores
    page.get_by_text("Review your game").click()
    page.get_by_text("with the same cards").wait_for()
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
    page = new_page(link)
    page.select_option("#pace", "1")
    page.locator(MOVES).first.tap()
    for cards in [1, 2, 3, 4]:
        page.wait_for_function("cards => document.querySelectorAll('.spot .card').length == cards", arg=cards)


def test_the_host_steps_through_a_run(server, new_page):
    server.salad("tournament", "tricks", "heuristic", "random", "--hand", "all", "--games", "8", "--out", "runs/a & b")
    explained = json.loads(server.salad("replay", "runs/a & b", "3", "--explain", "--json"))["explain"]["decisions"]
    page = new_page(server.home, phone=False)
    page.get_by_role("button", name="Games").click()
    page.fill("input.short[name=game]", "3")
    page.get_by_role("button", name="Go").click()
    page.get_by_role("heading", name="Game 3 of a & b").wait_for()
    page.keyboard.press("ArrowRight")
    page.get_by_text("Move 2 of").wait_for()
    shown = [float(value) for value in page.locator(".values td:not(.reason)").all_inner_texts()]
    assert shown == pytest.approx([move["value"] for move in explained[1]["moves"]], abs=0.051)
    assert_sound(page)
