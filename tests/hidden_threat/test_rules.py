import pytest

import rpsls
from tests.support.cards import (
    BATTLESHIP,
    CARRIER,
    DESTROYER,
    PT,
    SEA,
    SIMPLE,
    SUB,
    cards,
    played,
    position,
)

NOTHING_TO_FIND = {f"{row}{column}": "" for row in "ABC" for column in "1234"}


def legal_texts(match):
    return [str(move) for move in match.moves(match.waiting[0])]


def assert_refused(match, move, expected):
    with pytest.raises(rpsls.IllegalMove, match=expected):
        played(match, move)


@pytest.mark.parametrize(
    ("cell", "revealed", "white", "white_with_destroyer", "red"),
    [
        (SEA, False, 0, 0, 0),
        (SUB, False, 1, 1, 0),
        (CARRIER, False, 0, 1, 2),
        (SUB, True, 1, 1, "cannot reach the Submarine"),
        (CARRIER, True, "cannot hurt the Aircraft Carrier", 1, 2),
        (SEA, True, "open sea", "open sea", "open sea"),
        (PT, "sunk", "already sunk", "already sunk", "already sunk"),
    ],
)
def test_what_each_peg_card_does_to_each_target(cell, revealed, white, white_with_destroyer, red):
    theirs = {}
    if revealed:
        theirs[cell] = "sunk" if revealed == "sunk" else ""
    tries = [("w", {}, white), ("w", {DESTROYER: ""}, white_with_destroyer), ("r2", {}, red)]
    for card, mine, result in tries:
        match = position(card, mine=mine, theirs=theirs)
        if isinstance(result, str):
            assert_refused(match, f"{card} {cell}", result)
            continue
        view = played(match, f"{card} {cell}")
        spot = view.theirs.spot(cell)
        assert (spot.face_down, spot.damage) == (False, result)
        assert view.mine.discards == (() if result else cards(card))


def test_sinking_frees_the_pegs_to_their_player_and_loses_the_excess():
    view = played(position("r4", theirs={BATTLESHIP: "r1 r2"}), f"red 4 {BATTLESHIP}")
    assert view.theirs.spot(BATTLESHIP).sunk
    assert (view.mine.discards, view.theirs.discards) == (cards("r1 r2 r4"), ())
    assert sum(spot.damage for spot in view.theirs.grid) == 0


def test_a_ship_sunk_as_it_is_revealed_gives_no_power():
    assert played(position("r2"), f"red 2 {PT}").theirs.powers == set()


def test_the_fifth_ship_wins_at_once_even_with_plays_owed():
    theirs = dict.fromkeys([SUB, DESTROYER, BATTLESHIP, CARRIER], "sunk")
    match = position("two r2 w", theirs=theirs)
    played(match, "play two", f"red 2 {PT}")
    assert match.outcome.winner == 0


def test_the_pt_boat_mends_once_before_the_first_play_and_that_is_no_play():
    match = position("two w w", mine={PT: "r1", CARRIER: "r1 r2"})
    view = played(match, "mend pt")
    assert (view.mine.spot(PT).damage, view.theirs.discards, view.owed) == (0, cards("r1"), 1)
    assert_refused(match, "mend carrier", "once")
    late = position("two w w", mine={PT: "", CARRIER: "r2"})
    played(late, "play two")
    assert_refused(late, "mend carrier", "start of your turn")
    assert_refused(
        position("w", mine={PT: "sunk", CARRIER: "r2"}), "mend", "only while your PT Boat"
    )


@pytest.mark.parametrize(("mine", "damage"), [({BATTLESHIP: ""}, 3), ({BATTLESHIP: "sunk"}, 2)])
def test_the_battleship_adds_one_to_red_while_afloat(mine, damage):
    assert played(position("r2", mine=mine), "r2 b1").theirs.spot(CARRIER).damage == damage


def test_a_white_card_never_does_more_than_one():
    match = position("w", mine={BATTLESHIP: "", DESTROYER: ""})
    assert played(match, f"white {SUB}").theirs.spot(SUB).damage == 1


