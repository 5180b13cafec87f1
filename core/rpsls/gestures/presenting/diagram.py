"""Draws who beats whom: as arrows round a circle, or as a grid if there are many gestures.

Points and directions on the circle are complex numbers, which keeps the geometry short.
"""

import cmath
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

from rpsls._engine.text import figure
from rpsls.gestures.gesture import Gesture
from rpsls.gestures.presenting import art
from rpsls.gestures.ruleset import Ruleset
from rpsls.present import svg

_MAX_GESTURES_ON_A_CIRCLE = 8
_MAX_GESTURES_WITH_NUMBERS = 101
_HEADER_HEIGHT = 64
_MARGIN = 20
_LABEL_WIDTH = 170
_LINE_HEIGHT = 19
_BOLD = 'font-weight="700"'


class Palette(NamedTuple):
    background: str
    text: str
    faint: str
    win: str
    lose: str


LIGHT = Palette("#ffffff", "#221d35", "#8a85a3", "#178a4c", "#f9d9d5")
DARK = Palette("#242130", "#efedf8", "#8f89ab", "#4cc585", "#512c36")


class _Drawing(NamedTuple):
    width: int
    height: int
    legend: str
    body: str


def diagram(rules: Ruleset, palette: Palette = LIGHT) -> str:
    """Return the ruleset's diagram as an SVG document, with its title and legend."""
    draw = _circle if len(rules.gestures) <= _MAX_GESTURES_ON_A_CIRCLE else _grid
    width, height, legend, body = draw(rules, palette)
    title = rules.source.title
    title_size = min(20, (width - 2 * _MARGIN) / max(svg.text_width(title, 1.1), 1))
    parts = [
        f'<rect width="{width:g}" height="{height:g}" fill="{palette.background}"/>',
        svg.text(width / 2, 26, title, title_size, palette.text, more=_BOLD),
        svg.text(width / 2, 50, legend, 12, palette.text),
        body,
    ]
    return svg.document(width, height, "".join(parts), f"Who beats whom in {title}")


def _circle(rules: Ruleset, palette: Palette) -> _Drawing:
    count = len(rules.gestures)
    radius = 120 + 11 * count
    disc_radius = 44 - count
    labels = [_label_lines(gesture) for gesture in rules.gestures]
    label_width = max(svg.text_width(line, 17) for label in labels for line in label)
    wrapping_height = _LINE_HEIGHT * (max(map(len, labels)) - 1)
    width = round(2 * (radius + disc_radius + label_width + _MARGIN))
    centre = complex(width / 2, _HEADER_HEIGHT + 32 + wrapping_height + disc_radius + radius)
    # The first gesture is at the top, and the rest follow clockwise.
    outward = {
        gesture: cmath.rect(1, math.tau * (gesture.position / count - 0.25))
        for gesture in rules.gestures
    }
    spots = {gesture: centre + radius * direction for gesture, direction in outward.items()}
    lowest = max(spot.imag for spot in spots.values())
    height = round(lowest + disc_radius + 30 + wrapping_height + _MARGIN)

    parts = _edges(rules, spots, disc_radius, palette)
    for gesture, spot in spots.items():
        parts.append(_disc(rules, gesture, spot, disc_radius))
        parts.append(_label(gesture, spot, disc_radius, outward[gesture], palette))

    legend = "Each arrow points from winner to loser."
    if any(rules.ties()):
        legend += " Dots mean a tie."
    if rules.has_points:
        legend += " Numbers are points."
    return _Drawing(width, height, legend, "".join(parts))


def _edges(
    rules: Ruleset, spots: Mapping[Gesture, complex], disc_radius: int, palette: Palette
) -> list[str]:
    """Draw an arrow or a dotted line between each pair, and the points on top of them all."""
    lines, tags = [], []
    for a, b in combinations(rules.gestures, 2):
        verdict = rules.judge(a, b)
        winner, loser = (b, a) if verdict.winner == 1 else (a, b)
        direction = _direction(spots[winner], spots[loser])
        start = spots[winner] + direction * (disc_radius + 4)
        end = spots[loser] - direction * (disc_radius + 6)
        if verdict.winner is None:
            lines.append(_path(start, end, more=f'stroke="{palette.faint}" stroke-dasharray="2 8"'))
            continue
        lines.append(_arrow(start, end, art.colour(winner), verdict.sentence))
        if rules.has_points:
            tags.append(_tag(start + (end - start) * 0.3, figure(verdict.points), palette))
    return lines + tags


def _direction(start: complex, end: complex) -> complex:
    return (end - start) / abs(end - start)


def _path(*points: complex, more: str) -> str:
    route = "L".join(f"{point.real:.1f} {point.imag:.1f}" for point in points)
    return f'<path d="M{route}" stroke-width="3" {more}/>'


