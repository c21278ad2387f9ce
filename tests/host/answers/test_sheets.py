"""Rows as data: totals, arithmetic, and what a spreadsheet gets."""

import csv
import io
import json
import re
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tabhand.answers.answering import answer
from tabhand.answers.asking import asked_in
from tabhand.answers.formats import as_csv, as_json, inert
from tabhand.answers.sheets import tidied
from tabhand.page.amounts import Amount
from tabhand.page.figures import figures_in, written_like
from tabhand.protocol.answers import Content, Sheet
from tabhand.protocol.table import Page


def sheet_of(*lines):
    columns, *rows = (line.split("|") for line in lines)
    return tidied(Sheet(columns=columns, rows=rows, nodes=[f"n{at}" for at in range(len(rows))]))


def asking(builtin, goal, sheet):
    content = Content(page=Page(table="t", url="https://example.test/"), sheets=[sheet])
    return answer(asked_in(goal), content, builtin.english.meaning).finding


def test_totals_leave_the_rows_but_a_title_that_starts_like_one_stays():
    sheet = sheet_of(
        "Film|Qty|Price",
        "Total Recall|1|$9",
        "Heat|2|$5",
        "Up|1|$4",
        "Subtotal||$23",
        "VAT||$2",
        "Total||$25",
    )
    assert [row[0] for row in sheet.rows] == ["Total Recall", "Heat", "Up"]
    assert [row[0] for row in sheet.footer] == ["Subtotal", "VAT", "Total"]


@pytest.mark.parametrize(
    ("value", "cells", "written"),
    [
        ("1234.5", ["$9.00", "($3.50)"], "$1,234.50"),
        ("-1234.5", ["1.000,00 €"], "-1.234,50 €"),
        ("2.666666", ["2", "3"], "2.67"),
        ("135", ["1:30", "0:45"], "2:15"),
    ],
)
def test_a_result_is_written_like_its_column(value, cells, written):
    assert written_like(Amount(Decimal(value), figures_in(cells, "en")[0].unit), cells, "en") == written


def test_a_sum_is_exact_and_keeps_currencies_apart(builtin):
    sheet = sheet_of("Payee|Amount", "Ada|$0.10", "Bo|$0.20", "Cy|€5.00", "Di|pending", "Ed|($0.05)")
    finding = asking(builtin, "sum of the amounts", sheet)
    assert finding.answer == "$0.25 + €5.00"
    assert finding.unsure
    assert "“pending” in row 4 of “Amount” can't be read" in finding.reason
    assert not asking(builtin, "what is the highest amount", sheet).answer


def test_a_condition_that_is_not_understood_is_not_counted_as_zero(builtin):
    finding = asking(builtin, "how many are purple", sheet_of("Job|Status", "a1|Done", "b2|Failed"))
    assert not finding.answer
    assert "purple" in finding.reason


@pytest.mark.parametrize(
    "cell", ["=1+1", " =A1", "+cmd|x", "-2+3", "@SUM(1)", "＝1", "007", "1E5", "3/4", "123456789012345678"]
)
def test_a_cell_that_a_spreadsheet_would_change_is_marked_as_text(cell):
    assert inert(cell) == f"'{cell}"


@pytest.mark.parametrize("cell", ["-4.50", "-$1,200.00", "0", "0.5", "2026-03-01", "a=b", "-"])
def test_other_cells_are_left_as_they_are(cell):
    assert inert(cell) == cell


@settings(derandomize=True, max_examples=150)
@given(st.lists(st.text('=@+-;,"\n\t aé1', max_size=8), min_size=2, max_size=2))
def test_any_text_survives_and_starts_no_formula(row):
    sheet = Sheet(columns=["=a", "=a"], rows=[row], nodes=["n"])
    header, read = csv.reader(io.StringIO(as_csv(sheet), newline=""))
    assert [cell.replace("'", "") for cell in read] == row
    assert not any(re.match(r"\s*[=@]", part) for cell in (*header, *read) for part in cell.split(";"))
    assert json.loads(as_json(sheet)) == [{"=a": row[0], "=a 2": row[1]}]


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("how many hours did Anna log", "13.75"),
        ("who has the most entries", "Anna (2)"),
        ("total hours", "17.75"),
    ],
)
def test_what_is_counted_decides_between_rows_and_a_column(builtin, goal, expected):
    sheet = sheet_of("Name|Hours", "Anna|7.5", "Annabel|4", "Anna|6.25").model_copy(
        update={"title": "Entries"}
    )
    assert asking(builtin, goal, sheet).answer == expected


def test_a_person_who_is_not_listed_gets_nobody_elses_value(builtin):
    sheet = sheet_of("Name|Salary", "Bob Tanaka|82,000", "Eva Novak|48,250")
    assert asking(builtin, "what's Bob's salary", sheet).answer == "82,000"
    assert not asking(builtin, "what's Greta's salary", sheet).answer
