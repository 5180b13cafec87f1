"""From SVG to PNG, with the emoji that this computer has a font for."""

import re
from functools import lru_cache

import resvg_py

from rpsls.present import svg

_EMOJI = re.compile(r"<g requiredExtensions=[^>]*>(.*?</text>)</g>")


def render(drawing: str, width: int) -> bytes:
    drawing = _EMOJI.sub(lambda g: f"<g>{g[1]}</g>" if _can_draw(g[1]) else g[0], drawing)
    # Finding the system's fonts takes longer than drawing, so only text pays for it.
    return resvg_py.svg_to_bytes(drawing, width=width, skip_system_fonts="<text" not in drawing)


@lru_cache(maxsize=2048)
def _can_draw(emoji: str) -> bool:
    """A colour font ignores the ink. A missing glyph's box, or a text font's outline, does not."""
    inked = re.sub(r'(<text [^>]*fill=")[^"]*', r"\1#f0f", emoji)
    drawings = (
        svg.document(120, 120, body) for body in (emoji, inked, emoji.partition("<text")[0])
    )
    first, second, blank = (resvg_py.svg_to_bytes(drawing, width=24) for drawing in drawings)
    return first == second != blank