def _arrow(start: complex, end: complex, colour: str, sentence: str) -> str:
    direction = _direction(start, end)
    shaft = _path(start, end - direction * 8, more="")
    barbs = (end - direction * complex(12, 4.5), end - direction * complex(12, -4.5))
    head = _path(end, *barbs, end, more=f'fill="{colour}"')
    return f'<g stroke="{colour}"><title>{svg.plain(sentence)}</title>{shaft}{head}</g>'


def _tag(spot: complex, text: str, palette: Palette) -> str:
    width = svg.text_width(text, 13) + 14
    box = (
        f'<rect x="{spot.real - width / 2:.1f}" y="{spot.imag - 11:.1f}" width="{width:.1f}" '
        f'height="22" rx="11" fill="{palette.background}" stroke="{palette.faint}"/>'
    )
    return box + svg.text(spot.real, spot.imag, text, 13, palette.text)


def _disc(rules: Ruleset, gesture: Gesture, spot: complex, radius: float) -> str:
    translate = f"translate({spot.real - radius:.1f} {spot.imag - radius:.1f})"
    scale = f"scale({2 * radius / art.SIZE:.3f})"
    return f'<g transform="{translate} {scale}">{art.emblem(rules, gesture)}</g>'


def _label_lines(gesture: Gesture) -> list[str]:
    return svg.wrapped(gesture.label, _LABEL_WIDTH, 17)


def _label(
    gesture: Gesture, spot: complex, disc_radius: float, outward: complex, palette: Palette
) -> str:
    """Draw a name on the outer side of its disc, clear of the arrows and of its neighbours."""
    lines = _label_lines(gesture)
    half_height = _LINE_HEIGHT * (len(lines) - 1) / 2
    x, y = spot.real, spot.imag
    if abs(outward.real) < 0.1:
        # At the very top or bottom of the circle.
        anchor = "middle"
        y += math.copysign(disc_radius + 16 + half_height, outward.imag)
    else:
        anchor = "start" if outward.real > 0 else "end"
        x += math.copysign(disc_radius + 8, outward.real)
        if abs(outward.real) < 0.75:
            y += math.copysign(half_height + 14, outward.imag)
    return "".join(
        svg.text(x, y - half_height + _LINE_HEIGHT * row, line, 16, palette.text, anchor, _BOLD)
        for row, line in enumerate(lines)
    )


def _grid(rules: Ruleset, palette: Palette) -> _Drawing:
    count = len(rules.gestures)
    shows_points = rules.has_points and count <= _MAX_GESTURES_WITH_NUMBERS
    cell = 24 if count <= 25 or shows_points else 14
    side = cell * count
    font_size = cell * 0.3 + 6
    longest_label = max(svg.text_width(gesture.label, font_size) for gesture in rules.gestures)
    label_space = round(longest_label) + 8
    width = max(label_space + side + 2 * _MARGIN, 660)
    left = (width - side + label_space) // 2
    top = _HEADER_HEIGHT + label_space

    parts = []
    upright = 'transform="rotate(-90)"'
    for gesture in rules.gestures:
        middle = (gesture.position + 0.5) * cell
        parts.append(svg.text(-6, middle, gesture.label, font_size, palette.text, "end"))
        parts.append(svg.text(6, middle, gesture.label, font_size, palette.text, "start", upright))
    losses = map(bytes, zip(*rules.grid, strict=True))
    for rows, colour in ((rules.grid, palette.win), (losses, palette.lose)):
        parts.append(f'<path fill="{colour}" d="{"".join(_runs(rows, cell))}"/>')
    lines = "".join(f"M0 {at}H{side}M{at} 0V{side}" for at in range(0, side + 1, cell))
    parts.append(f'<path d="{lines}" stroke="{palette.background}" stroke-width="{cell / 16:g}"/>')

    legend = "Along a row, strong green is a win, faint red a loss, and blank a tie."
    if shows_points:
        parts += _points(rules, cell, palette)
        legend += " Numbers are points."
    body = f'<g transform="translate({left} {top})">{"".join(parts)}</g>'
    return _Drawing(width, top + side + _MARGIN, legend, body)


def _points(rules: Ruleset, cell: int, palette: Palette) -> Iterator[str]:
    """Write each win's points in its cell of the grid."""
    for winner in rules.gestures:
        for loser in rules.beats(winner):
            text = figure(rules.judge(winner, loser).points)
            font_size = min(12, (cell - 2) / svg.text_width(text, 1))
            x, y = (loser.position + 0.5) * cell, (winner.position + 0.5) * cell
            yield svg.text(x, y, text, font_size, palette.background)


def _runs(rows: Iterable[bytes], cell: int) -> Iterator[str]:
    """Yield one rectangle for each run of cells, so that a large cycle stays a small file."""
    for index, row in enumerate(rows):
        for run in re.finditer(b"\x01+", row):
            length = len(run[0]) * cell
            yield f"M{run.start() * cell} {index * cell}h{length}v{cell}h-{length}z"
