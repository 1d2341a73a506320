"""Mishaps on real services, played through to the champion and an audit that verifies."""

from contextlib import aclosing
from datetime import timedelta

import pytest

from mag18_api.v1 import inbox_service_pb2 as inbox_pb
from mag18_audit import read_audit_file, verify
from mag18_competition import instructions
from mag18_competition.settings import TournamentFormat
from mag18_table.commands import EndPlay, ForfeitSeat, MoveForSeat, ReplacePlayer, SeatPlan
from mag18_table.settings import TableSettings
from tests.support import eventually
from tests.support.services import api_error
from tests.support.tournaments import roster

WHY = {"reason": "In hospital"}


def is_over(view):
    return view.progress.status.is_over


async def audited(cup):
    """The view, which an audit has come to as well."""
    findings = verify(read_audit_file(await cup.host.export(cup.id, "audit"))).findings[cup.id]
    assert findings.view.standings == (await cup.view()).standings
    return findings.view


async def notices(player):
    return {inbox_pb.NoticeKind.Name(each.kind)[12:].lower(): each for each in await player.client.inbox.notices()}


async def told(player, *kinds):
    async def met():
        return set(found := await notices(player)) == set(kinds) and [found]

    return (await eventually(met))[0]


async def test_one_who_never_moves_forfeits_at_the_deadline(open_cup):
    cup = await open_cup(4, rounds=1, round_time=timedelta(seconds=4), start=True)
    await cup.game(1, 1)
    await cup.until(is_over)
    seats = (view := await audited(cup)).rounds[0].tables[0].seats
    assert [(seat.points, seat.stalled) for seat in seats] == [(0, True), *[(4, False)] * 3]
    assert not any(row.wins for row in view.standings)


async def test_a_bot_in_a_players_seat_earns_them_nothing(open_cup):
    cup = await open_cup(2, rounds=1, start=True)
    await cup.intervene(1, 1, ReplacePlayer(2, SeatPlan(bot="greedy")))
    await cup.end(1, 1)
    assert [seat.points for seat in (await audited(cup)).rounds[0].tables[0].seats] == [6, 0]


async def test_typed_scores_end_a_game_only_when_asked_and_keep_a_resignation(open_cup):
    cup = await open_cup(3, rounds=1, start=True)
    await cup.intervene(1, 1, MoveForSeat())
    await cup.players[(await cup.table(1, 1)).seats[0].entrant].client.games.resign(f"{cup.id}-1-1")
    with api_error("GAME_IS_IN_PLAY"):
        await cup.host.enter_scores(cup.id, 1, 1, [3, 2, 1], **WHY)
    await cup.host.enter_scores(cup.id, 1, 1, [3, 2, 1], end_game=True, **WHY)
    await cup.until(lambda view: view.rounds[0].tables[0].game_hash)
    assert [seat.points for seat in (await audited(cup)).rounds[0].tables[0].seats] == [0, 6, 3]


@pytest.mark.parametrize(("restored", "points"), [((), [0, 6, 3]), ((1,), [6, 3, 0])])
async def test_typed_scores_give_nothing_to_a_seat_that_a_bot_holds_unless_it_is_restored(open_cup, restored, points):
    cup = await open_cup(3, rounds=1, start=True)
    await cup.intervene(1, 1, ReplacePlayer(1, SeatPlan(bot="greedy")))
    await cup.host.enter_scores(cup.id, 1, 1, [3, 2, 1], restored_seats=restored, end_game=True, **WHY)
    await cup.until(lambda view: view.rounds[0].tables[0].game_hash)
    assert [seat.points for seat in (await audited(cup)).rounds[0].tables[0].seats] == points


async def test_a_final_seated_from_an_overturned_result_is_seated_again(open_cup):
    cup = await open_cup(4, table_size=2, rounds=1, final=True, start=True)
    overturned, rightful = (seat.entrant for seat in (await cup.table(1, 1)).seats)
    for table in (1, 2):
        await cup.intervene(1, table, ForfeitSeat(2))
    await cup.game(2, 1)
    result = await cup.host.enter_scores(cup.id, 1, 1, [1, 2], restored_seats=[2], **WHY)
    assert f"Entrant No{rightful} in place of Entrant No{overturned}" in result.lines[-1]
    assert "who qualified" in (await told(cup.organiser, "attention"))["attention"].text
    await cup.host.reseat(cup.id, 2, **WHY)
    await cup.game(2, 1, lambda game: game.version == 3)
    seats = [seat.entrant for seat in (await cup.table(2, 1)).seats]
    await cup.intervene(2, "1-2", ForfeitSeat(2 - seats.index(rightful)))
    await cup.until(is_over)
    assert (await audited(cup)).standings[0].entrant == rightful


async def test_an_unclaimed_entry_takes_its_seat_and_its_access_to_the_next_account(open_cup, backend):
    cup, right = await open_cup(2, game=TableSettings(private=True), start=True), await backend.new_player()
    game_id, wrong = (await cup.game(1, 1)).game_id, cup.players[1].client
    code = await cup.host.unclaim(cup.id, 1, **WHY)
    await right.client.tournaments.claim(cup.id, code.code)
    await cup.game(1, 1, lambda game: right.account_id in [seat.holder.account_id for seat in game.seats])
    with api_error("NO_SUCH_TOURNAMENT"):
        await wrong.tournaments.get(cup.id)
    with api_error("NO_SUCH_GAME"):
        await wrong.views.get(game_id)
    await cup.end(1, 1)
    assert [row.points for row in (await audited(cup)).standings] == [3, 3]


