"""The example game, as someone who has just cloned the repository tries it."""

import json
from pathlib import Path

import pytest

from mag18_cli.main import run

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def mag18(capsys, monkeypatch):
    monkeypatch.chdir(EXAMPLES)

    def mag18(command):
        assert run([*command.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return mag18


def test_the_export_and_the_audit_file_are_of_one_finished_game(mag18):
    replayed, audited = mag18("replay game.json"), mag18("audit verify game.audit.json --key keys.txt")
    (log,) = audited["logs"]
    assert (replayed["finished"], audited["trusted"], log["status"]) == (True, True, "finished")
    assert replayed["scores"] == {str(result["seat"]): result["score"] for result in log["results"]}


def test_the_best_run_is_what_the_bot_earned(mag18):
    (action,) = (each for each in json.loads((EXAMPLES / "game.json").read_bytes())["actions"] if each["id"] == 283)
    earned = sum(route["revenue"] + route.get("subsidy", 0) for route in action["routes"])
    assert mag18("best-run game.json --action 283")["total"] == earned > 0
