"""Tools for writing SVG pictures. They escape text, so a name cannot inject markup."""

import math
import re
import unicodedata

from rpsls._engine.text import printable

__all__ = ["document", "emoji", "plain", "size", "text", "text_width", "wrapped"]

_FONTS = "Inter, 'Segoe UI', 'Helvetica Neue', 'Noto Sans', 'DejaVu Sans', Arial, sans-serif"

# Importing html for this would slow every start.
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#x27;"})


def document(width: float, height: float, body: str, title: str = "") -> str:
    """Return a whole SVG document, to use as a ``picture``.

    Args:
        width: The picture's width, in the units that ``body`` uses.
        height: Its height.
        body: The markup of its shapes. This is not escaped, so pass any words through ``plain``.
        title: What the picture shows, for screen readers.
    """
    label = f"<title>{plain(title)}</title>" if title else ""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height:g}" '
        f'width="{width:g}" height="{height:g}" font-family="{_FONTS}" role="img" '
        f'stroke-linecap="round" stroke-linejoin="round">{label}{body}</svg>'
    )


def plain(words: str) -> str:
    """Escape text so that it is safe to put in an SVG element or attribute."""
    return printable(words).translate(_ENTITIES)


def text(
    x: float, y: float, words: str, size: float, fill: str, anchor: str = "middle", more: str = ""
) -> str:
    """Return an SVG ``<text>`` element.

    Args:
        x: Where the text's anchor goes.
        y: The vertical centre of the text.
        words: The text, which is escaped for you.
        size: The font size.
        fill: The colour.
        anchor: Which part of the text is at ``x``: "start", "middle" or "end".
        more: Further attributes as markup, such as ``'font-weight="bold"'``.
    """
    return (
        f'<text x="{x:.1f}" y="{y + size * 0.35:.1f}" font-size="{size:g}" fill="{fill}" '
        f'text-anchor="{anchor}" {more}>{plain(words)}</text>'
    )


def text_width(words: str, size: float) -> float:
    """Estimate how wide the text is at a font size, with room to spare for a wide font."""
    return size * sum(1 if _is_wide(character) else 0.62 for character in words)


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in ("W", "F")


def wrapped(words: str, width: float, size: float) -> list[str]:
    """Split text into lines that fit ``width`` at a font size, hyphenating very long words."""
    lines = [""]
    for word in words.split():
        if lines[-1] and text_width(f"{lines[-1]} {word}", size) > width:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".lstrip()
        while len(lines[-1]) > 1 and text_width(lines[-1], size) > width:
            lines += _split_word(lines.pop(), width, size)
    return lines


def _split_word(word: str, width: float, size: float) -> tuple[str, str]:
    """Split off the first piece of a long word, so that all the pieces are about equally long."""
    room_beside_hyphen = max(width - size * 0.6, size)
    pieces = math.ceil(text_width(word, size) / room_beside_hyphen)
    cut = max(1, min(math.ceil(len(word) / pieces), len(word) - 1))
    # Chinese and Japanese are broken without a hyphen.
    hyphen = "" if _is_wide(word[0]) else "-"
    return word[:cut] + hyphen, word[cut:]


def emoji(character: str, instead: str) -> str:
    """Return the markup for an emoji on a white disc, for a picture that is 120 units square.

    Args:
        character: The emoji.
        instead: Markup to show in a frontend that cannot draw the emoji.
    """
    fonts = 'font-family="Apple Color Emoji, Segoe UI Emoji, Noto Color Emoji, sans-serif"'
    face = '<circle cx="60" cy="60" r="51" fill="#fff"/>'
    face += text(60, 60, character, 60, "#2b2440", more=fonts)
    # Only browsers pass this test. Other frontends remove it if they can draw the emoji.
    test = 'requiredExtensions="http://www.w3.org/1999/xhtml"'
    return f"<switch><g {test}>{face}</g><g>{instead}</g></switch>"


def size(drawing: str) -> tuple[float, float]:
    """Return the width and height of an SVG document, or (100, 100) if it does not give them."""
    opening_tag = drawing[drawing.find("<svg") :].partition(">")[0]
    attributes = dict(re.findall(r"""([\w-]+)=["']([^"']*)""", opening_tag))
    box = attributes.get("viewBox") or f"{attributes.get('width')} {attributes.get('height')}"
    numbers = [float(number) for number in re.findall(r"\d*\.?\d+", box)][-2:]
    if len(numbers) == 2 and all(numbers):
        return numbers[0], numbers[1]
    return 100, 100
