"""A class's download from any platform: no student is lost, doubled or split."""

import io
import json
import shutil
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rpsls_arena.entering.archives import Item, folder_items
from rpsls_arena.entering.entrants import from_files
from rpsls_arena.entering.platforms import layout_of
from rpsls_arena.entering.submissions import items_of, unpack_submissions
from tests.support.bots import PAPER, ROCK, run_tournament, write_bots

pytestmark = pytest.mark.usefixtures("folder")
SCISSORS = 'def choose(view, moves): return "scissors"'
USES_HELPER = "from helper import MOVE\ndef choose(view, moves): return MOVE"
HELPER = "MOVE = 'paper'"
NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": [SCISSORS]}]})
NOT_CODE = "I ran out of time."


def zipped(name, text):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(name, text)
    return packed.getvalue()


def tarred(name, text):
    member = tarfile.TarInfo(name)
    member.size = len(text)
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


FOLDERS = {
    "ann/bot.py": ROCK,
    "ann/tests/test_bot.py": "import missing\nfrom bot import choose",
    "ann/env/pyvenv.cfg": "",
    "ann/env/bin/tool.py": PAPER,
    "bo/pyvenv.cfg": "",
    "bo/bin/tool.py": ROCK,
    "bo/bot.py": USES_HELPER,
    "bo/helper.py": HELPER,
    "bo/main.py": "from bot import choose",
    "cy/work.ipynb": NOTEBOOK,
    "di/sorry.txt": NOT_CODE,
}
LAYOUTS = {
    "Canvas": {
        "ann_101_9001_bot-1.py": ROCK,
        "ann_101_9002_report.pdf": "%PDF",
        "bo_LATE_102_9003_bot-1.py": USES_HELPER,
        "bo_LATE_102_9004_helper-1.py": HELPER,
        "cy_103_9005_work-2.tar.gz": tarred("bot.py", SCISSORS),
        "di_104_text.html": "<p>Sorry</p>",
    },
    "Moodle": {
        "ann_11_assignsubmission_file_bot.py": ROCK,
        "ann_11_assignsubmission_onlinetext_onlinetext.html": "<p>Here it is.</p>",
        "bo_12_assignsubmission_file_bot.py": USES_HELPER,
        "bo_12_assignsubmission_file_helper.py": HELPER,
        "cy_13_assignsubmission_file_/work.ipynb": NOTEBOOK,
        "di_14_assignsubmission_file_sorry.txt": NOT_CODE,
    },
    "Blackboard": {
        "Duel_1_ann_attempt_2026-03-02-09-00-00_old.py": SCISSORS,
        "Duel_1_ann_attempt_2026-03-03-17-00-00_bot.py": ROCK,
        "Duel_1_ann_attempt_2026-03-03-17-00-00.txt": "Receipt",
        "Duel_1_bo_attempt_2026-03-02-09-10-00_bot.py": USES_HELPER,
        "Duel_1_bo_attempt_2026-03-02-09-10-00_helper.py": HELPER,
        "Duel_1_cy_attempt_2026-03-02-09-20-00_work.zip": zipped("bot.py", SCISSORS),
        "Duel_1_di_attempt_2026-03-02-09-30-00_sorry.txt": NOT_CODE,
    },
    "Gradescope": {
        "export/submission_1/bot.py": ROCK,
        "export/submission_2/bot.py": USES_HELPER,
        "export/submission_2/helper.py": HELPER,
        "export/submission_3/work.ipynb": NOTEBOOK,
        "export/submission_4/sorry.txt": NOT_CODE,
        "export/submission_metadata.yml": "".join(
            f"submission_{number}:\n  :submitters:\n  - :name: {name}\n"
            for number, name in enumerate(["ann", "bo", "cy", "di"], 1)
        ),
    },
    "a folder": FOLDERS,
}


def download(files, form="folder"):
    write_bots({f"class/{name}": content for name, content in files.items()})
    return "class" if form == "folder" else shutil.make_archive("class", form, "class")


def against_rock(entry):
    write_bots({"stone.py": ROCK})
    notes = []
    results = run_tournament(entry, against="stone.py", rounds=1, tell=notes.append)
    means = {row.name: row.mean for row in results.standings}
    return means, [fault.bot for fault in results.faults], "\n".join(notes)


@pytest.mark.parametrize(
    ("layout", "form"),
    [*((layout, "zip") for layout in LAYOUTS), ("Moodle", "folder"), ("a folder", "gztar")],
)
def test_each_student_has_one_row_or_one_fault(layout, form):
    means, faults, notes = against_rock(download(LAYOUTS[layout], form))
    assert (means, faults) == ({"ann": 0, "bo": 1, "cy": -1}, ["di"])
    assert layout in notes
    assert "4 students" in notes


@pytest.mark.parametrize("form", ["folder", "zip"])
def test_an_example_beside_the_students_hides_nobody(form):
    means, faults, _ = against_rock(download(FOLDERS | {"example.py": ROCK}, form))
    assert (means, faults) == ({"ann": 0, "bo": 1, "cy": -1, "example": 0}, ["di"])


@pytest.mark.parametrize("form", ["folder", "zip"])
def test_a_plain_folder_shares_its_helpers_and_has_no_students(form):
    files = {
        "one.py": USES_HELPER,
        "bot_1_2024_final.py": USES_HELPER.replace("helper", "lib.moves"),
        "main.py": "from one import choose",
        "helper.py": HELPER,
        "lib/moves.py": HELPER,
        "tools/plot.py": "WIDTH = 3",
    }
    means, faults, notes = against_rock(download(files, form))
    assert (means, faults) == ({"one": 1, "bot_1_2024_final": 1}, [])
    assert "tools" in notes


