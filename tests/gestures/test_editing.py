import itertools
import re
import tempfile
import tomllib
from functools import reduce
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rpsls
from rpsls.editing import Draft, add, find_emoji
from tests.support.command import SAMPLES
from tests.support.games import write_ruleset
from tests.support.pictures import BLUE, PETS, RED, SECRET, has_colours, write_pets, write_photo

GREEN = (30, 200, 30)
POND = """\
# Our pond. # twice
title = "Pond #1"  # after the title
credit = 'Us'
balanced = true  # it must be
gestures = [
  # the big one
  { name = "heron", aliases = ["crane"], points = 2 },  # tall
  "frog",  # green
  { name = "gnat", emoji = "🦟" },
  "newt",
  "leech",
]
rules = [
  # birds
  "Crane swallows frog and newt",  # two at once
  { winner = "frog", loser = "gnat", says = "Gnat meets a tongue", points = 3 },  # sticky
  "Gnat makes heron cry",
  "Leech bites heron (4 points)",
  "Leech loses to frog",
  "Newt bounces off frog",
  "Gnat beats newt", "Newt eats leech", "Leech beats gnat",  # three on a line
]
"""
HEADINGS = """\
# top
ties = [["a", "d"], ["b", "d"],  # two
  ["d", "c"]]
[[gestures]]  # first
name = "a"  # its name
[[gestures]]
# inside
name = "b"
aliases = ["bee"]
[[gestures]]
name = "c"
[[gestures]]
name = "d"
[[rules]]
winner = "a"  # wins
loser = "bee"
says = "A over b"  # words
[[rules]]
winner = "b"
loser = "c"
points = 2
[[rules]]  # last
winner = "c"
loser = "a"
"""
CYCLE = """\
gestures = ["ant", "bee", "cow"]  # three
cycle = "beats-next"  # round
rules = ["Bee is no match for ant", "Cow makes bee jump"]
"""
UNLISTED = 'gestures = ["ant", "bee", "cow"]\nrules = ["Ant beats bee"]\nunlisted = "tie"  # rest'


def never(question):
    raise AssertionError(question)


def draft_with(*names, title=""):
    return reduce(Draft.with_gesture, names, Draft.new().with_title(title))


@pytest.fixture
def own(home):
    (home / "rulesets").mkdir(parents=True)
    return home / "rulesets"


