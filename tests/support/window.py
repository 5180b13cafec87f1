"""Operating the real window as a person would, by the text on its widgets."""

import tkinter as tk
from contextlib import suppress
from tkinter import ttk

from tests.support.command import wait_until
from tests.support.needs import need


class Driver:
    """Clicks, types and reads in an open window. Each action also lets the window redraw."""

    def __init__(self, window, sitting):
        self.window = window
        self.root = window.root
        self.sitting = sitting
        self.root.update()
        (self.root.focus_lastfor() or self.root).focus_force()
        self.settle()

    def settle(self):
        # The last click may have closed the window.
        with suppress(tk.TclError):
            for _ in range(3):
                self.root.update()

    def wait(self, condition):
        """Keep the window running until the condition is true."""

        def update_and_check():
            self.root.update()
            return condition()

        wait_until(update_and_check)

    def resize(self, width, height):
        need(self.root.winfo_screenwidth() >= width, f"the screen is under {width} px wide")
        self.root.geometry(f"{width}x{height}")
        self.wait(lambda: self.root.winfo_width() == width)
        # With no window manager, the focus goes when the window shrinks from under the pointer.
        (self.root.focus_lastfor() or self.root).focus_force()
        self.settle()

    def widgets(self, kind=tk.Widget, parent=None):
        """Yield the visible widgets of this kind, including those in dialogs."""
        for child in (parent or self.root).winfo_children():
            if isinstance(child, kind) and child.winfo_viewable():
                yield child
            yield from self.widgets(kind, child)

    def texts(self):
        labels = [
            str(widget["text"]) for widget in self.widgets(ttk.Label | ttk.Button | ttk.Radiobutton)
        ]
        rows = [
            " ".join(table.item(row, "values"))
            for table in self.widgets(ttk.Treeview)
            for row in table.get_children()
        ]
        return [*labels, *rows, *(page.get("1.0", "end-1c") for page in self.widgets(tk.Text))]

    def shows(self, words):
        return any(words in text for text in self.texts())

    def button(self, text):
        kinds = ttk.Button | ttk.Radiobutton | ttk.Checkbutton
        (button,) = (widget for widget in self.widgets(kinds) if str(widget["text"]) == text)
        return button

    def enabled(self, text):
        return not self.button(text).instate(["disabled"])

    def click(self, target):
        widget = self.button(target) if isinstance(target, str) else target
        for event in ("<Enter>", "<ButtonPress-1>", "<ButtonRelease-1>", "<Leave>"):
            with suppress(tk.TclError):
                widget.event_generate(event, x=5, y=5)
        self.settle()

    def press(self, *keys):
        for key in keys:
            (self.root.focus_get() or self.root).event_generate(f"<{key}>")
            if "-" not in key:
                (self.root.focus_get() or self.root).event_generate(f"<KeyRelease-{key}>")
            self.settle()

    def menus(self):
        """Map each menu's title to its widget, and to its items' indexes by their labels."""
        bar = self.root.nametowidget(self.root["menu"])
        menus = {}
        for position in range(bar.index("end") + 1):
            menu = self.root.nametowidget(bar.entrycget(position, "menu"))
            # As when a person opens it.
            menu.tk.eval(menu["postcommand"])
            indexes = {
                menu.entrycget(index, "label").removesuffix("…"): index
                for index in range(menu.index("end") + 1)
                if menu.type(index) != "separator"
            }
            menus[bar.entrycget(position, "label")] = menu, indexes
        return menus

    def pick(self, label):
        """Choose an item from the menu bar."""
        matches = [(menu, items[label]) for menu, items in self.menus().values() if label in items]
        ((menu, index),) = matches
        menu.invoke(index)
        self.settle()

    def ticked(self):
        """Return the labels of the menu items that have a tick."""
        labels = []
        for menu, items in self.menus().values():
            for label, index in items.items():
                if menu.type(index) != "checkbutton":
                    continue
                if str(self.root.getvar(menu.entrycget(index, "variable"))) == "1":
                    labels.append(label)
        return labels

    def change_over(self):
        self.press("F2")
        assert self.sitting.screen.passing_to is None

    def throw(self, label):
        """Select a gesture and press Play."""
        self.click(label)
        self.wait(lambda: self.enabled("Play"))
        self.click("Play")

    def styled(self, style):
        return [button for button in self.widgets(ttk.Button) if button["style"] == style]

    def lit_lamps(self):
        return [
            str(widget["text"])
            for widget in self.widgets(ttk.Label)
            if widget.instate(["selected"])
        ]

    def selected(self):
        return [
            str(widget["text"])
            for widget in self.widgets(ttk.Radiobutton)
            if widget.instate(["selected"])
        ]

    def close(self):
        if self.window:
            with suppress(tk.TclError):
                self.window.close()
        self.window = self.root = self.sitting = None
