"""No command overwrites a saved game that is in use or protected."""

import rpsls
from tests.support.command import play, run


def test_a_record_file_has_one_game_at_a_time(folder):
    with rpsls.Sitting(rpsls.load("classic"), record="a.json"):
        assert "Another game is recording" in play("--record", "a.json", status=1).stderr
    play("--record", "a.json")


def test_neither_a_diagram_nor_a_game_replaces_a_kept_record(folder):
    play("--record", "a.json", typed="rock\n")
    before = (folder / "a.json").read_bytes()
    assert "left alone" in run("rules", "--svg", "a.json", status=1).stderr
    (folder / "a.json").chmod(0o444)
    assert "read-only" in play("--record", "a.json", typed="rock\n", status=1).stderr
    assert (folder / "a.json").read_bytes() == before
