from contextlib import aclosing
from datetime import timedelta

from mag18_api.v1 import tournament_record_pb2, tournament_view_pb2
from mag18_competition import TournamentSettings
from mag18_competition.events import TournamentRecord, TournamentStage
from mag18_competition.view import NextStep, TournamentView
from mag18_table.settings import TableSettings
from tests.mag18_api.pairing import unpaired
from tests.support.services import api_error, hosted
from tests.support.tournaments import ORGANISER_SCOPES


def test_every_field_is_in_both_the_dataclass_and_the_proto():
    assert list(unpaired(TournamentRecord, tournament_record_pb2.TournamentRecord.DESCRIPTOR)) == []
    assert list(unpaired(TournamentView, tournament_view_pb2.TournamentView.DESCRIPTOR)) == ["TournamentView.handles"]


async def test_a_watcher_at_one_replica_sees_what_is_done_at_another(open_cup, redis_url):
    cup = await open_cup(2)
    async with hosted(redis_url, "tournament") as replica, aclosing(replica.admin.tournaments.watch(cup.id)) as views:
        people = cup.organiser, *cup.players.values()
        assert (await anext(views)).handles == {each.account_id: each.handle for each in people}
        penalty = await cup.host.penalise(cup.id, 1, 1.5, reason="Late")
        view = await anext(views)
    assert (view.version, [(row.entrant, row.points) for row in view.standings]) == (
        penalty.version,
        [(2, 0), (1, -1.5)],
    )


async def test_a_referee_who_is_removed_loses_sight_of_a_private_tournament(open_cup, backend):
    referee = await backend.new_player()
    cup, theirs = (
        await open_cup(1, referees=[referee.account_id], game=TableSettings(private=True)),
        referee.client.tournaments,
    )
    assert [each.tournament_id async for each in theirs.list(mine=True)] == [cup.id]
    async with aclosing(theirs.watch(cup.id)) as views:
        await anext(views)
        await cup.host.set_referees(cup.id, [], reason="Not needed")
        with api_error("NO_SUCH_TOURNAMENT"):
            await anext(views)
    assert [each async for each in theirs.list(mine=True)] == []


async def test_lists_go_newest_first_and_only_ones_own_has_private_tournaments(backend):
    host = (await backend.new_player(scopes=ORGANISER_SCOPES)).client.tournaments
    for number in range(5):
        await host.create(TournamentSettings(f"Cup {number}", game=TableSettings(private=number == 3)))
    own, public = [[each.settings.title async for each in host.list(mine=mine, page_size=2)] for mine in (True, False)]
    assert own == ["Cup 4", "Cup 3", "Cup 2", "Cup 1", "Cup 0"]
    assert public[:4] == ["Cup 4", "Cup 2", "Cup 1", "Cup 0"]


async def test_the_history_says_who_did_what_and_why(open_cup):
    cup = await open_cup(5, unclaimed=range(2, 6))
    await cup.host.withdraw(cup.id, 2, reason="Moved away")
    host, player = cup.organiser.handle, cup.players[1].handle
    assert [(entry.handle, *entry.lines) async for entry in cup.of(1).history(cup.id, page_size=3)] == [
        (host, "18Mag tournament is created, with a seed that the organiser chose."),
        (host, "Entrant No1 is entered as entrant 1, and 4 more likewise."),
        (player, f"The entry of Entrant No1 is claimed by {player}."),
        (host, "Entrant No2 withdraws: Moved away"),
    ]
    for size in (1, 3, 4, 9):
        backwards = cup.of(1).history(cup.id, page_size=size, newest_first=True)
        assert [entry.version async for entry in backwards] == [4, 3, 2, 1]


async def test_the_view_names_the_next_step_what_places_are_worth_and_the_champion(open_cup):
    settings = {"table_size": 3, "rounds": 1, "final": True, "manual_rounds": True, "cardboard": True}
    cup = await open_cup(3, check_in_time=timedelta(hours=1), **settings)
    view = await cup.view()
    assert ([row.points for row in view.place_points], view.bye_points) == ([(6, 3, 0), (6, 0)], 3)
    for round, stage in enumerate((TournamentStage.QUALIFYING, TournamentStage.FINAL), 1):
        assert (await cup.view()).next_step == NextStep(round, stage, opens_check_in=True)
        await cup.host.advance(cup.id)
        assert (await cup.view()).next_step == NextStep(round, stage)
        for entrant in cup.players:
            await cup.of(entrant).check_in(cup.id)
        await cup.host.advance(cup.id)
        assert (await cup.view()).next_step is None
        await cup.host.enter_scores(cup.id, round, 1, [100, 300, 200], reason="From the sheet")
    view = await cup.view()
    assert (view.next_step, view.champion) == (NextStep(), 0)
    await cup.host.advance(cup.id)
    _, first, second = (seat.entrant for seat in view.rounds[1].tables[0].seats)
    assert (await cup.view()).champion == first
    await cup.host.disqualify(cup.id, first, reason="Marked cards")
    assert (await cup.view()).champion == second


async def test_a_tournament_that_finishes_with_no_result_has_no_champion(open_cup):
    cup = await open_cup(2, table_size=2, cardboard=True, start=True)
    await cup.host.finish(cup.id, reason="The hall is flooded")
    view = await cup.view()
    assert (view.progress.status, view.champion) == ("finished", 0)
