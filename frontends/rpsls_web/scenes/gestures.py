"""The scene for gesture games."""

from collections.abc import Callable

from rpsls import RpslsError, Ruleset
from rpsls._engine.text import fold, without_accents
from rpsls.gestures.lexicon import spellings
from rpsls.gestures.presenting import art as hands
from rpsls.gestures.presenting import rounds, tells
from rpsls.gestures.presenting.rules import is_large
from rpsls_web.room import Room
from rpsls_web.scenes.scene import Json, Scene, Sight

_PLACEHOLDER_INK = "#8a85a3"


class GestureScene(Scene):
    kind = "gestures"

    def setup(self, game: Ruleset, sight: Sight) -> Json:
        large = is_large(game)
        gestures = [
            {
                "text": gesture.name,
                "label": gesture.label,
                "spellings": sorted(
                    {
                        form
                        for word in spellings(gesture)
                        for form in (word, without_accents(fold(word)))
                    }
                ),
                "picture": None if large else sight.picture(hands.picture(gesture, emoji=True)),
            }
            for gesture in game.gestures
        ]
        return {"gestures": gestures, "large": large}

    def state(self, sight: Sight) -> Json:
        last = _last_round(sight)
        return {
            "hands": [self._hand(sight, seat, last) for seat in (0, 1)],
            "line": last and rounds.result_line(last, sight.cast),
            "mood": last and (last.result(sight.seat) if sight.seat is not None else None),
            "totals": rounds.totals(sight.public, sight.cast),
            "progress": rounds.progress_line(sight.public, sight.outcome, sight.cast),
            "open": bool(sight.moves),
        }

    def log_length(self, sight: Sight) -> int:
        return int(sight.public.played)

    def log_entry(self, sight: Sight, index: int) -> Json:
        played, near = rounds.round_at(sight.public, index), sight.seat or 0
        return {"text": rounds.history_line(played, near), "result": played.result(near)}

    def result(self, sight: Sight, seat: int) -> str | None:
        last = None if sight.locked else _last_round(sight)
        return last and last.result(seat)

    def invitation(self, sight: Sight) -> str:
        return rounds.INVITATION

    def _hand(self, sight: Sight, seat: int, last: rounds.Round | None) -> Json:
        # The last round stays on show until this guest has chosen again.
        gesture = last.gestures[seat] if last and not sight.locked else None
        if seat == sight.seat and sight.locked:
            gesture = sight.locked
        if gesture:
            drawing = hands.picture(gesture, seat == (sight.seat or 0), emoji=True)
            label = gesture.label if sight.locked else rounds.caption(gesture)
        elif sight.chosen[seat]:
            drawing, label = hands.hidden_picture(), rounds.HAS_CHOSEN
        else:
            drawing, label = hands.empty_picture(_PLACEHOLDER_INK), "Yet to choose"
        return {"picture": sight.picture(drawing), "label": label}


def _last_round(sight: Sight) -> rounds.Round | None:
    return next(iter(rounds.recent_rounds(sight.public, 1)), None)


def teller(room: Room, seat: int | None) -> Callable[[], Json]:
    if seat is None or not isinstance(room.match.game, Ruleset):
        raise RpslsError("Tells are for the players of a gesture game.")
    view = room.match.view(seat)

    def job() -> Json:
        section = tells.section(view)
        findings = [{"text": f.sentence, "chart": tells.chart(f)} for f in section.findings]
        return {"findings": findings, "otherwise": section.otherwise}

    return job
