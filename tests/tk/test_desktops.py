"""The window on different desktops: several monitors, a Mac, a touchpad."""

import pytest

tk = pytest.importorskip("tkinter")


def test_a_dialog_opens_over_a_window_on_a_monitor_to_the_left(open_window):
    window = open_window()
    window.root.geometry("+-1500+40")
    window.settle()
    left, width = window.root.winfo_rootx(), window.root.winfo_width()
    if left > -1400:
        pytest.skip("this desktop keeps windows on its one monitor")
    window.click("About")
    (dialog,) = window.widgets(tk.Toplevel)
    assert left <= dialog.winfo_rootx() <= left + width - dialog.winfo_width()


@pytest.mark.parametrize(("version", "points"), [(8.6, 13), (9.0, 10)])
def test_fonts_on_a_mac_are_enlarged_only_if_tk_does_not_do_it(version, points, monkeypatch):
    from rpsls_tk.theme import font_size

    monkeypatch.setattr(tk, "TkVersion", version)
    assert (font_size(10, "aqua"), font_size(10, "x11")) == (points, 10)


def test_the_wheel_and_the_touchpad_scroll_a_page_from_over_its_pictures(open_window):
    from tkinter import ttk

    window = open_window("hidden-threat", against="human")
    window.click("How to Play")
    (dialog,) = window.widgets(tk.Toplevel)
    (page,) = window.widgets(tk.Text, dialog)
    if tk.TkVersion >= 9:
        # A touchpad's delta has the distance down in its low 16 bits.
        ways_down = {"<MouseWheel>": {"delta": -120}, "<TouchpadScroll>": {"delta": -30 & 0xFFFF}}
    elif page.tk.call("tk", "windowingsystem") == "x11":
        ways_down = {"<Button-5>": {}}
    else:
        ways_down = {"<MouseWheel>": {"delta": -120}}
    # The first picture, since the page cannot scroll down from its last ones.
    picture = next(window.widgets(ttk.Label, page))
    for sequence, details in ways_down.items():
        page.yview(picture)
        window.settle()
        before = page.yview()[0]
        picture.event_generate(sequence, **details)
        assert page.yview()[0] > before
