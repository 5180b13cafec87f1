"""How a player has done against each opponent at each game."""

from typing import Any, NamedTuple

from rpsls._sitting.json_file import Data, JsonFile


class Score(NamedTuple):
    won: int = 0
    lost: int = 0
    tied: int = 0
    #: Wins since the last loss. A tie neither adds to it nor ends it.
    streak: int = 0
    best_streak: int = 0

    def plus(self, result: str) -> "Score":
        if result == "win":
            streak = self.streak + 1
            return Score(self.won + 1, self.lost, self.tied, streak, max(streak, self.best_streak))
        if result == "lose":
            return self._replace(lost=self.lost + 1, streak=0)
        return self._replace(tied=self.tied + 1)

    def __bool__(self) -> bool:
        return any(self[:])

    def __str__(self) -> str:
        return f"won {self.won}, lost {self.lost}, tied {self.tied}, best streak {self.best_streak}"


class Opponent(NamedTuple):
    name: str
    summary: str
    matches: Score
    rounds: Score

    @property
    def beaten(self) -> bool:
        return self.matches.won > 0

    def __str__(self) -> str:
        """The player's record against it, in words."""
        scores = (("Matches", self.matches), ("Rounds", self.rounds))
        return " ".join(f"{unit}: {score}." for unit, score in scores if score)


class Scores:
    def __init__(self, file: JsonFile) -> None:
        self._file = file

    def against(self, game: str, summaries: dict[str, str]) -> list[Opponent]:
        data = self._file.read()
        return [
            Opponent(name, summary, *(_score(data, game, name, u) for u in ("matches", "rounds")))
            for name, summary in summaries.items()
        ]

    def add(self, game: str, opponent: str, results: dict[str, str]) -> None:
        """``results`` has a win, lose or tie for "matches", for "rounds" or for both."""

        def edit(data: Data) -> None:
            for unit, result in results.items():
                score = _score(data, game, opponent, unit).plus(result)
                _branch(data, "games", game, opponent)[unit] = score._asdict()

        self._file.change(edit)

    def clear(self, game: str) -> None:
        self._file.change(lambda data: _branch(data, "games").pop(game, None))


def _branch(data: Data, *keys: str) -> Data:
    for key in keys:
        if not isinstance(data.get(key), dict):
            data[key] = {}
        data = data[key]
    return data


def _score(data: Any, *keys: str) -> Score:
    for key in ("games", *keys):
        data = data.get(key) if isinstance(data.get(key), dict) else {}
    return Score(*(n if type(n) is int else 0 for n in map(data.get, Score._fields)))
