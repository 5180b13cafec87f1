"""The gestures, one to a row, beside the grid of who beats whom."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from tkinter.ttk import Frame
from typing import NamedTuple

import ttkbootstrap as ttk

from rpsls.editing import Draft
from rpsls.present import svg
from rpsls_tk.editor.field import Field
from rpsls_tk.right_to_left import for_display
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import outline_button, scroll_with_wheel

_MIN_CELL, _MAX_CELL_WIDTH, _MAX_CELL_HEIGHT = 22, 84, 68
_MIN_CELL_HEIGHT = 27
#: A cell of this width has room for a word.
_WORDY_CELL = 52
#: The width of a row's name and buttons, when the buttons have words and when they have icons.
_WIDE_ROW, _NARROW_ROW = 285, 190
_ICONS = {
    "Picture": "M2 3H22V21H2ZM2 18L9 11L15 17L18 14L22 18M16 8H17",
    "Emoji": "M12 2A10 10 0 1 0 12.01 2M8 15Q12 19 16 15M8.5 9V10M15.5 9V10",
    "Remove": "M3 6H21M9 6V3H15V6M5 6L7 22H17L19 6M10 10V18M14 10V18",
}
_START = "Add a gesture above, such as cat, and press Enter.\nThree or five make a good game."
_ARROWS = {"Up": (-1, 0), "Down": (1, 0), "Left": (0, -1), "Right": (0, 1)}


class RowActions(NamedTuple):
    """What can be done to a gesture. Each takes its position first."""

    rename: Callable[[int, str], None]
    choose_picture: Callable[[int], None]
    choose_emoji: Callable[[int], None]
    remove: Callable[[int], None]


class _Row(Frame):
    """One gesture's name and buttons."""

    def __init__(self, parent: tk.Misc, theme: Theme, position: int, actions: RowActions) -> None:
        super().__init__(parent, style="Panel.TFrame")
        self._theme = theme
        self._look: tuple[bool, bool] | None = None
        self.name = Field(self, partial(actions.rename, position))
        self.name.grid(row=0, column=0, sticky="ew")
        self.columnconfigure(0, weight=1)
        self.rowconfigure(0, weight=1)
        self.grid_propagate(False)
        self._buttons = [
            outline_button(self, text, partial(action, position))
            for text, action in zip(_ICONS, actions[1:], strict=True)
        ]
        for column, button in enumerate(self._buttons, 1):
            button.grid(row=0, column=column, padx=(theme.px(2), 0))

    def draw(self, name: str, has_words: bool) -> None:
        theme = self._theme
        self.name.show(name)
        if self._look == (has_words, theme.dark):
            return
        self._look = has_words, theme.dark
        for button, (text, path) in zip(self._buttons, _ICONS.items(), strict=True):
            line = (
                f'<path d="{path}" fill="none" stroke="{theme.colours.accent}" stroke-width="2"/>'
            )
            theme.show(button, svg.document(24, 24, line), theme.px(16))
            is_word = has_words and text != "Remove"
            padding = theme.px(4 if has_words else 1)
            button.configure(compound="text" if is_word else "image", width=0, padding=padding)


