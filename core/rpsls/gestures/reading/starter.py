"""A commented ruleset to start from."""

import json
from collections.abc import Iterator, Sequence

from rpsls._engine.errors import WrongCall
from rpsls._engine.source import Problems, Source
from rpsls._engine.text import capitalised, one_line
from rpsls._plugins.ruleset_files import MOST_MEGABYTES
from rpsls.gestures.gesture import Gesture
from rpsls.gestures.reading.gesture_list import GestureList
from rpsls.gestures.reading.sentences import SentenceReader, UnclearSentence

# Past this, an odd number of gestures gets a cycle, since nobody would edit so many sentences.
_MOST_SPELT_OUT = 15

_TEMPLATE = """\
# A ruleset for rpsls. After each change, try `rpsls check` and `rpsls play` on this file.

title = {title}
# credit = "Who made it"
# background = "Where it comes from"

# In display order, each as you would write it in mid-sentence. A gesture can also be a table:
#   {{ name = "moon", emoji = "🌙", aliases = ["luna"], points = 2 }}
gestures = [{gestures}]

# A promise that every gesture beats as many as it loses to. Remove it for a lopsided game.
{balanced}

{rules}"""
_RULES = """\
# One rule for each pair, with the winner first. Give each a better verb. For another word order:
#   {{ winner = "moon", loser = "sun", says = "The sun is eclipsed" }}
rules = [
{}]
"""
_CYCLE = """\
# Each gesture beats the half of the list that comes before it, wrapping round at the start.
cycle = "beats-previous"

# Rules add wording or points to the cycle's wins.
rules = []
"""
_TIES = """
# With an even number of gestures, a balanced game needs some ties.
ties = [{}]
"""


def starter(title: str, names: Sequence[str]) -> str:
    problems = Problems(Source({}))
    gesture_list = GestureList(list(names), problems)
    if problems._found:
        raise WrongCall("\n".join(problem.message for problem in problems._found))
    gestures, half = gesture_list.gestures, len(names) // 2
    if len(names) % 2 and len(names) > _MOST_SPELT_OUT:
        rules = _CYCLE
    else:
        rules = _RULES.format("".join(_rule_lines(gesture_list)))
    if len(names) % 2 == 0 and half > 1:
        opposite = zip(gestures[:half], gestures[half:], strict=True)
        rules += _TIES.format(", ".join(f"[{_string(a)}, {_string(b)}]" for a, b in opposite))
    return _TEMPLATE.format(
        title=_string(capitalised(one_line(title))),
        gestures=", ".join(map(_string, gestures)),
        balanced="balanced = true" if len(names) > 2 else "# balanced = true",
        rules=rules,
    )


def _rule_lines(gesture_list: GestureList) -> Iterator[str]:
    gestures, reader = gesture_list.gestures, SentenceReader(gesture_list.by_spelling)
    reach = (len(gestures) - 1) // 2
    pairs = ((g, gestures[g.position - back]) for g in gestures for back in range(1, reach + 1))
    # A tenth of the limit is left for the rest of the file.
    room = MOST_MEGABYTES * 900_000
    for winner, loser in pairs if reach else [(gestures[0], gestures[1])]:
        line = f"  {_rule(reader, winner, loser)},\n"
        if (room := room - len(line.encode())) < 0:
            raise WrongCall(
                f"The rules for {len(gestures):,} gestures would pass the limit of "
                f"{MOST_MEGABYTES} MB. Add or remove one: an odd number needs only a cycle."
            )
        yield line


def _rule(reader: SentenceReader, winner: Gesture, loser: Gesture) -> str:
    sentence = f"{winner.label} beats {loser}"
    try:
        if reader.read(sentence) == (winner, loser):
            return _string(sentence)
    except UnclearSentence:
        pass
    return f"{{ winner = {_string(winner)}, loser = {_string(loser)} }}"


def _string(text: str) -> str:
    # A JSON string is a TOML string.
    return json.dumps(text, ensure_ascii=False)
