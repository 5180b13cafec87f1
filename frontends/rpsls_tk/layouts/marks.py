"""What the window draws over a card, so that no state is told by colour alone."""

from rpsls.present import svg

_GOLD, _DARK = "#ffc531", "#2b2440"


def marked(picture: str, *, target: bool = False, cursor: bool = False) -> str:
    """A target has corner brackets, and the one that is aimed at has a sight on it too."""
    if not picture or not (target or cursor):
        return picture
    width, height = svg.size(picture)
    corners = "M2.5 28V2.5H28M72 2.5H97.5V28M97.5 72V97.5H72M28 97.5H2.5V72"
    sight = "M50 9A41 41 0 1 1 49.9 9M50 0V18M50 82V100M0 50H18M82 50H100"
    shapes = _outlined(corners, _GOLD, 5) * target + _outlined(sight, "#fff", 4) * cursor
    return _over(picture, f'<g transform="scale({width / 100} {height / 100})">{shapes}</g>')


def _outlined(path: str, colour: str, width: float) -> str:
    return "".join(
        f'<path d="{path}" fill="none" stroke="{ink}" stroke-width="{width + edge}"/>'
        for ink, edge in ((_DARK, 2.5), (colour, 0))
    )


def _over(picture: str, shapes: str) -> str:
    start, _, _ = picture.rpartition("</svg>")
    return f"{start}{shapes}</svg>"
