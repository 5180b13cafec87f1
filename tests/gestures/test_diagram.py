import io
import re
from itertools import combinations
from xml.etree import ElementTree

import pytest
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
    pictures = {
        hands.emblem(rpsls.load("rpsls"), gesture).split("/>", 1)[1]
        for gesture in rpsls.load("rpsls").gestures
    }
    assert len(pictures) == 5
    assert not any("<text" in picture for picture in pictures)


@pytest.mark.parametrize("name", ["rps-25", "rps-101"])
def test_every_built_in_gesture_has_an_emoji_and_a_badge_of_its_own(name):
    rules = rpsls.load(name)
    assert len({gesture.emoji for gesture in rules.gestures} - {None}) == len(rules.gestures)
    marks = [re.findall(r">([^<>]+)</text>", hands.emblem(rules, g))[-1:] for g in rules.gestures]
    letters = [mark[0] for mark in marks if mark]
    assert len(set(letters)) == len(letters) == len(rules.gestures) - 3


@pytest.mark.parametrize("size", range(3, 9))
def test_long_labels_do_not_overprint(size):
    names = [f"angry Norwegian fisherman {letter}" for letter in "abcdefgh"[:size]]
    drawing = ElementTree.fromstring(
        diagram(rpsls.load({"gestures": names, "rules": [], "unlisted": "tie"}))
    )
    boxes = []
    for node in drawing.findall("{*}text"):
        height = float(node.get("font-size"))
        width, share = (
            0.6 * height * len(node.text),
            ["start", "middle", "end"].index(node.get("text-anchor")) / 2,
        )
        left, bottom = float(node.get("x")) - share * width, float(node.get("y"))
        boxes.append((left, left + width, bottom - height, bottom))
        assert 0 <= left < left + width <= float(drawing.get("width"))
    for a, b in combinations(boxes, 2):
        assert a[1] <= b[0] or b[1] <= a[0] or a[3] <= b[2] or b[3] <= a[2]
