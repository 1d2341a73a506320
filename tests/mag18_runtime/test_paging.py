from datetime import UTC, datetime

import pytest

from mag18_api.services import api_services
from mag18_api.v1.account_service_pb2 import ListTokensRequest
from mag18_runtime.paging import page_of, page_size, page_token, position_in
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


@pytest.mark.parametrize(("newest_first", "pages"), [(False, ["ab", "cd"]), (True, ["dc", "ba"])])
def test_a_short_list_skips_and_repeats_nothing_when_a_page_s_last_item_goes(newest_first, pages):
    items = {(datetime(2026, 1, day, tzinfo=UTC), name): name for day, name in [(2, "c"), (1, "a"), (3, "d"), (2, "b")]}
    first, token = page_of(items, ListTokensRequest(page_size=2), "letters", newest_first=newest_first)
    items = {key: name for key, name in items.items() if name != first[-1]}
    second, end = page_of(items, ListTokensRequest(page_size=2, page_token=token), "letters", newest_first=newest_first)
    assert (["".join(first), "".join(second)], end) == (pages, "")


def test_every_list_but_the_keys_has_the_same_fields_for_pages():
    lists = [method for service in api_services() for method in service.methods if method.name.startswith("List")]
    paged = [
        method.name
        for method in lists
        if {"page_size", "page_token"} <= set(method.input_type.fields_by_name)
        and "next_page_token" in method.output_type.fields_by_name
    ]
    assert {method.name for method in lists} - set(paged) == {"ListKeys"}
