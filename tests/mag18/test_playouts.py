"""A sample of the random games that `make playouts` plays by the thousand."""

import pytest

from mag18.components import PLAYER_COUNTS
from mag18.words import Option
from tests import playouts


@pytest.mark.parametrize("seed", range(16))
def test_random_games_keep_the_books(seed):
    assert playouts.playout(seed).is_over


def test_the_sample_has_every_player_count_and_option():
    sample = playouts.SETUPS[:16]
    assert {players for players, _ in sample} == set(PLAYER_COUNTS)
    assert {option for _, options in sample for option in options} == set(Option)


def test_a_fault_in_the_rules_is_reported_with_its_seed(monkeypatch):
    monkeypatch.setattr("mag18.rules.stock.shortfall", lambda state, price: None)
    assert playouts.failure(3).startswith("seed 3 (")
