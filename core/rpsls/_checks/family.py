"""Checks that a family's default bot, adviser, ``score`` and encoding all work."""

from collections.abc import Iterator
from importlib.util import find_spec
from math import isfinite
from numbers import Real

from rpsls._checks.promises import BrokenPromise, defined_at, positions, promising
from rpsls._engine.errors import RpslsError
from rpsls._engine.game import SEATS, AnyGame
from rpsls._engine.text import quoted
from rpsls._match.match import Match
from rpsls._plugins.catalogue import Catalogue
from rpsls._plugins.hooks import Encoding

_MATCHES = 4
_MAX_MOVES = 300
_HISTORIES = (1, 3)
_SCORE = "score must give a number for every match, even one that is forfeited"
_BOUNDS = "An encoding must write only numbers from 0 to 1, within its size"


def try_family(game: AnyGame, catalogue: Catalogue) -> None:
    """Raise BrokenPromise for the first thing that the game's family does wrong."""
    family = catalogue.families.get(game.source.family)
    if family is None:
        return
    find_default_bot(game, catalogue)
    _find_bot("A presenter's adviser", catalogue.presenter(game).adviser, game, catalogue)
    if family.score:
        for match in _ended_matches(game):
            assert match.outcome
            with promising(_SCORE, f"for {match.outcome} "):
                score: object = family.score(match.view(None), match.outcome)
            if not (isinstance(score, Real) and isfinite(score)):
                raise BrokenPromise(_SCORE, f"it gave {quoted(score)}", defined_at(family, "score"))
    # observe needs a numpy array, so nothing else can call it without numpy either.
    if family.encoding and find_spec("numpy"):
        with promising("An encoding must not fail"):
            for seed in range(_MATCHES):
                encoding = family.encoding(game, _HISTORIES[seed % len(_HISTORIES)])
                _try_encoding(encoding, game, seed, defined_at(family, "encoding"))


def find_default_bot(game: AnyGame, catalogue: Catalogue) -> None:
    if family := catalogue.families.get(game.source.family):
        _find_bot("A family's default_bot", family.default_bot, game, catalogue)


def _find_bot(role: str, name: str | None, game: AnyGame, catalogue: Catalogue) -> None:
    try:
        if name:
            catalogue.named_bot(name, game)
    except RpslsError as error:
        detail = str(error).rstrip(".?")
        raise BrokenPromise(f"{role} must be a bot that plays it", detail) from None


def _ended_matches(game: AnyGame) -> Iterator[Match]:
    """Yield some matches that were played to the end, and one forfeited by each seat."""
    for seed in range(_MATCHES):
        *_, match = positions(game, seed, _MAX_MOVES)
        if match.outcome:
            yield match
    for seat in SEATS:
        match = next(positions(game, seat, _MAX_MOVES))
        if match.waiting:
            match.forfeit(seat)
            yield match


def _try_encoding(encoding: Encoding, game: AnyGame, seed: int, place: str) -> None:
    import numpy as np

    actions = set(encoding.actions)
    for match in positions(game, seed, _MAX_MOVES):
        for seat in SEATS:
            moves = match.moves(seat)
            if missing := [move for move in moves if move not in actions]:
                promise = "An encoding's actions must include every legal move"
                raise BrokenPromise(promise, f"{quoted(missing[0])} is missing", place)
            numbers = np.zeros(encoding.size, np.float32)
            with promising(_BOUNDS):
                encoding.observe(match.view(seat), moves, numbers)
            for index in np.flatnonzero(~((numbers >= 0) & (numbers <= 1))):
                detail = f"it wrote {numbers[index]:g} at index {index}"
                raise BrokenPromise(_BOUNDS, detail, defined_at(encoding, "observe"))
