"""The presenter, which decides what the players of a game see."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple

from rpsls._engine.game import Length, Outcome
from rpsls._engine.text import one_line
from rpsls._engine.typing import ViewT
from rpsls.present import svg
from rpsls.present._scene import Cell, Choice, Line, Move, Panel, Scene

_BEST_OF_LENGTHS = tuple(Length(best_of=number) for number in (1, 3, 5, 7))
_FIXED_LENGTHS = tuple(Length(rounds=number) for number in (10, 25, 100))


@dataclass(frozen=True)
class Perspective(Generic[ViewT]):
    """A match as one seat, or a watcher, sees it. A presenter's methods get one as ``seen``.

    It holds nothing that the seat may not know, so a presenter cannot give away a secret.

    Attributes:
        view: The game's view for this seat.
        seat: Whose view it is, or None if it has only what both seats know.
        moves: The seat's legal moves. It is empty when it is not the seat's turn.
        names: The names of the players in seats 0 and 1.
        length: The match's length.
        outcome: How the match ended, or None if it is not over.
        computer: The bot's seat in a match between a person and a bot, and otherwise None.
        you: The seat to call "you" and to put on the left. It is None for watchers, and for two
            people who share a screen.
        earlier: The sum of ``Presenter.count`` over the earlier matches of this ruleset. It is
            None on a screen that has no running totals, as in a room.
        revealed: What the game's ``reveal_at_end`` returns, once the match is over.
        not_own: The indexes of the seat's moves that its current player did not make, because the
            computer stood in or someone else had the seat. It is filled in only for a ``Page``.
    """

    view: ViewT
    seat: int | None
    moves: Sequence[Any]
    names: tuple[str, str]
    length: Length
    outcome: Outcome | None
    computer: int | None
    you: int | None
    earlier: Mapping[str, float] | None = None
    revealed: Any = None
    not_own: frozenset[int] = frozenset()

    @property
    def seats(self) -> tuple[int, int]:
        """Both seats, in the order to show them from left to right."""
        return (1, 0) if self.you == 1 else (0, 1)

    @property
    def ending(self) -> str:
        """The result in words, such as "Ann wins the match!", or "" if the match is not over."""
        if self.outcome is None:
            return ""
        winner, reason = self.outcome.winner, self.outcome.reason
        if winner is None:
            return "Both forfeited." if reason == "forfeited" else "The match is a draw."
        result = f"{self.names[winner]} wins the match!"
        if reason in ("resigned", "forfeited"):
            return f"{self.names[1 - winner]} {reason}. {result}"
        return result

    def tone(self, winner: int | None, seat: int | None = None) -> str:
        """Return the tone in which to show a result: "win", "lose" or "tie".

        Args:
            winner: The seat that won, or None for a tie.
            seat: The seat whose side to take. The default is ``you``. If that is None as well, a
                win for either seat is a "win".
        """
        if winner is None:
            return "tie"
        if seat is None:
            seat = self.you
        return "win" if seat in (None, winner) else "lose"


class Page(NamedTuple):
    """An extra page that a player can open, such as an analysis of their habits.

    Attributes:
        word: The command that opens it in the terminal.
        title: The text on its button.
        summary: A short description, for help.
        write: ``write(seen)`` returns its contents, as lines of text and cells with pictures. It
            may be slow, and may be called on another thread.
        tally: For a page about the whole sitting. ``tally(seen)`` returns numbers by name for a
            match that the player leaves, and ``write`` gets their sums as ``seen.earlier``.
    """

    word: str
    title: str
    summary: str
    write: Callable[[Perspective], Iterable[str | Cell]]
    tally: Callable[[Perspective], Mapping[str, float]] | None = None


class Hint(NamedTuple):
    """Advice on what to play, from ``Screen.hint``.

    Attributes:
        move: The text of the suggested move, which can be submitted as it is.
        sentence: The advice in words, for the player.
    """

    move: str
    sentence: str


class Presenter:
    """Decides what the players of one game see: the scene, the log, the rules and the hints.

    This class shows ``str(view)`` and a list of the legal moves, which works for any game. To do
    better, subclass it, override what you need, and give the subclass to your ``Family``::

        class RacePresenter(Presenter):
            def scene(self, seen):
                return Scene(
                    status=seen.ending or f"The total is {seen.view.total}.",
                    choices=[Choice(f"Add {move}", [Move(str(move))]) for move in seen.moves],
                )

    Attributes:
        game: The game that it shows.
        rules_title: The heading of the rules page, and the text on its button.
        typing_help: The terminal's advice on what to type.
        no_length: What menus call a match that has no set length.
        is_endless: Whether such a match goes on for ever, and so is never listed as unfinished.
        challenge: The length of a match on the ladder. By default it has no set length.
        adviser: The name of the bot that gives hints. With None, a fallback bot such as the
            planner gives them, if it can play the game.
        pages: Extra pages that a player can open.
        topics: The things that ``look_up`` has rules for, such as the names of the gestures.
    """

    rules_title = "How to Play"
    typing_help = "Type one of the moves."
    no_length = "To the end"
    is_endless = False
    challenge = Length()
    adviser: str | None = None
    pages: Sequence[Page] = ()
    topics: Sequence[str] = ()

    def __init__(self, game: Any) -> None:
        self.game = game

    def scene(self, seen: Perspective) -> Scene:
        """Return what the screen shows now.

        When the seat is to move, the scene's choices must offer exactly ``seen.moves``. Use the
        same layout for the whole match.
        """
        return Scene(
            panels=[Panel(notes=[Line(row) for row in str(seen.view).split("\n")])],
            choices=[Choice(one_line(str(move)), [Move(str(move))]) for move in seen.moves],
        )

    def events(self, seen: Perspective) -> Sequence[Any] | None:
        """Return what has happened so far, oldest first, with one event for each line of the log.

        An event can be any value that ``tell`` understands. The default is None, which makes the
        log list the moves, leaving out any that the reader could not have seen.
        """
        return None

    def tell(self, seen: Perspective, event: Any) -> Line:
        """Return the line of the log for one of the ``events``.

        A line whose tone is "win", "lose" or "tie" counts as a round in the player's statistics.
        """
        return Line(str(event))

    def count(self, seen: Perspective) -> Mapping[str, float]:
        """Return the numbers that this match adds to the running totals, such as ``{"ties": 2}``.

        It is called when the players leave a match. Later matches get the sums as ``seen.earlier``.
        """
        return {}

    def score(self, seen: Perspective) -> str:
        """Return the score for the list of saved games, such as "2-1", with ``seen.you`` first.

        The default is "", which shows the game's points if it has any.
        """
        return ""

    def explain(self, seen: Perspective, move: Any) -> str:
        """Return the sentence for a hint, given the move that the adviser chose."""
        return f"The {self.adviser} says: {move}."

    def is_private(self, view: Any, shared: Any) -> bool:
        """Return whether a seat's view must be hidden from a friend at the same screen.

        If so, the two are asked to pass the screen between turns. By default a view is private if
        it differs from ``shared``, the view of what both seats know.
        """
        return bool(view != shared)

    def rules(self) -> Iterable[str | Cell]:
        """Return the rules page, as lines of text and cells with pictures.

        The default is ``game.describe()``. If that is very long, return a summary here and the
        whole text from ``rules_in_full``.
        """
        lines: Iterable[str] = self.game.describe()
        return lines

    def rules_in_full(self) -> Iterable[str | Cell]:
        """Return every rule, for ``rpsls rules --all``. The default is the same as ``rules``."""
        return self.rules()

    def look_up(self, topic: str) -> list[str]:
        """Return the rules about one of the ``topics``, given its name as the player typed it."""
        return []

    def diagram(self, dark: bool = False) -> str | None:
        """Return an SVG diagram of the rules, or None. ``dark`` asks for a dark theme's colours."""
        return None

    def picture(self) -> str:
        """Return the game's icon, as a square SVG. The default is the first letter of its title."""
        disc = '<circle cx="60" cy="60" r="59" fill="#6d5ae6"/>'
        initial = svg.text(60, 60, self.game.source.title[:1].upper(), 60, "#fff")
        return svg.document(120, 120, disc + initial)

    def summary(self) -> str:
        """Return one line about the game, for menus. The default is the first line of its rules."""
        return next((line for line in self.rules() if isinstance(line, str) and line), "")

    def background(self) -> str:
        """Return the text of the Background page: the ruleset's ``background`` and ``credit``."""
        source = self.game.source
        story = source.background or "This ruleset has no background."
        return f"{story}\n\nCredit: {source.credit}" if source.credit else story

    def lengths(self, *others: Length) -> dict[Length, str]:
        """Return the match lengths to offer in a menu, each with its label.

        A game that is not played in rounds has only ``Length()``.

        Args:
            *others: More lengths to add after the usual ones, such as the current match's.
        """
        labels = {Length(): self.no_length}
        if hasattr(self.game, "start_rounds"):
            for length in (*_BEST_OF_LENGTHS, self.challenge, *_FIXED_LENGTHS, *others):
                if length:
                    labels[length] = str(length)
        return labels
