"""`mag18 tournament`, against real services."""

import asyncio
import csv
import json
import shlex
import sys
from datetime import timedelta
from pathlib import Path

import pytest

from mag18.words import Option
from mag18_api.convert import from_proto
from mag18_cli.main import run
from mag18_competition import TournamentSettings
from mag18_competition.settings import OverduePolicy, PlacePoints, TieBreak, TournamentFormat
from mag18_table.settings import ExpiryPolicy, SlowClock, TableSettings, UndoPolicy
from tests.support.services import ADMIN_TOKEN


@pytest.fixture
def mag18(backend, capsys):
    async def command(line, token=ADMIN_TOKEN, status=0):
        capsys.readouterr()
        remote = ["--server", backend.runtime.grpc_address, "--token", token]
        ended = await asyncio.to_thread(run, ["tournament", *shlex.split(line), *remote])
        out, err = capsys.readouterr()
        assert ended == status, err
        return (err if status else out).strip()

    return command


async def test_create_passes_on_its_settings(mag18, backend):
    referee = await backend.new_player()
    cup = await mag18(
        "create Cup --format heats --table-size 3 --rounds 2 --semi-finals 2 --seed 9 --same-start-prices --open"
        " --private --points 3/1.5/0 --bye-points 1 --tie-break total_worth --manual-rounds --check-in 10m"
        " --round-time 1d12h --overdue leave_to_referee --option standard_divs --undo off --move-time 8h"
        f" --quiet-hours 7 --holiday-days 2 --on-expiry flag --referee {referee.handle}"
    )
    view, clock = await backend.admin.tournaments.get(cup), SlowClock(timedelta(hours=8), 22, 7, 2)
    assert (view.seed_is_chosen, view.referees) == (True, [referee.account_id])
    assert from_proto(view.settings, TournamentSettings) == TournamentSettings(
        *("Cup", True, TableSettings((Option.STANDARD_DIVS,), UndoPolicy.OFF, clock, ExpiryPolicy.FLAG, True)),
        *(TournamentFormat.HEATS, 3, 2, 2),
        same_start_prices=True,
        place_points=(PlacePoints((3, 1.5, 0)),),
        bye_points=1,
        tie_breaks=(TieBreak.TOTAL_WORTH,),
        manual_rounds=True,
        check_in_time=timedelta(minutes=10),
        round_time=timedelta(hours=36),
        overdue=OverduePolicy.LEAVE_TO_REFEREE,
    )


async def test_an_event_on_cardboard_goes_from_a_roster_to_standings_that_verify(mag18, backend, tmp_path, capsys):
    roster, codes, audit = (tmp_path / name for name in ("roster.csv", "codes.csv", "audit.json"))
    roster.write_text("Name,Rating\nAnn,3\nBob,2\nCsaba Ő,1\n")
    cup = await mag18("create 'Kitchen cup' --rounds 1 --seed 1")
    await mag18(f"enter {cup} {roster} -o {codes}")
    assert codes.stat().st_mode & 0o777 == 0o600
    assert "File exists" in await mag18(f"enter {cup} {roster} -o {codes}", status=1)
    ann, code = await backend.new_player(), next(csv.DictReader(codes.read_text("utf-8-sig").splitlines()))["Code"]
    assert await mag18(f"claim {cup} {code}", ann.token) == f"The entry of Ann is claimed by {ann.handle}."
    assert await mag18(f"advance {cup}") == "Round 1 is seated at 1 table."
    assert "3 entrants, 2 unclaimed. Round 1 has 0 of 1 table done." in await mag18(f"tables {cup}")
    assert await mag18(f"penalise {cup} 'csaba ő' --points 10 --reason Rude") == "Csaba Ő loses 10 points: Rude"
    assert "give another reason" in await mag18(f"penalise {cup} 3 --points 10 --reason Rude", status=1)
    assert "finished" in await mag18(f"scores {cup} 900 900 900 --round 1 --table 1 --reason Cardboard")

    sheet = list(csv.DictReader((await mag18(f"export {cup} --format standings")).lstrip("\ufeff").splitlines()))
    assert [(row["Points"], row["Unverified games"]) for row in sheet] == [("3", "1"), ("3", "1"), ("-7", "1")]
    assert json.loads(await mag18(f"standings {cup} --watch --json"))["standings"][2]["entrant"] == 3
    assert "[admin] Csaba Ő loses 10 points: Rude" in await mag18(f"log {cup}")
    assert cup in await mag18("list --mine", ann.token)
    await mag18(f"export {cup} -o {audit}", ann.token)
    assert run(["audit", "verify", str(audit)]) == 0
    assert "Unverified scores:\n  round 1, table 1\n" in capsys.readouterr().out


