"""What a bot's author subclasses."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random

from mag18.bots.clock import ClockReading, clock_reader
from mag18.bots.neutral import neutral_move
from mag18.game import Game
from mag18.moves import BuyTrainFromMinor, Move
from mag18.refusal import Refused
from mag18.refusals import GameIsOver
from mag18.words import Step


class Bot(ABC):
    """Write `choose`. The other methods answer questions at the table, and may be left as they are.

    >>> from mag18 import play_game
    >>> class Hasty(Bot):
    ...     def choose(self, game):
    ...         return game.legal_moves[-1]
    >>> play_game([Hasty(), Hasty()]).is_over
    True
    """

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    @abstractmethod
    def choose(self, game: Game) -> Move:
        """A legal move for `game.to_act`."""

    def choose_instead(self, game: Game, declined: BuyTrainFromMinor) -> Move:
        """A move in place of an offer that the seller has declined. By default, a pass."""
        return neutral_move(game)

    def accept_offer(self, game: Game, move: BuyTrainFromMinor) -> bool:
        """Whether to sell a train to another player's minor (rule 12.3). By default, for the price of a new one."""
        return move.price >= game.state.edition.trains[move.train].price

    def agree_to_undo(self, game: Game) -> bool:
        """Whether to let another player take moves back."""
        return True

    def agree_to_end(self, game: Game) -> bool:
        """Whether to stop the game now and score it as it stands."""
        return True

    def clock(self) -> ClockReading | None:
        """The clock of the seat that is deciding, at this moment. None offline, and at a table with no clock."""
        read = clock_reader.get()
        return read() if read else None

    def dice(self, game: Game) -> Random:
        """Chance that depends only on the seed and the position, so that a game can be played again exactly."""
        state = game.state
        moment = (state.round_name, state.picks, state.stock.passes, state.to_act, state.company, state.this_turn.lays)
        return Random(f"{self.seed} {state.setup.seed} {state.step} {moment} {[*state.cash.values()]}")


def step_to_decide(game: Game) -> Step:
    """Raises `Refused` if the game is over."""
    if game.state.step is None:
        raise Refused(GameIsOver())
    return game.state.step


def next_choice(bot: Bot, game: Game, declined: Sequence[Move]) -> Move:
    """A declined offer may be followed by one more choice. After that, or a lost vote, comes the neutral move."""
    match declined:
        case []:
            move = bot.choose(game)
        case [BuyTrainFromMinor() as offer]:
            move = bot.choose_instead(game, offer)
        case _:
            return neutral_move(game)
    if not isinstance(move, Move):
        raise TypeError(f"{type(bot).__name__} chose {move!r}, which is not a move")
    return move
