"""Wires the routes service."""

from mag18.words import Step
from mag18_api.v1 import route_service_pb2 as pb
from mag18_routes.searches import Searches
from mag18_routes.servicer import RouteServicer
from mag18_runtime.games import GameLogs, Hint
from mag18_runtime.runs import PublishedRuns
from mag18_runtime.runtime import Runtime
from mag18_runtime.workers import Workers
from mag18_store.consumer import Change, Consumer
from mag18_store.lane import Command
from mag18_table.table import Table


async def service(runtime: Runtime) -> None:
    logs, searches, published = GameLogs(runtime.store), Searches(Workers()), PublishedRuns(runtime.store)

    async def publish_runs(change: Change[Table]) -> list[Command]:
        game = change.head.state.game
        if game is None or game.state.step is not Step.RUN:
            return published.withdrawal(change.log_id)
        return published.publication(change.log_id, change.head.hash, await searches.suggest_runs(game.state))

    runtime.serve(RouteServicer(logs, searches, published), pb.DESCRIPTOR.services_by_name["RouteService"])
    runtime.spawn(
        Consumer(logs, "routes", publish_runs, wants=lambda hint: Hint.RUN in hint or Hint.OVER in hint).run()
    )
