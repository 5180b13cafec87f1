"""The window's colours, fonts, scale and pictures, in its light and dark looks."""

import re
import subprocess
import tkinter as tk
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from tkinter import font
from typing import NamedTuple

import resvg_py
import ttkbootstrap as ttk

from rpsls.present import svg

#: The room that a card's button keeps on each side of the card, for the ring that marks it.
RING = 4
_MAX_CACHED_PIXELS = 12_000_000
_FONTS = {
    "Body": (10, "normal"),
    "Small": (9, "normal"),
    "Strong": (11, "bold"),
    "Result": (13, "bold"),
    "Title": (17, "bold"),
}
_GOLD = "#eba400"
_EMOJI = re.compile(r"<g requiredExtensions=[^>]*>(.*?</text>)</g>")


class Palette(NamedTuple):
    """The colours of one look."""

    page: str
    panel: str
    edge: str
    text: str
    muted: str
    accent: str
    chosen: str
    win: str
    lose: str
    tie: str
    blue: str

    def tone_colours(self) -> dict[str, str]:
        """Return the text colour for each of a scene's tones."""
        return {
            "": self.text,
            "muted": self.muted,
            "accent": self.accent,
            "win": self.win,
            "lose": self.lose,
            "tie": self.tie,
            "red": self.lose,
            "green": self.win,
            "blue": self.blue,
        }


PALETTES = {
    "light": Palette(
        page="#f3f2f9",
        panel="#ffffff",
        edge="#d5d2e4",
        text="#221d35",
        muted="#676280",
        accent="#5a46d6",
        chosen="#e6e1ff",
        win="#11753f",
        lose="#c02d2d",
        tie="#8a5a00",
        blue="#1c5fb8",
    ),
    "dark": Palette(
        page="#17151f",
        panel="#242130",
        edge="#433e58",
        text="#efedf8",
        muted="#a8a3bf",
        accent="#a798ff",
        chosen="#3a3168",
        win="#5fd695",
        lose="#ff8c85",
        tie="#f2c255",
        blue="#85b9ff",
    ),
}


