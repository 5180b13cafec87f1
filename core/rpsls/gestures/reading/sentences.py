"""Reads who beats whom from a sentence. TOML and every other kind of file use this one reader.

Clear wording is trusted (see ``wording``), and misleading wording is an error (see ``refusals``).
With any other wording the first gesture wins, but only if the caller can confirm that.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from rpsls._engine.text import fold, listed, quoted
from rpsls.gestures.gesture import Gesture
from rpsls.gestures.reading import wording
from rpsls.gestures.reading.names import NameFinder
from rpsls.gestures.reading.wording import Sense

Beats = Callable[[Gesture, Gesture], bool]

# "(3 points)" at the end, as rpsls rules prints it, or "for 3 pts"
_NUMBER = r"\d[\d,]{0,20}(?:\.\d{1,20})?(?:e[+-]\d{1,3})?"
_POINTS = rf"(?i) ?(?:\(|\bfor )({_NUMBER}) ?(?:points?|pts?)\)?[.!]?$"


class Win(NamedTuple):
    """One win that a sentence states."""

    winner: Gesture
    loser: Gesture
    #: The words to show for it.
    says: str
    #: False if it is only assumed that the first gesture wins.
    is_clear: bool = True
    points: float | None = None


class UnclearSentence(Exception):
    """A sentence that does not say who wins. ``gestures`` are those that it names."""

    def __init__(self, message: str, gestures: tuple[Gesture, ...]) -> None:
        super().__init__(message)
        self.gestures = gestures


class SentenceReader:
    """Reads the sentences of one ruleset.

    Args:
        by_spelling: The gestures, by each folded name, alias and emoji.
        cycle: For a ruleset with a cycle, whether one gesture beats another. It settles doubts.
    """

    def __init__(self, by_spelling: Mapping[str, Gesture], cycle: Beats | None = None) -> None:
        self.finder = NameFinder(by_spelling)
        self._cycle = cycle

    def read(self, sentence: str) -> list[Win]:
        """Return the wins that the sentence states, or raise UnclearSentence."""
        sentence, points = split_points(sentence)
        names, gaps = self.finder.split(sentence)
        named = tuple(dict.fromkeys(names))
        if len(names) < 2:
            problem = f"names only {named[0]}" if named else "names no gesture"
            raise UnclearSentence(
                f"{quoted(sentence)} {problem}, and a rule needs a winner and a loser.", named
            )
        if len(named) == 1:
            # The caller reports that a gesture cannot beat itself.
            wins = [Win(named[0], named[0], sentence)]
        elif len(named) == 2:
            wins = [self._read_pair(sentence, names, gaps)]
        else:
            wins = list(self._read_several(sentence, names, gaps))
        return [win._replace(points=points) for win in wins] if points is not None else wins

    def _read_pair(self, sentence: str, names: list[Gesture], gaps: list[str]) -> Win:
        first, second = dict.fromkeys(names)
        if len(names) == 2 and wording.adds_nothing(gaps[0]):
            win = clear_win(first, gaps[1], second, sentence)
            if win and (wording.adds_nothing(gaps[2]) or wording.only_explains(gaps[2])):
                return win
            if wording.loses_by_its_ending(gaps[1], gaps[2]):
                return Win(second, first, sentence)
        if len(names) == 3 and names[1] is second and wording.gives_the_result(*gaps):
            # As in "Oak vs moth -> oak wins". Any verb before the arrow must agree.
            win = Win(names[2], second if names[2] is first else first, sentence)
            if clear_win(first, gaps[1], second, sentence) in (None, win):
                return win

        # Its patterns are slow to compile, and the built-in rulesets never need them.
        from rpsls.gestures.reading import refusals

        place = names.index(second)
        between = " ".join(gaps[1 : place + 1])
        after = " ".join(gaps[place + 1 :]).rstrip(" .!")
        if refusals.is_tie(between):
            problem = f'reads as a tie. For a tie, write ties = [["{first}", "{second}"]].'
        elif self._cycle:
            return self._assumed_win(first, second, sentence)
        elif refusals.is_backwards(between, after):
            problem = (
                "reads backwards, as if its winner came second. Name the winner first, as in "
                f'"{second.label} beats {first}" or "{first.label} beats {second}".'
            )
        elif names.count(second) > 1 or refusals.says_nothing(between, after):
            problem = "does not say clearly who wins."
        else:
            return self._assumed_win(first, second, sentence)
        raise UnclearSentence(
            f"{quoted(sentence)} {problem} To keep your wording, write "
            f"{table_form(second, first, sentence)} if {second} wins, "
            f"or {table_form(first, second, sentence)} if {first} does.",
            (first, second),
        )

    def _read_several(self, sentence: str, names: list[Gesture], gaps: list[str]) -> Iterator[Win]:
        """Read a sentence about three gestures or more.

        A name after a comma or an "and" shares the last verb ("Oak shelters moth and owl"), has its
        own ("Moth dodges owl, outlasts frost"), or starts a new clause ("..., and owl eats moth").
        A name between two verbs is part of a chain ("oak > moth > owl").
        """
        has_plain_ends = wording.adds_nothing(gaps[0]) and wording.adds_nothing(gaps[-1])
        links = [*map(wording.parse_link, gaps[1:-1]), wording.Link(True, "")]
        subject = names[0]
        verb = ""
        for (previous, name), (link, next_link) in zip(
            pairwise(names), pairwise(links), strict=True
        ):
            if verb and link.has_connector and not link.verb and not next_link.has_connector:
                subject, verb = name, ""
                continue
            is_chain = bool(verb) and not link.has_connector
            if is_chain:
                subject = previous
            # A clause starts with a verb, and goes on with connectors.
            is_well_formed = link.verb if is_chain else link.has_connector == bool(verb)
            verb = link.verb or verb
            says = f"{subject.label} {verb} {name}"
            win = clear_win(subject, verb, name, says)
            if win and is_well_formed:
                yield win if has_plain_ends else self._unconfirmed(win)
            elif is_well_formed and verb and not is_chain and (self._cycle or _may_be_a_verb(verb)):
                yield self._assumed_win(subject, name, says)
            else:
                named = tuple(dict.fromkeys(names))
                raise UnclearSentence(
                    f"{quoted(sentence)} names {listed(named)}, and does not say clearly who beats "
                    "whom. Write one rule for each pair, or name the winner as in "
                    f"{table_form(named[0], named[1], '...')}.",
                    named,
                )

    def _assumed_win(self, first: Gesture, second: Gesture, says: str) -> Win:
        return self._unconfirmed(Win(first, second, says))

    def _unconfirmed(self, win: Win) -> Win:
        """Let the cycle decide. If there is none, something else must confirm the win."""
        if self._cycle is None:
            return win._replace(is_clear=False)
        return win if self._cycle(win.winner, win.loser) else Win(win.loser, win.winner, win.says)


def split_points(sentence: str) -> tuple[str, float | None]:
    """Return the sentence without any points at its end, and those points."""
    if "p" not in sentence[-9:].lower() or not (found := re.search(_POINTS, sentence)):
        return sentence, None
    # "0,5" is a half, and "1,000" is a thousand.
    number = re.sub(r"(?<!^0),(?=\d{3}\b)", "", found[1])
    number = number.replace(",", "" if "." in number else ".", 1).replace(",", "")
    return sentence[: found.start()], int(number) if number.isdecimal() else float(number)


def clear_win(first: Gesture, between: str, second: Gesture, says: str) -> Win | None:
    """Return the win if the words between two names are clear, and otherwise None."""
    sense = wording.sense_of(between, fold(first).endswith("s"))
    if sense is Sense.DOUBTFUL:
        return None
    return Win(first, second, says) if sense is Sense.WINS else Win(second, first, says)


def _may_be_a_verb(text: str) -> bool:
    """Whether the text is short enough to be a verb, and is not wording that is refused."""
    from rpsls.gestures.reading import refusals

    if refusals.is_backwards(text, "") or refusals.says_nothing(text, "") or refusals.is_tie(text):
        return False
    words = wording.content_words(text)
    return len(words) <= 1 or (len(words) <= 3 and wording.is_verb(words[0], plural=True))


def table_form(winner: Gesture, loser: Gesture, says: str) -> str:
    """Return a rule as a TOML table, which names its winner outright."""
    fields = (json.dumps(text, ensure_ascii=False) for text in (winner, loser, says))
    return "{{ winner = {}, loser = {}, says = {} }}".format(*fields)
