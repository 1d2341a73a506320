"""Writing a game as a file that the site loads (format, section 7)."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mag18.components import VARIANTS
from mag18.events import GameEnded, StepEnded, TrainsRan
from mag18.game import Game, IllegalMove, Played
from mag18.moves import Pass, RunBest, UseSupporter
from mag18.refusal import Refused
from mag18.site.file import TITLE
from mag18.site.importing import site_plays_on
from mag18.site.refusals import NamesDoNotFit, RuleNotOnSite
from mag18.site.writer import Fields, Problem, Writer
from mag18.suggestions import run_of
from mag18.words import OldRule, Option, Reason, Step, Supporter

RULES_ON_SITE = (*VARIANTS, OldRule.SEED_FROM_ID, OldRule.EXTRA_FINAL_SET)
END_REASONS = {
    Reason.LAST_SET_PLAYED: "final_phase",
    Reason.ENDED_EARLY: "manually_ended",
    Reason.STOCK_ROUND_LIMIT: "dnf",
}


@dataclass(frozen=True, slots=True)
class Export:
    """The file as JSON. With `problems` the site will not replay it faithfully, though `read_export` will.

    `notes` are sentences about changes made for the site's sake, which alter no score.
    """

    data: bytes
    problems: tuple[Problem, ...]
    notes: tuple[str, ...]


def write_export(game: Game, names: Sequence[str]) -> Export:
    """The game so far. `names` are in seating order, and a player's id is their seat.

    Raises `Refused` unless there is a different name for each seat.
    """
    setup, history = game.state.setup, game.history
    if not len(names) == len(set(names) - {""}) == setup.players:
        raise Refused(NamesDoNotFit(setup.players))
    writer = Writer(Game.from_opening(game.opening))
    action_ids, notes = [], []
    for index, played in enumerate(history):
        action_ids.append(writer.next_id)
        if played.move == Pass() and writer.in_skipped_step:
            writer.skip(played)
        elif _is_wasted_extension(writer.game, history, index):
            notes.append(f"Before action {writer.next_id}, a use of MA that no run follows is left out (rule 20.5).")
            writer.skip(played)
        else:
            writer.write(played)
    if writer.in_skipped_step:
        notes.append("The game waits in a train step that 18xx.games skips, so it goes on from after it (rule 20.7).")
    if site_plays_on(game):
        notes.append(f"Action {writer.next_id} ends the game, which 18xx.games would play on (rule 20.1).")
        writer.actions.append({"id": writer.next_id, "type": "end_game", "entity": 1, "entity_type": "player"})
    document = _header(game, names) | {"actions": writer.actions}
    problems = (*_rule_problems(game, action_ids), *writer.problems)
    return Export(json.dumps(document, separators=(",", ":")).encode(), problems, tuple(notes))


def _header(game: Game, names: Sequence[str]) -> Fields:
    setup, ending = game.state.setup, game.last_events[-1]
    settings = {"seed": setup.seed, "optional_rules": [option for option in setup.options if option in VARIANTS]}
    if house_rules := [option for option in setup.options if option not in VARIANTS]:
        settings["house_rules"] = house_rules
    players = [{"id": seat, "name": name} for seat, name in enumerate(names, 1)]
    header = {"title": TITLE, "id": setup.seed, "players": players, "settings": settings}
    if not isinstance(ending, GameEnded):
        return header | {"status": "active"}
    reason = END_REASONS[Reason.ENDED_EARLY if site_plays_on(game) else ending.reason]
    return header | {"status": "finished", "result": game.scores, "game_end_reason": reason}


def _is_wasted_extension(game: Game, history: Sequence[Played], index: int) -> bool:
    """Whether this move is a use of MA that no run follows in the turn, which the site would never take back."""
    move = history[index].move
    if not isinstance(move, UseSupporter) or move.supporter != Supporter.MA:
        return False
    if game.state.step is Step.BUY_TRAIN:
        return True
    for event in (event for played in history[index:] for event in played.events):
        if isinstance(event, TrainsRan) or (isinstance(event, StepEnded) and event.step is Step.RUN):
            return isinstance(event, StepEnded)
    return False


def _rule_problems(game: Game, action_ids: Sequence[int]) -> Iterator[Problem]:
    setup = game.state.setup
    rules: tuple[Option | OldRule, ...] = (*setup.options, *setup.rules_version.old_rules)
    for rule in rules:
        if rule not in RULES_ON_SITE:
            index = _first_move_changed_by(rule, game)
            yield Problem(None if index is None else action_ids[index], RuleNotOnSite(rule))


def _first_move_changed_by(rule: Option | OldRule, game: Game) -> int | None:
    """Play the game again without the rule, until a move is refused or comes out differently."""
    setup = game.state.setup
    version = replace(setup.rules_version, old_rules=tuple(old for old in setup.rules_version.old_rules if old != rule))
    without = Game.new(setup.players, setup.seed, [option for option in setup.options if option != rule], version)
    for index, (move, events) in enumerate(game.history):
        if move == RunBest():
            move = run_of(next(event.routes for event in events if isinstance(event, TrainsRan)))
        try:
            without = without.play(move)
        except IllegalMove:
            return index
        if without.last_events != events:
            return index
    return None