class Theme:
    """Sets up the ttk styles, and draws SVG pictures for the widgets.

    A label's style is named for its surface, font and tone, as in ``PanelSmallMuted.TLabel``.

    The theme owns every image and font, and gives widgets only an image's name. Freeing one calls
    into Tk. If a destroyed widget held it, the garbage collector could free it on a bot's thread,
    and deadlock.
    """

    def __init__(self, root: ttk.App, dark: bool) -> None:
        self._root = root
        self.motion = True
        system = root.tk.call("tk", "windowingsystem")
        self._scale = _find_scale(root, system)
        #: By drawing and width.
        self._images: dict[tuple[str, int], tk.PhotoImage] = {}
        self._new_pixels = 0
        #: The current frame of each animation that is running.
        self.frames: dict[object, object] = {}
        #: The styles that ``wrapping_style`` has made, which each look needs for itself.
        self._wrapping_styles: set[tuple[str, int]] = set()
        self.fonts = _make_fonts(root, system)
        _register_themes(root)
        self.use(dark)

    def wrapping_style(self, base: str, width: int) -> str:
        """Return a style that wraps text at this width. Buttons have no option for that."""
        name = f"Wrap{width}.{base}"
        self._root.style.configure(name, wraplength=width)
        self._wrapping_styles.add((base, width))
        return name

    def px(self, length: float) -> int:
        """Convert a length on an unscaled screen to this screen's pixels."""
        return round(length * self._scale)

    def use(self, dark: bool) -> None:
        """Switch to the dark look or the light one."""
        mode = "dark" if dark else "light"
        self.dark = dark
        self.colours = PALETTES[mode]
        self._root.theme_use(f"rpsls-{mode}")
        self._make_styles()
        for base, width in self._wrapping_styles:
            self.wrapping_style(base, width)

    def show(self, widget: tk.Widget, drawing: str, width: int) -> None:
        """Put an SVG drawing on a widget. An empty drawing removes the picture."""
        shown = (drawing, width) if drawing else None
        if self.showing(widget) != shown:
            vars(widget).update(_drawing=shown)
            widget["image"] = self.image(drawing, width) if drawing else ""

    def showing(self, widget: tk.Widget) -> tuple[str, int] | None:
        """Return the drawing on a widget and its width, or None if it has no picture."""
        return vars(widget).get("_drawing")

    def schedule(self, milliseconds: int, job: Callable[[], object]) -> None:
        """Run a job later, on a timer that is cancelled when the window closes."""
        self._root.after(milliseconds, job)

    def fit(self, widget: tk.Widget, drawing: str, max_width: int, max_height: int) -> None:
        """Show a drawing as large as fits. Its width is even, so that resizing redraws less."""
        svg_width, svg_height = svg.size(drawing)
        width = int(min(max_width, max_height * svg_width / svg_height)) // 2 * 2
        # A widget has no room until it has been laid out.
        self.show(widget, drawing if width > 0 else "", width)

    def image(self, drawing: str, width: int) -> str:
        """Render a drawing this many pixels wide, cache it, and return the Tk image's name."""
        key = (drawing, width)
        if key not in self._images:
            image = tk.PhotoImage(master=self._root, data=render(drawing, width))
            self._images[key] = image
            self._new_pixels += image.width() * image.height()
            if self._new_pixels > _MAX_CACHED_PIXELS:
                self._new_pixels = 0
                # The caller has yet to put this image to use.
                self._root.after_idle(self._drop_unused_images)
        return str(self._images[key])

    def close(self) -> None:
        """Free the images and fonts now, on Tk's own thread."""
        self._images.clear()
        self.frames.clear()
        self.fonts.clear()

    def _drop_unused_images(self) -> None:
        root = self._root
        self._images = {
            key: image
            for key, image in self._images.items()
            if root.getboolean(root.tk.call("image", "inuse", image))
        }

    def _make_styles(self) -> None:
        style = self._root.style
        colours = self.colours
        px = self.px
        for surface, background in (("", colours.page), ("Panel", colours.panel)):
            for size, face in self.fonts.items():
                for tone, colour in colours.tone_colours().items():
                    name = f"{surface}{size}{tone.capitalize()}.TLabel"
                    style.configure(name, background=background, foreground=colour)
                    # ttkbootstrap repeats every configured font for each new style, which is slow.
                    style.map(name, font=[("", face)])
        style.configure("Panel.TFrame", background=colours.panel)
        # ttkbootstrap leaves this colour empty, and then Tk 9 draws only the ends of the thumb.
        style.configure("TScrollbar", focuscolor=colours.accent)
        style.configure(
            "Treeview",
            rowheight=self.fonts["Body"].metrics("linespace") + px(8),
            background=colours.panel,
            fieldbackground=colours.panel,
        )
        for name in ("Choice.Toolbutton", "Game.Toolbutton"):
            self._make_tile_style(name)
        style.configure("Game.Toolbutton", anchor="w")
        chosen = (colours.accent, 4)
        self._make_card_style("Tile", colours.panel, focus=chosen, selected=(_GOLD, 2))
        self._make_card_style("Card", colours.page, selected=chosen, focus=(colours.muted, 2))
        style.configure("Play.primary.TButton", font=self.fonts["Result"], padding=(px(36), px(8)))

    def _make_card_style(self, kind: str, background: str, **rings: tuple[str, int]) -> None:
        """Make a style for buttons that show a card. A ring around the card covers nothing on it.

        ``rings`` gives each state's colour and thickness. The first state that applies is shown.
        """
        style = self._root.style
        element = f"{kind}.ring"
        if element in style.element_names():
            return
        side = self.px(48)
        plain = self.image(_ring(background, background, 0), side)
        marked = [(state, self.image(_ring(background, *rings[state]), side)) for state in rings]
        style.element_create(
            element, "image", plain, *marked, border=self.px(10), padding=self.px(RING), width=0
        )
        name = f"{kind}.Toolbutton"
        style.layout(name, [(element, {"children": [("Button.label", {})]})])
        style.configure(name, width=0)
        style.map(name, background=[("", background)], foreground=[("", self.colours.text)])

    def _make_tile_style(self, name: str) -> None:
        style = self._root.style
        colours = self.colours
        style.layout(name, style.layout("TButton"))
        style.configure(
            name,
            focuscolor=colours.accent,
            focusthickness=self.px(1),
            font=self.fonts["Strong"],
            padding=self.px(6),
            relief="raised",
            anchor="center",
            justify="center",
            width=0,
        )
        fill = [("selected", colours.chosen), ("", colours.panel)]
        edge = [(state, colours.accent) for state in ("selected", "focus", "hover !disabled")]
        style.map(
            name,
            background=fill,
            bordercolor=[*edge, ("", colours.edge)],
            lightcolor=[*edge[:2], *fill],
            darkcolor=[*edge[:2], *fill],
            foreground=[("disabled", colours.muted), ("", colours.text)],
        )


