"""Every way in which a move can be illegal."""

from mag18.refusal import Kind, Refusal, refusal
from mag18.words import Colour, Holder, Major, Option, Phase, Step, Supporter


@refusal(Kind.INVALID_ARGUMENT, rule="4.1")
class WrongPlayerCount(Refusal):
    """18Mag is for 2 to 6 players, not {players}."""

    players: int


@refusal(Kind.INVALID_ARGUMENT, rule="17")
class OptionNotForPlayerCount(Refusal):
    """The variant {option} cannot be played by {players} players."""

    option: Option
    players: int


@refusal(Kind.INVALID_ARGUMENT, rule="17")
class OptionsConflict(Refusal):
    """The variants {option} and {other} cannot be combined."""

    option: Option
    other: Option


@refusal(Kind.INVALID_ARGUMENT)
class UnknownRulesVersion(Refusal):
    """The game follows version {number} of the rules, and the latest that this program knows is {latest}."""

    number: int
    latest: int


@refusal(rule="15.1")
class GameIsOver(Refusal):
    """The game is over."""


@refusal(rule="6.2")
class WrongStep(Refusal):
    """That move belongs to the {needs} step, but the game is waiting in the {step} step."""

    step: Step
    needs: Step


@refusal(rule="6.2")
class PassNotAllowed(Refusal):
    """The {step} step cannot be passed."""

    step: Step


@refusal(rule="1.2")
class NotEnoughCash(Refusal):
    """That needs {needs} Ft, and there is only {has} Ft."""

    needs: int
    has: int


@refusal(rule="2")
class NotInGame(Refusal):
    """This game has no {what}."""

    what: str


@refusal(rule="4.1")
class AlreadyDrafted(Refusal):
    """The draft has no {what} left."""

    what: str


@refusal(rule="4.1")
class DraftQuotaFilled(Refusal):
    """You have filled your quota of {items}, which is {quota}."""

    items: str
    quota: int


@refusal(rule="5.3")
class SharesNotHeld(Refusal):
    """You cannot sell {shares} shares of {major} while holding {holds}."""

    major: Major
    shares: int
    holds: int


@refusal(rule="5.3")
class AlreadySoldThisTurn(Refusal):
    """You have already sold {major} in this turn."""

    major: Major


@refusal(rule="5.3")
class NoNewDirector(Refusal):
    """The director of {major} must keep two shares until another player holds two."""

    major: Major


@refusal(rule="5.4")
class NoShareInPool(Refusal):
    """The pool has no single share of {major}."""

    major: Major


@refusal(rule="17.4")
class DirectorCertificateNotForSale(Refusal):
    """The director's certificate of {major} can be bought only while it is alone in the pool."""

    major: Major


@refusal(rule="5.4")
class SoldThisRound(Refusal):
    """You sold {major} in this stock round, so you cannot buy it again until the next."""

    major: Major


@refusal(rule="5.4")
class OverHoldingLimit(Refusal):
    """Nobody may hold more than {limit_percent}% of {major}."""

    major: Major
    limit_percent: int


@refusal(rule="5.4")
class AtCertificateLimit(Refusal):
    """You hold {certificates} certificates, and the limit is {limit}."""

    certificates: int
    limit: int


@refusal(rule="5.8")
class MustSell(Refusal):
    """You hold {certificates} certificates and must sell down to {limit} before you may pass."""

    certificates: int
    limit: int


@refusal(rule="7.1")
class NoLayLeft(Refusal):
    """A minor may lay only two tiles in a turn."""


@refusal(rule="7.1")
class SecondUpgrade(Refusal):
    """Only one of a turn's tiles may be an upgrade."""


@refusal(rule="21")
class SecondTileNotYellow(Refusal):
    """In this game a turn's second tile must be yellow."""


@refusal(rule="7.3")
class HexTakesNoTile(Refusal):
    """No tile can be laid on {hex}, which is {colour}."""

    hex: str
    colour: Colour


@refusal(rule="7.3")
class TileNotInPhase(Refusal):
    """Tile {tile} is {colour}, which the {phase} phase does not allow."""

    tile: str
    colour: Colour
    phase: Phase


@refusal(rule="7.3")
class WrongTileColour(Refusal):
    """The next tile on {hex} must be {needs}, and tile {tile} is {colour}."""

    hex: str
    tile: str
    colour: Colour
    needs: Colour


@refusal(rule="7.3")
class WrongTileFamily(Refusal):
    """Tile {tile} does not belong on {hex}."""

    hex: str
    tile: str


@refusal(rule="7.4")
class WrongRotation(Refusal):
    """Tile {tile} cannot have rotation {rotation}; it may have {allowed}."""

    tile: str
    rotation: int
    allowed: tuple[int, ...]


@refusal(rule="7.4")
class TrackNotKept(Refusal):
    """That would remove track that is already on {hex}."""

    hex: str


