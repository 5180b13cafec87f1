import shutil

from tests.support.firefox import firefox
from tests.support.needs import need
from tests.support.rooms import hosting


def test_two_players_through_a_best_of_3(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    need(program, "Firefox is not on PATH")
    with hosting("--best-of", 3) as (_, link), firefox(program, tmp_path) as browser:
        ann = browser.visit(link)
        ann.shows("#invite-now", "Invite")
        bo = browser.visit(link)
        bo.shows("#status", "Choose")
        pages = [ann, bo]
        ann.shows("#booths", "Player 2")
        for number, pair in enumerate(
            [("Rock", "Paper"), ("Spock", "Spock"), ("Lizard", "Rock")], 1
        ):
            for page, label in zip(pages, pair, strict=True):
                page.shows("#status", "Choose a gesture")
                page.click(".choices label", label)
                page.click(".controls button", "Play")
            for page in pages:
                page.shows("#totals", f"Total Games Played: {number}")
        for page in pages:
            page.shows("#result", "Player 2 Wins - Rock crushes lizard!")
            page.shows("#status", "Player 2 wins the match!")
        for page, words in ((bo, "Rematch"), (ann, "Accept rematch")):
            page.shows(".controls button:enabled", words)
            page.click("button", words)
        ann.shows("#totals", "Total Games Played: 0")