def _ring(background: str, colour: str, thickness: int) -> str:
    """Draw a ring that hugs a card. A thin one leaves a gap between it and the next card's."""
    edge = RING - thickness / 2
    side = 48 - 2 * edge
    return svg.document(
        48,
        48,
        f'<rect width="48" height="48" fill="{background}"/>'
        f'<rect x="{edge}" y="{edge}" width="{side}" height="{side}" rx="6" fill="none" '
        f'stroke="{colour}" stroke-width="{thickness}"/>',
    )


def font_size(points: int, system: str) -> int:
    """Return the size to ask for. Before Tk 9, the same point size comes out smaller on a Mac."""
    return round(points * 1.3) if system == "aqua" and tk.TkVersion < 9 else points


def _make_fonts(root: tk.Tk, system: str) -> dict[str, font.Font]:
    family = font.nametofont("TkDefaultFont").actual("family")
    for name in ("TkDefaultFont", "TkTextFont"):
        font.nametofont(name).configure(size=font_size(10, system))
    return {
        name: font.Font(root, (family, font_size(points, system), weight))
        for name, (points, weight) in _FONTS.items()
    }


def _register_themes(root: ttk.App) -> None:
    light, dark = PALETTES["light"], PALETTES["dark"]
    theme = ttk.Theme(
        name="rpsls",
        primary="#6d5ae6",
        success="#178a4c",
        info="#6d5ae6",
        warning="#b07508",
        danger="#d43c3c",
        neutral=light.muted,
        light={"background": light.page, "foreground": light.text},
        dark={"background": dark.page, "foreground": dark.text},
    )
    for definition in theme.to_definitions():
        root.style.register_theme(definition)


def _find_scale(root: tk.Tk, system: str) -> float:
    """Return the desktop's scale to the nearest quarter, where 1 is 96 dots to the inch."""
    if system == "aqua":
        return 1
    if system == "x11":
        # Linux desktops put their scale in Xft.dpi, which Tk 8 applies only to fonts.
        with suppress(OSError, tk.TclError, subprocess.TimeoutExpired, IndexError, ValueError):
            resources = subprocess.run(["xrdb", "-query"], capture_output=True, timeout=2).stdout
            root.tk.call(
                "tk", "scaling", float(resources.partition(b"Xft.dpi:")[2].split()[0]) / 72
            )
    return max(1, round(root.winfo_fpixels("1i") / 96 * 4) / 4)


@lru_cache(maxsize=512)
def render(drawing: str, width: int) -> bytes:
    """Render SVG as PNG."""
    drawing = _EMOJI.sub(_enable_if_drawable, drawing)
    # Finding the system's fonts takes longer than drawing, so it is skipped if there is no text.
    return resvg_py.svg_to_bytes(drawing, width=width, skip_system_fonts="<text" not in drawing)


def _enable_if_drawable(group: re.Match[str]) -> str:
    """Remove the condition that hides an emoji's group from resvg, if a font here can draw it."""
    emoji = group[1]
    return f"<g>{emoji}</g>" if _can_draw(emoji) else group[0]


@lru_cache(maxsize=2048)
def _can_draw(emoji: str) -> bool:
    """Whether a colour font has this emoji.

    A colour glyph looks the same whatever the text's colour is. An outline, or the box for a
    missing glyph, does not.
    """

    def thumbnail(body: str) -> bytes:
        return resvg_py.svg_to_bytes(svg.document(120, 120, body), width=24)

    recoloured = re.sub(r'(<text [^>]*fill=")[^"]*', r"\1#f0f", emoji)
    without_text = emoji.partition("<text")[0]
    picture = thumbnail(emoji)
    return picture == thumbnail(recoloured) and picture != thumbnail(without_text)
