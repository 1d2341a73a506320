"""Output for people, in which users' text is never markup or a terminal escape."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    from google.protobuf.message import Message


def printable(text: object) -> str:
    """One line of text, with its control characters written out as escapes."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in str(text))


def print_json(message: "Message") -> None:
    """One line, with the field names of the protos and of the Python SDK."""
    from google.protobuf.json_format import MessageToDict  # Offline commands do without it, and start sooner.

    fields = MessageToDict(message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True)
    print(json.dumps(fields), flush=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], *, title: str = "") -> None:
    """Print a table, with numbers to the right. Into a pipe or a file, no row is wrapped."""
    table = Table(title=Text(printable(title)) if title else None, title_justify="left", box=SIMPLE_HEAD)
    for heading in headings:
        table.add_column(Text(printable(heading)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell), justify="right" if type(cell) in (int, float) else None) for cell in row))
    Console(width=None if sys.stdout.isatty() else 1000).print(table)


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Callable[[], None]]:
    """Show a bar on standard error, if that is a terminal. Gives a function to call after each step."""
    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        disable=not sys.stderr.isatty(),
    ) as bar:
        task = bar.add_task(printable(description), total=total)
        yield lambda: bar.advance(task)
