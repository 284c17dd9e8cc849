"""Positions as people write them down."""

import pickle
import random

import numpy as np
import pytest
import saladsim

DEALT = "4C 5C 7C 6D 7D TD 6H 8H 9H 4S 7S JS QS"
QUEENS = {"game": "tricks", "players": 4, "hand": "no_queens", "first": 2, "seat": 0, "dealt": DEALT}
PLAYED = {**QUEENS, "sloughed": "TD 9H 8H", "received": "AS KH 2D", "plays": "5S 6S"}


def written(view, seat, dealt):
    """What a seat would write of its view."""
    plays = list(view["played"])
    for _, laid in reversed(view["passes"]):
        plays.insert(laid, "pass")
    keys = {key: view[key] for key in ["hand", "hand_number", "first", "sloughed", "received"]}
    scores = [total - taken for total, taken in zip(view["scores"], view["taken"], strict=True)]
    return {**keys, "seat": seat, "dealt": dealt, "plays": plays, "scores": scores}


@pytest.mark.parametrize("rules", [{}, {"players": 8}, {"preset": "hearts"}, {"preset": "canadian-12", "players": 5}])
def test_every_position_of_a_game_of_tricks_loads_as_it_was(rules):
    game = saladsim.Game("tricks", **rules)
    rng = random.Random(1)
    state = game.start(seed=1)
    dealt = {}
    while state.turn is not None:
        view = state.view()
        if view["hand_number"] not in dealt:
            dealt[view["hand_number"]] = [state.view(seat)["cards"] for seat in range(game.players)]
        position = written(view, state.turn, dealt[view["hand_number"]][state.turn])
        if rules.get("preset") == "hearts" and view["plays"]:
            position["first"] = view["first"] = view["declarer"] = view["plays"][0][0]
        loaded = game.load(position, seed=rng.randrange(100))
        assert (loaded.turn, loaded.legal_actions()) == (state.turn, state.legal_actions())
        assert loaded.view() | {"points": None} == view | {"points": None}
        assert "preset" in rules or np.array_equal(loaded.observation(), state.observation())
        state.play(rng.choice(state.legal_actions()))


def test_cards_are_read_as_people_type_them():
    game = saladsim.Game("tricks")
    state = game.load(PLAYED)
    assert [game.action_name(action) for action in state.legal_actions()] == ["4S", "7S", "JS", "QS", "AS"]
    typed = {"hand": "No_Queens", "dealt": DEALT.lower().split(), "sloughed": "10d, 9♥; 8h", "plays": " 5s\n6♠ "}
    assert game.load(PLAYED | typed).view() == state.view() == pickle.loads(pickle.dumps(state)).view()
    assert game.load(PLAYED | {"first": 3, "plays": "5S"}).view()["plays"] == [[3, "5S"]]
    assert game.load(QUEENS).view()["phase"] == "slough"
    assert game.load(QUEENS | {"rules": {"slough": 0}, "plays": "5S 6S"}).turn == 0


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"dealt": DEALT.replace("5C", "4C")}, "dealt: 4C is listed more often"),
        ({"dealt": "4C"}, "dealt has 1 cards"),
        ({"dealt": DEALT.replace("5C", "1C")}, '"1C" is not a card'),
        ({"sloughed": "TD 9H AH"}, "sloughed: AH"),
        ({"received": "AS KH QS"}, "received: QS"),
        ({"received": "AS"}, "received has 1 cards"),
        ({"plays": "5S 5S"}, "5S falls to seat 3"),
        ({"plays": "5S QS"}, "QS falls to seat 3"),
        ({"plays": "5S 6S KS"}, "KS falls to seat 0, which does not hold it"),
        ({"plays": "5S 6S 4C"}, "do not let seat 0 play 4C"),
        ({"plays": "KS 2C 4S 2S 5S 6S"}, "6S falls to seat 3, which has shown"),
        ({"plays": "TD"}, "TD was sloughed to seat 1"),
        ({"first": 0, "plays": "4C 8H 2H 3H"}, "no seat can still hold 2C"),
        ({"plays": "pass"}, "only the solitaire hand"),
        ({"hand": "solitaire", "plays": "9C"}, "9C does not fit"),
        ({"hand": "no_queen"}, 'did you mean "no_queens"'),
        ({"hand_number": 0}, "is the hand no_tricks"),
        ({"seat": 4}, "seat is from 0 to 3"),
        ({"scores": [1, 2]}, "scores has 2 numbers"),
        ({"scores": [2**31 - 1] * 4}, "is not from"),
        ({"play": ""}, 'did you mean "plays"'),
        ({"game": "solo"}, "the position is of solo"),
        ({"players": 5}, "the position has players = 5"),
    ],
)
def test_an_impossible_position_is_refused(keys, message):
    with pytest.raises(ValueError, match=message):
        saladsim.Game("tricks", players=4).load(PLAYED | keys)


