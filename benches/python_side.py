"""The Python package beside OpenSpiel's, on one core, and Dask beside local threads."""

import random
import tempfile
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pyspiel
import saladsim
from distributed import Client
from harness import header, row, verdict
from numpy.typing import NDArray
from open_spiel.python import rl_environment
from speed import pairs

SECONDS = 0.5
DASK_SECONDS = 60
DASK_PAIRS = 3


def rate(step: Callable[[], int]) -> Callable[[], float]:
    """`step` makes some steps, and says how many."""

    def timed() -> float:
        began = time.perf_counter()
        steps = 0
        while time.perf_counter() - began < SECONDS:
            steps += step()
        return steps / (time.perf_counter() - began)

    return timed


def peer() -> Callable[[], float]:
    env = rl_environment.Environment("hearts")

    def episode() -> int:
        now = env.reset()
        steps = 0
        while not now.last():
            now = env.step([random.choice(now.observations["legal_actions"][now.observations["current_player"]])])
            steps += 1
        return steps

    return rate(episode)


def aec() -> Callable[[], float]:
    env = saladsim.env("tricks")

    def episode() -> int:
        env.reset()
        steps = 0
        for _ in env.agent_iter():
            observation, _, over, *_ = env.last()
            env.step(None if over else random.choice(observation["action_mask"].nonzero()[0]))
            steps += not over
        return steps

    return rate(episode)


def first_legal(_: object, masks: NDArray[np.bool_]) -> object:
    return masks.argmax(axis=1)


def vector(opponent: str | saladsim.Policy | None, **options: Any) -> Callable[[], float]:
    env = saladsim.SaladVectorEnv("tricks", 1024, opponent=opponent, threads=1, **options)
    env.reset(seed=1)
    noise = np.random.default_rng(1).integers(1, 256, (64, *env.action_masks().shape), np.uint8)

    def step() -> int:
        env.step((env.action_masks() * noise[random.randrange(len(noise))]).argmax(axis=1))
        return env.num_envs

    return rate(step)


def clones(state: Any) -> Callable[[], float]:
    def some() -> int:
        for _ in range(1000):
            state.clone()
        return 1000

    return rate(some)


def states(rounds: int) -> None:
    """Both play a hand of Hearts, from just after the deal."""
    ours = saladsim.Game("tricks", preset="hearts", end_at=None).start(seed=1)
    theirs = pyspiel.load_game("hearts").new_initial_state()
    # Passing to the left, as ours does.
    theirs.apply_action(1)
    while theirs.is_chance_node():
        theirs.apply_action(random.choice(theirs.legal_actions()))

    def our_playout() -> int:
        state = ours.clone()
        while state.turn is not None:
            state.play(random.choice(state.legal_actions()))
        return 1

    def their_playout() -> int:
        state = theirs.clone()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
        return 1

    header("A hand of Hearts, one core", "A second", "The peer's", "Times the peer", "Target", "")
    for name, other, own in [
        ("`State.clone()`", clones(theirs), clones(ours)),
        ("A random playout", rate(their_playout), rate(our_playout)),
    ]:
        peers, speed, ratio = pairs(rounds, other, own)
        row(name, f"{speed:,.0f}", f"{peers:,.0f}", f"{ratio:.1f}", "1", verdict(ratio >= 1))


def seconds(games: int, client: "Client | None") -> float:
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        saladsim.tournament("tricks", "learned", "heuristic", games=games, seed=1, threads=2, out=folder, client=client)
        return time.perf_counter() - began


def environments(rounds: int) -> None:
    header("`tricks`, one core", "Steps a second", "The peer's", "Times the peer", "Target", "")
    for name, figure, target in [
        ("The vector environment, every seat", vector(None), 600),
        ("The same, with `copy=False`", vector(None, copy=False), 600),
        ("The vector environment, against three `heuristic`", vector("heuristic"), 400),
        ("The AEC environment", aec(), 10),
    ]:
        theirs, speed, ratio = pairs(rounds, peer(), figure)
        row(name, f"{speed:,.0f}", f"{theirs:,.0f}", f"{ratio:,.1f}", f"{target:,}", verdict(ratio >= target))


def opponents(rounds: int) -> None:
    header(
        "A Python opponent that takes the first legal card", "Steps a second", "With `heuristic`", "Share", "Target", ""
    )
    policy = saladsim.Policy(first_legal, batched=True)
    usual, speed, share = pairs(rounds, vector("heuristic"), vector(policy))
    row("The vector environment", f"{speed:,.0f}", f"{usual:,.0f}", f"{share:.2f}", "0.25", verdict(share >= 0.25))


def random_rules(rounds: int) -> None:
    header("`random_rules=True`, one core", "Steps a second", "With the default rules", "Share", "Target", "")
    for name, opponent, observe in [
        ("Every seat", None, "observation"),
        ("Against `heuristic`", "heuristic", "observation"),
        ("Against `heuristic`, with `legal_features`", "heuristic", "legal_features"),
    ]:
        fixed, drawn = (vector(opponent, observe=observe, random_rules=own) for own in [False, True])
        usual, speed, share = pairs(rounds, fixed, drawn)
        row(name, f"{speed:,.0f}", f"{usual:,.0f}", f"{share:.2f}", "0.5", verdict(share >= 0.5))


def dask(_: int) -> None:
    games = 4 * round(2000 * DASK_SECONDS / seconds(8000, None))
    with Client(host="127.0.0.1", n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
        local, cluster, ratio = pairs(DASK_PAIRS, lambda: seconds(games, None), lambda: seconds(games, client))
    header("`learned` against `heuristic`", "Two threads", "Two Dask workers", "Ratio", "Target", "")
    row(
        f"{games:,} games", f"{local:.1f} s", f"{cluster:.1f} s", f"{ratio:.2f}", "1.25 or less", verdict(ratio <= 1.25)
    )


PARTS = {part.__name__: part for part in [states, environments, opponents, random_rules, dask]}


def report(rounds: int, only: str | None) -> None:
    for name in [only] if only else PARTS:
        PARTS[name](rounds)
