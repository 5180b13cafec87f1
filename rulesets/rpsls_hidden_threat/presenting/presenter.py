"""The card game's screen: two fleets and a hand."""

from collections.abc import Sequence

from rpsls.present import Cell, Line, Panel, Perspective, Presenter, Scene
from rpsls_hidden_threat.grid import Spot
from rpsls_hidden_threat.moves import Action, Event, Move
from rpsls_hidden_threat.notation import EXAMPLES
from rpsls_hidden_threat.pieces import Ship, red
from rpsls_hidden_threat.presenting import art, sentences
from rpsls_hidden_threat.presenting.choices import choices
from rpsls_hidden_threat.rulebook import power_text
from rpsls_hidden_threat.view import CardView, SideView, describe_spot

Seen = Perspective[CardView]


class CardPresenter(Presenter):
    typing_help = f"Type a move like {EXAMPLES}."
    adviser = "admiral"

    def scene(self, seen: Seen) -> Scene:
        view = seen.view
        sunk = [sum(spot.sunk for spot in _side(view, 1 - seat).grid) for seat in (0, 1)]
        return Scene(
            "table",
            status=seen.ending or sentences.status(view, seen.names, is_mine=bool(seen.moves)),
            message=self.tell(seen, view.log[-1]) if view.log else Line(sentences.GOAL),
            prompt=_prompt(seen.moves),
            totals=[Line(f"Ships sunk: {seen.names[0]} {sunk[0]}, {seen.names[1]} {sunk[1]}")],
            panels=[_fleet(seen, seat) for seat in seen.seats],
            choices=choices(view, seen.moves, own_panel=seen.seats.index(view.seat)),
        )

    def events(self, seen: Seen) -> Sequence[Event]:
        return seen.view.log

    def tell(self, seen: Seen, event: Event) -> Line:
        tone = "accent" if event.seat else ""
        return Line(sentences.sentence(event, seen.names), tone, seat=event.seat)

    def explain(self, seen: Seen, move: Move) -> str:
        return f"The admiral says: {sentences.advice(move, seen.view)}."

    def picture(self) -> str:
        return art.card_picture(red(2))


def _side(view: CardView, seat: int) -> SideView:
    return view.mine if seat == view.seat else view.theirs


def _prompt(moves: Sequence[Move]) -> str:
    actions = {move.action for move in moves}
    free = "You may mend first, for free. " * (Action.MEND in actions)
    return (free + "No card can be played, so redraw." * (Action.REDRAW in actions)).strip()


def _fleet(seen: Seen, seat: int) -> Panel:
    view, side = seen.view, _side(seen.view, seat)
    latest = sentences.last_struck(view, seat)
    whose = "Your" if seat == seen.you else f"{seen.names[seat]}’s"
    return Panel(
        f"{whose} fleet",
        [_cell(spot, latest=spot.cell == latest) for spot in side.grid],
        columns=view.variant.columns,
        caption=sentences.piles(side),
        notes=[
            *(_ship_note(spot, spot.ship, view) for spot in side.grid if spot.ship),
            Line(sentences.still_hidden(side, view)),
        ],
        seat=seat,
    )


def _cell(spot: Spot, *, latest: bool) -> Cell:
    if spot.ship is None:
        mark, tone = ("░░░░", "blue") if spot.face_down else ("~ ~", "muted")
    else:
        mark, tone = _damage(spot, spot.ship), "muted" if spot.sunk else "lose" * bool(spot.pegs)
    return Cell(
        f"{spot.cell}: {describe_spot(spot)}",
        text=f"{spot.cell} {mark}",
        picture=art.spot_picture(spot, latest=latest),
        name=spot.cell,
        tone=tone,
    )


def _damage(spot: Spot, ship: Ship) -> str:
    if spot.sunk:
        return "sunk"
    pegs = "●" * spot.damage + "○" * (ship.sinks_at - spot.damage)
    return pegs if ship.sinks_at <= 5 else f"{spot.damage}/{ship.sinks_at}"


def _ship_note(spot: Spot, ship: Ship, view: CardView) -> Line:
    """A terminal's grid has no room for the ship's name, so the brief form always gives it."""
    power = power_text(ship.power, view.variant) if ship.power and not spot.sunk else ""
    shield = f", shield {spot.shielding}" * bool(spot.shields)
    return Line(
        power and f"{ship.name}: {power}",
        "muted" if spot.sunk else "accent",
        brief=f"{spot.cell} {ship.name}{', sunk' * spot.sunk}{shield}" + (power and f": {power}"),
    )
