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
from mag18_store.views import LogFeed

GAMES_AT_ONCE = 16
"""Few, since in a rebuild every call waits while they are folded."""
BEAT_SECONDS = 0.1
"""How far lists and inboxes may lag, so that many moves share each round trip."""


async def service(runtime: Runtime) -> None:
    store = runtime.store
    logs, indexes, published = GameLogs(store), Indexes(store), PublishedRuns(store)
    naming, log_feed = Naming(store, runtime.directory), LogFeed(logs.logs)
    consumer = Consumer(logs, "projection", indexes.project, concurrency=GAMES_AT_ONCE, beat_s=BEAT_SECONDS)
    views, history = Views(logs, log_feed, published, naming), History(logs, naming)
    watches = Watches(logs, views, history, log_feed, published.feed)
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
    runtime.spawn(log_feed.run())
    runtime.spawn(watches.keep_sweeping())
