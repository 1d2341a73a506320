"""Draws that nobody can foresee or choose."""

from collections import Counter
from dataclasses import replace
from itertools import combinations

import pytest

from mag18.events import GameSetUp
from mag18_api.signed_commands import command_of
from mag18_api.v1 import tournament_service_pb2 as pb
from mag18_api.v1.game_service_pb2 import JoinGameRequest, JoinGameResponse
from mag18_api.v1.signatures_pb2 import KeyChange
from mag18_audit.draws import FAIR_PLAY
from mag18_client import SeatPlan
from mag18_competition import TournamentSettings
from mag18_competition import commands as c
from mag18_competition.decide import decide as decide_tournament
from mag18_competition.plan import plan_rounds
from mag18_competition.seating.heats import redrawn, schedule
from mag18_competition.settings import TournamentFormat
from mag18_shared.draw_secrets import DrawSecret, DrawSecrets
from mag18_store.senders import Sending, Signed
from mag18_table.commands import Actor, JoinGame, Role, StartGame
from mag18_table.decide import decide
from mag18_table.draws import Chance, secret_after
from tests.support.services import api_error
from tests.support.tournaments import ORGANISER_SCOPES, Cup


async def secret_of(club, log_id):
    return await DrawSecrets(club.backend.runtime.store).read(log_id)


async def full_table(club, new_player=None, **options):
    ada, *guests = [await (new_player or club.new_player)() for _ in range(3)]
    game_id = (await ada.client.games.create(3, **options)).game_id
    for guest in guests:
        await guest.client.games.join(game_id)
    return game_id, ada


def draws(found):
    return [(each["what"], each["source"]) for each in found["logs"][0]["draws"]]


async def test_a_game_is_drawn_from_the_secret_and_each_players_value(club, audit):
    game_id, ada = await full_table(club, draw_seating=True)
    secret = secret_after((await secret_of(club, game_id)).root, 0)
    assert not any(secret in stored for stored in await club.reader().logs.read(game_id))
    started = (await ada.client.games.start(game_id)).events[0].game_started
    assert started.secret == secret
    assert list(started.draw_values) == [entry.request_id for entry in (await club.entries(game_id))[:3]]
    assert draws(await audit(game_id)) == [("the start prices", "drawn"), ("the seat order", "drawn")]


async def test_who_starts_and_when_changes_nothing_but_any_players_value_does(club):
    game_id, ada = await full_table(club)
    head, secret = await club.reader().load(game_id), await secret_of(club, game_id)

    def seed(table, value="a", time=head.time):
        record, _ = decide(table, StartGame(), Actor(Role.PLAYER, ada.account_id), time, chance=secret.chance(value))
        return next(event.seed for event in record.events if isinstance(event, GameSetUp))

    table = head.state
    assert seed(table) == seed(table, "b", head.time.replace(year=2999))
    for chair in table.chairs:
        chairs = tuple(replace(each, draw_value="other") if each is chair else each for each in table.chairs)
        assert seed(replace(table, chairs=chairs)) != seed(table)


async def test_a_lone_player_adds_a_value_after_the_commitment(club, audit):
    ada = await club.new_player()
    game_id = (await ada.client.games.create(2, seats=[SeatPlan(ada.account_id), SeatPlan(bot="random")])).game_id
    started = (await ada.client.games.start(game_id)).events[0].game_started
    assert list(started.draw_values) == [entry.request_id for entry in await club.entries(game_id)]


async def test_a_chosen_seed_and_unsigned_values_are_reported(club, audit):
    game_id, ada = await full_table(club, club.backend.new_player, seed=7, draw_seating=True)
    await ada.client.games.start(game_id)
    assert draws(await audit(game_id)) == [("the start prices", "chosen"), ("the seat order", "unsigned")]


def joining(player, game_id, request_id, *seen):
    request = JoinGameRequest(game_id=game_id, request_id=request_id)
    sending = Sending(game_id, player.account_id, request_id)
    request.signature.CopyFrom(sending.sign(player.key, command_of(request).SerializeToString(), *seen))
    return request


