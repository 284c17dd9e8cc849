"""The PettingZoo environment."""

import copy
from typing import Any, Self

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from ._game import RENDER_MODES, Game, OnIllegal, check_modes
from ._options import Setting

Observation = dict[str, NDArray[Any]]


class SaladEnv(AECEnv):  # type: ignore[misc]
    """Every seat of one game, as the agents `player_0`, `player_1` and so on. Forced moves are made for them."""

    def __init__(
        self, game: str, *, render_mode: str | None = None, on_illegal: OnIllegal = "raise", **options: Any
    ) -> None:
        super().__init__()
        check_modes(render_mode, on_illegal)
        self.metadata = {"name": f"saladsim_{game}_v0", "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.render_mode = render_mode
        self._on_illegal = on_illegal
        self._game = Game(Setting(game, None, options))
        self.possible_agents = [f"player_{seat}" for seat in range(self._game.players)]
        self.action_spaces = {agent: spaces.Discrete(self._game.choices) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=self._game.observation_space(),
                action_mask=spaces.Box(0, 1, (self._game.choices,), np.int8),
            )
            for agent in self.possible_agents
        }

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    @property
    def observation_parts(self) -> dict[str, slice]:
        """Where each named part lies in an observation."""
        return self._game.observation_parts()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts deal 0 of a tournament with this seed, or without one, the next deal."""
        self._game.reset(seed)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._paid = [0.0] * len(self.agents)
        self._skip_agent_selection = None
        self.agent_selection = self.agents[self._game.table.turn() or 0]

    def observe(self, agent: str) -> Observation:
        observation, mask = self._game.started().observe(self.possible_agents.index(agent))
        return {"observation": observation, "action_mask": mask.view(np.int8)}

    def step(self, action: Any) -> None:
        table = self._game.started()
        if table.turn() is None and self.agents:
            self._was_dead_step(action)
            return
        self._game.step(action, self._on_illegal)
        earned, scores = table.results()
        turn = table.turn()
        self._cumulative_rewards[self.agent_selection] = 0.0
        self.rewards = {agent: now - paid for agent, now, paid in zip(self.agents, earned, self._paid, strict=True)}
        self._paid = earned
        self._accumulate_rewards()
        if turn is None:
            self.terminations = dict.fromkeys(self.agents, True)
            self.infos = {agent: {"score": score} for agent, score in zip(self.agents, scores, strict=True)}
        self.agent_selection = self.agents[turn or 0]
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """What the seat to move sees."""
        return self._game.render(self._game.started().turn() or 0, self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""


def env(game: str, players: int | None = None, **options: Any) -> SaladEnv:
    """A PettingZoo AEC environment of `tricks`, `master` or `solo`.

    The options are rule keys, `preset`, `encoding`, `knowledge`, `deck`, `hand`, `render_mode` and `on_illegal`.
    """
    return SaladEnv(game, players=players, **options)
