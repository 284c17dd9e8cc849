"""The Gymnasium vector environment."""

import copy
from typing import Any, Self

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._game import RENDER_MODES, Game, OnIllegal, check_modes, illegal
from ._options import Setting, checked_seed

Array = NDArray[Any]
MAX_THREADS = 1024


class SaladVectorEnv(VectorEnv[Array, ArrayLike, Array]):
    """Many games, stepped in Rust on every core. A game that ends is replaced in the same step.

    The observations and masks that it returns are its own buffers, which the next call writes over: copy what you
    keep, or pass `copy=True`. With `opponent=None` the caller plays every seat, and `infos["rewards"]` has the
    rewards of all.
    """

    metadata = {"render_modes": RENDER_MODES, "autoreset_mode": AutoresetMode.SAME_STEP}

    def __init__(
        self,
        game: str,
        num_envs: int = 1024,
        *,
        opponent: str | None = "heuristic",
        threads: int | None = None,
        copy: bool = False,
        render_mode: str | None = None,
        on_illegal: OnIllegal = "raise",
        **options: Any,
    ) -> None:
        check_modes(render_mode, on_illegal)
        if num_envs < 1 or not (threads is None or 1 <= threads <= MAX_THREADS):
            raise ValueError(f"num_envs must be 1 or more, and threads from 1 to {MAX_THREADS}")
        self.num_envs = num_envs
        self.render_mode = render_mode
        self._threads = threads or 0
        self._copy = copy
        self._on_illegal = on_illegal
        self._seed: int | None = None
        self._game = Game(Setting(game, opponent, options))
        self._build()
        self.single_observation_space = self._game.observation_space()
        self.single_action_space = spaces.Discrete(self._game.choices)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    @property
    def observation_parts(self) -> dict[str, slice]:
        """Where each named part lies in an observation."""
        return self._game.observation_parts()

    def _build(self) -> None:
        games = self.num_envs
        players = self._game.players
        size = self._game.size
        self._batch = _native.Batch(self._game.setting.native(), games, self._threads)
        self._buffers: tuple[Array, ...] = (
            np.zeros((games, size), np.float32),
            np.zeros((games, self._game.choices), np.bool_),
            np.zeros(games, np.uint8),
            np.zeros((games, players), np.float32),
            np.zeros(games, np.bool_),
            np.zeros((games, players, size), np.float32),
        )
        self._first_seats = np.arange(games) * players

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_batch": self._batch.history(), "_buffers": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._build()
        if self._seed is not None:
            self._batch.restore(self._seed, state["_batch"], self._buffers)

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        """Episode `e` of game `g` is deal `e * num_envs + g` of a tournament with this seed."""
        history = None
        if seed is None and self._seed is not None:
            history = [(episode + 1, b"") for episode, _ in self._batch.history()]
        else:
            self._seed = checked_seed(seed)
            super().reset(seed=self._seed)
        self._batch.restore(self._seed, history, self._buffers)
        return self._lend(0), self._infos()

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Each reward is that of the seat that acted."""
        _, _, seats, rewards, done, finals = self._buffers
        acted = seats.copy()
        actions = self._checked(actions)
        try:
            self._batch.step(actions, self._buffers)
        except ValueError:
            # Rust has checked every action and made none, so only a step with an illegal one pays for this.
            self._batch.step(self._legal(actions), self._buffers)
        infos = {**self._infos(), "rewards": self._lend(3)}
        if (ended := done.nonzero()[0]).size:
            last: Array = np.empty(self.num_envs, object)
            for game, observation in zip(ended.tolist(), finals[ended, acted[ended]], strict=True):
                last[game] = observation
            infos.update(final_obs=last, _final_obs=done.copy(), final_info={}, _final_info=done.copy())
        return self._lend(0), rewards.take(self._first_seats + acted), done.copy(), np.zeros_like(done), infos

    def action_masks(self) -> Array:
        """Which actions are legal now, by game."""
        return self._lend(1)

    def render(self) -> tuple[Any, ...] | None:
        """By game, what the seat to move sees."""
        if self._seed is None:
            raise RuntimeError("the environment needs a reset first")
        texts = []
        for game, (episode, actions) in enumerate(self._batch.history()):
            self._game.replay(self._seed, episode * self.num_envs + game, actions)
            texts.append(self._game.render(self._game.table.turn() or 0, self.render_mode))
        return tuple(texts) if self.render_mode == "ansi" else None

    def _lend(self, buffer: int) -> Array:
        return self._buffers[buffer].copy() if self._copy else self._buffers[buffer]

    def _infos(self) -> dict[str, Any]:
        every = np.ones(self.num_envs, np.bool_)
        return {
            "action_mask": self._lend(1),
            "_action_mask": every,
            "seat": self._lend(2),
            "_seat": every,
            "_rewards": every,
        }

    def _checked(self, given: ArrayLike) -> NDArray[np.int64]:
        if self._seed is None:
            raise RuntimeError("the environment needs a reset first")
        actions = np.asarray(given)
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise ValueError(f"actions must be {self.num_envs} integers, not {actions.dtype} of shape {actions.shape}")
        return np.ascontiguousarray(actions, np.int64)

    def _legal(self, actions: NDArray[np.int64]) -> NDArray[np.int64]:
        masks = self._buffers[1]
        known = actions.view(np.uint64) < masks.shape[1]
        legal = known & masks[np.arange(self.num_envs), actions * known]
        if legal.all():
            return actions
        if self._on_illegal == "first":
            return np.where(legal, actions, masks.argmax(axis=1))
        game = legal.argmin()
        raise illegal(f"{actions[game]} in game {game}", str(masks[game].nonzero()[0].tolist()))
