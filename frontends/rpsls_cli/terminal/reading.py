"""The commands that only show something: the rules, a page, a hint."""

import sys
from collections.abc import Iterable, Iterator

from rpsls import Sitting
from rpsls.present import Cell, Page, Presenter
from rpsls.present.text import fold, listed
from rpsls_cli.output import console, say, symbol
from rpsls_cli.terminal.keyboard import Keyboard
from rpsls_cli.terminal.layouts import MOST_LISTED


def show_cells(cells: Iterable[str | Cell]) -> None:
    for cell in cells:
        if isinstance(cell, str):
            say(cell)
        else:
            say((cell.label, "bold" if cell.tone else ""), cell.text and f"\n{symbol(cell.text)}")


def show_rules(presenter: Presenter, keyboard: Keyboard, topic: str) -> None:
    topics, rules = presenter.topics, presenter.rules()
    if fold(topic) == "all" and "all" not in map(fold, topics):
        rules = presenter.rules_in_full()
    elif topic and topics:
        rules = presenter.look_up(topic)
    elif len(topics) > MOST_LISTED:
        rules = [
            f"There are rules for {listed(topics, most=len(topics))}.",
            f"Type rules {topics[0]} for one's own, or rules all for every one.",
        ]
    show_cells(_paged(rules, keyboard) if keyboard.interactive and sys.stdout.isatty() else rules)


def _paged(cells: Iterable[str | Cell], keyboard: Keyboard) -> Iterator[Cell]:
    """Wrapped into rows, with a pause whenever they have filled the screen."""
    from rich.text import Text

    width, height = console().size
    shown = 0
    for cell in (each if isinstance(each, Cell) else Cell(each) for each in cells):
        for row in Text(f"{cell.label}\n{cell.text}".rstrip()).wrap(console(), width):
            if shown >= max(height - 2, 1):
                say(("Press Enter for more, or type q to stop reading.", "reverse"))
                if keyboard.read().strip():
                    return
                shown = 0
            shown += 1
            yield Cell(row.plain.rstrip(), tone=cell.tone)


def show_page(sitting: Sitting, page: Page, topic: str) -> None:
    cells = sitting.screen.page(page.word)()
    show_cells([Cell(page.title, tone="accent")] * (len(sitting.people) == 1) + cells)


def show_hint(sitting: Sitting, topic: str) -> None:
    hint = sitting.screen.hint()()
    say(hint.sentence, " Type: ", (hint.move, "bold"))
