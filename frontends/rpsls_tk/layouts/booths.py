"""The booths layout: both players choose at once, and then their choices are revealed."""

import tkinter as tk
from tkinter.ttk import Frame, Label

import ttkbootstrap as ttk

from rpsls.present import Cell, Choice, Line, Move, Panel, lamp
from rpsls_tk.layouts.ending import Ending
from rpsls_tk.layouts.layout import Layout
from rpsls_tk.layouts.pickers import BLANK, ChoiceList, ChoiceTiles
from rpsls_tk.layouts.player_keys import PlayerKeys
from rpsls_tk.layouts.scoreboard import RESULTS, Scoreboard
from rpsls_tk.motion import animate
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import ActionButtons, Words, enable

_HOW_TO_PLAY = "Click one or type its name, then press Play or Enter."


def _centred(parent: tk.Misc, look: str, margin: int = 4) -> Words:
    return Words(parent, look, margin, anchor="center", justify="center")


class Booths(Layout):
    def build(self) -> None:
        theme = self.theme
        self._player_keys = PlayerKeys()
        self._steps_shown = self.match.steps
        self._build_booths().grid(row=0, sticky="nsew")
        self._result = _centred(self, "Result")
        self._result.grid(row=1, sticky="nsew")
        self._picker = self._new_picker()
        self._build_controls().grid(row=3, sticky="ew")
        self.scoreboard = Scoreboard(self, theme, has_rounds=True)
        self.scoreboard.grid(row=0, column=1, rowspan=4, sticky="nsew")
        self.columnconfigure(0, weight=1)
        self.rowconfigure(0, weight=1)
        self.rowconfigure(1, minsize=theme.px(56))

    def _build_booths(self) -> Frame:
        stage = Frame(self)
        stage.rowconfigure(0, weight=1)
        self._booths: list[Booth] = []
        for column, panel in enumerate(self.scene.panels):
            bot = None if panel.seat is None else self.match.bots[panel.seat]
            booth = Booth(stage, self.theme, bot, self.sitting.face(bot) if bot else "")
            booth.grid(row=0, column=column, sticky="nsew", padx=(0, self.theme.px(12)))
            stage.columnconfigure(column, weight=1 if panel.seat is None else 2, uniform="booth")
            self._booths.append(booth)
        return stage

    def _build_controls(self) -> Frame:
        gap = self.theme.px(12)
        controls = Frame(self)
        self._status = Words(controls, "Strong")
        self._advice = Words(controls, "Small")
        self._actions = ActionButtons(controls)
        self._play = ttk.Button(
            controls, text="Play", style="Play.primary.TButton", command=self._play_selected
        )
        self._status.grid(row=0, column=0, sticky="sew")
        self._advice.grid(row=1, column=0, sticky="new")
        self._actions.grid(row=0, column=1, rowspan=2)
        self.hint_button.grid(in_=controls, row=0, column=2, rowspan=2, padx=(gap, 0))
        self._play.grid(row=0, column=3, rowspan=2, padx=gap)
        controls.columnconfigure(0, weight=1)
        return controls

    @property
    def _may_play(self) -> bool:
        """Whether a person may move now. The computer always chooses first."""
        return self.screen.mover is not None and self.sitting.bot_turn() is None

    def place_ending(self, ending: Ending) -> None:
        ending.grid(row=2, rowspan=2, sticky="nsew", padx=(0, self.theme.px(12)))

    def take_focus(self) -> None:
        self._picker.take_focus()

    def key_pressed(self, event: "tk.Event[tk.Misc]") -> None:
        if event.keysym in ("Return", "KP_Enter"):
            if event.widget.winfo_class() != "TButton":
                self._play.invoke()
        elif self._player_keys.choices:
            if pressed := self._player_keys.pressed(event):
                self._play_by_key(*pressed)
        elif event.char.strip() and event.char.isprintable():
            self._picker.type_letter(event.char)

    def _play_by_key(self, seat: int, choice: Choice) -> None:
        if choice.moves and seat in self.match.waiting:
            self._picker.clear()
            self.sitting.submit(seat, choice.moves[0].text)
            self.advance()

    def key_released(self, event: "tk.Event[tk.Misc]") -> None:
        self._player_keys.released(event)

    def show_hint(self, choice: Choice, move: Move, sentence: str) -> None:
        self._picker.select(choice)
        self._advice.say(sentence, "accent")

    def draw(self) -> None:
        if self.scene.choices != self._picker.scene.choices:
            self._picker.destroy()
            self._picker = self._new_picker()
            self.take_focus()
        selected = self._picker.selected
        scene = self.screen.scene(selected) if selected else self.scene
        self._player_keys.assign(self.sitting)
        for booth, panel in zip(self._booths, scene.panels, strict=False):
            chosen = panel.seat is not None and self.match.locked(panel.seat) is not None
            booth.draw(panel, chosen=chosen, keys=self._player_keys.legend(panel.seat))
            if self.match.steps > self._steps_shown:
                animate(self.theme, booth.figure, "grow")
        self._steps_shown = self.match.steps
        message = scene.message or Line(scene.prompt, "muted")
        self._result.say(message.text, message.tone)
        self._status.say(scene.status)
        self._advice.say(self._instructions(), "muted")
        actions = self.change_over_actions()
        self._picker.set_enabled(not (self.match.outcome or actions))
        self._actions.set_actions(actions)
        enable(self._play, selected is not None and self._may_play)

    def _new_picker(self) -> ChoiceTiles | ChoiceList:
        picker: ChoiceTiles | ChoiceList
        has_tiles = ChoiceTiles.has_room(self.theme, self.scene)
        if has_tiles:
            picker = ChoiceTiles(self, self.theme, self.scene, self.draw)
        else:
            picker = ChoiceList(self, self.theme, self.scene, self.sitting.presenter, self.draw)
        picker.grid(row=2, sticky="nsew", padx=(0, self.theme.px(12)))
        self.rowconfigure(2, weight=0 if has_tiles else 2)
        # Tab follows the stacking order.
        picker.lift(self._result)
        return picker

    def _instructions(self) -> str:
        mover = self.screen.mover
        if not self.screen.secret or mover is None:
            return "" if self.change_over_actions() else self._picker.advice or _HOW_TO_PLAY
        names = self.match.names
        in_turn = f"{names[mover]} selects and presses Play"
        if len(self.match.waiting) == 2:
            in_turn += f" while {names[1 - mover]} looks away"
        if self._player_keys.choices:
            return f"Press one of your keys to choose in secret. Or {in_turn}."
        return f"{in_turn}."

    def _play_selected(self) -> None:
        if (choice := self._picker.selected) and self._may_play:
            self._picker.clear()
            self.submit(choice.moves[0].text)


