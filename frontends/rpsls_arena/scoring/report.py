"""Renders the results as a spreadsheet, and as pages that open offline."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import astuple, fields, replace
from functools import cache
from hashlib import sha256
from typing import Any, NamedTuple

import jinja2

from rpsls._engine.text import printable
from rpsls_arena.scoring.results import Results, Standing

# Blue and orange stay apart for every common kind of colour blindness.
_GAIN_RGB = "66, 140, 230"
_LOSS_RGB = "240, 135, 40"
_NO_MATCH_COLOUR = "#e3e1ee"
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
# The kinds of fault in plain words. To a student, "illegal" sounds like cheating.
_FAULT_LABELS = {
    "load": "Did not load",
    "error": "Python error",
    "illegal": "Not a valid move",
    "timeout": "Too slow",
    "exit": "Quit or crashed",
}


class _Cell(NamedTuple):
    """One square of the head-to-head table."""

    opponent: str
    colour: str
    text: str


class _Opponent(NamedTuple):
    """One row of a feedback page's results."""

    name: str
    mean: str
    own_forfeits: int
    their_forfeits: int


def standings_csv(results: Results) -> str:
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(field.name for field in fields(Standing))
    for row in results.standings:
        # A spreadsheet would run a name that starts like a formula.
        name = f"'{row.name}" if row.name.startswith(("=", "+", "-", "@")) else row.name
        writer.writerow(astuple(replace(row, name=name)))
    table = buffer.getvalue()
    # Excel reads UTF-8 only after a byte-order mark. That can trip up a script, so ASCII has none.
    return table if table.isascii() else "\ufeff" + table


def report_html(results: Results) -> str:
    """Return the page for the whole class."""
    opponents = results.against or tuple(row.name for row in results.standings)
    headings, *rows = results.table_rows()
    return _render(
        "report.html",
        title="Tournament results",
        heading=results.heading,
        caution=results.caution,
        has_close_leads=bool(results.close_leaders()),
        own_points=results.own_points,
        columns=headings,
        standings=zip(rows, _bar_styles(results), strict=True),
        explanations=results.explanations(),
        opponents=opponents,
        heat_map=_heat_map(results, opponents),
        faults=results.faults,
        fault_labels=_FAULT_LABELS,
        forfeits_gave_points=results.forfeit_gives_points
        and bool(results.forfeits or results.opponents_forfeits),
    )


def feedback_pages(results: Results) -> Iterator[tuple[str, str]]:
    """Yield a file name and a page for each entrant, including those that did not load."""
    standings = {row.name: row for row in results.standings}
    means = results.means()
    with_faults = [fault.bot for fault in results.faults if fault.bot not in results.against]
    for name, file in _page_names([*standings, *with_faults]).items():
        faults = [fault for fault in results.faults if fault.bot == name]
        opponents = [
            _Opponent(
                name=other,
                mean=results.format_mean(mean),
                own_forfeits=results.forfeits.get((name, other), 0),
                their_forfeits=results.opponents_forfeits.get((name, other), 0),
            )
            for other, mean in means.get(name, {}).items()
        ]
        page = _render(
            "feedback.html",
            title=name,
            heading=results.heading,
            own_points=results.own_points,
            standing=standings.get(name),
            faults=[(fault, results.tracebacks.get(fault)) for fault in faults],
            tips=results.tips.get(name),
            fault_labels=_FAULT_LABELS,
            debug_command=results.debug_commands.get(name),
            opponents=opponents,
            has_forfeits=any(row.own_forfeits or row.their_forfeits for row in opponents),
            forfeit_gives_points=results.forfeit_gives_points,
            printed=results.printed.get(name),
        )
        yield file, page


def _page_names(names: list[str]) -> dict[str, str]:
    """Give each entrant a file name that is unique, and allowed on every system."""
    stems = {name: re.sub(r"[^\w ()-]+", "_", name)[:60].strip() for name in names}
    counts = Counter(map(str.casefold, stems.values()))
    files = {}
    for name, stem in stems.items():
        if not stem or counts[stem.casefold()] > 1 or _RESERVED_ON_WINDOWS.fullmatch(stem):
            stem += "-" + sha256(ascii(name).encode()).hexdigest()[:6]
        files[name] = f"{stem}.html"
    return files


@cache
def _templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader("rpsls_arena.scoring", "pages"),
        autoescape=True,
        finalize=lambda value: printable(str(value)),
        trim_blocks=True,
        keep_trailing_newline=True,
    )


def _render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(values)


def _bar_styles(results: Results) -> Iterator[str]:
    """Yield the CSS for each row's bar. Gains go right from the middle, and losses go left."""
    largest = max(abs(row.mean) for row in results.standings) or 1
    for row in results.standings:
        width = 50 * abs(row.mean) / largest
        start = 50 if row.mean > 0 else 50 - width
        yield f"margin-left: {start:.1f}%; width: {width:.1f}%; background: rgb({_rgb(row.mean)})"


def _heat_map(results: Results, opponents: tuple[str, ...]) -> Iterator[tuple[str, list[_Cell]]]:
    """Yield each entrant's name, and its row of the head-to-head table."""
    largest = max(abs(pair.mean) for pair in results.pairs) or 1
    # The squares are small, so large scores are shown as whole numbers.
    places = 0 if results.decimals == 1 else 2

    def cell(name: str, opponent: str, mean: float | None) -> _Cell:
        if mean is None:
            return _Cell(opponent, _NO_MATCH_COLOUR, "")
        opacity = (abs(mean) / largest) ** 0.6
        text = f"{mean:z.{places}f}"
        if (name, opponent) in results.close_pairs:
            text += "?"
        return _Cell(opponent, f"rgba({_rgb(mean)}, {opacity:.2f})", text)

    for name, means in results.means().items():
        yield name, [cell(name, opponent, means.get(opponent)) for opponent in opponents]


def _rgb(mean: float) -> str:
    return _GAIN_RGB if mean > 0 else _LOSS_RGB
