"""Setting up a game (section 3).

The seed is drawn from as 18xx.games does it. That site's files can state a setup only through a seed, so this is
what lets any game be exported.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from operator import index

from mag18.components import CONSTANTS, PLAYER_COUNTS, VARIANTS
from mag18.edition import edition_for
from mag18.events import GameSetUp, RulesVersion, StartPrice
from mag18.refusal import Refusal, Refused
from mag18.refusals import OptionNotForPlayerCount, OptionsConflict, UnknownRulesVersion, WrongPlayerCount
from mag18.words import OldRule, Option

CURRENT_RULES = RulesVersion()
SEEDS = 2**31


def check_options(players: int, options: Sequence[Option]) -> Refusal | None:
    """Section 17 says which variants go together. House rules go with anything (section 21)."""
    if players not in PLAYER_COUNTS:
        return WrongPlayerCount(players)
    for variant in (VARIANTS[option] for option in options if option in VARIANTS):
        if players not in variant.players:
            return OptionNotForPlayerCount(variant.id, players)
        for other in variant.excludes:
            if other in options:
                return OptionsConflict(variant.id, other)
    return None


def set_up(
    players: int, seed: int, options: Iterable[Option | str] = (), rules_version: RulesVersion = CURRENT_RULES
) -> GameSetUp:
    """Draw the minors that leave (rule 17.3) and the start prices (rule 3.2). Raises `Refused` for bad options."""
    players, seed = index(players), index(seed)
    chosen = tuple(sorted(set(map(Option, [options] if isinstance(options, str) else options))))
    if refusal := check_options(players, chosen):
        raise Refused(refusal)
    if not 1 <= rules_version.number <= CURRENT_RULES.number:
        raise Refused(UnknownRulesVersion(rules_version.number, CURRENT_RULES.number))
    rules = RulesVersion(rules_version.number, tuple(sorted(set(map(OldRule, rules_version.old_rules)))))
    edition = edition_for(players, chosen, rules)
    draws = _draws(seed)
    removed = _shuffled(edition.minors, draws)[: edition.minors_removed] if edition.minors_removed else []
    prices = _shuffled(CONSTANTS.start_prices, draws)
    return GameSetUp(
        players=players,
        options=chosen,
        rules_version=rules,
        seed=seed % SEEDS,
        start_prices=tuple(map(StartPrice, edition.majors, prices)),
        removed_minors=tuple(sorted(removed)),
    )


def _draws(seed: int) -> Iterator[int]:
    while True:
        seed = (1103515245 * seed + 12345) % SEEDS
        yield seed


def _shuffled(items: Sequence[int], draws: Iterator[int]) -> list[int]:
    return [item for _, item in sorted(zip(islice(draws, len(items)), items, strict=True))]
