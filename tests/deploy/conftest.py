import json
import os
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.support.programs import program

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def secrets_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("secrets")
    subprocess.run([ROOT / "deploy" / "make-secrets"], cwd=folder, check=True)
    return folder / ".env"


@pytest.fixture(scope="session")
def secrets(secrets_file):
    return dict(line.split("=", 1) for line in secrets_file.read_text().splitlines())


@pytest.fixture(scope="session")
def compose_config():
    """Runs `docker-compose config`, which needs no Docker engine."""

    def config(env_file, *overlays):
        files = [option for file in ("docker-compose.yml", *overlays) for option in ("--file", file)]
        command = [program("docker-compose"), "--env-file", env_file, *files, "config", "--format", "json"]
        environment = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
        done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, check=False)
        if done.returncode:
            raise ValueError(done.stderr)
        return json.loads(done.stdout)

    return config


@pytest.fixture(scope="session")
def manifests():
    """What `kubectl apply --kustomize deploy` would send."""
    return list(yaml.safe_load_all(subprocess.check_output([program("kubectl"), "kustomize", ROOT / "deploy"])))
