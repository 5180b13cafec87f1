import json
import os
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import rpsls
from rpsls_cli.commands.add import add
from rpsls_cli.commands.check import check
from rpsls_cli.commands.listing import list_command
from rpsls_cli.commands.new import new
from rpsls_cli.lookup import load_game
from tests.support.command import SAMPLES
from tests.support.games import write_ruleset
from tests.support.in_process import play, run

CYCLE = 'gestures = ["a", "b", "c"]\ncycle = "beats-next"\n'


def test_check_gives_one_json_object_for_each_game():
    bad = SAMPLES / "rulesets/bad/backwards.toml"
    well, backwards, unknown = json.loads(
        run("check", "well", bad, "nope", "--json", status=1).stdout
    )
    assert well == {
        "name": "well",
        "valid": True,
        "errors": [],
        "balanced": False,
        "tie_chance": 0.25,
        "best_mix": pytest.approx({"rock": 0, "paper": 1 / 3, "scissors": 1 / 3, "well": 1 / 3}),
        "never_play": ["rock"],
    }
    assert (backwards["name"], backwards["valid"]) == ("backwards", False)
    assert [error["line"] for error in backwards["errors"] + unknown["errors"]] == [4, None]


def test_check_says_what_the_library_says_and_sums_up_a_large_ruleset():
    output = run("check", "rps-101").stdout
    assert output == f"{rpsls.check('rps-101')}\n"
    assert len(output.splitlines()) < 20


@pytest.mark.parametrize(
    "names",
    [
        *([f"g{number}" for number in range(size)] for size in (2, 3, 4, 7, 16, 17)),
        ["beats", "by", 'say "hi"', "back\\slash", "石头", "fire", "fire truck", "{x}"],
    ],
    ids=len,
)
def test_a_new_ruleset_passes_check_as_written(folder, names):
    run("new", "mine.toml", *names)
    report = rpsls.check("mine.toml")
    assert (report.errors, list(report.best_mix), report.balanced) == ((), names, len(names) > 2)


def test_new_never_overwrites_and_writes_nothing_for_a_wrong_call(folder):
    Path("mine.toml").write_text("precious")
    assert "already exists" in run("new", "mine.toml", "a", "b", "c", status=1).stderr
    assert "listed twice" in run("new", "other.toml", "a", "b", "A", status=2).stderr
    assert "file comes first" in run("new", "a", "b", "c", status=2).stderr
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"mine.toml": "precious"}


def test_rulesets_are_found_on_the_path_and_a_bad_one_hides_none(folder):
    for name in ("one", "two"):
        Path(name).mkdir()
    write_ruleset(Path("one"), "gestures = [", "broken")
    write_ruleset(Path("two"), CYCLE + 'name = "renamed"', "stem")
    environment = {"RPSLS_PATH": os.pathsep.join(["one", "missing", "two"])}
    result = run("list", "--json", **environment)
    assert json.loads(result.stdout)["games"][-1]["name"] == "renamed"
    assert result.stderr.count("Warning") == 1
    assert run("rules", "renamed", **environment).stderr == ""
    assert "not valid TOML" in run("rules", "broken", status=1, **environment).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets a test move this folder")
def test_rulesets_are_found_in_the_users_folder(folder):
    (folder / "rpsls/rulesets").mkdir(parents=True)
    write_ruleset(folder / "rpsls/rulesets", CYCLE, "homely")
    assert "A beats b" in run("rules", "homely", XDG_CONFIG_HOME=str(folder), RPSLS_HOME="").stdout


def test_a_large_ruleset_shows_one_gesture_at_a_time_unless_all_are_asked_for():
    output = play("rps-101", typed="rules\nrules video\nvideo game\n").stdout
    assert len(output.splitlines()) < 40
    assert re.search("^Video game beats .*math, robot", output, re.M)
    assert len(play("rps-101", typed="rules all\n").stdout.splitlines()) > 5050
    assert len(run("rules", "rps-101").stdout.splitlines()) == 101
    assert len(run("rules", "rps-101", "--all").stdout.splitlines()) == 5050


def test_points_and_ties_between_different_gestures_are_shown():
    output = play("glico", "--against", "human", "--rounds", 2, typed="r\ns\nr\np\n").stdout
    assert "Player 1 Points: 3\nPlayer 2 Points: 6" in output
    assert "Player 2 wins the match! Final score: 3-6 on points." in output
    water = SAMPLES / "rulesets/good/water-ties.toml"
    output = play(water, "--against", "human", typed="w\nr\n").stdout
    assert "It is a Tie! Player 1 selected Water and Player 2 selected Rock." in output


