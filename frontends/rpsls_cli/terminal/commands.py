"""The words that a player may type instead of a move."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from rpsls import Length, RpslsError, Sitting
from rpsls.present import Cell, Page, Presenter, about
from rpsls.present.text import fold, listed
from rpsls_cli.lookup import report_how_it_was_read
from rpsls_cli.output import Span, say, say_paged, say_table, symbol
from rpsls_cli.terminal.keyboard import Keyboard
from rpsls_cli.terminal.layouts import MAX_LISTED
from rpsls_cli.terminal.saved_games import SavedList, step_through

SYNONYMS = {
    "exit": "quit",
    "?": "help",
    "opponents": "opponent",
    "ladder": "stats",
    "statistics": "stats",
}


class Command(NamedTuple):
    """Something that a player can type instead of a move."""

    help: str
    #: It is called with whatever was typed after the command's word.
    run: Callable[[str], None]
    takes_argument: bool = False
    #: Whether it is listed at the start of a match, as well as by ``help``.
    is_common: bool = True
    #: Whether this game has a use for it. If not, it is never listed, and typing it says why.
    applies: bool = True


class Commands:
    """The commands of one match. If a command starts another match, the main loop notices."""

    def __init__(
        self, sitting: Sitting, keyboard: Keyboard, saved: SavedList, redraw: Callable[[], None]
    ) -> None:
        self._saved = saved
        self._sitting = sitting
        self._keyboard = keyboard
        self._redraw = redraw
        self.by_word = self._game_commands() | self._general_commands()

    def _game_commands(self) -> dict[str, Command]:
        """Return the commands that only some games have."""
        sitting = self._sitting
        commands = {
            page.word: Command(page.summary, partial(self._show_page, page))
            for page in sitting.presenter.pages
        }
        if adviser := sitting.presenter.adviser:
            commands["hint"] = Command(
                f"what the {adviser} would play (only against the computer)",
                self._hint,
                is_common=sitting.screen.gives_hints,
            )
        return commands

    def _general_commands(self) -> dict[str, Command]:
        sitting = self._sitting
        rare = partial(Command, is_common=False)
        # Play from a pipe is not saved.
        is_saving = self._keyboard.interactive
        return {
            "rules": Command("how the game is played", self._rules, takes_argument=True),
            "board": rare("draw the game again", lambda _: self._redraw()),
            "background": Command(
                "where the game comes from", lambda _: say(sitting.presenter.background())
            ),
            "about": Command("who made this program", lambda _: say("\n".join(about()))),
            "games": Command(
                "list the games; add a name to play one", self._games, takes_argument=True
            ),
            "opponent": Command(
                "list the opponents and your statistics; add a name to play one",
                self._opponent,
                takes_argument=True,
            ),
            "stats": rare(
                "show your statistics against each opponent", lambda _: self._list_opponents()
            ),
            "challenge": Command(
                "play the next opponent on the ladder, or one that you name",
                self._challenge,
                takes_argument=True,
                applies=bool(sitting.memory.rungs()),
            ),
            "next": rare("after a win, play the next harder opponent", self._next),
            "length": rare(
                "start a match of another length, as in: length best of 5",
                self._length,
                takes_argument=True,
                applies=len(sitting.presenter.lengths()) > 1,
            ),
            "forget": rare("clear your statistics for this game", self._forget),
            "names": rare(
                "name two players, as in: names Ann, Bo", self._names, takes_argument=True
            ),
            "saved": Command(
                "list your saved games", self._saved.show, takes_argument=True, is_common=is_saving
            ),
            "continue": Command(
                "continue a saved game, as in: continue 2",
                self._continue,
                takes_argument=True,
                is_common=is_saving,
            ),
            "replay": rare(
                "step through a saved game, as in: replay 2", self._replay, takes_argument=True
            ),
            "delete": rare(
                "delete a saved game, as in: delete 2", self._saved.delete, takes_argument=True
            ),
            "resign": rare("give up this match", self._resign),
            "rematch": rare("start the match again", lambda _: self._leave_match(sitting.rematch)),
            "reset": Command(
                "put everything back as it was at the start",
                lambda _: self._leave_match(sitting.reset),
            ),
            "help": Command("show this list", self._help),
            "quit": Command("stop playing (or press Ctrl-D)", lambda _: self._leave_match(_stop)),
        }

    def _leave_match(self, action: Callable[[], None]) -> None:
        """Run an action that abandons the match, but ask first if the match is not saved."""
        question = "This match is not saved, and would be lost. Leave it?"
        if not self._sitting.would_lose or self._keyboard.confirm(question):
            action()

    def _show_page(self, page: Page, _: str) -> None:
        cells = self._sitting.screen.page(page.word)()
        if len(self._sitting.people) == 1:
            show_cells([Cell(page.title, tone="accent")])
        show_cells(cells)

    def _hint(self, _: str) -> None:
        hint = self._sitting.screen.hint()()
        say(hint.sentence, " Type: ", (hint.move, "bold"))

    def _rules(self, topic: str) -> None:
        rules = _rules_about(self._sitting.presenter, topic)
        if self._keyboard.interactive and sys.stdout.isatty():
            say_paged(_lines_of(rules))
        else:
            show_cells(rules)

    def _games(self, name: str) -> None:
        catalogue = self._sitting.catalogue
        if name:
            game = catalogue.load(name)
            report_how_it_was_read(game.source)
            self._leave_match(partial(self._sitting.switch, game))
            return
        say_table(
            [(game.source.name, "cyan"), catalogue.presenter(game).summary()]
            for game in catalogue.games()
        )
        say("To play one, type games and its name.")

    def _opponent(self, name: str) -> None:
        if fold(name) == "friend" and not self._sitting.catalogue.has_bot(name):
            name = "human"
        if name:
            self._leave_match(partial(self._sitting.switch, against=name))
        else:
            self._list_opponents()

    def _list_opponents(self) -> None:
        sitting = self._sitting
        say(("From easiest to hardest:", "bold"))
        rungs = {rung.name: rung for rung in sitting.memory.rungs()}
        rows: list[list[Span]] = []
        for opponent in sitting.memory.ladder():
            rung = rungs.get(opponent.name)
            mark = symbol("✓", "*") if rung and rung.is_beaten else " "
            rows.append([(mark, "green"), (opponent.name, "cyan"), opponent.summary])
            if rung:
                rows.append(["", "", (f"On the ladder, {rung}.", "dim")])
            if statistics := str(opponent):
                rows.append(["", "", (statistics, "dim")])
        rows.append(["", ("friend", "cyan"), sitting.opponents()["human"]])
        say_table(rows)
        say("To play one, type opponent and its name.")
        if rungs:
            say("To climb the ladder, type challenge.")

    def _challenge(self, name: str) -> None:
        self._leave_match(partial(self._sitting.challenge, name or None))

    def _next(self, _: str) -> None:
        memory = self._sitting.memory
        name = memory.next_opponent()
        if name is None:
            raise RpslsError(
                "You can type next after you win a match, if there is a harder opponent. "
                "Type opponent to see them all."
            )
        play = self._challenge if memory.rungs() else self._opponent
        play(name)

    def _length(self, text: str) -> None:
        if len(self._sitting.presenter.lengths()) == 1:
            raise RpslsError("This game is always played to its end.")
        self._leave_match(partial(self._sitting.switch, length=_parse_length(text)))

    def _forget(self, _: str) -> None:
        if self._keyboard.confirm(
            "Permanently clear your statistics and ladder progress for this game?"
        ):
            self._sitting.memory.clear_scores()
            say("Your statistics for this game are cleared.")

    def _names(self, text: str) -> None:
        separator = "," if "," in text else None
        names = [name.strip() for name in text.split(separator)]
        if len(self._sitting.people) != 2:
            raise RpslsError(
                "Names are for two people at this keyboard. First type: opponent friend"
            )
        if len(names) != 2:
            raise RpslsError("Give two names, as in: names Ann, Bo")
        self._sitting.rename(*names)
        say(" against ".join(self._sitting.match.names), ".")

    def _continue(self, number: str) -> None:
        memory = self._sitting.memory
        saved = self._saved.game(number) if number else memory.to_continue()
        self._leave_match(partial(memory.carry_on, saved))

    def _replay(self, number: str) -> None:
        replay = self._sitting.memory.replay(self._saved.game(number or "1"))
        step_through(replay, self._keyboard)
        self._redraw()

    def _resign(self, _: str) -> None:
        screen = self._sitting.screen
        match = self._sitting.match
        seat = screen.passing_to if screen.mover is None else screen.mover
        if seat is None:
            raise RpslsError("The match is over.")
        if self._keyboard.confirm(f"{match.names[seat]}, give up this match?"):
            self._sitting.resign(seat)

    def _help(self, _: str) -> None:
        tab = " Press Tab to complete it." if self._keyboard.completes else ""
        say(self._sitting.presenter.typing_help, tab)
        say_table(
            [(f"  {word}", "cyan"), command.help]
            for word, command in self.by_word.items()
            if command.applies
        )
        say("If a move has the same name as a command, type the command with a slash: /rules")


def _stop() -> None:
    """End the main loop, as the end of the input would."""
    raise EOFError


def _parse_length(text: str) -> Length:
    words = " ".join(fold(text).replace("-", " ").split())
    if best_of := re.fullmatch(r"best of (\d{1,9})", words):
        return Length(best_of=int(best_of[1]))
    if rounds := re.fullmatch(r"(\d{1,9})(?: rounds?)?", words):
        return Length(rounds=int(rounds[1]))
    if words in ("open", "open ended", "none"):
        return Length()
    raise RpslsError("Type length best of 5, length 10 rounds, or length open.")


def show_cells(cells: Iterable[str | Cell]) -> None:
    for line in _lines_of(cells):
        say(line)


def _lines_of(cells: Iterable[str | Cell]) -> Iterator[Span]:
    """Yield a page of text. A cell's own text, which stands in for its picture, goes below it."""
    for cell in cells:
        if isinstance(cell, str):
            yield cell
            continue
        yield cell.label, "bold" if cell.tone else ""
        if cell.text:
            yield symbol(cell.text)


def _rules_about(presenter: Presenter, topic: str) -> Iterable[str | Cell]:
    """Return the rules for one topic, such as a gesture, or the general rules for no topic."""
    topics = presenter.topics
    if fold(topic) == "all" and "all" not in map(fold, topics):
        return presenter.rules_in_full()
    if topic and topics:
        return presenter.look_up(topic)
    if len(topics) > MAX_LISTED:
        return [
            f"There are rules for {listed(topics, most=len(topics))}.",
            f"Type rules and a name, as in rules {topics[0]}. To see them all, type rules all.",
        ]
    return presenter.rules()
