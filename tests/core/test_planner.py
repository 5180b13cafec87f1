"""The bot that plays any plugin's game."""

from typing import NamedTuple

import pytest

import rpsls
from rpsls_bots.planner import Planner
from tests.support.classics import CLASSICS, CONNECT_FOUR, LIARS_DICE, NOUGHTS, winner_of
from tests.support.examples import GOOFSPIEL, NIM
from tests.support.games import Pennies, bot_spec, catalogue_with, plugin


def planner(game, seed, effort=3000):
    return Planner(game, rpsls.Chance(seed), effort)


def position_after(game, *moves):
    """Return the view and the legal moves of the seat that moves after these moves."""
    match = rpsls.Match(game)
    for move in moves:
        match.submit(match.waiting[0], move)
    return match.view(match.waiting[0]), match.moves(match.waiting[0])


def test_it_answers_a_corner_with_the_centre_as_it_must():
    assert {planner(NOUGHTS, n, 20_000).choose(*position_after(NOUGHTS, 0)) for n in range(3)} == {
        4
    }


@pytest.mark.parametrize(("moves", "best"), [((0, 6, 0, 6, 0, 5), 0), ((0, 6, 0, 6, 0), 0)])
def test_it_takes_a_win_and_blocks_one(moves, best):
    assert planner(CONNECT_FOUR, 1).choose(*position_after(CONNECT_FOUR, *moves)) == best


def test_it_finds_the_one_winning_move_of_nim():
    nim = catalogue_with(NIM).load({"game": "nim", "heaps": [3, 4, 5]})
    assert str(planner(nim, 1, 40_000).choose(*position_after(nim))) == "take 2 from heap 1"


@pytest.mark.parametrize("seat", [0, 1])
def test_it_beats_random_at_goofspiel_from_either_seat(seat):
    catalogue = catalogue_with(GOOFSPIEL)
    game = catalogue.load({"game": "goofspiel", "cards": 6})
    wins = 0
    for seed in range(12):
        bots = {seat: planner(game, seed, 1500), 1 - seat: catalogue.bot("random", game, seed)}
        if winner_of(game, bots, seed) == seat:
            wins += 1
    assert wins >= 8


def test_at_liars_dice_it_opens_with_a_bid_that_is_likely_to_be_true():
    for seed in range(8):
        match = rpsls.Match(LIARS_DICE, seed=seed)
        count, face = planner(LIARS_DICE, seed, 8000).choose(match.view(0), match.moves(0))
        # The other three dice have one of a face 42% of the time, and two only 7%.
        assert count <= match.view(0).dice[0].count(face) + 1


class Guess(NamedTuple):
    coin: int | None
    guess: int | None = None


class HiddenCoin(Pennies):
    """Seat 0 wins by naming a coin that it cannot see."""

    def start(self, chance):
        return Guess(chance.below(2))

    def to_move(self, state):
        return (0,) if state.guess is None else ()

    def view(self, state, seat):
        return state._replace(coin=None)

    def moves(self, state, seat):
        return [0, 1]

    def step(self, state, moves, chance):
        return state._replace(guess=moves[0])

    def outcome(self, state):
        if self.to_move(state):
            return None
        return rpsls.Outcome(0 if state.guess == state.coin else 1)


class LoadedCoin(HiddenCoin):
    def sample_state(self, view, chance):
        return view._replace(coin=chance.weighted([0, 1], [1, 3]))


def game_of(game_class):
    family = plugin(games=[rpsls.Family("coin", game_class)])
    return catalogue_with(family).load({"game": "coin"})


def test_it_goes_by_the_samples_and_never_by_the_real_state():
    game = game_of(LoadedCoin)
    for seed in range(6):
        match = rpsls.Match(game, seed=seed)
        assert planner(game, seed).choose(match.view(0), match.moves(0)) == 1


def test_where_it_cannot_play_it_is_not_offered_and_says_what_to_add():
    game = game_of(HiddenCoin)
    assert list(rpsls.Sitting(game).opponents()) == ["random", "human"]
    with pytest.raises(rpsls.RpslsError, match=r"sample_state\(view, chance\)"):
        rpsls.Sitting(game, against="planner")


def test_it_is_offered_wherever_it_can_play_and_gives_hints_where_there_is_no_adviser():
    sitting = rpsls.Sitting(NOUGHTS, catalogue=CLASSICS)
    assert sitting.against == "random"
    assert list(sitting.opponents()) == ["random", "planner", "human"]
    assert sitting.screen.hint()().sentence.startswith("The planner says")
    nim = catalogue_with(NIM).load("nim")
    sitting = rpsls.Sitting(nim)
    assert "planner" in sitting.opponents()
    assert sitting.screen.hint()().move == "take 2 from heap 1"
    goofspiel = catalogue_with(GOOFSPIEL).load("goofspiel")
    assert rpsls.Sitting(goofspiel).presenter.adviser == "matcher"


def test_a_stored_sitting_keeps_the_planner_as_its_opponent():
    catalogue = catalogue_with(NIM)
    stored = rpsls.Sitting(catalogue.load("nim"), against="planner").to_json()
    sitting = rpsls.Sitting.from_json(stored, catalogue)
    assert sitting.match.bots == (None, "planner")
    sitting.rematch()
    assert sitting.opponent_line.startswith("Against planner: ")


def test_a_plugins_own_planner_keeps_its_name():
    own = bot_spec("planner", lambda view, moves: "rock")
    warnings = []
    catalogue = catalogue_with(plugin(bots=[own]), warn=warnings.append)
    assert catalogue.opponent("planner", catalogue.load("classic")) == own
    assert warnings == []


def test_the_same_seed_gives_the_same_move():
    position = position_after(CONNECT_FOUR, 3)

    def move_for_each_seed():
        return [planner(CONNECT_FOUR, seed, 500).choose(*position) for seed in range(8)]

    moves = move_for_each_seed()
    assert move_for_each_seed() == moves
    assert len(set(moves)) > 1
