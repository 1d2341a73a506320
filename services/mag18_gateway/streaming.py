"""What a stream needs over HTTP: gzip, and a heartbeat so that nothing on the way takes it for dead."""

import asyncio
import re
import struct
import zlib
from http import HTTPStatus

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEARTBEAT = "mag18-heartbeat"
HEARTBEAT_SECONDS = 20.0
MAX_HEARTBEAT_SECONDS = 60
GZIP_LEVEL = 1

_GZIP_HEADER = b"\x1f\x8b\x08\0\0\0\0\0\0\xff"  # RFC 1952, with no name and no time.
_ACCEPTS_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", re.IGNORECASE)


def kept_alive(app: ASGIApp) -> ASGIApp:
    """A client that asks for heartbeats gets an empty message. Any other gets a piece of gzip that holds nothing."""

    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        response = _Response(Headers(scope=scope), send)
        beating = asyncio.create_task(response.keep_beating())
        try:
            await app(scope, receive, response.send)
        finally:
            beating.cancel()

    return wrapped


class _Gzip:
    """One gzip file in pieces, which refer to those before them: a view is much like the last.

    A packer kept for every open stream would cost 256 KB, so each piece gets a new one, primed with the latest bytes.
    """

    def __init__(self) -> None:
        self._header, self._crc, self._length = _GZIP_HEADER, 0, 0
        self._latest = b""

    def pack(self, data: bytes, is_last: bool) -> bytes:
        header, self._header = self._header, b""
        self._crc, self._length = zlib.crc32(data, self._crc), (self._length + len(data)) % 2**32
        packer = zlib.compressobj(GZIP_LEVEL, wbits=-zlib.MAX_WBITS, zdict=self._latest)
        self._latest = (self._latest + data)[-(2**zlib.MAX_WBITS) :]
        packed = header + packer.compress(data) + packer.flush(zlib.Z_FINISH if is_last else zlib.Z_SYNC_FLUSH)
        return packed + struct.pack("<II", self._crc, self._length) if is_last else packed


class _Response:
    def __init__(self, request: Headers, send: Send) -> None:
        self._request, self._send, self._sending = request, send, asyncio.Lock()
        self._gzip = _Gzip() if _ACCEPTS_GZIP.search(request.get("accept-encoding", "")) else None
        self._has_started = self._has_ended = False
        self._seconds, self._beat = HEARTBEAT_SECONDS, b""
        if asked := re.fullmatch(r"[1-9][0-9]{0,8}", request.get(HEARTBEAT, "")):
            empty = b"{}" if "json" in request.get("content-type", "") else b""
            self._seconds = min(int(asked[0]), MAX_HEARTBEAT_SECONDS)
            self._beat = struct.pack(">BI", 0, len(empty)) + empty

    async def send(self, message: Message) -> None:
        async with self._sending:
            if message["type"] == "http.response.start":
                if self._has_started:
                    return
                self._has_started = True
                if message["status"] != HTTPStatus.OK:
                    self._gzip = None
                if self._gzip:
                    MutableHeaders(scope=message).update({"content-encoding": "gzip", "vary": "accept-encoding"})
            elif message["type"] == "http.response.body":
                if self._has_ended:
                    return
                self._has_ended = not message.get("more_body")
                if self._gzip:
                    message["body"] = self._gzip.pack(message.get("body", b""), self._has_ended)
            await self._send(message)

    async def keep_beating(self) -> None:
        while True:
            await asyncio.sleep(self._seconds)
            await self.send({"type": "http.response.start", "status": 200, "headers": self._first_headers()})
            await self.send({"type": "http.response.body", "body": self._beat, "more_body": True})

    def _first_headers(self) -> list[tuple[bytes, bytes]]:
        """What Connect would send with the first message, which may be hours away."""
        headers = MutableHeaders({"content-type": self._request.get("content-type", "")})
        for offer, choice in (("connect-accept", "connect-content"), ("grpc-accept", "grpc")):
            if "gzip" in self._request.get(f"{offer}-encoding", ""):
                headers[f"{choice}-encoding"] = "gzip"
        return headers.raw
