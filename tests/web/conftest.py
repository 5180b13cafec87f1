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

    def start(*plugins, games=None, clock=0, **limits):
        catalogue = catalogue_with(ALWAYS_SCISSORS, *plugins)
        app = create_app(games=games, catalogue=catalogue, clock=clock, limits=Limits(**limits))
        return stack.enter_context(serving(app))

    return start


@pytest.fixture
def join(stack):
    return partial(Client, stack)


@pytest.fixture(scope="module")
def browser():
    # The headless shell opens a page for under half the work, since it builds no browser window.
    first_choice = os.environ.get("CHROMIUM", "chromium-headless-shell")
    names = (first_choice, "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    need(path, "Chromium is not on PATH, and CHROMIUM does not name it")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, stack):
    """Opens a page in its own context. It must raise no error and ask nothing of another host."""
    problems = []

    def open_page(address, context=None, **options):
        if context is None:
            context = stack.enter_context(browser.new_context(**options))
        page = context.new_page()
        home = re.match(r"http://[^/]+/", address)[0]

        def check_console(message):
            if "Content Security" in message.text:
                problems.append(message)

        def check_request(request):
            if not request.url.startswith(home):
                problems.append(request.url)

        page.on("pageerror", problems.append)
        page.on("console", check_console)
        page.on("request", check_request)
        page.goto(address)
        page.locator("#room:visible, #ended:visible").wait_for()
        return page

    yield open_page
    assert not problems
