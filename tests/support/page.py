"""Helpers that use the page as a person would."""

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}
expect.set_options(timeout=20_000)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def throw(page, label):
    """Choose a gesture and press Play."""
    expect(page.locator("#status")).to_contain_text("Choose a gesture")
    page.get_by_role("radio", name=label, exact=True).check()
    button(page, "Play").click()


def change_game(page, **choices):
    button(page, "Change game").click()
    for menu, label in choices.items():
        page.select_option(f"#{menu}", label=label)
    button(page, "Start a new match").click()
    expect(page.locator("#settings")).to_be_hidden()


def next_game(page, index):
    """Change to the game at this place in the menu, and wait for it."""
    title = page.title()
    button(page, "Change game").dispatch_event("click")
    page.select_option("#game", index=index)
    button(page, "Start a new match").dispatch_event("click")
    expect(page).not_to_have_title(title)


def lamps(page, booth):
    """Return an expectation on a booth's lit lamps. Booth 0 is the page's own."""
    return expect(page.locator(".booth").nth(booth).locator(".lit"))


def two_players(visit, address, **options):
    first = visit(address)
    second = visit(first.url, **options)
    expect(first.locator(".booth h2")).to_have_text(["Player 1", "Player 2"])
    return first, second


def agree(page):
    """Answer yes to the question that the page is asking."""
    page.locator("#question[open] #yes").click()


def on_phone(width, height):
    return {**PHONE, "viewport": {"width": width, "height": height}}


def expect_rounds(page, count):
    expect(page.locator("#totals")).to_contain_text(f"Total Games Played: {count}")


def expect_own_name(page, name):
    own_booth = page.locator(".booth", has=page.get_by_text("you", exact=True))
    expect(own_booth.locator("h2")).to_have_text(name)
