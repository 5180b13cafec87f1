"""Finding gestures' names among a sentence's words."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from typing import Any, NamedTuple

from rpsls.gestures.gesture import Gesture

# Chinese, Japanese, Thai, Lao, Tibetan, Burmese and Khmer put no spaces between words.
_UNSPACED = (
    ("\u0e00", "\u109f"), ("\u1780", "\u17ff"), ("\u2e80", "\u312f"), ("\u31f0", "\u9fff"),
    ("\uf900", "\ufaff"), ("\U00020000", "\U0003ffff"),
)  # fmt: skip
_ASCII_TOKEN = re.compile(r"[a-z0-9]+|\S")

_END = ""
_LONGEST_ENDING = 3


class Mention(NamedTuple):
    start: int
    end: int
    gesture: Gesture


class NameFinder:
    def __init__(self, by_spelling: Mapping[str, Gesture]) -> None:
        self._by_spelling = by_spelling
        self.gestures = list(dict.fromkeys(by_spelling.values()))
        self._trie: dict[str, Any] = {}
        for spelling, gesture in by_spelling.items():
            node = self._trie
            for token in tokens_of(spelling):
                node = node.setdefault(token, {})
            # Names that differ only in their spacing cannot be told apart in a sentence.
            node[_END] = gesture if node.get(_END, gesture) is gesture else None

    def mentions(self, tokens: list[str]) -> list[Mention]:
        found = []
        for start, token in enumerate(tokens):
            node, end = self._trie.get(token), start + 1
            while node is not None:
                if node.get(_END):
                    found.append(Mention(start, end, node[_END]))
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
        merged: list[Mention] = []
        for mention in sorted(kept):
            # A name beside its own emoji is one mention.
            last = merged[-1] if merged else None
            if (
                last
                and (last.end, last.gesture) == (mention.start, mention.gesture)
                and tokens[last.start] != tokens[mention.start]
            ):
                mention = mention._replace(start=merged.pop().start)
            merged.append(mention)
        return merged

    def near_names(self, words: Iterable[str]) -> dict[Gesture, str]:
        """The words that look like a plural or an inflection of a name, by its gesture."""
        found = {}
        for word in words:
            stems = (word[: len(word) - cut] for cut in range(_LONGEST_ENDING + 1))
            if gesture := next(filter(None, map(self._by_stem.get, stems)), None):
                found[gesture] = word
        return found

    @cached_property
    def _by_stem(self) -> dict[str, Gesture]:
        names = {name: g for name, g in self._by_spelling.items() if len(name) >= 3}
        return {name[:-1]: g for name, g in names.items() if len(name) >= 4} | names


def tokens_of(folded: str) -> list[str]:
    """Whole words where the script has spaces, and single characters elsewhere."""
    if folded.isascii():
        return _ASCII_TOKEN.findall(folded)
    return "".join(c if _joins(c) else f" {c} " for c in folded).split()


@cache
def _joins(character: str) -> bool:
    spaced = not any(first <= character <= last for first, last in _UNSPACED)
    return spaced and unicodedata.category(character)[0] in "LMN"
