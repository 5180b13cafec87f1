"""Turns a ruleset's keys and values into a Ruleset, or reports all of its errors at once."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations, islice
from typing import Any

from rpsls._engine.errors import RulesetError, UnbalancedRuleset
from rpsls._engine.source import COMMON_KEYS, Problems, Source
from rpsls._engine.text import counted, did_you_mean, nearest, one_line, quoted
from rpsls._engine.toml import Place
from rpsls.gestures.gesture import Gesture
from rpsls.gestures.reading.gesture_list import GestureList, read_points
from rpsls.gestures.reading.sentences import SentenceReader, UnclearSentence, Win, table_form
from rpsls.gestures.reading.spelling import alias_advice, near_names
from rpsls.gestures.ruleset import Ruleset
from rpsls.gestures.wins import NO_RULE, Pair, Rule

KEYS = ("gestures", "rules", "cycle", "ties", "unlisted", "balanced", "winner_first")
_MAX_SENTENCE_LENGTH = 1000
RULE_KEYS = ("winner", "loser", "says", "points")
_CYCLES = ("beats-next", "beats-previous")
_MAX_PAIRS_LISTED = 200
# A search for misspelt names compares with every gesture, so a file full of mistakes gets few.
_MAX_SPELLING_SEARCHES = 100
_POINTS_IN_WORDS = r"(?i)(?<![\d.,])(\d{1,9}) ?(?:points?|pts?)\b"


def read_ruleset(source: Source) -> Ruleset:
    """Return the ruleset that the source describes, or raise RulesetError with all its errors."""
    return _Reader(source).read()


def _cycle_grid(size: int, direction: str) -> list[bytearray]:
    """Return the wins of an odd cycle, as for ``WinTable.grid``."""
    wins, losses = [1] * (size // 2), [0] * (size // 2)
    first = bytearray([0, *wins, *losses] if direction == "beats-next" else [0, *losses, *wins])
    # Each gesture's row is the first one's, rotated by its position.
    return [first[-position:] + first[:-position] for position in range(size)]


class _Reader:
    """Reads one ruleset. It carries on after an error, to find the others."""

    def __init__(self, source: Source) -> None:
        self._source = source
        #: The wins whose wording needs to be confirmed, and the sentences with too few names.
        self._unclear: list[tuple[Win, Place]] = []
        self._misspelt: list[tuple[str, UnclearSentence, Place]] = []
        self._table = _with_keys_corrected(source.table)
        self._problems = Problems(source)
        self._gesture_list = GestureList(self._table.get("gestures"), self._problems)
        self._gestures = self._gesture_list.gestures
        self._grid = [bytearray(len(self._gestures)) for _ in self._gestures]
        # For each gesture, a bit mask of the positions with which it ties or already has an
        # error. Those pairs are not reported as missing.
        self._accounted_for = [0] * len(self._gestures)
        self._rules: dict[Pair, Rule] = {}
        self._places: dict[Pair, Place] = {}
        self._ties: list[list[str]] = []

    def read(self) -> Ruleset:
        if self._gestures:
            self._read_results()
        self._problems.raise_any()
        grid = tuple(map(bytes, self._grid))
        ruleset = Ruleset(self._resolved_source(), tuple(self._gestures), grid, self._rules)
        self._confirm_wording(ruleset)
        self._problems.raise_any()
        self._check_balance(ruleset)
        try:
            self._problems.raise_any()
        except RulesetError as error:
            # The game goes with the error, so that rpsls check can suggest changes to it.
            unbalanced = UnbalancedRuleset(error.file, error.problems)
            unbalanced.game = ruleset
            raise unbalanced from None
        return ruleset

    def _read_results(self) -> None:
        """Read every key that says who beats whom."""
        cycle = self._read_choice("cycle", _CYCLES)
        self._read_choice("unlisted", ("tie",))
        if cycle:
            self._read_cycle(cycle)
        is_cycle = any(map(any, self._grid))
        self._sentences = SentenceReader(
            self._gesture_list.by_spelling, self._beats if is_cycle else None
        )
        self._read_rules()
        self._read_ties()
        self._report_misspelt_names()
        if "cycle" not in self._table and "unlisted" not in self._table:
            self._report_missing_pairs()
        for key in ("balanced", "winner_first"):
            if not isinstance(self._table.get(key, False), bool):
                self._problems.add(f"{key} must be true or false, without quotes.", key)

    def _on_line(self, *place: str | int) -> str:
        """Return " on line N" for a message, or "" if the ruleset has no lines."""
        line = self._source.line(*place)
        return "" if line is None else f" on line {line}"

    def _read_choice(self, key: str, allowed: tuple[str, ...]) -> str | None:
        """Return the key's value if it is allowed. Report any other value as an error."""
        value = self._table.get(key)
        if value is None or value in allowed:
            return value
        advice = did_you_mean(value, allowed) if isinstance(value, str) else ""
        options = " or ".join(map(quoted, allowed))
        self._problems.add(f"{key} must be {options}, not {quoted(value)}.{advice}", key)
        return None

    def _read_list(self, key: str, example: str) -> list[Any]:
        value = self._table.get(key, [])
        if isinstance(value, list):
            return value
        self._problems.add(f"{key} must be a list, as in {key} = {example}.", key)
        # Set every bit, since any pair might have been in the list.
        self._accounted_for = [-1] * len(self._gestures)
        return []

    def _read_cycle(self, direction: str) -> None:
        if not self._gesture_list.is_complete:
            return
        size = len(self._gestures)
        if size % 2:
            self._grid = _cycle_grid(size, direction)
        else:
            self._problems.add(
                f"A cycle needs an odd number of gestures, and there are {size}. "
                "Add or remove one, or remove the cycle and write a rule for each pair.",
                "cycle",
            )

    def _read_rules(self) -> None:
        for index, entry in enumerate(self._read_list("rules", '["Rock crushes scissors"]')):
            place = ("rules", index)
            if isinstance(entry, dict):
                self._read_rule_table(entry, place)
            elif sentence := self._read_text(entry, place):
                self._read_sentence(sentence, place)

    def _read_sentence(self, sentence: str, place: Place) -> None:
        try:
            wins = self._sentences.read(sentence)
        except UnclearSentence as error:
            if len(error.gestures) < 2:
                self._misspelt.append((sentence, error, place))
            else:
                self._problems.add(str(error), *place)
                self._account_for(*error.gestures)
            return
        for win in wins:
            points = read_points({"points": win.points}, self._problems, *place)
            self._add_win(win.winner, win.loser, Rule(win.says, points), place)
            if not win.is_clear:
                self._unclear.append((win, place))
        in_words = "p" in sentence and re.search(_POINTS_IN_WORDS, sentence)
        if in_words and wins[0].points is None and int(in_words[1]) != wins[0].winner.points:
            self._problems.add(
                f"{quoted(in_words[0])} is not where it can be scored. Give each pair a sentence "
                'that ends with its points, as in "Rock crushes scissors (2 points)".',
                *place,
            )

    def _report_misspelt_names(self) -> None:
        """Report each sentence that seems to have another form of a name, with the likely one."""
        for index, (sentence, error, place) in enumerate(self._misspelt):
            named = error.gestures
            gaps = self._sentences.finder.split(sentence)[1]
            guesses = {}
            if index < _MAX_SPELLING_SEARCHES:
                others = [gesture for gesture in self._gestures if gesture not in named]
                guesses = near_names(gaps, others, cutoff=0.7)
                # "mice" is not much like "mouse", but that may be the only rule that is missing.
                if named and not guesses:
                    guesses = near_names(gaps, self._without_result(named[0]), cutoff=0.4)
            likeliest = list(guesses.items())[: 2 - len(named)]
            advice = "".join(alias_advice(sentence, *guess) for guess in likeliest) or (
                " Check the spelling. If it has another form of a name, add that as an alias, as "
                'in { name = "mouse", aliases = ["mice"] }. Add any new gesture to gestures.'
            )
            self._problems.add(f"{error}{advice}", *place)
            self._account_for(*named, *dict(likeliest))
        if "unlisted" in self._table:
            # Otherwise the rule for "Rat outlasts cat and fires" would leave a tie with fire.
            for win, place in self._unclear[:_MAX_SPELLING_SEARCHES]:
                sentence = self._table["rules"][place[1]]
                gaps = self._sentences.finder.split(sentence)[1]
                for gesture, word in near_names(
                    gaps, self._without_result(win.winner), 0.8
                ).items():
                    if not word.endswith(("ed", "ing")):
                        advice = alias_advice(sentence, gesture, word)
                        self._problems.add(
                            f"{quoted(sentence)} may name another gesture.{advice}", *place
                        )

    def _confirm_wording(self, ruleset: Ruleset) -> None:
        """Report any unclear wording, unless something confirms that its first gesture wins."""
        # One backwards rule would unbalance the game.
        if not self._unclear or self._table.get("winner_first") or is_balanced(ruleset):
            return
        for win, place in self._unclear:
            a, b = win.winner, win.loser
            self._problems.add(
                f"{quoted(win.says)} does not say clearly who wins. If each such rule names its "
                "winner first, add the line winner_first = true at the top of the file. "
                f"Otherwise name the winner, as in {table_form(b, a, win.says)} if {b} wins.",
                *place,
            )

    def _read_text(self, value: object, place: Place) -> str | None:
        """Return a rule's sentence on one line, or report an error and return None."""
        if not isinstance(value, str) or not value.strip():
            self._problems.add(f"A rule must be a sentence in quotes, not {quoted(value)}.", *place)
        elif len(value) > _MAX_SENTENCE_LENGTH:
            self._problems.add(
                f"This sentence is longer than the limit of {_MAX_SENTENCE_LENGTH:,} characters.",
                *place,
            )
        else:
            return one_line(value)
        return None

    def _read_rule_table(self, entry: Mapping[str, Any], place: Place) -> None:
        self._problems.check_keys(entry, RULE_KEYS, *place)
        says = None
        if "says" in entry:
            says = self._read_text(entry["says"], (*place, "says"))
        rule = Rule(says, read_points(entry, self._problems, *place))
        missing = [key for key in ("winner", "loser") if key not in entry]
        if missing:
            self._problems.add(
                f"This rule has no {' and no '.join(missing)}. "
                'Write it as { winner = "rock", loser = "scissors" }.',
                *place,
            )
            return
        winner = self._gesture_list.find(entry["winner"], *place, "winner")
        loser = self._gesture_list.find(entry["loser"], *place, "loser")
        if winner and loser:
            self._add_win(winner, loser, rule, place)

    def _add_win(self, winner: Gesture, loser: Gesture, rule: Rule, place: Place) -> None:
        """Store a win, or report an error if it conflicts with what has been read."""
        pair, opposite = (winner, loser), (loser, winner)
        earlier = self._rules.get(pair, NO_RULE)
        if winner is loser:
            message = f"{winner} cannot beat itself. Name another gesture as the loser."
        elif opposite in self._rules:
            message = (
                f"{winner} and {loser} cannot beat each other: here {winner} wins, and"
                f"{self._on_line(*self._places[opposite])} {loser} does. "
                "Remove one rule."
            )
        elif self._beats(loser, winner):
            message = (
                f"This rule goes against the cycle, in which {loser} beats {winner}. "
                "Swap its winner and loser, or reorder the gestures."
            )
        elif earlier.points and rule.points and earlier.points != rule.points:
            message = (
                f"{winner} against {loser} already has different points"
                f"{self._on_line(*self._places[pair])}. Keep one rule."
            )
        else:
            self._grid[winner.position][loser.position] = 1
            self._rules[pair] = Rule(earlier.says or rule.says, earlier.points or rule.points)
            self._places.setdefault(pair, place)
            return
        self._problems.add(message, *place)

    def _read_ties(self) -> None:
        example = '[["water", "rock"]]'
        for index, entry in enumerate(self._read_list("ties", example)):
            place = ("ties", index)
            if not isinstance(entry, list) or len(entry) != 2:
                self._problems.add(f"Each tie must be a pair, as in ties = {example}.", *place)
                continue
            a = self._gesture_list.find(entry[0], *place, 0)
            b = self._gesture_list.find(entry[1], *place, 1)
            if not a or not b:
                continue
            winner, loser = (b, a) if self._beats(b, a) else (a, b)
            if self._beats(winner, loser):
                where = self._places.get((winner, loser), ("cycle",))
                self._problems.add(
                    f"{a} and {b} cannot tie, because {winner} beats {loser}"
                    f"{self._on_line(*where)}. Remove the tie or the win.",
                    *place,
                )
            self._ties.append([a.name, b.name])
            self._account_for(a, b)

    def _beats(self, winner: Gesture, loser: Gesture) -> bool:
        return bool(self._grid[winner.position][loser.position])

    def _account_for(self, *gestures: Gesture) -> None:
        """Note that no pair of these gestures is to be reported as having no rule."""
        mask = sum(1 << gesture.position for gesture in set(gestures))
        for gesture in gestures:
            self._accounted_for[gesture.position] |= mask

    def _report_missing_pairs(self) -> None:
        if "rules" not in self._table and "ties" not in self._table:
            first, second = self._gestures[0], self._gestures[-1]
            self._problems.add(
                f'There are no rules. Add rules = ["{first.label} beats {second}", ...], '
                'or cycle = "beats-next".'
            )
            return
        missing = self._missing_pairs()
        for a, b in islice(missing, _MAX_PAIRS_LISTED):
            self._problems.add(
                f'{a} against {b} has no rule. Add "{a.label} beats {b}" or "{b.label} beats {a}" '
                "to rules, or add the pair to ties."
            )
        if remaining := sum(1 for _ in missing):
            self._problems.add(
                f"There is no rule for {counted(remaining, 'more pair')}. "
                'To make every pair without a rule a tie, add unlisted = "tie".'
            )

    def _missing_pairs(self) -> Iterator[tuple[Gesture, Gesture]]:
        return (pair for pair in combinations(self._gestures, 2) if not self._has_result(*pair))

    def _without_result(self, gesture: Gesture) -> list[Gesture]:
        others = (other for other in self._gestures if other is not gesture)
        return [other for other in others if not self._has_result(gesture, other)]

    def _has_result(self, a: Gesture, b: Gesture) -> bool:
        is_accounted_for = self._accounted_for[a.position] >> b.position & 1
        return bool(is_accounted_for) or self._beats(a, b) or self._beats(b, a)

    def _check_balance(self, ruleset: Ruleset) -> None:
        """If the file says balanced = true, report each gesture whose wins and losses differ."""
        # A cycle is always balanced.
        if not self._table.get("balanced") or "cycle" in self._table:
            return
        for gesture in self._gestures:
            wins, losses = len(ruleset.beats(gesture)), len(ruleset.loses_to(gesture))
            if wins != losses:
                self._problems.add(
                    f"{gesture} beats {_in_words(wins)} and loses to {_in_words(losses)}, but the "
                    "file says balanced = true. Remove that line, or change the rules: "
                    "rpsls check --suggest shows which.",
                    "balanced",
                )

    def _resolved_source(self) -> Source:
        """Return the source with each rule as a table that names its winner.

        A record stores this, so it does not depend on how a later version reads a sentence.
        """
        table = {**self._table, "name": self._source.name}
        table["gestures"] = list(map(gesture_entry, self._gestures))
        table["rules"] = [
            _given(winner=winner.name, loser=loser.name, says=rule.says, points=rule.points)
            for (winner, loser), rule in self._rules.items()
        ]
        if self._ties:
            table["ties"] = self._ties
        # No sentence is left for it to confirm, and an older rpsls would not know it.
        table.pop("winner_first", None)
        warnings = (*self._source.warnings, *self._gesture_list.warnings)
        return replace(self._source, table=table, warnings=warnings, _text="", lines=None)


