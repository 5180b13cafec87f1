"""What the three layouts share: the bot's turns, hints, and changing over between two people."""

import time
import tkinter as tk
from collections.abc import Callable
from functools import partial
from tkinter.ttk import Frame

from rpsls import Sitting
from rpsls.present import Choice, Hint, Move
from rpsls_tk.layouts.ending import Ending
from rpsls_tk.layouts.scoreboard import Scoreboard
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import Action, enable, outline_button
from rpsls_tk.worker import Worker

#: After a move, the next person's side cannot be shown for this long, in case of a double click.
CHANGE_OVER_SECONDS = 0.7


class Layout(Frame):
    """Shows one match. Each match gets a new one, so nothing lingers."""

    scoreboard: Scoreboard

    def __init__(
        self,
        parent: tk.Misc,
        theme: Theme,
        sitting: Sitting,
        replace_match: Callable[[Callable[[], None]], None],
    ) -> None:
        """``replace_match`` takes a function that starts a match, calls it, and shows the match."""
        super().__init__(parent)
        self._ending: Ending | None = None
        self._moved_at = -CHANGE_OVER_SECONDS
        self._replace_match = replace_match
        self.theme = theme
        self.sitting = sitting
        self.match = sitting.match
        self.screen = sitting.screen
        self.scene = self.screen.scene()
        self._bot_worker = Worker(self)
        self._hint_worker = Worker(self)
        self.hint_button = outline_button(self, "Hint", self._ask_for_hint)
        self.build()
        self.hint_button.lift()
        if not self.screen.gives_hints:
            self.hint_button.grid_remove()

    def build(self) -> None:
        """Make the widgets, and give the hint button its place."""
        raise NotImplementedError

    def draw(self) -> None:
        """Bring every widget but the scoreboard up to date with the scene."""
        raise NotImplementedError

    def show_hint(self, choice: Choice, move: Move, sentence: str) -> None:
        """Select the advised move without playing it. The next ``draw`` removes the sentence."""
        raise NotImplementedError

    def place_ending(self, ending: Ending) -> None:
        """Put the ending over the controls, and leave the final position in sight."""
        raise NotImplementedError

    def take_focus(self) -> None:
        """Give the keyboard focus to the widget where the next move starts."""
        raise NotImplementedError

    def key_pressed(self, event: "tk.Event[tk.Misc]") -> None:
        """Handle a key that was pressed anywhere in the window."""

    def key_released(self, event: "tk.Event[tk.Misc]") -> None:
        """Handle a key's release, to tell a held key from a new press."""

    def change_over_actions(self) -> list[Action]:
        """Return the button that shows the next person's side, or none if nobody is waiting."""
        if (seat := self.screen.passing_to) is not None:
            return [(f"Show {self.match.names[seat]}'s side (F2)", self.change_over)]
        return []

    def submit(self, move: str) -> None:
        """Play a person's move, and show the result. Raises IllegalMove if it is refused."""
        self.screen.submit(move)
        self._hint_worker.cancel()
        self._moved_at = time.monotonic()
        self.advance()
        if self.screen.passing_to is not None:
            # Enter and Space play a turn too, so keep the focus off the change-over button.
            self.after_idle(self.focus_set)

    def advance(self) -> None:
        """Redraw the match, and start the bot thinking if it has a move to make."""
        self.scene = self.screen.scene()
        enable(self.hint_button, self.screen.mover is not None)
        self.draw()
        self.scoreboard.draw(self.scene.totals, self.screen.log())
        self.event_generate("<<MatchChanged>>")
        if self.match.outcome and not self._ending:
            # The player may have resigned while a bot was thinking.
            self._stop_thinking()
            self._show_ending()
        turn = self.sitting.bot_turn()
        if turn is None or self._bot_worker.busy:
            return

        def finish(move: object) -> None:
            self.sitting.finish_turn(turn, move)
            self.advance()

        self._bot_worker.start(turn.think, finish, round(turn.pause * 1000))

    def _stop_thinking(self) -> None:
        self._bot_worker.cancel()
        self._hint_worker.cancel()

    def destroy(self) -> None:
        self._stop_thinking()
        super().destroy()

    def _show_ending(self) -> None:
        sitting = self.sitting
        actions: list[Action] = [("Rematch", partial(self._replace_match, sitting.rematch))]
        if name := sitting.memory.next_opponent():
            if any(rung.name == name for rung in sitting.memory.rungs()):
                start_next = partial(sitting.challenge, name)
            else:
                start_next = partial(sitting.switch, against=name)
            actions.append((f"Next: {name}", partial(self._replace_match, start_next)))
        self._ending = Ending(self, self.theme, sitting, self.scene, actions)
        self.place_ending(self._ending)

    def change_over(self) -> None:
        """Show the next person's side, unless the last move was made only a moment ago."""
        is_too_soon = time.monotonic() - self._moved_at < CHANGE_OVER_SECONDS
        if self.screen.passing_to is not None and not is_too_soon:
            self.screen.show_side()
            self.advance()
            self.take_focus()

    def _ask_for_hint(self) -> None:
        if self.screen.gives_hints:
            self._hint_worker.start(self.screen.hint(), self._hint_came)

    def _hint_came(self, hint: Hint) -> None:
        for choice in self.scene.choices:
            for move in choice.moves:
                if move.text == hint.move:
                    self.show_hint(choice, move, hint.sentence)
                    return
