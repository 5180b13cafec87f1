"""The help, previews and hints are right for the powers that are in force."""

import re
from xml.etree import ElementTree

import pytest

import rpsls
from tests.support.cards import (
    BATTLESHIP,
    CARRIER,
    DESTROYER,
    FULL,
    PT,
    SIMPLE,
    SUB,
    played,
    position,
)
from tests.support.command import SAMPLES


def scene_of(match, seat=0):
    sitting = rpsls.Sitting(match.game, against="human")
    sitting._stage.match = match
    return sitting.screen_for(seat).scene()


def choice(match, label):
    return next(card for card in scene_of(match).choices if card.label == label)


@pytest.mark.parametrize(
    ("mine", "label", "expected"),
    [
        ({}, "Red 1", "Does 1 damage to a ship other than the Submarine"),
        ({BATTLESHIP: ""}, "Red 1", "Does 2 damage to a ship"),
        ({BATTLESHIP: "sunk"}, "Red 1", "Does 1 damage to a ship"),
        ({}, "White", "1 damage to the Submarine"),
        ({DESTROYER: ""}, "White", "1 damage to a ship."),
        ({}, "Shield", "nothing to shield"),
    ],
)
def test_a_cards_help(mine, label, expected):
    assert expected in choice(position("w r1 shield", mine=mine), label).help


def test_aiming_says_what_would_happen():
    theirs = {PT: "", CARRIER: "r1 shield", DESTROYER: "", SUB: "sunk"}
    moves = choice(position("r1", mine={BATTLESHIP: ""}, theirs=theirs), "Red 1").moves
    previews = {move.cell: move.preview for move in moves}
    assert previews[PT] == "A1: sinks the PT Boat."
    assert previews[CARRIER] == "B1: breaks the Aircraft Carrier's shield, leaving none."
    assert previews[DESTROYER] == "A3: does 2 damage to the Destroyer. 1 more would sink it."
    assert previews["C4"] == "C4: turns it over, and does 2 damage if it is a ship."


def test_a_whole_game_has_no_jargon_and_each_hint_has_a_reason():
    sitting = rpsls.Sitting(FULL, seed=3)
    while not sitting.match.outcome:
        scene = sitting.screen.scene()
        notes = [note.text for panel in scene.panels for note in panel.notes]
        assert not re.search(
            r"owed|Boat 2|\d for \d", " ".join([scene.status, scene.message.text, *notes])
        )
        assert scene.status.startswith(("Your turn (blue)", "Computer’s turn (red)"))
        if turn := sitting.bot_turn():
            sitting.finish_turn(turn, turn.think())
        else:
            hint = sitting.screen.hint()()
            assert re.fullmatch(r"The admiral says: .+?\. [A-Z].{10,}\.", hint.sentence)
            sitting.screen.submit(hint.move)


def resumed(name, after_moves=None):
    """The screen at the end of a sample record, or earlier in it."""
    record = rpsls.Match.from_json((SAMPLES / f"records/{name}.json").read_text("utf-8"))
    sitting = rpsls.Sitting(record.game, seed=record.seed)
    for event in list(record.view(0).log)[:after_moves]:
        sitting.match.submit(event.seat, event.move)
    return sitting.screen


def test_each_card_says_what_would_be_left_of_two_shields():
    previews = {
        card.label: move.preview.partition(": ")[2]
        for card in resumed("two-shields").scene().choices
        for move in card.moves
        if "Battleship's" in move.preview
    }
    assert previews["White"] == "does 1 damage to the Battleship's shields, leaving 2."


@pytest.mark.parametrize(
    ("name", "after_moves", "why"),
    [
        ("only-submarine-hidden", 43, "does no damage. The chance of a ship is 1 in 2."),
        ("nothing-hidden", 69, "Every ship has been found"),
    ],
)
def test_a_hint_promises_no_damage_where_red_can_do_none(name, after_moves, why):
    hint = resumed(name, after_moves).hint()()
    assert hint.move.startswith("red")
    assert why in hint.sentence


@pytest.mark.parametrize("label", ["White", "Red 1"])
def test_help_has_no_word_of_a_sunk_submarine(label):
    assert "Submarine" not in choice(position("w r1", theirs={SUB: "sunk"}), label).help


