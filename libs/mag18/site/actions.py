"""The site's actions, with the fields that bear on play (format, sections 3, 5 and 6). Others are ignored."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Discriminator, Field, Tag

from mag18.words import Major, Step, Supporter

MAX_TEXT_CHARS = 200
FIRST_FAULT = Field(fail_fast=True)

Text: TypeAlias = Annotated[str, Field(min_length=1, max_length=MAX_TEXT_CHARS)]
Number: TypeAlias = Annotated[int, Field(gt=-(2**31), lt=2**31)]
HexId: TypeAlias = Annotated[str, Field(pattern="^[A-Za-z][0-9]{1,2}$")]
TileId: TypeAlias = Annotated[str, Field(pattern="^[A-Z0-9]{1,4}-[0-9]{1,3}$")]
CityId: TypeAlias = Annotated[str, Field(pattern="^[A-Za-z0-9]{1,4}-[0-9]{1,3}-[0-9]$")]
TrainId: TypeAlias = Annotated[str, Field(pattern="^[0-9]-[0-9]{1,6}$")]
CertificateId: TypeAlias = Annotated[str, Field(pattern=f"^({'|'.join(Major)})_[0-8]$")]
Leg: TypeAlias = Annotated[list[HexId], Field(min_length=2), FIRST_FAULT]


@dataclass(kw_only=True)
class Action:
    """As it stands, an action with no effect on play: chat, a note or a standing order.

    An automatic action has no `id`. Only our own exports write `step`, on a move in a step that the site skips.
    """

    type: str
    id: Number = 0
    auto_actions: "Annotated[tuple[AnyAction, ...], FIRST_FAULT] | None" = None
    step: Step | None = None


@dataclass(kw_only=True)
class Undo(Action):
    action_id: Number | None = None


@dataclass(kw_only=True)
class Decision(Action):
    """An action that is a move. `pass` and `end_game` have no further fields."""

    entity: Text
    entity_type: Literal["player", "minor", "corporation", "company"]


@dataclass(kw_only=True)
class Bid(Decision):
    price: Number = 0
    minor: Number | None = None
    corporation: Major | None = None
    company: Supporter | None = None


@dataclass(kw_only=True)
class Trade(Decision):
    shares: Annotated[list[CertificateId], Field(min_length=1), FIRST_FAULT]
    percent: Number | None = None
    share_price: Number | None = None


@dataclass(kw_only=True)
class LayTile(Decision):
    hex: HexId
    tile: TileId
    rotation: Number


@dataclass(kw_only=True)
class SpecialBuy(Decision):
    description: Text
    cost: Number | None = None


@dataclass(kw_only=True)
class PlaceToken(Decision):
    city: CityId
    tokener: Text | None = None


@dataclass(kw_only=True)
class DiscardTrain(Decision):
    train: TrainId


@dataclass(kw_only=True)
class Route:
    train: TrainId
    connections: Annotated[list[Leg], FIRST_FAULT]
    revenue: Number | None = None
    subsidy: Number | None = None


@dataclass(kw_only=True)
class RunRoutes(Decision):
    routes: Annotated[list[Route], FIRST_FAULT]


@dataclass(kw_only=True)
class BuyTrain(Decision):
    """Only our own exports write `seller`, where the train's id does not tell it (rule 20.8)."""

    train: TrainId
    price: Number
    variant: Text | None = None
    seller: Number | None = None


@dataclass(kw_only=True)
class Dividend(Decision):
    kind: Literal["variable", "payout", "withhold"]
    amount: Number | None = None


@dataclass(kw_only=True)
class ChooseAbility(Decision):
    """A train that MA has outlasted goes by a name such as "2+1" (rule 20.5)."""

    choice: Annotated[str, Field(pattern=r"^(virtual_token|claim|[0-9](\+[0-9]){0,9})$")]


def _type_of(action: Any) -> str:
    """Every kind of standing order is read alike."""
    name = str(action.get("type")) if isinstance(action, dict) else ""
    return "program_" if name.startswith("program_") else name


AnyAction: TypeAlias = Annotated[
    Annotated[Action, Tag("message")]
    | Annotated[Action, Tag("log")]
    | Annotated[Action, Tag("program_")]
    | Annotated[Undo, Tag("undo")]
    | Annotated[Action, Tag("redo")]
    | Annotated[Decision, Tag("pass")]
    | Annotated[Decision, Tag("end_game")]
    | Annotated[Bid, Tag("bid")]
    | Annotated[Trade, Tag("buy_shares")]
    | Annotated[Trade, Tag("sell_shares")]
    | Annotated[LayTile, Tag("lay_tile")]
    | Annotated[SpecialBuy, Tag("special_buy")]
    | Annotated[PlaceToken, Tag("place_token")]
    | Annotated[DiscardTrain, Tag("discard_train")]
    | Annotated[RunRoutes, Tag("run_routes")]
    | Annotated[BuyTrain, Tag("buy_train")]
    | Annotated[Dividend, Tag("dividend")]
    | Annotated[ChooseAbility, Tag("choose_ability")],
    Discriminator(_type_of, custom_error_type="action_type", custom_error_message="18Mag has no action of this type"),
]
