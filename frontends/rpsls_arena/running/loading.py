"""Loads a bot once, before it plays, to learn its format or why it cannot play."""

from functools import partial
from typing import NamedTuple

from rpsls._engine.chance import derive_seed
from rpsls._engine.game import AnyGame, Length
from rpsls_arena.running.confinement import CannotConfine, can_confine
from rpsls_arena.running.entrant import Entrant
from rpsls_arena.running.file_bot import BotLimits, FileBot
from rpsls_arena.running.languages import NOT_RUN, PROGRAM_FORMATS, language_of
from rpsls_arena.running.match import MatchSettings, run_with_retries
from rpsls_arena.running.process import BotFailed

#: The kind of failure for a program whose language is not installed.
MISSING = "missing"


class Loaded(NamedTuple):
    """What happened when an entrant's file was loaded."""

    name: str
    format: str | None
    build: bytes = b""
    #: The kind of failure, as in ``BotFailed``. It is None if the file loaded.
    error_kind: str | None = None
    message: str = ""
    trace: str = ""


def load_for_tournament(settings: MatchSettings, entrant: Entrant) -> Loaded:
    """Load an entrant. This is the job that a worker runs, so it is that system which counts."""
    if entrant.in_folder and not settings.limits.unconfined and not can_confine():
        raise CannotConfine(
            "Bots cannot be confined on this system, which would need Linux with Landlock, so each "
            "could read and change whatever you can. If you trust them all, add --unconfined."
        )
    return try_loading(entrant, settings.game, settings.length, settings.limits, settings.seed)


def try_loading(
    entrant: Entrant, game: AnyGame, length: Length, limits: BotLimits, seed: int = 0
) -> Loaded:
    """Load the entrant's file in a process of its own, and end that process again."""
    failed = partial(Loaded, entrant.name, entrant.format, b"")
    if entrant.problem:
        return failed("load", entrant.problem)
    language = language_of(entrant.file)
    if entrant.format in PROGRAM_FORMATS and not all(language.tools):
        return failed(MISSING, f"{entrant.file}{NOT_RUN}{language.name} is not installed")

    def load_once() -> tuple[Loaded, bool]:
        bot = FileBot(entrant, game, length, 0, 0, limits, derive_seed(seed, "hash"))
        try:
            result = Loaded(entrant.name, bot.wait_until_ready(), bot.process.build)
        except BotFailed as error:
            result = failed(error.kind, str(error), bot.log.trace)
        finally:
            bot.close()
        return result, bot.log.excuses(result.error_kind)

    return run_with_retries(load_once)
