"""`client.keys`: the key with which this client signs, and the account's others."""

from mag18_api.v1 import account_service_pb2 as pb
from mag18_client.connection import Connection
from mag18_store.senders import endorse, replace_with
from mag18_store.signing import PrivateKey, PublicKey


class Keys:
    """For a client that was given a `key_file`."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    @property
    def public(self) -> str:
        """For another device to endorse, and for `mag18 audit verify --player-key`."""
        return str(self._key.public)

    async def endorse(self, public_key: str) -> None:
        """Have another device's key count as yours wherever this one does. Take it from that device itself."""
        endorsement = endorse(self._key, self._connection.account_id, PublicKey.from_text(public_key))
        await self._connection.call(pb.EndorseKeyRequest(endorsement=endorsement), pb.EndorseKeyResponse)

    async def replace(self) -> None:
        """Have this key take the place of lost ones. Each log in which it then does so shows that for good."""
        replacement = replace_with(self._key, self._connection.account_id)
        await self._connection.call(pb.ReplaceKeyRequest(replacement=replacement), pb.ReplaceKeyResponse)

    async def add_device(self, name: str) -> None:
        """Show this key on the account's page of devices, where a browser can endorse it."""
        await self._connection.call(pb.AddDeviceRequest(key=self._key.public.key, name=name), pb.AddDeviceResponse)

    async def devices(self) -> pb.ListDevicesResponse:
        return await self._connection.call(pb.ListDevicesRequest(), pb.ListDevicesResponse)

    @property
    def _key(self) -> PrivateKey:
        if self._connection.signer is None:
            raise ValueError("This client has no key. Give it a key_file.")
        return self._connection.signer.key
