"""Writes a commented TOML ruleset: one to start from, or one that was read from another file."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

from rpsls import Ruleset, RulesetError
from rpsls._engine.errors import InvalidArgument
from rpsls._engine.source import Problems, Source
from rpsls._plugins.rulesets import MAX_RULESET_MEGABYTES
from rpsls.gestures.gesture import Gesture, spellings
from rpsls.gestures.reading.gesture_list import GestureList
from rpsls.gestures.reading.sentences import SentenceReader, UnclearSentence, Win
from rpsls.present.text import capitalised, fold, one_line, printable
from rpsls_importers.draft import split_emoji

# A larger odd number of gestures gets a cycle, because nobody would edit so many sentences.
_MAX_GESTURES_WITH_SENTENCES = 15
_MAX_TIES_LISTED = 100
# A tenth of the limit on a ruleset's size is left for the rest of the file.
_MAX_RULES_BYTES = MAX_RULESET_MEGABYTES * 900_000

_TEMPLATE = """\
# A ruleset for rpsls. After each change, try `rpsls check` and `rpsls play` on this file.

title = {title}
# credit = "Who made it"
# background = "Where it comes from"

# The gestures, in the order in which players see them. Write each name as you would in the middle
# of a sentence. A gesture can also be a table:
#   {{ name = "moon", emoji = "🌙", aliases = ["luna"], points = 2 }}
gestures = [{gestures}]

# With this line, it is an error unless every gesture beats as many gestures as it loses to.
# Remove it if you want a lopsided game.
{balanced}

{rules}"""
_RULES = """\
# One rule for each pair, with the winner first. You can change "beats" to a livelier verb.
# For a sentence in another word order, write a table:
#   {{ winner = "moon", loser = "sun", says = "The sun is eclipsed" }}
rules = [
{}]
"""
_CYCLE = """\
# Each gesture beats the half of the list that comes before it, wrapping round at the start.
cycle = "beats-previous"

