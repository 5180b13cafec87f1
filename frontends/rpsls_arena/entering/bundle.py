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
_RESULTS = re.compile(
    r"matches|.*feedback|(tournament|report|standings|students)(\.\d+)?\.(json|html|csv)"
)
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


def is_left_out(path: Path) -> bool:
    """Return whether a file or a folder is junk, or has to do with a tournament's results."""
    # The results may have been written among the bots.
    folders = (path, path.parent) if _RESULTS.fullmatch(path.name) else (path,)
    marks = (folder / mark for folder in folders for mark in ("tournament.json", "feedback/.rpsls"))
    return is_junk(path.name) or any(map(os.path.exists, marks))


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

    def follow(name: str, source: bytes) -> None:
        pending.extend(
            path for text in mentions(name, source) for path in _files_meant(text, folder)
        )

    for name, source in {entrant.file: entrant.source, **entrant.helpers}.items():
        follow(name, source)
    files: dict[str, bytes] = {}
    bytes_left = (MAX_BOT_MEGABYTES << 20) - len(entrant.source)
    for path in pending:
        relative = path.relative_to(folder)
        name = relative.as_posix()
        if name in files or path == file or (only is not None and path not in only):
            continue
        if any(is_left_out(folder / way) for way in (relative, *relative.parents[:-1])):
            continue
        try:
            files[name] = _read(path, bytes_left)
        except FileError as error:
            return replace(entrant, problem=f"{file.name}: {error}")
        bytes_left -= len(files[name])
        if is_code(name):
            follow(name, files[name])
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
    if file.suffix.lower() in LANGUAGES or (data.startswith(b"#!") and b"\0" not in data):
        return fix_encoding(data).removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")
    return _one_copy(data)


@lru_cache(maxsize=4)
def _one_copy(data: bytes) -> bytes:
    """Return an equal object that was read just before, so that many bots can share one file."""
    return data


def mentions(name: str, source: bytes) -> set[str]:
    """Return the paths that a source file may mean, by its imports and its strings."""
    suffix = PurePath(name).suffix
    if language := LANGUAGES.get(suffix.lower()):
        text = source.decode(errors="replace")
        paths = set(re.findall(r"""(?<=["'])[\w-]+|[\w-]*[./][\w./-]+""", text))
        # A compiled language needs no more than a class's or a header's name.
        modules = paths | set(re.findall(r"\w+", text) if language.compile else [])
        return paths | {module + suffix for module in modules}
    strings = (node.value for node in walk(source) if isinstance(node, ast.Constant))
    paths = {text for text in strings if isinstance(text, str) and not text.endswith(".py")}
    # A classmate's random.py is not the module that it means.
    modules = imported_by(source) - sys.stdlib_module_names
    return paths | modules | {f"{module}.py" for module in modules}


def _files_meant(text: str, folder: Path) -> Iterator[Path]:
    """Yield the files that a path may mean, whether as a file, a subfolder or ``*.csv``."""
    parts = [part for part in re.split(r"[/\\]", text) if part not in ("", ".")]
    # On Windows, a drive such as "C:" leads out of the folder.
    if not parts or ".." in parts or ":" in text or len(text) > _MAX_PATH_LENGTH:
        return
    named, top = folder.joinpath(*parts), folder / parts[0]
    with suppress(OSError, ValueError):
        if named.is_file():
            yield named
        elif top.is_dir() and not is_left_out(top):
            # The bot may build a path from parts, so the whole subfolder goes with it.
            yield from _files_under(top)
        elif re.fullmatch(r"[\w-]*\*\.\w+", text):
            yield from filter(Path.is_file, folder.glob(text))


def _files_under(folder: Path) -> Iterator[Path]:
    for directory, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not is_left_out(Path(directory, name))]
        yield from (Path(directory, name) for name in files)
