"""A ruleset's own pictures, in real Chromium."""

import io

from PIL import Image
from playwright.sync_api import expect

from tests.support.page import throw
from tests.support.pictures import BLUE, RED, has_colours, write_pets


def test_a_photo_shows_upright_and_is_sent_to_a_guest_once(serve, browser, folder):
    frames = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f)))
        page.goto(serve(games=[write_pets(folder)]))
        for count in (1, 2):
            throw(page, "Cat")
            expect(page.locator("#history li")).to_have_count(count)
        for picture in (page.locator("label", has_text="Cat"), page.locator(".booth").first):
            shot = picture.locator("img[src*=jpeg]").screenshot(animations="disabled")
            assert has_colours(Image.open(io.BytesIO(shot)), RED, BLUE)
    assert "".join(frames).count("data:image/jpeg") == 1
