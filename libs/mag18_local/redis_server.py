"""A Redis server of our own, for whoever has configured none. It runs as a child, and is restarted if it dies."""

import asyncio
import fcntl
import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import IO, NoReturn
from urllib.parse import quote

import structlog
from filelock import FileLock, Timeout
from redis import ConnectionError as RedisConnectionError
from redis import RedisError
from redis.asyncio import Redis

from mag18_local.redis_files import LOG_NAME, RedisServerError, damaged_tail
from mag18_local.redis_programs import find_server
from mag18_runtime.data_folder import DataFolder
from mag18_runtime.settings import CannotStart

MAX_SOCKET_PATH_BYTES = 103  # Linux allows 107 and macOS 103.
PREDECESSOR_WAIT_SECONDS = 5.0
POLL_SECONDS = 0.01
ASK_TO_STOP_EVERY_SECONDS = 2.0
WATCH_SECONDS = 0.25
PROBATION_SECONDS = 2.0
"""Longer than the health check takes to write, which is when a server on a full disk dies."""
MAX_PAUSE_SECONDS = 10.0
FULL_DISK_BYTES = 1 << 20
SOCKET_NAME = "redis.sock"
DURABLE = ("--appendonly", "yes", "--appendfsync", "always", "--save", "", "--maxmemory-policy", "noeviction")

# The shell leaves a watcher behind and becomes the server. Our end of the watcher's pipe closes however
# we end, even by SIGKILL, and the watcher then stops its own process group, which holds just the two.
_UNTIL_STDIN_CLOSES = 'exec 3<&0; (read -r _ <&3; kill -CONT 0; kill -TERM 0) & exec "$@"'
_DAMAGE = re.compile(
    r"check-aof|Checking RDB|AOF manifest|Unable to obtain the AOF|log file .* doesn't exist", re.IGNORECASE
)
_LINE_PREFIX = re.compile(r"^\d+:\w .*? [#*] ")

log = structlog.get_logger()


def spawn_dependent(
    command: Sequence[str | Path],
    output: IO[bytes],
    *,
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
) -> subprocess.Popen[bytes]:
    """Start a program that gets SIGTERM when its `stdin` is closed, as it is when this process ends."""
    return subprocess.Popen(
        ["/bin/sh", "-c", _UNTIL_STDIN_CLOSES, "sh", *command],
        cwd=folder,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=output,
        stderr=output,
        start_new_session=True,  # Ctrl-C must reach the services first.
    )


@asynccontextmanager
async def locked_log(folder: Path) -> AsyncIterator[IO[bytes]]:
    """Keep two servers out of one folder. A server inherits its log and the lock, which lasts until it ends."""
    with (folder / LOG_NAME).open("ab") as file:
        for _ in range(round(PREDECESSOR_WAIT_SECONDS / POLL_SECONDS)):
            with suppress(BlockingIOError):
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            await asyncio.sleep(POLL_SECONDS)
        else:
            raise RedisServerError(f"A Redis server is already using {folder}.")
        yield file


