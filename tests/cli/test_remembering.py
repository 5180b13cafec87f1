"""Saved games, statistics and changing settings in the terminal, mostly at 80 by 24."""

import re
import signal

import rpsls
from tests.support import form
from tests.support.command import terminal
from tests.support.in_process import play

SMALL = {"size": (24, 80), "NO_COLOR": "1"}


def type_line(child, line):
    """Type a line, and return the lines shown in reply, without their escape codes."""
    child.sendline(line)
    child.expect(r"\n(\x1b\[\S*?h)?> $")
    return re.sub(r"\x1b\[[\d;?]*[a-zA-Z]|\r(?!\n)", "", child.before).splitlines()[1:]


def test_a_killed_game_is_offered_and_continued():
    with rpsls.Sitting(rpsls.load("rpsls")) as older:
        older.remember()
        older.play_bots()
        older.submit(0, "rock")
    with terminal("play", "hidden-threat-simple", "--seed", 2) as child:
        child.expect("> $")
        type_line(child, "white c4")
        child.kill(signal.SIGKILL)
    with terminal("play", **SMALL) as child:
        child.expect("continue.* for Battleship Hidden Threat, simple against ensign")
        child.expect("> $")
        assert any("Your hand" in line for line in type_line(child, "continue"))
        assert any("Your turn" in line for line in type_line(child, "board"))


def test_the_table_fits_with_whole_names_all_through_a_game():
    sitting = rpsls.Sitting(rpsls.load("hidden-threat"), seed=11)
    names = set()
    player = rpsls.bot("random", sitting.match.game, 1)
    with terminal("play", "hidden-threat", "--seed", 11, **SMALL) as child:
        child.expect("> $")
        sitting.play_bots()
        while not sitting.match.outcome:
            move = player.choose(sitting.match.view(0), sitting.match.moves(0))
            sitting.submit(0, move)
            sitting.play_bots()
            shown = type_line(child, str(move))
            (top,) = (n for n, line in enumerate(shown) if line.startswith("Your fleet"))
            assert len(shown) - top <= 23
            assert max(map(len, shown)) <= 80
            names |= set(re.findall(r"[A-C]\d (Aircraft Carrier|Battleship)", "\n".join(shown)))
    assert names == {"Aircraft Carrier", "Battleship"}


def test_only_rules_that_overflow_the_screen_are_paged():
    with terminal("play", "rps-15", PAGER="sed s,^,paged:,", **SMALL) as child:
        child.expect("> $")
        paged = [line for line in type_line(child, "rules") if line.startswith("paged:")]
        assert sum(" beats " in line for line in paged) == 15 * 14 // 2
        short = "\n".join(type_line(child, "rules rock"))
        assert "sponge" in short
        assert "paged:" not in short


def test_the_simple_games_help_names_only_its_own_moves():
    output = play("hidden-threat-simple", typed="help\nnonsense\n").stdout
    assert "Type a move like white c4 or red 4 a1." in output
    assert not re.search("shield|repair|play two|draw three", output, re.I)


def test_rematch_keeps_the_totals_and_reset_goes_back_to_the_launch():
    output = play("--against", "human", typed="r\nsc\nrematch\np\np\nopponent nash\n").stdout
    assert "Total Games Played: 2" in output
    assert output.splitlines()[-4:] == form.totals(0, 0, 0, 0)
    output = play(typed="r\ngames classic\nopponent nash\nreset\n").stdout
    assert "Spock\nAgainst random" in output.partition("Against nash")[2]
    assert output.splitlines()[-4:] == form.totals(0, 0, 0, 0)


def test_an_ending_gives_the_statistics_and_offers_the_next_opponent():
    with terminal("play", "--best-of", 1, "--seed", 1, **SMALL) as child:
        child.expect("> $")
        ending = " ".join(type_line(child, "lizard"))
        assert "against random: won 1, lost 0" in ending
        assert "next to take on hunter" in ending
        assert any(line.startswith("Against hunter") for line in type_line(child, "next"))
        assert "Best of 19" in " ".join(type_line(child, "board"))
        assert "Matches: won 1" in " ".join(type_line(child, "opponent"))


def test_a_change_of_game_keeps_the_opponent_and_the_length():
    output = play("classic", "--against", "hunter", "--best-of", 5, typed="games well\n").stdout
    after = output.partition("Best of 5")[2]
    assert "Against hunter" in after and "Best of 5" in after


def test_a_length_and_a_challenge_can_be_typed():
    output = play(typed="length best of 3\nlength 10\nlength four\nchallenge\n").stdout
    for words in ("Best of 3", "Round 1 of 10", "Type length best of 5", "Best of 19"):
        assert words in output
    assert "Against novice" in output


def test_saved_games_are_listed_replayed_and_continued():
    with terminal("play", "--seed", 1, **SMALL) as child:
        child.expect("> $")
        for line in ("spock", "rock", "reset"):
            type_line(child, line)
        assert "after 2 rounds" in " ".join(type_line(child, "saved"))
        assert "Spock against Spock" in " ".join(type_line(child, "replay 1"))
        assert "Rock against" in " ".join(type_line(child, ""))
        type_line(child, "q")
        assert "Total Games Played: 2" in type_line(child, "continue 1")


def test_a_doubled_enter_does_not_show_the_other_side():
    with terminal("play", "hidden-threat-simple", "--against", "human", "--seed", 2) as child:
        child.expect("then press Enter")
        child.sendline("")
        child.expect("Your hand")
        child.send("white c4\n\n\n\n")
        child.expect("Press Enter to hide")
        child.sendline("quit")
        child.expect("Stopped before the end")
        assert "Your hand" not in child.before


def save_match(rounds):
    with rpsls.Sitting("rpsls", rounds=rounds) as sitting:
        sitting.remember()
        sitting.play_bots()
        sitting.submit(0, "rock")


def test_delete_means_the_game_that_was_listed_with_that_number(home):
    for rounds in range(2, 14):
        save_match(rounds)
    with terminal("play", **SMALL) as child:
        child.expect("> $")
        assert "Type saved for the list" in " ".join(type_line(child, "delete 1"))
        page = type_line(child, "saved")
        assert len(page) < 24 and "Type saved 11 for more. The last is 12." in page
        save_match(50)
        assert type_line(child, "saved 11")[0].startswith("11.")
        for line in ("delete 1", "yes", "delete 2", "no", "delete 12", "yes", "continue 3"):
            type_line(child, line)
        type_line(child, "delete 3")
        assert "you are playing" in " ".join(type_line(child, "yes"))
    left = [rpsls.Match.from_json(path.read_bytes()).rounds for path in home.glob("matches/*/*")]
    assert sorted(left) == [*range(3, 13), 50]


def test_the_advice_on_leaving_open_ended_play_leads_back_to_it():
    save_match(5)
    with terminal("play", NO_COLOR="1") as child:
        child.expect("> $")
        for line in ("rock", "rock"):
            type_line(child, line)
        child.sendline("quit")
        child.expect(r"This match is saved.*type .*saved.*continue.*\sand\s+its\s+number")
    with terminal("play", **SMALL) as child:
        child.expect("> $")
        (row,) = (line for line in type_line(child, "saved") if "open-ended" in line)
        assert "Total Games Played: 2" in type_line(child, f"continue {row.split('.')[0]}")
