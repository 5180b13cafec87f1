"""The files in the user's data folder, and what each move adds to them."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from rpsls._engine.chance import derive_seed
from rpsls._engine.game import Length
from rpsls._match.match import Match
from rpsls._plugins.catalogue import Catalogue
from rpsls._plugins.loading import Warn
from rpsls._sitting.json_file import JsonFile
from rpsls._sitting.ladder import is_challenge
from rpsls._sitting.opponents import opponent_in, people_in
from rpsls._sitting.saving import SavedMatches
from rpsls._sitting.scores import WON, WON_WITH_HINTS, MoveResult, Scores, statistics_name
from rpsls.present import Line


class DataFolder:
    """The preferences, statistics and saved games in a folder. With None, it uses no files."""

    def __init__(self, folder: Path | None, warn: Warn) -> None:
        self._warn = warn
        self.preferences = JsonFile(folder / "preferences.json" if folder else None, warn)
        self.scores = Scores(JsonFile(folder / "scores.json" if folder else None, warn))
        self.matches = SavedMatches(folder / "matches") if folder else None
        self._name_of_game: Callable[[], str] = str
        self._log_length = 0
        self._is_new = True

    @property
    def game(self) -> str:
        """The name under which the current game's statistics are kept."""
        return self._name_of_game()

    def begin(self, match: Match, catalogue: Catalogue, log_length: int) -> None:
        """Start following a match that has become the current one."""
        self._name_of_game = cache(partial(statistics_name, match.game, catalogue))
        self._log_length = log_length
        self._is_new = not any(map(match.moves_made, people_in(match)))

    def save_move(self, match: Match, log: Sequence[Line], challenge: Length) -> None:
        """Save the match, and count the round or the match that the move has decided."""
        people = people_in(match)
        # A match in which only the computer has moved is not worth continuing.
        if self.matches is None or not (match.outcome or any(map(match.moves_made, people))):
            return
        self.matches.moved(match, self._warn)
        if len(people) == 1:
            self._update_statistics(match, people[0], log, challenge)

    def _update_statistics(
        self, match: Match, person: int, log: Sequence[Line], challenge: Length
    ) -> None:
        round_result = match_result = challenge_result = ""
        if len(log) > self._log_length and log[-1].tone in ("win", "lose", "tie"):
            round_result = log[-1].tone
        if match.outcome:
            match_result = _result_for(person, match.outcome.winner)
        if match_result == "win" and is_challenge(match.length, challenge):
            challenge_result = WON_WITH_HINTS if match.had_hints else WON
        if round_result or match_result or self._is_new:
            key = str(derive_seed(self.game, match.seed, str(match.length), *map(str, match.bots)))
            move = MoveResult(
                key, self._is_new, len(log), round_result, match_result, challenge_result
            )
            self.scores.add(self.game, opponent_in(match), move)
        self._log_length = len(log)
        self._is_new = False


def _result_for(seat: int, winner: int | None) -> str:
    if winner is None:
        return "tie"
    return "win" if winner == seat else "lose"
