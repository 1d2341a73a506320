"""Searches over the track: what a minor reaches, and its best run."""
