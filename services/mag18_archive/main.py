"""Wires the archive service."""

from pydantic import Field

from mag18_api.v1 import export_service_pb2 as pb
from mag18_archive.exports import Exports
from mag18_runtime.runtime import Runtime
from mag18_runtime.settings import EnvironmentSettings
from mag18_shared.games import GameReader, Hint
from mag18_shared.tournaments import TournamentReader
from mag18_store.archiver import Archiver
from mag18_store.head import Head


class ArchiveSettings(EnvironmentSettings):
    archive_after_seconds: float = Field(7 * 86_400, ge=0, le=100 * 365 * 86_400)


async def service(runtime: Runtime) -> None:
    games, tournaments = runtime.shared(GameReader), runtime.shared(TournamentReader)
    after_seconds = ArchiveSettings.load().archive_after_seconds

    async def game_is_over(game_id: str, head: Head) -> bool:
        return Hint.OVER in head.hint

    async def tournament_is_over(tournament_id: str, head: Head) -> bool:
        """The heads of format 1 have no hint."""
        return (
            Hint.OVER in head.hint or (await tournaments.load_at(tournament_id, head.version)).state.tournament.is_over
        )

    runtime.serve(Exports(runtime, games), pb.DESCRIPTOR.services_by_name["ExportService"])
    if runtime.store.archive.exists:
        runtime.run(
            Archiver(games.logs, game_is_over, after_seconds),
            Archiver(tournaments.logs, tournament_is_over, after_seconds),
        )
