"""Writes a commented TOML ruleset: one to start from, or one that was read from another file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import tomlkit

from rpsls import Ruleset, RulesetError
from rpsls._engine.errors import InvalidArgument
from rpsls._engine.source import Problems, Source
from rpsls._plugins.rulesets import MAX_RULESET_MEGABYTES
from rpsls.gestures.gesture import Gesture, Lexicon, spellings
from rpsls.gestures.reading.gesture_list import GestureList
from rpsls.gestures.reading.reader import gesture_entry, is_balanced
from rpsls.gestures.reading.sentences import Beats, SentenceReader, UnclearSentence, Win
from rpsls.gestures.wins import NO_RULE
from rpsls.present.text import capitalised, fold, one_line
from rpsls_importers.draft import split_emoji

Pair = tuple[Gesture, Gesture]
T = TypeVar("T")

# A larger odd number of gestures gets a cycle, because nobody would edit so many sentences.
_MAX_GESTURES_WITH_SENTENCES = 15
_MAX_TIES_LISTED = 100
_MAX_CHOICES_LISTED = 2000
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
_UNSETTLED = """\
  # No clear rule was found for these pairs. Keep one line of each two, and take off its #.
  # If a pair ties, add it to ties at the end of the file, as in ties = [["a", "b"]].
"""


def starter(title: str, names: Sequence[str]) -> str:
    """Return a ruleset for these gestures, as TOML. It is balanced if there are three or more.

    Raises:
        InvalidArgument: The names cannot be used as gestures, or their rules would be too long.
    """
    gestures = parse_gestures(names)
    count = len(gestures)
    if count % 2 and count > _MAX_GESTURES_WITH_SENTENCES:
        rules = _CYCLE
    else:
        wins = ({"winner": a, "loser": b} for a, b in starter_wins(gestures))
        advice = "Add or remove one gesture: an odd number of them needs no list of rules."
        rules = _rules_section(gestures, wins, advice)
    if count % 2 == 0 and count > 2:
        rules += "\n# With an even number of gestures, a balanced game needs some ties."
        rules += _ties_section([*zip(gestures, gestures[count // 2 :], strict=False)])
    return _document(title, gestures, rules, balanced=count > 2)


def as_toml(ruleset: Ruleset, default_title: str) -> str:
    """Return a ruleset as TOML, with a comment that says how its file was read.

    Raises:
        InvalidArgument: The rules would be too long for a ruleset file.
    """
    source = ruleset.source
    wins = (
        {"winner": pair[0], "loser": pair[1], **ruleset.written.get(pair, NO_RULE)._asdict()}
        for pair in ruleset.wins()
    )
    advice = "Keep the file that you have: it can be played as it is."
    rules = _rules_section(ruleset.gestures, wins, advice)
    ties = [*ruleset.ties()]
    if len(ties) > _MAX_TIES_LISTED:
        rules += '\n# A pair with no rule is a tie.\nunlisted = "tie"\n'
    else:
        rules += _ties_section(ties)
    if source.read_as:
        rules = f"# {one_line(source.read_as)}\n{rules}"
    title = source.title if source.table.get("title") else default_title
    return _document(title, ruleset.gestures, rules, balanced=is_balanced(ruleset))


def with_pairs_to_fill_in(source: Source, pairs: Sequence[Pair], title: str) -> str:
    """Return, as TOML, some rules and a comment for each pair that still needs one."""
    gestures = GestureList(source.table["gestures"], Problems(source)).gestures
    choices = [{"winner": a, "loser": b} for pair in pairs for a, b in (pair, pair[::-1])]
    rules = _rules_section(gestures, source.table["rules"], "Name fewer gestures.", choices)
    return _document(title, gestures, rules + _ties_section(source.table["ties"]), balanced=False)


def parse_gestures(names: Sequence[str]) -> Sequence[Gesture]:
    """Return the gestures that a user typed, with the emoji split from one like "moon 🌙"."""
    pairs = [split_emoji(name) for name in names]
    entries: list[object] = [
        {"name": name, "emoji": emoji} if emoji else name for name, emoji in pairs
    ]
    # In "🔴 team" and "🔵 team", the emoji is all that tells the two apart.
    words = [fold(word) for pair in pairs for word in pair if word]
    problems = Problems(Source({}))
    gestures = GestureList(
        entries if len(set(words)) == len(words) else [*names], problems
    ).gestures
    try:
        problems.raise_any()
    except RulesetError as error:
        raise InvalidArgument("\n".join(problem.message for problem in error.problems)) from None
    return gestures


def starter_wins(gestures: Sequence[T]) -> Iterator[tuple[T, T]]:
    """Yield winners and losers, so that each gesture beats the half of the others before it."""
    if len(gestures) == 2:
        yield gestures[0], gestures[1]
    wins_each = (len(gestures) - 1) // 2
    for position, gesture in enumerate(gestures):
        for distance in range(1, wins_each + 1):
            yield gesture, gestures[position - distance]


def _document(title: str, gestures: Sequence[Gesture], rules: str, *, balanced: bool) -> str:
    return _TEMPLATE.format(
        title=toml_value(capitalised(one_line(title))),
        gestures=", ".join(toml_value(gesture_entry(gesture)) for gesture in gestures),
        balanced="balanced = true" if balanced else "# balanced = true",
        rules=rules,
    )


def _rules_section(
    gestures: Sequence[Gesture],
    rules: Iterable[Mapping[str, Any]],
    advice: str,
    choices: Sequence[Mapping[str, Any]] = (),
) -> str:
    """Return the list of rules, or raise an error with the advice as soon as it is too long."""
    reader = sentence_reader(gestures)
    find = Lexicon(gestures).read

    def written(rule: Mapping[str, Any]) -> str:
        winner, loser = find(rule["winner"]), find(rule["loser"])
        return toml_value(rule_entry(reader, winner, loser, rule.get("says"), rule.get("points")))

    lines = []
    size = 0
    for rule in rules:
        lines.append(f"  {written(rule)},\n")
        size += len(lines[-1].encode())
        if size > _MAX_RULES_BYTES:
            raise InvalidArgument(
                f"The rules for {len(gestures):,} gestures would make the file larger than the "
                f"limit of {MAX_RULESET_MEGABYTES} MB. {advice}"
            )
    if choices:
        lines += [
            _UNSETTLED,
            *(f"  # {written(rule)},\n" for rule in choices[:_MAX_CHOICES_LISTED]),
        ]
    return _RULES.format("".join(lines))


def sentence_reader(gestures: Sequence[Gesture], cycle: Beats | None = None) -> SentenceReader:
    by_spelling = {fold(word): gesture for gesture in gestures for word in spellings(gesture)}
    return SentenceReader(by_spelling, cycle)


def rule_entry(
    reader: SentenceReader | None,
    winner: Gesture,
    loser: Gesture,
    says: str | None,
    points: float | None,
) -> str | dict[str, object]:
    """Return a rule as a sentence if the reader reads that with no doubt, or else as a table."""
    sentence = says or f"{winner.label} beats {loser}"
    with suppress(UnclearSentence):
        if reader and not points and reader.read(sentence) == [Win(winner, loser, sentence)]:
            return sentence
    table = {"winner": winner, "loser": loser, "says": says, "points": points}
    return {key: value for key, value in table.items() if value}


def _ties_section(ties: Sequence[Sequence[str]]) -> str:
    lines = "".join(f"  {toml_value(pair)},\n" for pair in ties)
    return f"\nties = [\n{lines}]\n" if ties else ""


def toml_value(value: object) -> str:
    """Return a value as TOML, on one line."""
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {toml_value(item)}' for key, item in value.items())} }}"
    return tomlkit.item(value).as_string()
