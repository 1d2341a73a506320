import asyncio
import pickle

import pytest

from mag18.refusal import Refused
from mag18_client import Client
from mag18_runtime.refusals import NoSuchAccount, ServerStopping, TooManyCalls
from tests.support import eventually, free_ports
from tests.support.counter import Counter, add, watch
from tests.support.services import ADMIN_TOKEN, api_error, hosted


@pytest.fixture
def counter():
    return Counter()


@pytest.fixture
async def backend(redis_url, counter):
    async with hosted(redis_url, counter.service) as backend:
        yield backend


async def test_every_attempt_of_a_call_has_the_same_request_id(backend, counter):
    counter.before_adding = [Refused(ServerStopping()), Refused(TooManyCalls("1", 0.01)), asyncio.Event()]
    assert (await add(backend.admin, attempt_seconds=0.5)).version == 1
    await add(backend.admin)
    *attempts, next_call = counter.request_ids
    assert len(attempts) >= 4
    assert len({*attempts[:4], next_call}) == 2


async def test_a_refusal_that_time_will_not_cure_is_raised_at_once(backend, counter):
    counter.before_adding = [Refused(NoSuchAccount("bob")), Refused(TooManyCalls("1", 3600))]
    with api_error("NO_SUCH_ACCOUNT", "NOT_FOUND", account="bob") as caught:
        await add(backend.admin)
    assert str(caught.value) == 'There is no account "bob".'
    with api_error("TOO_MANY_CALLS"):
        await add(backend.admin)
    assert len(counter.request_ids) == 2


async def test_an_error_can_be_handed_to_another_process(backend, counter):
    counter.before_adding = [Refused(TooManyCalls("1", 3600))]
    with api_error("TOO_MANY_CALLS") as caught:
        await add(backend.admin)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (str(copy), vars(copy)) == (str(caught.value), vars(caught.value))


async def test_retries_come_to_an_end(backend, counter):
    counter.before_adding = [Refused(ServerStopping())] * 100
    async with Client(backend.runtime.grpc_address, ADMIN_TOKEN, retry_seconds=0.2) as client:
        with api_error("SERVER_STOPPING"):
            await add(client)


async def test_a_server_that_has_never_answered_is_not_waited_for():
    address = f"127.0.0.1:{free_ports(1)[0]}"
    async with Client(address, retry_seconds=3600) as client:
        with api_error("UNREACHABLE", "UNAVAILABLE", server=address):
            await client.accounts.who_am_i()
        with api_error("UNREACHABLE"):
            await anext(watch(client))


async def test_a_call_and_a_watch_ride_out_a_restart_with_no_gap_or_repeat(redis_url, counter):
    (port,), seen = free_ports(1), []

    async def follow():
        async for count in watch(client):
            seen.append(count.version)
            if count.version == 4:
                return

    async with Client(f"127.0.0.1:{port}", ADMIN_TOKEN) as client:
        async with hosted(redis_url, counter.service, port=port):
            following = asyncio.create_task(follow())
            await add(client), await add(client)
            await eventually(lambda: seen == [1, 2])
        await counter.add()
        call = asyncio.create_task(add(client))
        async with hosted(redis_url, counter.service, port=port):
            await asyncio.gather(call, following)
    assert seen == [1, 2, 3, 4]


async def test_each_service_may_have_its_own_address(backend, redis_url):
    async with (
        hosted(redis_url) as other,
        Client({"AccountService": other.runtime.grpc_address}, ADMIN_TOKEN) as client,
    ):
        assert (await client.accounts.who_am_i()).account.handle == "admin"
        with api_error("UNIMPLEMENTED"):
            await add(client)


async def test_a_token_may_come_straight_from_a_file_but_must_be_text(backend):
    assert (await backend.admin.as_token(f"{ADMIN_TOKEN}\n").accounts.who_am_i()).account.handle == "admin"
    with api_error("BAD_TOKEN"):
        backend.admin.as_token("“quoted”")


async def test_a_server_on_this_machine_is_not_sought_through_a_proxy(backend, monkeypatch):
    monkeypatch.setenv("grpc_proxy", f"http://127.0.0.1:{free_ports(1)[0]}")
    monkeypatch.setenv("no_grpc_proxy", "unrelated.example")
    async with Client(backend.runtime.grpc_address, ADMIN_TOKEN) as client:
        assert (await add(client)).version == 1
