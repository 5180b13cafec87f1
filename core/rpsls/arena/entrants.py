"""Who takes part: from what the user typed to named bots that can travel to any worker."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path

from rpsls._engine.errors import FileError, WrongCall
from rpsls._engine.game import AnyGame
from rpsls._engine.text import one_line
from rpsls._plugins.catalogue import FOREIGN_FORMATS, Catalogue, names_a_file
from rpsls._plugins.user_folders import expanded
from rpsls.arena.bundle import bundle

BUILT_IN = "built-in"


@dataclass(frozen=True)
class Entrant:
    name: str
    #: None until the file has been loaded, unless the user forced one.
    format: str | None = None
    path: Path | None = None
    function: str | None = None
    in_folder: bool = False
    source: bytes = field(default=b"", repr=False)
    #: The modules and data files beside it that it uses, by their relative paths.
    helpers: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    #: Why it could not be read.
    problem: str | None = None

    @property
    def digest(self) -> str:
        """Changes when its file, or one that it uses, is edited."""
        parts = (self.format, self.function, self.source, sorted(self.helpers.items()))
        return sha256(repr(parts).encode()).hexdigest()[:16]


def gather(
    given: Iterable[str | os.PathLike[str]], game: AnyGame, catalogue: Catalogue
) -> list[Entrant]:
    """In order of name, whatever order they were given in."""
    found: dict[object, Entrant] = {}
    known = {spec.name.casefold() for spec in catalogue.bots()}
    for each in given:
        text = os.fspath(each)
        is_name = isinstance(each, str) and not names_a_file(text)
        if is_name and (text.casefold() in known or not os.path.exists(text)):  # noqa: PTH110
            name = catalogue._bot_spec(text, game).name
            found[name] = Entrant(name, BUILT_IN)
            continue
        for entrant in from_files(text):
            key = (entrant.path, entrant.function)
            rivals = filter(None, [found.get(key), entrant])
            # A file given by itself wins over the same file met in its folder.
            found[key] = min(rivals, key=lambda e: (e.in_folder, not e.format, e.format or ""))
    return sorted(_named_apart(list(found.values())), key=lambda entrant: entrant.name)


def from_files(text: str) -> Iterator[Entrant]:
    """``[FORMAT:]FILE[:FUNCTION]`` or ``[FORMAT:]FOLDER``."""
    prefix, colon, rest = text.partition(":")
    forced, text = (prefix, rest) if colon and prefix in FOREIGN_FORMATS else (None, text)
    head, _, function = text.rpartition(":")
    has_function = head and function.isidentifier() and not os.path.exists(text)  # noqa: PTH110
    path = Path(os.path.abspath(expanded(head if has_function else text)))  # noqa: PTH100
    try:
        if path.is_dir():
            files = [file for file in sorted(path.iterdir()) if _may_be_a_bot(file)]
            if not files:
                raise WrongCall(f"The folder {text} has no .py files.")
            yield from (_read(file, forced, None, in_folder=True) for file in files)
        elif path.is_file():
            yield _read(path, forced, function if has_function else None, in_folder=False)
        else:
            raise FileError(f"There is no file or folder {head if has_function else text}.")
    except OSError as error:
        raise FileError(f"{text} cannot be read. {error.strerror}.") from None


def _may_be_a_bot(file: Path) -> bool:
    return file.suffix.lower() == ".py" and not file.name.startswith(".") and not file.is_dir()


def _read(path: Path, forced: str | None, function: str | None, *, in_folder: bool) -> Entrant:
    entrant = Entrant(path.stem, forced, path, function, in_folder)
    try:
        source, helpers = bundle(path)
    except FileError as error:
        return replace(entrant, problem=f"{path.name}: {error}")
    return replace(entrant, source=source, helpers=helpers)


def _named_apart(entrants: list[Entrant]) -> list[Entrant]:
    """Where names clash, each file takes more of its path until they do not."""
    depths = [0] * len(entrants)
    while True:
        names = [_name(entrant, depth) for entrant, depth in zip(entrants, depths, strict=True)]
        counts = Counter(names)
        clashing = [n for n, name in enumerate(names) if counts[name] > 1 and entrants[n].path]
        if not clashing:
            return [replace(e, name=name) for e, name in zip(entrants, names, strict=True)]
        for number in clashing:
            depths[number] += 1


def _name(entrant: Entrant, depth: int) -> str:
    if (path := entrant.path) is None:
        return entrant.name
    folders = path.parent.parts[1:]
    name = "/".join([*folders[max(len(folders) - depth, 0) :], path.stem])
    if depth > len(folders):
        # Only a suffix or white space differs, which a name does not show.
        name = f"{path.stem}~{sha256(os.fsencode(path)).hexdigest()[:6]}"
    return one_line(f"{name}:{entrant.function}" if entrant.function else name)
