"""Collects a bot's file and the files beside it that it uses, so that it can run anywhere."""

import ast
import os
import re
import sys
from collections.abc import Iterator, Mapping
from importlib.machinery import PathFinder
from pathlib import Path, PurePath
from weakref import WeakValueDictionary

from rpsls._engine.errors import FileError
from rpsls_arena.entering.notebooks import read_notebook, without_writefile
from rpsls_arena.entering.sources import fix_encoding, offers_a_bot, try_parse, walk

MAX_BOT_MEGABYTES = 20
_MAX_PATH_LENGTH = 200
_SCRIPT = re.compile(r"\.(py(\.txt|\.py)?|ipynb)$", re.IGNORECASE)
_JUNK = ("__MACOSX", "__pycache__", "venv", "site-packages", "node_modules", "Thumbs.db")


def is_script(name: str) -> bool:
    """Return whether this is the name of a Python file or a notebook."""
    return bool(_SCRIPT.search(name)) and not name.startswith(".")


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
    return init.is_file() and offers_a_bot(init.read_bytes())


class _Content:
    """A file's bytes, wrapped because bytes cannot be weakly referenced."""

    def __init__(self, data: bytes) -> None:
        self.data = data


_contents: WeakValueDictionary[bytes, _Content] = WeakValueDictionary()


class SharedFiles(Mapping[str, bytes]):
    """Files by name. Equal contents are held once, however many bots use them."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = {
            name: _contents.setdefault(data, _Content(data)) for name, data in files.items()
        }

    def __getitem__(self, name: str) -> bytes:
        return self._files[name].data

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)


def bundle(path: Path) -> tuple[bytes, SharedFiles]:
    """Return a bot's source, and the modules and data files that it uses from its own folder.

    Raises:
        FileError: One of the files cannot be read, or together they are too large.
    """
    folder = path.parent
    bytes_left = MAX_BOT_MEGABYTES << 20
    contents: dict[Path, bytes] = {}
    written_by_notebook: dict[str, bytes] = {}
    used: set[Path] = set()
    if path.name == "__init__.py":
        used = set(_files_under(folder)) - {path}
    pending = [path, *used]
    while pending:
        file = pending.pop()
        if file in contents:
            continue
        data = _read(file, bytes_left)
        bytes_left -= len(data)
        sources = []
        if file == path and file.suffix.lower() == ".ipynb":
            data, written_by_notebook = read_notebook(data)
            modules = [text for name, text in written_by_notebook.items() if name.endswith(".py")]
            sources = [data, *modules]
        elif file == path or file.suffix == ".py":
            data = without_writefile(fix_encoding(data))
            sources = [data]
        contents[file] = data
        for source in sources:
            neighbours = list(_neighbours(source, folder))
            used.update(neighbours)
            pending += neighbours
    helpers = {file.relative_to(folder).as_posix(): contents[file] for file in sorted(used)}
    return contents[path], SharedFiles(helpers | written_by_notebook)


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write a bot's helper files into the folder where it will run."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _read(file: Path, max_bytes: int) -> bytes:
    try:
        if not file.is_file():
            raise FileError("This is not an ordinary file, so it cannot be read.")
        if file.stat().st_size > max_bytes:
            raise FileError(
                f"The bot and the files that it uses are over the limit of {MAX_BOT_MEGABYTES} MB."
            )
        return file.read_bytes()
    except OSError as error:
        raise FileError(f"{file.name} cannot be read. {error.strerror}.") from None


def _files_under(folder: Path) -> Iterator[Path]:
    for directory, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not is_junk_folder(Path(directory, name))]
        yield from (Path(directory, name) for name in files if not is_junk(name))


def _neighbours(source: bytes, folder: Path) -> Iterator[Path]:
    """Yield the files in the folder that the source imports, or names in a string."""
    for node in walk(try_parse(source)):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _module_files(alias.name, folder)
        elif isinstance(node, ast.ImportFrom):
            # "from . import helper" has no module.
            modules = [node.module] if node.module else [alias.name for alias in node.names]
            for module in modules:
                yield from _module_files(module, folder)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield from _data_files(node.value, folder)


def _module_files(module: str, folder: Path) -> Iterator[Path]:
    # A classmate's random.py or numpy.py must not take the place of the real one.
    top = module.partition(".")[0]
    file = folder / f"{top}.py"
    if top in sys.stdlib_module_names or top in ("rpsls", "kaggle_environments"):
        return
    elsewhere = [entry for entry in sys.path if entry and Path(entry).resolve() != folder.resolve()]
    installed = PathFinder.find_spec(top, elsewhere)
    if installed and installed.origin and "-packages" in installed.origin:
        return
    if file.is_file():
        yield file
    elif (folder / top).is_dir():
        yield from _files_under(folder / top)


def _data_files(text: str, folder: Path) -> Iterator[Path]:
    """Yield the files that a string may name, whether as a file, a subfolder or ``*.csv``."""
    parts = [part for part in re.split(r"[/\\]", text) if part not in ("", ".")]
    if not parts or ".." in parts or len(text) > _MAX_PATH_LENGTH or text.endswith(".py"):
        return
    try:
        named = folder.joinpath(*parts)
        top = folder / parts[0]
        # On Windows, a drive such as "C:" leads out of the folder.
        if top.parent != folder:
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
