"""A ruleset as a reader builds it up, with its errors, until it becomes a Source."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any

from rpsls import Problem, RulesetError, Source
from rpsls._engine.source import MAX_PROBLEMS
from rpsls._engine.text import nearest
from rpsls.gestures.reading import refusals
from rpsls.gestures.reading.gesture_list import MAX_GESTURES
from rpsls.gestures.reading.names import tokens_of
from rpsls.gestures.reading.sentences import split_points
from rpsls.gestures.reading.wording import Sense, sense_of
from rpsls.present.text import capitalised, fold, one_line, quoted

_MAX_TITLE_LENGTH = 200
# A search for a misspelt name compares it with every gesture.
_MAX_SPELLING_SEARCHES = 50
_CLASSIC_BACKWARDS = {("scissors", "rock"), ("paper", "scissors"), ("rock", "paper")}


class Draft:
    """A ruleset under construction. Errors are collected, so that the user sees all of them.

    Args:
        file: What messages call the file.
        transpose: Whether to swap every winner and loser.
    """

    def __init__(self, file: str, *, transpose: bool = False) -> None:
        self.file = file
        self.transpose = transpose
        self.title = ""
        #: Sentences to add to the one that says how the file was read.
        self.notes: list[str] = []
        #: Each gesture as it is written, and its emoji, by its key.
        self.names: dict[str, tuple[str, str]] = {}
        #: The keys of any gestures that the user named, and the points of any that have their own.
        self.expected: Collection[str] = ()
        self.points: dict[str, float] = {}
        #: Each win's wording and points, by the keys of its winner and loser.
        self.wins: dict[tuple[str, str], tuple[str, float]] = {}
        #: For each pair with a result: the winner or None, and where the file says so.
        self._results: dict[frozenset[str], tuple[str | None, str]] = {}
        #: The rules whose verbs need to be confirmed: the arguments of ``add_verb``.
        self._unclear: list[tuple[str, str, str, str, int | None, float]] = []
        self._errors: list[Problem] = []

    def add_name(self, text: str) -> str:
        """Make this a gesture if it is not one yet, and return its key."""
        name, emoji = split_emoji(text)
        key = fold(name)
        self.names.setdefault(key, (name, emoji))
        if len(self.names) > MAX_GESTURES:
            raise self.refusal(f"There are more gestures than the limit of {MAX_GESTURES:,}.")
        return key

    def add(
        self, a: str, b: str, payoff: float, where: str, line: int | None = None, verb: str = ""
    ) -> None:
        """Note what a gains against b, given their keys. It loses if that is negative.

        ``where`` is the place for messages, such as "C2". ``verb`` says how the winner wins.
        """
        winner, loser = (a, b) if (payoff > 0) != self.transpose else (b, a)
        result = winner if payoff else None
        if a == b and not payoff:
            return
        earlier, earlier_place = self._results.setdefault(frozenset((a, b)), (result, where))
        if a == b:
            self.error(f"{a} cannot beat itself, in {where}.", line)
        elif earlier != result:
            problem = "both win" if earlier and result else "cannot both win and tie"
            self.error(f"{b} and {a} {problem}, in {earlier_place} and {where}.", line)
        elif payoff:
            old_verb, points = self.wins.get((winner, loser), ("", abs(payoff)))
            self.wins[winner, loser] = old_verb or verb, points
            if points != abs(payoff):
                problem = f"is worth different points in {earlier_place} and {where}"
                self.error(f"{winner} against {loser} {problem}.", line)

    def add_win(
        self, a: str, verb: str, b: str, where: str, line: int | None, points: float
    ) -> None:
        """Note that a beats b, as a heading says. The verb must not disagree."""
        verb, own_points = split_points(verb)
        words = _folded(verb)
        if sense_of(words) is Sense.LOSES or (refusals.is_tie(words) and words != "draws"):
            self.error(f"{quoted(verb)} goes against the heading of {where}.", line)
        self.add(a, b, own_points or points, where, line, verb)

    def add_verb(
        self, a: str, verb: str, b: str, where: str, line: int | None = None, points: float = 1
    ) -> None:
        """Note a rule in which only the verb says who wins, as it would in a sentence."""
        verb, own_points = split_points(verb)
        points = own_points or points
        # Some files give the whole sentence, or the verb with the loser.
        words = _folded(verb)
        if words.startswith(f"{_folded(b)} ") and words.endswith(f" {_folded(a)}"):
            a, b = b, a
        words = words.removeprefix(f"{_folded(a)} ").removesuffix(f" {_folded(b)}")
        sense = sense_of(words, a.endswith("s"))
        if sense is Sense.WINS:
            self.add(a, b, points, where, line, verb)
        elif sense is Sense.LOSES:
            self.add(a, b, -points, where, line)
        else:
            self._unclear.append((a, verb, b, where, line, points))

    def has_result(self, a: str, b: str) -> bool:
        """Return whether the file says how this pair ends, even if that is a tie."""
        return frozenset((a, b)) in self._results

    def error(self, message: str, line: int | None = None) -> None:
        """Note an error, to be raised later with the others."""
        self._errors.append(Problem(line, message))
        if len(self._errors) == MAX_PROBLEMS:
            self.raise_any()

    def refusal(self, message: str, line: int | None = None) -> RulesetError:
        """Return an error to raise now, with this cause and any that were noted before."""
        return RulesetError(self.file, [*self._errors, Problem(line, message)])

    def raise_any(self) -> None:
        """Raise RulesetError if any errors have been noted."""
        if self._errors:
            raise RulesetError(self.file, self._errors)

    def gestures(self) -> list[dict[str, str]]:
        """Return the gestures as a ruleset lists them, in the order of ``names``."""
        shown = _display_names([name for name, _ in self.names.values()])
        return [
            {"name": name, "emoji": emoji} if emoji else {"name": name}
            for name, (_, emoji) in zip(shown, self.names.values(), strict=True)
        ]

    def to_source(self, shape: str, *, settle: str = "", hint: str = "") -> Source:
        """Return the ruleset, in which a pair with no win ties, or raise RulesetError.

        Args:
            shape: How the file was read, for the report. The first rule is put after it.
            settle: If only custom says which side wins, how the user can say so.
            hint: What to add to the report on the command line.
        """
        self._confirm_verbs()
        self.raise_any()
        if not self._results:
            raise self.refusal("No rules were found in any shape that rpsls knows.")
        if not self.wins:
            raise self.refusal("Every pair ties, so this is not a game.")
        if settle and not self.transpose and is_classic_backwards(self.wins):
            raise self.refusal(f"Read as {shape}, scissors would beat rock. {settle}")
        if 2 * len(self._results) < len(self.names) * (len(self.names) - 1):
            self._check_spelling()
            self.notes.append("A pair with no rule ties.")
        gestures = self.gestures()
        shown = {key: entry["name"] for key, entry in zip(self.names, gestures, strict=True)}
        rules = []
        for (winner, loser), (verb, points) in self.wins.items():
            rule: dict[str, Any] = {"winner": winner, "loser": loser}
            if verb.strip():
                rule["says"] = _sentence(shown[winner], verb, shown[loser])
            if points != 1:
                rule["points"] = _plain(points)
            rules.append(rule)
        entries = [
            {**entry, "points": _plain(self.points[key])} if key in self.points else entry
            for key, entry in zip(self.names, gestures, strict=True)
        ]
        table: dict[str, Any] = {"gestures": entries, "rules": rules}
        if self.title:
            table["title"] = one_line(self.title)[:_MAX_TITLE_LENGTH]
        if 2 * len(rules) < len(gestures) * (len(gestures) - 1):
            table["unlisted"] = "tie"
        first = " beats ".join(next(iter(self.wins)))
        read_as = " ".join([f"Read as {shape}: {first}.", *self.notes])
        return Source(table, self.file, read_as=read_as, lines={}, command_hint=hint)

    def _confirm_verbs(self) -> None:
        """Take the first gesture of each unclear rule to win, if that makes the game balanced."""
        decided = set(map(frozenset, self.wins))
        unclear = [rule for rule in self._unclear if {rule[0], rule[2]} not in decided]
        guesses = [(b, a) if self.transpose else (a, b) for a, _, b, *_ in unclear]
        every = [*self.wins, *guesses]
        is_balanced = Counter(a for a, _ in every) == Counter(b for _, b in every)
        # One word throughout, or a word in both of a pair's cells, may as well mean a loss.
        verbs = [*(verb for verb, _ in self.wins.values()), *(rule[1] for rule in unclear)]
        has_variety = len(set(map(fold, verbs))) > 1
        pairs = [*map(frozenset, guesses), *self._results]
        are_one_way = len(set(pairs)) == len(pairs)
        for a, verb, b, where, line, points in unclear:
            words = _folded(verb)
            is_refused = refusals.is_backwards(words, "") or refusals.says_nothing(words, "")
            if is_balanced and has_variety and are_one_way and not is_refused:
                self.add(a, b, points, where, line, verb)
            else:
                advice = 'Write "beats", "loses to" or "tie" there'
                self.error(
                    f"{quoted(verb)} in {where} is not a known way to say who wins. {advice}.", line
                )

    def _check_spelling(self) -> None:
        """Refuse a name that is in one rule only and is much like another, as a slip would be."""
        uses = Counter(name for pair in self._results for name in pair)
        rare = [name for name in uses if uses[name] == 1 and not any(map(str.isdigit, name))]
        for name in rare[:_MAX_SPELLING_SEARCHES]:
            others = [other for other in uses if other != name and not self.has_result(name, other)]
            if intended := nearest(name, others, 0.75):
                self.error(
                    f"{quoted(name)} is in only one rule, and may be {intended}. Correct it, or "
                    "give the result of those two against each other."
                )
        self.raise_any()


def _plain(points: float) -> float:
    return int(points) if points % 1 == 0 else points


def _folded(verb: str) -> str:
    return " ".join(tokens_of(fold(verb)))


def is_classic_backwards(wins: Iterable[tuple[str, str]]) -> bool:
    """Return whether rock, paper and scissors have all come out the wrong way round."""
    return _CLASSIC_BACKWARDS.issubset((fold(winner), fold(loser)) for winner, loser in wins)


@lru_cache(maxsize=4096)
def name_key(text: str) -> str:
    """Return the form in which names are compared."""
    return fold(split_emoji(text)[0])


def split_emoji(text: str) -> tuple[str, str]:
    """Split "🪨 Rock" or "Rock 🪨" into the name and the emoji, which is "" if there is none."""
    words = text.split()
    if len(words) > 1 and not text.isascii():
        for end in (0, -1):
            # The symbols below U+2600, such as © and °, are not pictures.
            if words[end] >= "\u2600" and unicodedata.category(words[end][0]) == "So":
                emoji = words.pop(end)
                return " ".join(words), emoji
    return " ".join(words), ""


def _display_names(names: Collection[str]) -> list[str]:
    """Return each name as it would be written in mid-sentence.

    If every name has a capital, as in a row of headings, the capitals are not part of the names.
    """
    if any(name[:1].islower() for name in names):
        return list(names)
    is_all_capitals = not any(map(str.islower, "".join(names)))

    def shown(name: str) -> str:
        if fold(name) == "spock":
            return "Spock"
        return name.lower() if is_all_capitals or name.istitle() or name[1:].islower() else name

    return [*map(shown, names)]


def _sentence(winner: str, verb: str, loser: str) -> str:
    """Make a sentence from a verb. Some files give the loser with it, or the whole sentence."""
    verb = one_line(verb.lower() if verb.isupper() else verb)
    folded = fold(verb).rstrip(".!")
    if folded.startswith(f"{fold(winner)} "):
        return capitalised(verb)
    sentence = f"{capitalised(winner)} {verb[0].lower()}{verb[1:]}"
    return sentence if folded.endswith(f" {fold(loser)}") else f"{sentence} {loser}"
