"""Python functions as agents."""

import operator
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _actions
from ._errors import OptionError

Function = Callable[[Any, NDArray[np.bool_]], Any]


def points(handicap: Any) -> int:
    """One handicap as an `int` that the native part can take."""
    if not isinstance(handicap, int | np.integer) or isinstance(handicap, bool):
        raise OptionError(f"a handicap is a whole number of points, not {handicap!r}")
    if not -(2**31) <= handicap < 2**31:
        raise OptionError(f"a handicap of {handicap} points is too large")
    return operator.index(handicap)


class _Turns:
    """Lets one policy run at a time. Two policies may share a network, so one lock serves the whole process."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.holder: int | None = None

    @contextmanager
    def taken(self) -> Iterator[None]:
        with self.given_up(), self.lock:
            self.holder = threading.get_ident()
            try:
                yield
            finally:
                self.holder = None

    @contextmanager
    def given_up(self) -> Iterator[None]:
        """Releases the lock for a while. A policy may start games whose own policies would otherwise wait for ever."""
        holds = self.holder == threading.get_ident()
        if holds:
            self.holder = None
            self.lock.release()
        try:
            yield
        finally:
            if holds:
                self.lock.acquire()
                self.holder = threading.get_ident()


turns = _Turns()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: _Turns.__init__(turns))


@dataclass(frozen=True)
class Policy:
    """A function in a seat: `function(observation, action_mask)` returns an action, as in the environments.

    A `batched` one gets a row for each of many games, and returns an action for each. Only one policy runs at a time,
    and none is asked about forced moves. A seed repeats a run only if it keeps no state. `observe` names the array
    that it gets in place of the observation, or lists several for a dict. In `tricks`, `handicap` is the points that
    its total starts with, and `random_rules=True` gives it the arrays and the 101 actions of an environment with random
    rules, whatever rules it plays under.
    """

    function: Function
    _: KW_ONLY
    label: str | None = None
    batched: bool = False
    knowledge: str | float | None = None
    observe: str | Sequence[str] = "observation"
    handicap: int | None = None
    random_rules: bool = False

    def __post_init__(self) -> None:
        if self.handicap is not None:
            points(self.handicap)
        if not isinstance(self.observe, str):
            # A tuple keeps the policy hashable, so that it can be a key in a dict of opponents.
            object.__setattr__(self, "observe", tuple(self.observe))

    @property
    def _arrays(self) -> list[str]:
        return [self.observe] if isinstance(self.observe, str) else [n for n in self.observe if n != "action_mask"]

    def _observation(self, arrays: Sequence[NDArray[np.float32]], mask: NDArray[np.bool_]) -> Any:
        if isinstance(self.observe, str):
            return arrays[0]
        named = {**dict(zip(self._arrays, arrays, strict=True)), "action_mask": mask.view(np.int8)}
        return {name: named[name] for name in self.observe}

    def _decide(self, arrays: list[NDArray[np.float32]], masks: NDArray[np.bool_]) -> NDArray[np.int64]:
        with turns.taken():
            if self.batched:
                actions = self.function(self._observation(arrays, masks), masks)
                return _actions.many(actions, len(masks), "a batched policy must return")
            chosen = np.empty(len(masks), np.int64)
            for row, (mask, *own) in enumerate(zip(masks, *arrays, strict=True)):
                try:
                    chosen[row] = _actions.one(self.function(self._observation(own, mask), mask))
                except Exception as error:
                    # The native part reads this, to say which position the policy failed in.
                    error.__dict__["_saladsim_row"] = row
                    raise
            return chosen


Agent = str | os.PathLike[str] | Policy | Function


def playing(model: os.PathLike[str]) -> str:
    """The text of the agent that plays a model's file."""
    if "," in os.fspath(model):
        raise ValueError(f"a model's path cannot have a comma: {os.fspath(model)!r}")
    return f"learned:model={os.fspath(model)}"


def seat(agents: tuple[Agent, ...]) -> tuple[list[str], dict[str, Policy]]:
    """The agents as text, and the policy that each new name stands for."""
    texts: list[str] = []
    policies: dict[str, Policy] = {}
    for agent in agents:
        if isinstance(agent, os.PathLike):
            agent = playing(agent)
        if not isinstance(agent, str | Policy) and not callable(agent):
            raise TypeError(f"an agent is text such as 'mc', a model's Path, a function or a Policy, not {agent!r}")
        if not isinstance(agent, str):
            policy = agent if isinstance(agent, Policy) else Policy(agent)
            name = next((name for name, known in policies.items() if known == policy), f"python{len(policies)}")
            label = policy.label or getattr(policy.function, "__name__", "<").partition("<")[0] or name
            if "," in label:
                raise ValueError(f"a label cannot have a comma: {label!r}")
            policies[name] = policy
            options = {"label": label, "knowledge": policy.knowledge, "handicap": policy.handicap}
            agent = f"{name}:" + ",".join(f"{key}={value}" for key, value in options.items() if value is not None)
        texts.append(agent)
    return texts, policies
