"""What a column's heading or a JSON key says about the names under it."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from rpsls.gestures.reading import wording
from rpsls_importers.cells import parse_number


class Role(Enum):
    """What a column or a key holds."""

    #: The gesture that the row or the object is about.
    NAME = auto()
    WINNER = auto()
    #: The gestures that it beats, loses to, or ties with.
    BEATS = auto()
    LOSES_TO = auto()
    TIES = auto()
    VERB = auto()
    POINTS = auto()
    #: How a pair ends.
    RESULT = auto()
    #: A number or a code that stands for the gesture.
    ID = auto()
    #: Facts that are not rules.
    ABOUT = auto()
    #: A word for the rules as a whole, which does not say who wins.
    RULES = auto()


#: The roles that list other gestures, and the result against those.
RESULTS = {Role.BEATS: 1, Role.LOSES_TO: -1, Role.TIES: 0}

# In lower case, with their spaces and digits taken out.
_HEADINGS = {
    Role.NAME: "name player gesture choice item move hand weapon sign shape element type option "
    "throw attacker title label key symbol nombre nom nome",
    Role.WINNER: "winner winners ganador gagnant gewinner vencedor vincitore",
    Role.BEATS: "win wins strong strengths strength loser losers over "
    "victim victims victory victories winningoutcomes perdedor perdant verlierer",
    Role.LOSES_TO: "loses lose looses losses weak weakness weaknesses counteredby "
    "losingoutcomes killedby destroyedby",
    Role.TIES: "ties tie tieswith draws drawswith draw",
    Role.VERB: "verb verbs action how reason says sentence message text phrase method",
    Role.POINTS: "points point pts score pointswon pointsawarded pointsperwin pointsforwin "
    "pointsforawin winpoints winnerpoints winnerspoints puntos pontos punti punkte",
    Role.RESULT: "result outcome payoff multiplier factor damagefactor effectiveness resultado",
    Role.ID: "id no nr num number index code",
    Role.ABOUT: "about author comment comments color colour description desc emoji icon image img "
    "default first initial start "
    "keywords license note notes picture schema source tags url version year",
    Role.RULES: "rules ruleset rule game data config chart typechart table matrix matchups "
    "outcomes results relations gestures choices items moves hands weapons signs shapes elements "
    "types options throws symbols objects names all order valid "
    "winconditions winningconditions winningcombinations",
}  # fmt: skip
_ROLE_BY_HEADING = {word: role for role, words in _HEADINGS.items() for word in words.split()}
_COMPARISONS = {
    **dict.fromkeys(("win", "wins", "strong", "stronger", "good", "better", "superior"), "beats"),
    **dict.fromkeys(
        ("lose", "loses", "looses", "weak", "weaker", "bad", "worse", "inferior"), "loses"
    ),
}

_FACTORS = {
    0.0: r"\b(no (damage|effect)|noeffect|zero|immun\w+|nullif\w+)\b",
    0.5: r"\b(half|not ?very ?effective|not effective|resist\w*)\b",
    2.0: r"\b(double|super ?effective|effective|vulnerab\w+)\b",
}
_TAKEN = r"\b(from|defen\w+|def|taken|received|resist\w*|immun\w+ to|vulnerab\w+)\b"
_DEALT = r"\b(to|attack\w*|atk|offen[sc]\w+|dealt|effect|against|strengths?)\b|effective"


class Damage(NamedTuple):
    """What a heading of a type chart says. Either part is None if the heading does not say."""

    #: How many times the usual damage.
    factor: float | None
    #: True if the gesture deals this damage, and False if it takes it.
    is_dealt: bool | None


@lru_cache(maxsize=4096)
def role_of(heading: str) -> Role | None:
    """Return what a heading such as "Beats2", "defeatedBy" or "Pierde contra" means, if known."""
    words = re.sub(r"^(can|is|it|list of) | list$", "", _words_of(heading))
    if comparison := re.fullmatch(r"(\w+) (?:against|over|than|to|vs)", words):
        words = _COMPARISONS.get(comparison[1], words)
    if role := _ROLE_BY_HEADING.get(words.replace(" ", "")):
        return role
    if words in wording.LOSING:
        return Role.LOSES_TO
    # "Defeated" may head the losers, or those who defeat them.
    stems = {words, words.removesuffix("s"), words.removesuffix("es")}
    if (words in wording.WINNING and words != "defeated") or stems & wording.WINNING_VERBS:
        return Role.BEATS
    if words.endswith(("file", "image", "path", "url")):
        return Role.ABOUT
    return Role.ID if heading == "#" else None


@lru_cache(maxsize=4096)
def damage_of(heading: str) -> Damage:
    """Return what a heading such as "double_damage_to" or "0.5" says about damage."""
    words = _words_of(heading)
    factors = (factor for factor, pattern in _FACTORS.items() if re.search(pattern, words))
    factor = next(factors, parse_number(heading))
    if re.search(_TAKEN, words):
        return Damage(factor, is_dealt=False)
    return Damage(factor, is_dealt=True if re.search(_DEALT, words) else None)


def _words_of(heading: str) -> str:
    """Turn "defeatedBy" or "defeated_by_2" into "defeated by"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading[:100])
    return " ".join(re.sub(r"[\W\d_]", " ", spaced.casefold()).split())
