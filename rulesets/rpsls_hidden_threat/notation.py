"""Parses a move as a person types it. ``turn.py`` decides whether the move is legal."""

import re

from rpsls import AmbiguousMove, IllegalMove
from rpsls.present.text import did_you_mean, fold, listed, quoted, without_accents
from rpsls_hidden_threat.moves import Action, Move
from rpsls_hidden_threat.pieces import (
    DISCARD_OR_PLAY_TWO,
    REPAIR_OR_DRAW_THREE,
    SHIELD,
    WHITE,
    Card,
    Peg,
    Spot,
    Variant,
    red,
)
from rpsls_hidden_threat.turn import legal_moves
from rpsls_hidden_threat.view import CardView, SideView

_VERBS = ("white", "red", "shield", "repair", "mend", "discard", "draw", "play", "redraw")
_IGNORED_WORDS = {"at", "on", "the", "my", "from", "peg", "card", "cards", "fire", "to", "with"}
_NUMBERS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}
_PEG_CARD = r"(?:(?P<white>white|w)|(?:red|r)(?: ?(?P<strength>[0-9]{1,2}))?)"

_DISCARD = r"discard(?: ([0-9]{1,2}|all))?(?: whites?)?"
_CARD_THEN_TARGET = rf"{_PEG_CARD}(?: (?P<target>.+))?"
_TARGET_THEN_CARD = rf"(?P<target>.+) {_PEG_CARD}"
_PEG_TO_REMOVE = rf"(?:^| ){_PEG_CARD}(?: for (?P<damage>[0-9]{{1,2}}))?$"
_MAX_MOVE_LENGTH = 300


def examples(variant: Variant) -> str:
    """Return a sample of each kind of move that the variant has, joined into one phrase."""
    deck = set(variant.deck)
    first_cell = variant.cells[0].lower()
    last_cell = variant.cells[-1].lower()
    reds = [card for card in deck if card.is_red]
    samples = []
    if WHITE in deck:
        samples.append(f"white {last_cell}")
    if reds:
        samples.append(f"{max(reds)} {first_cell}")
    if SHIELD in deck:
        samples.append(f"shield {first_cell}")
    if DISCARD_OR_PLAY_TWO in deck:
        samples += ["play two", "discard 2"]
    if REPAIR_OR_DRAW_THREE in deck:
        samples += ["draw three", f"repair {first_cell}"]
    return listed(samples, "or")


def read_move(view: CardView, text: str) -> Move:
    """Return the move that the text names. Raise ``IllegalMove`` if it names none, or several."""
    line = _normalise(text)
    if line in ("play 2", "2", "play2"):
        return Move(Action.PLAY_TWO, DISCARD_OR_PLAY_TWO)
    if line in ("draw 3", "draw", "draw3"):
        return Move(Action.DRAW_THREE, REPAIR_OR_DRAW_THREE)
    if line in ("redraw", "pass"):
        return Move(Action.REDRAW)
    line = line.removeprefix("play ")
    verb, _, rest = line.partition(" ")
    if parsed := re.fullmatch(_DISCARD, line):
        return _parse_discard(view, parsed[1])
    if verb == "shield":
        afloat = [spot for spot in view.mine.grid if spot.afloat]
        spot = _find_spot(view.mine, rest, afloat)
        return Move(Action.SHIELD, SHIELD, spot.cell if spot else None)
    if verb in ("repair", "mend"):
        return _parse_removal(view, Action(verb), rest)
    for pattern in (_CARD_THEN_TARGET, _TARGET_THEN_CARD):
        if parsed := re.fullmatch(pattern, line):
            return _parse_fire(view, parsed)
    advice = did_you_mean(verb, _VERBS) if verb not in _VERBS else ""
    raise IllegalMove(
        f"{quoted(text)} is not a move.{advice} Type one like {_samples(legal_moves(view))}."
    )


def _samples(moves: list[Move]) -> str:
    """Return the first move for each card and way to use it, joined into one phrase."""
    samples: dict[tuple[Action, Card | None], str] = {}
    for move in moves:
        samples.setdefault((move.action, move.card), str(move))
    return listed(list(samples.values()), "or")


