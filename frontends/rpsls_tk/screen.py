"""What the window asks of the part that shows a match."""

import tkinter as tk
from collections.abc import Callable
from tkinter.ttk import Frame

from rpsls import Sitting
from rpsls.present.background import PAUSE_BETWEEN_MOVES_SECONDS
from rpsls_display.wording import Cast, rules_title
from rpsls_tk.dialogs import Dialog, TextDialog
from rpsls_tk.theme import Theme
from rpsls_tk.thinker import Thinker


class Screen(Frame):
    """Shows one match, and moves for its bot. Reset makes a new screen, so nothing lingers."""

    bot_delay_ms = round(PAUSE_BETWEEN_MOVES_SECONDS * 1000)

    def __init__(
        self, parent: tk.Misc, theme: Theme, sitting: Sitting, rematch: Callable[[], None]
    ) -> None:
        super().__init__(parent)
        self.theme = theme
        self.sitting = sitting
        self.rematch = rematch
        self.match = sitting.match
        self.cast = Cast.of(self.match)
        self.rules_title = rules_title(self.match.game)
        self.two_people = len(sitting.people) == 2
        self._thinker = Thinker(self)

    def draw(self) -> None:
        """Bring every widget up to date with the match."""
        raise NotImplementedError

    def take_focus(self) -> None:
        self.focus_set()

    def extra_pages(self) -> dict[str, Callable[[tk.Tk], Dialog]]:
        """What else there is to read about this match, by the title of its button."""
        return {}

    def show_rules(self, root: tk.Tk) -> Dialog:
        return TextDialog(root, self.theme, self.rules_title, self.match.game.describe())

    def key_pressed(self, event: "tk.Event[tk.Misc]") -> None:
        """A key that no field took for itself."""

    def key_released(self, event: "tk.Event[tk.Misc]") -> None:
        """For a screen that must tell a held key from a fresh press."""

    def submit(self, seat: int, move: object) -> None:
        self.sitting.submit(seat, move)
        self.advance()

    def advance(self) -> None:
        """Show the match as it stands, and set the bot thinking if it owes a move."""
        self.draw()
        turn = self.sitting.bot_turn()
        if turn is None or self._thinker.busy:
            return

        def finish(move: object) -> None:
            self.sitting.finish_turn(turn, move)
            self.advance()

        self._thinker.start(turn.think, finish, self.bot_delay_ms)

    def destroy(self) -> None:
        self._thinker.cancel()
        super().destroy()
