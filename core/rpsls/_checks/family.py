"""Checks that a family's default bot, adviser, ``score`` and encoding all work."""

from collections.abc import Iterator, Sequence
from math import isfinite
from numbers import Real
from typing import Any

from rpsls._checks.games import BrokenPromise, defined_at, raised_at, trial_rounds
from rpsls._engine.chance import Chance
from rpsls._engine.errors import RpslsError
from rpsls._engine.game import SEATS, AnyGame
from rpsls._engine.text import quoted
from rpsls._match.match import Match
from rpsls._plugins.catalogue import Catalogue
from rpsls._plugins.hooks import Encoding, Family

_MATCHES = 4
_MAX_MOVES = 300
_HISTORIES = (1, 3)
_SCORE_PROMISE = "score must give a number for every match, even one that is forfeited"
_BOUNDS_PROMISE = "An encoding must write only numbers from 0 to 1, within its size"


def broken_family_promises(game: AnyGame, catalogue: Catalogue) -> list[BrokenPromise]:
    family = catalogue.families.get(game.source.family)
    if family is None:
        return []
    results = [
        missing_default_bot(game, catalogue),
        _missing_bot("A presenter's adviser", catalogue.presenter(game).adviser, game, catalogue),
        _broken_score(family, game),
        _broken_encoding(family, game),
    ]
    return [promise for promise in results if promise]


def missing_default_bot(game: AnyGame, catalogue: Catalogue) -> BrokenPromise | None:
    family = catalogue.families.get(game.source.family)
    if family is None:
        return None
    return _missing_bot("A family's default_bot", family.default_bot, game, catalogue)


def _missing_bot(
    role: str, name: str | None, game: AnyGame, catalogue: Catalogue
) -> BrokenPromise | None:
    try:
        if name:
            catalogue.named_bot(name, game)
    except RpslsError as error:
        return BrokenPromise(f"{role} must be a bot that plays it", str(error).rstrip(".?"), "")
    return None


def _positions(game: AnyGame, seed: int) -> Iterator[Match]:
    """Play one match of random moves, and yield it at its start and after each move."""
    match = Match(game, seed=seed, rounds=trial_rounds(game))
    chance = Chance(seed)
    yield match
    for _ in range(_MAX_MOVES):
        if not match.waiting:
            return
        match.submit(match.waiting[0], chance.choice(match.moves(match.waiting[0])))
        yield match


def _ended_matches(game: AnyGame) -> Iterator[Match]:
    """Yield some matches that were played to the end, and one forfeited by each seat."""
    for seed in range(_MATCHES):
        *_, match = _positions(game, seed)
        if match.outcome:
            yield match
    for seat in SEATS:
        match = next(_positions(game, seat))
        if match.waiting:
            match.forfeit(seat)
            yield match


def _broken_score(family: Family, game: AnyGame) -> BrokenPromise | None:
    if family.score is None:
        return None
    for match in _ended_matches(game):
        assert match.outcome
        try:
            score: object = family.score(match.view(None), match.outcome)
        except Exception as error:
            detail = f"for {match.outcome} it raised {error!r}"
            return BrokenPromise(_SCORE_PROMISE, detail, raised_at(error))
        if not (isinstance(score, Real) and isfinite(score)):
            return BrokenPromise(
                _SCORE_PROMISE, f"it gave {quoted(score)}", defined_at(family, "score")
            )
    return None


def _broken_encoding(family: Family, game: AnyGame) -> BrokenPromise | None:
    if family.encoding is None:
        return None
    try:
        for seed in range(_MATCHES):
            encoding = family.encoding(game, _HISTORIES[seed % len(_HISTORIES)])
            if broken := _try_encoding(family, encoding, _positions(game, seed)):
                return broken
    except Exception as error:
        return BrokenPromise("An encoding must not fail", f"it raised {error!r}", raised_at(error))
    return None


def _try_encoding(
    family: Family, encoding: Encoding, positions: Iterator[Match]
) -> BrokenPromise | None:
    actions = set(encoding.actions)
    for match in positions:
        for seat in SEATS:
            moves = match.moves(seat)
            missing = [move for move in moves if move not in actions]
            if missing:
                promise = "An encoding's actions must include every legal move"
                detail = f"{quoted(missing[0])} is missing"
                return BrokenPromise(promise, detail, defined_at(family, "encoding"))
            if broken := _out_of_bounds(encoding, match.view(seat), moves):
                return broken
    return None


def _out_of_bounds(encoding: Encoding, view: object, moves: Sequence[Any]) -> BrokenPromise | None:
    try:
        import numpy as np
    except ImportError:
        # observe needs a numpy array, so nothing else can call it without numpy either.
        return None
    numbers = np.zeros(encoding.size, np.float32)
    try:
        encoding.observe(view, moves, numbers)
    except IndexError as error:
        return BrokenPromise(_BOUNDS_PROMISE, f"it raised {error!r}", raised_at(error))
    in_range = (numbers >= 0) & (numbers <= 1)
    if not in_range.all():
        index = np.flatnonzero(~in_range)[0]
        detail = f"it wrote {numbers[index]:g} at index {index}"
        return BrokenPromise(_BOUNDS_PROMISE, detail, defined_at(encoding, "observe"))
    return None
