"""Playing the site's actions as moves (format, section 5). No figure in a file is believed (rule 20.10)."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from mag18 import moves
from mag18.components import CONSTANTS, MAJORS
from mag18.events import TrainBought, TrainsRan
from mag18.game import Game
from mag18.moves import Move
from mag18.refusal import Refused
from mag18.refusals import GameIsOver, NotInGame
from mag18.site import actions, legs
from mag18.site.actions import Decision
from mag18.site.books import DIRECTORS_CERTIFICATE, Train, TrainBook
from mag18.site.refusals import BadField, NotOneCertificate, TileOnMap, TrainRunTwice, WrongActor, WrongFigure
from mag18.state import MINOR_NUMBERS, State
from mag18.words import Major, Step, Supporter

OPEN_TO_SUPPORTERS = ("lay_tile", "place_token", "buy_train", "choose_ability")
SUPPORTERS = {supporter.value: supporter for supporter in Supporter}
COMPANIES: Mapping[str, tuple[str, str]] = {
    **{company: ("minor", str(number)) for company, number in MINOR_NUMBERS.items()},
    **{major: ("corporation", major.value) for major in Major},
}
PASS = moves.Pass()

E = TypeVar("E")


def entity(state: State, player_ids: Sequence[str | int]) -> tuple[str, str | int]:
    """The site's `entity_type` and `entity` for whoever is to act."""
    return COMPANIES[state.company] if state.company else ("player", player_ids[state.seat - 1])


def event_of(game: Game, kind: type[E]) -> E:
    """The latest move's event of this kind."""
    return next(event for event in game.last_events if isinstance(event, kind))


class Reader:
    """A game being replayed, with the file's ids for the tiles on the map and for the trains.

    Each type of action has a method, which plays it, checks the sums that it states, and only then keeps the books.
    """

    def __init__(self, game: Game, player_ids: Sequence[str]) -> None:
        self.game = game
        self._player_ids = player_ids
        self._tiles: dict[str, str] = {}
        self._trains = TrainBook(game.state.edition)

    def read(self, action: Decision) -> None:
        """Play the action. If that raises `Refused`, nothing has changed."""
        if self.game.state.step is None:
            raise Refused(GameIsOver())
        if not (self._is_to_act(action) or _supporter(action) or action.type == "end_game"):
            raise self._wrong_actor(f"{action.entity_type} {action.entity!r}")
        self.game = _METHODS[action.type](self, action)

    def supply_pass(self, before: Decision | None) -> bool:
        """Pass in a train step that the site skipped (rule 20.7), unless the next action shows that it was played."""
        if not self._trains.site_skips_step(self.game.state):
            return False
        if before and (before.step or (before.type in ("pass", "buy_train") and self._is_to_act(before))):
            return False
        self.game = self.game.play(PASS)
        return True

    def _is_to_act(self, action: Decision) -> bool:
        return (action.entity_type, action.entity) == entity(self.game.state, self._player_ids)

    def _wrong_actor(self, actor: str) -> Refused:
        entity_type, id = entity(self.game.state, self._player_ids)
        return Refused(WrongActor(actor, f"{entity_type} {id!r}"))

    def _pass(self, action: Decision) -> Game:
        return self.game.play(PASS)

    def _end_game(self, action: Decision) -> Game:
        return self.game.play(moves.EndGame())

    def _bid(self, action: actions.Bid) -> Game:
        after = self.game.play(_pick(action))
        _check("the price", action.price, 0)
        if action.minor:
            self._trains.buy_new(action.minor, CONSTANTS.minor_starting_train)
        return after

    def _trade(self, action: actions.Trade) -> Game:
        move = _share_trade(action)
        after = self.game.play(move)
        _check("the share price", action.share_price, self.game.majors[move.major].price)
        return after

    def _lay_tile(self, action: actions.LayTile) -> Game:
        tile = action.tile.partition("-")[0]
        after = self.game.play(moves.LayTile(action.hex, tile, action.rotation, _supporter(action)))
        if action.tile in self._tiles.values():
            raise Refused(TileOnMap(action.tile))
        self._tiles[action.hex] = action.tile
        return after

    def _special_buy(self, action: actions.SpecialBuy) -> Game:
        state = self.game.state
        cars = [car for car in MAJORS if car in action.description]
        is_car = cars and state.step is not Step.TRACK
        after = self.game.play(moves.BuyRailCar(cars[0]) if is_car else moves.SpendTerrainToken())
        _check("the cost", action.cost, state.cash[state.actor] - after.state.cash[state.actor])
        return after

    def _place_token(self, action: actions.PlaceToken) -> Game:
        """A city's id names the tile that it is on, or the hex if that is unbuilt (format, section 4.2)."""
        state = self.game.state
        if action.tokener not in (None, entity(state, self._player_ids)[1]):
            raise self._wrong_actor(f"company {action.tokener!r}")
        tile, _, city = action.city.rpartition("-")
        hex = next((hex for hex, laid in self._tiles.items() if laid == tile), tile.partition("-")[0])
        if hex not in state.edition.hexes or self._tiles.get(hex, tile) != tile:
            raise Refused(NotInGame(f"city {action.city} on the map"))
        return self.game.play(moves.PlaceStation(hex, int(city), _supporter(action)))

    def _discard_train(self, action: actions.DiscardTrain) -> Game:
        after = self.game.play(moves.ScrapTrain(_size(action.train)))
        minor = self.game.state.minor.number
        self._trains.scrap(self._held(minor, action.train), minor)
        return after

    def _run_routes(self, action: actions.RunRoutes) -> Game:
        if len(action.routes) > 1 and action.routes[0].train == action.routes[1].train:
            raise Refused(TrainRunTwice(action.routes[0].train))
        board = self.game.state.board
        routes = [moves.Route(_size(route.train), legs.join(board, route.connections)) for route in action.routes]
        after = self.game.play(moves.RunTrains(tuple(routes)))
        for claimed, route in zip(action.routes, event_of(after, TrainsRan).routes, strict=True):
            _check(f"the revenue of train {claimed.train}", claimed.revenue, route.revenue)
            _check(f"the subsidy of train {claimed.train}", claimed.subsidy, route.subsidy)
        return after

    def _buy_train(self, action: actions.BuyTrain) -> Game:
        after = self.game.play(self._train_purchase(action))
        bought = event_of(after, TrainBought)
        _check("the price", action.price, bought.price)
        if bought.seller:
            self._trains.hand_over(self._held(bought.seller, action.train), bought.seller, bought.minor)
        else:
            self._trains.buy_new(bought.minor, bought.train, int(action.train.partition("-")[2]))
        return after

    def _train_purchase(self, action: actions.BuyTrain) -> Move:
        """A new train at KK's price is a use of KK, even if the file says that the minor bought it (rule 20.4)."""
        size = _size(action.train)
        if supporter := _supporter(action):
            return moves.BuyTrain(size, supporter)
        if seller := action.seller or self._seller(action):
            return moves.BuyTrainFromMinor(size, seller, action.price)
        with_kk = moves.BuyTrain(size, Supporter.KK)
        at_discount = self.game.refusal(with_kk) is None and self.game.describe(with_kk).cost == action.price
        return with_kk if at_discount else moves.BuyTrain(size)

    def _seller(self, action: actions.BuyTrain) -> int | None:
        """The minor with the newest train of that id; the buyer itself only if nothing else has the id."""
        if action.variant:
            return None
        in_stock = any(train.id == action.train for train in self._trains.stock)
        holders = [
            (str(minor) != action.entity, train, minor)
            for minor, trains in self._trains.held.items()
            for train in trains
            if train.id == action.train and not (in_stock and str(minor) == action.entity)
        ]
        return max(holders)[-1] if holders else None

    def _held(self, minor: int, id: str) -> Train:
        """The minor's train with this id, or else one of its type: such trains are alike (rule 20.8)."""
        alike = [train for train in self._trains.held[minor] if train.size == _size(id)]
        return max(alike, key=lambda train: (train.id == id, train))

    def _dividend(self, action: actions.Dividend) -> Game:
        state = self.game.state
        total = {"payout": state.cash[state.actor], "withhold": 0, "variable": action.amount}[action.kind]
        if total is None:
            raise Refused(BadField("amount", "a variable dividend needs one"))
        return self.game.play(moves.PayDividend(total))

    def _choose_ability(self, action: actions.ChooseAbility) -> Game:
        supporter = _supporter(action)
        if supporter is None:
            raise Refused(BadField("entity", "only a supporter has an ability"))
        train = _size(action.choice) if action.choice[0].isdigit() else None
        return self.game.play(moves.UseSupporter(supporter, train))


