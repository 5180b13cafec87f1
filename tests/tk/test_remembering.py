"""The window saves games, statistics and preferences, and asks before it loses any."""

import pytest

import rpsls
from tests.support import form


@pytest.fixture
def answer(monkeypatch, display):
    """A function that sets the reply to every question, and returns the list of those asked."""
    asked = []

    def reply_with(reply):
        def askyesno(title, question, **options):
            asked.append(question)
            return reply

        monkeypatch.setattr("tkinter.messagebox.askyesno", askyesno)
        return asked

    return reply_with


def test_a_card_game_left_by_reset_or_by_closing_is_continued(open_window, answer):
    asked = answer(False)
    window = open_window("hidden-threat-simple", seed=2)
    window.wait(lambda: window.enabled("Hint"))
    window.press("Key-1", "c", "Key-4")
    seed = window.sitting.match.seed
    window.press("Control-r")
    assert window.sitting.match.seed != seed
    window.click("Exit")
    window = open_window()
    assert {"Total Games Played: 0", "Continue"} <= set(window.texts())
    window.click("Continue")
    assert window.sitting.match.seed == seed
    assert window.shows("Player fires white at C4")
    assert asked == []


def test_a_double_click_on_continue_presses_nothing_else(open_window):
    window = open_window(rounds=5)
    window.throw("Rock")
    window.click("Reset")
    button = window.button("Continue")
    middle = button.winfo_rootx() + button.winfo_width() // 2, button.winfo_rooty() + 5
    window.click("Continue")
    assert "Rematch" in window.texts()
    assert window.root.winfo_containing(*middle).winfo_class() != "TButton"


def test_with_nowhere_to_save_it_says_so_and_asks_before_losing_the_match(
    open_window, home, answer
):
    home.write_text("not a folder")
    window = open_window(against="snip")
    window.throw("Rock")
    assert window.shows("not being saved")
    asked = answer(False)
    window.pick("hunter")
    window.click("Reset")
    window.click("Exit")
    assert len(asked) == 3
    assert window.sitting.against == "snip"
    assert form.WIN in window.texts()
    answer(True)
    window.click("Reset")
    assert "Total Games Played: 0" in window.texts()


def test_a_record_is_saved_and_opened(open_window, folder, monkeypatch):
    for dialog in ("asksaveasfilename", "askopenfilename"):
        monkeypatch.setattr(f"tkinter.filedialog.{dialog}", lambda **options: "a.json")
    window = open_window("glico", against="snip")
    window.throw("Rock")
    window.pick("Save game as")
    assert rpsls.Match.from_json((folder / "a.json").read_bytes()).view(0).mine == ["rock"]
    window.click("Exit")
    window = open_window()
    for item in ("Open saved game", "Open ruleset"):
        window.click("Reset")
        assert "Glico" not in window.texts()
        window.pick(item)
        assert {"Glico", "Player Points: 3"} <= set(window.texts())


def test_an_ending_offers_the_next_opponent_and_the_statistics_can_be_cleared(open_window, answer):
    window = open_window(against="snip", best_of=1)
    window.throw("Rock")
    assert window.shows("Final score: 1-0. Your matches against snip: won 1, lost 0")
    window.click("Next: oracle")
    assert (window.sitting.against, window.sitting.match.best_of) == ("oracle", 19)
    window.pick("Statistics")
    for yes in (False, True):
        assert window.shows("Matches: won 1")
        answer(yes)
        window.click("Clear statistics")
    assert not window.shows("Matches: won 1")


def test_the_look_the_motion_and_the_size_are_remembered(open_window):
    window = open_window()
    window.pick("Dark")
    window.pick("Motion")
    window.root.geometry("950x640")
    window.wait(lambda: window.root.winfo_width() == 950)
    background = window.root["background"]
    window.click("Exit")
    window = open_window()
    assert window.root["background"] == background
    assert (window.root.winfo_width(), window.root.winfo_height()) == (950, 640)
    assert "Motion" not in window.ticked()


def test_a_reveal_moves_briefly_and_never_holds_up_the_next_round(open_window, monkeypatch):
    window = open_window(against="snip")
    frames = window.window._theme.frames
    window.throw("Rock")
    window.wait(lambda: not frames)
    shown = {str(w["image"][0]) for w in window.widgets() if "_drawing" in vars(w) and w["image"]}
    assert shown <= set(window.root.image_names())
    # From here on, an animation that starts never ends.
    monkeypatch.setattr("rpsls_tk.motion._FRAME_MS", 600_000)
    window.pick("Motion")
    window.throw("Rock")
    assert not frames
    window.pick("Motion")
    for _ in range(2):
        window.throw("Rock")
        assert frames
    assert set(form.totals(4, 4, 0, 0)) <= set(window.texts())


