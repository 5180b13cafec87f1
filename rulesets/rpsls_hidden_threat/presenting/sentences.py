"""Describes the card game's moves and turns in sentences."""

from collections.abc import Sequence
from itertools import takewhile

from rpsls.present import Line, Perspective
from rpsls.present.text import counted, listed
from rpsls_hidden_threat.moves import Action, Event, Move
from rpsls_hidden_threat.view import CardView, SideView

COLOURS = ("blue", "red")
GOAL = "Find and sink every enemy ship."
OPENING = f"{GOAL} Nobody knows where the ships lie, not even their owner."


def sentence(event: Event, names: Sequence[str]) -> str:
    """Describe a move that has been made, for the history."""
    player = names[event.seat]
    move = event.move
    ship = event.ship.name if event.ship else ""
    again = "" if event.lapsed else ", and plays again"
    action = {
        Action.FIRE: f"fires {move.card} at {move.cell}. {_shot(event)}",
        Action.SHIELD: f"shields the {ship}.",
        Action.PLAY_TWO: "uses Play Two.",
        Action.DISCARD: f"discards {counted(move.whites, 'white card')}.",
        Action.DRAW_THREE: "uses Draw Three.",
        Action.REPAIR: f"repairs the {ship}, removing {_peg(move)}{again}.",
        Action.MEND: f"mends the {ship}, removing {_peg(move)}.",
        Action.REDRAW: f"cannot play, and discards {listed(event.shown) or 'an empty hand'}.",
    }[move.action]
    if event.lapsed and move.action is Action.DRAW_THREE:
        return f"{player} uses Draw Three, and draws nothing that can be played."
    if event.lapsed:
        return f"{player} {action} {player} has no card to play next."
    return f"{player} {action}"


def _peg(move: Move) -> str:
    return f"{move.peg.damage} damage ({move.peg.card})" if move.peg else ""


def _shot(event: Event) -> str:
    if event.ship is None:
        return "Open sea."
    name = event.ship.name
    parts = []
    if event.revealed:
        parts.append(f"It is the {name}!" if event.damage else f"It is the {name}, unharmed.")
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


def status(seen: Perspective[CardView]) -> str:
    """Say whose turn it is, and what they have left to do."""
    view = seen.view
    seat = view.to_move or 0
    owner = "Your" if seat == seen.you else f"{seen.names[seat]}’s"
    whose = f"{owner} turn ({COLOURS[seat]})"
    if view.drawn:
        more = f", then {view.owed - 1} more" if view.owed > 1 else ""
        return f"{whose}: play one that you drew{more}."
    if view.has_played:
        return f"{whose}: {counted(view.owed, 'more card')} to play."
    if Move(Action.REDRAW) in seen.moves:
        return f"{whose}: no card can be played, so redraw."
    return f"{whose}: play one card." if seen.moves else f"{whose}."


def in_brief(event: Event) -> str:
    """Describe a move without its player's name, briefly enough for a turn to fit on a phone."""
    move = event.move
    if move.action is Action.FIRE:
        return f"{move.card} at {move.cell}, {_brief_shot(event)}"
    if event.ship:
        return f"{move.action} {event.ship.name}"
    if move.whites:
        return f"{move.action} {move.whites}"
    return str(move.action)


def _brief_shot(event: Event) -> str:
    if event.ship is None:
        return "sea"
    if event.sunk:
        return f"{event.ship.name} sunk"
    if event.hull_damage:
        through = ", shield broken" if event.shields_broken else ""
        return f"{event.ship.name} hit for {event.hull_damage}{through}"
    if event.damage:
        return f"{event.ship.name}'s shield took the hit"
    return f"{event.ship.name} found"


def latest_turn(view: CardView, seat: int) -> dict[str, Event]:
    """Return, by cell, the last move on this seat's grid in the latest turn."""
    by_cell: dict[str, Event] = {}
    for event in takewhile(lambda event: event.seat == view.log[-1].seat, reversed(view.log)):
        target_seat = 1 - event.seat if event.move.action is Action.FIRE else event.seat
        if event.move.cell and target_seat == seat:
            by_cell.setdefault(event.move.cell, event)
    return by_cell


def piles(side: SideView) -> str:
    discards = len(side.discards) + len(side.spent)
    return f"Hand {side.hand_size}, deck {side.deck_size}, discards {discards}"


def still_hidden(side: SideView, view: CardView) -> Line:
    revealed = {spot.ship for spot in side.grid}
    hidden = [ship for ship in view.variant.fleet if ship not in revealed]
    if not hidden:
        return Line("All ships found.", "muted")
    first, *others = hidden
    ships = [
        f"{first.name} (sinks at {first.sinks_at})",
        *(f"{ship.name} ({ship.sinks_at})" for ship in others),
    ]
    brief = f"Hidden: {', '.join(ship.name for ship in hidden)}"
    return Line(f"Hidden: {', '.join(ships)}", "muted", brief=brief)


def advice(move: Move, view: CardView) -> str:
    """Describe a move as an instruction, for a button or a hint."""
    if move.action is Action.FIRE:
        ship = view.theirs.spot(move.cell).ship
        target = f"the {ship.name} at {move.cell}" if ship else move.cell
        return f"Fire {move.card} at {target}"
    own_ship = view.mine.spot(move.cell).ship if move.cell else None
    name = own_ship.name if own_ship else ""
    return {
        Action.SHIELD: f"Shield your {name}",
        Action.PLAY_TWO: "Play two",
        Action.DISCARD: f"Discard {counted(move.whites, 'white')}",
        Action.DRAW_THREE: "Draw three",
        Action.REPAIR: f"Repair {_peg(move)} on your {name}",
        Action.MEND: f"Mend {_peg(move)} on your {name}",
        Action.REDRAW: "Show your hand and draw a new one",
    }[move.action]
