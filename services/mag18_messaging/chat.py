"""ChatService: any account that may read a game may read its chat, and its members may write."""

import math
from collections.abc import AsyncIterator, Sequence

from pydantic import Field

from mag18.refusal import Kind, Refusal, Refused, refusal
from mag18_api.v1 import chat_service_pb2 as pb
from mag18_messaging.chat_store import ChatStore
from mag18_messaging.feed.game_news import mentioned, mentions
from mag18_messaging.feed.store import EventStore
from mag18_runtime.callers import Caller, Scope, needs, public
from mag18_runtime.limiter import Limiter
from mag18_runtime.paging import DEFAULT_PAGE_SIZE, numbers_in, page_size, page_token
from mag18_runtime.runtime import Runtime
from mag18_runtime.settings import EnvironmentSettings
from mag18_shared.directory import Directory
from mag18_shared.games import GameReader
from mag18_table.access import check_chat, members
from mag18_table.refusals import refuse_if
from mag18_table.settings import check_range

MAX_MESSAGE_CHARS = 1_000


class ChatSettings(EnvironmentSettings):
    chat_per_minute: int = Field(30, ge=1)


@refusal(Kind.RESOURCE_EXHAUSTED)
class TooMuchChat(Refusal):
    """An account may post {limit} messages a minute. Try again in {retry_after_seconds} s."""

    limit: int
    retry_after_seconds: int


class Chat:
    def __init__(self, runtime: Runtime, games: GameReader, chats: ChatStore, events: EventStore) -> None:
        self._events = events
        self._directory, self._games, self._chats = runtime.shared(Directory), games, chats
        self._quota = Limiter(runtime.store, "chat-quota", ChatSettings.load().chat_per_minute, seconds=60)

    @needs(Scope.PLAY)
    async def PostChat(self, request: pb.PostChatRequest, caller: Caller) -> pb.PostChatResponse:
        table = (await self._games.read(request.game_id, caller)).state
        check_chat(table, caller.account_id, caller.is_admin)
        length = len(request.text) if request.text.strip() else 0
        refuse_if(check_range("length of the message", length, 1, MAX_MESSAGE_CHARS))
        post = (request.game_id, caller.account_id, request.request_id, request.text)
        if (message := await self._chats.posted(*post)) is None:
            if wait_seconds := await self._quota.spend(caller.account_id):
                raise Refused(TooMuchChat(self._quota.allowed, math.ceil(wait_seconds)))
            others = members(table) - {caller.account_id} if "@" in request.text else ()
            named = mentioned(request.text, await self._directory.handles(others))
            message = await self._chats.post(*post, lambda said: self._events.additions(mentions(table, said, named)))
        await self._name_senders([message])
        return pb.PostChatResponse(message=message)

    @public
    async def ListChat(self, request: pb.ListChatRequest, caller: Caller) -> pb.ListChatResponse:
        await self._check_reader(request.game_id, caller)
        query, size = ("chat", request.game_id, request.newest_first), page_size(request.page_size)
        (version,) = numbers_in(request.page_token, *query)
        messages = await self._chats.read(request.game_id, version, size + 1, request.newest_first)
        await self._name_senders(messages)
        last = str(messages[size - 1].version) if len(messages) > size else ""
        return pb.ListChatResponse(messages=messages[:size], next_page_token=page_token(last, *query))

    @public
    async def WatchChat(self, request: pb.WatchChatRequest, caller: Caller) -> AsyncIterator[pb.WatchChatResponse]:
        version = request.after_version
        await self._check_reader(request.game_id, caller)
        async for _ in self._chats.feed.changes(request.game_id):
            while messages := await self._chats.read(request.game_id, version, DEFAULT_PAGE_SIZE):
                # Asked after reading, so that a replaced player gets nothing that was said later.
                await self._check_reader(request.game_id, caller)
                await self._name_senders(messages)
                for message in messages:
                    yield pb.WatchChatResponse(message=message)
                version = messages[-1].version

    async def _check_reader(self, game_id: str, caller: Caller) -> None:
        if not (await self._games.read(game_id, caller)).state.settings.public_chat:
            caller.require_token()

    async def _name_senders(self, messages: Sequence[pb.ChatMessage]) -> None:
        handles = await self._directory.handles(message.account_id for message in messages)
        for message in messages:
            message.handle = handles[message.account_id]
