"""Seeded random games of every kind come back from their files."""

import pytest

from mag18 import EndGame, Option
from tests.mag18.site.files import export, position, random_game, read

VARIANTS = [
    (2, []),
    (2, [Option.STANDARD_DIVS, Option.SUPPLIER_GETS_HALF]),
    (3, [Option.SUPPORTERS, Option.NEW_MAJOR]),
    (4, [Option.SUPPORTERS, Option.NEW_MINORS_SIMPLE, Option.STANDARD_DIVS]),
    (5, [Option.NEW_MINORS_CHALLENGE, Option.NEW_MAJOR]),
    (6, [Option.SECOND_TILE_YELLOW]),
    (3, [Option.SUPPORTERS, Option.ONE_SUPPORTER_EACH, Option.NEW_MINORS_CHALLENGE]),
]


@pytest.mark.parametrize(("players", "options"), VARIANTS)
@pytest.mark.parametrize("seed", range(3))
def test_a_random_game_comes_back_as_it_was(players, options, seed):
    game = random_game(players, seed, options, moves=1500 if players == 2 else 700)
    game = game if game.is_over else game.play(EndGame())
    written = export(game)
    imported = read(written.data)
    assert (imported.old_rules, imported.notes) == ((), ())
    assert imported.game.state.setup == game.state.setup
    assert position(imported.game) == position(game)
    assert export(imported.game).data == written.data
