"""Finds the bots in a folder or an archive, whether it is a plain one or a class's download."""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path, PurePath

from rpsls._engine.errors import FileError
from rpsls._engine.text import counted, listed, one_line
from rpsls_arena.entering.archives import archive_stem, is_archive
from rpsls_arena.entering.bundle import (
    is_code,
    is_package,
    is_program,
    is_script,
    mentions,
    read_alone,
    read_bot,
    read_files,
    stem_of,
    with_files,
)
from rpsls_arena.entering.platforms import ROSTER, Layout, layout_of
from rpsls_arena.entering.sources import Holds, imported_by, what_it_holds
from rpsls_arena.entering.submissions import (
    MAX_FILES,
    Submission,
    items_of,
    on_disk,
    unpack_submissions,
)
from rpsls_arena.running.entrant import Entrant
from rpsls_arena.running.languages import LANGUAGES, NOT_RUN, PROGRAM_FORMATS

_TEST = re.compile(r"(?i:tests?|test_.*|.*[_.](tests?|spec)|conftest|setup)|Test[A-Z].*|.*Tests?")
_OTHER_LANGUAGES = (
    ".cs",
    ".dart",
    ".go",
    ".hs",
    ".jl",
    ".kt",
    ".lisp",
    ".r",
    ".rs",
    ".scala",
    ".swift",
    ".ts",
)
_MAX_BOTS_OF_A_STUDENT = 30
#: The name of a folder of earlier versions.
_OLD = "old"


def read_download(download: Path, forced: str | None) -> list[Entrant]:
    """Read the bots at the top of a folder or an archive, and those of the students in it."""
    with items_of(download) as items:
        layout = layout_of(items)
        inside = [item for item in items if item.parts[: len(layout.wrapper)] == layout.wrapper]
        # Only a bot at the top needs any of it on the disk, and never a platform's students.
        if layout.platform or not (layout.loose or any("__init__.py" in i.parts for i in inside)):
            inside = [item._replace(parts=layout.wrapper + item.parts) for item in layout.loose]
        with on_disk(download, inside) as (root, problems):
            top = _Top(root.joinpath(*layout.wrapper), layout, forced)
            students = _read_students(download, layout, top, forced)
            if any(map(_is_python_bot, top.bots + students)):
                top.bots = [bot for bot in top.bots if bot.format not in PROGRAM_FORMATS]
            theirs = {file.open for bot in students for file in layout.students[bot.student]}
            files = [root / item.path for item in inside if item.open and item.open not in theirs]
            entrants = [
                replace(
                    bot,
                    path=download.joinpath(bot.path.relative_to(root)),
                    problem=problems.get(bot.path, bot.problem),
                )
                for bot in top.with_shared_files(
                    [file for file in files if file not in problems],
                    is_class=any(map(_is_student, students)),
                )
                if bot.path
            ]
    if top.bots:
        students = list(filter(_is_student, students))
    notes = tuple(map(one_line, _notes(download, layout, top, students)))
    return [replace(entrant, notes=notes) for entrant in entrants + students]


def read_one_submission(download: Path, forced: str | None) -> list[Entrant]:
    """Read a folder or an archive as the work of one student."""
    with items_of(download) as items:
        submissions = unpack_submissions(download, {archive_stem(download.name): items})
        return [_read_submission(download.parent, each, forced) for each in submissions]


