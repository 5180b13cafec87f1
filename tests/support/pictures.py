"""Photos like a phone's, and a game that has one."""

import base64
import io

from PIL import Image

RED, BLUE = (220, 30, 30), (30, 30, 220)
SECRET = "Taken at 12 Acacia Avenue"
PETS = """\
gestures = [
  { name = "cat", picture = "cat.jpg" },
  "dog",
  "mouse",
]
cycle = "beats-previous"
"""


def write_photo(path, size=(800, 600), top=RED):
    """Write a JPEG that lies on its side. Upright, its top half is ``top`` and the rest is blue."""
    photo = Image.new("RGB", size, BLUE)
    photo.paste(top, (0, 0, size[0] // 2, size[1]))
    exif = Image.Exif()
    exif[0x0112] = 6  # The orientation: the stored picture's left side is its top.
    exif[0x010E] = SECRET
    photo.save(path, exif=exif, comment=SECRET)
    return path


def write_pets(folder, text=PETS):
    folder.mkdir(parents=True, exist_ok=True)
    write_photo(folder / "cat.jpg")
    (folder / "pets.toml").write_text(text, "utf-8")
    return folder / "pets.toml"


def bytes_of(url):
    return base64.b64decode(url.partition(",")[2])


def has_colours(picture, top, bottom):
    """Whether a picture, or a data URL, has these colours just above and below its middle."""
    if isinstance(picture, str):
        picture = Image.open(io.BytesIO(bytes_of(picture)))
    width, height = picture.size
    found = [picture.convert("RGB").getpixel((width // 2, height * part // 8)) for part in (3, 5)]
    return all(abs(a - b) < 12 for a, b in zip(found[0] + found[1], top + bottom, strict=True))
