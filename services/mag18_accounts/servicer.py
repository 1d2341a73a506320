"""AccountService: who may ask for what, and the translation to and from its messages."""

from datetime import timedelta
from functools import partial

import structlog

from mag18.refusal import Refused
from mag18_accounts.accounts import Accounts
from mag18_accounts.apps.grants import live_tokens
from mag18_accounts.apps.servicer import AppServicer
from mag18_accounts.apps.sign_in import SignIns
from mag18_accounts.messages import account_message, own_or_as_admin, scopes_in, timestamp, token_message
from mag18_accounts.refusals import RegistrationClosed
from mag18_accounts.settings import AccountSettings
from mag18_accounts.signing_keys import add_device, add_endorsement, page_of_devices, replace_keys
from mag18_api.v1 import account_service_pb2 as pb
from mag18_runtime.callers import Caller, Scope, needs, open_to_anyone
from mag18_runtime.paging import page_of
from mag18_runtime.refusals import BadToken, NoSuchAccount, ScopeMissing
from mag18_runtime.runtime import Runtime

PLAYER_SCOPES = frozenset({Scope.READ, Scope.PLAY})

log = structlog.get_logger()


class AccountServicer(AppServicer):
    def __init__(self, runtime: Runtime, accounts: Accounts, sign_ins: SignIns, settings: AccountSettings) -> None:
        super().__init__(runtime, accounts, sign_ins)
        self._settings, self._anyone_may_register = settings, runtime.settings.registration == "open"

    @open_to_anyone
    async def CreateAccount(self, request: pb.CreateAccountRequest, caller: Caller | None) -> pb.CreateAccountResponse:
        admin_id = caller.account_id if caller and caller.is_admin else ""
        scopes = scopes_in(request.scopes) or PLAYER_SCOPES
        if not admin_id and not self._anyone_may_register:
            raise Refused(RegistrationClosed())
        if not admin_id and not scopes <= PLAYER_SCOPES:
            raise Refused(ScopeMissing(Scope.ADMIN))
        account, token = await self._accounts.create(
            admin_id, request.handle, request.password, scopes, request.request_id
        )
        return pb.CreateAccountResponse(account=account_message(account), token=token)

    @open_to_anyone
    async def LogIn(self, request: pb.LogInRequest, caller: Caller | None) -> pb.LogInResponse:
        account, token = await self._accounts.log_in(
            request.handle, request.password, request.token_name, scopes_in(request.scopes), request.request_id
        )
        return pb.LogInResponse(account=account_message(account), token=token)

    @needs()
    async def WhoAmI(self, request: pb.WhoAmIRequest, caller: Caller) -> pb.WhoAmIResponse:
        account = await self._directory.get(caller.account_id)
        if caller.token_id not in account.tokens:
            raise Refused(BadToken())
        token_info = token_message(account, caller.token_id)
        return pb.WhoAmIResponse(account=account_message(account), token_info=token_info)

    @needs(Scope.READ)
    async def GetAccount(self, request: pb.GetAccountRequest, caller: Caller) -> pb.GetAccountResponse:
        account_id = request.account_id or await self._directory.id_of(request.handle)
        account, _ = await self._directory.read(account_id)
        if account is None:
            raise Refused(NoSuchAccount(account_id))
        return pb.GetAccountResponse(account=account_message(account))

    @needs()
    async def ListTokens(self, request: pb.ListTokensRequest, caller: Caller) -> pb.ListTokensResponse:
        caller.require_no_app()
        account = await self._directory.get(own_or_as_admin(request.account_id, caller))
        tokens = {(token.created_at, key): token_message(account, key) for key, token in live_tokens(account)}
        page, next_page_token = page_of(tokens, request, "tokens", account.account_id)
        return pb.ListTokensResponse(tokens=page, next_page_token=next_page_token)

    @needs()
    async def IssueToken(self, request: pb.IssueTokenRequest, caller: Caller) -> pb.IssueTokenResponse:
        account_id = own_or_as_admin(request.account_id, caller)
        caller.require_full_token()
        wanted = request.token_name, scopes_in(request.scopes), request.request_id
        if account_id == caller.account_id:
            token = await self._accounts.issue_personal_token(caller, *wanted)
        else:
            _, token = await self._accounts.issue_token(account_id, *wanted)
        log.info("token issued", account_id=account_id, by=caller.account_id)
        return pb.IssueTokenResponse(token=token)

    @needs()
    async def RevokeToken(self, request: pb.RevokeTokenRequest, caller: Caller) -> pb.RevokeTokenResponse:
        account_id, token_id = own_or_as_admin(request.account_id, caller), request.token_id or caller.token_id
        await self._accounts.revoke_token(caller, account_id, token_id, request.request_id)
        return pb.RevokeTokenResponse()

    @needs()
    async def ChangePassword(self, request: pb.ChangePasswordRequest, caller: Caller) -> pb.ChangePasswordResponse:
        caller.require_no_app()
        await self._accounts.change_password(caller, request.password, request.new_password, request.request_id)
        return pb.ChangePasswordResponse()

    @needs(Scope.ADMIN)
    async def IssueRecoveryCode(
        self, request: pb.IssueRecoveryCodeRequest, caller: Caller
    ) -> pb.IssueRecoveryCodeResponse:
        lifetime = timedelta(seconds=self._settings.recovery_seconds)
        code, expires_at = await self._accounts.issue_recovery_code(request.account_id, lifetime)
        log.info("recovery code issued", account_id=request.account_id, by=caller.account_id)
        return pb.IssueRecoveryCodeResponse(recovery_code=code, expires_at=timestamp(expires_at))

    @open_to_anyone
    async def RecoverAccount(
        self, request: pb.RecoverAccountRequest, caller: Caller | None
    ) -> pb.RecoverAccountResponse:
        account, token = await self._accounts.recover(
            request.handle, request.recovery_code, request.new_password, request.request_id
        )
        return pb.RecoverAccountResponse(account=account_message(account), token=token)

    @needs(Scope.ADMIN)
    async def ChangeScopes(self, request: pb.ChangeScopesRequest, caller: Caller) -> pb.ChangeScopesResponse:
        grant, revoke = scopes_in(request.grant), scopes_in(request.revoke)
        account = await self._accounts.change_scopes(request.account_id, grant, revoke)
        log.info("scopes changed", account_id=account.account_id, scopes=sorted(account.scopes), by=caller.account_id)
        return pb.ChangeScopesResponse(account=account_message(account))

    @needs(Scope.PLAY)
    async def EndorseKey(self, request: pb.EndorseKeyRequest, caller: Caller) -> pb.EndorseKeyResponse:
        caller.require_no_app()
        await self._accounts.change_as(caller, partial(add_endorsement, request.endorsement))
        return pb.EndorseKeyResponse()

    @needs()
    async def ReplaceKey(self, request: pb.ReplaceKeyRequest, caller: Caller) -> pb.ReplaceKeyResponse:
        caller.require_full_token()
        await self._accounts.change_as(caller, partial(replace_keys, request.replacement))
        log.info("signing key replaced", account_id=caller.account_id)
        return pb.ReplaceKeyResponse()

    @needs(Scope.PLAY)
    async def AddDevice(self, request: pb.AddDeviceRequest, caller: Caller) -> pb.AddDeviceResponse:
        caller.require_no_app()
        await self._accounts.change_as(caller, partial(add_device, request))
        return pb.AddDeviceResponse()

    @needs(Scope.PLAY)
    async def ListDevices(self, request: pb.ListDevicesRequest, caller: Caller) -> pb.ListDevicesResponse:
        caller.require_no_app()
        return page_of_devices(await self._directory.get(caller.account_id), request)

    @needs()
    async def MarkAsBot(self, request: pb.MarkAsBotRequest, caller: Caller) -> pb.MarkAsBotResponse:
        account_id = own_or_as_admin(request.account_id, caller)
        caller.require_full_token()
        if request.unmark:  # Or a rating that a program had earned could pass for a person's.
            caller.require(Scope.ADMIN)
        account = await self._accounts.mark_as_bot(account_id, not request.unmark)
        return pb.MarkAsBotResponse(account=account_message(account))

    @needs()
    async def EraseAccount(self, request: pb.EraseAccountRequest, caller: Caller) -> pb.EraseAccountResponse:
        caller.require_no_app()
        account_id = own_or_as_admin(request.account_id, caller)
        await self._accounts.erase(caller, account_id, request.password)
        log.info("account erased", account_id=account_id, by=caller.account_id)
        return pb.EraseAccountResponse()
