import pytest

import rpsls
from tests.support.command import SAMPLES
from tests.support.games import write_ruleset
from tests.support.pictures import BLUE, PETS, RED, has_colours, write_pets


@pytest.fixture
def choose_file(monkeypatch, display):
    return lambda path: monkeypatch.setattr(
        "tkinter.filedialog.askopenfilename", lambda **options: str(SAMPLES / "rulesets" / path)
    )


def test_open_ruleset_plays_a_good_file_and_keeps_its_match_after_a_bad_one(
    open_window, choose_file
):
    window = open_window()
    choose_file("good/french.toml")
    window.pick("Open ruleset")
    window.wait(lambda: window.shows("Is it fair?"))
    window.throw("Épée")
    choose_file("bad/three-mistakes.toml")
    window.pick("Open ruleset")
    assert all(
        map(window.shows, ["line 6: rock and paper", "line 7", "scissors against lightning"])
    )
    assert "Total Games Played: 1" in window.texts()


def test_a_large_ruleset_has_a_filter_and_says_what_the_selection_beats(open_window):
    window = open_window("rps-101", against="snip")
    assert not window.enabled("Play")
    window.press("c", "h", "a", "i", "n", "Down")
    assert window.shows("Chainsaw beats school, scissors")
    window.wait(lambda: window.enabled("Play"))
    window.press("Return", "Return")
    assert {"Player Wins - Chainsaw beats scissors!", "Total Games Played: 1"} <= set(
        window.texts()
    )
    assert not window.enabled("Play")


def test_the_diagram_sits_beside_the_combinations(open_window):
    import tkinter as tk
    from tkinter import ttk

    window = open_window("rps-25")
    # The second replaces the first.
    window.click("Winning Combinations")
    window.click("Winning Combinations")
    (dialog,) = window.widgets(tk.Toplevel)
    (diagram,) = (label for label in window.widgets(ttk.Label, dialog) if label["image"])
    assert window.root.tk.call("image", "width", diagram["image"][0]) > 400
    window.press("n", "u", "k")
    (listing,) = (text for text in window.texts() if "Nuke beats" in text)
    assert [line.count(",") for line in listing.splitlines()] == [10, 10]


def test_points_show_in_the_totals(open_window):
    window = open_window("glico", against="snip")
    window.throw("Rock")
    window.throw("Paper")
    assert {"Player Points: 3", "Computer Points: 6"} <= set(window.texts())


def test_a_middling_ruleset_has_a_whole_button_for_each_gesture(open_window):
    window = open_window("rps-7")
    for title in ("RPS-7", "RPS-11", "RPS-15"):
        window.pick(title)
        buttons = [window.button(gesture.label) for gesture in window.sitting.match.game.gestures]
        assert all(button.winfo_width() >= button.winfo_reqwidth() for button in buttons)


def test_an_opened_ruleset_says_whether_it_is_fair_and_can_be_transposed(open_window, choose_file):
    window = open_window()
    choose_file("tables/results.csv")
    window.pick("Open ruleset")
    window.wait(lambda: window.shows("Swaps every winner and loser."))
    assert window.shows("Balanced")
    assert not window.shows("--transpose")
    window.click("Transpose")
    window.wait(lambda: window.shows("Columns are the player: moth beats oak"))
    assert window.sitting.match.game.judge("moth", "oak").winner == 0


def test_a_warning_is_shown_once_at_the_start(open_window, folder):
    window = open_window(write_pets(folder, PETS.replace("picture", "emoji")))
    window.wait(lambda: window.shows('Line 2: "cat.jpg" is not an emoji'))
    window.pick("Rematch")
    assert not window.shows("is not an emoji")


POND = 'title = "Pond"\ngestures = ["heron", "frog", "gnat"]\ncycle = "beats-next"\n'


def test_a_new_file_appears_and_every_new_match_has_its_latest_rules(open_window, home):
    window = open_window()
    (home / "rulesets").mkdir(parents=True)
    path = write_ruleset(home / "rulesets", POND)
    window.pick("Pond")
    for gesture, start_match in (("newt", "Pond"), ("leech", "Rematch"), ("minnow", "novice")):
        path.write_text(POND.replace("gnat", gesture))
        window.pick(start_match)
        assert window.enabled(gesture.capitalize())
    path.write_text("gestures = 3")
    window.pick("Rematch")
    assert window.shows("mine.toml now has errors")
    assert window.enabled("Minnow")


def test_a_transposed_grid_stays_transposed_when_it_is_chosen_again(open_window):
    window = open_window(rpsls.load(SAMPLES / "rulesets/tables/results.csv", transpose=True))
    window.pick("Rock Paper Scissors")
    window.pick("results")
    assert window.sitting.match.game.judge("moth", "oak").winner == 0


def test_all_games_has_the_users_first_and_one_with_errors_opens_them(open_window, home):
    write_pets(home / "rulesets")
    path = write_ruleset(home / "rulesets", POND.replace("next", "nxt"))
    window = open_window()
    menu, items = window.menus()["Game"]
    assert menu.entrycget(items["mine.toml (has errors)"], "foreground")
    window.click("All games")
    tops = [window.button(text).winfo_rooty() for text in ("pets", "Glico", "RPS-7", "RPS-101")]
    assert tops[0] < tops[1] < tops[2] == tops[3]
    window.click("mine.toml")
    assert window.shows("line 3: cycle must be")
    path.write_text(POND)
    window.click("mine.toml")
    assert window.enabled("Heron")


def test_a_photo_shows_upright_on_its_button(open_window, folder):
    from PIL import ImageTk

    window = open_window(write_pets(folder))
    theme = window.window._theme
    (name,) = map(str, window.button("Cat")["image"])
    (image,) = (image for image in theme._images.values() if str(image) == name)
    assert has_colours(ImageTk.getimage(image), RED, BLUE)


def test_other_games_photos_are_not_read_until_the_games_are_listed(open_window, home):
    read = []

    class Watcher:
        @rpsls.hookimpl(tryfirst=True)
        def rpsls_read_picture(self, path):
            read.append(path.name)

    write_pets(home / "rulesets")
    window = open_window("rpsls", Watcher())
    window.click("Reset")
    assert read == []
    window.menus()
    assert read == ["cat.jpg"]
