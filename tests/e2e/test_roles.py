"""Every RPC, called in every role and with every scope. An RPC that has no row here fails."""

import asyncio
import base64
from base64 import b64encode
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

import grpc
import httpx
import pytest
from google.protobuf.json_format import ParseDict
from google.protobuf.message_factory import GetMessageClass

from mag18 import Game
from mag18.site import write_export
from mag18_api.headers import STREAM_ACCEPTED
from mag18_api.services import api_services
from mag18_client import ApiError
from mag18_gateway.links import link_routes
from mag18_gateway.oauth import oauth_routes
from mag18_gateway.pictures import picture_routes
from mag18_runtime.hosting import service_names
from tests.e2e.roles import APP, PASSWORD, ROLES, TOKENLESS, Cast
from tests.support import apps
from tests.support.services import hosted

METHODS = {method.name: method for service in api_services() for method in service.methods}
SCOPES = ("read", "play", "organise", "admin")
OK = "accepted"


def answers(rest, **by_role):
    """What each role gets. With no token, nothing is ever accepted unless a row says so.

    An app gets what `own` does, and a visitor what nobody does, unless a row names them.
    """
    tokenless = dict.fromkeys(TOKENLESS, by_role.get("nobody", "TOKEN_MISSING"))
    return dict.fromkeys(ROLES, rest) | tokenless | by_role


def in_game(rest, **by_role):
    """To those who have no part in a private game, it does not exist."""
    return answers(rest, **{"stranger": "NO_SUCH_GAME", "organiser": "NO_SUCH_GAME"} | by_role)


def in_tournament(rest, **by_role):
    return answers(rest, **{"stranger": "NO_SUCH_TOURNAMENT"} | by_role)


ANYONE = answers(OK, nobody=OK)
ANY_ACCOUNT = answers(OK)
ADMINS = answers("SCOPE_MISSING", admin=OK)
NO_APP = {APP: "NOT_FOR_APPS"}
OWNER = answers("SCOPE_MISSING", own=OK, admin=OK) | NO_APP
READERS = in_game(OK)
PUBLIC = in_game(OK, nobody="NO_SUCH_GAME", visitor=OK)
CHAT_READERS = PUBLIC | {"visitor": "TOKEN_MISSING"}
HOST = in_game("NOT_HOST", own=OK)
PLAYERS = in_game("NOT_SEATED", own=OK, other=OK)
TO_ACT = in_game("NOT_SEATED", own=OK, other="NOT_YOUR_TURN")
UNWARNED = in_game("NOT_SEATED", own="NOT_AWAITED", other="NOT_WARNED")
SEAT_1 = in_game("NOT_SEATED", own=OK, other="NOT_YOUR_SEAT")
FOLLOWERS = in_tournament(OK)
PUBLIC_FOLLOWERS = in_tournament(OK, nobody="NO_SUCH_TOURNAMENT", visitor=OK)
ORGANISERS = in_tournament("TOURNAMENT_ROLE_NEEDED", organiser=OK, admin=OK)
REFEREES = ORGANISERS | {"referee": OK}
ENTRANT_1 = REFEREES | {"own": OK}
ALREADY_ENTERED = dict.fromkeys(("own", "other"), "ALREADY_ENTERED")


@dataclass
class Row:
    """`scope` is the one that the RPC needs, if any. `scene` sets the stage, and gives some fields of the request."""

    scope: str | None
    answers: dict
    scene: object = Cast.nothing
    fields: dict = field(default_factory=dict)


A_MOVE = {"move": {"draft_minor": {"minor": 1}}}
A_FILE = base64.b64encode(write_export(Game.new(2), ["Ada", "Bob"]).data).decode()
TOMORROW = (datetime.now(UTC) + timedelta(days=1)).isoformat()
A_WEBHOOK = {"url": "https://example.test/hook", "style": "WEBHOOK_STYLE_SLACK"}
AT_THE_CLUB = {"gateway_url": apps.GATEWAY}
SEAT = {"seat": 1}
WHY = {"reason": "A test"}
ABOUT_ENTRANT_1 = {"entrant": 1, **WHY}
AT_TABLE_1 = {"round": 1, "table": 1, **WHY}
MAY_REFEREE = ("referee", "organiser", "admin")

