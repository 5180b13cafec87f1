import json
from functools import partial
from pathlib import Path

import pytest

import rpsls
from rpsls.testing import check_bot
from tests.support.games import ALWAYS_SCISSORS, bot_spec, catalogue_with, play_rounds, plugin

RPSLS = rpsls.load("rpsls")
RING = {"gestures": ["rock", "paper", "scissors"], "cycle": "beats-previous"}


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
    warnings = []
    catalogue = catalogue_with(warn=warnings.append)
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
    assert len(warnings) == 2


def test_a_file_that_is_no_record_is_left_alone(folder):
    Path("notes.txt").write_text("precious")
    with pytest.raises(rpsls.RpslsError, match="left alone"):
        rpsls.Sitting(RPSLS, record="notes.txt")
    assert Path("notes.txt").read_text() == "precious"


@pytest.mark.parametrize("is_running", [True, False])
def test_a_record_that_its_owner_has_changed_is_kept_beside_it(folder, is_running):
    sitting = rpsls.Sitting(RPSLS, record="game.json")
    play(sitting, 1)
    changed = json.dumps({**json.loads(Path("game.json").read_text()), "notes": "Good one"})
    Path("game.json").write_text(changed)
    if not is_running:
        sitting.close()
        sitting = rpsls.Sitting.resume("game.json")
    with sitting, pytest.warns(UserWarning, match="kept in game.1.json"):
        play(sitting, 2)
    assert (Path("game.1.json").read_text(), recorded_rounds("game.json")) == (changed, 3)


def test_save_replaces_only_a_record(folder):
    sitting = rpsls.Sitting(RPSLS)
    for _ in range(2):
        play(sitting, 1)
        sitting.save("game.json")
    assert recorded_rounds("game.json") == 2
    Path("marks.json").write_text('{"amy": 9}')
    with pytest.raises(rpsls.RpslsError, match="left alone"):
        sitting.save("marks.json")
    assert Path("marks.json").read_text() == '{"amy": 9}'


def test_saving_recovers_when_a_missing_folder_comes_back(folder):
    warnings = []
    Path("saves").mkdir()
    sitting = rpsls.Sitting(RPSLS, record="saves/game.json")
    sitting.tell = warnings.append
    Path("saves").rename("elsewhere")
    play(sitting, 2)
    assert "does not exist" in warnings[0]
    Path("saves").mkdir()
    sitting.close()
    assert recorded_rounds("saves/game.json") == 2


def test_a_bots_move_for_a_match_that_was_replaced_is_ignored():
    sitting = rpsls.Sitting(RPSLS)
    turn = sitting.bot_turn()
    sitting.rematch()
    sitting.finish_turn(turn, turn.think())
    assert sitting.match.waiting == (0, 1)


@pytest.mark.parametrize(
    ("choose", "message"),
    [(lambda view, moves: "bazooka", "illegal.*bazooka"), (lambda view, moves: 1 / 0, "ZeroDiv")],
)
def test_a_failing_bot_raises_an_error_and_makes_no_move(choose, message):
    catalogue = catalogue_with(plugin(bots=[bot_spec("bad", choose)]))
    sitting = rpsls.Sitting(RPSLS, against="bad", catalogue=catalogue)
    with pytest.raises(rpsls.RpslsError, match=message):
        sitting.play_bots()
    assert sitting.match.waiting == (0, 1)


def test_a_person_cannot_move_for_the_computer():
    with pytest.raises(rpsls.IllegalMove, match="computer holds"):
        rpsls.Sitting(RPSLS).submit(1, "rock")


def test_a_match_that_could_not_be_saved_is_saved_after_a_rematch(folder):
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


@pytest.mark.parametrize("given", ["classic", Path("mine.toml"), RING])
def test_a_game_can_be_given_in_any_way_that_load_takes(given, folder):
    Path("mine.toml").write_text(
        'gestures = ["rock", "paper", "scissors"]\ncycle = "beats-previous"'
    )
    match, sitting = rpsls.Match(given), rpsls.Sitting("well")
    sitting.switch(given)
    for game in (match.game, rpsls.Sitting(given).match.game, sitting.match.game):
        assert game.gestures == ("rock", "paper", "scissors")
    assert rpsls.bot("random", given).choose(match.view(0), ["paper"]) == "paper"


