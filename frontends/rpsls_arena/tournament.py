"""Runs a tournament from start to finish."""

import json
import os
import shlex
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, suppress
from functools import partial
from itertools import compress
from math import comb

from rpsls._engine.chance import as_integer, seed_or_fresh
from rpsls._engine.errors import InvalidArgument, RpslsError
from rpsls._engine.game import AnyGame, Length, PlayedInRounds
from rpsls._plugins.bots import Opponent, spec_for
from rpsls._plugins.catalogue import Catalogue, Loadable
from rpsls._plugins.paths import expanded
from rpsls_arena.entering.admission import Admission, admit
from rpsls_arena.entering.entrants import collect_entrants
from rpsls_arena.running.entrant import Entrant
from rpsls_arena.running.extras import extras_for
from rpsls_arena.running.file_bot import BotLimits
from rpsls_arena.running.gesture_formats import gesture_names
from rpsls_arena.running.match import Fixture, MatchResult, MatchSettings, fixtures, play_match
from rpsls_arena.running.starting import release_servers
from rpsls_arena.running.workers import Workers, cluster_workers, local_workers
from rpsls_arena.scoring.folder import Folder, feedback_folder, write_feedback
from rpsls_arena.scoring.report import Report
from rpsls_arena.scoring.results import Results
from rpsls_arena.scoring.stored_matches import StoredMatches
from rpsls_arena.scoring.summary import summarise
from rpsls_arena.scoring.tally import Tally

_DEFAULT_ROUNDS = 1000
_CHECK_ROUNDS = 20
_CHECK_REPEATS = 2


def tournament(
    entrants: Iterable[Opponent],
    *,
    against: Iterable[Opponent] = (),
    check: bool = False,
    game: Loadable | AnyGame = "rpsls",
    rounds: int | None = None,
    repeats: int | None = None,
    seed: int | None = None,
    move_seconds: float = 1,
    load_seconds: float = 10,
    megabytes: int = 1024,
    overage_seconds: float = 5,
    unconfined: bool = False,
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    executor: Executor | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    tell: Callable[[str], None] = lambda note: None,
    catalogue: Catalogue | None = None,
) -> Results:
    """Play every pair of bots against each other, and return the results.

    Each file or function runs in a process of its own, with limits on time and memory. On Linux it
    is also confined, so that it cannot reach your files or the network. A bot that fails does not
    stop the tournament: it is listed in the results' ``faults``.

    Example:
        >>> results = tournament(["random", "nash"], rounds=10, seed=1, jobs=1)
        >>> sorted(row.name for row in results.standings)
        ['nash', 'random']

    Args:
        entrants: The bots. Each is a bot's name, a file, ``"FILE:FUNCTION"``, a package, a folder,
            a zip, a tar.gz, or a bot in any other form that ``Catalogue.opponent`` takes.
        against: A fixed field of opponents, given in the same ways. If there is one, the entrants
            play only these, and not each other.
        check: Whether to play just enough to find faults: two matches of 20 rounds (or ``rounds``)
            against ``random`` (or ``against``). ``out`` then gets only the feedback pages.
        game: The game, or anything that ``rpsls.load`` takes.
        rounds: The number of rounds in a match, 1,000 by default. It is ignored in a game that is
            not played in rounds.
        repeats: The number of matches for each pair. The bots swap seats after each. By default
            it is 5 in a game of gestures, and 6 in any other, where the seat may matter.
        seed: The same seed gives the same results. By default it is the seed of the tournament in
            ``out``, or else a random one.
        move_seconds: The time limit for one move.
        load_seconds: The time limit for loading a bot's file.
        megabytes: The memory limit for a bot's process. It holds only on Linux.
        overage_seconds: The spare time that each bot may spend on slow moves in each match.
        unconfined: Whether bots may do whatever you can. Where the system cannot confine them, a
            folder or an archive of bots runs only if this is true.
        out: A folder for the matches, the report and the feedback pages. If it already holds this
            tournament, only the matches that are missing or out of date are played.
        jobs: The number of matches to play at once. By default there is one for each core.
        cluster: The address of a Dask scheduler, whose workers will play the matches.
        executor: An executor that will play the matches. It takes precedence over ``cluster``.
        progress: Called as ``progress(done, total)`` before the first match and after each one.
        tell: Called with each note for the user, such as the seed or a file that was skipped.
        catalogue: Where to look up the names of games and bots.

    Raises:
        ValueError: A setting is out of range, a bot's name is unknown, or too few bots were given.
        RpslsError: A path cannot be read, too few bots load, ``out`` cannot be used, the bots
            cannot be confined, the workers are lost, or the game itself fails.
    """
    catalogue = catalogue or Catalogue.for_game(game)
    loaded_game = catalogue.load(game)
    length = _match_length(loaded_game, rounds, check=check)
    if jobs is not None:
        jobs = _positive_integer(jobs, "jobs")
    repeats = _CHECK_REPEATS if check else _repeats(loaded_game, repeats)
    limits = BotLimits(move_seconds, load_seconds, megabytes, overage_seconds, unconfined)
    given, opponents = _as_list(entrants), _as_list(against)
    if check and not opponents:
        opponents = ["random"]
    everyone = collect_entrants(given, opponents, loaded_game, catalogue, out)
    folder = Folder(expanded(out)) if out is not None and not check else None
    trusted_bots = [
        entrant.spec or catalogue.named_bot(entrant.name, loaded_game)
        for entrant in everyone
        if not entrant.needs_a_process
    ]
    settings = MatchSettings(
        ruleset=json.dumps(loaded_game.source.named_table),
        length=length,
        seed=seed_or_fresh(folder.seed if folder and seed is None else seed),
        limits=limits,
        extras=extras_for(loaded_game, trusted_bots, catalogue),
    )
    if rounds is not None and not length:
        name = loaded_game.source.name
        tell(f"{name} is not played in rounds, so the number of rounds is ignored.")

    with ExitStack() as stack:
        stack.callback(release_servers)
        if executor:
            workers = Workers(executor, jobs or os.cpu_count() or 1)
        else:
            pool = cluster_workers(cluster, tell) if cluster else local_workers(jobs)
            workers = stack.enter_context(pool)
        admission = admit(everyone, settings, workers)
        for note in admission.notes:
            tell(note)
        players, field = _sides(admission, has_field=bool(opponents), check=check)
        field_names = [entrant.name for entrant in field]
        stored = None
        if folder:
            stack.enter_context(folder.locked(tell))
            names = {entrant.student or entrant.name for entrant in everyone if entrant.competes}
            arguments = sorted(set(map(_as_given, given)))
            stored = folder.claim(settings, repeats, field_names, arguments, sorted(names))
        tell(f"The seed is {settings.seed}.")

        tally = Tally({entrant.name: entrant.format or "" for entrant in players}, field_names)
        schedule = partial(fixtures, players, field, repeats, settings.seed)
        total = repeats * (len(players) * len(field) if field else comb(len(players), 2))
        progress(0, total)
        for done, result in enumerate(_matches(schedule, settings, workers, stored, tell), 1):
            tally.add(result)
            progress(done, total)

        faults = admission.left_out | tally.faults("round" if length else "move")
        results = summarise(tally, admission.entries, faults, settings, repeats)
        if out is not None:
            options = _debug_options(loaded_game, length, catalogue, check=check)
            report = Report(results, tally, admission.entries, faults, options)
            if folder:
                folder.write_results(report, tell)
            else:
                write_feedback(feedback_folder(expanded(out), check=True), report, tell)
    return results


