"""Screens, which decide what the people at one device may see and do."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from rpsls._engine.errors import AmbiguousMove, IllegalMove, RpslsError
from rpsls._engine.game import SEATS, AnyGame
from rpsls._engine.text import listed, quoted
from rpsls._match.match import Match
from rpsls._plugins.bots import LazyBot
from rpsls._plugins.catalogue import Catalogue
from rpsls._sitting.log import MoveLog, event_log
from rpsls._sitting.opponents import people_in
from rpsls._sitting.totals import Topics, page_topic
from rpsls.present import Cell, Choice, Hint, Line, Page, Panel, Perspective, Presenter, Scene, svg

_HAS_CHOSEN = Cell(
    "Has chosen",
    text="?",
    picture=svg.document(
        120,
        120,
        '<circle cx="60" cy="60" r="59" fill="#4b4668"/>'
        '<circle cx="60" cy="60" r="51" fill="none" stroke="#6f6994" stroke-width="2.5"/>'
        '<path d="M46 47C46 30 75 30 75 47C75 58 60 57 60 70" stroke="#fff" stroke-width="8" '
        'fill="none"/><circle cx="60" cy="86" r="5.2" fill="#fff"/>',
    ),
)
_NOT_CHOSEN_PICTURE = svg.document(
    120,
    120,
    '<circle cx="60" cy="60" r="57" fill="none" stroke="#8a85a3" stroke-width="2" '
    'stroke-dasharray="3 7"/>'
    + "".join(f'<circle cx="{x}" cy="60" r="4" fill="#8a85a3"/>' for x in (44, 60, 76)),
)


class Stage:
    """The current match and what is needed to show it. A sitting's screens all share one."""

    def __init__(
        self, match: Match, catalogue: Catalogue, submit: Callable[[int, object], None]
    ) -> None:
        self.match = match
        self.catalogue = catalogue
        #: The callback that makes a person's move.
        self.submit = submit
        #: What the earlier matches of the same ruleset add up to.
        self.earlier: Topics = {}
        self._presenter: Presenter | None = None
        self._presented_game: AnyGame | None = None

    @property
    def presenter(self) -> Presenter:
        game = self.match.game
        if self._presenter is None or self._presented_game is not game:
            self._presenter = self.catalogue.presenter(game)
            self._presented_game = game
        return self._presenter

    def counts(self) -> Topics:
        """Return what the match adds to the running totals, and to the pages that count."""
        match = self.match
        people = people_in(match)
        you = people[0] if len(people) == 1 else None
        topics = {"": self.presenter.count(perspective(match, you, you, self.earlier.get("", {})))}
        for page in self.presenter.pages:
            for person, seat in enumerate(people):
                if page.tally:
                    seen = page_perspective(perspective(match, seat, you), match)
                    topics[page_topic(page.word, person)] = page.tally(seen)
        return topics


