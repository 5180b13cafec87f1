"""A bot for any family: Monte Carlo tree search over what each seat can see.

Each trial guesses a whole state that fits the bot's view, and plays it out with the game's own
``step``. A seat's statistics are kept under its own view, so the search never lets one seat act on
the other's secrets. Where nothing is hidden or left to chance, it also proves results exactly.

With secrets, the mover has a node for every hand that it might hold, so most are seldom
reached. If the seats played at random there, a wild bid would seldom be called, and would look as
good as a sound one. So from an unfamiliar view, a seat mostly plays what has done best elsewhere.
"""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import rpsls

AnyGame = rpsls.Game[Any, Any, Any]
#: What a result is worth to each seat.
Values = tuple[float, float]

#: How many game steps one move may take. A count and not a time limit, so that a seed repeats.
EFFORT = 70_000
# A step inside the tree takes about as long as this many random steps.
_TREE_STEP_COST = 3
_EXPLORATION = 0.55
# Guessing at hidden state makes results noisy, so more moves deserve another try.
_EXPLORATION_WITH_SECRETS = 0.9
# How often a seat that has favourite moves plays at random all the same.
_RANDOM_SHARE = 0.3
#: The most steps in one trial.
_HORIZON = 300
# Where points come in as the game goes, a long random ending would only add noise to them.
_HORIZON_WITH_OWN_POINTS = 20
_VALUES_BY_WINNER: dict[int | None, Values] = {0: (1, 0), 1: (0, 1), None: (0.5, 0.5)}


def lacks(game: AnyGame | None) -> str | None:
    """Return what the game must add for the planner to play it, or None if it can."""
    if game is None or hasattr(game, "sample_state") or _views_are_states(game):
        return None
    return (
        "The planner needs a game whose views are the whole state, or whose author has given it a "
        "method sample_state(view, chance) that makes up a whole state which fits the view."
    )


def _views_are_states(game: AnyGame) -> bool:
    """Whether every view equals the whole state, judging by three short random matches."""
    chance = rpsls.Chance(0)
    try:
        for _ in range(3):
            state = game.start(chance)
            for _ in range(100):
                seats = game.to_move(state)
                if not seats:
                    break
                if not all(_same(game.view(state, seat), state) for seat in seats):
                    return False
                moves = {seat: chance.choice(game.moves(state, seat)) for seat in seats}
                state = game.step(state, moves, chance)
    # A broken game must not break the menus that ask this. rpsls check reports its errors.
    except Exception:
        return False
    return True


def _same(view: object, state: object) -> bool:
    return view is state or (type(view) is type(state) and bool(view == state))


class _Node:
    """How each of one seat's moves has done from one view. A move is known by its index."""

    __slots__ = ("moves", "proved", "totals", "tries", "untried", "value", "visits")

    def __init__(self, moves: list[Any]) -> None:
        self.moves = moves
        self.visits = 0
        self.untried = list(range(len(moves)))
        self.tries = [0] * len(moves)
        self.totals = [0.0] * len(moves)
        #: The result that each move is certain to lead to, where that is known.
        self.proved: dict[int, Values] = {}
        #: The result of best play from here, once that is known.
        self.value: Values | None = None


class _Favourites:
    """Chooses a seat's moves where the tree knows too little, by how each has done anywhere."""

    def __init__(self, chance: rpsls.Chance) -> None:
        self._chance = chance
        self._means: dict[Hashable, float] = {}
        self._tries: Counter[Hashable] = Counter()
        self._played: list[Hashable] = []

    def choose(self, moves: Sequence[Any]) -> int:
        """Return the index of the move to play. One that has never been played comes first."""
        try:
            means = [self._means.get(move, math.inf) for move in moves]
        except TypeError:
            return self.choose([*map(str, moves)])
        is_random = self._chance.random() < _RANDOM_SHARE
        index = self._chance.below(len(moves)) if is_random else means.index(max(means))
        self._played.append(moves[index])
        return index

    def learn(self, value: float) -> None:
        """Credit the moves of the trial that has just ended with its result."""
        while self._played:
            move = self._played.pop()
            self._tries[move] += 1
            mean = self._means.get(move, 0)
            self._means[move] = mean + (value - mean) / self._tries[move]


#: A move that a trial chose in the tree: the node, the seat, the move's index, and whether that
#: move always leads to the same state.
_Decision = tuple[_Node, int, int, bool]


