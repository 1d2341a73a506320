from mag18 import Major, Seat
from mag18.site.books import CertificateBook, TileBook, TrainBook
from tests.mag18.site.files import new_game

A, B = Seat(1), Seat(2)
EDITION = new_game().state.edition


def test_a_director_who_keeps_one_share_takes_it_back_from_the_pool():
    """The example of the format's section 4.1."""
    book = CertificateBook(Major.SIK)
    bought = [book.buy(seat, 1, director) for seat, director in ((A, None), (A, A), (B, A), (B, A))]
    assert bought == [["SIK_1"], ["SIK_2"], ["SIK_3"], ["SIK_4"]]
    assert book.sell(A, 1, director=B) == ["SIK_0"]
    assert book.sell(A, 1, director=B) == ["SIK_5"]
    assert [book.buy(B, 1, B)[0][-1] for _ in range(8)] == list("67812345")


def test_the_two_faces_of_a_piece_share_its_copies_and_a_returned_one_goes_to_the_back():
    book = TileBook(EDITION)
    laid = [book.lay(hex, tile, by_supporter=False) for hex, tile in (("E10", "5"), ("E10", "14"), ("F13", "57"))]
    assert laid == ["5-0", "14-0", "57-1"]
    assert [book.city_id(hex, 0) for hex in ("F13", "H17", "B17")] == ["57-1-0", "H17-8-0", "B17-0-0"]


def test_a_yellow_tile_that_gsvs_took_off_a_k_hex_is_used_last():
    def copies_after_an_upgrade(by_supporter):
        book = TileBook(EDITION)
        for tile, supporter in ("6", False), ("236", by_supporter):
            book.lay("H23", tile, supporter)
        return [book.lay("E10", "6", by_supporter=False) for _ in range(2 * EDITION.pieces["6"].count)]

    assert "6-0" in copies_after_an_upgrade(by_supporter=False)
    assert "6-0" not in copies_after_an_upgrade(by_supporter=True)


def test_a_scrapped_train_is_sold_again_first_and_may_cost_another_its_id():
    book = TrainBook(EDITION)
    scrapped, kept = book.buy_new(1, 3), book.buy_new(2, 3)
    book.scrap(scrapped, 1)
    assert [train.id for train in book.stock] == ["3-0", "2-0", "3-2", "4-0", "6-0"]
    assert not book.has_lost_its_id(kept)
    assert book.buy_new(1, 3) == scrapped
    assert [train.id for train in book.stock] == ["3-1", "2-0", "3-2", "4-0", "6-0"]
    assert book.has_lost_its_id(kept)
