"""A bot's file, with whatever beside it that it uses, so that it can run anywhere."""

import ast
import sys
import warnings
from collections.abc import Iterator
from importlib.machinery import PathFinder
from pathlib import Path

from rpsls._engine.errors import FileError
from rpsls._engine.files import decode

MOST_MEGABYTES = 20
_LONGEST_FILE_NAME = 200


def bundle(path: Path) -> tuple[bytes, dict[str, bytes]]:
    """The source, and the modules that it imports and the files that it names from its folder."""
    folder, room = path.parent, MOST_MEGABYTES << 20
    files: dict[Path, bytes] = {}
    pending, used = [path], set()
    while pending:
        if (file := pending.pop()) in files:
            continue
        files[file] = _read(file, room)
        room -= len(files[file])
        if file == path or file.suffix == ".py":
            files[file] = _as_python_reads_it(files[file])
            neighbours = list(_neighbours(files[file], folder))
            used.update(neighbours)
            pending += neighbours
    return files[path], {file.relative_to(folder).as_posix(): files[file] for file in sorted(used)}


def _read(file: Path, room: int) -> bytes:
    try:
        if not file.is_file():
            raise FileError("It is not a file that can be read.")
        if file.stat().st_size > room:
            raise FileError(f"With the files that it uses, it is over {MOST_MEGABYTES} MB.")
        return file.read_bytes()
    except OSError as error:
        raise FileError(f"{file.name} cannot be read. {error.strerror}.") from None


def _as_python_reads_it(source: bytes) -> bytes:
    """Python cannot read the UTF-16 that PowerShell writes, nor undeclared Windows-1252."""
    if source.startswith((b"\xff\xfe", b"\xfe\xff")):
        return decode(source).encode()
    try:
        source.decode()
    except UnicodeDecodeError:
        if b"coding" not in b"".join(source.split(b"\n", 2)[:2]):
            return source.decode("cp1252", "replace").encode()
    return source


def _neighbours(source: bytes, folder: Path) -> Iterator[Path]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        # Loading it will say what is wrong.
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _module_files(alias.name, folder)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield from _module_files(node.module, folder)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield from _data_file(node.value, folder)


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
        yield from sorted((folder / top).rglob("*.py"))


def _data_file(text: str, folder: Path) -> Iterator[Path]:
    if "." not in text or len(text) > _LONGEST_FILE_NAME or text.endswith(".py"):
        return
    name = Path(text)
    try:
        if not name.anchor and ".." not in name.parts and (folder / name).is_file():
            yield folder / name
    except (OSError, ValueError):
        return
