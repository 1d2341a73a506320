"""Where private notes are kept: with their account, so that nothing which shows a game can reach them."""

from mag18.refusal import Refused
from mag18_api.v1.game_service_pb2 import Note
from mag18_game.refusals import NoteHasChanged, TooManyNotes
from mag18_store import Store

MAX_NOTES = 5_000


class NoteStore:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def get(self, account_id: str, game_id: str) -> Note:
        return Note.FromString(await self._stored(account_id, game_id))

    async def set(self, account_id: str, game_id: str, text: str, expected_revision: int | None) -> Note:
        """Sending the text that the note already has changes nothing, which makes a retry safe."""
        key = self._key(account_id)
        while True:
            stored = await self._stored(account_id, game_id)
            if (old := Note.FromString(stored)).text == text:
                return old
            if expected_revision not in (None, old.revision):
                raise Refused(NoteHasChanged(old.revision))
            if not stored and await self._store.redis.hlen(key) >= MAX_NOTES:
                raise Refused(TooManyNotes(MAX_NOTES))
            note = Note(text=text, revision=old.revision + 1)
            note.updated_at.GetCurrentTime()
            write = ("HSET", key, game_id, note.SerializeToString()) if text else ("HDEL", key, game_id)
            if await self._store.transact([write], only_if=(key, game_id, stored)) is not None:
                return note if text else Note()

    async def erase(self, account_id: str) -> None:
        await self._store.redis.unlink(self._key(account_id))

    async def _stored(self, account_id: str, game_id: str) -> bytes:
        key = self._key(account_id)
        return await self._store.redis.call(key, ("HGET", key, game_id)) or b""

    def _key(self, account_id: str) -> str:
        return self._store.key_of("side", "notes", account_id)
