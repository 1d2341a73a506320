import pytest

from mag18_runtime.paging import page_size, page_token, position_in
from mag18_runtime.refusals import BadPageSize, BadPageToken
from tests.support import refused


def test_a_page_size_has_a_default_and_a_limit():
    assert [page_size(asked) for asked in (0, 1, 500, 501)] == [50, 1, 500, 500]
    with refused(BadPageSize):
        page_size(-1)


def test_a_token_leads_back_to_its_position_and_none_to_the_start():
    assert position_in(page_token("Győr:7", "games", True), "games", True) == "Győr:7"
    assert page_token("", "games") == position_in("", "games") == ""


@pytest.mark.parametrize("token", [page_token("7", "other list"), page_token("7", "games")[1:], "7", "ő", "AAAA"])
def test_a_token_from_elsewhere_is_refused(token):
    with refused(BadPageToken):
        position_in(token, "games")
