"""Checks for a plugin's own tests. Public."""

import os

from rpsls._checks.check import Report, check
from rpsls._engine.game import AnyGame
from rpsls._plugins.catalogue import Catalogue

__all__ = ["assert_sound"]


def assert_sound(
    game: str | os.PathLike[str] | AnyGame,
    *,
    fair: bool = False,
    catalogue: Catalogue | None = None,
) -> Report:
    """Fail with the words of ``rpsls check`` if the ruleset has an error.

    With ``fair``, fail too if it is lopsided, or if any gesture is never worth playing.
    """
    __tracebackhide__ = True
    report = check(game, catalogue)
    if not report.valid:
        raise AssertionError(str(report))
    if fair and (report.balanced is False or report.never_play):
        raise AssertionError(f"{report.name} is not fair.\n\n{report}")
    return report
