"""`mag18 selfplay`."""

import json
import os
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

import typer

from mag18 import Game, Option, play_game
from mag18.events import TrainsRan
from mag18.site import write_export
from mag18_cli.bots import BOT_FAILURES, BOT_NAMES, fault_of, load_bot
from mag18_cli.confidence import mean_interval, share_interval
from mag18_cli.output import print_table, printable, progress

MAX_GAMES = 100_000
MAX_PROCESSES = 256
USUAL_PLAYERS = 4

app = typer.Typer()


@dataclass(frozen=True)
class Result:
    """How one seat did in one game. Seats that tie for first share the win."""

    seed: int
    seat: int
    bot: str
    score: int
    win: float
    minors: dict[int, int]
    """The revenue of each of its minors."""


@app.command()
def selfplay(
    bots: Annotated[
        list[str] | None,
        typer.Argument(metavar="BOT", help=f"{BOT_NAMES}. The last fills the seats left. By default, greedy."),
    ] = None,
    games: Annotated[int, typer.Option(min=1, max=MAX_GAMES, help="How many games to play.")] = 20,
    players: Annotated[int | None, typer.Option(help="By default 4, or one for each BOT if that is more.")] = None,
    options: Annotated[
        list[Option] | None,
        typer.Option(
            "--option", metavar="NAME", case_sensitive=False, help=f"May be repeated. One of {', '.join(Option)}."
        ),
    ] = None,
    seed: Annotated[int, typer.Option(help="The first game's seed. Each later game takes the next.")] = 0,
    processes: Annotated[
        int | None, typer.Option(min=1, max=MAX_PROCESSES, help="By default, one for each core.")
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each game to DIR/SEED.json, for 18xx.games.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
) -> None:
    """Play games between bots offline, and report the results by bot, by seat and by minor, with 95% intervals.

    The bots move round the table by one seat from each seed to the next.
    """
    names = bots or ["greedy"]
    players = max(USUAL_PLAYERS, len(names)) if players is None else players
    setup = Game.new(players, options=options or ()).state.setup
    if len(names) > players:
        raise typer.TyperException(f"{len(names)} bots do not fit in {players} seats.")
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        for name in names:
            load_bot(name)
    if save:
        save.mkdir(parents=True, exist_ok=True)

    play = partial(_play, names + names[-1:] * (players - len(names)), setup.options, save, as_json)
    results = []
    with progress("Playing", games) as advance:
        for game in _in_parallel(play, range(seed, seed + games), processes or os.cpu_count() or 1):
            results += game
            advance()
    report = _report(results, players)
    if as_json:
        print(json.dumps({"games": games, "players": players, "options": setup.options, "seed": seed} | report))
    else:
        for title, rows in report.items():
            if rows:
                print_table(
                    [*map(_heading, rows[0])], [[*map(_cell, row.values())] for row in rows], title=_heading(title)
                )


def _heading(key: str) -> str:
    return "95% interval" if key.endswith("_interval") else key.replace("_", " ").capitalize()


def _cell(value: object) -> object:
    return " to ".join(map(str, value)) if isinstance(value, list) else "" if value is None else value


def _in_parallel(play: Callable[[int], list[Result]], seeds: range, processes: int) -> Iterator[list[Result]]:
    """One process is this one, so that a bot can be debugged."""
    if min(processes, len(seeds)) == 1:
        yield from map(play, seeds)
        return
    with ProcessPoolExecutor(min(processes, len(seeds)), get_context("spawn")) as pool:
        yield from pool.map(play, seeds)


def _play(names: list[str], options: Sequence[Option], save: Path | None, as_json: bool, seed: int) -> list[Result]:
    names = [names[(seat - seed) % len(names)] for seat in range(len(names))]
    try:
        with redirect_stdout(sys.stderr if as_json else sys.stdout):
            game = play_game([load_bot(name)(seed) for name in names], seed, options)
    except BOT_FAILURES as error:
        raise typer.TyperException(f"In the game of seed {seed}, {fault_of(error)}") from error
    if save:
        export = write_export(game, [f"{name} {seat}" for seat, name in enumerate(names, 1)])
        (save / f"{seed}.json").write_bytes(export.data)
        for problem in export.problems:
            print(printable(f"mag18: {seed}.json: {problem}"), file=sys.stderr)
    return _results(game, names)


def _results(game: Game, names: list[str]) -> list[Result]:
    revenue: Counter[int] = Counter()
    for event in game.events:
        if isinstance(event, TrainsRan):
            revenue[event.minor] += sum(route.revenue for route in event.routes)
    scores = game.state.scores
    return [
        Result(
            seed=game.state.setup.seed,
            seat=seat,
            bot=name,
            score=score,
            win=(score == max(scores)) / scores.count(max(scores)),
            minors={number: revenue[number] for number, minor in game.minors.items() if minor.owner == seat},
        )
        for seat, (name, score) in enumerate(zip(names, scores, strict=True), 1)
    ]


def _report(results: list[Result], players: int) -> dict[str, list[dict[str, Any]]]:
    """A minor's wins and score are its owner's."""
    by_minor = _rows("minor", results, players, lambda result: [*result.minors])
    for row in by_minor:
        row["mean_revenue"] = round(fmean(each.minors[row["minor"]] for each in results if row["minor"] in each.minors))
    return {
        "by_bot": _rows("bot", results, players, lambda result: [result.bot]),
        "by_seat": _rows("seat", results, players, lambda result: [result.seat]),
        "by_minor": by_minor,
    }


def _rows(
    heading: str, results: list[Result], players: int, keys: Callable[[Result], list[Any]]
) -> list[dict[str, Any]]:
    groups = defaultdict(list)
    for result in results:
        for key in keys(result):
            groups[key].append(result)
    return [
        {
            heading: key,
            "played": len(group),
            "wins": round(sum(result.win for result in group), 2),
            "win_percent": round(100 * fmean(result.win for result in group)),
            "win_percent_interval": _win_interval(group, players),
            "mean_score": round(fmean(result.score for result in group)),
            "mean_score_interval": _score_interval(group),
        }
        for key, group in sorted(groups.items())
    ]


def _win_interval(group: list[Result], players: int) -> list[float]:
    """Seats in one game compete for one win, so a game is one trial, however many seats the group has in it."""
    games = len({result.seed for result in group})
    seats = len(group) / games
    shares = (1, 1) if seats == players else share_interval(sum(result.win for result in group), games)
    return [round(100 * share / seats, 1) for share in shares]


def _score_interval(group: list[Result]) -> list[int] | None:
    by_game = defaultdict(list)
    for result in group:
        by_game[result.seed].append(result.score)
    return [*map(round, mean_interval([*map(fmean, by_game.values())]))] if len(by_game) > 1 else None
