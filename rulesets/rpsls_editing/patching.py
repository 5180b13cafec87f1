"""Changes a ruleset's TOML to match an edited game, and leaves the rest as it was written."""

import re
import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import combinations
from typing import Any

import tomlkit
from tomlkit.items import AoT

from rpsls import Gesture, RpslsError, Ruleset, RulesetError, load
from rpsls.gestures.reading.reader import gesture_entry, is_balanced
from rpsls.gestures.wins import NO_RULE
from rpsls_importers.writing import rule_entry, sentence_reader, toml_value

#: What an entry in a list is about: one gesture or two, by their positions in the old game.
Subject = frozenset[int]

# Strings are matched too, so that a # inside one is passed over.
_STRING_OR_COMMENT = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|(#[^\n]*)''', re.DOTALL
)


def patched(text: str, old: Ruleset, new: Ruleset, origins: Sequence[int]) -> str:
    """Return the text of the game ``old``, changed so that it makes the game ``new``.

    ``origins`` gives the position that each new gesture had in the old game. The gestures that
    were added come last, and have higher numbers than any old one.
    """
    # An edit can break a cycle, or change how another sentence reads. Each rule is then spelt out.
    for spell_out in (False, True):
        document: Any = tomlkit.parse(text)
        if old.source.title != new.source.title or not old.gestures:
            document["title"] = new.source.title
        if document.get("balanced") and not is_balanced(new):
            document["balanced"] = False
        if spell_out:
            document.pop("cycle", None)
        before = _entries_for(old, range(len(old.gestures)), document)
        if spell_out:
            before["rules"] = {}
        for key, wanted in _entries_for(new, origins, document).items():
            subjects = [_subjects(key, entry, old) for entry in tomllib.loads(text).get(key, [])]
            _patch_list(document, key, subjects, before[key], wanted)
        result = _with_lost_comments(document.as_string(), text)
        if _plays_as(result, new):
            return result
    raise RpslsError("These changes could not be fitted into the file, which is as it was.")


def with_pictures(text: str, names: Sequence[str | None]) -> str:
    """Return the text with these files as its gestures' pictures."""
    document: Any = tomlkit.parse(text)
    for index, name in enumerate(names):
        table = _as_table(document["gestures"][index].unwrap())
        if table.pop("picture", None) != name:
            _replace(document["gestures"], index, table | {"picture": name} if name else table)
    return _with_lost_comments(document.as_string(), text)


def _entries_for(
    game: Ruleset, origins: Sequence[int], document: Any
) -> dict[str, dict[Subject, Any]]:
    """Return the entries that each of the document's lists needs, to make this game."""

    def subject(*gestures: Gesture) -> Subject:
        return frozenset(origins[gesture.position] for gesture in gestures)

    # A rule under a [[heading]] cannot be a sentence.
    has_headings = isinstance(document.get("rules"), AoT)
    reader = None if has_headings else sentence_reader(game.gestures)
    return {
        "gestures": {subject(gesture): gesture_entry(gesture) for gesture in game.gestures},
        "rules": {
            subject(*win): rule_entry(reader, *win, *rule)
            for win, rule in game.written.items()
            if rule != NO_RULE or "cycle" not in document
        },
        "ties": {subject(*pair): pair for pair in game.ties()},
    }


def _subjects(key: str, entry: Any, game: Ruleset) -> list[Subject]:
    """Return what an entry in one of the game's lists is about. A sentence can have many wins."""
    if key == "gestures":
        groups = [[_as_table(entry)["name"]]]
    elif key == "ties":
        groups = [entry]
    elif isinstance(entry, dict):
        groups = [[entry["winner"], entry["loser"]]]
    else:
        cycle = (lambda a, b: b in game.beats(a)) if "cycle" in game.source.table else None
        wins = sentence_reader(game.gestures, cycle).read(" ".join(entry.split()))
        groups = [[win.winner, win.loser] for win in wins]
    return [frozenset(game.gesture(name).position for name in names) for names in groups]


def _patch_list(
    document: Any,
    key: str,
    subjects: Sequence[Sequence[Subject]],
    before: Mapping[Subject, Any],
    wanted: Mapping[Subject, Any],
) -> None:
    """Keep each entry that has not changed, rewrite the others in place, and add what is new."""
    missing = dict(wanted)
    for index, about in reversed([*enumerate(subjects)]):
        if all(each in before and before[each] == wanted.get(each) for each in about):
            missing = {each: entry for each, entry in missing.items() if each not in about}
        elif left := [each for each in about if each in missing]:
            _replace(document[key], index, missing.pop(left[0]))
        else:
            del document[key][index]
    if key != "ties" or "unlisted" not in document:
        for entry in missing.values():
            _append(document, key, entry)


def _append(document: Any, key: str, value: Any) -> None:
    entries = document.get(key)
    if isinstance(entries, AoT):
        entries.append(_as_table(value))
        return
    if not entries:
        document[key] = entries = tomlkit.array()
    # Left to follow a line of several entries, tomlkit would put this inside the line's comment.
    entries.multiline(True).append(tomlkit.value(toml_value(value)))


def _replace(entries: Any, index: int, value: Any) -> None:
    if not isinstance(entries, AoT):
        entries[index] = tomlkit.value(toml_value(value))
        return
    # Under a [[heading]], each key has a line of its own, and perhaps a comment.
    table, value = entries[index], _as_table(value)
    for key in table.keys() - value.keys():
        del table[key]
    table.update({key: each for key, each in value.items() if table.get(key) != each})


def _as_table(entry: Any) -> dict[str, Any]:
    return entry if isinstance(entry, dict) else {"name": entry}


def _with_lost_comments(text: str, earlier: str) -> str:
    """Add to the end of the text any comments that have gone with the lines that they were on."""
    before, after = (
        Counter(comment.rstrip() for comment in _STRING_OR_COMMENT.findall(each) if comment)
        for each in (earlier, text)
    )
    lost = "".join(f"{comment}\n" for comment in (before - after).elements())
    return f"{text.rstrip()}\n\n{lost}" if lost else text


def _plays_as(text: str, game: Ruleset) -> bool:
    """Return whether the text reads back as this game. It is about to replace the user's file."""
    with suppress(RulesetError, tomllib.TOMLDecodeError):
        written: Ruleset = load(tomllib.loads(text))
        pairs = combinations(game.gestures, 2)
        return written.gestures == game.gestures and all(
            written.judge(*pair) == game.judge(*pair) for pair in pairs
        )
    return False
