"""How strong the embedded models are. All are judged on a fresh seed."""

from statistics import mean

from harness import header, row, tournament, verdict
from strength import YARDSTICK, interval, milliseconds, minus, shown

SMALL = "learned:size=small"
# The model of the first release, a fixed opponent that no later model is trained against.
FIRST = "learned:model=agents/models/tricks.safetensors"
SEARCH = "mc:policy=learned"
PAR = 221.25
UNSEEN_DECK = "configs/decks/foods-with-meat.csv"
LEVELS = ["blind", "people", "novice", "casual", "keen", "expert", "perfect"]

# Each with its seats and its games.
TABLES = {
    "--players 5": (5, 1000),
    "--players 6": (6, 1000),
    "--players 7": (7, 1000),
    "--players 8": (8, 1000),
    "--preset canadian": (4, 1000),
    "--preset canadian-12": (4, 600),
    "--preset three-players": (3, 600),
    "--preset hearts": (4, 600),
}


def results(table: str, agents: list[str], games: int, seed: str, column: str = "score") -> dict[str, list[float]]:
    return tournament(*table.split(), *agents, "--games", str(games), "--seed", seed, column=column).by_deal


def less_heuristic(agent: str, table: str, column: str, games: int, seed: str) -> list[float]:
    by_deal = results(table, [agent, "heuristic"], games, seed, column)
    return minus(by_deal[agent], by_deal["heuristic"])


def four_players(games: int, seed: str) -> None:
    header("One seat in `tricks`", "Against three", "Games", "Points", "Target", "")
    for agent, rival, count, most in [("learned", FIRST, 2 * games, 200), ("learned", YARDSTICK, games, 110)]:
        points = results("tricks", [agent, rival], count, seed)[agent]
        name = "yardsticks" if rival == YARDSTICK else f"`{rival}`"
        row(f"`{agent}`", name, f"{count:,}", shown(points), f"{most} or less", verdict(mean(points) <= most))
    points = results("tricks", [SMALL, FIRST], 3 * games, seed)[SMALL]
    level = verdict(interval(points)[1] <= PAR)
    row(f"`{SMALL}`", f"`{FIRST}`", f"{3 * games:,}", shown(points), "not clearly over par", level)


def search(games: int, seed: str) -> None:
    header("One seat in `tricks`", "Against three", "Games", "Points", "Target", "")
    points = results("tricks", [SEARCH, "learned"], games // 2, seed)[SEARCH]
    ahead = verdict(interval(points)[2] < PAR)
    row(f"`{SEARCH}`", "`learned`", f"{games // 2:,}", shown(points), "clearly under par", ahead)


def times(_: int, seed: str) -> None:
    header("One seat in `tricks`", "Milliseconds a game", "Target", "")
    for agent, most in [(FIRST, None), (SMALL, None), ("learned", 1), (SEARCH, 500)]:
        taken = milliseconds(agent, seed)
        row(f"`{agent}`", f"{taken:.3g}", *((f"{most} or less", verdict(taken <= most)) if most else ("", "")))


def less_mc(flags: str, agents: list[str], games: int, seed: str) -> list[float]:
    by_deal = results(f"tricks {flags}", agents, games, seed)
    return minus(by_deal["learned"], by_deal["mc"])


def other_tables(_: int, seed: str) -> None:
    header("`tricks`", "Games", "`learned` less `mc`, in half of the seats each", "Clearly ahead")
    for flags, (seats, games) in TABLES.items():
        lead = less_mc(flags, (["learned", "mc"] * seats)[:seats], games, seed)
        row(f"`{flags}`", f"{games:,}", shown(lead), verdict(interval(lead)[2] < 0))


def among_heuristics(_: int, seed: str) -> None:
    """This suits `mc`, which supposes that the other seats play as `heuristic` does."""
    header("One seat each, among `heuristic`", "`learned` less `mc`", f"`{SMALL}` less `heuristic`")
    for flags, (_, games) in TABLES.items():
        lead = less_mc(flags, ["learned", "mc", "heuristic"], games, seed)
        small = less_heuristic(SMALL, f"tricks {flags}", "score", 4 * games, seed) if "--players" in flags else None
        row(f"`{flags}`", shown(lead), shown(small) if small else "")


def master(games: int, seed: str) -> None:
    """Each has one seat among `heuristic`, on the same deals."""
    header("Wins in `master`, %", "`learned`", "`mc`", "Difference", "Not clearly behind")
    for players in range(2, 6):
        table = f"master --knowledge casual --players {players}"
        own, theirs = (
            [100 * win for win in results(table, [agent, "heuristic"], games // 2, seed, "win")[agent]]
            for agent in ["learned", "mc"]
        )
        lead = minus(own, theirs)
        row(
            f"{players} players",
            f"{mean(own):.1f}",
            f"{mean(theirs):.1f}",
            shown(lead),
            verdict(interval(lead)[2] >= 0),
        )

    header("`learned` less `heuristic`, in % of the wins", "Default deck", "Unseen deck with meat", "Clearly ahead")
    for flags in [*(f"--players {players}" for players in range(2, 6)), "--set talk=true"]:
        tables = [f"master --knowledge casual {flags} {deck}" for deck in ["", f"--deck {UNSEEN_DECK}"]]
        leads = [[100 * win for win in less_heuristic("learned", table, "win", 3 * games, seed)] for table in tables]
        row(f"`{flags}`", *map(shown, leads), verdict(all(interval(lead)[1] > 0 for lead in leads)))


def solo(games: int, seed: str) -> None:
    header(
        "`learned` less `heuristic`, in `solo`'s score", "Default deck", "Unseen deck with meat", "Not clearly behind"
    )
    for level in LEVELS:
        tables = [f"solo --knowledge {level}", f"solo --knowledge {level} --deck {UNSEEN_DECK}"]
        leads = [less_heuristic("learned", table, "score", 5 * games, seed) for table in tables]
        row(f"`{level}`", *(shown(lead, 2) for lead in leads), verdict(all(interval(lead)[2] >= 0 for lead in leads)))


PARTS = {part.__name__: part for part in [four_players, search, times, other_tables, among_heuristics, master, solo]}


def report(games: int, seed: int, only: str | None) -> None:
    print(f"Seed {seed}")
    for name in [only] if only else PARTS:
        PARTS[name](games, str(seed))
