import subprocess
import sys
from types import SimpleNamespace

import pytest

import rpsls
from tests.support.examples import NIM
from tests.support.games import bot_spec, catalogue_with, plugin, write_ruleset

WORKING_PLUGIN = plugin("fine", bots=[bot_spec("fine", max)])


def warnings_and_bots(*plugins):
    warnings = []
    catalogue = rpsls.Catalogue(plugins, folders=[], warn=warnings.append)
    return warnings, [spec.name for spec in catalogue.bots()]


def test_the_built_ins_come_only_through_hooks():
    empty = rpsls.Catalogue([], folders=[])
    assert (empty.games(), empty.bots(), empty.frontends()) == ([], [], [])


@pytest.mark.parametrize(
    "hook",
    [
        lambda: 1 / 0,
        lambda: sys.exit(3),
        lambda: ["not a frontend"],
        lambda: 7,
        lambda: rpsls.Frontend(7, "", print),
        lambda: rpsls.Frontend("f", "", print, options=[rpsls.Option("seed", 1)]),
        lambda extra: [],
    ],
)
def test_a_broken_plugin_gives_one_warning_and_the_others_still_load(hook):
    broken = plugin("wobbly", bots=[bot_spec("wobbly", max)])
    broken.rpsls_frontends = rpsls.hookimpl(hook)
    warnings, bots = warnings_and_bots(broken, WORKING_PLUGIN)
    assert bots == ["fine"]
    assert len(warnings) == 1
    assert "wobbly" in warnings[0]


def test_a_misspelt_hook_is_reported():
    warnings, _ = warnings_and_bots(plugin("typo", bot=[]))
    assert warnings == ["The plugin typo has an unknown hook, rpsls_bot. Did you mean rpsls_bots?"]


def test_a_hook_without_its_decorator_is_reported():
    warnings, _ = warnings_and_bots(SimpleNamespace(rpsls_bots=lambda: []))
    assert "without @rpsls.hookimpl" in warnings[0]


def test_two_bots_with_one_name_are_reported_and_the_first_stays():
    warnings, bots = warnings_and_bots(WORKING_PLUGIN, plugin("late", bots=[bot_spec("FINE", min)]))
    assert bots == ["fine"]
    assert "from fine, not the one from late" in warnings[0]


def test_two_games_with_one_name_are_reported_and_the_built_in_stays(folder):
    warnings = []
    path = write_ruleset(folder, 'gestures = ["a", "b", "c"]\ncycle = "beats-next"', "classic")
    catalogue = catalogue_with(plugin(rulesets=[path]), warn=warnings.append)
    assert catalogue.load("classic").gestures[0] == "rock"
    assert str(path) in warnings[0]


def test_a_family_that_crashes_gives_a_ruleset_error(folder):
    catalogue = catalogue_with(plugin(games=[rpsls.Family("odd", lambda source: {}["x"])]))
    with pytest.raises(rpsls.RulesetError, match="odd family could not read"):
        catalogue.load(write_ruleset(folder, 'game = "odd"'))


def test_unknown_names_get_suggestions():
    with pytest.raises(rpsls.RpslsError, match="Did you mean classic"):
        rpsls.load("clasic")
    with pytest.raises(rpsls.RpslsError, match="Did you mean random"):
        rpsls.bot("randon", rpsls.load("CLASSIC"))


def test_the_library_works_without_tk_and_imports_nothing_heavy():
    program = """
import sys
sys.modules["tkinter"] = None
import rpsls
tops = {name.partition(".")[0] for name in sys.modules if not name.startswith("_")}
print(sorted(tops - set(sys.stdlib_module_names) - {"sitecustomize"}))
assert "tk" in [frontend.name for frontend in rpsls.Catalogue().frontends()]
print(rpsls.load("rpsls").judge("Rock", "scissors").sentence)
print(sorted({"click", "rich", "numpy", "ttkbootstrap", "starlette"} & sys.modules.keys()))
"""
    lines = subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()
    assert lines == ["['pluggy', 'rpsls']", "Rock crushes scissors", "[]"]


def test_check_finds_a_bug_in_a_plugins_game(monkeypatch):
    catalogue = catalogue_with(NIM)
    assert rpsls.check("nim", catalogue).valid
    monkeypatch.setattr(NIM.Nim, "step", lambda *arguments: {}["heep"])
    assert "trial match failed in the game's own code" in str(rpsls.check("nim", catalogue))


def test_extra_plugins_join_the_installed_ones():
    catalogue = rpsls.Catalogue(extra=[NIM])
    assert (catalogue.default_bot("nim"), catalogue.default_bot("rpsls")) == ("bouton", "random")


def test_a_catalogue_without_the_installed_plugins_says_how_to_have_them():
    with pytest.raises(rpsls.RpslsError, match=r"Catalogue\(extra=") as caught:
        rpsls.Catalogue([NIM], folders=[]).load("rpsls")
    assert "pip install" not in str(caught.value)
