import itertools
import threading
from dataclasses import astuple

import pytest

import rpsls
from tests.support.command import SAMPLES
from tests.support.games import write_ruleset
from tests.support.pictures import BLUE, RED, has_colours, write_photo

ttk = pytest.importorskip("tkinter.ttk")
KEYS = {" ": "space", ",": "comma", "\n": "Return"}


class Editing:
    """Works the editor with the mouse and the keyboard, and answers its questions."""

    def __init__(self, window, item):
        self.window = window
        self._times = itertools.count(10_000, 10_000)
        window.pick(item)
        self.editor = window.window._own_games._editor
        self.grid = self.editor._grid
        window.wait(self.editor.winfo_viewable)
        self.editor.focus_lastfor().focus_force()
        window.settle()

    def type(self, text):
        self.window.press(*(KEYS.get(letter, f"Key-{letter}") for letter in text))

    def click_square(self, row, column, button=1, clicks=1):
        time = next(self._times)
        for event in (f"<ButtonPress-{button}>", f"<ButtonRelease-{button}>") * clicks:
            self.grid.squares[row, column].event_generate(event, x=5, y=5, time=time)
        self.window.settle()

    def click_in_row(self, row, text):
        buttons = [each for each in self.window.widgets(ttk.Button) if each["text"] == text]
        self.window.click(buttons[row])

    def wait_for(self, verdict):
        self.window.wait(lambda: verdict in self.window.texts())


@pytest.fixture
def answers(monkeypatch, display):
    """The answers to give to the next questions. A question with no answer fails the test."""
    waiting = []
    for name in ("messagebox.askyesno", "messagebox.askyesnocancel", "filedialog.askopenfilename"):
        monkeypatch.setattr(f"tkinter.{name}", lambda *_, **more: waiting.pop(0))
    yield waiting
    assert not waiting


def test_a_game_of_five_with_photos_is_made_played_and_there_tomorrow(open_window, folder, answers):
    window = open_window()
    editing = Editing(window, "New game")
    editing.type("Pets\ncat\ndog\nmouse, fish,flea\n")
    editing.wait_for("Fair")
    (folder / "notes.jpg").write_text("Not a photo")
    answers += [str(folder / "notes.jpg"), str(write_photo(folder / "IMG_1.jpg"))]
    editing.click_in_row(0, "Picture")
    assert window.shows('"notes.jpg" cannot be used. It is not a PNG or a JPEG.')
    editing.click_in_row(0, "Picture")
    editing.click_in_row(1, "Emoji")
    window.press("Return")
    window.click("Save and play")
    window.throw("Flea")
    assert "Total Games Played: 1" in window.texts()
    window.close()

    window = open_window()
    window.pick("Pets")
    cat, dog, *_ = gestures = window.sitting.match.game.gestures
    assert gestures == ("cat", "dog", "mouse", "fish", "flea")
    assert has_colours(cat.picture, RED, BLUE)
    assert dog.emoji == "🐕"


def test_the_mouse_and_the_keys_change_a_copy_of_a_built_in(open_window, answers):
    window = open_window()
    editing = Editing(window, "Edit this game")
    editing.click_square(0, 1)
    editing.click_square(0, 2, button=3)
    editing.click_square(0, 3, clicks=2)
    editing.type("Splat\n")
    window.press("Right", "space", "Down", "t", "Left", "Return", "Tab", "Key-3", "Control-s")
    game = window.sitting.match.game
    assert game.source.title == "My Rock Paper Scissors Lizard Spock"
    pairs = [
        "rock paper",
        "rock scissors",
        "rock lizard",
        "rock Spock",
        "paper Spock",
        "paper lizard",
    ]
    assert [astuple(game.judge(*pair.split())) for pair in pairs] == [
        (0, "Rock beats paper", 1),
        (None, "Rock ties with scissors", 0),
        (0, "Splat", 1),
        (0, "Rock beats Spock", 1),
        (None, "Paper ties with Spock", 0),
        (1, "Lizard eats paper", 3),
    ]


def test_the_report_follows_off_the_tk_thread_and_make_it_fair_can_be_undone(open_window):
    threads = set()

    class Watcher:
        @rpsls.hookimpl
        def rpsls_report(self, game):
            threads.add(threading.current_thread())

    window = open_window("well", Watcher())
    editing = Editing(window, "Edit this game")
    editing.wait_for("Not fair yet")
    assert window.shows("Rock is never worth playing")
    window.click("Make it fair")
    editing.wait_for("Fair")
    assert window.shows("Changed to:")
    window.click("Undo")
    editing.wait_for("Not fair yet")
    assert threads
    assert threading.main_thread() not in threads


def test_unsaved_work_is_never_lost_without_a_question(open_window, home, answers):
    window = open_window()
    editing = Editing(window, "New game")
    editing.type("Pets\ncat")
    window.pick("Rematch")
    for leave in (
        lambda: window.click("Close"),
        lambda: window.pick("New game"),
        lambda: window.pick("Exit"),
    ):
        answers.append(None)
        leave()
        assert editing.editor.winfo_exists()
    # One gesture is not a game, so it cannot be saved.
    answers.append(True)
    window.click("Close")
    assert window.shows("The game was not saved.")
    answers.append(False)
    window.click("Close")
    assert not editing.editor.winfo_exists()
    assert not (home / "rulesets").exists()


def test_an_edited_game_can_be_shown_to_send_and_reset_does_not_bring_back_its_old_rules(
    open_window, home, answers, monkeypatch
):
    shown = []
    monkeypatch.setattr("click.launch", lambda path, locate: shown.append(path))
    (home / "rulesets").mkdir(parents=True)
    path = write_ruleset(
        home / "rulesets", 'gestures = ["a", "b", "c", "d", "e"]\ncycle = "beats-next"'
    )
    window = open_window(path)
    editing = Editing(window, "Edit this game")
    editing.click_in_row(4, "✕")
    window.click(next(window.widgets(ttk.Entry, editing.grid)))
    window.press("End", "x", "y", "Control-z", "End", "s")
    answers.append(True)
    window.click("Show files")
    assert shown == [str(path)]
    assert window.shows(f"send mine.toml from {path.parent}")
    window.click("Close")
    window.click("Reset")
    assert window.sitting.match.game.gestures == ("as", "b", "c", "d")


def test_fifteen_gestures_fit_the_smallest_editor(open_window):
    window = open_window("rps-15")
    editing = Editing(window, "Edit this game")
    editing.editor.geometry("{}x{}".format(*editing.editor.minsize()))
    window.wait(lambda: editing.editor.winfo_width() == editing.editor.minsize()[0])
    window.settle()
    grid = editing.grid
    assert grid.text.yview() == (0, 1)
    assert grid.frame.winfo_width() <= grid.text.winfo_width()
    assert min(square.winfo_width() for square in grid.squares.values()) >= 18


def test_an_opened_spreadsheet_is_added_to_my_games_once_and_asks_before_replacing(
    open_window, home, answers
):
    (home / "rulesets").mkdir(parents=True)
    write_ruleset(home / "rulesets", "not a ruleset", "results")
    window = open_window()
    answers += [str(SAMPLES / "rulesets/tables/results.csv"), False, True]
    window.pick("Open ruleset")
    window.wait(lambda: window.shows("How it was read"))
    window.click("Add to my games")
    assert not rpsls.check("results").valid
    window.click("Add to my games")
    assert rpsls.load("results").judge("oak", "moth").winner == 0
    _, items = window.menus()["Game"]
    assert [label for label in items if "results" in label.lower()] == ["Results"]
