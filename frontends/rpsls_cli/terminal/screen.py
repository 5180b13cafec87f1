"""The plain screen, which plays any game. A family's own screen overrides parts of it."""

from collections.abc import Callable
from typing import NamedTuple

from rpsls import IllegalMove, Match, Sitting
from rpsls._engine.text import fold, listed, printable
from rpsls_cli.output import console, say
from rpsls_cli.terminal.keyboard import Keyboard
from rpsls_display.wording import Cast, outcome_line


class Command(NamedTuple):
    help: str
    #: It is given whatever follows the command's word.
    run: Callable[[str], None]


class Screen:
    """Shows one match."""

    move_help = "Type one of the moves."

    def __init__(self, sitting: Sitting, keyboard: Keyboard) -> None:
        self.match: Match = sitting.match
        self.cast = Cast.of(self.match)
        self.keyboard = keyboard
        self.two_people = len(sitting.people) == 2
        self.viewer = None if self.two_people or not sitting.people else sitting.people[0]
        self.commands: dict[str, Command] = {}
        self._at_keyboard: int | None = None

    def open(self) -> None:
        """Before the first move."""

    def moved(self) -> None:
        """After each move, a person's or a bot's."""

    def invite(self, seat: int) -> None:
        """Before a person is asked for a move."""
        self.change_over(seat)
        say()
        say(str(self.match.view(seat)))
        moves = listed(self.match.moves(seat), "or", most=40)
        say((f"{self.cast.names[seat]}, your move: ", "bold"), moves)

    def close(self) -> None:
        """At the end of the match, or when play stops before it."""
        say()
        say(str(self.match.view(self.viewer)))
        if self.match.outcome:
            say((outcome_line(self.match.outcome, self.cast), "bold"))

    def show_rules(self, topic: str) -> None:
        for line in self.match.game.describe():
            say(line)

    def explain(self, refusal: IllegalMove) -> str:
        return str(refusal)

    @property
    def secret(self) -> bool:
        """Whether typing must be hidden, as another person waits to choose at the same time."""
        return self.two_people and len(self.match.waiting) == 2

    def is_move(self, seat: int, text: str) -> bool:
        """Whether the text is exactly a move's name, which then wins over a command's."""
        return any(fold(str(move)) == fold(text) for move in self.match.moves(seat))

    def completions(self, seat: int, typed: str) -> list[str]:
        texts = (printable(str(move)) for move in self.match.moves(seat))
        return [text for text in texts if fold(text).startswith(fold(typed))]

    def change_over(self, seat: int) -> None:
        """Between two people, clear away what only the last one may see."""
        last, self._at_keyboard = self._at_keyboard, seat
        if not (self.two_people and self.keyboard.interactive) or last == seat:
            return
        if all(self.match.view(each) == self.match.view(None) for each in (0, 1)):
            return
        if last is not None:
            say(("Press Enter to hide your side.", "dim"))
            self.keyboard.read()
            console().clear()
            # Some terminals keep a cleared screen in their scrollback.
            if console().is_terminal and not console().legacy_windows:
                console().file.write("\x1b[3J")
            self.keyboard.forget()
        say((f"Pass the keyboard to {self.cast.names[seat]}, then press Enter.", "bold"))
        self.keyboard.read()
