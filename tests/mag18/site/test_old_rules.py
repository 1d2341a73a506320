import pytest

from mag18 import EndGame, GreedyBot, LayTile, SellShares, Step
from mag18.site.refusals import RuleNotOnSite
from mag18.words import OldRule
from tests.mag18.site.files import (
    action_refused,
    at,
    export,
    file_of,
    in_round,
    is_over,
    new_game,
    play_until,
    position,
    read,
)


def assert_found(game, *old_rules):
    imported = read(file_of(game))
    assert set(imported.old_rules) == set(old_rules)
    assert imported.game.state.setup.rules_version.old_rules == imported.old_rules
    assert position(imported.game) == position(game)


def test_the_late_priority_shows_in_the_second_stock_round():
    game = new_game(old_rules=[OldRule.LATE_PRIORITY])
    assert_found(play_until(game, in_round("OR 2.1")), OldRule.LATE_PRIORITY)


def test_an_old_rule_that_made_no_difference_is_not_used():
    game = play_until(new_game(old_rules=[OldRule.FREE_SZOLNOK, OldRule.EXTRA_FINAL_SET]), in_round("OR 2.1"))
    assert_found(game)


def test_the_seed_from_the_id_is_found_by_the_result():
    file = file_of(play_until(new_game(seed=7), at(Step.TRACK)).play(EndGame()))
    file["settings"]["seed"] = 1
    imported = read(file)
    assert (imported.old_rules, imported.game.state.setup.seed) == ((OldRule.SEED_FROM_ID,), 7)


def test_an_old_result_is_keyed_by_name():
    file = file_of(play_until(new_game(seed=7), at(Step.TRACK)).play(EndGame()))
    file["settings"]["seed"] = 1
    file["result"] = {player["name"]: file["result"][str(player["id"])] for player in file["players"]}
    assert read(file).old_rules == (OldRule.SEED_FROM_ID,)


def test_a_result_that_no_rules_give_is_noted_and_not_believed():
    game = play_until(new_game(), at(Step.TRACK)).play(EndGame())
    file = file_of(game)
    file["result"]["1"] += 1000
    imported = read(file)
    assert (imported.old_rules, imported.scores["1"]) == ((), game.scores[1])
    assert "records a result that its moves do not give" in imported.notes[0]


def test_a_free_szolnok_is_found_together_with_the_late_priority():
    old_rules = (OldRule.FREE_SZOLNOK, OldRule.LATE_PRIORITY)
    game = play_until(new_game(old_rules=old_rules), at(Step.TRACK, minor=4))
    game = game.play(LayTile("G14", "L32", 0)).play(LayTile("F13", "6", 3))
    game = play_until(play_until(game, in_round("OR 2.1")), at(Step.TRACK, minor=4))
    lay = next(move for move in game.legal_moves if isinstance(move, LayTile) and move.hex == "E14")
    assert_found(play_until(game.play(lay), in_round("SR 3")).play(EndGame()), *old_rules)


def test_repeated_sales_are_found():
    def can_sell_two(game):
        return any(SellShares(major, 2) in game.legal_moves for major in game.majors)

    game = play_until(new_game(old_rules=[OldRule.REPEATED_SALES]), can_sell_two, otherwise=GreedyBot().choose)
    sale = next(SellShares(major, 1) for major in game.majors if SellShares(major, 2) in game.legal_moves)
    assert_found(game.play(sale).play(sale), OldRule.REPEATED_SALES)


@pytest.fixture(scope="module")
def idle_game():
    """Nobody buys a train, so the last phase comes by force."""
    return play_until(new_game(players=2), is_over)


def test_a_forced_last_phase_is_exported_with_an_end_and_read_back_without_it(idle_game):
    file = file_of(idle_game)
    assert (file["actions"][-1]["type"], file["game_end_reason"]) == ("end_game", "manually_ended")
    assert "(rule 20.1)" in export(idle_game).notes[0]
    assert read(file).game.state == idle_game.state


def test_the_sites_extra_set_after_a_forced_last_phase_is_played(idle_game):
    game = play_until(new_game(players=2, old_rules=[OldRule.EXTRA_FINAL_SET]), is_over)
    assert game.state.turn == idle_game.state.turn + 1
    assert (file_of(game)["actions"][-1]["type"], export(game).problems) == ("pass", ())
    assert_found(game, OldRule.EXTRA_FINAL_SET)


def test_the_refusal_comes_from_the_rules_under_which_the_file_got_furthest():
    file = file_of(play_until(new_game(old_rules=[OldRule.LATE_PRIORITY]), in_round("SR 3")))
    file["actions"][-1]["entity"] = "99"
    assert action_refused(file) == (len(file["actions"]), "WRONG_ACTOR")


def test_an_old_rule_is_reported_at_the_first_action_that_it_changes():
    game = play_until(new_game(old_rules=[OldRule.LATE_PRIORITY]), in_round("OR 2.1"))
    (problem,) = export(game).problems
    assert (problem.action_id, problem.refusal) == (18, RuleNotOnSite(OldRule.LATE_PRIORITY))
