"""An account as it is stored."""

import hashlib
import hmac
import secrets
import unicodedata
from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel

from mag18_api.v1 import app_pb2
from mag18_runtime.callers import Caller, Scope

ERASED_HANDLE = "(erased)"


class App(BaseModel, frozen=True):
    name: str
    kind: Literal["website", "installed", "device"]

    def message(self, app_id: str = "") -> app_pb2.App:
        return app_pb2.App(app_id=app_id, name=self.name, kind=app_pb2.AppKind.Value(f"APP_KIND_{self.kind.upper()}"))


class Grant(BaseModel):
    """One sign-in of an app. It buys its first token with a code, and each later one with a refresh token."""

    app_id: str
    client_id: str
    redirect_uri: str = ""
    code_challenge: str = ""
    code_sha256: str
    family_sha256: str = ""  # Of the part that all its refresh tokens share. Empty until the code is spent.
    unspent_sha256: str  # Of the code or refresh token that buys the next token.
    spending_sha256: str = ""  # Of the one spent last with its request id, so that a retry is not taken for theft.
    lapses_at: datetime  # When the unspent one stops working.


class Token(BaseModel):
    name: str
    scopes: frozenset[Scope]
    secret_sha256: str
    created_at: datetime
    limited: bool = False
    expires_at: datetime | None = None
    grant: Grant | None = None

    @property
    def app_id(self) -> str:
        return self.grant.app_id if self.grant else ""


class Recovery(BaseModel):
    code_sha256: str
    expires_at: datetime


class Endorsement(BaseModel, frozen=True, ser_json_bytes="hex", val_json_bytes="hex"):
    key: bytes
    endorser: bytes
    signature: bytes


class Replacement(BaseModel, frozen=True, ser_json_bytes="hex", val_json_bytes="hex"):
    key: bytes
    signature: bytes
    time: datetime


class Device(BaseModel, frozen=True, ser_json_bytes="hex", val_json_bytes="hex"):
    key: bytes
    name: str
    added_at: datetime


class Account(BaseModel):
    """Erasing one leaves only its id and its time of creation."""

    account_id: str
    created_at: datetime
    handle: str = ERASED_HANDLE
    scopes: frozenset[Scope] = frozenset()
    bot: bool = False
    tokens: dict[str, Token] = {}
    apps: dict[str, App] = {}  # By id, the latest allowed last. A revoked one stays, to be named in histories.
    password_argon2: str = ""
    last_request_id: str = ""  # Of the last change that uses something up, so that its retry is not refused.
    recovery: Recovery | None = None
    endorsements: list[Endorsement] = []  # Of signing keys, the latest last.
    replacement: Replacement | None = None
    devices: list[Device] = []  # The latest last.

    @property
    def erased(self) -> bool:
        return self.handle == ERASED_HANDLE

    def caller(self, token_id: str, secret: str) -> Caller | None:
        token = self.tokens.get(token_id)
        if token is None or not hmac.compare_digest(token.secret_sha256, sha256(secret)):
            return None
        if token.expires_at and token.expires_at <= datetime.now(UTC):
            return None
        return Caller(self.account_id, token.scopes & self.scopes, token_id, token.app_id, self.is_limited(token))

    def is_limited(self, token: Token) -> bool:
        return token.limited or not token.scopes >= self.scopes


def sha256(secret: str) -> str:
    """Tokens and recovery codes are random and long, so a fast hash protects them."""
    return hashlib.sha256(secret.encode()).hexdigest()


def new_secret(account_id: str, token_id: str) -> str:
    return f"mag18_{account_id}_{token_id}_{secrets.token_hex(20)}"


def tidy_handle(typed: str) -> str:
    """A handle as it is shown: in Unicode's NFKC form, with single spaces and plain apostrophes."""
    return " ".join(unicodedata.normalize("NFKC", typed).replace("’", "'").split())


def fold_handle(typed: str) -> str:
    """What all spellings of one handle have in common."""
    return tidy_handle(tidy_handle(typed).casefold())