def _normalise(text: str) -> str:
    words = re.sub(r"[,-]", " ", without_accents(fold(text[:_MAX_MOVE_LENGTH]))).split()
    return " ".join(_NUMBERS.get(word, word) for word in words if word not in _IGNORED_WORDS)


def _parse_fire(view: CardView, parsed: re.Match[str]) -> Move:
    card = _parse_peg_card(parsed)
    if card is None:
        reds = sorted({card for card in view.drawn or view.hand if card.is_red})
        if len(reds) > 1:
            raise AmbiguousMove(f"Which red card: {listed(reds, 'or')}?", reds)
        if not reds:
            raise IllegalMove("You have no red card that you can play.")
        card = reds[0]
    spot = _find_spot(view.theirs, parsed["target"] or "", [])
    if spot is None:
        raise IllegalMove(f"Say where to aim, as in {card} {view.variant.cells[0].lower()}.")
    return Move(Action.FIRE, card, spot.cell)


def _parse_peg_card(parsed: re.Match[str]) -> Card | None:
    """Return the card, or None if the player typed "red" without a strength."""
    if parsed["white"]:
        return WHITE
    if parsed["strength"]:
        return red(int(parsed["strength"]))
    return None


def _parse_discard(view: CardView, count: str | None) -> Move:
    whites = view.hand.count(WHITE)
    if count is None and whites > 1 and DISCARD_OR_PLAY_TWO in view.hand:
        raise AmbiguousMove(
            f"Discard how many white cards? Type discard 1, up to discard {whites}."
        )
    if count is not None and count != "all":
        whites = int(count)
    return Move(Action.DISCARD, DISCARD_OR_PLAY_TWO, whites=whites)


def _parse_removal(view: CardView, action: Action, words: str) -> Move:
    """Parse a repair or a mend. If no peg is named, take the one that does the most damage."""
    card = REPAIR_OR_DRAW_THREE if action is Action.REPAIR else None
    named_peg = re.search(_PEG_TO_REMOVE, words)
    ship_words = words[: named_peg.start()] if named_peg else words
    damaged = [spot for spot in view.mine.grid if spot.pegs]
    spot = _find_spot(view.mine, ship_words, damaged)
    if spot is None:
        return Move(action, card)
    pegs = _matching_pegs(spot, named_peg) if named_peg else list(spot.pegs)
    worst = max(pegs, key=lambda peg: peg.damage, default=None)
    return Move(action, card, spot.cell, worst)


def _matching_pegs(spot: Spot, parsed: re.Match[str]) -> list[Peg]:
    """Return the ship's pegs that fit words such as "red", "red 2" or "red 2 for 1"."""
    card = _parse_peg_card(parsed)
    damage = int(parsed["damage"] or 0)
    if card is None:
        return [] if damage else [peg for peg in spot.pegs if peg.card.is_red]
    exact = Peg(card, damage or max(card.strength, 1))
    if exact in spot.pegs:
        return [exact]
    return [] if damage else [peg for peg in spot.pegs if peg.card == card]


def _find_spot(side: SideView, words: str, defaults: list[Spot]) -> Spot | None:
    """Return the spot that the words name. With no words, return the default if there is one."""
    spots = _spots_named(side, words) if words else defaults
    if len(spots) > 1:
        names = listed([spot.ship.name for spot in spots if spot.ship], "or")
        raise AmbiguousMove(f"Which ship: {names}?", [spot.cell for spot in spots])
    return spots[0] if spots else None


def _spots_named(side: SideView, words: str) -> list[Spot]:
    """Try the words as a coordinate, then as a revealed ship's name, then as part of a name."""
    cell = words.upper().replace(" ", "")
    spots = [spot for spot in side.grid if spot.cell in (cell, cell[::-1])]
    names = {spot: _normalise(spot.ship.name) for spot in side.grid if spot.ship}
    if not spots:
        spots = [spot for spot, name in names.items() if name == words]
    if not spots:
        spots = [spot for spot, name in names.items() if f" {words}" in f" {name}"]
    if not spots:
        corners = f"{side.grid[0].cell} to {side.grid[-1].cell}"
        raise IllegalMove(f"{quoted(words)} is neither a card from {corners} nor a revealed ship.")
    return spots
