"""The PettingZoo environment."""

from typing import Any, Unpack

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from ._batch import MASK, RENDER_MODES, Array, Batch, BatchEnv, Observe, OnIllegal, Reward, checked_plan, names, warn_of
from ._keywords import Handicap, SeatsKeywords, TableKeywords


class SaladEnv(BatchEnv, AECEnv):  # type: ignore[misc]
    """Every seat of one game, as the agents `player_0`, `player_1` and so on. Forced moves are made for them.

    An observation is a dict of `observation` and `action_mask`. `saladsim.env` has the options.
    """

    def __init__(
        self,
        game: str,
        *,
        observe: Observe = "observation",
        reward: Reward = None,
        handicap: Handicap = None,
        random_rules: bool = False,
        render_mode: str | None = None,
        on_illegal: OnIllegal = "raise",
        **options: Unpack[TableKeywords],
    ) -> None:
        super().__init__()
        plan = checked_plan(render_mode, on_illegal, reward, handicap, random_rules)
        self.metadata = {"name": f"saladsim_{game}_v1", "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.render_mode = render_mode
        self._batch = batch = Batch(game, options, None, plan)
        # Libraries look for one array under "observation", whichever it is.
        self._arrays = {"observation": observe} if isinstance(observe, str) else {name: name for name in names(observe)}
        self.possible_agents = [f"player_{seat}" for seat in range(plan.players or batch.rules.players)]
        self.action_spaces = {agent: spaces.Discrete(len(self.action_names)) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict([(key, batch.box(name)) for key, name in {**self._arrays, MASK: MASK}.items()])
            for agent in self.possible_agents
        }
        self.state_space = batch.box("state")

    def current_rules(self) -> dict[str, Any]:
        """The number of `players` and the rule keys of the current episode, as keywords for `Game`."""
        return self._batch.current_rules(0)

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts deal 0 of a tournament with this seed, or without one, the next deal."""
        warn_of(options)
        self._batch.reset_one(seed)
        self._seated = self._batch.native.rules(0)[0] if self._batch.plan.random_rules else len(self.possible_agents)
        self.agents = self.possible_agents[: self._seated]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self.agent_selection = self.agents[self._batch.seats[0]]

    def observe(self, agent: str) -> dict[str, Array]:
        batch = self._batch
        seat = self.possible_agents.index(agent)
        if batch.seeded and seat >= self._seated:
            raise ValueError(f"{agent} has no seat, since this episode's rules are for {self._seated} players")
        observation = {key: batch.array(name, seat) for key, name in self._arrays.items()}
        mask = batch.masks[0]
        observation[MASK] = mask.astype(np.int8) if seat == batch.seats[0] else np.zeros(len(mask), np.int8)
        return observation

    def state(self) -> Array:
        """The whole game, hidden cards and all, as the array `state` of the seat to move."""
        return self._batch.array("state")

    def step(self, action: Any) -> None:
        batch = self._batch
        if batch.done[0] and self.agents:
            self._was_dead_step(action)
            return
        batch.step_one(action)
        self._cumulative_rewards[self.agent_selection] = 0.0
        self.rewards = dict(zip(self.agents, batch.rewards[0, : self._seated].tolist(), strict=True))
        self._accumulate_rewards()
        self.agent_selection = self.agents[batch.seats[0]]
        if batch.done[0]:
            self.terminations = dict.fromkeys(self.agents, True)
            self.infos = {agent: {"score": batch.score(seat)} for seat, agent in enumerate(self.agents)}
            self.agent_selection = self.agents[0]
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """What the seat to move sees."""
        return self._batch.render(0, self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""


def env(
    game: str, players: int | None = None, *, observe: Observe = "observation", **options: Unpack[SeatsKeywords]
) -> SaladEnv:
    """A PettingZoo AEC environment of `tricks`, `master` or `solo`.

    `observe` names the array of an observation, or lists several; see `help(saladsim)`. `reward="win"` pays only a
    seat's share of the win. In `tricks`, `handicap` lists the points that each seat's total starts with, and
    `random_rules=True` draws new rules for every episode. `render_mode` is `"ansi"` or `"human"`, and
    `on_illegal="first"` plays the first legal action in place of an illegal one. The other keywords make the game: rule
    keys, `preset`, `config`, `knowledge`, `deck` and `hand`.
    """
    return SaladEnv(game, players=players, observe=observe, **options)
