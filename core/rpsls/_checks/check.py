"""``rpsls.check``: a ruleset's errors and warnings, and what its family and plugins report."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from rpsls._checks.family import find_default_bot
from rpsls._checks.games import broken_promises
from rpsls._checks.promises import BrokenPromise
from rpsls._engine.errors import NotInstalled, Problem, RpslsError, RulesetError, UnbalancedRuleset
from rpsls._engine.game import AnyGame
from rpsls._engine.report import Report
from rpsls._engine.source import Source
from rpsls._engine.text import counted
from rpsls._plugins.catalogue import Catalogue, Loadable
from rpsls._plugins.loading import install_advice
from rpsls._plugins.paths import looks_like_path

_MAX_TRIAL_MOVES = 300
_FIGURES = ("balanced", "tie_chance", "best_mix", "never_play", "changes", "fewest")


def check(
    game: Loadable | AnyGame,
    catalogue: Catalogue | None = None,
    *,
    suggest: bool = False,
    transpose: bool = False,
) -> Report:
    """Check a ruleset for mistakes and for fairness, as the command ``rpsls check`` does.

    A bad ruleset, a missing file or an unknown name does not raise an error. It gives a report
    whose ``valid`` is false.

    >>> import rpsls
    >>> rpsls.check("classic").valid
    True
    >>> rpsls.check({"gestures": ["rock"]}).valid
    False

    Args:
        game: A game, or a name, path or dict that ``rpsls.load`` takes.
        catalogue: The plugins to use. The default is the installed ones.
        suggest: Also look for the fewest changes that would balance the game.
        transpose: Set this for a grid whose columns, rather than its rows, are the player's
            gestures.

    Raises:
        RpslsError: If the check needs a package that is not installed, or ``game`` is not a game,
            a name, a path or a dict.
    """
    catalogue = catalogue or Catalogue.for_game(game)
    try:
        loaded = catalogue.load(game, transpose=transpose)
        report = _report(loaded, catalogue)
    except NotInstalled:
        raise
    except RpslsError as error:
        report = _error_report(game, error)
        if not isinstance(error, UnbalancedRuleset):
            return report
        loaded = error.game
    return _with_suggestions(report, loaded, catalogue) if suggest else report


def _error_report(game: Loadable | AnyGame, error: RpslsError) -> Report:
    if isinstance(game, str | os.PathLike):
        name = os.fspath(game)
        if looks_like_path(name, ".toml") or os.path.isfile(name):  # noqa: PTH113
            name = Path(name).stem
        if not isinstance(error, RulesetError):
            error = RulesetError(os.fspath(game), [Problem(None, str(error))])
    elif isinstance(error, RulesetError):
        name = (Source(game) if isinstance(game, Mapping) else game.source).name
    else:
        raise error
    heading = f"{name} has {counted(len(error.problems), 'error')}."
    return Report(name, error.problems, lines=(heading, "", str(error)))


def _with_suggestions(report: Report, game: AnyGame, catalogue: Catalogue) -> Report:
    reports = catalogue.plugins.hook.rpsls_suggest(game=game)
    advice = install_advice("the solver")
    if not reports and advice:
        raise NotInstalled(f"No changes can be suggested.{advice}")
    changes = _combined(report.name, reports)
    errors = [problem.located(game.source.file) for problem in changes.errors]
    lines = [*changes.lines, *errors, *_warning_lines(changes.warnings, game.source)]
    if not lines:
        lines = ["There are no changes to suggest for this kind of game."]
    return replace(
        report,
        changes=changes.changes,
        fewest=changes.fewest,
        errors=report.errors + changes.errors,
        warnings=report.warnings + changes.warnings,
        lines=(*report.lines, "", *lines),
    )


def _report(game: AnyGame, catalogue: Catalogue) -> Report:
    """Report on a game that has loaded. Raises RulesetError if it cannot be played."""
    source = game.source
    broken = broken_promises(game, matches=1, max_moves=_MAX_TRIAL_MOVES)
    for promise in broken:
        if promise.fatal:
            raise source.error(f"A trial match failed in the game's own code. {promise}")
    try:
        find_default_bot(game, catalogue)
    except BrokenPromise as no_opponent:
        broken.append(no_opponent)
    combined = _combined(source.name, catalogue.plugins.hook.rpsls_report(game=game))
    warnings = (
        *source.warnings,
        *combined.warnings,
        *(Problem(None, str(promise)) for promise in broken),
    )
    sections = [
        [_heading(source, len(combined.errors), len(warnings))],
        [problem.located(source.file) for problem in combined.errors],
        f"{source.read_as} {source.command_hint}".strip().splitlines(),
        _warning_lines(warnings, source),
        combined.lines,
    ]
    advice = install_advice("the solver")
    if combined.balanced is None and advice:
        sections.append([f"Whether it is fair was not worked out.{advice}"])
    return replace(
        combined, warnings=warnings, lines=_paragraphs(sections), findings=combined.lines
    )


def _heading(source: Source, errors: int, warnings: int) -> str:
    name = source.name if source.title == source.name else f"{source.name} ({source.title})"
    if errors:
        return f"{name} has {counted(errors, 'error')}."
    if warnings:
        return f"{name} loads, with {counted(warnings, 'warning')}."
    return f"{name} is sound."


def _combined(name: str, reports: Sequence[Report]) -> Report:
    """Merge the reports' lines, errors and warnings. For each figure, the first given wins."""
    figures: dict[str, Any] = {}
    for report in reports:
        for key in _FIGURES:
            if figures.get(key) is None:
                figures[key] = getattr(report, key)
    return Report(
        name,
        errors=tuple(problem for report in reports for problem in report.errors),
        warnings=tuple(problem for report in reports for problem in report.warnings),
        lines=_paragraphs(report.lines for report in reports),
        **figures,
    )


def _paragraphs(sections: Iterable[Sequence[str]]) -> tuple[str, ...]:
    """Join the sections' lines, with a blank line between sections."""
    lines: list[str] = []
    for section in sections:
        if lines and section:
            lines.append("")
        lines += section
    return tuple(lines)


def _warning_lines(warnings: Iterable[Problem], source: Source) -> list[str]:
    return [f"Warning: {warning.located(source.file)}" for warning in warnings]
