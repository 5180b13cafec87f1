"""Checks that a game keeps its promises, by playing matches of random moves."""

import gc
import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from random import Random
from types import FunctionType, ModuleType
from typing import Any

from rpsls._checks.promises import BrokenPromise, defined_at, raised_at, snapshot, trial_rounds
from rpsls._engine.chance import Chance, derive_seed
from rpsls._engine.errors import IllegalMove
from rpsls._engine.game import SEATS, AnyGame, Length, Outcome
from rpsls._engine.source import Source
from rpsls._engine.text import quoted

_MAX_MOVES_READ_BACK = 60
#: Trying typos and searching a view are slow, so they are done at only one step in this many.
_SLOW_CHECK_INTERVAL = 25
_TYPOS = ("", " ", "no such move", "-1", "0", "99 99 99", "1.5", "²", "é🙂")
_OWN_DICE = (
    "A game must take all its randomness from the Chance that it is given, and not use its own "
    "dice, or no seed or record can repeat a match"
)
_IN_PLACE = "step must return a new state, and not change its state in place"


class _Unplayable(Exception):
    """Ends the trial, because the game cannot go on."""


def broken_promises(
    game: AnyGame, *, matches: int, max_moves: int, must_end: bool = False
) -> list[BrokenPromise]:
    """Play some matches, and return each promise that is broken, in the order found."""
    trial = _Trial(game, max_moves, must_end)
    rounds = trial_rounds(game)
    lengths = [Length(rounds=rounds), Length(best_of=3)] if rounds else [Length()]
    with suppress(_Unplayable):
        trial.check_rules()
        for seed in range(matches):
            trial.play(seed, lengths[seed % len(lengths)])
    return list(trial.broken.values())


