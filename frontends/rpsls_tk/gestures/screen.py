"""The form: two booths, the result, the choices and the score."""

import tkinter as tk
from collections.abc import Callable

import ttkbootstrap as ttk

from rpsls import Sitting
from rpsls.gestures.presenting import art as hands
from rpsls.gestures.presenting import rounds, tells
from rpsls.gestures.presenting.rules import is_large
from rpsls_tk.dialogs import Dialog
from rpsls_tk.gestures.booth import Booth
from rpsls_tk.gestures.combinations import Combinations
from rpsls_tk.gestures.finder import Finder
from rpsls_tk.gestures.own_keys import OwnKeys
from rpsls_tk.gestures.scoreboard import Scoreboard
from rpsls_tk.gestures.tells import Tells
from rpsls_tk.gestures.tiles import MOST_ROWS, Tiles, rows_needed
from rpsls_tk.screen import Screen
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import enable, wrapping


class GestureScreen(Screen):
    bot_delay_ms = 0

    def __init__(
        self, parent: tk.Misc, theme: Theme, sitting: Sitting, rematch: Callable[[], None]
    ) -> None:
        super().__init__(parent, theme, sitting, rematch)
        gap = theme.px(12)
        self._booths = [Booth(self, theme, name) for name in self.cast.names]
        self._result = wrapping(ttk.Label(self, anchor="center", justify="center"))
        too_many = is_large(self.match.game) or rows_needed(theme, self.match.game) > MOST_ROWS
        picker = Finder if too_many else Tiles
        self._picker = picker(self, theme, self.match.game, self.draw)
        self._own_keys = OwnKeys(self.match.game.gestures if self.two_people else ())
        controls = ttk.Frame(self)
        self._progress = wrapping(ttk.Label(controls, style="Strong.TLabel"))
        self._hint = wrapping(ttk.Label(controls, style="SmallMuted.TLabel"))
        self._rematch = ttk.Button(controls, text="Rematch", command=rematch, bootstyle="success")
        self._play = ttk.Button(
            controls, text="Play", style="Play.primary.TButton", command=self._play_selected
        )
        self._scoreboard = Scoreboard(self, theme, self.match.view(None), self.cast)

        self._booths[0].grid(row=0, column=0, sticky="nsew", padx=(0, gap // 2))
        self._booths[1].grid(row=0, column=1, sticky="nsew", padx=(gap // 2, 0))
        self._result.grid(row=1, columnspan=2, sticky="nsew")
        self._picker.grid(row=2, columnspan=2, sticky="nsew")
        controls.grid(row=3, columnspan=2, sticky="ew")
        self._scoreboard.grid(row=0, column=2, rowspan=4, sticky="nsew", padx=(gap, 0))
        self._progress.grid(row=0, column=0, sticky="sew")
        self._hint.grid(row=1, column=0, sticky="new")
        self._play.grid(row=0, column=2, rowspan=2, padx=(gap, 0))
        controls.columnconfigure(0, weight=1)
        self.columnconfigure((0, 1), weight=1, uniform="booth")
        self.rowconfigure(0, weight=1)
        self.rowconfigure(1, minsize=theme.px(56))

    @property
    def _mover(self) -> int | None:
        """The person who may choose now. The computer always goes first."""
        waiting = self.match.waiting
        return waiting[0] if waiting and set(waiting) <= set(self.sitting.people) else None

    def take_focus(self) -> None:
        self._picker.take_focus()

    def extra_pages(self) -> dict[str, Callable[[tk.Tk], Dialog]]:
        def show_tells(root: tk.Tk) -> Dialog:
            return Tells(root, self.theme, tells.sections(self.match, self.sitting.people))

        return {tells.TITLE: show_tells}

    def show_rules(self, root: tk.Tk) -> Dialog:
        return Combinations(root, self.theme, self.rules_title, self.match.game)

    def key_pressed(self, event: "tk.Event[tk.Misc]") -> None:
        if event.keysym in ("Return", "KP_Enter"):
            if event.widget.winfo_class() not in ("TButton", "TCombobox"):
                self._play.invoke()
        elif self._own_keys:
            choice = self._own_keys.pressed(event)
            if choice and choice.seat in self.match.waiting:
                self._picker.clear()
                self.submit(*choice)
        elif event.char.strip() and event.char.isprintable():
            self._picker.type_letter(event.char)

    def key_released(self, event: "tk.Event[tk.Misc]") -> None:
        self._own_keys.released(event)

    def draw(self) -> None:
        view, outcome = self.match.view(None), self.match.outcome
        selected = self._picker.selected
        choosing = selected or any(self.match.locked(seat) for seat in self.sitting.people)
        last = next(iter(rounds.recent_rounds(view, 1)), None)
        for seat in (0, 1):
            self._draw_booth(seat, None if choosing else last)
        self._draw_result(last)
        self._scoreboard.draw(view)
        self._progress.configure(text=rounds.progress_line(view, outcome, self.cast))
        self._hint.configure(text="" if outcome else self._advice())
        self._picker.set_enabled(not outcome)
        enable(self._play, selected is not None and self._mover is not None)
        if outcome:
            self._rematch.grid(row=0, column=1, rowspan=2, sticky="ns")

    def _advice(self) -> str:
        mover, names = self._mover, self.cast.names
        if not self.two_people or mover is None:
            return self._picker.hint
        in_turn = f"{names[mover]} selects and presses Play while {names[1 - mover]} looks away."
        if 1 - mover not in self.match.waiting:
            in_turn = f"{names[mover]} selects and presses Play."
        return (
            f"Press your own key, which shows nothing. Or {in_turn}" if self._own_keys else in_turn
        )

    def _draw_booth(self, seat: int, shown: rounds.Round | None) -> None:
        chosen = self.match.locked(seat) is not None
        lit = ["chosen"] * chosen
        own = self._picker.selected if seat in self.sitting.people else None
        if shown:
            gesture = shown.gestures[seat]
            drawing, caption = hands.picture(gesture, mirrored=seat == 0), rounds.caption(gesture)
            lit.append(shown.result(seat))
        elif chosen:
            drawing, caption = hands.hidden_picture(), rounds.HAS_CHOSEN
        elif own and not self.two_people:
            drawing, caption = hands.picture(own, mirrored=seat == 0), own.label
        else:
            drawing = hands.empty_picture(self.theme.colours.muted)
            caption = "Choose a gesture" if seat in self.sitting.people else "Thinking…"
            if self.two_people and not self._own_keys and seat != self._mover:
                caption = "Look away"
        self._booths[seat].draw(drawing, caption, lit, self._own_keys.legend(seat))

    def _draw_result(self, last: rounds.Round | None) -> None:
        if last is None:
            self._result.configure(text=rounds.INVITATION, style="ResultMuted.TLabel")
        else:
            tone = rounds.mood(last, self.cast).capitalize()
            line = rounds.result_line(last, self.cast)
            self._result.configure(text=line, style=f"Result{tone}.TLabel")

    def _play_selected(self) -> None:
        seat, gesture = self._mover, self._picker.selected
        if seat is not None and gesture is not None:
            self._picker.clear()
            self.submit(seat, gesture)
