"""`mag18 show`."""

import json
from collections.abc import Iterable
from datetime import timedelta
from typing import Annotated

import typer
from google.protobuf.json_format import MessageToDict

from mag18_api.v1.view_pb2 import GameView, SeatView
from mag18_api.v1.words_pb2 import Phase, Step
from mag18_cli.describing import notes, status, waiting_for, when, word
from mag18_cli.output import print_table, printable
from mag18_cli.remote import ServerOption, TokenOption, ask

app = typer.Typer()

MAX_MOVES_SHOWN = 20


@app.command()
def show(
    game_id: Annotated[str, typer.Argument(metavar="GAME", help="The game's id.")],
    at_version: Annotated[
        int | None, typer.Option("--at", metavar="VERSION", min=1, max=2**31 - 1, help="Show it as it stood then.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the whole view, as the API gives it.")] = False,
    as_svg: Annotated[bool, typer.Option("--svg", help="Print the map, as an SVG document.")] = False,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Show a game: its players, its companies, and what it waits for."""
    if as_svg and as_json:
        raise typer.BadParameter("Choose --json or --svg, not both.")
    if as_svg:
        typer.echo(ask(server, token, lambda client: client.drawings.board(game_id, at_version=at_version)).encode())
        return
    view = ask(server, token, lambda client: client.views.get(game_id, at_version=at_version))
    if as_json:
        print(json.dumps(MessageToDict(view, always_print_fields_with_no_presence=True)))
        return
    _print_heading(view)
    _print_seats(view)
    if view.HasField("position"):
        _print_companies(view)
        _print_choices(view)


def _print_heading(view: GameView) -> None:
    position = view.position
    state = ", ".join(filter(None, (status(view), notes(view))))
    print(f"Game {view.game_id}, version {view.version} of {when(view.updated_at)} UTC: {state}")
    if view.title:
        print(printable(view.title))
    if view.HasField("position"):
        print(f"{position.round_name}, {word(Phase.Name(position.phase), 'PHASE_')} phase")
    if view.waiting_for:
        step = f"{word(Step.Name(position.step), 'STEP_')} step{position.company and f' of {position.company}'}"
        print(printable(f"Waiting for {waiting_for(view)} ({step})"))
    for seat in view.seats:
        if seat.absence.HasField("absent_from"):
            print(f"From {when(seat.absence.absent_from)} UTC the others may replace or forfeit seat {seat.seat}")


def _print_seats(view: GameView) -> None:
    if not view.HasField("position"):
        print_table(("Seat", "Player"), [(seat.seat, _player(seat)) for seat in view.seats])
        return
    columns: dict[str, list[object]] = {
        "Seat": [seat.seat for seat in view.seats],
        "Player": [_player(seat) for seat in view.seats],
        "Place": [seat.place for seat in view.seats],
        "Worth": [seat.worth for seat in view.seats],
        "Cash": [seat.cash for seat in view.seats],
        "Shares": [_listed(f"{held.major} {held.percent}%" for held in seat.holdings) for seat in view.seats],
        "Supporters": [_listed(seat.supporters) for seat in view.seats],
        "Clock": [_clock(seat) for seat in view.seats],
    }
    columns = {heading: cells for heading, cells in columns.items() if set(cells) != {""}}
    print_table(list(columns), zip(*columns.values(), strict=True))


def _player(seat: SeatView) -> str:
    if seat.invited.account_id:
        return f"{seat.invited.handle} (invited)"
    notes = {"bot": seat.bot, "resigned": seat.resigned, "forfeited": seat.forfeited}
    return seat.name + "".join(f" ({note})" for note, holds in notes.items() if holds)


def _clock(seat: SeatView) -> str:
    if seat.clock.HasField("deadline"):
        return f"until {when(seat.clock.deadline)}"
    left = str(timedelta(seconds=seat.clock.left.seconds)) if seat.HasField("clock") else ""
    return "flagged" if seat.clock.flagged else left


def _print_companies(view: GameView) -> None:
    names = {seat.seat: seat.name for seat in view.seats}
    minors = [
        (each.minor, names.get(each.owner, ""), each.cash, _listed(each.trains), each.stations_left)
        for each in view.position.minors
    ]
    print_table(("Minor", "Owner", "Cash", "Trains", "Stations left"), minors)
    majors = [
        (each.major, names.get(each.director, ""), each.price, each.cash, each.pool) for each in view.position.majors
    ]
    print_table(("Major", "Director", "Price", "Cash", "Shares in the pool"), majors)


def _print_choices(view: GameView) -> None:
    if view.legal_moves:
        print_table(("Legal move", "Cost"), [(move.label, move.cost) for move in view.legal_moves[:MAX_MOVES_SHOWN]])
    if (more := len(view.legal_moves) - MAX_MOVES_SHOWN) > 0:
        print(f"There are {more} more, which --json lists.")
    if view.suggested_runs:
        runs = [(_listed(run.cars) or "none", run.total, run.cost, run.net_gain) for run in view.suggested_runs]
        print_table(("Rail cars", "Best run", "Cost", "Net gain"), runs)


def _listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))
