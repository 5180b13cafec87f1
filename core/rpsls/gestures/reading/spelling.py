"""Advice for a sentence in which a gesture's name is misspelt, or is in another form."""

import re
from collections.abc import Sequence
from itertools import pairwise

from rpsls._engine.text import fold, nearest, quoted
from rpsls.gestures.gesture import Gesture
from rpsls.gestures.reading.wording import ARTICLES

_MAX_WORDS_SEARCHED = 16


def near_names(
    gaps: Sequence[str], candidates: Sequence[Gesture], cutoff: float
) -> dict[Gesture, str]:
    """Return the words around a sentence's names that are most like these gestures, by gesture."""
    words = [word for word in " ".join(gaps).split() if len(word) > 1 and word not in ARTICLES]
    words = words[:_MAX_WORDS_SEARCHED]
    guesses: dict[Gesture, str] = {}
    # A name is most often at one end of its sentence.
    for word in (*words[-1:], *words, *map(" ".join, pairwise(words))):
        guess = nearest(word, candidates, cutoff)
        if isinstance(guess, Gesture) and word not in guesses.values():
            guesses.setdefault(guess, word)
    return guesses


def alias_advice(sentence: str, gesture: Gesture, word: str) -> str:
    as_typed = re.search(re.escape(word), sentence, re.IGNORECASE)
    return (
        f" {quoted(as_typed[0] if as_typed else word)} may be {gesture}. Correct the spelling, or "
        f'add it as an alias: {{ name = "{gesture}", aliases = ["{fold(word)}"] }}'
    )
