"""The main window: what stays the same whatever the game."""

import sys
import tkinter as tk
from collections.abc import Callable, Iterable
from functools import partial
from types import TracebackType

import darkdetect
import ttkbootstrap as ttk

from rpsls import RpslsError, RulesetError, Sitting
from rpsls.present import Cell, Page, about
from rpsls.present.text import one_line
from rpsls_tk.dialogs import Dialog, TextDialog
from rpsls_tk.layouts.booths import Booths
from rpsls_tk.layouts.layout import Layout
from rpsls_tk.layouts.plain import Plain
from rpsls_tk.layouts.table import Table
from rpsls_tk.rules_dialog import RulesDialog
from rpsls_tk.settings import Settings
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import quiet_button, wrapping

_SIZE = (1040, 760)
_LEAST_SIZE = (880, 600)
_HEARTBEAT_MS = 200
_LAYOUTS: dict[str, type[Layout]] = {"booths": Booths, "table": Table, "plain": Plain}


class Window:
    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self._dialogs: dict[str, Dialog] = {}
        self._interruption: BaseException | None = None
        self.root = root = ttk.App(title="rpsls", iconphoto=None)
        root.withdraw()
        self._theme = theme = Theme(root, dark=bool(darkdetect.isDark()))
        root.report_callback_exception = self._report
        root.protocol("WM_DELETE_WINDOW", self.close)
        self._page = page = ttk.Frame(root, padding=theme.px(16))
        page.pack(fill="both", expand=True)
        page.columnconfigure(0, weight=1)
        page.rowconfigure(2, weight=1)
        self._build_header().grid(row=0, sticky="ew")
        self._settings = Settings(page, theme, sitting, self._show_match)
        self._settings.grid(row=1, sticky="ew", pady=(theme.px(6), theme.px(12)))
        self._footer = self._build_footer()
        self._footer.grid(row=3, sticky="ew", pady=(theme.px(12), 0))
        self._tell_elsewhere, sitting.tell = sitting.tell, self._tell
        self._layout: Layout | None = None
        self._show_match()
        self._bind_keys()
        room = (root.winfo_screenwidth(), root.winfo_screenheight() - theme.px(70))
        root.minsize(*map(min, map(theme.px, _LEAST_SIZE), room))
        root.geometry("{}x{}".format(*map(min, map(theme.px, _SIZE), room)))
        root.deiconify()
        self._beat()

    def run(self) -> None:
        self.root.mainloop()
        if self._interruption:
            raise self._interruption

    def close(self) -> None:
        self._sitting.tell = self._tell_elsewhere
        self.root.after_cancel(self._heartbeat)
        self.root.destroy()

    def _beat(self) -> None:
        # Python sees Ctrl-C only while it runs, and an idle Tk never lets it.
        self._heartbeat = self.root.after(_HEARTBEAT_MS, self._beat)

    def _build_header(self) -> ttk.Frame:
        header = ttk.Frame(self._page)
        self._title = ttk.Label(header, style="Title.TLabel", width=1)
        self._title.pack(side="left", fill="x", expand=True)
        self._rules_button = quiet_button(header, "", self._show_rules)
        for button in (self._rules_button, quiet_button(header, "Background", self._show_story)):
            button.pack(side="left", padx=(self._theme.px(8), 0))
        return header

    def _build_footer(self) -> ttk.Frame:
        footer, gap = ttk.Frame(self._page), self._theme.px(8)
        self._dark = tk.BooleanVar(self.root, self._theme.dark)
        self._dark_switch = ttk.Checkbutton(
            footer,
            text="Dark",
            variable=self._dark,
            command=self._relight,
            bootstyle="round-toggle",
        )
        quiet_button(footer, "About", self._show_about).pack(side="left")
        self._dark_switch.pack(side="left", padx=2 * gap)
        self._notice = wrapping(ttk.Label(footer, style="SmallLose.TLabel"))
        self._notice.pack(side="left", fill="x", expand=True)
        self._extras = ttk.Frame(footer)
        self._extras.pack(side="left", padx=(0, 2 * gap))
        for text, command in (("Reset", self._reset), ("Exit", self.close)):
            quiet_button(footer, text, command).pack(side="left", padx=(gap, 0))
        return footer

    def _bind_keys(self) -> None:
        root = self.root
        command = "Command" if root.tk.call("tk", "windowingsystem") == "aqua" else "Control"
        shortcuts: dict[str, Callable[[], object]] = {
            f"<{command}-r>": self._reset,
            f"<{command}-q>": self.close,
            f"<{command}-d>": self._dark_switch.invoke,
            f"<{command}-o>": self._settings.open_ruleset,
            "<F1>": self._show_rules,
        }
        for sequence, action in shortcuts.items():
            root.bind(sequence, _ignoring_event(action))
        root.bind("<Key>", self._key_pressed)
        root.bind("<KeyRelease>", self._key_released)
        # ttkbootstrap takes the space bar away from buttons.
        root.bind_class("TButton", "<space>", "ttk::button::activate %W")

    def _key_pressed(self, event: "tk.Event[tk.Misc]") -> None:
        if self._layout and isinstance(event.widget, tk.Misc):
            self._layout.key_pressed(event)

    def _key_released(self, event: "tk.Event[tk.Misc]") -> None:
        if self._layout:
            self._layout.key_released(event)

    def _show_match(self) -> None:
        game, presenter = self._sitting.match.game, self._sitting.presenter
        self._icon = self._theme.image(presenter.picture(), 128)
        self.root.iconphoto(True, self._icon)
        if self._layout:
            self._layout.destroy()
        for dialog in self._dialogs.values():
            dialog.destroy()
        self._dialogs.clear()
        kind = _LAYOUTS[self._sitting.screen.scene().layout]
        self._layout = layout = kind(self._page, self._theme, self._sitting, self._reset)
        layout.grid(row=2, sticky="nsew")
        # Tab follows the stacking order.
        self._footer.lift()
        self.root.title(game.source.title)
        self._title.configure(text=game.source.title)
        self._rules_button.configure(text=presenter.rules_title)
        self._offer_pages()
        self._tell("")
        self._settings.draw()
        layout.advance()
        layout.take_focus()

    def _offer_pages(self) -> None:
        for old in self._extras.winfo_children():
            old.destroy()
        for page in self._sitting.presenter.pages:
            quiet_button(self._extras, page.title, partial(self._show_page, page)).pack(side="left")

    def _reset(self) -> None:
        self._sitting.rematch()
        self._show_match()

    def _relight(self) -> None:
        self._theme.use(self._dark.get())
        if self._layout:
            self._layout.draw()

    def _show_rules(self) -> None:
        presenter = self._sitting.presenter
        if presenter.diagram():
            self._open(
                presenter.rules_title, lambda: RulesDialog(self.root, self._theme, presenter)
            )
        else:
            self._show_text(presenter.rules_title, presenter.rules())

    def _show_story(self) -> None:
        self._show_text("Background", [self._sitting.presenter.background()])

    def _show_about(self) -> None:
        self._show_text("About", about())

    def _show_page(self, page: Page) -> None:
        self._show_text(page.title, self._sitting.screen.page(page.word)())

    def _show_text(self, title: str, lines: Iterable[str | Cell]) -> None:
        self._open(title, lambda: TextDialog(self.root, self._theme, title, lines))

    def _open(self, title: str, make: Callable[[], Dialog]) -> None:
        if title in self._dialogs:
            self._dialogs[title].destroy()
        self._dialogs[title] = make()

    def _tell(self, message: str) -> None:
        self._notice.configure(text=one_line(message)[:300])

    def _report(
        self, kind: type[BaseException], error: BaseException, traceback: TracebackType | None
    ) -> None:
        if isinstance(error, RpslsError):
            refused = isinstance(error, RulesetError)
            self._show_text(
                "This ruleset needs mending" if refused else "That did not work", [str(error)]
            )
        elif isinstance(error, KeyboardInterrupt):
            self._interruption = error
            self.close()
        else:
            sys.excepthook(kind, error, traceback)
            fault = f"The game or a plugin has a fault: {kind.__name__}."
            self._show_text("That did not work", [f"{fault} The console has the details."])


def _ignoring_event(action: Callable[[], object]) -> Callable[[object], str]:
    def handle(event: object) -> str:
        action()
        return "break"

    return handle
