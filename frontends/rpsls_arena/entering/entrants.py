"""Turns what the user typed into entrants: bots with unique names that can be sent to a worker."""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import Any

from rpsls._engine.errors import FileError, InvalidArgument, RpslsError
from rpsls._engine.files import read_bytes
from rpsls._engine.game import AnyGame
from rpsls._engine.text import counted, listed, one_line, quoted
from rpsls._plugins.bots import FILE_PREFIX, OWN_PREFIX, Opponent, makes_bots, spec_for
from rpsls._plugins.catalogue import Catalogue
from rpsls._plugins.hooks import BotSpec
from rpsls._plugins.paths import expanded
from rpsls_arena import FOREIGN_FORMATS, names_a_file
from rpsls_arena.entering.archives import Item, is_archive
from rpsls_arena.entering.bundle import (
    MAX_BOT_MEGABYTES,
    bundle,
    is_package,
    is_script,
    module_name,
    stem_of,
)
from rpsls_arena.entering.platforms import ROSTER, Layout, layout_of, renamed_neighbours
from rpsls_arena.entering.scripts import Script, may_be_a_runner
from rpsls_arena.entering.submissions import Submission, items_of, on_disk, unpack_submissions
from rpsls_arena.running.entrant import BUILT_IN, Entrant
from rpsls_arena.running.extras import pickle_function


def collect_entrants(
    competitors: Iterable[Opponent],
    against: Iterable[Opponent],
    game: AnyGame,
    catalogue: Catalogue,
) -> list[Entrant]:
    """Return every bot once, sorted by name, and marked as a competitor, an opponent or both."""
    entrants: dict[object, Entrant] = {}

    def add(arguments: Iterable[Opponent]) -> set[object]:
        keys = set()
        for argument in arguments:
            for entrant in _entrants_in(argument, game, catalogue):
                key: object = (entrant.path or entrant.name, entrant.function)
                if not isinstance(argument, str | os.PathLike):
                    key = id(argument)
                entrants[key] = min(entrants.get(key, entrant), entrant, key=_precedence)
                keys.add(key)
        return keys

    competing = add(competitors)
    in_field = add(against)
    marked = [
        replace(entrant, competes=key in competing, in_field=key in in_field)
        for key, entrant in entrants.items()
    ]
    return sorted(_with_unique_names(marked), key=lambda entrant: entrant.name)


def _precedence(entrant: Entrant) -> tuple[bool, bool, str]:
    """Of two entries for one file, prefer one given by itself, then one with a forced format."""
    return entrant.in_folder, not entrant.format, entrant.format or ""


def _entrants_in(argument: Opponent, game: AnyGame, catalogue: Catalogue) -> list[Entrant]:
    if isinstance(argument, BotSpec) or makes_bots(argument):
        spec = catalogue.opponent(argument, game)
        return [Entrant(spec.name.removeprefix(OWN_PREFIX), BUILT_IN, spec=spec)]
    if not isinstance(argument, str | os.PathLike):
        return [_from_function(argument)]
    if isinstance(argument, str) and _is_bot_name(argument, catalogue):
        group = [spec.name for spec in catalogue.all_bots() if spec.group == argument.casefold()]
        if not (group or catalogue.has_bot(argument)) and os.path.isfile(f"{argument}.py"):  # noqa: PTH113
            raise InvalidArgument(
                f"There is no bot named {quoted(argument)}. Did you mean {argument}.py?"
            )
        names = group or [argument]
        return [Entrant(catalogue.named_bot(name, game).name, BUILT_IN) for name in names]
    return _from_path(os.fspath(argument), game, catalogue)


def _from_function(bot: Any) -> Entrant:
    """Enter a function, a class or a bot object. Each match gets a copy, in its own process."""
    name = spec_for(bot).name.strip("<>")
    is_object = hasattr(bot, "choose") and not isinstance(bot, type)
    source = pickle_function(bot.choose if is_object else bot)
    import_path = [os.getcwd(), *filter(None, sys.path)]  # noqa: PTH109
    return Entrant(name, path=Path(f"{name}.py"), source=source, pickled=import_path)


