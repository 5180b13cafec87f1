"""Runs a tournament from start to finish."""

import json
import os
import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from math import comb
from pathlib import Path
from typing import NamedTuple

from rpsls._engine.chance import as_integer, seed_or_fresh
from rpsls._engine.errors import InvalidArgument, RpslsError
from rpsls._engine.game import AnyGame, Length, PlayedInRounds
from rpsls._engine.text import counted, listed
from rpsls._plugins.bots import Opponent, spec_for
from rpsls._plugins.catalogue import Catalogue, Loadable
from rpsls._plugins.paths import expanded
from rpsls_arena import FOREIGN_FORMATS
from rpsls_arena.entering.admission import Admission, admit
from rpsls_arena.entering.entrants import collect_entrants
from rpsls_arena.entering.mistakes import find_mistakes
from rpsls_arena.entering.sources import has_word
from rpsls_arena.running.entrant import Entrant
from rpsls_arena.running.extras import extras_for
from rpsls_arena.running.file_bot import BotLimits
from rpsls_arena.running.gesture_formats import gesture_names
from rpsls_arena.running.match import Fixture, MatchResult, MatchSettings, fixtures, play_match
from rpsls_arena.running.starting import release_servers
from rpsls_arena.running.workers import Workers, cluster_workers, local_workers
from rpsls_arena.scoring.folder import Folder, feedback_folder, write_feedback
from rpsls_arena.scoring.results import Results
from rpsls_arena.scoring.tally import FieldTally, Tally

_DEFAULT_ROUNDS = 1000
_CHECK_ROUNDS = 20
_CHECK_REPEATS = 2
_TOO_FEW_MATCHES = "Each pair played only once, which is too few matches to tell skill from chance."


def tournament(
    entrants: Iterable[Opponent],
    *,
    against: Iterable[Opponent] = (),
    check: bool = False,
    game: Loadable | AnyGame = "rpsls",
    rounds: int | None = None,
    repeats: int = 5,
    seed: int | None = None,
    move_seconds: float = 1,
    load_seconds: float = 10,
    megabytes: int = 1024,
    overage_seconds: float = 5,
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    executor: Executor | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    tell: Callable[[str], None] = lambda note: None,
    catalogue: Catalogue | None = None,
) -> Results:
    """Play every pair of bots against each other, and return the results.

    Each file or function runs in a process of its own, with limits on time and memory. That guards
    against accidents, but it is not a sandbox, so enter only code that you trust. A bot that fails
    does not stop the tournament: it is listed in the results' ``faults``.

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
        repeats: The number of matches for each pair. The bots swap seats after each.
        seed: The same seed gives the same results. By default it is the seed of the tournament in
            ``out``, or else a random one.
        move_seconds: The time limit for one move.
        load_seconds: The time limit for loading a bot's file.
        megabytes: The memory limit for a bot's process. It holds only on Linux.
        overage_seconds: The extra time that a Kaggle bot may spend on slow moves in each match.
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
        RpslsError: A path cannot be read, too few bots load, ``out`` cannot be used, the workers
            are lost, or the game itself fails.
    """
    catalogue = catalogue or Catalogue.for_game(game)
    loaded_game = catalogue.load(game)
    length = _match_length(loaded_game, rounds, check=check)
    if jobs is not None:
        jobs = _positive_integer(jobs, "jobs")
    opponents = _as_list(against)
    if check and not opponents:
        opponents = ["random"]
    plan = Plan(
        entrants=_as_list(entrants),
        against=opponents,
        length=length,
        repeats=_CHECK_REPEATS if check else _positive_integer(repeats, "repeats"),
        seed=seed,
        limits=BotLimits(move_seconds, load_seconds, megabytes, overage_seconds),
        out=None if out is None else expanded(out),
        check=check,
    )
    prepared = Tournament(plan, loaded_game, catalogue)
    if rounds is not None and not length:
        name = loaded_game.source.name
        tell(f"{name} is not played in rounds, so the number of rounds is ignored.")
    pool: AbstractContextManager[Workers]
    if executor:
        pool = nullcontext(Workers(executor, jobs or os.cpu_count() or 1))
    elif cluster:
        pool = cluster_workers(cluster, tell)
    else:
        pool = local_workers(jobs)
    return prepared.run(pool, progress, tell)


def _match_length(game: AnyGame, rounds: int | None, *, check: bool) -> Length:
    if not isinstance(game, PlayedInRounds):
        return Length()
    if rounds is None:
        rounds = _CHECK_ROUNDS if check else _DEFAULT_ROUNDS
    return Length(rounds=rounds)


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


class Plan(NamedTuple):
    """The arguments of ``tournament``, validated and with their defaults filled in."""

    entrants: Sequence[Opponent]
    against: Sequence[Opponent]
    length: Length
    repeats: int
    seed: int | None
    limits: BotLimits
    out: Path | None
    check: bool


