"""The typed, asynchronous SDK.

    async with Client("localhost:5018", token) as client:
        me = await client.accounts.who_am_i()

Methods answer with the API's proto messages, and fail with `ApiError` alone. Request ids, deadlines,
retries, paging and the resuming of watches are taken care of.

The other names here are the values that those methods take: a table's settings and seats, a referee's acts, standing
orders, and a tournament's settings. Moves come from `mag18`.

Each namespace (`client.accounts`) is one module, whose methods build a request and hand it to
`mag18_client.connection.Connection`: `call`, `pages`, `watch` or `open_stream`.
"""

from mag18_client.apps import AppTokens
from mag18_client.bots import play_seats
from mag18_client.client import Client
from mag18_client.errors import ApiError
from mag18_competition.roster.report import RosterOptions
from mag18_competition.settings import (
    OverduePolicy,
    PlacePoints,
    TieBreak,
    TournamentFormat,
    TournamentScoring,
    TournamentSettings,
)
from mag18_table.commands import (
    AddTime,
    EndPlay,
    ForfeitSeat,
    MoveForSeat,
    NameReferee,
    PausePlay,
    RemoveReferee,
    ReplacePlayer,
    ResumePlay,
    Rewind,
    SeatPlan,
)
from mag18_table.orders import AlwaysPayAll, AlwaysRunBest, BuyUpTo, PassThisRound, PassWhenForced
from mag18_table.settings import ExpiryPolicy, LiveClock, SlowClock, TableSettings, UndoPolicy

__all__ = [
    "AddTime",
    "AlwaysPayAll",
    "AlwaysRunBest",
    "ApiError",
    "AppTokens",
    "BuyUpTo",
    "Client",
    "EndPlay",
    "ExpiryPolicy",
    "ForfeitSeat",
    "LiveClock",
    "MoveForSeat",
    "NameReferee",
    "OverduePolicy",
    "PassThisRound",
    "PassWhenForced",
    "PausePlay",
    "PlacePoints",
    "RemoveReferee",
    "ReplacePlayer",
    "ResumePlay",
    "Rewind",
    "RosterOptions",
    "SeatPlan",
    "SlowClock",
    "TableSettings",
    "TieBreak",
    "TournamentFormat",
    "TournamentScoring",
    "TournamentSettings",
    "UndoPolicy",
    "play_seats",
]
