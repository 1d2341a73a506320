import asyncio
import json
from datetime import UTC, datetime, timedelta

import pytest

from mag18.words import Option
from mag18_api.v1.view_service_pb2 import ListGamesRequest, ListGamesResponse
from mag18_cli import bulk_export
from mag18_cli.main import run
from mag18_client.filters import filter_of
from mag18_shared import exporting, game_search
from mag18_shared.games import GameReader
from mag18_table.settings import TableSettings
from tests.mag18_projection.rated import beat, begin
from tests.mag18_projection.reading import collected, differences, listed
from tests.support import eventually
from tests.support.services import api_error, hosted


@pytest.fixture
async def backend(redis_url, store, tmp_path):
    async with hosted(redis_url, "game", "projection", "archive", archive_url=tmp_path.as_uri()) as backend:
        yield backend


@pytest.fixture
async def club(backend):
    """Three players, and their games from the oldest on."""
    ada, bob, cy = players = [await backend.new_player(handle) for handle in ("Ada", "Bob", "Cy")]
    games = {
        "late": await begin(ada, cy),
        "rated": await beat(ada, bob),
        "variant": await beat(ada, bob, cy, settings=TableSettings(options=(Option.SUPPORTERS,))),
        "private": await beat(bob, cy, settings=TableSettings(private=True)),
        "waiting": (await ada.client.games.create(4)).game_id,
    }
    await cy.client.games.resign(games["late"])
    assert await differences(backend.admin) == []
    return players, games


@pytest.fixture
def mag18(backend, club, capsys):
    async def command(*arguments, status=0):
        remote = ["--server", backend.runtime.grpc_address, "--token", club[0][0].token]
        assert await asyncio.to_thread(run, [*map(str, arguments), *remote]) == status
        return capsys.readouterr()

    return command


async def test_games_are_found_by_date_opponent_variant_player_count_and_rated(backend, club):
    (ada, bob, _), games = club
    names = {game_id: name for name, game_id in games.items()}
    summaries = {names[game.game_id]: game async for game in backend.admin.views.list_games()}
    created, ended = summaries["variant"].created_at.ToDatetime(UTC), summaries["variant"].ended_at.ToDatetime(UTC)

    async def found(client=ada.client, **filters):
        return " ".join(names[game_id] for game_id in await listed(client, page_size=1, **filters))

    assert await found(opponent_id="bob") == "variant rated"
    assert await found(opponent_id="ada") == ""
    assert await found(backend.nobody, account_id="bob", opponent_id="cy") == "variant"
    assert await found(bob.client, opponent_id="cy") == "private variant"
    assert await found(players=2) == await found(rated=True) == "rated late"
    assert await found(bob.client, players=2, rated=False) == "private"
    assert await found(rated=False, statuses=["waiting", "playing"]) == "waiting"
    assert await found(options=["supporters"]) == "variant"
    assert await found(options=["supporters"], players=2) == ""
    assert await found(created_since=created) == "waiting variant"
    assert await found(created_before=created) == "rated late"
    assert await found(ended_since=ended) == "variant late"
    assert await found(ended_before=ended) == "rated"
    assert await found(created_since=datetime.min, created_before=datetime.max) == await found()  # noqa: DTZ901
    assert await found(created_before=datetime(1960, 1, 1, tzinfo=UTC)) == ""
    with api_error("TOKEN_MISSING"):
        await found(backend.nobody, opponent_id="bob")
    with api_error("NO_SUCH_ACCOUNT"):
        await found(opponent_id="nobody")
    for fields in ({"players": 7}, {"options": [0]}, {"ended_since": {"seconds": 2**60}}):
        with api_error("MALFORMED_FIELD"):
            await ada.client.connection.call(ListGamesRequest(**fields), ListGamesResponse)


async def test_a_filter_goes_straight_to_its_games(backend, club, monkeypatch):
    monkeypatch.setattr(game_search, "MAX_GAMES_SEARCHED", 1)
    _, games = club
    created = (await backend.admin.views.get(games["rated"])).created_at.ToDatetime(UTC)
    for name, filters in {
        "variant": {"players": 3},
        "rated": {"rated": True},
        "late": {"created_before": created},
    }.items():
        request = filter_of(**filters)
        request.page_size = 1
        assert (await backend.admin.connection.call(request, ListGamesResponse)).games[0].game_id == games[name]


