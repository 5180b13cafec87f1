"""TOML, with errors in plain words and the line of every value, which tomllib does not give."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from rpsls._engine.errors import FileError

#: The keys and list positions that lead to a value.
Place = tuple[str | int, ...]

MOST_DEPTH = 32
_TOO_DEEP = f"The file nests more than {MOST_DEPTH} levels deep. A ruleset needs three at most."
# An unclosed string runs to the end of its line or of the file, so that scanning stays linear.
_TOKEN = re.compile(
    r"""
      \"\"\"(?:[^"\\]++|\\.|"(?!""))*+"{0,5} | '''(?:[^']++|'(?!''))*+'{0,5}
    | "(?:[^"\\\n]++|\\[^\n])*+"? | '[^'\n]*+'?
    | \#[^\n]*+ | [\[\]{}=,.\n] | [^\s\[\]{}=,.\#"']++
    """,
    re.VERBOSE | re.DOTALL,
)


def parse_toml(text: str) -> dict[str, Any]:
    _refuse_deep_nesting(text)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _explained(str(error), text) from None
    except ValueError:
        raise FileError("The file holds a number that is too long.") from None


def _refuse_deep_nesting(text: str) -> None:
    # tomllib recurses on brackets, and takes quadratic time and memory on a long dotted key.
    depth = dots = 0
    for token, line in _tokens(text):
        if token in "[{":
            depth += 1
        elif token in "]}":
            depth -= 1
        elif token == ".":
            dots += 1
        elif token in "=,\n":
            dots = 0
        if depth > MOST_DEPTH or dots > MOST_DEPTH:
            raise FileError(_TOO_DEEP, line)


def _explained(error: str, text: str) -> FileError:
    reason, _, position = error.rpartition(" (at ")
    lines = text.rstrip().split("\n")
    numbers = [int(number) for number in re.findall(r"\d+", position)]
    line, column = numbers or (len(lines), len(lines[-1]) + 1)
    line = min(line, len(lines))
    content = lines[line - 1]
    culprit = content[column - 1 : column]
    if re.search(r"(^|[=\[,{])\s*[“”„‘’«]|[“”’»]\s*([,\]}]|$)", content):
        advice = "It has a word processor's curly quotes. Use straight ones (\")."
    elif not culprit.isascii() and (culprit.isspace() or not culprit.isprintable()):
        advice = (
            f"Column {column} has an invisible character, U+{ord(culprit):04X}, "
            "such as a no-break space. Delete it."
        )
    elif not culprit.isascii() and not culprit.isalnum():
        advice = f'Column {column} has "{culprit}". Use plain punctuation outside quotes.'
    elif content.lstrip().startswith("```"):
        advice = "The lines of backticks came from a web page or a chat. Delete them."
    elif "Unclosed array" in reason:
        advice = "A list lacks a comma between two items, or its closing ], here or just above."
    elif "overwrite" in reason or "twice" in reason or "Duplicate" in reason:
        advice = "A key is given twice. Keep one."
    elif "Invalid value" in reason and culprit.isalpha():
        advice = 'Put text in quotes, as in "rock"; true and false are in lower case.'
    elif "Illegal character '\\n'" in reason or "Unterminated" in reason:
        advice = "A closing quote is missing."
    elif "Expected '='" in reason:
        advice = 'A line is key = value, as in title = "Mine". Start a comment with #.'
    else:
        advice = f"{reason[:200]}, at column {column}."
    return FileError(f"This is not valid TOML. {advice}", line)


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    line = 1
    for found in _TOKEN.finditer(text):
        token = found[0]
        if token[0] != "#":
            yield token, line
        line += token.count("\n")


def find_lines(text: str) -> dict[Place, int]:
    """The line on which each key and each list item of valid TOML starts."""
    finder = _LineFinder(text)
    with suppress(StopIteration):
        finder.read_document()
    return finder.lines


class _LineFinder:
    def __init__(self, text: str) -> None:
        self.lines: dict[Place, int] = {}
        self._table_counts: dict[Place, int] = {}
        self._tokens = _tokens(text + "\n")
        self._token, self._line = next(self._tokens)

    def _advance(self) -> str:
        token = self._token
        self._token, self._line = next(self._tokens)
        return token

    def read_document(self) -> None:
        table: Place = ()
        while True:
            if self._token == "\n":
                self._advance()
            elif self._token == "[":
                table = self._header()
            else:
                self._pair(table)

    def _header(self) -> Place:
        self._advance()
        repeats = self._token == "["
        if repeats:
            self._advance()
        place = self._key(())
        if repeats:
            position = self._table_counts[place] = self._table_counts.get(place, -1) + 1
            place = (*place, position)
            self.lines[place] = self._line
        while self._token == "]":
            self._advance()
        return place

    def _key(self, place: Place) -> Place:
        while self._token not in "=]":
            token = self._advance()
            if token != ".":
                if place in self._table_counts:
                    place = (*place, self._table_counts[place])
                place = (*place, token.strip("\"'"))
                self.lines.setdefault(place, self._line)
        return place

    def _pair(self, table: Place) -> None:
        place = self._key(table)
        self._advance()
        self._value(place)

    def _value(self, place: Place) -> None:
        opener = self._advance()
        if opener not in "[{":
            while self._token not in ",]}\n":
                self._advance()
            return
        position = 0
        while self._token not in "]}":
            if self._token in ",\n":
                self._advance()
            elif opener == "{":
                self._pair(place)
            else:
                self.lines[(*place, position)] = self._line
                self._value((*place, position))
                position += 1
        self._advance()
