"""Everything that the gateway serves, and the headers that it is served with."""

from collections.abc import Sequence
from pathlib import Path

from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mag18_api.services import OPENAPI_FILE
from mag18_gateway.protocol import ServiceApp, no_such_rpc
from mag18_runtime.addresses import FORWARDED_FOR, Proxies, calling_from

WEB = Path(__file__).parent / "static"
"""What tools/web_build.py makes of the folder `web`."""

_HEADERS = {
    "content-security-policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
}


def site(services: Sequence[ServiceApp], addresses: Sequence[Route], cors_origins: Sequence[str]) -> ASGIApp:
    routes = [
        *(Mount(api.path, api) for api in services),
        Route("/mag18_api.{service}/{rpc}", no_such_rpc, methods=["GET", "POST"]),
        *addresses,
        Route("/healthz", PlainTextResponse("ok\n")),
        Route("/openapi.json", lambda _: FileResponse(OPENAPI_FILE)),
        Mount("/", GZipMiddleware(_Pages(directory=WEB, html=True), compresslevel=4)),
    ]
    return CORSMiddleware(
        _with_headers(Starlette(routes=routes)),
        allow_origins=cors_origins,
        allow_methods=["GET", "POST"],
        allow_headers=["*"],
        expose_headers=["grpc-status", "grpc-message", "grpc-status-details-bin"],
    )


def gateway_url(request: Request) -> str:
    """The address that the caller used. Whoever forges it misleads only themselves, since no cache keeps an answer."""
    scheme = "https" if request.headers.get("x-forwarded-proto", "").startswith("https") else request.scope["scheme"]
    return f"{scheme}://{request.headers.get('host', '')}"


class _Pages(StaticFiles):
    """The client's files. A browser that opens any other address gets the client, which knows its own pages."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        try:
            return await super().get_response(path, scope)
        except HTTPException as error:
            if error.status_code != 404 or "text/html" not in Headers(scope=scope).get("accept", ""):
                raise
            return await super().get_response("index.html", scope)


def with_addresses(app: ASGIApp, proxies: Proxies) -> ASGIApp:
    """Sets `calling_from` for each request."""

    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        peer, _ = scope["client"] or ("", 0)
        calling_from.set(proxies.caller_address(peer, ",".join(Headers(scope=scope).getlist(FORWARDED_FOR))))
        await app(scope, receive, send)

    return wrapped


def _with_headers(app: ASGIApp) -> ASGIApp:
    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                # Files keep their names from one release to the next, so a browser must ask whether they changed.
                headers.setdefault("cache-control", "no-cache" if "etag" in headers else "no-store")
            await send(message)

        await app(scope, receive, send_with_headers)

    return wrapped
