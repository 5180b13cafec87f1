"""Makes a small, upright copy of a photo or a drawing, with nothing in it but its pixels."""

import base64
import io
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageOps
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile

from rpsls import RpslsError

_MAX_MEGABYTES = 30
_MAX_MEGAPIXELS = 65
_SIDE = 400
# A drawing with a clear background is shown whole, so it must fit inside the gesture's disc.
_DRAWING_SIDE = 300
_START_OF_PIXELS, _END = b"\xff\xda", b"\xff\xd9"
# Image.open would warn of a huge picture before its size could be refused.
_READERS = {b"\xff\xd8\xff": JpegImageFile, b"\x89PN": PngImageFile}


def small_copy(path: Path) -> bytes:
    """Return the middle of the picture as a square JPEG, or raise RpslsError with the cause."""
    try:
        status = path.stat()
        if status.st_size > _MAX_MEGABYTES << 20:
            raise RpslsError(f"It is larger than the limit of {_MAX_MEGABYTES} MB.")
        return _read(path, version=(status.st_mtime_ns, status.st_ctime_ns, status.st_size))
    except OSError as error:
        raise RpslsError(f"It cannot be read. {error.strerror}.") from None


def data_url(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"


# A menu reads every ruleset again each time that it opens.
@lru_cache(maxsize=1024)
def _read(path: Path, version: object) -> bytes:
    data = path.read_bytes()
    if data[:3] not in _READERS:
        raise RpslsError("It is not a PNG or a JPEG. Export it as one of those.")
    try:
        square = _square(_READERS[data[:3]](io.BytesIO(data)))
    except (OSError, SyntaxError, ValueError):
        raise RpslsError("The file is damaged or cut short.") from None
    jpeg = io.BytesIO()
    square.save(jpeg, "JPEG", quality=85)
    copy = jpeg.getvalue()
    # A file with the same headers is a small copy already, and would blur with each encoding.
    if data.startswith(copy[: copy.index(_START_OF_PIXELS)] + _START_OF_PIXELS):
        return data.partition(_END)[0] + _END
    return copy


def _square(picture: Image.Image) -> Image.Image:
    if picture.width * picture.height > _MAX_MEGAPIXELS * 1e6:
        raise RpslsError(f"It is larger than the limit of {_MAX_MEGAPIXELS} megapixels.")
    # A JPEG can be decoded at an eighth of its size, which is several times as fast.
    picture.draft(None, (_SIDE, _SIDE))
    ImageOps.exif_transpose(picture, in_place=True)
    if picture.mode.startswith("I"):
        # Converting 16 bits of grey would turn nearly all of it white.
        picture = picture.convert("I").point(lambda shade: shade / 256)
    picture = picture.convert("RGBA")
    is_drawing = picture.getchannel("A").histogram()[0] > 0
    side = _DRAWING_SIDE if is_drawing else _SIDE
    picture = (ImageOps.pad if is_drawing else ImageOps.fit)(picture, (side, side))
    # A new image has none of the original's metadata, such as where a photo was taken.
    square = Image.new("RGB", (_SIDE, _SIDE), "white")
    margin = (_SIDE - side) // 2
    square.paste(picture, (margin, margin), picture)
    return square
