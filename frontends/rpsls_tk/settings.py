"""The menu items that choose the game, the opponent and the length, and open or save files."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tkinter import filedialog

from rpsls import Length, RpslsError, Sitting
from rpsls_tk.games import AnyGame, in_menu_order
from rpsls_tk.menus import Item
from rpsls_tk.worker import Worker

_SAVED_GAMES = [("Saved games", "*.json"), ("All files", "*")]
_RULESETS = [
    ("Rulesets", "*.toml *.csv *.tsv *.xlsx *.xls *.ods *.md *.json *.yaml *.yml *.txt"),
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
        self.games = in_menu_order(sitting.catalogue.games())
        self._reader = Worker(root)
        self._lengths: dict[Length, str] = {}

    def game_items(self) -> list[Item]:
        """Return an item for each game. If the current game is not listed yet, add it."""
        source = self._sitting.match.game.source
        # A saved game holds a copy of its ruleset, which should not be listed a second time.
        names = [(known.source.name, known.source.title) for known in self.games]
        is_copy = source.file == "ruleset" and (source.name, source.title) in names
        if not is_copy and source not in [known.source for known in self.games]:
            self.games.append(self._sitting.match.game)
        identical = [game for game in self.games if game.source == source]
        same_name = [game for game in self.games if game.source.name == source.name]
        current = identical[0] if identical else same_name[0]
        return [
            Item(game.source.title, partial(self.play, game), is_ticked=game is current)
            for game in self.games
        ]

    def opponent_items(self) -> list[Item]:
        return [
            Item(name, partial(self.play, None, name), is_ticked=name == self._sitting.against)
            for name in self._sitting.opponents()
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

    def play_opened(self, game: AnyGame) -> None:
        # Opening a file again after editing it replaces the old version in the menu.
        self.games = [known for known in self.games if known.source.file != game.source.file]
        self.play(game)
        if self._sitting.match.game is game:
            self._on_open()

    def _ask_and_open(self, title: str, file_types: list[tuple[str, str]]) -> None:
        """Ask for a file and open it, whether it turns out to be a saved game or a ruleset."""
        path = filedialog.askopenfilename(parent=self._root, title=title, filetypes=file_types)
        if not path:
            return
        if _is_saved_game(path):
            self._replace_match(partial(self._sitting.open, path))
            return
        # A large grid takes seconds, which must not freeze the window.
        self._sitting.tell(f"Reading {Path(path).name}…")
        self._reader.start(
            partial(self._sitting.catalogue.load, path), self.play_opened, wait_seconds=1
        )


def _is_saved_game(path: str) -> bool:
    """Whether the file looks like a saved game. A damaged one counts, so that its error fits."""
    try:
        with Path(path).open("rb") as file:
            return b'"rpsls match"' in file.read(4096).replace(b"\0", b"")
    except OSError:
        return False
