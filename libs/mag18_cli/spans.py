"""Lengths of time on the command line."""

import re
from datetime import timedelta
from typing import Any

import typer

_SECONDS = {"d": 86_400, "h": 3_600, "m": 60, "s": 1}
_SPAN = r"(\d{1,6}) *([dhms]) *"


def read_span(text: str) -> timedelta:
    """A length of time, as people type it.

    >>> print(read_span("1d 2h30m"))
    1 day, 2:30:00
    """
    typed = text.strip().lower()
    if not re.fullmatch(f"(?:{_SPAN}){{1,4}}", typed):
        raise typer.BadParameter("Write a length of time like 45s, 90m, 2h30m or 7d.")
    return timedelta(seconds=sum(int(count) * _SECONDS[unit] for count, unit in re.findall(_SPAN, typed)))


def span_option(help: str) -> Any:
    return typer.Option(parser=read_span, metavar="TIME", help=help)
