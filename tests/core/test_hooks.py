"""The hooks by which a plugin adds to a family that it does not own."""

from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

import rpsls
from tests.support.games import Pennies, bot_spec, catalogue_with, plugin

CYCLE = {"gestures": ["ant", "bee", "cat"], "cycle": "beats-next"}


def plugin_with(name="test", **hooks):
    """Return a plugin that has these functions as its hooks, as in ``read_file=...``."""
    functions = {f"rpsls_{hook}": rpsls.hookimpl(function) for hook, function in hooks.items()}
    return SimpleNamespace(__name__=name, **functions)


def read_ring(file, data):
    if file.endswith(".ring"):
        return {"gestures": data.decode().split(), "cycle": "beats-next"}
    return None


def bot_from_moves(file):
    if not file.endswith(".moves"):
        return None
    moves = Path(file).read_text().split()
    if not moves:
        raise rpsls.RpslsError("It has no moves.")
    return bot_spec(Path(file).stem, lambda view, legal: moves[view.played % len(moves)])


def test_a_reader_comes_before_the_built_in_ones_and_leaves_them_the_rest(folder):
    (folder / "zoo.ring").write_text("ant bee cat")
    (folder / "zoo.txt").write_text("Bee beats ant\nAnt beats cat\nCat beats bee")
    catalogue = catalogue_with(plugin_with("rings", read_file=read_ring))
    ring = catalogue.load("zoo.ring")
    assert (ring.name, ring.beats("ant")) == ("zoo", ("bee",))
    assert ring.source.read_as == "Read by the plugin rings."
    assert catalogue.load("zoo.txt").beats("ant") == ("cat",)
    assert rpsls.Match.from_json(rpsls.Match(ring).to_json()).game.beats("ant") == ("bee",)


def test_a_readers_line_numbers_and_errors_reach_the_report(folder):
    def read(file, data):
        if not data:
            raise rpsls.RpslsError("It is blank.")
        table = {"gestures": ["a", "b"], "rules": ["a beats z"]}
        return rpsls.Source(table, file, lines={("rules", 0): 7})

    catalogue = catalogue_with(plugin_with(read_file=read))
    (folder / "a.x").write_text("")
    assert rpsls.check("a.x", catalogue).errors == (rpsls.Problem(None, "It is blank."),)
    (folder / "a.x").write_text("something")
    assert rpsls.check("a.x", catalogue).errors[0].line == 7


@pytest.mark.parametrize("read", [lambda: 1 / 0, lambda: "a ruleset"])
def test_a_broken_reader_gives_a_warning(folder, read):
    (folder / "a.txt").write_text("Bee beats ant\nAnt beats cat\nCat beats bee")
    warnings = []
    catalogue = catalogue_with(plugin_with("odd", read_file=read), warn=warnings.append)
    assert catalogue.load("a.txt").beats("bee") == ("ant",)
    assert len(warnings) == 1
    assert "The plugin odd failed in rpsls_read_file" in warnings[0]


def test_reports_are_combined_and_a_broken_one_is_only_a_warning():
    warning = rpsls.Problem(None, "The names are short.")
    catalogue = catalogue_with(
        plugin_with(
            "style", report=lambda: rpsls.Report("", lines=("Tidy.",), warnings=(warning,))
        ),
        plugin_with(
            "odd", report=lambda: 1 / 0, suggest=lambda: rpsls.Report("", lines=("Rest.",))
        ),
    )
    report = rpsls.check(CYCLE, catalogue, suggest=True)
    assert (report.valid, report.balanced, report.changes) == (True, True, ())
    assert report.warnings[0] == warning
    assert "The plugin odd" in report.warnings[1].message
    assert all(words in str(report) for words in ("Balanced", "Tidy.", "No change", "Rest."))


def test_a_plugins_bot_file_plays_but_a_record_never_opens_it(folder):
    (folder / "waltz.moves").write_text("rock paper paper")
    catalogue = catalogue_with(plugin_with(bot_from_file=bot_from_moves))
    sitting = rpsls.Sitting(catalogue.load("classic"), against="waltz.moves")
    for _ in range(4):
        sitting.play_bots()
        sitting.submit(0, "rock")
    assert sitting.match.view(0).theirs == ["rock", "paper", "paper", "rock"]
    with pytest.raises(rpsls.RecordError, match="never runs a file"):
        rpsls.Sitting.from_json(sitting.to_json(), catalogue)
    again = rpsls.Sitting.from_json(sitting.to_json(), catalogue, against="waltz.moves")
    assert again.match.view(0).played == 4


def test_a_bots_file_may_be_given_as_a_path_object(folder):
    path = folder / "waltz.moves"
    path.write_text("paper")
    catalogue = catalogue_with(plugin_with(bot_from_file=bot_from_moves))
    sitting = rpsls.Sitting(catalogue.load("classic"), against=path)
    sitting.play_bots()
    again = rpsls.Sitting.from_json(sitting.to_json(), catalogue, against=path)
    assert (again.against, again.match.locked(1)) == ("file:waltz", "paper")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_plugins_bot_files_enter_a_tournament(folder, jobs):
    (folder / "random.moves").write_text("rock")
    (folder / "flat.moves").write_text("paper")
    catalogue = catalogue_with(plugin_with(bot_from_file=bot_from_moves))
    (folder / "blank.moves").write_text("")
    entrants = [".", "random"]
    results = rpsls.tournament(
        entrants, game="classic", rounds=9, repeats=1, jobs=jobs, catalogue=catalogue
    )
    assert rpsls.Pair("flat", f"{folder.name}/random", 9) in results.pairs
    assert len(results.standings) == 3
    assert results.faults[0].message.endswith("blank.moves: It has no moves.")


