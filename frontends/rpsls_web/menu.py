"""The games, bots and lengths that the host offers. A client can choose nothing else."""

from collections.abc import Sequence
from typing import Any

from rpsls import Catalogue, Game, Length
from rpsls.present import Presenter
from rpsls_web.clock import STANDARD_SECONDS, validate_seconds
from rpsls_web.errors import BadSetting

AnyGame = Game[Any, Any, Any]
HUMAN = "human"
#: The name of a bot that was loaded from a file starts with this.
FILE_BOT_PREFIX = "file:"


class Menu:
    """A new room starts with the first game, and with ``bot``, ``length`` and ``clock``."""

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
        self.catalogue = catalogue
        self.games = games
        self.bot = catalogue.default_bot(games[0]) if bot == HUMAN else bot
        self.length = length or Length()
        self.clock = validate_seconds(clock)
        self.clocks = sorted({*STANDARD_SECONDS, clock})
        #: The games on offer, and then those that only a stored room still plays.
        self._known = list(games)
        self._presenters: dict[int, Presenter] = {}

    def number_of(self, game: AnyGame) -> int:
        # A restored room has its own copy of its game.
        return self._known.index(self.game_with(game.source.named_table))

    def presenter(self, number: int) -> Presenter | None:
        if number < len(self._known) and number not in self._presenters:
            self._presenters[number] = self.catalogue.presenter(self._known[number])
        return self._presenters.get(number)

    def game_with(self, ruleset: dict[str, Any]) -> AnyGame:
        """Return the game that has this ruleset, loading it only if no known game does."""
        for game in self._known:
            if game.source.named_table == ruleset:
                return game
        self._known.append(self.catalogue.load(ruleset))
        return self._known[-1]

    def bots(self, game: AnyGame) -> dict[str, str]:
        """Return each bot's summary by its name, with the game's default bot first."""
        summaries = {spec.name: spec.summary for spec in self.catalogue.bots(game)}
        return {self.catalogue.default_bot(game): ""} | summaries

    def lengths(self, game: AnyGame) -> dict[Length, str]:
        return self.catalogue.presenter(game).lengths(self.length)

    def choose(self, game_index: int, bot: str, length_index: int) -> tuple[AnyGame, Length]:
        """Check that a client's choice is on the menu, and return its game and length.

        A client chooses a game by its index, so that it can never make the server open a path.
        """
        if not 0 <= game_index < len(self.games):
            raise BadSetting("The host does not offer that game.")
        game = self.games[game_index]
        if bot not in self.bots(game):
            raise BadSetting("The host does not offer that bot for this game.")
        lengths = list(self.lengths(game))
        if not 0 <= length_index < len(lengths):
            raise BadSetting("The host does not offer that length for this game.")
        return game, lengths[length_index]
