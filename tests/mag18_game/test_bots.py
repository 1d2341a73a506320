"""Bots at a server's tables: what an author's bot can see, and how the built-in ones share the backend."""

import asyncio
import os
from datetime import timedelta
from itertools import pairwise
from statistics import median
from threading import Barrier, Event

import pytest

from mag18 import Bot, ClockReading, EndGame
from mag18_client import (
    AddTime,
    EndPlay,
    LiveClock,
    MoveForSeat,
    Rewind,
    SeatPlan,
    SlowClock,
    TableSettings,
    play_seats,
)
from tests.mag18_game.tables import history, serving, view_when
from tests.support.games import start_game
from tests.support.services import api_error

HOUR, SECOND = timedelta(hours=1), timedelta(seconds=1)


@pytest.fixture
async def backend(store, redis_url):
    async with serving(redis_url) as backend:
        yield backend


class ClockWatcher(Bot):
    """Looks at its clock twice, and proposes to stop."""

    def __init__(self):
        self.seen = {}

    def choose(self, game):
        self.seen["choose"] = self.clock(), self.clock()
        return EndGame()

    def agree_to_end(self, game):
        self.seen["agree"] = self.clock(), self.clock()
        return True


async def watched(started):
    """One bot plays both seats, for two accounts."""
    bot = ClockWatcher()
    await asyncio.gather(*(play_seats(player.client, started.game_id, bot) for player in started.players))
    assert bot.clock() is None
    return bot.seen


@pytest.mark.parametrize(
    ("clock", "increment", "per_decision"),
    [(LiveClock(HOUR, SECOND), SECOND, False), (SlowClock(HOUR), 0 * SECOND, True)],
)
async def test_a_bot_sees_the_clock_of_the_seat_that_is_asked_run_down(backend, clock, increment, per_decision):
    started = await start_game(backend.new_player, 2, TableSettings(clock=clock))
    await backend.admin.games.intervene(started.game_id, AddTime(1, HOUR), "A late start")
    seen = await watched(started)
    for (first, second), full in (seen["choose"], 2 * HOUR), (seen["agree"], HOUR):
        assert first == ClockReading(first.left, increment, per_decision)
        assert full - HOUR / 4 < second.left < first.left < full


async def test_a_bot_has_no_clock_at_a_table_without_one(backend):
    assert await watched(await start_game(backend.new_player, 2)) == {"choose": (None, None), "agree": (None, None)}


async def test_games_do_not_wait_for_each_others_thinking(backend):
    all_thinking = Barrier(min(os.cpu_count() + 4, 32) + 1)  # One more than asyncio's own pool has threads.

    class Waiter(Bot):
        def choose(self, game):
            all_thinking.wait(60)
            return EndGame()

    player = await backend.new_player()
    games, seats = player.client.games, [SeatPlan(player.account_id)] * 2
    game_ids = [(await games.create(2, seats=seats, hotseat=True)).game_id for _ in range(all_thinking.parties)]
    await asyncio.gather(*map(games.start, game_ids))
    finished = await asyncio.gather(*(play_seats(player.client, game_id, Waiter()) for game_id in game_ids))
    assert all(game.is_over for game in finished)


class Sleeper(Bot):
    """Thinks until it is woken."""

    def __init__(self):
        self.thinking, self.woken = Event(), Event()
        self.asked_after = []

    def choose(self, game):
        self.asked_after.append(len(game.history))
        self.thinking.set()
        self.woken.wait(120)
        return EndGame()


async def test_a_bot_that_hangs_is_not_waited_for_once_the_game_is_over(backend):
    started, bot = await start_game(backend.new_player, 2), Sleeper()
    playing = asyncio.create_task(play_seats(started.acting.client, started.game_id, bot))
    assert await asyncio.to_thread(bot.thinking.wait, 60)
    await backend.admin.games.intervene(started.game_id, EndPlay(), "The hall closes")
    assert (await asyncio.wait_for(playing, 60)).is_over
    bot.woken.set()


async def test_a_bot_that_fell_behind_skips_the_positions_that_it_missed(backend):
    player, bot, missed = await backend.new_player(), Sleeper(), 20
    game = await player.client.games.create(2, seats=[SeatPlan(player.account_id)] * 2, hotseat=True)
    await player.client.games.start(game.game_id)
    playing = asyncio.create_task(play_seats(player.client, game.game_id, bot))
    assert await asyncio.to_thread(bot.thinking.wait, 60)
    for _ in range(missed):
        await backend.admin.games.intervene(game.game_id, MoveForSeat(), "Too slow")
    bot.woken.set()
    assert (await playing).is_over
    assert (bot.asked_after[0], bot.asked_after[-1]) == (0, missed)
    assert len(bot.asked_after) < missed  # Its watch may still be bringing the last few.


async def test_a_live_game_is_given_as_the_librarys_without_its_undone_moves(backend):
    started, views = await start_game(backend.new_player), backend.admin.views
    await started.play_until(lambda game: len(game.history) == 20)
    kept, version = started.game, started.version
    await started.play()
    assert await views.game(started.game_id, min_version=started.version) == started.game
    await backend.admin.games.intervene(started.game_id, Rewind(version), "A slip")
    game = await views.game(started.game_id)
    assert (game, game.history) == (kept, kept.history)


async def test_a_game_that_has_not_started_or_is_hidden_has_no_position_to_give(backend):
    host, stranger = await backend.new_player(), await backend.new_player()
    game_id = (await host.client.games.create(2, TableSettings(private=True))).game_id
    with api_error("WRONG_STATUS", "FAILED_PRECONDITION"):
        await host.client.views.game(game_id)
    with api_error("NO_SUCH_GAME"):
        await stranger.client.views.game(game_id)


async def test_a_bots_answer_to_a_person_does_not_queue_behind_the_experts_of_other_games(backend):
    host, person, crowd = await backend.new_player(), await backend.new_player(), []
    for _ in range(20):
        crowd.append((await host.client.games.create(4, seats=[SeatPlan(bot="expert")] * 4)).game_id)
    first, *_ = await asyncio.gather(*map(host.client.games.start, crowd))
    await view_when(host.client, first.game_id, lambda view: view.version > first.version)
    games, seats = person.client.games, [SeatPlan(person.account_id), *[SeatPlan(bot="expert")] * 3]
    game_id = (await games.create(4, seats=seats)).game_id
    await games.start(game_id)
    for _ in range(3):
        view = await view_when(person.client, game_id, lambda view: view.waiting_for == [1])
        played = await games.play(view, view.legal_moves[0].move)
    await backend.admin.views.get(game_id, min_version=played.version + 1)

    async def times(game_id):
        return [entry.time.ToNanoseconds() for entry in (await history(backend.admin, game_id))[2:]]

    own, others = await times(game_id), [time for each in crowd for time in await times(each)]
    overtaken = [sum(asked < time < answered for time in others) for asked, answered in pairwise(own)]
    assert all([(await backend.admin.views.get(each)).waiting_for for each in crowd])  # They competed throughout.
    assert median(overtaken) < len(crowd) / 2
