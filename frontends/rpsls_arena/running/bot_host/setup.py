"""The settings that a bot's process is started with. They are a dict, so that ``marshal`` works.

Only type checkers import this module.
"""

from collections.abc import Callable, Sequence
from typing import NotRequired, TypedDict


class Setup(TypedDict):
    #: The file's name, and its package's name if the file is an ``__init__.py``.
    file: str
    package: str | None
    #: The folder that holds the file, relative to the scratch folder.
    folder: str
    source: bytes
    #: What an earlier process sent as its "build" note, or nothing.
    build: bytes
    #: If it is a program, the commands that compile and run it, and how it flushes its output.
    compile: Sequence[str]
    run: Sequence[str]
    flush: str
    #: If the bot is a function, ``source`` is its pickle and this is the path to import from.
    pickled: Sequence[str]
    #: The format and the function, if the user named them.
    format: str | None
    function: str | None
    #: Whether it was found in a folder, where a file may be only a helper.
    in_folder: bool
    #: Whether it is a student's, and so has all of its files.
    is_whole: bool
    #: What it may read besides its scratch folder. If this is empty, it is not confined.
    readable: Sequence[str]
    #: Whether the user is watching it in ``rpsls debug``.
    watched: bool
    game_module: str
    game: str
    #: A gesture game's table, as JSON. It is empty for any other game.
    ruleset: str
    #: The gestures' names, case-folded, in the ruleset's order. Empty if it is not a gesture game.
    gestures: list[str]
    #: The same names, as the ruleset spells them.
    spellings: list[str]
    #: The case-folded names in the order that other formats use. Empty if those cannot play it.
    standard: tuple[str, ...]
    best_of: int | None
    rounds: int | None
    seat: int
    seed: int
    move_seconds: float
    load_seconds: float
    #: The spare time that is left.
    overage_seconds: float
    megabytes: int
    # The bot's process adds the rest itself.
    #: Its working folder.
    home: NotRequired[str]
    #: Sends a note to the tournament, given its kind ("tip" or "trace") and its text.
    send_note: NotRequired[Callable[[str, str], None]]
    #: What was slow to make from the source, such as a compiler's files. Later processes get it.
    built: NotRequired[dict[str, bytes]]
    #: What to tell its author if it runs out of time.
    slow_advice: NotRequired[str]
