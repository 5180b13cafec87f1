"""Works out whose file is whose in a class's download, from the names that platforms use."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rpsls._engine.text import one_line
from rpsls_arena.entering.archives import Item, archive_stem, is_archive
from rpsls_arena.entering.bundle import is_script, stem_of

ROSTER = "submission_metadata.yml"
_MAX_ROSTER_BYTES = 50 << 20
# A file of one of these types is somebody's submission, although no bot can be read from it.
_UNREADABLE_TYPES = (".rar", ".7z", ".gz", ".docx", ".pdf")


class Platform(NamedTuple):
    """How a learning platform names the files in its downloads."""

    name: str
    #: Matches a name at the top of the download. Its groups are ``student`` and, where the platform
    #: has them, the student's ``id``, the ``file``'s own name, and an ``attempt`` or ``upload``
    #: that grows with time.
    pattern: str
    #: What the platform adds to the name of a file that is handed in again.
    repeat_mark: str | None = None
    #: Whether ``student`` starts with the name of the task.
    names_the_task: bool = False
    #: Whether an ordinary name can match by chance, so that one match proves nothing.
    needs_majority: bool = False


PLATFORMS = (
    Platform("Moodle", r"(?P<student>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)"),
    Platform(
        "Blackboard",
        r"(?P<student>.+?)_attempt_(?P<attempt>\d{4}(-\d\d){5})(_(?P<file>.+)|\.txt)",
        names_the_task=True,
    ),
    Platform("Gradescope", r"(?P<student>submission_(?P<id>\d+))"),
    Platform(
        "Canvas",
        r"(?P<student>.+?)(_LATE|_late)?_(?P<id>\d+)_"
        r"((?P<upload>[1-9]\d{3,})_|(?=(text|link)\.html$))(?P<file>.+)",
        repeat_mark=r"(?<=.)-\d\d?(?=(\.\w+)+$)",
        needs_majority=True,
    ),
)


class Layout(NamedTuple):
    """A download, sorted by student. Every file is in exactly one of the last four fields."""

    platform: str | None
    #: The folders that wrap the whole download, which the other paths leave out.
    wrapper: tuple[str, ...]
    #: Each student's files, under the names that the student gave them.
    students: dict[str, list[Item]]
    #: Files at the top that belong to no student.
    loose: list[Item]
    #: Files that a later attempt replaces.
    replaced: list[Item]
    #: Files beside the wrapper.
    outside: list[Item]


#: A student's name, and an id that tells students with the same name apart. The id may be empty.
_Student = tuple[str, str]


class _HandIn(NamedTuple):
    """One file or folder that a student handed in."""

    student: _Student
    original: Item
    #: Its path in the student's own folder.
    parts: tuple[str, ...]
    attempt: str = ""
    upload: int = 0


def layout_of(items: list[Item]) -> Layout:
    """Detect the platform that a download came from, and sort its files by student."""
    wrapper = _wrapper(items)
    inside = _inside(items, wrapper)
    outside = [item for item in items if item.open and item.parts[: len(wrapper)] != wrapper]
    platform = _platform_of(inside)
    hand_ins: dict[_Student, list[_HandIn]] = defaultdict(list)
    loose = []
    for item in inside:
        if hand_in := _hand_in(item, platform):
            hand_ins[hand_in.student].append(hand_in)
        else:
            loose.append(item)
    students = {}
    replaced = []
    for key, name in _unique_names(list(hand_ins), platform, _roster(loose)).items():
        students[name], older = _last_attempt(hand_ins[key])
        replaced += older
    name_of_platform = platform.name if platform else None
    return Layout(name_of_platform, wrapper, students, loose, replaced, outside)


def renamed_neighbours(file: Path) -> dict[str, str]:
    """Return the original names of the same student's other files, by their downloaded names.

    It is empty unless the file has a name that a platform gave it.
    """

    def item(path: Path) -> Item:
        return Item((path.name,), lambda: path.open("rb"))

    platform = _platform_of([item(file)])
    own = _hand_in(item(file), platform)
    if not platform or not own:
        return {}
    originals = {}
    for neighbour in sorted(file.parent.glob("*")):
        other = _hand_in(item(neighbour), platform)
        if other and other.student == own.student and other.parts != own.parts:
            originals[neighbour.name] = other.parts[-1]
    return originals


def _inside(items: list[Item], folder: tuple[str, ...]) -> list[Item]:
    """Return the items in a folder, with their paths relative to it."""
    depth = len(folder)
    within = (item for item in items if item.parts[:depth] == folder and item.parts[depth:])
    return [Item(item.parts[depth:], item.open) for item in within]


def _is_in_folder(item: Item) -> bool:
    return len(item.parts) > 1 or not item.open


def _wrapper(items: list[Item]) -> tuple[str, ...]:
    """Return the folders that wrap the whole download, as zipping a folder adds one.

    This goes down through folders that have no siblings. If it reaches a platform's names, all of
    those folders are wrappers. Otherwise it must not mistake a lone student's folder for one.
    """
    wrapper: tuple[str, ...] = ()
    descended: tuple[str, ...] = ()
    while not _platform_of(items):
        folders = {item.parts[0] for item in items if _is_in_folder(item)}
        files = {item.parts[0] for item in items if not _is_in_folder(item)}
        has_code = any(is_script(name) or is_archive(name) for name in files)
        if len(folders) != 1 or folders & files or has_code:
            return wrapper
        (folder,) = folders
        items = _inside(items, (folder,))
        all_were_wrappers = wrapper == descended
        descended = (*descended, folder)
        if all_were_wrappers and not files and _looks_like_several_entries(items):
            wrapper = descended
    return descended


def _looks_like_several_entries(items: list[Item]) -> bool:
    has_several = len({item.parts[0] for item in items}) > 1
    scripts = sum(not _is_in_folder(item) and is_script(item.path) for item in items)
    is_one_bot = scripts == 1 and len(items) < 4
    return has_several and not is_one_bot


def _platform_of(items: list[Item]) -> Platform | None:
    tops = {item.parts[0] for item in items}
    for platform in PLATFORMS:
        matches = sum(bool(re.fullmatch(platform.pattern, top)) for top in tops)
        if matches and (not platform.needs_majority or 2 * matches >= len(tops)):
            return platform
    return None


def _hand_in(item: Item, platform: Platform | None) -> _HandIn | None:
    """Say whose an item is, or return None if it belongs to no student."""
    top, below = item.parts[0], item.parts[1:]
    if platform and (match := re.fullmatch(platform.pattern, top)):
        groups = match.groupdict("")
        name = groups.get("file", "")
        if platform.repeat_mark:
            name = re.sub(platform.repeat_mark, "", name)
        # A name such as ".." must not become part of a path.
        is_usable = bool(name.strip(". "))
        parts = (name, *below) if is_usable else below
        student = groups["student"], groups.get("id", "")
        upload = int(groups.get("upload") or 0)
        return _HandIn(student, item, parts or (top,), groups.get("attempt", ""), upload)
    if _is_in_folder(item):
        return _HandIn((top, ""), item, below)
    if is_archive(top):
        return _HandIn((archive_stem(top), ""), item, item.parts)
    if not platform and top.lower().endswith(_UNREADABLE_TYPES):
        return _HandIn((stem_of(top), ""), item, item.parts)
    return None


def _last_attempt(hand_ins: list[_HandIn]) -> tuple[list[Item], list[Item]]:
    """Return the files that count, under their own names, and the older files that they replace."""
    last = max(hand_in.attempt for hand_in in hand_ins)
    kept: dict[tuple[str, ...], Item] = {}
    replaced = []
    files = [hand_in for hand_in in hand_ins if hand_in.original.open]
    for hand_in in sorted(files, key=lambda hand_in: -hand_in.upload):
        if hand_in.attempt == last and hand_in.parts not in kept:
            kept[hand_in.parts] = Item(hand_in.parts, hand_in.original.open)
        else:
            replaced.append(hand_in.original)
    return [kept[parts] for parts in sorted(kept)], replaced


def _shared_start(names: list[str]) -> str:
    """Return the longest text, ending in an underscore, that all the names start with."""
    leading_words = [name.split("_")[:-1] for name in names]
    shared = ""
    for words in zip(*leading_words, strict=False):
        if len(set(words)) > 1:
            break
        shared += f"{words[0]}_"
    return shared


def _unique_names(
    keys: list[_Student], platform: Platform | None, roster: dict[str, str]
) -> dict[_Student, str]:
    """Choose the name that each student is shown under."""
    task = ""
    if platform and platform.names_the_task:
        task = _shared_start([name for name, _ in keys if "_" in name])
    plain_names = {}
    for key in sorted(keys):
        label, _ = key
        name = roster.get(label) or label.removeprefix(task)
        plain_names[key] = one_line(unicodedata.normalize("NFC", name))
    counts = Counter(plain_names.values())
    names: dict[_Student, str] = {}
    for key, name in plain_names.items():
        label, student_id = key
        unique = name
        # Students with the same name are told apart by their ids.
        if not name or counts[name] > 1:
            unique = f"{name}_{student_id}" if student_id else label
        while unique in names.values():
            unique += "_"
        names[key] = unique
    return names


def _roster(loose: list[Item]) -> dict[str, str]:
    """Read Gradescope's file of students' names, by folder. It may be missing or damaged."""
    for item in loose:
        if item.path == ROSTER and item.open:
            # Reading and parsing each have many ways to fail on a damaged file.
            with suppress(Exception), item.open() as file:
                return dict(_submitters(file.read(_MAX_ROSTER_BYTES)))
    return {}


def _submitters(metadata: bytes) -> Iterator[tuple[str, str]]:
    """Yield each folder in Gradescope's metadata, with the names of those who handed it in."""
    import yaml

    # The base loaders build only strings, lists and dicts, and ignore Ruby's tags.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    for folder, entry in yaml.load(metadata, loader).items():
        with suppress(LookupError, TypeError):
            names = " and ".join(person[":name"] for person in entry[":submitters"])
            yield folder, re.sub(r"[/\\]", "_", names).strip()