def _is_bot_name(text: str, catalogue: Catalogue) -> bool:
    """A plain word is a path only if no bot has that name, and the path exists."""
    if names_a_file(text) or is_archive(text):
        return False
    is_known = text.casefold() in {spec.name.casefold() for spec in catalogue.bots()}
    return is_known or not os.path.exists(text)  # noqa: PTH110


def _from_path(text: str, game: AnyGame, catalogue: Catalogue) -> list[Entrant]:
    """Offer each file to the other plugins first, and read the rest as Python."""
    path = expanded(text).absolute()
    if path.is_file() and (entrant := _from_plugin(path, game, catalogue)):
        return [entrant]
    files = sorted(file for file in path.glob("*") if file.is_file())
    from_plugins = {}
    for file in files:
        if entrant := _from_plugin(file, game, catalogue):
            from_plugins[file] = entrant
    entrants = list(from_plugins.values())
    if not entrants or any(is_script(file.name) for file in files):
        entrants += [entrant for entrant in from_files(text) if entrant.path not in from_plugins]
    return entrants


def _from_plugin(path: Path, game: AnyGame, catalogue: Catalogue) -> Entrant | None:
    try:
        spec = catalogue.bot_from_file(str(path), game, in_tournament=True)
        if spec is None:
            return None
        # The file's bytes go into its digest, so that a resumed tournament notices an edit.
        source = bytes(read_bytes(path, MAX_BOT_MEGABYTES))
    except RpslsError as error:
        return Entrant(path.stem, path=path, problem=str(error))
    return Entrant(spec.name.removeprefix(FILE_PREFIX), "plugin", path, source=source, spec=spec)


def from_files(text: str) -> Iterator[Entrant]:
    """Read the Python bots that ``[FORMAT:]FILE[:FUNCTION]`` or ``[FORMAT:]FOLDER`` names."""
    forced, text = _split_format(text)
    location, function = _split_function(text)
    path = Path(os.path.abspath(expanded(location)))  # noqa: PTH100
    try:
        if path.is_dir() and is_package(path):
            yield _read(path / "__init__.py", forced, function, in_folder=False)
        elif path.is_dir() or (path.is_file() and is_archive(path.name)):
            entrants = _from_download(path, forced)
            if not entrants:
                raise InvalidArgument(
                    f"There are no bots in {text}. It has no .py files or notebooks."
                )
            yield from entrants
        elif path.is_file():
            entrant = _read(path, forced, function, in_folder=False)
            yield replace(entrant, notes=_renamed_helper_notes(path, entrant.source))
        else:
            raise FileError(f"There is no file or folder {location}.")
    except OSError as error:
        raise FileError(f"{text} cannot be read. {error.strerror}.") from None


def _renamed_helper_notes(path: Path, source: bytes) -> tuple[str, ...]:
    """Warn that one file from a class's download cannot find the helpers that it names."""
    copies = [
        f"{name} as {original}"
        for name, original in renamed_neighbours(path).items()
        if os.fsencode(stem_of(original)) in source and not (path.parent / original).exists()
    ]
    if not copies:
        return ()
    note = (
        f"{path.name} may need files that were renamed in the download. To run it by itself, "
        f"copy it to a new folder, and copy {listed(copies)}."
    )
    return (one_line(note),)


def _split_format(text: str) -> tuple[str | None, str]:
    prefix, colon, rest = text.partition(":")
    if colon and prefix in FOREIGN_FORMATS:
        return prefix, rest
    return None, text


def _split_function(text: str) -> tuple[str, str | None]:
    location, _, function = text.rpartition(":")
    if location and function.isidentifier() and not os.path.exists(text):  # noqa: PTH110
        return location, function
    return text, None


