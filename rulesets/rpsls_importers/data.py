"""Finds the rules in JSON or YAML: an entry for each gesture, a table, or a list of sentences."""

import json
from collections.abc import Iterator
from contextlib import suppress

from rpsls import Source
from rpsls._engine.source import COMMON_KEYS
from rpsls.gestures.reading.gesture_list import GESTURE_KEYS
from rpsls.gestures.reading.reader import KEYS, RULE_KEYS
from rpsls.present.text import listed, quoted
from rpsls_importers.cells import is_value, parse_number
from rpsls_importers.draft import Draft, name_key
from rpsls_importers.entries import Keys, as_entries, named_object, read_entries
from rpsls_importers.headings import RESULTS, Role, role_of
from rpsls_importers.json_yaml import Data
from rpsls_importers.lists import read_list
from rpsls_importers.pages import Line
from rpsls_importers.sheet import Row
from rpsls_importers.tables import read_table

# Objects with more keys than this are not the rows of a table of rules.
_MAX_KEYS = 20
_TOML_KEYS = {*COMMON_KEYS, *KEYS, *GESTURE_KEYS, *RULE_KEYS}


class _Item(Row):
    """An item of a list, as a row of a table."""

    def address(self, column: int) -> str:
        return f"item {self.number}"


def read_data(data: Data, draft: Draft) -> Source:
    if isinstance(data, dict) and _has_keys_of_toml(data):
        table = {key: _typed(value, key, "gestures" in data) for key, value in data.items()}
        return Source(table, draft.file, read_as="Read as a ruleset, like one in TOML.", lines={})
    nodes = list(_containers(data, ()))
    source = _read_rules(data, nodes, draft)
    found = {
        name_key(gesture["name"] if isinstance(gesture, dict) else gesture)
        for gesture in source.table["gestures"]
    }
    for keys, node in nodes:
        names = _texts(node) or [name for item in node for name, _ in named_object(item)]
        unused = [name for name in names if name_key(name) not in found]
        if keys and role_of(keys[-1]) is Role.RULES and 0 < len(unused) < len(names) - 1:
            raise draft.refusal(
                f"{quoted(unused[0])} is under {quoted(keys[-1])}, but has no rule."
            )
    return source


def _has_keys_of_toml(data: dict[str, Data]) -> bool:
    if "gestures" not in data:
        # Another family's keys are not known here.
        return (
            isinstance(data.get("game"), str)
            and not as_entries(data)
            and not any(key != "game" and role_of(key) is Role.RULES for key in data)
        )
    keys = {key for _, node in _containers(data, ()) if isinstance(node, dict) for key in node}
    return keys <= _TOML_KEYS and not isinstance(data.get("rules"), dict)


def _typed(value: Data, key: str, has_names: bool) -> object:
    """Give back their types to the numbers and booleans that are not names."""
    if isinstance(value, dict):
        return {inner: _typed(item, inner, has_names) for inner, item in value.items() if item}
    if isinstance(value, list):
        return [_typed(item, key, has_names) for item in value]
    if not has_names or key in ("points", "format", "balanced", "winner_first"):
        with suppress(ValueError):
            return json.loads(value.lower())
    return value


def _read_rules(data: Data, nodes: list[tuple[Keys, Data]], draft: Draft) -> Source:
    if isinstance(data, dict) and isinstance(title := data.get("title"), str):
        draft.title = title
    tables = [rows for _, node in nodes if (rows := _as_table(node))]
    # Objects such as {"winner": "oak", "loser": "moth"} are rules, and not entries.
    if not (tables and {Role.WINNER, Role.RESULT} & set(map(role_of, tables[0][0].cells))):
        games = [(keys, entries) for keys, node in nodes if (entries := as_entries(node))]
        # "beats" and "ties" may stand side by side, but other keys hold different games.
        names = [keys[-1] for keys, _ in games if keys and not role_of(keys[-1])]
        if len({len(entries) for _, entries in games}) > 1 and len(names) == len(games):
            raise draft.refusal(f"There are games under {listed(names)}. Keep only one of them.")
        if games:
            return read_entries(data, *games[0], draft)
    if len(tables) > 1:
        raise draft.refusal("There is more than one list of rules. Keep only one of them.")
    if tables:
        return read_table(tables[0], draft)
    texts = (text for _, node in nodes for text in _texts(node))
    return read_list([Line(None, text) for text in texts if text.count(" ") > 1], draft)


def _containers(data: Data, keys: Keys) -> Iterator[tuple[Keys, Data]]:
    """Yield the dicts and lists that are not metadata, each before those inside it."""
    if isinstance(data, dict):
        yield keys, data
        for key, child in data.items():
            if role_of(key) is not Role.ABOUT:
                yield from _containers(child, (*keys, key))
    elif isinstance(data, list):
        yield keys, data
        for child in data:
            yield from _containers(child, keys)


def _texts(node: Data) -> list[str]:
    """Return the items of a list that has nothing but text, and otherwise none."""
    texts = [item for item in node if isinstance(item, str)]
    return texts if isinstance(node, list) and len(texts) == len(node) else []


def _as_table(node: Data) -> list[Row]:
    """Return the rows in a list of lists or of flat objects, or in a matrix beside its names."""
    if isinstance(node, dict):
        return _matrix_with_names(node)
    objects = [item for item in node if isinstance(item, dict)]
    keys = [*dict.fromkeys(key for item in objects for key in item)]
    if len(keys) <= _MAX_KEYS and {*RESULTS, Role.WINNER, Role.RESULT} & set(map(role_of, keys)):
        rows = [keys, *(_texts([item.get(key, "") for key in keys]) for item in objects)]
    else:
        rows = [*map(_texts, node)]
    if len(node) < 2 or not all(any(row) and parse_number(row[0]) is None for row in rows):
        return []
    return [_Item(number, row) for number, row in enumerate(rows, 0 if objects else 1)]


def _matrix_with_names(node: dict[str, Data]) -> list[Row]:
    lists = [child for child in node.values() if isinstance(child, list) and len(child) > 1]
    names = next(filter(None, map(_texts, lists)), [])
    for matrix in ([*map(_texts, child)] for child in lists):
        if [*map(len, matrix)] == [len(names)] * len(names) and is_value(matrix[0][1]):
            body = ([name, *row] for name, row in zip(names, matrix, strict=True))
            return [_Item(number, row) for number, row in enumerate([["", *names], *body])]
    return []
