"""An honest host's file verifies, whenever it is made."""

from mag18_audit import read_audit_file, verify
from mag18_store.logs import Logs
from mag18_table.commands import MoveForSeat
from tests.mag18_audit.test_operator_commands import mag18
from tests.support import eventually
from tests.support.services import ADMIN_TOKEN


async def verified(cup):
    return verify(read_audit_file(await cup.host.export(cup.id, "audit")))


async def test_it_holds_games_in_play_and_those_that_no_longer_count(open_cup):
    cup = await open_cup(4, table_size=2, rounds=1, start=True)
    await cup.game(1, 2)
    await cup.end(1, 1)
    await cup.host.void(cup.id, 1, 1, reason="A wrong start", replay=True)
    games = {f"{cup.id}-1-1", f"{cup.id}-1-2", f"{cup.id}-1-1-2"}

    async def has_them_all():
        return (await verified(cup)).findings.keys() == {cup.id, *games}

    await eventually(has_them_all)


async def test_an_order_that_is_carried_out_during_the_export_is_in_both_logs(open_cup, monkeypatch):
    cup = await open_cup(3, rounds=1, start=True)
    game, heads_of = await cup.game(1, 1), Logs.heads_of

    async def after_a_withdrawal(logs, log_ids):
        if isinstance(log_ids, dict) and game.game_id in log_ids:
            monkeypatch.undo()
            await cup.host.withdraw(cup.id, 2, reason="Ill")
            await cup.game(1, 1, lambda view: view.version > game.version)
        return await heads_of(logs, log_ids)

    monkeypatch.setattr(Logs, "heads_of", after_a_withdrawal)
    assert len((await verified(cup)).findings[game.game_id].tournament_acts) == 1


async def test_a_name_that_is_corrected_during_the_export_comes_with_its_entry(open_cup, monkeypatch):
    cup = await open_cup(3, rounds=1, start=True)
    heads_of = Logs.heads_of

    async def after_a_correction(logs, log_ids):
        if isinstance(log_ids, dict) and f"{cup.id}-1-1" in log_ids:
            monkeypatch.undo()
            await cup.host.edit(cup.id, 2, name="Corrected", reason="A slip")
        return await heads_of(logs, log_ids)

    monkeypatch.setattr(Logs, "heads_of", after_a_correction)
    found = (await verified(cup)).findings[cup.id]
    assert found.view.entrants[1].name == "Corrected"
    assert "A slip" in found.interventions[-1].text


async def test_it_verifies_after_an_erasure_and_has_lost_the_name(open_cup, backend):
    cup = await open_cup(3, rounds=1, start=True)
    await cup.game(1, 1)
    await backend.admin.accounts.erase(cup.players[2].account_id)

    async def is_gone():
        return "No2" not in "\n".join((await verified(cup)).describe())

    await eventually(is_gone)


async def test_the_server_says_whether_a_file_is_the_latest(open_cup, backend, tmp_path):
    cup = await open_cup(2, rounds=1, start=True)
    game = await cup.game(1, 1)
    (tmp_path / "cup").write_bytes(await cup.host.export(cup.id, "audit"))
    (tmp_path / "game").write_bytes((await backend.admin.exports.game(game.game_id, "audit")).data)
    options = (
        "--server",
        backend.runtime.grpc_address,
        "--token",
        ADMIN_TOKEN,
        "--key",
        str(backend.runtime.signer.public),
    )
    status, printed = await mag18("audit", "verify", tmp_path / "cup", *options)
    assert (status, printed.endswith("so this file is the latest.\nVerified.\n")) == (0, True)
    await cup.intervene(1, 1, MoveForSeat())
    for name in ("cup", "game"):
        status, printed = await mag18("audit", "verify", tmp_path / name, *options)
        assert (status, "Verified" in printed) == (1, False)
        assert f"the server has the game {game.game_id} at version 3, not 2. [NOT_THE_LATEST]" in printed