class Planner:
    """Chooses each move with a new search of ``effort`` game steps."""

    def __init__(self, game: AnyGame, chance: rpsls.Chance, effort: int = EFFORT) -> None:
        self._game = game
        self._chance = chance
        self._effort = effort
        self._sample_state = getattr(game, "sample_state", None)
        self._family = rpsls.Catalogue.for_game(game).family(game)

    def choose(self, view: Any, moves: Sequence[Any]) -> Any:
        if len(moves) == 1:
            return moves[0]

        def sample() -> Any:
            return self._sample_state(view, self._chance) if self._sample_state else view

        state = sample()
        seat = self._own_seat(state, view, moves)
        has_secrets = self._sample_state is not None
        search = _Search(self._game, self._family, self._chance, has_secrets=has_secrets)
        root = search.run(sample, seat, list(moves), self._effort)
        if len(self._game.to_move(state)) == 2:
            # When both seats move at once, always making the best move would be predictable.
            return self._chance.weighted(root.moves, [tries**2 for tries in root.tries])
        best = max(range(len(moves)), key=lambda index: search.rank(root, seat, index))
        return root.moves[best]

    def _own_seat(self, state: Any, view: Any, moves: Sequence[Any]) -> int:
        """Work out the bot's seat. Moves from a Match carry it, but a plain list does not."""
        game = self._game
        seats = game.to_move(state)
        given: int | None = getattr(moves, "seat", None)
        if given is not None and given in seats:
            return given
        candidates = [seat for seat in seats if list(game.moves(state, seat)) == list(moves)]
        for seat in candidates:
            if _same(game.view(state, seat), view):
                return seat
        return candidates[0] if candidates else seats[0]


