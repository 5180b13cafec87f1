import pexpect

import rpsls
from tests.support.command import terminal
from tests.support.in_process import play, run


def scripted_game(seed):
    """A whole game between two bots, as the lines that two people would type."""
    game = rpsls.load("hidden-threat")
    match = rpsls.Match(game, seed=seed)
    bot = rpsls.bot("ensign", game, 1)
    lines = []
    while match.waiting:
        (seat,) = match.waiting
        lines.append(f"{bot.choose(match.view(seat), match.moves(seat))}\n")
        match.submit(seat, lines[-1])
    return lines, f"Player {match.outcome.winner + 1} wins the match!"


def test_a_game_is_played_saved_resumed_and_replayed(folder):
    lines, ending = scripted_game(3)
    start = ["hidden-threat", "--against", "human", "--seed", 3, "--record", "a.json"]
    assert "Stopped before the end" in play(*start, typed="".join(lines[:20])).stdout
    assert play("--resume", "a.json", typed="".join(lines[20:])).stdout.endswith(f"{ending}\n")
    replay_lines = run("replay", "a.json").stdout.splitlines()
    assert replay_lines[-1] == ending
    assert replay_lines[-5].startswith(f"{len(lines)}. ")
    assert replay_lines[-5].endswith("sinks!")


def test_the_grids_are_drawn_and_a_hint_can_be_typed():
    output = play("hidden-threat", "--seed", 1, typed="red 9 a1\nhint\n").stdout
    assert "Computer's fleet" in output
    assert "You have no red 9 card." in output
    hint = output.partition("Type: ")[2].partition("\n")[0]
    assert "\nPlayer " in play("hidden-threat", "--seed", 1, typed=f"{hint}\n").stdout


def test_between_two_people_the_screen_is_cleared_before_the_next_hand():
    with terminal("play", "hidden-threat-simple", "--against", "human", "--seed", 3) as child:
        child.expect("Pass the keyboard")
        assert "Your hand" not in child.before
        child.sendline("")
        child.expect(r"Your hand.*?\[(white|red \d)\]")
        child.sendline(f"{child.match[1]} a1")
        child.expect("Press Enter to hide")
        child.sendline("")
        child.expect("Pass the keyboard")
        assert "\x1b[2J" in child.before
        assert "Your hand" not in child.before
        child.expect("> $")
        child.sendcontrol("d")
        child.expect(pexpect.EOF)
        assert "Your hand" not in child.before


def test_quitting_while_changing_over_shows_no_hand():
    with terminal("play", "hidden-threat", "--against", "human", "--seed", 3) as child:
        child.expect("Pass the keyboard")
        child.sendline("white a1")
        child.expect("Pass the keyboard")
        shown = child.before
        child.sendline("/exit")
        child.expect(pexpect.EOF)
        assert "Your hand" not in shown + child.before


def test_there_are_no_hints_against_a_person():
    output = play("hidden-threat", "--against", "human", typed="hint\n").stdout
    assert "no hints against another person" in output
    assert "admiral says" not in output