class _Top:
    """The top of a download. Each bot here plays under its own name."""

    def __init__(self, folder: Path, layout: Layout, forced: str | None) -> None:
        self._folder = folder
        self._forced = forced
        self.packages = [] if layout.platform else sorted(filter(is_package, folder.glob("*/")))
        files = [folder / item.path for item in layout.loose]
        code = _read_code(folder, files + [path / "__init__.py" for path in self.packages], forced)
        #: The files that only test or run a bot.
        self.runners = [bot.file for bot in code if _is_runner(bot)]
        #: The files that may be bots. Some will turn out to be helpers when they are loaded.
        self.bots = [bot for bot in code if bot.file not in self.runners]

    @cached_property
    def mentioned(self) -> set[str]:
        """The names of the files and subfolders that the bots seem to use."""
        words = {word for bot in self.bots for word in mentions(bot.file, bot.source)}
        names = {part for word in words for part in re.split(r"[/\\]", word)}
        return names | set(map(stem_of, names))

    def with_shared_files(self, files: list[Path], *, is_class: bool) -> Iterator[Entrant]:
        """Yield the bots, each with those of the files that are no bot's own.

        Beside students' work, or if there is too much for all, each gets only what it mentions.
        """
        private = {self._folder / ROSTER, *(bot.path for bot in self.bots if _holds(bot))}
        shared = {
            file
            for file in files
            if file not in private and not any(map(file.is_relative_to, self.packages))
        }
        contents = None
        with suppress(FileError):
            if self.bots and not is_class and len(shared) <= MAX_FILES:
                contents = read_files(self._folder, sorted(shared))
        for bot in self.bots:
            assert bot.path
            if bot.path.parent in self.packages:
                yield read_alone(bot.path, self._forced, in_folder=True, only=set(files))
            elif contents is None:
                yield read_alone(bot.path, self._forced, in_folder=True, only=shared)
            else:
                yield with_files(bot, contents)


def _read_code(root: Path, files: list[Path], forced: str | None) -> list[Entrant]:
    code = (file for file in files if is_script(file.name) or is_program(file))
    return [read_bot(root, file, forced, in_folder=True) for file in code]


def _holds(bot: Entrant) -> Holds:
    return Holds.OWN_BOT if bot.format in PROGRAM_FORMATS else what_it_holds(bot.source)


def _is_python_bot(bot: Entrant) -> bool:
    return bot.format not in PROGRAM_FORMATS and bool(_holds(bot))


def _is_student(subfolder: Entrant) -> bool:
    """Beside a folder's own bots, a subfolder named "old" holds their earlier versions."""
    return subfolder.student.lower() != _OLD


def _is_test(bot: Entrant) -> bool:
    return bool(_TEST.fullmatch(bot.name))


def _is_runner(bot: Entrant) -> bool:
    return (_is_test(bot) or bot.name in ("main", "__main__")) and _holds(bot) < Holds.OWN_BOT


def _read_students(download: Path, layout: Layout, top: _Top, forced: str | None) -> list[Entrant]:
    """Return an entrant for each student.

    If there are bots at the top too, the subfolders may be just their modules and data. They count
    as students only if one of them holds a bot, and is not mentioned by those at the top.
    """
    packages = [package.name for package in top.packages]
    students = {name: files for name, files in layout.students.items() if name not in packages}
    is_certain = layout.platform or not any(map(_holds, top.bots))
    names = (file.path for files in students.values() for file in files)
    if not is_certain and not any(is_code(name) or is_archive(name) for name in names):
        return []
    entrants = [
        replace(
            _read_submission(download, submission, forced),
            student_id=layout.ids[submission.student],
            late=submission.student in layout.late,
        )
        for submission in unpack_submissions(download, students)
    ]
    if is_certain:
        return entrants
    counts = _is_python_bot if any(map(_is_python_bot, top.bots)) else _holds
    if not any(counts(bot) and bot.student not in top.mentioned for bot in entrants):
        return []
    return [bot for bot in entrants if _holds(bot) or bot.student not in top.mentioned]


