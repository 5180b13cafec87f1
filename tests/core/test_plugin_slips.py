"""A slip in what a plugin returns is named, and costs nobody else anything."""

from types import SimpleNamespace

import pytest

import rpsls


def catalogue_with(warnings, wrapper=False, **hooks):
    marked = {name: rpsls.hookimpl(hook, wrapper=wrapper) for name, hook in hooks.items()}
    return rpsls.Catalogue(extra=[SimpleNamespace(**marked)], warn=warnings.append)


@pytest.mark.parametrize("slip", [{"family": ["gestures", "nim"]}, {"strength": "hard"}])
def test_a_bot_with_the_wrong_type_of_setting_costs_one_warning(slip):
    warnings = []
    catalogue = catalogue_with(warnings, rpsls_bots=lambda: [rpsls.BotSpec("z", "", dict, **slip)])
    assert "random" in rpsls.Sitting("rpsls", catalogue=catalogue).opponents()
    (warning,) = warnings
    assert f"{next(iter(slip))} of z" in warning


def test_a_bot_whose_lacks_fails_is_left_out_and_says_why_when_asked_for():
    spec = rpsls.BotSpec("z", "", dict, lacks=lambda game: game.nonsense)
    catalogue = catalogue_with([], rpsls_bots=lambda: [spec])
    assert "z" not in rpsls.Sitting("rpsls", catalogue=catalogue).opponents()
    with pytest.raises(rpsls.RpslsError, match="nonsense"):
        catalogue.bot("z", "rpsls")


@pytest.mark.parametrize("slip", [{"warnings": ["text"]}, {"lines": "text"}, {"lines": [3]}])
def test_a_report_that_holds_the_wrong_things_becomes_a_warning(slip):
    catalogue = catalogue_with([], rpsls_report=lambda: rpsls.Report("x", **slip))
    (warning,) = rpsls.check("classic", catalogue).warnings
    assert next(iter(slip)) in warning.message


def test_a_wrapper_that_spoils_the_list_of_reports_changes_nothing():
    def wrapper():
        reports = yield
        reports.append("text")
        return reports

    warnings = []
    assert rpsls.check("classic", catalogue_with(warnings, True, rpsls_report=wrapper)).balanced
    assert len(warnings) == 1


@pytest.mark.parametrize("plugin", ["race", rpsls.BotSpec("z", "", dict)])
def test_something_that_is_no_plugin_is_not_passed_over_in_silence(plugin):
    with pytest.warns(UserWarning, match="no hooks"):
        rpsls.Catalogue(extra=[plugin])
    with pytest.raises(rpsls.RpslsError, match="list of plugins"):
        rpsls.Catalogue(extra=plugin)
