"""Playing the site's actions as moves (format, section 5). No figure in a file is believed (rule 20.10)."""

from collections.abc import Iterator, Sequence

from mag18 import moves
from mag18.components import CONSTANTS, MAJORS
from mag18.events import Event, TrainBought, TrainsRan, Transferred
from mag18.game import Game
from mag18.moves import Move
from mag18.refusal import Refused
from mag18.refusals import GameIsOver, NotInGame
from mag18.site import actions, legs
from mag18.site.actions import Decision
from mag18.site.books import DIRECTORS_CERTIFICATE, Train, TrainBook
from mag18.site.refusals import BadField, NotOneCertificate, TileOnMap, TrainRunTwice, WrongActor, WrongFigure
from mag18.state import State
from mag18.words import Major, Purpose, Step, Supporter

TAKES_SUPPORTER = (actions.LayTile, actions.PlaceToken, actions.BuyTrain, actions.ChooseAbility)
SUPPORTERS = {supporter.value: supporter for supporter in Supporter}


def entity(state: State, player_ids: Sequence[str | int]) -> tuple[str, str | int]:
    """The site's `entity_type` and `entity` for whoever is to act."""
    if state.company is None:
        return "player", player_ids[state.seat - 1]
    return ("minor", str(state.minor.number)) if state.minor_is_operating else ("corporation", str(state.company))


class Reader:
    """A game being replayed, with the file's ids for the tiles on the map and for the trains."""

    def __init__(self, game: Game, player_ids: Sequence[str]) -> None:
        self.game = game
        self._player_ids = player_ids
        self._tiles: dict[str, str] = {}
        self._trains = TrainBook(game.state.edition)

    def read(self, action: Decision) -> Move:
        """Play the action. If that raises `Refused`, nothing has changed."""
        before = self.game.state
        move = self._move(action)
        after = self.game.play(move)
        for what, claimed, actual in _figures(action, before, after.last_events):
            if claimed is not None and claimed != actual:
                raise Refused(WrongFigure(what, claimed, actual))
        self._keep_books(action, move, before)
        self.game = after
        return move

    def supply_pass(self, before: Decision | None) -> bool:
        """Pass in a train step that the site skipped (rule 20.7), unless the next action shows that it was played."""
        state = self.game.state
        if not self._trains.site_skips_step(state):
            return False
        if before and (before.step or (before.type in ("pass", "buy_train") and self._is_to_act(before))):
            return False
        self.game = self.game.play(moves.Pass())
        return True

    def _is_to_act(self, action: Decision) -> bool:
        return (action.entity_type, action.entity) == entity(self.game.state, self._player_ids)

    def _move(self, action: Decision) -> Move:
        state = self.game.state
        if self.game.is_over:
            raise Refused(GameIsOver())
        if action.type == "end_game":
            return moves.EndGame()
        supporter = self._supporter(action)
        match action:
            case actions.SpecialBuy():
                cars = [car for car in Major if car in action.description and state.step is not Step.TRACK]
                return moves.BuyRailCar(cars[0]) if cars else moves.SpendTerrainToken()
            case actions.RunRoutes():
                return self._run(action)
            case actions.LayTile():
                return moves.LayTile(action.hex, action.tile.partition("-")[0], action.rotation, supporter)
            case actions.Trade():
                return _trade(action)
            case actions.Dividend():
                return _dividend(action, state)
            case actions.BuyTrain():
                return self._train_purchase(action, supporter)
            case actions.DiscardTrain():
                return moves.ScrapTrain(_size(action.train))
            case actions.PlaceToken():
                return self._station(action, supporter)
            case actions.Bid():
                return _pick(action)
            case actions.ChooseAbility():
                if supporter is None:
                    raise Refused(BadField("entity", "only a supporter has an ability"))
                return moves.UseSupporter(supporter, _size(action.choice) if action.choice[0].isdigit() else None)
        return moves.Pass()

    def _supporter(self, action: Decision) -> Supporter | None:
        """An action is made by whoever is to act, or by a supporter, whose holder the rules will check."""
        if self._is_to_act(action):
            return None
        if action.entity_type == "company" and action.entity in SUPPORTERS and isinstance(action, TAKES_SUPPORTER):
            return SUPPORTERS[action.entity]
        raise self._wrong_actor(action.entity_type, action.entity)

    def _wrong_actor(self, entity_type: str, id: str) -> Refused:
        type_to_act, id_to_act = entity(self.game.state, self._player_ids)
        return Refused(WrongActor(f"{entity_type} {id!r}", f"{type_to_act} {id_to_act!r}"))

    def _run(self, action: actions.RunRoutes) -> Move:
        if len(action.routes) > 1 and action.routes[0].train == action.routes[1].train:
            raise Refused(TrainRunTwice(action.routes[0].train))
        board = self.game.state.board
        return moves.RunTrains(
            tuple([moves.Route(_size(route.train), legs.join(board, route.connections)) for route in action.routes])
        )

    def _station(self, action: actions.PlaceToken, supporter: Supporter | None) -> Move:
        """A city's id names the tile that it is on, or the hex if that is unbuilt (format, section 4.2)."""
        state = self.game.state
        if action.tokener not in (None, entity(state, self._player_ids)[1]):
            raise self._wrong_actor("company", str(action.tokener))
        tile, _, city = action.city.rpartition("-")
        hex = next((hex for hex, laid in self._tiles.items() if laid == tile), tile.partition("-")[0])
        if hex not in state.edition.hexes or self._tiles.get(hex, tile) != tile:
            raise Refused(NotInGame(f"city {action.city} on the map"))
        return moves.PlaceStation(hex, int(city), supporter)

    def _train_purchase(self, action: actions.BuyTrain, supporter: Supporter | None) -> Move:
        """A new train at KK's price is a use of KK, whoever the file says bought it (rule 20.4)."""
        size = _size(action.train)
        if supporter is None and (seller := action.seller or self._seller(action)):
            return moves.BuyTrainFromMinor(size, seller, action.price)
        with_kk = moves.BuyTrain(size, Supporter.KK)
        at_discount = self.game.refusal(with_kk) is None and self.game.describe(with_kk).cost == action.price
        return with_kk if at_discount and supporter is None else moves.BuyTrain(size, supporter)

    def _seller(self, action: actions.BuyTrain) -> int | None:
        """The minor with the newest train of that id, the buyer itself only if no new train has the id."""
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

    def _keep_books(self, action: Decision, move: Move, before: State) -> None:
        match move, action:
            case moves.LayTile(), actions.LayTile():
                if action.tile in self._tiles.values():
                    raise Refused(TileOnMap(action.tile))
                self._tiles[move.hex] = action.tile
            case moves.DraftMinor(), _:
                self._trains.buy_new(move.minor, CONSTANTS.minor_starting_train)
            case moves.BuyTrain(), actions.BuyTrain():
                self._trains.buy_new(before.minor.number, move.train, int(action.train.partition("-")[2]))
            case moves.BuyTrainFromMinor(), actions.BuyTrain():
                self._trains.hand_over(self._held(move.seller, action.train), move.seller, before.minor.number)
            case moves.ScrapTrain(), actions.DiscardTrain():
                self._trains.scrap(self._held(before.minor.number, action.train), before.minor.number)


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


