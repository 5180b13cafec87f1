"""Finding gestures' names among a sentence's words."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from rpsls._engine.text import fold
from rpsls.gestures.gesture import Gesture
from rpsls.gestures.reading.wording import without_asides

# Chinese, Japanese, Thai, Lao, Tibetan, Burmese and Khmer put no spaces between words.
_UNSPACED = (
    ("\u0e00", "\u109f"), ("\u1780", "\u17ff"), ("\u2e80", "\u312f"), ("\u31f0", "\u9fff"),
    ("\uf900", "\ufaff"), ("\U00020000", "\U0003ffff"),
)  # fmt: skip
_ASCII_TOKEN = re.compile(r"[a-z0-9]+|\S")

#: The key under which a node of the trie holds the gesture whose name ends there.
_END = ""


class Mention(NamedTuple):
    """A gesture that is named by a sentence's ``tokens[start:end]``."""

    start: int
    end: int
    gesture: Gesture


class NameFinder:
    """Finds a ruleset's gestures in sentences, with a trie of the tokens in their spellings."""

    def __init__(self, by_spelling: Mapping[str, Gesture]) -> None:
        self._trie: dict[str, Any] = {}
        for spelling, gesture in by_spelling.items():
            node = self._trie
            for token in tokens_of(spelling):
                node = node.setdefault(token, {})
            # Names that differ only in their spacing cannot be told apart in a sentence.
            is_ambiguous = _END in node and node[_END] is not gesture
            node[_END] = None if is_ambiguous else gesture

    def split(self, sentence: str) -> tuple[list[Gesture], list[str]]:
        """Return the gestures that a sentence names, and the folded words around and between them.

        There is one more gap than there are names.
        """
        tokens = tokens_of(fold(sentence))
        mentions = _merge_neighbours(_without_overlaps(self._all_mentions(tokens), tokens), tokens)
        starts = [0, *(mention.end for mention in mentions)]
        ends = [*(mention.start for mention in mentions), len(tokens)]
        gaps = [" ".join(tokens[start:end]) for start, end in zip(starts, ends, strict=True)]
        if "(" in tokens or "[" in tokens:
            gaps = [without_asides(gap) for gap in gaps]
        return [mention.gesture for mention in mentions], gaps

    def _all_mentions(self, tokens: list[str]) -> list[Mention]:
        mentions = []
        for start, token in enumerate(tokens):
            node = self._trie.get(token)
            end = start + 1
            while node is not None:
                if node.get(_END):
                    mentions.append(Mention(start, end, node[_END]))
                node = node.get(tokens[end]) if end < len(tokens) else None
                end += 1
        return mentions


def _without_overlaps(mentions: list[Mention], tokens: list[str]) -> list[Mention]:
    """Keep the longest name wherever names overlap, and return the mentions from left to right."""

    def length(mention: Mention) -> int:
        return sum(map(len, tokens[mention.start : mention.end]))

    taken: set[int] = set()
    kept = []
    for mention in sorted(mentions, key=length, reverse=True):
        span = range(mention.start, mention.end)
        if taken.isdisjoint(span):
            taken.update(span)
            kept.append(mention)
    return sorted(kept)


def _merge_neighbours(mentions: list[Mention], tokens: list[str]) -> list[Mention]:
    """Make one mention of two spellings side by side, such as a name and its own emoji."""
    merged = mentions[:1]
    for mention in mentions[1:]:
        last = merged[-1]
        is_continuation = last.end == mention.start and last.gesture == mention.gesture
        if is_continuation and tokens[last.start] != tokens[mention.start]:
            merged[-1] = last._replace(end=mention.end)
        else:
            merged.append(mention)
    return merged


def tokens_of(folded: str) -> list[str]:
    """Split text into whole words where the script has spaces, and single characters elsewhere."""
    if folded.isascii():
        return _ASCII_TOKEN.findall(folded)
    return "".join(char if _is_part_of_word(char) else f" {char} " for char in folded).split()


@cache
def _is_part_of_word(character: str) -> bool:
    """Whether it is a letter, mark or number in a script that puts spaces between words."""
    if any(first <= character <= last for first, last in _UNSPACED):
        return False
    return unicodedata.category(character)[0] in "LMN"
