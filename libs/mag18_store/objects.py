"""Object storage: a folder, or a bucket at S3 or its like."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from obstore.exceptions import AlreadyExistsError, BaseError, GenericError
from obstore.store import LocalStore, ObjectStore, from_url

from mag18_store.errors import ArchiveFailure, ArchiveUnavailable
from mag18_store.timeouts import RunningTimeout

BUCKET_SCHEMES = ("s3", "gs", "az")
READ_TIMEOUT_SECONDS, WRITE_TIMEOUT_SECONDS = 8.0, 60.0


def checked_url(text: str) -> str:
    """The URL of a folder or a bucket. An absolute path stands for its folder."""
    if Path(text).is_absolute():
        return Path(text).as_uri()
    parts = urlsplit(text)
    is_folder = parts.scheme == "file" and not parts.netloc and parts.path.startswith("/")
    if not is_folder and not (parts.scheme in BUCKET_SCHEMES and parts.netloc and "@" not in parts.netloc):
        raise ValueError("It must be an absolute path, file:///PATH, or BUCKET/PREFIX after s3://, gs:// or az://")
    return text


class Objects:
    """Nothing is contacted until it is needed, so a process starts while the storage is down."""

    def __init__(self, url: str) -> None:
        self._url, parts = url, urlsplit(url)
        self._folder = Path(url2pathname(parts.path)) if parts.scheme == "file" else None
        self._opened: ObjectStore | None = None

    async def get(self, name: str, most_bytes: int) -> bytes | None:
        """None if there is no such object, and empty if it is larger than it should be."""
        async with _answering(READ_TIMEOUT_SECONDS):
            if self._folder and not await asyncio.to_thread(self._folder.exists):
                return None
            try:
                found = await self._storage().get_async(name)
            except FileNotFoundError:
                return None
            return bytes(await found.bytes_async()) if found.meta["size"] <= most_bytes else b""

    async def put(self, name: str, data: bytes, *, replace: bool = False) -> None:
        """Afterwards an object of this name outlasts a power cut. One that was there stays, unless `replace`."""
        async with _answering(WRITE_TIMEOUT_SECONDS):
            if self._folder:
                await asyncio.to_thread(self._folder.mkdir, mode=0o700, parents=True, exist_ok=True)
            try:
                await self._put(name, data, replace)
            except GenericError:  # The library does not send a `create` again when its connection is dropped.
                await self._put(name, data, replace)
            if self._folder:
                await asyncio.to_thread(_flush, self._folder, name)

    async def _put(self, name: str, data: bytes, replace: bool) -> None:
        with suppress(AlreadyExistsError):
            await self._storage().put_async(name, data, mode="overwrite" if replace else "create", use_multipart=False)

    def _storage(self) -> ObjectStore:
        if self._opened is None:
            retries = {"max_retries": 2, "retry_timeout": timedelta(seconds=2)}
            self._opened = LocalStore(self._folder) if self._folder else from_url(self._url, retry_config=retries)  # type: ignore[call-overload]
        return self._opened


@asynccontextmanager
async def _answering(seconds: float) -> AsyncIterator[None]:
    try:
        async with RunningTimeout(seconds):
            yield
    except (BaseError, OSError, ValueError) as error:
        raise ArchiveFailure(ArchiveUnavailable()) from OSError(str(error).partition("\n")[0] or "it did not answer.")


def _flush(folder: Path, name: str) -> None:
    """The file, and each folder that had to be made for it."""
    for path in (folder / name, *(folder / parent for parent in Path(name).parents), folder.parent):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
