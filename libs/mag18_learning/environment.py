"""The game behind PettingZoo's interface for agents that take turns."""

from collections.abc import Iterable
from operator import index
from random import Random
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from mag18 import BuyTrainFromMinor, Game, Move, Option, Seat
from mag18_learning import observations
from mag18_learning.actions import ACTIONS, NUMBERS, Action, Answer, legal_actions, move_of, nearest_action

Observation: TypeAlias = dict[str, NDArray[Any]]

SEEDS = 2**31


class Environment(AECEnv[str, Observation, Any]):
    """The agents are `seat_1`, `seat_2` and so on. The only reward comes at the end, and the rewards add up to 0."""

    metadata = {"name": "mag18_v0", "render_modes": ["ansi"], "is_parallelizable": False}  # noqa: RUF012

    def __init__(self, players: int = 4, options: Iterable[Option | str] = (), render_mode: str | None = None) -> None:
        """Raises `Refused` if the options do not go together."""
        if render_mode not in (None, "ansi"):
            raise ValueError(f"The only render mode is 'ansi', not {render_mode!r}.")
        self.render_mode = render_mode
        self._dice = Random()
        self._begin(Game.new(players, options=options))
        shapes = {name: part.shape for name, part in self._parts(Seat(1)).items()}
        self._shapes, self._ends = shapes, np.cumsum([np.prod(shape) for shape in shapes.values()])
        self.action_spaces = {agent: spaces.Discrete(len(ACTIONS)) for agent in self.possible_agents}
        self.observation_spaces = {agent: self._new_observation_space() for agent in self.possible_agents}

    def _new_observation_space(self) -> spaces.Space[Any]:
        return spaces.Dict(
            observation=spaces.Box(0, observations.HIGHEST, (int(self._ends[-1]),), np.float32),
            action_mask=spaces.Box(0, 1, (len(ACTIONS),), np.int8),
        )

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start the game of this seed. With none, the seed is drawn by dice that the last one given has set.

        `options` is PettingZoo's, and unused: the game's options are the constructor's.
        """
        if seed is not None:
            self._dice.seed(seed := index(seed))
        edition = self.game.state.edition
        self._begin(Game.new(edition.players, self._dice.randrange(SEEDS) if seed is None else seed, edition.options))

    def _begin(self, game: Game) -> None:
        self.game = game
        """The game as it stands."""
        self.offer: BuyTrainFromMinor | None = None
        """The offer for a train that the selected agent must answer, if any."""
        self._may_offer = True
        self._seats = {f"seat_{seat}": seat for seat in game.state.edition.seats}
        self.possible_agents, self.agents = list(self._seats), list(self._seats)
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._ask()

    def _ask(self) -> None:
        """Select whoever must decide, and list what they may do."""
        legal: Iterable[Action] = legal_actions(self.game, self._may_offer)
        seat = self.game.to_act or 1
        if self.offer:
            legal, seat = (Answer(False), Answer(True)), self.game.minors[self.offer.seller].owner or seat
        self.agent_selection, self._legal = f"seat_{seat}", [NUMBERS[action] for action in legal]

    def step(self, action: int | None) -> None:
        """Raises `ValueError`, and changes nothing, unless the mask allows the action."""
        if self.game.is_over:
            return self._was_dead_step(action)
        if isinstance(action, Action):
            raise TypeError(f"An action is a number. `action_for` gives the one for {action!r}.")
        if action is None or index(action) not in self._legal:
            raise ValueError(f"The mask of {self.agent_selection} does not allow action {action}.")
        self._take(ACTIONS[action])
        self._ask()
        return self._finish() if self.game.is_over else None

    def _take(self, action: Action) -> None:
        if isinstance(action, Answer):
            offer, self.offer = self.offer, None
            if action.accept and offer:
                self._play(offer)
            else:
                self._may_offer = False  # Or two agents could haggle for ever.
            return
        move = move_of(action, self.game.state)
        if isinstance(move, BuyTrainFromMinor) and self.game.minors[move.seller].owner != self.game.to_act:
            self.offer = move
        else:
            self._play(move)

    def _play(self, move: Move) -> None:
        company, self.game = self.game.state.company, self.game.play(move)
        self._may_offer |= self.game.state.company != company

    def _finish(self) -> None:
        scores = self.game.state.scores
        for agent, score in zip(self.agents, scores, strict=True):
            self.rewards[agent] = (score == max(scores)) / scores.count(max(scores)) - 1 / len(scores)
            self.terminations[agent], self.infos[agent] = True, {"score": score}
        self._accumulate_rewards()

    def observe(self, agent: str) -> Observation:
        flat = np.concatenate([part.ravel() for part in self._parts(self._seats[agent]).values()])
        mask = np.zeros(len(ACTIONS), np.int8)
        if agent == self.agent_selection:
            mask[self._legal] = 1
        return {"observation": np.minimum(flat, observations.HIGHEST, out=flat), "action_mask": mask}

    def _parts(self, seat: Seat) -> dict[str, NDArray[np.float32]]:
        return observations.parts(self.game.state, seat, self.offer, self._may_offer)

    def split(self, observation: NDArray[np.float32]) -> dict[str, NDArray[np.float32]]:
        """An observation array's named parts, each in its own shape."""
        parts = np.split(observation, self._ends[:-1])
        return {name: part.reshape(shape) for (name, shape), part in zip(self._shapes.items(), parts, strict=True)}

    def action_for(self, move: Action) -> int:
        """The number of the action that is nearest to a bot's move. Raises `ValueError` if there is none."""
        action = nearest_action(move, self.game.state)
        if action not in NUMBERS:
            raise ValueError(f"No action stands for {move!r}.")
        return NUMBERS[action]

    def render(self) -> str | None:
        return f"{self.game!r} {self.game.scores}" if self.render_mode else None

    def close(self) -> None:
        """There is nothing to release. PettingZoo asks for this wherever there is a `render`."""


env = Environment
"""PettingZoo's usual name for what makes an environment."""