@refusal(rule="7.4")
class TrackLeadsNowhere(Refusal):
    """Track on side {side} of {hex} would lead off the map or into a blank side of a red or gray hex."""

    hex: str
    side: int


@refusal(rule="7.5")
class TrackIntoBarrier(Refusal):
    """Track on side {side} of {hex} would lead into a barrier."""

    hex: str
    side: int


@refusal(rule="7.6")
class TrackAcrossLake(Refusal):
    """Track on {hex} may not cross Lake Balaton."""

    hex: str


@refusal(rule="7.4")
class TileNotConnected(Refusal):
    """The minor reaches no side of {hex} on which that tile has track."""

    hex: str


@refusal(rule="7.9")
class TileUsedUp(Refusal):
    """Every piece that shows tile {tile} is on the map."""

    tile: str


@refusal(rule="7.8")
class NoTerrainToken(Refusal):
    """The minor has no terrain token left."""


@refusal(rule="7.8")
class TerrainTokenActive(Refusal):
    """A terrain token is active already."""


@refusal(rule="8.1")
class NoSuchCity(Refusal):
    """There is no city {city} on {hex}."""

    hex: str
    city: int


@refusal(rule="8.1")
class CityFull(Refusal):
    """City {city} on {hex} has no empty slot."""

    hex: str
    city: int


@refusal(rule="8.1")
class SecondStationOnHex(Refusal):
    """There is a station of {company} on {hex} already."""

    company: Holder
    hex: str


@refusal(rule="8.2")
class CityNotReached(Refusal):
    """The minor cannot trace a line to city {city} on {hex}."""

    hex: str
    city: int


@refusal(rule="2.3")
class TrainNotOwned(Refusal):
    """Minor {minor} has no {train}-train for that."""

    minor: int
    train: int


@refusal(rule="12.3")
class OwnTrain(Refusal):
    """A minor cannot buy a train from itself."""


@refusal(rule="12.3")
class PriceTooLow(Refusal):
    """Another minor's train costs at least {minimum} Ft."""

    minimum: int


@refusal(rule="10.2")
class NoTrackBetween(Refusal):
    """No track leads on from {hex} to {next_hex}."""

    hex: str
    next_hex: str


@refusal(rule="10.2")
class RouteEndsAtNoStop(Refusal):
    """A route runs from stop to stop, and this one ends on plain track in {hex}."""

    hex: str


@refusal(rule="10.2")
class TooFewStops(Refusal):
    """A route must visit at least two stops that are not mines."""


@refusal(rule="10.2")
class NoOwnStation(Refusal):
    """A route must visit a city that holds one of the minor's stations."""


@refusal(rule="10.2")
class StopVisitedTwice(Refusal):
    """The route visits the same stop on {hex} twice."""

    hex: str


@refusal(rule="10.2")
class ThroughBlockedCity(Refusal):
    """The city on {hex} is blocked, so a route may only end there."""

    hex: str


@refusal(rule="10.2")
class ThroughOffboard(Refusal):
    """{hex} is an off-board, so a route may only end there."""

    hex: str


@refusal(rule="10.2")
class TooManyStops(Refusal):
    """The {train}-train cannot visit {stops} stops, {cities} of them cities or off-boards."""

    train: int
    stops: int
    cities: int


@refusal(rule="10.3")
class TrackUsedTwice(Refusal):
    """The run crosses the side between {hex} and {next_hex} twice."""

    hex: str
    next_hex: str


@refusal(rule="10.8")
class MineNotAllowed(Refusal):
    """A run may visit one mine with the SNW rail car, and none without it."""


@refusal(rule="10.9")
class RailCarUnused(Refusal):
    """The run must use the {car} rail car, since it was bought."""

    car: Major


@refusal(rule="10.5")
class RailCarAlreadyBought(Refusal):
    """The minor has already bought the {car} rail car in this turn."""

    car: Major


@refusal(rule="10.10")
class NoRunUsesCars(Refusal):
    """No legal run could use every one of these rail cars: {cars}."""

    cars: tuple[Major, ...]


@refusal(rule="13.1")
class DividendNotInTens(Refusal):
    """A dividend is a multiple of 10 Ft from 0 upwards, and {total} is not."""

    total: int


@refusal(rule="17.1")
class PartialDividend(Refusal):
    """With standard dividends a major pays all its {cash} Ft or nothing."""

    cash: int


@refusal(rule="17.5")
class SupporterNotHeld(Refusal):
    """You do not hold the supporter {supporter}."""

    supporter: Supporter


@refusal(rule="17.5")
class SupporterAlreadyUsed(Refusal):
    """{supporter} has already been used in this operating round."""

    supporter: Supporter


@refusal(rule="17.5")
class SupporterOnlyForMinors(Refusal):
    """A supporter can be used only in a minor's turn."""


@refusal(rule="17.5")
class SupporterCannotDoThat(Refusal):
    """{supporter} cannot do that. It gives: {effect}."""

    supporter: Supporter
    effect: str
