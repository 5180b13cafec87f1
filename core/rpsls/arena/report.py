"""The results as files: a spreadsheet, and one page that opens offline."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import astuple, fields, replace
from html import escape

from rpsls._engine.text import printable
from rpsls.arena.results import (
    CLOSE_KEY,
    COLUMNS,
    Results,
    Standing,
    decimals,
    table_rows,
)

_STYLE = """
body { max-width: 70rem; margin: 2rem auto; padding: 0 1rem; font: 16px/1.45 system-ui, sans-serif;
  background: #fff; color: #221d35; overflow-wrap: anywhere }
h1 { margin-bottom: 0 } h2 { margin: 2rem 0 .3rem } p { margin: .3rem 0 .8rem; color: #5d5875 }
.wide { overflow-x: auto; overflow-wrap: normal }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .35rem .7rem; text-align: right; white-space: nowrap }
.list { width: 100% } .list td { border-top: 1px solid #e3e1ee }
#standings :is(th, td):is(:nth-child(2), :nth-child(3)), #faults :is(th, td) { text-align: left }
#standings td:is(:nth-child(2), :nth-child(8)) { font-weight: 700 }
#faults td:last-child { white-space: normal }
.bar { width: 24%; min-width: 8rem } .bar div { height: .8rem; border-radius: 3px }
#map { font-size: .8rem } #map :is(th, td) { padding: .3rem .35rem }
#map td { min-width: 2.2rem; border: 1px solid #fff; text-align: center }
#map thead span { writing-mode: vertical-rl; transform: rotate(180deg) }
#map thead th { text-align: center; vertical-align: bottom }
#map.large { font-size: .65rem } #map.large :is(th, td) { min-width: 0; padding: .2rem .1rem }
pre { max-height: 12rem; overflow: auto; padding: .6rem; background: #f3f2f9;
  white-space: pre-wrap }
* { print-color-adjust: exact }
"""
# Blue and orange stay apart for every common kind of colour blindness.
_GAIN, _LOSS = "66, 140, 230", "240, 135, 40"
_MOST_IN_A_ROOMY_MAP = 18


def standings_csv(results: Results) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(field.name for field in fields(Standing))
    for row in results.standings:
        # A spreadsheet would run a name that starts like a formula.
        guard = "'" if row.name.startswith(tuple("=+-@")) else ""
        writer.writerow(astuple(replace(row, name=guard + row.name)))
    # Excel reads UTF-8 only after a byte-order mark, which would puzzle a script if not needed.
    return "\ufeff" * (not text.getvalue().isascii()) + text.getvalue()


def report_html(results: Results) -> str:
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; '
        "style-src 'unsafe-inline'\">",
        f"<title>Tournament results</title><style>{_STYLE}</style>",
        f"<h1>Tournament results</h1><p>{_text(results._heading)}</p>",
        *_standings(results),
        *_heat_map(results),
        *_faults(results),
        "</html>\n",
    ]
    return "\n".join(parts)


def _text(words: str) -> str:
    return escape(printable(words))


def _cells(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{_text(text)}</{tag}>" for text in texts)


def _standings(results: Results) -> Iterator[str]:
    yield "<h2>Standings</h2><p>The mean is points won less points lost, in an average match. "
    yield f"A rerun would most likely land within the ± of it. {CLOSE_KEY}</p>"
    yield '<div class="wide"><table class="list" id="standings">'
    yield f"<thead><tr>{_cells('th', COLUMNS)}<th></th></tr></thead>"
    widest = max(abs(row.mean) for row in results.standings) or 1
    for row, texts in zip(results.standings, table_rows(results), strict=True):
        width = 50 * abs(row.mean) / widest
        start, colour = (50, _GAIN) if row.mean > 0 else (50 - width, _LOSS)
        bar = f"margin-left: {start:.1f}%; width: {width:.1f}%; background: rgb({colour})"
        yield f'<tr>{_cells("td", texts)}<td class="bar"><div style="{bar}"></div></td></tr>'
    yield "</table></div>"


def _heat_map(results: Results) -> Iterator[str]:
    names = [row.name for row in results.standings]
    means = {(a, b): mean for a, b, mean in map(astuple, results.pairs)}
    means |= {(b, a): -mean for a, b, mean in map(astuple, results.pairs)}
    widest, places = max(means.values()) or 1, 2 * (decimals(results) - 1)
    yield "<h2>Head to head</h2><p>What the row's bot won from the column's in an average match: "
    yield "blue is a gain and orange a loss. "
    yield "A question mark means that it is within chance of level.</p>"
    size = "large" if len(names) > _MOST_IN_A_ROOMY_MAP else "roomy"
    yield f'<div class="wide"><table id="map" class="{size}">'
    headings = "".join(f'<th scope="col"><span>{_text(name)}</span></th>' for name in names)
    yield f"<thead><tr><th></th>{headings}</tr></thead>"
    for name in names:
        yield f'<tr><th scope="row">{_text(name)}</th>'
        for other in names:
            if other == name:
                yield '<td style="background: #e3e1ee"></td>'
                continue
            mean, mark = means[name, other], "?" * ((name, other) in results._close_pairs)
            shade = f"rgba({_GAIN if mean > 0 else _LOSS}, {(abs(mean) / widest) ** 0.6:.2f})"
            title = _text(f"{name} against {other}")
            yield f'<td style="background: {shade}" title="{title}">{mean:z.{places}f}{mark}</td>'
        yield "</tr>"
    yield "</table></div>"


def _faults(results: Results) -> Iterator[str]:
    yield "<h2>Faults</h2>"
    if results.faults:
        yield "<p>A bot that fails forfeits that match. One that does not load is left out.</p>"
        headings = _cells("th", ("Bot", "Kind", "What happened"))
        yield f'<table class="list" id="faults"><tr>{headings}</tr>'
        yield from (f"<tr>{_cells('td', astuple(fault))}</tr>" for fault in results.faults)
        yield "</table>"
    else:
        yield "<p>None. Every bot played every match to its end.</p>"
    yield from (f"<p>{_text(note)}</p>" for note in results._notes)
    for name, text in results.printed.items():
        yield f"<details><summary>What {_text(name)} printed</summary>"
        yield f"<pre>{_text(text)}</pre></details>"
