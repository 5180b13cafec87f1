"""The card game's screen: two fleets and a hand."""

from collections.abc import Iterator, Sequence

from rpsls.present import Cell, Line, Panel, Perspective, Presenter, Scene
from rpsls_hidden_threat import rulebook
from rpsls_hidden_threat.game import HiddenThreat
from rpsls_hidden_threat.moves import Action, Event, Move
from rpsls_hidden_threat.notation import examples
from rpsls_hidden_threat.pieces import Peg, Power, Ship, Spot, red
from rpsls_hidden_threat.presenting import art, sentences, teaching
from rpsls_hidden_threat.presenting.choices import choices
from rpsls_hidden_threat.presenting.sentences import COLOURS
from rpsls_hidden_threat.view import CardView, SideView, describe_spot

CardPerspective = Perspective[CardView]


# These are short, so that all of a fleet's powers fit under its grid.
_BRIEF_POWERS = {
    Power.MEND: "mends each turn",
    Power.DIVE: "only white hurts it",
    Power.WHITE_DAMAGE: "white does damage",
    Power.RED_BONUS: "red does 1 more",
    Power.BIG_HAND: "bigger hand",
}


class CardPresenter(Presenter):
    """Shows the card game on a table. ``rpsls.present.Presenter`` documents the methods."""

    game: HiddenThreat
    adviser = "admiral"

    def __init__(self, game: HiddenThreat) -> None:
        super().__init__(game)
        self.typing_help = f"Type a move like {examples(game.variant)}."

    def scene(self, seen: CardPerspective) -> Scene:
        view = seen.view
        return Scene(
            "table",
            status=seen.ending or sentences.status(seen),
            message=self.tell(seen, view.log[-1]) if view.log else Line(sentences.OPENING),
            prompt=_prompt(seen),
            totals=[_total(seen, seat) for seat in seen.seats],
            panels=[_fleet(seen, seat) for seat in seen.seats],
            choices=choices(view, seen.moves, own_panel=seen.seats.index(view.seat)),
        )

    def score(self, seen: CardPerspective) -> str:
        mine, theirs = (_ships_sunk_by(seen, seat) for seat in seen.seats)
        return f"{mine}-{theirs} in ships"

    def events(self, seen: CardPerspective) -> Sequence[Event]:
        return seen.view.log

    def tell(self, seen: CardPerspective, event: Event) -> Line:
        return Line(
            sentences.sentence(event, seen.names),
            COLOURS[event.seat],
            brief=sentences.in_brief(event),
            seat=event.seat,
        )

    def explain(self, seen: CardPerspective, move: Move) -> str:
        advice = sentences.advice(move, seen.view)
        return f"The admiral says: {advice}. {teaching.reason(move, seen.view)}"

    def rules(self) -> Iterator[str | Cell]:
        variant = self.game.variant
        yield from rulebook.overview(variant)
        yield from ("", Cell(rulebook.CARDS_HEADING, tone="accent"))
        for card, line in rulebook.card_lines(variant).items():
            yield Cell(line, picture=art.card_picture(card))
        yield from ("", Cell(rulebook.ships_heading(variant), tone="accent"))
        for ship in variant.fleet:
            picture = art.spot_picture(Spot("", face_down=False, ship=ship), seat=0)
            yield Cell(rulebook.ship_line(ship, variant), picture=picture)
        yield from ("", Cell("How the cards on the table look:", tone="accent"))
        yield from _key(max(variant.fleet, key=lambda ship: ship.sinks_at))

    def picture(self) -> str:
        fleet = self.game.variant.fleet
        ship = next((ship for ship in fleet if ship.power is Power.RED_BONUS), fleet[0])
        return art.spot_picture(Spot("", face_down=False, ship=ship), seat=1)

    def summary(self) -> str:
        variant = self.game.variant
        has_powers = any(ship.power for ship in variant.fleet)
        if all(card.is_peg for card in variant.deck) and not has_powers:
            return "Start here: find and sink the hidden fleet, with no powers."
        return "The full card game: sink the hidden fleet, using powers."


def _key(ship: Ship) -> Iterator[Cell]:
    """Explain each look of a card. A terminal shows the mark, and the others show the picture."""
    sea = Spot("", face_down=False)
    looks = {"Face down.": Spot(""), "Open sea, with no ship.": sea}
    if ship.sinks_at > 1:
        label = f"A ship that has taken 1 damage, of the {ship.sinks_at} that sink it."
        looks[label] = sea._replace(ship=ship, pegs=(Peg(red(1), 1),))
    for label, spot in looks.items():
        mark, _ = _mark_and_tone(spot, 0)
        yield Cell(label, text=f"  {mark}", picture=art.spot_picture(spot, 0))
    for name, hidden in (("open sea", None), ("a ship", ship)):
        cell = _unfound_cell(Spot(""), 0, hidden)
        label = f"When the game is over, {name} that was never turned over."
        yield Cell(label, text=f"  {cell.text.strip()}", picture=cell.picture)


