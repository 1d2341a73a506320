import json
import os
import subprocess
import sys

import pytest

from mag18_cli.main import run
from tests.mag18.site.files import busy_game, file_of, first


@pytest.fixture
def save(tmp_path):
    def save(name, file):
        (tmp_path / name).write_text(json.dumps(file))
        return str(tmp_path / name)

    return save


def test_replay_prints_a_line_of_json_for_each_file(save, capsys):
    path = save("game.json", file_of(busy_game()))
    assert run(["replay", path, path, "--json"]) == 0
    scores = {str(seat): score for seat, score in busy_game().scores.items()}
    line = {"file": path, "finished": False, "scores": scores, "old_rules": [], "notes": []}
    assert list(map(json.loads, capsys.readouterr().out.splitlines())) == [line, line]


def test_replay_shows_names_as_text(save, capsys):
    file = file_of(busy_game())
    file["players"][0]["name"] = "\x1b[2JÁron"
    assert run(["replay", save("game.json", file)]) == 0
    assert f"moves: \\x1b[2JÁron {busy_game().scores[1]}, Béla" in capsys.readouterr().out


def test_replay_gives_a_line_for_each_failure_and_goes_on(save, tmp_path, capsys):
    good, bad = file_of(busy_game()), file_of(busy_game())
    lay = first(bad, "lay_tile")
    lay["rotation"] = 9
    paths = [save("bad.json", bad), str(tmp_path / "missing.json"), save("good.json", good)]
    assert run(["replay", *paths, "--json"]) == 1
    output = capsys.readouterr()
    refused, missing = output.err.splitlines()
    assert refused.startswith(f"mag18: {paths[0]}: Action {lay['id']} is refused with WRONG_ROTATION: Tile")
    assert missing == f"mag18: {paths[1]}: No such file or directory"
    assert json.loads(output.out)["file"] == paths[2]


def test_a_name_that_the_terminal_cannot_show_is_escaped(save):
    command = [sys.executable, "-m", "mag18_cli", "replay", save("game.json", file_of(busy_game()))]
    assert rb", B\xe9la " in subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"})
