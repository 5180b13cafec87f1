"""A hand as things to pick up, each with the legal moves that it leads to."""

from collections import Counter
from collections.abc import Iterable, Sequence

from rpsls import present
from rpsls.present import Choice
from rpsls.present.text import capitalised
from rpsls_hidden_threat.moves import Action, Move
from rpsls_hidden_threat.pieces import Card, Kind
from rpsls_hidden_threat.presenting import art
from rpsls_hidden_threat.presenting.sentences import advice
from rpsls_hidden_threat.presenting.teaching import preview, why_unplayable
from rpsls_hidden_threat.rulebook import card_text
from rpsls_hidden_threat.view import CardView

_MOST_SHOWN_SINGLY = 9
_VERBS = {Kind.SHIELD: Action.SHIELD, Kind.REPAIR_OR_DRAW_THREE: Action.REPAIR}


def choices(view: CardView, moves: Sequence[Move], own_panel: int) -> list[Choice]:
    """The hand's cards, then the moves that use no card."""
    singly = len(view.hand) <= _MOST_SHOWN_SINGLY
    stacks = [(card, 1) for card in view.hand] if singly else Counter(view.hand).items()
    found = [_card(card, count, view, moves, own_panel) for card, count in stacks]
    if mends := _offered((move for move in moves if move.action is Action.MEND), view):
        told = "A free action before you play: take one peg card off one of your ships."
        picture = art.mend_picture()
        found.append(
            Choice("Mend", mends, picture=picture, help=told, panel=own_panel, verb="mend")
        )
    if redraw := _offered((move for move in moves if move.action is Action.REDRAW), view):
        told = "None of your cards can be played, so you swap them all and your turn ends."
        found.append(Choice("Redraw", redraw, picture=art.redraw_picture(), help=told))
    return found


def _card(card: Card, count: int, view: CardView, moves: Sequence[Move], own_panel: int) -> Choice:
    own = _offered((move for move in moves if move.card == card), view)
    verb = str(card if card.is_peg else _VERBS.get(card.kind, ""))
    times = f" ×{count}" if count > 1 else ""
    return Choice(
        capitalised(str(card)) + times,
        own,
        text=f"{card}{times}",
        picture=art.card_picture(card, count, dimmed=bool(moves) and not own),
        help=why_unplayable(card, view)
        if moves and not own
        else card_text(card, view.variant, view.mine.powers),
        tone="red" if card.is_red else "" if card.is_peg else "green",
        panel=(1 - own_panel if card.is_peg else own_panel) if verb else None,
        verb=verb,
    )


def _offered(moves: Iterable[Move], view: CardView) -> list[present.Move]:
    return [
        present.Move(str(m), label=advice(m, view), cell=m.cell or "", preview=preview(m, view))
        for m in moves
    ]
