"""The player's statistics: how they have done against each opponent at each game."""

import json
from contextlib import suppress
from typing import NamedTuple

from rpsls._engine.errors import RulesetError
from rpsls._engine.game import AnyGame
from rpsls._engine.source import Source
from rpsls._engine.text import fold
from rpsls._plugins.catalogue import Catalogue
from rpsls._sitting.json_file import Data, JsonFile

WON = "won"
WON_WITH_HINTS = "won with hints"
#: Stored in place of the number of log lines counted, once the whole match has been counted.
_MATCH_ENDED = -1
_MAX_MATCHES_REMEMBERED = 500


class Score(NamedTuple):
    """The player's wins, losses and ties, in either matches or rounds. It is false if all are 0."""

    won: int = 0
    lost: int = 0
    tied: int = 0
    #: Wins since the last loss. A tie neither adds to it nor ends it.
    streak: int = 0
    best_streak: int = 0

    def plus(self, result: str) -> "Score":
        """Return the score after one more result: "win", "lose" or "tie"."""
        if result == "win":
            streak = self.streak + 1
            return Score(self.won + 1, self.lost, self.tied, streak, max(streak, self.best_streak))
        if result == "lose":
            return self._replace(lost=self.lost + 1, streak=0)
        return self._replace(tied=self.tied + 1)

    def __bool__(self) -> bool:
        return any(number != 0 for number in self)

    def __str__(self) -> str:
        return f"won {self.won}, lost {self.lost}, tied {self.tied}, best streak {self.best_streak}"


class Opponent(NamedTuple):
    """A bot, with the player's statistics against it. ``Memory.ladder`` returns these."""

    name: str
    summary: str
    matches: Score
    rounds: Score

    @property
    def beaten(self) -> bool:
        """Whether the player has ever won a match against it."""
        return self.matches.won > 0

    def __str__(self) -> str:
        """Describe the player's statistics against it."""
        scores = (("Matches", self.matches), ("Rounds", self.rounds))
        return " ".join(f"{unit}: {score}." for unit, score in scores if score)


class MoveResult(NamedTuple):
    """What a move decided. ``round`` and ``match`` are "win", "lose", "tie", or "" for nothing."""

    match_key: str
    #: A new match may have the same seed, and so the same key, as one that was already counted.
    starts_match: bool
    log_length: int
    round: str
    match: str
    #: WON, WON_WITH_HINTS, or empty.
    challenge: str


def statistics_name(game: AnyGame, catalogue: Catalogue) -> str:
    """Return the name under which the game's statistics are kept.

    A user's own file may have the same name as a listed game, and must not share its statistics.
    """
    name = game.source.name
    namesakes = catalogue.files_by_name().get(fold(name))
    with suppress(RulesetError):
        if namesakes and namesakes[0].source.file != game.source.file:
            listed_game = catalogue.read(namesakes[0].source)
            if _rules_of(listed_game.source) != _rules_of(game.source):
                return f"{name} (own file)"
    return name


def _rules_of(source: Source) -> str:
    # A new release may reword the background, and older saved games are still the same game.
    table = source.named_table
    rules = {key: value for key, value in table.items() if key not in ("background", "credit")}
    return json.dumps(rules, sort_keys=True, default=str)


class Scores:
    """The statistics file, scores.json."""

    def __init__(self, file: JsonFile) -> None:
        self._file = file

    def against(self, game: str, summaries: dict[str, str]) -> list[Opponent]:
        """Return the statistics against each bot in ``summaries``."""
        data = self._file.read()
        opponents = []
        for name, summary in summaries.items():
            matches = _stored_score(data, game, name, "matches")
            rounds = _stored_score(data, game, name, "rounds")
            opponents.append(Opponent(name, summary, matches, rounds))
        return opponents

    def challenge_result(self, game: str, opponent: str) -> str:
        """Return WON, WON_WITH_HINTS, or "" if no challenge has been won."""
        result = _nested_dict(self._file.read(), "games", game, opponent).get("challenge")
        return result if result in (WON, WON_WITH_HINTS) else ""

    def add(self, game: str, opponent: str, move: MoveResult) -> None:
        """Add the round or the match that a move decided."""

        def edit(data: Data) -> None:
            results = _claim_new_results(_nested_dict(data, "counted"), move)
            entry = _nested_dict(data, "games", game, opponent)
            for unit, result in results.items():
                entry[unit] = _stored_score(data, game, opponent, unit).plus(result)._asdict()
            if move.challenge and "matches" in results and entry.get("challenge") != WON:
                entry["challenge"] = move.challenge

        self._file.change(edit)

    def clear(self, game: str) -> None:
        self._file.change(lambda data: _nested_dict(data, "games").pop(game, None))


def _claim_new_results(ledger: Data, move: MoveResult) -> dict[str, str]:
    """Return the move's results that have not been counted yet, and mark them as counted.

    Another window, or a copy of the saved game, may have counted them already. So the ledger
    holds, for each recent match, how many lines of its log have been counted.
    """
    # Removing the entry and adding it again keeps the ledger in order of last use.
    counted = ledger.pop(move.match_key, 0)
    if move.starts_match or type(counted) is not int:
        counted = 0
    results = {}
    if counted != _MATCH_ENDED:
        if move.round and move.log_length > counted:
            results["rounds"] = move.round
        if move.match:
            results["matches"] = move.match
        counted = _MATCH_ENDED if move.match else max(counted, move.log_length)
    ledger[move.match_key] = counted
    for oldest in list(ledger)[:-_MAX_MATCHES_REMEMBERED]:
        del ledger[oldest]
    return results


def _nested_dict(data: Data, *keys: str) -> Data:
    """Return the dict at these keys, creating it if it is missing or is not a dict."""
    for key in keys:
        if not isinstance(data.get(key), dict):
            data[key] = {}
        data = data[key]
    return data


def _stored_score(data: Data, game: str, opponent: str, unit: str) -> Score:
    """Return a score from the file, treating anything missing or damaged as 0."""
    for key in ("games", game, opponent, unit):
        if not isinstance(data.get(key), dict):
            return Score()
        data = data[key]
    values = [data.get(field) for field in Score._fields]
    return Score(*(value if type(value) is int else 0 for value in values))