def test_bots_of_different_families_share_a_name():
    heads = rpsls.BotSpec("nash", "", bot_spec("", lambda *_: "heads").make, family="pennies")
    family = rpsls.Family("pennies", Pennies, default_bot="nash")
    catalogue = catalogue_with(plugin(games=[family], bots=[heads]))
    pennies = catalogue.load({"game": "pennies"})
    sitting = rpsls.Sitting(pennies)
    sitting.play_bots()
    assert (sitting.against, sitting.match.locked(1)) == ("nash", "heads")
    assert catalogue.opponent("nash", catalogue.load("classic")).family == "gestures"
    results = rpsls.tournament(["nash", "random"], game=pennies, repeats=1, jobs=1)
    assert results.faults == ()


def test_a_plugin_cannot_replace_random_in_a_family_that_it_does_not_own():
    rock = rpsls.BotSpec("random", "", bot_spec("", lambda *_: "rock").make, family="gestures")
    with pytest.warns(UserWarning, match="Two bots are named random"):
        catalogue = catalogue_with(plugin(bots=[rock]))
    assert catalogue.opponent("random", catalogue.load("classic")).family is None


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_tournament_uses_its_catalogues_family_and_not_the_installed_namesake(jobs):
    installed = rpsls.Catalogue().family(rpsls.load("classic"))
    family = replace(installed, score=lambda view, outcome: 42)
    bots = [bot_spec(name, lambda view, moves: "rock") for name in ("nash", "random")]
    catalogue = rpsls.Catalogue([plugin(games=[family], bots=bots)], folders=[])
    rules = {"gestures": ["rock", "paper", "scissors"], "cycle": "beats-previous"}
    results = rpsls.tournament(
        ["nash", "random"], game=rules, rounds=5, repeats=1, jobs=jobs, catalogue=catalogue
    )
    assert results.pairs == (rpsls.Pair("nash", "random", 42),)


def wrapper_plugin(hook, function, name="wrapping", **marks):
    marked = rpsls.hookimpl(**(marks or {"wrapper": True}))(function)
    return SimpleNamespace(__name__=name, **{f"rpsls_{hook}": marked})


def test_a_wrapper_can_change_what_the_other_plugins_list():
    def without_oracle():
        lists = yield
        return [[spec for spec in specs if spec.name != "oracle"] for specs in lists]

    catalogue = catalogue_with(wrapper_plugin("bots", without_oracle))
    assert [spec.name for spec in catalogue.bots("classic")] == ["random", "novice", "hunter"]


def test_a_wrapper_sees_a_files_ruleset_and_can_overrule_a_refusal(folder):
    def titled(file):
        try:
            return {**(yield), "title": file.upper()}
        except rpsls.RpslsError:
            return CYCLE

    (folder / "zoo.ring").write_text("x y z")
    (folder / "junk.txt").write_text("?")
    catalogue = catalogue_with(
        plugin_with(read_file=read_ring), wrapper_plugin("read_file", titled)
    )
    assert catalogue.load("zoo.ring").source.title == "ZOO.RING"
    assert catalogue.load("junk.txt").gestures == ("ant", "bee", "cat")


def test_an_old_style_wrapper_works_too():
    def add_a_line():
        outcome = yield
        outcome.force_result([*outcome.get_result(), rpsls.Report("", lines=("Wrapped.",))])

    catalogue = catalogue_with(wrapper_plugin("report", add_a_line, hookwrapper=True))
    report = rpsls.check("classic", catalogue)
    assert (report.balanced, report.lines[-1]) == (True, "Wrapped.")


def fails_before():
    raise OSError("early")
    yield


def fails_after():
    yield
    raise OSError("late")


def never_yields():
    return
    yield


def yields_twice():
    yield
    yield


def returns_nonsense():
    yield
    return 7


@pytest.mark.parametrize("hook", ["bots", "read_file", "report"])
@pytest.mark.parametrize(
    "wrapper", [fails_before, fails_after, never_yields, yields_twice, returns_nonsense]
)
def test_a_broken_wrapper_costs_one_warning_and_nothing_else(folder, hook, wrapper):
    (folder / "a.txt").write_text("Bee beats ant\nAnt beats cat\nCat beats bee")
    warnings = []
    catalogue = catalogue_with(wrapper_plugin(hook, wrapper), warn=warnings.append)
    for _ in range(2):
        assert rpsls.check("a.txt", catalogue).balanced is True
    assert len(catalogue.bots("well")) == 5
    assert len(warnings) == 1
    assert "wrapping" in warnings[0]


def test_tryfirst_and_trylast_set_the_order(folder):
    def reader(name, **marks):
        return wrapper_plugin("read_file", lambda: {**CYCLE, "title": name}, name, **marks)

    (folder / "a.x").write_text("?")
    late, plain = reader("late", trylast=True), reader("plain", tryfirst=False)
    early = reader("early", tryfirst=True)
    for plugins, first in (
        ([late, plain, early], "early"),
        ([late, plain], "plain"),
        ([late], "late"),
    ):
        assert catalogue_with(*plugins).load("a.x").source.title == first
