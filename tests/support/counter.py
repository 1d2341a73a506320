"""A small service with one RPC of each shape, whose failures a test can order."""

import asyncio
import tempfile
from pathlib import Path
from types import SimpleNamespace

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from grpc_tools import protoc

from mag18_runtime.callers import Scope, needs, open_to_anyone


def _compile():
    with tempfile.NamedTemporaryFile() as out:
        assert protoc.main(["protoc", f"-I{Path(__file__).parent}", f"-o{out.name}", "counter.proto"]) == 0
        (file,) = descriptor_pb2.FileDescriptorSet.FromString(out.read()).file
    return descriptor_pool.Default().AddSerializedFile(file.SerializeToString())


FILE = _compile()
SERVICE = FILE.services_by_name["CounterService"]
pb = SimpleNamespace(**{n: message_factory.GetMessageClass(d) for n, d in FILE.message_types_by_name.items()})


class Counter:
    def __init__(self):
        self.version = self.watchers = 0
        self.request_ids = []
        self.before_adding = []
        """What the next calls of Add meet, in order: an exception to raise or an event to wait for."""
        self._changed = asyncio.Condition()

    async def service(self, runtime):
        runtime.serve(self, SERVICE)

    async def add(self):
        async with self._changed:
            self.version += 1
            self._changed.notify_all()

    @needs(Scope.PLAY)
    async def Add(self, request, caller):
        self.request_ids.append(request.request_id)
        if self.before_adding:
            obstacle = self.before_adding.pop(0)
            if isinstance(obstacle, Exception):
                raise obstacle
            await obstacle.wait()
        await self.add()
        return pb.Count(version=self.version, account_id=caller.account_id)

    @open_to_anyone
    async def Peek(self, request, caller):
        return pb.Count(version=self.version, account_id=caller.account_id if caller else "nobody")

    @needs(Scope.READ)
    async def Watch(self, request, caller):
        self.watchers += 1
        try:
            while True:
                async with self._changed:
                    await self._changed.wait_for(lambda: self.version > request.after_version)
                request.after_version += 1
                yield pb.Count(version=request.after_version)
        finally:
            self.watchers -= 1

    @needs(Scope.PLAY)
    async def Talk(self, requests, caller):
        async for request in requests:
            yield await self.Add(request, caller)


def add(client, request_id="", **options):
    return client.connection.call(pb.AddRequest(request_id=request_id), pb.Count, **options)


def watch(client):
    return client.connection.watch(pb.WatchRequest(), pb.Count, lambda count: count.version)