ROWS = {
    "CreateAccount": Row(None, ANYONE, Cast.newcomer, {"password": PASSWORD}),
    "LogIn": Row(None, ANYONE, Cast.with_password),
    "RecoverAccount": Row(None, ANYONE, Cast.with_recovery_code, {"new_password": PASSWORD}),
    "WhoAmI": Row(None, ANY_ACCOUNT),
    "ChangePassword": Row(None, ANY_ACCOUNT | NO_APP, fields={"password": PASSWORD, "new_password": PASSWORD * 2}),
    "GetAccount": Row("read", ANY_ACCOUNT, Cast.account),
    "ListTokens": Row(None, OWNER, Cast.account),
    "RevokeToken": Row(None, OWNER, Cast.account),
    "EraseAccount": Row(None, OWNER, Cast.account, {"password": PASSWORD}),
    "IssueToken": Row(None, OWNER, Cast.account),
    "IssueRecoveryCode": Row("admin", ADMINS, Cast.account),
    "ChangeScopes": Row("admin", ADMINS, Cast.account, {"grant": ["SCOPE_ADMIN"]}),
    "MarkAsBot": Row(None, OWNER, Cast.account),
    "CallOauth": Row(None, ANYONE, fields={"endpoint": "OAUTH_ENDPOINT_METADATA", **AT_THE_CLUB}),
    "DescribeSignIn": Row(None, ANY_ACCOUNT | NO_APP, Cast.device),
    "AnswerSignIn": Row(None, ANY_ACCOUNT | NO_APP, fields={"query": apps.query(), "allow": True, **AT_THE_CLUB}),
    "ListApps": Row(None, OWNER, Cast.with_app),
    "RevokeApp": Row(None, OWNER, Cast.with_app),
    "EndorseKey": Row("play", answers("BAD_SIGNATURE", own=OK) | NO_APP, Cast.endorsement),
    "ReplaceKey": Row(None, answers("BAD_SIGNATURE", own=OK) | NO_APP, Cast.replacement),
    "AddDevice": Row("play", ANY_ACCOUNT | NO_APP, fields={"key": "A" * 43 + "=", "name": "A phone"}),
    "ListDevices": Row("play", ANY_ACCOUNT | NO_APP),
    "CreateGame": Row("play", ANY_ACCOUNT, fields={"players": 2}),
    "ImportGame": Row("play", ANY_ACCOUNT, fields={"file": A_FILE}),
    "ForkGame": Row("play", READERS, Cast.playing, {"at_version": 3}),
    "JoinGame": Row("play", in_game("NO_SEAT_FOR_YOU", own="ONE_SEAT_EACH", other=OK, spectator=OK), Cast.lobby),
    "LeaveGame": Row("play", PLAYERS, Cast.lobby),
    "InvitePlayer": Row("play", HOST, Cast.lobby, {"player": {"bot": "random"}}),
    "RemovePlayer": Row("play", HOST, Cast.lobby, {"seat": 2}),
    "SetTitle": Row("play", HOST, Cast.lobby, {"title": "Friday night"}),
    "SetInvitationLink": Row("play", HOST, Cast.lobby),
    "GetInvitationLink": Row("play", HOST, Cast.linked),
    "PreviewInvitation": Row("read", ANY_ACCOUNT, Cast.linked),
    "PlanRematch": Row("play", PLAYERS, Cast.resigned),
    "CancelGame": Row("play", HOST, Cast.lobby),
    "StartGame": Row("play", PLAYERS, Cast.full),
    "PlayMove": Row("play", TO_ACT, Cast.playing, A_MOVE),
    "PlayMoves": Row("play", TO_ACT, Cast.playing, A_MOVE | {"request_id": "first"}),
    "RequestUndo": Row("play", PLAYERS, Cast.moved),
    "ProposePause": Row("play", PLAYERS, Cast.playing),
    "AnswerProposal": Row("play", in_game("NOT_SEATED", own="NOT_ASKED", other=OK), Cast.voting),
    "WithdrawProposal": Row("play", in_game("NOT_SEATED", own=OK, other="NOT_YOUR_PROPOSAL"), Cast.voting),
    "ResumeGame": Row("play", PLAYERS, Cast.paused),
    "Resign": Row("play", SEAT_1, Cast.playing, {"seat": 1}),
    "TakeHoliday": Row("play", PLAYERS, Cast.playing, {"days": 1}),
    "WarnAbsentPlayer": Row(
        "play", PLAYERS | {"own": "NOT_AWAITED", "other": "TOO_SOON_TO_WARN"}, Cast.unclocked, SEAT
    ),
    "ProposeReplacement": Row("play", UNWARNED, Cast.unclocked, SEAT | {"player": {"bot": "random"}}),
    "ProposeForfeit": Row("play", UNWARNED, Cast.unclocked, SEAT),
    "SetNote": Row("play", in_game(OK), Cast.playing, {"text": "Buy SIK"}),
    "GetNote": Row("play", in_game(OK), Cast.playing),
    "SetStandingOrders": Row("play", SEAT_1, Cast.playing, {"seat": 1}),
    "GetStandingOrders": Row("play", SEAT_1, Cast.playing, {"seat": 1}),
    "Intervene": Row(
        "play", in_game("NOT_REFEREE", referee=OK, admin=OK), Cast.playing, {"act": {"end_play": {}}, **WHY}
    ),
    "GetGame": Row("read", PUBLIC, Cast.playing),
    "GetComponents": Row("read", PUBLIC, Cast.playing),
    "ListHistory": Row("read", PUBLIC, Cast.playing),
    "WatchGame": Row("read", PUBLIC, Cast.playing),
    "ListGames": Row("read", ANYONE),
    "GetProfile": Row("read", ANYONE, Cast.account),
    "ListRatingHistory": Row("read", ANYONE, Cast.account),
    "ListLeaderboard": Row("read", ANYONE),
    "GetStatistics": Row("read", ANYONE),
    "RebuildViews": Row("admin", ADMINS),
    "CheckViews": Row("admin", ADMINS),
    "SuggestRuns": Row("read", PUBLIC, Cast.running),
    "LookAhead": Row("read", PUBLIC, Cast.running),
    "ValueRun": Row("read", PUBLIC, Cast.running),
    "DrawBoard": Row("read", PUBLIC, Cast.playing),
    "DrawLays": Row("read", PUBLIC, Cast.playing, {"hex": "C8"}),
    "ExportGame": Row("read", PUBLIC, Cast.playing, {"format": "EXPORT_FORMAT_AUDIT"}),
    "ExportGames": Row("read", ANYONE, Cast.playing, {"format": "EXPORT_FORMAT_LEDGER"}),
    "ListLedger": Row("read", PUBLIC, Cast.playing),
    "GetSeries": Row("read", PUBLIC, Cast.playing),
    "ListKeys": Row(None, ANYONE),
    "ScanLogs": Row("admin", ADMINS),
    "ExportLog": Row("admin", ADMINS, Cast.log),
    "PostChat": Row("play", in_game(OK, spectator="NOT_SEATED"), Cast.playing, {"text": "Hello"}),
    "ListChat": Row("read", CHAT_READERS, Cast.moved),
    "WatchChat": Row("read", CHAT_READERS, Cast.moved),
    "ListInbox": Row("read", ANY_ACCOUNT),
    "WatchInbox": Row("read", ANY_ACCOUNT),
    "SetWebhook": Row("play", answers("WEBHOOKS_ARE_OFF") | NO_APP, fields=A_WEBHOOK),
    "GetWebhook": Row("play", ANY_ACCOUNT | NO_APP),
    "ClearWebhook": Row("play", ANY_ACCOUNT | NO_APP),
    "WatchEvents": Row("read", PUBLIC, Cast.followed),
    "CreateWebhook": Row("play", answers("WEBHOOKS_ARE_OFF") | NO_APP, fields=A_WEBHOOK),
    "ListWebhooks": Row("play", ANY_ACCOUNT | NO_APP),
    "DeleteWebhook": Row("play", ANY_ACCOUNT | NO_APP, fields={"webhook_id": "inbox"}),
    "ListDeliveries": Row("play", answers("NO_SUCH_WEBHOOK") | NO_APP, fields={"webhook_id": "inbox"}),
    "SetMentions": Row("play", ANY_ACCOUNT | NO_APP, fields={"mentions": {"slack_user_id": "U012AB3CD"}}),
    "CreateTournament": Row("organise", ANY_ACCOUNT),
    "ListTournaments": Row("read", ANYONE),
    "GetTournament": Row("read", PUBLIC_FOLLOWERS, Cast.entered),
    "WatchTournament": Row("read", PUBLIC_FOLLOWERS, Cast.entered),
    "ListTournamentHistory": Row("read", FOLLOWERS, Cast.entered),
    "ExportTournament": Row(
        "read",
        PUBLIC_FOLLOWERS | {"spectator": "NOT_ENTERED", "visitor": "TOKEN_MISSING"},
        Cast.entered,
        {"format": "TOURNAMENT_EXPORT_FORMAT_AUDIT"},
    ),
    "RegisterEntrant": Row("play", ANY_ACCOUNT | ALREADY_ENTERED, Cast.entered),
    "ClaimEntry": Row("play", ANY_ACCOUNT | ALREADY_ENTERED, Cast.entered),
    "EnterPlayers": Row("organise", ORGANISERS, Cast.entered, {"player": {"name": "Fourth"}}),
    "PreviewRoster": Row("organise", ORGANISERS, Cast.entered, {"roster": b64encode(b"Name\nAl").decode()}),
    "ReissueEntryCode": Row("organise", ORGANISERS, Cast.entered, {"entrant": 3}),
    "EraseEntrant": Row("organise", ORGANISERS, Cast.entered, {"entrant": 1}),
    "AdvanceTournament": Row("organise", ORGANISERS, Cast.entered),
    "SetTournamentReferees": Row("organise", ORGANISERS, Cast.entered, WHY),
    "AbandonTournament": Row("organise", ORGANISERS, Cast.entered, WHY),
    "CheckInEntrant": Row("play", ENTRANT_1, Cast.checking_in, {"entrant": 1}),
    "WithdrawEntrant": Row("play", ENTRANT_1, Cast.entered, ABOUT_ENTRANT_1),
    "ReinstateEntrant": Row("play", REFEREES, Cast.withdrawn, ABOUT_ENTRANT_1),
    "PenaliseEntrant": Row("play", REFEREES, Cast.entered, {"points": 1, **ABOUT_ENTRANT_1}),
    "RecordNoShow": Row("play", REFEREES, Cast.seated, ABOUT_ENTRANT_1),
    "SubstituteEntrant": Row("play", REFEREES, Cast.seated, {"substitute": 3, **ABOUT_ENTRANT_1}),
    "SetRoundDeadline": Row("play", REFEREES, Cast.seated, {"deadline": TOMORROW, **WHY}),
    "CallTableTime": Row("play", REFEREES, Cast.seated, {"table": 1, **WHY}),
    "ChangeTournamentSettings": Row("organise", ORGANISERS, Cast.entered, {"fields": ["table_size"], **WHY}),
    "EditEntry": Row("organise", ORGANISERS, Cast.entered, {"name": "Another", **ABOUT_ENTRANT_1}),
    "UnclaimEntry": Row("organise", ORGANISERS, Cast.entered, ABOUT_ENTRANT_1),
    "ApproveEntrant": Row("organise", ORGANISERS, Cast.entered, {"entrant": 1}),
    "RemoveEntrant": Row("organise", ORGANISERS, Cast.entered, ABOUT_ENTRANT_1),
    "TakeBackRound": Row("organise", ORGANISERS, Cast.held, {"round": 1, **WHY}),
    "ReseatRound": Row("organise", ORGANISERS, Cast.held, {"round": 1, **WHY}),
    "FinishTournament": Row("organise", ORGANISERS, Cast.held, WHY),
    "ResumeTournament": Row("organise", ORGANISERS, Cast.finished, WHY),
    "CreateNextSeason": Row("organise", ORGANISERS, Cast.finished, {"title": "Next"}),
    "DisqualifyEntrant": Row("play", REFEREES, Cast.entered, ABOUT_ENTRANT_1),
    "MakeAnnouncement": Row("play", REFEREES, Cast.entered, {"text": "Lunch"}),
    "MoveEntrant": Row("play", REFEREES, Cast.held, {"table": 1, "entrant": 3, **WHY}),
    "SwapEntrants": Row("play", REFEREES, Cast.held, {"other": 3, **ABOUT_ENTRANT_1}),
    "StartRound": Row("play", REFEREES, Cast.held),
    "VoidTableResult": Row("play", REFEREES, Cast.held, AT_TABLE_1),
    "WithdrawTableScores": Row("play", REFEREES | dict.fromkeys(MAY_REFEREE, "NO_TYPED_SCORES"), Cast.held, AT_TABLE_1),
    "RetryTable": Row("play", REFEREES | dict.fromkeys(MAY_REFEREE, "NOTHING_TO_RETRY"), Cast.held, AT_TABLE_1),
    "EnterTableScores": Row("play", REFEREES, Cast.seated, {"round": 1, "table": 1, "scores": [2, 1], **WHY}),
}

