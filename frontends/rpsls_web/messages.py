"""What a browser may say."""

import json
from typing import Any

from rpsls import RpslsError

# Each kind's fields, in the order of the arguments that they become.
_SHAPES: dict[str, dict[str, type]] = {
    "hello": {"name": str, "token": str, "spare": str, "watching": bool},
    "ping": {},
    "move": {"ticket": str, "move": str},
    "rename": {"name": str},
    "reset": {"match": int},
    "resign": {"match": int},
    "configure": {"game": int, "bot": str, "length": int},
    "sit": {},
    "stand": {},
    "free": {},
    "hint": {},
    "page": {"word": str},
}


class Nonsense(RpslsError):
    """A message that no honest page sends."""


def parse(text: str | None) -> tuple[str, list[Any]]:
    """The message's kind and its fields. The text is None for a binary message."""
    try:
        message = json.loads(text or "")
    except (ValueError, RecursionError):
        raise Nonsense("A message must be JSON text.") from None
    kind = message.get("type") if isinstance(message, dict) else None
    if not isinstance(kind, str) or kind not in _SHAPES:
        raise Nonsense(f"A message is an object whose type is one of: {', '.join(_SHAPES)}.")
    message.setdefault("watching", False)
    for field, expected in _SHAPES[kind].items():
        if type(message.get(field)) is not expected:
            raise Nonsense(f"A {kind} message needs {field}, as {expected.__name__}.")
    return kind, [message[field] for field in _SHAPES[kind]]
