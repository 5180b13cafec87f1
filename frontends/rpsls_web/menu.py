"""The games, bots and lengths that the host offers. A client can choose nothing else."""

from collections.abc import Sequence
from typing import Any

from rpsls import Catalogue, Game, Length
from rpsls_web.errors import BadSetting

AnyGame = Game[Any, Any, Any]
HUMAN = "human"
#: The name of a bot that was loaded from a file starts with this.
FILE_BOT_PREFIX = "file:"
_STANDARD_CLOCKS = (0, 10, 30, 60, 120)
_MAX_CLOCK = 86_400


class Menu:
    """A new room starts with ``first_game``, ``bot``, ``length`` and ``clock``.

    A client chooses by the words that it was shown. So it can never make the server open a path,
    and a choice means the same to a server that has since been started with another menu.
    """

    def __init__(
        self,
        catalogue: Catalogue,
        games: Sequence[AnyGame],
        bot: str = HUMAN,
        length: Length | None = None,
        clock: int = 0,
    ) -> None:
        if not games:
            raise BadSetting("The server needs at least one game to offer.")
        if type(clock) is not int or not 0 <= clock <= _MAX_CLOCK:
            raise BadSetting(
                f"The clock must be from 1 to {_MAX_CLOCK:,} seconds, or 0 for no limit."
            )
        # A stored room that plays one of these games then gets the game itself, with its pictures.
        self.catalogue = catalogue.with_more([], games=games)
        self.first_game = games[0]
        self.bot = catalogue.default_bot(games[0]) if bot == HUMAN else bot
        self.length = length or Length()
        self.clock = clock
        self.clocks = sorted({*_STANDARD_CLOCKS, clock})
        self.games: dict[str, AnyGame] = {}
        for game in games:
            title = game.source.title
            while title in self.games:
                title += " (another)"
            self.games[title] = game

    def title_of(self, game: AnyGame) -> str | None:
        """Return the game's title in the menu. A restored room may play one that is not there."""
        return next((title for title, offered in self.games.items() if offered is game), None)

    def has_bot(self, name: str, game: AnyGame) -> bool:
        """Whether the server has this bot for the game, even if menus do not list it."""
        spec = self.catalogue.find_bot(name, game.source.family)
        return spec is not None and not spec.why_unable(game)

    def bots(self, game: AnyGame) -> dict[str, str]:
        """Return each bot's summary by its name, with the game's default bot first."""
        summaries = {self.catalogue.default_bot(game): ""}
        if self.has_bot(self.bot, game):
            summaries[self.bot] = ""
        return summaries | {spec.name: spec.summary for spec in self.catalogue.bots(game)}

    def lengths(self, game: AnyGame) -> dict[str, Length]:
        labels = self.catalogue.presenter(game).lengths(self.length)
        return {label: length for length, label in labels.items()}

    def choose(self, title: str, bot: str, length: str) -> tuple[AnyGame, Length]:
        """Check that a client's choice is on the menu, and return its game and length."""
        game = self.games.get(title)
        if game is None or bot not in self.bots(game) or length not in self.lengths(game):
            raise BadSetting("The host does not offer that game with that bot and that length.")
        return game, self.lengths(game)[length]