def test_two_people_give_names(open_window):
    window = open_window(against="human")
    window.pick("Names")
    window.press("A", "n", "n", "Return")
    window.root.focus_force()
    window.press("a", "i")
    assert "Ann Wins - Rock crushes scissors!" in window.texts()


def test_all_games_have_a_picture(open_window):
    from tkinter import Text, ttk

    window = open_window()
    window.click("All games")
    games = [b for b in window.widgets(ttk.Button) if "Toolbutton" in b["style"]]
    assert len(games) == 14  # With New game.
    assert all(button["image"] for button in games)
    window.click(games[-1])
    assert window.shows("Air \t Airplane")
    (names,) = (text for text in window.widgets(Text) if "Airplane" in text.get("1.0", "end"))
    x, y, *_ = names.bbox(names.search("Airplane", "1.0"))
    names.event_generate("<Button-1>", x=x + 2, y=y + 2)
    assert window.shows("Airplane beats")
    window.press("q", "q")
    assert window.shows('Nothing matches "qq".')


@pytest.mark.skipif("sys.platform != 'linux'", reason="elsewhere Tk lays out Arabic itself")
def test_arabic_is_joined_and_runs_from_the_right(open_window):
    window = open_window({"gestures": ["حجر", "ورقة", "مقص"], "cycle": "beats-previous"})
    # From the left: final reh, medial jeem, initial hah.
    assert "\ufeae\ufea0\ufea3" in window.texts()


def save_matches(*lengths, **settings):
    """Save a match of each length, left after its first round."""
    for rounds in lengths:
        with rpsls.Sitting("rpsls", against="human", rounds=rounds, **settings) as sitting:
            sitting.remember()
            sitting.submit(0, "rock")
            sitting.submit(1, "scissors")


def lengths_in(home):
    files = home.glob("matches/*/*")
    return sorted(rpsls.Match.from_json(path.read_bytes()).rounds for path in files)


def test_only_the_selected_games_are_deleted_and_only_after_a_yes(open_window, home, answer):
    save_matches(5, 6, 7, 8)
    window = open_window()
    window.press("Control-e", "Down", "Shift-Down")
    assert window.shows("Unfinished") and window.shows("1-0 after 1 round")
    asked = answer(False)
    window.press("Delete")
    assert (asked, lengths_in(home)) == (["Permanently delete these 2 saved games?"], [5, 6, 7, 8])
    answer(True)
    window.click("Delete")
    assert lengths_in(home) == [5, 8]
    window.press("Control-a", "Delete")
    assert lengths_in(home) == []
    assert "Continue" not in window.texts()
    assert not window.enabled("Delete")


def test_an_unreadable_game_says_why_and_can_be_deleted(open_window, home, answer):
    save_matches(5)
    (path,) = home.glob("matches/*/*")
    path.write_text(path.read_text().replace('"format": 1', '"format": 99'))
    window = open_window()
    window.press("Control-e")
    assert window.shows("Unreadable")
    window.press("Return")
    assert window.shows("needs a newer rpsls")
    answer(True)
    window.click("Delete")
    assert not path.exists()


def test_a_long_list_shows_its_last_game_whole(open_window):
    save_matches(None, names=["Wolfeschlegelsteinhausen " * 4, "Bo"])
    save_matches(*[5] * 61)
    window = open_window()
    window.press("Control-e")
    assert not window.shows("Open-ended")
    window.press("End")
    assert window.shows("Open-ended")
    assert window.shows("Wolfeschlegelsteinhausen and Bo")
    table = window.root.focus_get()
    assert table.bbox(table.selection()[0])


def test_quit_on_a_mac_asks_as_closing_does(open_window, home, answer):
    home.write_text("not a folder")
    window = open_window(against="snip", rounds=5)
    window.throw("Rock")
    asked = answer(False)
    window.root.tk.call("::tk::mac::Quit")
    assert len(asked) == 1 and window.root.winfo_exists()
    home.unlink()
    window.root.tk.call("::tk::mac::Quit")
    assert (len(asked), lengths_in(home)) == (1, [5])
    with pytest.raises(Exception, match="destroyed"):
        window.root.winfo_exists()


def test_save_as_leaves_another_kind_of_file_alone_and_says_so(open_window, folder, monkeypatch):
    monkeypatch.setattr("tkinter.filedialog.asksaveasfilename", lambda **options: "marks.json")
    (folder / "marks.json").write_text("[7]")
    window = open_window()
    window.pick("Save game as")
    assert window.shows("not saved to that file. marks.json already exists, and was left alone")
    assert (folder / "marks.json").read_text() == "[7]"
