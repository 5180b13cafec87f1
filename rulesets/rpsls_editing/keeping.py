"""Puts a game in the user's folder, as NAME.toml and the folder NAME-pictures.

Those are sent to friends and read often, so they hold only the small copy of each picture,
which has none of a photo's metadata.
"""

import base64
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import tomlkit

from rpsls import Catalogue, RpslsError, Ruleset
from rpsls._engine.errors import FileError
from rpsls._engine.files import read_text
from rpsls._engine.game import AnyGame
from rpsls._engine.writing import make_folder, write_text
from rpsls._plugins.catalogue import Loadable
from rpsls._plugins.rulesets import MAX_RULESET_MEGABYTES
from rpsls.present.text import fold
from rpsls_editing.patching import with_pictures
from rpsls_importers.writing import as_toml

#: Asks the user a question, and returns whether they said yes.
Confirm = Callable[[str], bool]

_MAX_NAME_LENGTH = 50
_RESERVED_ON_WINDOWS = re.compile(r"(?i)con|prn|aux|nul|com\d|lpt\d")


class Original(NamedTuple):
    """A game, the TOML that makes it, and the file that holds that text, if one does."""

    game: AnyGame
    text: str
    file: Path | None = None


def add(
    game: Loadable | AnyGame, confirm: Confirm, catalogue: Catalogue | None = None
) -> Path | None:
    """Copy a game, with small copies of its pictures, to the user's folder of rulesets, as TOML.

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
    game, text, file = original_of(catalogue.load(game), catalogue)
    if is_own(file, catalogue):
        return file
    pictures = [each.picture for each in game.gestures] if isinstance(game, Ruleset) else []
    return keep_as(game.source.name, text, pictures, confirm, catalogue)


def original_of(game: AnyGame, catalogue: Catalogue) -> Original:
    """Return the game's own file as it is now if that is TOML, and otherwise write it as TOML."""
    source = game.source
    file = Path(source.file).resolve()
    if source.folder and not source.read_as and file.is_file():
        return Original(catalogue.load(source.file), read_text(file, MAX_RULESET_MEGABYTES), file)
    if not isinstance(game, Ruleset):
        return Original(game, tomlkit.dumps(source.table))
    told = {key: source.table[key] for key in ("credit", "background") if key in source.table}
    document = tomlkit.parse(as_toml(game, source.title))
    document.update(told)
    return Original(game, document.as_string())


def pictures_folder(file: Path) -> Path:
    return file.with_name(f"{file.stem}-pictures")


def is_own(file: Path | None, catalogue: Catalogue) -> bool:
    """Return whether this is one of the rulesets in the user's folder."""
    folder = catalogue.folders[:1]
    return any(path.parent in folder and path.resolve() == file for path in catalogue.files())


def keep_as(
    name: str, text: str, pictures: Sequence[str | None], confirm: Confirm, catalogue: Catalogue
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
    file: Path, text: str, pictures: Sequence[str | None], may_replace: Callable[[str], bool]
) -> Path | None:
    """Write the game, unless the file has other text and ``may_replace(that text)`` is false.

    ``pictures`` has each gesture's picture as in ``Gesture.picture``.
    """
    folder = pictures_folder(file)
    copies = {url: base64.b64decode(url.partition(",")[2]) for url in pictures if url}
    names = {url: f"{folder.name}/{_name_for(copy)}" for url, copy in copies.items()}
    text = with_pictures(text, [url and names[url] for url in pictures])
    if file.exists() and (old := _text_of(file)) != text and not may_replace(old):
        return None
    make_folder(folder if copies else file.parent)
    # The pictures go first, so that the ruleset never names one that is not there.
    for url, copy in copies.items():
        write_text(file.parent / names[url], copy, is_ours=lambda contents: True)
    write_text(file, text, is_ours=lambda contents: True)
    _remove_unused_copies(folder)
    return file


def _remove_unused_copies(folder: Path) -> None:
    """Delete the copies that no game uses now, so that they are not sent to a friend unawares."""
    with suppress(OSError):
        rulesets = "".join(map(_text_of, folder.parent.glob("*.[tT][oO][mM][lL]")))
        for path in folder.iterdir():
            # Only a file that rpsls wrote is named for its own checksum.
            if path.name not in rulesets and path.name == _name_for(path.read_bytes()):
                path.unlink()


def _name_for(picture: bytes) -> str:
    return f"{sha256(picture).hexdigest()[:12]}.jpg"


def _text_of(file: Path) -> str:
    try:
        return read_text(file, MAX_RULESET_MEGABYTES)
    except FileError:
        return ""


def _safe(name: str) -> str:
    """Return a name that a file can have on any system, and that needs no quotes in a shell."""
    name = re.sub(r"[^\w\xa1-\U0010ffff]+", "-", name)[:_MAX_NAME_LENGTH].strip("-")
    return f"my-{name or 'game'}" if not name or _RESERVED_ON_WINDOWS.fullmatch(name) else name
