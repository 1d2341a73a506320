import asyncio
import gzip
import json
import struct
import zlib
from random import Random

import httpx
import pytest

from mag18_api.services import api_services
from mag18_api.v1 import account_service_pb2 as accounts
from mag18_gateway import main, site, streaming
from mag18_gateway.http_parser import MAX_HEADER_BYTES
from mag18_local.serving import serving
from mag18_runtime.settings import CannotStart, Settings
from tests.support import eventually, free_ports
from tests.support.counter import SERVICE, Counter
from tests.support.services import ADMIN_TOKEN, hosted

ACCOUNTS, COUNTER = "/mag18_api.v1.AccountService", "/counting.CounterService"
AS_ADMIN = {"authorization": f"Bearer {ADMIN_TOKEN}"}
AS_STREAM = {"content-type": "application/connect+json"}


@pytest.fixture
def counter(monkeypatch):
    monkeypatch.setattr(main, "api_services", lambda: [*api_services(), SERVICE])
    return Counter()


@pytest.fixture
async def backend(redis_url, counter, tmp_path, monkeypatch):
    (tmp_path / "index.html").write_text("<h1>18Mag</h1>")
    monkeypatch.setattr(site, "WEB", tmp_path)
    settings = {"max_body_bytes": 10_000, "cors_origins": "https://club.example/, https://other.example"}
    async with hosted(redis_url, counter.service, "gateway", **settings) as backend:
        yield backend


@pytest.fixture
async def http(backend):
    async with browser(backend.runtime) as http:
        yield http


def browser(runtime):
    # These are plain HTTP, and loading the system's certificates is slow.
    return httpx.AsyncClient(base_url=runtime.http_address, trust_env=False, verify=False, timeout=60)


def frame(data):
    return struct.pack(">BI", 0, len(data)) + data


async def frames(response):
    pending = b""
    async for chunk in response.aiter_bytes():
        pending += chunk
        while len(pending) >= 5 and len(pending) >= (end := 5 + int.from_bytes(pending[1:5])):
            yield pending[5:end]
            pending = pending[end:]


def reason(error):
    return error["details"][0]["debug"]["reason"]


async def test_a_call_is_json_with_its_zeros_written_out(http):
    answer = await http.post(f"{COUNTER}/Peek", headers=AS_ADMIN | {"content-type": "application/json"})
    assert answer.json() == {"version": 0, "accountId": "admin"}
    assert answer.headers["cache-control"] == "no-store"


async def test_a_refusal_can_be_read_as_plain_json(http):
    answer = await http.post(f"{ACCOUNTS}/GetAccount", json={"handle": "Ödön"}, headers=AS_ADMIN)
    assert answer.status_code == 404
    assert answer.json()["message"] == 'There is no account "Ödön".'
    info = {"reason": "NO_SUCH_ACCOUNT", "domain": "mag18", "metadata": {"account": "Ödön"}}
    assert answer.json()["details"][0]["debug"] == info
    assert reason((await http.post(f"{ACCOUNTS}/WhoAmI", json={})).json()) == "TOKEN_MISSING"
    unsendable = {"authorization": "Bearer ő".encode()}
    assert reason((await http.post(f"{ACCOUNTS}/WhoAmI", json={}, headers=unsendable)).json()) == "BAD_TOKEN"


@pytest.mark.parametrize(
    "body", [b'{"requestID": "x"}', b'{"requestId": 1}', b"{", b"[]", b"7", b"\xff", b"[" * 5000], ids=lambda b: b[:20]
)
async def test_a_misspelt_field_or_broken_json_is_refused(http, counter, body):
    answer = await http.post(f"{COUNTER}/Add", content=body, headers=AS_ADMIN | {"content-type": "application/json"})
    assert (answer.status_code, reason(answer.json()), counter.version) == (400, "MALFORMED_JSON", 0)


async def test_a_body_past_the_limit_is_refused(http):
    answer = await http.post(f"{COUNTER}/Add", json={"request_id": "x" * 10_000}, headers=AS_ADMIN)
    assert (answer.status_code, reason(answer.json())) == (429, "REQUEST_TOO_LARGE")


@pytest.mark.parametrize("rpc", ["mag18_api.v1.GameService/PlayMov", "mag18_api.v1.GamesService/PlayMove"])
async def test_a_misspelt_rpc_or_service_is_refused_by_name(http, rpc):
    answer = await http.post(f"/{rpc}", json={})
    assert (answer.status_code, answer.json()["code"], reason(answer.json())) == (404, "unimplemented", "NO_SUCH_RPC")
    assert rpc in answer.json()["message"]


