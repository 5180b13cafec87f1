import gc

import pytest

import rpsls
from tests.support.games import ALWAYS_SCISSORS, catalogue_with


@pytest.fixture
def open_window(display, monkeypatch):
    """Opens the real window, and fails the test if any of its callbacks raises."""
    from rpsls_tk.window import Window
    from tests.support.window import Driver

    if display:
        monkeypatch.setenv("DISPLAY", display)
    # These pauses are for people.
    monkeypatch.setattr("rpsls._sitting.bot_turn.PAUSE_SECONDS", 0)
    monkeypatch.setattr("rpsls_tk.layouts.layout.CHANGE_OVER_SECONDS", 0)
    drivers, errors = [], []
    monkeypatch.setattr("sys.excepthook", lambda kind, error, traceback: errors.append(error))

    def open_one(game="rpsls", *plugins, **settings):
        catalogue = catalogue_with(ALWAYS_SCISSORS, *plugins, folders=None)
        sitting = rpsls.Sitting(catalogue.load(game), catalogue=catalogue, **settings)
        # As when rpsls is started with no game.
        sitting.offers_any_game = game == "rpsls"
        drivers.append(Driver(Window(sitting), sitting))
        return drivers[-1]

    # Closing a window collects garbage, and need not search all that earlier tests have left.
    gc.freeze()
    yield open_one
    while drivers:
        drivers.pop().close()
    gc.unfreeze()
    assert not errors
