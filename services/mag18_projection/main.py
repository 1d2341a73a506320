"""Wires the projection service."""

from mag18_api.v1 import view_service_pb2 as pb
from mag18_projection.chat import serve_chat
from mag18_projection.drawing import serve_drawings
from mag18_projection.exports import serve_exports
from mag18_projection.history import History
from mag18_projection.inbox import serve_inbox
from mag18_projection.indexes import Indexes
from mag18_projection.lists import Lists
from mag18_projection.naming import Naming
from mag18_projection.servicer import ViewServicer
from mag18_projection.upkeep import Upkeep
from mag18_projection.views import Views
from mag18_projection.watches import Watches
from mag18_runtime.games import GameLogs
from mag18_runtime.runs import PublishedRuns
from mag18_runtime.runtime import Runtime
from mag18_store.consumer import Consumer

GAMES_AT_ONCE = 16
"""Few, since in a rebuild a game in play waits its turn behind them."""


async def service(runtime: Runtime) -> None:
    store = runtime.store
    logs, indexes, published = GameLogs(store), Indexes(store), PublishedRuns(store)
    naming = Naming(store, runtime.directory)
    consumer = Consumer(logs, "projection", indexes.project, concurrency=GAMES_AT_ONCE)
    views, history = Views(logs, indexes.feed, published, naming), History(logs, naming)
    watches = Watches(logs, views, history, indexes.feed, published.feed)
    lists, upkeep = Lists(logs, indexes, naming), Upkeep(logs, indexes, consumer)

    servicer = ViewServicer(logs, views, history, lists, watches, upkeep)
    runtime.serve(servicer, pb.DESCRIPTOR.services_by_name["ViewService"])
    serve_inbox(runtime, logs, indexes)
    serve_chat(runtime, logs)
    serve_exports(runtime, logs)
    serve_drawings(runtime, logs)
    runtime.spawn(consumer.run())
    runtime.spawn(indexes.feed.run())
    runtime.spawn(published.feed.run())