OAUTH_ROWS = {
    "/.well-known/oauth-authorization-server": (None, 200),
    "/authorize": (None, 200),
    "/device": (None, 200),
    "/apps": (None, 200),
    "/oauth/device": ({"client_id": "app"}, 200),
    "/oauth/token": (apps.exchange("a guess"), 400),
    "/oauth/revoke": ({"client_id": "app", "token": "a guess"}, 200),
}
"""The form to post, if any, and the status. No token opens these addresses, and none is needed."""

PICTURES = {role: {OK: 200, "NO_SUCH_GAME": 404}[code] for role, code in PUBLIC.items()}
UNFURLING = {role: role in ("spectator", "visitor") for role in ROLES}
PAGE_ROWS = {
    "/games/{id}/board.png": (Cast.playing, PICTURES),
    "/games/{id}/board.svg": (Cast.playing, PICTURES),
    "/games/{id}": (Cast.playing, UNFURLING),
    "/tournaments/{id}": (Cast.entered, UNFURLING),
}
"""The scene, and for each role the status of a picture, or whether a page tells anything."""


async def answer(admin, name, token, fields):
    request = ParseDict(fields, GetMessageClass(METHODS[name].input_type)(), ignore_unknown_fields=True)
    return await answer_to(admin, name, token, request)


