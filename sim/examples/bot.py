#!/usr/bin/env python3
"""A small outside bot for all three games. docs/reference/bots.md describes the protocol.

Use: salad tournament tricks "exec:cmd=python3 sim/examples/bot.py" random
"""

import json
import math
import random
import statistics
import sys
from typing import Any

Json = dict[str, Any]
RANKS = "23456789TJQKA"
SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}


def declare(view: Json, legal: list[str]) -> str:
    """Picks the first hand that is open, makes its longest suit trumps, and starts the rows from its middle card."""
    if view["phase"] == "choose_trumps":
        return max(legal, key=lambda suit: sum(card[1] == suit[0].upper() for card in view["cards"]))
    if view["phase"] == "choose_rank":
        middle = statistics.median(RANKS.index(card[0]) for card in view["cards"])
        return min(legal, key=lambda rank: abs(RANKS.index(rank) - middle))
    return legal[0]


def strength(view: Json, card: str) -> tuple[bool, bool, int]:
    """The strongest card takes a trick: a trump beats the suit led, and that suit beats the others."""
    suit = SUITS[card[1]]
    return suit == view["trumps"], suit == view["led"], RANKS.index(card[0])


def tricks(view: Json, legal: list[str]) -> str:
    """Gets rid of high cards whenever that cannot take a trick. With trumps, it supposes that tricks are to be won."""
    if view["phase"].startswith("choose"):
        return declare(view, legal)
    cards = sorted(legal, key=lambda card: RANKS.index(card[0]))
    if view["hand"] == "solitaire":
        return max(cards, key=lambda card: abs(RANKS.index(card[0]) - RANKS.index(view["layout_start"])))
    if view["phase"] == "slough":
        return cards[-1]
    if not view["trick"]:
        return cards[-1] if view["trumps"] else cards[0]
    top = max(strength(view, card) for card in view["trick"])
    if view["trumps"]:
        return next((card for card in cards if strength(view, card) > top), cards[0])
    safe = [card for card in cards if strength(view, card) < top]
    return safe[-1] if safe else cards[0]


def level(view: Json, food: Json, nutrient: str) -> float:
    """What the seat believes of a food, on the scale of its guesses."""
    if "values" in food:
        return math.log(food["values"][nutrient] + view["scales"][nutrient]["floor"])
    return float(food["guesses"][nutrient]) if food["guesses"] else 0.0


def master(view: Json, seat: int) -> str | None:
    """Plays the food that it believes best for the objective."""
    if view["phase"] != "play":
        return None
    aim, nutrient = view["objective"].split()
    foods = sorted(view["hands"][seat], key=lambda food: level(view, food, nutrient))
    return str(foods[{"least": 0, "second": max(len(foods) - 2, 0), "most": -1}[aim]]["name"])


def solo(view: Json, legal: list[str]) -> str | None:
    """Plays the food that seems furthest from any in the row, where its guess says."""
    if view["phase"] == "nutrient":
        return None
    row = [level(view, food, view["nutrient"]) for food in view["row"]]

    def room(food: Json) -> float:
        return min(abs(level(view, food, view["nutrient"]) - other) for other in row)

    if view["phase"] == "food":
        return str(max(view["hand"], key=room)["name"])
    gap = sum(other < level(view, view["chosen"], view["nutrient"]) for other in row)
    return min(legal, key=lambda word: abs(int(word) - gap))


def choose(request: Json) -> str:
    view = request["view"]
    legal = request["legal"]
    if request["game"] == "tricks":
        return tricks(view, legal)
    choice = master(view, request["seat"]) if request["game"] == "master" else solo(view, legal)
    # Randomness that comes from the request's seed keeps a run repeatable.
    return choice or random.Random(request["seed"]).choice(legal)


if __name__ == "__main__":
    # Requests and answers are UTF-8, which Python does not use for pipes on Windows.
    for line in sys.stdin.buffer:
        sys.stdout.buffer.write(f"{choose(json.loads(line))}\n".encode())
        sys.stdout.flush()
