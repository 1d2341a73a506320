from contextlib import aclosing

import pytest
from prometheus_client import REGISTRY

from mag18 import Pass, Route, RunBest, Step, SuggestedRun
from mag18.labels import LegalMove
from mag18_api.convert import from_proto
from mag18_api.v1 import words_pb2
from mag18_table.settings import TableSettings
from tests.support import eventually
from tests.support.games import start_game
from tests.support.services import api_error, hosted


@pytest.fixture
async def backend(store, redis_url):
    async with hosted(redis_url, "game", "routes") as backend:
        yield backend


@pytest.fixture
async def table(backend):
    """At a run where a rail car is worth considering."""
    table = await start_game(backend.new_player, settings=TableSettings(private=True))
    await table.play_until(lambda game: RunBest() in game.legal_moves and len(game.suggested_runs()) > 1)
    return table


def decoded(runs):
    return tuple(from_proto(run, SuggestedRun) for run in runs)


def searches():
    return REGISTRY.get_sample_value("mag18_search_seconds_count")


async def test_no_run_is_searched_for_until_someone_can_use_it(store, redis_url):
    async with hosted(redis_url, "game", "routes", "projection") as backend:
        table, before = await start_game(backend.new_player), searches()
        views = backend.admin.views
        async with aclosing(views.watch(table.game_id, skip_suggested_runs=True, skip_lines=True)) as watch:
            await anext(watch)
            await table.play_until(lambda game: game.state.step is Step.RUN)
            while (update := await anext(watch)).version < table.version:
                assert update.entry.events
                assert not update.entry.lines
        assert (searches(), await store.scan("view:*best-runs*")) == (before, set())

        async def shown():
            return (await views.get(table.game_id)).suggested_runs

        assert decoded(await eventually(shown)) == table.game.suggested_runs()
        await table.play(RunBest())
        assert searches() == before + 1


async def test_looking_ahead_gives_what_each_pass_of_the_same_turn_would_lead_to(table):
    def could_pass_on_to_a_run(game):
        if game.state.step is not Step.TRACK:
            return False
        later = game.play(Pass())
        while later.state.step in (Step.STATION, Step.SCRAP) and later.state.company == game.state.company:
            later = later.play(Pass())
        return later.state.step is Step.RUN

    await table.play_until(could_pass_on_to_a_run)
    steps = await table.acting.client.routes.look_ahead(table.game_id)
    assert [each.passes for each in steps] == list(range(len(steps)))
    assert (len(steps) > 2, list(steps[0].legal_moves)) == (True, [])
    for ahead in steps[1:]:
        await table.play(Pass())
        assert words_pb2.Step.Name(ahead.step) == f"STEP_{table.game.state.step.name}"
        assert tuple(from_proto(each, LegalMove) for each in ahead.legal_moves) == table.game.legal_moves.described()
        assert decoded(ahead.runs) == table.game.suggested_runs()
    assert steps[-1].runs


@pytest.mark.parametrize(("trains", "step"), [(1, words_pb2.STEP_BUY_TRAIN), (2, words_pb2.STEP_UNSPECIFIED)])
async def test_looking_ahead_says_whether_the_turn_goes_on_after_each_run(table, trains, step):
    await table.play_until(lambda game: game.state.step is Step.RUN and len(game.state.minor.trains) == trains)
    (ahead,) = await table.acting.client.routes.look_ahead(table.game_id)
    assert list(ahead.steps_after_runs) == [step] * len(ahead.runs) != []


@pytest.mark.parametrize("step", [Step.BUY_TRAIN, Step.STOCK])
async def test_looking_ahead_stops_where_the_turn_ends(table, step):
    await table.play_until(lambda game: game.state.step is step)
    assert len(await table.acting.client.routes.look_ahead(table.game_id)) == 1


async def test_runs_are_suggested_on_request_for_a_past_version_too(table):
    routes, version, expected = table.acting.client.routes, table.version, table.game.suggested_runs()
    assert decoded(await routes.suggest(table.game_id)) == expected
    await table.play_until(lambda game: game.state.step is not Step.RUN)
    assert decoded(await routes.suggest(table.game_id, at_version=version)) == expected
    with api_error("WRONG_STEP", "FAILED_PRECONDITION"):
        await routes.suggest(table.game_id)


async def test_a_proposed_run_is_valued_or_refused_with_the_reason(table):
    routes, best = table.acting.client.routes, table.game.best_run()
    valued = await routes.value(table.game_id, [Route(route.train, route.hexes) for route in best.routes])
    assert (valued.revenue, valued.subsidy, valued.total) == (best.revenue, best.subsidy, best.total)
    with api_error("TRAIN_NOT_OWNED", "FAILED_PRECONDITION"):
        await routes.value(table.game_id, [Route(5, ("E12", "E10"))])


async def test_a_private_games_runs_are_for_its_members(backend, table):
    with api_error("NO_SUCH_GAME"):
        await (await backend.new_player()).client.routes.suggest(table.game_id)
