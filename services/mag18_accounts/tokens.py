"""Adding a token to an account, and making room for it."""

from datetime import UTC, datetime

from mag18.refusal import Refused
from mag18_accounts.refusals import BadTokenName, ScopeNotGranted
from mag18_api.tokens import CONFIGURED_TOKEN_ID, ids_in
from mag18_runtime.callers import Scope
from mag18_shared.account import Account, Token, new_secret, sha256
from mag18_store.keys import derive_id

MAX_TOKENS = 100
MAX_NAME_CHARS = 64


def secret_for(account_id: str, request_id: str) -> str:
    """A new secret. A retry's has the same token id, and so takes the place of the one that was lost."""
    return new_secret(account_id, derive_id("token", account_id, request_id))


def add_token(
    account: Account, secret: str, name: str, scopes: frozenset[Scope] = frozenset(), *, personal: bool = False
) -> None:
    """Add a token, with all the account's scopes if none is named. Naming any limits it, as does being personal."""
    if len(name) > MAX_NAME_CHARS or not name.isprintable():
        raise Refused(BadTokenName(MAX_NAME_CHARS))
    if beyond := scopes - account.scopes:
        raise Refused(ScopeNotGranted(min(beyond)))
    tokens, (_, token_id) = account.tokens, ids_in(secret)
    tokens.pop(token_id, None)
    make_room(account, {key for key, token in tokens.items() if not token.grant}, MAX_TOKENS, name)
    tokens[token_id] = Token(
        name=name,
        scopes=scopes or account.scopes,
        secret_sha256=sha256(secret),
        created_at=datetime.now(UTC),
        limited=personal or bool(scopes),
    )


def make_room(account: Account, token_ids: set[str], limit: int, name: str) -> None:
    """Revoke one of these tokens if they are at their limit.

    Refusing the new one would lock out an owner who has lost the rest. So the oldest gives way, and first among
    those of the same name: logging in often from a browser does not cut off a bot.
    """
    if len(token_ids) >= limit:
        tokens, issued = account.tokens, token_ids - {CONFIGURED_TOKEN_ID}
        del tokens[min(issued, key=lambda key: (tokens[key].name != name, tokens[key].created_at))]
