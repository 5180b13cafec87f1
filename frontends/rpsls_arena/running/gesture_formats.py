"""What the arena needs to know about gesture games, for formats that know gestures by number."""

from rpsls._engine.game import AnyGame, Length
from rpsls._engine.text import fold
from rpsls.gestures.ruleset import GestureView, Ruleset

# What each gesture beats, in the order in which the other formats number them.
_STANDARD = {
    "rock": {"scissors", "lizard"},
    "paper": {"rock", "spock"},
    "scissors": {"paper", "lizard"},
    "spock": {"rock", "scissors"},
    "lizard": {"paper", "spock"},
}


def gesture_names(game: AnyGame) -> tuple[str, ...]:
    """Return the game's gestures, or an empty tuple if it is not a gesture game."""
    return game.gestures if isinstance(game, Ruleset) else ()


def rounds_since(view: object, seen: int) -> list[tuple[int, int]] | None:
    """Return the rounds after the first ``seen``, or None if this is not a gesture game's view.

    Each round is the position in the ruleset of this seat's gesture, and of its opponent's.
    """
    if not isinstance(view, GestureView):
        return None
    return [(mine.position, theirs.position) for mine, theirs in view.since(seen)]


def seat_and_length(view: object) -> tuple[int, Length]:
    if isinstance(view, GestureView):
        return view.seat, Length(view.best_of, view.rounds)
    return 0, Length()


def standard_order(game: AnyGame) -> tuple[str, ...]:
    """Return the gestures in the other formats' order, or nothing if their rules do not apply."""
    if not isinstance(game, Ruleset) or len(game.gestures) not in (3, 5):
        return ()
    names = tuple(_STANDARD)[: len(game.gestures)]
    beats = {fold(gesture): set(map(fold, game.beats(gesture))) for gesture in game.gestures}
    standard_beats = {name: _STANDARD[name] & set(names) for name in names}
    return names if beats == standard_beats else ()
