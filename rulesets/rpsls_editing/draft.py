"""A game of gestures as it is being edited."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, Self

import rpsls
from rpsls import Catalogue, Gesture, Report, RpslsError, Ruleset, RulesetError, Source
from rpsls._engine.game import AnyGame
from rpsls._plugins.catalogue import Loadable
from rpsls.gestures.presenting import art
from rpsls.gestures.wins import NO_RULE
from rpsls.present.text import capitalised, fold, one_line, quoted
from rpsls_editing.keeping import (
    Confirm,
    Original,
    is_own,
    keep_as,
    keep_in,
    original_of,
    pictures_folder,
)
from rpsls_editing.patching import patched
from rpsls_importers.writing import starter_wins

MAX_GESTURES = 25
_NEW_KEYS = count(MAX_GESTURES)
_BLANK = Original(
    Ruleset(Source({}), (), (), {}),
    "# A ruleset for rpsls. Change it here, or with Edit this game in the window.\n\n"
    'title = ""\n\ngestures = []\n\nrules = []\n',
)


class Rule(NamedTuple):
    """What a draft says about two gestures.

    Attributes:
        winner: The position of the gesture that wins, or None for a tie.
        says: The result in words.
        points: What the win earns, as text. It is empty for a tie.
    """

    winner: int | None
    says: str
    points: str


class _Entry(NamedTuple):
    """One gesture."""

    #: Its position in the original, or a higher number if it is new. The rules know it by this.
    key: int
    name: str
    emoji: str | None = None
    picture: str | None = None
    aliases: tuple[str, ...] = ()
    points: float = 1


class _Wording(NamedTuple):
    text: str
    #: The names that the two gestures had when it was written.
    names: tuple[str, str]


@dataclass(frozen=True)
class Draft:
    """A game of gestures that is being made or changed. Start with ``Draft.new`` or ``Draft.of``.

    A draft never changes. Each edit returns a new one, so undoing is going back to an earlier
    draft, and any thread may use one. Gestures are given by their positions. An edit takes any
    text, even half typed, and ``report`` says what is wrong with it.

    >>> draft = Draft.new().with_gesture("cat").with_gesture("dog").with_gesture("flea")
    >>> draft.rule(0, 1).says, draft.report().balanced
    ('Dog beats cat', True)
    >>> draft.with_win(0, 1).report().balanced
    False

    Attributes:
        title: The game's full name.
    """

    _catalogue: Catalogue = field(repr=False, compare=False)
    _original: Original = field(default=_BLANK, repr=False, compare=False)
    title: str = ""
    _entries: tuple[_Entry, ...] = field(default=(), repr=False)
    #: The keys of each winner and its loser.
    _wins: frozenset[tuple[int, int]] = field(default=frozenset(), repr=False)
    #: A win's wording is kept while the pair is reversed, in case it is turned back.
    _wordings: Mapping[tuple[int, int], _Wording] = field(default_factory=dict, repr=False)
    #: Points belong to the pair, whichever wins.
    _points: Mapping[frozenset[int], str] = field(default_factory=dict, repr=False)

    @classmethod
    def new(cls, catalogue: Catalogue | None = None) -> Self:
        """Return a draft with no gestures. It will be saved in the catalogue's first folder."""
        return cls(catalogue or Catalogue.for_game("rpsls"))

    @classmethod
    def of(cls, game: Loadable | AnyGame, catalogue: Catalogue | None = None) -> Self:
        """Return a draft of one of the user's games, or of a copy of any other.

        Raises:
            RpslsError: If it has mistakes, is not a game of gestures, or has more than 25.
        """
        catalogue = catalogue or Catalogue.for_game(game)
        original = original_of(_editable(catalogue.load(game)), catalogue)
        rules = _editable(original.game)
        title = rules.source.title
        is_listed = original.file in [path.resolve() for path in catalogue.files()]
        if is_listed and not is_own(original.file, catalogue):
            title = f"My {title}"
        entries = tuple(
            _Entry(each.position, each.name, each.emoji, each.picture, each.aliases, each.points)
            for each in rules.gestures
        )
        wins, wordings, points = set(), {}, {}
        for winner, loser in rules.wins():
            keys = winner.position, loser.position
            rule = rules.written.get((winner, loser), NO_RULE)
            wins.add(keys)
            if rule.says:
                wordings[keys] = _Wording(rule.says, (winner.name, loser.name))
            if rule.points:
                points[frozenset(keys)] = str(rule.points)
        return cls(catalogue, original, title, entries, frozenset(wins), wordings, points)

    @property
    def files(self) -> list[Path]:
        """The saved ruleset and any folder of its pictures, or none if it is not the user's yet."""
        file = self._original.file
        if not file or not is_own(file, self._catalogue):
            return []
        return [path for path in (file, pictures_folder(file)) if path.exists()]

    @property
    def names(self) -> list[str]:
        """The gestures' names, as they were typed."""
        return [entry.name for entry in self._entries]

    @cached_property
    def pictures(self) -> list[str]:
        """Each gesture as players will see it, as an SVG."""
        gestures = tuple(
            Gesture(one_line(each.name) or "?", index, (), each.emoji, 1, each.picture)
            for index, each in enumerate(self._entries)
        )
        # The art needs only the gestures, so it can be drawn while the rules have mistakes.
        rules = Ruleset(Source({}), gestures, (), {})
        return [art.picture(rules, gesture) for gesture in gestures]

    def rule(self, first: int, second: int) -> Rule:
        """Return the rule for two gestures."""
        for winner, loser in ((first, second), (second, first)):
            a, b = self._entries[winner], self._entries[loser]
            if (a.key, b.key) in self._wins:
                says = self._wording(a, b) or f"{capitalised(a.name)} beats {b.name}"
                return Rule(
                    winner, says, self._points.get(frozenset((a.key, b.key)), str(a.points))
                )
        return Rule(None, f"{capitalised(self.names[first])} ties with {self.names[second]}", "")

    def with_title(self, title: str) -> Self:
        """Change the game's title."""
        return replace(self, title=title)

    def with_gesture(self, name: str) -> Self:
        """Add a gesture. Until a rule has been edited, a new game stays balanced.

        Raises:
            RpslsError: If there are 25 already.
        """
        if len(self._entries) == MAX_GESTURES:
            raise RpslsError(f"The editor takes up to {MAX_GESTURES} gestures.")
        key = next(_NEW_KEYS)
        # It beats the stronger half of the others, which evens out the game as far as it can.
        others = sorted((each.key for each in self._entries), key=self._lead, reverse=True)
        half = len(others) // 2
        wins = {(key, other) for other in others[:half]} | {(other, key) for other in others[half:]}
        return self._with_entries((*self._entries, _Entry(key, name)), self._wins | wins)

    def without_gesture(self, position: int) -> Self:
        """Remove a gesture and its rules."""
        key = self._entries[position].key
        entries = tuple(each for each in self._entries if each.key != key)
        return self._with_entries(entries, frozenset(win for win in self._wins if key not in win))

    def with_name(self, position: int, name: str) -> Self:
        """Rename a gesture, in the wording of its rules too."""
        return self._with_entry(position, name=name)

    def with_emoji(self, position: int, emoji: str | None) -> Self:
        """Give a gesture an emoji in place of any picture. None leaves it with neither."""
        return self._with_entry(position, emoji=emoji, picture=None)

    def with_picture(self, position: int, file: str | os.PathLike[str]) -> Self:
        """Give a gesture a picture. A small copy is kept, without the file's metadata.

        Raises:
            RpslsError: If the file is not a PNG or a JPEG that can be used.
        """
        try:
            url = self._catalogue.plugins.hook.rpsls_read_picture(path=Path(file))
        except RpslsError as error:
            raise RpslsError(f"{quoted(Path(file).name)} cannot be used. {error}") from None
        return self._with_entry(position, picture=url)

    def with_win(self, winner: int, loser: int) -> Self:
        """Make one gesture beat another."""
        keys = self._keys(winner, loser)
        return replace(self, _wins=self._wins - {keys[::-1]} | {keys})

    def with_tie(self, first: int, second: int) -> Self:
        """Make two gestures tie."""
        keys = self._keys(first, second)
        return replace(self, _wins=self._wins - {keys, keys[::-1]})

    def with_wording(self, winner: int, loser: int, says: str) -> Self:
        """Give a win its words. With none, it is like "Moon beats sun"."""
        wording = _Wording(says, (self.names[winner], self.names[loser]))
        return replace(self, _wordings={**self._wordings, self._keys(winner, loser): wording})

    def with_points(self, first: int, second: int, points: str) -> Self:
        """Say what the winner of a pair earns, as it was typed. With "", it earns as usual."""
        return replace(self, _points={**self._points, frozenset(self._keys(first, second)): points})

    def report(self) -> Report:
        """Return what ``rpsls.check`` says of the game. This can take a moment."""
        try:
            return rpsls.check(self._game(), self._catalogue)
        except RulesetError as error:
            return Report(self.title, error.problems)

    def made_fair(self) -> Self:
        """Make the fewest changes that balance the game. This can take a few seconds.

        Raises:
            RpslsError: If the draft has mistakes.
        """
        game = self._game()
        draft = self
        for change in rpsls.check(game, self._catalogue, suggest=True).changes or ():
            names = change.get("tie") or (change["winner"], change["loser"])
            first, second = map(game.gestures.index, names)
            draft = (draft.with_tie if "tie" in change else draft.with_win)(first, second)
        return draft

    def save(self, confirm: Confirm) -> Self | None:
        """Write the game to the user's folder as TOML, with its pictures.

        Whatever the draft has not changed stays as it was written, comments included.

        Args:
            confirm: Called with a question before replacing another game, or a file that has
                changed since the draft was made. It returns whether to go ahead.

        Returns:
            A draft of the saved file, or None if ``confirm`` said no.

        Raises:
            RpslsError: If the draft has mistakes, or a file cannot be written.
        """
        game = self._game()
        original = self._original
        old = self._old
        text = patched(original.text, old, game, [entry.key for entry in self._entries])
        pictures = [entry.picture for entry in self._entries]
        if own := self.files:
            question = f"{own[0].name} has changed since you began to edit it. Replace it?"
            file = keep_in(
                own[0], text, pictures, lambda now: now == original.text or confirm(question)
            )
        else:
            title = game.source.title
            name = old.source.name if old.gestures and old.source.title == title else fold(title)
            file = keep_as(name, text, pictures, confirm, self._catalogue)
        return self.of(file, self._catalogue) if file else None

    @property
    def _old(self) -> Ruleset:
        return _editable(self._original.game)

    def _game(self) -> Ruleset:
        """Return the game, or raise RulesetError. Its reader alone decides what is allowed."""
        entries = self._entries
        if len(entries) < 2:
            raise Source({}).error("Add some gestures. A fair game needs three or more.")
        title = one_line(self.title) or " ".join(capitalised(name) for name in self.names[:3])
        table = {
            "title": title,
            "gestures": [*map(self._gesture_table, entries)],
            "unlisted": "tie",
        }
        # A mistake in a name would be repeated by each of its rules, so the names go first.
        self._catalogue.load(table)
        rules = [
            self._rule_table(a, b) for a in entries for b in entries if (a.key, b.key) in self._wins
        ]
        game: Ruleset = self._catalogue.load(table | {"rules": rules})
        return game

    def _gesture_table(self, entry: _Entry) -> dict[str, Any]:
        # The editor does not show aliases, so one gives way to what another gesture is now called.
        others = [each for each in self._entries if each is not entry]
        taken = {fold(word) for each in others for word in (each.name, each.emoji) if word}
        aliases = [alias for alias in entry.aliases if fold(alias) not in taken]
        return {
            "name": entry.name,
            "emoji": entry.emoji,
            "aliases": aliases,
            "points": entry.points,
        }

    def _rule_table(self, winner: _Entry, loser: _Entry) -> dict[str, Any]:
        typed = self._points.get(frozenset((winner.key, loser.key)), "").strip()
        return {
            "winner": winner.name,
            "loser": loser.name,
            "says": self._wording(winner, loser).strip() or None,
            "points": _number(typed) if typed else None,
        }

    def _wording(self, winner: _Entry, loser: _Entry) -> str:
        """Return a win's own words, with the names that its gestures have now, or ""."""
        names = winner.name, loser.name
        text, old_names = self._wordings.get((winner.key, loser.key), ("", names))
        if old_names == names:
            return text

        def renamed(found: re.Match[str]) -> str:
            name = names[int(found.lastgroup == "loser")]
            return name if found.start() else capitalised(name)

        # The longer name is tried first, since it may have the other in it.
        pairs = sorted(zip(old_names, ("winner", "loser"), strict=True), key=lambda p: -len(p[0]))
        either = "|".join(f"(?P<{role}>{re.escape(name)})" for name, role in pairs if name)
        return re.sub(rf"(?i)(?<!\w)(?:{either})(?!\w)", renamed, text)

    def _with_entries(self, entries: tuple[_Entry, ...], wins: frozenset[tuple[int, int]]) -> Self:
        """Change the gestures. If nobody has chosen the rules yet, deal balanced ones afresh."""
        is_chosen = self._old.gestures or self._wordings or self._points
        if not is_chosen and self._wins == _balanced_wins(self._entries):
            wins = _balanced_wins(entries)
        return replace(self, _entries=entries, _wins=wins)

    def _with_entry(self, position: int, **changes: Any) -> Self:
        entries = [*self._entries]
        entries[position] = entries[position]._replace(**changes)
        return replace(self, _entries=tuple(entries))

    def _keys(self, first: int, second: int) -> tuple[int, int]:
        return self._entries[first].key, self._entries[second].key

    def _lead(self, key: int) -> int:
        return sum((winner == key) - (loser == key) for winner, loser in self._wins)


def _editable(game: object) -> Ruleset:
    if not isinstance(game, Ruleset):
        raise RpslsError("The editor is for games of gestures, and this is another kind of game.")
    if len(game.gestures) > MAX_GESTURES:
        raise RpslsError(
            f"The editor takes up to {MAX_GESTURES} gestures, and this game has "
            f"{len(game.gestures):,}. Change its file in a text editor."
        )
    return game


def _balanced_wins(entries: tuple[_Entry, ...]) -> frozenset[tuple[int, int]]:
    return frozenset(starter_wins([entry.key for entry in entries]))


def _number(typed: str) -> float | str:
    """Return the number that was typed, or else the text, for the reader to refuse."""
    # "0,5" is a half, but "1,000" could be one or a thousand.
    text = re.sub(r",(?=\d\d?$)", ".", typed)
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return typed
