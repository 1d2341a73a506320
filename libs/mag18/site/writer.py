"""Writing moves as the site's actions (format, sections 4 to 7)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, assert_never

from mag18 import moves
from mag18.components import CONSTANTS, MAJORS
from mag18.events import TrainBought, TrainsRan, ValuedRoute
from mag18.game import Game, Played
from mag18.moves import Move
from mag18.refusal import Refusal
from mag18.site import legs
from mag18.site.books import CertificateBook, TileBook, Train, TrainBook
from mag18.site.reader import entity, event_of
from mag18.site.refusals import StepSkippedOnSite, TrainIdTakenOnSite
from mag18.words import Major, Step, Supporter

Fields: TypeAlias = dict[str, Any]

CHOICES = {Supporter.FJ: "virtual_token", Supporter.SMFVR: "claim"}


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that the site cannot express, with the id of the first action that it touches, if any does."""

    action_id: int | None
    refusal: Refusal

    def __str__(self) -> str:
        return f"Action {self.action_id}: {self.refusal}" if self.action_id else str(self.refusal)


class Writer:
    """A game being written out, with the site's books as they then stand."""

    def __init__(self, game: Game) -> None:
        edition = game.state.edition
        self.game = game
        self.actions: list[Fields] = []
        self.problems: list[Problem] = []
        self._certificates = {major: CertificateBook(major) for major in edition.majors}
        self._tiles = TileBook(edition)
        self._trains = TrainBook(edition)
        self._reported: set[Train] = set()

    @property
    def next_id(self) -> int:
        return len(self.actions) + 1

    @property
    def in_skipped_step(self) -> bool:
        return self._trains.site_skips_step(self.game.state)

    def skip(self, played: Played) -> None:
        """Go past a move that changes none of the books, writing nothing."""
        self.game = self.game.remember(*played)

    def write(self, played: Played) -> None:
        state, after = self.game.state, self.game.remember(*played)
        entity_type, id = entity(state, state.edition.seats)
        action = {"id": self.next_id, "type": None, "entity": id, "entity_type": entity_type}
        if self.in_skipped_step:
            action["step"] = Step.BUY_TRAIN
            self.problems.append(Problem(self.next_id, StepSkippedOnSite(state.minor.number)))
        self.actions.append(action | self._fields(played.move, after))
        self.game = after

    def _fields(self, move: Move, after: Game) -> Fields:
        state = self.game.state
        match move:
            case moves.Pass():
                return {"type": "pass"}
            case moves.DraftMinor(minor):
                self._trains.buy_new(minor, CONSTANTS.minor_starting_train)
                return {"type": "bid", "minor": str(minor), "price": 0}
            case moves.DraftShare(major):
                self._certificates[major].buy(state.seat, 1, after.majors[major].director)
                return {"type": "bid", "corporation": major, "price": 0}
            case moves.DraftSupporter(supporter):
                return {"type": "bid", "company": supporter, "price": 0}
            case moves.BuyShare(major) | moves.BuyDirectorCertificate(major) | moves.SellShares(major):
                return self._trade(major, after)
            case moves.LayTile(hex, tile, rotation, supporter):
                copy = self._tiles.lay(hex, tile, by_supporter=supporter is not None)
                return {"type": "lay_tile", **_by(supporter), "hex": hex, "tile": copy, "rotation": rotation}
            case moves.SpendTerrainToken():
                return {"type": "special_buy", "description": "Use Terrain Token", "cost": 0}
            case moves.PlaceStation():
                return self._station(move)
            case moves.ScrapTrain(size):
                train = self._choose(self._trains.held[state.minor.number], size)
                self._trains.scrap(train, state.minor.number)
                return {"type": "discard_train", "train": self._name(train)}
            case moves.BuyRailCar(car):
                cost = state.cash[state.actor] - after.state.cash[state.actor]
                return {"type": "special_buy", "description": self._car_description(car), "cost": cost}
            case moves.RunTrains() | moves.RunBest():
                return self._run(event_of(after, TrainsRan).routes)
            case moves.BuyTrain():
                return self._new_train(move, event_of(after, TrainBought).price)
            case moves.BuyTrainFromMinor(size, seller, price):
                train = min((t for t in self._trains.held[seller] if t.size == size), key=self._trains.has_lost_its_id)
                self._trains.hand_over(train, seller, state.minor.number)
                named = {"seller": str(seller)} if self._trains.has_lost_its_id(train) else {}
                return {"type": "buy_train", "train": self._name(train), "price": price, **named}
            case moves.PayDividend(total):
                if state.edition.dividends_all_or_nothing:
                    return {"type": "dividend", "kind": "payout" if total else "withhold"}
                return {"type": "dividend", "kind": "variable", "amount": total}
            case moves.UseSupporter(supporter, extended):
                return {"type": "choose_ability", **_by(supporter), "choice": CHOICES.get(supporter, str(extended))}
            case moves.EndGame():
                return {"type": "end_game"}
        assert_never(move)

    def _trade(self, major: Major, after: Game) -> Fields:
        seat, book = self.game.state.seat, self._certificates[major]
        gained = after.majors[major].shares[seat] - self.game.majors[major].shares[seat]
        type, trade = ("buy_shares", book.buy) if gained > 0 else ("sell_shares", book.sell)
        certificates = trade(seat, abs(gained), after.majors[major].director)
        return {"type": type, "shares": certificates, "percent": abs(gained) * MAJORS[major].share_percent}

    def _station(self, move: moves.PlaceStation) -> Fields:
        state = self.game.state
        return {
            "type": "place_token",
            **_by(move.supporter),
            "city": self._tiles.city_id(move.hex, move.city),
            "slot": len(state.board.stations.get((move.hex, move.city), ())),
            "tokener": entity(state, state.edition.seats)[1],
        }

    def _car_description(self, car: Major) -> str:
        state = self.game.state
        if car == Major.RABA:
            also = " / Train Upgrade" if state.edition.raba_car_is_also_plus else ""
            return f"+{state.phase_card.offboard_bonus} Offboard Bonus{also} [RABA]"
        return "Plus Train Upgrade [G&C]" if car == Major.GC else "Mine Access [SNW]"

    def _new_train(self, move: moves.BuyTrain, price: int) -> Fields:
        """The site lets KK buy only the first train in stock, but takes the minor's word for a price (rule 20.4)."""
        supporter = move.supporter if self._trains.stock[0].size == move.train else None
        id = self._name(self._trains.buy_new(self.game.state.minor.number, move.train))
        return {"type": "buy_train", **_by(supporter), "train": id, "price": price, "variant": str(move.train)}

    def _run(self, routes: Sequence[ValuedRoute]) -> Fields:
        """Where MA and G&C serve different trains, the G&C train goes first (rule 20.3)."""
        if len(routes) > 1 and Major.GC in routes[1].cars and _needs_extension(routes[0]):
            # The RABA bonus follows the order, so the routes are valued again.
            routes = self.game.value_run(moves.Route(route.train, route.hexes) for route in reversed(routes)).routes
        idle = list(self._trains.held[self.game.state.minor.number])
        ids: dict[ValuedRoute, str] = {}
        for route in sorted(routes, key=_needs_extension, reverse=True):
            idle.remove(train := self._choose(idle, route.train, extended=_needs_extension(route)))
            id = self._name(train)
            ids[route] = self._trains.unused_id(train.size) if id in ids.values() else id
        written = [{"train": ids[route], **self._route(route)} for route in routes]
        return {"type": "run_routes", "routes": written, "extra_revenue": 0, "subsidy": sum(r.subsidy for r in routes)}

    def _route(self, route: ValuedRoute) -> Fields:
        board = self.game.state.board
        connections = legs.split(board, route.hexes)
        stops = [legs.first_stop(board, route.hexes), *(legs.last_stop(board, leg) for leg in connections)]
        is_plus = board.edition.raba_car_is_also_plus and len(stops) > route.train
        raba = " (RABA)" if Major.RABA in route.cars and not is_plus else ""
        ciwl = f" +{route.ciwl_bonus} for CIWL bonus" if route.ciwl_bonus else ""
        return {
            "connections": connections,
            "hexes": route.stops,
            "nodes": [f"{hex}-{number}" for hex, number in stops],
            "revenue": route.revenue,
            "subsidy": route.subsidy,
            "revenue_str": "-".join(route.stops) + raba + ciwl,
        }

    def _choose(self, trains: Sequence[Train], size: int, extended: bool = False) -> Train:
        """Of the operating minor's trains of one type, MA extends the one that it acquired first."""
        state = self.game.state
        held = self._trains.held[state.minor.number]
        with_ma = next((train for train in held if train.size == state.this_turn.extended_train), None)
        alike = [train for train in trains if train.size == size]
        return min(alike, key=lambda train: ((train == with_ma) != extended, self._trains.has_lost_its_id(train)))

    def _name(self, train: Train) -> str:
        if self._trains.has_lost_its_id(train) and train not in self._reported:
            self._reported.add(train)
            self.problems.append(Problem(self.next_id, TrainIdTakenOnSite(train.id)))
        return train.id


def _by(supporter: Supporter | None) -> Fields:
    return {"entity": supporter, "entity_type": "company"} if supporter else {}


def _needs_extension(route: ValuedRoute) -> bool:
    """Whether the route is longer than its train and rail cars allow without MA. A mine is not counted."""
    stops = len(route.stops) - (Major.SNW in route.cars)
    return stops > route.train * (2 if Major.GC in route.cars else 1)
