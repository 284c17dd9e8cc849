"""A bot written against protocol 1, for program.sh. It is never edited, only added to.

It fails unless each request has every field that the release sent. The request's seed picks its move.
"""

import json
import sys

VIEWS = {
    "tricks": "hand hands first phase cards sloughed received played trick plays passes counts scores points",
    "master": "phase scales hands scores sigmas start offered objective claims plays piles rounds shown",
    "solo": "phase scales nutrient hand row chosen pile score sigma",
}
RULES = {
    "tricks": "slough slough_in_solitaire must_follow_suit last_trick_adds twin_wins hands points removed places",
    "master": "win_at tie talk objectives",
    "solo": "count_start placement allow_equal nutrient",
}
NUTRIENTS = "calorie protein carbohydrate fiber"


def has(record, fields):
    assert set(fields.split()) <= set(record), f"{list(record)} lacks one of: {fields}"


def names(foods):
    return {food["name"] for food in foods}


def tricks(view, seat, legal):
    assert view["phase"] in ["slough", "trick", "solitaire"]
    assert view["hand"] in view["hands"]
    assert legal <= set(view["cards"])
    assert [card for _, card in view["plays"]] == view["played"]
    assert set(view["trick"]) <= set(view["played"])
    assert sum(hand[seat] for hand in view["points"]) == view["scores"][seat]


def master(view, seat, legal):
    own = view["hands"][seat]
    left = view["hands"][(seat + 1) % len(view["hands"])]
    has(own[0]["guesses"], NUTRIENTS)
    has(left[0]["values"], NUTRIENTS)
    has(view["scales"]["fiber"], "floor sorted")
    has(view["piles"][0], "top size")
    moves = {
        "objective": set(view["offered"]),
        "claim": names(left) | {"silent"},
        "play": names(own),
        "draw": {"0", "1"},
    }
    assert legal == moves[view["phase"]]


def solo(view, seat, legal):
    has(view["row"][0]["values"], NUTRIENTS)
    moves = {
        "nutrient": set(NUTRIENTS.split()),
        "food": names(view["hand"]),
        "gap": {str(gap) for gap in range(len(view["row"]) + 1)},
    }
    assert legal == moves[view["phase"]]


for line in sys.stdin:
    request = json.loads(line)
    has(request, "protocol game players seat rules legal seed view")
    assert request["protocol"] == 1
    game = request["game"]
    has(request["view"], VIEWS[game])
    has(request["rules"], RULES[game])
    legal = request["legal"]
    {"tricks": tricks, "master": master, "solo": solo}[game](request["view"], request["seat"], set(legal))
    print(legal[request["seed"] % len(legal)], flush=True)
