"""The list through which an account's devices learn each other's keys."""

import pytest

from mag18 import DraftMinor
from mag18_accounts.signing_keys import MAX_DEVICES
from mag18_api.v1 import account_service_pb2 as pb
from mag18_client import TableSettings
from mag18_store.signing import PublicKey
from tests.support.games import start_game
from tests.support.services import api_error


async def add(player, key):
    await player.client.keys._connection.call(pb.AddDeviceRequest(key=key, name="A phone"), pb.AddDeviceResponse)


async def listed(player):
    answer = await player.client.keys.devices()
    return [device.key for device in answer.devices]


async def test_a_listed_key_counts_nowhere_and_a_replacement_forgets_the_others(club):
    game = await start_game(club.new_player, 2, TableSettings(require_signatures=True))
    laptop, phone = game.acting, await club.device(game.acting)
    keys = [PublicKey.from_text(device.client.keys.public).key for device in (laptop, phone)]
    for device in (laptop, phone, laptop):
        await device.client.keys.add_device("A device")
    assert (await listed(laptop), await listed(game.players[1])) == (keys, [])
    with api_error("KEY_NOT_ENDORSED"):
        await phone.client.games.play(game, DraftMinor(1))
    await phone.client.keys.replace()
    assert await listed(laptop) == keys[1:]


async def test_only_the_latest_are_kept(club):
    ada, keys = await club.new_player(), [bytes([number]) * 32 for number in range(MAX_DEVICES + 1)]
    for key in keys:
        await add(ada, key)
    assert await listed(ada) == keys[1:]
    pages = ada.client.keys._connection.pages(pb.ListDevicesRequest(page_size=10), pb.ListDevicesResponse)
    assert [[device.key for device in page.devices] async for page in pages] == [keys[1:11], keys[11:]]


@pytest.mark.parametrize("length", [0, 31])
async def test_what_is_no_key_is_refused(club, length):
    with api_error("BAD_DEVICE_KEY"):
        await add(await club.new_player(), bytes(length))