class Screen:
    """What the people at one device may see and do.

    A frontend draws ``scene()`` and ``log()``, and passes the player's move to ``submit``. The
    screen keeps back whatever these people should not know, so the frontend needs no rules of its
    own. Use ``sitting.screen`` if everyone shares a device, or ``sitting.screen_for(seat)`` if
    each has their own. A screen always shows its sitting's current match.

    >>> import rpsls
    >>> sitting = rpsls.Sitting(rpsls.load("classic"))
    >>> sitting.play_bots()
    >>> [choice.label for choice in sitting.screen.scene().choices]
    ['Rock', 'Paper', 'Scissors']
    >>> sitting.screen.submit("rock")
    >>> len(sitting.screen.log())
    1
    """

    def __init__(self, stage: Stage, seat: int | None, *, is_shared: bool = False) -> None:
        self._stage = stage
        self._seat = seat
        #: Whether every person in the match is at this screen, whatever their seats.
        self._is_shared = is_shared
        self._shown_turn: tuple[object, ...] = ()
        self._move_log: MoveLog | None = None

    @property
    def seat(self) -> int | None:
        """The seat whose view is showing, or None if only what both seats know is showing."""
        if len(self._people) < 2:
            return self._viewer
        return None if self.passing_to is not None else self._next_mover

    @property
    def mover(self) -> int | None:
        """The seat of the person who can move from this screen now, or None if nobody can."""
        match = self._stage.match
        seat = self.seat
        if seat is None or seat not in match.waiting or match.bots[seat]:
            return None
        return seat

    @property
    def passing_to(self) -> int | None:
        """The seat of the person who must be handed the device before play goes on, or None.

        This happens when two people share a screen in a game with private views, such as a hand
        of cards. Until you call ``show_side``, the scene has only what both of them know.
        """
        seat = self._next_mover
        is_hidden = seat is not None and not self._may_show(seat)
        return seat if is_hidden else None

    def show_side(self) -> None:
        """Confirm that the person in ``passing_to`` has the device, and show their view."""
        if self._next_mover is not None:
            self._shown_turn = self._turn_key(self._next_mover)

    @property
    def secret(self) -> bool:
        """Whether the frontend must hide what is being typed or picked.

        It is true when two people share the screen and are choosing their moves at the same time.
        """
        match = self._stage.match
        return len(self._people) == 2 and (len(match.waiting) == 2 or match.has_locked_move)

    @property
    def gives_hints(self) -> bool:
        """Whether ``hint`` is available: the opponent is a bot, and the game has an adviser."""
        match, adviser = self._stage.match, self._stage.presenter.adviser
        family = match.game.source.family
        return bool(any(match.bots) and adviser and self._stage.catalogue.find_bot(adviser, family))

    def scene(
        self, considering: Choice | None = None, *, stand_ins: Mapping[int, bool] | None = None
    ) -> Scene:
        """Return what to draw now. Call it again after every move.

        Args:
            considering: A choice that the player has selected but not yet played. The "booths"
                layout shows it in their booth, in place of the last round's result.
            stand_ins: The seats in which the computer is standing in for an absent person, each
                mapped to whether it has chosen its move. The scene's ``cue`` allows for them.
        """
        match = self._stage.match
        seen = self._perspective(self.seat)
        scene = self._stage.presenter.scene(seen)
        status, cue = self._status_and_cue(scene, seen, stand_ins or {})
        ending, panels = scene.ending, scene.panels
        if seen.outcome and not ending:
            scores = [Line(f"{line.text}.") for line in scene.totals if line.seat is not None]
            ending = [Line(status, seen.tone(seen.outcome.winner)), *scores]
        if scene.layout == "booths":
            locked = [str(move) for move in map(match.locked, self._people) if move is not None]
            own = _find_choice(scene, locked) if locked else considering
            # The last round's moves stay until someone at this screen starts choosing again.
            panels = [
                _unrevealed(panel, match, own if panel.seat == seen.you else None)
                if panel.seat is not None and (locked or considering or not panel.cells)
                else panel
                for panel in panels
            ]
        return replace(scene, status=status, cue=cue, ending=ending, panels=panels)

    def log(self) -> Sequence[Line]:
        """Return the log of the current match, oldest line first.

        A line is put into words only when it is read, so ``log()[-5:]`` is fast in a long match.
        """
        match = self._stage.match
        presenter = self._stage.presenter
        seen = self._perspective(self._viewer)
        events = presenter.events(seen)
        if events is not None:
            return event_log(match, presenter, seen, events)
        if self._move_log is None or self._move_log.match is not match:
            self._move_log = MoveLog(match)
        return self._move_log.lines(seen.seat)

    def submit(self, move: object) -> None:
        """Make a move for the person in ``mover``, and save the match.

        Args:
            move: A legal move, the ``text`` of a ``Move`` in the scene, or what the player typed.

        Raises:
            IllegalMove: If the move is refused, or nobody can move from this screen. The message
                is safe to show: while ``secret`` is true, it does not repeat what was typed.
        """
        seat = self.seat
        secret = self.secret
        if seat is None:
            raise IllegalMove(self._why_nobody_moves())
        try:
            self._stage.submit(seat, move)
        except IllegalMove as error:
            if not secret:
                raise
            # The game's own message may repeat what was typed, so it is replaced.
            if isinstance(error, AmbiguousMove):
                raise IllegalMove("That fits more than one move. Type more of it.") from None
            raise IllegalMove("That is not a move that you can make. Try again.") from None

    def hint(self) -> Callable[[], Hint]:
        """Return a function that works out a ``Hint`` for the person who is to move.

        The function asks the game's adviser, a bot that sees only the player's own view. It may be
        slow, and any thread may call it. The record notes that the player had a hint.

        For example, ``screen.hint()().sentence`` is the advice in words.

        Raises:
            RpslsError: If ``gives_hints`` is false, or it is not the player's turn.
        """
        match = self._stage.match
        presenter = self._stage.presenter
        if not (self.gives_hints and presenter.adviser):
            if presenter.adviser and not any(match.bots):
                raise RpslsError("There are no hints against another person.")
            raise RpslsError("There are no hints in this game.")
        if self.mover is None:
            raise RpslsError("You can ask for a hint only when it is your turn.")
        seen = self._perspective(self.mover)
        spec = self._stage.catalogue.named_bot(presenter.adviser, match.game)
        # Asking twice in one position gives the same advice.
        seed = match.moves_made(0) + match.moves_made(1)
        adviser = LazyBot(spec, match.game, seed)
        match.had_hints = True

        def job() -> Hint:
            move = adviser.choose(seen.view, seen.moves)
            if move not in seen.moves:
                move = presenter.game.read_move(seen.view, str(move))
            return Hint(str(move), presenter.explain(seen, move))

        return job

    def page(self, word: str) -> Callable[[], list[Cell]]:
        """Return a function that writes one of the presenter's ``pages``, as a list of cells.

        The function may be slow, and any thread may call it. If two people share the screen, it
        writes a section for each one whose view may be shown.

        Args:
            word: The page's ``word``.

        Raises:
            RpslsError: If there is no such page, or this is a watcher's screen.
        """
        pages = {page.word: page for page in self._stage.presenter.pages}
        if word not in pages or not self._people:
            raise RpslsError(f"There is no page {quoted(word)} for this screen.")
        match, page = self._stage.match, pages[word]
        readers = []
        for person, seat in enumerate(people_in(match)):
            if seat in self._people and self._may_show(seat):
                seen = page_perspective(self._perspective(seat), match)
                if page.tally:
                    earlier = self._stage.earlier.get(page_topic(word, person), {})
                    seen = replace(seen, earlier=dict(earlier))
                readers.append(seen)
        return lambda: list(write_page(page, readers))

    @property
    def _people(self) -> tuple[int, ...]:
        """The seats of the people who are at this screen."""
        if self._is_shared:
            return people_in(self._stage.match)
        return () if self._seat is None else (self._seat,)

    @property
    def _next_mover(self) -> int | None:
        return next(iter(self._stage.match.waiting), None)

    @property
    def _viewer(self) -> int | None:
        """The seat of the only person at this screen, or None for watchers or two people."""
        return self._people[0] if len(self._people) == 1 else None

    def _may_show(self, seat: int) -> bool:
        """Return whether showing this person's view would give nothing away to another."""
        if len(self._people) < 2:
            return True
        if seat == self._next_mover and self._shown_turn == self._turn_key(seat):
            return True
        match = self._stage.match
        return not self._stage.presenter.is_private(match.view(seat), match.view(None))

    def _turn_key(self, seat: int) -> tuple[object, ...]:
        """Return a value that identifies the seat's turn, until the other person moves."""
        match = self._stage.match
        return match, seat, match.moves_made(1 - seat)

    def _perspective(self, seat: int | None) -> Perspective:
        earlier = self._stage.earlier.get("", {}) if self._is_shared else None
        return perspective(self._stage.match, seat, self._viewer, earlier)

    def _why_nobody_moves(self) -> str:
        if self._stage.match.outcome:
            return "The match is over."
        if self.passing_to is not None:
            return f"Pass the screen to {self._stage.match.names[self.passing_to]} first."
        return "You are only watching, so you cannot move."

    def _status_and_cue(
        self, scene: Scene, seen: Perspective, stand_ins: Mapping[int, bool]
    ) -> tuple[str, str]:
        """Return the presenter's status, or a default if it gave none, and the cue."""
        if seen.outcome:
            status = cue = scene.status or seen.ending
        elif self.passing_to is not None:
            status = cue = f"Pass the screen to {seen.names[self.passing_to]}."
        elif self.mover is not None:
            status = scene.status or f"{seen.names[self.mover]}, your move."
            cue = scene.prompt if scene.layout == "booths" and scene.prompt else status
        else:
            cue = self._waiting_for(stand_ins)
            status = scene.status or cue
        return status, cue

    def _waiting_for(self, stand_ins: Mapping[int, bool]) -> str:
        match = self._stage.match
        awaited = []
        for seat in match.waiting:
            stand_in_has_chosen = stand_ins.get(seat)
            if stand_in_has_chosen:
                continue
            is_computer = match.bots[seat] or seat in stand_ins
            awaited.append("the computer" if is_computer else match.names[seat])
        waiting = f"Waiting for {listed(awaited)}."
        if self.seat is not None and match.locked(self.seat) is not None:
            return f"Your choice is locked. {waiting}"
        return waiting


