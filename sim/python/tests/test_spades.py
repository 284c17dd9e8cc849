"""Trumps beside OpenSpiel's `spades`, which was written by other people.

OpenSpiel's game differs from ours in three ways. Its seats bid before they play, but no bid changes the legal cards.
It scores partnerships by their bids, so of the last trick it tells only which partnership took it.
And although the usual rules let spades be led once one has been played, OpenSpiel never marks them as broken, so a seat
leads a spade only when it holds nothing else. That is our `broken_by = "never"`.
"""

import random

import pyspiel
import pytest
import saladsim

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

SPADES = {
    "trumps": "spades",
    "unbroken": "spades",
    "broken_by": "never",
    "slough": 0,
    "hands": [{"name": "spades", "counts": ["trick"], "points": {"trick": 1}}],
}
SUITS = ["clubs", "diamonds", "hearts", "spades"]
THEIR_GAME = pyspiel.load_game("spades")
# Both engines number a card as 13 times its suit plus its rank. OpenSpiel's bid of `n` tricks is the action 52 + n.
FIRST_BID = 52


def their_start(ours, to_theirs):
    """OpenSpiel's game with the same cards. Every seat has bid one trick."""
    theirs = THEIR_GAME.new_initial_state()
    held = ours.game.observation_parts["held"]
    for cards in zip(*(ours.observation(seat)[held].nonzero()[0] for seat in range(4)), strict=True):
        for card in cards:
            theirs.apply_action(to_theirs[card])
    for _ in range(4):
        theirs.apply_action(FIRST_BID + 1)
    return theirs


def their_score(tricks):
    """What OpenSpiel pays a partnership that bid two tricks. Each further trick is a point, but ten cost 100."""
    return -20 if tricks < 2 else 20 + (tricks - 2) - 100 * ((tricks - 2) // 10)


def compare(rules, deals, trumps="spades"):
    """Plays the same random cards in both engines. Returns how many tricks a trump took from the suit that was led."""
    game = saladsim.Game("tricks", **rules)
    # Spades are always trumps there, so our trumps and our spades change places.
    swap = {SUITS.index(trumps): 3, 3: SUITS.index(trumps)}
    to_theirs = [13 * swap.get(card // 13, card // 13) + card % 13 for card in range(52)]
    rng = random.Random(1)
    ruffs = 0
    for deal in range(deals):
        ours = game.start(seed=1, deal=deal)
        if rules["trumps"] == "choose":
            ours.play(game.action_names.index(f"trumps {trumps}"))
        theirs = their_start(ours, to_theirs)
        for _ in range(13):
            before = ours.scores
            suits = []
            for _ in range(4):
                legal = ours.legal_actions()
                assert ours.turn == theirs.current_player(), "the seat to move"
                assert sorted(to_theirs[card] for card in legal) == theirs.legal_actions(), "the legal cards"
                card = rng.choice(legal)
                ours.play(card)
                theirs.apply_action(to_theirs[card])
                suits.append(SUITS[card // 13])
            taker = [now - then for now, then in zip(ours.scores, before, strict=True)].index(1)
            assert theirs.is_terminal() or taker == theirs.current_player(), "the taker"
            ruffs += suits[0] != trumps and trumps in suits
        assert ours.turn is None and theirs.is_terminal()
        # Nobody leads after the last trick, so only the scores tell which partnership took it.
        assert theirs.returns()[:2] == [their_score(sum(ours.scores[side::2])) for side in range(2)], "the scores"
    return ruffs


def test_fixed_trumps_are_openspiels_spades():
    assert compare(SPADES, deals=500) > 1000


@pytest.mark.parametrize("trumps", SUITS)
def test_so_are_the_trumps_that_a_declarer_names(trumps):
    assert compare({**SPADES, "trumps": "choose", "unbroken": trumps}, deals=50, trumps=trumps) > 100


@pytest.mark.parametrize(
    ("change", "differs"),
    [
        ({"trumps": None}, "the taker"),
        ({"trumps": "hearts"}, "the taker"),
        ({"must_trump": "void"}, "the legal cards"),
        ({"must_discard": ["hearts"]}, "the legal cards"),
        ({"broken_by": "suit"}, "the legal cards"),
    ],
)
def test_the_comparison_fails_under_other_rules(change, differs):
    with pytest.raises(AssertionError, match=f"^{differs}"):
        compare({**SPADES, **change}, deals=20)