# To give one of those wins its own wording or points, add a rule for it here.
rules = []
"""
_TIES = """
# With an even number of gestures, a balanced game needs some ties.
ties = [{}]
"""


def starter(title: str, names: Sequence[str]) -> str:
    """Return a ruleset for these gestures, as TOML. It is balanced if there are three or more.

    Raises:
        InvalidArgument: The names cannot be used as gestures, or their rules would be too long.
    """
    entries = _gesture_entries(names)
    gestures = _parse_gestures(entries)
    is_odd = len(names) % 2 == 1
    if is_odd and len(names) > _MAX_GESTURES_WITH_SENTENCES:
        rules = _CYCLE
    else:
        writer = _RuleWriter(gestures)
        rules = _rules_section(
            (writer.rule(winner, loser) for winner, loser in _starter_wins(gestures)),
            len(gestures),
            advice="Add or remove one gesture: an odd number of them needs no list of rules.",
        )
    if not is_odd and len(names) > 2:
        half = len(names) // 2
        opposites = zip(gestures[:half], gestures[half:], strict=True)
        rules += _TIES.format(", ".join(map(_toml_value, opposites)))
    return _TEMPLATE.format(
        title=_toml_value(capitalised(one_line(title))),
        gestures=", ".join(
            _gesture_value({"name": gesture, "emoji": gesture.emoji} if gesture.emoji else gesture)
            for gesture in gestures
        ),
        balanced=_balanced_line(is_balanced=len(names) > 2),
        rules=rules,
    )


def as_toml(ruleset: Ruleset, default_title: str = "") -> str:
    """Return a ruleset as TOML, with comments that say how its file was read.

    ``default_title`` is used if the ruleset has no title of its own.

    Raises:
        InvalidArgument: The rules would be too long for a ruleset file.
    """
    source, gestures = ruleset.source, ruleset.gestures
    writer = _RuleWriter(gestures)

    def rule(winner: Gesture, loser: Gesture) -> str:
        wording_and_points = ruleset.written.get((winner, loser), ())
        return writer.rule(winner, loser, *wording_and_points)

    rules = _rules_section(
        (rule(winner, loser) for winner, loser in ruleset.wins()),
        len(gestures),
        advice="Keep the file that you have: it can be played as it is.",
    )
    ties = list(ruleset.ties())
    is_balanced = all(
        len(ruleset.beats(gesture)) == len(ruleset.loses_to(gesture)) for gesture in gestures
    )
    title = source.title if source.table.get("title") else default_title or source.title
    return _TEMPLATE.format(
        title=_toml_value(capitalised(one_line(title))),
        gestures=", ".join(map(_gesture_value, source.table["gestures"])),
        balanced=_balanced_line(is_balanced),
        rules=_reading_comments(source) + rules + _ties_section(ties),
    )


def _gesture_entries(names: Sequence[str]) -> Sequence[object]:
    """Return the names as a ruleset lists them, with the emoji split from one like "moon 🌙"."""
    pairs = [split_emoji(name) for name in names]
    # In "🔴 team" and "🔵 team", the emoji is all that tells the two apart.
    words = [fold(word) for pair in pairs for word in pair if word]
    if len(set(words)) < len(words):
        return names
    return [{"name": name, "emoji": emoji} if emoji else name for name, emoji in pairs]


def _parse_gestures(entries: Sequence[object]) -> Sequence[Gesture]:
    problems = Problems(Source({}))
    gesture_list = GestureList(list(entries), problems)
    try:
        problems.raise_any()
    except RulesetError as error:
        raise InvalidArgument("\n".join(problem.message for problem in error.problems)) from None
    return gesture_list.gestures


def _starter_wins(gestures: Sequence[Gesture]) -> Iterator[tuple[Gesture, Gesture]]:
    """Yield winners and losers, so that each gesture beats the half of the others before it."""
    if len(gestures) == 2:
        yield gestures[0], gestures[1]
    wins_each = (len(gestures) - 1) // 2
    for gesture in gestures:
        for distance in range(1, wins_each + 1):
            yield gesture, gestures[gesture.position - distance]


def _rules_section(rules: Iterable[str], gesture_count: int, advice: str) -> str:
    """Return the list of rules, or raise an error with the advice as soon as it is too long."""
    lines = []
    size = 0
    for rule in rules:
        line = f"  {rule},\n"
        size += len(line.encode())
        if size > _MAX_RULES_BYTES:
            raise InvalidArgument(
                f"The rules for {gesture_count:,} gestures would make the file larger than the "
                f"limit of {MAX_RULESET_MEGABYTES} MB. {advice}"
            )
        lines.append(line)
    return _RULES.format("".join(lines))


def _ties_section(ties: Sequence[tuple[Gesture, Gesture]]) -> str:
    if not ties:
        return ""
    if len(ties) > _MAX_TIES_LISTED:
        return '\n# A pair with no rule is a tie.\nunlisted = "tie"\n'
    lines = "".join(f"  {_toml_value(pair)},\n" for pair in ties)
    return f"\nties = [\n{lines}]\n"


def _reading_comments(source: Source) -> str:
    """Return comments that say how the original file was read, and give its warnings."""
    notes = [source.read_as, *(f"Check this. {warning.message}" for warning in source.warnings)]
    lines = [line for note in notes for line in printable(note).split("\n")]
    return "".join(f"# {line}\n" for line in lines if line)


def _balanced_line(is_balanced: bool) -> str:
    return "balanced = true" if is_balanced else "# balanced = true"


class _RuleWriter:
    """Writes a rule as a sentence if that reads back with no doubt, and otherwise as a table."""

    def __init__(self, gestures: Sequence[Gesture]) -> None:
        self._reader = SentenceReader(
            {fold(word): gesture for gesture in gestures for word in spellings(gesture)}
        )

    def rule(
        self, winner: Gesture, loser: Gesture, says: str | None = None, points: float | None = None
    ) -> str:
        sentence = says or f"{winner.label} beats {loser}"
        with suppress(UnclearSentence):
            if not points and self._reader.read(sentence) == ([Win(winner, loser, sentence)], {}):
                return _toml_value(sentence)
        return _inline_table({"winner": winner, "loser": loser, "says": says, "points": points})


def _gesture_value(gesture: str | Mapping[str, object]) -> str:
    return _toml_value(gesture) if isinstance(gesture, str) else _inline_table(gesture)


def _inline_table(table: Mapping[str, object]) -> str:
    """Return a TOML table on one line, without the keys whose values are empty."""
    items = ", ".join(f"{key} = {_toml_value(value)}" for key, value in table.items() if value)
    return f"{{ {items} }}"


def _toml_value(value: object) -> str:
    # JSON's strings, numbers and lists are also valid TOML.
    return json.dumps(value, ensure_ascii=False)
