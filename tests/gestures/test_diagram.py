"""The diagram of a ruleset, and the picture of each gesture."""

import io
import re
from collections import namedtuple
from itertools import combinations
from xml.etree import ElementTree

import pytest
import resvg_py
from PIL import Image

import rpsls
from rpsls.gestures.presenting import art
from rpsls.gestures.presenting.diagram import LIGHT, diagram
from tests.support import form

Box = namedtuple("Box", "left right top bottom")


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
    rules = rpsls.load("rpsls")
    # The first element is the coloured disc, which would differ even if the hands did not.
    pictures = {art.emblem(rules, gesture).split("/>", 1)[1] for gesture in rules.gestures}
    assert len(pictures) == 5
    assert not any("<text" in picture for picture in pictures)


@pytest.mark.parametrize("name", ["rps-25", "rps-101"])
def test_every_built_in_gesture_has_an_emoji_and_a_badge_of_its_own(name):
    rules = rpsls.load(name)
    assert len({gesture.emoji for gesture in rules.gestures} - {None}) == len(rules.gestures)
    letters = []
    for gesture in rules.gestures:
        if texts := re.findall(r">([^<>]+)</text>", art.emblem(rules, gesture)):
            letters.append(texts[-1])
    # Rock, paper and scissors are drawn as hands.
    assert len(set(letters)) == len(letters) == len(rules.gestures) - 3


@pytest.mark.parametrize("size", range(3, 9))
def test_long_labels_do_not_overlap(size):
    names = [f"angry Norwegian fisherman {letter}" for letter in "abcdefgh"[:size]]
    drawing = ElementTree.fromstring(
        diagram(rpsls.load({"gestures": names, "rules": [], "unlisted": "tie"}))
    )
    boxes = []
    for node in drawing.findall("{*}text"):
        height = float(node.get("font-size"))
        width = 0.6 * height * len(node.text)
        share_left_of_x = {"start": 0, "middle": 0.5, "end": 1}[node.get("text-anchor")]
        left = float(node.get("x")) - share_left_of_x * width
        bottom = float(node.get("y"))
        boxes.append(Box(left, left + width, bottom - height, bottom))
        assert 0 <= left < left + width <= float(drawing.get("width"))
    assert len(boxes) >= size
    for a, b in combinations(boxes, 2):
        assert a.right <= b.left or b.right <= a.left or a.bottom <= b.top or b.bottom <= a.top
