import pytest

from mag18_api.v1.streams_pb2 import TournamentRow
from mag18_client import NameReferee, PausePlay
from mag18_shared.tournament_lists import TournamentLists
from mag18_shared.tournaments import TournamentReader
from tests.mag18_projection.rated import RATED, beat, settled
from tests.mag18_projection.reading import collected, differences
from tests.support.services import api_error, hosted
from tests.support.tournaments import open_cup

WHY = {"reason": "A test"}


@pytest.fixture
async def backend(redis_url, store):
    async with hosted(redis_url, "game", "projection", "tournament") as backend:
        yield backend


async def test_ratings_follow_a_tournaments_corrections(backend):
    cup = await open_cup(backend.new_player, 2, start=True, table_size=2, rounds=1, game=RATED)
    view = await cup.game(1, 1, lambda view: view.legal_moves)
    by_id = {player.account_id: player for player in cup.players.values()}
    seated = [by_id[seat.holder.account_id] for seat in view.seats]
    await seated[view.position.to_act - 1].client.games.play(view, view.legal_moves[0].move)
    await seated[1].client.games.resign(view.game_id)
    await cup.until(lambda view: view.rounds[0].tables[0].game_hash)

    async def places():
        profiles, *_ = await settled(backend.admin, *seated)
        assert all(each.games == each.rated_games for each in profiles)
        return [game.place for each in profiles for game in each.rating_history]

    assert await places() == [1, 2]
    await cup.host.enter_scores(cup.id, 1, 1, [100, 900], restored_seats=[2], **WHY)
    assert await places() == [2, 1]
    corrected = await settled(backend.admin, *seated)
    await collected(backend.admin.views.rebuild())
    assert await settled(backend.admin, *seated) == corrected
    await cup.host.withdraw_scores(cup.id, 1, 1, **WHY)
    assert await places() == [1, 2]
    await cup.host.void(cup.id, 1, 1, **WHY)
    assert await places() == []
    await cup.host.void(cup.id, 1, 1, replay=True, **WHY)
    assert await places() == []


async def test_a_tournament_seeds_by_the_ratings_that_its_log_records(backend, store):
    cup = await open_cup(backend.new_player, 4, unclaimed=[1], table_size=2, seed_by_ratings=True)
    await cup.host.edit(cup.id, 1, rating=3000, **WHY)
    await beat(cup.players[3], cup.players[4])
    await beat(cup.players[4], cup.players[2])
    profiles, *_ = await settled(backend.admin, *(cup.players[number] for number in (2, 3, 4)))
    ratings = [None, *(profile.rating.conservative for profile in profiles)]
    assert ratings[2] > ratings[3] > ratings[1]

    await cup.host.advance(cup.id)
    await beat(cup.players[2], cup.players[3])
    await settled(backend.admin)
    view = await cup.view()
    assert [entrant.rating for entrant in view.entrants] == ratings
    assert [{seat.entrant for seat in table.seats} for table in view.rounds[0].tables] == [{3, 1}, {4, 2}]
    events = [event for entry in await TournamentReader(store).entries(cup.id) for event in entry.record.events]
    (recorded,) = (event.ratings for event in events if type(event).__name__ == "RatingsRecorded")
    assert [(each.entrant, each.rating) for each in recorded] == list(enumerate(ratings, 1))[1:]


async def test_a_check_covers_the_rows_of_tournaments(backend, store):
    cup, lists = await open_cup(backend.new_player, 2, table_size=2), TournamentLists(store)
    assert await differences(backend.admin) == []
    _, rows, index = lists.generation(store.partition_of(cup.id))
    await store.redis.zadd(index, {f"member:stranger 0 {cup.id}": 0})
    assert await differences(backend.admin) == [(cup.id, "The index is wrong about it under: member:stranger.")]
    await store.redis.hset(rows, cup.id, TournamentRow(summary={"tournament_id": cup.id}).SerializeToString())
    assert await differences(backend.admin) == [(cup.id, "Its summary differs from its log in: summary.")]
    await collected(backend.admin.views.rebuild())
    assert await differences(backend.admin) == []


async def test_nobody_both_plays_in_a_rated_tournament_and_rules_on_it(backend):
    cup = await open_cup(backend.new_player, 2, table_size=2, rounds=2, game=RATED, open_registration=True)
    player, referee = cup.players[1], await backend.new_player()
    await cup.host.set_referees(cup.id, [referee.account_id], **WHY)
    (entry,) = (await cup.host.add(cup.id, "Late")).codes
    for official in (cup.host, referee.client.tournaments):
        with api_error("REFEREE_IS_PLAYING"):
            await official.register(cup.id)
        with api_error("REFEREE_IS_PLAYING"):
            await official.claim(cup.id, entry.code)

    await backend.admin.tournaments.claim(cup.id, entry.code)
    with api_error("REFEREE_IS_PLAYING"):
        await backend.admin.tournaments.disqualify(cup.id, 1, **WHY)
    with api_error("REFEREE_IS_PLAYING"):
        await backend.admin.tournaments.change_settings(cup.id, {"game.rated": False}, **WHY)
    await backend.admin.tournaments.withdraw(cup.id, **WHY)

    await cup.host.advance(cup.id)
    await cup.host.change_settings(cup.id, {"game.rated": False}, **WHY)
    await cup.host.unclaim(cup.id, 1, **WHY)
    with api_error("REFEREE_IS_PLAYING"):
        await cup.host.set_referees(cup.id, [player.account_id], **WHY)


async def test_a_tournament_in_which_its_organiser_plays_cannot_be_made_rated(backend):
    cup = await open_cup(backend.new_player, 2, table_size=2, open_registration=True)
    await cup.host.register(cup.id)
    with api_error("REFEREE_IS_PLAYING"):
        await cup.host.change_settings(cup.id, {"game.rated": True}, **WHY)


async def test_an_entrant_of_a_rated_tournament_rules_at_no_other_table(backend):
    cup = await open_cup(backend.new_player, 4, unclaimed=[4], table_size=2, rounds=1, game=RATED)
    await backend.admin.tournaments.claim(cup.id, cup.codes[4])
    await cup.host.advance(cup.id)
    admins, other = sorted((await cup.view()).rounds[0].tables, key=lambda table: 4 not in entrants_at(table))
    game_id = (await cup.game(1, other.table, lambda view: view.legal_moves)).game_id
    with api_error("REFEREE_IS_PLAYING"):
        await backend.admin.games.intervene(game_id, PausePlay(), "A rival leads")

    rival, neutral = cup.players[min(entrants_at(admins))], await backend.new_player(scopes=["play", "admin"])
    with api_error("NOT_REFEREE"):
        await rival.client.games.intervene(game_id, PausePlay(), "A rival leads")
    await neutral.client.games.intervene(game_id, NameReferee(rival.account_id), "At hand")
    with api_error("REFEREE_IS_PLAYING"):
        await rival.client.games.intervene(game_id, PausePlay(), "A rival leads")


def entrants_at(table):
    return [seat.entrant for seat in table.seats]
