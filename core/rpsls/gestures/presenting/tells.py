"""Your tells, in plain words and as the numbers for a small chart."""

from collections.abc import Sequence
from typing import NamedTuple

from rpsls import Gesture, Match
from rpsls._engine.text import counted
from rpsls.gestures.tells import Tell, find_tells
from rpsls.gestures.view import GestureView
from rpsls.present import svg

TITLE = "Your tells"
_OCCASIONS = {
    "win": "After a win you",
    "loss": "After a loss you",
    "tie": "After a tie you",
    "any": "You",
}
_RESPONSES = {
    "stay": "play the same gesture again",
    "counter": "play what beats their last gesture",
    "copy": "copy their last gesture",
    "climb": "switch to what beats your own last gesture",
}
_TEXT_BAR_WIDTH = 30


class Finding(NamedTuple):
    sentence: str
    rate: float
    chance: float


class Section(NamedTuple):
    heading: str
    findings: list[Finding]
    #: What to say where there are no findings.
    otherwise: str


def sections(match: Match, seats: Sequence[int]) -> list[Section]:
    headings = [f"{TITLE}, {name}" if len(seats) > 1 else TITLE for name in match.names]
    return [section(match.view(seat), headings[seat]) for seat in seats]


def section(view: GestureView, heading: str = TITLE) -> Section:
    return Section(
        heading,
        [Finding(_sentence(tell), tell.rate, tell.chance) for tell in find_tells(view)],
        f"None in {counted(view.played, 'round')}: nothing that chance would not explain."
        + " Most habits take 50 rounds or more to show." * (view.played < 50),
    )


def _sentence(tell: Tell) -> str:
    if isinstance(tell.after, Gesture):
        occasion = f"After {tell.after} you"
    else:
        occasion = _OCCASIONS[tell.after or "any"]
    if isinstance(tell.does, Gesture):
        does = f"play {tell.does}"
    elif (tell.after, tell.does) == ("loss", "counter"):
        does = "switch to what would have won"
    else:
        does = _RESPONSES[tell.does]
    seldom = " seldom" * (tell.rate < tell.chance)
    return (
        f"{occasion}{seldom} {does}: {_percent(tell.rate)} of {tell.occasions:,} times, "
        f"where chance is {_percent(tell.chance)}."
    )


def _percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.02 else f"{share:.0%}"


def _bars(finding: Finding) -> tuple[tuple[str, float], ...]:
    return ("You", finding.rate), ("Chance", finding.chance)


def text_lines(section: Section, block: str = "#") -> list[str]:
    lines = [section.heading, *([] if section.findings else [section.otherwise])]
    for finding in section.findings:
        lines.append(finding.sentence)
        for label, share in _bars(finding):
            lines.append(f"  {label:<7}{block * round(share * _TEXT_BAR_WIDTH)} {_percent(share)}")
    return lines


def chart(finding: Finding, ink: str = "#8a85a3", accent: str = "#7d6bf0") -> str:
    """Two bars. The default colours suit a light page and a dark one."""
    parts = []
    for row, (label, share) in enumerate(_bars(finding)):
        y, length = 11 + 20 * row, max(300 * share, 2)
        parts += [
            svg.text(0, y, label, 13, ink, "start"),
            f'<rect x="58" y="{y - 7}" width="{length:.1f}" height="14" rx="3" ',
            f'fill="{ink if row else accent}"/>',
            svg.text(64 + length, y, _percent(share), 13, ink, "start"),
        ]
    return svg.document(410, 42, "".join(parts))
