"""The commands that only show something: the rules, a page, a hint."""

from collections.abc import Iterable

from rpsls import Sitting
from rpsls.present import Cell, Page, Presenter
from rpsls.present.text import fold, listed
from rpsls_cli.output import say, symbol
from rpsls_cli.terminal.layouts import MOST_LISTED


def show_cells(cells: Iterable[str | Cell]) -> None:
    for cell in cells:
        if isinstance(cell, str):
            say(cell)
        else:
            say((cell.label, "bold" if cell.tone else ""), cell.text and f"\n{symbol(cell.text)}")


def show_rules(presenter: Presenter, topic: str) -> None:
    topics = presenter.topics
    if fold(topic) == "all" and "all" not in map(fold, topics):
        show_cells(presenter.rules_in_full())
    elif topic and topics:
        show_cells(presenter.look_up(topic))
    elif len(topics) > MOST_LISTED:
        say(f"There are rules for {listed(topics, most=len(topics))}.")
        say((f"Type rules {topics[0]} for one's own, or rules all for every one.", "bold"))
    else:
        show_cells(presenter.rules())


def show_page(sitting: Sitting, page: Page, topic: str) -> None:
    cells = sitting.screen.page(page.word)()
    show_cells([Cell(page.title, tone="accent")] * (len(sitting.people) == 1) + cells)


def show_hint(sitting: Sitting, topic: str) -> None:
    hint = sitting.screen.hint()()
    say(hint.sentence, " Type: ", (hint.move, "bold"))
