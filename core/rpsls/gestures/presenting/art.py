"""A picture for every gesture: its own, one of five drawn hands, an emoji or a few letters."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from rpsls._engine.text import fold
from rpsls.gestures.gesture import Gesture
from rpsls.gestures.ruleset import Ruleset
from rpsls.present import svg

SIZE = 120
INK = "#2b2440"
_SKIN = "#ffcf6b"
_CREASE = "#d9952b"
_OUTLINE = 2.4
_BADGE_COLOURS = (
    "#c2410c", "#0e7490", "#7e22ce", "#15803d", "#be185d", "#1d4ed8", "#a16207", "#0f766e",
    "#b91c1c", "#4338ca", "#4d7c0f",
)  # fmt: skip
_BADGE_RING = (
    '<circle cx="60" cy="60" r="51" fill="none" stroke="#fff" stroke-opacity=".4"  '
    'stroke-width="2.5"/>'
)
_PHOTO = (
    '<clipPath id="photo"><circle cx="60" cy="60" r="55"/></clipPath>'
    '<image x="5" y="5" width="110" height="110" clip-path="url(#photo)" href="{url}"/>'
)
_MAX_WHOLE_NAME_LENGTH = 6

#: A path and the width of its stroke. A hand is thick round strokes laid over each other.
Limb = tuple[str, float]


class _Hand(NamedTuple):
    drawing: str
    colour: str


def _shape(*limbs: Limb) -> str:
    """Draw limbs that merge into one shape: all their outlines first, and then their skin."""
    return "".join(
        f'<path d="{path}" stroke="{colour}" stroke-width="{width + edge:g}" '
        f'fill="{colour if path.endswith("Z") else "none"}"/>'
        for colour, edge in ((INK, 2 * _OUTLINE), (_SKIN, 0))
        for path, width in limbs
    )


def _separate_shapes(*limbs: Limb) -> str:
    return "".join(map(_shape, limbs))


def _lines(path: str, colour: str = INK, width: float = _OUTLINE) -> str:
    return f'<path d="{path}" stroke="{colour}" stroke-width="{width}" fill="none"/>'


def _cuff(left: int) -> str:
    return (
        f'<rect x="{left}" y="97" width="36" height="12" rx="4" fill="#fff" stroke="{INK}" '
        f'stroke-width="{_OUTLINE}"/>'
    )


_WRIST = ("M61 84V91", 26)
_PALM = ("M49 66H74V80L69 86H54L49 80Z", 19)
_THUMB_OUT = ("M48 83Q36 76 28 62", 11.5)
_PALM_CREASE = _lines("M50 71Q60 74 61 85", _CREASE, 2)

_ROCK = (
    _shape(_WRIST, ("M43 52H79V74L70 83H52L43 74Z", 22))
    + _separate_shapes(("M84 43V58", 12), ("M70 37V59", 13), ("M55 35V58", 13), ("M40 38V57", 13))
    + _shape(("M35 62Q36 71 46 71H63", 13))
    + _cuff(43)
)
_PAPER = (
    _shape(
        _WRIST, _PALM, _THUMB_OUT,
        ("M44.5 62V26", 10), ("M56 60V19", 10), ("M67.5 60V23", 10), ("M78.5 64V35", 9.5),
    )
    + _lines("M50.2 25V54M61.8 22V53M73.2 34V55")
    + _PALM_CREASE
    + _cuff(43)
)  # fmt: skip
_SCISSORS = (
    _shape(_WRIST, _PALM, ("M47 62L36 25", 11.5), ("M58 60L66 20", 11.5))
    + _separate_shapes(("M80 60L79 72", 10), ("M69 56V72", 10.5))
    + _shape(("M40 68Q42 76 50 75L63 72", 11))
    + _cuff(43)
)
_SPOCK = (
    _shape(
        _WRIST, _PALM, _THUMB_OUT,
        ("M45 63L34 29", 10), ("M55.5 60L43.5 21", 10), ("M68 60L79 23", 10),
        ("M78.5 64L87 37", 9.5),
    )
    + _lines("M39.3 26.5L48.5 55M82.8 33L75.8 56")
    + _PALM_CREASE
    + _cuff(43)
)  # fmt: skip
_LIZARD = (
    _lines("M42 59H18M18 59L12 55M18 59L12 63", "#e11d48", 2.6)
    + _shape(
        ("M77 91V60", 26),
        ("M76 58Q76 38 58 38Z", 26),
        ("M62 33Q42 32 26 44", 15),
        ("M62 42Q44 42 27 47", 11),
        ("M72 70Q54 78 35 69", 13),
    )
    + _lines("M22 45Q38 37 52 39", _CREASE, 2)
    + f'<circle cx="63" cy="37" r="5.5" fill="#fff" stroke="{INK}" stroke-width="2"/>'
    + f'<circle cx="61.6" cy="37.3" r="2.5" fill="{INK}"/>'
    + _cuff(59)
)

# A ruleset in another language gets a hand by giving the gesture its emoji.
_HANDS = {
    key: _Hand(drawing, colour)
    for keys, drawing, colour in (
        (("rock", "✊"), _ROCK, "#ef6a5b"),
        (("paper", "✋"), _PAPER, "#4a9df0"),
        (("scissors", "✌"), _SCISSORS, "#a779ee"),
        (("lizard", "🦎"), _LIZARD, "#3fb97a"),
        (("spock", "🖖"), _SPOCK, "#22b5c4"),
    )
    for key in keys
}


def _hand(gesture: Gesture) -> _Hand | None:
    return _HANDS.get(fold(gesture.emoji or gesture))


def colour(gesture: Gesture) -> str:
    """Return the colour of the gesture's disc."""
    if hand := _hand(gesture):
        return hand.colour
    return _BADGE_COLOURS[gesture.position % len(_BADGE_COLOURS)]


