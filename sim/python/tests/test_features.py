"""The names of the features, and the array that holds only the legal actions' rows."""

import random

import numpy as np
import pytest
import saladsim
from saladsim import _native

GAMES = [
    ("tricks", {}),
    ("tricks", {"preset": "barbu"}),
    ("tricks", {"players": 8, "layout_start": "choose"}),
    ("master", {"talk": True, "hand_size": 5, "offered": 6}),
    ("solo", {"knowledge": "perfect"}),
]

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def states(game):
    rng = random.Random(1)
    for seed in range(3):
        state = game.start(seed)
        while state.turn is not None:
            yield state
            state.play(rng.choice(state.legal_actions()))


@pytest.mark.parametrize(("name", "rules"), GAMES)
def test_the_compact_array_has_the_legal_rows_in_order(name, rules):
    for state in states(saladsim.Game(name, **rules)):
        whole, compact = (state.observation(observe=array) for array in ["features", "legal_features"])
        legal = sorted(state.legal_actions())
        assert np.array_equal(compact[: len(legal)], whole[legal]) and not compact[len(legal) :].any()
        assert len(compact) < len(whole)


@pytest.mark.parametrize("name", ["tricks", "master", "solo"])
def test_every_input_of_every_head_has_a_name(name):
    game = saladsim.Game(name)
    *_, heads = _native.new_model(game._setting.native())
    assert list(game.features_by_decision) == [head for head, *_ in heads]
    for head, inputs, *_ in heads:
        named = [own for own in game.features_by_decision[head] if own not in ("", "is_copy")]
        assert len(set(named)) == len(named) == len(heads) + inputs
    assert len(set(game.feature_names)) == game.start(1).observation(observe="features").shape[1]


def test_the_names_fit_what_the_columns_hold():
    game = saladsim.Game("tricks", hand="no_queens")
    checked = set()
    for state in states(game):
        for action, row in zip(state.legal_actions(), state.observation(observe="legal_features"), strict=False):
            kind = list(game.features_by_decision)[row[:6].argmax()]
            named = dict(zip(game.features_by_decision[kind], row, strict=True))
            assert named[f"decision_{kind}"] == 1 and named.get("", 0) == 0
            assert named["card_points_sign"] == game.action_name(action).startswith("Q")
            if kind == "follow":
                assert named["follows_suit"] + named["void_in_suit_led"] == 1
                assert named["plays_last"] == (named["seats_behind"] == 0)
            checked.add(kind)
    assert checked == {"slough", "lead", "follow"}
