"""The typed, asynchronous SDK.

    async with Client("localhost:5018", token) as client:
        me = await client.accounts.who_am_i()

Methods answer with the API's proto messages, and fail with `ApiError` alone. Request ids, deadlines,
retries, paging and the resuming of watches are taken care of.

Each namespace (`client.accounts`) is one module, whose methods build a request and hand it to
`mag18_client.connection.Connection`: `call`, `pages`, `watch` or `open_stream`.
"""

from mag18_client.client import Client
from mag18_client.errors import ApiError

__all__ = ["ApiError", "Client"]
