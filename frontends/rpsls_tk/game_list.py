"""The games that the window offers, kept up to date with their files."""

from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from rpsls import Catalogue, Game, RpslsError
from rpsls.present.text import one_line

AnyGame = Game[Any, Any, Any]


class Listed(NamedTuple):
    """One game in the list."""

    #: None for a game that has no file, such as the one in a saved game.
    file: Path | None
    #: None if its file has errors.
    game: AnyGame | None
    #: Whether it is the user's, and does not come with rpsls or a plugin.
    is_own: bool = True

    @property
    def title(self) -> str:
        return (
            self.game.source.title if self.game else one_line(self.file.name if self.file else "")
        )


def file_of(game: AnyGame) -> Path | None:
    return Path(game.source.file).resolve() if game.source.folder else None


class GameList:
    """The catalogue's games, and any other files that have been played in this window."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        #: The game that each file last held, and when that file was written.
        self._known: dict[Path, tuple[AnyGame, object]] = {}

    def read(self, file: Path) -> AnyGame:
        """Read the file again, the same way round as before. Raises RpslsError for a mistake."""
        version = _version(file)
        transpose = file in self._known and self._known[file][0].source.is_transposed
        game: AnyGame = self._catalogue.load(file, transpose=transpose)
        self._known[file] = game, version
        return game

    def latest(self, file: Path) -> AnyGame:
        """Return the file's game, and read it only if it has changed, since that can be slow."""
        game, version = self._known.get(file, (None, None))
        return game if game and version == _version(file) else self.read(file)

    def add(self, game: AnyGame) -> None:
        """List a game that has just been loaded."""
        if file := file_of(game):
            self._known[file] = game, _version(file)

    def forget(self, game: AnyGame) -> None:
        """Stop listing a game, unless it is the catalogue's."""
        self._known.pop(file_of(game) or Path(), None)

    def all(self, current: AnyGame) -> list[Listed]:
        """Return the user's games, which may include the current one, and then the others."""
        folders = self._catalogue.folders
        is_own = {path.resolve(): path.parent in folders for path in self._catalogue.files()}
        is_own |= {file: True for file in self._known if file not in is_own and file.is_file()}
        games = [self._listed(*pair) for pair in is_own.items()]
        if not find(current, games):
            games.append(Listed(None, current))
        return sorted(games, key=lambda each: not each.is_own)

    def _listed(self, file: Path, is_own: bool) -> Listed:
        with suppress(RpslsError):
            return Listed(file, self.latest(file), is_own)
        return Listed(file, None, is_own)


def find(game: AnyGame, games: list[Listed]) -> Listed | None:
    """Return the game's place in the list. A saved game's copy counts as its original."""
    file = file_of(game)
    found = [each for each in games if file and each.file == file] or [
        each
        for each in games
        if each.game
        and (each.game.source.name, each.title) == (game.source.name, game.source.title)
    ]
    return found[0] if found else None


def _version(file: Path) -> object:
    with suppress(OSError):
        status = file.stat()
        return status.st_mtime_ns, status.st_size
    return None
