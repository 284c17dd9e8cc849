"""The vector environment as a `VecEnv` of Stable-Baselines3."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices

from ._batch import warn_of
from ._vector import SaladVectorEnv

__all__ = ["SaladVecEnv"]


class SaladVecEnv(VecEnv):  # type: ignore[misc]
    """Plays the games of `make_vec_env("saladsim/Tricks-v1", n_envs)`, or of another game, all in one native step.

    The options are those of `SaladVectorEnv`. Wrap it in `VecMonitor` for the episodes' statistics.
    """

    def __init__(self, game: str, n_envs: int = 64, **options: Any) -> None:
        if options.get("opponent", "") is None:
            raise ValueError("a VecEnv has one seat in each game, so the others need an opponent")
        self.env = SaladVectorEnv(game, n_envs, autoreset_mode=AutoresetMode.SAME_STEP, **options)
        super().__init__(n_envs, self.env.single_observation_space, self.env.single_action_space)

    def reset(self) -> Any:
        warn_of({key: None for options in self._options for key in options})
        observations, _ = self.env.reset(seed=self._seeds)
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Any, NDArray[np.float32], NDArray[np.bool_], list[dict[str, Any]]]:
        observations, rewards, done, _, infos = self.env.step(self._actions)
        by_game: list[dict[str, Any]] = [{"TimeLimit.truncated": False} for _ in range(self.num_envs)]
        for game in done.nonzero()[0]:
            by_game[game].update(
                terminal_observation=infos["final_obs"][game], score=infos["final_info"]["score"][game]
            )
        return observations, rewards.astype(np.float32), done, by_game

    def close(self) -> None:
        self.env.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        by_game = self.env.get_attr(attr_name)
        return [by_game[game] for game in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise AttributeError(f"the games are native, so {attr_name} cannot be set on them")

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> list[Any]:
        if method_name not in ("action_masks", "render") or args or kwargs:
            raise AttributeError("the games are native, and their only methods are action_masks() and render()")
        return self.get_attr(method_name, indices)

    def env_is_wrapped(self, wrapper_class: type[gymnasium.Env[Any, Any]], indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
