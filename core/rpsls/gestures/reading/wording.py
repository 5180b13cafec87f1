"""The wording that can be trusted to say who wins. Any other wording must be confirmed.

Each function takes folded words, joined by single spaces.
"""

import re
from enum import Enum, auto
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple


class Sense(Enum):
    """What a sentence says of the first gesture that it names."""

    WINS = auto()
    LOSES = auto()
    DOUBTFUL = auto()


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _phrases(text: str) -> frozenset[str]:
    return frozenset(" ".join(phrase.split()) for phrase in text.split(","))


ARTICLES = _words(
    "the a an le la les l el los las il lo un una une o os der die das den dem ein eine de het"
)
CONNECTORS = _words(", ; & + / and but also then while y e et und en och og i и 和 、")
# Others, such as "off" and "over", are as often a way to lose: "bounces off", "trips over".
_PARTICLES = _words("up out down apart")
_ADVERBS = _words("always just still also simply now then often usually")
# These end in -ly but cannot be ignored: "rarely beats" is not a win.
_DENYING_ADVERBS = _words(
    "rarely hardly barely scarcely poorly weakly badly vainly feebly only nearly unsuccessfully "
    "ineffectively uselessly harmlessly unlikely"
)
# A word that ends in -s or -ed is taken for an English verb. These verbs have neither ending.
WINNING_VERBS = _words(
    "beat cut crush smash cover eat ate poison burn burnt drown break broke defeat kill destroy "
    "wrap blunt trump best slay slew shoot shot hit bite bit split chop melt blow blew put stab "
    "weaken frighten outwit outrun outran overcome overcame freeze froze tear tore catch caught "
    "strike struck sink sank sting stung swallow trap block bury stop ruin absorb conquer"
)
# Verbs of meeting, of feeling and of giving way, none of which says that its subject wins.
_DOUBTFUL_VERBS = _words(
    "is was has does get got as v versus plus minus less unless mean meet face fight play match "
    "battle resemble equal tie draw become hate dislike avoid suffer serve worship feed envy envie "
    "need trail follow underperform respect loose lose loss fail fall fear dread flee obey yield "
    "succumb surrender submit concede forfeit cede bow kneel die struggle miss weakness nemesis "
    "help support love like want require admire tickle fuel nourish heal strengthen empower boost "
    "let lack owe trust thank beg join"
)
# "On" is not a particle, since "slips on" and "chokes on" are ways to lose. These verbs are safe.
_WINS_WITH_ON = _words(
    "pounce pounces jump jumps leap leaps swoop swoops stamp stamps stomp trample tramples sit "
    "sits spit spits rain rains prey feast feasts dine dines snack snacks munch munches chew chews "
    "gnaw gnaws nibble nibbles graze grazes"
)
# The first part of "de-tails" or "out-thinks"
_VERB_PREFIX = r"^(?:de|dis|re|un|out|over) - (?=[a-z])"
WINNING = _phrases(
    """>, > >, - >, = >, - - >, →, ⇒, win against, wins against, won against, wins over, win over,
    wins vs, wins versus, is strong against, are strong against, strong against, is strong vs,
    is stronger than, are stronger than, is better than, is superior to, is effective against,
    super effective against, is super effective against, is super - effective against,
    prevails against, prevails over, feeds on, preys on, steps on, stomps on, climbs over,
    runs over, knocks over, triumphs over, defeated, has beaten, have beaten, has defeated,
    have defeated, schlägt, schlagen, besiegt, gewinnt gegen, bat, battent, gagne contre, vence,
    gana a, vence a, le gana a, batte, vince contro, ganha de, ganha da, ganha do, gana al,
    vence al, le gana al, verslaat, wint van, slår, pokonuje, бьёт, бьет, побеждает, 胜, 勝, 赢,
    贏, 克, 打 败, 打 敗, 战 胜"""
)
LOSING = _phrases(
    """<, < <, loses to, lose to, lost to, loses against, lose against, lost against, loses vs,
    loses out to, is beaten by, are beaten by, was beaten by, gets beaten by, get beaten by,
    beaten by, is defeated by, are defeated by, was defeated by, gets defeated by, defeated by,
    is weak to, are weak to, weak to, is weak against, are weak against, weak against,
    is weaker than, weaker than, verliert gegen, verlieren gegen, unterliegt, perd contre,
    perdent contre, perd face à, est battu par, est battue par, sont battus par, pierde contra,
    pierden contra, pierde ante, pierde con, pierde frente a, es derrotado por, es derrotada por,
    es vencido por, es vencida por, perde contro, perdono contro, perde para, perde contra,
    verliest van, verliest tegen, förlorar mot, taber til, taper mot, przegrywa z, prohrává s,
    проигрывает, 输 给, 輸 給, 败 给, 敗 給"""
)
#: Ways of losing in languages that end with the verb: the words between the names, and after them.
_LOSING_AROUND = {
    ("は", "に 負 け る"),
    ("は", "に 負 け ま す"),
    ("wird von", "geschlagen"),
    ("wird von", "besiegt"),
}
_FLOURISHES = _phrases(
    """as it always has, to pieces, to bits, to dust, to death, in half, in two, every time,
    of course"""
)
_FOREIGN_PLURAL_ENDINGS = ("an", "en", "am", "em", "nt", "a", "i", "o", "u")
_ASIDE = r"[(\[][^()\[\]]*[)\]]"
_REVERSING_WORD = r"\b(?:not|no|never|los[set]+s?|fails?|except|unless|weak\w*|ties?|draws?)\b"
_FAILURE = r"\b(?:vain|avail|peril|cost|without|but|nothing|little|itself|own|wins?|victory)\b"
_MANNER = (
    r"(?:, )?(?:by|because|since|as|with|like|in|into|to|on|from|across|far|away|aside|off|flat)\b"
)


