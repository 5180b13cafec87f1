"""The terminal's screen for the card game."""

import sys
from collections.abc import Iterator

from rich.cells import set_cell_size

from rpsls import Sitting
from rpsls._engine.text import listed
from rpsls_cli.output import Span, console, say, symbol
from rpsls_cli.terminal.keyboard import Keyboard
from rpsls_cli.terminal.screen import Command, Screen
from rpsls_display.wording import outcome_line
from rpsls_hidden_threat.grid import Spot
from rpsls_hidden_threat.moves import Action
from rpsls_hidden_threat.notation import EXAMPLES
from rpsls_hidden_threat.pieces import Card
from rpsls_hidden_threat.presenting import sentences as story
from rpsls_hidden_threat.view import CardView, SideView

_NARROW_CELL, _WIDE_CELL = 8, 10
_LEAST_HALF_WIDTH = 34
_GAP = "    "


class CardScreen(Screen):
    move_help = f"Type a move like {EXAMPLES}."

    def __init__(self, sitting: Sitting, keyboard: Keyboard) -> None:
        super().__init__(sitting, keyboard)
        self._sitting = sitting
        self._told = len(self.match.view(None).log)
        self.commands = {"hint": Command("what the admiral would play", self._hint)}

    def open(self) -> None:
        say(story.GOAL, " ", self.move_help)

    def moved(self) -> None:
        view = self.match.view(None)
        by_bot = self.match.bots[view.log[-1].seat]
        if not (by_bot and self.keyboard.interactive and view.to_move is not None):
            self._tell(self._told)

    def invite(self, seat: int) -> None:
        view: CardView = self.match.view(seat)
        self.change_over(seat)
        self._draw_table(view)
        # Under the grids, the other side's turn cannot scroll out of sight.
        if self.keyboard.interactive:
            mine = (n + 1 for n, event in enumerate(view.log) if event.seat == seat)
            self._tell(max(mine, default=0))
        say(("Your hand: ", "bold"), *_cards(view.hand))
        if view.drawn:
            say(("Just drawn: ", "bold"), *_cards(view.drawn))
        who = f"{self.cast.names[seat]}. " * self.two_people
        say((who + story.status(view, self.cast.names, is_mine=True), "bold"))
        free = [m for m in self.match.moves(seat) if m.action in (Action.MEND, Action.REDRAW)]
        if mends := [move for move in free if move.action is Action.MEND]:
            say(f"First you may, for free: {listed(mends, 'or')}.")
        if len(free) > len(mends):
            say("None of your cards can be played. Type redraw.")

    def close(self) -> None:
        if self.match.outcome:
            self._draw_table(self.match.view(self.viewer))
            say((outcome_line(self.match.outcome, self.cast), "bold"))
        else:
            say(f"\nStopped in turn {self.match.view(None).turn}.")

    def _hint(self, topic: str) -> None:
        for seat in self.match.waiting:
            move = story.hinter(self._sitting, seat)()
            say(story.hint_line(move, self.match.view(seat)), " Type: ", (str(move), "bold"))

    def _tell(self, first: int) -> None:
        log = self.match.view(None).log
        for event in log[first:]:
            say((story.sentence(event, self.cast.names), "magenta" if event.seat else "cyan"))
        self._told = len(log)

    def _draw_table(self, view: CardView) -> None:
        names, columns = self.cast.names, view.variant.columns
        halves = {
            f"Your fleet ({names[view.seat]})": view.mine,
            f"Enemy fleet ({names[1 - view.seat]})": view.theirs,
        }
        room = ((console().width if sys.stdout.isatty() else 100) - len(_GAP)) // 2
        fitting = (room - 1) // columns - 1
        cell = min(fitting, _WIDE_CELL) if fitting >= _NARROW_CELL else _WIDE_CELL
        left, right = (list(_half(title, side, columns, cell)) for title, side in halves.items())
        say()
        if fitting >= _NARROW_CELL:
            left, right = [[*one, _GAP, *other] for one, other in zip(left, right, strict=True)], []
        for line in (*left, *right):
            say(*line)
        if view.to_move is not None:
            say((f"Enemy ships. {story.still_hidden(view.theirs, view)}", "dim"))
            for whose, side in (("Enemy", view.theirs), ("Your", view.mine)):
                for power in story.powers(side, view):
                    say((f"{whose} {power}", "yellow"))


def _half(title: str, side: SideView, columns: int, cell: int) -> Iterator[list[Span]]:
    width = max(columns * (cell + 1) + 1, _LEAST_HALF_WIDTH)
    bar, dash = symbol("│", "|"), symbol("─", "-")

    def rule(corners: str) -> list[Span]:
        first, middle, last = list(symbol(corners, "+++"))
        return [((first + middle.join([dash * cell] * columns) + last).ljust(width), "dim")]

    yield [(set_cell_size(title, width), "bold")]
    for start in range(0, len(side.grid), columns):
        yield rule("├┼┤" if start else "┌┬┐")
        cells = [_cell(spot, cell) for spot in side.grid[start : start + columns]]
        cells += [(("", "", ""), "")] * (columns - len(cells))
        for line in range(3):
            spans: list[Span] = []
            for texts, style in cells:
                spans += [(bar, "dim"), (set_cell_size(texts[line], cell), style)]
            yield [*spans, (bar.ljust(width - columns * (cell + 1)), "dim")]
    yield rule("└┴┘")
    yield [story.piles(side).ljust(width)]


def _cell(spot: Spot, cell: int) -> tuple[tuple[str, str, str], str]:
    ship = spot.ship
    if spot.face_down:
        shade = symbol("░", ":")
        return (shade * cell, f" {spot.cell} ".center(cell, shade), shade * cell), "blue"
    if ship is None:
        return (spot.cell, "  ~  ~", ""), "cyan"
    name = ship.name if len(ship.name) <= cell else ship.name.split()[-1]
    name = name if len(name) <= cell else name[: cell - 1] + "."
    if spot.sunk:
        return (spot.cell, name, "SUNK"), "dim"
    pegs = symbol("●", "X") * spot.damage + symbol("○", "o") * (ship.sinks_at - spot.damage)
    shield = f" Sh {spot.shielding}" if spot.shields else ""
    damage = pegs if len(pegs) <= cell else f"{spot.damage}/{ship.sinks_at}"
    return (spot.cell + shield, name, damage), "bold red" if spot.pegs else "bold"


def _cards(cards: tuple[Card, ...]) -> list[Span]:
    return [(f"[{c}] ", "red" if c.is_red else "" if c.is_peg else "green") for c in cards]
