"""The window among the monitors and pointing devices that people have."""

import pytest

tk = pytest.importorskip("tkinter")
ttk = pytest.importorskip("tkinter.ttk")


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


def test_scrolling_over_a_menu_changes_nothing(open_window):
    window = open_window()
    match, menus = window.sitting.match, list(window.widgets(ttk.Combobox))
    before = [menu.get() for menu in menus]
    for menu in menus:
        menu.event_generate("<MouseWheel>", delta=-120)
        menu.event_generate("<Button-5>")
        if tk.TkVersion >= 8.7:
            for _ in range(30):
                menu.event_generate("<TouchpadScroll>", delta=0xFFF0)
    window.settle()
    assert (window.sitting.match, [menu.get() for menu in menus]) == (match, before)
