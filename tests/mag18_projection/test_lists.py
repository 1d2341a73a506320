from datetime import timedelta

from mag18_shared import game_search
from mag18_table.commands import SeatPlan
from mag18_table.settings import ExpiryPolicy, LiveClock, TableSettings
from tests.mag18_projection.reading import differences, listed
from tests.support import eventually
from tests.support.services import api_error


async def test_pages_merge_the_partitions_newest_first_without_others_private_games(backend, monkeypatch):
    monkeypatch.setattr(game_search, "MAX_GAMES_SEARCHED", 1)
    ada, bob, created = await backend.new_player(), await backend.new_player(), []
    for number in range(18):
        host, private = (ada, bob)[number % 2], number % 3 == 0
        created.insert(0, ((await host.client.games.create(2, TableSettings(private=private))).game_id, host, private))
    assert await differences(backend.admin) == []
    for size in (1, 5, 50):
        assert await listed(backend.admin, page_size=size) == [game_id for game_id, _, _ in created]
        seen = [game_id for game_id, host, private in created if host is ada or not private]
        assert await listed(ada.client, page_size=size) == seen
        bobs = [game_id for game_id, host, private in created if host is bob and not private]
        assert await listed(ada.client, page_size=size, account_id=bob.account_id) == bobs
        assert await listed(ada.client, page_size=size, account_id=bob.account_id, mine=True) == []


async def test_each_filter_finds_its_games_and_follows_them(start_game, backend):
    referee = await backend.new_player()
    playing = await start_game(referees=[referee.account_id])
    ada, bob, _ = playing.players
    plan = [SeatPlan(bob.account_id), SeatPlan(referee.account_id)]
    inviting = (await bob.client.games.create(2, seats=plan)).game_id
    open_game, cancelled = [(await bob.client.games.create(2)).game_id for _ in range(2)]
    await bob.client.games.cancel(cancelled)
    assert await differences(backend.admin) == []
    for player, filters, expected in [
        (ada, {"mine": True}, [playing.game_id]),
        (ada, {"waiting_for_me": True}, [playing.game_id]),
        (bob, {"waiting_for_me": True}, []),
        (ada, {"open_seats": True}, [open_game]),
        (ada, {"statuses": ["waiting"]}, [open_game, inviting]),
        (ada, {"statuses": ["playing", "cancelled"]}, [cancelled, playing.game_id]),
        (ada, {"account_id": referee.account_id}, []),
        (referee, {"mine": True}, [inviting]),
        (referee, {"waiting_for_me": True}, [inviting]),
        (referee, {"refereed_by_me": True}, [playing.game_id]),
        (referee, {"stalled_for": timedelta(0)}, [playing.game_id]),
        (referee, {"stalled_for": timedelta(hours=1)}, []),
        (referee, {"flagged": True}, []),
    ]:
        assert await listed(player.client, **filters) == expected, filters
    await playing.play()
    assert await differences(backend.admin) == []
    assert [await listed(player.client, waiting_for_me=True) for player in (ada, bob)] == [[], [playing.game_id]]


async def test_a_game_with_a_flagged_clock_is_stalled_at_once(start_game, backend):
    started = await start_game(
        settings=TableSettings(clock=LiveClock(timedelta(seconds=1)), on_expiry=ExpiryPolicy.FLAG)
    )
    assert await eventually(lambda: listed(backend.admin, flagged=True)) == [started.game_id]
    assert await listed(backend.admin, stalled_for=timedelta(days=1)) == [started.game_id]


async def test_a_malformed_filter_is_refused(backend):
    for filters in ({"statuses": ["playing"] * 5}, {"stalled_for": timedelta(seconds=-1)}, {"account_id": "a b"}):
        with api_error("NO_SUCH_ACCOUNT" if "account_id" in filters else "MALFORMED_FIELD"):
            await listed(backend.admin, **filters)