async def test_the_widest_gzipped_requests_are_refused_unread(redis_url):
    wide = gzip.compress(json.dumps({"seats": [{}] * 1_300_000}, separators=(",", ":")).encode())
    headers = {"content-type": "application/json", "content-encoding": "gzip"}
    async with hosted(redis_url, "gateway") as backend, browser(backend.runtime) as http:
        for rpc, login, code in (
            ("CreateGame", {}, "REQUEST_TOO_LARGE"),
            ("ImportGame", {}, "TOKEN_MISSING"),
            ("ImportGame", AS_ADMIN, "REQUEST_TOO_LARGE"),
        ):
            answer = await http.post(f"/mag18_api.v1.GameService/{rpc}", content=wide, headers=headers | login)
            assert reason(answer.json()) == code


async def test_headers_have_a_limit_which_holds_for_each_request(http):
    for _ in range(3):
        assert (await http.get("/healthz", headers={"cookie": "x" * 40_000})).status_code == 200
    reader, writer = await asyncio.open_connection(http.base_url.host, http.base_url.port)
    writer.write(b"GET /healthz HTTP/1.1\r\ncookie: ".ljust(MAX_HEADER_BYTES, b"x"))
    assert await reader.readline() == b"HTTP/1.1 400 Bad Request\r\n"
    writer.close()


async def test_grpc_web_carries_answers_and_refusals(http):
    def call(headers):
        headers = headers | {"content-type": "application/grpc-web+proto"}
        return http.post(f"{ACCOUNTS}/WhoAmI", content=frame(b""), headers=headers)

    message, trailers = [each async for each in frames(await call(AS_ADMIN))]
    assert accounts.WhoAmIResponse.FromString(message).account.handle == "admin"
    assert b"grpc-status: 0" in trailers
    (trailers,) = [each async for each in frames(await call({}))]
    assert b"grpc-status: 16" in trailers
    assert b"grpc-status-details-bin" in trailers


async def test_a_stream_arrives_as_it_happens_and_ends_when_the_browser_leaves(http, counter):
    await counter.add(), await counter.add()
    request = frame(b'{"afterVersion": 1}')
    async with http.stream("POST", f"{COUNTER}/Watch", content=request, headers=AS_ADMIN | AS_STREAM) as response:
        messages = frames(response)
        assert json.loads(await anext(messages))["version"] == 2
        await counter.add()
        assert json.loads(await anext(messages))["version"] == 3
    await eventually(lambda: counter.watchers == 0)


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (gzip.compress(b"{}"), "TOKEN_MISSING"),
        (gzip.compress(b" " * 10_001), "REQUEST_TOO_LARGE"),
        (gzip.compress(b"") * 400, "MALFORMED_BODY"),
        (gzip.compress(b"{}")[:-3], "MALFORMED_BODY"),
        (b"{}", "MALFORMED_BODY"),
    ],
    ids=["whole", "long", "many files", "cut", "not gzip"],
)
async def test_a_request_may_be_one_gzip_file(http, body, code):
    headers = {"content-type": "application/json", "content-encoding": "gzip"}
    assert reason((await http.post(f"{COUNTER}/Add", content=body, headers=headers)).json()) == code


async def test_a_wrong_content_type_or_framing_is_explained(http):
    answer = await http.post(f"{COUNTER}/Watch", json={}, headers=AS_ADMIN)
    assert (answer.status_code, reason(answer.json())) == (415, "CALLED_A_STREAM")
    assert "application/connect+json" in answer.json()["message"]
    assert "application/json" not in answer.headers["accept-post"]
    assert reason((await http.post(f"{COUNTER}/Add", data={"a": "form"})).json()) == "WRONG_CONTENT_TYPE"
    for unframed in (b'{"afterVersion": 1}', b"", frame(b"{}") * 2):
        (end,) = [
            each async for each in frames(await http.post(f"{COUNTER}/Watch", content=unframed, headers=AS_STREAM))
        ]
        assert reason(json.loads(end)["error"]) == "MALFORMED_BODY"


async def test_a_silent_stream_sends_gzip_that_holds_nothing(http, counter, monkeypatch):
    monkeypatch.setattr(streaming, "HEARTBEAT_SECONDS", 0.01)
    async with http.stream("POST", f"{COUNTER}/Watch", content=frame(b"{}"), headers=AS_ADMIN | AS_STREAM) as response:
        assert (response.headers["content-encoding"], response.status_code) == ("gzip", 200)
        pieces, unpacker = response.aiter_raw(), zlib.decompressobj(wbits=31)
        assert [unpacker.decompress(await anext(pieces)) for _ in range(3)] == [b""] * 3
        await counter.add()
        while not (unpacked := unpacker.decompress(await anext(pieces))):
            pass
        assert unpacked == frame(b'{"version":1,"accountId":""}')


