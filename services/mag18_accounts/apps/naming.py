"""What an app is called. None is registered, so it is known by where it redirects, or else by its own word."""

import re
from urllib.parse import parse_qs

from mag18_accounts.tokens import MAX_NAME_CHARS
from mag18_shared.account import App

MAX_REDIRECT_CHARS = 500

REDIRECT_RULE = (
    "The redirect_uri is https://HOST/PATH, http://localhost:PORT/PATH, or has a scheme of the app's own with a dot, "
    f"as in com.example.app:/PATH. It has up to {MAX_REDIRECT_CHARS} ASCII characters and no fragment, and its query "
    "has no code, state, iss or error."
)
CLIENT_ID_RULE = f"The client_id is any name that the app chooses, in one line of up to {MAX_NAME_CHARS} characters."

# These are strict so that no browser can read another host in an address than the one that the user is shown.
_URI = re.compile(rf"[\w.~:/?\[\]@!$&'()*+,;=%-]{{1,{MAX_REDIRECT_CHARS}}}", re.ASCII)
_LOOPBACK = re.compile(r"https?://(localhost|127\.0\.0\.1|\[::1\])(?::[0-9]{1,5})?(?:[/?].*)?")
_WEBSITE = re.compile(r"https://([a-z0-9-]+(?:\.[a-z0-9-]+)*(?::[0-9]{1,5})?)(?:[/?].*)?")
_OWN_SCHEME = re.compile(r"([a-z][a-z0-9-]*(?:\.[a-z0-9-]+)+):/[^\[\]]*")
_ANSWER_PARAMETERS = {"code", "state", "iss", "error"}


def app_at(redirect_uri: str) -> App | None:
    """The app that receives what is sent to this address. None if it is no safe place to send a code."""
    query = parse_qs(redirect_uri.partition("?")[2], keep_blank_values=True)
    if not _URI.fullmatch(redirect_uri) or _ANSWER_PARAMETERS & query.keys():
        return None
    address = redirect_uri.lower()
    if installed := _LOOPBACK.fullmatch(address) or _OWN_SCHEME.fullmatch(address):
        return App(name=installed[1], kind="installed")
    website = _WEBSITE.fullmatch(address)
    return App(name=website[1], kind="website") if website else None


def app_calling_itself(client_id: str) -> App | None:
    """None for a name that could hide something."""
    if not client_id.strip() or len(client_id) > MAX_NAME_CHARS or not client_id.isprintable():
        return None
    return App(name=" ".join(client_id.split()), kind="device")
