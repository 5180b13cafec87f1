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
from rpsls.gestures.reading.reader import is_balanced
from rpsls.gestures.reading.sentences import Beats, SentenceReader, UnclearSentence, Win
from rpsls.gestures.wins import NO_RULE
from rpsls_importers.writing import rule_entry, sentence_reader, toml_value

Pair = tuple[Gesture, Gesture]

# Strings are matched too, so that a # inside one is passed over.
_STRING_OR_COMMENT = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|(#[^\n]*)''', re.DOTALL
)


def patched(text: str, old: Ruleset | None, new: Ruleset, origins: Sequence[int]) -> str:
    """Return the text of the game ``old``, changed so that it makes the game ``new``.

    ``origins`` gives the position that each new gesture had in the old game. The gestures that
    were added come last, and have higher numbers than any old one.
    """
    document: Any = tomlkit.parse(text)
    old_gestures = old.gestures if old else ()
    if not old or old.source.title != new.source.title:
        document["title"] = new.source.title
    _patch_gestures(document, len(old_gestures), new, origins)
    successors = {
        old_gestures[origin]: gesture
        for origin, gesture in zip(origins, new.gestures, strict=True)
        if origin < len(old_gestures)
    }
    had_cycle = "cycle" in document
    if had_cycle and not _follows_cycle(new, document["cycle"]):
        del document["cycle"]
    if document.get("balanced") and not is_balanced(new):
        document["balanced"] = False
    _patch_rules(document, old, new, successors, had_cycle)
    _patch_ties(document, old, new, successors)
    result = _with_lost_comments(document.as_string(), text)
    if not _plays_as(result, new):
        raise RpslsError("These changes could not be fitted into the file, which is as it was.")
    return result


def _plays_as(text: str, game: Ruleset) -> bool:
    """Return whether the text reads back as this game. It is about to replace the user's file."""
    with suppress(RulesetError, tomllib.TOMLDecodeError):
        written: Ruleset = load(tomllib.loads(text))
        pairs = combinations(game.gestures, 2)
        return written.gestures == game.gestures and all(
            written.judge(*pair) == game.judge(*pair) for pair in pairs
        )
    return False


def set_gesture_key(document: Any, index: int, key: str, value: object) -> None:
    """Give one of a gesture's keys a value, or remove the key if the value is empty."""
    gestures = document["gestures"]
    entry = gestures[index]
    table = {"name": str(entry)} if isinstance(entry, str) else entry.unwrap()
    if table.get(key) != (value or None):
        table = {name: each for name, each in (table | {key: value}).items() if each}
        _replace(gestures, index, table if len(table) > 1 else table["name"])


def _patch_gestures(document: Any, old_count: int, new: Ruleset, origins: Sequence[int]) -> None:
    for index in reversed(range(old_count)):
        if index not in origins:
            del document["gestures"][index]
    for gesture, origin in zip(new.gestures, origins, strict=True):
        if origin >= old_count:
            _append(document, "gestures", gesture.name)
        # The pictures are named when it is known where they will be kept.
        keys = {"name": gesture.name, "emoji": gesture.emoji, "aliases": [*gesture.aliases]}
        for key, value in keys.items():
            set_gesture_key(document, gesture.position, key, value)


def _follows_cycle(game: Ruleset, direction: str) -> bool:
    with suppress(RulesetError):
        cycle: Ruleset = load({"gestures": game.gestures, "cycle": direction})
        return cycle.grid == game.grid
    return False


