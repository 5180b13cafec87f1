"""The quick loop for two files in a gesture game gives what the general loop gives."""

from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from rpsls_arena.running import match
from tests.support.bots import run_tournament, write_bots

pytestmark = pytest.mark.usefixtures("folder")
BOT = """
import os, random
def choose(view, moves):
    print(view.played, view.wins, list(view.mine[-1:]), list(view.theirs[-1:]))
    if view.played == {when}:
        {accident}
    return {move}
"""
MOVES = (
    "random.choice(moves)",
    "view.theirs[-1] if view.theirs else 'ROCK'",
    "moves[(view.wins + 2 * view.losses) % len(moves)]",
)
ACCIDENTS = ("pass", "1 / 0", "return 'bazooka'", "return None", "os._exit(1)", "raise SystemExit")
bots = st.builds(
    BOT.format,
    when=st.integers(0, 4),
    accident=st.just("pass") | st.sampled_from(ACCIDENTS),
    move=st.sampled_from(MOVES),
)


def results_with(loop, **options):
    """Play two matches with the given loop, and return their full results."""
    results = []
    play_once = match._play_once

    def keeping_the_record(match_settings, fixture, keep):
        result, _ = play_once(match_settings, fixture, True)
        results.append(result._replace(record=result.record.to_json(), seconds=0, slowest=0))
        return result, False

    with (
        patch.object(match, "_play_gesture_rounds", loop),
        patch.object(match, "_play_once", keeping_the_record),
    ):
        run_tournament("a.py", "b.py", repeats=2, move_seconds=30, **options)
    return results


@seed(1)
@settings(max_examples=12, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    first=bots,
    second=bots,
    game=st.sampled_from(["classic", "rpsls", "glico"]),
    rounds=st.integers(1, 12),
    tournament_seed=st.integers(0, 1000),
)
def test_both_loops_give_the_same_records_scores_and_faults(
    first, second, game, rounds, tournament_seed
):
    write_bots({"a.py": first, "b.py": second})
    options = {"game": game, "rounds": rounds, "seed": tournament_seed}
    quick = results_with(match._play_gesture_rounds, **options)
    assert len(quick) == 2
    assert quick == results_with(match._play_any_game, **options)
