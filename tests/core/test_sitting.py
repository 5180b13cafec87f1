from functools import partial
from pathlib import Path

import pytest

import rpsls
from tests.support.games import bot_spec, catalogue_with, plugin

RPSLS = rpsls.load("rpsls")


def play(sitting, count):
    for _ in range(count):
        sitting.play_bots()
        sitting.submit(0, "rock")
    return list(sitting.match.view(0).theirs)


def recorded_rounds(name):
    return rpsls.Match.from_json(Path(name).read_bytes()).view(0).played


def test_the_same_seed_gives_the_same_match_and_the_same_rematch():
    one, same, other = (rpsls.Sitting(RPSLS, seed=seed) for seed in (7, 7, -7))
    first = play(one, 20)
    assert first == play(same, 20) != play(other, 20)
    one.rematch()
    same.rematch()
    assert one.match.view(0).played == 0
    assert play(one, 20) == play(same, 20) != first


def test_the_default_opponent_is_uniform():
    theirs = play(rpsls.Sitting(RPSLS, seed=1), 5000)
    # Four standard deviations of a count with a chance of one in five.
    assert all(abs(theirs.count(gesture) - 1000) < 114 for gesture in RPSLS.gestures)


def test_every_round_is_on_disk_as_soon_as_it_is_played(folder):
    sitting = rpsls.Sitting(RPSLS, record="game.json")
    for count in (1, 2, 3):
        play(sitting, 1)
        assert recorded_rounds("game.json") == count


def test_the_computers_waiting_choice_is_not_on_disk(folder):
    sitting = rpsls.Sitting(RPSLS, record="game.json")
    play(sitting, 1)
    sitting.play_bots()
    assert rpsls.Match.from_json(Path("game.json").read_bytes()).waiting == (0, 1)


def test_a_resumed_opponent_does_not_repeat_itself(folder):
    with rpsls.Sitting(RPSLS, seed=3, record="game.json") as sitting:
        before = play(sitting, 15)
    with rpsls.Sitting.resume("game.json") as sitting:
        after = play(sitting, 15)
    assert sitting.against == "random"
    assert after[:15] == before != after[15:]
    assert recorded_rounds("game.json") == 30


def test_no_earlier_match_is_overwritten(folder):
    told = []
    catalogue = catalogue_with(warn=told.append)
    with rpsls.Sitting(RPSLS, record="game.json", catalogue=catalogue) as sitting:
        play(sitting, 1)
        sitting.rematch()
        sitting.play_bots()
        sitting.rematch()
        assert recorded_rounds("game.json") == 1
        play(sitting, 2)
    with rpsls.Sitting(RPSLS, record="game.json", catalogue=catalogue) as sitting:
        play(sitting, 3)
    kept = {path.name: recorded_rounds(path) for path in folder.iterdir()}
    assert kept == {"game.1.json": 1, "game.2.json": 2, "game.json": 3}
    assert len(told) == 2


def test_a_file_that_is_no_record_is_left_alone(folder):
    Path("notes.txt").write_text("precious")
    with pytest.raises(rpsls.RpslsError, match="left alone"):
        rpsls.Sitting(RPSLS, record="notes.txt")
    assert Path("notes.txt").read_text() == "precious"


def test_play_outlasts_a_folder_that_goes_and_comes_back(folder):
    told = []
    Path("saves").mkdir()
    sitting = rpsls.Sitting(RPSLS, record="saves/game.json")
    sitting.tell = told.append
    Path("saves").rename("elsewhere")
    play(sitting, 2)
    assert "does not exist" in told[0]
    Path("saves").mkdir()
    sitting.close()
    assert recorded_rounds("saves/game.json") == 2


def test_a_thought_from_before_a_reset_is_dropped():
    sitting = rpsls.Sitting(RPSLS)
    turn = sitting.bot_turn()
    sitting.rematch()
    sitting.finish_turn(turn, turn.think())
    assert sitting.match.waiting == (0, 1)


@pytest.mark.parametrize(
    ("choose", "told"),
    [(lambda view, moves: "bazooka", "illegal.*bazooka"), (lambda view, moves: 1 / 0, "ZeroDiv")],
)
def test_a_failing_bot_is_reported_and_not_covered_for(choose, told):
    catalogue = catalogue_with(plugin(bots=[bot_spec("bad", choose)]))
    sitting = rpsls.Sitting(RPSLS, against="bad", catalogue=catalogue)
    with pytest.raises(rpsls.RpslsError, match=told):
        sitting.play_bots()
    assert sitting.match.waiting == (0, 1)


def test_a_person_cannot_move_for_the_computer():
    with pytest.raises(rpsls.IllegalMove, match="computer holds"):
        rpsls.Sitting(RPSLS).submit(1, "rock")


def test_a_match_that_could_not_be_saved_outlasts_a_reset(folder):
    Path("saves").mkdir()
    with rpsls.Sitting(RPSLS, record="saves/game.json") as sitting:
        sitting.tell = print
        Path("saves").rename("elsewhere")
        play(sitting, 2)
        sitting.rematch()
        Path("elsewhere").rename("saves")
        play(sitting, 1)
    assert [recorded_rounds(f"saves/game{n}.json") for n in (".1", "")] == [2, 1]


def test_a_record_may_spell_its_bot_in_another_case(folder):
    Path("a.json").write_text(rpsls.Match(RPSLS, bots=[None, "Oracle"]).to_json())
    assert rpsls.Sitting.resume("a.json").against == "oracle"


@pytest.mark.parametrize("call", [rpsls.Sitting, rpsls.Match, partial(rpsls.bot, "random")])
def test_a_name_where_a_game_belongs_is_explained(call):
    with pytest.raises(ValueError, match=r"rpsls\.load"):
        call("rpsls")