def test_no_position_is_a_bug():
    rng = random.Random(1)
    games = [saladsim.Game("tricks", **rules) for rules in [{}, {"players": 8}, {"preset": "hearts"}]]
    loaded = 0
    for _ in range(3000):
        game = rng.choice(games)
        start = game.start(rng.randrange(100))
        dealt = start.view(0)["cards"]
        hand = rng.choice(start.view(0)["hands"])
        plays = rng.choices([*game.action_names, *dealt, "pass", "2C", "8H"], k=rng.randrange(6))
        position = {"sloughed": dealt[:3], "received": start.view(1)["cards"][:3], "first": rng.randrange(4)}
        try:
            state = game.load({**position, "hand": hand, "seat": 0, "dealt": dealt, "plays": plays})
        except ValueError:
            continue
        loaded += 1
        while state.turn is not None:
            state.play(state.legal_actions()[-1])
    assert loaded > 300


def without_guesses(value):
    if isinstance(value, dict):
        return {key: without_guesses(own) for key, own in value.items() if key not in ["guesses", "estimates"]}
    return [without_guesses(own) for own in value] if isinstance(value, list) else value


@pytest.mark.parametrize("rules", [{"players": 3, "talk": True}, {"players": 5, "win_at": 12, "simultaneous": True}])
def test_every_position_of_a_game_of_master_loads_as_it_was(rules):
    game = saladsim.Game("master", **rules)
    rng = random.Random(1)
    state = game.start(seed=1)
    hands = [[food["name"].upper() for food in hand] for hand in state.view()["hands"]]
    position = {"hands": hands, "tops": [], "objectives": [], "moves": []}
    showing = []
    offered = 0
    while state.turn is not None:
        view = state.view()
        tops = [pile["top"]["name"] for pile in view["piles"]]
        position["tops"] += [top for top in tops if top not in showing]
        position["objectives"] += view["offered"][offered:]
        showing, offered = tops, len(view["offered"])
        assert without_guesses(game.load(position).view()) == without_guesses(view)
        action = rng.choice(state.legal_actions())
        position["moves"].append(state.move_name(action))
        state.play(action)
    for keys, message in [
        ({"tops": position["tops"][:3]}, "tops lacks the new top"),
        ({"tops": [hands[0][0]]}, "already out"),
        ({"moves": ["most"]}, "move 1: unknown objective of seat 0"),
        ({"hands": [hands[0]] * game.players}, "is listed twice"),
        ({"hands": [["gravel"] * 3] * game.players}, 'no food "gravel"'),
        ({"moves": [], "tops": position["tops"][:2]}, "these moves turn up 3"),
    ]:
        with pytest.raises(ValueError, match=message):
            game.load(position | keys)


def test_every_position_of_a_game_of_solo_loads_as_it_was():
    game = saladsim.Game("solo", knowledge="perfect")
    agent = saladsim.Agent("heuristic")
    state = game.start(seed=1)
    while state.turn is not None:
        view = state.view()
        position = {key: [food["name"] for food in view[key]] for key in ["row", "hand"]}
        position |= {"nutrient": view["nutrient"], "chosen": view["chosen"] and view["chosen"]["name"]}
        assert game.load(position).view() == view
        state.play(agent.act(state))
    assert state.scores == [60]
    with pytest.raises(ValueError, match="cannot lie left of"):
        game.load(position | {"row": position["row"][::-1]})
    with pytest.raises(ValueError, match="give the nutrient"):
        game.load(position | {"nutrient": None})