@pytest.mark.parametrize("call", [rpsls.Sitting, rpsls.Match, partial(rpsls.bot, "random")])
def test_something_that_is_no_game_is_explained(call):
    with pytest.raises(ValueError, match="give its name, its path or a dict"):
        call(7)


class Paper:
    def choose(self, view, moves):
        return "paper"


class MadePaper(Paper):
    def __init__(self, game, chance):
        pass


OWN_BOTS = {
    "object": Paper(),
    "class": Paper,
    "maker class": MadePaper,
    "function": lambda v, m: "paper",
    "maker": lambda game, chance: Paper(),
    "spec": rpsls.BotSpec("oracle", "", MadePaper),
}


@pytest.mark.parametrize("bot", OWN_BOTS.values(), ids=OWN_BOTS)
def test_a_programs_own_bot_plays_wherever_an_opponent_is_taken(bot):
    sitting = rpsls.Sitting("classic", against=bot)
    assert play(sitting, 1) == ["paper"]
    sitting.rematch()
    assert play(sitting, 2) == ["paper"] * 2
    with pytest.raises(rpsls.RecordError, match="Give it again"):
        round_trip(sitting)
    assert play(rpsls.Sitting.from_json(sitting.to_json(), against=bot), 1) == ["paper"] * 3
    check_bot(bot, "classic")


@pytest.mark.parametrize("kind", ["object", "function", "maker"])
def test_a_programs_own_bot_enters_a_tournament(kind, folder):
    catalogue = catalogue_with(ALWAYS_SCISSORS)
    settings = {"game": "classic", "rounds": 3, "repeats": 1, "jobs": 1, "out": "out"}
    results = rpsls.tournament([OWN_BOTS[kind]], against="snip", catalogue=catalogue, **settings)
    assert (results.standings[0].mean, results.faults) == (-3, ())


def test_something_that_is_no_bot_is_explained():
    with pytest.raises(ValueError, match=r"choose\(view, moves\)"):
        rpsls.Sitting("classic", against=7)


@pytest.mark.parametrize(
    ("against", "names", "shown"),
    [
        ("human", ["Ann", "Bo"], ("Ann", "Bo")),
        ("random", ["Ann", "Bo"], ("Ann", "Bo")),
        ("random", ["Ann"], ("Ann", "Computer")),
    ],
)
def test_names_last_through_rematches_and_storing(against, names, shown):
    sitting = rpsls.Sitting("classic", against=against, names=names)
    sitting.remember()
    assert sitting.match.names == shown
    sitting.rematch()
    sitting = round_trip(sitting)
    sitting.rematch()
    assert sitting.match.names == shown


def test_the_computer_does_not_take_a_friends_name():
    sitting = rpsls.Sitting("classic", against="human", names=["Ann", "Bo"])
    sitting.switch(against="random")
    assert sitting.match.names == ("Player", "Computer")


def round_trip(sitting):
    return rpsls.Sitting.from_json(sitting.to_json())


def test_a_stored_sitting_keeps_two_peoples_names_and_its_launch():
    sitting = rpsls.Sitting(rpsls.load("classic"), against="hunter", best_of=3)
    sitting.change(rpsls.load("well"), against="human")
    sitting.rename("Ann", "Bo")
    sitting.switch(against="novice")
    sitting = round_trip(round_trip(sitting))
    sitting.switch(against="human")
    assert sitting.match.names == ("Ann", "Bo")
    sitting.reset()
    assert sitting.match.game.name == "classic"
    assert (sitting.against, sitting.match.best_of) == ("hunter", 3)


def test_two_people_who_resume_a_record_keep_its_names_at_a_rematch(folder):
    match = rpsls.Match(rpsls.load("classic"), names=["Ann", "Bo"])
    (folder / "a.json").write_text(play_rounds(match, ("rock", "paper")).to_json())
    with rpsls.Sitting.resume("a.json") as resumed:
        resumed.remember()
        for sitting in (resumed, rpsls.Sitting.from_json(match.to_json())):
            sitting.rematch()
            assert sitting.match.names == ("Ann", "Bo")


