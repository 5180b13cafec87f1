"""Who wins a round, and how a typed gesture is understood."""

import copy
import itertools
import pickle

import pytest

import rpsls
from tests.support import form
from tests.support.games import play_rounds, write_ruleset

RPSLS = rpsls.load("rpsls")
CLASSIC = rpsls.load("classic")


@pytest.mark.parametrize(("a", "b"), list(itertools.product(form.GESTURES, repeat=2)))
def test_all_25_pairs_follow_the_ten_sentences(a, b):
    sentences = {(s.split()[0], s.split()[-1].capitalize()): s for s in form.COMBINATIONS}
    verdict = RPSLS.judge(a, b)
    view = play_rounds(rpsls.Match(RPSLS), (a, b)).view(0)
    if a == b:
        assert (verdict.winner, view.ties) == (None, 1)
    elif (a, b) in sentences:
        assert (verdict.winner, verdict.sentence, view.wins) == (0, sentences[a, b], 1)
    else:
        assert (verdict.winner, verdict.sentence, view.losses) == (1, sentences[b, a], 1)


def test_gestures_and_rules_come_in_display_order():
    assert [gesture.label for gesture in RPSLS.gestures] == form.GESTURES
    assert [str(gesture) for gesture in CLASSIC.gestures] == ["rock", "paper", "scissors"]
    assert list(RPSLS.describe()) == form.COMBINATIONS


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("ROCK", "rock"),
        ("  spock\t", "Spock"),
        ("sp", "Spock"),
        ("l", "lizard"),
        ("pâpér", "paper"),
        ("ｒｏｃｋ", "rock"),
        ("🖖🏽", "Spock"),
        ("✌", "scissors"),
        ("✂️", "scissors"),
    ],
)
def test_a_gesture_can_be_typed_many_ways(typed, meant):
    assert RPSLS.gesture(typed) == meant


def test_an_ambiguous_prefix_asks():
    with pytest.raises(rpsls.AmbiguousMove, match="Scissors or Spock") as caught:
        RPSLS.gesture("s")
    assert caught.value.candidates == ("scissors", "Spock")


@pytest.mark.parametrize(
    ("typed", "message"),
    [("spok", "Did you mean Spock"), ("", "Choose Rock"), (1, "not a gesture")],
)
def test_an_unknown_gesture_gets_help(typed, message):
    with pytest.raises(rpsls.IllegalMove, match=message):
        RPSLS.judge(typed, "rock")


def test_accents_matter_only_where_two_gestures_differ_by_them(folder):
    text = 'gestures = ["pate", "pâté", "épée"]\ncycle = "beats-next"'
    rules = rpsls.load(write_ruleset(folder, text))
    assert [rules.gesture(typed) for typed in ("PATE", "PÂTÉ", "epee")] == ["pate", "pâté", "épée"]


def test_a_gesture_cannot_be_changed_but_can_be_copied():
    spock = RPSLS.gesture("spock")
    with pytest.raises(AttributeError):
        spock.points = 5
    for duplicate in (copy.deepcopy(spock), pickle.loads(pickle.dumps(spock))):
        assert (duplicate, duplicate.position, duplicate.emoji) == ("Spock", 4, "🖖")
