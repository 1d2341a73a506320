"""Who forfeits for slowness when time is called on a game."""

from collections.abc import Sequence
from math import fsum

from mag18_competition.commands import GameEnding
from mag18_competition.state import TableGame

TIMES_THE_OTHERS = 2
GRACE_SECONDS = 300.0
LONG_TURNS_IN_A_ROUND = 10


def stalled_seats(game: TableGame, ending: GameEnding, in_play: Sequence[int]) -> tuple[int, ...]:
    """Those that used more than the grace, and more than twice the mean time of the others in play. For a seat that
    sat on one turn, more than their mean is enough.

    The time for which the table waited for a claim counts too. The time of players who have left counts with the
    others, so that nobody forfeits for a delay that was theirs. In a short round the grace is a seat's share of it.
    """
    if not ending.time_called or len(in_play) <= 1:
        return ()
    total = fsum((*ending.seconds_used, ending.seconds_of_replaced, *(h.waited.total_seconds() for h in game.holders)))
    share = game.round_length.total_seconds() / len(ending.seconds_used) if game.round_length else GRACE_SECONDS
    used = {seat: ending.seconds_used[seat - 1] + game.holder(seat).waited.total_seconds() for seat in in_play}
    allowed = {seat: 1 if _sat_on_a_turn(game, ending, seat) else TIMES_THE_OTHERS for seat in in_play}
    return tuple(
        seat
        for seat, own in used.items()
        if own > min(share, GRACE_SECONDS) and own * (len(in_play) - 1) > allowed[seat] * (total - own)
    )


def _sat_on_a_turn(game: TableGame, ending: GameEnding, seat: int) -> bool:
    """For a tenth of a round whose deadline then came, and for twice as long as any other seat did."""
    turns = dict(enumerate(ending.longest_turn_seconds, 1))
    own = turns.pop(seat, 0)
    if not game.round_length or own * LONG_TURNS_IN_A_ROUND <= game.round_length.total_seconds():
        return False
    return all(own > TIMES_THE_OTHERS * other for other in turns.values())
