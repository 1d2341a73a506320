"""`export`, `keys`, `audit sweep`, `backup` and `restore`, as a host runs them."""

import asyncio
import os
import stat
import sys

import pytest

from mag18 import DraftMinor
from mag18_audit import read_keys
from mag18_cli.main import run
from mag18_client import Client
from mag18_local.serving import serving as serving_here
from mag18_runtime.settings import Settings
from mag18_shared.game_lists import GameLists
from mag18_store.logs import Logs
from mag18_store.signing import PrivateKey
from mag18_table.commands import SeatPlan
from tests.support import eventually
from tests.support.scribe import Scribe
from tests.support.services import ADMIN_TOKEN, hosted


@pytest.fixture(autouse=True)
def _in_an_empty_place(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("MAG18_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("MAG18_DATA_DIR", str(tmp_path / "default"))


async def mag18(*arguments):
    """In a process of its own, as a command that speaks gRPC must be. Gives its status and all that it printed."""
    pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.STDOUT}
    child = await asyncio.create_subprocess_exec(sys.executable, "-m", "mag18_cli", *arguments, **pipes)
    printed, _ = await child.communicate()
    return child.returncode, printed.decode()


@pytest.fixture
def offline(capsys):
    async def offline(*arguments):
        capsys.readouterr()
        status = await asyncio.to_thread(run, list(arguments))
        return status, "".join(capsys.readouterr())

    return offline


def serving(folder):
    return serving_here(["accounts", "game", "projection", "archive"], Settings.load(data_dir=folder, port=0))


def admin_of(runtime):
    return Client(runtime.grpc_address, (runtime.settings.data_dir / "admin.token").read_text())


async def test_a_game_goes_on_and_verifies_after_a_live_backup_a_restore_and_a_rotation(tmp_path, offline):
    async with serving(tmp_path / "old") as runtime, admin_of(runtime) as admin:
        token = (await admin.accounts.create("Ada", "")).token
        ada = admin.as_token(token)
        seats = [SeatPlan((await ada.accounts.who_am_i()).account.account_id)] * 2
        game_id = (await ada.games.create(2, seats=seats, hotseat=True, seed=7)).game_id
        started = await ada.games.start(game_id)
        status, printed = await offline("backup", "club.gz", "--data-dir", "old")
        assert (status, printed.startswith("Logs: 1. Entries: 2.")) == (0, True)
        assert stat.S_IMODE((tmp_path / "club.gz").stat().st_mode) == 0o600
        assert "STORE_NOT_EMPTY" in (await offline("restore", "club.gz", "--data-dir", "old"))[1]

    assert await offline("restore", "club.gz", "--data-dir", "new") == (0, printed)
    assert "STORE_NOT_EMPTY" in (await offline("restore", "club.gz", "--data-dir", "new"))[1]
    (tmp_path / "new/signing.key").write_text((tmp_path / "old/signing.key").read_text())
    (new_key,) = read_keys((await offline("keys", "rotate", "--data-dir", "new"))[1])

    async with serving(tmp_path / "new") as runtime, Client(runtime.grpc_address, token) as ada:
        assert (await ada.views.get(game_id)).receipt == started.receipt
        assert (await ada.games.play(started, DraftMinor(1))).receipt.key_id == new_key.key_id
        server = ("--server", runtime.grpc_address)
        assert await mag18("export", game_id, "--format", "audit", "-o", "audit", *server, "--token", token) == (0, "")
        _, published = await mag18("keys", "publish", *server)
    assert f"{new_key} fingerprint {new_key.fingerprint} current\n" in published
    (tmp_path / "keys").write_text(published)
    status, printed = await offline("audit", "verify", "audit", "--key", "keys")
    assert (status, printed.count("Signed with the trusted key")) == (0, 2)


async def test_the_data_folder_is_the_archive_and_a_backup_mends_it_while_the_backend_runs(
    tmp_path, offline, monkeypatch
):
    monkeypatch.setenv("MAG18_ARCHIVE_AFTER_SECONDS", "0")
    async with serving(tmp_path / "club") as runtime, admin_of(runtime) as admin:
        game_id = (await admin.games.create(2)).game_id
        await admin.games.cancel(game_id)
        await eventually(Logs(runtime.store, "game").count_archived)
        assert (await offline("backup", "club.gz", "--data-dir", "club"))[1].startswith("Logs: 1. Entries: 2.")
        (file,) = (tmp_path / "club/archive").rglob("*.gz")
        file.write_bytes(b"altered")

        token = (tmp_path / "club/admin.token").read_text()
        sweep = ("audit", "sweep", "--server", runtime.grpc_address, "--token", token)
        status, printed = await mag18(*sweep)
        assert (status, f"game {game_id} is missing or altered" in printed) == (1, True)
        assert "Logs that fail: 1. Differences in read models: 0." in printed
        assert (
            "--without-damaged. [ARCHIVED_LOG_DAMAGED]" in (await offline("backup", "club.gz", "--data-dir", "club"))[1]
        )
        _, printed = await offline("backup", "rest.gz", "--data-dir", "club", "--without-damaged")
        assert printed.splitlines()[:-1] == [
            f"Left out: the game {game_id}, whose archived copy is missing or altered."
        ]
        status, printed = await offline("restore", "rest.gz", "--data-dir", "club", "--archive-only")
        assert (status, f"Still missing or altered: the game {game_id}." in printed) == (1, True)
        assert "now sound: 1" in (await offline("restore", "club.gz", "--data-dir", "club", "--archive-only"))[1]
        assert (await mag18(*sweep))[0] == 0

    assert (await offline("restore", "club.gz", "--data-dir", "new"))[0] == 0
    assert [each.name for each in (tmp_path / "new/archive").rglob("*.gz")] == [file.name]


async def test_a_restore_takes_its_partitions_from_the_backup(tmp_path, offline, monkeypatch):
    (tmp_path / "old/redis").mkdir(parents=True)
    with monkeypatch.context() as patched:
        patched.setenv("MAG18_PARTITIONS", "4")
        assert (await offline("backup", "club.gz", "--data-dir", "old"))[0] == 0
    assert "MAG18_PARTITIONS=4" in (await offline("restore", "club.gz", "--data-dir", "new"))[1]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["backup", "club.gz"], "No backend has run in"),
        (["keys", "rotate", "--data-dir", "typo"], "No backend has run in typo"),
        (["restore", "missing.gz"], "missing.gz: No such file"),
        (["restore", __file__], "DAMAGED_BACKUP"),
        (["export", "game-1", "--format", "pdf"], "'18xx', 'audit', 'ledger'"),
    ],
)
async def test_a_mistake_gets_one_line_and_leaves_no_file(tmp_path, offline, arguments, complaint):
    status, printed = await offline(*arguments)
    assert (bool(status), complaint in printed, printed.count("\n"), list(tmp_path.iterdir())) == (True, True, 1, [])


