"""What strangers may do. `tests/e2e/test_roles.py` has every RPC in every role."""

from mag18_table.settings import TableSettings
from tests.support.services import api_error
from tests.support.tournaments import open_cup


async def test_a_stranger_follows_a_public_tournament_but_only_its_members_audit_it(backend):
    cup, stranger = await open_cup(backend.new_player, 1), (await backend.new_player()).client.tournaments
    assert b"Entrant No1" in await stranger.export(cup.id, "standings")
    assert b"Entrant No1" in await cup.of(1).export(cup.id, "audit")
    with api_error("NOT_ENTERED"):
        await stranger.export(cup.id, "audit")
    with api_error("NOT_ENTERED"):
        await stranger.withdraw(cup.id, reason="Bored")


async def test_a_private_tournament_with_closed_registration_does_not_exist_for_a_stranger(backend):
    cup = await open_cup(backend.new_player, 1, game=TableSettings(private=True))
    with api_error("NO_SUCH_TOURNAMENT"):
        await (await backend.new_player()).client.tournaments.register(cup.id)