def _read_submission(download: Path, submission: Submission, forced: str | None) -> Entrant:
    """Return the student's most likely bot, with all of their files."""
    student, folder, files, problem = submission
    packages = [file.parent for file in files if file.name == "__init__.py"]
    packages = list(filter(is_package, packages))
    # A package counts once, as its __init__.py.
    outside = [
        file
        for file in files
        if not any(file.is_relative_to(path) and file != path / "__init__.py" for path in packages)
    ]
    bots = _best_first(_read_code(folder, outside, forced))[:_MAX_BOTS_OF_A_STUDENT]
    if not bots:
        entrant = Entrant(student, None, download / student, student=student)
        if not problem and (
            file := next((f for f in files if f.suffix.lower() in _OTHER_LANGUAGES), None)
        ):
            problem = (
                f"{file.name}{NOT_RUN}rpsls cannot run that kind of file. It runs Python, "
                f"notebooks, executables, and files that end with {', '.join(LANGUAGES)}"
            )
            entrant = replace(
                entrant, file=file.relative_to(folder).as_posix(), missing=file.suffix
            )
        return replace(entrant, problem=problem or _why_no_bot(files))
    contents = read_files(folder, files, sys.maxsize)
    first, *others = (
        replace(
            with_files(bot, contents),
            name=student,
            student=student,
            path=download / student / bot.file,
        )
        for bot in bots
    )
    return replace(first, others=tuple(others))


def _depth(bot: Entrant) -> int:
    return len(PurePath(bot.file.removesuffix("/__init__.py")).parts)


def _is_source(bot: Entrant) -> bool:
    """A shell script or an executable beside source most likely builds it, or was built from it."""
    return is_code(PurePath(bot.file).name) and not bot.file.endswith(".sh")


def _best_first(code: list[Entrant]) -> list[Entrant]:
    """Return the files that may be a student's bot. Equally likely ones keep their order."""
    current = [bot for bot in code if _OLD not in PurePath(bot.file.lower()).parts] or code
    # Another language is entered only if there is no Python bot, apart from earlier versions.
    python = [bot for bot in code if _is_python_bot(bot)]
    is_replaced = any(_is_source(bot) and _holds(bot) for bot in current)
    if is_replaced and not any(map(_is_python_bot, current)):
        python = []
    bots = python or code
    own = [bot for bot in bots if _holds(bot) is Holds.OWN_BOT and not _is_test(bot)]
    modules = {(PurePath(bot.file).parent, name) for bot in own for name in imported_by(bot.source)}

    def unlikeliness(bot: Entrant) -> tuple[object, ...]:
        path = PurePath(bot.file)
        is_helper = (path.parent, bot.name) in modules or not _holds(bot)
        # Source cannot tell a program that plays from one that does something else, but a name can.
        is_unnamed = bot.format in PROGRAM_FORMATS and bot.name.lower() != "bot"
        return _is_test(bot), is_helper, not _is_source(bot), _depth(bot), is_unnamed, -_holds(bot)

    return sorted(bots, key=unlikeliness)


def _why_no_bot(files: list[Path]) -> str:
    if not files:
        return "Nothing was handed in."
    names = listed([file.name for file in files], most=4)
    message = f"The submission has no Python file, notebook or program, only {names}."
    for file in files:
        if file.suffix.lower() in ("", ".txt") and b"def " in file.read_bytes():
            return f"{message} If {file.name} is the bot, end its name with .py."
    return message


def _notes(download: Path, layout: Layout, top: _Top, students: list[Entrant]) -> Iterator[str]:
    """Say how the download was read, so that a teacher can see that nobody was lost."""
    if students:
        kind = "a folder or a zip for each student"
        if layout.platform:
            kind = f"a {layout.platform} download"
        yield f"Read {download.name} as {kind}: {counted(len(students), 'student')}."
    if layout.replaced:
        older = listed([item.path for item in layout.replaced])
        yield f"Skipped earlier attempts, because only the last one counts: {older}."
    if top.runners:
        yield f"Skipped files that only test or run a bot: {listed(top.runners)}."

    known = {ROSTER, *top.runners, *(student.student for student in students)}
    known |= {bot.file.partition("/")[0] for bot in top.bots}
    rest = [*layout.students, *(item.path for item in layout.loose + layout.outside)]
    rest = [name for name in rest if name not in known and name not in top.mentioned]
    if programs := [name for name in rest if is_code(name) and not is_script(name)]:
        yield f"Beside Python bots, a program plays only if you also name it: {listed(programs)}."
    if unused := [name for name in rest if name not in programs]:
        yield f"Not entered as a bot or as a student's work: {listed(unused)}."
