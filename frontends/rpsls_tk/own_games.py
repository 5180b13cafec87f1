"""The commands that make, edit and keep the user's own games."""

import tkinter as tk
from functools import partial
from typing import TYPE_CHECKING

from rpsls import Ruleset, Sitting
from rpsls_tk.dialogs import ask
from rpsls_tk.game_list import AnyGame, find
from rpsls_tk.settings import Settings
from rpsls_tk.theme import Theme

# Most games are played without the editor, so it is imported only when it is used.
if TYPE_CHECKING:
    from rpsls_tk.editor.window import Editor


class OwnGames:
    """There is one editor at a time, and it stays open from one match to the next."""

    def __init__(self, root: tk.Tk, theme: Theme, sitting: Sitting, settings: Settings) -> None:
        self._root = root
        self._theme = theme
        self._sitting = sitting
        self._settings = settings
        self._editor: Editor | None = None

    @property
    def can_edit(self) -> bool:
        return isinstance(self._sitting.match.game, Ruleset)

    def new(self) -> None:
        self._open_editor(None)

    def edit(self) -> None:
        # The file may be newer than the match, which may be a saved game with a copy of the rules.
        game = self._sitting.match.game
        listed = find(game, self._settings.games())
        self._open_editor((listed and listed.game) or game)

    def add(self) -> None:
        from rpsls.editing import add

        sitting = self._sitting
        if file := add(sitting.match.game, partial(ask, self._root), sitting.catalogue):
            self._settings.play_added(file)

    def close_editor(self) -> bool:
        """Close any editor, and return False if the user chose to go on editing."""
        return not (self._editor and self._editor.winfo_exists()) or self._editor.close()

    def _open_editor(self, game: AnyGame | None) -> None:
        from rpsls.editing import Draft
        from rpsls_tk.editor.window import Editor

        if self.close_editor():
            catalogue = self._sitting.catalogue
            draft = Draft.of(game, catalogue) if game else Draft.new(catalogue)
            self._editor = Editor(self._root, self._theme, draft, self._settings.play_file)
