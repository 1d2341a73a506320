"""Who may call each RPC."""

from contextlib import aclosing

import pytest
from google.protobuf.message_factory import GetMessageClass

from mag18_api.v1 import tournament_service_pb2 as pb
from mag18_client import ApiError
from mag18_table.settings import TableSettings
from tests.support.services import api_error
from tests.support.tournaments import ORGANISER_SCOPES, open_cup

METHODS = pb.DESCRIPTOR.services_by_name["TournamentService"].methods_by_name
ORGANISERS = {"organiser", "admin"}
REFEREES = {*ORGANISERS, "referee"}
MEMBERS = {*REFEREES, "entrant"}
ANYBODY = {*MEMBERS, "stranger"}
ALLOWED = {
    **dict.fromkeys(["CreateTournament", "ListTournaments", "ClaimEntry"], ANYBODY),
    **dict.fromkeys(["GetTournament", "WatchTournament", "ListTournamentHistory", "ExportTournament"], MEMBERS),
    "RegisterEntrant": MEMBERS,
    **dict.fromkeys(["CheckInEntrant", "WithdrawEntrant", "ReinstateEntrant", "RecordNoShow"], REFEREES),
    **dict.fromkeys(["SubstituteEntrant", "PenaliseEntrant", "SetRoundDeadline"], REFEREES),
    **dict.fromkeys(["CallTableTime", "EnterTableScores"], REFEREES),
    **dict.fromkeys(["EnterPlayers", "ReissueEntryCode", "EraseEntrant", "AdvanceTournament"], ORGANISERS),
    **dict.fromkeys(["SetTournamentReferees", "AbandonTournament"], ORGANISERS),
}


@pytest.fixture(scope="module")
async def private(backend):
    """A private tournament that no request here can change, and its callers, each of whom has every ordinary scope."""

    async def new_player(**_):
        return await backend.new_player(scopes=ORGANISER_SCOPES)

    referee, stranger = await new_player(), await new_player()
    cup = await open_cup(new_player, 1, referees=[referee.account_id], game=TableSettings(private=True))
    callers = {"organiser": cup.organiser, "referee": referee, "entrant": cup.players[1], "stranger": stranger}
    return cup, {"admin": backend.admin, **{name: caller.client for name, caller in callers.items()}}


async def answer_to(client, method, tournament_id):
    """The code of the refusal, if any."""
    request, response = GetMessageClass(method.input_type)(), GetMessageClass(method.output_type)
    for field, value in (("tournament_id", tournament_id), ("entrant", 9)):
        if hasattr(request, field):
            setattr(request, field, value)
    if hasattr(request, "deadline"):
        request.deadline.GetCurrentTime()
    try:
        if not method.server_streaming:
            await client.connection.call(request, response)
        else:
            async with aclosing(client.connection.watch(request, response)) as answers:
                await anext(answers)
    except ApiError as error:
        return error.code
    return None


@pytest.mark.parametrize("name", METHODS)
async def test_each_rpc_is_for_its_roles_only_and_a_stranger_sees_no_private_tournament(private, name):
    cup, callers = private
    answers = {who: await answer_to(client, METHODS[name], cup.id) for who, client in callers.items()}
    denied = {who: code for who, code in answers.items() if code in ("TOURNAMENT_ROLE_NEEDED", "NO_SUCH_TOURNAMENT")}
    assert denied == {
        who: "NO_SUCH_TOURNAMENT" if who == "stranger" else "TOURNAMENT_ROLE_NEEDED" for who in ANYBODY - ALLOWED[name]
    }
    assert "INTERNAL" not in answers.values()


async def test_each_rpc_needs_its_scope(backend, private):
    needed = {}
    for scope in ("read", "play", "organise"):
        client = (await backend.new_player(scopes=[scope])).client
        for name, method in METHODS.items():
            if await answer_to(client, method, "nowhere") != "SCOPE_MISSING":
                needed.setdefault(name, []).append(scope)
    for name, allowed in ALLOWED.items():
        organises = allowed == ORGANISERS or name == "CreateTournament"
        reads = name.startswith(("Get", "Watch", "List", "Export"))
        assert needed[name] == ["organise" if organises else "read" if reads else "play"], name


async def test_a_stranger_follows_a_public_tournament_but_only_its_members_audit_it(backend):
    cup, stranger = await open_cup(backend.new_player, 1), (await backend.new_player()).client.tournaments
    assert b"Entrant No1" in await stranger.export(cup.id, "standings")
    assert b"Entrant No1" in await cup.of(1).export(cup.id, "audit")
    with api_error("NOT_ENTERED"):
        await stranger.export(cup.id, "audit")
    with api_error("NOT_ENTERED"):
        await stranger.withdraw(cup.id, reason="Bored")