@pytest.mark.parametrize("count", [3, 4, 5, 6, 15])
def test_a_new_game_starts_out_balanced_and_is_found_by_its_name(count):
    draft = draft_with(*(f"pet {number}" for number in range(count + 1)), title="Our pets")
    draft.without_gesture(1).save(never)
    game = rpsls.load("our-pets")
    assert game.source.title == "Our pets"
    assert {(len(game.beats(g)), len(game.loses_to(g))) for g in game.gestures} == {
        ((count - 1) // 2,) * 2
    }


def test_two_more_gestures_keep_the_old_rules_and_the_balance():
    game = rpsls.load(Draft.of("classic").with_gesture("a").with_gesture("b").save(never).files[0])
    assert game.judge("rock", "scissors").sentence == "Rock crushes scissors"
    assert [len(game.beats(gesture)) for gesture in game.gestures] == [2] * 5


def test_a_built_in_is_edited_as_a_copy():
    (file,) = Draft.of("classic").with_name(0, "stone").save(never).files
    assert file.name == "my-rock-paper-scissors.toml"
    assert [*rpsls.load(file).describe()] == [
        "Stone crushes scissors",
        "Scissors cuts paper",
        "Paper covers stone",
    ]
    assert rpsls.load(file).source.credit == "Traditional"
    assert rpsls.load("classic").gestures[0] == "rock"


def test_making_it_fair_takes_the_fewest_changes():
    fair = draft_with(*"abcde")
    lopsided = fair.with_win(0, 1)
    assert not lopsided.report().balanced
    assert lopsided.made_fair() == fair


@pytest.mark.parametrize("text", [POND, HEADINGS, CYCLE, UNLISTED], ids=range(4))
def test_saving_with_no_change_changes_nothing(own, text):
    path = write_ruleset(own, text)
    Draft.of(path).save(never)
    assert path.read_text("utf-8") == text


def test_an_edit_changes_only_its_own_lines(own):
    path = write_ruleset(own, POND)
    Draft.of(path).with_wording(1, 2, "Frog catches gnat").with_emoji(1, "🐸").save(never)
    assert path.read_text("utf-8") == POND.replace(
        "Gnat meets a tongue", "Frog catches gnat"
    ).replace('"frog",  # green', '{ name = "frog", emoji = "🐸" },  # green')


NAMES = ["frog", "crane", "beats", "fire", "fire truck", 'a "b" \\ #c', "猫", "Spock", "cry"]
WORDS = [
    "",
    "Splat!",
    "{0} eats {1}",
    "{1} eats {0}",
    "{0} bounces off {1}",
    "{0} > {1} (9 points)",
]
EDITS = st.tuples(
    st.sampled_from(["add", "remove", "rename", "win", "tie", "word", "score"]),
    st.integers(0, 9),
    st.integers(1, 9),
)


@settings(max_examples=30)
@given(st.sampled_from([POND, HEADINGS, CYCLE, UNLISTED]), st.lists(EDITS, max_size=8))
def test_the_saved_file_plays_what_the_editor_showed_and_keeps_every_comment(text, edits):
    with tempfile.TemporaryDirectory() as folder:
        path = write_ruleset(Path(folder), text)
        draft = Draft.of(path, rpsls.Catalogue(folders=[folder]))
        for edit in edits:
            draft = edited(draft, *edit)
        draft.save(never)
        game = rpsls.load(path)
        saved = path.read_text("utf-8")
    assert list(game.gestures) == draft.names
    for pair in itertools.combinations(range(len(draft.names)), 2):
        rule, verdict = draft.rule(*pair), game.judge(*(draft.names[each] for each in pair))
        assert rule.winner == (None if verdict.winner is None else pair[verdict.winner])
        assert (rule.says, float(rule.points or 0)) == (verdict.sentence, verdict.points)
    assert all(comment in saved for comment in re.findall("# .*", text))
    assert tomllib.loads(saved).get("credit") == tomllib.loads(text).get("credit")


def edited(draft, kind, first, step):
    names = draft.names
    a = first % len(names)
    b = (a + 1 + step % (len(names) - 1)) % len(names)
    unused = [name for name in NAMES if name not in names] + ["x" * (1 + max(map(len, names)))]
    name = unused[step % len(unused)]
    return {
        "add": lambda: draft.with_gesture(name),
        "remove": lambda: draft.without_gesture(a) if len(names) > 2 else draft,
        "rename": lambda: draft.with_name(a, name),
        "win": lambda: draft.with_win(a, b),
        "tie": lambda: draft.with_tie(a, b),
        "word": lambda: draft.with_win(a, b).with_wording(
            a, b, WORDS[step % len(WORDS)].format(names[a], names[b])
        ),
        "score": lambda: draft.with_points(a, b, str(step / 2)),
    }[kind]()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda draft: draft.with_name(0, " "), "cannot be empty"),
        (lambda draft: draft.with_name(0, "DOG"), "listed twice"),
        (lambda draft: draft.with_points(0, 1, "lots"), "positive finite number"),
        (lambda draft: draft.with_points(0, 1, "1,000"), "positive finite number"),
        (lambda draft: draft.without_gesture(0).without_gesture(0), "Add some gestures"),
    ],
)
def test_a_mistake_is_reported_once_and_nothing_is_saved(home, spoil, cause):
    draft = spoil(draft_with("cat", "dog", "flea"))
    (error,) = draft.report().errors
    assert cause in error.message
    assert len(draft.pictures) == len(draft.names)
    with pytest.raises(rpsls.RulesetError):
        draft.save(never)
    assert not home.exists()


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("../../Evil: a/b?", "evil-a-b"),
        ("Classic", "my-classic"),
        ("CON", "my-con"),
        ("?", "my-game"),
        ("", "cat-dog-flea"),
    ],
)
def test_any_title_gives_a_file_in_the_users_folder(home, title, name):
    saved = draft_with("cat", "dog", "flea", title=title).save(never)
    assert saved.files == [home / f"rulesets/{name}.toml"]
    assert rpsls.load(name).gestures[0] == "cat"


