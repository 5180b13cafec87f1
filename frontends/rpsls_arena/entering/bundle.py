"""Reads a bot's file and the files that go with it, so that it can run anywhere."""

import ast
import glob
import os
import re
import sys
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path, PurePath, PurePosixPath

from rpsls._engine.errors import FileError
from rpsls_arena.entering.notebooks import read_notebook, without_writefile
from rpsls_arena.entering.sources import fix_encoding, has_word, imported_by, walk, what_it_holds
from rpsls_arena.running.entrant import Entrant
from rpsls_arena.running.languages import LANGUAGES, PROGRAM_FORMATS

MAX_BOT_MEGABYTES = 20
_MAX_PATH_LENGTH = 200
_SCRIPT = re.compile(r"\.(py(\.txt|\.py)?|ipynb)$", re.IGNORECASE)
_JUNK = ("__MACOSX", "__pycache__", "venv", "site-packages", "node_modules", "Thumbs.db")


def is_script(name: str) -> bool:
    """Return whether this is the name of a Python file or a notebook."""
    return bool(_SCRIPT.search(name)) and not name.startswith(".")


def is_code(name: str) -> bool:
    """Return whether this is the name of a source file, in any language that can play."""
    return is_script(name) or PurePath(name).suffix.lower() in LANGUAGES


def is_program(file: Path) -> bool:
    """Return whether a file is in another language, or is one that the system can run."""
    if is_code(file.name) or ".so" in file.suffixes or file.suffix in (".o", ".dll", ".dylib"):
        return file.suffix.lower() in LANGUAGES
    with suppress(OSError), file.open("rb") as opened:
        start = opened.read(MAX_BOT_MEGABYTES << 10)
        if re.match(rb"#!.*python", start):
            return not what_it_holds(start)
        return start.startswith((b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"MZ\x90"))
    return False


def stem_of(name: str) -> str:
    """Return a file's name without its suffix, which may be a double one such as ``.py.txt``."""
    return _SCRIPT.sub("", name) if is_script(name) else Path(name).stem


def module_name(path: PurePath) -> str:
    """Return the name that a script is imported by."""
    return path.parent.name if path.name == "__init__.py" else stem_of(path.name)


def is_junk(name: str) -> bool:
    """Return whether this is the name of a hidden file, or of something that tools leave behind."""
    return name.startswith(".") or name in _JUNK


def is_junk_folder(folder: Path) -> bool:
    """Return whether a folder is junk, or holds the results of a tournament."""
    if is_junk(folder.name):
        return True
    if not os.access(folder, os.X_OK):
        return False
    return any((folder / mark).exists() for mark in ("tournament.json", "feedback/.rpsls"))


def is_package(folder: Path) -> bool:
    """Return whether a folder is one bot. A folder of many bots may have an ``__init__.py`` too."""
    init = folder / "__init__.py"
    return init.is_file() and bool(what_it_holds(fix_encoding(init.read_bytes())))


def read_bot(root: Path, file: Path, forced: str | None, *, in_folder: bool) -> Entrant:
    """Read a bot's own file, which is somewhere in ``root``. It has none of its neighbours yet."""
    name = file.relative_to(root).as_posix()
    if is_program(file) and forced not in PROGRAM_FORMATS:
        forced = PROGRAM_FORMATS[0]
    entrant = Entrant(module_name(file), forced, file, in_folder=in_folder, file=name)
    try:
        source = _read(file, MAX_BOT_MEGABYTES << 20)
        written: dict[str, bytes] = {}
        if file.suffix.lower() == ".ipynb":
            source, written = read_notebook(source)
        elif forced not in PROGRAM_FORMATS:
            source = without_writefile(fix_encoding(source))
    except FileError as error:
        return replace(entrant, problem=f"{file.name}: {error}")
    helpers = {str(PurePosixPath(name).parent / path): data for path, data in written.items()}
    return replace(entrant, source=source, helpers=helpers)


def with_files(entrant: Entrant, files: Mapping[str, bytes]) -> Entrant:
    """Give a bot more files."""
    helpers = {**files, **entrant.helpers}
    helpers.pop(entrant.file, None)
    modules = [data for name, data in helpers.items() if name.endswith(".py")]
    return replace(
        entrant, helpers=helpers, uses_numpy=any(map(_uses_numpy, [entrant.source, *modules]))
    )


# The bots in a folder share their modules.
@lru_cache(maxsize=64)
def _uses_numpy(source: bytes) -> bool:
    return has_word(source, "numpy")


