"""The RPCs of RouteService."""

from collections.abc import Iterator

from mag18.game import Game
from mag18.moves import Pass, Route
from mag18.refusal import Refused
from mag18.refusals import GameIsOver, WrongStep
from mag18.words import Step
from mag18_api.convert import enum_numbers, from_proto, to_proto
from mag18_api.v1 import route_service_pb2 as pb
from mag18_api.v1 import words_pb2
from mag18_api.v1.choices_pb2 import LegalMove
from mag18_api.v1.events_pb2 import ValuedRoute
from mag18_routes.searches import Searches
from mag18_runtime.callers import Caller, public
from mag18_shared.games import GameReader
from mag18_store.model import Snapshot
from mag18_table.state import Table

_STEPS = enum_numbers(Step, words_pb2.Step.DESCRIPTOR)


class RouteServicer:
    def __init__(self, logs: GameReader, searches: Searches) -> None:
        self._logs, self._searches = logs, searches

    @public
    async def SuggestRuns(self, request: pb.SuggestRunsRequest, caller: Caller) -> pb.SuggestRunsResponse:
        snapshot = await self._read(request, caller)
        state = snapshot.state.started_game().state
        if state.step is not Step.RUN:
            raise Refused(WrongStep(state.step, needs=Step.RUN) if state.step else GameIsOver())
        return pb.SuggestRunsResponse(version=snapshot.version, runs=await self._searches.suggest_runs(state))

    @public
    async def LookAhead(self, request: pb.LookAheadRequest, caller: Caller) -> pb.LookAheadResponse:
        snapshot = await self._read(request, caller)
        response = pb.LookAheadResponse(version=snapshot.version)
        for passes, game in enumerate(_by_passing(snapshot.state.started_game())):
            step = response.steps.add(step=_STEPS[game.state.step], passes=passes)
            if passes:
                step.legal_moves.extend(to_proto(move, LegalMove) for move in game.legal_moves.described())
            if game.state.step is Step.RUN:
                step.runs.extend(await self._searches.suggest_runs(game.state))
                after = await self._searches.steps_after(game.state, step.runs)
                step.steps_after_runs.extend(_STEPS[each] if each else words_pb2.STEP_UNSPECIFIED for each in after)
        return response

    @public
    async def ValueRun(self, request: pb.ValueRunRequest, caller: Caller) -> pb.ValueRunResponse:
        snapshot = await self._read(request, caller)
        run = snapshot.state.started_game().value_run(from_proto(route, Route) for route in request.routes)
        routes = [to_proto(route, ValuedRoute) for route in run.routes]
        return pb.ValueRunResponse(
            version=snapshot.version, routes=routes, revenue=run.revenue, subsidy=run.subsidy, total=run.total
        )

    async def _read(
        self, request: pb.SuggestRunsRequest | pb.LookAheadRequest | pb.ValueRunRequest, caller: Caller
    ) -> Snapshot[Table]:
        at_version = request.at_version if request.HasField("at_version") else None
        return await self._logs.read(request.game_id, caller, at_version)


def _by_passing(game: Game) -> Iterator[Game]:
    """The game, and what each further pass leaves, for as long as the same company's turn goes on."""
    turn = game.state.round_name, game.state.company
    while not game.is_over and (game.state.round_name, game.state.company) == turn:
        yield game
        if not game.state.company or game.refusal(Pass()):
            return
        game = game.play(Pass())
