"""How a log's draws were made. The rules check each draw itself, given what its entry reveals."""

from collections.abc import Iterable, Iterator, Set
from enum import StrEnum, auto
from typing import Any, NamedTuple

from mag18_competition import Tournament
from mag18_competition.events import EntrantAdded, EntryClaimed, RoundSeated, TournamentRecord
from mag18_store.chain import Entry
from mag18_table.draws import Chance
from mag18_table.events import GameCreated, GameRecord, GameStarted, SeatEmptied, SeatTaken
from mag18_table.state import Table


class Source(StrEnum):
    DRAWN = auto()
    """From the host's secret and from values that players signed once they had seen its commitment."""
    UNSIGNED = auto()
    """The same, but the host could have made up a value, left one out, or picked its secret to suit them."""
    CHOSEN = auto()
    HOST = auto()
    """With no commitment."""
    TOURNAMENT = auto()
    COPIED = auto()


_SENTENCES = {
    Source.DRAWN: "{} came from a secret that the host had committed to, and from values that the players signed.",
    Source.UNSIGNED: "{} came from a draw that the host could have steered, since not every player signed their part.",
    Source.CHOSEN: "{} came from a seed that was chosen, and not drawn.",
    Source.HOST: "{} came from a seed that the host could have chosen.",
    Source.TOURNAMENT: "{} came from the tournament's draw, which its own log shows.",
    Source.COPIED: "{} came with the game that was copied.",
}

FAIR_PLAY = "That it did not steer a draw by turning away the last player to join, or with that player's help."

_NOBODY = 0
"""In place of a version, for a value that no signature can vouch for."""


class DrawFinding(NamedTuple):
    what: str
    source: Source

    def __str__(self) -> str:
        return _SENTENCES[self.source].format(self.what.capitalize())


def chance_in(entry: Entry[bytes], record: GameRecord | TournamentRecord) -> Chance:
    """What came with a command, as far as its entry reveals it."""
    for event in record.events:
        if isinstance(event, GameCreated):
            return Chance(entry.request_id, commitment=event.commitment)
        if isinstance(event, GameStarted):
            return Chance(entry.request_id, event.secret)
        if isinstance(event, RoundSeated) and event.draw:
            return Chance(entry.request_id, event.draw.secret, event.draw.seed)
    return Chance(entry.request_id)


class Draws:
    """Give `note` every entry in turn."""

    def __init__(self) -> None:
        self._state: Table | Tournament | None = None
        self._givers: dict[int, int] = {}
        """The version that gave the value of each seat or entrant."""
        self._values: dict[int, str] = {}
        self._rounds: dict[int, list[int]] = {}
        """The versions that gave the values of each round's draw. A game has only the round 0."""

    def note(self, entry: Entry[bytes], record: GameRecord | TournamentRecord, after: Table | Tournament) -> None:
        self._state = after
        signed = entry.sender_signature
        giver = entry.version if entry.version == 1 or (signed is not None and signed.seen_version) else _NOBODY
        for event in record.events:
            match event:
                case SeatTaken(seat=number) | EntrantAdded(entrant=number) | EntryClaimed(entrant=number):
                    self._forget(number)
                    if event.draw_value:
                        self._givers[number], self._values[number] = giver, event.draw_value
                    elif event.account_id:
                        self._givers[number] = _NOBODY
                case SeatEmptied():
                    self._forget(event.seat)
                case GameStarted():
                    adds_own = len(set(self._values.values())) < 2
                    self._rounds[0] = [*self._givers.values(), *[giver] * adds_own]
                case RoundSeated(draw=draw) if draw:
                    self._rounds[event.round] = list(self._givers.values()) or [giver]

    def _forget(self, number: int) -> None:
        self._givers.pop(number, None)
        self._values.pop(number, None)

    def made(self, proved: Set[int]) -> list[DrawFinding]:
        """`proved` are the versions that their senders signed."""
        if isinstance(self._state, Table):
            return list(self._of_game(self._state, proved))
        return list(self._of_tournament(self._state, proved)) if self._state else []

    def as_json(self, proved: Set[int]) -> dict[str, Any]:
        return {"draws": [draw._asdict() for draw in self.made(proved)]}

    def _of_game(self, table: Table, proved: Set[int]) -> Iterator[DrawFinding]:
        created, origin = table.created, table.created.origin
        if table.game is None:
            return
        drawn = _source(self._rounds[0], proved) if created.commitment else Source.HOST
        if origin.tournament_id:
            yield DrawFinding("the start prices", Source.TOURNAMENT)
        elif origin.imported or origin.forked_from:
            yield DrawFinding("the start prices", Source.COPIED)
        else:
            yield DrawFinding("the start prices", drawn if created.seed is None else Source.CHOSEN)
        if created.draw_seating:
            yield DrawFinding("the seat order", drawn)

    def _of_tournament(self, state: Tournament, proved: Set[int]) -> Iterator[DrawFinding]:
        if not state.commitment or state.seed_is_chosen:
            yield DrawFinding("the seating and start prices", Source.CHOSEN if state.commitment else Source.HOST)
            return
        for round in state.rounds:
            what = f"the seating and start prices of round {round.number}"
            yield DrawFinding(what, _source(self._rounds[round.number], proved))


def _source(versions: Iterable[int], proved: Set[int]) -> Source:
    return Source.DRAWN if all(version in proved for version in versions) else Source.UNSIGNED