def is_balanced(ruleset: Ruleset) -> bool:
    """Return whether every gesture beats as many gestures as it loses to."""
    return [*map(sum, ruleset.grid)] == [*map(sum, zip(*ruleset.grid, strict=True))]


def _with_keys_corrected(table: Mapping[str, Any]) -> dict[str, Any]:
    """Return the table with the value of each misspelt key also under the key that was meant.

    The misspelling is reported elsewhere. Reading on as if it were right finds the other errors.
    """
    known_keys = (*KEYS, *COMMON_KEYS)
    corrected = dict(table)
    for key in table.keys() - set(known_keys):
        intended = nearest(key, known_keys)
        if intended in KEYS:
            corrected.setdefault(intended, table[key])
    return corrected


def gesture_entry(gesture: Gesture) -> str | dict[str, object]:
    """Return a gesture as a file would give it: its name, or a table if there is more to say."""
    points = None if gesture.points == 1 else gesture.points
    extras = _given(aliases=list(gesture.aliases), emoji=gesture.emoji, points=points)
    return {"name": gesture.name, **extras} if extras else gesture.name


def _given(**values: object) -> dict[str, object]:
    """Return a table of the values that are not empty."""
    return {key: value for key, value in values.items() if value}


def _in_words(number: int) -> str:
    words = ("none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
    return words[number] if number < len(words) else str(number)
