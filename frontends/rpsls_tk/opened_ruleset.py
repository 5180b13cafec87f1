"""What the window says about a ruleset that was opened from a file."""

import tkinter as tk
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import ttkbootstrap as ttk

import rpsls
from rpsls.present import Cell
from rpsls_tk.dialogs import Dialog
from rpsls_tk.game_list import AnyGame
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import TextPane, outline_button
from rpsls_tk.worker import Worker


class OpenedRulesetDialog(Dialog):
    """Shows how the file was read, any warnings, and whether the game is fair."""

    def __init__(
        self,
        parent: tk.Tk,
        theme: Theme,
        sitting: rpsls.Sitting,
        play: Callable[[AnyGame], None],
        add: Callable[[], None],
    ) -> None:
        super().__init__(parent, theme, "About this ruleset")
        self._play = play
        game = sitting.match.game
        source = game.source
        self._intro: list[str | Cell] = [
            Cell("How it was read", tone="accent"),
            source.read_as or "As a ruleset in TOML.",
            *(Cell(_with_line(warning), tone="tie") for warning in source.warnings),
            "",
            Cell("Is it fair?", tone="accent"),
        ]
        self._pane = TextPane(self.body, theme, 72, 17)
        self._pane.write_cells([*self._intro, Cell("Working it out…", tone="muted")])
        self._pane.pack(fill="both", expand=True)
        outline_button(self.buttons, "Add to my games", add).pack(side="right", padx=theme.px(8))
        self._worker = Worker(self)
        # A large game takes seconds to solve.
        self._worker.start(partial(_examine, game, sitting.catalogue), self._show_report)
        self.show(self._pane.text)

    def destroy(self) -> None:
        self._worker.cancel()
        super().destroy()

    def _show_report(self, result: tuple[rpsls.Report, AnyGame | None]) -> None:
        report, transposed = result
        findings = report.findings or ["The check has nothing to report."]
        self._pane.write_cells([*self._intro, *findings])
        if transposed is not None:
            button = outline_button(self.buttons, "Transpose", partial(self._play, transposed))
            button.pack(side="left")
            note = ttk.Label(
                self.buttons, text="Swaps every winner and loser.", style="SmallMuted.TLabel"
            )
            note.pack(side="left", padx=8)


def _examine(game: AnyGame, catalogue: rpsls.Catalogue) -> tuple[rpsls.Report, AnyGame | None]:
    transposed = _load_transposed(game, catalogue)
    return rpsls.check(game, catalogue), transposed


def _load_transposed(game: AnyGame, catalogue: rpsls.Catalogue) -> AnyGame | None:
    """Return the game with its grid read the other way round, or None if it has no grid."""
    if not game.source.read_as:
        return None
    with suppress(rpsls.RpslsError):
        other: AnyGame = catalogue.load(game.source.file, transpose=not game.source.is_transposed)
        if other.source != game.source:
            return other
    return None


def _with_line(warning: rpsls.Problem) -> str:
    return f"Line {warning.line}: {warning.message}" if warning.line else warning.message
