import pytest

from mag18 import (
    BuyRailCar,
    BuyTrain,
    BuyTrainFromMinor,
    DraftSupporter,
    EndGame,
    Major,
    Option,
    Pass,
    ScrapTrain,
    Step,
    Supporter,
    UseSupporter,
)
from mag18.game import Played
from mag18.site import write_export
from mag18.site.refusals import NamesDoNotFit, RuleNotOnSite, StepSkippedOnSite, TrainIdTakenOnSite
from mag18.site.writer import Writer
from tests.mag18.positions import TO_TWO_TOWNS, minor_at, raised, route, run
from tests.mag18.site.files import (
    at,
    busy_game,
    export,
    file_of,
    first,
    in_round,
    new_game,
    play_until,
    position,
    read,
    saving,
    then,
)

USE_MA = UseSupporter(Supporter.MA, 2)


def drafting(supporter):
    return new_game(options=[Option.SUPPORTERS]).play(DraftSupporter(supporter))


def offering(move):
    return lambda game: move in game.legal_moves


def test_an_unfinished_game_has_a_header_and_no_result():
    assert file_of(new_game(players=2, seed=42, options=[Option.STANDARD_DIVS])) == {
        "title": "18Mag",
        "id": 42,
        "players": [{"id": 1, "name": "Anna"}, {"id": 2, "name": "Béla"}],
        "settings": {"seed": 42, "optional_rules": ["standard_divs"]},
        "status": "active",
        "actions": [],
    }


def test_a_game_ended_early_has_its_result():
    game = busy_game().play(EndGame())
    file = file_of(game)
    assert (file["status"], file["game_end_reason"]) == ("finished", "manually_ended")
    assert file["result"] == {str(seat): score for seat, score in game.scores.items()}
    assert [action["id"] for action in file["actions"]] == list(range(1, len(game.history) + 1))


@pytest.mark.parametrize("names", [["Anna", "Béla"], ["Anna", "Béla", "Anna"], ["Anna", "Béla", ""]])
def test_each_seat_needs_a_name_of_its_own(names):
    assert raised(write_export, new_game(), names) == NamesDoNotFit(3)


def test_a_house_rule_is_reported_at_the_first_action_that_it_changes():
    game = new_game(players=2, options=[Option.SUPPLIER_GETS_HALF])
    assert [problem.action_id for problem in export(game).problems] == [None]
    game = play_until(game, offering(BuyTrain(2)), otherwise=saving).play(BuyTrain(2))
    (problem,) = export(game).problems
    file = file_of(game)
    assert (problem.action_id, problem.refusal) == (len(file["actions"]), RuleNotOnSite(Option.SUPPLIER_GETS_HALF))
    assert str(problem).startswith(f"Action {problem.action_id}: The game is played with supplier_gets_half")
    assert file["settings"]["optional_rules"] == []


def test_kk_buys_the_first_train_in_stock_in_its_own_name():
    with_kk = BuyTrain(2, Supporter.KK)
    game = play_until(drafting(Supporter.KK), offering(with_kk), otherwise=saving).play(with_kk)
    purchase = first(file_of(game), "buy_train")
    assert (purchase["entity"], purchase["train"], purchase["price"]) == ("KK", "2-12", 70)


@pytest.mark.parametrize(("step", "kept"), [(Step.TRACK, True), (Step.RUN, True), (Step.BUY_TRAIN, False)])
def test_a_use_of_ma_is_left_out_if_no_run_follows(step, kept):
    game = play_until(drafting(Supporter.MA), in_round("SR 2"), otherwise=saving)
    game = play_until(game, lambda game: at(step)(game) and USE_MA in game.legal_moves).play(USE_MA)
    game = play_until(game, in_round("SR 3"))
    assert any(action["entity"] == "MA" for action in file_of(game)["actions"]) is kept
    assert (len(export(game).notes), export(game).problems) == (not kept, ())
    assert position(read(file_of(game)).game) == position(game)