class _Search:
    """The search for one move. ``has_secrets`` is False where a view is the whole state."""

    def __init__(
        self, game: AnyGame, family: rpsls.Family, chance: rpsls.Chance, *, has_secrets: bool
    ) -> None:
        self._game = game
        self._chance = chance
        self._has_secrets = has_secrets
        self._exploration = _EXPLORATION_WITH_SECRETS if has_secrets else _EXPLORATION
        self._has_own_points = family.scoring == "own"
        self._score = None if self._has_own_points else family.score
        self._plays_to_win = not (self._has_own_points or self._score)
        self._horizon = _HORIZON
        if self._has_own_points and hasattr(game, "points_so_far"):
            self._horizon = _HORIZON_WITH_OWN_POINTS
        self._nodes: dict[Hashable, _Node] = {}
        self._favourites = _Favourites(chance), _Favourites(chance)
        self._steps = 0
        # The range of the values that trials have given, which sets the scale for exploring.
        self._min_value, self._max_value = math.inf, -math.inf
        if self._plays_to_win:
            self._min_value, self._max_value = 0.0, 1.0
        # A step that uses chance proves nothing, so steps in the tree get a Chance that is watched.
        self._used_chance = False
        self._watched_chance = rpsls.Chance(0)
        self._watched_chance.random = self._watched_random

    def run(self, sample: Callable[[], Any], seat: int, moves: list[Any], effort: int) -> _Node:
        """Run trials until the effort is spent or the result is proved, and return the root."""
        root = _Node(moves)
        while self._steps < effort and root.value is None:
            self._trial(sample(), root, seat)
        return root

    def rank(self, node: _Node, seat: int, index: int) -> tuple[float, int]:
        """Return the sort key by which the final move is chosen.

        A proved move has its exact value. The others all take the mean of the most tried among
        them, so that between those the number of tries decides.
        """
        if index in node.proved:
            return node.proved[index][seat], node.tries[index]
        if not node.tries[index]:
            return -math.inf, 0
        unproved = [other for other in range(len(node.moves)) if other not in node.proved]
        most_tried = max(unproved, key=lambda other: node.tries[other])
        mean = node.totals[most_tried] / node.tries[most_tried]
        if self._plays_to_win:
            # A move that has always won so far ranks below a proved win, and likewise for losses.
            mean = min(max(mean, 0.01), 0.99)
        return mean, node.tries[index]

    def _watched_random(self) -> float:
        self._used_chance = True
        return self._chance.random()

    def _trial(self, state: Any, root: _Node, own_seat: int) -> None:
        """Go down the tree to a new node, play on from there, and record the result on the way."""
        game = self._game
        path: list[_Decision] = []
        depth = 0
        values = None
        while depth < self._horizon and (seats := game.to_move(state)):
            nodes = [
                root if depth == 0 and seat == own_seat else self._node(state, seat)
                for seat in seats
            ]
            if nodes[0].value is not None:
                values = nodes[0].value
                break
            is_new = not any(node.visits for node in nodes)
            state = self._tree_step(state, seats, nodes, path)
            depth += 1
            if is_new:
                break
        self._steps += _TREE_STEP_COST * (depth + 1)

        is_proved = values is not None or not game.to_move(state)
        if values is None:
            values = self._play_out(state, self._horizon - depth)
        self._min_value = min(self._min_value, *values)
        self._max_value = max(self._max_value, *values)
        self._back_up(path, values, is_proved)
        for favourites, value in zip(self._favourites, values, strict=True):
            favourites.learn(value)

    def _tree_step(
        self, state: Any, seats: Sequence[int], nodes: list[_Node], path: list[_Decision]
    ) -> Any:
        """Choose a move at each seat's node, add them to the path, and return the next state."""
        choices = []
        moves = {}
        for node, seat in zip(nodes, seats, strict=True):
            # The first decision is the one that is being weighed, so it has no favourites.
            if path and self._has_secrets and len(seats) == 1 and node.visits < len(node.moves):
                index = self._favourites[seat].choose(node.moves)
            else:
                index = self._select(node, seat)
            choices.append((node, seat, index))
            moves[seat] = node.moves[index]
        self._used_chance = False
        state = self._game.step(state, moves, self._watched_chance)
        is_certain = len(seats) == 1 and not self._has_secrets and not self._used_chance
        for node, seat, index in choices:
            path.append((node, seat, index, is_certain))
        return state

    def _back_up(self, path: list[_Decision], values: Values, is_proved: bool) -> None:
        """Add a trial's result to each decision. A proof goes up only through certain moves."""
        proved = values if is_proved else None
        for node, seat, index, is_certain in reversed(path):
            node.visits += 1
            node.tries[index] += 1
            node.totals[index] += values[seat]
            if proved and is_certain:
                self._prove(node, seat, index, proved)
            proved = node.value if is_certain else None

    def _prove(self, node: _Node, seat: int, index: int, values: Values) -> None:
        """Store a move's exact result, and the node's too if it wins or was the last unknown."""
        node.proved[index] = values
        if self._plays_to_win and values[seat] == 1:
            node.value = values
        elif len(node.proved) == len(node.moves):
            node.value = max(node.proved.values(), key=lambda result: result[seat])

    def _node(self, state: Any, seat: int) -> _Node:
        """Return the node for the seat's view of the state, making it if it is new."""
        view, moves = self._game.view(state, seat), self._game.moves(state, seat)
        try:
            key: Hashable = (seat, view, tuple(moves))
            node = self._nodes.get(key)
        except TypeError:
            # The view or a move cannot be hashed, so its text stands in for it.
            contents = vars(view) if hasattr(view, "__dict__") else view
            key = (seat, repr(contents), *map(str, moves))
            node = self._nodes.get(key)
        if node is None:
            node = self._nodes[key] = _Node(list(moves))
        return node

    def _select(self, node: _Node, seat: int) -> int:
        """Return the move to try: an untried one, or that with the best upper confidence bound."""
        if node.untried:
            return node.untried.pop(self._chance.below(len(node.untried)))
        spread = max(self._max_value - self._min_value, 0)
        bonus = self._exploration * spread * math.sqrt(math.log(node.visits + 1))
        random = self._chance.random
        best, best_bound = 0, -math.inf
        for index, tries in enumerate(node.tries):
            if index in node.proved:
                bound = node.proved[index][seat]
            elif tries:
                # The noise keeps two seats that choose at once from falling into step.
                bound = node.totals[index] / tries + bonus * (0.9 + 0.2 * random()) / tries**0.5
            else:
                return index
            if bound > best_bound:
                best, best_bound = index, bound
        return best

    def _play_out(self, state: Any, steps_left: int) -> Values:
        """Play on to the end or to the horizon, and return what the result is worth."""
        game = self._game
        choice = self._chance.choice
        while steps_left > 0 and (seats := game.to_move(state)):
            if self._has_secrets and len(seats) == 1:
                legal = game.moves(state, seats[0])
                moves = {seats[0]: legal[self._favourites[seats[0]].choose(legal)]}
            else:
                moves = {seat: choice(game.moves(state, seat)) for seat in seats}
            state = game.step(state, moves, self._chance)
            steps_left -= 1
            self._steps += 1
        return self._values(state)

    def _values(self, state: Any) -> Values:
        """Return what a state is worth, by the family's own way of scoring."""
        outcome = self._game.outcome(state)
        points = outcome.points if outcome else None
        if points is None and hasattr(self._game, "points_so_far"):
            points = self._game.points_so_far(state)
        first, second = points or (0, 0)
        if self._has_own_points and points:
            return first, second
        if self._score:
            net = self._score(self._game.view(state, None), outcome) if outcome else first - second
            return net, -net
        if outcome:
            return _VALUES_BY_WINNER[outcome.winner]
        # The match is unfinished, so a lead in points is only a likely win.
        if first == second:
            return _VALUES_BY_WINNER[None]
        return (0.75, 0.25) if first > second else (0.25, 0.75)
