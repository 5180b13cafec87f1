"""Finding a player's habits, without false alarms."""

import re

import pytest

import rpsls
from rpsls.gestures.tells import tells_page
from tests.support.command import SAMPLES, play, run


def findings(view):
    return [cell.label for cell in tells_page(view) if not isinstance(cell, str)]


def play_with_habit(game, habit, rounds, seed, opponent="random"):
    """Yield the match after each round. Seat 0 follows the habit, or plays at random on None."""
    rules = rpsls.load(game) if isinstance(game, str) else game
    chance = rpsls.Chance(seed)
    match = rpsls.Match(rules)
    other = rpsls.bot(opponent, rules, -seed - 1)
    for _ in range(rounds):
        view = match.view(0)
        gesture = habit(view, chance) if view.played else None
        match.submit(0, gesture or chance.choice(rules.gestures))
        match.submit(1, other.choose(match.view(1), match.moves(1)))
        yield match


def tells_of(game, habit):
    *_, match = play_with_habit(game, habit, rounds=200, seed=1)
    return findings(match.view(0))


def chases_losses(view, chance):
    lost = view.ruleset.judge(view.mine[-1], view.theirs[-1]).winner == 1
    if lost and chance.random() < 0.6:
        return chance.choice(view.ruleset.loses_to(view.theirs[-1]))
    return None


def favours(gesture, share):
    return lambda view, chance: gesture if chance.random() < share else None


def often_copies(view, chance):
    return view.theirs[-1] if chance.random() < 0.4 else None


def never_repeats(view, chance):
    return chance.choice([gesture for gesture in view.ruleset.gestures if gesture != view.mine[-1]])


def follows_air_with_fire(view, chance):
    return "fire" if view.mine[-1] == "air" else None


def test_a_planted_habit_is_found_and_counted_correctly():
    *_, match = play_with_habit("rpsls", chases_losses, 200, seed=1)
    view, judge = match.view(0), match.game.judge
    losses = [n for n in range(199) if judge(view.mine[n], view.theirs[n]).winner == 1]
    chased = sum(judge(view.mine[n + 1], view.theirs[n]).winner == 0 for n in losses)
    assert findings(view) == [
        f"After a loss you switch to what would have won: {chased / len(losses):.0%} of "
        f"{len(losses)} times, where chance is 40%."
    ]


@pytest.mark.parametrize(
    ("game", "habit", "pattern"),
    [
        ("classic", favours("paper", 0.35), "You play paper: .* chance is 33%"),
        ("rps-101", favours("nuke", 0.1), "You play nuke: .* chance is 1.0%"),
        ("rpsls", often_copies, "You copy their last gesture"),
        ("rpsls", never_repeats, "You seldom play the same gesture again: 0% of 199"),
        ("rps-7", follows_air_with_fire, "After air you play fire: 100%"),
    ],
)
def test_each_kind_of_habit_is_found(game, habit, pattern):
    assert re.match(pattern, tells_of(game, habit)[0])


@pytest.mark.parametrize(
    ("game", "opponent"), [("classic", "novice"), ("well", "random"), ("rps-15", "random")]
)
def test_a_random_player_is_shown_a_tell_in_at_most_one_match_in_twenty(game, opponent):
    rules = rpsls.load(game)
    alarms = 0
    for seed in range(120):
        rounds = play_with_habit(rules, lambda view, chance: None, 100, seed, opponent)
        views = (match.view(0) for match in rounds)
        if any(findings(view) for view in views if view.played % 20 == 0):
            alarms += 1
    assert alarms <= 6


def test_the_terminal_and_replay_show_tells_with_a_chart(folder):
    output = play("--record", "a.json", typed="tells\n" + "rock\n" * 30 + "tells\n").stdout
    assert "No habit stands out after 0 rounds" in output
    chart = "You play rock: 100% of 30 times, where chance is 20%.\n"
    chart += f"  You    {'#' * 30} 100%\n  Chance {'#' * 6} 20%\n"
    assert chart in output
    assert chart in run("replay", "a.json").stdout


def page_of(screen):
    return [cell.label for cell in screen.page("tells")()]


def test_tells_count_each_persons_rounds_once_over_the_whole_sitting(folder):
    sitting = rpsls.Sitting("rpsls", against="human", rounds=3)
    for _ in range(30):
        if sitting.match.outcome:
            sitting.rematch()
            sitting = rpsls.Sitting.from_json(sitting.to_json())
        sitting.submit(0, "rock")
        sitting.submit(1, "paper")
    sitting.save("last.json")
    sitting.rematch()
    sitting.open("last.json")
    for seat, gesture in enumerate(["rock", "paper"]):
        expected = f"You play {gesture}: 100% of 30 times, where chance is 20%."
        assert page_of(sitting.screen_for(seat))[0] == expected
    sitting.rematch()
    sitting.forget_player(1)
    assert page_of(sitting.screen_for(1))[0].startswith("No habit stands out after 0 rounds")
    assert "100% of 30 times" in page_of(sitting.screen_for(0))[0]
    sitting.reset()
    assert page_of(sitting.screen_for(0))[0].startswith("No habit stands out after 0 rounds")


def test_a_stored_sitting_keeps_its_totals_and_its_tells():
    sitting = rpsls.Sitting.from_json((SAMPLES / "added-in-2.0" / "sitting.json").read_bytes())
    assert sitting.screen.scene().totals[0].text == "Total Games Played: 20"
    assert page_of(sitting.screen)[0].startswith("You play rock: 100% of 20 times")


def test_the_terminal_describes_the_opponents_and_changes_to_one():
    output = play(typed="opponent\nopponent nobody\nopponent hunter\n" + "rock\n" * 10).stdout
    assert re.search("oracle +Learns any pattern", output)
    assert 'no bot named "nobody"' in output
    assert re.search("Computer Won: (9|10)\n", output.partition("Against hunter")[2])
