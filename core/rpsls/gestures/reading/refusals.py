"""Wording that is refused with an error, since it most likely does not name the winner first.

A game in which every rule is backwards is still balanced, so nothing confirms this wording. Widen
these patterns only with wording that no ruleset could rightly have used for a win.

Each function takes folded words joined by single spaces: ``between`` is those between the two
gestures' names, and ``after`` is those after the second name.
"""

import re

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
    | ^'\ s\ (?:\w+\ )?(?:weakness|nemesis)\ is\b | ^(?:is|are)\ ineffective\b
    | ^takes?\ (?:\w+\ )?damage\ from\b | ^(?:has|have)\ no\ effect\b
    | ^(?:wird|werden)\ (?:von|vom|durch)\b | ^(?:wordt|worden)\ .*\bdoor\b
    | ^(?:est|sont)\ \w+\ par\b | ^(?:es|son|é|são)\ \w+\ (?:por|pel[oa]s?)\b
    | ^(?:è|sono|viene|vengono)\ \w+\ da(?:l|ll\w*)?\b
    | [<←≤⇐] | 被 | 输 | 輸 | 败给 | 敗給 | 怕
    """,
    re.VERBOSE,
)
_LOSING_AFTER = re.compile(
    r"^(?:(?:and|but|,) )*(?:it )?(?:always )?(?:loses?|lost)$|負|负|输|輸|弱"
)
_WINNING_AFTER = re.compile(r"^(?:always )?(?:wins?|won)$")
_NEGATION = re.compile(r"\b(?:not|never|cannot|cant|doesnt)\b|n ' t\b")
_TIE = re.compile(
    r"^(?:always )?(?:ties?|tied|draws?|equals?|= =|=)$"
    r"|\b(?:ties?|tied|draws?|drew|level|equal|same) (?:with|against|to|as)(?: the| an?)?$"
)
_NO_VERB = re.compile(r"^(?:and|or|vs|v|versus|against|[ ,.:;/&+-])*$")


def is_tie(between: str) -> bool:
    """Whether the words say that the two gestures tie."""
    return bool(_TIE.search(between))


def is_backwards(between: str, after: str) -> bool:
    """Whether the words seem to say that the first gesture loses."""
    return bool(_BACKWARDS.search(between) or _LOSING_AFTER.search(after))


def says_nothing(between: str, after: str) -> bool:
    """Whether the words are a denial, or leave the two names with no verb."""
    if _NEGATION.search(between):
        return True
    if not _NO_VERB.match(between):
        return False
    # In some languages the verb follows both names, with nothing between them.
    verb_may_follow = not between and after and not _WINNING_AFTER.match(after)
    return not verb_may_follow
