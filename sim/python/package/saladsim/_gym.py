"""The Gymnasium environment."""

from types import EllipsisType
from typing import Any, Unpack

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ._batch import MASK, RENDER_MODES, Array, Batch, BatchEnv, Observe, OnIllegal, Reward, checked_plan, names, warn_of
from ._keywords import TableKeywords
from ._opponents import Opponent


class SaladGymEnv(BatchEnv, gymnasium.Env[Any, np.int64]):
    """One seat, drawn with each deal, against an opponent in the others. Forced moves are made for it.

    `opponent` is a built-in agent's text, a `Policy` or a function. By default it is `"heuristic"` in `tricks`, and the
    newcomer `"naive"` in `master`. It may also be a pool: a list of opponents, or a dict of their weights. Each seat of
    each episode then draws one. With `"action_mask"` in a list for `observe`, the observation holds the mask too. In
    `tricks`, `handicap` is the points that your own total starts with. The other options are those of `saladsim.env`.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}

    def __init__(
        self,
        game: str,
        *,
        opponent: Opponent | EllipsisType = ...,
        observe: Observe = "observation",
        reward: Reward = None,
        handicap: int | None = None,
        random_rules: bool = False,
        render_mode: str | None = None,
        on_illegal: OnIllegal = "raise",
        **options: Unpack[TableKeywords],
    ) -> None:
        plan = checked_plan(render_mode, on_illegal, reward, handicap, random_rules)
        if opponent is None:
            raise ValueError("the other seats need an opponent; saladsim.env gives you every seat")
        self.render_mode = render_mode
        self._observe = observe if isinstance(observe, str) else tuple(observe)
        plan.arrays = names(observe)
        self._batch = Batch(game, options, opponent, plan)
        self.observation_space = self._batch.space(observe)
        self.action_space = gymnasium.spaces.Discrete(len(self.action_names))

    def current_rules(self) -> dict[str, Any]:
        """The number of `players` and the rule keys of the current episode, as keywords for `Game`."""
        return self._batch.current_rules(0)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """Starts deal 0 of a tournament with this seed, or without one, the next deal."""
        warn_of(options)
        super().reset(seed=self._batch.reset_one(seed))
        return self._shown()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """`info` has the `action_mask` and the `seat`, and at the end the `score`."""
        batch = self._batch
        batch.step_one(action)
        observation, info = self._shown()
        over = bool(batch.done[0])
        if over:
            info["score"] = batch.score(info["seat"])
        if self.render_mode == "human":
            self.render()
        return observation, float(batch.rewards[0, info["seat"]]), over, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now."""
        if not self._batch.seeded:
            raise RuntimeError("the environment needs a reset first")
        mask: NDArray[np.bool_] = self._batch.masks[0].copy()
        return mask

    def render(self) -> Any:
        """What the seat sees."""
        return self._batch.render(0, self.render_mode)

    def _shown(self) -> tuple[Any, dict[str, Any]]:
        batch = self._batch
        arrays: dict[str, Array] = {**batch.arrays, MASK: batch.masks.view(np.int8)}
        info = {MASK: arrays[MASK][0].copy(), "seat": int(batch.seats[0])}
        if isinstance(self._observe, str):
            return arrays[self._observe][0].copy(), info
        return {name: arrays[name][0].copy() for name in self._observe}, info