def _from_download(download: Path, forced: str | None) -> list[Entrant]:
    """Read the bots at the top of a folder or an archive, and those of the students in it."""
    with items_of(download) as items:
        layout = layout_of(items)
        top_level = _read_top_level(download, items, layout, forced)
        used = {name for entrant in top_level for name in entrant.helpers}
        students = _real_students(layout, top_level, used)
        submitted = _read_students(download, students, forced, beside_bots=bool(top_level))
    notes = _layout_notes(download, layout, list(students), used, is_class=bool(submitted))

    entrants = []
    duplicates = []
    for group in (top_level, *submitted):
        kept, dropped = _split_off_duplicates(group)
        entrants += kept
        duplicates += [file.path.relative_to(download).as_posix() for file in dropped if file.path]
    if duplicates:
        notes.append(f"Skipped files that only test, run or copy a bot: {listed(duplicates)}.")
    lines = tuple(map(one_line, notes))
    return [replace(entrant, notes=lines) for entrant in entrants]


def _real_students(
    layout: Layout, top_level: list[Entrant], used: set[str]
) -> dict[str, list[Item]]:
    """Leave out whatever looks like a student's work, but is part of a bot at the top level."""
    folders_of_bots = {name.partition("/")[0] for name in used}
    for entrant in top_level:
        if entrant.path and entrant.path.name == "__init__.py":
            folders_of_bots.add(entrant.name)
    return {
        student: files
        for student, files in layout.students.items()
        if student not in folders_of_bots and not _is_shared_data(student, files, used)
    }


def _is_shared_data(student: str, files: list[Item], used: set[str]) -> bool:
    """Return whether this "student" is just one zip or document that a top-level bot reads."""
    return len(files) == 1 and files[0].path in used and files[0].path.startswith(f"{student}.")


def _layout_notes(
    download: Path, layout: Layout, students: list[str], used: set[str], *, is_class: bool
) -> list[str]:
    """Say how the download was read, so that a teacher can see that nobody was lost."""
    notes = []
    unused = [item.path for item in layout.loose if not (is_script(item.path) or item.path in used)]
    unused += [item.path for item in layout.outside]
    if is_class:
        kind = "a folder or a zip for each student"
        if layout.platform:
            kind = f"a {layout.platform} download"
        notes.append(f"Read {download.name} as {kind}: {counted(len(students), 'student')}.")
        if parts_of_bots := [name for name in layout.students if name not in students]:
            notes.append(f"Treated as part of a bot, not as a student: {listed(parts_of_bots)}.")
    else:
        unused += students
    if ROSTER in unused and layout.platform == "Gradescope":
        unused.remove(ROSTER)
        notes.append(f"Looked up the students' names in {ROSTER}.")
    if layout.replaced:
        older = listed([item.path for item in layout.replaced])
        notes.append(f"Skipped earlier attempts, because only the last one counts: {older}.")
    if unused:
        note = f"Skipped what is neither a bot nor a student's work: {listed(unused)}."
        files = [PurePosixPath(item.path) for item in layout.loose if item.path in unused]
        if any(not file.suffix for file in files):
            note += " The name of a bot's file must end with .py."
        notes.append(note)
    return notes


def _read_top_level(
    download: Path, items: list[Item], layout: Layout, forced: str | None
) -> list[Entrant]:
    """Read the bots at the top of a download. They are unpacked together, to share helpers."""
    names = sorted({item.path for item in layout.loose if is_script(item.path)})
    if not names:
        return []
    entrants = []
    with on_disk(download, items) as (root, problems):
        top = root.joinpath(*layout.wrapper)
        files = [top / name for name in names]
        if not layout.platform:
            packages = filter(is_package, sorted(top.glob("*/")))
            files += [package / "__init__.py" for package in packages]
        for file in files:
            if file in problems:
                entrant = Entrant(module_name(file), in_folder=True, problem=problems[file])
            else:
                entrant = _read(file, forced, None, in_folder=True)
            entrants.append(replace(entrant, path=download / file.relative_to(root)))
    return entrants


