"""Describes a record move by move, for ``rpsls replay``."""

from collections.abc import Iterator, Sequence

from rpsls._engine.game import SEATS
from rpsls._engine.text import one_line
from rpsls._match.match import Match
from rpsls._match.record import Record
from rpsls._plugins.bots import FILE_PREFIX
from rpsls._plugins.catalogue import Catalogue
from rpsls._sitting.log import MoveLog, event_log
from rpsls._sitting.opponents import people_in
from rpsls._sitting.screen import page_perspective, perspective, write_page
from rpsls.present import Line, Perspective, Presenter


def narrate(record: Record, catalogue: Catalogue) -> Iterator[str]:
    """Yield the story of a match as lines. The whole record is checked before the first line."""
    match = Match.from_record(record, catalogue.read)
    presenter = catalogue.presenter(match.game)
    seen = perspective(match, None)
    players = f"{_player(match, 0)} against {_player(match, 1)}"
    yield f"{match.game.source.title}: {players}, seed {match.seed}"
    yield ""
    log = _full_log(match, presenter, seen)
    for number, line in enumerate(log, 1):
        yield f"{number}. {line.text}"
    if log:
        yield ""
    yield from _pages(match, presenter)
    yield from _ending(record, match, presenter, seen)


def _player(match: Match, seat: int) -> str:
    """Return the seat's name, followed by its bot's if that is different."""
    name = match.names[seat]
    bot = match.bots[seat]
    if bot is None or bot in (name, FILE_PREFIX + name):
        return name
    return f"{name} ({one_line(bot)})"


def _full_log(match: Match, presenter: Presenter, seen: Perspective) -> Sequence[Line]:
    events = presenter.events(seen)
    if events is not None:
        return event_log(match, presenter, seen, events)
    return MoveLog(match).lines(*SEATS)


def _pages(match: Match, presenter: Presenter) -> Iterator[str]:
    readers = [page_perspective(perspective(match, seat), match) for seat in people_in(match)]
    if not readers:
        return
    for page in presenter.pages:
        # For two readers, write_page gives each their own heading.
        if len(readers) == 1:
            yield page.title
        for cell in write_page(page, readers):
            yield from filter(None, (cell.label, cell.text))
        yield ""


def _ending(record: Record, match: Match, presenter: Presenter, seen: Perspective) -> Iterator[str]:
    scene = presenter.scene(seen)
    if scene.layout == "plain":
        yield from (note.text for panel in scene.panels for note in panel.notes)
    yield from (total.text for total in scene.totals)
    for seat, reason in record.forfeits:
        yield f"{match.names[seat]} forfeited. {one_line(reason)}"
    if match.outcome:
        yield scene.status or seen.ending
    elif not record.forfeits:
        yield "The match is unfinished."
