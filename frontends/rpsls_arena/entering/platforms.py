"""Works out whose file is whose in a class's download, from the names that platforms use."""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from rpsls._engine.text import one_line
from rpsls_arena.entering.archives import Item, archive_stem, is_archive
from rpsls_arena.entering.bundle import is_code, stem_of

ROSTER = "submission_metadata.yml"
_MAX_ROSTER_BYTES = 50 << 20
# A file of one of these types is somebody's submission, although no bot can be read from it.
_UNREADABLE_TYPES = (".rar", ".7z", ".gz", ".docx", ".pdf")


class Platform(NamedTuple):
    """How a learning platform names the files in its downloads."""

    name: str
    #: Each matches a name at the top of the download. Its groups are ``student`` and, where the
    #: platform has them, the student's ``id``, the ``file``'s own name, ``late``, and an
    #: ``attempt`` or ``upload`` that grows with time.
    patterns: tuple[str, ...]
    #: Whether an ordinary name can match by chance, so that one match proves nothing.
    needs_majority: bool = False

    def read(self, name: str) -> dict[str, str]:
        """Return the groups of the first pattern that matches, if there is one."""
        for pattern in self.patterns:
            if match := re.fullmatch(pattern, name):
                return match.groupdict("")
        return {}


_CANVAS_FILE = r"_((?P<upload>[1-9]\d{3,})_|(?=(text|link)\.html$))(?P<file>.+)"
# Canvas adds this to the name of a file if the student has used that name before.
_REPEAT_MARK = re.compile(r"(?<=.)-(\d\d?|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(\.\w+)*$)")

MOODLE = Platform(
    "Moodle", (r"(?P<student>.*?)(_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)",)
)
BLACKBOARD = Platform(
    "Blackboard",
    # The word before the date is "attempt", in the site's language.
    (r"(?P<student>.+?)_[^_\d]+_(?P<attempt>\d{4}(-\d\d){5})(_(?P<file>.+)|\.txt)",),
    needs_majority=True,
)
GRADESCOPE = Platform("Gradescope", (r"(?P<student>submission_(?P<id>\d+))",))
CANVAS = Platform(
    "Canvas",
    (
        r"(?P<late>LATE_)?(?P<student>anon_(?P<id>[A-Za-z0-9]+))" + _CANVAS_FILE,
        r"(?P<student>.+?)(?P<late>_LATE|_late)?_(?P<id>\d+)" + _CANVAS_FILE,
    ),
    needs_majority=True,
)
PLATFORMS = (MOODLE, GRADESCOPE, BLACKBOARD, CANVAS)


class Layout(NamedTuple):
    """A download, sorted by student. Every file is in exactly one of the four fields with items."""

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
    #: Each student's id on the platform, which may be empty.
    ids: dict[str, str]
    #: The students whose work the platform marks as late.
    late: set[str]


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
    late: bool = False


def layout_of(items: list[Item]) -> Layout:
    """Detect the platform that a download came from, and sort its files by student."""
    wrapper = _wrapper(items)
    inside = _inside(items, wrapper)
    outside = [item for item in items if item.open and item.parts[: len(wrapper)] != wrapper]
    platform = _platform_of(inside)
    fields = _read_names(inside, platform)
    hand_ins: dict[_Student, list[_HandIn]] = defaultdict(list)
    loose = []
    for item in inside:
        if hand_in := _hand_in(item, fields[item.parts[0]], platform):
            hand_ins[hand_in.student].append(hand_in)
        else:
            loose.append(item)
    layout = Layout(platform.name if platform else None, wrapper, {}, loose, [], outside, {}, set())
    roster = _roster(loose)
    for key, name in _unique_names(list(hand_ins), platform, roster).items():
        label, student_id = key
        layout.students[name], older = _last_attempt(hand_ins[key])
        if platform is CANVAS:
            layout.students[name] = _without_repeat_marks(layout.students[name])
        layout.replaced.extend(older)
        layout.ids[name] = roster.get(label, key)[1] or student_id
        if any(hand_in.late for hand_in in hand_ins[key]):
            layout.late.add(name)
    return layout


def _inside(items: list[Item], folder: tuple[str, ...]) -> list[Item]:
    """Return the items in a folder, with their paths relative to it."""
    depth = len(folder)
    within = (item for item in items if item.parts[:depth] == folder and item.parts[depth:])
    return [item._replace(parts=item.parts[depth:]) for item in within]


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
        has_code = any(is_code(name) or is_archive(name) for name in files)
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
    scripts = sum(not _is_in_folder(item) and is_code(item.path) for item in items)
    is_one_bot = scripts == 1 and len(items) < 4
    return has_several and not is_one_bot