class RedisServer:
    """One durable server process, which keeps its files in `folder` and never outlives its parent."""

    _process: subprocess.Popen[bytes]

    def __init__(self, folder: Path, url: str, *options: str) -> None:
        """`options` are the server's own, and must make it listen at `url`."""
        self.folder, self.url, self._options = folder, url, options
        self._is_wanted, self._log_start = False, 0

    @property
    def pid(self) -> int:
        return self._process.pid

    async def start(self) -> None:
        """Start, or start again after `stop` or `kill`, and wait until the data is loaded."""
        program = await find_server(self.folder)
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        async with locked_log(self.folder) as file:
            self._log_start = file.seek(0, os.SEEK_END)
            self._process = spawn_dependent([program, *DURABLE, *self._options], file, folder=self.folder)
        try:
            await self._until_ready(program)
        except BaseException:
            await self._reap()
            raise
        self._is_wanted = True

    async def stop(self) -> None:
        self._is_wanted = False
        await self._reap()

    async def kill(self) -> None:
        """End the server as a crash would, and leave it so."""
        self._process.kill()
        await self.stop()

    async def keep_running(self) -> NoReturn:
        """Start the server again whenever it ends unasked, ever more slowly while it keeps failing."""
        pause_seconds, last_failure = WATCH_SECONDS, ""
        while True:
            await asyncio.sleep(pause_seconds)
            if not self._is_wanted or self._process.poll() is None:
                pause_seconds = WATCH_SECONDS
                continue
            pause_seconds = min(2 * pause_seconds, MAX_PAUSE_SECONDS)
            if not last_failure:
                log.error("Redis stopped, and is being started again", cause=self._last_words())
            try:
                await self._reap()
                await self.start()
            except (RedisServerError, RedisError, OSError) as error:
                if str(error) != last_failure:
                    log.error("Redis does not start, and will be tried again", cause=str(error))
                last_failure = str(error)
            else:
                log.warning("Redis is running again")
                pause_seconds, last_failure = max(pause_seconds, PROBATION_SECONDS), ""

    async def _reap(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()
        while self._process.returncode is None:
            try:
                await asyncio.to_thread(self._process.wait, ASK_TO_STOP_EVERY_SECONDS)
            except subprocess.TimeoutExpired:
                self._process.terminate()  # A replica declines to stop while it writes its first journal.

    async def _until_ready(self, program: Path) -> None:
        async with Redis.from_url(self.url) as redis:
            while self._process.poll() is None:
                with suppress(RedisConnectionError):
                    await redis.ping()
                    return
                await asyncio.sleep(POLL_SECONDS)
        if tail := await asyncio.to_thread(damaged_tail, self.folder, program):
            raise RedisServerError(
                f"The journal in {self.folder} is damaged {tail.size:,} bytes from its end. To go on with all that "
                f"comes before, run `mag18 repair --data-dir {shlex.quote(str(self.folder.parent))}`. "
                f"If a backup would lose less, move {self.folder} away and run `mag18 restore` instead."
            )
        raise RedisServerError(f"Redis stopped while starting. {self._last_words()}")

    def _last_words(self) -> str:
        """Why the process ended. On a full disk it could not even say."""
        file = self.folder / LOG_NAME
        try:
            if shutil.disk_usage(self.folder).free < FULL_DISK_BYTES:
                return f"The disk that holds {self.folder} is full. Free some space."
            with file.open("rb") as lines:
                lines.seek(self._log_start)
                said = lines.read().decode(errors="replace")
        except OSError as error:
            return f"{error}."
        if (status := self._process.returncode) < 0:
            return f"The system ended it: {signal.strsignal(-status)}. See {file}."
        if _DAMAGE.search(said):  # Redis's own advice would throw away every write after the damage.
            return (
                f"A file in {self.folder} is damaged or missing. See {file}. To go on from a backup, move "
                f"{self.folder} away and run `mag18 restore`."
            )
        last_line = said.strip().rpartition("\n")[2]
        return f'It said "{_LINE_PREFIX.sub("", last_line)}". See {file}.'


@asynccontextmanager
async def embedded_redis(folder: Path) -> AsyncIterator[RedisServer]:
    """Run a server that keeps its data in `folder` and listens, at its `url`, only on a socket there."""
    with socket_url(folder) as url:
        server = RedisServer(folder, url, "--port", "0", "--unixsocket", SOCKET_NAME, "--unixsocketperm", "700")
        await server.start()
        try:
            yield server
        finally:
            await server.stop()


@asynccontextmanager
async def own_redis(folder: DataFolder) -> AsyncIterator[RedisServer]:
    """The embedded Redis of a data folder, which only one backend may use at a time."""
    folder.create()
    try:
        lock = FileLock(folder.path / "lock").acquire(blocking=False)
    except Timeout:
        raise CannotStart(f"The data folder {folder.path} is in use by another mag18.") from None
    with lock:
        async with embedded_redis(folder.redis) as server:
            supervising = asyncio.create_task(server.keep_running())
            try:
                yield server
            finally:
                supervising.cancel()
                await asyncio.wait([supervising])


@contextmanager
def socket_url(folder: Path) -> Iterator[str]:
    """The URL of the embedded server in `folder`, by way of a link if the path is too long for a socket."""
    socket = folder.resolve() / SOCKET_NAME
    if len(os.fsencode(socket)) <= MAX_SOCKET_PATH_BYTES:
        yield f"unix://{quote(str(socket))}"
        return
    with tempfile.TemporaryDirectory(prefix="mag18-", dir="/tmp") as short:  # TMPDIR may be long too.
        link = Path(short, SOCKET_NAME)
        link.symlink_to(socket)
        yield f"unix://{link}"
