"""Every registered game and bot keeps its promises, and the checks catch those that do not."""

import copy
import inspect
import random
from functools import partial
from types import SimpleNamespace
from typing import NamedTuple

import pytest

import rpsls
from rpsls.present import Choice, Presenter, Scene
from rpsls.testing import check_bot, check_game
from rpsls_bots.planner import Planner
from tests.support.examples import GOOFSPIEL, NIM
from tests.support.games import catalogue_with, plugin

CATALOGUE = catalogue_with(NIM, GOOFSPIEL)
GAMES = CATALOGUE.games()
PAIRINGS = [(game, spec.name) for game in GAMES for spec in CATALOGUE.bots(game)]


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.source.name)
def test_a_game_conforms_and_its_record_replays_to_the_same_end(game):
    check_game(game)
    match = rpsls.Match(game, seed=7, rounds=20 if hasattr(game, "start_rounds") else None)
    chance = rpsls.Chance(7)
    while match.waiting:
        match.submit(match.waiting[0], chance.choice(match.moves(match.waiting[0])))
    again = rpsls.Match.from_json(match.to_json(), CATALOGUE)
    assert again.outcome == match.outcome
    assert again.view(0) == match.view(0)
    assert again.view(1) == match.view(1)


@pytest.mark.parametrize(
    ("game", "name"), PAIRINGS, ids=[f"{name}-{game.source.name}" for game, name in PAIRINGS]
)
def test_a_bot_conforms(game, name):
    # The planner's promises do not depend on how long it searches.
    check_bot(partial(Planner, effort=300) if name == "planner" else name, game)


class Pile(NamedTuple):
    total: int
    mover: int
    deck: object


class Race:
    """Add one or two, and then the top card, until the total reaches 40."""

    def __init__(self, source):
        self.source = source

    def describe(self):
        return ["Reach 40."]

    def start(self, chance):
        return Pile(0, 0, tuple(chance.shuffled([0, 1, 2] * 20)))

    def to_move(self, state):
        return (state.mover,) if state.total < 40 else ()

    def view(self, state, seat):
        return state.total

    def moves(self, state, seat):
        return [1, 2]

    def step(self, state, moves, chance):
        total = state.total + moves[state.mover] + state.deck[0]
        return Pile(total, 1 - state.mover, state.deck[1:])

    def outcome(self, state):
        return None if self.to_move(state) else rpsls.Outcome(state.mover)

    def read_move(self, view, text):
        if text not in ("1", "2"):
            raise rpsls.IllegalMove("Type 1 or 2.")
        return int(text)


class SharedDice(Race):
    def start(self, chance):
        return Pile(0, 0, tuple(random.sample([0, 1, 2] * 20, 60)))


class OwnDice(Race):
    dice = random.Random(1)

    def step(self, state, moves, chance):
        return Pile(state.total + self.dice.randint(1, 6), 1 - state.mover, ())


class InPlace(Race):
    def start(self, chance):
        return SimpleNamespace(total=0, mover=0)

    def step(self, state, moves, chance):
        state.total += moves[state.mover]
        return state


class ChangesHiddenDeck(Race):
    def start(self, chance):
        return Pile(0, 0, chance.shuffled([0, 1, 2] * 40))

    def step(self, state, moves, chance):
        return Pile(state.total + 1 + state.deck.pop(), 1 - state.mover, state.deck)


class NoOutcome(Race):
    def outcome(self, state):
        return None


class Misreads(Race):
    def read_move(self, view, text):
        return 1


class CrashesOnTypos(Race):
    def read_move(self, view, text):
        return int(text)


class LeaksItsChance(Race):
    def start(self, chance):
        return Pile(0, 0, chance)

    def view(self, state, seat):
        return state

    def step(self, state, moves, chance):
        return state._replace(total=state.total + 1, mover=1 - state.mover)


class Endless(Race):
    def step(self, state, moves, chance):
        return state


def load_race(game_class):
    return catalogue_with(plugin(games=[rpsls.Family("race", game_class)])).load({"game": "race"})


def line_of(function, offset=0):
    return f"test_conformance.py, line {inspect.getsourcelines(function)[1] + offset}"


def test_a_sound_game_gets_no_warning():
    check_game(load_race(Race))
    assert "warnings" not in rpsls.check(load_race(Race)).to_dict()


@pytest.mark.parametrize(
    ("game_class", "promise", "line", "playable"),
    [
        (SharedDice, "own dice", line_of(SharedDice.start), True),
        (OwnDice, "own dice", line_of(OwnDice.step), True),
        (InPlace, "in place", line_of(InPlace.step), True),
        (ChangesHiddenDeck, "in place", line_of(ChangesHiddenDeck.step), True),
        (NoOutcome, "end with an Outcome", line_of(NoOutcome.outcome), False),
        (Misreads, 'misread "2" as 1', line_of(Misreads.read_move), True),
        (CrashesOnTypos, "IllegalMove for a typo", line_of(CrashesOnTypos.read_move, 1), True),
        (LeaksItsChance, "holds the Chance", line_of(LeaksItsChance.view), True),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_broken_promise_is_named_with_its_line(game_class, promise, line, playable):
    with pytest.raises(AssertionError, match=rf"{promise}.*\({line}\)"):
        check_game(load_race(game_class))
    report = rpsls.check(load_race(game_class))
    assert report.valid == playable
    assert "is sound" not in str(report)
    assert promise in str(report.to_dict()["warnings" if playable else "errors"])


def test_a_game_that_never_ends_is_caught():
    with pytest.raises(AssertionError, match="must end"):
        check_game(load_race(Endless))


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        (lambda: [Choice("One", [1])], "just the legal moves: it differs in 2"),
        (lambda: [Choice("Any", [1, 2], picture="<svg>")], "whole SVG"),
        (lambda: 1 / 0, "presenter must not fail.*ZeroDivisionError.*test_conformance.py"),
    ],
)
def test_a_presenters_broken_promise_is_named(choices, message):
    class Broken(Presenter):
        def scene(self, seen):
            return Scene(choices=choices())

    family = rpsls.Family("race", Race, presenter=Broken)
    with pytest.raises(AssertionError, match=message):
        check_game({"game": "race"}, catalogue=catalogue_with(plugin(games=[family])))


def test_a_deep_copy_of_a_chance_has_its_own_stream_from_the_same_point():
    original = rpsls.Chance(1)
    original.random()
    clone = copy.deepcopy(original)
    assert [clone.random() for _ in range(5)] == [original.random() for _ in range(5)]


def test_a_ready_made_bot_that_holds_a_chance_passes():
    class Seeded:
        def __init__(self):
            self.chance = rpsls.Chance(1)

        def choose(self, view, moves):
            return self.chance.choice(moves)

    check_bot(Seeded(), "classic")


class CannotJoinLate:
    def __init__(self, game, chance):
        self.seen = []

    def choose(self, view, moves):
        self.seen.append(view.played)
        return moves[self.seen[view.played] % 3]


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        (lambda view, moves: "bazooka", "legal move.*bazooka"),
        (lambda view, moves: view.theirs[-1], "IndexError.*test_conformance.py, line"),
        (lambda view, moves: random.choice(moves), "same seed gave other moves"),
        (lambda game, chance: 1 / 0, "must start.*ZeroDivisionError"),
        (CannotJoinLate, f"join a match under way.*{line_of(CannotJoinLate.choose, 2)}"),
    ],
)
def test_a_bots_broken_promise_is_named(bot, message):
    with pytest.raises(AssertionError, match=message):
        check_bot(bot, "classic")
