"""Finds a player's tells: the habits that chance cannot explain.

A habit, such as "after a win, play the same gesture again", has a number of occasions on which it
could show. On each, a random player fits it with a known probability. The evidence for a habit is
the likelihood ratio of "the odds are k times those of chance", averaged over a fixed set of k.

For a random player that average is a martingale, so by Ville's inequality the probability that it
ever reaches 1 / risk is at most risk. The limit on false alarms therefore holds for the whole
sitting, however often the player looks and whatever the opponent does. The habits divide
FALSE_ALARM_RISK between them.
"""

import math
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import product

from rpsls._engine.text import counted
from rpsls.gestures.gesture import Gesture
from rpsls.gestures.ruleset import GestureView, Ruleset
from rpsls.present import Cell, svg

FALSE_ALARM_RISK = 0.05
_ODDS_FACTORS = (1 / 20, 1 / 4, 1 / 2, 2 / 3, 1.5, 2, 3, 6, 30, 300)
_MAX_TELLS = 4
_ROUNDS_TO_SHOW_A_HABIT = 50

#: The results of the last round that a habit may depend on, and how its sentence starts.
_OCCASIONS = {
    "win": "After a win you",
    "loss": "After a loss you",
    "tie": "After a tie you",
    "any": "You",
}
#: The ways in which a gesture may respond to the last round, and the words for each.
_RESPONSES = {
    "stay": "play the same gesture again",
    "counter": "play what beats their last gesture",
    "copy": "copy their last gesture",
    "climb": "switch to what beats your own last gesture",
}
_TEXT_BAR_WIDTH = 30


@dataclass
class Tell:
    """A habit, how often the player showed it, and how often a random player would."""

    #: A key of _OCCASIONS, or the player's last gesture, or None for a preference at all times.
    after: str | None
    #: A key of _RESPONSES, or a gesture.
    action: str
    times: int = 0
    #: The occasions on which it could show, by the chance that a random player would fit.
    by_chance: Counter[float] = field(default_factory=Counter)

    @property
    def occasions(self) -> int:
        return self.by_chance.total()

    @property
    def rate(self) -> float:
        return self.times / self.occasions

    @property
    def chance(self) -> float:
        return sum(chance * count for chance, count in self.by_chance.items()) / self.occasions

    @property
    def is_avoidance(self) -> bool:
        """Whether the player does this less often than chance, and not more."""
        return self.rate < self.chance

    def evidence(self) -> float:
        """Return the logarithm of the averaged likelihood ratio."""
        logs = list(map(self._log_ratio, _ODDS_FACTORS))
        largest = max(logs)
        return largest + math.log(sum(math.exp(log - largest) for log in logs) / len(logs))

    def _log_ratio(self, factor: float) -> float:
        normaliser = sum(
            count * math.log1p(chance * (factor - 1)) for chance, count in self.by_chance.items()
        )
        return self.times * math.log(factor) - normaliser


def count_plays(view: GestureView, not_own: Collection[int] = ()) -> Counter[str]:
    """Count the seat's gestures, each with the round before it. These add up across matches.

    A key has the gestures' positions: "MINE THEIRS NEXT", or just "NEXT" for a first round. The
    rounds in ``not_own`` are left out, because somebody else played them.
    """
    plays: Counter[str] = Counter()
    last_round = ""
    for index, (mine, theirs) in enumerate(zip(view.mine, view.theirs, strict=True)):
        if index not in not_own:
            plays[f"{last_round}{mine.position}"] += 1
        last_round = f"{mine.position} {theirs.position} "
    return plays


