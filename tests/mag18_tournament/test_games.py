"""A tournament and its games, which meet only in Redis."""

from dataclasses import replace
from datetime import timedelta

from mag18.words import Option
from mag18_api.convert import from_proto
from mag18_audit import read_audit_file, verify
from mag18_competition.instructions import REASON, creation
from mag18_competition.state import RoundTableStatus, TournamentStatus
from mag18_shared.games import GameReader
from mag18_shared.tables_wanted import TablesWanted
from mag18_shared.tournaments import TournamentReader
from mag18_store.reactor import Reactor
from mag18_table.commands import AddTime, EndPlay, Intervene, MoveForSeat, PausePlay, ResumePlay, Rewind, StartGame
from mag18_table.settings import SlowClock, TableSettings, UndoPolicy
from tests.support import eventually
from tests.support.services import api_error, hosted


def holders(game):
    return [seat.holder.account_id for seat in game.seats]


def referees(game):
    return {referee.account_id for referee in game.referees}


async def done_for(store, *game_ids):
    """Wait until the game service has done all that was asked for these games."""
    for queue in map(TablesWanted(store).key, game_ids):

        async def is_empty(queue=queue):
            return not await store.redis.xlen(queue)

        await eventually(is_empty)


async def test_a_table_begins_once_all_have_claimed_with_the_settings_and_time_zones(open_cup, backend):
    settings = TableSettings((Option.STANDARD_DIVS,), UndoPolicy.OFF, SlowClock(timedelta(days=1), 22, 8))
    cup = await open_cup(3, unclaimed={2}, start=True, game=settings)
    assert ((table := await cup.table(1, 1)).status, table.game_id) == (RoundTableStatus.WAITING, "")
    await cup.claim(2)
    game = await cup.game(1, 1)
    assert holders(game) == [cup.players[seat.entrant].account_id for seat in table.seats]
    assert (from_proto(game.settings, TableSettings), game.origin.tournament_id) == (settings, cup.id)
    stored = (await GameReader(backend.runtime.store).load(game.game_id)).state
    assert {chair.time_zone for chair in stored.chairs} == {"Asia/Tokyo"}


async def test_the_last_result_of_a_round_seats_the_next_and_that_of_the_last_round_finishes(open_cup):
    cup = await open_cup(4, table_size=2, rounds=2, start=True)
    await cup.end(1, 1)
    assert (await cup.view()).progress.round == 1
    for round, table in ((1, 2), (2, 1), (2, 2)):
        await cup.end(round, table)
    assert (await cup.view()).progress.status is TournamentStatus.FINISHED


async def test_a_reopened_game_gives_a_new_result_and_the_export_bears_out_both(open_cup):
    cup = await open_cup(2, rounds=1, start=True)
    for _ in range(8):
        await cup.intervene(1, 1, MoveForSeat())
    await cup.end(1, 1)
    assert all(seat.score for seat in (await cup.table(1, 1)).seats)
    await cup.intervene(1, 1, Rewind(0))
    await cup.until(lambda view: view.progress.status is TournamentStatus.UNDER_WAY)
    reopened = verify(read_audit_file(await cup.of(1).export(cup.id, "audit"))).findings[cup.id]
    assert "table 1, is reopened, and has no result" in reopened.interventions[0].text
    await cup.end(1, 1)
    assert [seat.score for seat in (await cup.table(1, 1)).seats] == [0, 0]
    ended = verify(read_audit_file(await cup.of(1).export(cup.id, "audit"))).findings[cup.id]
    assert (ended.view, ended.moved_on) == (await cup.view(), [])


async def test_a_substitute_takes_the_seat_and_a_withdrawal_forfeits_it(open_cup, backend):
    cup, late = await open_cup(3, rounds=1, start=True), await backend.new_player()
    await late.client.tournaments.claim(cup.id, (await cup.host.add(cup.id, "Late", reason="Reserve")).codes[0].code)
    first, _, third = (seat.entrant for seat in (await cup.table(1, 1)).seats)
    await cup.host.substitute(cup.id, first, 4, reason="Ill")
    await late.client.tournaments.withdraw(cup.id, reason="Ill too")
    await cup.game(1, 1, lambda game: holders(game)[0] == late.account_id and game.seats[0].forfeited)
    await cup.players[third].client.games.resign(f"{cup.id}-1-1")
    view = await cup.until(lambda view: view.progress.status.is_over)
    assert [(seat.forfeited, seat.points) for seat in view.rounds[0].tables[0].seats] == [
        (True, 0),
        (False, 6),
        (True, 0),
    ]


