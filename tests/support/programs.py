"""Programs that some tests need and pip cannot install."""

import os
import shutil
import sys
from pathlib import Path

import pytest

FETCHED = Path(sys.prefix, "programs", "bin")  # By `make programs`.


def program(name, *others):
    """Its path, or that of another that will do. With none the test is skipped, or under CI=true fails."""
    path = os.pathsep.join([str(FETCHED), os.environ["PATH"], "/usr/sbin"])
    found = next(filter(None, (shutil.which(each, path=path) for each in (name, *others))), None)
    if not found:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"needs {name}; .ci/run shows how to install it")
    return found