def test_a_stored_launch_never_runs_a_file(folder):
    (folder / "bot.py").write_text(f"open({str(folder / 'ran')!r}, 'w')\nchoose = None")
    data = json.loads(rpsls.Sitting(rpsls.load("classic")).to_json())
    data["sitting"]["launch"]["against"] = "bot.py"
    sitting = rpsls.Sitting.from_json(json.dumps(data))
    with pytest.warns(UserWarning, match="bot.py, is not available"):
        sitting.reset()
    assert sitting.against == "random"
    assert not (folder / "ran").exists()


def test_the_totals_count_every_rematch_while_the_stored_text_stops_growing():
    sitting, sizes = rpsls.Sitting(rpsls.load("classic"), against="human"), []
    for _ in range(250):
        sitting.submit(0, "rock")
        sitting.submit(1, "scissors")
        sitting.rematch()
        sitting = round_trip(sitting)
        sizes.append(len(sitting.to_json()))
    assert sitting.screen.scene().totals[1].text == "Player 1 Won: 250"
    assert sizes[-1] < sizes[150] * 1.05


@pytest.mark.parametrize(
    ("against", "game", "kept"),
    [
        ("hunter", "well", ("hunter", 5)),
        ("hunter", "hidden-threat", ("ensign", None)),
        ("human", "hidden-threat", ("human", None)),
    ],
)
def test_a_switch_of_game_keeps_what_suits_it(against, game, kept):
    sitting = rpsls.Sitting(rpsls.load("classic"), against=against, best_of=5)
    sitting.switch(rpsls.load(game))
    assert (sitting.against, sitting.match.best_of) == kept


def test_the_ending_has_separate_lines_even_if_a_name_has_punctuation():
    sitting = rpsls.Sitting(rpsls.load("classic"), against="human", best_of=1)
    sitting.rename("Go! Ann", "Bo")
    sitting.submit(0, "rock")
    assert sitting.screen_for(0).scene().cue == "Your choice is locked. Waiting for Bo."
    assert sitting.screen_for(None).scene(stand_ins={1: False}).cue == "Waiting for the computer."
    sitting.submit(1, "scissors")
    ending = [line.text for line in sitting.screen.scene().ending]
    assert ending == ["Go! Ann wins the match!", "Final score: 1-0."]


@pytest.mark.parametrize(("seat", "score"), [(0, "0-2"), (1, "2-0"), (None, "0-2")])
def test_every_score_is_in_the_order_of_the_booths(seat, score):
    sitting = rpsls.Sitting("classic", against="human", rounds=2)
    play_rounds(sitting.match, ("rock", "paper"), ("rock", "paper"))
    assert sitting.screen_for(seat).scene().ending[1].text == f"Final score: {score}."
    assert sitting.screen.scene().totals[-1].text == "This Match: 0-2"


def test_renaming_by_seat_number_says_what_rename_takes():
    with pytest.raises(rpsls.RpslsError, match="the players' names"):
        rpsls.Sitting(RPSLS).rename(0, "Ann")


def test_resuming_a_records_text_names_the_right_call_and_shows_no_secret():
    with pytest.raises(rpsls.RecordError, match="from_json") as caught:
        rpsls.Sitting.resume(rpsls.Sitting(RPSLS, seed=12345).to_json())
    assert "12345" not in str(caught.value)


def test_a_match_too_old_to_be_listed_is_not_counted_again_when_it_is_opened(folder):
    sitting = rpsls.Sitting("classic", against="human")
    for number in range(120):
        sitting.submit(0, "rock")
        sitting.submit(1, "paper")
        if number == 0:
            sitting.save("first.json")
        sitting.rematch()
    sitting = rpsls.Sitting.from_json(sitting.to_json())
    sitting.open("first.json")
    sitting.submit(0, "rock")
    sitting.submit(1, "paper")
    assert sitting.screen.scene().totals[0].text == "Total Games Played: 121"
