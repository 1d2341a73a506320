"""Wires the projection service."""

from functools import partial

from mag18_api.v1 import drawing_service_pb2, rating_service_pb2, view_service_pb2
from mag18_api.v1.streams_pb2 import TournamentRow
from mag18_api.v1.view_pb2 import GameSummary
from mag18_projection.queries.drawing import Drawings
from mag18_projection.queries.history import History
from mag18_projection.queries.ratings import RatingServicer
from mag18_projection.queries.servicer import ViewServicer
from mag18_projection.queries.views import Views
from mag18_projection.queries.watches import Watches
from mag18_projection.read_models.check import RowCheck, differences
from mag18_projection.read_models.ratings.check import RatingCheck
from mag18_projection.read_models.ratings.projector import RatingProjector
from mag18_projection.read_models.rebuild import rebuild
from mag18_runtime.runtime import Runtime
from mag18_runtime.workers import Workers
from mag18_shared import tournament_lists
from mag18_shared.directory import Directory
from mag18_shared.game_lists import GameLists
from mag18_shared.game_rows import project
from mag18_shared.game_search import GameSearch
from mag18_shared.games import GameReader
from mag18_shared.naming import Naming
from mag18_shared.ratings import Ratings
from mag18_shared.runs import PublishedRuns
from mag18_shared.tournament_lists import TournamentLists
from mag18_shared.tournaments import TournamentReader
from mag18_store.feeds import LogFeed
from mag18_store.projector import Projector

BEAT_SECONDS = 0.1
"""How far lists and inboxes may lag, so that many moves share each round trip."""


async def service(runtime: Runtime) -> None:
    games, lists, runs = runtime.shared(GameReader), runtime.shared(GameLists), runtime.shared(PublishedRuns)
    directory = runtime.shared(Directory)
    naming, feed = Naming(runtime.store, directory), LogFeed(games.logs)
    projector = Projector(games, "projection", lists, project, beat_seconds=BEAT_SECONDS)
    cups, cup_lists = runtime.shared(TournamentReader), runtime.shared(TournamentLists)
    tournaments = cup_lists.projector(cups)
    ratings = RatingProjector(runtime.store, lists, cup_lists, directory)
    checks = (
        RowCheck(games, lists, project, GameSummary),
        RowCheck(cups, cup_lists, tournament_lists.project, TournamentRow),
        RatingCheck(runtime.store, lists, cup_lists, ratings),
    )
    views, history = Views(games, feed, runs, naming), History(games, naming, directory)
    servicer = ViewServicer(
        games,
        views,
        history,
        GameSearch(runtime),
        Watches(games, views, history, feed, runs),
        partial(rebuild, games.logs, projector, tournaments, ratings),
        partial(differences, *checks),
    )

    runtime.serve(servicer, view_service_pb2.DESCRIPTOR.services_by_name["ViewService"])
    runtime.serve(Drawings(games, Workers()), drawing_service_pb2.DESCRIPTOR.services_by_name["DrawingService"])
    profiles = RatingServicer(Ratings(runtime.store), directory)
    runtime.serve(profiles, rating_service_pb2.DESCRIPTOR.services_by_name["RatingService"])
    runtime.run(projector, tournaments, ratings, feed, runs.feed)
