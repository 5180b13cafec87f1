"""A class's download, from the first command to each student's feedback."""

import csv
import io
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import rpsls
from tests.support.bots import PAPER, ROCK, run_tournament, write_bots
from tests.support.command import SAMPLES, run

pytestmark = pytest.mark.usefixtures("folder")
PLAYING = {
    *(f"Student {n:02}" for n in (1, 4, 5, 6, 7, 8, 10, 11, 15)),
    *("Élève 02", "学生 03", "Student 09"),
}


@pytest.fixture
def download(folder):
    command = [sys.executable, "-X", "utf8", SAMPLES / "make_class.py", "class"]
    subprocess.run(command, check=True, capture_output=True)


def feedback(name):
    return Path("out", "feedback", f"{name}.html").read_text("utf-8")


def marks(*columns):
    with Path("out/students.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: [row[name] for name in columns] for row in csv.DictReader(file)}


def test_every_student_plays_or_is_listed_with_a_reason(download):
    given = shutil.make_archive("class", "zip", base_dir="class")
    results = rpsls.tournament([given], against="random", rounds=3, repeats=1, jobs=1, out="out")
    assert {row.name for row in results.standings} == PLAYING
    faults = {fault.bot: fault.message for fault in results.faults}
    assert list(faults) == ["Student 11", "Student 12", "Student 13", "Student 14"]
    assert "If chose is your bot, rename it choose" in faults["Student 13"]
    assert "Nothing was handed in" in feedback("Student 14")
    assert "SyntaxError" in feedback("Student 12")
    assert feedback("Student 11").count("moves[0]") == 1
    assert "line 2" in feedback("Student 10")
    assert "my secret plan" in feedback("Student 15")
    assert "my secret plan" not in Path("out/report.html").read_text("utf-8")
    rows = marks("id", "status", "problem")
    assert (len(rows), rows["学生 03"]) == (15, ["1003", "played", ""])
    assert rows["Student 11"][1] == "forfeited"
    assert rows["Student 14"] == ["1014", "did not load", "Nothing was handed in."]


def test_each_student_gets_the_mark_of_their_own_bot():
    subprocess.run([sys.executable, SAMPLES / "make_hard_class.py", "hard"], check=True)
    write_bots({"stone.py": ROCK})
    plain = ("ann", "bo", "cy", "di", "ed")
    downloads = ["hard/folders", "hard/canvas-anonymous"]
    results = run_tournament(*downloads, against="stone.py", out="out")
    assert marks("id", "late", "status", "bot", "rank", "mean") == {
        **{name: ["", "", "played", "bot.py", "1", "10.0"] for name in plain},
        "flo": ["", "", "played", "bot.ipynb", "1", "10.0"],
        "gus": ["", "", "did not load", "bot.py", "", ""],
        "anon_Ab3xZ": ["Ab3xZ", "", "played", "bot.py", "1", "10.0"],
        "anon_ZZk9p": ["ZZk9p", "yes", "played", "bot.py", "1", "10.0"],
    }
    # Cy's last move sleeps for 1.3 s.
    assert results.seconds["cy"] >= 1.3
    assert "old/bot.py" in feedback("ed")


def test_a_check_keeps_no_match(download):
    output = run("tournament", "class", "--check", "--out", "out", "--jobs", 1).stdout
    assert "2 matches of 20 rounds" in output
    assert "add --rounds 1000" in output
    assert "Without a fault: 11 of 15." in output
    assert [path.name for path in Path("out").iterdir()] == ["feedback"]


def test_a_zip_stays_in_its_scratch_folder_and_within_its_limit(folder):
    with zipfile.ZipFile("class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("one/../../../escaped.py", PAPER)
        archive.writestr("two/bot.py", "#" * (21 << 20))
        archive.writestr("three/work.zip", "not a zip")
    results = rpsls.tournament(["class.zip"], check=True, jobs=1)
    assert [row.name for row in results.standings] == ["one"]
    assert [fault.message for fault in results.faults] == [
        "three: work.zip is damaged, or is not a zip.",
        "two: The submission is over the limit of 20 MB.",
    ]
    assert not list(folder.parent.glob("escaped.py"))


def test_a_late_entrant_joins_and_an_edited_score_is_ignored():
    write_bots({"paper.py": PAPER, "rock.py": "def choose(view, moves): return 'rock'"})
    settings = {"rounds": 4, "repeats": 1, "jobs": 1, "out": "out"}
    rpsls.tournament(["paper.py", "rock.py"], **settings)
    (stored,) = Path("out/matches").iterdir()
    record = json.loads(stored.read_text())
    record["tournament"]["net"] = 1e300
    edited = json.dumps(record)
    stored.write_text(edited)
    results = rpsls.tournament(["paper.py", "rock.py", "random"], **settings)
    assert [pair.mean for pair in results.pairs if (pair.a, pair.b) == ("paper", "rock")] == [4]
    assert stored.read_text() == edited


def test_a_folder_has_one_tournament_at_a_time():
    def second_run(done, total):
        refused = run("tournament", "nash", "random", "--out", "out", status=1)
        assert "Another tournament" in refused.stderr

    rpsls.tournament(
        ["nash", "random"], rounds=3, repeats=1, jobs=1, out="out", progress=second_run
    )


def test_zips_nested_past_the_limit_are_refused_by_name():
    name, content = "bot.py", PAPER.encode()
    for depth in range(4):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            archive.writestr(name, content)
        name, content = f"{depth}.zip", packed.getvalue()
    write_bots({"class/deep/work.zip": content, "class/plain/bot.py": PAPER})
    (fault,) = rpsls.tournament(["class"], check=True, jobs=1).faults
    assert fault.message == "deep: The submission has zips inside zips, more than 3 deep."


def test_two_students_with_the_same_name_both_play():
    write_bots({f"class/Student_{n}_assignsubmission_file/bot.py": PAPER for n in (1, 2)})
    results = rpsls.tournament(["class"], check=True, jobs=1)
    assert [row.name for row in results.standings] == ["Student_1", "Student_2"]