def test_damage_is_fixed_when_the_card_is_played():
    match = position("r1", mine={BATTLESHIP: "r1 r2"}, theirs={DESTROYER: ""})
    view = played(match, f"red 1 {CARRIER}", f"white {BATTLESHIP}")
    assert (view.mine.powers, view.theirs.spot(CARRIER).damage) == (set(), 2)


@pytest.mark.parametrize(
    ("mine", "hand", "size"), [({CARRIER: ""}, "w w", 7), ({}, "w w", 5), ({}, "w " * 7, 6)]
)
def test_the_hand_refills_to_its_limit_and_keeps_any_excess(mine, hand, size):
    assert len(played(position(hand, mine=mine), f"white {SEA}").hand) == size


def test_an_empty_deck_is_made_again_from_the_discards_and_the_spent_card():
    view = played(position("r4", deck="w", discards="r1 r2"), f"red 4 {SEA}")
    assert (view.hand, view.mine.deck_size, view.mine.discards) == (cards("w r1 r2 r4"), 0, ())


def test_a_shield_goes_only_on_an_own_revealed_ship_afloat():
    match = position("shield w", mine={SUB: "", PT: "sunk", SEA: ""})
    assert [text for text in legal_texts(match) if "shield" in text] == ["shield a2"]
    assert_refused(match, "shield a1", "revealed and afloat")
    assert played(match, "shield sub").mine.spot(SUB).shielding == 2


@pytest.mark.parametrize(
    ("card", "shields", "shielding", "damage", "my_discards", "their_discards"),
    [
        ("r1", "shield", 1, 0, "", ""),
        ("r2", "shield", 0, 0, "r2", "shield"),
        ("r4", "shield", 0, 2, "", "shield"),
        ("r4", "shield shield", 0, 0, "r4", "shield shield"),
    ],
)
def test_shields_take_damage_first(card, shields, shielding, damage, my_discards, their_discards):
    view = played(position(card, theirs={CARRIER: shields}), f"{card} carrier")
    spot = view.theirs.spot(CARRIER)
    assert (spot.shielding, spot.damage) == (shielding, damage)
    assert (view.mine.discards, view.theirs.discards) == (cards(my_discards), cards(their_discards))


def test_the_damaged_shield_is_hit_first_and_the_card_rests_on_the_next():
    match = position("two r1 r2", theirs={CARRIER: "shield shield"})
    view = played(match, "play two", "red 1 carrier", "red 2 carrier")
    ((peg,),) = view.theirs.spot(CARRIER).shields
    assert (str(peg), view.mine.discards) == ("red 2 for 1", cards("r1 two"))


def test_the_battleships_bonus_counts_on_a_shield():
    match = position("r2", mine={BATTLESHIP: ""}, theirs={CARRIER: "shield"})
    assert played(match, "red 2 carrier").theirs.spot(CARRIER).damage == 1


def test_a_shield_is_hurt_only_by_what_could_hurt_its_ship():
    match = position("w r1", theirs={SUB: "shield", CARRIER: "shield"})
    assert_refused(match, "red 1 sub", "cannot reach")
    assert_refused(match, "white carrier", "cannot hurt")
    assert played(match, "white sub").theirs.spot(SUB).shielding == 1


def test_no_peg_comes_off_a_shield():
    match = position("w three", mine={SUB: "shield", PT: ""})
    played(match, f"white {SEA}", "white sub")
    assert_refused(match, "repair sub", "off a shield")
    assert_refused(match, "mend sub", "off a shield")


def test_discard_takes_any_number_of_whites_and_ends_the_play():
    match = position("two w w r1", deck="r2 r2 r2 r2")
    assert [text for text in legal_texts(match) if "discard" in text] == ["discard 1", "discard 2"]
    view = played(match, "discard 2")
    assert (view.mine.discards, view.to_move) == (cards("w w two"), 1)
    assert_refused(position("two r1"), "discard", "needs a white card")


def test_owed_plays_add_up_and_spent_cards_wait_for_the_end_of_the_turn():
    match = position("two two three w w w", mine={CARRIER: "r2"})
    assert [played(match, move).owed for move in ("play two", "play two", "repair")] == [2, 3, 3]
    view = played(match, "white c1", "white c2")
    assert (view.mine.discards, view.theirs.discards, view.to_move) == ((), cards("r2"), 0)
    assert played(match, "white c3").mine.discards == cards("w w w two two three")


