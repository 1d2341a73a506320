"""`client.chat`: talk at a game's table."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing

from mag18_api.v1 import chat_service_pb2 as pb
from mag18_client.connection import Connection


class Chat:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def post(self, game_id: str, text: str, *, request_id: str = "") -> pb.ChatMessage:
        request = pb.PostChatRequest(game_id=game_id, text=text, request_id=request_id)
        return (await self._connection.call(request, pb.PostChatResponse)).message

    async def list(self, game_id: str, *, newest_first: bool = False) -> AsyncIterator[pb.ChatMessage]:
        request = pb.ListChatRequest(game_id=game_id, newest_first=newest_first)
        async for page in self._connection.pages(request, pb.ListChatResponse):
            for message in page.messages:
                yield message

    async def watch(self, game_id: str, *, after_version: int = 0) -> AsyncGenerator[pb.ChatMessage]:
        """Each message after a version of the chat, once and in order, and then each new one."""
        request = pb.WatchChatRequest(game_id=game_id, after_version=after_version)
        responses = self._connection.watch(request, pb.WatchChatResponse, lambda response: response.message.version)
        async with aclosing(responses):
            async for response in responses:
                yield response.message
