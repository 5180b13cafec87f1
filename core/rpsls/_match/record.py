"""Records: the JSON form of a match."""

import json
from collections.abc import Mapping, Sequence
from operator import itemgetter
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
_EARLIER_PLAYER = {"seat": range(2), "name": str, "moves": int, "steps": int}
_SHAPE = {
    "ruleset": dict,
    "seed": int,
    "best_of?": int,
    "rounds?": int,
    "seats": ({"name": str, "bot?": str},) * 2,
    "moves": ([str], [str]),
    "outcome?": {"winner?": int, "points?": list, "reason?": str},
    "stand_ins?": ([int], [int]),
    "earlier_players?": [_EARLIER_PLAYER],
    "tournament?": {"forfeits?": [{"seat": range(2), "message": str}]},
}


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
    earlier_players: Sequence[tuple[int, str, int, int]] = ()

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
            fields["earlier_players"] = [
                dict(zip(_EARLIER_PLAYER, player, strict=True)) for player in self.earlier_players
            ]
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
    check_shape(data, {"format": int})
    if data["format"] > FORMAT:
        raise RecordError(
            f"This record needs a newer rpsls: this one reads record formats up to {FORMAT}. "
            "Upgrade rpsls."
        )
    if data["format"] < 1:
        raise _damaged("format")
    check_shape(data, _SHAPE)
    try:
        length = Length(data.get("best_of"), data.get("rounds"))
    except InvalidArgument as error:
        raise RecordError(f"The record is damaged. {error}") from None
    first, second = data["seats"]
    if (outcome := data.get("outcome")) is not None:
        points = outcome.get("points")
        outcome = Outcome(outcome.get("winner"), points and tuple(points), outcome.get("reason"))
    forfeits = (data.get("tournament") or {}).get("forfeits") or ()
    return Record(
        ruleset=data["ruleset"],
        seed=data["seed"],
        length=length,
        names=(first["name"], second["name"]),
        bots=(first.get("bot"), second.get("bot")),
        moves=tuple(data["moves"]),
        outcome=outcome,
        forfeits=tuple((forfeit["seat"], forfeit["message"]) for forfeit in forfeits),
        stand_ins=data.get("stand_ins") or ((), ()),
        had_hints=data.get("hints") is True,
        earlier_players=[*map(itemgetter(*_EARLIER_PLAYER), data.get("earlier_players") or ())],
        extras={key: data[key] for key in ("sitting", "tournament") if key in data},
    )


def check_shape(value: Any, shape: Any, key: str = "") -> None:
    """Raise RecordError, naming the key, unless the JSON value has this shape.

    A shape is a type, or a range of integers. ``[shape]`` is a list of any length, and
    ``(shape, shape)`` is a list of two. A dict gives the shape for each key, and a key that ends in
    "?" may be missing or null.
    """
    if isinstance(shape, dict) and type(value) is dict:
        for name, inner in shape.items():
            found = value.get(name.rstrip("?"))
            if found is not None or not name.endswith("?"):
                check_shape(found, inner, name.rstrip("?"))
    elif isinstance(shape, list) and type(value) is list:
        for item in value:
            # A match may have millions of moves, so each is spared a call.
            if type(item) is not shape[0]:
                check_shape(item, shape[0], key)
    elif isinstance(shape, tuple) and type(value) is list and len(value) == len(shape):
        for item, inner in zip(value, shape, strict=True):
            check_shape(item, inner, key)
    elif isinstance(shape, range) and value in shape:
        check_shape(value, int, key)
    elif type(value) is not shape:
        raise _damaged(key)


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


def _damaged(key: str) -> RecordError:
    return RecordError(f'The record is damaged: its "{key}" is missing or has the wrong type.')