def _read_students(
    download: Path, students: dict[str, list[Item]], forced: str | None, *, beside_bots: bool
) -> list[list[Entrant]]:
    """Return a list of entrants for each student.

    If there are bots at the top level too, the subfolders may be just tools or data. They count as
    students only if at least one of them holds a bot.
    """
    names = (file.parts[-1] for files in students.values() for file in files)
    if beside_bots and not any(is_script(name) or is_archive(name) for name in names):
        return []
    submitted = [
        _read_submission(download, submission, forced)
        for submission in unpack_submissions(download, students)
    ]
    if beside_bots and not any(map(_holds_a_bot, submitted)):
        return []
    return submitted


def _holds_a_bot(entrants: list[Entrant]) -> bool:
    scripts = (Script(entrant.path, entrant.source) for entrant in entrants if entrant.path)
    return any(script.may_be_a_bot and not script.is_test for script in scripts)


def _read_submission(download: Path, submission: Submission, forced: str | None) -> list[Entrant]:
    student, scratch, scripts, problem = submission
    if problem:
        return [Entrant(student, path=download / student, student=student, problem=problem)]
    return [
        replace(
            _read(script, forced, None, in_folder=True),
            path=download / student / script.relative_to(scratch),
            student=student,
        )
        for script in scripts
    ]


def _split_off_duplicates(entrants: list[Entrant]) -> tuple[list[Entrant], list[Entrant]]:
    """Return the files to enter, and those that would only enter one of the same bots again."""
    if len(entrants) < 2 or not any(map(_may_be_a_duplicate, entrants)):
        return list(entrants), []
    scripts = [(file, Script(file.path, file.source)) for file in entrants if file.path]
    bots = {script.module for _, script in scripts if script.may_be_a_bot and not script.is_test}
    kept = []
    dropped = []
    seen = set()
    for entrant, script in scripts:
        is_runner = _may_be_a_duplicate(entrant) and script.only_uses(bots)
        content = entrant.name, entrant.function, entrant.source, frozenset(entrant.helpers.items())
        is_copy = bool(entrant.student) and content in seen
        seen.add(content)
        if is_runner or is_copy:
            dropped.append(entrant)
        else:
            kept.append(entrant)
    return kept, dropped


def _may_be_a_duplicate(entrant: Entrant) -> bool:
    # At the top level, a file that only imports a bot may be someone's entry, so its name decides.
    return bool(entrant.student) or may_be_a_runner(entrant.name)


def _read(path: Path, forced: str | None, function: str | None, *, in_folder: bool) -> Entrant:
    entrant = Entrant(module_name(path), forced, path, function, in_folder)
    try:
        source, helpers = bundle(path)
    except FileError as error:
        return replace(entrant, problem=f"{path.name}: {error}")
    return replace(entrant, source=source, helpers=helpers)


def _with_unique_names(entrants: list[Entrant]) -> list[Entrant]:
    """Where names clash, add more of each file's path to its name until they differ."""
    depths = [0] * len(entrants)
    while True:
        names = [_name(entrant, depths[index], index) for index, entrant in enumerate(entrants)]
        counts = Counter(names)
        clashing = [
            index for index, name in enumerate(names) if counts[name] > 1 and entrants[index].path
        ]
        if not clashing:
            break
        for index in clashing:
            depths[index] += 1
    return [replace(entrant, name=name) for entrant, name in zip(entrants, names, strict=True)]


def _name(entrant: Entrant, depth: int, index: int) -> str:
    """Return the entrant's name, with the last ``depth`` folders of its path in front."""
    path = entrant.path
    if path is None:
        return entrant.name
    if entrant.pickled:
        # A function has no real path, so it gets a number.
        return f"{entrant.name}~{index + 1}" if depth else entrant.name
    folders = path.parent.parts[1:]
    if path.name == "__init__.py":
        # A package is already named after its own folder.
        folders = folders[:-1]
    if depth <= len(folders):
        name = "/".join([*folders[len(folders) - depth :], entrant.name])
    else:
        # The paths differ only in a suffix or in white space, which a name does not show.
        name = f"{entrant.name}~{sha256(os.fsencode(path)).hexdigest()[:6]}"
    if entrant.student and entrant.student not in name.split("/"):
        name = f"{entrant.student}/{name}"
    if entrant.function:
        name += f":{entrant.function}"
    return one_line(name)
