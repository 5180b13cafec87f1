"""The terminal's loop: ask for a line, and take it as a command or a move."""

from rpsls import IllegalMove, RpslsError, Ruleset, Sitting
from rpsls._engine.game import AnyGame
from rpsls._engine.text import did_you_mean, fold, listed, nearest, quoted
from rpsls_cli.output import note, say
from rpsls_cli.terminal.gestures import GestureScreen
from rpsls_cli.terminal.keyboard import Keyboard
from rpsls_cli.terminal.screen import Command, Screen
from rpsls_display import wording
from rpsls_hidden_threat.plugin import FAMILY as CARD_GAME

_SYNONYMS = {"exit": "quit", "rematch": "reset", "?": "help"}


class _Quit(Exception):
    pass


class Terminal:
    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        sitting.tell = note
        self._keyboard = Keyboard(self._completions)
        self._common = {
            "rules": Command(
                "how the game is played", lambda topic: self._screen.show_rules(topic)
            ),
            "background": Command("where the game comes from", self._background),
            "about": Command("who made this program", self._about),
            "opponent": Command("list the opponents; add a name to play one", self._opponent),
            "reset": Command("start again from nothing", self._reset),
            "help": Command("this list", self._help),
            "quit": Command("stop; Ctrl-D does too", self._quit),
        }
        self._begin()

    def run(self) -> None:
        try:
            while self._take_turn():
                pass
        except (_Quit, EOFError):
            pass
        finally:
            if not self._closed:
                self._screen.close()

    def _begin(self) -> None:
        sitting = self._sitting
        self._screen = _screen_for(sitting.match.game)(sitting, self._keyboard)
        self._commands = self._screen.commands | self._common
        self._invited = self._closed = False
        summary = wording.opponents(sitting)[sitting.against]
        say((sitting.match.game.source.title, "bold underline"))
        say((f"Against {sitting.against}: {summary}", "dim"))
        say((f"Commands: {', '.join(self._commands)}.", "dim"))
        self._screen.open()

    def _take_turn(self) -> bool:
        sitting, screen = self._sitting, self._screen
        while turn := sitting.bot_turn():
            sitting.finish_turn(turn, turn.think())
            screen.moved()
        if not sitting.match.outcome:
            if not self._invited:
                screen.invite(self._seat)
                self._invited = True
        elif not self._closed:
            screen.close()
            self._closed = True
            # A pipe may never end, as with `yes rock`.
            if not self._keyboard.interactive:
                return False
            say("Type ", ("rematch", "bold"), " or ", ("quit", "bold"), ".")
        self._take(self._keyboard.read(secret=screen.secret and not self._closed).strip())
        return True

    @property
    def _seat(self) -> int:
        return next(iter(self._sitting.match.waiting), 0)

    def _take(self, line: str) -> None:
        if not fold(line):
            return
        first, _, topic = line.partition(" ")
        word, topic = fold(first).removeprefix("/"), topic.strip()
        command = self._commands.get(_SYNONYMS.get(word, word))
        forced = fold(line).startswith("/")
        is_move = not self._closed and self._screen.is_move(self._seat, line)
        if command and (forced or not is_move) and (not topic or word in ("rules", "opponent")):
            command.run(topic)
        elif forced and not is_move:
            advice = did_you_mean(word, self._commands) or " Type help for the list."
            say((f"There is no command {quoted(line)}.{advice}", "yellow"))
        else:
            self._move(line)

    def _move(self, line: str) -> None:
        try:
            self._sitting.submit(self._seat, line)
        except IllegalMove as refusal:
            meant = None if self._screen.secret else nearest(line, self._commands, cutoff=0.75)
            hint = f" For the command, type {meant}." if meant else ""
            say((self._screen.explain(refusal) + hint, "yellow"))
        else:
            self._invited = False
            self._screen.moved()

    def _completions(self, typed: str) -> list[str]:
        word, space, topic = typed.partition(" ")
        if space and fold(word).removeprefix("/") == "rules":
            return [f"{word} {name}" for name in self._screen.completions(self._seat, topic)]
        slash = "/" if typed.startswith("/") else ""
        commands = [slash + word for word in self._commands]
        fitting = [command for command in commands if command.startswith(fold(typed))]
        return self._screen.completions(self._seat, typed) or fitting

    def _background(self, topic: str) -> None:
        say(wording.background(self._sitting.match.game))

    def _about(self, topic: str) -> None:
        say("\n".join(wording.about_lines()))

    def _reset(self, topic: str) -> None:
        self._sitting.rematch()
        say()
        self._begin()

    def _opponent(self, topic: str) -> None:
        sitting = self._sitting
        if not topic:
            for name, summary in wording.opponents(sitting).items():
                say("  ", (name.ljust(12), "cyan"), summary)
            say("To start afresh against one, type opponent and its name.")
            return
        match = sitting.match
        try:
            sitting.change(match.game, against=topic, best_of=match.best_of, rounds=match.rounds)
        except RpslsError as refusal:
            say((str(refusal), "yellow"))
        else:
            say()
            self._begin()

    def _help(self, topic: str) -> None:
        say(self._screen.move_help, " Tab completes it.")
        for word, command in self._commands.items():
            say("  ", (word.ljust(12), "cyan"), command.help)
        examples = listed([f"/{word}" for word in list(self._common)[:2]])
        say(f"With a slash, as in {examples}, a word is always the command.")

    def _quit(self, topic: str) -> None:
        raise _Quit


def _screen_for(game: AnyGame) -> type[Screen]:
    if game.source.family == CARD_GAME:
        from rpsls_cli.terminal.cards import CardScreen

        return CardScreen
    return GestureScreen if isinstance(game, Ruleset) else Screen
