"""The terminal's main loop: read a line, and treat it as a command or a move."""

from collections.abc import Iterable

from rpsls import IllegalMove, RpslsError, Sitting
from rpsls.present import Choice
from rpsls.present.text import did_you_mean, fold, printable
from rpsls_cli.output import Span, note, say
from rpsls_cli.terminal.commands import SYNONYMS, Commands
from rpsls_cli.terminal.keyboard import Keyboard
from rpsls_cli.terminal.layouts import LAYOUTS
from rpsls_cli.terminal.panels import styled
from rpsls_cli.terminal.saved_games import SavedList

_HELP = " Type help for the commands, or quit to stop."


class Terminal:
    """Plays a sitting in the terminal, until the player quits or the input ends."""

    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self._screen = sitting.screen
        sitting.tell = note
        self._keyboard = Keyboard(self._completions)
        self._saved = SavedList(sitting, self._keyboard)
        self._should_offer_continue = self._keyboard.interactive
        if self._keyboard.interactive:
            sitting.remember()
        self._start_match()

    def run(self) -> None:
        try:
            while self._take_turn():
                pass
        except EOFError:
            pass
        finally:
            if not self._has_shown_ending:
                self._layout.close(self._screen.scene())
            self._say_how_to_continue()

    def _say_how_to_continue(self) -> None:
        sitting = self._sitting
        saved = sitting.memory.current_game()
        if not saved or sitting.would_lose or sitting.match.outcome:
            return
        start = "start rpsls again"
        # A saved game never runs a bot's file by itself.
        if sitting.against.startswith("file:"):
            start += " with the same game and --against"
        how: list[Span] = [" and type ", ("continue", "bold"), "."]
        # By itself, continue means the unfinished match that was played last.
        if saved.state != "unfinished" or not self._has_moved:
            how = [", type ", ("saved", "bold"), ", and then ", how[1], " and its number."]
        say(f"This match is saved. To go on, {start}", *how)

    def _start_match(self) -> None:
        sitting = self._sitting
        scene = self._screen.scene()
        self._layout = LAYOUTS[scene.layout](sitting, self._keyboard.interactive)
        self._commands = Commands(sitting, self._keyboard, self._saved, self._redraw).by_word
        self._has_prompted = False
        self._has_shown_ending = False
        self._has_moved = False
        self._side_is_on_screen = False
        say((sitting.match.game.source.title, "bold underline"))
        say((sitting.opponent_line, "dim"))
        self._show_ladder()
        common = [
            word
            for word, command in self._commands.items()
            if command.is_common and command.applies
        ]
        say((f"Commands: {', '.join(common)}.", "dim"))
        self._layout.open(scene)

    def _show_ladder(self) -> None:
        sitting = self._sitting
        rungs = sitting.memory.rungs()
        if not (rungs and self._keyboard.interactive and len(sitting.people) == 1):
            return
        progress = "; ".join(f"{rung.name}, {rung}" for rung in rungs)
        line = f"Ladder: {progress}."
        name = next((rung.name for rung in rungs if not rung.is_beaten), None)
        is_under_way = (
            name == sitting.against and sitting.match.length == sitting.presenter.challenge
        )
        if name and not is_under_way:
            line += f" Type challenge to take on {name}."
        say((line, "dim"))

    def _redraw(self) -> None:
        self._has_prompted = False
        self._has_shown_ending = False

    def _offer_unfinished(self) -> None:
        """Mention an unfinished game once, just above the first prompt so that it is in sight."""
        if not self._should_offer_continue:
            return
        self._should_offer_continue = False
        if unfinished := self._sitting.memory.to_continue():
            say("Type ", ("continue", "bold"), f" for {unfinished}.")

    def _take_turn(self) -> bool:
        """Let the bot move, and then handle one line of input. Return False to stop."""
        sitting = self._sitting
        screen = self._screen
        if sitting.match is not self._layout.match:
            say()
            self._start_match()
        while turn := sitting.bot_turn():
            sitting.finish_turn(turn, turn.think())
            self._layout.moved(by_bot=True)
        if screen.passing_to is not None:
            self._change_over(screen.passing_to)
            return True
        if not sitting.match.outcome:
            if not self._has_prompted:
                self._layout.prompt(screen.scene())
                self._has_prompted = True
        elif not self._has_shown_ending:
            self._layout.close(screen.scene())
            self._has_shown_ending = True
            # A pipe may never end, as with `yes rock`.
            if not self._keyboard.interactive:
                return False
            self._show_next_steps()
        self._offer_unfinished()
        line = self._keyboard.read(secret=screen.secret).strip()
        if fold(line) and not self._run_command(line):
            self._submit_move(line)
        return True

    def _show_next_steps(self) -> None:
        memory = self._sitting.memory
        for opponent in memory.ladder():
            if opponent.name == self._sitting.against and opponent.matches:
                say((f"Your matches against {opponent.name}: {opponent.matches}.", "cyan"))
        for line in memory.climb():
            say(styled(line))
        if self._computer_has_won():
            for page in self._sitting.presenter.pages:
                say("Type ", (page.word, "bold"), f" to see {page.summary}.")
        harder: list[Span] = []
        if name := memory.next_opponent():
            harder = [("next", "bold"), f" to take on {name}, "]
        say("Type ", *harder, ("rematch", "bold"), " or ", ("quit", "bold"), ".")

    def _computer_has_won(self) -> bool:
        match = self._sitting.match
        winner = match.outcome.winner if match.outcome else None
        return winner is not None and winner not in self._sitting.people

    def _change_over(self, seat: int) -> None:
        """Hide one person's side, and show the next one's. Each step waits for Enter."""
        if self._keyboard.interactive:
            if self._side_is_on_screen:
                request = "Press Enter to hide your side."
            else:
                name = self._sitting.match.names[seat]
                request = f"Pass the keyboard to {name}, then press Enter."
            self._offer_unfinished()
            self._keyboard.discard_type_ahead()
            say((request, "bold"))
            if line := self._keyboard.read().strip():
                self._run_command(line)
                return
            if self._side_is_on_screen:
                self._keyboard.clear_screen()
                self._side_is_on_screen = False
                return
        self._screen.show_side()
        self._side_is_on_screen = True

    def _run_command(self, line: str) -> bool:
        """Run the line if it is a command, and return whether it was one.

        A move wins over a command of the same name, unless the line starts with a slash.
        """
        first_word, _, argument = line.partition(" ")
        argument = argument.strip()
        word = fold(first_word).removeprefix("/")
        has_slash = fold(line).startswith("/")
        command = self._commands.get(SYNONYMS.get(word, word))
        if command and argument and not command.takes_argument:
            command = None
        if not (command or has_slash):
            return False
        # A move's own name may start with a slash.
        if not (command and has_slash) and self._is_move(line):
            return False
        try:
            if command is None:
                advice = "" if self._screen.secret else did_you_mean(word, self._commands)
                raise RpslsError(f"There is no such command.{advice or _HELP}")
            command.run(argument)
        except RpslsError as error:
            say((str(error), "yellow"))
        return True

    def _is_move(self, line: str) -> bool:
        """Whether the line is the full name of a move that can be played now."""
        if self._screen.mover is None:
            return False
        scene = self._screen.scene()
        if scene.layout == "booths" and scene.fitting(line, "whole"):
            return True
        return fold(line) in map(fold, _move_texts(scene.choices))

    def _submit_move(self, line: str) -> None:
        try:
            self._screen.submit(line)
        except IllegalMove as error:
            say((f"{error}{self._suggest_command(line)}", "yellow"))
        else:
            self._has_prompted = False
            self._has_moved = True
            self._layout.moved(by_bot=False)

    def _suggest_command(self, line: str) -> str:
        """Return a sentence to add to an error if the line looks like a mistyped command."""
        from difflib import get_close_matches

        # A suggestion could give away what was typed in secret.
        if self._screen.secret:
            return ""
        if "quit".startswith(fold(line)) or "help".startswith(fold(line)):
            return _HELP
        similar = get_close_matches(fold(line), self._commands, n=1, cutoff=0.75)
        return f" For the command, type {similar[0]}." if similar else ""

    def _completions(self, typed: str) -> list[str]:
        def starting(words: list[str]) -> list[str]:
            return [printable(word) for word in words if fold(word).startswith(fold(typed))]

        word, space, _ = typed.partition(" ")
        if space and fold(word).removeprefix("/") == "rules":
            return starting([f"{word} {topic}" for topic in self._sitting.presenter.topics])
        scene = self._screen.scene()
        if scene.layout == "booths":
            moves = _move_texts(scene.fitting(typed, "start"))
        else:
            moves = starting(_move_texts(scene.choices))
        if moves:
            return moves
        slash = "/" if typed.startswith("/") else ""
        return starting([slash + word for word in self._commands])


def _move_texts(choices: Iterable[Choice]) -> list[str]:
    return [move.text for choice in choices for move in choice.moves]
