"""Searches over the track: what a minor reaches, and its best run."""


def clear_caches() -> None:
    """Forget every position searched so far."""