def _find_tells(rules: Ruleset, plays: Counter[str]) -> list[Tell]:
    """Return the tells in what ``count_plays`` counted, strongest first."""
    size = len(rules.gestures)
    played: Counter[Gesture] = Counter()
    occasions: Counter[Gesture] = Counter()
    pairs: Counter[tuple[Gesture, Gesture]] = Counter()
    responses = {key: Tell(*key) for key in product(_OCCASIONS, _RESPONSES)}
    counters = cache(lambda gesture: set(rules.loses_to(gesture)))
    for key, count in plays.items():
        *last_round, gesture = (rules.gestures[int(position)] for position in key.split())
        played[gesture] += count
        if not last_round:
            continue
        mine, theirs = last_round
        occasions[mine] += count
        pairs[mine, gesture] += count
        result = {0: "win", 1: "loss", None: "tie"}[rules.judge(mine, theirs).winner]
        fitting = {mine}, counters(theirs), {theirs}, counters(mine)
        for response, gestures in zip(_RESPONSES, fitting, strict=True):
            # There is no way to counter a gesture that nothing beats.
            for occasion in (result, "any") if gestures else ():
                habit = responses[occasion, response]
                habit.by_chance[len(gestures) / size] += count
                habit.times += count if gesture in gestures else 0
    preferences = [
        Tell(None, gesture, played[gesture], Counter({1 / size: played.total()}))
        for gesture in rules.gestures
    ]
    sequences = (
        Tell(first, second, times, Counter({1 / size: occasions[first]}))
        for (first, second), times in pairs.items()
    )
    # Each kind of habit, and the share of the risk that one habit of that kind gets.
    kinds = (
        (responses.values(), 0.6 / (len(_OCCASIONS) * len(_RESPONSES))),
        (preferences, 0.25 / size),
        (sequences, 0.15 / size**2),
    )
    significant = [
        habit
        for habits, share in kinds
        for habit in habits
        if habit.evidence() >= -math.log(FALSE_ALARM_RISK * share)
    ]
    # One habit shows in several counts, so keep only its strongest.
    tells: list[Tell] = []
    for tell in sorted(significant, key=Tell.evidence, reverse=True):
        if not any(_is_explained_by(tell, stronger) for stronger in tells):
            tells.append(tell)
    return tells[:_MAX_TELLS]


def _is_explained_by(tell: Tell, stronger: Tell) -> bool:
    names_gesture = isinstance(tell.action, Gesture)
    stronger_names_gesture = isinstance(stronger.action, Gesture)
    if names_gesture and tell.after is not None:
        # Nearly any other habit changes which gesture follows which.
        return not stronger_names_gesture or stronger.after in (None, tell.after)
    if names_gesture != stronger_names_gesture:
        # A player with a favourite gesture also plays the same gesture again.
        return stronger.after is None and tell.action == "stay" and not tell.is_avoidance
    if names_gesture:
        # A player with a favourite gesture plays the others less.
        return stronger.after is None and tell.is_avoidance
    return tell.after == stronger.after or "any" in (tell.after, stronger.after)


def tells_page(
    view: GestureView, not_own: Collection[int] = (), earlier: Mapping[str, float] | None = None
) -> list[str | Cell]:
    """Return the page "Your tells": a sentence and a chart for each, or a line if there is none."""
    plays = count_plays(view, not_own)
    plays.update(earlier)
    # A match that was continued has been taken back out, which leaves counts of 0.
    plays = +plays
    if tells := _find_tells(view.ruleset, plays):
        return [
            Cell(_sentence(tell), text=_text_chart(tell), picture=_chart(tell)) for tell in tells
        ]
    played = plays.total()
    message = f"No habit stands out after {counted(played, 'round')}."
    if played < _ROUNDS_TO_SHOW_A_HABIT:
        message += f" Most habits take {_ROUNDS_TO_SHOW_A_HABIT} rounds or more to show."
    return [message]


def _sentence(tell: Tell) -> str:
    if isinstance(tell.after, Gesture):
        occasion = f"After {tell.after} you"
    else:
        occasion = _OCCASIONS[tell.after or "any"]
    if isinstance(tell.action, Gesture):
        action = f"play {tell.action}"
    elif tell.after == "loss" and tell.action == "counter":
        action = "switch to what would have won"
    else:
        action = _RESPONSES[tell.action]
    if tell.is_avoidance:
        action = f"seldom {action}"
    return (
        f"{occasion} {action}: {_percent(tell.rate)} of {tell.occasions:,} times, "
        f"where chance is {_percent(tell.chance)}."
    )


def _percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.02 else f"{share:.0%}"


def _bars(tell: Tell) -> tuple[tuple[str, float], ...]:
    return ("You", tell.rate), ("Chance", tell.chance)


def _text_chart(tell: Tell) -> str:
    return "\n".join(
        f"  {label:<7}{'#' * round(share * _TEXT_BAR_WIDTH)} {_percent(share)}"
        for label, share in _bars(tell)
    )


def _chart(tell: Tell) -> str:
    # These colours can be read on both a light page and a dark one.
    ink, accent = "#8a85a3", "#7d6bf0"
    parts = []
    for row, (label, share) in enumerate(_bars(tell)):
        y = 11 + 20 * row
        length = max(300 * share, 2)
        parts += [
            svg.text(0, y, label, 13, ink, "start"),
            f'<rect x="58" y="{y - 7}" width="{length:.1f}" height="14" rx="3" ',
            f'fill="{accent if row == 0 else ink}"/>',
            svg.text(64 + length, y, _percent(share), 13, ink, "start"),
        ]
    return svg.document(410, 42, "".join(parts))
