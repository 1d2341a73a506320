"""A roster, from CSV as spreadsheets and sign-up forms save it."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from string import punctuation

from mag18.refusal import Refused
from mag18_competition.limits import MAX_ENTRANTS
from mag18_competition.player import Player, read_player, tidy
from mag18_competition.refusals import FaultyRosterRows, RowTooLong, UnreadableRoster

MAX_ROSTER_BYTES = 2_000_000
MAX_LINES = 50_000
MAX_COLUMNS = 500
MAX_HEADER_LINE = 50
MAX_FAULTS_NAMED = 10
ENCODINGS = ("utf-8", "utf-16", "utf-32", "cp", "iso8859", "mac")
SEPARATORS = "\t;,|"  # A lone column fits them all, and the first is least likely to be part of a name.

# The headings of each column, in order of preference, with all but letters and digits left out.
HEADINGS = {
    "name": ("name", "fullname", "playername", "yourname", "player", "név"),
    "first": ("firstname", "givenname", "forename", "keresztnév"),
    "last": ("lastname", "surname", "familyname", "vezetéknév"),
    "email": ("email", "emailaddress", "youremail", "emailcím"),
    "rating": ("rating", "elo", "elorating"),
    "time_zone": ("timezone", "yourtimezone", "időzóna"),
}
TOTALS = {"total", "totals", "grandtotal", "average", "összesen"}


@dataclass(frozen=True)
class _Header:
    line: int
    separator: str
    headings: list[str]

    @cached_property
    def columns(self) -> dict[str, int]:
        return {
            column: self.headings.index(heading)
            for column, headings in HEADINGS.items()
            for heading in reversed(headings)
            if heading in self.headings
        }


def read_roster(data: bytes, entered: Iterable[Player] = (), encoding: str = "utf-8") -> list[Player]:
    """All the players of a roster, none of whom is among those `entered`, or else raise `Refused`."""
    lines = io.StringIO(_decode(data, encoding), newline=None).readlines()
    if len(lines) > MAX_LINES:
        raise Refused(UnreadableRoster(f"it has more than {MAX_LINES} lines"))
    header = _find_header(lines)
    seen = {identity: "is already entered" for player in entered for identity in player.identities}
    players: list[Player] = []
    faults: dict[int, str] = {}
    for line, cells in _rows(lines, header):
        try:
            player = _player(cells, header)
        except Refused as refused:
            faults[line] = str(refused.refusal)
        else:
            if twice := next((identity for identity in player.identities if identity in seen), None):
                faults[line] = f"The {twice[0]} of {player.name} {seen[twice]}."
            seen |= {key: f"is also on line {line}" for key in player.identities if key not in seen}
            players.append(player)
        if len(faults) == MAX_FAULTS_NAMED:
            break
        if len(players) > MAX_ENTRANTS:
            raise Refused(UnreadableRoster(f"it has more than {MAX_ENTRANTS} players"))
    if faults:
        named = " ".join(f"Line {line}: {fault}" for line, fault in faults.items())
        raise Refused(FaultyRosterRows(tuple(faults), named))
    if not players:
        raise Refused(UnreadableRoster(f"there is no player below the header on line {header.line}"))
    return players


def _decode(data: bytes, encoding: str) -> str:
    """Strictly: a guessed encoding would turn Győző into Gyõzõ without a word."""
    if len(data) > MAX_ROSTER_BYTES:
        raise Refused(UnreadableRoster(f"it is larger than {MAX_ROSTER_BYTES} bytes"))
    try:
        if not codecs.lookup(encoding).name.startswith(ENCODINGS):
            raise LookupError(encoding)
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        cause = (
            f"line {line} is not {encoding} text. Save it as CSV UTF-8, or name its encoding, "
            "such as cp1250 (Central European Windows), cp1252 (Western) or utf-16"
        )
    except (LookupError, ValueError):
        cause = "its encoding should be a name like utf-8, utf-16 or cp1250"
    raise Refused(UnreadableRoster(cause))


def _find_header(lines: list[str]) -> _Header:
    """The line and separator that give the most known headings, so that a title is passed over."""
    candidates = (
        _Header(number, separator, [_heading(cell) for cell in cells[:MAX_COLUMNS]])
        for number, line in enumerate(lines[:MAX_HEADER_LINE], 1)
        for separator in SEPARATORS
        for cells in csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True)
    )
    named = [header for header in candidates if header.columns.keys() & {"name", "first", "last"}]
    if not named:
        cause = f"none of its first {MAX_HEADER_LINE} lines has the heading Name, or First Name and Last Name"
        raise Refused(UnreadableRoster(cause))
    header = max(named, key=lambda header: (len(header.columns), -header.line, len(header.headings)))
    for index in header.columns.values():
        if header.headings.count(heading := header.headings[index]) > 1:
            raise Refused(UnreadableRoster(f"line {header.line} has two columns headed {heading}"))
    return header


def _heading(cell: str) -> str:
    """Forms add remarks: `E-mail address (optional)` is `emailaddress`."""
    return re.sub(r"\([^()]*\)|[\W_]", "", tidy(cell).casefold())


def _rows(lines: list[str], header: _Header) -> Iterator[tuple[int, list[str]]]:
    """The rows that are meant for players, each with the line on which it starts."""
    body = islice(lines, header.line - 1, None)
    reader = csv.reader(body, delimiter=header.separator, skipinitialspace=True, strict=True)
    line = header.line
    try:
        for cells in reader:
            if line > header.line and not _is_padding(cells, header):
                yield line, cells
            line = header.line + reader.line_num
    except csv.Error as error:
        raise Refused(UnreadableRoster(f"line {line} has a stray quote or an overlong cell")) from error


def _is_padding(cells: list[str], header: _Header) -> bool:
    """An empty row, a ruled line, a row of totals or the header again."""
    filled = [cell for cell in filter(None, cells) if tidy(cell).strip(punctuation)]
    if not filled or list(map(_heading, cells[:MAX_COLUMNS])) == header.headings:
        return True
    return _heading(filled[0]) in TOTALS and not any(re.search(r"[^\W\d]", cell) for cell in filled[1:])


def _player(cells: list[str], header: _Header) -> Player:
    if tidy("".join(cells[len(header.headings) :])):
        raise Refused(RowTooLong())
    row = {column: cells[index] if index < len(cells) else "" for column, index in header.columns.items()}
    name, first, last = (tidy(row.pop(column, "")) for column in ("name", "first", "last"))
    if "name" in header.columns and ("first" in header.columns) != ("last" in header.columns):
        name = f"{first} {name} {last}"  # Beside just one half of a name, `Name` is the other half.
    return read_player(name or f"{first} {last}", **row)
