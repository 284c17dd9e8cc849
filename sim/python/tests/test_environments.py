import copy
import multiprocessing
import pickle
import re
import shutil
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import saladsim
from pettingzoo.test import api_test, seed_test

GAMES = ["tricks", "master", "solo"]
ROOT = Path(__file__).parents[3]

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def first_legal(observation, mask):
    return int(np.argmax(mask))


@pytest.mark.parametrize(
    ("game", "options"),
    [("tricks", {}), ("tricks", {"players": 8, "slough": 0}), ("master", {"players": 3, "talk": True}), ("solo", {})],
)
def test_pettingzoo_accepts_it(game, options):
    api_test(saladsim.env(game, **options), num_cycles=500)
    seed_test(lambda: saladsim.env(game, **options))


@pytest.mark.parametrize(
    ("game", "column", "scale"), [("tricks", "score", -0.01), ("master", "win", 1), ("solo", "score", 1)]
)
def test_episodes_are_a_tournaments_games(game, column, scale):
    env = saladsim.env(game)
    rewards = []
    scores = []
    for seed in [7, None, None]:
        env.reset(seed=seed)
        earned = dict.fromkeys(env.agents, 0.0)
        final = {}
        for agent in env.agent_iter():
            observation, reward, over, _, info = env.last()
            earned[agent] += reward
            final[agent] = info.get("score")
            env.step(None if over else first_legal(None, observation["action_mask"]))
        rewards += earned.values()
        scores += [final[agent] for agent in env.possible_agents]
    results = saladsim.tournament(game, first_legal, games=3, seed=7)
    assert scores == list(results["score"])
    assert rewards == pytest.approx(scale * results[column], abs=1e-4)


def test_the_vector_environment_lends_its_arrays_and_threads_change_nothing():
    envs = [saladsim.SaladVectorEnv("master", 300, opponent=None, threads=n, copy=n > 1) for n in [1, 3]]
    firsts = [env.reset(seed=1)[0] for env in envs]
    for _ in range(100):
        (lent, *_, infos), (copied, *_, others) = (env.step(env.action_masks().argmax(axis=1)) for env in envs)
        assert np.array_equal(lent, copied) and np.array_equal(infos["rewards"], others["rewards"])
    assert lent is firsts[0] and not np.array_equal(copied, firsts[1])


class Driver:
    """Steps any of the three kinds of environment with its first legal action, and gives all that it shows."""

    def __init__(self, kind, game, **options):
        make = {
            "aec": saladsim.env,
            "gym": saladsim.SaladGymEnv,
            "vector": lambda *a, **k: saladsim.SaladVectorEnv(*a, 70, autoreset_mode="SameStep", **k),
        }
        self.kind = kind
        self.env = make[kind](game, render_mode="ansi", **options)
        self.env.reset(seed=5)

    def mask(self):
        return self.env.last()[0]["action_mask"] if self.kind == "aec" else self.env.action_masks()

    def step(self):
        action = self.mask().argmax(axis=-1)
        if self.kind == "aec":
            self.env.step(action)
            shown = (self.env.last()[0]["observation"], *self.env.last()[1:3])
        else:
            shown = self.env.step(action)[:3]
        if self.kind != "vector" and shown[2]:
            self.env.reset()
        return [np.asarray(part).tolist() for part in shown], self.env.render()


@pytest.mark.parametrize("kind", ["aec", "gym", "vector"])
@pytest.mark.parametrize("game", GAMES)
def test_copies_go_on_from_the_middle_of_a_game(kind, game, tmp_path):
    deck = shutil.copy(ROOT / "configs/decks/foods-with-meat.csv", tmp_path)
    driver = Driver(kind, game, **({} if game == "tricks" else {"deck": deck}))
    for _ in range(23):
        driver.step()
    Path(deck).unlink()
    twins = [pickle.loads(pickle.dumps(driver.env)), copy.deepcopy(driver.env), copy.copy(driver.env)]
    expected = [driver.step() for _ in range(12)]
    for driver.env in twins:
        assert [driver.step() for _ in range(12)] == expected


