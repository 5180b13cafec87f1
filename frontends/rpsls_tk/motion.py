"""Short animations of a widget's picture. Input never waits for one to finish."""

import io
import math
import tkinter as tk

from PIL import Image, ImageTk

from rpsls_tk.theme import Theme, render

_FRAMES = 9
_FRAME_MS = 30


def _transform(
    picture: Image.Image,
    *,
    scale_x: float = 1,
    scale_y: float = 1,
    shift_x: float = 0,
    shift_y: float = 0,
) -> Image.Image:
    """Scale the picture about its centre, and shift it by a fraction of its size."""
    width, height = picture.size
    scaled = picture.resize((max(round(width * scale_x), 1), max(round(height * scale_y), 1)))
    left = (width - scaled.width) / 2 + shift_x * width
    top = (height - scaled.height) / 2 + shift_y * height
    frame = Image.new("RGBA", picture.size)
    frame.paste(scaled, (round(left), round(top)))
    return frame


def _frame(motion: str, old: Image.Image, new: Image.Image, progress: float) -> Image.Image:
    """Draw one frame of a motion, whose progress runs from 0 to 1."""
    if motion == "turn":
        return _transform(old if progress < 0.5 else new, scale_x=abs(math.cos(math.pi * progress)))
    if motion == "hit":
        return _transform(new, shift_x=0.07 * (1 - progress) * math.sin(5 * math.pi * progress))
    if motion == "sink":
        sinking = _transform(old.rotate(25 * progress), shift_y=progress**1.5)
        return Image.alpha_composite(new, sinking)
    scale = 1 - 0.55 * (1 - progress) ** 2
    return _transform(new, scale_x=scale, scale_y=scale)


def _pixels(drawing: str, width: int) -> Image.Image:
    return Image.open(io.BytesIO(render(drawing, width))).convert("RGBA")


def animate(theme: Theme, widget: tk.Widget, motion: str, old_drawing: str = "") -> None:
    """Animate from the old drawing to the widget's current one. Stop if that changes again.

    ``motion`` is "grow", or one that a ``Cell`` may have.
    """
    final = theme.showing(widget)
    if not (theme.motion and final and motion):
        return
    drawing, width = final
    new = _pixels(drawing, width)
    old = _pixels(old_drawing or drawing, width).resize(new.size)
    # Two animations of one widget may overlap, so each keeps its frame under its own key.
    key = object()

    def step(number: int) -> None:
        if not widget.winfo_exists() or theme.showing(widget) != final:
            theme.frames.pop(key, None)
        elif number == _FRAMES:
            widget["image"] = theme.image(drawing, width)
            theme.frames.pop(key, None)
        else:
            frame = _frame(motion, old, new, number / _FRAMES)
            widget["image"] = theme.frames[key] = ImageTk.PhotoImage(frame, master=widget)
            theme.schedule(_FRAME_MS, lambda: step(number + 1))

    step(1)
