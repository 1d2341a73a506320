"""Builds the browser's client into services/mag18_gateway/static, as the build hook and for `make install`."""

import asyncio
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from platformdirs import user_cache_path

ROOT = Path(__file__).resolve().parents[1]
OLDEST_NODE = "20.19"


class WebBuildHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build()


def build() -> None:
    environment = os.environ | {"PATH": _path_with_node()}

    def npm(*arguments: str) -> None:
        subprocess.run(["npm", "--loglevel=error", *arguments], cwd=ROOT, env=environment, check=True)

    packages = ROOT / "node_modules/.package-lock.json"
    if _is_stale(packages, ROOT / "package-lock.json"):
        npm("ci", "--include=dev", "--ignore-scripts")
        packages.touch()
    sdk = ROOT / "libs/typescript_client"
    api = [*ROOT.glob("protos/**/*.proto"), ROOT / "libs/mag18_api/v1/openapi.json"]
    if _is_stale(sdk / "src/generated/refusals.ts", *api, sdk / "generate.js", sdk / "buf.gen.yaml", packages):
        npm("run", "--silent", "generate", "--workspace=mag18-client")
    npm("run", "--silent", "bundle", "--workspace=mag18-web")


def _is_stale(made: Path, *sources: Path) -> bool:
    return not made.exists() or any(source.stat().st_mtime > made.stat().st_mtime for source in sources)


def _path_with_node() -> str:
    """PATH as it is if it has a recent Node.js and npm, and otherwise with conda-forge's, kept in the user's cache."""
    path = os.environ.get("PATH", os.defpath)
    if shutil.which("node") and shutil.which("npm"):
        version = subprocess.run(["node", "--version"], capture_output=True, text=True, check=False).stdout
        if version and _numbers(version) >= _numbers(OLDEST_NODE):
            return path
    prefix = user_cache_path("mag18") / "node"
    if not (prefix / "installed").exists():
        asyncio.run(_install_node(prefix))
        (prefix / "installed").touch()
    return f"{prefix / 'bin'}{os.pathsep}{path}"


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.lstrip("v").split(".")[:2]]


async def _install_node(prefix: Path) -> None:
    from rattler import VirtualPackage, install, solve  # Large, and seldom needed.

    try:
        packages = await solve(["conda-forge"], [f"nodejs >={OLDEST_NODE}"], virtual_packages=VirtualPackage.detect())
        await install(packages, prefix, show_progress=False)
    except Exception as error:  # Rattler's errors share no narrower base.
        raise SystemExit(
            f"Building the browser's client needs Node.js {OLDEST_NODE} or later, and installing it from conda-forge "
            f"failed ({' '.join(str(error).split())}). Install it yourself, with npm."
        ) from error


if __name__ == "__main__":
    build()
