import json
import subprocess
import sys

from mag18 import BuyTrainFromMinor, EndGame, Game, RandomBot
from mag18.site import write_export


def demo(*arguments):
    command = [sys.executable, "-m", "mag18_cli", "demo", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_real_game_sent_move_by_move_ends_with_its_recorded_scores(shared):
    file = shared / "conformance/real/hs_puhjabag_1762198060.export.json"
    result = json.loads(demo(file, "--json").stdout)
    assert sorted(result["scores"].values()) == [6907, 7793, 8939]
    assert result["scores"] == json.loads(file.read_bytes())["result"]


def test_a_file_with_a_sale_and_an_early_end_gets_its_consent_and_its_votes(tmp_path):
    game = Game.new(3, seed=1)
    while not (sales := [move for move in game.legal_moves if _is_offer(game, move)]):
        game = game.play(RandomBot().choose(game))
    game = game.play(sales[0]).play(EndGame())
    file = tmp_path / "game.json"
    file.write_bytes(write_export(game, ["Ada", "Béla", "Cyril"]).data)
    result = json.loads(demo(file, "--json").stdout)
    assert (result["moves"], list(result["scores"].values())) == (len(game.history), list(game.scores.values()))


def _is_offer(game, move):
    return isinstance(move, BuyTrainFromMinor) and game.minors[move.seller].owner != game.to_act


def test_bots_that_know_no_rules_finish_a_game():
    finished = demo("--players", 2)
    assert (finished.returncode, finished.stderr) == (0, "")
    assert all(words in finished.stdout for words in ("After", "Bot 1", "Bot 2"))


def test_a_file_that_is_no_game_gets_one_line(tmp_path):
    (tmp_path / "page.json").write_text("<!DOCTYPE html><title>18xx.games</title>")
    refused = demo(tmp_path / "page.json")
    assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (1, "", 1)
    assert "web page" in refused.stderr
