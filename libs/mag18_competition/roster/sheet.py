"""Rows of text, whichever kind of file they came from."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from mag18.refusal import Refused
from mag18_competition.player import tidy
from mag18_competition.refusals import UnreadableRoster
from mag18_competition.roster.limits import MAX_CELL_CHARS, MAX_COLUMNS, MAX_FILLED_ROWS


@dataclass(frozen=True)
class Row:
    line: int
    cells: tuple[str, ...]
    apart: bool = False
    """Whether an empty row or a ruled line stands above it."""
    broken: bool = False
    """Whether its quotes do not pair up."""
    hidden: bool = False
    struck: frozenset[int] = frozenset()
    """The columns in which its text is struck through."""

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @cached_property
    def filled(self) -> dict[int, str]:
        return {column: cell for column, cell in enumerate(self.cells) if cell and not _is_rule(cell)}


def filled_rows(records: Iterable[tuple[int, list[str], bool]]) -> list[Row]:
    """The rows that hold anything, from each record's line, cells and whether it is broken."""
    rows: list[Row] = []
    apart = False
    for line, cells, broken in records:
        row = Row(line, tuple(cell and tidy(cell)[:MAX_CELL_CHARS] for cell in cells[:MAX_COLUMNS]), apart, broken)
        apart = not (row.filled or broken)
        if not apart:
            rows.append(row)
        if len(rows) > MAX_FILLED_ROWS:
            raise unreadable(f"it has more than {MAX_FILLED_ROWS} rows that are not empty")
    return rows


def letter_of(column: int) -> str:
    """As a spreadsheet names it.

    >>> letter_of(0), letter_of(26)
    ('A', 'AA')
    """
    return (letter_of(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def column_of(letters: str) -> int:
    return 26 * (column_of(letters[:-1]) + 1) + ord(letters[-1]) - ord("A") if letters else -1


def unreadable(cause: str) -> Refused:
    return Refused(UnreadableRoster(cause))


def _is_rule(cell: str) -> bool:
    return not cell.strip(" !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~–—─═…")