def emblem(rules: Ruleset, gesture: Gesture, mirrored: bool = False) -> str:
    """Draw the gesture on a disc, SIZE units across, for use inside another drawing."""
    disc = _disc(gesture)
    if gesture.picture:
        # It is never mirrored, since it may have writing in it.
        return disc + _PHOTO.format(url=svg.plain(gesture.picture))
    if hand := _hand(gesture):
        flip = "translate(120 0) scale(-1 1)" if mirrored else ""
        return f'{disc}<g transform="{flip} translate(3 -1) scale(.95)">{hand.drawing}</g>'
    return disc + _badge(gesture, _badge_letters(rules)[gesture.position])


def _disc(gesture: Gesture) -> str:
    return f'<circle cx="60" cy="60" r="59" fill="{colour(gesture)}"/>'


def _badge(gesture: Gesture, letters: str) -> str:
    """Draw the gesture's emoji, or these letters if it has none or it cannot be drawn."""
    font_size = min(42, 84 / svg.text_width(letters, 1.05))
    badge = _BADGE_RING + svg.text(60, 60, letters, font_size, "#fff", more='font-weight="700"')
    if gesture.emoji and not gesture.emoji.isascii():
        return svg.emoji(gesture.emoji, instead=badge)
    return badge


# Every scene has two of these, and a photo makes a long one.
@lru_cache(maxsize=256)
def picture(rules: Ruleset, gesture: Gesture, mirrored: bool = False) -> str:
    """Draw the gesture as a whole SVG document."""
    return svg.document(SIZE, SIZE, emblem(rules, gesture, mirrored), gesture.label)


def game_picture(rules: Ruleset) -> str:
    """Draw a picture that stands for the whole game, as an SVG document."""
    # Most rulesets start with the same gestures, so a late one tells them apart.
    count = len(rules.gestures)
    gesture = rules.gestures[-1 if count <= 5 else -2]
    gesture = next((each for each in rules.gestures if each.picture), gesture)
    if gesture.picture or _hand(gesture):
        return picture(rules, gesture)
    # A gesture's first letters say nothing about the game, but the number of gestures does.
    drawing = _disc(gesture) + _badge(gesture, str(count))
    return svg.document(SIZE, SIZE, drawing, rules.source.title)


@lru_cache(maxsize=32)
def _badge_letters(rules: Ruleset) -> list[str]:
    """Return, for each gesture, its first abbreviation that no other gesture could have."""
    abbreviations = [_abbreviations(gesture.label) for gesture in rules.gestures]
    uses: Counter[str] = Counter()
    for options in abbreviations:
        uses.update(set(map(fold, options)))

    badges = []
    for gesture, options in zip(rules.gestures, abbreviations, strict=True):
        unique = [option for option in options if uses[fold(option)] == 1]
        if unique:
            badges.append(unique[0])
        elif len(gesture.label) <= _MAX_WHOLE_NAME_LENGTH:
            # Air has no abbreviation that Airplane lacks, but its whole name fits.
            badges.append(gesture.label)
        else:
            badges.append(f"{gesture.label[:2]}{gesture.position + 1}")
    return badges


def _abbreviations(label: str) -> list[str]:
    """Return the ways to shorten a name, best first."""
    words = [re.sub(r"\W", "", word) for word in label.split()]
    letters = "".join(words) or label
    first_and_last = letters[:3] + letters[3:][-2:]
    options = [letters[:2], letters[:3], letters[:4], first_and_last]
    initials = "".join(word[:1] for word in words[:3]).upper()
    if len(initials) > 1:
        options.insert(0, initials)
    return options
