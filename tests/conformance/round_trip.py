"""Importing a case, exporting it, and importing that again."""

import json

from mag18.site import read_export, write_export
from mag18.site.refusals import RuleNotOnSite, TrainIdTakenOnSite
from tests.conformance import notation
from tests.conformance.compare import Difference, expect

WITHOUT_EFFECT = ("created_at", "user", "skip", "slot")
NOT_IN_OLD_FILES = ("tokener", "extra_revenue", "subsidy", "nodes")


def check_round_trip(case, played):
    """`played` is the game that the case's positions vouch for."""
    imported = read_export(json.dumps(case["game"]).encode())
    expect("import.notes", imported.notes, ())
    check_same_game("import", imported.game, played)
    written = write_export(imported.game, [player.name for player in imported.players])
    same_trains = check_actions(json.loads(written.data)["actions"], case)
    for problem in written.problems:
        # The site itself played the game, but perhaps under old rules, or scrapping the other of two alike trains.
        if not isinstance(problem.refusal, RuleNotOnSite if same_trains else RuleNotOnSite | TrainIdTakenOnSite):
            raise Difference(f"export: {problem}")
    check_same_game("import of our export", read_export(written.data).game, played)


def check_same_game(what, ours, theirs):
    seats = theirs.state.edition.seats
    expect(what, notation.position(ours.state, seats), notation.position(theirs.state, seats))
    expect(f"{what}.tiles", ours.state.board.tiles, theirs.state.board.tiles)
    expect(f"{what}.moves", [played.move for played in ours.history], [played.move for played in theirs.history])


def check_actions(actions, case):
    """Our actions are the case's, with the same ids wherever there is no choice between two alike trains.

    Gives whether every train stayed under the same id, which a different choice in a sale or scrapping ends.
    """
    seats = {id: seat for seat, id in enumerate(case["setup"]["seats"], 1)}
    same_trains = True
    for ours, theirs, position in zip(actions, case["game"]["actions"], case["positions"], strict=False):
        if theirs["type"] == "end_game":
            theirs = theirs | {"entity": ours["entity"], "entity_type": ours["entity_type"]}
        elif theirs["entity_type"] == "player":
            theirs = theirs | {"entity": seats[theirs["entity"]]}
        free_choice = has_two_alike_trains(position)
        same_trains &= not free_choice or ours.get("train") == theirs.get("train")
        both = [comparable(action, theirs, same_trains and not free_choice) for action in (ours, theirs)]
        expect(f"action {theirs['id']}: export", *both)
    expect("export, number of actions", len(actions), len(case["game"]["actions"]))
    return same_trains


def has_two_alike_trains(position):
    """Whether the minor that runs, scraps or sells has two trains of one type."""
    match position["move"]:
        case ["train", _, seller, *_] if seller != "bank":
            trains = position["minors"][seller]["trains"]
        case ["run" | "scrap", *_]:
            trains = position["minors"][position["entity"]["id"]]["trains"]
        case _:
            return False
    return len(set(trains)) < len(trains)


def comparable(part, model, with_train_numbers):
    """An action or route with the fields of the case's `model`, less what the format leaves open."""
    part = {field: value for field, value in part.items() if field in model or field not in NOT_IN_OLD_FILES}
    part = {field: value for field, value in part.items() if field not in WITHOUT_EFFECT}
    if "train" in part and not with_train_numbers:
        part["train"] = part["train"][0]
        part.pop("seller", None)
    if "routes" in part:
        part["routes"] = [comparable(route, model["routes"][0], with_train_numbers) for route in part["routes"]]
    if "connections" in part:
        part["connections"] = sorted(min(leg, leg[::-1]) for leg in part["connections"])
        part["hexes"] = min(part["hexes"], part["hexes"][::-1])
        part["nodes"] = sorted(part.get("nodes", ()))
        part["revenue_str"] = part["revenue_str"].partition(" ")[2]
    return part
