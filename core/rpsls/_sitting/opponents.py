"""Finding the opponent, which is a named bot, a bot's file or a person, and naming the seats."""

from collections.abc import Sequence

from rpsls._engine.errors import InvalidArgument, RecordError
from rpsls._engine.game import AnyGame
from rpsls._engine.text import fold, one_line
from rpsls._match.match import Match
from rpsls._plugins.bots import FILE_PREFIX, OWN_PREFIX, Opponent
from rpsls._plugins.catalogue import Catalogue

HUMAN = "human"
#: What menus call that opponent.
FRIEND = "A friend at this screen"


def opponent_in(match: Match) -> str:
    """Return the name of the match's bot, or "human"."""
    return match.bots[1] or match.bots[0] or HUMAN


def with_opponent(
    catalogue: Catalogue, against: Opponent | None, game: AnyGame
) -> tuple[Catalogue, str | None]:
    """Return a catalogue that has the opponent, and the bot's name, or None for a person."""
    if against is None:
        return catalogue, catalogue.default_bot(game)
    if isinstance(against, str) and against.casefold() == HUMAN:
        return catalogue, None
    try:
        spec = catalogue.opponent(against, game)
    except InvalidArgument as error:
        if isinstance(against, str) and against.isalnum() and not catalogue.has_bot(against):
            raise InvalidArgument(f"{error} To play a friend, choose {HUMAN}.") from None
        raise
    if catalogue.find_bot(spec.name, game.source.family) is not spec:
        catalogue = catalogue.with_more([spec])
    return catalogue, spec.name


def with_recorded_opponent(
    catalogue: Catalogue, match: Match, against: Opponent | None
) -> Catalogue:
    """Return a catalogue that has a restored match's bot. ``against`` must be that bot."""
    if all(match.bots):
        raise RecordError("Two bots played this match, so it can only be replayed.")
    opponent = opponent_in(match)
    if against is None and not catalogue.has_bot(opponent):
        if opponent.startswith(FILE_PREFIX):
            raise RecordError(
                f"Its opponent was the file {opponent.removeprefix(FILE_PREFIX)}, and a record "
                "never runs a file. Name it again, with --against FILE."
            )
        if opponent.startswith(OWN_PREFIX):
            raise RecordError(
                f"Its opponent was a program's own bot, {opponent.removeprefix(OWN_PREFIX)}. "
                "Give it again, with against=."
            )
    try:
        if against not in (None, opponent):
            catalogue, name = with_opponent(catalogue, against, match.game)
            if (name or HUMAN) != opponent:
                raise RecordError(f"Its opponent is {opponent}, not {name or HUMAN}.")
        # A record may spell the bot's name with different capitals.
        first, second = (bot and catalogue.named_bot(bot, match.game).name for bot in match.bots)
    except InvalidArgument as error:
        raise RecordError(str(error)) from None
    match.bots = first, second
    return catalogue


def people_in(match: Match) -> tuple[int, ...]:
    """Return the seats that are not played by bots."""
    return tuple(seat for seat, bot in enumerate(match.bots) if bot is None)


def seat_names(bots: Sequence[str | None], given: tuple[str, str] = ("", "")) -> tuple[str, str]:
    """Return two different names for the seats, with defaults in place of empty ones."""
    defaults = ["Computer" if bot else "Player" for bot in bots]
    if not any(bots):
        defaults = ["Player 1", "Player 2"]
    first = one_line(given[0]) or defaults[0]
    second = one_line(given[1]) or defaults[1]
    if fold(first) == fold(second):
        second += " 2"
    return first, second
