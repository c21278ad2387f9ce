"""An .xlsx or .ods workbook gives the same rows as a clean CSV file."""

import io
import random
from datetime import date, datetime, time
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
import xlsxwriter
from tabhand.protocol.base import TabhandError
from tabhand.routines.batch import Request, prepare
from tabhand.routines.journal import Journal
from tabhand.routines.parsing import parse
from tabhand.routines.sheets import read_sheet

ROUTINE = parse(
    b"""version: 1
parameters: {Name: , Id: , Day: , At: , Share: , Price: , Weight: , Paid: }
steps:
  - {type: Name, value: "{Name} {Id} {Share} {Price}"}
  - {type: Day, value: "{Day}", kind: date}
  - {type: At, value: "{At}", kind: time}
  - {type: Weight, value: "{Weight}", where: {kind: number}}
  - {tick: Paid, value: "{Paid}"}""",
    "",
)
CSV = b"""Guests

Name,Id,Day,At,Share,Price,Weight,Paid
Ann,00042,2027-04-03,09:30,12.5%,10.50,1.234,TRUE
Bo,4006381333931,2027-01-02,14:05,7%,0.30,800,FALSE
Cy,#N/A,,,,,,
"""


def xlsx(**sheets):
    """A cell is a value, or a value and its format, or a formula, its format and its result."""
    with xlsxwriter.Workbook(out := io.BytesIO(), {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            if name == "Hidden":
                sheet.hide()
            for row, cells in rows.items() if isinstance(rows, dict) else enumerate(rows):
                for column, cell in enumerate(cells):
                    value, pattern, *result = cell if isinstance(cell, tuple) else (cell, "General")
                    sheet.write(row, column, value, book.add_format({"num_format": pattern}), *result)
    return out.getvalue()


XLSX = xlsx(
    Notes=[["Ask Pat about the prices"], ["Name"], ["Pat"]],
    Guests=[
        ["Guests"],
        [],
        list(ROUTINE.parameters),
        ["Ann", (42, "00000"), (date(2027, 4, 3), "dd/mm/yy"), (time(9, 30), "h:mm AM/PM"), (0.125, "0.0%"),
         (10.5, '#,##0.00 "€"'), 1.234, True],
        ["Bo", 4006381333931, (datetime(2027, 1, 2), "m/d/yy h:mm"), (time(14, 5), "hh:mm:ss"), (0.07, "0%"),
         ("=0.1+0.2", "0.00", 0.1 + 0.2), 800, False],
        ["Cy", ("=NA()", "General", "#N/A")],
    ],
    Hidden=[list(ROUTINE.parameters), ["Nobody"]],
)  # fmt: skip


def ods(*rows):
    """A cell is a text, or its type, its value and the text shown."""

    def cell(content):
        if isinstance(content, str):
            return (
                f'<table:table-cell office:value-type="string"><text:p>{content}</text:p></table:table-cell>'
            )
        kind, value, shown = content
        key = f"{kind}-value" if kind in ("date", "time", "boolean", "string") else "value"
        formula = 'table:formula="of:=NA()"' * shown.startswith("#")
        attributes = f'{formula} office:value-type="{kind}" office:{key}="{value}"'
        return f"<table:table-cell {attributes}><text:p>{shown}</text:p></table:table-cell>"

    rest = '<table:table-cell table:number-columns-repeated="1000"/>'
    table = "".join(f"<table:table-row>{''.join(map(cell, row))}{rest}</table:table-row>" for row in rows)
    table += f'<table:table-row table:number-rows-repeated="1048000">{rest}</table:table-row>'
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    with ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Guests">{table}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return out.getvalue()


ODS = ods(
    ["Guests"],
    [],
    ROUTINE.parameters,
    ["Ann", ("float", 42, "00042"), ("date", "2027-04-03", "03.04.27"), ("time", "PT09H30M00S", "09:30"),
     ("percentage", 0.125, "12,5 %"), ("currency", 10.5, "10,50 €"), ("float", 1.234, "1,234"),
     ("boolean", "true", "WAHR")],
    ["Bo", ("float", 4006381333931, "4,01E+12"), ("date", "2027-01-02T00:00:00", "2.1.27"),
     ("time", "PT14H05M00S", "14:05"), ("percentage", 0.07, "7%"), ("float", 0.1 + 0.2, "0,30"),
     ("float", 800, "800"), ("boolean", "false", "FALSCH")],
    ["Cy", ("string", "", "#N/A")],
)  # fmt: skip


def rows_of(data):
    items = prepare(ROUTINE, Request(data), Journal(None)).items
    return [(item.result, item.values, item.entry.keys[1:]) for item in items]


@pytest.mark.parametrize("data", [XLSX, ODS], ids=["xlsx", "ods"])
def test_a_workbook_is_read_as_its_clean_csv_file(data):
    assert rows_of(data) == rows_of(CSV)
    assert [(row.line, row.state) for row, *_ in rows_of(data)] == [
        (4, "pending"),
        (5, "pending"),
        (6, "failed"),
    ]


def names(data, sheet=""):
    return [row.values["Name"] for row in read_sheet(data, ["Name"], sheet).rows]


def test_one_of_several_sheets_that_fit_must_be_named():
    data = xlsx(March=[["Name"], ["Ann"]], April=[["Name"], ["Bo"]], Blank=[["Name"]])
    with pytest.raises(TabhandError, match=r"“March”, “April”\): name one with `--sheet`"):
        names(data)
    assert names(data, "april") == ["Bo"]
    with pytest.raises(TabhandError, match="no sheet “May”"):
        names(data, "May")


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ((1067, r"00000\-000"), "00001-067"),
        ((7, '"K-"000'), "K-007"),
        ((2.345, "0.0"), "2.345"),
        ((-3, "0.00;(0.00)"), "-3.00"),
    ],
)
def test_a_format_adds_zeros_and_never_rounds(cell, text):
    assert names(xlsx(One=[["Name"], [cell]])) == [text]


def test_a_formula_that_was_never_calculated_is_not_taken_for_empty():
    data = xlsx(One=[["Name", "Id"], ["Ann", ("=1+1", "General", "")]])
    assert "without its result" in prepare(ROUTINE, Request(data), Journal(None)).items[0].result.reason


def packed(content):
    with ZipFile(out := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", content)
    return out.getvalue()


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (
            lambda: xlsx(One={0: ["Name", *"abcd"], 1_000_000: ["stray"]}),
            "row 1,000,001 .* delete what lies outside",
        ),
        (lambda: xlsx(One=[["Name"], *[["Ann"]] * 2001]), "line 2002: .* at most 2,000 rows"),
        (lambda: packed(" " * 31_000_000), "unpacks to more than"),
        (lambda: packed("<letter/>"), "neither .xlsx nor .ods"),
        (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "password"),
    ],
)
def test_a_workbook_that_cannot_be_read_says_why(make, words):
    with pytest.raises(TabhandError, match=words):
        names(make())


@pytest.mark.parametrize("data", [XLSX, ODS], ids=["xlsx", "ods"])
def test_a_damaged_workbook_is_read_right_or_refused(data):
    chance, wanted = random.Random(1), rows_of(data)
    for _ in range(60):
        at = chance.randrange(4, len(data))
        try:
            assert rows_of(data[:at] + bytes([chance.randrange(256)]) + data[at + 1 :]) == wanted
        except TabhandError as error:
            assert "workbook" in error.message
