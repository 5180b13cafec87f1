"""The games, bots and lengths that the host offers. A client can choose nothing else."""

from collections.abc import Sequence

from rpsls import Catalogue
from rpsls._engine.errors import WrongCall
from rpsls._engine.game import AnyGame, Length, PlayedInRounds
from rpsls._sitting.sitting import HUMAN
from rpsls_display.wording import USUAL_LENGTHS


class Menu:
    """The first game, with ``bot`` and ``length``, is what a new room starts with."""

    def __init__(
        self,
        catalogue: Catalogue,
        games: Sequence[AnyGame],
        bot: str = HUMAN,
        length: Length = USUAL_LENGTHS[0],
    ) -> None:
        if not games:
            raise WrongCall("The server needs at least one game to offer.")
        self.catalogue = catalogue
        self.games = games
        self.bot = catalogue._bot_spec(None, games[0]).name if bot == HUMAN else bot
        self.length = length
        self._lengths = list(dict.fromkeys([*USUAL_LENGTHS, length]))

    def bots(self, game: AnyGame) -> dict[str, str]:
        """Each bot's summary by its name, with the game's usual opponent first."""
        usual = self.catalogue._bot_spec(None, game)
        return {spec.name: spec.summary for spec in (usual, *self.catalogue.bots(game))}

    def lengths(self, game: AnyGame) -> list[Length]:
        return self._lengths if isinstance(game, PlayedInRounds) else [Length()]

    def choose(self, game: int, bot: str, length: int) -> tuple[AnyGame, str, Length]:
        """Games and lengths go by their place in the menu, so that no text is ever a path."""
        if game not in range(len(self.games)):
            raise WrongCall("The host does not offer that game.")
        chosen = self.games[game]
        if bot not in self.bots(chosen):
            raise WrongCall("The host does not offer that bot for this game.")
        if length not in range(len(self.lengths(chosen))):
            raise WrongCall("The host does not offer that length for this game.")
        return chosen, bot, self.lengths(chosen)[length]
