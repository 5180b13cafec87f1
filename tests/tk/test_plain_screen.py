from rpsls.present import Presenter
from tests.support.examples import NIM


def test_a_plugins_game_is_played_on_the_plain_screen(open_window):
    from tkinter import ttk

    window = open_window("nim", NIM, seed=1)
    match = window.sitting.match
    (moves,) = window.widgets(ttk.Treeview)
    assert window.shows("Heap 3: | | | | |")
    assert not window.enabled("Play")
    window.click("Hint")
    window.wait(lambda: window.shows(" says: "))
    assert window.enabled("Play")
    expert = window.sitting.catalogue.bot("bouton", match.game)
    while not match.outcome:
        best = str(expert.choose(match.view(0), match.moves(0)))
        (row,) = (row for row in moves.get_children() if moves.item(row, "text") == best)
        moves.selection_set(row)
        window.settle()
        window.click("Play")
        assert not window.shows(" says: ")
        window.wait(lambda: match.waiting != (1,))
    assert "Player wins the match!" in window.texts()
    window.click("Rematch")
    assert window.shows("Last move: none")


class WithoutALog(Presenter):
    """The default presenter, without its slow search for the moves that a log may show."""

    def events(self, seen):
        return ()


def test_the_plain_screen_hides_a_private_view_while_two_people_change_over(
    open_window, monkeypatch
):
    from tkinter import ttk

    monkeypatch.setattr("rpsls_hidden_threat.plugin._presenter", WithoutALog)
    window = open_window("hidden-threat-simple", against="human", seed=1)
    (moves,) = window.widgets(ttk.Treeview)
    for _ in range(2):
        assert (window.shows("Hand: "), moves.get_children()) == (False, ())
        window.change_over()
        assert window.shows("Hand: ")
        moves.selection_set("0")
        window.settle()
        window.click("Play")
