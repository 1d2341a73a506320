"""Programs that some tests need and pip cannot install."""

import os
import shutil
import sys
from pathlib import Path

import pytest

FETCHED = Path(sys.prefix, "programs", "bin")  # By `make programs`.


def program(name):
    """Its path. Without it the test is skipped, or under CI=true fails."""
    found = shutil.which(name, path=os.pathsep.join([str(FETCHED), os.environ["PATH"], "/usr/sbin"]))
    if not found:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"needs {name}; .ci/run shows how to install it")
    return found
