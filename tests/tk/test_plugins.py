"""A plugin's presenter gets the same layouts as the built-in games."""

import rpsls
from rpsls.present import Choice, Presenter, Scene
from tests.support.examples import GOOFSPIEL
from tests.support.games import Pennies, plugin, write_ruleset


def test_goofspiel_is_played_in_the_booths_with_its_own_pictures(open_window):
    window = open_window("goofspiel", GOOFSPIEL, seed=1)
    assert window.shows("Next prize")
    for bid in "987654321":
        assert window.button(bid)["image"]
        window.throw(bid)
        assert f"Bid {bid}" in window.texts()
    assert window.shows("the match")
    window.pick("Best of 3")
    window.wait(window.lit_lamps)
    window.click("Hint")
    window.wait(lambda: window.selected())
    assert window.shows(f"The matcher says: {window.selected()[0]}.")
    window.click("Play")
    assert not window.shows("The matcher says")


class WordyTable(Presenter):
    def scene(self, seen):
        return Scene("table", choices=[Choice(str(move), [move]) for move in seen.moves])


class ManySides(Pennies):
    def moves(self, state, seat):
        return ("heads", "tails", *(f"side {number}" for number in range(40)))

    def read_move(self, view, text):
        return text


def test_choices_with_no_picture_are_whole_buttons_that_wrap_and_play_in_one_step(
    open_window, tmp_path
):
    family = rpsls.Family("pennies", ManySides, presenter=WordyTable)
    ruleset = write_ruleset(tmp_path, 'game = "pennies"', "pennies")
    window = open_window("pennies", plugin(games=[family], rulesets=[ruleset]), seed=1)
    window.resize(880, 600)
    window.wait(lambda: window.sitting.screen.mover == 0)
    buttons = window.styled("Choice.Toolbutton")
    assert len(buttons) == 42
    for button in buttons:
        assert button.winfo_width() >= button.winfo_reqwidth()
        assert button.winfo_height() >= button.winfo_reqheight()
        assert button.winfo_y() + button.winfo_height() <= button.master.winfo_height()
    window.click("tails")
    assert window.sitting.match.moves_made(0) == 1
