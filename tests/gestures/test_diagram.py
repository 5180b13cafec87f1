import io
import re
from xml.etree import ElementTree

import resvg_py
from PIL import Image

import rpsls
from rpsls.gestures.presenting import art as hands
from rpsls.gestures.presenting.diagram import LIGHT, diagram
from tests.support import form


def test_each_arrow_ends_at_the_loser():
    drawing = ElementTree.fromstring(diagram(rpsls.load("rpsls")))
    discs = [group for group in drawing.findall("{*}g") if group.get("transform")]
    centres = {}
    for label, disc in zip(form.GESTURES, discs, strict=True):
        x, y, scale = map(float, re.findall(r"[\d.]+", disc.get("transform")))
        centres[label] = complex(x + 60 * scale, y + 60 * scale)
    ends = {}
    for arrow in drawing.findall("{*}g[{*}title]"):
        tip = complex(*map(float, re.findall(r"[\d.]+", arrow[-1].get("d"))[:2]))
        ends[arrow[0].text] = min(centres, key=lambda label: abs(centres[label] - tip))
    assert ends == {line: line.split()[-1].capitalize() for line in form.COMBINATIONS}


def test_a_grid_marks_the_rows_wins():
    drawing = diagram(rpsls.load("rps-15"))
    left, top = map(int, re.search(r"translate\((\d+) (\d+)\)", drawing).groups())
    image = Image.open(io.BytesIO(resvg_py.svg_to_bytes(drawing))).convert("RGB")
    green = tuple(bytes.fromhex(LIGHT.win[1:]))
    for row in range(15):
        pixels = [image.getpixel((left + 24 * c + 12, top + 24 * row + 12)) for c in range(15)]
        assert [pixel == green for pixel in pixels] == [1 <= (c - row) % 15 <= 7 for c in range(15)]


def test_the_five_hands_are_drawn_and_all_differ():
    pictures = {hands.emblem(gesture).split("/>", 1)[1] for gesture in rpsls.load("rpsls").gestures}
    assert len(pictures) == 5
    assert not any("<text" in picture for picture in pictures)
