"""Checking a ruleset: all its errors, or else how fair it is."""

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from rpsls._engine.chance import Chance
from rpsls._engine.errors import Problem, RpslsError, RulesetError
from rpsls._engine.game import AnyGame, require_game
from rpsls._engine.match import Match
from rpsls._engine.text import counted
from rpsls._plugins.catalogue import Catalogue, installed, looks_like_path
from rpsls.gestures.ruleset import Ruleset

_MOST_REHEARSED_MOVES = 300


@dataclass(frozen=True)
class Report:
    """``str(report)`` says it in words. The balance is None unless it is a sound gesture game."""

    name: str
    errors: tuple[Problem, ...] = ()
    balanced: bool | None = None
    tie_chance: float | None = None
    best_mix: Mapping[str, float] | None = None
    never_play: tuple[str, ...] | None = None
    _words: str = field(default="", repr=False, compare=False)

    @property
    def valid(self) -> bool:
        return not self.errors

    def to_dict(self) -> dict[str, Any]:
        """What ``rpsls check --json`` prints."""
        return {
            "name": self.name,
            "valid": self.valid,
            "errors": [asdict(problem) for problem in self.errors],
            "balanced": self.balanced,
            "tie_chance": self.tie_chance,
            "best_mix": self.best_mix and dict(self.best_mix),
            "never_play": None if self.never_play is None else list(self.never_play),
        }

    def __str__(self) -> str:
        return self._words


def check(game: str | os.PathLike[str] | AnyGame, catalogue: Catalogue | None = None) -> Report:
    """Check a game, or the one with this name or path. A bad ruleset is a report, not an error."""
    if not isinstance(game, str | os.PathLike):
        require_game(game)
    given = os.fspath(game) if isinstance(game, str | os.PathLike) else game.source.name
    try:
        if isinstance(game, str | os.PathLike):
            return _sound((catalogue or installed()).load(game))
        return _sound(game)
    except RulesetError as error:
        refusal = error
    except RpslsError as error:
        refusal = RulesetError(given, [Problem(None, str(error))])
    name = Path(given).stem if looks_like_path(given, ".toml") else given
    words = f"{name} has {counted(len(refusal.problems), 'error')}.\n\n{refusal}"
    return Report(name, refusal.problems, _words=words)


def _sound(game: AnyGame) -> Report:
    source = game.source
    title = "" if source.title == source.name else f" ({source.title})"
    heading = f"{source.name}{title} is sound."
    if not isinstance(game, Ruleset):
        _rehearse(game)
        return Report(source.name, _words=heading)

    from rpsls.gestures.balance.analysis import balance_of
    from rpsls.gestures.balance.report import findings

    balance = balance_of(game)
    return Report(
        source.name,
        balanced=balance.even,
        tie_chance=float(balance.tie_chance),
        best_mix={
            g.name: float(share) for g, share in zip(game.gestures, balance.mix, strict=True)
        },
        never_play=tuple(gesture.name for gesture in balance.useless),
        _words="\n".join([heading, "", *findings(game, balance)]),
    )


def _rehearse(game: AnyGame) -> None:
    """Play at random for a while, which finds most slips in a plugin's own code."""
    chance = Chance(0)
    try:
        match = Match(game, seed=0)
        for _ in range(_MOST_REHEARSED_MOVES):
            for seat in (0, 1, None):
                str(match.view(seat))
            if match.outcome:
                return
            seat = match.waiting[0]
            match.submit(
                seat, game.read_move(match.view(seat), str(chance.choice(match.moves(seat))))
            )
    except Exception as error:
        raise game.source.error(
            f"A trial match failed in the game's own code: {error!r}"
        ) from error
