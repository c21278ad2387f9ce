"""Exports, read back by readers other than those that wrote them."""

import io
import json
import random
import zipfile

import pytest
from python_calamine import CalamineWorkbook
from support.sheets import sheet_of
from tabhand.answers.formats import as_json, as_xlsx, in_full
from tabhand.answers.sheets import with_columns
from tabhand.protocol.answers import Cell, RowDetail, Sheet
from tabhand.protocol.base import TabhandError


def read_back(workbook):
    return CalamineWorkbook.from_filelike(io.BytesIO(workbook)).get_sheet_by_index(0).to_python()


def test_a_workbook_has_amounts_as_numbers_and_all_else_as_text():
    sheet = sheet_of(
        "Code|Total|Share|Euros|Note",
        "00123|$1,200.50|12.5%|4.500 €|=1+1",
        "12345678901234567|-$3.00|7%|800 €|3/4",
        "7|$1.2k|tbc|1.000,25 €|2026-03-01",
        "8|$5.00 DR|1%|—|TRUE",
    )
    assert read_back(as_xlsx(sheet, "en"))[1:] == [
        ["00123", 1200.5, 0.125, 4500, "=1+1"],
        ["12345678901234567", -3, 0.07, 800, "3/4"],
        ["7", "$1.2k", "tbc", 1000.25, "2026-03-01"],
        ["8", "$5.00 DR", 0.01, "—", "TRUE"],
    ]
    styles = zipfile.ZipFile(io.BytesIO(as_xlsx(sheet, "en"))).read("xl/styles.xml").decode()
    assert "&quot;$&quot;#,##0.00" in styles


def test_any_text_comes_back_from_a_workbook_and_is_no_formula():
    rng = random.Random(7)
    pieces = [*"=@+-;,\"'\n\t <>&{}é北😀a", "http://a.test/", "_x000D_", "<r>", "</r>", "<t>", "{=A1}"]
    texts = ["".join(rng.choices(pieces, k=rng.randint(1, 6))) for _ in range(500)]
    texts += ["<r><t>x</t></r>", "<r>&</r>", "x" * 32_767]
    workbook = as_xlsx(Sheet(columns=["=a"], rows=[[text] for text in texts]))
    assert read_back(workbook) == [[text] for text in ("=a", *texts)]
    assert b"<f" not in zipfile.ZipFile(io.BytesIO(workbook)).read("xl/worksheets/sheet1.xml")


def test_text_that_excel_would_cut_is_refused():
    with pytest.raises(TabhandError, match=r"Row 1 of “Note”.*CSV"):
        as_xlsx(Sheet(columns=["Note"], rows=[["x" * 40_000]]))


def test_links_exact_dates_icons_and_cut_text_are_kept():
    cells = {
        0: Cell(link="https://a.test/7", title="Printer jams daily", state="Open"),
        1: Cell(datetime="2026-03-01T09:00:00Z"),
        2: Cell(link="mailto:ada@a.test"),
    }
    rows = [["Printer ja…", "2 days ago", "ada@a.test"]]
    sheet = Sheet(columns=["Title", "Age", "Mail"], rows=rows, details=[RowDetail(cells=cells)])
    assert json.loads(as_json(in_full(sheet))) == [
        {
            "Title": "Printer jams daily",
            "Age": "2 days ago",
            "Mail": "ada@a.test",
            "Title link": "https://a.test/7",
            "Title state": "Open",
            "Age date": "2026-03-01T09:00:00Z",
        }
    ]
    assert in_full(with_columns(sheet, [2, 1])).columns == ["Mail", "Age", "Age date"]
