"""Decides who can play, by loading each entrant's file once before the matches start."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from rpsls._engine.errors import InvalidArgument
from rpsls._engine.game import AnyGame, Length
from rpsls._engine.text import listed, one_line
from rpsls_arena.entering.bundle import mentions, module_name, with_files
from rpsls_arena.entering.mistakes import find_mistakes
from rpsls_arena.entering.sources import Holds, what_it_holds
from rpsls_arena.running.entrant import Entrant
from rpsls_arena.running.file_bot import BotLimits
from rpsls_arena.running.gesture_formats import gesture_names
from rpsls_arena.running.languages import PROGRAM_FORMATS, language_of
from rpsls_arena.running.loading import MISSING, Loaded, load_for_tournament, try_loading
from rpsls_arena.running.match import MatchSettings
from rpsls_arena.running.process import (
    NO_BOT,
    SEVERAL,
)
from rpsls_arena.running.workers import Workers
from rpsls_arena.scoring.results import Fault


class Admission(NamedTuple):
    """Who plays, who does not, and why."""

    admitted: list[Entrant]
    #: The fault of each entrant that did not load, with its traceback if it has one.
    left_out: dict[Fault, str]
    #: Everyone who competes, whether or not they loaded. Each student is here once.
    entries: list[Entrant]
    #: Messages for the user, such as which files were skipped.
    notes: list[str]


_Attempts = dict[str, tuple[Entrant, Loaded]]
_Loader = Callable[[list[Entrant]], Iterable[Loaded]]


def admit(entrants: Sequence[Entrant], settings: MatchSettings, workers: Workers) -> Admission:
    """Load every entrant, and sort them into those that play and those that do not."""

    def load(batch: list[Entrant]) -> Iterator[Loaded]:
        return workers.run(load_for_tournament, ((settings, entrant) for entrant in batch))

    notes = list(dict.fromkeys(note for entrant in entrants for note in entrant.notes))
    admission = Admission([], {}, [], notes)
    not_run = defaultdict(list)
    for name, (entrant, result) in sorted(_load_all(list(entrants), load).items()):
        if result.error_kind == NO_BOT and entrant.in_folder and not entrant.student:
            notes.append(f"Skipped: {result.message}.")
            continue
        entrant = _as_loaded(entrant, result, settings.game)
        if result.error_kind is None:
            admission.admitted.append(entrant)
        else:
            message = f"{name}: {result.message}" if entrant.student else result.message
            admission.left_out[Fault(name, "load", message)] = result.trace
        if result.error_kind == MISSING:
            not_run[entrant.missing].append(name)
        if entrant.competes:
            admission.entries.append(entrant)
    notes += (f"Install {what} to run {listed(names)}." for what, names in not_run.items())
    return admission


def admit_one(
    entrant: Entrant, game: AnyGame, length: Length, limits: BotLimits
) -> tuple[Entrant, str]:
    """Load a bot for a match outside a tournament. Return it, and why it cannot play, if so."""

    def load(batch: list[Entrant]) -> Iterator[Loaded]:
        return (try_loading(each, game, length, limits) for each in batch)

    attempts = _load_all([entrant], load).values()
    (entrant, result), *others = attempts
    if others:
        file, names = entrant.file, [str(each.function) for each, _ in attempts]
        raise InvalidArgument(
            f"{file} has several bots: {listed(names)}. Pick one, as in {file}:{names[0]}"
        )
    return _as_loaded(entrant, result, game), result.message


def _as_loaded(entrant: Entrant, result: Loaded, game: AnyGame) -> Entrant:
    """Add what loading has shown to an entrant."""
    tips = list(entrant.tips)
    if result.format == "rpsls" and not entrant.pickled:
        tips += find_mistakes(PurePath(entrant.file).name, entrant.source, gesture_names(game))
    used = mentions(entrant.file, entrant.source) if entrant.others else set()
    others = [
        other.file
        for other in entrant.others
        if PurePath(other.file).name not in used
        and (other.format in PROGRAM_FORMATS or what_it_holds(other.source) is Holds.OWN_BOT)
    ]
    if others:
        tips.append(
            f"Each student has one entry, the uppermost bot and then the latest. That is "
            f"{entrant.file}, and not {listed(others)}."
        )
    return replace(
        entrant,
        format=result.format,
        build=result.build,
        tips=tuple(map(one_line, tips)),
        missing=language_of(entrant.file).name if result.error_kind == MISSING else entrant.missing,
        others=(),
    )


def _load_all(entrants: list[Entrant], load: _Loader) -> _Attempts:
    """Load the entrants, and then whatever that shows must be loaded in their place."""
    attempts: _Attempts = {}
    while entrants:
        loaded = load([entrant for entrant in entrants if entrant.needs_a_process])
        results = {result.name: result for result in loaded}
        again = []
        helpers = []
        for entrant in entrants:
            result = results.get(entrant.name, Loaded(entrant.name, entrant.format))
            if result.error_kind == SEVERAL and not entrant.function:
                # The user may have entered one of the classes by its name as well.
                classes = _classes(entrant, result.message.split())
                again += [each for each in classes if each.student or each.name not in results]
                continue
            if result.error_kind != NO_BOT:
                attempts[entrant.name] = entrant, result
                continue
            # If none of a student's files is a bot, the likeliest one gives the reason.
            if not (entrant.student and entrant.name in attempts):
                attempts[entrant.name] = entrant, result
            if entrant.others:
                again.append(_next_file(entrant))
            elif entrant.in_folder and not entrant.student:
                helpers.append(entrant)
        entrants = [*again, *_share(helpers, attempts)]
    return attempts


def _classes(entrant: Entrant, names: list[str]) -> list[Entrant]:
    """Enter each class in a file. A student has one entry, which is the last."""
    if not entrant.student:
        return [replace(entrant, name=f"{entrant.name}:{name}", function=name) for name in names]
    *others, last = names
    tip = f"Each student has one entry. That is the last class, {last}, and not {listed(others)}."
    return [replace(entrant, function=last, tips=(tip,))]


def _next_file(entrant: Entrant) -> Entrant:
    """Put the student's next likeliest file in the place of one that is not a bot."""
    other, *others = entrant.others
    fields = ("format", "path", "file", "source", "helpers", "uses_numpy", "problem")
    return replace(entrant, **{key: getattr(other, key) for key in fields}, others=tuple(others))


def _share(helpers: list[Entrant], attempts: _Attempts) -> Iterator[Entrant]:
    """Give a folder's bots the files that were kept from them as bots, but are only helpers.

    It yields those that did not load, since they may do so now.
    """
    for name, (entrant, result) in attempts.items():
        files: dict[str, bytes] = {}
        for helper in helpers:
            assert helper.path
            package = f"{module_name(helper.path)}/" if helper.file == "__init__.py" else ""
            own = {helper.file: helper.source, **(helper.helpers if package else {})}
            folder = helper.path.parents[bool(package)]
            if entrant.path and entrant.in_folder and entrant.path.parent == folder:
                files |= {package + file: data for file, data in own.items()}
        if files.keys() - {entrant.file, *entrant.helpers}:
            attempts[name] = with_files(entrant, files), result
            if result.error_kind not in (None, NO_BOT):
                yield attempts[name][0]
