"""The Gymnasium environment."""

import copy
from typing import Any, Self

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ._game import RENDER_MODES, Game, OnIllegal, check_modes
from ._options import Setting

Observation = NDArray[np.float32]


class SaladGymEnv(gymnasium.Env[Observation, np.int64]):
    """One seat, drawn with each deal, against a built-in agent in the others. Forced moves are made for it."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}

    def __init__(
        self,
        game: str,
        *,
        opponent: str = "heuristic",
        render_mode: str | None = None,
        on_illegal: OnIllegal = "raise",
        **options: Any,
    ) -> None:
        check_modes(render_mode, on_illegal)
        if opponent is None:
            raise ValueError("the other seats need an opponent; saladsim.env gives you every seat")
        self.render_mode = render_mode
        self._on_illegal = on_illegal
        self._game = Game(Setting(game, opponent, options))
        self._paid = 0.0
        self.observation_space = self._game.observation_space()
        self.action_space = gymnasium.spaces.Discrete(self._game.choices)

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    @property
    def observation_parts(self) -> dict[str, slice]:
        """Where each named part lies in an observation."""
        return self._game.observation_parts()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts deal 0 of a tournament with this seed, or without one, the next deal."""
        self._game.reset(seed)
        super().reset(seed=None if seed is None else int(seed))
        self._paid = 0.0
        return self._observe()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        self._game.step(action, self._on_illegal)
        table = self._game.table
        earned, scores = table.results()
        observation, info = self._observe()
        over = table.turn() is None
        reward = earned[table.own()] - self._paid
        self._paid = earned[table.own()]
        if over:
            info["score"] = scores[table.own()]
        if self.render_mode == "human":
            self.render()
        return observation, reward, over, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now."""
        return self._game.started().observe(self._game.table.own())[1]

    def render(self) -> Any:
        """What the seat sees."""
        return self._game.render(self._game.table.own(), self.render_mode)

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        observation, mask = self._game.table.observe(self._game.table.own())
        return observation, {"action_mask": mask.view(np.int8), "seat": self._game.table.own()}