async def answer_to(admin, name, token, request, seconds=60):
    """`OK`, or the code of the refusal. Of a stream, the first answer counts."""
    method = METHODS[name]
    channel, path = admin.connection.channels.route(method)
    rpc = channel.stream_stream(path, type(request).SerializeToString, GetMessageClass(method.output_type).FromString)

    async def requests():
        if not method.client_streaming or STREAM_ACCEPTED in list(await call.initial_metadata()):
            yield request

    call = rpc(requests(), metadata=[("authorization", f"Bearer {token}")] if token else [], timeout=seconds)
    try:
        first = await call.read()
        return first.refusal.code if name == "PlayMoves" and first.refusal.code else OK
    except grpc.aio.AioRpcError as error:
        return ApiError.from_grpc(error).code
    finally:
        call.cancel()


def test_every_rpc_has_a_row():
    assert ROWS.keys() == METHODS.keys()


@pytest.mark.parametrize("name", ROWS)
async def test_each_role_gets_its_answer(name, admin, new_player):
    row = ROWS[name]

    async def as_role(role):
        cast = await Cast.of(admin, new_player, role)
        return role, await answer(admin, name, await cast.token(role), await row.scene(cast) | row.fields)

    assert dict(await asyncio.gather(*map(as_role, [*ROLES, APP]))) == {APP: row.answers["own"]} | row.answers


