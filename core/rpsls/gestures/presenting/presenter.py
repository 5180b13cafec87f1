"""A gesture game's screen: two booths, the result, the choices, the totals and the rules."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from rpsls._engine.errors import IllegalMove
from rpsls._engine.game import Length
from rpsls._engine.text import capitalised, counted, figure, fold, listed, without_accents
from rpsls.gestures.gesture import Gesture, spellings
from rpsls.gestures.presenting import art
from rpsls.gestures.ruleset import GestureView, Ruleset
from rpsls.gestures.wins import Verdict
from rpsls.present import Cell, Choice, Line, Move, Page, Panel, Perspective, Presenter, Scene

T = TypeVar("T")
Seen = Perspective[GestureView]

_MAX_LOOK_UP_RESULTS = 20
#: With more gestures than this, the rules are too long to show one to a line.
_MAX_GESTURES_IN_FULL = 15
_SIDES = ("left", "right")
_FULL_STOPS = " .!。！"


class _Round(NamedTuple):
    #: Seat 0's gesture is first, so that the verdict's winner is a seat.
    gestures: tuple[Gesture, Gesture]
    verdict: Verdict


def _tells(seen: Seen) -> Iterable[str | Cell]:
    from rpsls.gestures.tells import tells_page

    return tells_page(seen.view, seen.not_own, seen.earlier)


def _count_plays(seen: Seen) -> Counter[str]:
    from rpsls.gestures.tells import count_plays

    return count_plays(seen.view, seen.not_own)


class GesturePresenter(Presenter):
    """Shows a gesture game. ``Presenter`` says what each attribute and method is for."""

    game: Ruleset
    rules_title = "Winning Combinations"
    typing_help = (
        "Type a gesture, or its first letters. Type rules and a gesture to see what it beats."
    )
    no_length = "Open-ended"
    is_endless = True
    # People win half of their short matches against any bot. Skill shows only in a long one.
    challenge = Length(best_of=19)
    pages = (Page("tells", "Your tells", "your habits, if you have any", _tells, _count_plays),)

    def __init__(self, game: Ruleset) -> None:
        super().__init__(game)
        self.topics = _menu_order(game)
        self._choices = _choices(game)

    def scene(self, seen: Seen) -> Scene:
        last_round = message = None
        if seen.view.played:
            last_round = _round_at(seen.view, seen.view.played - 1)
            message = Line(_result_line(last_round, seen), seen.tone(last_round.verdict.winner))
        return Scene(
            "booths",
            status=_status(seen),
            message=message,
            prompt="Choose a gesture.",
            totals=_totals(seen, self.count(seen)),
            panels=[_booth(seen, seat, last_round) for seat in seen.seats],
            choices=self._choices,
            ending=_ending(seen),
        )

    def events(self, seen: Seen) -> Sequence[int]:
        return range(seen.view.played)

    def tell(self, seen: Seen, event: int) -> Line:
        played = _round_at(seen.view, event)
        left, right = (played.gestures[seat].label for seat in seen.seats)
        return Line(
            f"{left} against {right}: {_result_line(played, seen)}",
            seen.tone(played.verdict.winner, seen.seats[0]),
            brief=f"{event + 1}. {left} vs {right}",
        )

    def count(self, seen: Seen) -> dict[str, float]:
        # The totals are kept by side of the screen, since a resumed match may swap the seats.
        view = seen.view
        counts: dict[str, float] = {"played": view.played, "ties": view.ties}
        for side, seat in zip(_SIDES, seen.seats, strict=True):
            counts[f"{side} wins"] = view.wins if seat == view.seat else view.losses
            counts[f"{side} points"] = view.my_points if seat == view.seat else view.their_points
        return counts

    def score(self, seen: Seen) -> str:
        return _score(seen)

    def is_private(self, view: object, shared: object) -> bool:
        return False

    def rules(self) -> Iterable[str]:
        if _has_many_gestures(self.game):
            return _rules_by_gesture(self.game)
        return self.rules_in_full()

    def rules_in_full(self) -> Iterable[str]:
        for win in self.game.wins():
            verdict = self.game.judge(*win)
            points = f" ({counted(verdict.points, 'point')})" if self.game.has_points else ""
            yield verdict.sentence + points
        for tie in self.game.ties():
            yield self.game.judge(*tie).sentence

    def look_up(self, topic: str) -> list[str]:
        try:
            gestures = self.game.lexicon.find(topic, str.startswith, str.__contains__)
            gestures = gestures[:_MAX_LOOK_UP_RESULTS] or [self.game.gesture(topic)]
        except IllegalMove as error:
            return [str(error)]
        return [line for gesture in gestures for line in _matchups(self.game, gesture)]

    def diagram(self, dark: bool = False) -> str:
        from rpsls.gestures.presenting.diagram import DARK, LIGHT, diagram

        return diagram(self.game, DARK if dark else LIGHT)

    def picture(self) -> str:
        return art.game_picture(self.game)

    def summary(self) -> str:
        text = capitalised(f"{listed(self.game.gestures, 'or', most=5)}.")
        if self.game.has_points:
            text += " Wins earn points."
        return text


def _has_many_gestures(rules: Ruleset) -> bool:
    return len(rules.gestures) > _MAX_GESTURES_IN_FULL


def _menu_order(rules: Ruleset) -> Sequence[Gesture]:
    """Return the gestures in the file's order, or in alphabetical order if there are many."""
    if _has_many_gestures(rules):
        return sorted(rules.gestures, key=lambda gesture: without_accents(fold(gesture)))
    return rules.gestures