def test_a_use_of_ma_by_a_minor_with_no_line_is_left_out_but_read_if_it_is_there():
    game = play_until(drafting(Supporter.MA), offering(USE_MA)).play(USE_MA)
    file = file_of(game)
    assert file["actions"][-1]["choice"] == "2"
    assert position(read(file).game) == position(game)
    assert "(rule 20.5)" in export(play_until(game, in_round("SR 2"))).notes[0]


def test_the_plus_train_is_listed_first_and_ma_gets_the_older_train():
    with_ma, with_car = route(2, TO_TWO_TOWNS), route(2, "H17 G18 F17 E18")
    lines = [" ".join(line.hexes) for line in (with_ma, with_car)]
    game = minor_at(Step.RUN, trains=(2, 2), lines=lines, supporters=[Supporter.MA])
    game = game.play(USE_MA).play(BuyRailCar(Major.GC))
    writer = Writer(game)
    for _ in range(2):
        writer._trains.buy_new(10, 2)
    writer.write(Played(move := run(with_ma, with_car), game.play(move).last_events))
    written = [(each["train"], len(each["hexes"])) for each in writer.actions[0]["routes"]]
    assert written == [("2-1", 4), ("2-0", 3)]


@pytest.fixture(scope="module")
def skipped_step():
    """No other minor has a train, and a scrapped 3-train heads the site's stock. Minor 1 has enough for a 2-train."""
    game = play_until(new_game(players=2), in_round("SR 2"), otherwise=saving)
    game = play_until(game, lambda game: at(Step.BUY_TRAIN)(game) and game.state.cash[game.state.actor] >= 200)
    company, game = game.state.company, game.play(BuyTrain(3))

    def keeps_only_the_three(game):
        return [minor.trains for minor in game.minors.values() if minor.trains] == [(3,)]

    game = play_until(game, keeps_only_the_three, ScrapTrain(2))
    game = play_until(game, offering(ScrapTrain(3))).play(ScrapTrain(3))
    assert game.state.company == company
    return play_until(game, lambda game: at(Step.BUY_TRAIN)(game) and game.state.cash[game.state.actor] < 120)


def test_a_pass_in_a_step_that_the_site_skips_is_left_out_and_supplied_again(skipped_step):
    passed = skipped_step.play(Pass())
    assert file_of(passed)["actions"] == file_of(skipped_step)["actions"]
    assert "(rule 20.7)" in export(skipped_step).notes[0]
    for game in passed, passed.play(Pass()):
        imported = read(file_of(game))
        assert position(imported.game) == position(game)
        assert len(imported.action_ids) == len(game.history)


def test_a_file_from_a_site_that_waited_there_is_read_too(skipped_step):
    by_minor = {"entity": str(skipped_step.state.minor.number), "entity_type": "minor"}
    file = then(file_of(skipped_step), {"type": "pass", **by_minor})
    assert position(read(file).game) == position(skipped_step.play(Pass()))


def test_a_purchase_in_a_step_that_the_site_skips_is_reported(skipped_step):
    game = skipped_step.play(BuyTrain(2))
    problem = export(game).problems[0]
    assert problem.action_id == len(file_of(game)["actions"])
    assert problem.refusal == StepSkippedOnSite(skipped_step.state.minor.number)
    assert position(read(file_of(game)).game) == position(game)


def test_a_train_whose_id_the_site_gives_again_is_reported_when_it_is_needed():
    """Buying 2-0 back while a 3-train lies behind it in the stock makes a second 2-1, which is minor 2's train."""
    game = play_until(new_game(players=2), in_round("SR 2"), otherwise=saving)
    game = play_until(game, lambda game: at(Step.BUY_TRAIN, 1)(game) and game.state.cash["minor 1"] >= 200)
    game = play_until(game.play(BuyTrain(3)), at(Step.SCRAP, minor=1)).play(ScrapTrain(3)).play(ScrapTrain(2))
    game = game.play(BuyTrain(2))
    assert export(game).problems == ()
    game = game.play(BuyTrainFromMinor(2, seller=2, price=1))
    (problem,) = export(game).problems
    assert (problem.action_id, problem.refusal) == (len(file_of(game)["actions"]), TrainIdTakenOnSite("2-1"))
    assert position(read(file_of(game)).game) == position(game)