async def test_a_player_gives_a_value_only_once_they_have_seen_the_commitment(club):
    ada, bob, blind = await club.new_player(), await club.new_player(), await club.new_player()
    created = await ada.client.games.create(3)
    game_id, unsigning = created.game_id, await club.device(blind, signs=False)
    with api_error("COMMITMENT_NOT_SEEN", "ABORTED"):
        await unsigning.client.connection.call(joining(blind, game_id, "early"), JoinGameResponse)
    await bob.client.connection.call(JoinGameRequest(game_id=game_id, request_id="early"), JoinGameResponse)
    _, joined = await club.entries(game_id)
    assert joined.sender_signature.seen_version == 1
    assert joined.request_id != "early"


@pytest.mark.parametrize("trick", ["none", "commits last", "drops a value", "makes up the starter's value"])
async def test_a_draw_that_the_host_could_have_steered_is_not_proved(club, audit, trick):
    ada, bob = await club.new_player(), await club.new_player()
    request_id = "same" if trick == "makes up the starter's value" else "other"
    created = await ada.client.games.create(2, request_id="same")
    game_id, seen = created.game_id, () if trick == "commits last" else (1, created.receipt.hash)
    signed = Signed(joining(bob, game_id, request_id, *seen).signature, KeyChange(first_key=bob.key.public.key))
    if trick == "drops a value":
        signed, request_id = None, ""
    await club.forge(game_id, bob, JoinGame(), signed=signed, request_id=request_id, chance=Chance(request_id))
    if trick == "drops a value":
        await ada.client.games.start(game_id)
    else:
        await club.forge(game_id, ada, StartGame(), chance=(await secret_of(club, game_id)).chance("forged"))
    found = await audit(game_id)
    assert draws(found) == [("the start prices", "drawn" if trick == "none" else "unsigned")]
    assert (FAIR_PLAY in found["hosts_word"]) == (trick == "none")


@pytest.mark.parametrize("trick", ["seed", "secret", "value"])
async def test_the_host_cannot_choose_a_games_draw(club, audit, trick):
    game_id, ada = await full_table(club)
    secret, other = await secret_of(club, game_id), DrawSecret.generate()

    def start(table, now):
        created, chairs = table.created, table.chairs
        wished = {
            "seed": replace(table, created=replace(created, seed=7)),
            "secret": replace(table, created=replace(created, commitment=other.commitment)),
            "value": replace(table, chairs=(*chairs[:2], replace(chairs[2], draw_value="lucky"))),
        }[trick]
        chance = (other if trick == "secret" else secret).chance("forged")
        return [(decide(wished, StartGame(), Actor(Role.PLAYER, ada.account_id), now, chance=chance).record, None)]

    await club.store(game_id, ada, start)
    assert ("WRONG_SECRET" if trick == "secret" else "where the rules give") in await audit(game_id, fails=True)


async def open_event(club, players=4, seed=None, **settings):
    organiser = await club.new_player(scopes=ORGANISER_SCOPES)
    chosen = TournamentSettings(table_size=2, open_registration=True, cardboard=True, manual_rounds=True, **settings)
    cup = Cup((await organiser.client.tournaments.create(chosen, seed=seed)).tournament_id, organiser, {}, {})
    for _ in range(players):
        await register(club, cup)
    return cup


async def register(club, cup):
    number = len(cup.players) + 1
    cup.players[number] = await club.new_player()
    await cup.of(number).register(cup.id)


async def play_round(cup):
    seated = (await cup.host.advance(cup.id)).events[0].round_seated
    for table in range(1, len(seated.tables) + 1):
        await cup.host.enter_scores(cup.id, seated.round, table, [200, 100], reason="Cardboard")
    return seated


async def all_that_shows(club, cup):
    player = cup.of(1)
    history = [entry.SerializeToString() async for entry in player.history(cup.id)]
    view = (await player.get(cup.id)).SerializeToString()
    return b"".join([view, *history, *await club.reader("tournament").logs.read(cup.id)])


async def test_each_round_has_a_secret_that_shows_only_once_it_is_seated(club, audit):
    cup = await open_event(club)
    root = (await secret_of(club, cup.id)).root
    for revealed in range(3):
        secret = secret_after(root, revealed)
        assert secret not in await all_that_shows(club, cup)
        assert (await play_round(cup)).draw.secret == secret
    view = await cup.view()
    assert (view.seed, view.seed_is_secret, view.seed_is_chosen) == (0, True, False)
    assert [source for _, source in draws(await audit(cup.id, kind="tournament"))] == ["drawn"] * 3