def _trade(action: actions.Trade) -> Move:
    """`percent` prevails over the certificates that are listed."""
    majors, numbers = zip(*(id.split("_") for id in action.shares), strict=True)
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


def _dividend(action: actions.Dividend, state: State) -> Move:
    total = {"payout": state.cash[state.actor], "withhold": 0, "variable": action.amount}[action.kind]
    if total is None:
        raise Refused(BadField("amount", "a variable dividend needs one"))
    return moves.PayDividend(total)


def _figures(action: Decision, before: State, events: Sequence[Event]) -> Iterator[tuple[str, int | None, int]]:
    """Each sum that the action states: what it is, what the file claims, and what the rules made it."""
    match action:
        case actions.SpecialBuy():
            paid = [e.amount for e in events if isinstance(e, Transferred) and e.purpose is Purpose.RAIL_CAR]
            yield "the cost", action.cost, sum(paid)
        case actions.RunRoutes():
            ran = next(event for event in events if isinstance(event, TrainsRan))
            for claimed, route in zip(action.routes, ran.routes, strict=True):
                yield f"the revenue of train {claimed.train}", claimed.revenue, route.revenue
                yield f"the subsidy of train {claimed.train}", claimed.subsidy, route.subsidy
        case actions.BuyTrain():
            yield "the price", action.price, next(event.price for event in events if isinstance(event, TrainBought))
        case actions.Trade():
            yield "the share price", action.share_price, before.majors[Major(action.shares[0][:-2])].price
        case actions.Bid():
            yield "the price", action.price, 0
