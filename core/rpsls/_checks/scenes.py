"""Checks that a presenter keeps its promises, by showing a match of random moves."""

import json
from xml.etree import ElementTree

from rpsls._checks.promises import BrokenPromise, defined_at, promising, trial_rounds
from rpsls._engine.chance import Chance
from rpsls._engine.game import SEATS, AnyGame
from rpsls._plugins.catalogue import Catalogue
from rpsls._sitting.opponents import HUMAN
from rpsls._sitting.sitting import Sitting
from rpsls.present import Scene

_MAX_MOVES = 200


def try_presenter(game: AnyGame, catalogue: Catalogue) -> None:
    """Raise BrokenPromise for the first thing that the game's presenter does wrong."""
    sitting = Sitting(game, against=HUMAN, rounds=trial_rounds(game), seed=1, catalogue=catalogue)
    match = sitting.match
    chance = Chance(1)
    checked_pictures: set[str] = set()
    screens = [sitting.screen_for(seat) for seat in (*SEATS, None)]
    family = catalogue.families.get(game.source.family)
    with promising("A presenter must not fail"):
        # The catalogue replaces a presenter that fails to start, so make one directly.
        if family and family.presenter:
            family.presenter(game)
        list(sitting.presenter.rules())
        for _ in range(_MAX_MOVES):
            for screen in screens:
                # The log is lazy, so read its newest line to run the presenter's code.
                screen.log()[-1:]
                legal = () if screen.mover is None else match.moves(screen.mover)
                problem = _problem_in(screen.scene(), set(map(str, legal)), checked_pictures)
                if problem:
                    raise BrokenPromise(*problem, defined_at(sitting.presenter, "scene"))
            if not match.waiting:
                break
            mover = match.waiting[0]
            sitting.submit(mover, chance.choice(match.moves(mover)))


def _problem_in(
    scene: Scene, legal: set[str], checked_pictures: set[str]
) -> tuple[str, str] | None:
    """Return a promise that the scene breaks, and the details, or None."""
    json.dumps(scene.to_dict())
    offered = {move.text for choice in scene.choices for move in choice.moves}
    if legal and legal != offered:
        return "A scene must offer just the legal moves", f"it differs in {min(legal ^ offered)}"
    for choice in scene.choices:
        cells = () if choice.panel is None else scene.panels[choice.panel].cells
        targets = {move.cell for move in choice.moves if move.cell}
        missing = targets - {cell.name for cell in cells}
        if missing:
            return "A move must aim at a cell of its choice's panel", f"there is no {min(missing)}"
    pictures = {cell.picture for panel in scene.panels for cell in panel.cells}
    pictures |= {choice.picture for choice in scene.choices}
    for picture in pictures - checked_pictures - {""}:
        checked_pictures.add(picture)
        try:
            ElementTree.fromstring(picture)
        except ElementTree.ParseError as error:
            return "A picture must be a whole SVG document", str(error)
    return None