class _Trial:
    """Plays a game by calling its methods directly, and collects the promises that it breaks."""

    def __init__(self, game: AnyGame, max_moves: int, must_end: bool) -> None:
        self._game = game
        self._max_moves = max_moves
        self._must_end = must_end
        self.broken: dict[str, BrokenPromise] = {}

    def check_rules(self) -> None:
        first = next((line for line in self._call("describe") if line != ""), None)
        if first is not None and not isinstance(first, str):
            self._note_broken(
                "describe", "describe must give lines of text", f"it gave {quoted(first)}"
            )

    def play(self, seed: int, length: Length) -> None:
        """Play a match and a twin with the same seed and moves, which must always look the same."""
        picks = Chance(seed)
        state = self._start(seed, length)
        twin = self._start(seed, length)
        last_method = "start_rounds" if length else "start"
        for number in range(self._max_moves):
            seen = self._observe(state)
            if seen != self._observe(twin):
                if _IN_PLACE not in self.broken:
                    detail = "two matches with the same seed and moves came out differently"
                    self._note_broken(last_method, _OWN_DICE, detail)
                return
            self._check_views(state, twin, length, number % _SLOW_CHECK_INTERVAL == 1)
            seats = self._seats_to_move(state)
            if not seats:
                return
            slow_checks = number % _SLOW_CHECK_INTERVAL == 0
            step_seed = derive_seed(seed, number)
            moves = {}
            for seat in seats:
                moves[seat] = picks.choice(self._checked_moves(state, seat, picks, slow_checks))
                if hasattr(self._game, "sample_state"):
                    self._check_sample(state, seat, step_seed)
            state = self._checked_step(state, seen, moves, step_seed)
            if _IN_PLACE in self.broken:
                twin = state
            else:
                twin = self._call_with_chance("step", twin, dict(moves), Chance(step_seed))
            last_method = "step"
        if self._must_end:
            detail = f"random play was still going after {self._max_moves:,} moves"
            self._note_broken("to_move", "Every match must end", detail)

    def _start(self, seed: int, length: Length) -> object:
        if length:
            return self._call_with_chance("start_rounds", Chance(seed), length)
        return self._call_with_chance("start", Chance(seed))

    def _seats_to_move(self, state: object) -> tuple[int, ...]:
        seats = self._call("to_move", state)
        if isinstance(seats, Iterable):
            seats = tuple(seats)
        outcome = self._call("outcome", state)
        if seats not in ((), (0,), (1,), (0, 1), (1, 0)):
            promise = "to_move must give a tuple of seats: (0,), (1,), (0, 1) or ()"
            self._note_broken("to_move", promise, f"it gave {quoted(seats)}", fatal=True)
        if seats and outcome is not None:
            promise = "outcome must be None until the match is over"
            self._note_broken(
                "outcome", promise, f"it gave {quoted(outcome)} with a seat still to move"
            )
        if not seats and not (isinstance(outcome, Outcome) and outcome.winner in (0, 1, None)):
            promise = "A match must end with an Outcome whose winner is 0, 1 or None"
            detail = f"nobody was to move, and outcome gave {quoted(outcome)}"
            self._note_broken("outcome", promise, detail, fatal=True)
        return tuple(seats)

    def _check_views(self, state: object, twin: object, length: Length, slow_checks: bool) -> None:
        for seat in (*SEATS, None):
            view = self._call("view", state, seat)
            if view != self._call("view", twin, seat):
                promise = "A view must compare by value, as a named tuple does"
                self._note_broken("view", promise, "two with the same contents are not equal")
            if length and not isinstance(getattr(view, "played", None), int):
                promise = "A view of a game of rounds must count them"
                self._note_broken("view", promise, "it has no whole number named played")
            if slow_checks and _holds_generator(view, self._game):
                promise = "A view must hold only what its seat may know"
                self._note_broken(
                    "view", promise, "it holds the Chance, which gives away every deal"
                )

    def _checked_moves(
        self, state: object, seat: int, picks: Chance, slow_checks: bool
    ) -> Sequence[Any]:
        """Return the seat's legal moves, after checking that ``read_move`` understands them."""
        moves = list(self._call("moves", state, seat))
        view = self._call("view", state, seat)
        if not moves:
            promise = "A seat that is to move must have a legal move"
            self._note_broken("moves", promise, f"seat {seat} had none", fatal=True)
        promise = "read_move must read each move's text, str(move), as that move"
        to_read = moves if len(moves) <= _MAX_MOVES_READ_BACK else [picks.choice(moves)]
        for move in to_read:
            parsed = self._call("read_move", view, str(move), promise=promise)
            if parsed != move:
                detail = f"it misread {quoted(str(move))} as {quoted(parsed)}"
                self._note_broken("read_move", promise, detail, fatal=parsed not in moves)
        if slow_checks:
            self._check_typos(view, str(picks.choice(moves)))
        return moves

    def _check_typos(self, view: object, move_text: str) -> None:
        for typo in _typos(move_text):
            try:
                self._game.read_move(view, typo)
            except IllegalMove:
                pass
            except Exception as error:
                promise = "read_move must raise IllegalMove for a typo, and nothing else"
                self._note_broken("read_move", promise, f"{quoted(typo)} raised {error!r}", error)

    def _check_sample(self, state: object, seat: int, seed: int) -> None:
        game = self._game
        view = self._call("view", state, seat)
        before = snapshot(view)
        sample = self._call_with_chance("sample_state", view, Chance(seed))
        try:
            sample_view = game.view(sample, seat)
            seats = game.to_move(sample)
            if snapshot(view) != before:
                detail = "it changed the view that it was given"
            elif sample_view != view:
                detail = (
                    f"seat {seat}'s view of the sample differs. Either the sample is wrong, or the "
                    "view holds a secret that the sample deals again"
                )
            elif seat not in seats:
                detail = f"seat {seat} is not to move in the sample"
            elif _texts(game.moves(sample, seat)) != _texts(game.moves(state, seat)):
                detail = f"seat {seat} has other legal moves in the sample"
            else:
                chance = Chance(seed)
                moves = {mover: chance.choice(game.moves(sample, mover)) for mover in seats}
                game.step(sample, moves, chance)
                return
        except Exception as error:
            detail = f"the game could not go on from the sample, and raised {error!r}"
        self._note_broken(
            "sample_state", "sample_state must give a state that fits its view", detail
        )

    def _checked_step(
        self, state: object, seen: object, moves: dict[int, Any], seed: int
    ) -> object:
        """Return the next state, after checking that the step can be repeated."""
        after = self._call_with_chance("step", state, dict(moves), Chance(seed))
        if _IN_PLACE in self.broken:
            return after
        if self._observe(state) != seen:
            self._note_broken("step", _IN_PLACE, "the old state looked different afterwards")
        elif self._observe(after) != self._observe(self._repeat_step(state, moves, seed)):
            # Either step changed a hidden part of the state, or it has its own randomness.
            # Stepping from fresh copies gives a single result only in the first case.
            copies = (deepcopy(state, {id(self._game): self._game}) for _ in range(20))
            results = {self._observe(self._repeat_step(copy, moves, seed)) for copy in copies}
            promise = _IN_PLACE if len(results) == 1 else _OWN_DICE
            self._note_broken(
                "step", promise, "the same step from the same state gave another result"
            )
        return after

    def _repeat_step(self, state: object, moves: dict[int, Any], seed: int) -> object:
        try:
            return self._game.step(state, dict(moves), Chance(seed))
        except Exception as error:
            detail = "a second step from the same state failed"
            self._note_broken("step", _IN_PLACE, detail, error)
            raise _Unplayable from None

    def _observe(self, state: object) -> tuple[str, ...]:
        """Return a snapshot of all that can be seen of a state: its views, and who moves."""
        views = [self._call("view", state, seat) for seat in (*SEATS, None)]
        try:
            shown = tuple(map(snapshot, views))
        except Exception as error:
            self._note_broken(
                "view", "str(view) must give the screen", repr(error), error, fatal=True
            )
        return *shown, repr(self._call("to_move", state))

    def _call_with_chance(self, method: str, *arguments: object) -> Any:
        """Call a method that takes a Chance, and check that it does not use ``random``."""
        before = random.getstate()
        result = self._call(method, *arguments)
        if random.getstate() != before:
            self._note_broken(method, _OWN_DICE, f"{method} uses the random module")
        return result

    def _call(self, method: str, *arguments: object, promise: str = "") -> Any:
        """Call one of the game's methods. Any exception ends the trial."""
        try:
            return getattr(self._game, method)(*arguments)
        except Exception as error:
            promise = promise or f"{method} must not fail in a match of legal moves"
            self._note_broken(method, promise, f"it raised {error!r}", error, fatal=True)

    def _note_broken(
        self,
        method: str,
        promise: str,
        detail: str,
        error: Exception | None = None,
        *,
        fatal: bool = False,
    ) -> None:
        place = (error and raised_at(error)) or defined_at(self._game, method)
        if fatal or promise not in self.broken:
            self.broken[promise] = BrokenPromise(promise, detail, place, fatal=fatal)
        if fatal:
            raise _Unplayable


def _texts(moves: Sequence[Any]) -> set[str]:
    return set(map(str, moves))


def _typos(text: str) -> Iterator[str]:
    yield from _TYPOS
    yield from (text[:-1], text[1:], f"{text}x", f"{text} {text}", text.partition(" ")[0])


def _holds_generator(value: object, game: object) -> bool:
    """Return whether the value refers to a random generator, which would reveal later deals."""
    pending = [value]
    seen = {id(game)}
    while pending:
        item = pending.pop()
        if isinstance(item, Chance | Random):
            return True
        if id(item) not in seen and not isinstance(item, type | ModuleType | FunctionType | Source):
            seen.add(id(item))
            pending += gc.get_referents(item)
    return False
