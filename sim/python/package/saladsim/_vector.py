"""The Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _actions
from ._batch import MASK, RENDER_MODES, Array, Batch, BatchEnv, Observe, OnIllegal, Reward, checked_plan, names, warn_of
from ._errors import OptionError
from ._keywords import Handicap, TableKeywords
from ._opponents import Given
from ._options import checked_seed

MAX_THREADS = 1024


class SaladVectorEnv(BatchEnv, VectorEnv[Any, ArrayLike, Array]):
    """Many games, stepped in Rust on every core. The options are those of `SaladGymEnv`.

    It gives what a `SyncVectorEnv` of single environments would. With `copy=False` it lends its own buffers, which the
    next call writes over. With `opponent=None` the caller plays every seat, `infos["rewards"]` has the rewards of
    all, and `handicap` is a list with a number for each seat.
    """

    metadata = {"render_modes": RENDER_MODES, "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        game: str,
        num_envs: int = 1024,
        *,
        opponent: Given = ...,
        observe: Observe = "observation",
        reward: Reward = None,
        handicap: Handicap = None,
        random_rules: bool = False,
        autoreset_mode: AutoresetMode | str | None = None,
        threads: int | None = None,
        copy: bool = True,
        render_mode: str | None = None,
        on_illegal: OnIllegal = "raise",
        **options: Unpack[TableKeywords],
    ) -> None:
        plan = checked_plan(render_mode, on_illegal, reward, handicap, random_rules)
        if num_envs < 1 or not (threads is None or 1 <= threads <= MAX_THREADS):
            raise ValueError(f"num_envs must be 1 or more, and threads from 1 to {MAX_THREADS}")
        self.num_envs = num_envs
        self.render_mode = render_mode
        self.autoreset_mode = _mode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        self.copy = copy
        self._observe = observe if isinstance(observe, str) else tuple(observe)
        self._shows_rewards = opponent is None
        plan.games = num_envs
        plan.threads = threads or 0
        plan.autoreset = self.autoreset_mode.value
        plan.arrays = names(observe)
        self._batch = Batch(game, options, opponent, plan)
        self._first_seats = np.arange(num_envs) * self._batch.rules.players
        self._every = np.ones(num_envs, np.bool_)
        self.single_observation_space = self._batch.space(observe)
        self.single_action_space = spaces.Discrete(len(self.action_names))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def current_rules(self) -> tuple[dict[str, Any], ...]:
        """By game, the number of `players` and the rule keys of its current episode, as keywords for `Game`."""
        return tuple(self._batch.current_rules(game) for game in range(self.num_envs))

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Starts every game, or those of `options["reset_mask"]`. Without a seed, each goes on to its next deal.

        Game `g` plays the deals of the seed `seed + g`. A list gives each game a seed of its own.
        """
        warn_of(options, "reset_mask")
        chosen = self._chosen((options or {}).get("reset_mask"))
        starts = self._starts(seed)
        self._renew()
        self._batch.reset(starts, chosen.tolist())
        if starts[0] is not None:
            super().reset(seed=starts[0][0])
        return self._observations(), self._infos(chosen)

    def step(self, actions: ArrayLike) -> tuple[Any, Array, Array, Array, dict[str, Any]]:
        """Each reward is that of the seat that acted."""
        batch = self._batch
        acted = batch.seats.astype(int)
        checked = _actions.many(actions, self.num_envs, "actions must be")
        self._renew()
        batch.step(checked)
        every = self._every.copy()
        infos = self._infos(every)
        if self._shows_rewards:
            infos.update(rewards=self._lend(batch.rewards), _rewards=every)
        if (ended := batch.done.nonzero()[0]).size:
            infos.update(self._endings(ended, acted))
        rewards = batch.rewards.ravel()[self._first_seats + acted].astype(np.float64)
        return self._observations(), rewards, batch.done.copy(), np.zeros(self.num_envs, np.bool_), infos

    def action_masks(self) -> Array:
        """Which actions are legal now, by game. One that is over has none."""
        return self._lend(self._batch.masks)

    def render(self) -> tuple[Any, ...] | None:
        """By game, what the seat to move sees."""
        texts = tuple(self._batch.render(game, self.render_mode) for game in range(self.num_envs))
        return texts if self.render_mode == "ansi" else None

    def call(self, name: str) -> tuple[Any, ...]:
        """By game, what a single environment would give for this attribute or method."""
        if name in ("action_masks", "current_rules", "render"):
            by_game = getattr(self, name)()
            return (None,) * self.num_envs if by_game is None else tuple(by_game)
        return (getattr(self, f"single_{name}" if name.endswith("_space") else name),) * self.num_envs

    get_attr = call

    def _chosen(self, mask: Any) -> NDArray[np.bool_]:
        if mask is None:
            return np.ones(self.num_envs, np.bool_)
        if not isinstance(mask, np.ndarray) or mask.dtype != np.bool_ or mask.shape != (self.num_envs,):
            raise OptionError(f"reset_mask must be a NumPy array of {self.num_envs} bools")
        if not mask.any():
            raise ValueError("reset_mask must choose at least one game")
        return mask.copy()

    def _starts(self, seed: int | Sequence[int | None] | None) -> list[tuple[int, int] | None]:
        """For each game, the seed and the deal to start it at, or `None` for its next deal."""
        batch = self._batch
        games = range(self.num_envs)
        if isinstance(seed, Sequence):
            if len(seed) != self.num_envs:
                raise ValueError(f"there are {self.num_envs} games, but {len(seed)} seeds")
            usual = self._starts(None)
            return [usual[game] if own is None else (checked_seed(own), 0) for game, own in enumerate(seed)]
        first = batch.seed_for(seed)
        if first is None:
            return [None for _ in games]
        return [((first + game) % 2**64, 0) for game in games]

    def _renew(self) -> None:
        """Gives the batch new arrays to write into, which costs less than copying the old ones afterwards."""
        if self.copy:
            # If the caller has dropped the old arrays, this frees memory that is still in the CPU's cache.
            self._batch.arrays = {}
            self._batch.arrays = {name: np.empty(shape, np.float32) for name, shape in self._batch.shapes.items()}

    def _lend(self, buffer: Array) -> Array:
        return buffer.copy() if self.copy else buffer

    def _observations(self) -> Any:
        batch = self._batch
        if isinstance(self._observe, str):
            return batch.arrays[self._observe]
        return {n: self._lend(batch.masks).view(np.int8) if n == MASK else batch.arrays[n] for n in self._observe}

    def _infos(self, given: NDArray[np.bool_]) -> dict[str, Any]:
        batch = self._batch
        masks = self._lend(batch.masks)
        return _with_masks({MASK: masks.view(np.int8), "seat": batch.seats.astype(int)}, given)

    def _endings(self, ended: NDArray[np.intp], acted: NDArray[np.int_]) -> dict[str, Any]:
        """What the infos add about the games that have just ended."""
        batch = self._batch
        games = ended.tolist()
        replaced = self.autoreset_mode == AutoresetMode.SAME_STEP
        scores = np.zeros(self.num_envs, int)
        seats = acted[ended]
        scores[ended] = batch.native.scores(games, seats.tolist(), replaced)
        given = batch.done.copy()
        if not replaced:
            return _with_masks({"score": scores}, given)

        masks = self._lend(batch.final_masks)
        arrays = {name: batch.native.array(name, games, None, True) for name in batch.arrays} | {MASK: masks}
        last: Array = np.empty(self.num_envs, object)
        if isinstance(self._observe, str):
            rows = arrays[self._observe]
            for row, game in enumerate(games):
                last[game] = rows[row]
        else:
            last[ended] = [{name: arrays[name][row] for name in self._observe} for row in range(len(games))]
        last_seats = np.zeros(self.num_envs, int)
        last_seats[ended] = seats
        info = _with_masks({MASK: masks, "seat": last_seats, "score": scores}, given)
        return _with_masks({"final_obs": last, "final_info": info}, given)


def _with_masks(infos: dict[str, Any], given: NDArray[np.bool_]) -> dict[str, Any]:
    """Adds Gymnasium's mask for each key: `infos["_score"]` says which games have an `infos["score"]`."""
    for key in list(infos):
        infos["_" + key] = given
    return infos


def _mode(given: AutoresetMode | str | None) -> AutoresetMode:
    if given is None:
        return AutoresetMode.NEXT_STEP
    try:
        return AutoresetMode(given)
    except ValueError:
        raise OptionError(f"autoreset_mode is one of {[mode.value for mode in AutoresetMode]}, not {given!r}") from None
