"""The menu bar, and the shortcuts of its items."""

import tkinter as tk
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from rpsls_tk.right_to_left import for_display
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import WidgetVar


class Item(NamedTuple):
    """One entry in a menu."""

    label: str
    action: Callable[[], object]
    #: A letter, to go with Ctrl or Command, or a function key.
    key: str = ""
    #: Whether it has a tick. None is for an item that never does.
    is_ticked: bool | None = None
    is_enabled: bool = True
    #: Whether it is greyed, although it can still be chosen.
    is_muted: bool = False


#: None stands for a line between items. A function gives items that are slow to list, and is not
#: called until the menu opens.
Items = Sequence["Item | Callable[[], Items] | None"]


class MenuBar(tk.Menu):
    def __init__(self, root: tk.Tk, theme: Theme) -> None:
        super().__init__(root, tearoff=False, borderwidth=0)
        self._root_window = root
        self._theme = theme
        is_mac = root.tk.call("tk", "windowingsystem") == "aqua"
        self._modifier = "Command" if is_mac else "Control"
        self._modifier_label = "Cmd" if is_mac else "Ctrl"
        self._shortcuts: dict[str, Callable[[], object]] = {}
        root.configure(menu=self)

    def fill(self, menus: dict[str, Callable[[], Items]]) -> None:
        """Replace all the menus and their shortcuts. A menu with no items is left out.

        Each function is called again whenever its menu opens, so that the menu is never stale.
        """
        self.delete(0, "end")
        self._paint(self)
        # The old menus may be in the middle of running one of their own items.
        for old in self.winfo_children():
            self._root_window.after_idle(old.destroy)
        # Each key is bound only once, so a key that loses its item is made to do nothing.
        self._shortcuts = dict.fromkeys(self._shortcuts, lambda: None)
        for title, list_items in menus.items():
            menu = tk.Menu(self, tearoff=False)
            menu.configure(postcommand=partial(self._refill, menu, list_items))
            self._paint(menu)
            self._add_items(menu, [item for item in list_items() if not callable(item)])
            if menu.index("end") is not None:
                self.add_cascade(label=title, menu=menu, underline=0)

    def _refill(self, menu: tk.Menu, list_items: Callable[[], Items]) -> None:
        menu.delete(0, "end")
        self._add_items(menu, list_items())

    def _add_items(self, menu: tk.Menu, items: Items) -> None:
        for item in items:
            if item is None:
                menu.add_separator()
                continue
            if callable(item):
                self._add_items(menu, item())
                continue
            if item.is_ticked is None:
                menu.add_command()
            else:
                menu.add_checkbutton(variable=WidgetVar(menu, "1" if item.is_ticked else "0"))
            menu.entryconfigure(
                "end",
                label=for_display(item.label),
                command=item.action,
                accelerator=self._bind_shortcut(item),
                state="normal" if item.is_enabled else "disabled",
                foreground=self._theme.colours.muted if item.is_muted else "",
            )

    def _paint(self, menu: tk.Menu) -> None:
        """Give the menu the theme's colours. This has an effect only on X11."""
        colours = self._theme.colours
        menu.configure(
            background=colours.panel,
            foreground=colours.text,
            activebackground=colours.chosen,
            activeforeground=colours.text,
            selectcolor=colours.accent,
            activeborderwidth=0,
        )

    def _bind_shortcut(self, item: Item) -> str:
        """Bind the item's shortcut, and return the text that the menu shows for it."""
        if not item.key:
            return ""
        is_letter = len(item.key) == 1
        sequence = f"<{self._modifier}-{item.key}>" if is_letter else f"<{item.key}>"

        def run(event: object) -> str:
            self._shortcuts[sequence]()
            return "break"

        if sequence not in self._shortcuts:
            self._root_window.bind(sequence, run)
        self._shortcuts[sequence] = item.action
        return f"{self._modifier_label}+{item.key.upper()}" if is_letter else item.key
