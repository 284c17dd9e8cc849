"""The types of the keywords, for editors and type checkers. `salad rules GAME` says what each rule key means."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, TypedDict

File = str | PathLike[str]
Level = File | float
# One number for the learner's own seat, or a number for each seat.
Handicap = int | Sequence[int] | None


class GameKeywords(TypedDict, total=False):
    """The keywords that define a game, apart from `players`: where its rules come from, its deck, and each rule key."""

    preset: str
    config: File
    rules: Mapping[str, Any]
    set: Sequence[str]
    hand: str | Sequence[str]
    knowledge: Level | Sequence[Level]
    seed: int | None
    allow_exec: bool

    deck: File
    column: Mapping[str, str | int] | Sequence[str]
    unit: Mapping[str, str] | Sequence[str]
    sheet: str
    sample: int
    decimal: str
    encoding: str
    any_values: bool

    # tricks
    slough: int
    slough_to: Sequence[str]
    slough_in_solitaire: bool
    must_follow_suit: bool
    trumps: str | None
    must_trump: str
    must_discard: str | Sequence[str]
    last_trick_adds: bool
    twin_wins: str
    opening_lead: str | None
    safe_first_trick: bool
    unbroken: str | None
    broken_by: str
    moon: Mapping[str, int] | None
    end_at: int | None
    layout_start: str | int
    order: str
    declarer_keeps: int
    hands: Sequence[Mapping[str, Any]]
    points: Mapping[str, int]
    groups: Mapping[str, Sequence[str]]
    deck_count: Mapping[int, int] | Mapping[str, int]
    removed: Mapping[int, Sequence[str]] | Mapping[str, Sequence[str]]
    places: Mapping[int, Sequence[int]] | Mapping[str, Sequence[int]]

    # master
    win_at: int
    tie: str
    talk: bool
    objectives: Sequence[str]
    objectives_used: int | str | None
    offered: int
    next_start: str
    head_start: int | Sequence[int]
    simultaneous: bool

    # master and solo
    hand_size: int | Sequence[int]

    # solo
    nutrient: str | Sequence[str]
    count_start: bool
    placement: str
    allow_equal: bool
    titles: Sequence[int]


class TableKeywords(GameKeywords, total=False):
    players: int | None


class PlayKeywords(TableKeywords, total=False):
    games: int | str
    threads: int


class RunKeywords(PlayKeywords, total=False):
    out: File | None
    log: File | None
    no_csv: bool
    figures: str
    ladder: str
    shard: str
