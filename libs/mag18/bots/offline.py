"""A whole game between bots, with no server."""

from collections.abc import Iterable, Sequence

from mag18.bots.bot import Bot, next_choice
from mag18.game import Game, IllegalMove
from mag18.moves import BuyTrainFromMinor, EndGame, Move
from mag18.words import Option, Seat


def play_game(bots: Sequence[Bot], seed: int = 0, options: Iterable[Option | str] = ()) -> Game:
    """The finished game, with the bots in seating order. Raises `IllegalMove` if one of them chooses one."""
    game = Game.new(len(bots), seed, options)
    seated = dict(zip(game.state.edition.seats, bots, strict=True))
    while game.to_act:
        game = game.play(_agreed_move(game, seated))
    return game


def _agreed_move(game: Game, seated: dict[Seat, Bot]) -> Move:
    bot, declined = seated[game.state.seat], list[Move]()
    while not _others_agree(game, move := next_choice(bot, game, declined), seated):
        declined.append(move)
    return move


def _others_agree(game: Game, move: Move, seated: dict[Seat, Bot]) -> bool:
    if isinstance(move, BuyTrainFromMinor):
        if refusal := game.refusal(move):
            raise IllegalMove(refusal)
        seller = game.minors[move.seller].owner
        return seller is None or seller == game.to_act or seated[seller].accept_offer(game, move)
    if isinstance(move, EndGame):
        return all(bot.agree_to_end(game) for seat, bot in seated.items() if seat != game.to_act)
    return True
