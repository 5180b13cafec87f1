"""A program's own bot plays alike in each form that people write it."""

import threading
from functools import partial

import pytest

import rpsls
from rpsls.testing import check_bot


class Fixed:
    def __init__(self, gesture="paper", depth=1):
        self.gesture = gesture

    def choose(self, view, moves):
        return self.gesture


class OnlyChance(Fixed):
    def __init__(self, chance):
        super().__init__(chance.choice(["paper"]))


class OnlyGame(Fixed):
    def __init__(self, game, position=1):
        super().__init__(game.gestures[position])


class OtherNames(Fixed):
    def __init__(self, rules, rng):
        super().__init__(rng.choice(rules.beats("scissors")))


def with_a_setting(view, moves, chance=0.1):
    return "paper"


def other_order(chance, game):
    return OtherNames(game, chance)


def closure(game, chance):
    return lambda view, moves: "paper"


FORMS = [Fixed, OnlyChance, OnlyGame, OtherNames, with_a_setting, other_order, closure]


@pytest.mark.parametrize("bot", [*FORMS, partial(Fixed, depth=2), lambda: Fixed("paper")])
def test_each_form_plays_its_move(bot):
    sitting = rpsls.Sitting("classic", against=bot)
    sitting.play_bots()
    sitting.submit(0, "rock")
    assert sitting.match.view(0).theirs == ["paper"]
    check_bot(bot, "classic")


def test_a_class_with_its_settings_enters_a_tournament_under_its_name():
    results = rpsls.tournament([partial(Fixed, "rock"), OnlyGame], rounds=3, repeats=1, jobs=1)
    assert [(each.name, each.forfeits) for each in results.standings] == [
        ("OnlyGame", 0),
        ("Fixed", 0),
    ]


def test_check_bot_says_what_to_do_with_a_bot_that_cannot_be_copied():
    with pytest.raises(rpsls.RpslsError, match="Give its class"):
        check_bot(Fixed(threading.Lock()), "classic")