def test_the_diagram_keeps_markup_as_text(folder):
    run("rules", SAMPLES / "rulesets/good/markup.toml", "--svg", "out.svg")
    words = {node.text for node in ElementTree.parse("out.svg").iterfind(".//{*}text")}
    assert {"<b>[red]Loud[/red]</b> & {proud}", "<i>", "[/bold]", "=1+1"} <= words


def test_a_diagram_replaces_only_an_untouched_diagram(folder):
    file = folder / "out.svg"
    # This is the file as earlier releases wrote it.
    game = rpsls.load("rpsls")
    file.write_bytes(rpsls.Catalogue().presenter(game).diagram().encode())
    run("rules", "--svg", file)
    run("rules", "classic", "--svg", file)
    ours = file.read_bytes()
    assert b"Spock" not in ours
    logo = b'<svg xmlns="http://www.w3.org/2000/svg"><circle r="4"/></svg>'
    for theirs in (logo, ours.replace(b"Rock", b"Stone"), ours + b"<!-- For Monday -->"):
        file.write_bytes(theirs)
        assert "left alone" in run("rules", "classic", "--svg", file, status=1).stderr
        assert file.read_bytes() == theirs


def test_the_rules_show_points_and_ties():
    assert run("rules", "glico").stdout.splitlines() == [
        "Rock crushes scissors (3 points)",
        "Scissors cuts paper (6 points)",
        "Paper covers rock (6 points)",
    ]
    assert "Rock ties with water" in run("rules", SAMPLES / "rulesets/good/water-ties.toml").stdout


@pytest.mark.parametrize("size", [4, 12])
def test_the_diagram_shows_points_and_ties(folder, size):
    rule = '{ winner = "g0", loser = "g1", points = 37 }'
    gestures = [f"g{number}" for number in range(size)]
    write_ruleset(folder, f'gestures = {gestures}\nrules = [{rule}]\nunlisted = "tie"')
    run("rules", "mine.toml", "--svg", "out.svg")
    words = [node.text for node in ElementTree.parse("out.svg").iterfind(".//{*}text")]
    assert words.count("37") == 1
    assert any(" tie" in word for word in words)


def test_new_writes_a_spreadsheet_as_a_ruleset_with_its_verbs(folder):
    run("new", "garden.toml", "--from", SAMPLES / "rulesets" / "tables" / "shouted.txt")
    assert "Oak shelters moth" in (folder / "garden.toml").read_text(encoding="utf-8")
    assert "Balanced" in run("check", "garden.toml").stdout


def test_the_rulesets_folder_is_named_and_so_are_the_files_ignored_in_it(tmp_path, monkeypatch):
    monkeypatch.setenv("RPSLS_HOME", str(tmp_path))
    rulesets = tmp_path / "rulesets"
    with pytest.raises(rpsls.RpslsError, match=re.escape(f"kept in {rulesets}")):
        load_game("pirates", transpose=False)
    rulesets.mkdir()
    for name in ("pirates.toml.txt", "sea.csv", ".DS_Store"):
        (rulesets / name).touch()
    assert f"kept in {rulesets}" in CliRunner().invoke(check, ["pirates"]).output
    output = CliRunner().invoke(list_command).output
    assert output.count("is ignored") == 2
    assert f"It is kept in {rulesets}\n" in output


def test_new_splits_an_emoji_from_its_name(folder):
    CliRunner().invoke(new, ["mine.toml", "moon 🌙", "🔥 fire", "🪨"])
    gestures = rpsls.load("mine.toml").gestures
    assert gestures == ("moon", "fire", "🪨")
    assert [gesture.emoji for gesture in gestures[:2]] == ["🌙", "🔥"]


def test_new_points_to_from_and_takes_the_title_from_the_new_file(folder):
    Path("pairs.csv").write_text("winner,loser\noak,moth\nmoth,owl\nowl,oak")
    assert '--from "pairs.csv"' in CliRunner().invoke(new, ["pairs.csv", "wood.toml"]).output
    CliRunner().invoke(new, ["wood.toml", "--from", "pairs.csv"])
    assert rpsls.load("wood.toml").source.title == "Wood"


def test_add_checks_a_game_and_keeps_it_but_asks_before_replacing_another(folder):
    path = write_ruleset(folder, CYCLE)
    assert "To play it, run: rpsls play mine" in run("add", path).stdout
    write_ruleset(folder, CYCLE.replace('"c"', '"z"'))
    for typed, last in (("", "c"), ("\n", "c"), ("y\n", "z")):
        result = CliRunner().invoke(add, [str(path)], input=typed)
        assert (result.exit_code == 0, rpsls.load("mine").gestures[-1]) == (last == "z", last)
    write_ruleset(folder, "gestures = 3", "bad")
    assert isinstance(CliRunner().invoke(add, ["bad.toml"]).exception, rpsls.RulesetError)
    assert not (rpsls.Catalogue().folders[0] / "bad.toml").exists()
