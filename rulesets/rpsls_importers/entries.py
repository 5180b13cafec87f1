"""Reads JSON or YAML that has an entry for each gesture.

Whatever names one gesture in the entry of another is a rule, and must be understood. The rest is
metadata.
"""

from rpsls import Source
from rpsls.present.text import quoted
from rpsls_importers.cells import parse_number, split_names
from rpsls_importers.draft import Draft, name_key
from rpsls_importers.headings import RESULTS, Role, damage_of, role_of
from rpsls_importers.json_yaml import Data, strings_in
from rpsls_importers.links import Link, read_links

Keys = tuple[str, ...]
#: Each gesture's name, and its entry. A file may give one gesture several.
Entries = list[tuple[str, Data]]

_METADATA = (Role.ABOUT, Role.NAME, Role.ID)
_BOOLEANS = {"true": "1", "false": "0"}


def as_entries(node: Data) -> Entries:
    """Return the entries of a dict or a list, if they name one another."""
    entries = list(node.items()) if isinstance(node, dict) else []
    for item in node:
        if isinstance(item, dict):
            entries += item.items() if len(item) == 1 else named_object(item)
    by_spelling = _spellings(entries)
    linked = set()
    for name, entry in entries:
        texts = {part for text in strings_in(entry) for part in _candidates(text)}
        others = {by_spelling[key] for key in map(name_key, texts) if key in by_spelling}
        if others := others - {name_key(name)}:
            # A key such as "moves" lists the gestures, and is not one of them.
            linked |= others if role_of(name) else {*others, name_key(name)}
    if len(linked) < 2 or all(role_of(name) not in (None, *RESULTS) for name in linked):
        return []
    # Beside lists or objects, a plain value is metadata.
    are_plain = any(isinstance(entry, str) for name, entry in entries if name_key(name) in linked)
    return [
        (name, entry)
        for name, entry in entries
        if name_key(name) in linked
        or not (role_of(name) or (entry and isinstance(entry, str) and not are_plain))
    ]


def read_entries(data: Data, keys: Keys, entries: Entries, draft: Draft) -> Source:
    """Read the whole of the data, in which these entries stand under these keys."""
    for name, _ in entries:
        draft.add_name(name)
    collector = _Collector(keys, _spellings(entries), draft)
    collector.find_entries(data, ())
    return read_links(collector.links, draft, "an entry for each gesture")


def _candidates(text: str) -> list[str]:
    """Return what may be a name in "oak", "oak, moth" or "shelters moth"."""
    return [text, *split_names(text), text.rpartition(" ")[2]]


def named_object(item: Data) -> Entries:
    """Return an object such as {"name": "oak", ...} as an entry, if it has a name."""
    if not isinstance(item, dict):
        return []
    fields = {key: value for key, value in item.items() if isinstance(value, str) and value}
    named = [key for key in fields if role_of(key) is Role.NAME]
    named.sort(key=lambda key: key.lower() != "name")
    for field in named or [key for key in fields if parse_number(fields[key]) is None]:
        return [(fields[field], {key: item[key] for key in item if key != field})]
    return []


def _spellings(entries: Entries) -> dict[str, str]:
    """Return each gesture's key, by its name and by any number or code that it is given."""
    ids = {
        name_key(value): name_key(name)
        for name, entry in entries
        for key, value in (entry.items() if isinstance(entry, dict) else ())
        if isinstance(value, str) and value and role_of(key) is Role.ID
    }
    # With no ids, numbers count through the entries, from 0 or from 1 as the numbers show.
    numbers = {
        text
        for _, entry in entries
        for key, value in (entry.items() if isinstance(entry, dict) else ())
        if role_of(key) in RESULTS and isinstance(value, list)
        for text in value
        if isinstance(text, str)
    }
    if not ids and ("0" in numbers) != (str(len(entries)) in numbers):
        first = 0 if "0" in numbers else 1
        ids = {str(number): name_key(name) for number, (name, _) in enumerate(entries, first)}
    return ids | {name_key(name): name_key(name) for name, _ in entries}


