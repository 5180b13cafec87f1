"""Runs one match after another and works out the rewards, for every kind of environment."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import error
from numpy.typing import NDArray

from rpsls import Chance, Match
from rpsls.present import Panel, Perspective
from rpsls_envs._coder import Coder, InvalidArgument

AGENTS = ("player_0", "player_1")
METADATA: dict[str, Any] = {"render_modes": ["ansi"], "render_fps": 1, "name": "rpsls_v0"}
SEED_LIMIT = 2**53
_DEFAULT_ROUNDS = 100
_SEATS = (0, 1)
_ILLEGAL_ACTION_PENALTY = 1.0


class UnknownRenderMode(InvalidArgument, TypeError):
    """Stable-Baselines3 asks for "rgb_array", and tries again without it only on a TypeError."""


class ResetNeeded(InvalidArgument, error.ResetNeeded):
    """``step`` was called before the first ``reset``."""


class Episodes:
    """A series of matches. Each one's seed follows from the last seed that was given."""

    def __init__(
        self, coder: Coder, rounds: int | None, render_mode: str | None, *, truncate: bool
    ) -> None:
        if render_mode not in (None, "ansi"):
            raise UnknownRenderMode(f'render_mode must be "ansi" or None, not {render_mode!r}.')
        self.coder = coder
        self.has_rounds = hasattr(coder.game, "start_rounds")
        if self.has_rounds and rounds is None:
            rounds = _DEFAULT_ROUNDS
        self._rounds = rounds
        self._truncate = truncate
        keeps_score = self.has_rounds and hasattr(coder.game, "points_so_far")
        self._pays_as_it_goes = keeps_score or coder.has_own_points
        self._rewards_points = self._pays_as_it_goes or coder.score is not None
        self.chance = Chance()
        # Starting a match validates the arguments at once, and gives render something to show.
        self.start(None)
        self.was_reset = False

    def __getstate__(self) -> dict[str, Any]:
        # A plugin's state may not pickle, so the match is stored as its seed and moves.
        match = self.match
        moves = [[str(move) for move in match.moves_by(seat)] for seat in _SEATS]
        return {**vars(self), "match": (match.seed, moves, match.outcome)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        seed, moves, outcome = state["match"]
        self.match = self.new_match(seed)
        self.match.replay(moves)
        if outcome and self.match.waiting:
            self.match.forfeit(1 - outcome.winner)

    def new_match(self, seed: int) -> Match[Any]:
        return Match(self.coder.game, rounds=self._rounds, seed=seed, names=AGENTS)

    def start(self, seed: int | None) -> None:
        """Begin the next episode."""
        if seed is not None:
            self.chance = Chance(seed)
        self.match = self.new_match(self.chance.below(SEED_LIMIT))
        #: The seats whose latest action was illegal.
        self.offenders: set[int] = set()
        self._penalties_due: set[int] = set()
        self._totals_rewarded = self._totals()
        self.was_reset = True

    def require_reset(self) -> None:
        if not self.was_reset:
            raise ResetNeeded("Call reset() before the first step().")

    @property
    def is_parallelizable(self) -> bool:
        """Whether both seats move at once, and the first cannot end the episode alone."""
        can_forfeit = self.coder.encoding.masked and not self._rewards_points
        return self.match.waiting == _SEATS and not can_forfeit

    def observe(self, seat: int) -> NDArray[np.float32]:
        match = self.match
        return self.coder.observation(match.view(seat), match.moves(seat))

    def mask(self, seat: int) -> NDArray[np.int8]:
        return self.coder.mask(self.match.moves(seat))

    def act(self, moves: Mapping[int, Any]) -> None:
        """Play each seat's move, and penalize any that the mask rules out."""
        match = self.match
        if not self.coder.encoding.masked or not match.waiting:
            for seat in moves:
                match.submit(seat, moves[seat])
            return
        illegal = {seat for seat, move in moves.items() if move not in match.moves(seat)}
        self.offenders = self.offenders.difference(moves) | illegal
        self._penalties_due |= illegal
        if illegal and not self._rewards_points:
            # The penalty equals a loss, which is the worst result of legal play.
            match.forfeit(min(illegal))
            return
        for seat, move in moves.items():
            if seat in illegal:
                # Points have no known limit, so ending here with a fixed penalty could be a cheap
                # way out of a losing match. If play goes on, some legal move always pays more.
                match.submit(seat, self.chance.choice(match.moves(seat)))
            else:
                match.submit(seat, move)

    def rewards(self) -> tuple[float, float]:
        """Each seat's reward since the last call."""
        before = self._totals_rewarded
        now = self._totals_rewarded = self._totals()
        gains = now[0] - before[0], now[1] - before[1]
        return self._after_penalties(gains) if self.offenders else gains

    def _after_penalties(self, gains: tuple[float, float]) -> tuple[float, float]:
        rewards = list(gains)
        for seat in self.offenders:
            rewards[seat] = min(rewards[seat], 0.0)
        while self._penalties_due:
            rewards[self._penalties_due.pop()] -= _ILLEGAL_ACTION_PENALTY
        return rewards[0], rewards[1]

    def ending(self) -> tuple[bool, bool]:
        """Whether the episode is terminated, and whether it is truncated."""
        match = self.match
        if match.waiting:
            return False, False
        played = getattr(match.view(None), "played", match.steps)
        is_truncated = self._truncate and played == self._rounds
        return not is_truncated, is_truncated

    def _totals(self) -> tuple[float, float]:
        """What each seat has earned in this match, before any penalty."""
        match, coder = self.match, self.coder
        points = match.points if self._pays_as_it_goes else None
        outcome = None if match.waiting else match.outcome
        if coder.has_own_points and (own := points or (outcome and outcome.points)):
            return float(own[0]), float(own[1])
        if outcome and coder.score:
            lead = float(coder.score(match.view(None), outcome))
        elif points:
            lead = float(points[0] - points[1])
        elif outcome and outcome.winner is not None and outcome.reason != "forfeited":
            lead = -1.0 if outcome.winner else 1.0
        else:
            lead = 0.0
        # Negating would turn a level score into -0.0.
        return lead, 0.0 - lead

    def render(self, seat: int | None) -> str:
        """The scene as text, as one seat sees it, or for None as an onlooker does."""
        match = self.match
        moves = () if seat is None else match.moves(seat)
        perspective = Perspective(
            match.view(seat), seat, moves, AGENTS, match.length, match.outcome, None, seat
        )
        scene = self.coder.catalogue.presenter(match.game).scene(perspective)
        lines = [perspective.ending or scene.status]
        for panel in scene.panels:
            lines += _panel_lines(panel)
        if scene.message:
            lines.append(scene.message.text)
        lines += [total.text for total in scene.totals]
        return "\n".join(line for line in lines if line)


def _panel_lines(panel: Panel) -> list[str]:
    cells = [f"{cell.name} {cell.text or cell.label}".strip() for cell in panel.cells]
    lines = [panel.title]
    for start in range(0, len(cells), panel.columns or 1):
        lines.append("  " + " | ".join(cells[start : start + panel.columns]))
    lines += [note.text for note in panel.notes]
    return lines
