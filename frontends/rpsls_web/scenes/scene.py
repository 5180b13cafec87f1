"""What a scene is given, and the plain scene that shows any game."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rpsls import Outcome
from rpsls._engine.text import one_line, printable
from rpsls_display.wording import Cast

Json = dict[str, Any]


class Sight(NamedTuple):
    """All that one guest may know."""

    #: None for a watcher.
    seat: int | None
    view: Any
    public: Any
    moves: Sequence[Any]
    #: The guest's own waiting move.
    locked: Any
    chosen: tuple[bool, ...]
    outcome: Outcome | None
    cast: Cast
    #: Gives a picture's key, and sees that the browser gets the picture once.
    picture: Callable[[str], str]


class Scene:
    kind = "plain"

    def setup(self, game: Any, sight: Sight) -> Json:
        """What stays the same for a whole match."""
        return {}

    def state(self, sight: Sight) -> Json:
        moves = [{"text": str(move), "label": one_line(str(move))} for move in sight.moves]
        chosen = "" if sight.locked is None else f"\n\nYou chose: {sight.locked}"
        return {"text": printable(f"{sight.view}{chosen}"), "moves": moves}

    def log_length(self, sight: Sight) -> int:
        return 0

    def log_entry(self, sight: Sight, index: int) -> Json:
        raise IndexError(index)

    def result(self, sight: Sight, seat: int) -> str | None:
        """Which of the seat's win, lose and tie lamps is lit."""
        if sight.outcome is None:
            return None
        winner = sight.outcome.winner
        return "tie" if winner is None else "win" if winner == seat else "lose"

    def invitation(self, sight: Sight) -> str:
        return "Your move."
