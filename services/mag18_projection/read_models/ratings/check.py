"""Comparing the stored ratings, profiles and statistics with what the rows give."""

from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Mapping
from typing import Literal

from mag18_api.v1.streams_pb2 import CountedResult, RatingStep
from mag18_api.v1.view_service_pb2 import ViewDifference
from mag18_projection.read_models.ratings.counts import DEPLOYMENT, counts_of
from mag18_projection.read_models.ratings.kinds import BOT, kinds_since
from mag18_projection.read_models.ratings.projector import RatingProjector
from mag18_projection.read_models.ratings.rating import rate
from mag18_projection.read_models.ratings.results import all_results, places_in, result_of, rulings_in, summary_in
from mag18_projection.read_models.ratings.revision import position_of
from mag18_shared.directory import Directory
from mag18_shared.game_lists import GameLists
from mag18_shared.ratings import Generation, conservative
from mag18_shared.tournament_lists import TournamentLists
from mag18_store import Store
from mag18_store.fairness import in_turns


class RatingCheck:
    """The ratings stand still meanwhile, and the rows do not. A row that waits to be followed is no difference."""

    def __init__(
        self, store: Store, games: GameLists, tournaments: TournamentLists, projector: RatingProjector
    ) -> None:
        self._store, self._games, self._tournaments, self._projector = store, games, tournaments, projector

    async def differences(self) -> list[ViewDifference]:
        async with self._projector.at_rest() as keys:
            results, rulings = await self._all(keys.key("results")), await self._all(keys.key("rulings"))
            found = [each async for each in self._against_rows(results, rulings)]
            if found and not await self._projector.is_made_from_present_rows():
                found = []  # Rebuilt rows come with no word of what has changed in them.
            if not found:  # The rest is made from these.
                faults = [*await self._wrong_counts(keys, results), *await self._wrong_ratings(keys, results)]
                found = [ViewDifference(description=fault) for fault in faults]
            return found

    async def _against_rows(
        self, results: Mapping[str, bytes], rulings: Mapping[str, bytes]
    ) -> AsyncIterator[ViewDifference]:
        results_due, rulings_due = await all_results(self._games, self._tournaments)
        for each in _differing(rulings, rulings_due):
            row = (await self._tournaments.values([each])).get(each, b"")
            if rulings_in(row) != rulings.get(each, b"") and not await self._tournaments.has_changed(each):
                yield ViewDifference(tournament_id=each, description="The ratings do not follow its corrections.")
        ruled = places_in(rulings.values())
        for each in _differing(results, results_due):
            game = summary_in((await self._games.values([each])).get(each, b""))
            if result_of(game, ruled) != results.get(each, b"") and not await self._games.has_changed(each):
                yield ViewDifference(game_id=each, description="Ratings and statistics count it wrongly.")

    async def _wrong_counts(self, keys: Generation, results: Mapping[str, bytes]) -> list[str]:
        due = defaultdict[str, Counter[str]](Counter)
        async for result in in_turns(results.values()):
            for (owner, name), count in counts_of(CountedResult.FromString(result)).items():
                due[owner][name] += count
        faults = []
        for owner in await self._owners(keys.counts(), due):
            held = await self._all(keys.counts(owner))
            if {name: n for name, n in held.items() if n != b"0"} != {k: b"%d" % n for k, n in due[owner].items() if n}:
                faults.append(f"The statistics of {'the deployment' if owner == DEPLOYMENT else owner} are wrong.")
        return faults

    async def _wrong_ratings(self, keys: Generation, results: Mapping[str, bytes]) -> list[str]:
        rated = [
            position_of(*each) async for each in in_turns(results.items()) if CountedResult.FromString(each[1]).rated
        ]
        latest, histories = dict[str, RatingStep](), defaultdict[str, list[bytes]](list)
        async for _, game_id in in_turns(sorted(rated)):
            for account_id, step in rate(game_id, CountedResult.FromString(results[game_id]), latest).items():
                latest[account_id] = step
                histories[account_id].append(step.SerializeToString())
        faults = [
            f"The rating's history of {each} is wrong."
            for each in await self._owners(keys.history(""), histories)
            if await self._store.redis.lrange(keys.history(each), 0, -1) != histories[each]
        ]
        if await self._scores(keys.key("order")) != {game_id: time for time, game_id in rated}:
            faults.append("The order of the rated games is wrong.")
        kinds = await self._all(keys.key("kinds"))
        for bots, kind in ((False, None), (True, BOT)):
            due = {each: conservative(step) for each, step in latest.items() if kinds.get(each) == kind}
            if await self._scores(keys.board(bots=bots)) != due:
                faults.append(f"The leaderboard of {'bots' if bots else 'people'} is wrong.")
        due_kinds = {each: kind for each, kind in (await kinds_since(Directory(self._store))).changed.items() if kind}
        unheard = (await self._projector.unheard_kinds()).changed
        misplaced = (each for each in _differing(kinds, due_kinds) if each not in unheard)
        return faults + [f"The leaderboards are wrong about whether {each} is a bot, or erased." for each in misplaced]

    async def _owners(self, prefix: str, due: Mapping[str, object]) -> list[str]:
        """Those who have such a key, or should."""
        return sorted({key.removeprefix(prefix) for key in await self._store.scan(f"{prefix}*")}.union(due))

    async def _scores(self, key: str) -> dict[str, float]:
        return {name: float(score) async for name, score in in_turns((await self._all(key, "ZSCAN")).items())}

    async def _all(self, key: str, command: Literal["HSCAN", "ZSCAN"] = "HSCAN") -> dict[str, bytes]:
        return {name: value async for page in self._store.scan_key(command, key) for name, value in page.items()}


def _differing(one: Mapping[str, bytes], other: Mapping[str, bytes]) -> list[str]:
    return sorted({name for name, _ in one.items() ^ other.items()})
