"""The main window: its header, menus and footer, around the layout of the current match."""

import gc
import sys
import tkinter as tk
from collections.abc import Callable
from functools import partial
from types import TracebackType
from typing import Any

import darkdetect
import ttkbootstrap as ttk

from rpsls import RpslsError, RulesetError, Sitting, Source
from rpsls.present import Page, about
from rpsls_tk.dialogs import TextDialog, ask, close_dialogs
from rpsls_tk.footer import Footer
from rpsls_tk.games import GamesDialog
from rpsls_tk.ladder import LadderStrip
from rpsls_tk.layouts.booths import Booths
from rpsls_tk.layouts.layout import Layout
from rpsls_tk.layouts.plain import Plain
from rpsls_tk.layouts.table import Table
from rpsls_tk.menus import Item, Items, MenuBar
from rpsls_tk.opened_ruleset import OpenedRulesetDialog
from rpsls_tk.own_games import OwnGames
from rpsls_tk.players import NamesDialog, StatisticsDialog
from rpsls_tk.right_to_left import for_display
from rpsls_tk.rules_dialog import RulesDialog
from rpsls_tk.saved_games import ReplayDialog, SavedGamesDialog
from rpsls_tk.settings import Settings
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import Notice, outline_button

_DEFAULT_WIDTH, _DEFAULT_HEIGHT = 1040, 760
_MIN_WIDTH, _MIN_HEIGHT = 880, 600
_TASKBAR_HEIGHT = 70
_HEARTBEAT_MS = 200
_LAYOUTS: dict[str, type[Layout]] = {"booths": Booths, "table": Table, "plain": Plain}
# Closed windows are kept alive, because the garbage collector might free them on another thread.
# Freeing a Tcl interpreter there aborts the program, and freeing a style's images deadlocks.
_NEVER_FREED: list[object] = []


