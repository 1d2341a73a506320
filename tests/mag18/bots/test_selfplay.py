"""`mag18 selfplay`, the ways to name a bot, and the example bot."""

import json
import sys
from pathlib import Path

import pytest

from mag18.site import read_export
from mag18_cli.confidence import mean_interval, share_interval
from mag18_cli.main import run

EXAMPLE = Path(__file__).parents[3] / "examples" / "bot.py"
QUITTER = """
from mag18 import Bot, EndGame, GreedyBot

class Quitter(Bot):
    def choose(self, game):
        return EndGame()
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder, with some authors' files."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", list(sys.path))
    for name, text in {
        "quitter.py": QUITTER,
        "two.py": QUITTER + "class Other(Quitter): pass",
        "none.py": "from mag18 import GreedyBot",
        "typo.py": "def (",
        "crash.py": QUITTER.replace("EndGame()", "1 / 0"),
        "leaver.py": QUITTER.replace("EndGame()", "__import__('sys').exit()"),
        "dreamer.py": QUITTER.replace("EndGame()", "game.play(game.best_run())"),
        "talker.py": QUITTER.replace("EndGame()", "print('Thinking') or EndGame()") + "print('Loading')",
        "cheat.py": QUITTER.replace("EndGame", "Pass"),
    }.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def report(capsys, *arguments):
    assert run(["selfplay", "--json", *map(str, arguments)]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_example_is_under_forty_lines_and_beats_the_random_bot_from_either_seat(capsys, tmp_path):
    assert len(EXAMPLE.read_text().splitlines()) < 40
    results = report(capsys, EXAMPLE, "random", "--players", 2, "--games", 2, "--seed", 8, "--save", tmp_path / "games")
    assert {row["bot"]: row["wins"] for row in results["by_bot"]} == {str(EXAMPLE): 2, "random": 0}
    assert [row["wins"] for row in results["by_seat"]] == [1, 1]
    assert sum(row["played"] for row in results["by_minor"]) == 2 * 6

    saved = [read_export((tmp_path / "games" / f"{seed}.json").read_bytes()).game for seed in (8, 9)]
    assert results["by_seat"][0]["mean_score"] == round(sum(game.scores[1] for game in saved) / 2)


def test_the_results_do_not_depend_on_the_number_of_processes(capsys):
    arguments = "random", "--players", 2, "--games", 2, "--option", "Standard_Divs", "--processes"
    assert report(capsys, *arguments, 1) == report(capsys, *arguments, 2)


@pytest.mark.parametrize("name", ["quitter.py", "two.py:Other", "quitter:Quitter"])
def test_a_bot_may_be_named_by_file_or_module_and_a_tie_shares_the_win(name, folder, capsys):
    figures = {"bot": name, "played": 4, "wins": 1, "win_percent": 25, "mean_score": 0}
    intervals = {"win_percent_interval": [25, 25], "mean_score_interval": None}
    assert report(capsys, name, "--games", 1)["by_bot"] == [figures | intervals]


def test_seats_of_one_bot_in_one_game_count_as_one_trial(folder, capsys):
    rows = report(capsys, "quitter.py", "two.py:Other", "--games", 100, "--processes", 1)["by_bot"]
    # A share of 25 in 100 games lies between 17.5% and 34.3%, and the three other seats divide the rest.
    assert [row["win_percent_interval"] for row in rows] == [[17.5, 34.3], [21.9, 27.5]]


@pytest.mark.parametrize(("wins", "interval"), [(0, (0, 0.037)), (80, (0.711, 0.867)), (100, (0.963, 1))])
def test_the_interval_of_a_share_is_wilsons(wins, interval):
    assert share_interval(wins, 100) == pytest.approx(interval, abs=0.0005)


def test_the_interval_of_a_mean_is_wider_for_few_games():
    assert mean_interval([10, 20, 30]) == pytest.approx((-4.8, 44.8), abs=0.05)
    assert mean_interval([10, 30] * 500) == pytest.approx((19.38, 20.62), abs=0.005)


def test_what_a_bot_prints_stays_out_of_the_json(folder, capsys):
    assert report(capsys, "talker.py", "--games", 1)["games"] == 1


def test_without_json_there_are_three_tables(capsys):
    assert run(["selfplay", "random", "--players", "2", "--games", "1"]) == 0
    lines = map(str.strip, capsys.readouterr().out.splitlines())
    assert [line for line in lines if line.startswith("By ")] == ["By bot", "By seat", "By minor"]


def test_a_game_that_ends_in_the_draft_has_no_table_of_minors(folder, capsys):
    assert run(["selfplay", "quitter.py", "--games", "1"]) == 0
    assert "By minor" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("gredy", "There is no bot called gredy. Name one as random, greedy, expert, FILE.py"),
        ("missing.py", "missing.py: No such file"),
        ("missing:Bot", "missing could not be loaded: ModuleNotFoundError"),
        ("typo.py", "typo.py could not be loaded: SyntaxError"),
        ("none.py", "none.py has no subclass of mag18.Bot with"),
        ("two.py", "two.py has several bots: Other, Quitter."),
        ("two.py:Third", "has no subclass of mag18.Bot called Third"),
        ("crash.py --games 2", "crash.py:6: ZeroDivisionError"),
        ("leaver.py --games 1", "leaver.py:6: SystemExit"),
        ("dreamer.py --games 1", "dreamer.py:6: Refused"),
        ("cheat.py --games 1 --seed 3", "In the game of seed 3, a bot chose an illegal move: The draft step cannot"),
        ("random random random --players 2", "3 bots do not fit in 2 seats."),
        ("--players 7", "[WRONG_PLAYER_COUNT]"),
        ("--players 2 --option supporters", "[OPTION_NOT_FOR_PLAYER_COUNT]"),
        ("--option flying", "'flying' is not one of"),
        ("--games 0", "--games"),
    ],
)
def test_a_mistake_gets_one_line(arguments, complaint, folder, capsys):
    assert run(["selfplay", *arguments.split()]) != 0
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert complaint in err