async def test_a_backup_that_fails_leaves_the_earlier_one(tmp_path, offline, monkeypatch):
    (tmp_path / "club.gz").write_text("earlier")
    monkeypatch.setenv("MAG18_REDIS_URL", f"unix://{tmp_path}/no.sock")
    assert "CANNOT_OPEN_STORE" in (await offline("backup", "club.gz"))[1]
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


async def test_a_configured_key_is_rotated_by_configuring_a_generated_one(offline, monkeypatch):
    private, public = (await offline("keys", "generate"))[1].splitlines()
    assert read_keys(public) == [PrivateKey.from_text(private).public]
    monkeypatch.setenv("MAG18_SIGNING_KEY", private)
    assert "mag18 keys generate" in (await offline("keys", "rotate"))[1]


async def test_a_sweep_reports_every_damaged_log_and_read_model(store, redis_url):
    logs, lists, redis = Logs(store, "game"), GameLists(store), store.redis
    scribes = {name: Scribe(name).start().play() for name in ("sound", "cut", "grown", "unlisted", "misread")}
    for scribe in scribes.values():
        await scribe.save(store)

    def summaries(name):
        return lists.key(store.partition_of(name), "rows")

    async with hosted(redis_url, "projection", "archive") as backend:
        sweep = ("audit", "sweep", "--server", backend.runtime.grpc_address, "--token", ADMIN_TOKEN)
        for name in scribes:
            await eventually(lambda name=name: redis.hexists(summaries(name), name))
        status, printed = await mag18(*sweep)
        assert (status, printed.splitlines()[0]) == (0, "Logs: 5. Logs that fail: 0. Differences in read models: 0.")
        assert "No trusted key" in printed

        await redis.xdel(logs.log_key("cut"), "5-0")
        await redis.xadd(logs.log_key("grown"), {"e": scribes["grown"].play().stored[-1]}, "6-0")
        await redis.hdel(logs.heads_key(store.partition_of("unlisted")), "unlisted")
        await redis.hset(summaries("misread"), "misread", b"\xff")
        status, printed = await mag18(*sweep)
    assert status == 1
    assert "The game cut fails at version 5: the end is cut off" in printed
    assert "The game grown fails at version 6: the entry comes after the end" in printed
    assert "The game unlisted is missing from its partition's index." in printed
    assert "The read models of game misread differ" in printed
    assert "Logs: 5. Logs that fail: 3." in printed
    assert "sound" not in printed
