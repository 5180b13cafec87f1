"""Finding rulesets, and reading them from files and dicts."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from rpsls._engine.errors import FileError, InvalidArgument, NotInstalled, Problem, RulesetError
from rpsls._engine.files import decode, read_bytes, read_text
from rpsls._engine.source import Source
from rpsls._engine.text import one_line, quoted
from rpsls._engine.toml import MAX_DEPTH, parse_toml
from rpsls._plugins.loading import install_advice

#: Takes a file's name and its bytes. Returns its ruleset, or None.
Reader = Callable[[str, bytes], Source | None]

MAX_RULESET_MEGABYTES = 5
_USED_SUFFIXES = (".toml", ".png", ".jpg", ".jpeg")

# A line that may set the game's name. Without one, the file's stem is the name.
_NAME_KEY = re.compile(r"""^[ \t]*["']?name["']?[ \t]*=""", re.MULTILINE)
_GESTURES_OR_GAME_KEY = re.compile(
    r"""^[ \t]*(\[\[)?["']?(gestures|game)["']?[ \t]*(=|]])""", re.MULTILINE
)
# Subclasses and numpy's numbers are converted to the built-in types, which JSON can hold.
_PLAIN_TYPES: tuple[tuple[type, type], ...] = (
    (bool, bool),
    (str, str),
    (Integral, int),
    (Real, float),
)


class Entry:
    """A ruleset's file. Every start lists them all, so it is parsed only when necessary."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = one_line(path.stem)
        with suppress(FileError, RulesetError):
            if _NAME_KEY.search(read_text(path, MAX_RULESET_MEGABYTES)):
                self.name = self.source.name

    @cached_property
    def source(self) -> Source:
        return read_source(self.path)

    @property
    def title(self) -> str:
        try:
            return self.source.title
        except RulesetError:
            return ""


def read_source(path: Path, read_other: Reader | None = None, *, transpose: bool = False) -> Source:
    """Read a ruleset's file. One that does not look like TOML goes to ``read_other`` first."""
    try:
        data = bytes(read_bytes(path, MAX_RULESET_MEGABYTES))
        if b'"rpsls match"' in data[:200]:
            raise FileError("This is a saved game, not a ruleset. Go on with it by using --resume.")
        if read_other and not (_is_toml(path) or _holds_toml(data, path)):
            if source := read_other(str(path), data):
                return replace(source, folder=path.resolve().parent, is_transposed=transpose)
            if advice := install_advice("spreadsheets, JSON and lists"):
                raise NotInstalled(f"{path} is not a TOML ruleset.{advice}")
        if transpose:
            raise InvalidArgument(
                f"Only a grid or a list of winners can be transposed, and {path} is TOML."
            )
        text = decode(data)
        return Source(parse_toml(text), str(path), text, folder=path.resolve().parent)
    except FileError as error:
        raise RulesetError(str(path), [Problem(error.line, str(error))]) from None


def _holds_toml(data: bytes, path: Path) -> bool:
    """Return whether the contents look like a TOML ruleset, even one with mistakes."""
    try:
        text = decode(data)
        if not _GESTURES_OR_GAME_KEY.search(text):
            return False
        if path.suffix.lower() == ".md":
            # A page of Markdown may only be quoting some TOML, so the whole page must parse.
            return bool(parse_toml(text))
        return True
    except FileError:
        return False


def read_entries(places: Iterable[Path]) -> Iterator[Entry]:
    """Yield each ruleset in these files and folders once, even if several paths lead to it."""
    seen = set()
    for place in places:
        for path in _files_at(place):
            real_path = os.path.realpath(path)
            if real_path not in seen:
                seen.add(real_path)
                yield Entry(path)


def _files_at(place: Path) -> list[Path]:
    try:
        if not place.is_dir():
            return [place] if _is_toml(place) else []
        return sorted(path for path in place.iterdir() if _is_toml(path) and path.is_file())
    except OSError:
        return []


def ignored_files(folder: Path) -> list[Path]:
    """Return the files in a folder of rulesets that are neither read, hidden nor pictures."""
    try:
        files = sorted(path for path in folder.iterdir() if path.is_file())
    except OSError:
        return []
    # An editor's backup ends with a tilde.
    visible = [path for path in files if path.name[0] != "." and path.name[-1] != "~"]
    return [path for path in visible if path.suffix.lower() not in _USED_SUFFIXES]


def _is_toml(path: Path) -> bool:
    # A leading dot marks an editor's lock or a Mac's resource fork.
    return path.suffix.lower() == ".toml" and not path.name.startswith(".")


def source_from(table: Mapping[str, Any]) -> Source:
    """Make a Source from a deep copy of a dict, checking that a record could hold it."""
    return Source(_plain_copy(table, "The ruleset", 0))


def _plain_copy(value: object, where: str, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise Source({}).error(f"The ruleset nests more than {MAX_DEPTH} levels deep.")
    if isinstance(value, Mapping):
        for key in value:
            if not isinstance(key, str):
                raise Source({}).error(f"{where} has the key {quoted(key)}, which is not text.")
        return {
            str(key): _plain_copy(item, str(key), depth + 1)
            for key, item in value.items()
            if item is not None
        }
    if isinstance(value, list | tuple):
        return [_plain_copy(item, where, depth + 1) for item in value]
    for kind, plain in _PLAIN_TYPES:
        if isinstance(value, kind):
            return plain(value)
    raise Source({}).error(
        f"{where} holds {quoted(value)}. A ruleset is made of text, numbers, lists and dicts."
    )
