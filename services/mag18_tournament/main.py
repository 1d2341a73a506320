"""Wires the tournament service."""

from mag18_runtime.runtime import Runtime


async def service(runtime: Runtime) -> None:
    """It serves no RPC yet."""
