"""Checking one conformance case, position by position."""

import gzip
import json
from dataclasses import replace

from mag18.events import RulesVersion
from mag18.game import Game
from mag18.moves import BuyTrainFromMinor, Route
from mag18.refusal import Refused
from mag18.site import legs
from mag18.site.file import parse
from mag18.site.reader import Reader
from mag18.suggestions import run_of
from mag18.words import Major, OldRule, Step
from tests.conformance import notation
from tests.conformance.compare import Difference, expect, show
from tests.conformance.round_trip import check_round_trip

FLAGS = {"legacy_draft_priority": OldRule.LATE_PRIORITY, "legacy_free_e14": OldRule.FREE_SZOLNOK}
NOT_STATE = {
    *("action", "export_action", "tiles", "legal", "unspecified_moves", "move"),
    *("best_run", "best_by_cars", "illegal"),
}


def load(path):
    return json.loads(gzip.decompress(path.read_bytes()))


def check_case(case):
    """Raise a `Difference`, or give the pairs of an illegal action's reason and our code for it."""
    file = parse(json.dumps(case["game"]).encode())
    setup, positions = case["setup"], case["positions"]
    old_rules = tuple(rule for flag, rule in FLAGS.items() if setup.get(flag))
    reader = Reader(Game.new(len(file.players), file.seed, file.options, RulesVersion(1, old_rules)), file.player_ids)
    check_setup(reader.game.state.setup, file, setup)
    expect("positions", len(file.actions) + 1, len(positions))
    games, tiles, codes = [], {}, set()
    for action, position in zip((*file.actions, None), positions, strict=True):
        games.append(game := reader.game)
        tiles |= {hex: tuple(tile) for hex, tile in position["tiles"].items()}
        try:
            state = {field: value for field, value in position.items() if field not in NOT_STATE}
            expect("state", notation.position(game.state, setup["seats"]), state)
            expect("tiles", game.state.board.tiles, tiles)
            check_legal_moves(game, position)
            codes |= {check_illegal(reader, case["game"], **illegal) for illegal in position.get("illegal", ())}
            if game.state.step is Step.RUN:
                check_best_runs(game, position)
            if action:
                reader.read(action)
        except Exception as error:
            place = f"action {action.id}" if action else "after the last action"
            raise Difference(f"{place}: {explain(error)}") from error
    check_moves(games, positions)
    if result := case["game"].get("result"):
        expect("result", dict(zip(file.player_ids, reader.game.state.scores, strict=True)), result)
    check_round_trip(case, reader.game)
    return codes


def explain(error):
    if isinstance(error, Refused):
        return f"we refuse with {error.refusal.code}: {error.refusal}"
    return str(error) if isinstance(error, Difference) else repr(error)


def check_setup(ours, file, theirs):
    expect("setup.seats", file.player_ids, list(map(str, theirs["seats"])))
    expect("setup.options", sorted(ours.options), sorted(theirs["options"]))
    expect("setup.prices", [(dealt.major, dealt.price) for dealt in ours.start_prices], list(theirs["prices"].items()))
    expect("setup.removed_minors", list(map(str, ours.removed_minors)), theirs["removed_minors"])


def check_legal_moves(game, position):
    offered = [notation.move(game, move) for move in game.legal_moves]
    ours, legal = set(offered), set(map(tuple, position["legal"]))
    if len(ours) < len(offered):
        raise Difference(f"legal: we offer {show(max(offered, key=offered.count))} twice")
    if missing := legal - ours:
        raise Difference(f"legal: we do not offer {min(map(show, missing))}")
    if extra := ours - legal - set(map(tuple, position.get("unspecified_moves", ()))):
        raise Difference(f"legal: we offer {min(map(show, extra))}, and the case does not")


def check_moves(games, positions):
    """Each action was read as the move that its position names."""
    for game, (move, _), position in zip(games, games[-1].history, positions, strict=False):
        listed = replace(move, price=1) if isinstance(move, BuyTrainFromMinor) else move
        expect(f"action {position['action']}: move", list(notation.move(game, listed)), position["move"])


def check_illegal(reader, export, reason, action):
    try:
        reader.read(*parse(json.dumps(export | {"actions": [action]}).encode()).actions)
    except Refused as refused:
        return reason, refused.refusal.code
    raise Difference(f"illegal ({reason}): we accept {show(action)}")


def check_best_runs(game, position):
    check_best_run("best_run", game, game.best_run(), position["best_run"])
    if "best_by_cars" not in position:
        return
    ours = {frozenset(run.cars): run for run in game.suggested_runs()}
    for entry in position["best_by_cars"]:
        cars = frozenset(map(Major, entry["cars"]))
        with_cars = Game(replace(game.state, this_turn=replace(game.state.this_turn, cars=cars)))
        check_best_run(f"best_by_cars{show(entry['cars'])}", with_cars, ours.pop(cars, None), entry["best"])
    expect("best_by_cars, further sets of cars", sorted(map(sorted, ours)), [])


def check_best_run(what, game, ours, theirs):
    """The totals agree, and the rules value both our routes and the case's at the figures stated."""
    expect(f"{what}.total", ours and ours.total, theirs and theirs["total"])
    if theirs:
        expect(f"{what}, our routes valued again", game.value_run(run_of(ours.routes).routes).total, theirs["total"])
        board = game.state.board
        run = game.value_run(Route(int(r["train"][0]), legs.join(board, r["connections"])) for r in theirs["routes"])
        valued = {"total": run.total, "revenue": run.revenue, "subsidy": run.subsidy}
        expect(f"{what}, the case's routes", valued, {figure: theirs[figure] for figure in valued})
