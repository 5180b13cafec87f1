"""The core alone, installed into an empty environment with only what it asks for."""

import shutil
import subprocess
import sys
import tomllib
import venv
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

import pytest

import rpsls
from tests.support.command import ROOT

NEEDS = ("filelock", "platformdirs", "pluggy")


def project(path):
    return tomllib.loads((ROOT / path).read_text("utf-8"))["project"]


def build(source, folder):
    """Return a wheel that was built from the project's sdist, as a package index would have it."""
    hatchling = [sys.executable, "-m", "hatchling", "build", "--target=sdist", "--directory"]
    subprocess.run([*hatchling, folder], cwd=source, check=True)
    (sdist,) = folder.glob("*.tar.gz")
    pip("wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", folder, sdist)
    (wheel,) = folder.glob("*.whl")
    return wheel


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", *arguments, "--no-index", "--quiet"], check=True)


def install(environment, *arguments):
    pip("--python", environment.python, "install", "--no-compile", *arguments)


class Environment(NamedTuple):
    python: Path
    site: Path


def environment_with(wheel, place):
    """Make an environment for the wheel. What the core needs is copied in from this one."""
    venv.create(place)
    python = shutil.which("python", path=place / "bin") or place / "Scripts" / "python.exe"
    ask = "import sysconfig; print(sysconfig.get_path('purelib'))"
    site = Path(subprocess.check_output([python, "-c", ask], text=True).strip())
    for need in map(distribution, NEEDS):
        for name in (need.name, f"{need.name}-{need.version}.dist-info"):
            shutil.copytree(need.locate_file(name), site / name)
    environment = Environment(python, site)
    install(environment, wheel)
    return environment


@pytest.fixture(scope="module")
def core_wheel(tmp_path_factory):
    return build(ROOT / "core", tmp_path_factory.mktemp("wheel"))


@pytest.fixture(scope="module")
def core(core_wheel, tmp_path_factory):
    return environment_with(core_wheel, tmp_path_factory.mktemp("core"))


def run(environment, program):
    command = [environment.python, "-I", "-W", "error", "-c", f"import rpsls\n{program}"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_it_is_small_typed_and_asks_for_no_more_than_the_whole(core):
    files = [file for file in core.site.rglob("*") if file.is_file()]
    assert sum(file.stat().st_size for file in files) < 6_000_000
    assert (core.site / "rpsls" / "py.typed").exists()
    alone, whole = project("core/pyproject.toml"), project("pyproject.toml")
    assert [need.partition(">")[0] for need in alone["dependencies"]] == list(NEEDS)
    assert set(alone["dependencies"]) <= set(whole["dependencies"])
    assert alone["entry-points"]["rpsls"].items() <= whole["entry-points"]["rpsls"].items()


def test_it_carries_the_projects_licence(core):
    (licence,) = core.site.glob("rpsls-*.dist-info/licenses/LICENSE")
    assert licence.read_text("utf-8") == (ROOT / "LICENSE").read_text("utf-8")


def test_it_plays_a_match_and_a_sitting_and_checks_them(core):
    program = """
from rpsls import *
from rpsls.testing import assert_sound, check_bot, check_game
match = Match(load("rpsls"), best_of=1)
match.submit(0, "spock"), match.submit(1, "lizard")
print(Match.from_json(match.to_json()).outcome.winner)
with Sitting(load("rpsls"), seed=1) as sitting:
    sitting.remember(), sitting.play_bots(), sitting.screen.submit("lizard")
    print(sitting.screen.scene().message.text)
check_game("classic"), check_bot("random", "rps-7")
report = assert_sound("well")
print(report.valid, report.balanced, "install the whole of rpsls" in str(report))
"""
    assert run(core, program).split("\n") == [
        "1",
        "Player Wins - Lizard poisons Spock!",
        "True None True",
    ]


def test_whatever_needs_more_says_what_to_install(core, folder):
    (folder / "a.csv").write_text("rock,scissors\nscissors,paper\npaper,rock")
    (folder / "bot.py").write_text("def choose(view, moves): return moves[0]")
    calls = [
        "rpsls.tournament(['random', 'bot.py'])",
        "__import__('rpsls.envs')",
        "rpsls.load('hidden-threat')",
        "rpsls.load({'game': 'hidden-threat'})",
        "rpsls.load('a.csv')",
        "rpsls.check('a.csv')",
        "rpsls.check('well', suggest=True)",
        "assert_sound('well', fair=True)",
        "rules.payoffs",
        "rpsls.bot('oracle', rules)",
        "rpsls.Sitting(rules, against='bot.py')",
    ]
    program = f"""
from rpsls.testing import assert_sound
rules = rpsls.load("classic")
for call in {calls}:
    try:
        print(call, "gave", eval(call))
    except rpsls.RpslsError as error:
        print(call, "pip install" in str(error))
"""
    assert run(core, program).split("\n") == [f"{call} True" for call in calls]


def test_the_core_and_the_whole_replace_each_other_under_a_plugin_that_requires_rpsls(
    core_wheel, folder
):
    shutil.copytree(ROOT / "docs/examples/nim", folder / "nim")
    settings = folder / "nim" / "pyproject.toml"
    needs_rpsls = f'dependencies = ["rpsls=={rpsls.__version__}"]'
    settings.write_text(settings.read_text("utf-8").replace("dependencies = []", needs_rpsls))
    assert project(settings)["dependencies"]
    environment = environment_with(core_wheel, folder / "environment")
    install(environment, build(folder / "nim", folder / "plugin"))

    def installed():
        versions = [path.stem for path in environment.site.glob("rpsls-*.dist-info")]
        return versions, (environment.site / "rpsls_cli").exists()

    only_the_core = ([f"rpsls-{rpsls.__version__}+core"], False)
    assert installed() == only_the_core
    install(environment, "--no-deps", build(ROOT, folder / "whole"))
    assert installed() == ([f"rpsls-{rpsls.__version__}"], True)
    install(environment, core_wheel)
    assert installed() == only_the_core
    assert run(environment, "print(rpsls.check('nim').valid)") == "True"
