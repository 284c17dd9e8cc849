"""Writes the keyword `vary` as the text that `--vary` takes."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any

from ._keywords import Vary
from ._options import plain


def axes(vary: Vary) -> list[str]:
    """One `KEY=A,B` for each key that is varied."""
    if not isinstance(vary, Mapping):
        return [vary] if isinstance(vary, str) else list(vary)
    for key, values in vary.items():
        if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
            raise TypeError(f"vary gives each key a list of values, but {key!r} has {values!r}")
    return [f"{key}=" + ",".join(map(_value, values)) for key, values in vary.items()]


def _value(value: Any) -> str:
    """Text is quoted only if it has a comma, which would otherwise end the value."""
    value = os.fspath(value) if isinstance(value, os.PathLike) else value
    if isinstance(value, str):
        return f'"{value}"' if "," in value else value
    return _toml(value)


def _toml(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{json.dumps(str(key))}={_toml(own)}" for key, own in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(_toml, value)) + "]"
    return json.dumps("none" if value is None else value, default=plain, ensure_ascii=False)
