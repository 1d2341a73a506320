"""Deadlines through the API, across restarts, replicas and outages."""

from datetime import UTC, timedelta

import pytest

from mag18 import DraftMinor
from mag18_api.v1.table_commands_pb2 import ROLE_CLOCK, ROLE_PLAYER
from mag18_table.events import ClockExpired
from mag18_table.settings import ExpiryPolicy, LiveClock, SlowClock, TableSettings
from tests.mag18_game.tables import begun_two_hours_ago, events, history, outcomes, serving, view_when
from tests.support.games import start_game

HOUR = timedelta(hours=1)
GAME = "old-game"


async def test_the_view_shows_whose_clock_runs_through_a_holiday_and_a_pause(store, redis_url):
    async with serving(redis_url) as backend:
        game = await start_game(backend.new_player, 2, TableSettings(clock=SlowClock(HOUR, holiday_days=3)))
        ada, bob = (player.client for player in game.players)
        view = await ada.views.get(game.game_id)
        assert [seat.clock.running for seat in view.seats] == [True, False]
        deadline = view.seats[0].clock.deadline.ToDatetime()
        assert deadline == view.updated_at.ToDatetime() + HOUR
        await ada.games.take_holiday(game.game_id, 2)
        clock = (await ada.views.get(game.game_id)).seats[0].clock
        assert (clock.deadline.ToDatetime(), clock.holiday_days_left) == (deadline + timedelta(days=2), 1)
        await bob.games.answer(await ada.games.propose_pause(game.game_id), True)
        view = await ada.views.get(game.game_id)
        assert (view.HasField("pause"), [seat.clock.running for seat in view.seats]) == (True, [False, False])


@pytest.mark.parametrize(
    ("policy", "waiting_for", "forfeited", "flagged"),
    [
        (ExpiryPolicy.NEUTRAL_MOVE, 2, False, False),
        (ExpiryPolicy.FORFEIT, 2, True, False),
        (ExpiryPolicy.FLAG, 1, False, True),
    ],
)
async def test_a_deadline_outlives_its_replica_and_fires_once_between_two_others(
    store, redis_url, policy, waiting_for, forfeited, flagged
):
    await begun_two_hours_ago(store, GAME, on_expiry=policy)
    async with serving(redis_url) as backend, serving(redis_url):
        view = await view_when(backend.admin, GAME, lambda view: view.version > 2 and view.waiting_for == [waiting_for])
        assert (view.seats[0].forfeited, view.seats[0].clock.flagged) == (forfeited, flagged)
        entries = await history(backend.admin, GAME)
    assert (entries[2].role, events(entries, ClockExpired)) == (ROLE_CLOCK, [ClockExpired(1, flagged)])


async def test_a_clock_set_through_the_api_runs_out_after_a_restart(store, redis_url):
    settings = TableSettings(clock=LiveClock(timedelta(seconds=1)), on_expiry=ExpiryPolicy.FLAG)
    async with serving(redis_url) as backend:
        game = await start_game(backend.new_player, 2, settings)
    async with serving(redis_url) as backend:
        view = await view_when(backend.admin, game.game_id, lambda view: view.seats[0].clock.flagged)
    assert view.version == game.version + 1


async def test_players_are_not_charged_for_the_time_that_the_backend_was_down(store, redis_url):
    last_beat = await begun_two_hours_ago(store, GAME) + HOUR / 4
    await store.redis.set(store.key("side", store.partition_of(GAME), "heartbeat"), last_beat.timestamp())
    async with serving(redis_url) as backend, serving(redis_url):
        view = await view_when(backend.admin, GAME, lambda view: view.version > 2)
        [credit] = (await history(backend.admin, GAME))[2:]
    outage = credit.command.credit_outage
    since_it_ended = credit.time.ToDatetime() - outage.until.ToDatetime()
    assert (credit.role, outage.since.ToDatetime(UTC)) == (ROLE_CLOCK, last_beat)
    assert view.seats[0].clock.left.ToTimedelta() == HOUR * 3 / 4 - since_it_ended


async def test_of_an_expiry_and_a_move_that_cross_only_one_happens(store, redis_url):
    async with serving(redis_url) as backend:
        ada = await backend.new_player()
        for game_id, expiry_first in (("race", False), ("late", True)):
            await begun_two_hours_ago(store, game_id, ada.account_id)
            seen = await ada.client.views.get(game_id, at_version=2)
            await view_when(ada.client, game_id, lambda view, wait=expiry_first: view.version > 2 or not wait)
            [code] = await outcomes(ada.client.games.play(seen, DraftMinor(3)))
            [entry] = (await history(ada.client, game_id))[2:]
            assert (code, entry.role) in [("STALE_VERSION", ROLE_CLOCK), ("OK", ROLE_PLAYER)][
                : 1 if expiry_first else 2
            ]
