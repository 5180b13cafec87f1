"""What rpsls check finds out about a ruleset's fairness."""

import random
from itertools import combinations

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import rpsls
from rpsls.testing import assert_sound
from tests.support.command import SAMPLES
from tests.support.games import write_ruleset

CYCLES = {
    "classic": "rock scissors paper",
    "mushi-ken": "frog slug snake",
    "rps-7": "rock fire scissors sponge paper air water",
    "rps-9": "rock fire scissors human sponge paper air water gun",
    "rps-11": "rock fire scissors human wolf sponge paper air water devil gun",
    "rps-15": "rock fire scissors snake human tree wolf sponge paper air water dragon devil "
    "lightning gun",
    "rps-25": "rock sun fire scissors axe snake monkey woman man tree cockroach wolf sponge paper "
    "moon air bowl water alien dragon devil lightning nuke dynamite gun",
}


def report_for(folder, wins):
    """The report for a ruleset given as {(winner, loser): points}; the other pairs tie."""
    names = sorted({name for pair in wins for name in pair})
    rules = ", ".join(f'{{winner="{a}", loser="{b}", points={p!r}}}' for (a, b), p in wins.items())
    report = rpsls.check(
        write_ruleset(folder, f'gestures = {names}\nunlisted = "tie"\nrules = [{rules}]')
    )
    assert report.valid, str(report)
    return report


@pytest.mark.parametrize("name", CYCLES)
def test_a_built_in_cycle_has_its_published_order(name):
    rules = rpsls.load(name)
    ring = CYCLES[name].split()
    for number, gesture in enumerate(ring):
        following = ring[number + 1 :] + ring[:number]
        assert set(rules.beats(gesture)) == set(following[: len(ring) // 2])


def test_rps_101_has_its_known_answers():
    rules = rpsls.load("rps-101")
    assert (rules.gestures[0], rules.gestures[-1]) == ("dynamite", "helicopter")
    assert len(set(rules.describe())) == 5050
    for winner, loser in [("rock", "scissors"), ("scissors", "paper"), ("paper", "rock")]:
        assert rules.judge(winner, loser).winner == 0


@pytest.mark.parametrize("name", [*CYCLES, "rpsls", "rps-101"])
def test_the_balanced_built_ins_are_fair_and_credited(name):
    report = assert_sound(name, fair=True)
    source = rpsls.load(name).source
    size = len(report.best_mix)
    assert (report.tie_chance, set(report.best_mix.values())) == (1 / size, {1 / size})
    assert source.background and source.credit
    assert ("Lovelace" in source.credit) == name.startswith("rps-")


def test_the_well_makes_rock_useless():
    report = rpsls.check("well")
    assert report.best_mix == pytest.approx(
        {"rock": 0, "paper": 1 / 3, "scissors": 1 / 3, "well": 1 / 3}
    )
    assert (report.never_play, report.balanced, report.tie_chance) == (("rock",), False, 0.25)
    assert "Rock is never worth playing: well outclasses it." in str(report)
    with pytest.raises(AssertionError, match="not fair"):
        assert_sound("well", fair=True)


def test_points_change_the_mix(folder):
    assert "rock 2/5, paper 1/5 and scissors 2/5" in str(rpsls.check("glico"))
    wins = {("paper", "rock"): 25, ("rock", "scissors"): 50, ("scissors", "paper"): 5}
    assert report_for(folder, wins).best_mix == {
        "rock": 1 / 16,
        "paper": 10 / 16,
        "scissors": 5 / 16,
    }


def test_uniform_is_preferred_among_several_mixes():
    report = rpsls.check(SAMPLES / "rulesets/good/water-ties.toml")
    assert report.tie_chance == 10 / 16
    assert set(report.best_mix.values()) == {0.25}
    assert report.never_play == ()


def test_a_gesture_is_useless_only_if_no_unbeatable_mix_plays_it(folder):
    # a and b tie and are each unbeatable alone.
    report = report_for(folder, {("a", "c"): 1, ("b", "c"): 2})
    assert report.never_play == ("c",)


def test_a_gesture_can_be_useless_with_none_to_outclass_it(folder):
    wins = {
        ("a", "b"): 1,
        ("b", "c"): 1,
        ("c", "a"): 1,
        ("d", "a"): 2,
        ("b", "d"): 2,
        ("c", "d"): 2,
    }
    assert "D is never worth playing: it loses to the mix that nobody can beat." in str(
        report_for(folder, wins)
    )


def test_points_that_are_far_apart_are_solved_exactly(folder):
    # In a three-cycle each share is in proportion to the points of the win that it has no part in.
    report = report_for(folder, {("a", "b"): 1e-12, ("b", "c"): 1e12, ("c", "a"): 1})
    assert report.best_mix == pytest.approx({"a": 1, "b": 1e-12, "c": 1e-24}, rel=1e-9, abs=0)


def test_a_large_game_plays_only_the_cycle_that_beats_everything_else(folder):
    coin = random.Random(0)
    others = [f"g{number}" for number in range(207)]
    wins = {tuple(coin.sample(pair, 2)): coin.randint(1, 3) for pair in combinations(others, 2)}
    wins |= {(strong, weak): 1 for strong in "abc" for weak in others}
    report = report_for(folder, wins | {("a", "b"): 1, ("b", "c"): 2, ("c", "a"): 5})
    assert [report.best_mix[name] for name in "abc"] == [2 / 8, 5 / 8, 1 / 8]
    assert set(report.never_play) == set(others)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(size=st.integers(2, 8), data=st.data())
def test_no_gesture_earns_more_than_zero_against_the_mix(folder, size, data):
    points = data.draw(st.sampled_from([[1], [1, 2, 3], [0.1, 7.5], [1e-9, 1, 1e9]]))
    wins = {("g0", "g1"): 1}
    for a, b in list(combinations([f"g{number}" for number in range(size)], 2))[1:]:
        winner_and_loser = data.draw(st.sampled_from([(a, b), (b, a), None]))
        if winner_and_loser:
            wins[winner_and_loser] = data.draw(st.sampled_from(points))
    report = report_for(folder, wins)
    mix = report.best_mix
    assert sum(mix.values()) == pytest.approx(1)
    for gesture in mix:
        won = sum(wins.get((gesture, other), 0) * share for other, share in mix.items())
        lost = sum(wins.get((other, gesture), 0) * share for other, share in mix.items())
        assert won <= lost * (1 + 1e-6)
        # A gesture that loses to one unbeatable mix can be in no other.
        assert (gesture in report.never_play) == (mix[gesture] == 0)
        if max(points) < 10:
            assert (gesture in report.never_play) == (won < lost * (1 - 1e-6))


def test_assert_sound_fails_with_the_words_of_the_report():
    with pytest.raises(AssertionError, match=r"line 4.*reads backwards"):
        assert_sound(SAMPLES / "rulesets/bad/backwards.toml")
