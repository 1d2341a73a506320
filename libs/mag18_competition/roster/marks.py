"""The rows of a workbook that are hidden and the cells that are struck through, which its values do not show."""

import io
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

import xlrd

from mag18_competition.roster.limits import MAX_COLUMNS, MAX_LINES
from mag18_competition.roster.sheet import column_of

_TRUE = ("1", "true")


@dataclass
class Marks:
    """Of one sheet. Lines count from 1, and columns from 0."""

    hidden: set[int] = field(default_factory=set)
    struck: defaultdict[int, set[int]] = field(default_factory=lambda: defaultdict(set))


def of_zipped(data: bytes) -> dict[str, Marks]:
    with ZipFile(io.BytesIO(data)) as archive:
        if "content.xml" in archive.namelist():
            return dict(_of_open_document(fromstring(archive.read("content.xml"))))
        return dict(_of_excel(archive))


def of_old_excel(data: bytes) -> dict[str, Marks]:
    book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    found = {sheet.name: Marks() for sheet in book.sheets()}
    for sheet in book.sheets():
        found[sheet.name].hidden = {row + 1 for row, info in sheet.rowinfo_map.items() if info.hidden}
        for row in range(sheet.nrows):
            for column, cell in enumerate(sheet.row(row)):
                if cell.value and book.font_list[book.xf_list[cell.xf_index].font_index].struck_out:
                    found[sheet.name].struck[row + 1].add(column)
    return found


def _of_excel(archive: ZipFile) -> Iterator[tuple[str, Marks]]:
    def part(name: str) -> Element:
        path = str(PurePosixPath("/xl", name)).lstrip("/")
        return fromstring(archive.read(path)) if path in paths else Element("missing")

    def is_struck(font: Element) -> bool:
        return any(strike.get("val", "1") in _TRUE for strike in font.iterfind("{*}strike"))

    paths = set(archive.namelist())
    styles = part("styles.xml")
    fonts = {str(number) for number, font in enumerate(styles.iterfind("{*}fonts/{*}font")) if is_struck(font)}
    formats = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    struck_styles = {str(number) for number, each in formats if each.get("fontId") in fonts}
    texts = enumerate(part("sharedStrings.xml").iterfind("{*}si"))
    struck_texts = {str(number) for number, text in texts if any(map(is_struck, text.iterfind("{*}r/{*}rPr")))}
    targets = {each.get("Id"): each.get("Target", "") for each in part("_rels/workbook.xml.rels")}
    for sheet in part("workbook.xml").iterfind("{*}sheets/{*}sheet"):
        marks, line = Marks(), 0
        for row in part(targets.pop(_attribute(sheet, "id"), "")).iterfind("{*}sheetData/{*}row"):
            line, column = int(row.get("r", line + 1)), -1
            if row.get("hidden") in _TRUE:
                marks.hidden.add(line)
            for cell in row.iterfind("{*}c"):
                column = column_of(place[:9].rstrip("0123456789")) if (place := cell.get("r")) else column + 1
                if cell.get("s") in struck_styles or (cell.get("t") == "s" and cell.findtext("{*}v") in struck_texts):
                    marks.struck[line].add(column)
        yield sheet.get("name", ""), marks


def _of_open_document(content: Element) -> Iterator[tuple[str, Marks]]:
    def is_struck(cell: Element, column: int) -> bool:
        own = _attribute(cell, "style-name") or _attribute(row, "default-cell-style-name")
        parts = (_attribute(each, "style-name") for each in cell.iterfind(".//{*}span"))
        return not struck_styles.isdisjoint([own or defaults.get(column), *parts])

    struck_styles = {
        _attribute(style, "name")
        for style in content.iterfind(".//{*}style")
        for text in style.iterfind("{*}text-properties")
        if _attribute(text, "text-line-through-style") not in ("", "none")
    }
    for table in content.iterfind("{*}body/{*}spreadsheet/{*}table"):
        marks = Marks()
        columns = _repeated(table.iterfind(".//{*}table-column"), "columns", MAX_COLUMNS)
        defaults = {column: _attribute(each, "default-cell-style-name") for column, each in enumerate(columns)}
        for line, row in enumerate(_repeated(table.iterfind(".//{*}table-row"), "rows", MAX_LINES), 1):
            if row.find(".//{*}p") is None:
                continue
            if _attribute(row, "visibility") in ("collapse", "filter"):
                marks.hidden.add(line)
            for column, cell in enumerate(_repeated(iter(row), "columns", MAX_COLUMNS)):
                if len(cell) and is_struck(cell, column):
                    marks.struck[line].add(column)
        yield _attribute(table, "name"), marks


def _repeated(elements: Iterator[Element], what: str, most: int) -> Iterator[Element]:
    name = f"number-{what}-repeated"
    return islice((each for each in elements for _ in range(int(_attribute(each, name) or 1))), most)


def _attribute(element: Element, name: str) -> str:
    """In any namespace."""
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")
