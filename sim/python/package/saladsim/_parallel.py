"""The environment for PettingZoo's Parallel API."""

import copy
from collections.abc import Mapping
from typing import Any, Self, Unpack

from gymnasium import spaces
from pettingzoo import ParallelEnv

from ._aec import SaladEnv, env
from ._batch import MASK, Array, Observe
from ._errors import IllegalActionError
from ._keywords import SeatsKeywords

ByAgent = dict[str, Any]


class SaladParallelEnv(ParallelEnv):  # type: ignore[misc]
    """Every seat of one game, for libraries that ask all the agents for an action in every step.

    The games are played in turns, so a step makes the action of only one seat, which has `infos[agent]["to_move"]`.
    Every other seat's `action_mask` allows only action 0, and its action is ignored. `saladsim.parallel_env` makes one.
    """

    def __init__(self, turns: SaladEnv, observe: Observe) -> None:
        self._turns = turns
        self._keys = None if isinstance(observe, str) else list(dict.fromkeys(observe))
        self.metadata = turns.metadata
        self.render_mode = turns.render_mode
        self.possible_agents = turns.possible_agents
        self.agents: list[str] = []
        self.action_spaces = turns.action_spaces
        self.observation_spaces = {
            agent: own["observation"] if self._keys is None else spaces.Dict({key: own[key] for key in self._keys})
            for agent, own in turns.observation_spaces.items()
        }
        self.state_space = turns.state_space
        self.observation_parts = turns.observation_parts
        self.action_names = turns.action_names

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def current_rules(self) -> dict[str, Any]:
        """The number of `players` and the rule keys of the current episode, as keywords for `Game`."""
        return self._turns.current_rules()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[ByAgent, ByAgent]:
        """Starts deal 0 of a tournament with this seed, or without one, the next deal."""
        self._turns.reset(seed, options)
        self.agents = list(self._turns.agents)
        return self._shown()

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        """Makes the action of the seat to move. Every seat is paid what that step brought it."""
        turns = self._turns
        if not self.agents:
            raise RuntimeError("no game is in progress; reset the environment")
        if turns.agent_selection not in actions:
            raise IllegalActionError(f"{turns.agent_selection} is to move, but was given no action")
        turns.step(actions[turns.agent_selection])
        if all(turns.terminations.values()):
            self.agents = []
        observations, infos = self._shown()
        return observations, dict(turns.rewards), dict(turns.terminations), dict(turns.truncations), infos

    def state(self) -> Array:
        """The whole game, hidden cards and all, as the array `state` of the seat to move."""
        return self._turns.state()

    def render(self) -> str | None:
        """What the seat to move sees."""
        return self._turns.render()

    def _shown(self) -> tuple[ByAgent, ByAgent]:
        observations: ByAgent = {}
        infos: ByAgent = {}
        for agent in self._turns.agents:
            seen = self._turns.observe(agent)
            to_move = bool(seen[MASK].any())
            # A policy cannot draw from a mask that allows nothing.
            seen[MASK][0] |= not to_move
            observations[agent] = seen["observation"] if self._keys is None else {key: seen[key] for key in self._keys}
            infos[agent] = {MASK: seen[MASK], "to_move": to_move, **self._turns.infos[agent]}
        return observations, infos


def parallel_env(
    game: str, players: int | None = None, *, observe: Observe = "observation", **options: Unpack[SeatsKeywords]
) -> SaladParallelEnv:
    """An environment of `tricks`, `master` or `solo` for PettingZoo's Parallel API, with the masks in the infos.

    An observation is the array that `observe` names, or for a list a dict of arrays, which may have `"action_mask"`
    among them. The other keywords are those of `saladsim.env`.
    """
    return SaladParallelEnv(env(game, players, observe=observe, **options), observe)
