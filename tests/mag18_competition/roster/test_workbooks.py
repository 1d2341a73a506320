import io
from datetime import date
from functools import partial
from random import Random
from zipfile import ZipFile

import pytest
import xlsxwriter
import xlwt

from mag18.refusal import Refused
from mag18_competition.roster.limits import MAX_UNPACKED_BYTES
from tests.mag18_competition.roster.reading import names, open_document, ratings, read, refusal, zipped

ANN, BO = [["Name"], ["Ann Aspen"]], [["Name"], ["Bo Birch"]]


def workbook(sheets, hidden=(), at=(0, 0), stray=None):
    with xlsxwriter.Workbook(file := io.BytesIO(), {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(at[0] + number, at[1], row)
            if stray:
                sheet.write(stray, "x")
            if name in hidden:
                sheet.hide()
    return file.getvalue()


def test_a_number_in_a_cell_is_never_ambiguous_and_a_date_is_no_rating():
    rows = [
        ["Name", "Rating", "Joined", "Paid"],
        ["Ann", 1812, date(2030, 1, 2), True],
        ["Bo", 1.812],
        ["Cy", "1499,5"],
    ]
    assert ratings(workbook({"Players": rows})) == [1812, 1.812, 1499.5]
    assert "'2030-01-02' is not a number" in str(refusal(workbook({"Players": rows}), rating_column="Joined"))


def test_lines_and_letters_are_those_of_the_spreadsheet():
    roster = read(workbook({"Players": ANN}, at=(4, 2)))
    assert (roster.report.header_line, roster.rows[0].line, roster.report.columns[0].letter) == (5, 6, "C")


def test_the_one_sheet_of_players_is_read_and_the_others_are_named():
    sheets = {"About": [["Doors open at ten"]], "Entries": ANN, "Waiting list": BO, "Old": BO, "Empty": []}
    roster = read(workbook(sheets, hidden=["Old"]))
    assert [player.name for player in roster.players()] == ["Ann Aspen"]
    assert (roster.report.sheet, roster.report.other_sheets) == ("Entries", ("About", "Waiting list"))


def test_the_organiser_chooses_among_several_sheets_of_players():
    data = workbook({"2029": ANN, "2030": BO})
    assert "Name the one to read: '2029', '2030'" in str(refusal(data))
    assert names(data, sheet="2030") == ["Bo Birch"]
    assert "no sheet called '2031'" in str(refusal(data, sheet="2031"))


def test_an_open_document_is_read():
    assert names(open_document(["Name", "Ann Aspen"])) == ["Ann Aspen"]


MARKED = ["Name", "Ann Aspen", "Bo Birch", "Cy Cedar", "Di Dogwood"]


def marked_xlsx(in_part=False):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        book.add_worksheet("Empty")
        sheet, struck = book.add_worksheet("Players"), book.add_format({"font_strikeout": True})
        sheet.write_column("B1", MARKED)
        sheet.write_rich_string("B3", "Bo ", struck, "Birch") if in_part else sheet.write("B3", "Bo Birch", struck)
        sheet.write("C1", "Club")
        sheet.write("C2", "Her old one", struck)
        sheet.set_row(3, options={"hidden": True})
    return file.getvalue()


def marked_xls():
    sheet = (book := xlwt.Workbook()).add_sheet("Players")
    for row, name in enumerate(MARKED):
        sheet.write(row, 1, name, xlwt.easyxf("font: struck_out on" if row == 2 else ""))
    sheet.row(3).hidden = True
    book.save(file := io.BytesIO())
    return file.getvalue()


def marked_ods():
    style = '<s:style s:name="x"><s:text-properties s:text-line-through-style="solid"/></s:style>'
    with ZipFile(io.BytesIO(open_document(MARKED))) as archive:
        files = {name: archive.read(name).decode() for name in archive.namelist()}
    rows = files["content.xml"].split("<table:table-row")
    styles = f'<office:automatic-styles xmlns:s="style">{style}</office:automatic-styles>'
    rows[0] = rows[0].replace("<office:body>", f"{styles}<office:body>")
    rows[3] = rows[3].replace("<table:table-cell", '<table:table-cell table:style-name="x"')
    rows[4] = ' table:visibility="filter"' + rows[4]
    return zipped(files | {"content.xml": "<table:table-row".join(rows)})


@pytest.mark.parametrize("saved", [marked_xlsx, partial(marked_xlsx, in_part=True), marked_xls, marked_ods])
def test_the_organiser_settles_a_name_that_is_struck_through_or_hidden(saved):
    assert [(each.line, each.remark.partition(".")[0]) for each in read(saved()).report.faults] == [
        (3, "'Bo Birch' is struck through"),
        (4, "'Cy Cedar' is in a hidden row"),
    ]
    assert names(saved(), skip_lines=(3,), keep_lines=(4,)) == ["Ann Aspen", "Cy Cedar", "Di Dogwood"]


def test_a_small_file_may_not_unpack_to_a_large_one():
    assert "unpacks to more than" in str(refusal(zipped({"xl/workbook.xml": b" " * (MAX_UNPACKED_BYTES + 1)})))


@pytest.mark.parametrize("stray", ["XFD1048576", "A50001"])
def test_a_stray_cell_far_away_is_refused(stray):
    assert "Copy the roster to a new workbook" in str(refusal(workbook({"Players": ANN}, stray=stray)))


@pytest.mark.parametrize(
    "data", [zipped({"word/document.xml": "<p/>"}), b"PK\x03\x04", b"\xd0\xcf\x11\xe0" + bytes(600)]
)
def test_another_kind_of_file_is_refused(data):
    assert "is no workbook" in str(refusal(data))


def test_a_damaged_workbook_is_read_right_or_refused():
    whole, random = workbook({"Players": ANN}), Random(1)
    for _ in range(300):
        data = bytearray(whole)
        data[random.randrange(len(data))] = random.randrange(256)
        try:
            found = names(bytes(data))
        except Refused:
            continue
        assert found == ["Ann Aspen"]
