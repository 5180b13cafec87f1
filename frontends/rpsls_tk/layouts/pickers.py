"""Picking a choice: from a few buttons, or from a long list with a filter."""

import math
import time
import tkinter as tk
from collections.abc import Callable, Sequence
from functools import partial
from tkinter.ttk import Frame

import ttkbootstrap as ttk

from rpsls.present import Cell, Choice, Presenter, Scene, svg
from rpsls.present.text import fold, without_accents
from rpsls_tk.field import Field
from rpsls_tk.right_to_left import for_display
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import TextPane, WidgetVar, enable

#: Keeps the place of a small picture, so that nothing moves when it appears.
BLANK = svg.document(24, 24, "")
_MAX_ROWS = 4
_ICON_SECONDS = 0.02
_MAX_TILES = 15
# The picker's width when the window is at its smallest.
_MIN_WIDTH = 600
_TYPING_PAUSE_SECONDS = 1.0


class ChoiceTiles(Frame):
    """A grid of buttons, one for each choice, of which at most one is selected."""

    def __init__(
        self, parent: tk.Misc, theme: Theme, scene: Scene, on_change: Callable[[], None]
    ) -> None:
        super().__init__(parent, takefocus=False)
        self.scene = scene
        #: The index of the selected choice, or -1 for none.
        self._position = WidgetVar(self, "-1")
        self._typed = ""
        self._typed_at = 0.0
        self._buttons: list[ttk.Radiobutton] = []
        px = theme.px
        columns = _columns(theme, scene)
        width = px(_MIN_WIDTH) // columns
        # One row of tiles has large pictures above the names. Several have small ones beside.
        is_one_row = columns >= len(scene.choices)
        side = min(px(64), width - px(28)) if is_one_row else px(26)
        style = theme.wrapping_style("Choice.Toolbutton", width - px(24 if is_one_row else 56))
        for position, choice in enumerate(scene.choices):
            button = ttk.Radiobutton(
                self,
                text=for_display(choice.label),
                value=position,
                variable=self._position,
                command=on_change,
                style=style,
                padding=px(8 if is_one_row else 1),
                compound="top" if is_one_row else "left",
            )
            theme.fit(button, choice.picture, side, side)
            row, column = divmod(position, columns)
            gap_left = px(8) if column > 0 else 0
            button.grid(row=row, column=column, sticky="nsew", padx=(gap_left, 0), pady=(0, px(5)))
            self._buttons.append(button)
        self.columnconfigure(tuple(range(columns)), weight=1, uniform="tile")
        for widget in (self, *self._buttons):
            for key, step in (("Left", -1), ("Right", 1), ("Up", -columns), ("Down", columns)):
                widget.bind(f"<{key}>", partial(self._step, step))

    @staticmethod
    def has_room(theme: Theme, scene: Scene) -> bool:
        count = len(scene.choices)
        return count <= _MAX_TILES and count <= _MAX_ROWS * _columns(theme, scene)

    @property
    def selected(self) -> Choice | None:
        position = int(self._position.get())
        return self.scene.choices[position] if position >= 0 else None

    @property
    def advice(self) -> str:
        return self.selected.help if self.selected else ""

    def clear(self) -> None:
        """Leave no trace of the last choice, not even the focus ring."""
        self._position.set("-1")
        self._typed = ""
        self.take_focus()

    def set_enabled(self, enabled: bool) -> None:
        for button, choice in zip(self._buttons, self.scene.choices, strict=True):
            enable(button, enabled and bool(choice.moves))

    def take_focus(self) -> None:
        self.focus_set()

    def select(self, choice: Choice) -> None:
        button = self._buttons[self.scene.choices.index(choice)]
        if button.instate(["!disabled"]):
            button.focus_set()
            button.invoke()

    def type_letter(self, letter: str) -> None:
        """Select by typing. Quick letters spell a name, and a repeated letter cycles."""
        now = time.monotonic()
        word = self._typed + letter
        if now - self._typed_at > _TYPING_PAUSE_SECONDS or not self.scene.fitting(word, "start"):
            word = letter
        self._typed = word
        self._typed_at = now
        matches = self.scene.fitting(word, "start")
        if word == letter and self.selected and self.selected in matches:
            self.select(matches[(matches.index(self.selected) + 1) % len(matches)])
        elif matches:
            self.select(matches[0])

    def _step(self, step: int, event: object) -> str:
        position = int(self._position.get())
        if choices := self.scene.choices:
            self.select(choices[(position + step) % len(choices) if position >= 0 else 0])
        # Tk's own handling of the arrow keys would move the selection a second time.
        return "break"


def _columns(theme: Theme, scene: Scene) -> int:
    """Return how many columns of tiles to use. A name may wrap between words, but not in one."""
    words = (word for choice in scene.choices for word in choice.label.split())
    longest_word = max(map(theme.fonts["Strong"].measure, words), default=0)
    count = max(len(scene.choices), 1)
    width = theme.px(_MIN_WIDTH)
    if count * (max(longest_word, theme.px(32)) + theme.px(28)) <= width:
        return count
    # Use at least two rows, and share the tiles evenly among them.
    columns_that_fit = width // (longest_word + theme.px(56))
    max_columns = max(min(columns_that_fit, count - 1), 1)
    rows = math.ceil(count / max_columns)
    return math.ceil(count / rows)


