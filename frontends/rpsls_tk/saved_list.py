"""A scrolling list of saved games, from which one or several can be selected."""

import tkinter as tk
from functools import partial
from typing import Any

from rpsls_tk.right_to_left import for_display
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import TextPane

_STATE_TONES = {"unfinished": "accent", "unreadable": "lose"}
_EMPTY_ROW = "\n\n"
_PAGE = 6


class SavedList(TextPane):
    """Gives each game two lines of text, which wrap where a Treeview would cut them short.

    A game's file is read when its row comes into sight. ``<<Selected>>`` is sent on each change of
    the selection.
    """

    def __init__(self, parent: tk.Misc, theme: Theme) -> None:
        super().__init__(parent, theme, 84, 19)
        self._games: list[Any] = []
        self._selection: set[int] = set()
        #: The row that the arrow keys move from.
        self._current = 0
        #: The other end of a range that is selected with Shift.
        self._anchor = 0
        text = self.text
        gap = theme.px(8)
        indent = theme.fonts["Body"].measure("00 May 00:00") + 4 * gap
        text.configure(cursor="arrow", tabs=str(indent), padx=0, pady=0, spacing3=0)
        text.tag_configure("row", lmargin1=gap, lmargin2=indent, rmargin=gap)
        text.tag_configure("top", spacing1=theme.px(6))
        text.tag_configure("bottom", spacing3=theme.px(6))
        self._bind_events()

    @property
    def selected(self) -> list[Any]:
        return [self._games[row] for row in sorted(self._selection)]

    def fill(self, games: list[Any]) -> None:
        """Show these games, and keep to the same place in the list."""
        top = self.text.index("@0,0")
        self._games = games
        self.text.configure(state="normal")
        self.text.replace("1.0", "end", (_EMPTY_ROW * len(games))[:-1], "row")
        self.text.configure(state="disabled")
        self.text.yview(top)
        self._select(min(self._selection, default=0))

    def _bind_events(self) -> None:
        text = self.text
        toggle = "Command" if self.tk.call("tk", "windowingsystem") == "aqua" else "Control"
        for held, action in (("", self._select), ("Shift-", self._extend)):
            text.bind(f"<{held}Button-1>", partial(self._clicked, action))
            steps = {"Up": -1, "Down": 1, "Prior": -_PAGE, "Next": _PAGE}
            for key, step in (steps | {"Home": -(10**9), "End": 10**9}).items():
                text.bind(f"<{held}{key}>", partial(self._pressed, action, step))
        text.bind(f"<{toggle}-Button-1>", partial(self._clicked, self._toggle))
        text.bind(f"<{toggle}-a>", lambda event: self._mark(set(range(len(self._games)))))
        # Dragging would select letters, as in any other text.
        for drag in ("<B1-Motion>", "<B1-Leave>", "<<SelectAll>>"):
            text.bind(drag, lambda event: "break")

    def _clicked(self, action: Any, event: "tk.Event[tk.Misc]") -> str:
        self.text.focus_set()
        action(self._row_at(event.y))
        return "break"

    def _pressed(self, action: Any, step: int, event: object) -> str:
        action(self._current + step)
        return "break"

    def _select(self, row: int) -> None:
        self._go_to(row)
        self._anchor = self._current
        self._mark({self._current} if self._games else set())

    def _extend(self, row: int) -> None:
        self._go_to(row)
        first, last = sorted((self._anchor, self._current))
        self._mark(set(range(first, last + 1)))

    def _toggle(self, row: int) -> None:
        self._current = self._anchor = row
        self._mark(self._selection ^ {row})

    def _go_to(self, row: int) -> None:
        self._current = row = max(min(row, len(self._games) - 1), 0)
        # Rows grow as they are drawn, which would push this one out of sight.
        self._draw(row - 2 * _PAGE, row)
        if self.text.winfo_ismapped():
            self.text.see(f"{2 * row + 2}.end")
            self.text.see(_start_of(row))

    def _mark(self, rows: set[int]) -> str:
        self._selection = rows
        self.text.tag_remove("selected", "1.0", "end")
        for row in rows:
            self.text.tag_add("selected", _start_of(row), _start_of(row + 1))
        self.event_generate("<<Selected>>")
        return "break"

    def _row_at(self, y: int) -> int:
        line = int(self.text.index(f"@0,{y}").partition(".")[0])
        return (line - 1) // 2

    def _draw(self, first: int, last: int) -> None:
        """Write any of these rows that are still empty."""
        text = self.text
        rows = range(max(first, 0), min(last + 1, len(self._games)))
        empty = [row for row in rows if text.get(_start_of(row)) == "\n"]
        # Changing the state makes Tk report the view again, and so call this again.
        if not empty:
            return
        text.configure(state="normal")
        for row in empty:
            saved = self._games[row]
            tags = ("row", "selected") if row in self._selection else ("row",)
            top, bottom = (*tags, "top"), (*tags, "bottom")
            tone = _STATE_TONES.get(saved.state, "muted")
            text.insert(_start_of(row), f"{saved.state.capitalize()}\t", (*top, tone))
            text.insert(f"{2 * row + 1}.end", for_display(saved.title), top)
            text.insert(f"{2 * row + 2}.0", f"{saved.when}\t", (*bottom, "muted"))
            text.insert(f"{2 * row + 2}.end", for_display(saved.standing), (*bottom, "muted"))
        text.configure(state="disabled")

    def _paint(self) -> None:
        super()._paint()
        self.text.tag_configure("selected", background=self._theme.colours.chosen)

    def _update_scroll_bar(self, first: float, last: float) -> None:
        super()._update_scroll_bar(first, last)
        self._draw(self._row_at(0), self._row_at(self.text.winfo_height()))


def _start_of(row: int) -> str:
    return f"{2 * row + 1}.0"