def perspective(
    match: Match,
    seat: int | None,
    you: int | None = None,
    earlier: Mapping[str, float] | None = None,
) -> Perspective:
    """Return what a presenter may know of the match from one seat, or from neither."""
    bots = [bot_seat for bot_seat in SEATS if match.bots[bot_seat]]
    return Perspective(
        view=match.view(seat),
        seat=seat,
        moves=() if seat is None else match.moves(seat),
        names=match.names,
        length=match.length,
        outcome=match.outcome,
        computer=bots[0] if len(bots) == 1 else None,
        you=you,
        earlier=earlier,
        revealed=match.revealed,
    )


def page_perspective(seen: Perspective, match: Match) -> Perspective:
    """Add ``not_own``, so that a page can leave out moves that someone else made."""
    seat = seen.seat or 0
    not_own = {*match.stood_in(seat), *range(match.moves_by_earlier_players(seat))}
    return replace(seen, not_own=frozenset(not_own))


def write_page(page: Page, readers: Sequence[Perspective]) -> Iterator[Cell]:
    """Yield the page's cells for each reader, under headings if there are several readers."""
    for seen in readers:
        if len(readers) > 1:
            yield Cell(f"{page.title}, {seen.names[seen.seat or 0]}", tone="accent")
        for item in page.write(seen):
            yield item if isinstance(item, Cell) else Cell(item)


def _find_choice(scene: Scene, move_texts: list[str]) -> Choice | None:
    for choice in scene.choices:
        if choice.moves and choice.moves[0].text in move_texts:
            return choice
    return None


def _unrevealed(booth: Panel, match: Match, own_choice: Choice | None) -> Panel:
    """Return the booth with its player's own choice, or else only with whether they have chosen."""
    assert booth.seat is not None
    if own_choice:
        text = own_choice.text or own_choice.label
        cell = Cell(own_choice.label, text=text, picture=own_choice.picture)
    elif match.locked(booth.seat) is not None:
        cell = _HAS_CHOSEN
    else:
        is_thinking = match.bots[booth.seat] and booth.seat in match.waiting
        label = "Thinking…" if is_thinking else "Yet to choose"
        cell = Cell(label, text="...", picture=_NOT_CHOSEN_PICTURE)
    return replace(booth, cells=[cell], columns=1, tone="")
