"""A plugin's presenter gets the same layouts as the built-in games."""

from tests.support.examples import GOOFSPIEL


def test_goofspiel_is_played_in_the_booths_with_its_own_pictures(open_window):
    window = open_window("goofspiel", GOOFSPIEL, seed=1)
    assert window.shows("Next prize")
    for bid in "987654321":
        assert window.button(bid)["image"]
        window.throw(bid)
        assert {f"Bid {bid}"} <= set(window.texts())
    assert window.shows("the match")
    window.pick("Best of 3")
    window.wait(window.lit_lamps)
    window.click("Hint")
    window.wait(lambda: window.selected())
    assert window.shows(f"The matcher says: {window.selected()[0]}.")
