"""Listing and deleting the saved games in the terminal, and stepping through one of them."""

from typing import Any

from rpsls import RpslsError, Sitting
from rpsls_cli.output import say, say_table
from rpsls_cli.terminal.keyboard import Keyboard
from rpsls_cli.terminal.panels import draw_panels, styled

# At two lines each, a page fits a terminal of 24.
_PAGE = 10


class SavedList:
    """The saved games, which keep their numbers until the player asks for the list afresh."""

    def __init__(self, sitting: Sitting, keyboard: Keyboard) -> None:
        self._sitting = sitting
        self._keyboard = keyboard
        #: By number. It is empty until the list has been shown.
        self._listed: dict[str, Any] = {}

    def show(self, start: str) -> None:
        """Show a page of the list: a new list's first, or the one that starts at this number."""
        if not (start and self._listed):
            self._listed = self._read()
        if not self._listed:
            say("There are no saved games.")
            return
        numbers = list(self._listed)
        if start:
            self.game(start)
            numbers = numbers[numbers.index(start) :]
        page = {number: self._listed[number] for number in numbers[:_PAGE]}
        say_table(
            (
                [
                    (f"{number}.", "cyan"),
                    f"{saved.title}\n{saved.standing}",
                    (f"{saved.state}\n{saved.when}", "dim"),
                ]
                for number, saved in page.items()
            ),
            numbers=[0],
        )
        if later := numbers[_PAGE:]:
            say("Type ", (f"saved {later[0]}", "bold"), f" for more. The last is {later[-1]}.")
        say("Type continue, replay or delete, and a number.")

    def game(self, number: str) -> Any:
        """Return the saved game that has this number, or raise RpslsError."""
        if saved := (self._listed or self._read()).get(number):
            return saved
        raise RpslsError("There is no saved game with that number. Type saved for the list.")

    def delete(self, number: str) -> None:
        if not (number and self._listed):
            raise RpslsError("Type saved for the list, and then delete and a game's number.")
        saved = self.game(number)
        say(f"{saved} ({saved.state}, {saved.when})")
        if self._keyboard.confirm("Permanently delete this saved game?"):
            self._sitting.memory.delete(saved)
            del self._listed[number]
            say("It is deleted. The other games keep their numbers until you type saved.")

    def _read(self) -> dict[str, Any]:
        games = self._sitting.memory.saved_games()
        return {str(number): saved for number, saved in enumerate(games, 1)}


def step_through(replay: Any, keyboard: Keyboard) -> None:
    """Show a saved game one move at a time, until it ends or the player stops."""
    move = min(1, replay.last)
    while move <= replay.last:
        scene, new_lines = replay.at(move)
        say()
        if scene.layout != "booths":
            draw_panels(scene.panels)
        for line in (*new_lines, *scene.ending):
            say(styled(line))
        keys = "Press Enter for the next. Type b for back, a move's number, or q to stop."
        say((f"Move {move} of {replay.last}. ", "bold"), (keys, "dim"))
        typed = keyboard.read().strip().lower()
        if typed in ("b", "back"):
            move = max(move - 1, 0)
        elif typed.isdecimal() and len(typed) < 10:
            move = min(int(typed), replay.last)
        elif typed:
            break
        else:
            move += 1
    say("Back to your game.")
