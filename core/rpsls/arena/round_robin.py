"""A tournament from start to end."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from rpsls._engine.chance import seed_or_fresh
from rpsls._engine.errors import RpslsError, WrongCall
from rpsls._engine.game import AnyGame, Length
from rpsls._engine.text import counted
from rpsls._plugins.catalogue import Catalogue
from rpsls.arena.entrants import Entrant, gather
from rpsls.arena.file_bot import BotLimits
from rpsls.arena.folder import Folder
from rpsls.arena.match_job import MatchSettings, Played, load_on_worker, play_match
from rpsls.arena.plugins import extras_for
from rpsls.arena.replies import NO_BOT
from rpsls.arena.results import Fault, Results
from rpsls.arena.tally import Tally
from rpsls.arena.workers import Workers


class RoundRobin:
    def __init__(
        self,
        given: Sequence[str | os.PathLike[str]],
        game: AnyGame,
        catalogue: Catalogue,
        length: Length,
        repeats: int,
        seed: int | None,
        limits: BotLimits,
        out: Path | None,
    ) -> None:
        self._entrants = gather(given, game, catalogue)
        if len(self._entrants) < 2:
            raise WrongCall("A tournament needs two different bots or more.")
        self._folder = Folder(out) if out else None
        if seed is None and self._folder:
            seed = self._folder.seed
        ruleset = json.dumps(game.source._named_table)
        extras = extras_for(game, [e.name for e in self._entrants if not e.path], catalogue)
        self._settings = MatchSettings(ruleset, length, seed_or_fresh(seed), limits, extras)
        self._given = sorted({os.path.normpath(each) for each in given})
        self._notes: list[str] = []
        self._title, self._repeats = game.source.title, repeats

    def run(
        self,
        pool: AbstractContextManager[Workers],
        progress: Callable[[int, int], None],
        tell: Callable[[str], None],
    ) -> Results:
        with pool as workers:
            entrants, left_out = self._admit(workers, tell)
            self._claim_folder()
            tell(f"The seed is {self._settings.seed}.")
            formats = {entrant.name: entrant.format or "" for entrant in entrants}
            tally = Tally(formats, "round" if self._settings.length else "move")
            total = len(entrants) * (len(entrants) - 1) // 2 * self._repeats
            progress(0, total)
            for done, played in enumerate(self._matches(entrants, workers), 1):
                tally.add(played)
                progress(done, total)
        results = self._results(tally, left_out)
        if self._folder:
            self._folder.publish(results, tell)
        return results

    def _admit(
        self, workers: Workers, tell: Callable[[str], None]
    ) -> tuple[list[Entrant], list[Fault]]:
        calls = ((self._settings, entrant) for entrant in self._entrants if entrant.path)
        tried = {loaded.name: loaded for loaded in workers.run(load_on_worker, calls)}
        admitted, left_out = [], []
        for entrant in self._entrants:
            loaded = tried.get(entrant.name)
            if loaded is None or loaded.fault is None:
                admitted.append(replace(entrant, format=loaded.format) if loaded else entrant)
            elif loaded.fault[0] == NO_BOT and entrant.in_folder:
                self._notes.append(f"Passed over: {loaded.fault[1]}.")
                tell(self._notes[-1])
            else:
                left_out.append(Fault(entrant.name, "load", loaded.fault[1]))
        if len(admitted) < 2:
            reasons = "".join(f"\n{fault.message}" for fault in left_out)
            raise RpslsError(
                f"A tournament needs two bots that load, and it has {len(admitted)}.{reasons}"
            )
        return admitted, left_out

    def _claim_folder(self) -> None:
        settings = self._settings
        stored = {
            "seed": settings.seed,
            "rounds": settings.length.rounds,
            "repeats": self._repeats,
            **vars(settings.limits),
            "game": json.loads(settings.ruleset),
        }
        if self._folder:
            self._folder.claim(stored, self._given, [each.name for each in self._entrants])

    def _schedule(self, entrants: list[Entrant]) -> Iterator[tuple[tuple[Entrant, Entrant], int]]:
        for repeat in range(self._repeats):
            for a, b in combinations(entrants, 2):
                yield ((b, a) if repeat % 2 else (a, b)), repeat

    def _matches(self, entrants: list[Entrant], workers: Workers) -> Iterator[Played]:
        """Those that the folder already holds, then the rest as they end."""
        folder, digests = self._folder, {entrant.name: entrant.digest for entrant in entrants}
        # A byte for each match, not a list of them, keeps memory flat.
        known = bytearray()
        for (a, b), repeat in self._schedule(entrants):
            old = folder and folder.recall(
                (a.name, b.name), repeat, [digests[a.name], digests[b.name]]
            )
            known.append(bool(old))
            if old:
                yield old
        calls = (
            (self._settings, seated, repeat, bool(folder))
            for (seated, repeat), done in zip(self._schedule(entrants), known, strict=True)
            if not done
        )
        for played in workers.run(play_match, calls):
            if folder:
                folder.keep(played, [digests[name] for name in played.names])
            yield played

    def _results(self, tally: Tally, left_out: list[Fault]) -> Results:
        settings, standings = self._settings, tally.standings()
        matches = "1 match" if self._repeats == 1 else f"{self._repeats:,} matches"
        length = f" of {counted(settings.length.rounds, 'round')}" if settings.length.rounds else ""
        return Results(
            seed=settings.seed,
            standings=standings,
            pairs=tally.pairs(),
            faults=tuple(sorted([*left_out, *tally.faults()], key=lambda fault: fault.bot)),
            within_chance=tally.close_neighbours(standings),
            printed=tally.printed(),
            _heading=f"{self._title}: {matches}{length} for each pair, with seed {settings.seed}.",
            _notes=tuple(self._notes),
            _close_pairs=tally.close_pairs(),
        )
