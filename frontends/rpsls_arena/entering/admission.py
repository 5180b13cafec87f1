"""Decides who can play, by loading each entrant's file once before the matches start."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from rpsls._engine.chance import derive_seed
from rpsls._engine.game import AnyGame, Length
from rpsls._engine.text import counted, fold, listed, one_line
from rpsls_arena.entering.bundle import module_name
from rpsls_arena.running.entrant import Entrant
from rpsls_arena.running.file_bot import BotLimits, FileBot
from rpsls_arena.running.match import MatchSettings, run_with_retries
from rpsls_arena.running.process import NO_BOT, OUT_OF_TIME, SEVERAL, BotFailed
from rpsls_arena.running.workers import Workers
from rpsls_arena.scoring.results import Fault


class LoadResult(NamedTuple):
    """What happened when an entrant's file was loaded."""

    name: str
    format: str | None
    #: The kind of failure, as in ``BotFailed``. It is None if the file loaded.
    error_kind: str | None = None
    message: str = ""
    trace: str = ""


class Admission(NamedTuple):
    """Who plays, who does not, and why."""

    admitted: list[Entrant]
    #: The fault of each entrant that did not load, with its traceback if it has one.
    left_out: dict[Fault, str]
    #: Everyone who competes, whether or not they loaded.
    entries: list[Entrant]
    #: Messages for the user, such as which files were skipped.
    notes: list[str]


_Attempt = tuple[Entrant, LoadResult]


def admit(entrants: Sequence[Entrant], settings: MatchSettings, workers: Workers) -> Admission:
    """Load every entrant, and sort them into those that play and those that do not."""
    admitted = []
    left_out = {}
    entries = []
    notes = list(dict.fromkeys(note for entrant in entrants for note in entrant.notes))
    for entrant, result in _name_after_students(_load_all(entrants, settings, workers)):
        if result.error_kind is None:
            admitted.append(replace(entrant, format=result.format))
        elif result.error_kind == NO_BOT and entrant.in_folder and not entrant.student:
            notes.append(f"Skipped: {result.message}.")
            continue
        else:
            message = f"{entrant.name}: {result.message}" if entrant.student else result.message
            left_out[Fault(entrant.name, "load", message)] = result.trace
        if entrant.competes:
            entries.append(entrant)
    notes += map(one_line, _double_entry_notes(entries))
    admitted.sort(key=lambda entrant: entrant.name)
    return Admission(admitted, left_out, entries, notes)


def _double_entry_notes(entries: list[Entrant]) -> Iterator[str]:
    """Point out students who are entered more than once. The teacher must pick the bot."""
    names_by_student: dict[str, list[str]] = defaultdict(list)
    loose_files = []
    for entry in entries:
        if entry.student:
            names_by_student[entry.student].append(entry.name)
        elif entry.path and not entry.pickled:
            loose_files.append(entry.path)
    for student, names in sorted(names_by_student.items()):
        if len(names) > 1:
            yield (
                f"{student} has {counted(len(names), 'bot')}, and each is a separate entry: "
                f"{listed(names)}. To enter only one, remove the others from the unzipped download."
            )
        for file in dict.fromkeys(loose_files):
            if _is_named_after(module_name(file), student):
                yield (
                    f"{student} may be entered twice: in the download, and as {file.name}. If that "
                    "file is a fix, put it in place of the student's file in the unzipped download."
                )


def _is_named_after(stem: str, student: str) -> bool:
    """Return whether a file's name, such as ann_lee_fixed or AnnLee, holds the student's."""
    in_file = re.findall(r"[^\W_]+", fold(stem))
    in_name = re.findall(r"[^\W_]+", fold(student))
    return bool(in_name) and (set(in_name) <= set(in_file) or "".join(in_name) in in_file)


def try_loading(
    entrant: Entrant, game: AnyGame, length: Length, limits: BotLimits, seed: int = 0
) -> LoadResult:
    """Load the entrant's file in a process of its own, and end that process again."""
    if entrant.problem:
        return LoadResult(entrant.name, entrant.format, "load", entrant.problem)
    if not entrant.path:
        return LoadResult(entrant.name, entrant.format)
    hash_seed = derive_seed(seed, "hash")
    bot = FileBot(entrant, game, length, seat=0, seed=0, limits=limits, hash_seed=hash_seed)
    try:
        return LoadResult(entrant.name, bot.wait_until_ready())
    except BotFailed as error:
        return LoadResult(entrant.name, None, error.kind, str(error), "".join(bot.notes("trace")))
    finally:
        bot.close()


def _load_on_worker(settings: MatchSettings, entrant: Entrant) -> LoadResult:
    job = partial(
        try_loading, entrant, settings.game, settings.length, settings.limits, settings.seed
    )
    return run_with_retries(job, lambda result: result.error_kind in OUT_OF_TIME)


def _load_all(
    entrants: Sequence[Entrant], settings: MatchSettings, workers: Workers
) -> list[_Attempt]:
    """Load the entrants. A file with several bot classes becomes one entrant for each class."""
    calls = ((settings, entrant) for entrant in entrants if entrant.needs_a_process)
    results = {result.name: result for result in workers.run(_load_on_worker, calls)}
    attempts = []
    classes = []
    for entrant in entrants:
        result = results.get(entrant.name, LoadResult(entrant.name, entrant.format))
        if result.error_kind != SEVERAL or entrant.function:
            attempts.append((entrant, result))
            continue
        for class_name in result.message.split():
            name = f"{entrant.name}:{class_name}"
            # The user may have entered this class by name as well.
            if name not in results:
                classes.append(replace(entrant, name=name, function=class_name))
    if classes:
        attempts += _load_all(classes, settings, workers)
    return attempts


def _name_after_students(attempts: list[_Attempt]) -> Iterator[_Attempt]:
    """Drop each student's helper files. A student's only bot is named after the student."""
    taken = {entrant.name for entrant, _ in attempts}
    by_student: dict[str, list[_Attempt]] = defaultdict(list)
    for entrant, result in attempts:
        by_student[entrant.student].append((entrant, result))
    yield from by_student.pop("", [])
    for student, files in by_student.items():
        bots = [(entrant, result) for entrant, result in files if result.error_kind != NO_BOT]
        if not bots:
            # Keep one file, so that the student is listed with the reason.
            bots = files[:1]
        working = [entrant for entrant, result in bots if result.error_kind is None]
        for entrant, result in bots:
            is_only_bot = len(bots) == 1 or working == [entrant]
            if is_only_bot and student not in taken:
                yield replace(entrant, name=student), result
            else:
                yield entrant, result
