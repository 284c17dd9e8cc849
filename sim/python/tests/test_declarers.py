"""Rules under which a deal's first seat, the declarer, names the hand, the trumps or a rank. They need encoding 3."""

import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import saladsim
from saladsim import _native

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

TRICKS = "saladsim/Tricks-v1"


@pytest.mark.parametrize("preset", ["dealers-choice", "barbu", "king", "trex"])
def test_an_episode_of_a_preset_is_a_tournaments_game(preset):
    """The heuristic plays the learner's seat too, through a state that follows the environment."""
    env = gymnasium.make(TRICKS, preset=preset, observe=["observation", "state"])
    assert (env.observation_space["observation"].shape, env.action_space.n) == ((2388,), 101)
    arrays, info = env.reset(seed=3)
    state = saladsim.Game("tricks", preset=preset).start(seed=3)
    heuristic = saladsim.Agent("heuristic")
    rewards = []
    while state.turn is not None:
        action = heuristic.act(state)
        if state.turn == info["seat"] and (len(state.legal_actions()) > 1 or not rewards):
            assert env.observation_space.contains(arrays)
            assert np.array_equal(arrays["observation"], state.observation())
            assert info["action_mask"].nonzero()[0].tolist() == state.legal_actions()
            arrays, reward, _, _, info = env.step(action)
            rewards.append(reward)
        state.play(action)
    assert info["score"] == state.scores[info["seat"]] == pytest.approx(-100 * sum(rewards), abs=0.01)
    results = saladsim.tournament("tricks", "heuristic", preset=preset, games=1, seed=3)
    assert results["score"][:4].tolist() == state.scores


def test_a_state_names_values_samples_and_pickles_its_declarations():
    game = saladsim.Game("tricks", preset="barbu")
    search = saladsim.Agent("mc:worlds=2")
    state = game.start(seed=1)
    names = [(game.action_name(action), state.move_name(action)) for action in state.legal_actions()]
    assert (len(names), names[0], names[-1]) == (7, ("hand 0", "no_tricks"), ("hand 6", "solitaire"))
    with pytest.raises(saladsim.IllegalActionError, match=r"52 \(no_tricks\)"):
        state.play(0)
    for pick, choices in [("hand 5", ["clubs", "diamonds", "hearts", "spades"]), ("hand 6", list("23456789TJQKA"))]:
        picked = state.clone()
        picked.play(game.action_names.index(pick))
        assert [picked.move_name(action) for action in picked.legal_actions()] == choices
        for own in [state, picked]:
            values = search.values(own)
            assert list(values) == own.legal_actions() and np.isfinite(list(values.values())).all()
            for alike in [own.sample_world(seed=2), pickle.loads(pickle.dumps(own))]:
                assert np.array_equal(alike.observation(), own.observation())


@pytest.mark.parametrize("opponent", ["heuristic", ["heuristic", "random"], None])
def test_an_environment_pickles_after_declarations(opponent):
    env = gymnasium.make_vec(TRICKS, 4, preset="king", opponent=opponent)
    env.reset(seed=1)
    for _ in range(70):
        env.step(env.action_masks().argmax(axis=1))
    copy = pickle.loads(pickle.dumps(env))
    actions = env.action_masks().argmax(axis=1)
    assert np.array_equal(copy.step(actions)[0], env.step(actions)[0])


@pytest.mark.parametrize("observe", ["features_2", "features_1"])
def test_older_features_are_refused_before_any_play(observe, tmp_path):
    policy = saladsim.Policy(lambda *_: pytest.fail("the policy was asked"), observe=observe)
    for ask in [
        lambda: gymnasium.make(TRICKS, preset="king", observe=observe),
        lambda: gymnasium.make_vec(TRICKS, 2, trumps="spades", observe=["observation", observe]),
        lambda: gymnasium.make(TRICKS, preset="king", opponent=policy),
        lambda: saladsim.env("tricks", preset="king", observe=observe),
        lambda: saladsim.Game("tricks", preset="king").start().observation(observe=observe),
        lambda: saladsim.tournament("tricks", policy, preset="king", out=tmp_path / "run"),
        lambda: saladsim.record("tricks", policy, preset="king", out=tmp_path / "data"),
        lambda: saladsim.record("tricks", preset="king", observe=observe, out=tmp_path / "data"),
    ]:
        with pytest.raises(ValueError, match='"observation" instead'):
            ask()
    assert not list(tmp_path.iterdir())


def test_a_position_says_what_was_picked_and_named():
    position = {"preset": "barbu", "seat": 0, "picked": ["no_king"], "dealt": "2C 3C 4C 5C 6C 7C 8C 9C TC JC QC KC AC"}
    game = saladsim.Game("tricks")
    assert game.load(position).legal_actions() == [52, 53, 54, 56, 57, 58]
    state = game.load({**position, "hand": "trumps", "trumps": "hearts"})
    assert state.observation()[state.game.observation_parts["trumps"]].tolist() == [0, 0, 1, 0]
    assert game.load({**position, "hand": "solitaire", "layout_start": 7}).legal_actions() == [5]


def test_features_have_a_row_for_each_choice_of_the_declarer():
    game = saladsim.Game("tricks", preset="king")
    state = game.start()
    assert state.observation(observe="features")[:, 5].nonzero()[0].tolist() == state.legal_actions()
    # `saladsim.torch.Network` makes this call.
    assert _native.new_model(game._setting.native())[3][5][0] == "declare"


def test_older_models_are_refused():
    game = saladsim.Game("tricks", preset="trex")
    older = f"learned:model={Path(__file__).parents[3] / 'agents/models/tricks.safetensors'}"
    for ask in [
        lambda: saladsim.Agent(f"{older},any_rules=true").act(game.start()),
        lambda: gymnasium.make(TRICKS, preset="trex", opponent=older),
        lambda: _native.load_model(game._setting.native(), older),
    ]:
        with pytest.raises(ValueError, match="mc or heuristic"):
            ask()
