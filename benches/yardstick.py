#!/usr/bin/env python3
"""A frozen rule-based player of `tricks`, for the default rules and one deck.

Use: salad tournament tricks AGENT "exec:cmd=python3 benches/yardstick.py"
Against three random players it averages -52 points a 4-player game.
"""

import json
import sys
from collections.abc import Iterable
from typing import Any

RANK = {r + s: i for i, r in enumerate("23456789TJQKA") for s in "CDHS"}
EIGHT = RANK["8C"]


def by_suit(cards: Iterable[str]) -> dict[str, int]:
    """Each suit's cards, as a mask of ranks."""
    masks = dict.fromkeys("CDHS", 0)
    for card in cards:
        masks[card[1]] |= 1 << RANK[card]
    return masks


class Position:
    """One seat's view, with the counts that the rules of thumb use."""

    def __init__(self, view: dict[str, Any]) -> None:
        self.hand: str = view["hand"]
        self.cards: list[str] = view["cards"]
        self.held = by_suit(self.cards)
        played = by_suit(view["played"])
        self.unseen = {s: 0x1FFF & ~self.held[s] & ~played[s] for s in "CDHS"}

    def cost(self, card: str) -> int:
        return (
            5 * (card[1] == "H" and self.hand in ("no_hearts", "all"))
            + 25 * (card[0] == "Q" and self.hand in ("no_queens", "all"))
            + 50 * (card[0] == "K" and self.hand in ("no_kings", "all"))
        )

    def lower(self, card: str) -> int:
        return (self.unseen[card[1]] & ((1 << RANK[card]) - 1)).bit_count()

    def higher(self, card: str) -> int:
        return (self.unseen[card[1]] >> RANK[card]).bit_count()

    def length(self, card: str) -> int:
        return self.held[card[1]].bit_count()

    def danger(self, card: str) -> int:
        return self.cost(card) + 4 * self.lower(card) - 2 * self.higher(card) - 2 * self.length(card)

    def lead_risk(self, card: str) -> int:
        return 8 * self.lower(card) + 200 * (self.higher(card) == 0) + self.cost(card) + self.length(card)

    def opening_gain(self, card: str) -> int:
        """Favours solitaire cards that free this seat's far cards and few of the others'."""
        rank = RANK[card]
        steps = (RANK[c] - rank for c in self.cards if c[1] == card[1])
        own = sum(abs(step) for step in steps if step * (rank - EIGHT) >= 0)
        return 3 * own - (rank <= EIGHT) * self.lower(card) - (rank >= EIGHT) * self.higher(card)


def choose(request: dict[str, Any]) -> str:
    view = request["view"]
    legal: list[str] = sorted(request["legal"], key=lambda c: (c[1], RANK[c]), reverse=True)
    at = Position(view)
    trick = view["trick"]
    sloughing = view["phase"] == "slough"
    if at.hand == "solitaire":
        return max(legal, key=(lambda c: abs(RANK[c] - EIGHT)) if sloughing else at.opening_gain)
    tricks_are_free = at.hand == "last_trick" and len(at.cards) > 3
    if sloughing or tricks_are_free or (trick and legal[0][1] != trick[0][1]):
        return max(legal, key=at.danger)
    if not trick:
        return min(legal, key=at.lead_risk)

    winning = max(RANK[c] for c in trick if c[1] == trick[0][1])
    ducks = [c for c in legal if RANK[c] < winning]
    last = len(trick) == request["players"] - 1
    may_take = last and at.hand in ("no_hearts", "no_queens", "no_kings") and not any(map(at.cost, trick + ducks))
    if ducks and not may_take:
        return ducks[0]
    return max(legal, key=lambda c: (RANK[c] if last else -RANK[c]) - at.cost(c))


if __name__ == "__main__":
    for line in sys.stdin:
        print(choose(json.loads(line)), flush=True)
