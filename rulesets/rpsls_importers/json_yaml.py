"""Parses JSON and YAML into dicts, lists and text, refusing repeated keys and deep nesting.

Every scalar is kept as the text that was written, since ``007`` or ``Null`` may be a name.
"""

import json
from collections.abc import Iterator
from typing import Any

from rpsls._engine.errors import FileError
from rpsls.present.text import quoted

Data = str | list["Data"] | dict[str, "Data"]

_MAX_DEPTH = 32
_TOO_DEEP = f"The data is nested more than {_MAX_DEPTH} levels deep."


def parse_json(text: str) -> Data:
    """Return the data in JSON text, or raise FileError."""
    try:
        data = json.loads(text, object_pairs_hook=_unique_keys, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        message = f"This is not valid JSON. {error.msg}, at column {error.colno}."
        raise FileError(message, error.lineno) from None
    except RecursionError:
        raise FileError(_TOO_DEEP) from None
    return _as_text(data)


def parse_yaml(text: str) -> Data:
    """Return the data in YAML text, or raise FileError. Several documents give a list."""
    # It is slow to import, and only a YAML file needs it.
    import yaml

    class Loader(yaml.BaseLoader):
        def compose_node(self, parent: Any, index: Any) -> Any:
            # A few aliases can stand for gigabytes.
            if self.check_event(yaml.AliasEvent):
                message = "A YAML alias, such as *name, cannot be used. Write its value out."
                raise FileError(message, self.line + 1)
            return super().compose_node(parent, index)

        def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
            # Ruby writes its keys as :rock.
            pairs = self.construct_pairs(node, deep=True)
            return _unique_keys([(str(key).removeprefix(":"), value) for key, value in pairs])

    try:
        documents = list(yaml.load_all(text, Loader))
    except yaml.YAMLError as error:
        problem = getattr(error, "problem", error)
        mark = getattr(error, "problem_mark", None)
        raise FileError(f"This is not valid YAML: {problem}.", mark and mark.line + 1) from None
    except RecursionError:
        raise FileError(_TOO_DEEP) from None
    return _as_text(documents[0] if len(documents) == 1 else documents)


def strings_in(data: Data) -> Iterator[str]:
    """Yield every key and value."""
    if isinstance(data, str):
        yield data
        return
    if isinstance(data, dict):
        yield from data
    for child in data.values() if isinstance(data, dict) else data:
        yield from strings_in(child)


def _unique_keys(items: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in items:
        if key in mapping:
            raise FileError(f"The key {quoted(key)} is given twice. Keep only one of them.")
        mapping[key] = value
    return mapping


def _as_text(data: Any, depth: int = 0) -> Data:
    if depth > _MAX_DEPTH:
        raise FileError(_TOO_DEEP)
    if isinstance(data, dict):
        return {key: _as_text(value, depth + 1) for key, value in data.items()}
    if isinstance(data, list):
        return [_as_text(item, depth + 1) for item in data]
    return "" if data is None else str(data).strip()
