"""What the side panel offers until the player moves: an unfinished match, and other games."""

from collections.abc import Callable, Sequence
from tkinter.ttk import Frame

import ttkbootstrap as ttk

from rpsls import Sitting
from rpsls_tk.games import AnyGame, game_button
from rpsls_tk.scripts import readable
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import wrapping

_MOST_KINDS = 3


def fill_welcome(
    frame: Frame,
    theme: Theme,
    sitting: Sitting,
    games: Sequence[AnyGame],
    play: Callable[[AnyGame], None],
    carry_on: Callable[[], None],
) -> None:
    gap = theme.px(4)
    if unfinished := sitting.memory.unfinished():
        ttk.Button(frame, text="Continue", command=carry_on, bootstyle="primary").pack(fill="x")
        told = wrapping(ttk.Label(frame, text=readable(unfinished), style="PanelSmall.TLabel"))
        told.pack(fill="x", pady=(gap, 2 * gap))
    kinds: dict[str, AnyGame] = {}
    for game in games:
        kinds.setdefault(game.source.family, game)
    kinds.pop(sitting.match.game.source.family, None)
    # Only this layout's side panel has the room, and it is the one that a newcomer meets.
    if kinds and sitting.screen.scene().layout == "booths":
        ttk.Label(frame, text="Also to play", style="PanelSmallMuted.TLabel").pack(anchor="w")
        for game in list(kinds.values())[:_MOST_KINDS]:
            button = game_button(frame, theme, sitting.catalogue, game, play, theme.px(226))
            button.pack(fill="x", pady=(gap, 0))
