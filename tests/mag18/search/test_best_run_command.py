import json

import pytest

from mag18 import Game, Step
from mag18.bots import GreedyBot
from mag18.site import read_export, write_export
from mag18_cli.main import run


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    game, bot = Game.new(players=2), GreedyBot()
    for _ in range(120):
        game = game.play(bot.choose(game))
    file = tmp_path_factory.mktemp("best_run") / "game.json"
    file.write_bytes(write_export(game, ["One", "Two"]).data)
    return file


@pytest.fixture(scope="module")
def runs(export):
    """The runs that the bot made, which were its best."""
    return [action for action in json.loads(export.read_bytes())["actions"] if action["type"] == "run_routes"]


def earnings(action):
    return sum(route["revenue"] for route in action["routes"])


def test_there_is_a_line_of_json_for_each_action(export, runs, capsys):
    asked = [runs[-1], runs[0]]
    assert run(["best-run", str(export), *(f"--action={action['id']}" for action in asked), "--json"]) == 0
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(line["action"], line["total"]) for line in lines] == [(action["id"], earnings(action)) for action in asked]
    for line in lines:
        assert sum(route["revenue"] for route in line["routes"]) == line["total"] > 0
        assert line.keys() == {"action", "total", "routes", "cpu_seconds"}


def test_without_json_the_run_is_told_by_its_stops(export, runs, capsys):
    assert run(["best-run", str(export), "--action", str(runs[-1]["id"])]) == 0
    printed = capsys.readouterr().out
    assert f"minor {runs[-1]['entity']} can earn {earnings(runs[-1])} Ft." in printed
    for route in read_export(export.read_bytes()).before_action(runs[-1]["id"]).best_run().routes:
        assert " ".join(route.stops) in printed


def test_an_action_outside_the_run_step_is_refused_with_the_nearest_inside_one(export, runs, capsys):
    assert run(["best-run", str(export), "--action", str(runs[0]["id"]), "--action", "1"]) == 1
    printed = capsys.readouterr()
    assert printed.out == ""
    assert printed.err.startswith("mag18: Action 1 was made in the draft step")
    nearest = int(printed.err.split()[-1].rstrip("."))
    assert nearest <= runs[0]["id"]
    assert read_export(export.read_bytes()).before_action(nearest).state.step is Step.RUN


def test_an_action_that_the_file_lacks_is_refused(export, capsys):
    assert run(["best-run", str(export), "--action", "5000"]) == 1
    assert "NO_SUCH_ACTION" in capsys.readouterr().err