def _platform_of(items: list[Item]) -> Platform | None:
    tops = {item.parts[0] for item in items}
    for platform in PLATFORMS:
        matches = sum(bool(platform.read(top)) for top in tops)
        if matches and (not platform.needs_majority or 2 * matches >= len(tops)):
            return platform
    return None


def _read_names(items: list[Item], platform: Platform | None) -> dict[str, dict[str, str]]:
    """Return what the platform's patterns find in each name at the top of the download."""
    names = {item.parts[0]: platform.read(item.parts[0]) if platform else {} for item in items}
    uploads = Counter(fields.get("upload") for fields in names.values())
    for fields in names.values():
        # In Canvas's team_1_48213_9120034_bot.py, the 1 may end a group's name, or the 9120034 may
        # start the file's. It is a group if the 1 is small for an id, or 48213 is on two files.
        file = re.fullmatch(r"([1-9]\d{3,})_(.+)|(?:text|link)\.html", fields.get("file", ""))
        upload = fields.get("upload")
        if file and upload and (len(fields["id"]) < 3 or uploads[upload] > 1):
            fields["student"] += f"_{fields['id']}"
            fields.update(id=upload, upload=file[1] or "", file=file[2] or file[0])
    return names


def _hand_in(item: Item, fields: dict[str, str], platform: Platform | None) -> _HandIn | None:
    """Say whose an item is, or return None if it belongs to no student."""
    top, below = item.parts[0], item.parts[1:]
    if fields:
        name = fields.get("file", "")
        # A name such as ".." must not become part of a path.
        parts = (name, *below) if name.strip(". ") else below
        return _HandIn(
            student=(fields["student"], fields.get("id", "")),
            original=item,
            parts=parts or (top,),
            attempt=fields.get("attempt", ""),
            upload=int(fields.get("upload") or 0),
            late=bool(fields.get("late")),
        )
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
            time = hand_in.upload or hand_in.original.time
            kept[hand_in.parts] = Item(hand_in.parts, hand_in.original.open, time)
        else:
            replaced.append(hand_in.original)
    return list(kept.values()), replaced


def _without_repeat_marks(latest_first: list[Item]) -> list[Item]:
    """Give Canvas's helper-1.py its name back, unless the student also has a helper.py."""
    files = {item.parts: item for item in latest_first}
    for item in latest_first:
        name = _REPEAT_MARK.sub("", item.parts[0])
        parts = (name, *item.parts[1:])
        if parts not in files and name.strip(". "):
            files[parts] = item._replace(parts=parts)
            # Data keeps both names, because part-1.txt may be just what the student called it.
            if is_code(name) or is_archive(name):
                del files[item.parts]
    return list(files.values())


def _unique_names(
    keys: list[_Student], platform: Platform | None, roster: dict[str, _Student]
) -> dict[_Student, str]:
    """Choose the name that each student is shown under."""
    task = ""
    if platform is BLACKBOARD:
        # Every name starts with the task's, and an underscore.
        shared = os.path.commonprefix([label for label, _ in keys if "_" in label])  # noqa: RUF071
        task = shared[: shared.rfind("_") + 1]
    plain_names = {}
    for key in sorted(keys):
        name, _ = roster.get(key[0], key)
        plain_names[key] = one_line(unicodedata.normalize("NFC", name.removeprefix(task)))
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


def _roster(loose: list[Item]) -> dict[str, _Student]:
    """Read Gradescope's file of students' names and ids, by folder. It may be damaged."""
    for item in loose:
        if item.path == ROSTER and item.open:
            # Reading and parsing each have many ways to fail on a damaged file.
            with suppress(Exception), item.open() as file:
                return dict(_submitters(file.read(_MAX_ROSTER_BYTES)))
    return {}


def _submitters(metadata: bytes) -> Iterator[tuple[str, _Student]]:
    """Yield each folder in Gradescope's metadata, with those who handed it in."""
    import yaml

    # The base loaders build only strings, lists and dicts, and ignore Ruby's tags.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    for folder, entry in yaml.load(metadata, loader).items():
        with suppress(LookupError, TypeError):
            people = entry[":submitters"]
            names = " and ".join(person[":name"] for person in people)
            ids = " ".join(person[":sid"] for person in people if ":sid" in person)
            yield folder, (re.sub(r"[/\\]", "_", names).strip(), ids.strip())
