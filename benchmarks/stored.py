"""A game as the records that its log would hold."""

from datetime import UTC, datetime

from mag18 import Game
from mag18_api import records
from mag18_table.commands import Actor, Origin, Role
from mag18_table.copies import copy_commands
from mag18_table.decide import decide
from mag18_table.evolve import evolve
from mag18_table.settings import TableSettings
from mag18_table.table import Table

GAME_ID = "benchmark"
NOW = datetime(2026, 1, 1, tzinfo=UTC)


def stored(game: Game) -> list[bytes]:
    table, entries = Table(GAME_ID), []
    for command in copy_commands(game, Origin(imported=True), TableSettings(), seats=(), hotseat=True):
        record = decide(table, command, Actor(Role.COPY, "host"), NOW)
        table = evolve(table, record, NOW)
        entries.append(records.encode_record(record))
    return entries


def rebuild(entries: list[bytes]) -> Table:
    """As a process would that has decoded no game before."""
    records.clear_caches()
    table = Table(GAME_ID)
    for entry in entries:
        table = evolve(table, records.decode_record(entry), NOW)
    return table
