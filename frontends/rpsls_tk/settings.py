"""The menu items that choose the game, the opponent and the length, and open or save files."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tkinter import filedialog

from rpsls import Length, RpslsError, Ruleset, Sitting
from rpsls_tk.game_list import AnyGame, GameList, Listed, file_of, find
from rpsls_tk.menus import Item, Items
from rpsls_tk.worker import Worker

_SAVED_GAMES = [("Saved games", "*.json"), ("All files", "*")]
_RULESETS = [
    ("Rulesets", "*.toml *.csv *.tsv *.xlsx *.ods *.md *.html *.json *.yaml *.yml *.txt"),
    ("All files", "*"),
]


class Settings:
    """Builds those menu items, and carries them out.

    Args:
        root: The main window.
        sitting: The sitting that the items change.
        replace_match: Takes a function that starts another match, calls it, and shows that match.
        on_open: Called when a ruleset has been opened from a file and is being played.
    """

    def __init__(
        self,
        root: tk.Tk,
        sitting: Sitting,
        replace_match: Callable[[Callable[[], None]], None],
        on_open: Callable[[], None],
    ) -> None:
        self._root = root
        self._sitting = sitting
        self._replace_match = replace_match
        self._on_open = on_open
        self._games = GameList(sitting.catalogue)
        self._games.add(sitting.match.game)
        self._reader = Worker(root)
        self._lengths: dict[Length, str] = {}

    def games(self) -> list[Listed]:
        return self._games.all(self._sitting.match.game)

    def game_items(self) -> Items:
        """Return an item for each game, with a line under the user's own."""
        games = self.games()
        current = find(self._sitting.match.game, games)
        items: list[Item | None] = [
            Item(
                each.title if each.game else f"{each.title} (has errors)",
                partial(self.choose, each),
                is_ticked=each is current,
                is_muted=not each.game,
            )
            for each in games
        ]
        if own := sum(each.is_own for each in games):
            items.insert(own, None)
        return items

    def opponent_items(self) -> list[Item]:
        sitting = self._sitting
        return [
            Item(
                sitting.opponent_label(name),
                partial(self.play, None, name),
                is_ticked=name == sitting.against,
            )
            for name in sitting.opponents()
        ]

    def length_items(self) -> list[Item]:
        """Return an item for each match length, or none if the game has only one length."""
        current = self._sitting.match.length
        self._lengths = self._sitting.presenter.lengths(*self._lengths, current)
        items = [
            Item(label, partial(self.play, None, None, length), is_ticked=length == current)
            for length, label in self._lengths.items()
        ]
        return items if len(items) > 1 else []

    def open_ruleset(self) -> None:
        self._ask_and_open("Open ruleset", _RULESETS)

    def open_saved_game(self) -> None:
        self._ask_and_open("Open saved game", _SAVED_GAMES)

    def save_game(self) -> None:
        if path := filedialog.asksaveasfilename(
            parent=self._root,
            title="Save game as",
            initialfile=f"{self._sitting.match.game.source.name}.json",
            defaultextension=".json",
            filetypes=_SAVED_GAMES,
        ):
            try:
                self._sitting.save(path)
            except RpslsError as error:
                raise RpslsError(f"The game was not saved to that file. {error}") from None
            self._sitting.tell(f"Saved {path}.")

    def play(
        self, game: AnyGame | None, against: str | None = None, length: Length | None = None
    ) -> None:
        """Start a match with another game, opponent or length. None keeps the current one."""
        self._replace_match(partial(self._sitting.switch, game, against=against, length=length))

    def choose(self, listed: Listed) -> None:
        """Play a game as its file is now, or show the file's errors."""
        if listed.file:
            self.play_file(listed.file)
        else:
            self.play(listed.game)

    def play_file(self, file: Path) -> None:
        self._read(partial(self._games.read, file), self.play)

    def play_added(self, file: Path) -> None:
        """Go on with the copy of the current game that has been added to the user's games."""
        self._games.forget(self._sitting.match.game)
        self.play(self._games.read(file))
        self._sitting.tell(f"This is now one of your games, in {file}")

    def play_opened(self, game: AnyGame) -> None:
        self._games.add(game)
        self.play(game)
        if self._sitting.match.game is game:
            self._on_open()

    def catch_up(self) -> None:
        """If the file of a match that has just started has been edited, play the new rules."""
        match = self._sitting.match
        game = match.game
        file = file_of(game) or ((listed := find(game, self.games())) and listed.file)
        # A saved game goes on with the rules that it began with.
        if not file or match.has_begun:
            return
        try:
            latest = self._games.latest(file)
        except RpslsError:
            self._sitting.tell(f"{file.name} now has errors, so this match has its earlier rules.")
            return
        # A ruleset's pictures are not in its source.
        if latest.source != game.source or (isinstance(game, Ruleset) and latest != game):
            self._sitting.switch(latest)

    def _read(self, load: Callable[[], AnyGame], play: Callable[[AnyGame], None]) -> None:
        # A large grid takes seconds, which must not freeze the window.
        self._reader.start(load, play, wait_seconds=1)

    def _ask_and_open(self, title: str, file_types: list[tuple[str, str]]) -> None:
        """Ask for a file and open it, whether it turns out to be a saved game or a ruleset."""
        path = filedialog.askopenfilename(parent=self._root, title=title, filetypes=file_types)
        if not path:
            return
        if _is_saved_game(path):
            self._replace_match(partial(self._sitting.open, path))
            return
        self._sitting.tell(f"Reading {Path(path).name}…")
        self._read(partial(self._sitting.catalogue.load, path), self.play_opened)


def _is_saved_game(path: str) -> bool:
    """Whether the file looks like a saved game. A damaged one counts, so that its error fits."""
    try:
        with Path(path).open("rb") as file:
            return b'"rpsls match"' in file.read(4096).replace(b"\0", b"")
    except OSError:
        return False
