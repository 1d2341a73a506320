"""Wires the game service."""

from mag18_api.v1 import game_service_pb2 as pb
from mag18_game.automation import Automation
from mag18_game.best_runs import BestRuns
from mag18_game.founding import Founding
from mag18_game.games import Games
from mag18_game.orders import OrderBook
from mag18_game.outages import Outages
from mag18_game.servicer import GameServicer
from mag18_game.settings import GameSettings
from mag18_runtime.games import GameLogs, Hint, TablesWanted
from mag18_runtime.runs import PublishedRuns
from mag18_runtime.runtime import Runtime
from mag18_runtime.workers import Workers
from mag18_store.consumer import Change, Consumer
from mag18_store.lane import Command
from mag18_store.logs import MARKED
from mag18_table.table import Table


async def service(runtime: Runtime) -> None:
    settings, store, workers = GameSettings.load(), runtime.store, Workers()
    logs, published = GameLogs(store, runtime.signer), PublishedRuns(store)
    outages, order_book = Outages(store, settings.outage_seconds), OrderBook(logs.logs)
    games = Games(logs, BestRuns(logs, published, settings.best_run_wait_seconds), outages)
    founding = Founding(runtime, logs, games, workers, settings.games_per_day)
    automation = Automation(logs, games, order_book, outages, workers)

    async def advance(change: Change[Table]) -> list[Command]:
        await automation.advance(change.head.state)
        return []

    servicer = GameServicer(logs, games, founding, order_book, automation)
    runtime.serve(servicer, pb.DESCRIPTOR.services_by_name["GameService"])
    runtime.spawn(published.feed.run())
    runtime.spawn(
        Consumer(logs, "automation", advance, wants=lambda hint: Hint.AUTOMATIC in hint or MARKED in hint).run()
    )
    runtime.spawn(automation.keep_time())
    runtime.spawn(automation.sweep_orders())
    runtime.spawn(TablesWanted(store).run(founding.serve_tournament))
    runtime.spawn(runtime.directory.follow_erasures("standing-orders", order_book.erase))
    runtime.on_stop(automation.stop)
