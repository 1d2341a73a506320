import json
import subprocess
import sys
from pathlib import Path

from mag18_cli.main import run
from tests.mag18_competition.hosting import meetings

ROSTER = str(Path(__file__).parents[2] / "examples" / "roster.csv")


def test_plan_prints_the_rounds_as_json_without_loading_grpc():
    options = ["--format", "heats", "--table-size", "4", "--rounds", "5", "--seed", "1", "--json"]
    command = [sys.executable, "-X", "importtime", "-m", "mag18_cli", "tournament", "plan", ROSTER, *options]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    met = meetings(table for tables in json.loads(done.stdout)["rounds"] for table in tables)
    assert (len(met), met["Player A", "Player P"]) == (16 * 15 // 2, 1)
    assert "grpc" not in done.stderr


def test_plan_shows_people_their_seats_and_the_byes(tmp_path, capsys):
    (roster := tmp_path / "roster.csv").write_bytes("Name;Rating\nA;5\nB;4\nC;3\nD;2\nŐ;1".encode("cp1250"))
    assert run(["tournament", "plan", str(roster)]) == 1
    assert "line 6 is not utf-8" in capsys.readouterr().err
    assert run(["tournament", "plan", str(roster), "--encoding", "cp1250"]) == 0
    shown = capsys.readouterr().out
    assert "Seat 4" in shown
    assert "Bye: Ő" in shown