class Booth(Frame):
    """One player's name, choice and lamps. A panel with no seat, such as a prize, has no lamps."""

    def __init__(self, parent: tk.Misc, theme: Theme, bot: str | None, face: str) -> None:
        super().__init__(parent, style="Panel.TFrame", padding=theme.px(8), height=theme.px(150))
        # The picture follows the window's size, and never sets it.
        self.grid_propagate(False)
        self.columnconfigure(0, weight=1)
        self.rowconfigure(0, minsize=theme.px(38))
        self.rowconfigure(1, weight=1)
        self._theme = theme
        self._bot = bot
        self._picture = ""
        self._title = _centred(self, "PanelStrong", theme.px(40))
        theme.show(self._title, face, theme.px(32))
        self._title.grid(sticky="ew")
        self._legend = _centred(self, "PanelSmall")
        self._body = Frame(self, style="Panel.TFrame")
        self._body.grid(sticky="nsew")
        self.figure = Label(self._body, style="PanelTitle.TLabel", anchor="center")
        self._words = Frame(self._body, style="Panel.TFrame")
        self._next_round = _centred(self._words, "PanelSmall", theme.px(28))
        self._result = _centred(self._words, "PanelStrong", theme.px(28))
        self._caption = _centred(self._words, "PanelBody")
        for label in (self._result, self._caption, self._next_round):
            label.pack(fill="x", pady=1)
        for frame in (self._body, self._words):
            frame.bind("<Configure>", lambda event: self._fit())

    def draw(self, panel: Panel, *, chosen: bool, keys: str) -> None:
        self._title.say(f"{panel.title}: {self._bot}" if self._bot else panel.title)
        self._caption.say(", ".join(cell.label for cell in panel.cells))
        lines = [panel.caption, *(note.text for note in panel.notes), keys]
        self._legend.say("\n".join(filter(None, lines)), "accent")
        if any(lines):
            self._legend.grid(row=2, sticky="ew")
        cell = next(iter(panel.cells), Cell(""))
        self._picture = cell.picture
        self.figure.configure(text=cell.text)
        self._fit()
        result = panel.tone if panel.seat is not None and panel.tone in RESULTS else ""
        self._set_lamp(self._result, result, result.capitalize())
        # The last round's result may still be showing, so this lamp says which round it means.
        words = "Ready for the next round" if result else "Chosen"
        self._set_lamp(self._next_round, "chosen" if chosen else "", words, "accent")

    def _set_lamp(self, label: Words, kind: str, words: str, tone: str = "") -> None:
        """Light a lamp. With no kind, leave a blank, since an unlit lamp looks like a button."""
        self._theme.show(label, lamp(kind) if kind else BLANK, self._theme.px(20))
        label.say(words if kind else "", tone)
        label.state(["selected" if kind else "!selected"])

    def _fit(self) -> None:
        """Put the words under the picture, or beside it if that would leave it small."""
        px = self._theme.px
        width = self._body.winfo_width()
        height = self._body.winfo_height()
        if height - px(76) < min(width // 2, px(120)):
            width = min(width * 2 // 5, height)
            self._words.place(x=width, width=-width, relwidth=1, y=max(height // 2 - px(44), 0))
        else:
            height -= max(px(76), self._words.winfo_reqheight())
            self._words.place(x=0, width=0, relwidth=1, y=height)
        self.figure.place(width=width, height=height)
        self._theme.fit(self.figure, self._picture, width - 4, min(height - 4, px(320)))
