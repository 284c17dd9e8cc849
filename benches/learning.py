"""How strong the embedded models are. All are judged on a fresh seed."""

from itertools import groupby
from statistics import mean

from harness import header, row, tournament, verdict
from strength import YARDSTICK, interval, milliseconds, minus, shown

SMALL = "learned:size=small"
# A fixed opponent, which no later model of `tricks` is trained against.
EARLIER = "learned:model=agents/models/tricks-large-1.safetensors"
SEARCH = "mc:policy=learned"
PAR = 221.25
UNSEEN_DECK = "configs/decks/foods-with-meat.csv"
# No model was trained with this profile.
UNSEEN_PROFILE = "benches/uneven.toml"
LEVELS = ["blind", "people", UNSEEN_PROFILE, "novice", "casual", "keen", "expert", "perfect"]

# Each with its seats and its games.
TABLES = {
    "--players 4": (4, 800),
    "--players 5": (5, 800),
    "--players 6": (6, 2400),
    "--players 7": (7, 1400),
    "--players 8": (8, 480),
    "--preset canadian": (4, 600),
    "--preset canadian-12": (4, 300),
    "--preset three-players": (3, 150),
    "--preset hearts": (4, 600),
    "--preset dealers-choice": (4, 600),
    "--preset barbu": (4, 300),
    "--preset king": (4, 200),
    "--preset trex": (4, 800),
}

# A game of one hand of Hearts, whose cards cost this many points in all.
ONE_HAND = "tricks --preset hearts --set end_at=1"
HEARTS_POINTS = 26


def results(table: str, agents: list[str], games: int, seed: str, column: str = "score") -> dict[str, list[float]]:
    return tournament(*table.split(), *agents, "--games", str(games), "--seed", seed, column=column).by_deal


def less_heuristic(agent: str, table: str, column: str, games: int, seed: str) -> list[float]:
    by_deal = results(table, [agent, "heuristic"], games, seed, column)
    return minus(by_deal[agent], by_deal["heuristic"])


def four_players(games: int, seed: str) -> None:
    header("One seat in `tricks`", "Against three", "Games", "Points", "Not clearly over par")
    for agent, rival, count in [
        ("learned", EARLIER, 3 * games),
        (SMALL, EARLIER, 3 * games),
        ("learned", YARDSTICK, games),
        (SEARCH, "learned", games // 8),
    ]:
        points = results("tricks", [agent, rival], count, seed)[agent]
        name = "yardsticks" if rival == YARDSTICK else f"`{rival}`"
        row(f"`{agent}`", name, f"{count:,}", shown(points), verdict(interval(points)[1] <= PAR))


def times(_: int, seed: str) -> None:
    header("One seat in `tricks`", "Milliseconds a game")
    for agent in [SMALL, "learned", SEARCH]:
        row(f"`{agent}`", f"{milliseconds(agent, seed):.3g}")


def against_mc(_: int, seed: str) -> None:
    header("`tricks`", "Games", "`learned` less `mc`, in half of the seats each", "Clearly ahead")
    for flags, (seats, games) in TABLES.items():
        by_deal = results(f"tricks {flags}", (["learned", "mc"] * seats)[:seats], games, seed)
        lead = minus(by_deal["learned"], by_deal["mc"])
        row(f"`{flags}`", f"{games:,}", shown(lead), verdict(interval(lead)[2] < 0))


def moon_rate(label: str, agents: list[str], prize: int, games: int, seed: str) -> str:
    """The percentage of hands in which the agent with this label shoots a moon that costs the others this prize."""
    flags = f"{ONE_HAND} --set moon.others={prize} --games {games} --seed {seed}".split()
    by_deal: dict[str, list[float]] = {}
    for (deal, _), seats in groupby(tournament(*flags, *agents, column="score").rows, lambda r: (r["deal"], r["game"])):
        scores = [(seat["agent"], int(seat["score"])) for seat in seats]
        is_moon = sum(score for _, score in scores) != HEARTS_POINTS
        by_deal.setdefault(deal, []).append(100.0 * (is_moon and (label, 0) in scores))
    return shown([mean(deal) for deal in by_deal.values()])


def moons(games: int, seed: str) -> None:
    header("A moon costs the others", "Moons of one `learned` among `heuristic`, %", "Moons at a table of `learned`, %")
    for prize in [1, 13, 26, 52]:
        tables = [["learned", "heuristic"], ["learned"]]
        row(str(prize), *(moon_rate("learned", agents, prize, games, seed) for agents in tables))
    header("Against three", "Hands in which one `heuristic` shoots the moon, %")
    for defender in ["heuristic", f"{EARLIER},any_rules=true", SMALL, "learned"]:
        row(
            f"`{defender}`", moon_rate("shooter", ["heuristic:label=shooter", defender], HEARTS_POINTS, 5 * games, seed)
        )


def master(games: int, seed: str) -> None:
    header("Less `heuristic`, in % of the wins of `master`", "`learned`", f"`{SMALL}`", "Not clearly behind")
    tables = [f"--knowledge {level}" for level in LEVELS] + [f"--players {players}" for players in [2, 3, 5]]
    for flags in [*tables, "--set talk=true", f"--deck {UNSEEN_DECK}"]:
        wins = [less_heuristic(agent, f"master {flags}", "win", 2 * games, seed) for agent in ["learned", SMALL]]
        leads = [[100 * win for win in own] for own in wins]
        row(f"`{flags}`", *map(shown, leads), verdict(all(interval(lead)[2] >= 0 for lead in leads)))


def solo(games: int, seed: str) -> None:
    header(
        "`learned` less `heuristic`, in `solo`'s score", "Default deck", "Unseen deck with meat", "Not clearly behind"
    )
    for level in LEVELS:
        tables = [f"solo --knowledge {level}", f"solo --knowledge {level} --deck {UNSEEN_DECK}"]
        leads = [less_heuristic("learned", table, "score", 5 * games, seed) for table in tables]
        row(f"`{level}`", *(shown(lead, 2) for lead in leads), verdict(all(interval(lead)[2] >= 0 for lead in leads)))


PARTS = {part.__name__: part for part in [four_players, times, against_mc, moons, master, solo]}


def report(games: int, seed: int, only: str | None) -> None:
    print(f"Seed {seed}")
    for name in [only] if only else PARTS:
        PARTS[name](games, str(seed))
