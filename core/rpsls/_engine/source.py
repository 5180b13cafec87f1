"""A ruleset as it was read from its file, before a family turns it into a game."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from rpsls._engine.errors import Problem, RulesetError
from rpsls._engine.text import did_you_mean, fold, one_line, printable, quoted
from rpsls._engine.toml import Place, find_lines

FORMAT = 1
MAX_PROBLEMS = 1000
_TEXT_KEYS = ("game", "name", "title", "credit", "background")
_COSMETIC_KEYS = ("title", "credit", "background", "emoji", "picture", "aliases", "says")
COMMON_KEYS = ("format", *_TEXT_KEYS)


@dataclass(frozen=True)
class Source:
    """A ruleset's keys and values, with the line on which each was written.

    A family's ``read`` function is given one of these, and the game keeps it as ``source``. A
    plugin that reads another file format can make one with ``Source(table, file, lines=...)``.

    Attributes:
        table: The keys and values, as in the TOML file.
        file: The file's name, for messages.
        warnings: Possible mistakes that were noticed while reading the file.
        read_as: For a file that is not TOML, a sentence that says how it was understood.
        lines: For a file that is not TOML, each value's line, as in ``{("rules", 0): 12}``.
        command_hint: Advice about command-line flags. Only the ``rpsls`` command shows it.
    """

    table: Mapping[str, Any]
    file: str = field(default="ruleset", compare=False)
    _text: str = field(default="", compare=False, repr=False)
    warnings: tuple[Problem, ...] = field(default=(), compare=False, repr=False)
    read_as: str = field(default="", compare=False, repr=False)
    lines: Mapping[Place, int] | None = field(default=None, compare=False, repr=False)
    command_hint: str = field(default="", compare=False, repr=False, kw_only=True)
    #: The catalogue that read it, through which a game can find its own family and bots.
    origin: Any = field(default=None, compare=False, repr=False, kw_only=True)
    #: The folder that holds its file and its pictures. A record or a dict has none.
    folder: Path | None = field(default=None, compare=False, repr=False, kw_only=True)
    #: Whether its file was read with ``transpose``, as it must be to read it again.
    is_transposed: bool = field(default=False, compare=False, repr=False, kw_only=True)

    def __getstate__(self) -> dict[str, Any]:
        # A view may hold its source, and must be pickled for a bot's process without the plugins.
        return {**vars(self), "origin": None}

    @property
    def family(self) -> str:
        """The name of the game's family: the ``game`` key in lower case, or "gestures"."""
        return fold(one_line(self._string("game"))) or "gestures"

    @property
    def name(self) -> str:
        """The ``name`` key, or else the file's name without its extension."""
        return one_line(self._string("name") or Path(self.file).stem)

    @property
    def title(self) -> str:
        """The name to show to players: the ``title`` key, or else ``name``."""
        return one_line(self._string("title")) or self.name

    @property
    def credit(self) -> str:
        """Who made the game: the ``credit`` key, or an empty string."""
        return one_line(self._string("credit"))

    @property
    def background(self) -> str:
        """The game's story: the ``background`` key, or an empty string."""
        return printable(self._string("background"))

    @property
    def named_table(self) -> dict[str, Any]:
        """The table with its name filled in, to be stored without its file."""
        return {"name": self.name, **self.table}

    def error(self, message: str, *place: str | int) -> RulesetError:
        """Return a RulesetError, for you to raise, that gives the line of a bad value.

        Args:
            message: What is wrong, in words for the ruleset's author.
            *place: The keys and list indexes that lead to the value. For example, ``"heaps", 2``
                means ``table["heaps"][2]``.
        """
        return RulesetError(self.file, [Problem(self.line(*place), message)])

    def line(self, *place: str | int) -> int | None:
        """Return the line number of the value at ``place``, which is given as for ``error``.

        If that is unknown, return the line of the list or table around it, or else None.
        """
        while place and place not in self._lines:
            place = place[:-1]
        return self._lines.get(place)

    def _string(self, key: str) -> str:
        value = self.table.get(key)
        return value.strip() if isinstance(value, str) else ""

    @cached_property
    def _lines(self) -> Mapping[Place, int]:
        return find_lines(self._text) if self.lines is None else self.lines


