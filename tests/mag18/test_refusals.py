"""A player who blunders meets every refusal of the rules, and each says what is wrong."""

from dataclasses import fields, replace
from functools import cache
from pathlib import Path
from random import Random

from mag18 import Game, Major, Option, Phase, Refusal, Step, Supporter, refusals
from mag18 import moves as m
from mag18.components import TILES
from mag18.events import RulesVersion
from tests.mag18.positions import (
    NORTH,
    TO_MINE_AND_TOWN,
    TO_OFFBOARD,
    major_at,
    minor_at,
    play,
    raised,
    route,
    run,
    stock_round,
)

RULEBOOK = (Path(__file__).parents[2] / "docs" / "rules.md").read_text()
VARIANTS = ((Option.SUPPORTERS, Option.NEW_MAJOR), (Option.STANDARD_DIVS, Option.SECOND_TILE_YELLOW))


def slip(dice, game, move):
    """The move, with one thing about it changed."""
    values = {
        "hex": list(game.state.edition.hexes),
        "tile": list(TILES),
        "supporter": list(Supporter),
        "major": list(Major),
        "car": list(Major),
        "total": range(0, 50, 5),
    }
    if not (names := [field.name for field in fields(move)]):
        return dice.choice((m.SpendTerrainToken(), m.UseSupporter(dice.choice(list(Supporter)), 2)))
    name = dice.choice(names)
    return replace(move, **{name: dice.choice(values.get(name, range(7)))})


def blunders_in_play(seed):
    """At each point of a random game: a pass, moves that were legal earlier, and slips of those that are legal now."""
    dice, game, earlier = Random(seed), Game.new(3, seed, VARIANTS[seed]), []
    while not game.is_over:
        legal = list(game.legal_moves)
        slips = [slip(dice, game, dice.choice(legal)) for _ in range(10)]
        yield from ((game, move) for move in (m.Pass(), *earlier[-20:], *slips))
        earlier += dice.choices(legal, k=3)
        game = game.play(earlier[-1])
    yield game, m.Pass()


def blunders_in_runs():
    def at_run(*lines, **table):
        return minor_at(Step.RUN, lines=lines, trains=(2, 6), **table)

    for line in ("H17", "H17 F17", "G18 F17 E18", NORTH):
        yield at_run(NORTH), run(route(2, line))
    yield at_run(NORTH), run(route(2, "H17 G18"), route(6, "H17 G18"))
    yield at_run(NORTH).play(m.BuyRailCar(Major.GC)), run()
    yield at_run(NORTH, stations={"E18": ["minor 11"]}), run(route(6, NORTH))
    yield at_run(TO_OFFBOARD), run(route(2, "H17 I16"))
    yield at_run(TO_OFFBOARD, tiles={"I14": ("L32", 3)}), run(route(6, f"{TO_OFFBOARD} I14"))
    for line in (TO_MINE_AND_TOWN, "H17 G18 G16 H17"):
        yield at_run(line), run(route(6, line))


def blunders_that_chance_misses():
    full = {Major.RABA: (6,), Major.SKEV: (4,)}
    yield stock_round(70, shares=full), m.BuyShare(Major.RABA)
    yield stock_round(70, shares=full), m.BuyDirectorCertificate(Major.SIK)
    yield stock_round(70, shares={Major.SIK: (2, 4, 4)}), m.BuyShare(Major.SIK)
    for move in (m.BuyShare(Major.SIK), m.Pass()):
        yield stock_round(70, players=6, shares=full | {Major.SIK: (2, 3)}), move
    yield minor_at(Step.STATION, lines=[NORTH]), m.PlaceStation("E10")
    yield major_at(Step.STATION, cash=80, stations={"G14": ["SIK"]}), m.PlaceStation("G14", 1)
    yield major_at(Step.DIVIDEND, options=[Option.STANDARD_DIVS]), m.PayDividend(10)
    yield minor_at(Step.TRACK, tiles={"H17": ("57", 0)}), m.LayTile("H17", "14", 0)
    builder = minor_at(
        Step.TRACK, tiles={"H17": ("57", 0), "G18": ("4", 0)}, phase=Phase.GREEN, supporters=[Supporter.GSVS]
    )
    yield play(builder, m.LayTile("I16", "9", 0), m.LayTile("F19", "57", 0)), m.LayTile("E20", "9", 0)


@cache
def met():
    """A refusal of each kind, as it was raised."""
    blunders = (*blunders_in_play(0), *blunders_in_play(1), *blunders_in_runs(), *blunders_that_chance_misses())
    found = [raised(game.play, move) for game, move in blunders if game.refusal(move)]
    found += [
        raised(Game.new, 1),
        raised(Game.new, 2, options=[Option.SUPPORTERS]),
        raised(Game.new, 4, options=Option),
        raised(Game.new, 4, rules_version=RulesVersion(99)),
    ]
    return {type(refusal): refusal for refusal in found}


def test_mag18_refusals_has_every_refusal_of_a_move_and_none_that_cannot_be_met():
    assert met().keys() == {kind for kind in vars(refusals).values() if kind in Refusal.__subclasses__()}


def test_each_is_a_sentence_that_gives_its_facts_and_cites_a_rule_of_the_rulebook():
    for refusal in met().values():
        rule, sentence = refusal.rule, str(refusal)
        assert sentence.endswith(f" (rule {rule})." if rule else ".")
        assert not rule or f"\n**{rule}" in RULEBOOK or f"\n## {rule}. " in RULEBOOK
        for fact in refusal.facts:
            assert f"<{fact}>" in str(replace(refusal, **{fact: f"<{fact}>"}))
