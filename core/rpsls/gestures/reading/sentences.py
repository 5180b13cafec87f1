"""Reading a winner and a loser from a sentence, without ever guessing."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from rpsls._engine.text import fold, listed, nearest, quoted
from rpsls.gestures.gesture import Gesture

# Chinese, Japanese, Thai, Lao, Tibetan, Burmese and Khmer put no spaces between words.
_UNSPACED = (
    ("\u0e00", "\u109f"), ("\u1780", "\u17ff"), ("\u2e80", "\u312f"), ("\u31f0", "\u9fff"),
    ("\uf900", "\ufaff"), ("\U00020000", "\U0003ffff"),
)  # fmt: skip
_ASCII_TOKEN = re.compile(r"[a-z0-9]+|\S")

# These are matched against the words between the two names, joined by single spaces.
_BACKWARDS = re.compile(
    r"""
      \bby(?!\ \w+ing\b)(?!.*\b(?:against|over)\b)\b
    | \b(?:los(?:e|es|t|ing)|yield(?:s|ed|ing)?|succumb(?:s|ed)?|surrender(?:s|ed)?|submit(?:s|ted)?
        |conced(?:e|es|ed)|capitulat(?:e|es|ed)|defer(?:s|red)?|fear(?:s|ed)?|dread(?:s|ed)?
        |flee(?:s)?|fled|obey(?:s|ed)?|forfeit(?:s|ed)?|cede[sd]?)\b
    | \b(?:falls?|fell|fallen|bow(?:s|ed)?|kneel(?:s|ed)?|knelt|die[sd]?|fail(?:s|ed)?|cave[sd]?
        |crumble[sd]?|fold(?:s|ed)?|perish(?:es|ed)?|(?:goes|go|went|backs?)\ down)\b
        .*\b(?:to|before|against|under|from)\b
    | ^(?:die|drown|melt|sink|burn|dissolve|rust|perish|suffocate|freeze|break)(?:s|e?d)?
        \ (?:in|on)\b
    | \b(?:gives?|gave)\ (?:way|in|up)\b
    | \b(?:runs?|ran|hides?|retreats?|cowers?)\ (?:away\ )?(?:from|before)\b
    | \b(?:weak|weaker|worse|less|lower|inferior|vulnerable|susceptible|helpless|powerless|useless
        |afraid|scared|terrified|prey|victim|loser|no\ match|no\ chance|beaten|defeated)\b
    | \b(?:is|are|was|were|be|been|being|gets?|got|becomes?)\b
        .*\b(?:by|with|in|inside|below|beneath|under|underneath)\b
    | [<←≤⇐] | 被 | 输 | 輸 | 败给 | 敗給 | 怕
    """,
    re.VERBOSE,
)
_LOSING_AFTER = re.compile(r"^(?:(?:and|but|,) )*(?:it )?(?:always )?(?:loses?|lost)$|負|负|输|輸")
_WINNING_AFTER = re.compile(r"^(?:always )?(?:wins?|won)$")
_NEGATION = re.compile(r"\b(?:not|never|cannot)\b|n ' t\b")
_TIE = re.compile(
    r"^(?:always )?(?:ties?|tied|draws?|equals?|= =|=)$"
    r"|\b(?:ties?|tied|draws?|drew|level|equal|same) (?:with|against|to|as)(?: the| an?)?$"
)
_NO_VERB = re.compile(r"^(?:and|or|vs|v|versus|against|[ ,.:;/&+-])*$")
_END = ""


class UnclearSentence(Exception):
    """``likely`` is the pair that it seems to be about, so that no second error is made of it."""

    def __init__(self, message: str, likely: tuple[Gesture, ...] = ()) -> None:
        super().__init__(message)
        self.likely = likely


class _Mention(NamedTuple):
    start: int
    end: int
    gesture: Gesture


class SentenceReader:
    def __init__(self, by_spelling: Mapping[str, Gesture]) -> None:
        self._gestures = list(dict.fromkeys(by_spelling.values()))
        self._guesses_left = 100
        self._trie: dict[str, Any] = {}
        for spelling, gesture in by_spelling.items():
            node = self._trie
            for token in _tokens(spelling):
                node = node.setdefault(token, {})
            # Names that differ only in their spacing cannot be told apart in a sentence.
            node[_END] = gesture if node.get(_END, gesture) is gesture else None

    def read(self, sentence: str) -> tuple[Gesture, Gesture]:
        """The winner and the loser."""
        tokens = _tokens(fold(sentence))
        mentions = self._mentions(tokens)
        named = tuple(dict.fromkeys(mention.gesture for mention in mentions))
        if len(named) == 1 and len(mentions) > 1:
            return named[0], named[0]
        if len(named) < 2:
            raise self._too_few(sentence, tokens, mentions)
        if len(named) > 2:
            raise UnclearSentence(
                f"{quoted(sentence)} names {listed(named)}, but a rule is about two gestures. "
                f"Write a rule for each pair, or use the table form: {_table(named[0], named[-1])}",
                named,
            )
        first, second = named
        at = next(i for i, mention in enumerate(mentions) if mention.gesture is second)
        between = " ".join(tokens[mentions[0].end : mentions[at].start])
        after = " ".join(tokens[mentions[at].end :]).rstrip(" .!")
        if _TIE.search(between):
            problem = (
                f'reads as a tie. Write ties = [["{first}", "{second}"]], '
                f"or if {first} wins, use the table form: {_table(first, second, sentence)}"
            )
        elif _BACKWARDS.search(between) or _LOSING_AFTER.search(after):
            problem = (
                f'reads backwards. Name the winner first, as in "{second.label} beats {first}", '
                f"or keep the words with the table form: {_table(second, first, sentence)}"
            )
        elif (
            _NEGATION.search(between)
            or any(mention.gesture is second for mention in mentions[at + 1 :])
            or (_NO_VERB.match(between) and (between or not after or _WINNING_AFTER.match(after)))
        ):
            problem = (
                "does not say plainly who wins. "
                f"Use the table form: {_table(first, second, sentence)}"
            )
        else:
            return first, second
        raise UnclearSentence(f"{quoted(sentence)} {problem}", named)

    def _mentions(self, tokens: list[str]) -> list[_Mention]:
        found = []
        for start, token in enumerate(tokens):
            node, end = self._trie.get(token), start + 1
            while node is not None:
                if node.get(_END):
                    found.append(_Mention(start, end, node[_END]))
                node = node.get(tokens[end]) if end < len(tokens) else None
                end += 1
        # Where names overlap, the longest wins.
        found.sort(key=lambda mention: -sum(map(len, tokens[mention.start : mention.end])))
        taken: set[int] = set()
        kept = []
        for mention in found:
            if taken.isdisjoint(span := range(mention.start, mention.end)):
                taken.update(span)
                kept.append(mention)
        return sorted(kept)

    def _too_few(
        self, sentence: str, tokens: list[str], mentions: list[_Mention]
    ) -> UnclearSentence:
        known = tuple(mention.gesture for mention in mentions)
        said = f"names only {known[0]}" if known else "names no gesture"
        message = f"{quoted(sentence)} {said}, and a rule needs a winner and a loser."
        # Each guess compares with every gesture, so a file of nothing but mistakes gets few.
        self._guesses_left -= 1
        if self._guesses_left < 0:
            return UnclearSentence(message)
        taken = {i for mention in mentions for i in range(mention.start, mention.end)}
        words = [token for i, token in enumerate(tokens[:16]) if i not in taken and len(token) > 1]
        others = [gesture for gesture in self._gestures if gesture not in known]
        guesses: dict[Gesture, str] = {}
        for word in [*words, *map(" ".join, pairwise(words))]:
            guess = nearest(word, others, cutoff=0.7)
            if isinstance(guess, Gesture) and len(known) + len(guesses) < 2:
                typed = re.search(re.escape(word), sentence, re.IGNORECASE)
                guesses.setdefault(guess, typed[0] if typed else word)
        advice = "".join(f" {quoted(word)} may be {guess}." for guess, word in guesses.items())
        advice = advice or " Check the spelling, or add the name to gestures."
        return UnclearSentence(message + advice, (*known, *guesses))


def _table(winner: Gesture, loser: Gesture, says: str = "...") -> str:
    return f'{{ winner = "{winner}", loser = "{loser}", says = {quoted(says, 100)} }}'


def _tokens(folded: str) -> list[str]:
    """Whole words where the script has spaces, and single characters elsewhere."""
    if folded.isascii():
        return _ASCII_TOKEN.findall(folded)
    return "".join(c if _joins(c) else f" {c} " for c in folded).split()


@cache
def _joins(character: str) -> bool:
    spaced = not any(first <= character <= last for first, last in _UNSPACED)
    return spaced and unicodedata.category(character)[0] in "LMN"
