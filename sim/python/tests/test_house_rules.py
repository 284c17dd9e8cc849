"""House rules in the environments, and Hearts beside OpenSpiel's."""

import json

import gymnasium
import numpy as np
import pyspiel
import pytest
import saladsim
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

HOUSES = [
    ("tricks", {"preset": "hearts"}),
    ("tricks", {"order": "choose", "trumps": "choose", "must_trump": "over", "layout_start": "choose"}),
    ("master", {"players": 3, "hand_size": [5, 1, 4], "offered": 6, "talk": True, "simultaneous": True}),
    ("solo", {"hand_size": 8}),
]


def last_legal(observation, mask):
    return int(np.flatnonzero(mask)[-1])


@pytest.mark.parametrize(("game", "rules"), HOUSES)
def test_every_environment_and_policy_plays_them(game, rules):
    name = f"saladsim/{game.title()}-v1"
    api_test(saladsim.env(game, **rules), num_cycles=300)
    check_env(gymnasium.make(name, on_illegal="first", **rules).unwrapped)
    many = gymnasium.make_vec(name, num_envs=8, autoreset_mode="SameStep", **rules)
    many.reset(seed=1)
    ended = 0
    for _ in range(300):
        observations, _, done, _, _ = many.step([last_legal(None, mask) for mask in many.action_masks()])
        assert many.observation_space.contains(observations)
        ended += done.sum()
    assert ended > 0
    assert saladsim.tournament(game, last_legal, games=4, **rules).summary["games"] == 4


def test_parts_have_names():
    env = saladsim.env("tricks", preset="hearts")
    env.reset(seed=1)
    observation = env.last()[0]["observation"]
    parts = env.observation_parts
    assert observation[parts["held"]].sum() == 13
    assert observation[parts["moon"]].tolist() == pytest.approx([1, 0, 0.26])
    assert max(part.stop for part in parts.values()) == len(observation)


@pytest.mark.parametrize(
    ("game", "rules"), [("tricks", {}), ("tricks", {"preset": "dealers-choice"}), ("master", {}), ("solo", {})]
)
def test_a_policy_sees_the_same_arrays_in_a_tournament_and_in_every_environment(game, rules):
    sizes = set()

    def noting(observation, mask):
        sizes.add((len(observation), len(mask)))
        return last_legal(observation, mask)

    saladsim.tournament(game, noting, games=4, **rules)
    one = gymnasium.make(f"saladsim/{game.title()}-v1", opponent=noting, **rules)
    noting(one.reset(seed=1)[0], one.action_masks())
    every_seat = saladsim.env(game, **rules)
    every_seat.reset(seed=1)
    noting(*every_seat.last()[0].values())
    assert sizes == {(len(saladsim.Game(game, **rules).start(seed=1).observation()), len(one.action_names))}


def their_card(name):
    return 4 * "23456789TJQKA".index(name[0]) + "CDHS".index(name[1])


def their_deal(number, dealt):
    state = pyspiel.load_game("hearts").new_initial_state()
    # OpenSpiel numbers the ways of passing: none, left, across, right.
    state.apply_action([1, 3, 2, 0][number % 4])
    for cards in zip(*dealt, strict=True):
        for card in cards:
            state.apply_action(their_card(card))
    return state


def test_hearts_is_openspiels(tmp_path):
    """Each logged hand is played again in both engines. The heuristic shoots moons, and random play is forced most."""
    log = tmp_path / "log"
    saladsim.tournament("tricks", "heuristic", "random", preset="hearts", games=400, seed=1, log=log)
    game = saladsim.Game("tricks", preset="hearts")
    hands = [0] * 4
    moons = 0
    for line in map(json.loads, log.read_text().splitlines()):
        # Each deal has four rotations.
        ours = game.start(1, line["game"] // 4)
        for number, hand in enumerate(line["hands"]):
            theirs = their_deal(number, hand["dealt"])
            passes = hand["moves"][:-52]
            # Seat 0 always passes first there. The passes are blind, so their order changes nothing.
            for seat, card in sorted(passes, key=lambda move: move[0]):
                assert theirs.current_player() == seat
                theirs.apply_action(their_card(card))
            held = [set(cards) for cards in hand["dealt"]]
            for place, (seat, card) in enumerate(hand["moves"]):
                if place < len(passes):
                    legal = held[seat].copy()
                    held[seat].remove(card)
                else:
                    assert theirs.current_player() == seat
                    legal = {theirs.action_to_string(action) for action in theirs.legal_actions()}
                    theirs.apply_action(their_card(card))
                assert (ours.turn, set(map(game.action_name, ours.legal_actions()))) == (seat, legal)
                ours.play(game.action_names.index(card))
            assert theirs.is_terminal()
            assert [26 - reward for reward in theirs.returns()] == hand["points"]
            hands[number % 4] += 1
            moons += sum(hand["points"]) == 78
        assert ours.turn is None
        assert ours.scores == line["scores"]
    assert min(hands) > 600
    assert moons > 50
