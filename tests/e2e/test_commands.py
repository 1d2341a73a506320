"""`mag18 table`, `note`, `import`, `fork`, `referee` and `bot`, against a running backend."""

import asyncio
import json
import signal
import sys
from datetime import timedelta
from pathlib import Path

import pytest

from mag18 import Bot, BuyTrainFromMinor, DraftMinor, EndGame, Pass, RandomBot
from mag18.site import write_export
from mag18_api.v1.table_events_pb2 import GAME_STATUS_FINISHED, GAME_STATUS_PLAYING
from mag18_cli.main import run
from mag18_client import EndPlay, LiveClock, ReplacePlayer, SeatPlan, TableSettings, play_seats
from tests.support import eventually
from tests.support.games import scripted, start_game

EXAMPLE_BOT = Path(__file__).parents[2] / "examples/bot.py"


@pytest.fixture
def mag18(backend, capsys):
    async def mag18(*arguments, token=backend.admin_token, status=0):
        options = "--server", json.dumps(backend.server), "--token", token
        assert await asyncio.to_thread(run, [*map(str, arguments), *options]) == status
        return capsys.readouterr()[status].strip()

    return mag18


async def test_a_table_is_got_together_and_played_again_from_the_command_line(mag18, new_player):
    ada, ben = await new_player(), await new_player()

    def table(player, *arguments, status=0):
        return mag18("table", *arguments, token=player.token, status=status)

    game_id = await table(ada, "create", "--players", 4, "--min-players", 2, "--private", "--title", "Friday")
    link = await table(ada, "link", game_id)
    assert link == await table(ada, "link", game_id)
    assert await table(ben, "join", link) == game_id
    assert await table(ada, "invite", game_id, "--with", "bot:random") == "The random bot takes seat 3."
    assert await table(ada, "remove", game_id, "--seat", 3) == f"{ada.handle} removes the random bot from seat 3."
    assert (await table(ada, "start", game_id)).startswith("The game starts.")
    assert "[TOO_SOON_TO_WARN]" in await table(ben, "warn", game_id, "--seat", 1, status=1)
    assert "[NOT_WARNED]" in await table(ben, "forfeit", game_id, "--seat", 1, status=1)
    assert "Friday" in await mag18("show", game_id, token=ben.token)
    vote = await ada.client.games.play(game_id, EndGame())
    assert "is accepted" in await table(ben, "answer", game_id, "--yes", "--at", vote.version)
    assert await table(ben, "rematch", game_id) == await table(ada, "rematch", game_id) != game_id
    await mag18("note", game_id, "--set", "Too slow\nin the draft", token=ada.token)
    assert await mag18("note", game_id, token=ada.token) == "Too slow\nin the draft"


async def test_an_imported_game_is_played_on_by_those_named(mag18, new_player, tmp_path):
    ada, ben, file = await new_player(), await new_player(), tmp_path / "game.json"
    file.write_bytes(write_export(scripted().rewind(30), ["Ada", "Ben", "Cyril"]).data)
    seats = "--seat", ada.handle, "--seat", ben.handle, "--seat", "-"
    view = await ada.client.views.get(await mag18("import", file, *seats, "--private", token=ada.token))
    assert (view.origin.imported, view.settings.private, view.status) == (True, True, GAME_STATUS_PLAYING)
    assert (view.seats[0].holder.handle, view.seats[1].invited.handle, view.seats[2].name) == (
        ada.handle,
        ben.handle,
        "Cyril",
    )
    assert "[NO_SUCH_ACCOUNT]" in await mag18("import", file, "--seat", "nobody at all", status=1)


async def test_a_fork_starts_from_the_version_named_or_the_latest(mag18, admin, new_player):
    table = await start_game(new_player)
    await table.play()
    earlier = await admin.views.get(table.game_id, min_version=table.version)
    await table.play()
    latest = await admin.views.get(table.game_id, min_version=table.version)
    assert (
        await admin.views.get(await mag18("fork", table.game_id, "--at", earlier.version))
    ).position == earlier.position
    assert (await admin.views.get(await mag18("fork", table.game_id))).position == latest.position != earlier.position


async def test_each_of_a_referees_acts_is_a_command(mag18, admin, new_player):
    table = await start_game(new_player, settings=TableSettings(clock=LiveClock(timedelta(hours=1))))
    referee, substitute = await new_player(), await new_player()

    async def act(name, *arguments, token=referee.token):
        said = await mag18("referee", name, table.game_id, *arguments, "--reason", f"to {name}", token=token)
        return await admin.views.get(table.game_id, min_version=int(said.strip(".").split()[-1]))

    assert "[NOT_REFEREE]" in await mag18(
        "referee", "end", table.game_id, "--reason", "x", token=referee.token, status=1
    )
    admin_token = await admin.accounts.issue_token((await admin.accounts.who_am_i()).account.account_id)
    assert (await act("name", referee.handle, token=admin_token)).referees[0].handle == referee.handle
    assert (await act("move", "--move", '{"draftMinor": {"minor": 4}}')).seats[0].minors == [4]
    assert (await act("move")).seats[1].minors == [1]
    assert (await act("rewind", "--to", 0)).seats[0].minors == []
    assert (await act("pause")).HasField("pause")
    assert not (await act("resume")).HasField("pause")
    assert (await act("add-time", "--seat", 3, "--minutes", 30)).seats[2].clock.left.ToTimedelta() > timedelta(hours=1)
    assert (await act("replace", "--seat", 2, "--with", substitute.handle)).seats[1].invited.handle == substitute.handle
    assert (await act("forfeit", "--seat", 3)).seats[2].forfeited
    assert (await act("end")).status == GAME_STATUS_FINISHED
    assert (await act("remove", referee.handle, token=admin_token)).referees == []
    reasons = [
        entry.command.intervene.reason
        async for entry in admin.views.history(table.game_id, account_id=referee.account_id)
    ]
    assert reasons == [
        f"to {name}" for name in ("move", "move", "rewind", "pause", "resume", "add-time", "replace", "forfeit", "end")
    ]


