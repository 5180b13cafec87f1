"""The card game in plain sentences."""

from collections.abc import Sequence

from rpsls.present.text import counted, listed
from rpsls_hidden_threat.moves import Action, Event, Move
from rpsls_hidden_threat.view import CardView, SideView

GOAL = "Find and sink every enemy ship. Nobody knows where the ships lie, not even their owner."


def sentence(event: Event, names: Sequence[str]) -> str:
    who, move, ship = names[event.seat], event.move, event.ship and event.ship.name
    told = {
        Action.FIRE: f"fires {move.card} at {move.cell}. {_shot(event)}",
        Action.SHIELD: f"shields the {ship}.",
        Action.PLAY_TWO: "uses Play Two.",
        Action.DISCARD: f"discards {counted(move.whites, 'white card')}.",
        Action.DRAW_THREE: "draws three cards.",
        Action.REPAIR: f"repairs the {ship}, removing {move.peg}, and plays again.",
        Action.MEND: f"mends the {ship}, removing {move.peg}.",
        Action.REDRAW: f"cannot play, and discards {listed(event.shown) or 'an empty hand'}.",
    }[move.action]
    lapse = f" With no card to play, {who} forgoes {counted(event.lapsed, 'play')}."
    return f"{who} {told}{lapse if event.lapsed else ''}"


def _shot(event: Event) -> str:
    if event.ship is None:
        return "Open sea."
    name, parts = event.ship.name, []
    if event.revealed:
        parts.append(f"It is the {name}{'!' if event.damage else ', unharmed.'}")
    if event.shields_broken:
        parts.append("A shield breaks." if event.shields_broken == 1 else "The shields break.")
    elif event.damage > event.hull_damage:
        parts.append("A shield takes the hit.")
    subject = "It" if event.revealed else f"The {name}"
    if event.sunk:
        parts.append(f"{subject} sinks!")
    elif event.hull_damage:
        parts.append(f"{subject} takes {event.hull_damage} damage.")
    return " ".join(parts)


def status(view: CardView, names: Sequence[str], *, is_mine: bool) -> str:
    """Whose turn it is, and what they owe."""
    if view.to_move is None:
        return "The game is over."
    owed = counted(view.owed, "play")
    if not is_mine:
        return f"{names[view.to_move]} is playing: {owed} owed."
    if view.drawn:
        more = f", then {view.owed - 1} more" if view.owed > 1 else ""
        return f"Play one of the cards that you drew{more}."
    return f"Your turn: {owed} owed." if view.has_played else "Your turn: play one card."


def last_struck(view: CardView, seat: int) -> str | None:
    """The cell of the latest move, if that was on this seat's grid."""
    last = view.log[-1] if view.log else None
    on_this_grid = last and (last.seat != seat) == (last.move.action is Action.FIRE)
    return last.move.cell if last and on_this_grid else None


def piles(side: SideView) -> str:
    discards = len(side.discards) + len(side.spent)
    return f"Hand {side.hand_size}, deck {side.deck_size}, discards {discards}"


def still_hidden(side: SideView, view: CardView) -> str:
    found = {spot.ship for spot in side.grid}
    hidden = [f"{ship.name} {ship.sinks_at}" for ship in view.variant.fleet if ship not in found]
    return f"Still hidden: {', '.join(hidden)}" if hidden else "Every ship has been found."


def advice(move: Move, view: CardView) -> str:
    """A move as an instruction."""
    if move.action is Action.FIRE:
        ship = view.theirs.spot(move.cell).ship
        target = f"the {ship.name} at {move.cell}" if ship else move.cell
        return f"Fire {move.card} at {target}"
    own = view.mine.spot(move.cell).ship if move.cell else None
    name = own and own.name
    return {
        Action.SHIELD: f"Shield your {name}",
        Action.PLAY_TWO: "Play two",
        Action.DISCARD: f"Discard {counted(move.whites, 'white')}",
        Action.DRAW_THREE: "Draw three",
        Action.REPAIR: f"Repair {move.peg} on your {name}",
        Action.MEND: f"Mend {move.peg} on your {name}",
        Action.REDRAW: "Show your hand and draw a new one",
    }[move.action]