def content_words(words: str) -> list[str]:
    """Return the words that carry the meaning: no adverbs, decoration or article at the end."""
    words = re.sub(r"^[-–—] (?=[a-z])", "", words)
    kept = [word for word in words.split() if not (_is_adverb(word) or _is_decoration(word))]
    while kept and (kept[-1] in ARTICLES or kept[-1] == "'"):
        # The "a" of the Spanish "gana a" is not an article.
        if " ".join(kept) in WINNING | LOSING:
            break
        kept.pop()
    return kept


@lru_cache(maxsize=4096)
def sense_of(between: str, plural: bool = False) -> Sense:
    """Return what the words between two names say of the first.

    ``plural`` is whether the first name ends in s, so that its verb need not.
    """
    words = content_words(re.sub(_VERB_PREFIX, "", between))
    if len(words) > 1 and words[0] in ("can", "will"):
        # The verb after these has no -s, just as after a plural.
        words = words[1:]
        plural = True
    phrase = " ".join(words)
    if phrase in LOSING:
        return Sense.LOSES
    if phrase in WINNING:
        return Sense.WINS
    if words and is_verb(words[0], plural) and _PARTICLES.issuperset(words[1:]):
        return Sense.WINS
    if len(words) == 2 and words[0] in _WINS_WITH_ON and words[1] in ("on", "upon"):
        return Sense.WINS
    return Sense.DOUBTFUL


def gives_the_result(before: str, between: str, arrow: str, after: str) -> bool:
    """Whether the gaps around three names are those of "A vs B -> A wins" or "A vs B = A"."""
    says_wins = content_words(after) in (["wins"], ["win"], ["won"])
    is_versus = content_words(between) in (["vs"], ["v"], ["versus"], ["x"], ["+"], ["against"])
    has_arrow = bool(re.fullmatch(r"[-=>→⇒–—:,( ]+(?:then|so)?", arrow))
    return adds_nothing(before) and has_arrow and (says_wins or (is_versus and adds_nothing(after)))


class Link(NamedTuple):
    """The words between two names in a sentence about several gestures."""

    #: Whether they have a comma, an "and" or the like before any verb.
    has_connector: bool
    #: The words after that, or "" if they mean nothing.
    verb: str


def parse_link(gap: str) -> Link:
    words = gap.replace("as well as", "and").split()
    if len(words) > 2 and words[1] == "," and is_verb(words[2]) and words[0].isalpha():
        # A noun goes with the name before it, as in "..., uses reed beds, nips otter".
        words = words[1:]
    connectors = len([*takewhile(CONNECTORS.__contains__, words)])
    rest = words[connectors:]
    if rest[:1] == ["which"]:
        # The name before it is the subject, as it is in a chain.
        connectors, rest = 0, rest[1:]
    verb = " ".join(rest)
    return Link(connectors > 0, verb if content_words(verb) else "")


def loses_by_its_ending(between: str, after: str) -> bool:
    """Whether a verb after the second name says that the first gesture loses."""
    return (" ".join(content_words(between)), " ".join(content_words(after))) in _LOSING_AROUND


def is_verb(word: str, plural: bool = False) -> bool:
    """Whether the word looks like an English verb for something done to a loser."""
    if word in WINNING_VERBS:
        return True
    if not (word.isascii() and word.isalpha()) or len(word) < 3:
        return False
    stems = {word, *(word.removesuffix(ending) for ending in ("s", "es", "d", "ed"))}
    if stems & _DOUBTFUL_VERBS:
        return False
    return word.endswith(("s", "ed")) or (plural and not word.endswith(_FOREIGN_PLURAL_ENDINGS))


@lru_cache(maxsize=4096)
def adds_nothing(words: str) -> bool:
    """Whether the words before the first name, or after the last, leave the meaning unchanged."""
    kept = [
        word for word in content_words(words) if word not in ARTICLES and word not in _PARTICLES
    ]
    text = " ".join(word for word in kept if word.isalpha() and word not in ("and", "finally"))
    return not text or text in _FLOURISHES


def only_explains(after: str) -> bool:
    """Whether the words after the last name say how, where or why, as "by blunting them" does."""
    return bool(re.match(_MANNER, after)) and not re.search(f"{_REVERSING_WORD}|{_FAILURE}", after)


def without_asides(words: str) -> str:
    """Remove each aside in brackets, unless it could reverse the meaning."""
    return re.sub(
        _ASIDE, lambda aside: aside[0] if re.search(_REVERSING_WORD, aside[0]) else "", words
    )


def _is_adverb(word: str) -> bool:
    if word in _ADVERBS:
        return True
    return word.endswith("ly") and len(word) > 5 and word not in _DENYING_ADVERBS


def _is_decoration(word: str) -> bool:
    """Whether the word is a mark of emphasis, a quotation mark, a full stop or an emoji."""
    return (
        word in ("*", "_", "`", '"', "“", "”", "{", "}", ":", ".", "!", "。")
        or word >= "\U0001f000"
    )
