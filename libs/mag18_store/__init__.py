"""Chained, signed logs on Redis Streams, with their feeds and consumers."""
