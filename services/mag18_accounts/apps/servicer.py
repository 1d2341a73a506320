"""The part of AccountService that concerns apps."""

import json
from urllib.parse import urlsplit

import structlog

from mag18.refusal import Refused
from mag18_accounts.accounts import Accounts
from mag18_accounts.apps import grants
from mag18_accounts.apps.protocol import Request, Server, metadata, refuse
from mag18_accounts.apps.sign_in import SignIns
from mag18_accounts.messages import own_or_as_admin, scope_numbers, timestamp
from mag18_accounts.refusals import GatewayUnknown
from mag18_api.v1 import account_service_pb2 as pb
from mag18_runtime.callers import Caller, needs, open_to_anyone
from mag18_runtime.paging import page_of
from mag18_runtime.runtime import Runtime
from mag18_runtime.settings import checked_origin
from mag18_shared.account import Token
from mag18_shared.directory import Directory

log = structlog.get_logger()


class AppServicer:
    def __init__(self, runtime: Runtime, accounts: Accounts, sign_ins: SignIns) -> None:
        self._runtime, self._directory = runtime, runtime.shared(Directory)
        self._accounts, self._sign_ins = accounts, sign_ins

    @open_to_anyone
    async def CallOauth(self, request: pb.CallOauthRequest, caller: Caller | None) -> pb.CallOauthResponse:
        match request.endpoint:
            case pb.OAUTH_ENDPOINT_METADATA:
                answer = metadata(self._issuer(request.gateway_url))
            case pb.OAUTH_ENDPOINT_TOKEN:
                answer = await self._sign_ins.issue_token(request.form, request.request_id)
            case pb.OAUTH_ENDPOINT_DEVICE:
                answer = await self._sign_ins.start_device(request.form, self._issuer(request.gateway_url))
            case pb.OAUTH_ENDPOINT_REVOKE:
                answer = await self._sign_ins.revoke_token(request.form)
            case _:
                refuse("invalid_request", "Name the endpoint.")
        return pb.CallOauthResponse(json=json.dumps(answer))

    @needs()
    async def DescribeSignIn(self, request: pb.DescribeSignInRequest, caller: Caller) -> pb.DescribeSignInResponse:
        caller.require_full_token()
        account = await self._directory.get(caller.account_id)
        if request.HasField("user_code"):
            ask = await self._sign_ins.ask_of_device(caller, request.user_code)
        else:
            ask = Server(account).ask_in(Request(request.query))
        return pb.DescribeSignInResponse(
            app=ask.app.message(), scopes=scope_numbers(ask.scopes_from(account)), redirect_uri=ask.redirect_uri
        )

    @needs()
    async def AnswerSignIn(self, request: pb.AnswerSignInRequest, caller: Caller) -> pb.AnswerSignInResponse:
        caller.require_full_token()
        if request.HasField("user_code"):
            await self._sign_ins.answer_device(caller, request.user_code, request.allow)
            return pb.AnswerSignInResponse()
        issuer = self._issuer(request.gateway_url)
        location = await self._sign_ins.answer_query(caller, request.query, request.allow, issuer, request.request_id)
        return pb.AnswerSignInResponse(location=location)

    @needs()
    async def ListApps(self, request: pb.ListAppsRequest, caller: Caller) -> pb.ListAppsResponse:
        caller.require_no_app()
        account = await self._directory.get(own_or_as_admin(request.account_id, caller))
        held: dict[str, list[Token]] = {}
        for _, token in grants.live_tokens(account):
            if token.app_id:
                held.setdefault(token.app_id, []).append(token)
        apps = {}
        for app_id, tokens in held.items():
            allowed_at = min(token.created_at for token in tokens)
            apps[allowed_at, app_id] = pb.AllowedApp(
                app=account.apps[app_id].message(app_id),
                scopes=scope_numbers({scope for token in tokens for scope in token.scopes}),
                allowed_at=timestamp(allowed_at),
            )
        page, next_page_token = page_of(apps, request, "apps", account.account_id)
        return pb.ListAppsResponse(apps=page, next_page_token=next_page_token)

    @needs()
    async def RevokeApp(self, request: pb.RevokeAppRequest, caller: Caller) -> pb.RevokeAppResponse:
        caller.require_full_token()
        account_id = own_or_as_admin(request.account_id, caller)
        await self._accounts.change(account_id, lambda account: grants.revoke_app(account, request.app_id))
        log.info("app revoked", account_id=account_id, app_id=request.app_id, by=caller.account_id)
        return pb.RevokeAppResponse()

    def _issuer(self, as_known_to_caller: str) -> str:
        """A caller's word for it is never stored, and goes into no answer but their own."""
        url = self._runtime.settings.public_url or as_known_to_caller or self._runtime.http_address
        try:
            issuer = checked_origin(url)
        except ValueError:
            raise Refused(GatewayUnknown()) from None
        if not as_known_to_caller and urlsplit(issuer).hostname in ("0.0.0.0", "::"):
            raise Refused(GatewayUnknown())
        return issuer
