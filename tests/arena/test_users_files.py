"""A tournament's folder never loses what the user put or changed in it."""

import shutil
from pathlib import Path

import pytest

import rpsls
from tests.support.bots import PAPER, ROCK, run_tournament, write_bots

pytestmark = pytest.mark.usefixtures("folder")

OLD_FOLDER = Path(__file__).parents[1] / "samples/format-1/tournament"


def play(*more, **options):
    """Run a tournament, and return its notes about copies."""
    notes = []
    run_tournament("random", "nash", *more, out="out", tell=notes.append, **options)
    return [note for note in notes if "kept" in note]


def copies():
    return {path.name: path.read_bytes() for path in Path("out").rglob("*.[0-9].*")}


@pytest.mark.parametrize("check", [False, True])
def test_a_teachers_own_page_is_kept_once(check):
    write_bots({"out/feedback/nash.html": "Well done.", "out/.lock": "Mine."})
    page, copy = Path("out/feedback/nash.html"), Path("out/feedback/nash.1.html")
    assert play(check=check) == [f"What was in {page} is kept in {copy}."]
    assert play("novice", check=check) == []
    assert copies() == {"nash.1.html": b"Well done."}
    assert Path("out/.lock").read_text() == "Mine."


@pytest.mark.parametrize("name", ["standings.csv", "report.html", "tournament.json"])
def test_each_edit_is_kept(name):
    play()
    file, edits = Path("out", name), []
    for mark in (b'"A": 0, "seed"', b'"B": 0, "seed"'):
        edits.append(file.read_bytes().replace(b'"seed"', mark).replace(b"nash,", b"nash," + mark))
        edits[-1] += b"\r\n" * len(edits)
        file.write_bytes(edits[-1])
        assert len(play()) == 1
    assert copies() == {f"{file.stem}.{n}{file.suffix}": edits[n - 1] for n in (1, 2)}


def test_untouched_files_are_replaced_without_a_copy():
    for source, repeats in [(ROCK, 1), (PAPER, 2), (ROCK, 3)]:
        write_bots({"amy.py": source})
        assert play("amy.py", repeats=repeats) == []
    assert copies() == {}


def test_an_edited_or_copied_page_stays_when_its_student_leaves():
    write_bots({"c/amy.py": ROCK, "c/bo.py": ROCK, "c/cy.py": ROCK})
    play("c")
    pages = Path("out/feedback")
    (pages / "amy.html").write_bytes(edited := (pages / "amy.html").read_bytes() + b"B+")
    shutil.copy(pages / "bo.html", pages / "sent.html")
    Path("c/amy.py").unlink()
    Path("c/bo.py").unlink()
    play("c")
    assert {page.stem for page in pages.glob("*.html")} == {"amy", "cy", "nash", "random", "sent"}
    assert (pages / "amy.html").read_bytes() == edited


@pytest.mark.parametrize("writes", range(8))
def test_a_stop_between_any_two_writes_leaves_one_copy_of_the_marks(monkeypatch, writes):
    play()
    marks = "\ufeffname;mark\r\nnash;7,5\r\n".encode()
    Path("out/standings.csv").write_bytes(marks)
    replace, done = Path.replace, []

    def replace_or_stop(path, target):
        if len(done) == writes:
            raise KeyboardInterrupt
        done.append(replace(path, target))

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace_or_stop)
        with pytest.raises(KeyboardInterrupt):
            play("novice")
    play("novice", repeats=2)
    assert copies() == {"standings.1.csv": marks}


def test_an_earlier_releases_files_are_kept_once_if_they_change():
    shutil.copytree(OLD_FOLDER, "out")
    for repeats in (3, 4):
        entrants = [OLD_FOLDER.with_name("bots"), "random"]
        rpsls.tournament(entrants, game="classic", rounds=5, repeats=repeats, out="out", jobs=1)
    assert copies() == {
        name.replace(".", ".1."): (OLD_FOLDER / name).read_bytes()
        for name in ("standings.csv", "report.html", "tournament.json")
    }


def test_many_copies_are_summed_up():
    play(repeats=15)
    for match in Path("out/matches").glob("*.json"):
        match.write_text("Mine.")
    notes = play(repeats=15)
    assert (len(notes), notes[-1][:10]) == (11, "More files")
    assert list(copies().values()) == [b"Mine."] * 15


def test_someone_elses_matches_are_refused():
    write_bots({"out/matches/final.json": "2-1"})
    with pytest.raises(rpsls.RpslsError, match="Nothing in it was changed"):
        play()
    assert [path.name for path in Path("out").rglob("*")] == ["matches", "final.json"]
