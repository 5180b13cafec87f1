import os
import re
import shutil
from contextlib import ExitStack
from functools import partial

import pytest

from rpsls_web import Limits, create_app
from tests.support.games import ALWAYS_SCISSORS, catalogue_with
from tests.support.needs import need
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


@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    need(path, "Chromium is not on PATH, and CHROMIUM does not name it")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, stack):
    """Opens a page in its own context. It must raise no error and ask nothing of another host."""
    trouble = []

    def open_page(address, context=None, **options):
        page = (context or stack.enter_context(browser.new_context(**options))).new_page()
        home = re.match(r"http://[^/]+/", address)[0]
        page.on("pageerror", trouble.append)
        page.on("console", lambda note: "Content Security" in note.text and trouble.append(note))
        page.on("request", lambda asked: asked.url.startswith(home) or trouble.append(asked.url))
        page.goto(address)
        page.locator("#room:visible, #ended:visible").wait_for()
        return page

    yield open_page
    assert not trouble