async def test_the_example_bot_accepts_an_invitation_and_plays_a_built_in_bot_to_the_end(backend, admin, new_player):
    author = await new_player()
    seats = [SeatPlan(author.account_id), SeatPlan(bot="random")]
    game_id = (await admin.games.create(2, seats=seats, seed=1)).game_id
    options = "--server", json.dumps(backend.server), "--token", author.token
    bot = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "mag18_cli", "bot", EXAMPLE_BOT, *options, stdout=asyncio.subprocess.PIPE
    )
    try:

        async def has_joined():
            return (await admin.views.get(game_id)).seats[0].holder.account_id

        await eventually(has_joined)
        await admin.games.start(game_id)
        line = (await bot.stdout.readline()).decode()
    finally:
        bot.terminate()
        await bot.wait()
    scores = (await admin.views.get(game_id)).scores
    assert line == f"{game_id}: finished: seat 1 {scores[1]}, seat 2 {scores[2]}\n"


FAULTY_BOT = """
import sys, threading
from mag18 import Bot

def hang():
    print("Hanging", file=sys.stderr)
    threading.Event().wait()

class Faulty(Bot):
    def choose(self, game):
        return [lambda: None, lambda: next(iter(())), sys.exit, hang][game.state.setup.seed]()
"""


async def test_a_bots_fault_costs_it_only_that_game_and_an_interrupt_ends_one_that_hangs(backend, new_player, tmp_path):
    author, game_ids = await new_player(), []
    (file := tmp_path / "faulty.py").write_text(FAULTY_BOT)
    for seed in range(4):
        seats = [SeatPlan(author.account_id), SeatPlan(bot="random")]
        game_ids.append((await author.client.games.create(2, seats=seats, seed=seed)).game_id)
        await author.client.games.start(game_ids[-1])
    options = "--server", json.dumps(backend.server), "--token", author.token
    bot = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "mag18_cli", "bot", file, *options, stderr=asyncio.subprocess.PIPE
    )
    unseen = {
        f"mag18: {game_ids[0]}: a bot failed: TypeError: Faulty chose None, which is not a move",
        f"mag18: {game_ids[1]}: a bot failed at {file}:11: RuntimeError: the bot raised StopIteration",
        f"mag18: {game_ids[2]}: a bot failed at {file}:11: SystemExit",
        "Hanging",
    }
    try:
        async with asyncio.timeout(60):
            while unseen:
                line = (await bot.stderr.readline()).decode()
                assert line, unseen
                unseen = {each for each in unseen if each not in line}
            bot.send_signal(signal.SIGINT)
            assert await bot.wait() == 130
    finally:
        if bot.returncode is None:
            bot.kill()


class Haggler(RandomBot):
    def __init__(self):
        super().__init__()
        self.declined = asyncio.Queue()
        self.loop = asyncio.get_running_loop()

    def choose(self, game):
        sales = [move for move in game.legal_moves if isinstance(move, BuyTrainFromMinor)]
        offers = [move for move in sales if game.minors[move.seller].owner != game.to_act]
        return offers[0] if offers else super().choose(game)

    def choose_instead(self, game, declined):
        self.loop.call_soon_threadsafe(self.declined.put_nowait, declined)
        return Pass()


async def test_a_bot_is_told_of_a_declined_offer_and_stops_when_the_game_is_ended(admin, new_player):
    table, haggler = await start_game(new_player, players=2), Haggler()
    bots = zip(table.players, (haggler, RandomBot()), strict=True)
    playing = asyncio.gather(*(play_seats(player.client, table.game_id, bot) for player, bot in bots))
    assert (await haggler.declined.get()).price == 1
    await admin.games.intervene(table.game_id, EndPlay(), "enough")
    first, second = await playing
    assert first.is_over
    assert first.state == second.state


@pytest.mark.parametrize("private", [False, True])
async def test_a_bot_that_is_replaced_stops(admin, new_player, private):
    class Opener(Bot):
        def choose(self, game):
            return DraftMinor(1)

    table = await start_game(new_player, settings=TableSettings(private=private))
    playing = asyncio.create_task(play_seats(table.players[0].client, table.game_id, Opener()))
    await admin.views.get(table.game_id, min_version=table.version + 1)
    await admin.games.intervene(table.game_id, ReplacePlayer(1, SeatPlan(bot="random")), "gone")
    assert await playing is None