class _Collector:
    """Collects the links in a file whose gestures are known."""

    def __init__(self, home: Keys, by_spelling: dict[str, str], draft: Draft) -> None:
        self._home = home
        self._by_spelling = by_spelling
        self._draft = draft
        self.links: list[Link] = []

    def find_entries(self, node: Data, keys: Keys) -> None:
        """Read every entry in the node. A file may have "beats" and "ties" side by side."""
        if isinstance(node, list):
            is_some = 0 < len(node) < len(self._draft.names) and all(map(self._find, node))
            if is_some and keys and (self._says_result(keys) or not role_of(keys[-1])):
                self._draft.error(f"{quoted(keys[-1])} lists gestures, but is not among the rest.")
            for child in node:
                named = named_object(child)
                # The keys of {"oak": "moth"} are names, and those of {"name": "oak"} are not.
                is_named = named and self._find(named[0][0]) and not self._find(next(iter(child)))
                self.find_entries(dict(named) if is_named else child, keys)
        elif isinstance(node, dict):
            for key, child in node.items():
                if own := self._find(key):
                    self._read(own, child, keys)
                elif role_of(key) is not Role.ABOUT:
                    self.find_entries(child, (*keys, key))

    def _read(self, own: str, node: Data, keys: Keys) -> None:
        """Read a gesture's entry, or a part of it."""
        if isinstance(node, str) and keys and role_of(keys[-1]) is Role.POINTS:
            self._draft.points[own] = parse_number(node) or 0
        elif isinstance(node, str):
            self._read_names(own, node, keys)
        elif isinstance(node, list):
            for item in node:
                if not self._read_link(own, item, keys):
                    self._read(own, item, keys)
        else:
            has_names = any(name_key(key) in self._draft.names for key in node)
            for key, child in node.items():
                if name_key(key) in self._draft.names and isinstance(child, str):
                    # Only a whole row of a grid may have empty cells.
                    if not child and len(node) < len(self._draft.names) - 1:
                        self._draft.error(f"{quoted(key)}, in {_place(own, keys)}, has no value.")
                    self._add(own, name_key(key), keys, _BOOLEANS.get(child.lower(), child) or "-")
                elif name_key(key) in self._draft.names:
                    self._read_link(own, {"": key, **_fields(child)}, keys)
                elif has_names and isinstance(child, str) and not role_of(key):
                    self._report_unknown(own, key, keys)
                elif role_of(key) not in _METADATA:
                    self._read(own, child, (*keys, key))

    def _read_names(self, own: str, text: str, keys: Keys) -> None:
        is_rule = keys == self._home or self._says_result(keys)
        for name in [text] if self._find(text) else split_names(text):
            if other := self._find(name):
                # Elsewhere, a number may be anything, and a gesture may repeat its own name.
                if is_rule or (other != own and parse_number(name) is None):
                    self._add(own, other, keys, "")
            elif is_rule and (other := self._find(name.rpartition(" ")[2])):
                self._add(own, other, keys, name)
            elif is_rule and name not in ("null", "~"):
                self._report_unknown(own, name, keys)

    def _read_link(self, own: str, item: Data, keys: Keys) -> bool:
        """Read an item like ["shelters", "moth"] or {"verb": ..., "loser": ...}, if it is one."""
        fields = {key: next(strings_in(value), "") for key, value in _fields(item).items()}
        found = [key for key, text in fields.items() if self._find(text)]
        if not found or (isinstance(item, list) and len(item) != 2) or any(map(self._find, fields)):
            return False

        def doubt(key: str) -> tuple[bool, ...]:
            # A verb may be a gesture's name too, and a factor may be a gesture's number.
            is_other_role = role_of(key) in (Role.VERB, Role.POINTS, Role.RESULT)
            return is_other_role, self._find(fields[key]) == own, fields[key].isdecimal()

        field = min(reversed(found), key=doubt)
        other = self._by_spelling[name_key(fields.pop(field))]
        by_role = {role_of(key): text for key, text in reversed(fields.items())}
        text = by_role.get(Role.RESULT) or by_role.get(Role.VERB) or by_role.get(None, "")
        keys = (*keys, field) if role_of(field) in RESULTS else keys
        self._add(own, other, keys, text, parse_number(by_role.get(Role.POINTS, "")))
        return True

    def _find(self, text: Data) -> str | None:
        return self._by_spelling.get(name_key(text)) if isinstance(text, str) else None

    def _says_result(self, keys: Keys) -> bool:
        return any(role_of(key) in RESULTS or damage_of(key).factor is not None for key in keys)

    def _add(
        self, own: str, other: str, keys: Keys, text: str, points: float | None = None
    ) -> None:
        self.links.append(Link(own, other, keys, text, _place(own, keys), None, points))

    def _report_unknown(self, own: str, name: str, keys: Keys) -> None:
        self._draft.error(
            f"{quoted(name)}, in {_place(own, keys)}, has no entry of its own. Check its spelling, "
            "or add an entry for it."
        )


def _place(own: str, keys: Keys) -> str:
    return f"the entry of {own}" + (f" under {quoted(keys[-1])}" if keys else "")


def _fields(item: Data) -> dict[str, Data]:
    if isinstance(item, list):
        return {f"[{index}]": value for index, value in enumerate(item)}
    return item if isinstance(item, dict) else {}