def test_help_turns_nothing_over_when_nothing_is_face_down():
    match = position("w", theirs=dict.fromkeys(FULL.variant.cells, ""))
    assert choice(match, "White").help == "No card is face down. Does 1 damage to the Submarine."


def test_only_the_cards_from_draw_three_are_marked_and_only_until_one_is_played():
    match = position("w r1 two three", deck="w r2 shield w w w w")
    played(match, "draw three")
    hand = scene_of(match).choices
    marked = ["white (drawn)", "red 2 (drawn)", "Shield (drawn)"]
    assert len(hand) == 6
    assert [card.text for card in hand if "drawn" in card.label] == marked
    assert [card.text for card in hand if "Drawn" in card.picture] == marked
    played(match, "red 2 c4")
    assert "drawn" not in str(scene_of(match).choices).lower()


def test_a_stack_says_how_many_of_its_cards_were_drawn():
    match = position("w " * 8 + "three", deck="w w r2")
    played(match, "draw three")
    labels = [card.label for card in scene_of(match).choices]
    assert labels == ["White ×10 (2 drawn)", "Red 2 (drawn)"]


def test_the_simple_game_is_offered_first_and_says_so():
    catalogue = rpsls.Catalogue()
    games = [game for game in catalogue.games() if game.source.name.startswith("hidden-threat")]
    assert [game.source.name for game in games] == ["hidden-threat-simple", "hidden-threat"]
    assert catalogue.presenter(games[0]).summary().startswith("Start here")


def test_the_goal_is_stated_until_ones_own_first_move_whoever_begins():
    def states_goal(sitting):
        scene = sitting.screen.scene()
        return "sink every enemy ship" in scene.message.text + scene.prompt

    beginners = set()
    for seed in range(6):
        sitting = rpsls.Sitting(SIMPLE, seed=seed)
        beginners.add(sitting.match.waiting[0])
        assert states_goal(sitting)
        for is_first_move in (True, False):
            while turn := sitting.bot_turn():
                sitting.finish_turn(turn, turn.think())
            assert states_goal(sitting) == is_first_move
            sitting.screen.submit(str(sitting.match.moves(0)[0]))
    assert beginners == {0, 1}


def test_the_cards_still_face_down_show_only_at_the_end():
    match = position("w", theirs={PT: ""})
    assert "Submarine" not in str(scene_of(match).panels[1].cells)
    match.resign(0)
    enemy = scene_of(match).panels[1]
    assert enemy.cells[1].label == "A2: Submarine, never turned over"
    assert enemy.notes[-1].text.startswith("Never found: Submarine at A2, Destroyer at A3")


def test_every_ships_whole_name_is_on_its_card_in_type_that_can_be_read():
    game = rpsls.load(SAMPLES / "rulesets/names/long-ships.toml")
    cards = [cell for cell in rpsls.Catalogue().presenter(game).rules() if "sinks at" in str(cell)]
    for ship, cell in zip(game.variant.fleet, cards, strict=True):
        texts = [
            node
            for node in ElementTree.fromstring(cell.picture).iterfind(".//{*}text")
            if node.text
        ]
        drawn_name = "".join(node.text.rstrip("-") for node in texts)
        assert drawn_name.replace(" ", "") == ship.name.replace(" ", "")
        assert min(float(node.get("font-size")) for node in texts) >= 11


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("typed", ["b3", "boom"])
def test_the_examples_in_a_refusal_can_be_played(seed, typed):
    match = rpsls.Match(rpsls.load("hidden-threat"), seed=seed)
    (seat,) = match.waiting
    with pytest.raises(rpsls.IllegalMove, match="Type one like ") as refusal:
        match.submit(seat, typed)
    examples = str(refusal.value).partition("like ")[2].rstrip(".").replace(" or ", ", ")
    assert set(examples.split(", ")) <= set(map(str, match.moves(seat)))


def test_the_rules_have_a_key_to_the_terminals_marks():
    rules = rpsls.Sitting(rpsls.load("hidden-threat")).presenter.rules()
    marks = {line.text.strip() for line in rules if not isinstance(line, str)}
    assert {"░░░░", "~ ~", "●○○○○", "(~)", "ship!"} <= marks
