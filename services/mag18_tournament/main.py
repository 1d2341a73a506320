"""Wires the tournament service."""

from mag18_api.v1 import tournament_service_pb2 as pb
from mag18_runtime.exporting import Exporter
from mag18_runtime.games import GameLogs, Hint
from mag18_runtime.runtime import Runtime
from mag18_store.consumer import Consumer
from mag18_tournament.entrants import Entrants
from mag18_tournament.entry import Entry
from mag18_tournament.exports import Exports
from mag18_tournament.following import Following
from mag18_tournament.lists import Lists
from mag18_tournament.logs import TournamentLogs
from mag18_tournament.servicer import TournamentServicer
from mag18_tournament.tables import Tables
from mag18_tournament.tournaments import Tournaments


async def service(runtime: Runtime) -> None:
    store, directory = runtime.store, runtime.directory
    logs, games = TournamentLogs(store, runtime.signer), GameLogs(store)
    entrants, lists = Entrants(store), Lists(store)
    tournaments, following = Tournaments(logs, entrants, lists, directory), Following(logs, entrants, lists, directory)
    entry, tables = Entry(logs, tournaments, entrants), Tables(logs, tournaments, entrants)
    exports = Exports(logs, games.logs, entrants, following, Exporter(runtime))

    servicer = TournamentServicer(logs, tournaments, entry, following, exports, directory)
    runtime.serve(servicer, pb.DESCRIPTOR.services_by_name["TournamentService"])
    runtime.spawn(Consumer(logs, "tables", tables.ask_for_games).run())
    runtime.spawn(Consumer(games, "results", tables.hear_result, wants=_is_result).run())
    runtime.spawn(tables.keep_time())
    runtime.spawn(Consumer(logs, "watches", following.announce).run())
    runtime.spawn(following.feed.run())
    runtime.spawn(directory.follow_erasures("tournament", tournaments.erase_account))


def _is_result(hint: str) -> bool:
    return Hint.TOURNAMENT in hint and Hint.OVER in hint