class ChoiceList(Frame):
    """A sorted list of choices with a filter, for when there are too many for buttons."""

    #: The selected choice's help has a pane of its own.
    advice = ""

    def __init__(
        self,
        parent: tk.Misc,
        theme: Theme,
        scene: Scene,
        presenter: Presenter,
        on_change: Callable[[], None],
    ) -> None:
        super().__init__(parent)
        self._theme = theme
        self.scene = scene
        self._presenter = presenter
        self._on_change = on_change
        self._listed: Sequence[Choice] = ()
        self.selected: Choice | None = None
        self._columns = 1
        gap = theme.px(8)
        self._icon_side = theme.px(20)
        self._pending_icons: list[tuple[str, str]] = []
        widest = max(theme.fonts["Body"].measure(choice.label) for choice in scene.choices)
        self._column_width = widest + self._icon_side + 2 * gap
        self._entry = Field(self, self._look_for)
        self._names = TextPane(self, theme, 20, 3)
        self._detail = TextPane(self, theme, 20, 2)
        self._names.text.configure(cursor="hand2", takefocus=False, wrap="none", spacing3=2, pady=4)
        self._names.text.tag_configure("picked", background="#6d5ae6", foreground="#ffffff")
        self._detail.text.configure(font=theme.fonts["Small"], pady=2, spacing3=0, takefocus=False)
        ttk.Label(self, text="Filter", style="BodyMuted.TLabel").grid(padx=(0, gap))
        self._entry.grid(row=0, column=1, sticky="ew")
        self._names.grid(columnspan=2, sticky="nsew", pady=gap // 2)
        self._detail.grid(columnspan=2, sticky="ew", pady=(0, gap))
        self.columnconfigure(1, weight=1)
        self.rowconfigure(1, weight=1)
        self._names.bind("<Configure>", lambda event: self._list_names())
        self._names.text.bind("<Button-1>", self._clicked)
        for key, across, down in (("Left", -1, 0), ("Right", 1, 0), ("Up", 0, -1), ("Down", 0, 1)):
            self._entry.bind(f"<{key}>", partial(self._step, across, down))
        self._apply_filter()

    def clear(self) -> None:
        """Leave no trace of the last choice, not even the scroll position."""
        self._look_for("")
        self.take_focus()

    def set_enabled(self, enabled: bool) -> None:
        self._entry.configure(state="normal" if enabled else "disabled")

    def take_focus(self) -> None:
        self._entry.focus_set()

    def select(self, choice: Choice) -> None:
        self._look_for(choice.label)

    def type_letter(self, letter: str) -> None:
        if self.focus_get() is not self._entry:
            self.take_focus()
            self._entry.insert("end", letter)

    def _look_for(self, text: str) -> None:
        self._entry.show(text)
        self._apply_filter()
        self._on_change()

    def _apply_filter(self) -> None:
        typed = self._entry.get().strip()
        if typed:
            choices = self.scene.fitting(typed)
        else:
            choices = sorted(
                self.scene.choices, key=lambda choice: without_accents(fold(choice.label))
            )
        self._listed = [choice for choice in choices if choice.moves]
        self.selected = self._listed[0] if typed and self._listed else None
        self._list_names()

    def _list_names(self) -> None:
        # The margin allows for the padding and the scroll bar.
        width = max(self._names.winfo_width() - self._theme.px(36), 1)
        self._columns = columns = max(width // self._column_width, 1)
        was_drawing = bool(self._pending_icons)
        self._pending_icons = []
        with self._names.editing() as text:
            text.configure(tabs=str(width // columns), tabstyle="wordprocessor")
            text.delete("1.0", "end")
            for position, choice in enumerate(self._listed):
                if position:
                    text.insert("end", "\t" if position % columns else "\n")
                # Tk cannot be trusted to draw an emoji as text, so it gets the choice's picture.
                icon = text.image_create("end", image=self._theme.image(BLANK, self._icon_side))
                text.insert("end", f" {for_display(choice.label)} ")
                # The icon and the name have their position as a tag.
                text.tag_add(str(position), icon, "end-1c")
                self._pending_icons.append((icon, choice.picture or BLANK))
            if not self._listed:
                text.insert("end", f'Nothing matches "{self._entry.get().strip()}".', "muted")
        self._highlight_selection()
        if not was_drawing:
            self._draw_icons()

    def _draw_icons(self) -> None:
        """Draw the icons a few at a time, since a hundred at once would freeze the window."""
        deadline = time.monotonic() + _ICON_SECONDS
        while self._pending_icons and self.winfo_exists():
            if time.monotonic() > deadline:
                self._theme.schedule(15, self._draw_icons)
                return
            icon, picture = self._pending_icons.pop(0)
            image = self._theme.image(picture, self._icon_side)
            self._names.text.image_configure(icon, image=image)

    def _highlight_selection(self) -> None:
        text = self._names.text
        text.tag_remove("picked", "1.0", "end")
        if choice := self.selected:
            text.tag_add("picked", *text.tag_ranges(str(self._listed.index(choice))))
            text.see("picked.first")
            self._detail.write_cells(
                [choice.help] if choice.help else self._presenter.look_up(choice.label)
            )
        else:
            self._detail.write_cells([Cell("Select one to see its rules.", tone="muted")])

    def _go_to(self, position: int) -> None:
        if self._listed and self._entry.instate(["!disabled"]):
            self.selected = self._listed[min(max(position, 0), len(self._listed) - 1)]
            self._highlight_selection()
            self._on_change()
        self.take_focus()

    def _step(self, across: int, down: int, event: object) -> str:
        # With one row, up and down have only that row to move in.
        step = across + down * (self._columns if len(self._listed) > self._columns else 1)
        self._go_to(self._listed.index(self.selected) + step if self.selected else 0)
        return "break"

    def _clicked(self, event: "tk.Event[tk.Text]") -> str:
        for tag in self._names.text.tag_names(f"@{event.x},{event.y}"):
            if tag.isdigit():
                self._go_to(int(tag))
        return "break"
