"""The little that all the drawings have in common."""

import unicodedata
from html import escape

from rpsls._engine.text import printable

FONTS = "Inter, 'Segoe UI', 'Helvetica Neue', 'Noto Sans', 'DejaVu Sans', Arial, sans-serif"
INK = "#2b2440"


def document(width: float, height: float, body: str, title: str = "") -> str:
    label = f"<title>{plain(title)}</title>" if title else ""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height:g}" '
        f'width="{width:g}" height="{height:g}" font-family="{FONTS}" role="img" '
        f'stroke-linecap="round" stroke-linejoin="round">{label}{body}</svg>'
    )


def plain(words: str) -> str:
    """Someone's words, made safe to stand in markup."""
    return escape(printable(words))


def text(
    x: float, y: float, words: str, size: float, fill: str, anchor: str = "middle", more: str = ""
) -> str:
    """Text centred on ``y``."""
    return (
        f'<text x="{x:.1f}" y="{y + size * 0.35:.1f}" font-size="{size:g}" fill="{fill}" '
        f'text-anchor="{anchor}" {more}>{plain(words)}</text>'
    )


def text_width(words: str, size: float) -> float:
    """Room enough for the words, whichever font the viewer has."""
    return size * sum(1 if unicodedata.east_asian_width(c) in "WF" else 0.62 for c in words)


def size(drawing: str) -> tuple[float, float]:
    """The width and height of a document."""
    _, _, width, height = drawing.partition('viewBox="')[2].partition('"')[0].split()
    return float(width), float(height)
