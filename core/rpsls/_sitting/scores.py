"""The player's statistics: how they have done against each opponent at each game."""

import json
from collections.abc import Container, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from rpsls._engine.chance import derive_seed
from rpsls._engine.errors import RulesetError
from rpsls._engine.game import Length
from rpsls._engine.source import Source, without_cosmetics
from rpsls._engine.text import fold
from rpsls._match.match import Match
from rpsls._plugins.catalogue import Catalogue
from rpsls._sitting.json_file import Data, JsonFile
from rpsls._sitting.ladder import is_challenge
from rpsls._sitting.ledger import Ledger
from rpsls._sitting.opponents import opponent_in, people_in
from rpsls.present import Line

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
    #: WON or WON_WITH_HINTS, once the player has won a challenge.
    challenge: str | None

    @property
    def beaten(self) -> bool:
        """Whether the player has ever won a match against it."""
        return self.matches.won > 0

    def __str__(self) -> str:
        """Describe the player's statistics against it."""
        scores = (("Matches", self.matches), ("Rounds", self.rounds))
        return " ".join(f"{unit}: {score}." for unit, score in scores if score)


class Scores:
    """The player's statistics at one match's game, and the counting of that match."""

    def __init__(self, file: JsonFile, match: Match, catalogue: Catalogue, lines: int) -> None:
        self._file = file
        self._match = match
        self._catalogue = catalogue
        #: How many lines of the match's log have been looked at.
        self._lines = lines
        #: A new match may have the same seed, and so the same key, as one that was counted before.
        self._is_new = not any(map(match.moves_made, people_in(match)))

    def against(self, offered: Container[str]) -> list[Opponent]:
        """Return the statistics against each bot that is offered or has some, easiest first."""
        game = self._game(self._file.read())
        bots = self._catalogue.bots_for(self._match.game)
        specs = [spec for spec in bots if spec.name in offered or spec.name in game]
        opponents = []
        for spec in sorted(specs, key=lambda spec: spec.strength):
            entry = _nested_dict(game, spec.name)
            scores = _score(entry, "matches"), _score(entry, "rounds")
            opponents.append(Opponent(spec.name, spec.summary, *scores, entry.get("challenge")))
        return opponents

    def clear(self) -> None:
        self._file.change(lambda data: self._game(data).clear())

    def count(self, log: Sequence[Line], challenge: Length) -> None:
        """Count the round or the match that the latest move against a bot has decided."""
        match = self._match
        lines, is_new = len(log), self._is_new
        results = {}
        if lines > self._lines and log[-1].tone in ("win", "lose", "tie"):
            results["rounds"] = log[-1].tone
        if outcome := match.outcome:
            won = outcome.winner in people_in(match)
            results["matches"] = "tie" if outcome.winner is None else "win" if won else "lose"
        climbs = results.get("matches") == "win" and is_challenge(match.length, challenge)
        key, opponent = str(match.record().key), opponent_in(match)
        self._lines, self._is_new = lines, False

        def edit(data: Data) -> None:
            # Another window, or a copy of the saved game, may have counted this already.
            ledger = Ledger(_nested_dict(data, "counted"))
            counted = ledger.take(key)
            if is_new:
                counted = 0
            has_ended = counted == _MATCH_ENDED
            ledger[key] = _MATCH_ENDED if has_ended or outcome else max(counted, lines)
            data["counted"] = ledger.latest(_MAX_MATCHES_REMEMBERED)
            entry = _nested_dict(self._game(data), opponent)
            for unit, result in results.items():
                if not has_ended and (unit == "matches" or lines > counted):
                    entry[unit] = _score(entry, unit).plus(result)._asdict()
            if climbs and not has_ended and entry.get("challenge") != WON:
                entry["challenge"] = WON_WITH_HINTS if match.had_hints else WON

        if results or is_new:
            self._file.change(edit)

    def _game(self, data: Data) -> Data:
        """Return the game's part of the data.

        Files in different places may have the same name. The first to be played keeps the
        statistics under that name, which is where earlier releases put them.
        """
        name, rules = self._name_and_rules
        if rules and _nested_dict(data, "rules").setdefault(name, rules) != rules:
            name = f"{name} {rules}"
        return _nested_dict(data, "games", name)

    @cached_property
    def _name_and_rules(self) -> tuple[str, str]:
        """The game's name and, unless it is the listed game of that name, a hash of its rules."""
        source = self._match.game.source
        rules = _hash_of_rules(source)
        namesakes = self._catalogue.files_by_name().get(fold(source.name))
        if not namesakes:
            return source.name, rules
        with suppress(RulesetError):
            if rules == _hash_of_rules(self._catalogue.read(namesakes[0].source).source):
                return source.name, ""
        return f"{source.name} (own file)", rules


def _hash_of_rules(source: Source) -> str:
    rules = without_cosmetics(source.named_table)
    return f"{derive_seed(json.dumps(rules, sort_keys=True, default=str)):x}"


def _nested_dict(data: Data, *keys: str) -> Data:
    """Return the dict at these keys, creating it if it is missing or is not a dict."""
    for key in keys:
        if not isinstance(data.get(key), dict):
            data[key] = {}
        data = data[key]
    return data


def _score(entry: Data, unit: str) -> Score:
    """Return a score from the file, treating anything missing or damaged as 0."""
    values = map(_nested_dict(entry, unit).get, Score._fields)
    return Score(*(value if type(value) is int else 0 for value in values))