def read_files(
    root: Path, files: Iterable[Path], bytes_left: int = MAX_BOT_MEGABYTES << 20
) -> dict[str, bytes]:
    """Read files, by their paths in ``root``. Raise FileError if they are too large together."""
    contents = {}
    for file in files:
        data = contents[file.relative_to(root).as_posix()] = _read(file, bytes_left)
        bytes_left -= len(data)
    return contents


def read_alone(
    file: Path, forced: str | None, *, in_folder: bool = False, only: set[Path] | None = None
) -> Entrant:
    """Read a package with all that it holds, or a file with the neighbours that it mentions."""
    folder = file.parent
    entrant = read_bot(folder, file, forced, in_folder=in_folder)
    pending = list(_files_under(folder)) if file.name == "__init__.py" else []
    pending += filter(Path.is_file, folder.glob(f"{glob.escape(entrant.name)}.*"))
    for name, source in {entrant.file: entrant.source, **entrant.helpers}.items():
        pending += _mentioned(name, source, folder)
    files: dict[str, bytes] = {}
    bytes_left = (MAX_BOT_MEGABYTES << 20) - len(entrant.source)
    for path in pending:
        name = path.relative_to(folder).as_posix()
        if name in files or path == file or (only is not None and path not in only):
            continue
        try:
            files[name] = _read(path, bytes_left)
        except FileError as error:
            return replace(entrant, problem=f"{file.name}: {error}")
        bytes_left -= len(files[name])
        if is_code(name):
            pending += _mentioned(name, files[name], folder)
    return with_files(entrant, files)


def _read(file: Path, max_bytes: int) -> bytes:
    """Read a file. Source is changed to what its language can read, however it was saved."""
    try:
        if not file.is_file():
            raise FileError("This is not an ordinary file, so it cannot be read.")
        if file.stat().st_size > max_bytes:
            raise FileError(
                f"The bot and the files that it uses are over the limit of {MAX_BOT_MEGABYTES} MB."
            )
        data = file.read_bytes()
    except OSError as error:
        raise FileError(f"{file.name} cannot be read. {error.strerror}.") from None
    if file.suffix == ".py":
        return without_writefile(fix_encoding(data))
    if file.suffix.lower() in LANGUAGES or data.startswith(b"#!"):
        return fix_encoding(data).removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")
    return _one_copy(data)


@lru_cache(maxsize=4)
def _one_copy(data: bytes) -> bytes:
    """Return an equal object that was read just before, so that many bots can share one file."""
    return data


def _files_under(folder: Path) -> Iterator[Path]:
    for directory, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not is_junk_folder(Path(directory, name))]
        yield from (Path(directory, name) for name in files if not is_junk(name))


def mentions(name: str, source: bytes) -> set[str]:
    """Return the modules that a file imports and its strings, or in another language its words."""
    if PurePath(name).suffix.lower() in LANGUAGES:
        text = source.decode(errors="replace")
        return {*re.findall(r"\w+", text), *re.findall(r"[\w./-]+", text)}
    strings = (node.value for node in walk(source) if isinstance(node, ast.Constant))
    # A classmate's random.py is not the module that it means.
    modules = imported_by(source) - sys.stdlib_module_names
    return {*modules, *(text for text in strings if isinstance(text, str))}


def _mentioned(name: str, source: bytes, folder: Path) -> Iterator[Path]:
    """Yield the files in the folder that a source file imports or names."""
    suffix = PurePath(name).suffix
    is_python = suffix.lower() not in LANGUAGES
    modules = imported_by(source) if is_python else set()
    for word in mentions(name, source):
        if word in modules or not is_python:
            yield from _data_files(word + (".py" if is_python else suffix), folder)
        if not word.endswith(".py"):
            yield from _data_files(word, folder)


def _data_files(text: str, folder: Path) -> Iterator[Path]:
    """Yield the files that a string may name, whether as a file, a subfolder or ``*.csv``."""
    parts = [part for part in re.split(r"[/\\]", text) if part not in ("", ".")]
    if not parts or any(map(is_junk, parts)) or len(text) > _MAX_PATH_LENGTH:
        return
    try:
        named = folder.joinpath(*parts)
        top = folder / parts[0]
        # On Windows, a drive such as "C:" leads out of the folder.
        ways = (folder / way for way in named.relative_to(folder).parents[:-1])
        if top.parent != folder or any(map(is_junk_folder, ways)):
            return
        if named.is_file():
            yield named
        elif top.is_dir() and not is_junk_folder(top):
            # The bot may build a path from parts, so the whole subfolder goes with it.
            yield from _files_under(top)
        elif re.fullmatch(r"[\w-]*\*\.\w+", text):
            yield from filter(Path.is_file, folder.glob(text))
    except (OSError, ValueError):
        return
