"""The sign above the game, which says who is missing and what is being done about it."""

from collections.abc import Iterator

from rpsls.present.text import counted
from rpsls_web.guest import Guest
from rpsls_web.room import NO_OPPONENT, Room


def notices(room: Room, guest: Guest) -> Iterator[str]:
    """Yield each sentence that applies to this guest."""
    match = room.match
    seat = room.seats.number_of(guest)
    if seat is not None:
        if missed := _missed_moves(room, seat):
            yield f"While you were away, the computer made {counted(missed, 'move')} for you."
    elif room.seats.is_player(guest):
        yield "You are watching, as your seat is open in another tab or window."
    else:
        yield "You are watching."
    outcome = match.outcome
    if room.clock.seconds and outcome and outcome.reason == "forfeited":
        yield f"{match.names[0 if outcome.winner else 1]} ran out of time."
    if room.rematch_offer is not None and room.rematch_offer != seat:
        yield f"{match.names[room.rematch_offer]} offers a rematch."
    if absence := _absence(room):
        yield absence


def is_deserted(room: Room) -> bool:
    """Whether both seats are kept for people who are away, so that nobody can free one."""
    return all(seat and not seat.guest for seat in room.seats.places)


def _missed_moves(room: Room, seat: int) -> int:
    """Return how many moves the computer has made for this player since their own last one."""
    made = room.match.moves_made(seat)
    latest_first = reversed(room.match.stood_in(seat))
    return sum(index == made - back for back, index in enumerate(latest_first, 1))


def _absence(room: Room) -> str:
    if room.lacks_a_player:
        return NO_OPPONENT
    if None in room.seats.places:
        return "The second seat is empty, so the computer is playing it."
    for number, seat in enumerate(room.seats.taken):
        name = room.match.names[number]
        if seat.guest:
            continue
        if not seat.claimed:
            return f"This saved match goes on when {name} opens their own link."
        if is_deserted(room):
            return (
                "Both players are away. To get your seat back, use the browser that you played in."
            )
        if room.match.outcome:
            return f"{name} is away."
        if not seat.grace:
            return f"The computer is standing in until {name} comes back."
        clock = ", so the clock has stopped" if room.clock.seconds else ""
        grace = counted(room.limits.grace_seconds, "second")
        return f"{name} is away{clock}. After {grace} the computer will stand in."
    return ""
