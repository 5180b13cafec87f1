import json
import struct
import zlib
from contextlib import suppress

import pytest
from PIL import Image

import rpsls
from tests.support.command import SAMPLES
from tests.support.needs import need
from tests.support.pictures import (
    BLUE,
    PETS,
    RED,
    SECRET,
    bytes_of,
    has_colours,
    write_pets,
    write_photo,
)

WHITE, GREEN = (255, 255, 255), (30, 200, 30)


def cat(game):
    return rpsls.load(game).gesture("cat")


def test_a_phones_photo_is_small_upright_and_without_its_metadata(folder):
    path = write_pets(folder)
    assert SECRET.encode() in write_photo(folder / "cat.jpg", (4000, 3000)).read_bytes()
    picture = cat(path).picture
    assert has_colours(picture, RED, BLUE)
    assert len(picture) < 100_000
    assert SECRET.encode() not in bytes_of(picture)
    assert b"Exif" not in bytes_of(picture)


@pytest.mark.parametrize(
    ("mode", "stored", "shown", "kind"),
    [
        ("RGBA", (0, 0, 0, 0), WHITE, "PNG"),
        ("I;16", 0x8000, (128, 128, 128), "PNG"),
        ("1", 1, WHITE, "PNG"),
        ("P", RED, RED, "PNG"),
        ("CMYK", (0, 255, 255, 0), (255, 0, 0), "JPEG"),
    ],
)
def test_each_kind_of_picture_keeps_its_colour(folder, mode, stored, shown, kind):
    path = write_pets(folder)
    Image.new(mode, (30, 20), stored).save(folder / "cat.jpg", kind)
    assert has_colours(cat(path).picture, shown, shown)


def test_the_picture_is_in_the_choice_the_booth_and_the_diagram_and_follows_its_file(folder):
    path = write_pets(folder)
    for top in (RED, GREEN):
        write_photo(folder / "cat.jpg", top=top)
        sitting = rpsls.Sitting(path, against="human")
        sitting.submit(0, "cat")
        sitting.submit(1, "cat")
        scene = sitting.screen.scene()
        picture = sitting.match.game.gesture("cat").picture
        assert has_colours(picture, top, BLUE)
        # One drawing serves for all three, so a room has to send only one.
        (drawing,) = {scene.choices[0].picture, *(panel.cells[0].picture for panel in scene.panels)}
        assert picture in drawing
        assert picture in sitting.presenter.diagram()


def png_that_claims(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda photo: photo[: len(photo) // 2], "damaged or cut short"),
        (lambda photo: photo[:20], "damaged or cut short"),
        (lambda photo: png_that_claims(9, 9), "damaged or cut short"),
        (lambda photo: b"", "not a PNG or a JPEG"),
        (lambda photo: b"\0\0\0\x18ftypheic", "not a PNG or a JPEG"),
        (lambda photo: photo.ljust(31 << 20), "limit of 30 MB"),
        (lambda photo: png_that_claims(20_000, 20_000), "limit of 65 megapixels"),
    ],
)
def test_a_bad_file_is_an_error_with_its_line(folder, spoil, cause):
    path = write_pets(folder)
    photo = folder / "cat.jpg"
    photo.write_bytes(spoil(photo.read_bytes()))
    (error,) = rpsls.check(path).errors
    assert error.line == 2
    assert cause in error.message


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ('"dog.jpg"', "no such file"),
        ('""', "no such file"),
        (f'"{"x" * 300}"', "no such file"),
        ('"../cat.jpg"', "outside"),
        (r"'..\cat.jpg'", "outside"),
        ("'FOLDER/cat.jpg'", "outside"),
        ('"link.jpg"', "outside"),
        (r'"\u0000"', 'as in picture = "cat.jpg"'),
        ("3", 'as in picture = "cat.jpg"'),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_path_is_an_error_with_its_line(folder, value, cause):
    outside = write_photo(folder / "cat.jpg")
    text = PETS.replace('"cat.jpg"', value.replace("FOLDER", str(folder)))
    path = write_pets(folder / "game", text)
    if "link" in value:
        with suppress(OSError):
            (folder / "game/link.jpg").symlink_to(outside)
        need((folder / "game/link.jpg").exists(), "This system does not let the test make a link")
    (error,) = rpsls.check(path).errors
    assert error.line == 2
    assert cause in error.message


def test_a_record_or_a_dict_never_reads_a_picture(folder):
    match = rpsls.Match(write_pets(folder))
    assert "picture" not in match.to_json()
    record = json.loads(match.to_json())
    record["ruleset"]["gestures"][0] = {"name": "cat", "picture": "cat.jpg"}
    assert cat(rpsls.Match.from_json(json.dumps(record)).game).picture is None
    assert cat(record["ruleset"]).picture is None


@pytest.mark.parametrize("emoji", ["cat.jpg", ":fire:", ":o:", "fire", "U+1F525", "猫.png"])
def test_what_is_not_an_emoji_gets_advice_and_still_loads(folder, emoji):
    path = write_pets(folder, PETS.replace('picture = "cat.jpg"', f'emoji = "{emoji}"'))
    (warning,) = rpsls.check(path).warnings
    assert warning.line == 2
    assert 'emoji = "🔥"' in warning.message
    assert 'picture = "cat.jpg"' in warning.message


@pytest.mark.parametrize("emoji", ["✌️", "👩‍🚀", "🇯🇵", "1️⃣", "ℹ️", "猫"])
def test_a_real_emoji_gets_no_advice(folder, emoji):
    path = write_pets(folder, PETS.replace('picture = "cat.jpg"', f'emoji = "{emoji}"'))
    assert not rpsls.check(path).warnings


def test_a_record_of_a_game_that_a_server_offers_has_that_games_pictures(folder):
    game = rpsls.load(write_pets(folder))
    catalogue = rpsls.Catalogue().with_more([], games=[game])
    restored = rpsls.Sitting.from_json(rpsls.Sitting(game).to_json(), catalogue)
    assert has_colours(cat(restored.match.game).picture, RED, BLUE)


def test_a_game_that_the_editor_of_2_0_saved_opens_whole():
    game = rpsls.load(SAMPLES / "added-in-2.0/own-games/pets.toml")
    assert has_colours(cat(game).picture, RED, BLUE)
    assert [*game.describe()] == ["Cat beats flea", "Dog beats cat", "Flea bites dog"]
    assert (game.gesture("🐕"), game.judge("cat", "flea").points) == ("dog", 3)


def test_statistics_outlast_a_change_of_picture(folder):
    for text in (PETS, PETS.replace(', picture = "cat.jpg"', "")):
        with rpsls.Sitting(write_pets(folder, text)) as sitting:
            sitting.remember()
            sitting.play_bots()
            sitting.submit(0, "cat")
    assert sum(sum(bot.rounds[:3]) for bot in sitting.memory.ladder()) == 2
