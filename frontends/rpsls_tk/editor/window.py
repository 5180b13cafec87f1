"""The editor's window: the draft, its history, and saving it."""

import tkinter as tk
from collections.abc import Callable
from functools import partial, reduce
from pathlib import Path
from tkinter import filedialog, messagebox

import click
import ttkbootstrap as ttk

from rpsls import RpslsError, RulesetError
from rpsls.editing import Draft
from rpsls.present.text import capitalised
from rpsls_tk.dialogs import ask
from rpsls_tk.editor.emoji import EmojiDialog
from rpsls_tk.editor.fairness import Fairness
from rpsls_tk.editor.grid import Grid
from rpsls_tk.field import Field
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import Words, enable, outline_button

_WIDTH, _HEIGHT, _SIDE_WIDTH = 1120, 660, 264
_TASKBAR_HEIGHT = 90
_PICTURES = [("Pictures", "*.jpg *.jpeg *.png *.JPG *.JPEG *.PNG"), ("All files", "*")]
_HELP = (
    "Click a square to reverse it, right-click for a tie, or double-click to word it. "
    "Keys: arrows, Space, T, Enter."
)


class Editor(ttk.Toplevel):
    """Edits one game. ``play`` is given its file when the user presses Save and play."""

    def __init__(
        self, parent: tk.Tk, theme: Theme, draft: Draft, play: Callable[[Path], None]
    ) -> None:
        super().__init__(master=parent, title="Edit game" if draft.names else "New game")
        self.withdraw()
        self._theme = theme
        self._play = play
        self._draft = self._saved = draft
        self._earlier: list[Draft] = []
        #: Which text the last edit was typed in, so that one Undo takes back the whole of it.
        self._typing_in: object = None

        px = theme.px
        page = ttk.Frame(self, padding=px(12))
        page.pack(fill="both", expand=True)
        page.columnconfigure(0, weight=1)
        page.columnconfigure(1, minsize=px(_SIDE_WIDTH))
        page.rowconfigure(2, weight=1)
        self._build_top(page).grid(row=0, columnspan=2, sticky="ew", pady=(0, px(10)))
        buttons = {"Picture": self._choose_picture, "Emoji": self._choose_emoji, "✕": self._remove}
        on_square = {
            "<Button-1>": self._reverse,
            "<space>": self._reverse,
            "<<ContextMenu>>": self._tie,
            "<t>": self._tie,
            "<T>": self._tie,
            "<Double-Button-1>": self._double_click,
            "<Triple-Button-1>": self._edit_wording,
            "<Return>": self._edit_wording,
        }
        self._grid = Grid(page, theme, self._rename, buttons, on_square)
        self._grid.grid(row=1, rowspan=2, column=0, sticky="nsew", padx=(0, px(12)))
        self._build_rule(page).grid(row=1, column=1, sticky="ew", pady=(0, px(16)))
        self._fairness = Fairness(page, theme, self._change)
        self._fairness.grid(row=2, column=1, sticky="nsew")
        self._build_bottom(page).grid(row=3, columnspan=2, sticky="ew", pady=(px(10), 0))
        self._bind_events()
        self._show()
        width = min(px(_WIDTH), self.winfo_screenwidth())
        height = min(px(_HEIGHT), self.winfo_screenheight() - px(_TASKBAR_HEIGHT))
        self.minsize(*parent.minsize())
        self.geometry(f"{width}x{height}")
        self.deiconify()
        self._title.focus_force()

    def close(self) -> bool:
        """Close, after asking about any unsaved work. Return False if the user chose to stay."""
        if self._is_unsaved():
            self.deiconify()
            self.lift()
            question = "Save this game before closing it?"
            answer = messagebox.askyesnocancel("rpsls", question, parent=self, icon="warning")
            if answer is None or (answer and not self._save()):
                return False
        self.destroy()
        return True

    def _build_top(self, page: ttk.Frame) -> ttk.Frame:
        top = ttk.Frame(page)
        gap = self._theme.px(8)
        self._title = Field(top, lambda text: self._change(self._draft.with_title(text), "title"))
        self._new_name = ttk.Entry(top, width=1, exportselection=False)
        ttk.Label(top, text="Title", style="Strong.TLabel").pack(side="left")
        self._title.pack(side="left", fill="x", expand=True, padx=(gap, 3 * gap))
        ttk.Label(top, text="Add a gesture", style="Strong.TLabel").pack(side="left")
        self._new_name.pack(side="left", fill="x", expand=True, padx=gap)
        outline_button(top, "Add", self._add).pack(side="left")
        return top

    def _build_rule(self, page: ttk.Frame) -> ttk.Frame:
        rule = ttk.Frame(page)
        gap = self._theme.px(6)
        self._pair = Words(rule, "Strong")
        self._pair.pack(fill="x")
        self._says = Field(rule, self._word)
        self._says.pack(fill="x", pady=gap)
        ttk.Label(rule, text="Points", style="Body.TLabel").pack(side="left")
        self._points = Field(rule, self._score, width=4)
        self._points.pack(side="left", padx=gap)
        self._tie_button = outline_button(rule, "Make it a tie", self._tie)
        self._tie_button.pack(side="right")
        return rule

    def _build_bottom(self, page: ttk.Frame) -> ttk.Frame:
        bottom = ttk.Frame(page)
        help_line = Words(bottom, "SmallMuted", text=_HELP)
        help_line.pack(side="left", fill="x", expand=True)
        self._undo_button = outline_button(bottom, "Undo", self._undo)
        for button in (
            self._undo_button,
            outline_button(bottom, "Show files", self._show_files),
            outline_button(bottom, "Close", self.close),
            ttk.Button(
                bottom, text="Save and play", command=self._save_and_play, bootstyle="primary"
            ),
        ):
            button.pack(side="left", padx=(self._theme.px(8), 0))
        return bottom

    def _bind_events(self) -> None:
        self.protocol("WM_DELETE_WINDOW", self.close)
        held = "Command" if self.tk.call("tk", "windowingsystem") == "aqua" else "Control"
        bindings: list[tuple[tk.Misc, str, Callable[[], object]]] = [
            (self, "<Escape>", self.close),
            (self, f"<{held}-z>", self._undo),
            (self, f"<{held}-s>", self._save_and_play),
            (self, f"<{held}-f>", self._fairness.button.invoke),
            (self._title, "<Return>", self._new_name.focus_set),
            (self._new_name, "<Return>", self._add),
            (self._says, "<Return>", self._grid.take_focus),
            (self._points, "<Return>", self._grid.take_focus),
            (self._grid, "<<Selected>>", self._show_rule),
        ]
        for widget, sequence, action in bindings:
            widget.bind(sequence, self.register(action))

    # Changing the draft

    def _change(self, draft: Draft, typing_in: object = None) -> None:
        if typing_in is None or typing_in != self._typing_in:
            self._earlier.append(self._draft)
        self._draft = draft
        self._typing_in = typing_in
        self._show()

    def _undo(self) -> None:
        if self._earlier:
            self._draft = self._earlier.pop()
            self._typing_in = None
            self._show()

    def _show(self) -> None:
        self._title.show(self._draft.title)
        self._grid.show(self._draft)
        self._fairness.follow(self._draft)
        enable(self._undo_button, bool(self._earlier))
        self._show_rule()

    def _show_rule(self) -> None:
        pair = self._grid.selected
        rule = pair and self._draft.rule(*pair)
        names = " against ".join(self._draft.names[position] for position in pair or ())
        self._pair.say(capitalised(names) or "Rule")
        # A box that has been emptied must not fill up again under the user's fingers.
        if self._typing_in != (self._says, pair):
            self._says.show(rule.says if rule else "")
        if self._typing_in != (self._points, pair):
            self._points.show(rule.points if rule else "")
        for widget in (self._says, self._points, self._tie_button):
            widget.state(["!disabled" if rule and rule.winner is not None else "disabled"])

    def _add(self) -> bool:
        """Add the gestures that have been typed, and return whether there was room for them."""
        names = [name.strip() for name in self._new_name.get().split(",") if name.strip()]
        try:
            if names:
                self._change(reduce(Draft.with_gesture, names, self._draft))
        except RpslsError as error:
            self._complain(error)
            return False
        self._new_name.delete(0, "end")
        self._new_name.focus_set()
        return True

    def _remove(self, position: int) -> None:
        self._change(self._draft.without_gesture(position))

    def _rename(self, position: int, name: str) -> None:
        self._change(self._draft.with_name(position, name), typing_in=position)

    def _choose_emoji(self, position: int) -> None:
        def choose(emoji: str | None) -> None:
            self._change(self._draft.with_emoji(position, emoji))

        EmojiDialog(self, self._theme, self._draft.names[position], choose)

    def _choose_picture(self, position: int) -> None:
        if path := filedialog.askopenfilename(
            parent=self,
            title=f"Choose a picture for {self._draft.names[position]}",
            filetypes=_PICTURES,
        ):
            try:
                self._change(self._draft.with_picture(position, path))
            except RpslsError as error:
                self._complain(error)

    def _winner_and_loser(self) -> tuple[int, int]:
        """Return the selected pair. If it ties, the column comes first."""
        row, column = self._grid.selected or (1, 0)
        return (row, column) if self._draft.rule(row, column).winner == row else (column, row)

    def _reverse(self) -> None:
        winner, loser = self._winner_and_loser()
        self._change(self._draft.with_win(loser, winner))

    def _tie(self) -> None:
        self._change(self._draft.with_tie(*self._winner_and_loser()))

    def _double_click(self) -> None:
        # Its first click has reversed the pair.
        self._undo()
        self._edit_wording()

    def _edit_wording(self) -> None:
        self._says.take_focus()

    def _word(self, text: str) -> None:
        draft = self._draft.with_wording(*self._winner_and_loser(), text)
        self._change(draft, typing_in=(self._says, self._grid.selected))

    def _score(self, text: str) -> None:
        draft = self._draft.with_points(*self._winner_and_loser(), text)
        self._change(draft, typing_in=(self._points, self._grid.selected))

    # Saving

    def _is_unsaved(self) -> bool:
        return self._draft != self._saved or bool(self._new_name.get().strip())

    def _save(self) -> bool:
        """Save the game, or else show why it was not saved and return False."""
        try:
            if self._add() and (saved := self._draft.save(partial(ask, self))):
                self._draft = self._saved = saved
                self._earlier.clear()
                self._typing_in = None
                return True
        except RpslsError as error:
            self._complain(error, "The game was not saved.")
        return False

    def _save_and_play(self) -> None:
        if self._save():
            self.destroy()
            self._play(self._draft.files[0])

    def _show_files(self) -> None:
        # Even with no changes, saving swaps any photo that the file names for its small copy.
        question = "The game must be saved first. Save it now?"
        is_saved = self._draft.files and not self._is_unsaved()
        if (is_saved or ask(self, question)) and self._save():
            self._show()
            files = self._draft.files
            names = " and ".join(file.name for file in files)
            advice = f"To give this game to a friend, send {names} from {files[0].parent}"
            self._fairness.tell([advice], "accent")
            click.launch(str(files[0]), locate=True)

    def _complain(self, error: RpslsError, *first: str) -> None:
        # The report shows the draft's own mistakes already.
        causes = [] if isinstance(error, RulesetError) else [str(error)]
        self._fairness.tell([*first, *causes], "lose")
        self.bell()
