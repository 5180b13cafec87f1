"""Puts a game in the user's folder: its TOML as NAME.toml, and its pictures in the folder NAME."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import tomlkit

from rpsls import Catalogue, RpslsError
from rpsls._engine.errors import FileError
from rpsls._engine.files import read_text
from rpsls._engine.game import AnyGame
from rpsls._engine.writing import cannot_write, make_folder, write_text
from rpsls._plugins.catalogue import Loadable
from rpsls._plugins.rulesets import MAX_RULESET_MEGABYTES
from rpsls.present.text import fold
from rpsls_editing.original import Picture, original_of
from rpsls_editing.patching import set_gesture_key

#: Asks the user a question, and returns whether they said yes.
Confirm = Callable[[str], bool]

_MAX_NAME_LENGTH = 50
_RESERVED_ON_WINDOWS = re.compile(r"(?i)con|prn|aux|nul|com\d|lpt\d")


def add(
    game: Loadable | AnyGame, confirm: Confirm, catalogue: Catalogue | None = None
) -> Path | None:
    """Copy a game and its pictures to the user's folder of rulesets, as TOML.

    If a game that is not the user's has the same name, the copy's name starts with "my-".

    Args:
        game: A game, or a name, path or dict that ``rpsls.load`` takes.
        confirm: Called with a question before another of the user's games is replaced. It returns
            whether to go ahead.
        catalogue: Its first folder is the user's. The default is the installed plugins' catalogue.

    Returns:
        The new file, or None if ``confirm`` said no.

    Raises:
        RpslsError: If the ruleset has mistakes, or a file cannot be written.
    """
    catalogue = catalogue or Catalogue.for_game(game)
    loaded = catalogue.load(game)
    original = original_of(loaded, catalogue)
    if is_own(original.file, catalogue):
        return original.file
    return keep_as(loaded.source.name, original.text, original.pictures, confirm, catalogue)


def is_own(file: Path | None, catalogue: Catalogue) -> bool:
    """Return whether this is one of the rulesets in the user's folder."""
    folder = catalogue.folders[:1]
    return any(path.parent in folder and path.resolve() == file for path in catalogue.files())


def keep_as(
    name: str, text: str, pictures: Sequence[Picture | None], confirm: Confirm, catalogue: Catalogue
) -> Path | None:
    """Keep a game under this name, or under the nearest that it can have."""
    if not catalogue.folders:
        raise RpslsError("This catalogue has no folder of rulesets to keep a game in.")
    folder = catalogue.folders[0]
    namesakes = catalogue.files_by_name()
    wanted, name = name, _safe(name)
    while any(each.path.parent != folder for each in namesakes.get(fold(name), ())):
        name = f"my-{name}"
    file = namesakes[fold(name)][0].path if fold(name) in namesakes else folder / f"{name}.toml"
    document = tomlkit.parse(text)
    if document.get("name", file.stem) != name:
        document["name"] = name
    if name != wanted:
        document.setdefault("title", wanted)
    question = f"You already have a game in {file.name}. Replace it?"
    return keep_in(file.resolve(), document.as_string(), pictures, lambda old: confirm(question))


def keep_in(
    file: Path, text: str, pictures: Sequence[Picture | None], may_replace: Callable[[str], bool]
) -> Path | None:
    """Write the game, unless the file has other text and ``may_replace(that text)`` is false."""
    try:
        document = tomlkit.parse(text)
        copies = _place_pictures(file, document, pictures)
        text = document.as_string()
        if file.exists() and (old := _text_of(file)) != text and not may_replace(old):
            return None
        # The pictures go first, so that the ruleset never names one that is not there.
        for path, picture in copies.items():
            make_folder(path.parent)
            write_text(path, picture.read())
    except OSError as error:
        raise cannot_write(file, error) from None
    make_folder(file.parent)
    write_text(file, text, is_ours=lambda contents: True)
    _remove_unused_copies(file)
    return file


def _place_pictures(
    file: Path, document: tomlkit.TOMLDocument, pictures: Sequence[Picture | None]
) -> dict[Path, Picture]:
    """Name each picture in the document, and return those that must be copied, by their places."""
    copies: dict[Path, Picture] = {}
    for index, picture in enumerate(pictures):
        if not picture:
            set_gesture_key(document, index, "picture", None)
            continue
        path = picture.file
        if not (path and path.is_relative_to(file.parent)):
            entry = document["gestures"][index]
            name = entry["name"] if isinstance(entry, dict) else entry
            path = file.with_suffix("") / (path.name if path else f"{_safe(name)}.jpg")
            data = picture.read()
            if not picture.file or path in copies or (path.exists() and path.read_bytes() != data):
                path = path.with_stem(f"{path.stem}-{_checksum(data)}")
            copies[path] = picture
        set_gesture_key(document, index, "picture", path.relative_to(file.parent).as_posix())
    return copies


def _remove_unused_copies(file: Path) -> None:
    """Delete the copies that no game uses now, so that they are not sent to a friend unawares."""
    with suppress(OSError):
        rulesets = "".join(map(_text_of, file.parent.glob("*.[tT][oO][mM][lL]")))
        for path in file.with_suffix("").iterdir():
            # Only a file that rpsls wrote has its own checksum in its name.
            if path.name not in rulesets and path.stem.endswith(_checksum(path.read_bytes())):
                path.unlink()


def _checksum(data: bytes) -> str:
    return sha256(data).hexdigest()[:8]


def _text_of(file: Path) -> str:
    try:
        return read_text(file, MAX_RULESET_MEGABYTES)
    except FileError:
        return ""


def _safe(name: str) -> str:
    """Return a name that a file can have on any system, and that needs no quotes in a shell."""
    name = re.sub(r"[^\w\xa1-\U0010ffff]+", "-", name)[:_MAX_NAME_LENGTH].strip("-")
    return f"my-{name or 'game'}" if not name or _RESERVED_ON_WINDOWS.fullmatch(name) else name
