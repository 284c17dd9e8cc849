"""The types of the keywords, for editors and type checkers. `salad rules GAME` says what each rule key means."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypedDict

File = str | PathLike[str]
Level = File | float
# One number for the learner's own seat, or a number for each seat.
Handicap = int | Sequence[int] | None
# The values to try for each key, or the command line's text, such as "slough=0,3".
Vary = Mapping[str, Iterable[Any]] | str | Sequence[str]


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


class SeatsKeywords(GameKeywords, total=False):
    """The keywords of `saladsim.env`."""

    reward: Literal["win"] | None
    handicap: Handicap
    random_rules: bool
    render_mode: str | None
    on_illegal: Literal["raise", "first"]


class TrainKeywords(PlayKeywords, total=False):
    """The flags of `salad train`."""

    minutes: float
    steps: int | str
    method: str
    random_rules: bool
    goal: str
    init: File
    opponent: str | Sequence[str]
    eval_opponent: str
    vary: Vary
    decks: str
    width: int
    worlds: int
    playouts: str
    learning_rate: float
    entropy: float
    device: str


class CheckKeywords(GameKeywords, total=False):
    games: int | str
    threads: int


class RunKeywords(PlayKeywords, total=False):
    out: File | None
    log: File | None
    no_csv: bool
    figures: str
    ladder: str
    shard: str


class CompareKeywords(RunKeywords, total=False):
    metric: str
    margin: float


class SweepKeywords(RunKeywords, total=False):
    second_player: bool