@pytest.mark.parametrize("format", [TournamentFormat.SWISS, TournamentFormat.HEATS])
async def test_a_chosen_seed_is_hidden_while_entries_are_open_and_then_seats_as_planned(club, audit, format):
    seed = 1_234_567_890
    cup = await open_event(club, seed=seed, format=format)
    shown = await all_that_shows(club, cup)
    as_varint = type(await cup.host.get(cup.id))(seed=seed).SerializeToString()[1:]
    assert not any(form in shown for form in (as_varint, seed.to_bytes(4), str(seed).encode()))
    for planned in plan_rounds((await cup.view()).settings, seed, [None] * 4):
        assert [tuple(table.entrants) for table in (await play_round(cup)).tables] == [
            t.entrants for t in planned.tables
        ]
    assert (await cup.view()).seed == seed
    assert draws(await audit(cup.id, kind="tournament")) == [("the seating and start prices", "chosen")]


async def test_a_repeated_creation_keeps_its_secret_and_may_not_change_its_seed(club):
    organiser = await club.new_player(scopes=ORGANISER_SCOPES)

    def create(seed):
        request = pb.CreateTournamentRequest(request_id="r1", seed=seed)
        return organiser.client.connection.call(request, pb.CreateTournamentResponse)

    first = await create(5)
    assert await create(5) == first
    for seed in (6, None):
        with api_error("REQUEST_ID_REUSED"):
            await create(seed)
    secret = await secret_of(club, first.result.tournament_id)
    assert secret.commitment == first.result.events[0].tournament_created.commitment


async def test_taking_a_round_back_gives_no_second_draw_unless_somebody_has_entered_since(club, audit):
    cup = await open_event(club, 6)
    first = (await cup.host.advance(cup.id)).events[0].round_seated
    await cup.host.take_back(cup.id, 1, reason="Too early")
    again = (await cup.host.advance(cup.id)).events[0].round_seated
    assert (again.tables, again.HasField("draw")) == (first.tables, False)
    await cup.host.take_back(cup.id, 1, reason="Too early")
    await register(club, cup)
    assert (await cup.host.advance(cup.id)).events[0].round_seated.draw.secret not in (b"", first.draw.secret)
    await audit(cup.id, kind="tournament")


@pytest.mark.parametrize("trick", ["secret", "value", "chosen seed"])
async def test_the_host_cannot_choose_a_rounds_draw(club, audit, trick):
    cup = await open_event(club, seed=5 if trick == "chosen seed" else None)
    secret = await secret_of(club, cup.id)
    used = {"secret": DrawSecret.generate(), "value": secret, "chosen seed": secret._replace(chosen_seed=bytes(4))}[
        trick
    ]

    def advance(stored, now):
        first, *others = stored.state.entrants
        entrants = (replace(first, draw_value="lucky") if trick == "value" else first, *others)
        wished = replace(stored.state, commitment=used.commitment, entrants=entrants)
        actor = Actor(Role.REFEREE, cup.organiser.account_id)
        return [
            (decide_tournament(wished, c.AdvanceTournament(), actor, now, chance=used.chance("forged")).record, None)
        ]

    await club.store(cup.id, cup.organiser, advance, "tournament")
    fault = "where the rules give" if trick == "value" else "WRONG_SECRET"
    assert fault in await audit(cup.id, kind="tournament", fails=True)


@pytest.mark.parametrize(("players", "size", "rounds"), [(16, 4, 5), (14, 4, 3), (7, 2, 4)])
def test_later_heats_need_their_own_seeds_and_are_as_good_as_the_plan(players, size, rounds):
    def meetings(heats):
        pairs = Counter(pair for heat in heats for table in heat for pair in combinations(sorted(table), 2))
        return Counter(pairs.values())

    planned = schedule(tuple(range(1, players + 1)), size, rounds, 1)
    drawn = [redrawn(planned, range(first, first + rounds - 1)) for first in range(20)]
    assert all(heats[0] == planned[0] and meetings(heats) == meetings(planned) for heats in drawn)
    assert len({frozenset(map(frozenset, heats[1])) for heats in drawn}) > 3
    assert drawn[0][:3] == redrawn(planned, range(2))
