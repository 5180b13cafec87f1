"""Writing SVG in which people's words stay text. Public."""

import re
import unicodedata

from rpsls._engine.text import printable

__all__ = ["document", "emoji", "plain", "size", "text", "text_width", "wrapped"]

_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#x27;"})
_FONTS = "Inter, 'Segoe UI', 'Helvetica Neue', 'Noto Sans', 'DejaVu Sans', Arial, sans-serif"


def document(width: float, height: float, body: str, title: str = "") -> str:
    """A whole picture, with the shapes in ``body``."""
    label = f"<title>{plain(title)}</title>" if title else ""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height:g}" '
        f'width="{width:g}" height="{height:g}" font-family="{_FONTS}" role="img" '
        f'stroke-linecap="round" stroke-linejoin="round">{label}{body}</svg>'
    )


def plain(words: str) -> str:
    """Someone's words, made safe to stand in markup."""
    return printable(words).translate(_ESCAPES)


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


def wrapped(words: str, width: float, size: float) -> list[str]:
    """The words as lines that fit the width. A word that is too long for one is hyphenated."""
    lines = [""]
    for word in words.split():
        if lines[-1] and text_width(f"{lines[-1]} {word}", size) > width:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".lstrip()
        while len(line := lines[-1]) > 1 and text_width(line, size) > width:
            pieces = -(-text_width(line, size) // max(width - size * 0.6, size))
            cut = max(1, min(int(-(-len(line) // pieces)), len(line) - 1))
            lines[-1:] = [line[:cut] + "-" * (text_width(line[0], 1) < 1), line[cut:]]
    return lines


def emoji(character: str, instead: str) -> str:
    """An emoji on a white disc, 120 units across, or ``instead`` where no font has it."""
    fonts = 'font-family="Apple Color Emoji, Segoe UI Emoji, Noto Color Emoji, sans-serif"'
    face = '<circle cx="60" cy="60" r="51" fill="#fff"/>'
    face += text(60, 60, character, 60, "#2b2440", more=fonts)
    # A browser passes this test. Another frontend removes it if it can draw the emoji.
    test = 'requiredExtensions="http://www.w3.org/1999/xhtml"'
    return f"<switch><g {test}>{face}</g><g>{instead}</g></switch>"


def size(drawing: str) -> tuple[float, float]:
    """The width and height of a document."""
    opening = drawing[drawing.find("<svg") :].partition(">")[0]
    given = dict(re.findall(r"""([\w-]+)=["']([^"']*)""", opening))
    words = given.get("viewBox") or f"{given.get('width')} {given.get('height')}"
    numbers = [float(number) for number in re.findall(r"\d*\.?\d+", words)][-2:]
    return (numbers[0], numbers[1]) if len(numbers) == 2 and all(numbers) else (100, 100)
