"""A game as TOML and pictures, whatever kind of file it came from."""

import base64
import tomllib
from pathlib import Path
from typing import NamedTuple

import tomlkit

from rpsls import Catalogue, Ruleset
from rpsls._engine.files import read_text
from rpsls._engine.game import AnyGame
from rpsls._plugins.rulesets import MAX_RULESET_MEGABYTES
from rpsls.gestures.reading.gesture_list import picture_path
from rpsls_importers.writing import as_toml


class Picture(NamedTuple):
    """A gesture's picture."""

    #: Its small copy, as ``Gesture.picture`` has it.
    url: str
    #: The file that a ruleset names. It is None if only the small copy is to be kept.
    file: Path | None = None

    def read(self) -> bytes:
        return self.file.read_bytes() if self.file else base64.b64decode(self.url.partition(",")[2])


class Original(NamedTuple):
    """What there was before any editing."""

    text: str
    #: The game that the text makes. A new game has none yet.
    game: AnyGame | None = None
    #: The file that holds the text, if one does.
    file: Path | None = None
    #: Each gesture's picture.
    pictures: tuple[Picture | None, ...] = ()


def original_of(game: AnyGame, catalogue: Catalogue) -> Original:
    """Return the game's own file as it is now if that is TOML, and otherwise write it as TOML."""
    source = game.source
    file = Path(source.file).resolve()
    if not source.folder or source.read_as or not file.is_file():
        gestures = game.gestures if isinstance(game, Ruleset) else ()
        text = _converted(game)
        pictures = tuple(Picture(each.picture) if each.picture else None for each in gestures)
        return Original(text, game, None, pictures)
    game = catalogue.load(source.file)
    text = read_text(file, MAX_RULESET_MEGABYTES)
    if not isinstance(game, Ruleset):
        return Original(text, game, file)
    pictures = tuple(
        Picture(gesture.picture, picture_path(file.parent, entry["picture"]))
        if gesture.picture
        else None
        for gesture, entry in zip(game.gestures, tomllib.loads(text)["gestures"], strict=True)
    )
    return Original(text, game, file, pictures)


def _converted(game: AnyGame) -> str:
    source = game.source
    if not isinstance(game, Ruleset):
        return tomlkit.dumps(source.table)
    document = tomlkit.parse(as_toml(game, source.title))
    document.update(
        {key: source.table[key] for key in ("credit", "background") if key in source.table}
    )
    return document.as_string()