async def test_each_mishap_has_its_command(mag18, backend, open_cup):
    cup = await open_cup(3, open_registration=True, check_in_time=timedelta(hours=1))
    newcomer, token = await backend.new_player(), cup.players[1].token
    for line, told, *sender in [
        ("register {} --name Dee", "Dee registers as entrant 4.", newcomer.token),
        ("advance {}", "Check-in for round 1 is open until"),
        ("check-in {}", "Entrant No1 checks in.", token),
        ("check-in {} 1", "That was already so."),
        ("check-in {} 2", "Entrant No2 checks in."),
        ("check-in {} 3", "Entrant No3 checks in."),
        ("advance {}", "Dee misses round 1: Did not check in."),
        ("substitute {} 2 --with dee --reason Ill", "has Dee in place of Entrant No2: Ill"),
        ("no-show {} 3 --reason Gone", "is forfeited by Entrant No3: Gone"),
        ("withdraw {} 2 --reason Ill", "Entrant No2 withdraws: Ill"),
        ("reinstate {} 2 --reason Better", "Entrant No2 is reinstated: Better"),
        ("deadline {} 2h --reason Slow", "Round 1 now ends at"),
        (f"referees {{}} {newcomer.handle} --reason Help", f"The named referees are now {newcomer.handle}: Help"),
        ("add {} Eve --reason Late", "-"),
        ("reissue {} eve", "-"),
        ("erase {} eve", "Entrant 5 is now known only by that number."),
        ("call-time {} --table 1 --reason Slow", "Round 1, table 1, is ended as it stands: Slow"),
        ("abandon {} --reason Rain", "The tournament is abandoned: Rain"),
        ("entrants {}", "Entrant 5"),
    ]:
        assert told in await mag18(line.format(cup.id), *sender)


async def test_each_correction_has_its_command(mag18, backend, open_cup, tmp_path):
    cup = await open_cup(4, table_size=2, open_registration=True, game=TableSettings(private=True))
    await (await backend.new_player()).client.tournaments.register(cup.id, "Dee")
    for line, told in [
        ("approve {} dee", "Dee is admitted."),
        ("edit {} dee --name Eve --division 2 --reason Typo", "The entry of Eve is edited: Typo"),
        ("unclaim {} eve --reason Wrong", "-"),
        ("remove {} eve --reason Gone", "Eve withdraws: Gone"),
        (
            "change {} --rounds 1 --cardboard --best 1 --without clock --reason Hut",
            "(rounds, best_results, cardboard)",
        ),
        ("advance {} --hold", "and waits to be started."),
        ("swap {} 1 2 --reason Kin", "Entrant No1 and Entrant No2 change places in round 1: Kin"),
        ("reseat {} --round 1 --reason Lot", "Round 1 is seated at 2 tables, and waits"),
        ("move {} 3 --table 1 --reason Kin", ""),
        ("move {} 3 --table 2 --reason Kin", "Entrant No3 moves to table 2 of round 1: Kin"),
        ("take-back {} --round 1 --reason Muddle", "Round 1 is taken back: Muddle"),
        ("change {} --format league --manual-start --reason Hall", "(format, manual_start)"),
        ("advance {}", "Round 1 is seated"),
        ("start {}", "Round 1 starts."),
        ("announce {} 'Lunch at one'", "An announcement: Lunch at one"),
        ("scores {} 2 1 --round 1 --table 1 --end-game --restore 1 --reason Sheet", "unverified scores 2, 1: Sheet"),
        ("withdraw-scores {} --round 1 --table 1 --reason Oops", "loses its typed scores: Oops"),
        ("void {} --round 1 --table 1 --reason Oops", "is void: Oops"),
        ("void {} --round 1 --table 1 --replay --reason Again", "is to be played again: Again"),
        ("finish {} --reason Late", "The tournament is finished."),
        ("disqualify {} 1 --reason Cheated", "Entrant No1 is disqualified: Cheated"),
        (f"next-season {{}} Spring -o {tmp_path / 'codes.csv'}", ""),
        ("resume {} --reason More", "The tournament is under way again: More"),
    ]:
        assert told in await mag18(line.format(cup.id))
    assert len((tmp_path / "codes.csv").read_text().splitlines()) == 4
    assert "NOTHING_TO_RETRY" in await mag18(f"retry {cup.id} --round 1 --table 1 --reason Why", status=1)


async def test_a_bot_checks_in_by_itself(backend, open_cup):
    cup = await open_cup(2, check_in_time=timedelta(hours=1), start=True)
    remote = ["--server", backend.runtime.grpc_address, "--token", cup.players[2].token]
    bot = await asyncio.create_subprocess_exec(Path(sys.executable).with_name("mag18"), "bot", "random", *remote)
    try:
        await cup.until(lambda view: [each.checked_in for each in view.entrants] == [False, True])
    finally:
        bot.terminate()
        await bot.wait()


@pytest.mark.parametrize(
    ("line", "status", "told"),
    [
        ("standings nowhere", 1, "NO_SUCH_TOURNAMENT"),
        ("no-show {} Zed --reason Gone", 1, 'There is no entrant "Zed"'),
        ("deadline {} 2030-06-01T18:00 --reason Slow", 2, "offset"),
        ("create Cup --round-time 90", 2, "like 45s, 90m"),
        ("create Cup --points 6,4,2,0", 2, "like 6/4/2/0"),
        ("create Cup --bank 1h --move-time 1h", 2, "A clock is"),
        ("create Cup --round-time 999999d", 1, "OUT_OF_RANGE"),
    ],
)
async def test_a_mistake_gets_one_line_that_names_it(mag18, open_cup, line, status, told):
    (error,) = (await mag18(line.format((await open_cup(1)).id), status=status)).splitlines()
    assert told in error