def test_a_profile_travels_in_a_pickle(tmp_path):
    profile = tmp_path / "club.toml"
    profile.write_text("[calorie]\nslope = 0.5\nspread = 2")
    env = gymnasium.make("saladsim/Master-v1", knowledge=profile, opponent="naive").unwrapped
    usual = gymnasium.make("saladsim/Master-v1", knowledge="people", opponent="naive").unwrapped
    profile.unlink()
    twin = pickle.loads(pickle.dumps(env))
    assert np.array_equal(twin.reset(seed=1)[0], env.reset(seed=1)[0])
    assert not np.array_equal(twin.reset(seed=1)[0], usual.reset(seed=1)[0])


@pytest.mark.parametrize("kind", ["aec", "gym", "vector"])
def test_an_illegal_action_lists_the_legal_ones_and_changes_nothing(kind):
    driver = Driver(kind, "tricks")
    untouched = Driver(kind, "tricks")
    mask = driver.mask().copy()
    for action in [mask.argmin(axis=-1), mask.argmax(axis=-1) - 100, mask.argmax(axis=-1) + 2**40]:
        with pytest.raises(saladsim.IllegalActionError, match=f"legal ones are .?{mask.reshape(-1, 52)[0].argmax()}"):
            driver.env.step(action)
    for action in [None, 1.5, "QH"]:
        with pytest.raises(ValueError):
            driver.env.step(action)
    assert driver.step() == untouched.step()
    lenient = Driver(kind, "tricks", on_illegal="first")
    strict = Driver(kind, "tricks")
    lenient.env.step(mask.argmin(axis=-1))
    strict.step()
    assert lenient.env.render() == strict.env.render()


def test_text_shows_no_hidden_card_or_value():
    tricks = Driver("aec", "tricks")
    held = tricks.mask().nonzero()[0]
    cards = [rank + suit for suit in "CDHS" for rank in "23456789TJQKA"]
    assert [card for card in cards if card in tricks.env.render()] == [cards[action] for action in held]
    table = Driver("aec", "master", players=2).env.render().split("\nObjectives")[0]
    own, other, piles = re.split(r"\nseat 1|\npile of \d+", table.split("\nseat 0")[1], maxsplit=2)
    values = [len(re.findall(r"  [\d.]+", part)) for part in (own, other, piles)]
    assert values == [0, 12, 0] and own.count("?") == 12


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: saladsim.env("trick"), 'did you mean "tricks"'),
        (lambda: saladsim.env("tricks", players=3), "cannot seat 3"),
        (lambda: saladsim.env("tricks", sloug=1), 'did you mean "slough"'),
        (lambda: saladsim.env("tricks", points={"trick": 1}), "no value for hearts"),
        (lambda: saladsim.env("tricks", render_mode="rgb_array"), "render_mode"),
        (lambda: saladsim.env("solo").reset(seed=-1), "a seed is from 0"),
        (lambda: saladsim.SaladGymEnv("master", opponent="mcc"), 'did you mean "mc"'),
        (lambda: saladsim.SaladVectorEnv("solo", 0), "num_envs"),
        (lambda: saladsim.SaladVectorEnv("solo", 10**9), "1 to 1,048,576 games"),
    ],
)
def test_bad_options_are_value_errors(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_misuse_is_an_ordinary_exception():
    with pytest.raises(RuntimeError, match="needs a reset"):
        saladsim.env("solo").step(0)
    env = saladsim.SaladVectorEnv("solo", 4, copy=False)
    env.reset(seed=1)[0].flags.writeable = False
    with pytest.raises(Exception, match="writeable"):
        env.step([0] * 4)


def step_once(env):
    env.step(env.action_masks().argmax(axis=1))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="there is no fork")
def test_the_vector_environment_survives_a_fork():
    env = saladsim.SaladVectorEnv("tricks", 200)
    env.reset(seed=1)
    child = multiprocessing.get_context("fork").Process(target=step_once, args=[env], daemon=True)
    child.start()
    child.join(30)
    assert child.exitcode == 0