@pytest.mark.parametrize("accepted", ["identity", "gzip;q=0, br"])
async def test_a_client_that_takes_no_gzip_sees_only_real_messages(http, counter, monkeypatch, accepted):
    monkeypatch.setattr(streaming, "HEARTBEAT_SECONDS", 0.01)
    headers = AS_ADMIN | AS_STREAM | {"accept-encoding": accepted, "connect-accept-encoding": "gzip"}
    async with http.stream("POST", f"{COUNTER}/Watch", content=frame(b"{}"), headers=headers) as response:
        assert "content-encoding" not in response.headers
        assert response.headers["connect-content-encoding"] == "gzip"
        await counter.add()
        assert json.loads(gzip.decompress(await anext(frames(response))))["version"] == 1


@pytest.mark.parametrize(("kind", "empty"), [("connect+json", b"{}"), ("grpc-web+proto", b"")])
async def test_a_client_that_asks_for_heartbeats_gets_empty_messages(http, kind, empty):
    headers = AS_ADMIN | {"content-type": f"application/{kind}", "mag18-heartbeat": "1"}
    async with http.stream("POST", f"{COUNTER}/Watch", content=frame(empty), headers=headers) as response:
        assert await anext(frames(response)) == empty


def test_a_message_like_the_last_one_costs_little():
    view, packer = Random(18).randbytes(10_000), streaming._Gzip()
    messages = [b"", *(b"version %d" % version + view for version in range(9)), b""]
    pieces = [packer.pack(message, False) for message in messages] + [packer.pack(b"end", True)]
    assert gzip.decompress(b"".join(pieces)) == b"".join(messages) + b"end"
    assert max(map(len, pieces[2:])) < 500


async def test_a_stream_that_ends_is_a_whole_gzip_file(http):
    async with http.stream("POST", f"{COUNTER}/Watch", content=frame(b"{}"), headers=AS_STREAM) as response:
        end = gzip.decompress(b"".join([piece async for piece in response.aiter_raw()]))
    assert reason(json.loads(end[5:])["error"]) == "TOKEN_MISSING"


async def test_every_rpc_of_the_api_is_there_but_those_that_stream_requests(http):
    methods = [method for service in (*api_services(), SERVICE) for method in service.methods]
    assert {"LogIn", "Talk"} <= {method.name for method in methods}
    for method in methods:
        answer = await http.get(f"/{method.containing_service.full_name}/{method.name}")
        assert answer.status_code == (404 if method.client_streaming else 405), method.name


async def test_only_listed_origins_may_call_from_elsewhere(http, redis_url):
    async def allowed(http, origin):
        asking = {"access-control-request-method": "POST", "access-control-request-headers": "authorization"}
        answer = await http.options(f"{ACCOUNTS}/WhoAmI", headers={"origin": origin, **asking})
        return answer.headers.get("access-control-allow-origin") == origin

    assert await allowed(http, "https://club.example")
    assert not await allowed(http, "https://stranger.example")
    async with hosted(redis_url, "gateway") as plain, browser(plain.runtime) as by_default:
        assert not await allowed(by_default, "https://club.example")


async def test_the_page_has_a_strict_policy_and_is_never_stale(http):
    page = await http.get("/")
    assert (page.text, page.headers["cache-control"]) == ("<h1>18Mag</h1>", "no-cache")
    assert page.headers["content-security-policy"].startswith("default-src 'self';")
    assert "unsafe" not in page.headers["content-security-policy"]
    assert (await http.get("/", headers={"if-none-match": page.headers["etag"]})).status_code == 304


async def test_a_gateway_alone_needs_no_redis_and_says_when_its_backend_is_away(tmp_path, counter, monkeypatch):
    settings = Settings(data_dir=tmp_path, http_port=0)
    monkeypatch.delenv("MAG18_SERVER", raising=False)
    with pytest.raises(CannotStart, match="MAG18_SERVER"):
        async with serving(["gateway"], settings):
            pass
    monkeypatch.setenv("MAG18_SERVER", json.dumps({"AccountService": f"127.0.0.1:{free_ports(1)[0]}"}))
    async with serving(["gateway"], settings) as runtime, browser(runtime) as http:
        assert (await http.get("/healthz")).status_code == 200
        assert (await http.post(f"{COUNTER}/Peek", json={})).json()["code"] == "unimplemented"
        answer = await http.post(f"{ACCOUNTS}/WhoAmI", json={})
    assert (answer.status_code, reason(answer.json())) == (503, "BACKEND_UNREACHABLE")
    assert "127.0.0.1" not in answer.text
    assert list(tmp_path.iterdir()) == []


async def test_a_stopping_gateway_tells_its_watchers_to_resume(backend, counter, monkeypatch):
    await counter.add()
    monkeypatch.setenv("MAG18_SERVER", backend.runtime.grpc_address)
    async with serving(["gateway"], Settings(http_port=0)) as runtime:
        http = browser(runtime)
        request = http.build_request("POST", f"{COUNTER}/Watch", content=frame(b"{}"), headers=AS_ADMIN | AS_STREAM)
        messages = frames(await http.send(request, stream=True))
        await anext(messages)
    assert reason(json.loads(await anext(messages))["error"]) == "SERVER_STOPPING"
    await http.aclose()
