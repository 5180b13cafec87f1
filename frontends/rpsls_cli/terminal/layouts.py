"""The three layouts that a scene can ask for, printed as lines of text."""

import sys
from collections.abc import Sequence

from rpsls import Sitting
from rpsls.present import Choice, Line, Scene
from rpsls.present.text import listed
from rpsls_cli.output import Span, console, rich_text, say, symbol
from rpsls_cli.terminal.panels import STYLES, draw_panels, styled

#: With more choices than this, a list of them all is too much to show at each turn.
MAX_LISTED = 15


class Plain:
    """Shows any game's panels and legal moves. The other layouts override parts of this one."""

    def __init__(self, sitting: Sitting, interactive: bool) -> None:
        self.match = sitting.match
        self.screen = sitting.screen
        self.interactive = interactive
        self._presenter = sitting.presenter
        self._lines_shown = len(self.screen.log())

    def open(self, scene: Scene) -> None:
        """Print what comes before the first move."""

    def moved(self, by_bot: bool) -> None:
        """Print what a move has changed."""
        _show_lines(self.take_new_lines())

    def prompt(self, scene: Scene) -> None:
        """Print what a person needs to see before choosing a move."""
        say()
        draw_panels(scene.panels)
        _show_totals(scene)
        moves = [move.text for choice in scene.choices for move in choice.moves]
        say((f"{scene.status} ", "bold"), listed(moves, "or", most=40))

    def close(self, scene: Scene) -> None:
        """Print the final position, when the match ends or play stops early."""
        say()
        draw_panels(scene.panels)
        _show_totals(scene)
        if self.match.outcome:
            say((scene.status, "bold"))

    def take_new_lines(self) -> Sequence[Line]:
        """Return the lines that were added to the log since the last call."""
        log = self.screen.log()
        new_lines = log[self._lines_shown :]
        self._lines_shown = len(log)
        return new_lines


class Booths(Plain):
    """Shows a game in which both players choose at once, and then reveal their choices."""

    def open(self, scene: Scene) -> None:
        if not self.match.outcome:
            say()
            _show_totals(scene)

    def moved(self, by_bot: bool) -> None:
        if not self.take_new_lines():
            return
        scene = self.screen.scene()
        spans: list[Span] = []
        for panel in scene.panels:
            if panel.seat is None:
                continue
            if spans:
                spans.append("   ")
            played = " ".join(symbol(cell.text or cell.label, cell.name) for cell in panel.cells)
            spans += [f"{panel.title}: ", (played, "bold")]
        say()
        say(*spans)
        if scene.message:
            _show_lines([scene.message])
        self.open(scene)

    def prompt(self, scene: Scene) -> None:
        match = self.match
        seat = self.screen.mover or 0
        lamp = ""
        if match.locked(1 - seat) is not None:
            lamp = f"  {symbol('●', '*')} {match.names[1 - seat]} has chosen."
        say()
        say((scene.status, "dim"), (lamp, "magenta"))
        for panel in scene.panels:
            if panel.seat is None:
                shown = " ".join(symbol(cell.text or cell.label) for cell in panel.cells)
                say(f"{panel.title}: ", (shown, "bold"))
            _show_lines(panel.notes)
        who = "Choose" if any(match.bots) else f"{match.names[seat]}, choose"
        labels = [choice.label for choice in scene.choices if choice.moves]
        if len(labels) > MAX_LISTED:
            say(f"{who} one of {len(labels):,}. ", ("Type rules to list them.", "dim"))
        else:
            say(f"{who} ", (listed(labels, "or", most=MAX_LISTED), "bold"), ".")

    def close(self, scene: Scene) -> None:
        say()
        _show_totals(scene)
        if self.match.outcome:
            say()
            say((scene.status, "bold"))


class Table(Plain):
    """Shows a game of turns, with grids of cards and the player's hand."""

    def open(self, scene: Scene) -> None:
        opening = scene.message.text if scene.message and not self._lines_shown else ""
        say(f"{opening} {self._presenter.typing_help}".strip())

    def moved(self, by_bot: bool) -> None:
        # The computer's turn is described under the grids, where it cannot scroll out of sight.
        if not (by_bot and self.interactive and self.match.waiting):
            super().moved(by_bot)

    def prompt(self, scene: Scene) -> None:
        below: list[Sequence[Span]] = []
        if self.interactive:
            self._lines_shown = len(self.screen.log())
            below += ([styled(line)] for line in self._opponents_last_turn())
        if scene.totals:
            below.append([("   ".join(line.text for line in scene.totals), "cyan")])
        # A choice with no picture is a button, such as Bet, and not a card.
        has_cards = any(choice.picture for choice in scene.choices)
        heading = "Your hand: " if has_cards else "Your choices: "
        below.append([(heading, "bold"), *map(_card_span, scene.choices)])
        below.append([(scene.status, "bold"), f" {scene.prompt}".rstrip()])
        say()
        draw_panels(scene.panels, _rows_left(below))
        for spans in below:
            say(*spans)

    def _opponents_last_turn(self) -> Sequence[Line]:
        """Return the opponent's lines at the end of the log, up to eight of them."""
        lines = self.screen.log()[-8:]
        start = 0
        for index, line in enumerate(lines):
            if line.seat in (self.screen.mover, None):
                start = index + 1
        return lines[start:]

    def close(self, scene: Scene) -> None:
        if self.match.outcome:
            super().close(scene)
        else:
            say("\nStopped before the end.")
            _show_totals(scene)


LAYOUTS = {"plain": Plain, "booths": Booths, "table": Table}


def _card_span(choice: Choice) -> tuple[str, str]:
    """Return a card's text and style. A card that cannot be played is dim."""
    style = STYLES.get(choice.tone, "") if choice.moves else "dim"
    return f"[{symbol(choice.text or choice.label)}] ", style


def _rows_left(lines: Sequence[Sequence[Span]]) -> int | None:
    """Return how many rows of the screen these lines and the prompt leave, or None in a pipe."""
    if not sys.stdout.isatty():
        return None
    width, height = console().size
    return height - 1 - sum(len(rich_text(*spans).wrap(console(), width)) for spans in lines)


def _show_lines(lines: Sequence[Line]) -> None:
    for line in lines:
        say(styled(line))


def _show_totals(scene: Scene) -> None:
    for line in scene.totals:
        say((line.text, "cyan"))
