"""Splits Markdown, HTML or plain text into its lines of text and its tables."""

import re
from html.parser import HTMLParser
from typing import NamedTuple

from rpsls_importers.sheet import Row, make_rows

_HEADINGS = {"title", "caption", *(f"h{level}" for level in range(1, 7))}
_LISTS = {"ul", "ol", "dl"}
#: The tags that end the text before them, as <b> and <a> do not.
_BLOCKS = {
    *_HEADINGS, *_LISTS, "p", "div", "li", "dt", "dd", "pre", "blockquote", "summary", "hr", "br",
    "table", "tr", "td", "th",
}  # fmt: skip
_IGNORED = {"s", "del", "strike", "script", "style"}
# A bullet that Markdown does not know, or that stands in a block of code: "• ", "(2) ", "[x] ".
_BULLET = re.compile(r"(?:[-*+•◦·–—]\s*(?![->])|\(?(?:\d{1,6}[.):]|[a-z][.)])\s+)?(?:\[[ x]\]\s*)?")
# A line at least this long may have been wrapped in mid-sentence.
_MIN_WRAPPED_LENGTH = 55


class Line(NamedTuple):
    """A line of text without its markup. A sentence that was wrapped is one line."""

    number: int | None
    text: str
    #: The text of the item, the line or the heading that it stands under.
    parent: str = ""
    is_heading: bool = False


class Page(NamedTuple):
    lines: list[Line]
    tables: list[list[Row]]


def read_html(text: str) -> Page:
    reader = _Reader()
    reader.feed(text)
    return reader.finish()


def read_markdown(text: str) -> Page:
    """Read Markdown or plain text. It is turned into HTML, which it may also have inside it."""
    # It is slow to import, and a spreadsheet has no need of it.
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("commonmark", {"breaks": False}).enable(["table", "strikethrough"])
    reader = _Reader()
    # The tokens are rendered one at a time, because only they know their line numbers.
    for token in markdown.parse(text):
        if token.map:
            reader.state.number = token.map[0] + 1 + (token.type == "fence")
        if not token.nesting:
            html = markdown.renderer.render([token], markdown.options, {})
            reader.feed(html.replace("<br />\n", "<br>"))
        elif token.nesting > 0:
            reader.feed(f"<{token.tag}>")
        else:
            # A stray <s> in a sentence must not strike out the rest of the page.
            reader.feed(f"</s></{token.tag}>")
    return reader.finish()


class _Reader(HTMLParser):
    """Passes what it parses on, because any Python release may add private names to its base."""

    def __init__(self) -> None:
        super().__init__()
        self.state = _State()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.state.start(tag, dict(attrs))
        self.state.number += (self.get_starttag_text() or "").count("\n")

    def handle_endtag(self, tag: str) -> None:
        self.state.end(tag)

    def handle_data(self, data: str) -> None:
        self.state.add(data)

    def handle_comment(self, data: str) -> None:
        self.state.number += data.count("\n")

    def finish(self) -> Page:
        self.close()
        self.state.end("table")
        return self.state.page


class _State:
    def __init__(self) -> None:
        self.page = Page([], [])
        self.number = 1
        #: The text since the last block began or ended, and the line on which that was.
        self._pieces: list[str] = []
        self._first_number = 1
        self._block = ""
        self._is_ignoring = False
        #: What a line stands under: outside any list, and then in each list that is open.
        self._parents = [""]
        self._latest = ""
        self._rows: list[tuple[int, list[str]]] = []
        #: The caption of a cell's picture, and how many columns and rows the cell takes.
        self._caption = ""
        self._span = self._rows_spanned = 1
        #: The texts that cells above have put in later rows, by row and column.
        self._spanning: dict[tuple[int, int], str] = {}

    def add(self, text: str) -> None:
        if not self._pieces:
            self._first_number = self.number
        self._pieces.append("\n" * text.count("\n") if self._is_ignoring else text)
        self.number += text.count("\n")

    def start(self, tag: str, attributes: dict[str, str | None]) -> None:
        if tag in _IGNORED:
            self._is_ignoring = True
        elif tag == "img":
            self._caption = attributes.get("alt") or attributes.get("title") or ""
        elif self._end_text(tag):
            self._block = tag
            self._span = _span(attributes.get("colspan"))
            self._rows_spanned = _span(attributes.get("rowspan"))
            if tag in _LISTS:
                self._parents.append(self._latest)
            elif tag == "tr":
                self._rows.append((self.number, []))

    def end(self, tag: str) -> None:
        if tag in _IGNORED:
            self._is_ignoring = False
        elif self._end_text(tag):
            if tag in _LISTS and len(self._parents) > 1:
                self._latest = self._parents.pop()
            elif tag == "table":
                self.page.tables.extend(filter(None, [make_rows(self._rows)]))
                self._rows, self._spanning = [], {}

    def _end_text(self, tag: str) -> bool:
        """If the tag ends the text so far, make that a cell or some lines, and return True."""
        in_cell = self._block in ("td", "th") and self._rows
        if tag not in _BLOCKS or (in_cell and tag not in ("td", "th", "tr", "table")):
            if tag in _BLOCKS:
                self._pieces.append(", " if tag in ("br", "li") else " ")
            return False
        text = "".join(self._pieces)
        if in_cell:
            cell = " ".join(text.split()).strip(" ,") or self._caption
            self._add_cell(cell)
        else:
            self._add_lines(text)
        self._pieces, self._block, self._caption = [], "", ""
        return True

    def _add_cell(self, text: str) -> None:
        row, cells = len(self._rows), self._rows[-1][1]
        while (row, len(cells)) in self._spanning:
            cells.append(self._spanning.pop((row, len(cells))))
        for below in range(1, self._rows_spanned):
            for across in range(self._span):
                self._spanning[row + below, len(cells) + across] = text
        cells += [text] * self._span

    def _add_lines(self, text: str) -> None:
        is_heading = self._block in _HEADINGS
        lines = self.page.lines
        previous = ""
        for number, line in enumerate(map(str.strip, text.split("\n")), self._first_number):
            if line and _is_wrapped(previous, line):
                lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} {line}")
            elif line := line and line[_BULLET.match(line).end() :]:  # type: ignore[union-attr]
                lines.append(
                    Line(number, line, "" if is_heading else self._parents[-1], is_heading)
                )
                self._latest = line
                if is_heading:
                    self._parents[0] = line
            previous = line


def _span(value: str | None) -> int:
    return int(value) if value and re.fullmatch("[0-9]{1,2}", value) else 1


def _is_wrapped(previous: str, line: str) -> bool:
    is_unfinished = len(previous) >= _MIN_WRAPPED_LENGTH and previous[-1] not in ".!?:|"
    return is_unfinished and (line[0].islower() or previous.endswith(","))