def test_neither_another_game_nor_a_newer_file_is_replaced_without_asking(own):
    path = write_ruleset(own, f'name = "Pets"\n{CYCLE}', "other")
    stale = Draft.of(path)
    path.write_text(newer := f'name = "Pets"\n{UNLISTED}')
    new = draft_with("cat", "dog", "flea", title="pets")
    for draft in (stale, new):
        assert draft.save(lambda question: False) is None
        assert path.read_text() == newer
    new.save(lambda question: True)
    assert rpsls.load("pets").gestures[0] == "cat"
    assert [*own.iterdir()] == [path]


def test_a_chosen_picture_is_kept_without_its_metadata_and_goes_when_it_is_replaced(folder, own):
    photo = write_photo(folder / "IMG_1.JPG")
    draft = draft_with("cat", "dog", "flea", title="Pets").with_picture(0, photo)
    photo.unlink()
    draft = draft.save(never)
    assert has_colours(rpsls.load("pets").gestures[0].picture, RED, BLUE)
    (copy,) = draft.files[1].iterdir()
    assert SECRET.encode() not in copy.read_bytes()
    draft = draft.with_name(0, "kitten").save(never)
    assert [*draft.files[1].iterdir()] == [copy], "Saving again must not encode it again"
    users_own = write_photo(draft.files[1] / "holiday.jpg")
    draft = draft.with_picture(0, write_photo(photo, top=GREEN)).save(never)
    assert has_colours(rpsls.load("pets").gestures[0].picture, GREEN, BLUE)
    assert users_own.exists() and not copy.exists()
    draft.with_emoji(0, "🐈").save(never)
    assert rpsls.load("pets").gestures[0].picture is None


def test_a_photo_that_was_named_by_hand_is_left_alone_and_is_not_among_the_files_to_send(own):
    files = Draft.of(write_pets(own)).save(never).files
    assert files == [own / "pets.toml", own / "pets-pictures"]
    assert not any(SECRET.encode() in copy.read_bytes() for copy in files[1].iterdir())
    assert SECRET.encode() in (own / "cat.jpg").read_bytes()
    (own / "cat.jpg").unlink()
    assert has_colours(rpsls.load("pets").gestures[0].picture, RED, BLUE)


def test_added_games_keep_their_comments_and_their_own_pictures(folder, own):
    first = write_pets(folder / "a", f"# Ours\n{PETS}")
    second = write_pets(folder / "b").rename(folder / "b/zoo.toml")
    write_photo(folder / "b/cat.jpg", top=GREEN)
    assert add(first, never) == add(first, never) == add("pets", never) == own / "pets.toml"
    add(second, never)
    (copy,) = (own / "pets-pictures").iterdir()
    kept = f"# Ours\n{PETS}".replace("cat.jpg", f"pets-pictures/{copy.name}")
    assert (own / "pets.toml").read_text() == kept
    assert SECRET.encode() not in copy.read_bytes()
    assert has_colours(rpsls.load("pets").gestures[0].picture, RED, BLUE)
    assert has_colours(rpsls.load("zoo").gestures[0].picture, GREEN, BLUE)


@pytest.mark.parametrize(
    "game", ["hidden-threat", "rps-101", SAMPLES / "rulesets/tables/results.csv"]
)
def test_any_kind_of_game_can_be_added(game):
    assert [*rpsls.load(add(game, never)).describe()] == [*rpsls.load(game).describe()]


@pytest.mark.parametrize(
    ("words", "first"), [("Cats", "🐈"), ("fire", "🔥"), ("dog f", "🐶"), ("👩‍🚀", "👩‍🚀")]
)
def test_an_emoji_is_found_by_its_name(words, first):
    assert find_emoji(words)[0] == first


def test_an_added_games_name_can_be_typed_and_its_title_stays(folder):
    add(write_ruleset(folder, CYCLE, "Sky War (2)"), never)
    assert rpsls.load("sky-war-2").source.title == "Sky War (2)"
