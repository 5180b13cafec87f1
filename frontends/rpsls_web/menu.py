"""The games, bots and lengths that the host offers. A client can choose nothing else."""

from collections.abc import Sequence
from typing import Any

from rpsls import Catalogue, Game, Length
from rpsls_web.errors import BadSetting

AnyGame = Game[Any, Any, Any]
HUMAN = "human"
#: Starts the name of a bot from a file.
FILE_MARK = "file:"


class Menu:
    """The first game, with ``bot`` and ``length``, is what a new room starts with."""

    def __init__(
        self,
        catalogue: Catalogue,
        games: Sequence[AnyGame],
        bot: str = HUMAN,
        length: Length | None = None,
    ) -> None:
        if not games:
            raise BadSetting("The server needs at least one game to offer.")
        self.catalogue = catalogue
        self.games = games
        self.bot = catalogue.default_bot(games[0]) if bot == HUMAN else bot
        self.length = length or Length()

    def bots(self, game: AnyGame) -> dict[str, str]:
        """Each bot's summary by its name, with the game's usual opponent first."""
        summaries = {spec.name: spec.summary for spec in self.catalogue.bots(game)}
        return {self.catalogue.default_bot(game): ""} | summaries

    def lengths(self, game: AnyGame) -> dict[Length, str]:
        return self.catalogue.presenter(game).lengths(self.length)

    def choose(self, game: int, bot: str, length: int) -> tuple[AnyGame, str, Length]:
        """Games and lengths go by their place in the menu, so that no text is ever a path."""
        if game not in range(len(self.games)):
            raise BadSetting("The host does not offer that game.")
        chosen = self.games[game]
        if bot not in self.bots(chosen):
            raise BadSetting("The host does not offer that bot for this game.")
        if length not in range(len(self.lengths(chosen))):
            raise BadSetting("The host does not offer that length for this game.")
        return chosen, bot, list(self.lengths(chosen))[length]
