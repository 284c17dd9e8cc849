"""Actions as libraries give them: integers, floats, arrays or tensors."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import IllegalActionError

# A bound that is far beyond any action, and that every type of float holds exactly.
LARGEST = 2**15


def whole(given: Any) -> NDArray[np.int64] | None:
    """The actions as integers, or `None` if any of them is not a whole number."""
    actions = np.asarray(given)
    if actions.dtype.kind == "f" and (actions == np.rint(actions)).all():
        return np.asarray(actions.clip(-LARGEST, LARGEST), np.int64)
    return np.asarray(actions, np.int64) if actions.dtype.kind in "iub" else None


def one(given: Any) -> int:
    # NumPy's checks would take longer than the move.
    if isinstance(given, int | np.integer) and 0 <= given < LARGEST:
        return int(given)
    action = whole(given)
    if action is None or action.size != 1:
        raise IllegalActionError(f"action {given!r} is not legal: an action is one whole number")
    return int(action.item())


def many(given: Any, count: int, rule: str) -> NDArray[np.int64]:
    """Exactly `count` actions as integers. `rule` begins the message of the error, as in "actions must be"."""
    actions = whole(given)
    if actions is None or actions.shape != (count,):
        found = np.asarray(given)
        raise ValueError(f"{rule} {count} whole numbers, not {found.dtype} of shape {found.shape}")
    return np.ascontiguousarray(actions)
