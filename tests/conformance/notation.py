"""Our positions and moves, written as the conformance cases write theirs."""

from mag18 import moves
from mag18.components import MAJORS
from mag18.site.reader import entity
from mag18.words import Round, of_seat


def position(state, player_ids):
    """Every field but the tiles, the moves and the runs."""
    waiting = state.step is not None
    fields = {
        "round": state.round,
        "turn": state.turn,
        "or": state.operating.number or None,
        "phase": state.phase,
        "step": state.step,
        "entity": dict(zip(("type", "id"), entity(state, player_ids), strict=True)) if waiting else None,
        "player": player_ids[state.seat - 1] if waiting else None,
        "order": [player_ids[seat - 1] for seat in _order(state)],
        "players": [_player(state, seat, id) for seat, id in zip(state.edition.seats, player_ids, strict=True)],
        "minors": {str(number): _minor(state, minor, player_ids) for number, minor in state.minors.items()},
        "majors": {id: _major(state, major, player_ids) for id, major in state.majors.items()},
        "market_order": list(state.market_order),
    }
    if waiting:
        fields["clock"] = _clock(state)
    if state.round is Round.OPERATING:
        fields["operating"] = _operating(state)
    if state.round is Round.STOCK:
        sold = [sorted(major for by, major in state.stock.sold if by == seat) for seat in state.edition.seats]
        fields["stock"] = {"sold": sold, "sold_this_turn": sorted(state.stock.sold_this_turn)}
    return fields


def _order(state):
    players = state.edition.players
    laps = state.picks // players if state.round is Round.DRAFT and players > 2 else 0
    return [state.seat_after(state.priority, laps + places) for places in range(players)]


def _player(state, seat, id):
    return {
        "id": id,
        "cash": state.cash[of_seat(seat)],
        "worth": state.worth(seat),
        "supporters": sorted(supporter for supporter, holder in state.supporters.items() if holder == seat),
        "shares": {id: _percent(id, major.shares[seat]) for id, major in state.majors.items() if major.shares[seat]},
    }


def _minor(state, minor, player_ids):
    return {
        "owner": minor.owner and player_ids[minor.owner - 1],
        "cash": state.cash[minor.company],
        "trains": list(map(str, minor.trains)),
        "stations": sorted(map(list, state.board.stations_of(minor.company))),
        "terrain_tokens": minor.terrain_tokens,
    }


def _major(state, major, player_ids):
    return {
        "cash": state.cash[major.id],
        "price": major.price,
        "director": major.director and player_ids[major.director - 1],
        "stations": sorted(map(list, state.board.stations_of(major.id))),
    }


def _operating(state):
    turn = state.this_turn
    return {
        "order": [company.removeprefix("minor ") for company in state.operating.order],
        "supporters_used": sorted(state.operating.supporters_used),
        "lays": turn.lays,
        "upgraded": turn.upgraded,
        "terrain_token": turn.terrain_token_active,
        "cars": sorted(turn.cars),
        "plus_one": turn.extended_train and str(turn.extended_train),
    }


def _clock(state):
    clock = {"unsold_trains": sorted(map(str, state.unsold_trains)), "ors_without_train": state.idle_rounds}
    if state.round is Round.OPERATING:
        operating = state.operating
        clock["train_bought"] = operating.train_bought
        clock["ors_in_set"] = operating.rounds_in_set
        clock["phase_changed"] = operating.phase_changed
    return clock


def _percent(major, shares):
    return shares * MAJORS[major].share_percent


def move(game, move):
    """A legal move. A train of another minor comes with the range of prices that the game offers."""
    match move:
        case moves.LayTile(hex, tile, rotation, supporter):
            return (*_with(supporter), "lay", hex, tile, rotation)
        case moves.Pass():
            return ("pass",)
        case moves.DraftMinor(minor):
            return "draft", "minor", str(minor)
        case moves.DraftShare(major):
            return "draft", "share", major
        case moves.DraftSupporter(supporter):
            return "draft", "supporter", supporter
        case moves.BuyShare(major):
            return "buy", major, _percent(major, 1)
        case moves.BuyDirectorCertificate(major):
            return "buy", major, _percent(major, 2)
        case moves.SellShares(major, shares):
            return "sell", major, _percent(major, shares)
        case moves.SpendTerrainToken():
            return ("terrain_token",)
        case moves.PlaceStation(hex, city, supporter):
            return (*_with(supporter), "station", hex, city)
        case moves.ScrapTrain(train):
            return "scrap", str(train)
        case moves.BuyRailCar(car):
            return "car", car
        case moves.RunBest() | moves.RunTrains():
            return ("run",)
        case moves.BuyTrain(train, supporter):
            price = game.describe(move).cost
            return (*_with(supporter), "train", str(train), "bank", price, price)
        case moves.BuyTrainFromMinor(train, seller, price):
            return "train", str(train), str(seller), price, game.describe(move).max_price
        case moves.PayDividend(total):
            return "dividend", total
        case moves.UseSupporter(supporter, train):
            return (*_with(supporter), str(train)) if train else _with(supporter)
        case moves.EndGame():
            return ("end_game",)
    raise AssertionError(move)


def _with(supporter):
    return ("supporter", supporter) if supporter else ()
