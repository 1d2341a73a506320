"""The files that users name on the command line."""

from pathlib import Path


def read_bounded(file: Path, limit: int) -> bytes:
    """All of a file that is within the limit, or else just enough to see that it is not."""
    with file.open("rb") as stream:
        return stream.read(limit + 1)
