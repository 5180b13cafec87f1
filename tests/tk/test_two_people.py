import pytest

import rpsls
from tests.support.games import play_rounds


def everything_visible(window):
    shown = [vars(widget).get("_drawing") for widget in window.widgets()]
    # The desktop's own pointer may rest anywhere.
    states = [{*w.state()} - {"hover"} for w in window.widgets() if hasattr(w, "instate")]
    return window.texts(), shown, states, window.root.focus_get().winfo_class()


def choose_by_key(window, label):
    window.press({"Rock": "a", "Spock": "g"}[label])


def choose_in_turn(window, label):
    window.throw(label)


def choose_by_filter(window, label):
    window.press(*{"Rock": "rock", "Spock": "tank"}[label], "Return")


@pytest.mark.parametrize(
    ("game", "choose"),
    [("rpsls", choose_by_key), ("rpsls", choose_in_turn), ("rps-101", choose_by_filter)],
)
def test_the_screen_is_the_same_whichever_gesture_was_chosen_first(open_window, game, choose):
    window = open_window(game, against="human")
    seen = []
    for label in ("Rock", "Spock"):
        window.press("Control-r")
        choose(window, label)
        assert window.lit_lamps() == ["Chosen"]
        seen.append(everything_visible(window))
    assert seen[0] == seen[1]


def test_each_has_their_own_keys_and_the_first_choice_stands(open_window):
    window = open_window()
    window.pick("A friend at this screen")
    window.press("y", "u", "d")
    assert {"Player 2 Wins - Rock crushes scissors!", "Player 2 Won: 1"} <= set(window.texts())


def test_a_key_held_down_does_not_choose_for_the_next_round(open_window):
    window = open_window(against="human")
    window.press("y", "KeyPress-a", "KeyPress-a")
    assert window.sitting.match.waiting == (0, 1)
    assert "Total Games Played: 1" in window.texts()


def test_closing_the_window_in_mid_round_saves_the_locked_choice(open_window, folder):
    earlier = play_rounds(rpsls.Match(rpsls.load("classic")), ("rock", "rock"))
    (folder / "a.json").write_text(earlier.to_json())
    window = open_window(against="human", record="a.json")
    window.press("g")
    window.window.close()
    with pytest.warns(UserWarning, match=r"is kept in a\.1\.json"):
        window.sitting.close()
    assert rpsls.Match.from_json((folder / "a.json").read_bytes()).locked(0) == "Spock"
