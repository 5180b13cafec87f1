"""Renders the results as spreadsheets, and as pages that open offline."""

import csv
import io
import re
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, fields
from functools import cache
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from rpsls._engine.text import printable
from rpsls_arena import FOREIGN_FORMATS
from rpsls_arena.running.entrant import Entrant
from rpsls_arena.scoring.results import Fault, Results, Standing
from rpsls_arena.scoring.tally import Tally

if TYPE_CHECKING:
    import jinja2

_STUDENT_COLUMNS = ("student", "id", "late", "status", "bot", "rank", "mean", "problem")
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
# The kinds of fault in plain words. To a student, "illegal" sounds like cheating.
_FAULT_LABELS = {
    "load": "Did not load",
    "error": "Error",
    "illegal": "Not a valid move",
    "timeout": "Too slow",
    "exit": "Quit or crashed",
}


@dataclass(frozen=True)
class Report:
    """A finished tournament, with the details that only its files show."""

    results: Results
    tally: Tally
    #: Everyone who competes, whether or not they loaded.
    entries: Sequence[Entrant]
    tracebacks: Mapping[Fault, str]
    #: The options that make ``rpsls debug`` play a match like these.
    debug_options: str

    def standings_csv(self) -> str:
        columns = [field.name for field in fields(Standing)]
        return _csv([columns, *map(astuple, self.results.standings)])

    def students_csv(self) -> str:
        """Return a row for each student, and for each other bot that came in a file."""
        entries = [entry for entry in self.entries if entry.path and not entry.pickled]
        return _csv([_STUDENT_COLUMNS, *map(self._student_row, entries)])

    def _student_row(self, entry: Entrant) -> tuple[object, ...]:
        standing, faults = self._outcome(entry)
        if not standing:
            status = "not run" if entry.missing else "did not load"
        else:
            status = "forfeited" if standing.forfeits else "played"
        return (
            entry.student or entry.name,
            entry.student_id,
            "yes" if entry.late else "",
            status,
            entry.file,
            self.results.ranks.get(entry.name),
            standing.mean if standing else None,
            faults[0].detail if faults else "",
        )

    def _outcome(self, entry: Entrant) -> tuple[Standing | None, list[Fault]]:
        standing = next((row for row in self.results.standings if row.name == entry.name), None)
        return standing, [fault for fault in self.results.faults if fault.bot == entry.name]

    def class_page(self) -> str:
        # Forfeits would stretch the scale of the bars and colours, and flatten everyone else's.
        sound = [row for row in self.results.standings if not row.forfeits]
        means = [
            self.tally.mean(row.name, other)
            for row in sound
            for other in self.tally.counted(row.name)
        ]
        return self._render(
            "report.html",
            title="Tournament results",
            bar_scale=max((abs(row.mean) for row in sound), default=0) or 1,
            colour_scale=max(map(abs, means), default=0) or 1,
        )

    def feedback_pages(self) -> Iterator[tuple[str, str]]:
        """Yield a file name and a page for each entrant, including those that did not load."""
        files = _page_names([entry.name for entry in self.entries])
        for entry in self.entries:
            standing, faults = self._outcome(entry)
            page = self._render(
                "feedback.html",
                title=entry.name,
                entry=entry,
                standing=standing,
                faults=faults,
                debug_target=_debug_target(entry),
            )
            yield files[entry.name], page

    def _render(self, template: str, **values: Any) -> str:
        page = _templates().get_template(template)
        return page.render(vars(self), fault_labels=_FAULT_LABELS, **values)


def _csv(rows: Iterable[Iterable[object]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(_as_cell, row) for row in rows)
    table = buffer.getvalue()
    # Excel reads UTF-8 only after a byte-order mark. That can trip up a script, so ASCII has none.
    return table if table.isascii() else "\ufeff" + table


def _as_cell(cell: object) -> object:
    if isinstance(cell, float):
        # The last few digits are only the arithmetic's noise.
        return float(f"{cell:.12g}")
    # A spreadsheet would run text that starts like a formula.
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell


def _debug_target(entry: Entrant) -> str | None:
    """Return how its author names the bot to ``rpsls debug``, in the folder that holds it."""
    if not entry.path or entry.pickled or entry.problem or entry.missing:
        return None
    if entry.student or entry.path.name == "__init__.py":
        target = "."
    else:
        target = entry.path.name + (f":{entry.function}" if entry.function else "")
    return shlex.quote(f"{entry.format}:{target}" if entry.format in FOREIGN_FORMATS else target)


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
def _templates() -> "jinja2.Environment":
    import jinja2

    return jinja2.Environment(
        loader=jinja2.PackageLoader("rpsls_arena.scoring", "pages"),
        autoescape=True,
        finalize=lambda value: printable(str(value)),
        trim_blocks=True,
        keep_trailing_newline=True,
    )
