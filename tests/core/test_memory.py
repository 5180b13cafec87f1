"""What is kept from one launch to the next."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest

import rpsls
from tests.support import form
from tests.support.command import SAMPLES, play, wait_until
from tests.support.games import ALWAYS_SCISSORS, catalogue_with

CATALOGUE = catalogue_with(ALWAYS_SCISSORS)


def unfinished(memory):
    """The description of the latest unfinished game, or None."""
    return next((str(saved) for saved in memory.saved_games() if not saved.is_finished), None)


def launch(game="rpsls", warnings=None, **settings):
    """Start a sitting that uses the data folder, as a frontend does."""
    sitting = rpsls.Sitting(CATALOGUE.load(game), **settings)
    if warnings is not None:
        sitting.tell = warnings.append
    sitting.remember()
    return sitting


def throw(sitting, *moves):
    """Play these moves against the bot. An empty one means the first legal move."""
    for move in moves:
        sitting.play_bots()
        sitting.submit(0, move or sitting.match.moves(0)[0])
    return sitting


def totals(sitting):
    return [line.text for line in sitting.screen.scene().totals][:4]


def statistics_against(sitting, name):
    return next(bot for bot in sitting.memory.ladder() if bot.name == name)


def test_a_match_is_continued_after_a_kill():
    left = throw(launch("hidden-threat", seed=2), "", "", "").match
    again = launch()
    assert again.match.game.name == "rpsls"
    assert unfinished(again.memory) == (
        f"Battleship Hidden Threat against ensign, 0-0 in ships after {len(left.view(0).log)} moves"
    )
    again.memory.carry_on()
    assert (again.match.view(0), again.against) == (left.view(0), "ensign")
    assert unfinished(again.memory) is None


def test_a_finished_or_untouched_match_is_not_offered():
    throw(launch(against="snip", best_of=1), "rock")
    launch("hidden-threat", seed=1).play_bots()
    launch("hidden-threat", seed=2).play_bots()
    assert unfinished(launch().memory) is None


def test_the_library_and_a_pipe_write_nothing(home):
    with rpsls.Sitting(CATALOGUE.load("rpsls"), best_of=1) as sitting:
        throw(sitting, "rock").memory.prefer(dark=True)
    play("--rounds", 2, typed="rock\nopponent\ncontinue\nforget\nrock\n")
    assert not home.exists()


def test_the_totals_run_until_reset_and_each_ruleset_has_its_own():
    sitting = throw(launch(against="snip", best_of=3), "rock", "paper")
    rules = sitting.match.game
    sitting.rematch()
    throw(sitting, "scissors").change(CATALOGUE.load("classic"), against="snip")
    assert totals(throw(sitting, "rock")) == form.totals(1, 1, 0, 0)
    sitting.change(rules, against="hunter", rounds=10)
    assert totals(sitting) == form.totals(3, 1, 1, 1)
    assert totals(rpsls.Sitting.from_json(sitting.to_json())) == form.totals(3, 1, 1, 1)
    sitting.reset()
    assert totals(sitting) == form.totals(0, 0, 0, 0)
    assert (sitting.against, sitting.match.best_of) == ("snip", 3)


def test_a_continued_matchs_rounds_count_once_in_the_totals():
    throw(launch(against="snip"), "paper")
    sitting = launch(against="snip")
    sitting.memory.carry_on()
    throw(sitting, "rock").rematch()
    sitting.memory.carry_on()
    assert totals(sitting) == form.totals(2, 1, 1, 0)


def test_the_statistics_count_matches_rounds_and_streaks_across_launches():
    for gesture in ("rock", "rock", "paper", "rock"):
        sitting = throw(launch(against="snip", best_of=1), "scissors", gesture)
    snip = statistics_against(launch(), "snip")
    assert (str(snip.matches), snip.beaten) == ("won 3, lost 1, tied 0, best streak 2", True)
    assert (snip.rounds.won, snip.rounds.lost, snip.rounds.tied) == (3, 1, 4)
    assert not statistics_against(launch("classic"), "snip").beaten
    sitting.memory.clear_scores()
    assert not statistics_against(launch(), "snip").matches


def test_opponents_run_from_easiest_to_hardest_and_a_win_offers_the_next():
    sitting = rpsls.Sitting(rpsls.load("rpsls"), best_of=1, seed=1)
    assert list(sitting.opponents()) == ["novice", "random", "hunter", "oracle", "human"]
    sitting.play_bots()
    assert (sitting.against, sitting.memory.next_opponent()) == ("random", None)
    sitting.submit(0, sitting.match.game.loses_to(sitting.match.locked(1))[0])
    assert sitting.memory.next_opponent() == "hunter"


def test_nash_is_offered_only_where_it_differs_from_random_but_can_always_be_named():
    games = ["rpsls", "rps-101", "well", "glico"]
    assert ["nash" in launch(game).opponents() for game in games] == [False, False, True, True]
    throw(launch(against="nash"), "rock")
    assert statistics_against(launch(), "nash").rounds


def test_two_windows_at_once_lose_nothing(home):
    windows = [launch(against="snip") for _ in range(2)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda sitting: throw(sitting, *["rock"] * 25), windows))
    assert statistics_against(launch(), "snip").rounds.won == 50
    windows[1].rematch()
    windows[1].memory.carry_on()
    for sitting in windows:
        throw(sitting, "paper")
    saved = [rpsls.Match.from_json(p.read_bytes()) for p in home.glob("matches/*/*")]
    assert sorted(match.view(0).played for match in saved)[-2:] == [26, 26]


def test_no_saved_game_is_deleted_and_unfinished_ones_come_first():
    throw(launch(against="snip", rounds=100), *["rock"] * 3, "paper")
    sitting = launch(against="snip", rounds=2)
    for _ in range(55):
        throw(sitting, "rock", "rock").switch(length=rpsls.Length())
        throw(sitting, "rock").switch(length=rpsls.Length(rounds=2))
    games = launch().memory.saved_games()
    assert [saved.state for saved in games] == ["unfinished", *["open-ended", "finished"] * 55]
    assert [saved.standing for saved in games[:3]] == [
        "3-1 after 4 rounds",
        "1-0 after 1 round",
        "2-0, won by Player",
    ]
    assert launch().memory.to_continue().path == games[0].path


def test_open_ended_play_is_not_offered_but_can_be_continued():
    throw(launch(against="snip"), "rock")
    sitting = launch()
    assert sitting.memory.to_continue() is None
    sitting.memory.carry_on()
    assert sitting.match.view(0).mine == ["rock"]


def test_the_player_can_delete_a_saved_game():
    for gesture in ("rock", "paper"):
        throw(launch(against="snip", best_of=1), gesture)
    memory = launch().memory
    lost, _ = memory.saved_games()
    memory.delete(lost)
    assert [saved.standing for saved in memory.saved_games()] == ["1-0, won by Player"]
    with pytest.raises(rpsls.RpslsError, match="deleted since it was listed"):
        memory.delete(lost)


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot sync a folder")
def test_a_save_is_on_the_disk_before_the_one_before_it_goes(home, monkeypatch):
    sitting = throw(launch(against="human", rounds=5), "rock")
    sitting.submit(1, "rock")
    (old,) = home.glob("matches/*/*")
    synced = []

    def fsync(descriptor):
        status = os.fstat(descriptor)
        synced.append((status.st_ino, status.st_size > 0, old.exists()))

    monkeypatch.setattr(os, "fsync", fsync)
    throw(sitting, "rock").submit(1, "rock")
    (new,) = home.glob("matches/*/*")
    assert synced == [(path.stat().st_ino, True, True) for path in (new, new.parent)]


def test_statistics_and_games_catch_up_after_writes_have_failed(home, monkeypatch):
    warnings = []
    sitting = throw(launch(against="snip", warnings=warnings), *["rock"] * 3)
    with monkeypatch.context() as full_disk:
        full_disk.setattr(os, "fsync", Mock(side_effect=OSError(28, "No space left on device")))
        throw(sitting, "paper", "paper").rematch()
        assert statistics_against(sitting, "snip").rounds.lost == 2
    throw(sitting, *["rock"] * 19)
    assert str(statistics_against(launch(), "snip").rounds).startswith("won 22, lost 2")
    standings = [saved.standing for saved in launch().memory.saved_games()]
    assert standings == ["19-0 after 19 rounds", "3-2 after 5 rounds"]
    assert warnings[2:] == ["Your match is being saved again."]


def test_a_saved_game_that_its_owner_has_changed_is_kept(home):
    sitting = throw(launch(against="snip", rounds=9), "rock")
    (path,) = home.glob("matches/*/*")
    changed = json.dumps({**json.loads(path.read_text()), "notes": "My best opening"})
    path.write_text(changed)
    throw(sitting, "rock")
    assert path.read_text() == changed


def test_an_unwritable_folder_gives_warnings_and_play_goes_on(home):
    home.write_text("not a folder")
    warnings = []
    with launch(against="snip", warnings=warnings) as sitting:
        throw(sitting, "rock", "rock", "rock")
        assert (totals(sitting), sitting.would_lose) == (form.totals(3, 3, 0, 0), True)
    assert len(warnings) == 2
    assert "not being saved" in warnings[0]


@pytest.mark.parametrize(
    "damage", [b"", b"\0\1", b"[]", b'{"format": "x"}', b'{"record": "rpsls match"']
)
def test_damaged_files_are_kept_and_do_not_stop_play(home, damage):
    throw(launch(against="snip", rounds=5), "rock").memory.prefer(dark=True)
    newest = home / "matches/unfinished/99999999999999999999-a.json"
    for path in (newest, home / "scores.json", home / "preferences.json"):
        path.write_bytes(damage)
    warnings = []
    sitting = launch(against="snip", warnings=warnings)
    assert [saved.state for saved in sitting.memory.saved_games()] == ["unfinished", "unreadable"]
    assert statistics_against(throw(sitting, "rock"), "snip").rounds.won == 1
    sitting.memory.prefer(dark=False)
    kept = [newest, home / "scores.1.json", home / "preferences.1.json"][: 3 if damage else 1]
    assert [path.read_bytes() for path in kept] == [damage] * len(kept)
    assert len(warnings) == len(kept) - 1


def test_a_saved_game_in_a_newer_format_is_left_alone(home):
    throw(launch(against="snip", rounds=5), "rock")
    (path,) = home.glob("matches/*/*")
    path.write_text(path.read_text().replace('"format": 1', '"format": 99'))
    memory = launch().memory
    assert memory.to_continue() is None
    with pytest.raises(rpsls.RecordError, match="newer rpsls"):
        memory.carry_on(*memory.saved_games())
    assert list(home.glob("matches/*/*")) == [path]


def test_a_newer_file_is_left_alone(home):
    home.mkdir()
    (home / "preferences.json").write_text('{"format": 2}')
    warnings = []
    memory = launch(warnings=warnings).memory
    memory.prefer(dark=True)
    assert (memory.preference("dark", False), len(warnings)) == (True, 1)
    assert json.loads((home / "preferences.json").read_text()) == {"format": 2}


def test_two_peoples_names_are_kept_and_told_apart():
    sitting = launch(against="human")
    sitting.rename("Ann", "ann")
    sitting.rematch()
    assert sitting.match.names == launch(against="human").match.names == ("Ann", "ann 2")
    assert launch().match.names == ("Player", "Computer")


def test_a_batch_of_rounds_is_saved_while_play_is_idle(folder):
    sitting = rpsls.Sitting(CATALOGUE.load("rpsls"), against="snip", record="a.json")
    throw(sitting, *["rock"] * 1200)
    wait_until(lambda: len(json.loads((folder / "a.json").read_bytes())["moves"][0]) == 1200)


def test_a_data_folder_of_format_1_opens_whole(home):
    shutil.copytree(SAMPLES / "data-folder-1", home)
    sitting = launch("classic")
    assert sitting.memory.preference("dark", False) is True
    assert sitting.memory.preference("width", 0) == 900
    assert (
        str(statistics_against(sitting, "novice").matches) == "won 1, lost 0, tied 0, best streak 1"
    )
    sitting.memory.carry_on()
    assert (sitting.match.view(0).mine, sitting.against) == (["rock", "paper"], "novice")


def win(sitting):
    while not sitting.match.outcome:
        sitting.play_bots()
        sitting.submit(0, sitting.match.game.loses_to(sitting.match.locked(1))[0])
    return sitting


def test_only_a_challenge_climbs_the_ladder():
    sitting = win(launch(against="novice", best_of=5))
    assert [(r.name, r.is_beaten) for r in sitting.memory.rungs()] == [
        (name, False) for name in ("novice", "hunter", "oracle")
    ]
    sitting.challenge()
    assert (sitting.against, win(sitting).match.best_of) == ("novice", 19)
    again = launch()
    again.challenge()
    assert again.against == "hunter"
    with pytest.raises(rpsls.RpslsError, match="not on the ladder"):
        again.challenge("nash")


def test_a_win_with_hints_is_marked_even_after_a_break():
    sitting = launch("hidden-threat-simple", seed=1)
    sitting.play_bots()
    sitting.screen.hint()
    throw(sitting, "")
    again = launch()
    again.memory.carry_on()
    again.match.resign(1)
    assert again.memory.climb()[0].text == "You beat ensign with hints!"


def test_a_launch_that_names_no_game_offers_the_latest_of_any_game():
    throw(launch(rounds=5), "rock")
    throw(launch("hidden-threat"), "")
    assert launch("classic").memory.to_continue() is None
    assert launch().memory.to_continue().game == "rpsls"
    unnamed = launch()
    unnamed.offers_any_game = True
    assert unnamed.memory.to_continue().game == "hidden-threat"
    unnamed.switch(CATALOGUE.load("rpsls"))
    assert unnamed.memory.to_continue().game == "rpsls"


def test_a_match_counts_once_when_finished_from_its_own_file(tmp_path):
    with launch(against="snip", best_of=3, record=tmp_path / "a.json") as first:
        throw(first, "rock")
    shutil.copy(tmp_path / "a.json", tmp_path / "b.json")
    for name in ("a.json", "b.json"):
        with rpsls.Sitting.resume(tmp_path / name, catalogue=CATALOGUE) as resumed:
            resumed.remember()
            throw(resumed, "rock")
    snip = statistics_against(launch(), "snip")
    assert (snip.matches.won, snip.rounds.won, unfinished(launch().memory)) == (1, 2, None)


def test_a_match_counts_once_when_two_windows_finish_it():
    first, second = throw(launch(against="snip", best_of=3), "rock"), launch()
    second.memory.carry_on()
    for window in (first, second):
        throw(window, "rock")
    assert statistics_against(launch(), "snip").matches.won == 1


def test_the_same_seed_played_afresh_counts_again():
    for _ in range(2):
        throw(launch(against="snip", best_of=1, seed=1), "rock")
    assert statistics_against(launch(), "snip").matches.won == 2


def test_a_file_with_a_built_in_games_name_has_its_own_statistics(tmp_path):
    own = tmp_path / "classic.toml"
    own.write_text('gestures = ["rock", "paper", "scissors"]\ncycle = "beats-next"')
    throw(launch(own, against="snip"), "paper")
    assert not statistics_against(launch("classic"), "snip").rounds
    assert statistics_against(launch(own), "snip").rounds.won == 1


def test_files_with_one_name_have_their_own_statistics_which_outlast_a_new_title(tmp_path):
    def rules(folder, cycle, more=""):
        path = tmp_path / folder / "rules.toml"
        path.parent.mkdir(exist_ok=True)
        path.write_text(f'gestures = ["rock", "paper", "scissors"]\ncycle = "{cycle}"\n{more}')
        return path

    throw(launch(rules("x", "beats-next"), against="snip"), "paper")
    throw(launch(rules("y", "beats-previous"), against="snip"), "rock", "rock")
    again = [rules("x", "beats-next"), rules("y", "beats-previous", 'title = "Mine"')]
    assert [statistics_against(launch(path), "snip").rounds.won for path in again] == [1, 2]


def test_a_files_statistics_from_an_earlier_release_are_still_its_own(home, tmp_path):
    home.mkdir()
    stored = {"format": 1, "games": {"rules": {"snip": {"rounds": {"won": 7}}}}}
    (home / "scores.json").write_text(json.dumps(stored))
    path = tmp_path / "rules.toml"
    path.write_text('gestures = ["rock", "paper", "scissors"]\ncycle = "beats-previous"')
    throw(launch(path, against="snip"), "rock")
    assert statistics_against(launch(path), "snip").rounds.won == 8


def test_two_people_do_not_inherit_the_totals_against_the_computer():
    sitting = throw(launch(against="snip"), "rock", "rock")
    sitting.switch(against="human")
    sitting = rpsls.Sitting.from_json(sitting.to_json(), CATALOGUE)
    assert totals(sitting)[0] == "Total Games Played: 0"
    sitting.switch(against="snip")
    assert totals(sitting) == form.totals(2, 2, 0, 0)


def test_a_replay_goes_both_ways_and_shows_a_resignation():
    throw(launch(against="snip"), "rock", "paper").resign(0)
    memory = launch().memory
    replay = memory.replay(*memory.saved_games())
    scene, (line,) = replay.at(2)
    assert "Player resigned" in scene.status
    assert line.text.startswith("Paper against Scissors")
    assert replay.at(1)[1][0].text.endswith(form.WIN)
    assert (replay.last, replay.at(0)[1]) == (2, [])