def _patch_rules(
    document: Any,
    old: Ruleset | None,
    new: Ruleset,
    successors: Mapping[Gesture, Gesture],
    had_cycle: bool,
) -> None:
    """Keep each entry that is still true, rewrite the others in place, and add what is missing."""
    has_cycle = "cycle" in document
    entries = document.get("rules", [])
    plain_reader = sentence_reader(new.gestures)
    new_reader = sentence_reader(new.gestures, _beats(new) if has_cycle else None)
    is_confirmed = document.get("winner_first") or is_balanced(new)
    # A cycle says who wins, so its pairs need a rule only for wording or points.
    missing = {win: rule for win, rule in new.written.items() if rule != NO_RULE or not has_cycle}

    def is_true(win: Win) -> bool:
        rule = missing.get(win[:2], NO_RULE) if has_cycle else missing.get(win[:2])
        return (
            rule is not None
            and _beats(new)(win.winner, win.loser)
            and (win.is_clear or bool(is_confirmed))
            and (win.says or _plain(win[:2]), win.points)
            == (rule.says or _plain(win[:2]), rule.points)
        )

    def take(pair: Pair) -> Any:
        rule = missing.pop(pair)
        if isinstance(document.get("rules"), AoT):
            return {"winner": pair[0], "loser": pair[1]} | {
                key: value for key, value in rule._asdict().items() if value
            }
        return rule_entry(plain_reader, *pair, *rule)

    if old:
        old_reader = sentence_reader(old.gestures, _beats(old) if had_cycle else None)
        index = 0
        for entry in [each.unwrap() for each in entries]:
            pairs = [
                (successors.get(win.winner), successors.get(win.loser))
                for win in _wins_in(entry, old, old_reader)
            ]
            wins = _wins_in(entry, new, new_reader)
            if [win[:2] for win in wins] == pairs and all(map(is_true, wins)):
                for win in wins:
                    missing.pop(win[:2], None)
                index += 1
                continue
            both_ways = [way for pair in pairs for way in (pair, pair[::-1])]
            if first := next((pair for pair in missing if pair in both_ways), None):
                _replace(entries, index, take(first))
                index += 1
            else:
                del entries[index]
    for pair in [*missing]:
        _append(document, "rules", take(pair))


def _wins_in(entry: Any, game: Ruleset, reader: SentenceReader) -> list[Win]:
    """Return the wins that an entry of ``rules`` would state in this game, if it can be read."""
    if isinstance(entry, str):
        with suppress(UnclearSentence):
            return reader.read(" ".join(entry.split()))
        return []
    winner, loser = (game.lexicon.exact(entry[key]) for key in ("winner", "loser"))
    if winner and loser:
        return [Win(winner, loser, entry.get("says", ""), points=entry.get("points"))]
    return []


def _beats(game: Ruleset) -> Beats:
    return lambda winner, loser: bool(game.grid[winner.position][loser.position])


def _plain(win: Pair) -> str:
    return f"{win[0].label} beats {win[1]}"


def _patch_ties(
    document: Any, old: Ruleset | None, new: Ruleset, successors: Mapping[Gesture, Gesture]
) -> None:
    missing: dict[object, Pair] = {frozenset(pair): pair for pair in new.ties()}
    entries = document.get("ties", [])
    for index in reversed(range(len(entries))):
        assert old
        pair = [successors.get(old.gesture(name)) for name in entries[index]]
        if not missing.pop(frozenset(pair), None):
            del entries[index]
        elif pair != [*map(new.lexicon.exact, entries[index])]:
            _replace(entries, index, pair)
    if "unlisted" not in document:
        for tie in missing.values():
            _append(document, "ties", tie)


def _append(document: Any, key: str, value: Any) -> None:
    entries = document.get(key)
    if isinstance(entries, AoT):
        entries.append(value if isinstance(value, dict) else {"name": value})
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
    table = entries[index]
    value = value if isinstance(value, dict) else {"name": value}
    for key in table.keys() - value.keys():
        del table[key]
    table.update({key: each for key, each in value.items() if table.get(key) != each})


def _with_lost_comments(text: str, earlier: str) -> str:
    """Add to the end of the text any comments that have gone with the lines that they were on."""
    before, after = (
        Counter(comment.rstrip() for comment in _STRING_OR_COMMENT.findall(each) if comment)
        for each in (earlier, text)
    )
    lost = "".join(f"{comment}\n" for comment in (before - after).elements())
    return f"{text.rstrip()}\n\n{lost}" if lost else text
