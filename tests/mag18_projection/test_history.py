import pytest

from mag18_api.v1.history_pb2 import LINE_KIND_TRACK, LINE_KIND_UNDO
from mag18_api.v1.view_service_pb2 import ListHistoryRequest, ListHistoryResponse
from mag18_projection.queries import history
from mag18_table.commands import PausePlay, ResumePlay, Rewind
from tests.mag18_projection.reading import collected, is_to_run
from tests.support import eventually
from tests.support.services import api_error


@pytest.mark.parametrize("newest_first", [False, True])
async def test_pages_hold_each_matching_entry_once_and_in_order(start_game, monkeypatch, newest_first):
    monkeypatch.setattr(history, "MAX_ENTRIES_SEARCHED", 9)
    started = await start_game()
    await started.play_until(is_to_run)
    ada, company = started.players[0], started.game.state.company

    def read(**filters):
        return collected(ada.client.views.history(started.game_id, newest_first=newest_first, **filters))

    whole = await read()
    assert [entry.version for entry in whole] == sorted(range(1, started.version + 1), reverse=newest_first)
    assert await read(page_size=5) == whole
    for filters, matches in [
        ({"seat": 2}, lambda entry, line: 2 in line.seats),
        ({"account_id": ada.account_id}, lambda entry, line: entry.handle == ada.handle),
        ({"company": company}, lambda entry, line: company in line.companies),
        ({"round_name": "Draft", "seat": 3}, lambda entry, line: line.round_name == "Draft" and 3 in line.seats),
        ({"kind": "track"}, lambda entry, line: line.kind == LINE_KIND_TRACK),
    ]:
        expected = [entry for entry in whole if any(matches(entry, line) for line in entry.lines)]
        assert 0 < len(expected) < len(whole)
        assert await read(page_size=3, **filters) == expected


async def test_a_page_token_serves_only_the_list_that_it_came_from(start_game, backend):
    game_id, call = (await start_game()).game_id, backend.admin.connection.call
    token = (await call(ListHistoryRequest(game_id=game_id, page_size=1), ListHistoryResponse)).next_page_token
    with api_error("BAD_PAGE_TOKEN"):
        await call(ListHistoryRequest(game_id=game_id, page_token=token, seat=1), ListHistoryResponse)


async def test_an_undo_marks_its_moves_alone_and_every_read_model_follows(start_game, backend):
    started, admin = await start_game(), backend.admin
    game_id, before = started.game_id, await admin.views.get(started.game_id)
    first = (await started.play()).version
    await admin.games.intervene(game_id, PausePlay(), "Lunch")
    started.version = (await admin.games.intervene(game_id, ResumePlay(), "Fed")).version
    second = (await started.play()).version
    undone_at = (await admin.games.intervene(game_id, Rewind(before.version), "A slip")).version

    entries = await collected(admin.views.history(game_id))
    assert [entry.version for entry in entries if entry.undone] == [first, second]
    assert entries[-1].lines[0].kind == LINE_KIND_UNDO
    after = await admin.views.get(game_id)
    assert (after.position, after.legal_moves) == (before.position, before.legal_moves)

    async def awaited_versions():
        return [game.version async for game in started.players[0].client.views.list_games(waiting_for_me=True)]

    async def is_awaited_again():
        return await awaited_versions() == [undone_at]

    await eventually(is_awaited_again)
