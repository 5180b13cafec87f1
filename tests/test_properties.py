"""What is true of the rules for every gesture, cycle and deal. Hypothesis picks the cases."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rpsls
from tests.support.cards import FULL, SIMPLE, cards

RPSLS = rpsls.load("rpsls")
BALANCED = [
    "classic",
    "rpsls",
    "mushi-ken",
    "rps-7",
    "rps-9",
    "rps-11",
    "rps-15",
    "rps-25",
    "rps-101",
]


@given(gesture=st.sampled_from(RPSLS.gestures))
def test_every_gesture_beats_exactly_two_others(gesture):
    assert sum(RPSLS.judge(gesture, other).winner == 0 for other in RPSLS.gestures) == 2


@pytest.mark.parametrize("rules", [rpsls.load(name) for name in BALANCED], ids=BALANCED)
@given(data=st.data())
def test_every_gesture_beats_as_many_as_it_loses_to_and_ties_only_with_itself(rules, data):
    gesture = data.draw(st.sampled_from(rules.gestures))
    winners = [rules.judge(gesture, other).winner for other in rules.gestures]
    assert winners.count(0) == winners.count(1)
    assert winners.count(None) == 1
    assert rules.judge(gesture, gesture).winner is None


@given(a=st.sampled_from(RPSLS.gestures), b=st.sampled_from(RPSLS.gestures))
def test_judging_is_the_same_from_either_seat(a, b):
    forwards, backwards = RPSLS.judge(a, b), RPSLS.judge(b, a)
    assert backwards.winner == {0: 1, 1: 0, None: None}[forwards.winner]
    assert backwards.sentence == forwards.sentence


@given(half=st.integers(1, 40), direction=st.sampled_from(["next", "previous"]))
def test_in_any_odd_cycle_each_gesture_beats_exactly_half_the_rest(half, direction):
    size = 2 * half + 1
    step = 1 if direction == "next" else -1
    names = [f"g{number}" for number in range(size)]
    rules = rpsls.load({"gestures": names, "cycle": f"beats-{direction}"})
    for number, name in enumerate(names):
        beaten = {names[(number + step * distance) % size] for distance in range(1, half + 1)}
        assert set(rules.beats(name)) == beaten


# The card game, Hidden Threat.

PEGS = "w " * 10 + "r1 " * 6 + "r2 " * 3 + "r4 "
DECKS = {SIMPLE: cards(PEGS), FULL: cards(PEGS + "shield two three " * 2)}

both_variants = pytest.mark.parametrize("game", [SIMPLE, FULL], ids=["simple", "full"])
seeds = st.integers(0, 2**32)


def states(game, seed):
    chance = rpsls.Chance(seed)
    state = game.start(chance)
    yield state
    while seats := game.to_move(state):
        state = game.step(state, {seats[0]: chance.choice(game.moves(state, seats[0]))}, chance)
        yield state


@both_variants
@given(seed=seeds)
def test_each_players_cards_always_add_up_to_the_deck(game, seed):
    for state in states(game, seed):
        for side, enemy in (state.sides, state.sides[::-1]):
            pegs = [peg.card for s in enemy.grid for held in (s.pegs, *s.shields) for peg in held]
            shields = cards("shield") * sum(len(spot.shields) for spot in side.grid)
            everywhere = [*side.hand, *side.deck, *side.discards, *side.spent, *pegs, *shields]
            assert Counter(everywhere) == Counter(DECKS[game])


def with_other_secrets(state, seat, chance):
    """Return the state with everything that the seat cannot see shuffled."""
    sides = []
    for number, side in enumerate(state.sides):
        hidden = [ship for ship, spot in zip(side.layout, side.grid, strict=True) if spot.face_down]
        moved = iter(chance.shuffled(hidden))
        layout = tuple(next(moved) if spot.face_down else spot.ship for spot in side.grid)
        pool = chance.shuffled(side.deck if number == seat else side.deck + side.hand)
        hand = side.hand if number == seat else tuple(sorted(pool[len(side.deck) :]))
        sides.append(side._replace(layout=layout, deck=tuple(pool[: len(side.deck)]), hand=hand))
    drawn = state.drawn if state.mover == seat else sides[state.mover].hand[: len(state.drawn)]
    return state._replace(sides=tuple(sides), drawn=drawn)


@both_variants
@settings(max_examples=15)
@given(seed=seeds, seat=st.sampled_from([0, 1, None]))
def test_secrets_change_neither_a_seats_view_nor_its_moves(game, seed, seat):
    chance, changed = rpsls.Chance(seed + 1), 0
    for state in states(game, seed):
        other = with_other_secrets(state, seat, chance)
        if other != state:
            changed += 1
        assert game.view(other, seat) == game.view(state, seat)
        if seat in game.to_move(state):
            assert game.moves(other, seat) == game.moves(state, seat)
    assert changed


@both_variants
@given(seed=seeds)
def test_every_game_ends(game, seed):
    for count, state in enumerate(states(game, seed)):
        assert state.turn <= 500
        assert count < 5000
    assert game.outcome(state) is not None
