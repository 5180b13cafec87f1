"""One agent against a bot, as a Gymnasium environment."""

import copy
import pickle
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from rpsls import Bot, BotSpec, Catalogue, Chance
from rpsls_envs._coder import Coder, GameOrName, InvalidArgument
from rpsls_envs._episodes import METADATA, SEED_LIMIT, Episodes

_GAME_OF_ID = {
    "RPSLS": "rpsls",
    "Classic": "classic",
    "HiddenThreat": "hidden-threat",
    "HiddenThreatSimple": "hidden-threat-simple",
}


class gym_env(gymnasium.Env[NDArray[np.float32], Any]):
    """A Gymnasium environment in which one agent plays against a bot.

    Args:
        game: A game, or its name or path.
        against: A bot's name or file, a bot object, or a function ``choose(view, moves)``. Given
            a list, each episode draws one.
        rounds: The length of an episode in a game of rounds. The default is 100.
        history: How many past rounds an observation shows.
        render_mode: ``"ansi"`` or None.
        truncate: Whether the round limit is truncation. With False it is termination.
        catalogue: Where to look up the game and the bots. By default, the installed plugins.

    Raises:
        RpslsError: The game or a bot cannot be found, the game has no encoding, or an argument
            is out of range.
    """

    metadata = METADATA

    def __init__(
        self,
        game: GameOrName = "rpsls",
        against: Any = "random",
        *,
        rounds: int | None = None,
        history: int = 1,
        render_mode: str | None = None,
        truncate: bool = True,
        catalogue: Catalogue | None = None,
    ) -> None:
        coder = Coder(game, history, catalogue)
        self._episodes = Episodes(coder, rounds, render_mode, truncate=truncate)
        self.render_mode = render_mode
        self.observation_space = coder.observation_space()
        self.action_space = coder.action_space()
        bots = against if isinstance(against, list | tuple) else [against]
        if not bots:
            raise InvalidArgument("against needs at least one bot.")
        self._opponents = [_Opponent(bot, coder) for bot in bots]
        self._seat = 0
        self._bot: Bot | None = None

    def __getstate__(self) -> dict[str, Any]:
        # A bot may hold a process or a cache, so a copy makes its own when it needs one.
        return {**vars(self), "_bot": None}

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        """Start an episode, and return the first observation and its info.

        A ``seed`` repeats the deals and the opponents from here on. ``options`` is not used.
        """
        super().reset(seed=seed)
        episodes = self._episodes
        episodes.start(int(self.np_random.integers(SEED_LIMIT)))
        chance = episodes.chance
        self._opponent = chance.choice(self._opponents)
        self._bot_seed = chance.below(SEED_LIMIT)
        # Where the seats take turns, going first matters.
        self._seat = 0 if episodes.has_rounds else chance.below(2)
        # Drop the old bot first, so that two bot processes never run at once.
        self._bot = None
        self._bot = self._make_bot()
        self._play_bot()
        return episodes.observe(self._seat), self._info()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Play an action number, and let the bot reply.

        Returns:
            The observation, the reward, whether the episode is terminated, whether it is
            truncated, and the info.

        Raises:
            IllegalMove: The action is outside the action space, or the episode is over.
            RpslsError: ``reset`` has not been called.
        """
        episodes = self._episodes
        episodes.require_reset()
        episodes.act({self._seat: episodes.coder.move(action)})
        self._play_bot()
        reward = episodes.rewards()[self._seat]
        terminated, truncated = episodes.ending()
        return episodes.observe(self._seat), reward, terminated, truncated, self._info()

    def close(self) -> None:
        """Release the opponent, which ends its process if it is a bot from a file."""
        self._bot = None

    def action_masks(self) -> NDArray[np.bool_]:
        """Return which actions are legal now. sb3-contrib's MaskablePPO calls this."""
        return self._episodes.mask(self._seat).astype(np.bool_)

    def render(self) -> Any:
        """Return what the agent can see, as text."""
        return self._episodes.render(self._seat)

    def _make_bot(self) -> Bot:
        bot = self._opponent.spec.make(self._episodes.match.game, Chance(self._bot_seed))
        # A bot object plays every episode, so it has seen the match already.
        if bot is not self._opponent.given and self._episodes.match.moves_made(1 - self._seat):
            self._replay_to(bot)
        return bot

    def _replay_to(self, bot: Bot) -> None:
        """Show a new bot the match so far, which restores its memory and its random stream."""
        match = self._episodes.match
        bot_seat = 1 - self._seat
        replay = self._episodes.new_match(match.seed)
        while replay.moves_made(bot_seat) < match.moves_made(bot_seat):
            seat = self._seat if self._seat in replay.waiting else bot_seat
            if seat == bot_seat:
                bot.choose(replay.view(seat), replay.moves(seat))
            replay.submit(seat, match.moves_by(seat)[replay.moves_made(seat)])

    def _play_bot(self) -> None:
        """Let the bot move until it is the agent's turn, or the match is over."""
        match = self._episodes.match
        bot_seat = 1 - self._seat
        while match.waiting == (bot_seat,):
            if self._bot is None:
                self._bot = self._make_bot()
            move = self._bot.choose(match.view(bot_seat), match.moves(bot_seat))
            match.submit(bot_seat, move)

    def _info(self) -> dict[str, Any]:
        episodes = self._episodes
        info: dict[str, Any] = {"opponent": self._opponent.name}
        if episodes.coder.encoding.masked:
            info["action_mask"] = episodes.mask(self._seat)
            info["illegal_action"] = bool(episodes.offenders)
        return info


class _Opponent:
    """One of the bots that an episode may draw."""

    def __init__(self, given: Any, coder: Coder) -> None:
        self.given = given
        self._coder = coder
        self.spec: BotSpec = coder.catalogue.opponent(given, coder.game)
        self.name = self.spec.name.removeprefix("own:")

    def __reduce__(self) -> tuple[Any, ...]:
        # A spec often holds a lambda, so it is looked up again.
        return _Opponent, (self.given, self._coder)

    def __deepcopy__(self, memo: dict[int, Any]) -> "_Opponent":
        if not hasattr(self.given, "choose"):
            return self
        # A bot may hold a method such as chance.random. deepcopy shares that, and pickle does not.
        try:
            bot = pickle.loads(pickle.dumps(self.given))
        except (pickle.PicklingError, AttributeError, TypeError):
            bot = copy.deepcopy(self.given, memo)
        return _Opponent(bot, self._coder)


for _id, _game in _GAME_OF_ID.items():
    gymnasium.register(f"rpsls/{_id}-v0", "rpsls.envs:gym_env", kwargs={"game": _game})