async def test_each_address_of_oauth_gives_every_role_the_same_answer(backend, admin, new_player):
    assert OAUTH_ROWS.keys() == {route.path for route in oauth_routes(None)}
    async with httpx.AsyncClient(base_url=backend.web_url, trust_env=False, verify=False, timeout=60) as http:
        for role in (*ROLES, APP):
            token = await (await Cast.of(admin, new_player, role)).token(role)
            headers = {"authorization": f"Bearer {token}"} if token else {}
            for path, (form, status) in OAUTH_ROWS.items():
                response = await http.request("POST" if form else "GET", path, data=form, headers=headers)
                assert (role, path, response.status_code) == (role, path, status)


def test_every_page_has_a_row():
    assert PAGE_ROWS.keys() == {route.path for route in (*picture_routes(None), *link_routes(None, None))}


async def page_answer(web_url, path, cast, role):
    address, token = path.format(id=next(iter((await PAGE_ROWS[path][0](cast)).values()))), await cast.token(role)
    async with httpx.AsyncClient(base_url=web_url, trust_env=False, verify=False, timeout=60) as http:
        response = await http.get(address, headers={"authorization": f"Bearer {token}"} if token else {})
    return response.status_code if "board" in path else "og:title" in response.raise_for_status().text


@pytest.mark.parametrize("path", PAGE_ROWS)
async def test_each_role_gets_its_page(path, backend, admin, new_player):
    expected = PAGE_ROWS[path][1]
    for role in (*ROLES, APP):
        got = await page_answer(backend.web_url, path, await Cast.of(admin, new_player, role), role)
        assert (role, got) == (role, expected.get(role, expected["own"]))


async def test_each_rpc_needs_its_scope_and_no_other(admin, new_player):
    for scope in SCOPES:
        refused = set()
        for name in METHODS:
            if await answer(admin, name, (await new_player(scopes=[scope])).token, {}) == "SCOPE_MISSING":
                refused.add(name)
        assert refused == {name for name, row in ROWS.items() if row.scope not in (None, scope)}


async def test_where_registration_is_closed_only_the_way_in_needs_no_token(store, redis_url):
    async with hosted(redis_url, *set(service_names()) - {"accounts"}, registration="admin") as closed:
        needless = {name for name in METHODS if await answer(closed.admin, name, None, {}) != "TOKEN_MISSING"}
        cast = await Cast.of(closed.admin, closed.new_player, "visitor")
        pages = [await page_answer(closed.runtime.http_address, path, cast, "visitor") for path in PAGE_ROWS]
    assert pages == [401, 401, False, False]
    assert needless == {name for name, row in ROWS.items() if row.scope is None and row.answers["nobody"] == OK}
