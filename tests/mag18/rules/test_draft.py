"""Section 4, with the drafts of rules 17.2, 17.3 and 17.5."""

import pytest

from mag18.events import PlayerTurnBegan
from mag18.game import Game
from mag18.moves import BuyShare, DraftMinor, DraftShare, DraftSupporter, Pass
from mag18.refusals import AlreadyDrafted, DraftQuotaFilled, NotInGame, PassNotAllowed, WrongStep
from mag18.words import Major, Step, Supporter
from tests.mag18.positions import drafted, gains, happened, offered, play


def picks_by_seat(game):
    return "".join(str(turn.seat) for turn in happened(game, PlayerTurnBegan))


@pytest.mark.parametrize(
    ("players", "order", "priority"),
    [
        (2, "12 21 12 21", 1),
        (3, "123 231 312 123 231 312", 3),
        (4, "1234 2341 3412 4123", 4),
        (5, "12345 23451 34512 45123", 4),
        (6, "123456 234561 345612 456123", 4),
    ],
)
def test_each_lap_starts_one_seat_later_and_the_last_gives_priority(players, order, priority):
    game = drafted(players)
    assert picks_by_seat(game) == order.replace(" ", "")
    assert game.state.priority == priority


def test_a_variant_that_raises_a_quota_adds_laps():
    game = drafted(4, options=["supporters", "new_minors_challenge"])
    assert picks_by_seat(game) == "1234 2341 3412 4123 1234 2341".replace(" ", "")
    assert game.state.priority == 2


@pytest.mark.parametrize(
    ("players", "options", "minors", "shares", "supporters"),
    [
        (2, "", 3, 1, 0),
        (3, "", 4, 2, 0),
        (4, "", 3, 1, 0),
        (5, "", 2, 2, 0),
        (6, "", 2, 2, 0),
        (3, "new_minors_challenge", 5, 2, 0),
        (4, "new_minors_challenge", 4, 1, 0),
        (5, "new_minors_challenge", 3, 2, 0),
        (6, "new_minors_challenge", 2, 2, 0),
        (4, "new_minors_simple", 3, 1, 0),
        (3, "supporters", 4, 2, 2),
        (6, "supporters", 2, 2, 1),
        (3, "supporters one_supporter_each", 4, 2, 1),
        (3, "one_supporter_each", 4, 2, 0),
    ],
)
def test_every_player_ends_with_exactly_the_quotas(players, options, minors, shares, supporters):
    state = drafted(players, options=options.split()).state
    for seat in state.edition.seats:
        assert [minor.owner for minor in state.minors.values()].count(seat) == minors
        assert sum(major.shares[seat] for major in state.majors.values()) == shares
        assert list(state.supporters.values()).count(seat) == supporters


def test_a_pick_may_not_be_passed_nor_a_share_bought():
    game = Game.new(4)
    assert game.refusal(Pass()) == PassNotAllowed(Step.DRAFT)
    assert game.refusal(BuyShare(Major.SIK)) == WrongStep(Step.DRAFT, needs=Step.STOCK)


def test_an_item_can_be_drafted_only_once():
    picks = DraftMinor(1), DraftShare(Major.SIK), DraftSupporter(Supporter.KK)
    game = play(Game.new(4, options=["supporters"]), *picks)
    assert [game.refusal(pick) for pick in picks] == [
        AlreadyDrafted("minor 1"),
        AlreadyDrafted("share of SIK"),
        AlreadyDrafted("supporter KK"),
    ]


def test_a_filled_quota_closes_that_kind_of_item_only():
    game = play(Game.new(2), DraftMinor(1), DraftShare(Major.SIK))
    assert game.refusal(DraftMinor(2)) is None
    assert game.refusal(DraftShare(Major.RABA)) == DraftQuotaFilled("shares", 1)
    game = play(Game.new(2), *map(DraftMinor, (1, 2, 3, 4, 6, 7)))
    assert game.refusal(DraftShare(Major.RABA)) is None
    assert game.refusal(DraftMinor(11)) == DraftQuotaFilled("minors", 3)


def test_the_quota_of_supporters_holds_too():
    game = play(Game.new(4, options=["supporters"]), DraftMinor(1), DraftSupporter(Supporter.KK))
    game = play(game, DraftMinor(2), DraftMinor(3))
    assert game.refusal(DraftSupporter(Supporter.MA)) == DraftQuotaFilled("supporters", 1)


def test_the_items_of_a_variant_are_not_in_the_base_game():
    game = Game.new(4)
    assert game.refusal(DraftMinor(14)) == NotInGame("minor 14")
    assert game.refusal(DraftShare(Major.CIWL)) == NotInGame("major CIWL")
    assert game.refusal(DraftSupporter(Supporter.KK)) == NotInGame("supporter KK")


def test_the_challenge_offers_sixteen_minors_and_the_simple_variant_thirteen_of_them():
    assert len(offered(Game.new(4, options=["new_minors_challenge"]), DraftMinor)) == 16
    simple = offered(Game.new(4, seed=42, options=["new_minors_simple"]), DraftMinor)
    assert set(range(1, 17)) - {pick.minor for pick in simple} == {6, 11, 16}


def test_a_drafted_minor_gets_cash_a_train_and_its_home_station():
    game = Game.new(4).play(DraftMinor(4))
    assert gains(Game.new(4), DraftMinor(4)) == {"minor 4": 50, "bank": -50}
    assert (game.minors[4].owner, game.minors[4].trains) == (1, (2,))
    assert game.state.board.stations == {("G14", 1): ("minor 4",)}


def test_a_drafted_share_is_free_and_leaves_the_price_alone():
    before = Game.new(4)
    after = before.play(DraftShare(Major.SIK))
    assert after.state.cash == before.state.cash
    assert (after.majors[Major.SIK].price, after.majors[Major.SIK].pool) == (before.majors[Major.SIK].price, 9)


def test_with_five_players_whoever_takes_both_shares_on_offer_directs():
    game = play(Game.new(5), DraftMinor(1), DraftShare(Major.SIK), DraftMinor(2), DraftMinor(3), DraftMinor(4))
    assert game.majors[Major.SIK].director is None
    game = game.play(DraftShare(Major.SIK))
    assert game.majors[Major.SIK].director == 2
    assert game.refusal(DraftShare(Major.SIK)) == AlreadyDrafted("share of SIK")


def test_minors_left_over_leave_the_game_and_reserve_no_slot():
    game = drafted(4)
    assert (game.state.round_name, list(game.minors)) == ("OR 1.1", list(range(1, 13)))
    assert game.state.board.free_slots(("I2", 0)) == 1
