"""What one screen shows, as plain data."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, asdict, dataclass
from typing import Any, Literal

from rpsls._engine.errors import IllegalMove
from rpsls._engine.text import fold, without_accents


@dataclass(frozen=True)
class Line:
    """A line of text on the screen, such as an entry in the log, a total, a note or a result.

    Attributes:
        text: The words.
        tone: How to colour it: "win", "lose", "tie", "accent", "muted", "red", "blue", "green",
            or "" for ordinary text.
        brief: A shorter version for narrow spaces, or "" to use ``text``.
        seat: The seat that it is about, or None.
    """

    text: str
    tone: str = ""
    _: KW_ONLY
    brief: str = ""
    seat: int | None = None


@dataclass(frozen=True)
class Cell:
    """Something to look at, such as a card on the table, a gesture, or a chart on a page.

    Attributes:
        label: What it is, in words. A screen reader says this.
        text: The same in a few characters, for a terminal.
        picture: A whole SVG document, or "" for none.
        name: What a player types to aim at it, such as "B3".
        tone: How to colour it, as for a ``Line``.
        motion: The animation to play when its label changes: "turn", "hit", "sink", or "".
    """

    label: str
    _: KW_ONLY
    text: str = ""
    picture: str = ""
    name: str = ""
    tone: str = ""
    motion: str = ""


@dataclass(frozen=True)
class Move:
    """A legal move, as a frontend offers it.

    Attributes:
        text: What the frontend submits, which is ``str(move)`` of the game's own move.
        label: The text on its button.
        cell: The ``name`` of the cell that it is aimed at, or "" if it has no target.
        preview: What it would do, to show while the player is aiming it.
    """

    text: str
    _: KW_ONLY
    label: str = ""
    cell: str = ""
    preview: str = ""


@dataclass(frozen=True)
class Choice:
    """Something that a player can pick, such as a gesture or a card in their hand.

    Attributes:
        label: What it is, in words.
        moves: The moves that it can make: one for a gesture, or one for each of a card's targets.
            With none, it cannot be played. Any that is not a ``Move`` becomes ``Move(str(move))``.
        text: The label in a few characters, for a terminal.
        picture: A whole SVG document, or "" for none.
        help: A sentence about what it does.
        tone: How to colour it, as for a ``Line``.
        aliases: Other names that a player may type for it.
        panel: The index, in the scene's ``panels``, of the panel that its moves are aimed at.
        verb: The text of its moves without the cell's name. If a player aims at a cell that is
            not a target, the verb and that name are submitted, so the game can explain why not.
    """

    label: str
    moves: Sequence[Move] = ()
    _: KW_ONLY
    text: str = ""
    picture: str = ""
    help: str = ""
    tone: str = ""
    aliases: Sequence[str] = ()
    panel: int | None = None
    verb: str = ""

    def __post_init__(self) -> None:
        moves = (move if isinstance(move, Move) else Move(str(move)) for move in self.moves)
        # A frozen dataclass cannot assign to its fields, so this goes through its dict.
        vars(self).update(moves=tuple(moves), aliases=tuple(self.aliases))


@dataclass(frozen=True)
class Panel:
    """An area of the screen that holds a grid of cells.

    Attributes:
        title: Its heading.
        cells: Its cells, row by row.
        columns: The number of cells in a row. By default they are all in one row.
        caption: A short line that goes with the title.
        notes: Lines to show below the cells. Plain strings are made into lines.
        seat: The seat that it belongs to, or None. In the "booths" layout, a panel with a seat is
            that player's booth, where their choice is revealed.
        tone: How to colour it, as for a ``Line``. A booth's tone lights its lamp.
    """

    title: str = ""
    cells: Sequence[Cell] = ()
    _: KW_ONLY
    columns: int = 0
    caption: str = ""
    notes: Sequence[Line] = ()
    seat: int | None = None
    tone: str = ""

    def __post_init__(self) -> None:
        cells = tuple(self.cells)
        vars(self).update(cells=cells, notes=_lines(self.notes), columns=self.columns or len(cells))


@dataclass(frozen=True)
class Scene:
    """Everything that one screen shows, except for the log.

    A presenter returns a scene, and a frontend draws it. It is immutable and compares by value, so
    a frontend can tell whether anything has changed. Plain strings are accepted in place of lines.

    Attributes:
        layout: "booths" if both players choose at once and then reveal their choices, "table" if a
            player picks from a hand and aims at a grid, or "plain" for text and a list of moves.
        status: Where the match stands. If the presenter leaves it empty, the screen says whose
            move it is or who has won.
        message: What has just happened.
        prompt: How to make a move. Show it only on the player's turn, or show ``cue`` instead.
        totals: The scores.
        panels: The panels, from left to right.
        choices: What the player can pick. They may be listed when it is not the player's turn, so
            enable them only while the screen has a ``mover``.
        ending: Once the match is over, a headline and then any details. If the presenter leaves it
            empty, the screen uses the status and each seat's totals.
        cue: One line that says what to do now, whom the match is waiting for, or how it ended. The
            screen always fills this in, so a presenter should leave it out.

    Raises:
        ValueError: If the layout is not one of the three.
    """

    layout: Literal["booths", "table", "plain"] = "plain"
    _: KW_ONLY
    status: str = ""
    message: Line | None = None
    prompt: str = ""
    totals: Sequence[Line] = ()
    panels: Sequence[Panel] = ()
    choices: Sequence[Choice] = ()
    ending: Sequence[Line] = ()
    cue: str = ""

    def __post_init__(self) -> None:
        if self.layout not in ("booths", "table", "plain"):
            raise ValueError(f'layout must be "booths", "table" or "plain", not {self.layout!r}.')
        vars(self).update(
            message=Line(self.message) if isinstance(self.message, str) else self.message,
            totals=_lines(self.totals),
            ending=_lines(self.ending),
            panels=tuple(self.panels),
            choices=tuple(self.choices),
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the scene as plain data that ``json.dumps`` accepts."""
        return asdict(self)

    def fitting(
        self, typed: str, how: Literal["whole", "start", "inside"] = "inside"
    ) -> list[Choice]:
        """Return the choices that the typed text could mean, with the best matches first.

        The text is compared with each choice's label and aliases, ignoring case and accents.

        >>> scene = Scene(choices=[Choice("Spock"), Choice("Poker"), Choice("Rock")])
        >>> [choice.label for choice in scene.fitting("po")]
        ['Poker', 'Spock']

        Args:
            typed: What the player typed.
            how: "whole" finds only exact matches. "start" adds the names that start with the text,
                and "inside" adds those that have it anywhere.
        """
        word = without_accents(fold(typed))
        tests: list[Callable[[str, str], bool]] = [str.__eq__, str.startswith, str.__contains__]
        loosest = ("whole", "start", "inside").index(how)
        matches = {
            id(choice): choice
            for test in tests[: loosest + 1]
            for choice in self.choices
            for name in (choice.label, *choice.aliases)
            if test(without_accents(fold(name)), word)
        }
        return list(matches.values())

    def aim(self, choice: Choice, panel: int, cell: str) -> list[Move]:
        """Return the moves that a player could mean by aiming a choice at a cell.

        If there is one move, submit its ``text``. If there are several, ask the player which.
        Submitting may still raise IllegalMove, as a choice with a ``verb`` can be aimed anywhere.

        Args:
            choice: One of this scene's ``choices``.
            panel: The index of the cell's panel in ``panels``.
            cell: The cell's ``name``.

        Raises:
            IllegalMove: If the choice cannot be aimed there. The message is for the player.
        """
        if choice.panel is None:
            raise IllegalMove("This needs no target.")
        if choice.panel != panel:
            raise IllegalMove(f"Aim this at the other side: {self.panels[choice.panel].title}.")
        moves = [move for move in choice.moves if move.cell == cell]
        if moves:
            return moves
        if choice.verb:
            # The game will refuse this move, and can explain why better than a scene can.
            return [Move(f"{choice.verb} {cell}", cell=cell)]
        raise IllegalMove("That is not one of its targets.")


def _lines(lines: Iterable[Line | str]) -> tuple[Line, ...]:
    return tuple(line if isinstance(line, Line) else Line(line) for line in lines)
