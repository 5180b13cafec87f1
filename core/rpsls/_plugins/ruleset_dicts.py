"""A ruleset given as a dict, copied into just the types that its TOML would have."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

from rpsls._engine.source import Source
from rpsls._engine.text import quoted
from rpsls._engine.toml import MOST_DEPTH

_PLAIN_TYPES: tuple[tuple[type, type], ...] = (
    (bool, bool),
    (str, str),
    (Integral, int),
    (Real, float),
)


def source_from(table: Mapping[str, Any]) -> Source:
    """A copy, so that the game does not change with the dict, and can be written in a record."""
    return Source(_copy(table, "The ruleset", 0))


def _copy(value: object, where: str, depth: int) -> Any:
    if depth > MOST_DEPTH:
        raise Source({}).error(f"The ruleset nests more than {MOST_DEPTH} levels deep.")
    if isinstance(value, Mapping):
        if odd := [key for key in value if not isinstance(key, str)]:
            raise Source({}).error(f"{where} has the key {quoted(odd[0])}, which is not text.")
        given = ((str(key), item) for key, item in value.items() if item is not None)
        return {key: _copy(item, key, depth + 1) for key, item in given}
    if isinstance(value, list | tuple):
        return [_copy(item, where, depth + 1) for item in value]
    for kind, plain in _PLAIN_TYPES:
        if isinstance(value, kind):
            return plain(value)
    raise Source({}).error(
        f"{where} holds {quoted(value)}. A ruleset is made of text, numbers, lists and dicts."
    )
