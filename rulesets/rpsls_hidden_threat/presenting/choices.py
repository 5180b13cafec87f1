"""A hand as things to pick up, each with the legal moves that it leads to."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rpsls._engine.text import capitalised
from rpsls_hidden_threat.moves import Action, Move
from rpsls_hidden_threat.pieces import Card, Kind
from rpsls_hidden_threat.presenting import art
from rpsls_hidden_threat.rulebook import card_text
from rpsls_hidden_threat.view import CardView

HOW_TO_PICK = "Pick a card from your hand."
WHICH_PEG = "Which peg card comes off?"
_MOST_SHOWN_SINGLY = 9
_VERBS = {Kind.SHIELD: Action.SHIELD, Kind.REPAIR_OR_DRAW_THREE: Action.REPAIR}


class Pick(NamedTuple):
    label: str
    picture: str
    help: str
    #: Whether it is aimed at the enemy's grid or one's own.
    at_enemy: bool
    #: With a coordinate after it, the text of an attempt, which the match refuses with a reason.
    verb: str | None
    moves: tuple[Move, ...]

    @property
    def prompt(self) -> str:
        """What to say when it is picked up."""
        if not self.moves:
            return f"{self.label} cannot be played now. {self.help}"
        aim = " Now choose a marked target." if any(move.cell for move in self.moves) else ""
        return f"{self.label}: {self.help}{aim}"

    @property
    def misaimed(self) -> str:
        if self.verb is None:
            return "This needs no target. Use the buttons beside your hand."
        return f"Aim this at {'the enemy’s' if self.at_enemy else 'your own'} grid."


def picks(view: CardView, moves: Sequence[Move]) -> list[Pick]:
    """The hand's cards, then the moves that use no card."""
    singly = len(view.hand) <= _MOST_SHOWN_SINGLY
    stacks = [(card, 1) for card in view.hand] if singly else Counter(view.hand).items()
    found = [_card(card, count, view, moves) for card, count in stacks]
    if mends := tuple(move for move in moves if move.action is Action.MEND):
        told = "A free action before you play: take one peg card off one of your ships."
        found.append(Pick("Mend", art.mend_picture(), told, False, Action.MEND, mends))
    if redraw := tuple(move for move in moves if move.action is Action.REDRAW):
        told = "None of your cards can be played, so you swap them all and your turn ends."
        found.append(Pick("Redraw", art.redraw_picture(), told, False, None, redraw))
    return found


def _card(card: Card, count: int, view: CardView, moves: Sequence[Move]) -> Pick:
    own = tuple(move for move in moves if move.card == card)
    return Pick(
        capitalised(str(card)) + (f" ×{count}" if count > 1 else ""),
        art.card_picture(card, count, dimmed=bool(moves) and not own),
        card_text(card, view.variant),
        card.is_peg,
        str(card) if card.is_peg else _VERBS.get(card.kind),
        own,
    )