class Problems:
    """Collects a ruleset's mistakes, so that they can all be reported in one error.

    It is true once it holds a mistake. A family's ``read`` function might use it like this::

        problems = Problems(source)
        for index, heap in enumerate(source.table["heaps"]):
            if heap < 1:
                problems.add("A heap needs at least one stick.", "heaps", index)
        problems.raise_any()

    Args:
        source: The ruleset that is being checked.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        self._problems: list[Problem] = []

    def __bool__(self) -> bool:
        return bool(self._problems)

    def add(self, message: str, *place: str | int) -> None:
        """Add a mistake.

        Args:
            message: What is wrong, in words for the ruleset's author.
            *place: The keys and list indexes that lead to the bad value, such as ``"heaps", 2``.

        Raises:
            RulesetError: If there are already 1,000 mistakes, so that checking stops.
        """
        if len(self._problems) == MAX_PROBLEMS:
            self._problems.append(Problem(None, f"Checking stopped after {MAX_PROBLEMS:,} errors."))
            self.raise_any()
        self._problems.append(Problem(self.source.line(*place), message))

    def check_keys(
        self, table: Mapping[str, Any], known: Collection[str], *place: str | int
    ) -> None:
        """Add a mistake for each unknown key in a table, with a suggestion if it is misspelt.

        Args:
            table: The ruleset's table, or a table inside it.
            known: The keys that the table may have.
            *place: The keys and list indexes that lead to the table.
        """
        for key in table:
            if key in known:
                continue
            advice = did_you_mean(key, known) or f" The keys here are {', '.join(known)}."
            # In TOML, every key below a [table] heading belongs to that table.
            is_under_heading = 0 < len(place) < 3
            if is_under_heading and key in (*COMMON_KEYS, "gestures", "rules"):
                advice += " This key is for the whole file, so move it above the first [table]."
            self.add(f"Unknown key {quoted(key)}.{advice}", *place, key)

    def raise_any(self) -> None:
        """Raise a RulesetError with all the mistakes, if there are any."""
        if self._problems:
            raise RulesetError(self.source.file, self._problems)


def without_cosmetics(value: Any) -> Any:
    """Return a ruleset's table without what does not affect play, such as its emoji and verbs."""
    if isinstance(value, list | tuple):
        return [without_cosmetics(item) for item in value]
    if not isinstance(value, Mapping):
        return value
    kept = {key: without_cosmetics(value[key]) for key in value if key not in _COSMETIC_KEYS}
    # A gesture that has only a name may also be written as just that name.
    return kept["name"] if list(kept) == ["name"] else kept


def check_format(source: Source) -> None:
    """Reject a newer format before anything else, since its keys may mean anything."""
    version = source.table.get("format", FORMAT)
    if type(version) is not int or version < 1:
        raise source.error(
            f"format must be a whole number without quotes, as in format = {FORMAT}.", "format"
        )
    if version > FORMAT:
        raise source.error(
            f"This file needs a newer rpsls: this one reads ruleset format {FORMAT} only. "
            "Upgrade rpsls.",
            "format",
        )


def key_problems(source: Source, family_keys: Collection[str]) -> tuple[Problem, ...]:
    """Return a Problem for each unknown key, and each common key of the wrong type."""
    problems = Problems(source)
    try:
        problems.check_keys(source.table, [*family_keys, *COMMON_KEYS])
        for key in _TEXT_KEYS:
            if not isinstance(source.table.get(key, ""), str):
                problems.add(f'{key} must be text in quotes, as in {key} = "...".', key)
        problems.raise_any()
    except RulesetError as error:
        return error.problems
    return ()
