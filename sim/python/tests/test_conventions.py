"""The environments, their options, and Gymnasium's conventions."""

import pickle
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import saladsim
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import RecordEpisodeStatistics, RescaleObservation
from pettingzoo.test import api_test, seed_test
from pettingzoo.test.state_test import test_state as check_state
from pettingzoo.test.state_test import test_state_space as check_state_space
from saladsim._keywords import GameKeywords

GAMES = ["tricks", "master", "solo"]
ROOT = Path(__file__).parents[3]
SHORT = {"tricks": {"hand": "all"}, "master": {}, "solo": {}}

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def name(game):
    return f"saladsim/{game.title()}-v1"


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("observe", ["observation", ["features", "hidden", "action_mask"]])
def test_the_checkers_accept_them(game, observe):
    check_env(gymnasium.make(name(game), observe=observe, on_illegal="first"))
    env = saladsim.env(game)
    api_test(env, num_cycles=100)
    check_state_space(env)
    # This one samples without the mask.
    check_state(saladsim.env(game, on_illegal="first"), 10)
    seed_test(lambda: saladsim.env(game, observe=observe), 20)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("mode", list(AutoresetMode))
@pytest.mark.parametrize(
    "options", [{}, {"observe": ["state", "action_mask"], "opponent": {"random": 1, "heuristic": 2}}]
)
def test_the_vector_environment_gives_what_gymnasiums_own_does(game, mode, options):
    options = {**options, **SHORT[game]}
    ours = gymnasium.make_vec(name(game), 5, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(name(game), 5, "sync", {"autoreset_mode": mode}, **options)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert ours.metadata["autoreset_mode"] == mode
    seen = [(ours.reset(seed=3), theirs.reset(seed=3))]
    ends = 0
    for _ in range(50):
        masks = np.stack(theirs.call("action_masks"))
        assert np.array_equal(ours.call("action_masks"), masks)
        seen.append((ours.step(masks.argmax(axis=1)), theirs.step(masks.argmax(axis=1))))
        done = seen[-1][0][2]
        ends += done.sum()
        if mode == AutoresetMode.DISABLED and done.any():
            (own, infos), (other, others) = (env.reset(options={"reset_mask": done}) for env in [ours, theirs])
            seen += [(own, other), (infos["_seat"], done), (infos["action_mask"][done], others["action_mask"][done])]
    seen.append((ours.reset(seed=[1, None, 9, None, 4]), theirs.reset(seed=[1, None, 9, None, 4])))
    # Compared only now, so that an array which a later step wrote over would show.
    assert all(data_equivalence(own, other, exact=True) for own, other in seen)
    assert ends >= 5


def test_a_reset_mask_leaves_the_other_games():
    env = gymnasium.make_vec(name("tricks"), 3, copy=True)
    env.reset(seed=1)
    before = env.step(env.action_masks().argmax(axis=1))[0]
    after, _ = env.reset(options={"reset_mask": np.array([False, True, False])})
    assert (before == after).all(axis=1).tolist() == [True, False, True]
    with pytest.raises(TypeError, match="reset_mask must be"):
        env.reset(options={"reset_mask": [True] * 3})
    with pytest.warns(UserWarning, match="no option 'mask'"):
        env.reset(options={"mask": 1})


def test_a_finished_game_that_nothing_resets_is_not_stepped():
    env = gymnasium.make_vec(name("solo"), 8, autoreset_mode="Disabled")
    env.reset(seed=1)
    with pytest.raises(RuntimeError, match=r"game \d is over"):
        for _ in range(100):
            env.step(env.action_masks().argmax(axis=1))


def test_the_statistics_wrapper_reports_the_true_scores():
    env = RecordEpisodeStatistics(gymnasium.make_vec(name("solo"), 20), buffer_length=10_000)
    env.reset(seed=1)
    scores = []
    for _ in range(40):
        _, _, done, _, infos = env.step(env.unwrapped.action_masks().argmax(axis=1))
        scores += infos.get("final_info", infos)["score"][done].tolist() if done.any() else []
    assert list(env.return_queue) == scores and len(scores) > 50


def test_rescaling_keeps_the_cards_apart_and_the_masks_suit_the_sampler():
    env = RescaleObservation(gymnasium.make_vec(name("tricks"), 2), 0.0, 1.0)
    observations, infos = env.reset(seed=1)
    assert observations[:, env.unwrapped.observation_parts["held"]].sum(axis=1).tolist() == [13, 13]
    env.step(env.action_space.sample(tuple(infos["action_mask"])))


def test_the_example_of_wrappers_runs():
    shown = subprocess.check_output([sys.executable, ROOT / "sim/python/examples/with_wrappers.py"], text=True)
    assert int(shown.split()[0]) > 64


def test_the_reward_for_winning_is_a_share_of_the_win():
    env = gymnasium.make_vec(name("tricks"), 1, opponent=None, reward="win", hand="no_kings", autoreset_mode="SameStep")
    env.reset(seed=7)
    shares = []
    while len(shares) < 40:
        _, _, done, _, infos = env.step(env.action_masks().argmax(axis=1))
        assert done[0] or not infos["rewards"].any()
        shares += infos["rewards"][0].tolist() if done[0] else []
    results = saladsim.tournament("tricks", lambda _, mask: mask.argmax(), games=10, seed=7, hand="no_kings")
    assert shares == pytest.approx(results["win"], abs=1e-4)


def test_the_state_shows_every_hand():
    env = saladsim.env("tricks")
    env.reset(seed=1)
    assert np.array_equal(env.state(), saladsim.Game("tricks").start(seed=1).observation(0, "state"))
    assert env.observe("player_0").keys() == {"observation", "action_mask"}


def test_an_unknown_keyword_is_a_type_error_and_a_value_error():
    for options, message in [
        ({"frameskip": 1}, "unexpected keyword argument 'frameskip'"),
        ({"player": 5}, 'did you mean "players"'),
        ({"talk": True}, "The rule keys of tricks are: slough"),
        ({"render_mode": "rgb_array"}, "render_mode"),
        ({"observe": "cards"}, "unknown array"),
        ({"reward": "points"}, "reward is 'win'"),
    ]:
        with pytest.raises(TypeError, match=message) as raised:
            gymnasium.make(name("tricks"), **options)
        assert isinstance(raised.value, ValueError)


@pytest.mark.parametrize("keyword", [{"games": 5}, {"out": "run"}, {"log": "log"}, {"threads": 1}])
def test_a_tournaments_keyword_is_not_taken_in_silence(keyword):
    with pytest.raises(saladsim.OptionError, match="does nothing here"):
        gymnasium.make(name("solo"), **keyword)


def test_a_constructors_seed_is_that_of_the_first_reset():
    for make in [gymnasium.make, gymnasium.make_vec]:
        seeded, plain = make(name("tricks"), seed=4), make(name("tricks"))
        assert np.array_equal(seeded.reset()[0], plain.reset(seed=4)[0])
        assert np.array_equal(seeded.reset()[0], plain.reset()[0])


@pytest.mark.parametrize("on_illegal", ["raise", "first"])
def test_a_float_plays_its_own_card(on_illegal):
    for make in [gymnasium.make, gymnasium.make_vec]:
        envs = [make(name("tricks"), on_illegal=on_illegal) for _ in range(2)]
        for env in envs:
            env.reset(seed=1)
        last = 51 - envs[0].action_masks()[..., ::-1].argmax(axis=-1)
        assert np.array_equal(envs[0].step(last.astype(np.float32))[0], envs[1].step(last)[0])


@pytest.mark.parametrize("game", ["master", "solo"])
def test_the_food_games_are_played_by_newcomers_who_know_what_people_do(game):
    def episodes(**options):
        env = gymnasium.make_vec(name(game), 16, **options)
        env.reset(seed=1)
        return np.array([env.step(env.action_masks().argmax(axis=1))[0] for _ in range(8)])

    assert np.array_equal(episodes(), episodes(opponent="naive", knowledge="people"))
    assert not np.array_equal(episodes(), episodes(knowledge="casual"))
    assert game == "solo" or not np.array_equal(episodes(), episodes(opponent="heuristic"))
    results = saladsim.tournament(game, games=8)
    assert [(own["agent"], own["knowledge"]) for own in results.standings] == [("naive", "people")]
    assert "naive" in results.setting and "Knowledge: people" in repr(results)


@pytest.mark.parametrize(
    "make",
    [
        saladsim.Game,
        saladsim.env,
        saladsim.SaladGymEnv,
        lambda game, **rules: saladsim.SaladVectorEnv(game, 2, **rules),
    ],
)
def test_a_game_and_an_environment_warn_as_a_tournament_does(make):
    rules = {"offered": 5, "objectives_used": 4}
    with pytest.warns(UserWarning) as of_tournament:
        results = saladsim.tournament("master", games=4, **rules)
    with pytest.warns(UserWarning) as own:
        make("master", **rules)
    assert [str(warning.message) for warning in own] == [str(warning.message) for warning in of_tournament]
    assert [str(warning.message) for warning in own] == results.summary["notices"]
    assert {warning.filename for warning in own} == {__file__}


def test_an_agent_and_an_opponent_warn_of_a_model_under_other_rules():
    text = "learned:any_rules=true"
    with pytest.warns(UserWarning, match="never trained under these rules"):
        saladsim.Agent(text).act(saladsim.Game("tricks", slough=6).start(seed=1))
    with pytest.warns(UserWarning, match="never trained under these rules"):
        gymnasium.make(name("tricks"), opponent=text, slough=6)


def test_a_config_and_its_deck_travel_in_a_pickle(tmp_path):
    shutil.copy(ROOT / "configs/decks/foods-with-meat.csv", tmp_path / "deck.csv")
    (tmp_path / "club.toml").write_text("[calorie]\nslope = 0.5\nspread = 2")
    (tmp_path / "game.toml").write_text('deck = "deck.csv"\nplayers = 3\nknowledge = "club.toml"')
    env = gymnasium.make(name("master"), config=tmp_path / "game.toml")
    state = saladsim.Game("master", config=tmp_path / "game.toml").start(seed=1)
    shutil.rmtree(tmp_path)
    assert np.array_equal(pickle.loads(pickle.dumps(env)).reset(seed=1)[0], env.reset(seed=1)[0])
    assert pickle.loads(pickle.dumps(state)).view() == state.view()


@pytest.mark.parametrize("game", GAMES)
def test_every_rule_key_has_a_type(game, tmp_path):
    saladsim.tournament(game, games=1, out=tmp_path)
    rules = tomllib.loads((tmp_path / "run.toml").read_text())["rules"]
    assert rules and rules.keys() <= GameKeywords.__annotations__.keys()
