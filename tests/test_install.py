"""The project and its example plugin, really installed, and used from outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.support.command import ROOT, play, run, terminal
from tests.support.needs import need


def pip(*arguments):
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--quiet"]
    subprocess.run([sys.executable, "-m", "pip", *map(str, arguments), *offline], check=True)


def test_the_example_plugin_adds_a_ruleset_a_bot_and_a_frontend(folder):
    pip("install", "--target", folder / "site", ROOT / "docs/examples/plugin")
    site = {"PYTHONPATH": str(folder / "site")}
    listing = json.loads(run("list", "--json", **site).stdout)
    assert {"name": "elements", "summary": "Fire, Water, Grass"} in listing["games"]
    arguments = ["play", "elements", "--against", "echo", "--moves", "fire,water"]
    played = run(*arguments, "--frontend", "script", **site).stdout
    assert "Water against fire. Water douses fire" in played
    assert "--moves works only with --frontend script" in run(*arguments, status=2, **site).stderr


@pytest.fixture
def checkout(tmp_path):
    """A git repository of the project as it stands, committed or not."""
    need(shutil.which("git"), "git is not installed")
    copy = tmp_path / "checkout"
    skipped = shutil.ignore_patterns(".*", "__pycache__", "tests", "docs")
    shutil.copytree(ROOT, copy, ignore=skipped)
    git = ["git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "test", "--no-gpg-sign"]):
        subprocess.run([*git, *step], check=True)
    return copy


def test_a_wheel_built_from_a_git_url_plays(checkout, folder):
    pip("wheel", "--wheel-dir", folder, f"git+{checkout.as_uri()}")
    (wheel,) = folder.glob("rpsls-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    packages = {name.split("/")[0] for name in names if ".dist-info" not in name}
    assert all(name.startswith("rpsls") and f"{name}/py.typed" in names for name in packages)
    assert not [name for name in names if name.endswith(("biome.json", "tsconfig.json"))]
    pip("install", "--target", folder / "site", wheel)
    program = "import rpsls, rpsls_cli.command as c; print(rpsls.__file__); c.main()"
    output = subprocess.check_output(
        [sys.executable, "-c", program, "play", "--frontend", "cli"],
        input="rock\n",
        text=True,
        env={**os.environ, "PYTHONPATH": str(folder / "site")},
    )
    assert output.startswith(str(folder / "site"))
    assert "Total Games Played: 1" in output


def test_the_nim_plugin_is_checked_played_replayed_and_entered_in_a_tournament(folder):
    pip("install", "--target", folder / "site", ROOT / "docs/examples/nim")
    site = {"PYTHONPATH": str(folder / "site")}
    (folder / "tiny.toml").write_text('game = "nim"\nheaps = [\n2,\n99]')
    assert "line 4: A heap has from 1 to 30" in run("check", "tiny.toml", status=1, **site).stdout
    (folder / "tiny.toml").write_text('game = "nim"\nheaps = [1, 2]')
    typed = "nine\n9 from 1\n1 from 2\n1 from 1\n1 from 2\n"
    played = play("tiny.toml", "--record", "a.json", typed=typed, **site).stdout
    assert all(words in played for words in ("Say how many", "cannot be played", "Heap 2: | |"))
    assert played.endswith("Player wins the match!\n")
    assert "1. Player: take 1 from heap 2" in run("replay", "a.json", **site).stdout
    assert "Install the plugin" in run("replay", "a.json", status=1).stderr
    (folder / "timid.py").write_text("def choose(view, moves): return moves[0]")
    arguments = ["bouton", "timid.py", "--game", "nim", "--repeats", 4, "--json"]
    results = json.loads(run("tournament", *arguments, **site).stdout)
    assert (results["pairs"][0]["mean"], results["faults"]) == (1, [])


def test_goofspiel_and_the_textual_frontend_install_and_play_together(folder):
    examples = [ROOT / "docs/examples" / name for name in ("goofspiel", "textual")]
    pip("install", "--target", folder / "site", *examples)
    site = {"PYTHONPATH": str(folder / "site")}
    assert "goofspiel (Goofspiel) is sound" in run("check", "goofspiel", **site).stdout
    played = play("goofspiel", "--rounds", 2, "--seed", 1, typed="hint\n9\n8\n", **site).stdout
    assert all(words in played for words in ("The matcher says", "Player: Bid 8", "the match"))
    with terminal("play", "goofspiel", "--frontend", "textual", **site) as child:
        child.expect("Next prize")
        child.sendcontrol("q")
        child.read()
        assert child.wait() == 0
