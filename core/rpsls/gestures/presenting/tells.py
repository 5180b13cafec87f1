"""Your tells, in plain words over a small chart."""

from rpsls._engine.text import counted
from rpsls.gestures.gesture import Gesture
from rpsls.gestures.tells import Tell, find_tells
from rpsls.gestures.view import GestureView
from rpsls.present import Cell, svg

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


def tells_page(view: GestureView) -> list[str | Cell]:
    found: list[str | Cell] = [
        Cell(_sentence(tell), text=_text_chart(tell), picture=_chart(tell))
        for tell in find_tells(view)
    ]
    return found or [
        f"None in {counted(view.played, 'round')}: nothing that chance would not explain."
        + " Most habits take 50 rounds or more to show." * (view.played < 50)
    ]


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


def _bars(tell: Tell) -> tuple[tuple[str, float], ...]:
    return ("You", tell.rate), ("Chance", tell.chance)


def _text_chart(tell: Tell) -> str:
    return "\n".join(
        f"  {label:<7}{'#' * round(share * _TEXT_BAR_WIDTH)} {_percent(share)}"
        for label, share in _bars(tell)
    )


def _chart(tell: Tell) -> str:
    # These suit a light page and a dark one.
    ink, accent = "#8a85a3", "#7d6bf0"
    parts = []
    for row, (label, share) in enumerate(_bars(tell)):
        y, length = 11 + 20 * row, max(300 * share, 2)
        parts += [
            svg.text(0, y, label, 13, ink, "start"),
            f'<rect x="58" y="{y - 7}" width="{length:.1f}" height="14" rx="3" ',
            f'fill="{ink if row else accent}"/>',
            svg.text(64 + length, y, _percent(share), 13, ink, "start"),
        ]
    return svg.document(410, 42, "".join(parts))
