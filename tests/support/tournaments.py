"""A tournament on real services, with an account for its organiser and for each entrant."""

from dataclasses import dataclass

from mag18_api.convert import from_proto
from mag18_client import ApiError
from mag18_competition import TournamentSettings
from mag18_competition.view import TournamentView
from mag18_table.commands import EndPlay
from tests.support import eventually
from tests.support.services import Player

ORGANISER_SCOPES = ["read", "play", "organise"]


def roster(players):
    rows = (f"Entrant No{number},no{number}@example.org,Asia/Tokyo\n" for number in range(1, players + 1))
    return "".join(("Name,Email,Time zone\n", *rows)).encode()


@dataclass
class Cup:
    """`players` and `codes` are by entrant number."""

    id: str
    organiser: Player
    players: dict[int, Player]
    codes: dict[int, str]

    @property
    def host(self):
        return self.organiser.client.tournaments

    def of(self, entrant):
        return self.players[entrant].client.tournaments

    async def claim(self, entrant):
        return await self.of(entrant).claim(self.id, self.codes[entrant])

    async def view(self):
        return from_proto(await self.host.get(self.id), TournamentView)

    async def until(self, condition):
        """The view, once it meets a condition."""

        async def met():
            return condition(view := await self.view()) and view

        return await eventually(met)

    async def table(self, round, number):
        return (await self.view()).rounds[round - 1].tables[number - 1]

    async def game(self, round, number, condition=lambda view: True):
        """The view of a table's game, once that exists and meets a condition."""

        async def met():
            try:
                view = await self.organiser.client.views.get(f"{self.id}-{round}-{number}")
            except ApiError as error:
                if error.code != "NO_SUCH_GAME":
                    raise
                return None
            return condition(view) and [view]

        return (await eventually(met))[0]

    async def intervene(self, round, number, act):
        game = await self.game(round, number)
        return await self.organiser.client.games.intervene(game.game_id, act, "Out of time")

    async def end(self, round, number):
        """End a game as its referee, and wait until the tournament has heard."""
        ended = await self.intervene(round, number, EndPlay())
        await self.until(lambda view: view.rounds[round - 1].tables[number - 1].game_hash == ended.receipt.hash)
        return ended


async def open_cup(new_player, players=4, *, unclaimed=(), referees=(), start=False, **settings):
    organiser = await new_player(scopes=ORGANISER_SCOPES)
    host = organiser.client.tournaments
    created = await host.create(TournamentSettings(**settings), seed=1, referees=referees)
    codes = {each.entrant: each.code for each in (await host.enter(created.tournament_id, roster(players))).codes}
    cup = Cup(created.tournament_id, organiser, {number: await new_player() for number in codes}, codes)
    for number in sorted(codes.keys() - unclaimed):
        await cup.claim(number)
    if start:
        await host.advance(cup.id)
    return cup
