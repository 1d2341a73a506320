"""Signed, chained logs in Redis, and what follows them. Knows nothing of 18Mag.

`Store`       One Redis server or a cluster. `store.redis` has the commands on keys, `store.key_of` names a key
              in a log's partition, and `store.transact` runs several commands as one.
`model`       Subclass `Model` to say how a kind of log is encoded and folded.
`repository`  `Repository` loads states, and stores what a `Request` decides, once however often it is sent.
`logs`        The same logs as stored bytes (`repository.logs`): ranges, heads, due deadlines, published keys.
`consumer`    `Consumer` follows every log of a kind, saving its result together with the version.
`views`       `ViewFeed` and `LogFeed` wake watchers in any process; `drop_views` starts a rebuild.
`queue`       `WorkQueue` carries work from one service to another.
`metrics`     Each running consumer's and queue's lag, for Prometheus.
`backup`      `backup` and `restore`.
`keys`        `derive_id` and `checked_id`.
`signing`, `chain`, `errors`  Keys, entries, `verify` and the refusals. These import no Redis.

A writer, a consumer that keeps a view, and a watcher of that view:

    games = Repository(store, GameModel(), PrivateKey.from_text(secret))
    request = Request(account_id, request_id, decide, is_repeat, expected_version=7)
    outcome = await games.submit(game_id, request)
    outcome.entries[-1].receipt, outcome.after.state

    async def project(change):
        view = ("SET", store.key_of("view", "game", change.log_id), render(change.head.state))
        return [view, feed.announcement(change.log_id)]

    feed = ViewFeed(store, "games")
    await asyncio.gather(Consumer(games, "projection", project).run(), feed.run())

    async for _ in feed.changes(game_id):
        view = await store.redis.get(store.key_of("view", "game", game_id))

Every failure is a `mag18.refusal.Refused`. Those that are Redis's fault are an `errors.StoreFailure`.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mag18_store.store import Store
else:

    def __getattr__(name: str) -> type:
        """Import Redis only for those who ask for it, which the offline verifier does not."""
        if name != "Store":
            raise AttributeError(name)
        from mag18_store.store import Store

        return Store


__all__ = ["Store"]
