"""The scoring that `create` and `change` read in the same way."""

from typing import Annotated

import typer

from mag18_competition.settings import PlacePoints, TieBreak

Points = Annotated[
    list[str] | None, typer.Option(metavar="6/4/2/0", help="Points by place. Repeat for each table size.")
]
TieBreaks = Annotated[list[TieBreak] | None, typer.Option("--tie-break", help="Repeat for each, in order.")]


def place_points(typed: list[str] | None) -> tuple[PlacePoints, ...]:
    try:
        return tuple(PlacePoints(tuple(map(float, text.split("/")))) for text in typed or ())
    except ValueError:
        raise typer.BadParameter("Write them like 6/4/2/0 or 3/1.5/0.", param_hint="--points") from None
