"""Records: the JSON form of a match."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rpsls._engine.chance import derive_seed
from rpsls._engine.errors import FileError, InvalidArgument, RecordError
from rpsls._engine.files import decode, read_text
from rpsls._engine.game import Length, Outcome
from rpsls._engine.source import Source

#: Format 2 adds only the outcome's reason, so a match with none is written as format 1.
FORMAT = 2
MAX_RECORD_MEGABYTES = 200
_RECORD_MARKER = "rpsls match"


class EarlierPlayer(NamedTuple):
    """Someone who held a seat before it was handed on."""

    seat: int
    name: str
    #: How many moves the seat had made by then, and how many steps the match had taken.
    moves: int
    steps: int


class Record(NamedTuple):
    """Everything that is stored about a match. Its moves have not been checked yet."""

    ruleset: Mapping[str, Any]
    seed: int
    length: Length
    names: tuple[str, str]
    bots: tuple[str | None, str | None]
    #: Each seat's moves, or their text, in the order that it made them.
    moves: tuple[Sequence[Any], Sequence[Any]]
    outcome: Outcome | None
    #: Why a tournament stopped the match early, by seat.
    forfeits: tuple[tuple[int, str], ...] = ()
    #: For each seat, the indexes of the moves that the computer made for an absent person.
    stand_ins: Sequence[Sequence[int]] = ((), ())
    #: What a sitting or a tournament keeps beside the match, under its own key.
    extras: Mapping[str, Any] | None = None
    had_hints: bool = False
    earlier_players: Sequence[EarlierPlayer] = ()

    @property
    def key(self) -> int:
        """A number that every copy of this match has, however far it has got."""
        name = Source(self.ruleset).name
        return derive_seed(name, self.seed, str(self.length), *map(str, self.bots))

    def as_text(self) -> "Record":
        """Return the record with each move as its text."""
        # A long match repeats a few moves, so sharing their strings saves memory.
        shared: dict[str, str] = {}
        first, second = (
            [shared.setdefault(text, text) for text in map(str, moves)] for moves in self.moves
        )
        return self._replace(moves=(first, second))

    def to_json(self) -> str:
        seats = [
            {"name": name, "bot": bot} for name, bot in zip(self.names, self.bots, strict=True)
        ]
        fields: dict[str, object] = {
            "record": _RECORD_MARKER,
            "format": 2 if self.outcome and self.outcome.reason else 1,
            "seed": self.seed,
            "best_of": self.length.best_of,
            "rounds": self.length.rounds,
            "seats": seats,
            "outcome": _outcome_to_data(self.outcome),
            "ruleset": self.ruleset,
            "moves": self.as_text().moves,
        }
        if any(self.stand_ins):
            fields["stand_ins"] = self.stand_ins
        if self.had_hints:
            fields["hints"] = True
        if self.extras:
            fields.update(self.extras)
        if self.earlier_players:
            fields["earlier_players"] = [player._asdict() for player in self.earlier_players]
        try:
            # The JSON is kept to ASCII. That survives any encoding, and a single emoji would make
            # Python store the whole text at 4 bytes a character.
            lines = [f' "{key}": {json.dumps(value)}' for key, value in fields.items()]
        except (TypeError, ValueError) as error:
            raise RecordError(f"This match cannot be written as JSON: {error}.") from None
        return "{\n" + ",\n".join(lines) + "\n}\n"


def _outcome_to_data(outcome: Outcome | None) -> dict[str, object] | None:
    if outcome is None:
        return None
    data: dict[str, object] = {"winner": outcome.winner, "points": outcome.points}
    if outcome.reason:
        data["reason"] = outcome.reason
    return data


def read_record(path: Path) -> Record:
    """Read a record from a file, or raise a RecordError that names the file."""
    try:
        return parse_record(read_text(path, MAX_RECORD_MEGABYTES))
    except (FileError, RecordError) as error:
        raise RecordError(f"{path}: {error}") from None


def parse_record(text: str | bytes) -> Record:
    """Parse a record and check the types of its fields, or raise RecordError."""
    data = _parse_json(text)
    if not isinstance(data, dict) or data.get("record") != _RECORD_MARKER:
        raise RecordError("This is not a record of an rpsls match.")
    if _field(data, "format", int) > FORMAT:
        raise RecordError(
            f"This record needs a newer rpsls: this one reads record formats up to {FORMAT}. "
            "Upgrade rpsls."
        )
    if data["format"] < 1:
        raise _damaged("format")
    first_seat, second_seat = _pair(data, "seats", dict)
    first_moves, second_moves = _pair(data, "moves", list)
    if not all(type(move) is str for moves in (first_moves, second_moves) for move in moves):
        raise _damaged("moves")
    try:
        length = Length(_field(data, "best_of", int, None), _field(data, "rounds", int, None))
    except InvalidArgument as error:
        raise RecordError(f"The record is damaged. {error}") from None
    return Record(
        ruleset=_field(data, "ruleset", dict),
        seed=_field(data, "seed", int),
        length=length,
        names=(_field(first_seat, "name", str), _field(second_seat, "name", str)),
        bots=(_field(first_seat, "bot", str, None), _field(second_seat, "bot", str, None)),
        moves=(first_moves, second_moves),
        outcome=_parse_outcome(_field(data, "outcome", dict, None)),
        forfeits=_parse_forfeits(_field(data, "tournament", dict, None) or {"forfeits": []}),
        stand_ins=_parse_stand_ins(data),
        had_hints=data.get("hints") is True,
        earlier_players=_parse_earlier_players(data),
        extras={key: data[key] for key in ("sitting", "tournament") if key in data},
    )


def _parse_stand_ins(data: dict[str, Any]) -> Sequence[Sequence[int]]:
    if "stand_ins" not in data:
        return ((), ())
    stand_ins: list[list[int]] = _pair(data, "stand_ins", list)
    for indexes in stand_ins:
        if not all(type(index) is int for index in indexes):
            raise _damaged("stand_ins")
    return stand_ins


def _parse_earlier_players(data: dict[str, Any]) -> list[EarlierPlayer]:
    entries = _field(data, "earlier_players", list, None) or []
    if not all(isinstance(entry, dict) and entry.get("seat") in (0, 1) for entry in entries):
        raise _damaged("earlier_players")
    return [
        EarlierPlayer(
            seat=_field(entry, "seat", int),
            name=_field(entry, "name", str),
            moves=_field(entry, "moves", int),
            steps=_field(entry, "steps", int),
        )
        for entry in entries
    ]


def _parse_forfeits(data: dict[str, Any]) -> tuple[tuple[int, str], ...]:
    entries = _field(data, "forfeits", list)
    if not all(isinstance(entry, dict) and entry.get("seat") in (0, 1) for entry in entries):
        raise _damaged("forfeits")
    return tuple((_field(entry, "seat", int), _field(entry, "message", str)) for entry in entries)


def _parse_json(text: str | bytes) -> object:
    if not isinstance(text, str | bytes):
        raise RecordError(f"A record is JSON text, not {type(text).__name__}.")
    try:
        return json.loads(decode(text) if isinstance(text, bytes) else text.lstrip("\ufeff"))
    except json.JSONDecodeError as error:
        raise RecordError(
            "This is not a record, or it is damaged or cut short: "
            f"its JSON breaks at line {error.lineno}, column {error.colno}."
        ) from None
    except FileError as error:
        raise RecordError(str(error)) from None
    except (RecursionError, ValueError):
        raise RecordError(
            "The record is damaged: it nests too deep or has a huge number."
        ) from None


def _parse_outcome(data: dict[str, Any] | None) -> Outcome | None:
    if data is None:
        return None
    points = _field(data, "points", list, None)
    return Outcome(
        winner=_field(data, "winner", int, None),
        points=None if points is None else tuple(points),
        reason=_field(data, "reason", str, None),
    )


def _field(data: dict[str, Any], key: str, *kinds: type | None) -> Any:
    """Return the value, which must have one of these types. None allows it to be missing."""
    value = data.get(key)
    kind = None if value is None else type(value)
    if kind not in kinds:
        raise _damaged(key)
    return value


def _pair(data: dict[str, Any], key: str, kind: type) -> Any:
    pair = _field(data, key, list)
    if [type(item) for item in pair] != [kind, kind]:
        raise _damaged(key)
    return pair


def _damaged(key: str) -> RecordError:
    return RecordError(f'The record is damaged: its "{key}" is missing or has the wrong type.')
