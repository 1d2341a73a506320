"""What the greedy bot drafts, which shares it holds, and what its majors pay."""

from mag18.bots.running import is_last_round
from mag18.components import CONSTANTS, MINORS
from mag18.game import Game
from mag18.moves import BuyShare, DraftMinor, DraftShare, Move, PayDividend, SellShares
from mag18.state import State
from mag18.words import Major, Phase

EARLY_INCOME = {Major.SKEV: 100, Major.SIK: 90, Major.MAVAG: 70, Major.GC: 60, Major.RABA: 50, Major.SNW: 30}
LATE_INCOME = {Major.GC: 250, Major.RABA: 170, Major.MAVAG: 140, Major.SKEV: 100, Major.SNW: 80, Major.LDSTEG: 70}
"""Roughly what a major earns in an operating round, before the brown phase and from then on."""

OTHER_INCOME = 20


def picks(game: Game) -> dict[Move, float]:
    """Minors first, since they are what earns."""
    return {move: _draft_value(game.state, move) for move in game.legal_moves}


def _draft_value(state: State, move: Move) -> float:
    match move:
        case DraftMinor(number):
            hexes = state.edition.hexes
            home = hexes[MINORS[number].home[state.edition.name].hex]
            stops = [stop for hex in (home.id, *home.neighbours) if hex for stop in hexes[hex].stops]
            return 1000 + len(stops) + MINORS[number].terrain_tokens
        case DraftShare(major):
            return 1 + _outlook(state, major)
    return 1


def trades(game: Game) -> dict[Move, float]:
    """Buy the share with the best outlook. At the certificate limit, first sell one whose outlook is much worse."""
    state = game.state
    outlook = {major: _outlook(state, major) for major in state.majors}
    if state.certificates(state.seat) < state.edition.certificate_limit:
        return {BuyShare(major): outlook[major] for major in outlook if game.refusal(BuyShare(major)) is None}
    for major in sorted(outlook, key=outlook.__getitem__):
        if game.refusal(sale := SellShares(major, 1)) is None:
            after = game.play(sale)
            better = [other for other in outlook if outlook[other] > 2 * outlook[major]]
            if after.to_act == state.seat and any(after.refusal(BuyShare(other)) is None for other in better):
                return {sale: 1}
    return {}


def _outlook(state: State, major: Major) -> float:
    """What the major can be expected to pay out in a round."""
    income = EARLY_INCOME if state.phase in (Phase.YELLOW, Phase.GREEN) else LATE_INCOME
    return income.get(major, OTHER_INCOME) + state.cash[major] / 2


def dividends(game: Game) -> dict[Move, float]:
    """The least that moves the price as far as all the cash would. The rest helps next round, if there is one."""
    state = game.state
    if is_last_round(state) or state.edition.dividends_all_or_nothing:
        return {}
    thresholds = [row.to + CONSTANTS.dividend_unit for row in state.edition.dividend_moves if row.to is not None]
    cash = state.cash[state.actor]
    return {PayDividend(total): total for total in thresholds if total <= cash < thresholds[-1]}