class Window:
    """Plays a sitting in a desktop window."""

    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self._explained_source: Source | None = None
        self._interruption: BaseException | None = None
        self.root = root = ttk.App(title="rpsls", iconphoto=None)
        _NEVER_FREED.append((root, root.style))
        root.withdraw()
        root.report_callback_exception = self._report_error
        root.protocol("WM_DELETE_WINDOW", self._exit)
        # Without this, Quit on a Mac ends the process at once.
        root.tk.createcommand("::tk::mac::Quit", self._exit)

        self._notice = Notice(root)
        self._previous_tell = sitting.tell
        sitting.tell = self._notice.show
        sitting.remember()
        preference = sitting.memory.preference
        self._theme = Theme(root, dark=preference("dark", bool(darkdetect.isDark())))
        self._theme.motion = preference("motion", True)
        self._show_text = partial(TextDialog, root, self._theme)
        self._settings = Settings(root, sitting, self._replace_match, self._explain_ruleset)
        self._own_games = OwnGames(root, self._theme, sitting, self._settings)
        self._menu_bar = MenuBar(root, self._theme)

        self._build_page()
        self._bind_events()
        self._show_match()
        self._restore_size()
        root.deiconify()
        self._heartbeat()

    def run(self) -> None:
        """Handle events until the window closes. After Ctrl-C, raise KeyboardInterrupt."""
        self.root.mainloop()
        if self._interruption:
            raise self._interruption

    def close(self) -> None:
        """Close the window without asking, and free its Tk objects on this thread."""
        root = self.root
        self._save_size()
        self._sitting.tell = self._previous_tell
        self._layout.destroy()
        for timer in root.tk.splitlist(root.tk.call("after", "info")):
            root.tk.call("after", "cancel", timer)
        self._theme.close()
        root.destroy()
        gc.collect()

    def _save_size(self) -> None:
        root = self.root
        if root.winfo_ismapped() and root.state() == "normal":
            scale = self._theme.px(100) / 100
            self._sitting.memory.prefer(
                width=round(root.winfo_width() / scale), height=round(root.winfo_height() / scale)
            )

    def _restore_size(self) -> None:
        """Use the size from last time, kept between the minimum size and the screen's."""
        px = self._theme.px
        preference = self._sitting.memory.preference
        max_width = self.root.winfo_screenwidth()
        max_height = self.root.winfo_screenheight() - px(_TASKBAR_HEIGHT)
        min_width = min(px(_MIN_WIDTH), max_width)
        min_height = min(px(_MIN_HEIGHT), max_height)
        # The inner min keeps a huge stored number from overflowing a float.
        width = min(px(min(preference("width", _DEFAULT_WIDTH), max_width)), max_width)
        height = min(px(min(preference("height", _DEFAULT_HEIGHT), max_height)), max_height)
        self.root.minsize(min_width, min_height)
        self.root.geometry(f"{max(width, min_width)}x{max(height, min_height)}")

    def _heartbeat(self) -> None:
        # Python notices Ctrl-C only while Python code runs, and an idle Tk runs none.
        self.root.after(_HEARTBEAT_MS, self._heartbeat)

    def _build_page(self) -> None:
        """Make everything but row 2, which is left for the match's layout."""
        px = self._theme.px
        self._page = page = ttk.Frame(self.root, padding=(px(16), px(10)))
        page.pack(fill="both", expand=True)
        page.columnconfigure(0, weight=1)
        page.rowconfigure(2, weight=1)
        self._build_header().grid(row=0, sticky="ew")
        self._ladder = LadderStrip(page, self._theme, self._sitting, self._challenge)
        self._ladder.grid(row=1, sticky="ew", pady=(px(4), px(6)))
        self._footer = self._build_footer()
        self._footer.grid(row=3, sticky="ew", pady=(px(8), 0))

    def _build_header(self) -> ttk.Frame:
        header = ttk.Frame(self._page)
        self._title = ttk.Label(header, style="Title.TLabel", width=1)
        self._title.pack(side="left", fill="x", expand=True)
        self._title.bind("<Configure>", lambda event: self._fit_title())
        games = outline_button(header, "All games", self._show_games)
        self._rules_button = outline_button(header, "", self._show_rules)
        background = outline_button(header, "Background", self._show_background)
        for button in (games, self._rules_button, background):
            button.pack(side="left", padx=(self._theme.px(8), 0))
        return header

    def _build_footer(self) -> Footer:
        actions: dict[str, Callable[[], None]] = {
            "About": self._show_about,
            "Continue": lambda: self._continue_game(self._to_continue),
            "Rematch": self._rematch,
            "Reset": self._reset,
            "Exit": self._exit,
        }
        return Footer(self._page, self._theme, actions)

    def _fill_menus(self) -> None:
        self._menu_bar.fill(
            {
                "File": self._file_items,
                "Game": self._game_items,
                "Opponent": self._opponent_items,
                "Match": self._settings.length_items,
                "View": self._view_items,
                "Help": self._help_items,
            }
        )

    def _file_items(self) -> Items:
        settings = self._settings
        return [
            Item("Rematch", self._rematch, "n"),
            Item("Resign…", self._resign, is_enabled=not self._sitting.match.outcome),
            Item("Reset", self._reset, "r"),
            None,
            Item("Saved games…", self._show_saved_games, "e"),
            Item("Open saved game…", settings.open_saved_game),
            Item("Save game as…", settings.save_game, "s"),
            None,
            Item("Open ruleset…", settings.open_ruleset, "o"),
            None,
            Item("Exit", self._exit, "q"),
        ]

    def _game_items(self) -> Items:
        return [
            Item("All games…", self._show_games, "g"),
            Item("New game…", self._own_games.new),
            Item("Edit this game…", self._own_games.edit, is_enabled=self._own_games.can_edit),
            None,
            self._settings.game_items,
        ]

    def _opponent_items(self) -> Items:
        items: list[Item | None] = [*self._settings.opponent_items(), None]
        if len(self._sitting.people) == 2:
            items.append(Item("Names…", self._ask_names))
        elif self._sitting.memory.rungs():
            items.append(Item("Next challenge", self._challenge, "l"))
        return [*items, Item("Statistics…", self._show_statistics, "t")]

    def _view_items(self) -> Items:
        pages = self._sitting.presenter.pages
        return [
            *(Item(page.title, partial(self._show_page, page)) for page in pages),
            Item("Dark", self._toggle_dark, "d", self._theme.dark),
            Item("Motion", self._toggle_motion, is_ticked=self._theme.motion),
        ]

    def _help_items(self) -> Items:
        return [
            Item(self._sitting.presenter.rules_title, self._show_rules, "F1"),
            Item("Background", self._show_background),
            Item("About", self._show_about),
        ]

    def _toggle_dark(self) -> None:
        self._theme.use(not self._theme.dark)
        self._sitting.memory.prefer(dark=self._theme.dark)
        self._fill_menus()

    def _toggle_motion(self) -> None:
        self._theme.motion = not self._theme.motion
        self._sitting.memory.prefer(motion=self._theme.motion)

    def _bind_events(self) -> None:
        root = self.root
        root.bind("<<MatchChanged>>", lambda event: self._update_for_match())
        root.bind("<<StatisticsChanged>>", lambda event: self._ladder.draw())
        root.bind("<<SavedGamesChanged>>", lambda event: self._offer_latest())
        root.bind("<F2>", lambda event: self._layout.change_over())
        root.bind("<Key>", self._key_pressed)
        root.bind("<KeyRelease>", lambda event: self._layout.key_released(event))
        # ttkbootstrap takes the space bar away from buttons.
        root.bind_class("TButton", "<space>", "ttk::button::activate %W")
        root.bind_class("TButton", "<Return>", "ttk::button::activate %W")

    def _fit_title(self) -> None:
        """A long title in a narrow window gets smaller type, and then a second line."""
        width = max(self._title.winfo_width() - 4, 50)
        fits = self._theme.fonts["Title"].measure(self._title["text"]) <= width
        self._title.configure(style="Title.TLabel" if fits else "Result.TLabel", wraplength=width)

    def _key_pressed(self, event: "tk.Event[tk.Misc]") -> None:
        if isinstance(event.widget, tk.Misc):
            self._layout.key_pressed(event)

    def _may_leave(self) -> bool:
        """Return whether the match may be abandoned. If it is not saved, ask the player."""
        question = "This match is not saved, and would be lost. Leave it?"
        return not self._sitting.would_lose or ask(self.root, question)

    def _exit(self) -> None:
        if self._own_games.close_editor() and self._may_leave():
            self.close()

    def _reset(self) -> None:
        self._replace_match(self._sitting.reset)

    def _rematch(self) -> None:
        self._replace_match(self._sitting.rematch)

    def _resign(self) -> None:
        sitting = self._sitting
        screen = sitting.screen
        # While the bot thinks, nobody is to move, but the screen is still the person's.
        seat = screen.passing_to if screen.seat is None else screen.seat
        if seat is None:
            return
        if ask(self.root, for_display(f"{sitting.match.names[seat]}, give up this match?")):
            sitting.resign(seat)
            self._layout.advance()

    def _challenge(self, name: str | None = None) -> None:
        self._replace_match(partial(self._sitting.challenge, name))

    def _continue_game(self, saved: Any) -> None:
        try:
            self._replace_match(partial(self._sitting.memory.carry_on, saved))
        except RpslsError:
            # Another window may have continued or deleted the game that is on offer.
            self._offer_latest()
            raise

    def _offer_latest(self) -> None:
        self._to_continue = self._sitting.memory.to_continue()
        self._update_for_match()

    def _replace_match(self, start_match: Callable[[], None]) -> None:
        """Call ``start_match`` and show the new match, unless the player keeps the old one."""
        if self._may_leave():
            start_match()
            self._notice.clear()
            self._settings.catch_up()
            self._redo_layout()

    def _redo_layout(self) -> None:
        self._layout.destroy()
        self._show_match()

    def _show_match(self) -> None:
        sitting = self._sitting
        theme = self._theme
        title = sitting.match.game.source.title
        presenter = sitting.presenter
        self.root.iconphoto(True, theme.image(presenter.picture(), 128))
        close_dialogs(self.root)
        layout_class = _LAYOUTS[sitting.screen.scene().layout]
        layout = layout_class(self._page, theme, sitting, self._replace_match)
        self._layout: Layout = layout
        layout.grid(row=2, sticky="nsew")
        # Tab follows the stacking order.
        self._footer.lift()
        self.root.title(title)
        self._title.configure(text=for_display(title))
        self._fit_title()
        self._rules_button.configure(text=presenter.rules_title)
        self._to_continue = sitting.memory.to_continue()
        self._ladder.draw()
        layout.advance()
        self._update_for_match()
        layout.take_focus()
        self._fill_menus()
        # A spreadsheet may have been read the wrong way round, so it is explained however it came.
        source = sitting.match.game.source
        if source.folder and (source.read_as or source.warnings):
            self._explain_ruleset()

    def _explain_ruleset(self) -> None:
        source = self._sitting.match.game.source
        if source is not self._explained_source:
            self._explained_source = source
            play, add = self._settings.play_opened, self._own_games.add
            self.root.after_idle(
                OpenedRulesetDialog, self.root, self._theme, self._sitting, play, add
            )

    def _update_for_match(self) -> None:
        match = self._sitting.match
        has_begun = any(map(match.moves_made, self._sitting.people))
        unfinished = str(self._to_continue) if self._to_continue and not has_begun else ""
        # A match's ending has a Rematch of its own.
        self._footer.show_buttons(rematch=has_begun and not match.outcome, unfinished=unfinished)
        if match.outcome:
            self._ladder.draw()

    def _show_about(self) -> None:
        self._show_text("About", about())

    def _show_saved_games(self) -> None:
        SavedGamesDialog(
            self.root, self._theme, self._sitting, self._continue_game, self._show_replay
        )

    def _show_replay(self, saved: Any) -> None:
        ReplayDialog(self.root, self._theme, self._sitting.memory.replay(saved))

    def _show_games(self) -> None:
        def new_game() -> None:
            close_dialogs(self.root)
            self._own_games.new()

        games, choose = self._settings.games(), self._settings.choose
        GamesDialog(self.root, self._theme, self._sitting.catalogue, games, choose, new_game)

    def _show_statistics(self) -> None:
        play = partial(self._settings.play, None)
        StatisticsDialog(self.root, self._theme, self._sitting, play, self._challenge)

    def _ask_names(self) -> None:
        NamesDialog(self.root, self._theme, self._sitting, self._redo_layout)

    def _show_rules(self) -> None:
        presenter = self._sitting.presenter
        if presenter.diagram():
            RulesDialog(self.root, self._theme, presenter)
        else:
            self._show_text(presenter.rules_title, presenter.rules())

    def _show_background(self) -> None:
        self._show_text("Background", [self._sitting.presenter.background()])

    def _show_page(self, page: Page) -> None:
        self._show_text(page.title, self._sitting.screen.page(page.word)())

    def _report_error(
        self, kind: type[BaseException], error: BaseException, traceback: TracebackType | None
    ) -> None:
        """Handle an exception that was raised in a Tk callback."""
        title = "That did not work"
        if isinstance(error, RpslsError):
            self._notice.clear()
            if isinstance(error, RulesetError):
                title = "This ruleset has errors"
            self._show_text(title, [str(error)])
        elif isinstance(error, KeyboardInterrupt):
            if self._own_games.close_editor():
                self._interruption = error
                self.close()
        else:
            sys.excepthook(kind, error, traceback)
            message = (
                f"The game or a plugin has a bug ({kind.__name__}). The console has the details."
            )
            self._show_text(title, [message])
