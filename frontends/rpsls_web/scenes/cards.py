"""The scene for the card game."""

from collections.abc import Callable

from rpsls import RpslsError
from rpsls_hidden_threat.game import HiddenThreat
from rpsls_hidden_threat.presenting import art
from rpsls_hidden_threat.presenting import sentences as story
from rpsls_hidden_threat.presenting.choices import HOW_TO_PICK, WHICH_PEG, picks
from rpsls_hidden_threat.view import CardView, SideView, describe_spot
from rpsls_web.room import Room
from rpsls_web.scenes.scene import Json, Scene, Sight


class CardScene(Scene):
    kind = "cards"

    def setup(self, game: HiddenThreat, sight: Sight) -> Json:
        return {
            "columns": game.variant.columns,
            "goal": story.GOAL,
            "howToPick": HOW_TO_PICK,
            "whichPeg": WHICH_PEG,
        }

    def state(self, sight: Sight) -> Json:
        view: CardView = sight.view
        hand = [
            {
                "label": pick.label,
                "picture": sight.picture(pick.picture),
                "prompt": pick.prompt,
                "atEnemy": pick.at_enemy,
                "verb": pick.verb,
                "misaimed": pick.misaimed,
                "moves": [
                    {"text": str(move), "label": story.advice(move, view), "cell": move.cell}
                    for move in pick.moves
                ],
            }
            for pick in picks(view, sight.moves)
        ]
        return {
            "enemy": self._fleet(sight, view.theirs, 1 - view.seat),
            "own": self._fleet(sight, view.mine, view.seat),
            "hand": hand,
            "open": bool(sight.moves),
            "hints": bool(sight.moves) and sight.cast.computer is not None,
            "latest": story.sentence(view.log[-1], sight.cast.names) if view.log else None,
        }

    def log_length(self, sight: Sight) -> int:
        return len(sight.public.log)

    def log_entry(self, sight: Sight, index: int) -> Json:
        return {"text": story.sentence(sight.public.log[index], sight.cast.names)}

    def invitation(self, sight: Sight) -> str:
        return story.status(sight.view, sight.cast.names, is_mine=True)

    def _fleet(self, sight: Sight, side: SideView, seat: int) -> Json:
        latest = story.last_struck(sight.view, seat)
        spots = [
            {
                "cell": spot.cell,
                "label": f"{spot.cell}: {describe_spot(spot)}",
                "picture": sight.picture(art.spot_picture(spot, latest=spot.cell == latest)),
            }
            for spot in side.grid
        ]
        return {
            "title": "Your fleet" if seat == sight.seat else f"{sight.cast.names[seat]}’s fleet",
            "spots": spots,
            "piles": story.piles(side),
            "hidden": story.still_hidden(side, sight.view),
            "powers": story.powers(side, sight.view),
        }


def hinter(room: Room, seat: int | None) -> Callable[[], Json]:
    match = room.match
    if seat is None or seat not in match.waiting or not isinstance(match.game, HiddenThreat):
        raise RpslsError("A hint is for your own turn in the card game.")
    if not any(match.bots):
        raise RpslsError("There are no hints against another person.")
    think, view = story.hinter(room.sitting, seat), match.view(seat)

    def job() -> Json:
        move = think()
        return {"move": str(move), "message": story.hint_line(move, view)}

    return job
