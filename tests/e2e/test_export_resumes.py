import time
from types import SimpleNamespace

from mag18_audit import read_audit_file
from mag18_client import connection
from mag18_local.launcher import launch
from tests.mag18_projection.reading import differences, listed

GAMES = 80
"""The server sends ahead of its reader, and must not get to the end before it is killed."""


async def test_an_export_has_each_game_once_though_its_server_is_killed_twice_an_hour_apart(monkeypatch):
    breaks, wait_out = [], connection._Patience.wait_out

    async def count_break(patience, error):
        if not archive.is_running:
            breaks.append(len(exported))
            await archive.start()
        await wait_out(patience, error)

    async with launch(["accounts game projection", "archive"]) as backend, backend.client(backend.admin_token) as admin:
        archive, exported = backend.process("archive"), []
        for _ in range(GAMES):
            await admin.games.create(2)
        assert await differences(admin) == []
        expected = await listed(admin)
        monkeypatch.setattr(connection._Patience, "wait_out", count_break)
        async for game in admin.exports.games("audit"):
            if len(breaks) < 2 and archive.is_running and len(exported) == max(breaks, default=0):
                later = 3600 * len(breaks)
                monkeypatch.setattr(
                    connection, "time", SimpleNamespace(monotonic=lambda by=later: time.monotonic() + by)
                )
                await archive.kill()
                await admin.games.create(2)
            exported.append(read_audit_file(game.file.data).logs[0].log_id)
    assert 0 < breaks[0] < breaks[1] < GAMES
    assert exported == expected