# A presenter is made for every match, and drawing 1,001 pictures each time would be slow.
@lru_cache(maxsize=32)
def _choices(rules: Ruleset) -> tuple[Choice, ...]:
    return tuple(_choice(rules, gesture) for gesture in _menu_order(rules))


def _choice(rules: Ruleset, gesture: Gesture) -> Choice:
    _name, *aliases = spellings(gesture)
    return Choice(
        gesture.label,
        [Move(gesture.name)],
        text=_with_emoji(gesture),
        picture=art.picture(rules, gesture, mirrored=True),
        # With many gestures the help would run to megabytes, so it is left to look_up.
        help="" if _has_many_gestures(rules) else " ".join(_matchups(rules, gesture)),
        aliases=aliases,
    )


def _with_emoji(gesture: Gesture) -> str:
    return f"{gesture.emoji} {gesture.label}" if gesture.emoji else gesture.label


def _booth(seen: Seen, seat: int, last_round: _Round | None) -> Panel:
    """Return one player's panel: their name, and the gesture that they last played."""
    if last_round is None:
        return Panel(seen.names[seat], seat=seat)
    gesture = last_round.gestures[seat]
    is_on_left = seat == seen.seats[0]
    hand = Cell(
        f"Played {gesture}",
        text=_with_emoji(gesture),
        picture=art.picture(seen.view.ruleset, gesture, mirrored=is_on_left),
        name=gesture.label,
    )
    tone = seen.tone(last_round.verdict.winner, seat)
    return Panel(seen.names[seat], [hand], seat=seat, tone=tone)


def _by_seat(view: GestureView, mine: T, theirs: T) -> tuple[T, T]:
    """Return the two values with seat 0's first."""
    return (theirs, mine) if view.seat else (mine, theirs)


def _round_at(view: GestureView, index: int) -> _Round:
    first, second = _by_seat(view, view.mine[index], view.theirs[index])
    return _Round((first, second), view.ruleset.judge(first, second))


