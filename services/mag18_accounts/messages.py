"""Between accounts and the messages of AccountService."""

from collections.abc import Collection, Iterable
from datetime import datetime

from google.protobuf.timestamp_pb2 import Timestamp

from mag18.refusal import Refused
from mag18_accounts.refusals import UnknownScope
from mag18_api.v1 import account_service_pb2 as pb
from mag18_runtime.callers import Caller, Scope
from mag18_shared.account import Account

_SCOPES = {pb.Scope.Value(f"SCOPE_{scope.name}"): scope for scope in Scope}


def own_or_as_admin(account_id: str, caller: Caller) -> str:
    if account_id not in ("", caller.account_id):
        caller.require(Scope.ADMIN)
    return account_id or caller.account_id


def scopes_in(numbers: Iterable[pb.Scope.ValueType]) -> frozenset[Scope]:
    try:
        return frozenset(_SCOPES[number] for number in numbers)
    except KeyError:
        raise Refused(UnknownScope()) from None


def scope_numbers(scopes: Collection[Scope]) -> list[pb.Scope.ValueType]:
    return [number for number, scope in _SCOPES.items() if scope in scopes]


def timestamp(time: datetime) -> Timestamp:
    return Timestamp(seconds=int(time.timestamp()))


def account_message(account: Account) -> pb.Account:
    return pb.Account(
        account_id=account.account_id,
        handle=account.handle,
        scopes=scope_numbers(account.scopes),
        created_at=timestamp(account.created_at),
        erased=account.erased,
        bot=account.bot,
    )


def token_message(account: Account, token_id: str) -> pb.TokenInfo:
    token = account.tokens[token_id]
    return pb.TokenInfo(
        token_id=token_id,
        name=token.name,
        scopes=scope_numbers(token.scopes),
        created_at=timestamp(token.created_at),
        app=account.apps[token.app_id].message(token.app_id) if token.app_id else None,
        expires_at=timestamp(token.expires_at) if token.expires_at else None,
        limited=account.is_limited(token),
    )