class Grid(Frame):
    """Draws a draft, and keeps track of the selected pair. It changes nothing itself.

    It sends ``<<Selected>>`` when the selection moves, and asks for that pair to be changed with
    ``<<Reverse>>``, ``<<Tie>>`` and ``<<Word>>``. A double click's ``<<TakeBack>>`` asks for its
    first click to be undone.
    """

    def __init__(self, parent: tk.Misc, theme: Theme, draft: Draft, actions: RowActions) -> None:
        super().__init__(parent, style="Panel.TFrame", padding=theme.px(6))
        self._theme = theme
        self._draft = draft
        self._actions = actions
        self._rows: list[_Row] = []
        self._selected = (1, 0)
        self._left = self._top = 0
        self._width = self._height = 1
        self.canvas = canvas = tk.Canvas(self, highlightthickness=0, takefocus=True)
        canvas.configure(width=1, height=1, xscrollincrement=1, yscrollincrement=1)
        canvas.grid(row=0, column=0, sticky="nsew")
        self._x_bar = ttk.Scrollbar(self, orient="horizontal", command=canvas.xview)
        self._y_bar = ttk.Scrollbar(self, command=canvas.yview)
        self._x_bar.grid(row=1, column=0, sticky="ew")
        self._y_bar.grid(row=0, column=1, sticky="ns")
        canvas.configure(xscrollcommand=self._x_bar.set, yscrollcommand=self._y_bar.set)
        self.rowconfigure(0, weight=1)
        self.columnconfigure(0, weight=1)
        self._bind_events()

    @property
    def selected(self) -> tuple[int, int] | None:
        """The positions of the selected row and column, or None if there is no pair yet."""
        count = len(self._rows)
        if count < 2:
            return None
        return self._selected if max(self._selected) < count else (1, 0)

    def show(self, draft: Draft) -> None:
        self._draft = draft
        count = len(draft.names)
        while len(self._rows) > count:
            self._rows.pop().destroy()
        while len(self._rows) < count:
            self._add_row()
        self._draw()

    def select(self, row: int, column: int) -> None:
        self._selected = row, column
        self._draw()
        self._scroll_to(*self.box(row, column))
        self.event_generate("<<Selected>>")

    def box(self, row: int, column: int) -> tuple[int, int, int, int]:
        """Return a cell's left, top, right and bottom on the canvas."""
        x, y = self._left + column * self._width, self._top + row * self._height
        return x, y, x + self._width, y + self._height

    def _add_row(self) -> None:
        position = len(self._rows)
        row = _Row(self.canvas, self._theme, position, self._actions)
        self._rows.append(row)
        scroll_with_wheel(self.canvas, row)
        self.canvas.create_window(0, 0, window=row, anchor="w", tags=f"row{position}")
        for key, step in (("Up", -1), ("Down", 1), ("Return", 1)):
            row.name.bind(f"<{key}>", partial(self._focus_name, position + step))
        row.name.bind("<FocusIn>", lambda event: self._scroll_to(*self.box(position, -1)))

    def _focus_name(self, position: int, event: object) -> None:
        self._rows[position % len(self._rows)].name.take_focus()

    def _bind_events(self) -> None:
        canvas = self.canvas
        scroll_with_wheel(canvas, canvas)
        for sequence in ("<Configure>", "<FocusIn>", "<FocusOut>"):
            canvas.bind(sequence, lambda event: self._draw())
        self.bind("<<ThemeChanged>>", lambda event: self._draw())
        for sequence, requests in {
            "<Button-1>": ["<<Reverse>>"],
            "<<ContextMenu>>": ["<<Tie>>"],
            "<Shift-Button-1>": ["<<Tie>>"],
            "<Double-Button-1>": ["<<TakeBack>>", "<<Word>>"],
            "<Triple-Button-1>": ["<<Word>>"],
        }.items():
            canvas.bind(sequence, partial(self._clicked, requests))
        for key, request in {"space": "Reverse", "t": "Tie", "T": "Tie", "Return": "Word"}.items():
            canvas.bind(f"<{key}>", partial(self._ask_for, f"<<{request}>>"))
        for key, step in _ARROWS.items():
            canvas.bind(f"<{key}>", partial(self._move, step))

    def _clicked(self, requests: list[str], event: "tk.Event[tk.Misc]") -> None:
        row = int((self.canvas.canvasy(event.y) - self._top) // self._height)
        column = int((self.canvas.canvasx(event.x) - self._left) // self._width)
        if row != column and {row, column} <= set(range(len(self._rows))):
            self.canvas.focus_set()
            self.select(row, column)
            for request in requests:
                self._ask_for(request)

    def _ask_for(self, request: str, event: object = None) -> None:
        if self.selected:
            self.event_generate(request)

    def _move(self, step: tuple[int, int], event: object) -> None:
        if not self.selected:
            return
        row, column = self.selected
        for _ in range(2):
            row, column = (row + step[0]) % len(self._rows), (column + step[1]) % len(self._rows)
            if row != column:
                break
        self.select(row, column)

    def _scroll_to(self, left: int, top: int, right: int, bottom: int) -> None:
        canvas = self.canvas
        x, y = canvas.canvasx(0), canvas.canvasy(0)
        for scroll, before, beyond in (
            (canvas.xview_scroll, left - x, right - x - canvas.winfo_width()),
            (canvas.yview_scroll, top - y, bottom - y - canvas.winfo_height()),
        ):
            scroll(int(min(before, 0) or max(beyond, 0)), "units")

    def _draw(self) -> None:
        canvas = self.canvas
        theme = self._theme
        canvas.delete("drawn")
        canvas.configure(background=theme.colours.panel)
        has_words = self._lay_out()
        if not self._rows:
            x, y = canvas.winfo_width() / 2, canvas.winfo_height() / 3
            advice = _START
            self._write(x, y, advice, theme.colours.muted, "Strong")
        for position in range(len(self._rows)):
            self._draw_gesture(position, has_words)
            for column in range(len(self._rows)):
                if column != position:
                    self._draw_cell(position, column)
        if self.selected:
            has_focus = str(self.tk.call("focus")) == str(canvas)
            outline = theme.colours.text if has_focus else theme.colours.accent
            box = self.box(*self.selected)
            canvas.create_rectangle(box, outline=outline, width=theme.px(3), tags="drawn")

    def _lay_out(self) -> bool:
        """Size the cells to the window, and return whether there is room for words."""
        px = self._theme.px
        count = max(len(self._rows), 1)
        # The scroll bars are left out of the sums, or showing one could change the need for it.
        width, height = self.winfo_width() - px(16), self.winfo_height() - px(16)
        self._height = min(max(height // (count + 1), px(_MIN_CELL_HEIGHT)), px(_MAX_CELL_HEIGHT))
        has_words = width >= self._height + px(_WIDE_ROW + count * _WORDY_CELL)
        self._left = self._height + px(_WIDE_ROW if has_words else _NARROW_ROW)
        self._width = min(max((width - self._left) // count, px(_MIN_CELL)), px(_MAX_CELL_WIDTH))
        self._top = self._height
        _, _, right, bottom = self.box(count - 1, count - 1)
        self.canvas.configure(
            scrollregion=(0, 0, max(right + 2, width + 4), max(bottom + 2, height + 4))
        )
        for bar, is_needed in ((self._x_bar, right > width), (self._y_bar, bottom > height)):
            if is_needed:
                bar.grid()
            else:
                bar.grid_remove()
        return has_words

    def _draw_gesture(self, position: int, has_words: bool) -> None:
        """Draw a gesture at the start of its row, and at the top of its column."""
        canvas = self.canvas
        theme = self._theme
        gap = theme.px(4)
        name, picture = self._draft.names[position], self._draft.pictures[position]
        left, top, right, bottom = self.box(position, position)
        x, y = (left + right) / 2, (top + bottom) / 2
        image = theme.image(picture, self._height - gap)
        canvas.create_image(0, y, image=image, anchor="w", tags="drawn")
        self._rows[position].draw(name, has_words)
        canvas.coords(f"row{position}", self._height, y)
        canvas.itemconfigure(
            f"row{position}", width=self._left - self._height - 2 * gap, height=self._height - 1
        )
        font = theme.fonts["Small"]
        room = self._top - gap
        if self._width >= theme.px(_WORDY_CELL) and room >= theme.px(40):
            room -= font.metrics("linespace")
            while font.measure(name) > self._width - gap:
                name = f"{name[:-2]}…"
            self._write(x, (room + self._top) / 2, name, theme.colours.text, "Small")
        image = theme.image(picture, min(room, self._width - 2))
        canvas.create_image(x, room / 2 + 1, image=image, tags="drawn")

    def _draw_cell(self, row: int, column: int) -> None:
        colours = self._theme.colours
        rule = self._draft.rule(row, column)
        points = rule.points.strip()[:4]
        if rule.winner is None:
            word, sign, fill, ink = "ties", "=", colours.edge, colours.text
        elif rule.winner == column:
            word, sign, fill, ink = "loses", "×", colours.page, colours.lose
        elif points in ("", "1"):
            word, sign, fill, ink = "beats", "✓", colours.win, colours.panel
        else:
            word, sign, fill, ink = f"+{points}", points, colours.win, colours.panel
        left, top, right, bottom = self.box(row, column)
        self.canvas.create_rectangle(
            left + 1, top + 1, right - 1, bottom - 1, fill=fill, width=0, tags="drawn"
        )
        text = word if self._width >= self._theme.px(_WORDY_CELL) else sign
        self._write((left + right) / 2, (top + bottom) / 2, text, ink, "Body")

    def _write(self, x: float, y: float, text: str, colour: str, font: str) -> None:
        self.canvas.create_text(
            x,
            y,
            text=for_display(text),
            fill=colour,
            font=self._theme.fonts[font],
            justify="center",
            tags="drawn",
        )
