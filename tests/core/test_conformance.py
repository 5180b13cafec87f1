"""What every registered game, and every registered bot, must do."""

import copy

import pytest

import rpsls

CATALOGUE = rpsls.Catalogue()
GAMES = CATALOGUE.games()
PAIRINGS = [(game, spec.name) for game in GAMES for spec in CATALOGUE.bots(game)]

every_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: game.source.name)
every_bot = pytest.mark.parametrize(
    ("game", "name"), PAIRINGS, ids=[f"{name}-{game.source.name}" for game, name in PAIRINGS]
)


def new_match(game, seed):
    return rpsls.Match(game, seed=seed, rounds=20 if isinstance(game, rpsls.Ruleset) else None)


def random_play(match, seed):
    """Gives each seat just before it moves."""
    chance = rpsls.Chance(seed)
    while match.waiting:
        seat = match.waiting[0]
        yield seat
        match.submit(seat, chance.choice(match.moves(seat)))


@every_game
def test_a_game_ends_with_an_outcome(game):
    match = new_match(game, 1)
    for count, _ in enumerate(random_play(match, 1)):
        assert match.outcome is None
        assert count < 10_000
    assert match.outcome.winner in (0, 1, None)


@every_game
def test_each_move_has_its_own_text_which_reads_back(game):
    match = new_match(game, 2)
    for seat in random_play(match, 2):
        moves, view = match.moves(seat), match.view(seat)
        assert len({str(move) for move in moves}) == len(moves) > 0
        assert [game.read_move(view, str(move)) for move in moves] == list(moves)
        with pytest.raises(rpsls.IllegalMove):
            game.read_move(view, "no such move")


@every_game
def test_the_same_seed_and_moves_give_equal_views(game):
    one, other = new_match(game, 3), new_match(game, 3)
    for _ in zip(random_play(one, 3), random_play(other, 3), strict=True):
        for seat in (0, 1, None):
            assert one.view(seat) == other.view(seat)
            assert repr(one.view(seat)) == repr(other.view(seat))
            assert str(one.view(seat)).strip()


@every_game
def test_a_view_does_not_change_as_play_goes_on(game):
    match = new_match(game, 4)
    kept = [(view := match.view(seat), repr(view)) for seat in random_play(match, 4)]
    assert [repr(view) for view, _ in kept] == [shown for _, shown in kept]
    assert kept[0][0] != kept[-1][0]


@every_game
def test_a_view_does_not_hold_the_seed(game):
    match = new_match(game, 987654321)
    for seat in random_play(match, 5):
        assert "987654321" not in repr(match.view(seat))


@every_game
def test_a_step_leaves_its_state_alone(game):
    chance = rpsls.Chance(6)
    state = game.start(chance)
    for _ in range(10):
        moves = {seat: chance.choice(game.moves(state, seat)) for seat in game.to_move(state)}
        if not moves:
            break
        before = [repr(game.view(state, seat)) for seat in (0, 1)]
        after = game.step(state, copy.copy(moves), chance)
        assert [repr(game.view(state, seat)) for seat in (0, 1)] == before
        state = after


@every_game
def test_a_record_replays_to_the_same_end(game):
    match = new_match(game, 7)
    list(random_play(match, 7))
    again = rpsls.Match.from_json(match.to_json())
    assert (again.outcome, again.view(0), again.view(1)) == (
        match.outcome,
        match.view(0),
        match.view(1),
    )


@every_game
def test_a_game_describes_itself(game):
    assert game.source.title
    assert all(isinstance(line, str) for line in game.describe())
    assert any(game.describe())


def choices(game, name, seat, seed, joining_after=0):
    match, made = new_match(game, 8), []
    bot, chance = CATALOGUE.bot(name, game, seed), rpsls.Chance(9)
    for count in range(10_000):
        if not match.waiting:
            return made
        mover = match.waiting[0]
        moves = match.moves(mover)
        if mover == seat and count >= joining_after:
            made.append(bot.choose(match.view(seat), moves))
            assert made[-1] in moves
            match.submit(seat, made[-1])
        else:
            match.submit(mover, chance.choice(moves))
    raise AssertionError("the match did not end")


@every_bot
@pytest.mark.parametrize("seat", [0, 1])
def test_a_bot_plays_legally_and_the_same_for_the_same_seed(game, name, seat):
    assert choices(game, name, seat, seed=1) == choices(game, name, seat, seed=1) != []


@every_bot
def test_a_bot_can_join_a_match_under_way(game, name):
    assert choices(game, name, 1, seed=2, joining_after=14)
