"""Reads a table: a grid, or rules in rows under headings that say which side wins."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from rpsls import Source
from rpsls._engine.errors import FileError
from rpsls.present.text import quoted
from rpsls_importers.cells import (
    formula_error,
    is_formula_error,
    is_value,
    parse_number,
    parse_result,
    split_names,
)
from rpsls_importers.draft import Draft, name_key
from rpsls_importers.grid import find_grid, read_grid
from rpsls_importers.headings import RESULTS, Role, damage_of, role_of
from rpsls_importers.links import Link, read_links
from rpsls_importers.sheet import MAX_ROWS_ABOVE, NOTE_ADVICE, Row
from rpsls_importers.sides import side_of

_MORE_THAN_A_NAME = re.compile(r"(?i)\(\d| or |^(all|every|any)(thing|one)?\b")
_NOTE = re.compile(r"(?i)\b(author|by|date|updated|version|source|notes?|moves|rules)\b|:$")


class NotATable(FileError):
    """The rows have none of the shapes that can hold rules."""

    def __init__(self) -> None:
        super().__init__(
            "This table is not of a shape that says who wins. For a grid, put the same names along "
            'the top and down the side. For a rule on each row, head the columns "Winner" and '
            '"Loser".'
        )


def read_table(rows: Sequence[Row], draft: Draft) -> Source:
    """Return the ruleset in these rows, or raise RulesetError or NotATable."""
    frame = find_grid(rows)
    # Titles may stand above the headings.
    start = next((n for n, row in enumerate(rows[:MAX_ROWS_ABOVE]) if len(row.texts()) > 1), None)
    if start is None:
        raise NotATable
    header, *body = rows[start:]
    roles = set(map(role_of, header.cells))
    has_headings = bool(roles & {*RESULTS, Role.WINNER, Role.RESULT})
    is_sentences = _has_verbs_between_names(rows[start:])
    if frame and not is_sentences and (frame.header.number == header.number or not has_headings):
        return read_grid(frame, draft)
    if is_sentences:
        header, body = Row(0, ["name", "verb", "opponent"]), [header, *body]
    elif not has_headings and Role.VERB not in roles and not _has_verbs_between_names(body):
        raise NotATable
    draft.title = draft.title or (rows[0].texts()[0] if start else "")
    links = list(_Columns(header, body, draft).links())
    return read_links(links, draft, "a rule on each row")


def _has_verbs_between_names(rows: Sequence[Row]) -> bool:
    """Whether every row is like "oak, beats, moth" or "fire, double_damage_to, grass"."""
    if len(rows) < 2 or any(len(row.cells) != 3 or not all(row.cells) for row in rows):
        return False
    first, verbs, last = ([name_key(row.cells[n]) for row in rows] for n in range(3))
    has_no_headings = first[0] in {*first[1:], *last} or last[0] in {*first, *last[1:]}
    are_names = not any(map(is_value, last)) and not set(first).isdisjoint(last)
    return has_no_headings and are_names and set(verbs).isdisjoint([*first, *last])


def _is_total(row: Row) -> bool:
    label, *rest = row.texts()
    return name_key(label) in ("total", "totals") and all(map(is_value, rest))


class _Columns:
    """Gives each column of a table its job, and refuses one that may hold rules but has none."""

    def __init__(self, header: Row, body: Sequence[Row], draft: Draft) -> None:
        self._header = header
        self._draft = draft
        self._body = [row for row in body if row.cells != header.cells and not _is_total(row)]
        self._by_role: dict[Role | None, list[int]] = defaultdict(list)
        role = None
        for column in range(max(len(row.cells) for row in (header, *body))):
            heading = header.cell(column)
            # A list of losers may run on past its heading.
            role = role_of(heading) if heading or role not in RESULTS else role
            if self._cells(column):
                self._by_role[role].append(column)
        self._unused = sorted([*self._by_role[Role.NAME], *self._by_role[None]])

    def links(self) -> Iterator[Link]:
        by_role = self._by_role
        lists = sorted(column for role in RESULTS for column in by_role[role])
        if lists:
            yield from self._gesture_on_each_row(lists)
        else:
            yield from self._pair_on_each_row()
        for column in self._unused:
            self._leave_out(column)

    def _gesture_on_each_row(self, lists: list[int]) -> Iterator[Link]:
        by_role = self._by_role
        named = Counter(
            name_key(name) for n in lists for cell in self._cells(n) for name in split_names(cell)
        )
        # Of "Name" and "Type", it is the one that has the names in the lists.
        subject = max(
            by_role[Role.WINNER] or self._unused or by_role[Role.ID] or [-1],
            key=lambda n: len(named.keys() & map(name_key, self._cells(n))),
        )
        if subject < 0 or side_of(self._header.cell(subject)) < 0:
            raise NotATable
        self._unused = [n for n in (*self._unused, *by_role[Role.RESULT]) if n != subject]
        subjects = [self._name(row, subject) for row in self._body]
        known = {*subjects, *self._draft.expected}
        self._refuse_notes(named + Counter(subjects))
        is_one_each = not by_role[Role.WINNER] and len(set(subjects)) == len(subjects)
        for row in self._body:
            heading = ""
            for column in lists:
                heading = self._header.cell(column) or heading
                cell = self._text(row, column)
                # With several lists, a verb goes with the one after it.
                verbs = [n for n in by_role[Role.VERB] if len(lists) == 1 or n == column - 1]
                verb = row.cell(verbs[0]) if verbs else ""
                for other in [cell] if name_key(cell) in self._draft.names else split_names(cell):
                    own, place = name_key(row.cell(subject)), row.address(column)
                    if _MORE_THAN_A_NAME.search(other):
                        problem = f"{quoted(other)} in {place} is not one gesture's name"
                        self._draft.error(f"{problem}. List each gesture by itself.", row.number)
                    elif is_one_each and name_key(other) not in known:
                        problem = f"{quoted(other)} in {place} has no row of its own"
                        self._draft.error(f"{problem}. Check its spelling, or add one.", row.number)
                    other = self._draft.add_name(other)
                    yield Link(own, other, (heading,), verb, place, row.number, self._points(row))

    def _refuse_notes(self, uses: Counter[str]) -> None:
        """Refuse a row that looks like a footer, and shares no gesture with any other row."""
        rows = self._body
        for previous, row in zip([self._header, *rows], rows, strict=False):
            is_apart = row.number > previous.number + 1 and previous is not self._header
            is_alone = all(uses[name_key(text)] <= 1 for text in row.texts())
            if is_alone and (is_apart or _NOTE.search(row.texts()[0])):
                self._draft.error(
                    f"{quoted(row.texts()[0])} is in no other rule. {NOTE_ADVICE}", row.number
                )

    def _pair_on_each_row(self) -> Iterator[Link]:
        by_role, header = self._by_role, self._header
        results = [*by_role[Role.WINNER], *by_role[Role.RESULT], *by_role[Role.VERB]]
        if not results and len(self._unused) == 3:
            results = [self._unused.pop(1)]
        if len(self._unused) < 2 or not results:
            raise NotATable
        first, second, *self._unused = self._unused
        if side_of(header.cell(first)) < side_of(header.cell(second)) and not by_role[Role.VERB]:
            first, second = second, first
        is_factor = re.search("(?i)multipl|factor|effect", header.cell(results[0]))
        # Some charts give 200 for double damage.
        unit = "%" if "100" in self._cells(results[0]) else "x"
        for row in self._body:
            a, b = self._name(row, first), self._name(row, second)
            text, place = self._text(row, results[0]), row.address(results[0])
            if not text:
                if a != b:
                    self._draft.error(f"{place} needs the result of {a} against {b}.", row.number)
                continue
            # "Player 2 wins"
            sides = {name_key(header.cell(first)): "win", name_key(header.cell(second)): "lose"}
            text = sides.get(name_key(text).removesuffix(" wins"), text)
            if by_role[Role.WINNER] and parse_number(text) is not None and text not in (a, b):
                self._draft.error(f"{quoted(text)} in {place} is not a winner's name.", row.number)
            if is_factor and parse_number(text) is not None and text[-1].isdigit():
                text += unit
            keys = (text,) if not is_value(text) and None not in damage_of(text) else ()
            yield Link(a, b, keys, "" if keys else text, place, row.number, self._points(row, text))

    def _name(self, row: Row, column: int) -> str:
        if not row.cell(column):
            raise self._draft.refusal(f"{row.address(column)} needs a gesture's name.", row.number)
        return self._draft.add_name(self._text(row, column))

    def _text(self, row: Row, column: int) -> str:
        if is_formula_error(text := row.cell(column)):
            raise self._draft.refusal(formula_error(text, row.address(column)), row.number)
        return text

    def _points(self, row: Row, result: str = "") -> float | None:
        for column in self._by_role[Role.POINTS]:
            text = row.cell(column)
            points = parse_number(text)
            if text and (points or 0) <= 0 and parse_result(result) != (0, None):
                place = f"{quoted(text)} in {row.address(column)}"
                self._draft.error(f"{place} is not the winner's points, above 0.", row.number)
            return points
        return None

    def _leave_out(self, column: int) -> None:
        header, cells = self._header, self._cells(column)
        heading = header.cell(column)
        place = f"The column {quoted(heading)}" if heading else f"Column {header.address(column)}"
        if any(parse_number(cell) is not None for cell in cells):
            advice = 'If they are what each win scores, head it "Points". Otherwise remove it.'
            self._draft.error(f"{place} has numbers whose meaning is not known. {advice}")
        elif any(name_key(name) in self._draft.names for c in cells for name in split_names(c)):
            advice = 'Head it "Beats" or "Loses to", or remove it.'
            self._draft.error(f"{place} has gestures, but does not say who wins. {advice}")
        elif any(map(parse_result, cells)):
            self._draft.error(f"{place} has results that do not belong to any pair. Remove it.")
        else:
            self._draft.notes.append(f"{place} was left out.")

    def _cells(self, column: int) -> list[str]:
        return [row.cell(column) for row in self._body if row.cell(column)]