async def test_an_audit_tells_each_effect_of_an_intervention_in_a_sentence_of_its_own(open_cup):
    cup = await open_cup(3, rounds=1, start=True)
    await cup.host.withdraw(cup.id, 2, reason="Ill")
    (remark,) = verify(read_audit_file(await cup.of(1).export(cup.id, "audit"))).findings[cup.id].interventions
    assert remark.text.endswith("Entrant No2 withdraws: Ill. Round 1, table 1, is forfeited by Entrant No2: Ill.")


async def test_referees_have_their_powers_in_its_games_and_only_while_they_are_named(open_cup, backend):
    old, new = await backend.new_player(), await backend.new_player()
    cup, other = await open_cup(2, referees=[old.account_id], start=True), await open_cup(2, start=True)
    game_id, other_id = (await cup.game(1, 1)).game_id, (await other.game(1, 1)).game_id
    await old.client.games.intervene(game_id, PausePlay(), "Lunch")
    await cup.host.set_referees(cup.id, [new.account_id], reason="Next shift")
    await cup.game(1, 1, lambda game: referees(game) == {cup.organiser.account_id, new.account_id})
    for referee, elsewhere in ((old, game_id), (new, other_id), (cup.organiser, other_id)):
        with api_error("NOT_REFEREE"):
            await referee.client.games.intervene(elsewhere, EndPlay(), "Why not")


async def test_a_round_and_a_check_in_run_out_of_time_by_themselves(open_cup):
    second = timedelta(seconds=1)
    timed, lonely = await open_cup(2, rounds=1, round_time=second), await open_cup(2, check_in_time=second)
    for cup in (timed, lonely):
        await cup.host.advance(cup.id)
    view = await timed.until(lambda view: view.progress.status.is_over)
    assert view.rounds[0].tables[0].game_hash == (await timed.game(1, 1, lambda game: game.version == 3)).receipt.hash
    await lonely.until(lambda view: not view.progress.check_in_closes_at)
    assert "TOO_FEW_ENTRANTS" in [entry async for entry in lonely.host.history(lonely.id)][-1].lines[0]


async def test_each_act_is_made_once_and_in_order_however_the_jobs_come(open_cup, backend):
    cup, store = await open_cup(2, start=True), backend.runtime.store
    game = (await TournamentReader(store).load(cup.id)).state.tournament.table(1, 1).game
    acts = (ResumePlay(), PausePlay(), AddTime(9, timedelta(hours=1)), MoveForSeat())
    for count in (3, 1, 0, 3, 4):
        await TablesWanted(store).ask("elsewhere", replace(game, acts=acts[:count]), {})
        await done_for(store, "elsewhere-1-1")
    stored = [entry.record.command for entry in await GameReader(store).entries("elsewhere-1-1")]
    assert stored == [creation("elsewhere", game, {}), StartGame(), *(Intervene(acts[at], REASON) for at in (1, 3))]


async def test_a_second_replica_that_starts_from_nothing_adds_no_game_and_no_result(
    open_cup, backend, redis_url, monkeypatch
):
    cup, store = await open_cup(4, table_size=2, start=True), backend.runtime.store
    await cup.end(1, 1)
    await cup.host.no_show(cup.id, (await cup.table(1, 2)).seats[0].entrant, reason="Asleep")
    await cup.until(lambda view: view.progress.round == 2)
    games = [(await cup.game(round, table)).game_id for round in (1, 2) for table in (1, 2)]
    heard = set()

    def from_nothing(reader, name, react, **options):
        """Under a new name, a reactor has no checkpoints."""

        async def react_and_note(change):
            await react(change)
            heard.add(change.log_id)

        return Reactor(reader, f"new-{name}", react_and_note, **options)

    async def stored():
        await done_for(store, *games)
        reader = GameReader(store)
        return await reader.logs.count(), await reader.logs.heads_of(games), (await cup.view()).version

    before = await stored()
    monkeypatch.setattr("mag18_tournament.main.Reactor", from_nothing)
    async with hosted(redis_url, "tournament", "game"):
        await eventually(lambda: heard >= {cup.id, *games[:2]})
        assert await stored() == before
