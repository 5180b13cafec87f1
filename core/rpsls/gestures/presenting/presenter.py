"""A gesture game's screen: two booths, the result, the choices and the totals."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from rpsls._engine.errors import IllegalMove
from rpsls._engine.text import fold, listed, without_accents
from rpsls.gestures.gesture import Gesture
from rpsls.gestures.presenting import art, rounds
from rpsls.gestures.presenting.rounds import Round, Seen
from rpsls.gestures.presenting.rules import MOST_IN_FULL, every_rule, rules_by_gesture, strengths
from rpsls.gestures.ruleset import Ruleset
from rpsls.present import Cell, Choice, Line, Move, Page, Panel, Presenter, Scene

_MOST_LOOKED_UP = 20


def _tells(seen: Seen) -> Iterable[str | Cell]:
    from rpsls.gestures.presenting.tells import tells_page

    return tells_page(seen.view)


class GesturePresenter(Presenter):
    game: Ruleset
    rules_title = "Winning Combinations"
    typing_help = "Type a gesture, or its first letters; after rules, it shows that gesture's own."
    no_length = "Open-ended"
    pages = (Page("tells", "Your tells", "your habits, if you have any", _tells),)

    def __init__(self, game: Ruleset) -> None:
        super().__init__(game)
        self.topics = _in_order(game)
        self._choices = _choices(game)

    def scene(self, seen: Seen) -> Scene:
        played = seen.view.played
        last = rounds.round_at(seen.view, played - 1) if played else None
        return Scene(
            "booths",
            status=rounds.progress_line(seen),
            message=last and Line(rounds.result_line(last, seen), seen.tone(last.verdict.winner)),
            prompt="Choose a gesture, then press Play.",
            totals=rounds.totals(seen),
            panels=[_booth(seen, seat, last) for seat in seen.seats],
            choices=self._choices,
        )

    def events(self, seen: Seen) -> Sequence[int]:
        return range(seen.view.played)

    def tell(self, seen: Seen, event: int) -> Line:
        played = rounds.round_at(seen.view, event)
        left, right = (played.gestures[seat].label for seat in seen.seats)
        return Line(
            f"{left} against {right}: {rounds.result_line(played, seen)}",
            seen.tone(played.verdict.winner, seen.seats[0]),
            brief=f"{event + 1}. {left} vs {right}",
        )

    def count(self, seen: Seen) -> dict[str, float]:
        return rounds.counts(seen)

    def is_private(self, view: object, shared: object) -> bool:
        return False

    def rules(self) -> Iterable[str]:
        many = len(self.game.gestures) > MOST_IN_FULL
        return rules_by_gesture(self.game) if many else every_rule(self.game)

    def rules_in_full(self) -> Iterable[str]:
        return every_rule(self.game)

    def look_up(self, topic: str) -> list[str]:
        lexicon = self.game._lexicon
        fits = lexicon.named(topic) or lexicon.starting(topic) or lexicon.containing(topic)
        try:
            fits = fits or [self.game.gesture(topic)]
        except IllegalMove as refusal:
            return [str(refusal)]
        return [line for each in fits[:_MOST_LOOKED_UP] for line in strengths(self.game, each)]

    def diagram(self, dark: bool = False) -> str:
        from rpsls.gestures.presenting.diagram import DARK, LIGHT, diagram

        return diagram(self.game, DARK if dark else LIGHT)

    def picture(self) -> str:
        gestures = self.game.gestures
        return art.picture(self.game, gestures[-1 if len(gestures) <= 5 else -2])

    def summary(self) -> str:
        choice = listed(self.game.gestures, "or", most=5)
        return f"Both choose at once: {choice}." + " Wins earn points." * self.game.has_points


def _in_order(rules: Ruleset) -> Sequence[Gesture]:
    """A few keep their file's order. Among many, one is found by its letters."""
    if len(rules.gestures) <= MOST_IN_FULL:
        return rules.gestures
    return sorted(rules.gestures, key=lambda gesture: without_accents(fold(gesture)))


@lru_cache(maxsize=32)
def _choices(rules: Ruleset) -> tuple[Choice, ...]:
    """Many gestures get no help here, since it would run to megabytes. ``look_up`` has it."""
    few = len(rules.gestures) <= MOST_IN_FULL
    return tuple(
        Choice(
            gesture.label,
            [Move(gesture.name)],
            picture=art.picture(rules, gesture, mirrored=True),
            help=" ".join(strengths(rules, gesture)) if few else "",
            aliases=[*gesture.aliases, *filter(None, [gesture.emoji])],
        )
        for gesture in _in_order(rules)
    )


def _booth(seen: Seen, seat: int, last: Round | None) -> Panel:
    if last is None:
        return Panel(seen.names[seat], seat=seat)
    hand = _hand(seen.view.ruleset, last.gestures[seat], facing_right=seat == seen.seats[0])
    return Panel(seen.names[seat], [hand], seat=seat, tone=seen.tone(last.verdict.winner, seat))


def _hand(rules: Ruleset, gesture: Gesture, *, facing_right: bool) -> Cell:
    return Cell(
        f"Played {gesture}",
        text=f"{gesture.emoji or ''} {gesture.label}".strip(),
        picture=art.picture(rules, gesture, mirrored=facing_right),
        name=gesture.label,
    )