def test_a_file_that_names_an_imported_function_choose_is_the_bot():
    files = {
        "ann/plans.py": 'def cover(view, moves): return "paper"',
        "ann/main.py": "from plans import cover as choose",
        "bo/bot.py": ROCK,
        "bo/work.zip": zipped("bot.py", ROCK),
    }
    means, faults, _ = against_rock(download(files))
    assert (means, faults) == ({"ann": 1, "bo": 0}, [])


def test_a_tar_stays_in_its_scratch_folder_and_within_its_limit():
    files = {
        "one.tar.gz": tarred("../../escaped.py", PAPER),
        "two.tgz": tarred("bot.py", "#" * (21 << 20)),
        "three.tar.gz": "not a tar",
    }
    entrants = {entrant.student: entrant for entrant in from_files(download(files))}
    assert entrants["one"].path == Path("class/one/one.tar.gz/escaped.py").absolute()
    assert entrants["two"].problem == "The submission is over the limit of 20 MB."
    assert entrants["three"].problem == "three.tar.gz is damaged, or is not a tar.gz."


PATHS = st.builds(
    "{}{}{}".format,
    st.sampled_from(["", "", "", "wrap/"]),
    st.sampled_from(
        [
            *("", "ann/", "ann /", "bo/src/", "submission_1/", "ann_1_9001_", "ann_2_9002_"),
            *("Ann_1_assignsubmission_file_", "Ann_2_assignsubmission_file/"),
            *(f"T_ann_attempt_2026-03-0{day}-09-00-00_" for day in (1, 2)),
        ]
    ),
    st.sampled_from(["bot.py", "bot-1.py", "ann.zip", "notes.txt", "report.pdf"]),
)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(paths=st.lists(PATHS, unique=True, max_size=8))
def test_every_file_is_with_one_student_or_set_aside_for_a_note(paths):
    items = [Item(tuple(p.split("/")), lambda p=p: io.BytesIO(p.encode())) for p in paths]
    layout = layout_of(items)
    groups = [*layout.students.values(), layout.loose, layout.replaced, layout.outside]
    placed = [file().read().decode() for group in groups for file in {item.open for item in group}]
    assert sorted(placed) == sorted(paths)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            "ann_101_5002_part-1.txt ann_101_5003_part-2.txt ann_101_5004_a.py ann_101_5005_a-1.py",
            [("ann", "101", False, "a-1.py a.py part-1.txt part-2.txt part.txt")],
        ),
        (
            "bo_LATE_102_5005_helper-0f8fad5b-d9cb-469f-a165-70867728950e.py",
            [("bo", "102", True, "helper.py")],
        ),
        (
            "team_1_48213_9120034_bot.py team_2_LATE_48214_9120035_bot.py team_3_48215_text.html",
            [
                ("team_1", "48213", False, "bot.py"),
                ("team_2", "48214", True, "bot.py"),
                ("team_3", "48215", False, "text.html"),
            ],
        ),
        (
            "lab_2026_48213_9120034_a.py lab_2026_48213_9120035_b.py cy_103_5001_20261001_bot.py",
            [("cy", "103", False, "20261001_bot.py"), ("lab_2026", "48213", False, "a.py b.py")],
        ),
        (
            "anon_Ab3xZ_5001_a.py anon_Ab3xZ_5002_b.py LATE_anon_12345_5004_a.py",
            [("anon_12345", "12345", True, "a.py"), ("anon_Ab3xZ", "Ab3xZ", False, "a.py b.py")],
        ),
        (
            "T_1_ann_Versuch_2026-10-01-12-00-00_a.py T_1_al_試行_2026-10-01-12-00-00_b.py",
            [("al", "", False, "b.py"), ("ann", "", False, "a.py")],
        ),
        (
            "Default_assignsubmission_file_a.py Owls_7_assignsubmission_file/b.py",
            [("Default", "", False, "a.py"), ("Owls", "7", False, "b.py")],
        ),
        ("a.py b.py my_last_log_2026-10-01-12-00-00.txt", []),
    ],
)
def test_a_platforms_names_give_each_student_their_files(names, expected):
    layout = layout_of([Item(tuple(name.split("/")), io.BytesIO) for name in names.split()])
    assert expected == [
        (name, layout.ids[name], name in layout.late, " ".join(sorted(f.path for f in files)))
        for name, files in layout.students.items()
    ]


def test_a_students_scripts_come_uppermost_and_then_latest_first():
    with zipfile.ZipFile("class.zip", "w") as archive:
        for name, day in [("old/z.py", 9), ("a.py", 3), ("z.py", 1), ("bot.py", 2), ("c.py", 2)]:
            archive.writestr(zipfile.ZipInfo(f"ann/{name}", (2026, 3, day, 0, 0, 0)), ROCK)
        archive.writestr("bo/bot.py", ROCK)
    with items_of(Path("class.zip")) as items:
        ann, _ = unpack_submissions(Path("class.zip"), layout_of(items).students)
    order = [script.relative_to(ann.folder).as_posix() for script in ann.files]
    assert order == ["a.py", "bot.py", "c.py", "z.py", "old/z.py"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a privilege to make links")
def test_a_link_brings_nothing_from_outside_a_students_folder():
    write_bots({"class/ann/src/bot.py": ROCK, "class/bo/bot.py": PAPER, "marks.csv": "A"})
    links = {"own": "src/bot.py", "copy": "../bo/bot.py", "marks": "../../marks.csv", "up": ".."}
    for name, target in links.items():
        Path("class/ann", name).symlink_to(target)
    files = {item.path for item in folder_items(Path("class")) if item.open}
    assert files == {"ann/src/bot.py", "ann/own", "bo/bot.py"}
