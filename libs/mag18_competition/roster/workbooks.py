"""The rows of each sheet of an Excel or OpenDocument workbook."""

import io
import re
import struct
import zlib
from dataclasses import replace
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
from xlrd.biffh import XLRDError
from xlrd.compdoc import CompDocError

from mag18_competition.roster import marks
from mag18_competition.roster.limits import MAX_CELLS, MAX_LINES, MAX_SHEETS, MAX_UNPACKED_BYTES
from mag18_competition.roster.sheet import Row, column_of, filled_rows, unreadable

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
TOO_WIDE = f"its sheets span more than {MAX_LINES} rows or {MAX_CELLS} cells. Copy the roster to a new workbook"
_DAMAGE = (
    *(CalamineError, XLRDError, CompDocError, BadZipFile, ParseError, zlib.error, struct.error),
    *(EOFError, LookupError, OSError, OverflowError, RuntimeError, ValueError),
)
_FILLED_CELL = re.compile(rb'<(?:\w{1,9}:)?c [^<>]{0,99}?\br="([A-Z]{1,3})(\d{1,9})"[^<>/]{0,99}>')


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, OLD_EXCEL))


def read_sheets(data: bytes) -> dict[str, list[Row]]:
    """The sheets that are not hidden, by name."""
    try:
        if data.startswith(ZIP):
            _check_unpacked(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        names = [sheet.name for sheet in workbook.sheets_metadata if (sheet.typ, sheet.visible) == shown]
        if len(names) > MAX_SHEETS:
            raise unreadable(f"it has more than {MAX_SHEETS} sheets")
        sheets, cells = {}, 0
        for name in names:
            sheet = workbook.get_sheet_by_name(name)
            last_row, last_column = sheet.end or (0, 0)
            cells += (last_row + 1) * (last_column + 1)
            if last_row >= MAX_LINES or cells > MAX_CELLS:
                raise unreadable(TOO_WIDE)
            sheets[name] = _rows(sheet)
        marked = marks.of_zipped(data) if data.startswith(ZIP) else marks.of_old_excel(data)
    except _DAMAGE:
        raise unreadable("it is damaged, has a password, or is no workbook. Save it as .xlsx or CSV UTF-8") from None
    return {name: _with_marks(rows, marked.get(name, marks.Marks())) for name, rows in sheets.items()}


def _check_unpacked(data: bytes) -> None:
    """Before the library sees it, which sets memory aside for every cell up to the farthest one."""
    with ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise unreadable(f"it unpacks to more than {MAX_UNPACKED_BYTES} bytes")
        for member in archive.infolist():
            with archive.open(member) as file:
                cells = _FILLED_CELL.findall(file.read(member.file_size))
            height = max((int(row) for _, row in cells), default=0)
            width = max((column_of(each.decode()) + 1 for each in {letters for letters, _ in cells}), default=0)
            if height * width > MAX_CELLS:
                raise unreadable(TOO_WIDE)


def _rows(sheet: CalamineSheet) -> list[Row]:
    rows = enumerate(sheet.to_python(skip_empty_area=False), 1)
    return filled_rows((line, [_text(cell) for cell in cells], False) for line, cells in rows)


def _with_marks(rows: list[Row], found: marks.Marks) -> list[Row]:
    return [replace(row, hidden=row.line in found.hidden, struck=frozenset(found.struck[row.line])) for row in rows]


def _text(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell)
    # Three decimals in a text could be thousands. In a cell that holds a number they cannot.
    return re.sub(r"\.\d{3}$", r"\g<0>0", f"{cell:.15g}")
