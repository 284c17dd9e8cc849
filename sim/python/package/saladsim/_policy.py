"""Python functions as agents."""

import operator
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Function = Callable[[NDArray[np.float32], NDArray[np.bool_]], Any]


@dataclass(frozen=True)
class Policy:
    """A function in a seat: `function(observation, action_mask)` returns an action, as in the environments.

    A `batched` one gets a row for each of many games, and returns an action for each. It may be called from several
    threads, and is not asked about forced moves. A seed repeats a run only if it keeps no state. `encoding` is the
    version of its observations: 1, or 2 for every rule and the history.
    """

    function: Function
    _: KW_ONLY
    label: str | None = None
    batched: bool = False
    knowledge: str | float | None = None
    encoding: int = 1

    def __post_init__(self) -> None:
        if self.encoding not in (1, 2):
            raise ValueError(f"the encoding is 1 or 2, not {self.encoding!r}")

    def _decide(self, observations: NDArray[np.float32], masks: NDArray[np.bool_]) -> NDArray[np.int64]:
        if not self.batched:
            return np.array(
                [operator.index(self.function(*row)) for row in zip(observations, masks, strict=True)], np.int64
            )
        actions = np.asarray(self.function(observations, masks))
        if actions.shape != masks.shape[:1] or actions.dtype.kind not in "iu":
            raise ValueError(f"a batched policy must return {len(masks)} integers, not {actions.dtype} {actions.shape}")
        return actions.astype(np.int64)


Agent = str | Policy | Function


def seat(agents: tuple[Agent, ...]) -> tuple[list[str], dict[str, Policy]]:
    """The agents as text, and the policy that each new name stands for."""
    texts: list[str] = []
    policies: dict[str, Policy] = {}
    for agent in agents:
        if not isinstance(agent, str | Policy) and not callable(agent):
            raise TypeError(f"an agent is text such as 'mc', a function or a Policy, not {agent!r}")
        if not isinstance(agent, str):
            policy = agent if isinstance(agent, Policy) else Policy(agent)
            name = next((name for name, known in policies.items() if known == policy), f"python{len(policies)}")
            label = policy.label or getattr(policy.function, "__name__", "<").partition("<")[0] or name
            if "," in label:
                raise ValueError(f"a label cannot have a comma: {label!r}")
            policies[name] = policy
            agent = f"{name}:label={label}" + ("" if policy.knowledge is None else f",knowledge={policy.knowledge}")
        texts.append(agent)
    return texts, policies