async def test_one_stream_has_the_files_of_all_that_the_caller_may_see_and_can_be_resumed(backend, club, monkeypatch):
    monkeypatch.setattr(exporting, "CHUNK_BYTES", 100)
    (ada, bob, _), games = club
    exports = ada.client.exports
    waiting, *rest = everything = await collected(exports.games("18xx"))
    assert [each.summary.game_id for each in everything] == await listed(ada.client)
    assert (waiting.file, waiting.refusal.code) == (None, "WRONG_STATUS")
    assert [each.file for each in rest] == [await exports.game(each.summary.game_id, "18xx") for each in rest]
    assert await collected(exports.games("18xx", cursor=rest[0].cursor)) == rest[1:]
    assert games["private"] not in [each.summary.game_id for each in everything]
    assert (await anext(bob.client.exports.games("ledger", opponent_id="cy"))).summary.game_id == games["private"]
    with api_error("BAD_PAGE_TOKEN"):
        await anext(exports.games("18xx", cursor=waiting.cursor, rated=True))


async def test_an_export_reads_archived_games_past_the_cache_and_goes_on_after_a_damaged_one(
    backend, club, redis_url, store, tmp_path, mag18
):
    _, games = club
    async with hosted(redis_url, "archive", archive_url=tmp_path.as_uri(), archive_after_seconds=0) as archive:
        reader = archive.runtime.shared(GameReader)

        async def all_archived():
            return await reader.logs.count_archived() == 4

        await eventually(all_archived)
        next(tmp_path.rglob(f"{games['rated']}.*.gz")).unlink()
        exported = await collected(archive.admin.exports.games("audit", players=2))
        assert [each.refusal.code for each in exported] == ["", "ARCHIVED_LOG_DAMAGED", ""]
        assert not any(map(reader.cached, games.values()))
    printed = await mag18("games", "--rated", "--export", "audit", "-o", tmp_path / "out", status=1)
    assert f"Left out: {games['rated']}" in printed.err
    assert [file.stem for file in (tmp_path / "out").iterdir()] == [games["late"]]


async def test_the_command_writes_a_file_for_each_game_and_goes_on_where_it_was_cut_short(
    club, mag18, tmp_path, monkeypatch
):
    (_, games), folder, replace = club, tmp_path / "new" / "games", bulk_export._replace
    today = datetime.now(UTC).date()
    command = ("games", "--since", today - timedelta(days=1), "--until", today, "--export", "18xx", "-o", folder)

    def until_the_disk_is_full(file, data):
        if file.stem == games["rated"]:
            raise OSError(28, "No space left on device")
        replace(file, data)

    with monkeypatch.context() as patch:
        patch.setattr(bulk_export, "_replace", until_the_disk_is_full)
        assert "WRONG_STATUS" in (await mag18(*command, status=1)).err
    cursor = (folder / bulk_export.CURSOR_FILE).read_text()
    assert "Wrote 2 games" in (await mag18(*command)).out
    assert {file.name for file in folder.iterdir()} == {f"{games[name]}.json" for name in ("late", "rated", "variant")}
    assert [each["name"] for each in json.loads((folder / f"{games['late']}.json").read_text())["players"]] == [
        "Ada",
        "Cy",
    ]

    (folder / bulk_export.CURSOR_FILE).write_text(cursor)
    assert "Wrote 4 games" in (await mag18("games", "--export", "audit", "-o", folder)).out
    assert "-o DIR" in (await mag18("games", "--export", "audit", status=2)).err
    assert "give that too" in (await mag18("games", "-o", folder, status=2)).err
    assert "before it begins" in (await mag18("games", "--since", "2027-01-02", "--until", "2027-01-01", status=2)).err
    assert (await mag18("games", "--ended-since", today - timedelta(days=1))).out.count("rated, conceded") == 2
    assert "2027-03-31" in (await mag18("games", "--since", "3/4/2027", status=2)).err
    assert (await mag18("games", "--opponent", "bob", "--variant", "supporters", "--json")).out.count("\n") == 1
