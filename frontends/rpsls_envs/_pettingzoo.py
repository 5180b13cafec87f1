"""Two agents against each other, as PettingZoo's parallel and turn-taking environments."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv, ParallelEnv

from rpsls import Catalogue, IllegalMove
from rpsls_envs._coder import Coder, GameOrName
from rpsls_envs._episodes import AGENTS, METADATA, Episodes

_SEAT_OF_AGENT = {agent: seat for seat, agent in enumerate(AGENTS)}
_FIRST, _SECOND = AGENTS


class _TwoAgents:
    """What both environments share."""

    metadata = METADATA

    def __init__(
        self,
        game: GameOrName = "rpsls",
        *,
        rounds: int | None = None,
        history: int = 1,
        render_mode: str | None = None,
        truncate: bool = True,
        catalogue: Catalogue | None = None,
    ) -> None:
        coder = Coder(game, history, catalogue)
        self._episodes = Episodes(coder, rounds, render_mode, truncate=truncate)
        self._masked = coder.encoding.masked
        self.metadata = {**METADATA, "is_parallelizable": self._episodes.is_parallelizable}
        self.render_mode = render_mode
        self.possible_agents = list(AGENTS)
        self.agents = list(AGENTS)
        self.action_spaces = {agent: coder.action_space() for agent in AGENTS}
        self.observation_spaces = {agent: _observation_space(coder) for agent in AGENTS}

    def observation_space(self, agent: str) -> Any:
        """Return the space of an agent's observations."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        """Return the space of an agent's actions, which has a number for each move."""
        return self.action_spaces[agent]

    def observe(self, agent: str) -> Any:
        """Return an agent's observation now.

        In a game with a mask it is a dict of ``observation`` and ``action_mask``.
        """
        seat = _SEAT_OF_AGENT[agent]
        coder, match = self._episodes.coder, self._episodes.match
        moves = match.moves(seat)
        observation = coder.observation(match.view(seat), moves)
        if self._masked:
            return {"observation": observation, "action_mask": coder.mask(moves)}
        return observation

    def render(self) -> str:
        """Return what both agents can see, as text."""
        return self._episodes.render(None)

    def close(self) -> None:
        """Do nothing, since the environment holds no process or file."""

    def _require_episode(self) -> None:
        self._episodes.require_reset()
        if not self.agents:
            raise IllegalMove("The episode is over. Call reset() to start another.")

    def _infos(self) -> dict[str, dict[str, bool]]:
        infos: dict[str, dict[str, bool]] = {_FIRST: {}, _SECOND: {}}
        for offender in self._episodes.offenders:
            infos[AGENTS[offender]]["illegal_action"] = True
        return infos


def _observation_space(coder: Coder) -> Any:
    if not coder.encoding.masked:
        return coder.observation_space()
    mask = spaces.Box(0, 1, (len(coder.encoding.actions),), np.int8)
    return spaces.Dict(observation=coder.observation_space(), action_mask=mask)


class parallel_env(_TwoAgents, ParallelEnv):  # type: ignore[misc]
    """A PettingZoo parallel environment, in which ``player_0`` and ``player_1`` act in each step.

    Args:
        game: A game, or its name or path.
        rounds: The length of an episode in a game of rounds. The default is 100.
        history: How many past rounds an observation shows.
        render_mode: ``"ansi"`` or None.
        truncate: Whether the round limit is truncation. With False it is termination.
        catalogue: Where to look up the game. By default, the installed plugins.

    Raises:
        RpslsError: The game cannot be found or has no encoding, or an argument is out of range.
    """

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[Any, Any]:
        """Start an episode, and return the observations and the infos, by agent.

        A ``seed`` repeats the deals from here on. ``options`` is not used.
        """
        self._episodes.start(seed)
        self.agents = list(AGENTS)
        return {agent: self.observe(agent) for agent in AGENTS}, self._infos()

    def step(self, actions: dict[str, Any]) -> tuple[Any, Any, Any, Any, Any]:
        """Play each agent's action number. An agent's action is ignored when it is not its turn.

        Returns:
            The observations, rewards, terminations, truncations and infos, each by agent.

        Raises:
            IllegalMove: An action is outside the action space, or the episode is over.
            RpslsError: ``reset`` has not been called.
        """
        self._require_episode()
        episodes = self._episodes
        # Both are read before either is played, so that a bad one changes nothing.
        moves = {}
        for seat in episodes.match.waiting:
            moves[seat] = episodes.coder.move(actions.get(AGENTS[seat]))
        episodes.act(moves)
        first, second = episodes.rewards()
        terminated, truncated = episodes.ending()
        if terminated or truncated:
            self.agents = []
        return (
            {_FIRST: self.observe(_FIRST), _SECOND: self.observe(_SECOND)},
            {_FIRST: first, _SECOND: second},
            {_FIRST: terminated, _SECOND: terminated},
            {_FIRST: truncated, _SECOND: truncated},
            self._infos(),
        )


class env(_TwoAgents, AECEnv):  # type: ignore[misc]
    """A PettingZoo turn-taking (AEC) environment for ``player_0`` and ``player_1``.

    Where both seats move at once, the agents still act in turn, but the first one's move stays
    hidden until the second has acted. It takes and raises the same as ``parallel_env``.
    """

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        """Start an episode. A ``seed`` repeats the deals from here on. ``options`` is not used."""
        self._episodes.start(seed)
        self.agents = list(AGENTS)
        self.infos = self._infos()
        self.rewards = dict.fromkeys(AGENTS, 0.0)
        self._cumulative_rewards = dict.fromkeys(AGENTS, 0.0)
        self.terminations = dict.fromkeys(AGENTS, False)
        self.truncations = dict.fromkeys(AGENTS, False)
        self.agent_selection = AGENTS[self._episodes.match.waiting[0]]

    def step(self, action: Any) -> None:
        """Play an action number for ``agent_selection``, or None once that agent has finished.

        Raises:
            IllegalMove: The action is outside the action space, or the episode is over.
            RpslsError: ``reset`` has not been called.
        """
        episodes = self._episodes
        match = episodes.match
        if not (match.waiting and episodes.was_reset):
            self._require_episode()
            self._was_dead_step(action)
            return
        agent = self.agent_selection
        steps = match.steps
        seat, move = _SEAT_OF_AGENT[agent], episodes.coder.move(action)
        if self._masked:
            episodes.act({seat: move})
            self.infos = self._infos()
        else:
            match.submit(seat, move)
        self._cumulative_rewards[agent] = 0.0
        # A legal move that is only locked earns nothing yet.
        if match.steps == steps and not episodes.offenders:
            self.rewards = {_FIRST: 0.0, _SECOND: 0.0}
        else:
            first, second = episodes.rewards()
            self.rewards = {_FIRST: first, _SECOND: second}
            self._cumulative_rewards[_FIRST] += first
            self._cumulative_rewards[_SECOND] += second
        if match.waiting:
            self.agent_selection = AGENTS[match.waiting[0]]
        else:
            terminated, truncated = episodes.ending()
            self.terminations = dict.fromkeys(AGENTS, terminated)
            self.truncations = dict.fromkeys(AGENTS, truncated)
            self.agent_selection = AGENTS[1 - seat]
