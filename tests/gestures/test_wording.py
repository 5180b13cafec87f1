"""A sentence is read rightly, or it is an error whose advice works."""

import csv
import re
import tomllib

import pytest

import rpsls
from tests.support.command import SAMPLES

RULESETS = SAMPLES / "rulesets"
with (RULESETS / "sentences.tsv").open(encoding="utf-8") as file:
    SENTENCES = list(csv.reader(file, delimiter="\t"))[1:]
SHORE = {"gestures": ["ember", "tide", "moss"], "rules": ["Ember burns moss", "Moss drinks tide"]}


def shore_with(*sentences, **keys):
    return {**SHORE, "rules": [*SHORE["rules"], *sentences], **keys}


@pytest.mark.parametrize(("names", "winner", "sentence", "expected"), SENTENCES)
def test_a_sentence_is_read_rightly_or_refused(names, winner, sentence, expected):
    table = {"gestures": names.split("|"), "rules": [sentence]}
    if expected == "no misread":
        assert sentence in rpsls.check(table).errors[0].message
    else:
        assert rpsls.load(table).beats(winner)


@pytest.mark.parametrize("name", ["bounces-off", "weakness", "passive-de"])
def test_a_rule_that_would_be_backwards_is_refused_with_its_line(name):
    (error,) = rpsls.check(RULESETS / "guesses" / f"{name}.toml").errors
    assert (error.line, 'winner = "tide"' in error.message) == (5, True)


@pytest.mark.parametrize(
    "verb",
    [
        *("bounces off", "slips on", "trips over", "backs away from", "gives in to", "fears"),
        *("runs from", "is soaked by", "never-beats", "fizzles in", "passes through", "fuels"),
        *("is no match for", "evaporates near", "can't touch", "dances around", "falls back"),
    ],
)
def test_wording_that_may_be_a_loss_never_makes_a_win(verb):
    assert f"Ember {verb} tide" in rpsls.check(shore_with(f"Ember {verb} tide")).errors[0].message


@pytest.mark.parametrize(
    "verb", ["boils", "pounces on", "swiftly leaps upon the", "de-salts", "dries up", "can boil"]
)
def test_a_plain_verb_needs_no_confirming(verb):
    assert rpsls.load(shore_with(f"Ember {verb} tide")).beats("ember") == ("tide", "moss")


@pytest.mark.parametrize(
    "wording", ["{} wird von {} besiegt", "{} is cut by {}", "{} est coupé par {}", "{}は{}に弱い"]
)
def test_balance_does_not_confirm_a_game_in_which_every_rule_is_backwards(wording):
    table = {
        "gestures": ["a", "b", "c"],
        "rules": [wording.format(*pair) for pair in ("ab", "bc", "ca")],
    }
    report = rpsls.check(table)
    if "besiegt" in wording:
        assert rpsls.load(table).beats("b") == ("a",)
    else:
        assert len(report.errors) == 3


def test_a_balanced_game_confirms_unclear_wording():
    game = rpsls.load(RULESETS / "guesses" / "makes-cry.toml")
    assert (game.beats("onion"), game.beats("mouse")) == (("chef",), ("onion",))
    rules = ["Kámen tupí nůžky", "Nůžky stříhají papír", "Papír balí kámen"]
    czech = rpsls.load({"gestures": ["kámen", "nůžky", "papír"], "rules": rules})
    assert czech.beats("kámen") == ("nůžky",)


def test_a_cycle_decides_unclear_wording():
    table = {"gestures": ["a", "b", "c"], "cycle": "beats-next", "rules": ["B bounces off a"]}
    assert rpsls.load(table).judge("b", "a") == rpsls.Verdict(1, "B bounces off a", 1)


def test_both_ways_to_mend_unclear_wording_work():
    sentence = 'Ember makes "tide" steam'
    (error,) = rpsls.check(shore_with(sentence)).errors
    line = tomllib.loads(re.search(r"winner_first = \w+", error.message)[0])
    game = rpsls.load(shore_with(sentence, **line))
    assert game.beats("ember") == ("tide", "moss")
    assert "winner_first" not in rpsls.Match(game).to_json()
    rule = tomllib.loads("rule = " + re.search(r"\{.*\}", error.message)[0])["rule"]
    assert rpsls.load(shore_with(rule)).judge("tide", "ember") == rpsls.Verdict(0, sentence, 1)


def test_each_loser_keeps_its_own_verb():
    rules = ["Moth dodges owl, outlasts frost", "Owl ignores frost"]
    game = rpsls.load({"gestures": ["moth", "owl", "frost"], "rules": rules})
    assert game.judge("frost", "moth").sentence == "Moth outlasts frost"


@pytest.mark.parametrize(
    ("ending", "points"),
    [("(3 points)", 3), ("(1,000 points)", 1000), ("(0,5 points)", 0.5), ("for 2 pts.", 2)],
)
def test_points_at_the_end_of_a_sentence_are_scored(ending, points):
    verdict = rpsls.load(shore_with(f"Tide douses ember {ending}")).judge("tide", "ember")
    assert verdict == rpsls.Verdict(0, "Tide douses ember", points)


def test_points_elsewhere_in_a_sentence_are_not_dropped_in_silence():
    (error,) = rpsls.check(shore_with("Tide (3 points) douses ember")).errors
    assert '"3 points"' in error.message


def test_a_stored_rule_never_gains_points_from_its_wording():
    rule = {"winner": "tide", "loser": "ember", "says": "Tide douses ember (3 points)"}
    assert not rpsls.load(shore_with(rule)).has_points


@pytest.mark.parametrize(
    ("sentence", "keys"),
    [
        ("Chef traps mice", {}),
        ("Chef traps mouses", {}),
        ("Chef cuts onion and mouses", {"unlisted": "tie"}),
    ],
)
def test_the_advice_to_add_an_alias_works(sentence, keys):
    rules = [sentence, "Mouse nibbles onion", "Chef cuts onion"]
    table = {"gestures": ["chef", "onion", "mouse"], "rules": rules, **keys}
    (error,) = rpsls.check(table).errors
    table["gestures"][2] = tomllib.loads("g = " + re.search(r"\{.*\}", error.message)[0])["g"]
    assert rpsls.load(table).beats("chef") == ("onion", "mouse")


def test_an_inflected_name_gets_the_advice_to_add_an_alias():
    errors = rpsls.check(RULESETS / "tables" / "bad-inflected.toml").errors
    assert 'aliases = ["курицу"]' in errors[0].message
