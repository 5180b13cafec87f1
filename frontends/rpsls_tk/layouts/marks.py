"""What the window draws over a card, so that no state is told by colour alone."""

from rpsls.present import svg

_GOLD, _DARK, _VIOLET = "#ffc531", "#2b2440", "#6d5ae6"


def on_the_table(picture: str, *, target: bool, cursor: bool) -> str:
    """A target has corner brackets, and the one that is aimed at has a sight on it too."""
    if not picture or not (target or cursor):
        return picture
    width, height = svg.size(picture)
    corners = "M2.5 28V2.5H28M72 2.5H97.5V28M97.5 72V97.5H72M28 97.5H2.5V72"
    sight = "M50 5A45 45 0 1 1 49.9 5M50 0V15M50 88V100M0 50H9M91 50H100"
    shapes = _outlined(corners, _GOLD, 5) * target + _outlined(sight, "#fff", 4) * cursor
    start, _, _ = picture.rpartition("</svg>")
    return f'{start}<g transform="scale({width / 100} {height / 100})">{shapes}</g></svg>'


def in_the_hand(picture: str, key: str, *, picked: bool, focused: bool) -> str:
    """A picked card is raised in a solid frame, and a focused one has a dashed frame."""
    if not picture:
        return picture
    width, height = svg.size(picture)
    scale, top = min(80 / width, 104 / height), 5 if picked else 17
    size = f'width="{width * scale + 8}" height="{height * scale + 6}"'
    frame = f'<rect x="3" y="{top - 3}" {size} rx="9"'
    body = f'{frame} fill="{_VIOLET}" stroke="{_VIOLET}" stroke-width="4"/>' * picked
    if focused and not picked:
        body += f'{frame} fill="none" stroke="#8a85a3" stroke-width="2.5" stroke-dasharray="5 6"/>'
    body += (
        f'<g transform="translate(7 {top}) scale({scale})">{picture[picture.find("<svg") :]}</g>'
    )
    if key:
        body += f'<rect x="10" y="{top + 3}" width="19" height="19" rx="4" fill="{_DARK}"/>'
        body += svg.text(19.5, top + 12.5, key, 15, "#fff", more='font-weight="700"')
    return svg.document(94, 126, body)


def _outlined(path: str, colour: str, width: float) -> str:
    return "".join(
        f'<path d="{path}" fill="none" stroke="{ink}" stroke-width="{width + edge}"/>'
        for ink, edge in ((_DARK, 2.5), (colour, 0))
    )
