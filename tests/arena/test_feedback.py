"""The folder of pages for entrants, over several runs."""

from html import unescape
from pathlib import Path

import pytest

from tests.support.bots import PAPER, RANDOM_BOT, ROCK, run_tournament, write_bots
from tests.support.command import run

pytestmark = pytest.mark.usefixtures("folder")
CLASS = {"class/ann.py": ROCK, "class/bob.py": PAPER, "class/cy.py": RANDOM_BOT}


def pages(folder):
    return {file.stem: file.read_bytes() for file in Path(folder).glob("*.html")}


def test_a_check_leaves_a_tournaments_feedback_alone():
    write_bots(CLASS)
    run_tournament("class", out="out")
    before = pages("out/feedback")
    process = run("tournament", "class/ann.py", "--check", "--out", "out", "--jobs", 1)
    assert pages("out/feedback") == before
    assert list(pages("out/check-feedback")) == ["ann"]
    assert "check-feedback" in process.stderr


@pytest.mark.parametrize("check", [False, True])
@pytest.mark.parametrize("earlier_release", [False, True])
def test_only_the_page_of_an_entrant_who_has_gone_is_removed(check, earlier_release):
    write_bots(CLASS)
    run_tournament("class", out="out", check=check)
    Path("class/cy.py").unlink()
    Path("out/feedback/marks.html").write_text("The teacher's own.")
    if earlier_release:
        Path("out/feedback/.rpsls").write_text('["ann.html", "bob.html", "cy.html"]')
    run_tournament("class", out="out", check=check)
    # Without a checksum, nothing shows that the page has not been edited.
    unknown = {"cy"} if earlier_release else set()
    if earlier_release and not check:
        unknown |= {"ann.1", "bob.1"}
    assert set(pages("out/feedback")) == {"ann", "bob", "marks"} | unknown


def test_the_pages_explain_forfeits_and_keep_the_teachers_notes_private():
    late = "def choose(view, moves): return 'rock' if view.played < 51 else None"
    write_bots(
        {
            "class/ann_101_9001_my bot-1.py": late,
            "class/bo_102_9002_bot.py": ROCK,
            "class/cy_103_9003_report.pdf": "%PDF",
        }
    )
    run_tournament("class", rounds=60, out="out", seed=8675309)
    text = {name: unescape(page.decode()) for name, page in pages("out/feedback").items()}
    assert "rpsls debug . --game classic --rounds 60" in text["ann"]
    assert "Losses by forfeit: 1 of 1." in text["ann"]
    assert "illegal" not in text["ann"]
    assert "on its slowest move" in text["bo"]
    assert "rpsls debug" not in text["cy"]
    report = Path("out/report.html").read_text("utf-8")
    assert "101" not in report
    # A student who may still hand in a fix could work out the other bots' moves from the seed.
    assert "8675309" not in report + text["ann"]


def test_bots_that_are_level_have_no_lead_to_doubt():
    write_bots({"a.py": ROCK, "b.py": ROCK})
    run_tournament("a.py", "b.py", repeats=2, out="out")
    assert "may be chance" not in Path("out/report.html").read_text("utf-8")


def test_a_slow_bot_is_given_a_command_that_has_time_limits():
    write_bots({"slow.py": "def choose(view, moves):\n    while True: pass"})
    run_tournament("slow.py", against="random", move_seconds=0.1, overage_seconds=0, out="out")
    assert b"rpsls tournament slow.py --check --game classic" in pages("out/feedback")["slow"]
    assert "Grey squares" not in Path("out/report.html").read_text("utf-8")
