"""What a sitting carries from one match to the next, and its stored form."""

from dataclasses import asdict
from typing import Any, NamedTuple

from rpsls._engine.errors import RecordError
from rpsls._engine.game import AnyGame, Length
from rpsls._engine.source import Source
from rpsls._match.match import Match
from rpsls._match.record import check_shape
from rpsls._sitting.opponents import opponent_in, people_in
from rpsls._sitting.totals import Totals

_NAMES_KEYS = {1: "names_against_bot", 2: "names"}
_SHAPE = {
    "secret?": str,
    "names?": (str, str),
    "names_against_bot?": (str, str),
    "launch?": {"against": str, "ruleset?": dict},
}


class Launch(NamedTuple):
    """The sitting's first game, opponent and length, which ``reset`` goes back to."""

    #: A stored ruleset stays a Source until it is needed.
    game: AnyGame | Source
    against: str
    length: Length

    @classmethod
    def of(cls, match: Match) -> "Launch":
        return cls(match.game, opponent_in(match), match.length)


class Setup:
    """The launch, the players' names and the running totals, which outlast each match."""

    def __init__(self, launch: Launch) -> None:
        self.launch = launch
        #: By the number of people, the names that the last such match had when it was left. An
        #: empty one stands for the usual name.
        self.names = {1: ("", ""), 2: ("", "")}
        #: Mixed into each new seed, so that players cannot work it out from the one before.
        self.secret = ""
        self.clear_totals()

    def clear_totals(self) -> None:
        #: Keyed by the number of people, since matches against the computer are counted apart.
        self.totals = {1: Totals(), 2: Totals()}

    def keep_names(self, match: Match) -> None:
        # A record may have the bot in seat 0, but in later matches the person sits there.
        self.names[len(people_in(match))] = match.names[::-1] if match.bots[0] else match.names

    def totals_for(self, match: Match) -> Totals:
        return self.totals[len(people_in(match))]

    def to_data(self, match: Match) -> dict[str, Any]:
        """Return the data to store under the ``sitting`` key of the match's record."""
        game, against, length = self.launch
        launch: dict[str, Any] = {"against": against, **asdict(length)}
        ruleset = (game if isinstance(game, Source) else game.source).named_table
        if ruleset != match.game.source.named_table:
            launch["ruleset"] = ruleset
        data: dict[str, Any] = {"secret": self.secret, "launch": launch}
        for people, totals in self.totals.items():
            data[_NAMES_KEYS[people]] = self.names[people]
            data[_totals_key(people, match)] = totals.to_data()
        return data

    @classmethod
    def from_data(cls, data: Any, match: Match) -> "Setup":
        """Read what ``to_data`` returned. Without a ``launch``, the match itself is the launch."""
        check_shape(data, _SHAPE, "sitting")
        setup = cls(Launch.of(match))
        setup.secret = data.get("secret") or ""
        for people, key in _NAMES_KEYS.items():
            first, second = data.get(key) or ("", "")
            setup.names[people] = first, second
            setup.totals[people] = Totals(data.get(_totals_key(people, match)))
        if launch := data.get("launch"):
            game = Source(launch["ruleset"]) if launch.get("ruleset") else match.game
            try:
                length = Length(launch.get("best_of"), launch.get("rounds"))
            except ValueError:
                raise RecordError('The record is damaged: its "sitting" is not valid.') from None
            setup.launch = Launch(game, launch["against"], length)
        return setup


def _totals_key(people: int, match: Match) -> str:
    return "totals" if people == len(people_in(match)) else "other_totals"
