"""The built-in bots for gesture games."""

import pickle
from collections import Counter
from itertools import cycle

import numpy as np
import pytest

import rpsls
from rpsls_bots.oracle.predictors import HistoryPredictors
from tests.support.games import write_ruleset

RPSLS = rpsls.load("rpsls")


def duel(game, name, opponent, rounds, seed=1):
    """Play a match and return the named bot's view. The opponent is a bot's name or a function."""
    rules = rpsls.load(game)
    match = rpsls.Match(rules, rounds=rounds)
    bot = rpsls.bot(name, rules, seed)
    other = rpsls.bot(opponent, rules, -seed) if isinstance(opponent, str) else None
    while match.waiting:
        match.submit(0, bot.choose(match.view(0), match.moves(0)))
        view = match.view(1)
        match.submit(1, other.choose(view, match.moves(1)) if other else opponent(view))
    return match.view(0)


def lead(view):
    return view.my_points - view.their_points


@pytest.mark.parametrize("game", ["classic", "rps-15", "hidden-threat"])
def test_every_bot_that_is_offered_pickles_after_it_has_moved(game):
    match = rpsls.Match(game, seed=1)
    seat = match.waiting[0]
    for spec in rpsls.Catalogue().bots(game):
        bot = rpsls.bot(spec.name, game, 1)
        bot.choose(match.view(seat), match.moves(seat))
        twin = pickle.loads(pickle.dumps(bot))
        assert len({each.choose(match.view(seat), match.moves(seat)) for each in (bot, twin)}) == 1


def test_random_stays_the_default_and_the_ladder_is_listed_in_order():
    assert rpsls.Sitting(RPSLS).against == "random"
    names = [spec.name for spec in rpsls.Catalogue().bots(RPSLS)]
    assert names == ["random", "novice", "hunter", "oracle"]


def test_an_attentive_player_beats_the_novice():
    def attentive(view):
        if not view.played:
            return "rock"
        # It stays after a win, and after a loss plays what would have beaten me.
        lost = view.ruleset.judge(view.mine[-1], view.theirs[-1]).winner == 0
        expected = view.ruleset.loses_to(view.mine[-1])[0] if lost else view.theirs[-1]
        return view.ruleset.loses_to(expected)[0]

    assert lead(duel("classic", "novice", attentive, 300)) < -100


@pytest.mark.parametrize("name", ["hunter", "oracle"])
@pytest.mark.parametrize("game", ["rpsls", "glico", "rps-25"])
def test_a_learner_punishes_a_habit_and_follows_a_change_of_it(name, game):
    view = duel(game, name, lambda view: "rock" if view.played < 100 else "scissors", 200)
    assert view.wins > 175


@pytest.mark.parametrize(
    ("game", "shares"),
    [("glico", (0.4, 0.2, 0.4)), ("well", (0, 1 / 3, 1 / 3, 1 / 3))],
)
def test_nash_plays_the_unbeatable_mix(game, shares):
    view = duel(game, "nash", "random", 3000)
    counts = Counter(view.mine)
    assert [counts[g] / 3000 for g in view.ruleset.gestures] == pytest.approx(shares, abs=0.035)
    assert (counts["rock"] == 0) == (game == "well")


@pytest.mark.parametrize("game", ["rpsls", "well", "glico", "rps-101"])
@pytest.mark.parametrize("opponent", ["novice", "hunter"])
def test_the_oracle_beats_the_weaker_bots(game, opponent):
    view = duel(game, "oracle", opponent, 600)
    assert lead(view) > 0.1 * (view.my_points + view.their_points)


def test_the_oracle_plays_no_useless_gesture_against_nash():
    assert "rock" not in duel("well", "oracle", "nash", 1000).mine


def test_the_oracle_learns_a_long_sequence_and_keeps_it_past_its_window():
    chance = rpsls.Chance(5)
    sequence = cycle([chance.choice(RPSLS.gestures) for _ in range(97)])
    assert duel("rpsls", "oracle", lambda view: next(sequence), 2500).wins > 2300


@pytest.mark.parametrize("name", ["hunter", "oracle"])
def test_a_learner_catches_up_from_the_view_when_a_match_is_resumed(name):
    view = duel("classic", "random", lambda view: view.ruleset.gestures[view.played % 3], 60)
    assert rpsls.bot(name, view.ruleset, 2).choose(view, view.ruleset.gestures) == "paper"


@pytest.mark.parametrize("name", ["novice", "hunter", "nash", "oracle"])
@pytest.mark.parametrize(
    "text",
    [
        'gestures = ["a", "b"]\nunlisted = "tie"',
        'gestures = ["a", "b"]\nrules = [{winner = "a", loser = "b", points = 1e90}]',
        f'gestures = {[f"g{n}" for n in range(1001)]}\ncycle = "beats-next"',
    ],
    ids=["all ties", "one winner", "largest"],
)
def test_every_bot_plays_the_oddest_rulesets(folder, name, text):
    assert duel(write_ruleset(folder, text), name, "random", 12).played == 12


def planned_gesture(oracle, rules):
    return rules.gestures[oracle._replier._planned or 0]


def test_the_oracle_drops_its_plans_against_an_opponent_who_knows_them_all():
    rules = rpsls.load("classic")
    match = rpsls.Match(rules, rounds=1000)
    oracle = rpsls.bot("oracle", rules, 1)
    plans_played = 0
    while match.waiting:
        match.submit(0, oracle.choose(match.view(0), rules.gestures))
        plan = planned_gesture(oracle, rules)
        match.submit(1, rules.loses_to(plan)[0])
        if match.view(0).mine[-1] == plan:
            plans_played += 1
    # Chance alone plays the plan 333 times, give or take 15.
    assert plans_played < 380


def test_the_oracle_finds_a_repeat_after_it_has_forgotten_older_rounds():
    chance = rpsls.Chance(3)
    guesses = np.zeros((5, len(HistoryPredictors.WEIGHTS)))
    predictors = HistoryPredictors(guesses)
    played = [chance.below(5) for _ in range(2100)]
    for gesture in (*played, *played[1500:1515]):
        predictors.observe(gesture, 0, 1)
    assert guesses[:, 0].nonzero()[0].tolist() == [played[1515]]


def test_the_oracle_loses_little_to_an_opponent_who_counters_only_its_likely_plans():
    rules = rpsls.load("classic")
    chance = rpsls.Chance(2)
    match = rpsls.Match(rules, rounds=2000)
    oracle = rpsls.bot("oracle", rules, 1)
    expected_loss = 0
    while match.waiting:
        match.submit(0, oracle.choose(match.view(0), rules.gestures))
        chance_of_plan = oracle._replier._plan_chance
        if chance_of_plan > 0.3:
            match.submit(1, rules.loses_to(planned_gesture(oracle, rules))[0])
            expected_loss += chance_of_plan
        else:
            match.submit(1, chance.choice(rules.gestures))
    assert expected_loss < 5