def test_an_owed_play_lapses_when_it_cannot_be_made_and_the_hand_is_kept():
    view = played(position("two shield"), "play two")
    assert (view.to_move, view.hand, view.log[-1].lapsed) == (1, cards("w w w w shield"), 2)


def test_draw_three_must_play_one_of_the_three_before_any_other_owed_play():
    match = position("two three r4", deck="r1 w w r2")
    view = played(match, "play two", "draw three")
    assert (view.drawn, view.owed, match.view(1).drawn) == (cards("w w r1"), 2, ())
    assert_refused(match, "red 4 c1", "just drew")
    assert played(match, "white c1", "red 4 c2").to_move == 1


def test_three_unplayable_cards_are_kept_and_only_that_play_lapses():
    match = position("two three r1", theirs=NOTHING_TO_FIND | {SUB: "sunk"}, deck="w w shield")
    view = played(match, "play two", "draw three")
    assert (view.hand, view.drawn, view.owed) == (cards("w w r1 shield"), (), 1)


def test_draw_three_is_legal_with_nothing_to_draw_and_repair_needs_a_peg():
    match = position("three", deck="")
    assert legal_texts(match) == ["draw three"]
    assert played(match, "draw three").to_move == 1


def test_with_no_legal_play_the_hand_is_shown_discarded_and_refilled():
    match = position("w w shield", theirs=NOTHING_TO_FIND | {SUB: "sunk"}, deck="r1 " * 6)
    assert legal_texts(match) == ["redraw"]
    view = played(match, "redraw")
    assert match.view(1).log[-1].shown == view.mine.discards == cards("w w shield")
    assert (view.hand, view.to_move) == (cards("r1 " * 5), 1)
    assert_refused(position("w"), "pass", "must play")


def test_a_game_still_open_after_500_turns_is_a_draw():
    match = position("w", turn=499)
    played(match, "white c1")
    assert match.outcome is None
    played(match, "white c1")
    assert match.outcome == rpsls.Outcome(None)


def test_in_the_simple_variant_the_submarine_is_ordinary_and_white_only_reveals():
    match = position("w r2", mine={DESTROYER: "", BATTLESHIP: ""}, game=SIMPLE)
    assert played(match, f"white {SUB}", "white c1").theirs.spot(SUB).damage == 0
    assert_refused(match, "white sub", "cannot hurt")
    assert played(match, "red 2 sub").theirs.spot(SUB).damage == 2


def test_a_coordinate_off_the_grid_does_not_quietly_end_a_loop():
    with pytest.raises(KeyError):
        list(map(position("w").view(0).mine.spot, ["A1", "Z9", "A2"]))


def test_either_player_may_go_first():
    assert {rpsls.Match(SIMPLE, seed=seed).waiting for seed in range(20)} == {(0,), (1,)}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("White B3", "white b3"),
        ("w b 3", "white b3"),
        ("b3 white", "white b3"),
        ("fire red 2 at A1", "red 2 a1"),
        ("r2 battleship", "red 2 a4"),
        ("red two, c4", "red 2 c4"),
        ("red a1", "red 2 a1"),
        ("shield carrier", "shield b1"),
        ("shield my PT Boat", "shield a1"),
        ("repair", "repair b1 red 2"),
        ("repair aircraft carrier red 1", "repair b1 red 1"),
        ("Play 2", "play two"),
        ("discard all", "discard 2"),
        ("draw 3", "draw three"),
    ],
)
def test_moves_are_typed_as_people_would(typed, meant):
    match = position(
        "w w r2 shield two three", mine={PT: "", CARRIER: "r1 r2"}, theirs={BATTLESHIP: ""}
    )
    assert str(played(match, typed).log[0].move) == meant


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("red a1", "red 1 or red 2"),
        ("red 4 a1", "no red 4"),
        ("white", "where to aim"),
        ("white d9", "A1 to C4"),
        ("white carrier", "nor a revealed ship"),
        ("shield", "Which ship: PT Boat or Submarine"),
        ("sheild pt", "Did you mean shield"),
    ],
)
def test_an_unclear_move_is_asked_about(typed, expected):
    assert_refused(position("w r1 r2 shield", mine={PT: "", SUB: ""}), typed, expected)
