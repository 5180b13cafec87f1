"""What a screen may show is decided once, for every frontend and every family."""

import json

import pytest

import rpsls
from tests.support import form
from tests.support.examples import GOOFSPIEL, NIM
from tests.support.games import ALWAYS_SCISSORS, PENNIES, catalogue_with, plugin

CATALOGUE = catalogue_with(ALWAYS_SCISSORS, GOOFSPIEL, NIM, PENNIES)


def sit(game, **settings):
    return rpsls.Sitting(CATALOGUE.load(game), **settings)


def texts(lines):
    return [line.text for line in lines]


def test_a_round_can_be_played_and_shown_using_only_public_names():
    sitting = sit("rpsls", against="snip")
    sitting.play_bots()
    sitting.screen.submit("rock")
    scene = sitting.screen.scene()
    assert (scene.layout, scene.message.text, scene.message.tone) == ("booths", form.WIN, "win")
    assert texts(scene.totals) == form.totals(1, 1, 0, 0)
    assert [choice.label for choice in scene.choices] == form.GESTURES
    assert [line.brief for line in sitting.screen.log()] == ["1. Rock vs Scissors"]


@pytest.mark.parametrize(("game", "moves"), [("rpsls", "rock spock"), ("goofspiel", "1 9")])
def test_a_locked_move_shows_only_on_its_own_screen(game, moves):
    others, own = set(), set()
    for move in moves.split():
        sitting = sit(game, against="human", seed=1)
        sitting.submit(0, move)
        screens = (sitting.screen, sitting.screen_for(1), sitting.screen_for(None))
        others.add(json.dumps([screen.scene().to_dict() for screen in screens]))
        own.add(sitting.screen_for(0).scene())
    assert (len(others), len(own)) == (1, 2)


def test_each_turn_at_a_shared_screen_starts_with_the_hand_hidden():
    sitting = sit("hidden-threat-simple", against="human", seed=1)
    screen = sitting.screen
    for _ in range(4):
        (seat,) = sitting.match.waiting
        assert (screen.passing_to, screen.mover, screen.scene().choices) == (seat, None, ())
        with pytest.raises(rpsls.IllegalMove, match=f"Pass the screen to Player {seat + 1} first"):
            screen.submit(sitting.match.moves(seat)[-1])
        screen.show_side()
        assert (screen.passing_to, screen.mover, len(screen.scene().choices)) == (None, seat, 5)
        screen.submit(sitting.match.moves(seat)[-1])


@pytest.mark.parametrize("game", ["rpsls", "goofspiel", "nim"])
def test_nobody_passes_the_screen_in_a_game_with_no_private_view(game):
    screen = sit(game, against="human").screen
    assert (screen.passing_to, screen.mover, screen.secret) == (None, 0, game != "nim")


def test_the_error_for_a_secret_move_does_not_repeat_the_typo():
    sitting = sit({"game": "pennies"}, against="human")
    for _ in range(2):
        with pytest.raises(rpsls.IllegalMove) as error:
            sitting.screen.submit("haeds")
        assert "haeds" not in str(error.value)
        sitting.screen.submit("heads")


@pytest.mark.parametrize("game", ["hidden-threat", "goofspiel"])
def test_hints_are_legal_moves_and_only_against_the_computer(game):
    sitting = sit(game, seed=1)
    sitting.play_bots()
    assert sitting.screen.hint()().move in map(str, sitting.match.moves(0))
    sitting = sit(game, against="human")
    sitting.screen.show_side()
    assert not sitting.screen.gives_hints
    with pytest.raises(rpsls.RpslsError, match="against another person"):
        sitting.screen.hint()


def test_the_plain_log_has_the_others_move_only_where_nothing_is_hidden():
    nim, pennies = sit("nim", against="human"), sit({"game": "pennies"}, against="human")
    nim.submit(0, "2 from 3")
    assert texts(nim.screen_for(1).log()) == ["Player 1: take 2 from heap 3"]
    pennies.submit(0, "heads")
    assert texts(pennies.screen_for(1).log()) == []
    pennies.submit(1, "tails")
    assert texts(pennies.screen_for(1).log()) == ["Player 1 moved; Player 2: tails"]


def test_a_broken_presenter_gives_one_warning_and_the_plain_screen():
    warnings = []
    family = rpsls.Family("nim", NIM.Nim, keys=["heaps"], presenter=lambda game: 1 / 0)
    catalogue = catalogue_with(plugin(games=[family]), warn=warnings.append)
    sitting = rpsls.Sitting(catalogue.load({"game": "nim", "heaps": [2]}), catalogue=catalogue)
    assert [choice.label for choice in sitting.screen.scene().choices][1] == "take 2 from heap 1"
    assert len(warnings) == 1
    assert "presenter is broken" in warnings[0]


def test_a_resignation_is_shown_in_every_family():
    for game in ("rpsls", "hidden-threat", "nim"):
        sitting = sit(game)
        sitting.resign(0)
        assert sitting.screen.scene().status.startswith("Player resigned. Computer wins the match!")


@pytest.mark.parametrize(("game", "count"), [("well", 4), ("mushi-ken", 3), ("rps-101", 101)])
def test_without_emoji_a_variants_picture_is_its_number_of_gestures(game, count):
    assert f">{count}</text>" in rpsls.Sitting(rpsls.load(game)).presenter.picture()
