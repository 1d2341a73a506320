"""One POST to a user's host, and what came of it."""

import asyncio
import base64
import hmac
import time
from email.utils import parsedate_to_datetime
from importlib import metadata
from typing import NamedTuple

import httpx

MAX_RETRY_AFTER_SECONDS = 86_400
USER_AGENT = f"mag18-webhooks/{metadata.version('mag18')}"


class Outcome(NamedTuple):
    failure: str = ""
    """In our own words, since an error's text might quote the URL."""
    status: int = 0
    retry_after_seconds: float = 0


class Poster:
    def __init__(self, timeout_seconds: float) -> None:
        self._timeout_seconds = timeout_seconds
        # Unlike a client, a bare transport follows no redirect, keeps no cookie, uses no proxy and logs no URL.
        self._transport = httpx.AsyncHTTPTransport(limits=httpx.Limits(max_keepalive_connections=0))

    async def post(self, url: str, body: bytes, headers: dict[str, str]) -> Outcome:
        """The answer's body is never read."""
        headers = {"content-type": "application/json", "user-agent": USER_AGENT, **headers}
        try:
            async with asyncio.timeout(self._timeout_seconds):
                request = httpx.Request("POST", url, content=body, headers=headers)
                response = await self._transport.handle_async_request(request)
                await response.aclose()
        except TimeoutError:
            return Outcome(f"The host did not answer within {self._timeout_seconds:g} s.")
        except httpx.HTTPError:
            return Outcome("The host could not be reached, or broke off.")
        status = response.status_code
        if response.is_success:
            return Outcome(status=status)
        failure = f"The host answered {status}{', and redirects are not followed' * response.is_redirect}."
        return Outcome(failure, status, seconds_in(response.headers.get("retry-after", "")))

    async def close(self) -> None:
        await self._transport.aclose()


def signed(secret: bytes, message_id: str, body: bytes) -> dict[str, str]:
    """The headers of Standard Webhooks."""
    now = str(int(time.time()))
    signature = base64.b64encode(hmac.digest(secret, f"{message_id}.{now}.".encode() + body, "sha256")).decode()
    return {"webhook-id": message_id, "webhook-timestamp": now, "webhook-signature": f"v1,{signature}"}


def seconds_in(retry_after: str) -> float:
    """How long a `Retry-After` asks to wait, as a number or a date.

    >>> [seconds_in(each) for each in ("1.5", "Fri, 31 Dec 9999 23:59:59 GMT", "-3", "nan", "soon", "")]
    [1.5, 86400, 0, 0, 0, 0]
    """
    try:
        seconds = float(retry_after)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(retry_after).timestamp() - time.time()
        except (ValueError, OverflowError):
            return 0
    return min(seconds, MAX_RETRY_AFTER_SECONDS) if seconds > 0 else 0