class Tournament:
    """A tournament that is ready to run. Making one reads the bots' files, but runs none."""

    def __init__(self, plan: Plan, game: AnyGame, catalogue: Catalogue) -> None:
        self._plan = plan
        self._game = game
        self._catalogue = catalogue
        self._everyone = collect_entrants(plan.entrants, plan.against, game, catalogue)
        self._require_two_bots()
        self._folder = Folder(plan.out) if plan.out and not plan.check else None
        seed = plan.seed
        if seed is None and self._folder:
            seed = self._folder.seed
        trusted_bots = [
            entrant.spec or catalogue.named_bot(entrant.name, game)
            for entrant in self._everyone
            if not entrant.needs_a_process
        ]
        self._settings = MatchSettings(
            ruleset=json.dumps(game.source.named_table),
            length=plan.length,
            seed=seed_or_fresh(seed),
            limits=plan.limits,
            extras=extras_for(game, trusted_bots, catalogue),
        )

    def run(
        self,
        pool: AbstractContextManager[Workers],
        progress: Callable[[int, int], None],
        notify: Callable[[str], None],
    ) -> Results:
        """Load the bots, play the matches, and write the results if there is a folder for them."""
        with ExitStack() as stack:
            stack.callback(release_servers)
            workers = stack.enter_context(pool)
            admission = admit(self._everyone, self._settings, workers)
            for note in admission.notes:
                notify(note)
            entrants, field = self._entrants_and_field(admission)
            if self._folder:
                stack.enter_context(self._folder.locked(notify))
                self._claim(self._folder, field)
            notify(f"The seed is {self._settings.seed}.")

            tally = self._new_tally(entrants, field)
            pairs = len(entrants) * len(field) if field else comb(len(entrants), 2)
            total = pairs * self._plan.repeats
            progress(0, total)
            for done, result in enumerate(self._matches(entrants, field, workers, notify), 1):
                tally.add(result)
                progress(done, total)

            results = self._results(tally, admission, field)
            if self._folder:
                self._folder.write_results(results, notify)
            elif self._plan.out:
                write_feedback(feedback_folder(self._plan.out, check=True), results, notify)
        return results

    def _require_two_bots(self) -> None:
        message = "A tournament needs at least two different bots."
        if not any(entrant.competes for entrant in self._everyone):
            raise InvalidArgument(message)
        first, *others = self._everyone
        # One file may be enough, because each class in it can be a bot.
        may_hold_several = not first.pickled and has_word(first.source, "class")
        if not (others or self._plan.against or may_hold_several):
            raise InvalidArgument(
                f"{message} To make a bot play itself, also give it to --against."
            )

    def _entrants_and_field(self, admission: Admission) -> tuple[list[Entrant], list[Entrant]]:
        """Return both sides, or raise RpslsError if too few bots loaded to play a match."""
        entrants = [entrant for entrant in admission.admitted if entrant.competes]
        field = [entrant for entrant in admission.admitted if entrant.in_field]
        reasons = "".join(f"\n{fault.message}" for fault in admission.left_out)
        # A check goes on even if no entrant loads, since its job is to report that.
        has_entrants = bool(entrants) or self._plan.check
        if self._plan.against and not (field and has_entrants):
            raise RpslsError(
                f"A tournament needs at least one entrant and one opponent that load.{reasons}"
            )
        if not field and len(entrants) < 2:
            loaded = "only one did" if entrants else "none did"
            raise RpslsError(f"A tournament needs two bots that load, but {loaded}.{reasons}")
        return entrants, field

    def _claim(self, folder: Folder, field: list[Entrant]) -> None:
        settings = self._settings
        stored = {
            "seed": settings.seed,
            "rounds": settings.length.rounds,
            "repeats": self._plan.repeats,
            **vars(settings.limits),
            "game": json.loads(settings.ruleset),
        }
        if field:
            stored["against"] = [entrant.name for entrant in field]
        arguments = {
            os.path.normpath(argument)
            if isinstance(argument, str | os.PathLike)
            else getattr(argument, "__qualname__", spec_for(argument).name)
            for argument in self._plan.entrants
        }
        names = {entrant.student or entrant.name for entrant in self._everyone if entrant.competes}
        folder.claim(stored, sorted(arguments), sorted(names))

    def _new_tally(self, entrants: list[Entrant], field: list[Entrant]) -> Tally:
        formats = {entrant.name: entrant.format or "" for entrant in entrants}
        unit = "round" if self._settings.length else "move"
        own_points = self._settings.scores_own_points
        tally: Tally
        if field:
            opponents = [opponent.name for opponent in field]
            tally = FieldTally(formats, unit, opponents, own_points=own_points)
        else:
            tally = Tally(formats, unit, own_points=own_points)
        for entrant in entrants:
            if entrant.path and entrant.format == "rpsls" and not entrant.pickled:
                tips = find_mistakes(entrant.path.name, entrant.source, gesture_names(self._game))
                tally.tips[entrant.name].update(tips)
        return tally

    def _matches(
        self,
        entrants: list[Entrant],
        field: list[Entrant],
        workers: Workers,
        notify: Callable[[str], None],
    ) -> Iterator[MatchResult]:
        """Yield the matches that the folder already holds, and then the rest as they finish."""
        folder = self._folder
        settings = self._settings

        def schedule() -> Iterator[Fixture]:
            return fixtures(entrants, field, self._plan.repeats, settings.seed)

        if not folder:
            yield from workers.run(play_match, ((settings, match, False) for match in schedule()))
            return

        digests = {entrant.name: entrant.digest for entrant in (*entrants, *field)}
        # One byte for each match takes far less memory than a list of the fixtures would.
        is_stored = bytearray()
        for fixture in schedule():
            stored = folder.load_match(fixture, [digests[name] for name in fixture.names], settings)
            is_stored.append(stored is not None)
            if stored:
                yield stored
        if reused := sum(is_stored):
            notify(f"Matches reused from {self._plan.out}: {reused:,} of {len(is_stored):,}.")
        calls = (
            (settings, fixture, True)
            for fixture, done in zip(schedule(), is_stored, strict=True)
            if not done
        )
        for result in workers.run(play_match, calls):
            folder.save_match(result, [digests[name] for name in result.names])
            yield result

    def _results(self, tally: Tally, admission: Admission, field: list[Entrant]) -> Results:
        standings = tally.standings()
        against = tuple(entrant.name for entrant in field)
        tracebacks = admission.left_out | tally.faults()
        can_judge_chance = self._plan.repeats > 1
        own_points = self._settings.scores_own_points
        return Results(
            seed=self._settings.seed,
            standings=standings,
            pairs=tally.pairs(),
            faults=tuple(sorted(tracebacks, key=lambda fault: fault.bot)),
            within_chance=tally.close_neighbours(standings) if can_judge_chance else (),
            printed=tally.printed(),
            against=against,
            comparisons=tally.comparisons(standings),
            tips={name: tuple(sorted(tips)) for name, tips in sorted(tally.tips.items()) if tips},
            heading=self._heading(against),
            close_pairs=tally.close_pairs() if can_judge_chance else frozenset(),
            caution="" if can_judge_chance else _TOO_FEW_MATCHES,
            own_points=own_points,
            exploiters=tally.exploiters(),
            forfeit_gives_points=bool(gesture_names(self._game)) and not own_points,
            forfeits=tally.forfeits,
            opponents_forfeits=tally.opponents_forfeits,
            debug_commands=self._debug_commands(admission.entries) if self._plan.out else {},
            tracebacks=tracebacks,
        )

    def _debug_commands(self, entries: list[Entrant]) -> dict[str, str]:
        """Return the command that each bot's author can run, beside the file, for a whole match."""
        options = []
        if (game := self._game_argument()) != "rpsls":
            options += ["--game", game]
        if rounds := self._settings.length.rounds:
            # A check is short, so a fault that it met by chance might not come up again.
            options += [
                "--rounds",
                str(max(rounds, _DEFAULT_ROUNDS) if self._plan.check else rounds),
            ]
        commands = {}
        for entry in entries:
            if not entry.path or entry.pickled or entry.problem:
                continue
            bot = entry.path.name
            if bot == "__init__.py":
                bot = f"{entry.path.parent.name}/"
            if entry.format in FOREIGN_FORMATS:
                bot = f"{entry.format}:{bot}"
            if entry.function:
                bot += f":{entry.function}"
            commands[entry.name] = shlex.join(["rpsls", "debug", bot, *options])
        return commands

    def _game_argument(self) -> str:
        """Return the game's name, or a placeholder if that name would not load the same rules."""
        source = self._game.source
        if source.name in self._catalogue.files_by_name():
            with suppress(RpslsError):
                if self._catalogue.load(source.name).source.named_table == source.named_table:
                    return source.name
        return "FILE_OF_RULES"

    def _heading(self, against: tuple[str, ...]) -> str:
        repeats = self._plan.repeats
        matches = "1 match" if repeats == 1 else f"{repeats:,} matches"
        if rounds := self._settings.length.rounds:
            matches += f" of {counted(rounds, 'round')}"
        if len(against) > 1:
            pairing = f"against each of {listed(against, most=4)}"
        elif against:
            pairing = f"against {against[0]}"
        else:
            pairing = "for each pair"
        return f"{self._game.source.title}: {matches} {pairing}, with seed {self._settings.seed}."