def _match_length(game: AnyGame, rounds: int | None, *, check: bool) -> Length:
    if not isinstance(game, PlayedInRounds):
        return Length()
    if rounds is None:
        rounds = _CHECK_ROUNDS if check else _DEFAULT_ROUNDS
    return Length(rounds=rounds)


def _repeats(game: AnyGame, repeats: int | None) -> int:
    if repeats is None:
        # Only an even number gives each bot each seat equally often. Gestures have no first mover.
        return 5 if gesture_names(game) else 6
    return _positive_integer(repeats, "repeats")


def _as_list(arguments: Iterable[Opponent] | Opponent) -> list[Opponent]:
    if isinstance(arguments, str) or not isinstance(arguments, Iterable):
        return [arguments]
    return list(arguments)


def _positive_integer(value: object, name: str) -> int:
    number = as_integer(value)
    if number is None or number < 1:
        raise InvalidArgument(
            f"The number of {name} must be a whole number from 1 up, not {value!r}."
        )
    return number


def _as_given(argument: Opponent) -> str:
    """Return how the folder's manifest lists an argument."""
    if isinstance(argument, str | os.PathLike):
        return os.path.normpath(argument)
    return getattr(argument, "__qualname__", spec_for(argument).name)


def _sides(
    admission: Admission, *, has_field: bool, check: bool
) -> tuple[list[Entrant], list[Entrant]]:
    """Return the entrants that play and the field, or raise an error if they make no match."""
    players = [entrant for entrant in admission.admitted if entrant.competes]
    field = [entrant for entrant in admission.admitted if entrant.in_field]
    if len(admission.entries) < (1 if has_field else 2):
        raise InvalidArgument(
            "A tournament needs at least two different bots. "
            "To make a bot play itself, also give it to --against."
        )
    reasons = "".join(f"\n{fault.message}" for fault in admission.left_out)
    # A check goes on even if no entrant loads, since its job is to report that.
    if has_field and not (field and (players or check)):
        raise RpslsError(
            f"A tournament needs at least one entrant and one opponent that load.{reasons}"
        )
    if not has_field and len(players) < 2:
        loaded = "only one did" if players else "none did"
        raise RpslsError(f"A tournament needs two bots that load, but {loaded}.{reasons}")
    return players, field


def _matches(
    schedule: Callable[[], Iterator[Fixture]],
    settings: MatchSettings,
    workers: Workers,
    stored: StoredMatches | None,
    tell: Callable[[str], None],
) -> Iterator[MatchResult]:
    """Yield the matches that the folder already holds, and then the rest as they finish."""
    if not stored:
        yield from workers.run(play_match, ((settings, match, False) for match in schedule()))
        return
    # One byte for each match takes far less memory than a list of the fixtures would.
    is_missing = bytearray()
    for fixture in schedule():
        result = stored.load(fixture)
        is_missing.append(result is None)
        if result:
            yield result
    if reused := is_missing.count(False):
        tell(f"Matches reused from {stored.folder}: {reused:,} of {len(is_missing):,}.")
    for reason, count in sorted(stored.outdated.items()):
        tell(f"Matches to play again, because {reason}: {count:,}.")
    calls = ((settings, fixture, True) for fixture in compress(schedule(), is_missing))
    for result in workers.run(play_match, calls):
        stored.save(result)
        yield result


def _debug_options(game: AnyGame, length: Length, catalogue: Catalogue, *, check: bool) -> str:
    """Return the options that make ``rpsls debug`` play a whole match of this game."""
    name = "FILE_OF_RULES"
    if game.source.name in catalogue.files_by_name():
        with suppress(RpslsError):
            if catalogue.load(game.source.name).source.named_table == game.source.named_table:
                name = game.source.name
    options = [] if name == "rpsls" else ["--game", name]
    if length.rounds:
        # A check is short, so a fault that it met by chance might not come up again.
        options += ["--rounds", str(max(length.rounds, _DEFAULT_ROUNDS if check else 0))]
    return shlex.join(options)