def _side(view: CardView, seat: int) -> SideView:
    return view.mine if seat == view.seat else view.theirs


def _ships_sunk_by(seen: CardPerspective, seat: int) -> int:
    return sum(spot.sunk for spot in _side(seen.view, 1 - seat).grid)


def _total(seen: CardPerspective, seat: int) -> Line:
    sunk = _ships_sunk_by(seen, seat)
    ships = len(seen.view.variant.fleet)
    return Line(f"{seen.names[seat]} sank {sunk} of {ships}", COLOURS[seat], seat=seat)


def _prompt(seen: CardPerspective) -> str:
    log = seen.view.log
    parts = []
    # If the other player began, their move has replaced the opening message, so repeat the goal.
    if seen.moves and log and all(event.seat != seen.seat for event in log):
        parts.append(sentences.GOAL)
    if any(move.action is Action.MEND for move in seen.moves):
        parts.append("You may mend first, for free.")
    return " ".join(parts)


def _fleet(seen: CardPerspective, seat: int) -> Panel:
    view = seen.view
    side = _side(view, seat)
    latest = sentences.latest_turn(view, seat)
    cells = [_cell(spot, seat, latest.get(spot.cell)) for spot in side.grid]
    notes = [_ship_note(spot, spot.ship) for spot in side.grid if spot.ship]
    if seen.revealed:
        layout = seen.revealed[seat]
        for index, spot in enumerate(side.grid):
            if spot.face_down:
                cells[index] = _unfound_cell(spot, seat, layout[index])
        notes.append(_never_found_note(side, layout))
    else:
        notes.append(sentences.still_hidden(side, view))
    whose = "Your" if seat == seen.you else f"{seen.names[seat]}’s"
    return Panel(
        f"{whose} fleet ({COLOURS[seat]})",
        cells,
        columns=view.variant.columns,
        caption=sentences.piles(side),
        notes=notes,
        seat=seat,
        tone=COLOURS[seat],
    )


def _never_found_note(side: SideView, layout: Sequence[Ship | None]) -> Line:
    ships = [
        f"{ship.name} at {spot.cell}"
        for spot, ship in zip(side.grid, layout, strict=True)
        if ship and spot.face_down
    ]
    if not ships:
        return Line("Every ship was found.")
    return Line(f"Never found: {', '.join(ships)}")


def _cell(spot: Spot, seat: int, event: Event | None) -> Cell:
    """Return a card's cell. ``event`` is the move made on it in the latest turn, if any."""
    mark, tone = _mark_and_tone(spot, seat)
    return Cell(
        f"{spot.cell}: {describe_spot(spot)}",
        text=f"{spot.cell} {mark}",
        picture=art.spot_picture(spot, seat, latest=event is not None),
        name=spot.cell,
        tone=tone,
        motion=_motion(event) if event else "",
    )


def _mark_and_tone(spot: Spot, seat: int) -> tuple[str, str]:
    """Return the text that stands for a card in a terminal, and its colour."""
    if spot.face_down:
        return "░░░░", COLOURS[seat]
    if spot.ship is None:
        return "~ ~", "muted"
    if spot.sunk:
        return "sunk", "muted"
    tone = "tie" if spot.pegs else ""
    return _damage_mark(spot, spot.ship), tone


def _motion(event: Event) -> str:
    if event.sunk:
        return "sink"
    if event.revealed:
        return "turn"
    return "hit" if event.damage else ""


def _unfound_cell(spot: Spot, seat: int, ship: Ship | None) -> Cell:
    shown = spot._replace(face_down=False, ship=ship)
    return Cell(
        f"{spot.cell}: {ship.name if ship else 'open sea'}, never turned over",
        text=f"{spot.cell} {'ship!' if ship else '(~)'}",
        picture=art.spot_picture(shown, seat, unfound=True),
        name=spot.cell,
        tone=COLOURS[seat],
        motion="turn",
    )


def _damage_mark(spot: Spot, ship: Ship) -> str:
    pegs = "●" * spot.damage + "○" * (ship.sinks_at - spot.damage)
    return pegs if ship.sinks_at <= 5 else f"{spot.damage}/{ship.sinks_at}"


def _ship_note(spot: Spot, ship: Ship) -> Line:
    """Return the note under a grid. A terminal shows the brief form, which names the ship."""
    brief = f"{spot.cell} {ship.name}"
    if spot.sunk:
        return Line("", "muted", brief=f"{brief}, sunk")
    if spot.shields:
        brief += f", shield {spot.shielding}"
    if ship.power is None:
        return Line("", "accent", brief=brief)
    power = _BRIEF_POWERS[ship.power]
    return Line(f"{ship.name}: {power}", "accent", brief=f"{brief}: {power}")
