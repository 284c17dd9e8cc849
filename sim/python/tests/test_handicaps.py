"""Handicaps count in totals and wins, and in no reward for points."""

import pickle

import gymnasium
import numpy as np
import pytest
import saladsim

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

TRICKS = "saladsim/Tricks-v1"
# One hand, in which a seat takes 0 to 65 points.
SHORT = {"hand": "no_tricks"}


def first_legal(observation, mask):
    return mask.argmax()


def totals(env, observations):
    """Each seat's total, clockwise from the viewer's."""
    seats = observations[..., env.observation_parts["seats"]]
    return np.rint(100 * seats[..., 9:40:10]).astype(int)


def finish(env):
    """Plays one episode in each game. Returns each one's summed rewards and its score."""
    rewards, scores = np.zeros((2, env.num_envs))
    over = np.zeros(env.num_envs, bool)
    while not over.all():
        observations, reward, done, _, infos = env.step(env.action_masks().argmax(axis=1))
        assert env.observation_space.contains(observations)
        rewards += reward * ~over
        scores += infos.get("score", 0) * (done & ~over)
        over |= done
    return rewards, scores


@pytest.mark.parametrize("opponent", ["heuristic:handicap=700", saladsim.Policy(first_legal, handicap=700)])
def test_the_learner_and_its_opponents_have_their_own(opponent):
    env = gymnasium.make_vec(TRICKS, 16, opponent=opponent, handicap=np.int64(-500), **SHORT)
    for _ in range(2):
        assert (totals(env, env.reset()[0]) == [-500, 700, 700, 700]).all()
        env = pickle.loads(pickle.dumps(env))
        rewards, scores = finish(env)
        assert scores == pytest.approx(-500 - 100 * rewards, abs=0.01)


def test_in_a_pool_each_seat_has_the_handicap_of_the_opponent_that_it_drew():
    def having(points):
        def policy(observation, mask):
            assert totals(env, observation)[0] in range(points, points + 66)
            return mask.argmax()

        return saladsim.Policy(policy, handicap=points or None)

    env = gymnasium.make_vec(TRICKS, 64, opponent={having(-900): 3, having(0): 1}, **SHORT)
    drawn = totals(env, env.reset(seed=1)[0])
    assert (drawn[:, 0] == 0).all() and 0.65 < (drawn[:, 1:] == -900).mean() < 0.85
    finish(env)


@pytest.mark.parametrize(("handicap", "share"), [(-100, 1), (100, 0)])
def test_a_handicap_decides_the_reward_for_a_win(handicap, share):
    env = gymnasium.make_vec(TRICKS, 16, reward="win", handicap=handicap, **SHORT)
    env.reset(seed=1)
    assert (finish(env)[0] == share).all()


def test_states_and_pettingzoo_take_one_for_each_seat():
    handicaps = [0, -300, 90, 0]
    env = saladsim.env("tricks", preset="hearts", handicap=handicaps)
    env.reset(seed=1)
    game = saladsim.Game("tricks", preset="hearts", handicap=np.array(handicaps))
    state = pickle.loads(pickle.dumps(game.start(seed=1)))
    assert (state.scores, state.sample_world(1).scores, state.returns) == (handicaps, handicaps, [0] * 4)
    while state.turn is not None:
        state.play(state.legal_actions()[0])
    assert np.array(state.scores) - handicaps == pytest.approx(-100 * np.array(state.returns), abs=0.01)
    # Seat 2 needs only 10 more points to end the game.
    assert state.scores[2] >= 100 > 100 * -min(state.returns)
    scores = []
    for agent in env.agent_iter():
        observation, _, over, _, info = env.last()
        assert env.observation_space(agent).contains(observation)
        scores += [info["score"]] if over else []
        env.step(None if over else observation["action_mask"].argmax())
    assert scores == state.scores


def test_a_policy_has_one_in_a_tournament():
    policies = [saladsim.Policy(first_legal, label="own", handicap=points) for points in [None, -1000]]
    plain, helped = (saladsim.tournament("tricks", own, "random", games=8, seed=1, **SHORT) for own in policies)
    assert np.array_equal(helped["score"] - plain["score"], -1000 * (np.array(plain["agent"]) == "own"))


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda: saladsim.Game("tricks", handicap=-100), "give a list of 4"),
        (lambda: saladsim.env("tricks", handicap=[1, 2]), "4 seats, but the list has 2"),
        (lambda: saladsim.env("tricks", handicap=[]), "4 seats, but the list has 0"),
        (lambda: gymnasium.make_vec(TRICKS, 2, opponent=None, handicap=5), "give a list of 4"),
        (lambda: gymnasium.make(TRICKS, handicap=[1, 2, 3, 4]), "give one number"),
        (lambda: gymnasium.make(TRICKS, handicap=0.5), "whole number"),
        (lambda: gymnasium.make(TRICKS, handicap="5"), "whole number"),
        (lambda: gymnasium.make(TRICKS, handicap=10**30), "too large"),
        (lambda: gymnasium.make(TRICKS, handicap=10**9), "is outside"),
        (lambda: gymnasium.make(TRICKS, preset="hearts", handicap=100), "end the game at once"),
        (lambda: gymnasium.make("saladsim/Master-v1", handicap=1), "is for tricks"),
        (lambda: saladsim.Policy(first_legal, handicap=[1]), "whole number"),
        (lambda: saladsim.Agent("heuristic:handicap=5").act(saladsim.Game("tricks").start()), "only chooses moves"),
        (lambda: saladsim.Game("tricks", handicap=[1, 0, 0, 0]).load({"seat": 0}), "scores include"),
    ],
)
def test_a_handicap_that_cannot_be_given_is_refused(ask, cause):
    with pytest.raises(ValueError, match=cause):
        ask()
