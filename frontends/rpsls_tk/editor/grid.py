"""The gestures, one to a row, beside the grid of who beats whom."""

import tkinter as tk
from collections.abc import Callable, Mapping
from functools import partial
from itertools import permutations

import ttkbootstrap as ttk

from rpsls.editing import Draft
from rpsls_tk.field import Field
from rpsls_tk.right_to_left import for_display
from rpsls_tk.sheet import Sheet
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import outline_button, scroll_with_wheel

_MIN_HEIGHT, _MAX_HEIGHT, _MAX_WIDTH = 27, 68, 84
#: A square of this width has room for a word.
_WORDY_WIDTH = 52
#: About the width of a row's name and buttons.
_ROW_WIDTH = 215
#: The squares come after each row's picture, name and buttons.
_FIRST_COLUMN = 5
_START = "Type a title above, and then each gesture, such as cat.\nThree or five make a good game."
_ARROWS = {"<Up>": (-1, 0), "<Down>": (1, 0), "<Left>": (0, -1), "<Right>": (0, 1)}


class Grid(Sheet):
    """Draws a draft, and sends ``<<Selected>>`` when another pair is selected.

    Args:
        rename: Called with a gesture's position and its new name.
        buttons: Each row's three buttons, by their text. They are called with its position.
        on_square: What each click or key does to the selected pair.
    """

    def __init__(
        self,
        parent: tk.Misc,
        theme: Theme,
        rename: Callable[[int, str], None],
        buttons: Mapping[str, Callable[[int], None]],
        on_square: Mapping[str, Callable[[], None]],
    ) -> None:
        super().__init__(parent, theme)
        self._rename = rename
        self._buttons = buttons
        #: The positions of the selected row and column, or None if there is no pair yet.
        self.selected: tuple[int, int] | None = None
        self.squares: dict[tuple[int, int], tk.Label] = {}
        #: Each gesture's name, its picture beside that, and its picture above its column.
        self._gestures: list[tuple[Field, ttk.Label, ttk.Label]] = []
        self._start = ttk.Label(
            self, text=_START, style="PanelStrongMuted.TLabel", justify="center"
        )
        self.text.configure(padx=theme.px(4), pady=theme.px(4))
        self.frame.grid_propagate(False)
        moves: dict[str, Callable[[], None]] = {
            key: partial(self._move, *step) for key, step in _ARROWS.items()
        }
        for sequence, action in {**on_square, **moves}.items():
            self.frame.bind(sequence, partial(self._act, action))
        for sequence in ("<Configure>", "<<ThemeChanged>>"):
            self.text.bind(sequence, lambda event: self._draw())

    def show(self, draft: Draft) -> None:
        self._draft = draft
        if len(draft.names) != len(self._gestures):
            self._build(len(draft.names))
        if draft.names:
            self._start.place_forget()
        else:
            self._start.place(relx=0.5, rely=0.3, anchor="center")
        self._draw()

    def take_focus(self) -> None:
        if self.selected:
            self.squares[self.selected].focus_set()

    def _select(self, pair: tuple[int, int]) -> None:
        self.selected = pair
        self.take_focus()
        self._draw()
        self.event_generate("<<Selected>>")

    def _act(self, action: Callable[[], None], event: "tk.Event[tk.Misc]") -> None:
        for pair, square in self.squares.items():
            if square is event.widget:
                self._select(pair)
                action()

    def _move(self, down: int, right: int) -> None:
        assert self.selected
        row, column = self.selected
        count = len(self._gestures)
        # A gesture has no square against itself, so that place is stepped over.
        steps = (((row + down * far) % count, (column + right * far) % count) for far in (1, 2))
        self._select(next(pair for pair in steps if pair in self.squares))

    def _build(self, count: int) -> None:
        frame = self.frame
        for old in frame.winfo_children():
            old.destroy()
        frame.rowconfigure(tuple(range(len(self._gestures) + 1)), weight=0, uniform="")
        frame.columnconfigure(
            tuple(range(_FIRST_COLUMN + len(self._gestures))), weight=0, uniform=""
        )
        self._gestures = [*map(self._build_gesture, range(count))]
        self.squares = {pair: self._build_square(*pair) for pair in permutations(range(count), 2)}
        self.selected = next(iter(self.squares), None)
        scroll_with_wheel(self.text, frame)

    def _build_gesture(self, position: int) -> tuple[Field, ttk.Label, ttk.Label]:
        frame = self.frame
        picture = ttk.Label(frame, style="PanelSmall.TLabel")
        name = Field(frame, partial(self._rename, position), width=9)
        row: list[tk.Widget] = [picture, name]
        for text, action in self._buttons.items():
            row.append(button := outline_button(frame, text, partial(action, position)))
            button.configure(width=0, padding=self._theme.px(2))
        for column, widget in enumerate(row):
            widget.grid(row=1 + position, column=column, padx=(0, 8 if widget is row[-1] else 2))
        # Inside a text, a label would get the default font and not its style's.
        heading = ttk.Label(frame, style="PanelSmall.TLabel", font="", anchor="center", width=1)
        heading.grid(row=0, column=_FIRST_COLUMN + position, sticky="nsew")
        frame.rowconfigure((0, 1 + position), weight=1, uniform="all")
        frame.columnconfigure(_FIRST_COLUMN + position, weight=1, uniform="all")
        return name, picture, heading

    def _build_square(self, row: int, column: int) -> tk.Label:
        square = tk.Label(self.frame, font=self._theme.fonts["Body"], width=1, padx=0, border=0)
        square.grid(
            row=1 + row, column=_FIRST_COLUMN + column, sticky="nsew", padx=(0, 1), pady=(0, 1)
        )
        # All the squares share the frame's bindings.
        square.bindtags((str(self.frame), str(self.winfo_toplevel()), "all"))
        return square

    def _draw(self) -> None:
        theme = self._theme
        px = theme.px
        draft = self._draft
        count = max(len(draft.names), 1)
        height = (self.text.winfo_height() - px(10)) // (count + 1)
        height = min(max(height, px(_MIN_HEIGHT)), px(_MAX_HEIGHT))
        left = height + px(_ROW_WIDTH)
        width = min(max((self.text.winfo_width() - px(10) - left) // count, 8), px(_MAX_WIDTH))
        self.frame.configure(width=left + width * count, height=height * (count + 1))
        has_words = width >= px(_WORDY_WIDTH)
        for (field, picture, heading), name, drawing in zip(
            self._gestures, draft.names, draft.pictures, strict=True
        ):
            field.show(name)
            theme.show(picture, drawing, height - px(4))
            heading.configure(text=for_display(name), compound="top" if has_words else "image")
            theme.show(heading, drawing, min(width, height) - px(22 if has_words else 4))
        for pair in self.squares:
            self._draw_square(pair, has_words)

    def _draw_square(self, pair: tuple[int, int], has_words: bool) -> None:
        colours = self._theme.colours
        rule = self._draft.rule(*pair)
        points = rule.points.strip()[:4]
        if rule.winner is None:
            word, sign, fill, ink = "ties", "=", colours.edge, colours.text
        elif rule.winner == pair[1]:
            word, sign, fill, ink = "loses", "×", colours.page, colours.lose
        elif points in ("", "1"):
            word, sign, fill, ink = "beats", "✓", colours.win, colours.panel
        else:
            word, sign, fill, ink = f"+{points}", points, colours.win, colours.panel
        is_selected = pair == self.selected
        self.squares[pair].configure(
            text=word if has_words else sign,
            background=fill,
            foreground=ink,
            takefocus=is_selected,
            highlightthickness=self._theme.px(3),
            highlightbackground=colours.accent if is_selected else fill,
            highlightcolor=colours.text,
        )
