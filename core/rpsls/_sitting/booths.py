"""What a booth holds between one reveal and the next, whatever the game."""

from dataclasses import replace

from rpsls._engine.match import Match
from rpsls.present import Cell, Choice, Panel, Scene, svg

_HAS_CHOSEN = Cell(
    "Has chosen",
    text="?",
    picture=svg.document(
        120,
        120,
        '<circle cx="60" cy="60" r="59" fill="#4b4668"/>'
        '<circle cx="60" cy="60" r="51" fill="none" stroke="#6f6994" stroke-width="2.5"/>'
        '<path d="M46 47C46 30 75 30 75 47C75 58 60 57 60 70" stroke="#fff" stroke-width="8" '
        'fill="none"/><circle cx="60" cy="86" r="5.2" fill="#fff"/>',
    ),
)
_EMPTY = svg.document(
    120,
    120,
    '<circle cx="60" cy="60" r="57" fill="none" stroke="#8a85a3" stroke-width="2" '
    'stroke-dasharray="3 7"/>'
    + "".join(f'<circle cx="{x}" cy="60" r="4" fill="#8a85a3"/>' for x in (44, 60, 76)),
)


def with_booths_filled(
    scene: Scene, match: Match, *, choosing: bool, you: int | None, own: Choice | None
) -> Scene:
    """The last reveal stays up until someone at the screen is choosing again."""

    def filled(panel: Panel) -> Panel:
        if panel.seat is None or (panel.cells and not choosing):
            return panel
        if own and panel.seat == you:
            cell = Cell(own.label, text=own.text or own.label, picture=own.picture)
        elif match.locked(panel.seat) is not None:
            cell = _HAS_CHOSEN
        else:
            thinking = match.bots[panel.seat] and panel.seat in match.waiting
            cell = Cell("Thinking…" if thinking else "Yet to choose", text="...", picture=_EMPTY)
        return replace(panel, cells=[cell], columns=1, tone="")

    if not choosing and all(panel.cells for panel in scene.panels):
        return scene
    return replace(scene, panels=[filled(panel) for panel in scene.panels])
