"""How Goofspiel looks, in every frontend: two booths with the prize between them."""

from collections.abc import Sequence

from rpsls.present import Cell, Choice, Line, Move, Panel, Perspective, Presenter, Scene, svg
from rpsls.present.text import counted
from rpsls_goofspiel.game import Table, Trick

Seen = Perspective[Table]
_SUITS = (("#c02d2d", "M30 56L44 70L30 84L16 70Z"), ("#1c5fb8", "M30 56L44 82H16Z"))
_PRIZE = ("#a86a00", "M15 82V60L23 69L30 56L37 69L45 60V82Z")


def card(number: int, ink: str, emblem: str) -> str:
    face = f'<rect x="1" y="1" width="58" height="90" rx="7" fill="#fff" stroke="{ink}"/>'
    pips = svg.text(30, 30, str(number), 32, ink, more='font-weight="700"')
    return svg.document(60, 92, f'{face}{pips}<path d="{emblem}" fill="{ink}"/>')


class GoofspielPresenter(Presenter):
    typing_help = "Type the number of the card to bid."
    adviser = "matcher"

    def scene(self, seen: Seen) -> Scene:
        table, seat = seen.view, seen.seat or 0
        left, right = (self._booth(seen, each) for each in seen.seats)
        unit, worth = "Points", counted(table.prize, "point")
        if table.length.best_of:
            unit, worth = "Prizes", "one prize"
        prize = Cell(worth, picture=card(table.prize, *_PRIZE))
        return Scene(
            "booths",
            status=seen.ending or f"Round {table.played + 1}: bid for {prize.label}.",
            message=self.tell(seen, table.tricks[-1]) if table.tricks else None,
            prompt="Choose a card to bid.",
            totals=[Line(f"{seen.names[s]} {unit}: {table.score[s]}", seat=s) for s in (0, 1)],
            panels=[left, Panel("Next prize", [] if seen.outcome else [prize]), right],
            choices=[
                Choice(str(bid), [Move(str(bid))], picture=card(bid, *_SUITS[seat]))
                for bid in table.hands[seat]
            ],
        )

    def events(self, seen: Seen) -> Sequence[Trick]:
        return seen.view.tricks

    def tell(self, seen: Seen, event: Trick) -> Line:
        who = "Nobody" if event.winner is None else seen.names[event.winner]
        bids = " to ".join(map(str, sorted(event.bids, reverse=True)))
        return Line(f"{who} takes the {event.prize}, {bids}.", seen.tone(event.winner))

    def summary(self) -> str:
        return "Bid your cards for prizes."

    def picture(self) -> str:
        return card(len(self.game.suit), *_PRIZE)

    def _booth(self, seen: Seen, seat: int) -> Panel:
        table, name = seen.view, seen.names[seat]
        hand = " ".join(map(str, table.hands[seat]))
        holds = [] if seen.outcome else [Line(f"{name} holds {hand}")]
        if not table.tricks:
            return Panel(name, notes=holds, seat=seat)
        last = table.tricks[-1]
        bid = Cell(f"Bid {last.bids[seat]}", picture=card(last.bids[seat], *_SUITS[seat]))
        return Panel(name, [bid], notes=holds, seat=seat, tone=seen.tone(last.winner, seat))
