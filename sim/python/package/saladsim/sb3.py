"""For Stable-Baselines3: the vector environment as a `VecEnv`, and a policy that reads the features of each move."""

from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
import torch
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices
from torch import Tensor, nn

from ._batch import warn_of
from ._vector import SaladVectorEnv
from .torch import MAX_WIDTH, _by_action, _evaluate, _Head

__all__ = ["FeaturePolicy", "SaladVecEnv"]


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


class FeaturePolicy(MaskableActorCriticPolicy):  # type: ignore[misc]
    """A policy for `MaskablePPO` that scores every legal move with the same weights, as `learned` does.

    The environment needs `observe="legal_features"`, or `"features"`, which takes more memory. Each hidden layer has
    `width` units, which `policy_kwargs={"width": 128}` changes.
    """

    def __init__(
        self,
        observation_space: gymnasium.Space[Any],
        action_space: gymnasium.Space[Any],
        lr_schedule: Callable[[float], float],
        width: int = 64,
        optimizer_class: type[torch.optim.Optimizer] = torch.optim.Adam,
        optimizer_kwargs: dict[str, Any] | None = None,
    ) -> None:
        is_table = isinstance(observation_space, gymnasium.spaces.Box) and len(observation_space.shape) == 2
        # A row starts with a flag for each kind of decision, and only those flags cannot be negative.
        self._kinds = int((observation_space.low[0] < 0).argmax()) if is_table else 0  # type: ignore[attr-defined]
        if self._kinds == 0:
            raise ValueError('FeaturePolicy needs an environment with observe="legal_features" or observe="features"')
        if not 1 <= width <= MAX_WIDTH:
            raise ValueError(f"width is from 1 to {MAX_WIDTH}, not {width}")
        self._width = width
        optimizer = {"optimizer_class": optimizer_class, "optimizer_kwargs": optimizer_kwargs}
        super().__init__(observation_space, action_space, lr_schedule, **optimizer)

    def _build(self, lr_schedule: Callable[[float], float]) -> None:
        inputs = self.observation_space.shape[1] - self._kinds
        self.heads = nn.ModuleList(_Head(inputs, self._width) for _ in range(self._kinds))
        self.optimizer = self.optimizer_class(self.parameters(), lr=lr_schedule(1), **self.optimizer_kwargs)

    def _get_constructor_parameters(self) -> dict[str, Any]:
        kept = ["observation_space", "action_space", "lr_schedule", "optimizer_class", "optimizer_kwargs"]
        every = super()._get_constructor_parameters()
        return {"width": self._width, **{key: every[key] for key in kept}}

    def _judge(self, features: Tensor, masks: Any) -> tuple[Any, Tensor]:
        """The distribution of the legal actions, and the critic's values."""
        if masks is None:
            raise ValueError("FeaturePolicy needs the action_masks, as in model.predict(features, action_masks=masks)")
        masks = torch.as_tensor(masks, dtype=torch.bool, device=features.device).reshape(len(features), -1)
        scores, values = _evaluate(self.heads, features.float(), marks_copies=False)
        distribution = self.action_dist.proba_distribution(_by_action(scores, masks))
        distribution.apply_masking(masks)
        return distribution, values.unsqueeze(1)

    def forward(self, obs: Tensor, deterministic: bool = False, action_masks: Any = None) -> tuple[Tensor, ...]:
        distribution, values = self._judge(obs, action_masks)
        actions = distribution.get_actions(deterministic=deterministic)
        return actions, values, distribution.log_prob(actions)

    def evaluate_actions(self, obs: Tensor, actions: Tensor, action_masks: Any = None) -> tuple[Tensor, ...]:
        distribution, values = self._judge(obs, action_masks)
        return values, distribution.log_prob(actions), distribution.entropy()

    def get_distribution(self, obs: Tensor, action_masks: Any = None) -> Any:
        return self._judge(obs, action_masks)[0]

    def predict_values(self, obs: Tensor) -> Tensor:
        return _evaluate(self.heads, obs.float(), marks_copies=False)[1].unsqueeze(1)
