"""`mag18 best-run`."""

import json
from dataclasses import asdict
from pathlib import Path
from time import process_time
from typing import Annotated

import typer

from mag18.game import Game
from mag18.rules.routes import Run
from mag18.search import clear_caches
from mag18.site import MAX_BYTES, Import, read_export
from mag18.words import Step
from mag18_cli.files import read_bounded
from mag18_cli.output import print_table

app = typer.Typer()


@app.command()
def best_run(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A game exported from 18xx.games.")],
    actions: Annotated[
        list[int], typer.Option("--action", metavar="N", help="The id of an action in a run step. May be repeated.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each action.")] = False,
) -> None:
    """Find the best run, offline, in the position before an action, with the rail cars then held."""
    imported = read_export(read_bounded(file, MAX_BYTES))
    for action, game in [(action, _run_step_before(imported, action)) for action in actions]:
        clear_caches()
        started = process_time()
        run = game.best_run()
        cpu_seconds = process_time() - started
        if as_json:
            routes = [asdict(route) for route in run.routes] if run else []
            line = {"action": action, "total": run.total if run else None, "routes": routes}
            print(json.dumps(line | {"cpu_seconds": round(cpu_seconds, 6)}))
        else:
            _print_run(f"Before action {action}, in {game.state.round_name}, {game.state.actor}", run)


def _run_step_before(imported: Import, action: int) -> Game:
    game = imported.before_action(action)
    if game.state.step is Step.RUN:
        return game
    message = f"Action {action} was made in the {game.state.step} step, so there is no run to find."
    if runs := _actions_in_run_steps(imported):
        message += f" The nearest in a run step is action {min(runs, key=lambda other: abs(other - action))}."
    raise typer.TyperException(message)


def _actions_in_run_steps(imported: Import) -> list[int]:
    steps: dict[int, Step | None] = {}
    game = Game.from_opening(imported.game.opening)
    for action, played in zip(imported.action_ids, imported.game.history, strict=True):
        steps.setdefault(action, game.state.step)
        game = game.remember(*played)
    return [action for action, step in steps.items() if step is Step.RUN]


def _print_run(subject: str, run: Run | None) -> None:
    if run is None:
        print(f"{subject} has no run that uses every rail car it holds.")
    elif not run.routes:
        print(f"{subject} has no route to run.")
    else:
        print(f"{subject} can earn {run.total} Ft.")
        print_table(
            ["Train", "Rail cars", "Revenue", "Subsidy", "Stops"],
            [
                [route.train, ", ".join(route.cars), route.revenue, route.subsidy, " ".join(route.stops)]
                for route in run.routes
            ],
        )