def _result_line(played: _Round, seen: Seen) -> str:
    names = seen.names
    winner = played.verdict.winner
    if winner is None:
        first, second = played.gestures
        if first == second:
            chosen = f"{names[0]} and {names[1]} both selected {first.label}"
        else:
            chosen = f"{names[0]} selected {first.label} and {names[1]} selected {second.label}"
        return f"It is a Tie! {chosen}. Try again!"
    sentence = played.verdict.sentence.rstrip(_FULL_STOPS)
    if winner == seen.computer:
        return f"OH NO! {names[1 - winner]} loses and {names[winner]} Wins! - {sentence}!"
    return f"{names[winner]} Wins - {sentence}!"


def _totals(seen: Seen, this_match: dict[str, float]) -> list[Line]:
    earlier = seen.earlier or {}
    totals = {key: count + earlier.get(key, 0) for key, count in this_match.items()}
    side_of = dict(zip(seen.seats, _SIDES, strict=True))
    lines = [Line(f"Total Games Played: {totals['played']}")]
    for seat, name in enumerate(seen.names):
        wins = totals[f"{side_of[seat]} wins"]
        lines.append(Line(f"{name} Won: {wins}", seat=seat))
    lines.append(Line(f"Ties: {totals['ties']}"))
    if seen.view.ruleset.has_points:
        for seat, name in enumerate(seen.names):
            points = totals[f"{side_of[seat]} points"]
            lines.append(Line(f"{name} Points: {figure(points)}", seat=seat))
    if seen.length and seen.earlier is not None:
        lines.append(Line(f"This Match: {_score(seen)}", "accent"))
    return lines


def _score(seen: Seen) -> str:
    """Return the score that decides the match, such as "2-1", in the order of the booths."""
    view = seen.view
    on_points = view.ruleset.has_points and not view.best_of
    mine, theirs = (view.my_points, view.their_points) if on_points else (view.wins, view.losses)
    scores = _by_seat(view, mine, theirs)
    text = "-".join(figure(scores[seat]) for seat in seen.seats)
    return f"{text} on points" if on_points else text


def _ending(seen: Seen) -> list[Line]:
    if seen.outcome is None:
        return []
    detail = f"Final score: {_score(seen)}."
    if seen.outcome.reason:
        # After a resignation the winner may be behind, so a bare score would look like a mistake.
        left, right = (seen.names[seat] for seat in seen.seats)
        detail = f"The score was {_score(seen)}, {left} against {right}."
    return [Line(seen.ending, seen.tone(seen.outcome.winner)), Line(detail)]


def _status(seen: Seen) -> str:
    """Return where the match stands: its length and round, or how it ended."""
    view = seen.view
    if seen.outcome:
        return " ".join(line.text for line in _ending(seen))
    if view.best_of:
        needed = counted(view.best_of // 2 + 1, "win")
        return f"Best of {view.best_of}: first to {needed}. Ties are replayed."
    if view.rounds:
        return f"Round {view.played + 1} of {view.rounds}"
    return f"Round {view.played + 1}"


def _rules_by_gesture(rules: Ruleset) -> Iterator[str]:
    """Yield a line for each gesture, with its wins and ties. Its losses are on the other lines."""
    for gesture in rules.gestures:
        wins, _losses, *ties = _matchups(rules, gesture)
        yield " ".join([wins, *ties])


def _matchups(rules: Ruleset, gesture: Gesture) -> list[str]:
    """Return a sentence each for the gesture's wins, its losses and, if it has any, its ties."""
    beaten: Sequence[str] = rules.beats(gesture)
    if rules.has_points:
        beaten = [f"{other} (for {figure(rules.judge(gesture, other).points)})" for other in beaten]
    sentences = [
        f"{gesture.label} beats {_list_all(beaten)}.",
        f"{gesture.label} loses to {_list_all(rules.loses_to(gesture))}.",
    ]
    ties = [
        other for other in rules.gestures if other is not gesture and rules.is_tie(gesture, other)
    ]
    if ties:
        sentences.append(f"{gesture.label} ties with {_list_all(ties)}.")
    return sentences


def _list_all(names: Sequence[str]) -> str:
    return listed(names, most=len(names)) if names else "nothing"