_METHODS: Mapping[str, Callable[[Reader, Any], Game]] = {
    "pass": Reader._pass,
    "end_game": Reader._end_game,
    "bid": Reader._bid,
    "buy_shares": Reader._trade,
    "sell_shares": Reader._trade,
    "lay_tile": Reader._lay_tile,
    "special_buy": Reader._special_buy,
    "place_token": Reader._place_token,
    "discard_train": Reader._discard_train,
    "run_routes": Reader._run_routes,
    "buy_train": Reader._buy_train,
    "dividend": Reader._dividend,
    "choose_ability": Reader._choose_ability,
}


def _check(what: str, claimed: int | None, actual: int) -> None:
    if claimed is not None and claimed != actual:
        raise Refused(WrongFigure(what, claimed, actual))


def _supporter(action: Decision) -> Supporter | None:
    """The supporter that makes the action, if one does. The rules check who holds it."""
    by_supporter = action.entity_type == "company" and action.type in OPEN_TO_SUPPORTERS
    return SUPPORTERS.get(action.entity) if by_supporter else None


def _size(train: str) -> int:
    return int(train[0])


def _pick(action: actions.Bid) -> Move:
    match action.minor, action.corporation, action.company:
        case int(minor), None, None:
            return moves.DraftMinor(minor)
        case None, Major() as major, None:
            return moves.DraftShare(major)
        case None, None, Supporter() as supporter:
            return moves.DraftSupporter(supporter)
    raise Refused(BadField("minor", "a bid names exactly one minor, corporation or company"))


def _share_trade(action: actions.Trade) -> moves.SellShares | moves.BuyShare | moves.BuyDirectorCertificate:
    """`percent` prevails over the certificates that are listed."""
    majors, numbers = zip(*[id.split("_") for id in action.shares], strict=True)
    card = MAJORS[Major(majors[0])]
    if len(set(majors)) > 1 or int(max(numbers)) >= len(card.certificates):
        raise Refused(BadField("shares", "they must be certificates of one major"))
    listed = sum([card.certificates[int(number)] for number in numbers])
    percent = listed if action.percent is None else action.percent
    if percent % card.share_percent:
        raise Refused(BadField("percent", f"a share of {card.id} is {card.share_percent}%"))
    if action.type == "sell_shares":
        return moves.SellShares(card.id, percent // card.share_percent)
    if percent == card.share_percent:
        return moves.BuyShare(card.id)
    if percent == listed and numbers == (str(DIRECTORS_CERTIFICATE),):
        return moves.BuyDirectorCertificate(card.id)
    raise Refused(NotOneCertificate(card.id, percent))
