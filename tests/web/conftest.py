from contextlib import ExitStack
from functools import partial

import pytest

from rpsls_web import Limits, create_app
from tests.support.games import ALWAYS_SCISSORS, catalogue_with
from tests.support.rooms import Client, serving


@pytest.fixture
def stack():
    with ExitStack() as exits:
        yield exits


@pytest.fixture
def serve(stack, monkeypatch):
    monkeypatch.setattr("rpsls._sitting.bot_turn.PAUSE_SECONDS", 0)

    def start(*plugins, games=None, **limits):
        catalogue = catalogue_with(ALWAYS_SCISSORS, *plugins)
        app = create_app(games=games, catalogue=catalogue, limits=Limits(**limits))
        return stack.enter_context(serving(app))

    return start


@pytest.fixture
def join(stack):
    return partial(Client, stack)