async def test_a_stranger_sees_a_private_event_only_from_approval_until_removal(open_cup, backend):
    cup = await open_cup(1, open_registration=True, game=TableSettings(private=True))
    stranger = (await backend.new_player()).client.tournaments

    async def is_shut_out():
        for call in (stranger.get(cup.id), stranger.export(cup.id, "audit"), anext(stranger.history(cup.id))):
            with api_error("NO_SUCH_TOURNAMENT"):
                await call
        return [each async for each in stranger.list(mine=True)] == []

    await stranger.register(cup.id, "Entrant No1")
    assert await is_shut_out()
    await told(cup.organiser, "attention")
    with api_error("ENTRANT_NAME_TAKEN"):
        await cup.host.approve(cup.id, 2)
    await cup.host.edit(cup.id, 2, name="Zoe", rating=7, **WHY)
    await cup.host.approve(cup.id, 2)
    assert [(each.name, each.rating) for each in (await stranger.get(cup.id)).entrants][1] == ("Zoe", 7)
    await cup.host.erase(cup.id, 2)
    assert await is_shut_out()


async def test_reasons_are_for_those_who_take_part(open_cup, backend):
    cup, stranger = await open_cup(3, start=True), (await backend.new_player()).client
    await cup.of(1).withdraw(cup.id, **WHY)
    game = await cup.game(1, 1, lambda game: game.version > 2)
    public = [
        *[entry async for entry in stranger.tournaments.history(cup.id)],
        *[entry async for entry in stranger.views.history(game.game_id)],
        await stranger.tournaments.get(cup.id),
    ]
    assert "Entrant No1 withdraws." in str(public)
    assert "hospital" not in str(public)
    assert "hospital" in str([entry async for entry in cup.of(2).history(cup.id)])


async def test_a_game_that_is_refused_is_told_to_the_organiser_who_tries_again(open_cup, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(instructions, "_plan", lambda account_id, _: SeatPlan(account_id, time_zone="localtime"))
        cup = await open_cup(2, rounds=1, start=True)
        view = await cup.until(lambda view: view.progress.refused_tables)
    assert [each.code for each in view.rounds[0].tables[0].refusals] == ["UNKNOWN_TIME_ZONE"]
    assert "refused" in (await told(cup.organiser, "attention"))["attention"].text
    await cup.host.retry(cup.id, 1, 1, **WHY)
    await cup.intervene(1, "1-2", EndPlay())
    await cup.until(is_over)
    await audited(cup)


async def test_the_inbox_follows_check_in_seating_deadlines_and_announcements(open_cup, backend):
    hour = timedelta(hours=1)
    cup = await open_cup(2, rounds=1, check_in_time=hour, round_time=hour)
    async with aclosing(cup.players[1].client.inbox.watch()) as changes:
        await anext(changes)
        await cup.host.advance(cup.id)
        (notice,) = (await anext(changes)).notices
        assert (notice.kind, notice.tournament_id) == (inbox_pb.NOTICE_KIND_CHECK_IN, cup.id)
        await cup.of(1).check_in(cup.id)
        assert (await anext(changes)).cleared_notice_ids == [notice.notice_id]
    await cup.of(2).check_in(cup.id)
    await cup.host.advance(cup.id)
    await cup.host.announce(cup.id, "Lunch is at one")
    found = await told(cup.players[1], "seating", "deadline", "announcement")
    assert (found["seating"].tables, found["announcement"].text) == ([1], "Lunch is at one")
    assert found["deadline"].deadline == (await cup.host.get(cup.id)).progress.round_deadline

    store = backend.runtime.store
    for key in await store.scan("view:*tournament.lists.rows"):
        await store.redis.delete(key)
    assert await notices(cup.players[1]) == {}
    assert [each async for each in backend.admin.views.rebuild()]
    assert await notices(cup.players[1]) == found
    await cup.end(1, 1)
    await told(cup.players[1], "announcement")


async def test_the_next_season_has_the_same_people_with_new_codes(open_cup):
    cup = await open_cup(6, format=TournamentFormat.LEAGUE, table_size=2, cardboard=True, start=True)
    with api_error("TOURNAMENT_NOT_FINISHED"):
        await cup.host.next_season(cup.id, "Spring")
    for table in (await cup.view()).rounds[0].tables:
        await cup.host.enter_scores(cup.id, 1, table.table, [seat.entrant for seat in table.seats], **WHY)
    old, created = await audited(cup), await cup.host.next_season(cup.id, "Spring")
    for _ in ("as it was", "with other referees"):
        with api_error("NEXT_SEASON_EXISTS", tournament_id=created.result.tournament_id):
            await cup.host.next_season(cup.id, "Spring")
        await cup.host.set_referees(cup.id, [cup.players[2].account_id], **WHY)
    await cup.players[1].client.tournaments.claim(created.result.tournament_id, created.codes[0].code)
    assert (await cup.host.next_season(cup.id, "Summer")).result.tournament_id != created.result.tournament_id
    await cup.host.advance(created.result.tournament_id)
    new, names = await cup.host.get(created.result.tournament_id), [old.name(row.entrant) for row in old.standings]
    assert (new.settings.title, new.previous_season, len(created.codes)) == ("Spring", cup.id, 6)
    top = {new.entrants[row.entrant - 1].name for row in new.standings if row.group == 1}
    assert top == {names[0], names[1], names[3]}


async def test_a_field_too_large_for_the_event_loop_is_seated_and_refused_as_any_other(open_cup):
    cup = await open_cup(1, cardboard=True)
    await cup.host.enter(cup.id, roster(63).replace(b"Entrant", b"Player"))
    await cup.host.advance(cup.id)
    with api_error("ROUND_UNFINISHED", tables=16):
        await cup.host.advance(cup.id)
    assert len((await cup.host.export(cup.id, "tables")).splitlines()) == 65
