"""Installs the programs that some tests need, and Debian lacks or has too old, into a folder: `make programs`."""

import asyncio
import os
import sys
from pathlib import Path

from rattler import VirtualPackage, install, solve

PACKAGES = (
    "docker-compose",
    "geckodriver",
    "grpcurl",
    "kubernetes-client",
    "minio-server",
    "prometheus",
    "valkey-server",
)


async def main(prefix: Path) -> None:
    packages = await solve(["conda-forge"], PACKAGES, virtual_packages=VirtualPackage.detect())
    await install(packages, prefix, show_progress=False)
    for alias in prefix.glob("bin/redis-*"):  # The tests must be able to tell Valkey from Redis.
        alias.unlink()


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
    os._exit(0)  # Rattler's threads may still be calling into Python, and crash it if it shuts down just then.
