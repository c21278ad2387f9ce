"""A list as a file that keeps all of it, and whose text no spreadsheet runs or reinterprets."""

import csv
import io
import json
import re
from decimal import Decimal
from functools import cache
from typing import Literal

from tabhand.agent.narration import quoted
from tabhand.page.amounts import Amount
from tabhand.page.table import Column, Table, headers_of
from tabhand.protocol.answers import Sheet
from tabhand.protocol.base import TabhandError

Format = Literal["csv", "json", "tsv", "xlsx"]

_NUMBER = re.compile(r"[-+]?[$€£¥]? ?\d[\d.,]*(?: ?[$€£%]| [A-Z]{3})?")
# A spreadsheet would run these as formulas, or drop zeros or digits, or take them for a date or an exponent.
_FORMULA = re.compile(r"\s*[=+@\-＝＋＠－]|[\t\r]")
_MANGLED = re.compile(
    r"0\d[\d.,]*|[\d.,]{17,}|\d{12,}|\+\d{7,}|\d+[eE][-+]?\d+|\d\d?[-/]\d\d?"
    r"|(?i:jan|feb|mar|march|apr|may|jun|jul|aug|sept?|oct|nov|dec)-?\d\d?"
)
# An amount that a number format can write again: one sign or word around it, and nothing else.
_PLAIN_AMOUNT = re.compile(r'[-−]?([^-−+\d()"\n]{0,5})[-−]?(\d(?:[\d.,\'’\s]*\d)?)([^-−\d()"\n]{0,8})')
# Excel's limits.
_DIGITS, _CELL_LENGTH = 15, 32_767
_WIDEST = 60


def in_full(sheet: Sheet) -> Sheet:
    """With the text that the site cut short, and with columns at the end for links, exact dates and icons."""
    columns = Table(sheet).columns
    names, cells = [column.name for column in columns], [column.cells for column in columns]
    for column in columns:
        for suffix in ("link", "date", "state"):
            extra = [_unshown(column, row, suffix) for row in range(len(sheet.rows))]
            if any(extra):
                names.append(f"{column.name} {suffix}")
                cells.append(extra)
    rows = [list(row) for row in zip(*cells, strict=True)]
    return sheet.model_copy(update={"columns": names, "rows": rows})


def _unshown(column: Column, row: int, what: str) -> str:
    """What a cell's markup says and its text doesn't."""
    if not (cell := column.markup.get(row)):
        return ""
    text = column.cells[row]
    if what == "link":
        is_idle = cell.link.endswith("#") or cell.link.startswith("javascript:")
        return "" if is_idle or text in (cell.link, cell.link.partition(":")[2]) else cell.link
    if what == "date":
        return "" if re.search(r"\d{4}", text) else cell.datetime or cell.title * column.has_dates
    return "" if cell.state in text else cell.state


def inert(cell: str) -> str:
    """A leading apostrophe is how spreadsheets mark text. Amounts stay numbers, negative ones too."""
    if _MANGLED.fullmatch(cell) or (_FORMULA.match(cell) and not _NUMBER.fullmatch(cell) and cell != "-"):
        cell = f"'{cell}"
    # Where the list separator is a semicolon, a spreadsheet starts a new cell there.
    return re.sub(r";(?=\s*(?:[=+@]|-\D))", ";'", cell)


def as_csv(sheet: Sheet, delimiter: str = ",") -> str:
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(
        map(inert, row) for row in (headers_of(sheet), *sheet.rows)
    )
    return out.getvalue()


def as_json(sheet: Sheet) -> str:
    """An object for each row. Every value is a string, exactly as the page has it."""
    headers = headers_of(sheet)
    lines = (json.dumps(dict(zip(headers, row, strict=True)), ensure_ascii=False) for row in sheet.rows)
    return "[\n" + ",\n".join(lines) + "\n]\n"


def _number_format(text: str, amount: Amount | None) -> tuple[Decimal, str] | None:
    """The amount as a number, and a format that shows it as the page does. None if that would lose any."""
    match = _PLAIN_AMOUNT.fullmatch(text)
    if not match or not amount or amount.rival or _MANGLED.fullmatch(match[2]):
        return None
    digits = re.sub(r"\D", "", match[2])
    is_same = int(digits) == int("".join(map(str, amount.value.as_tuple().digits)))
    is_signed_alike = (amount.value < 0) == bool(re.search("[-−]", text))
    if len(digits) > _DIGITS or not is_same or not is_signed_alike:
        return None
    places = -int(amount.value.as_tuple().exponent)
    is_grouped = len(match[2]) > len(digits) + bool(places)
    number = ("#,##0" if is_grouped else "0") + ("." + "0" * places) * bool(places)
    if match[3].strip() == "%":
        return amount.value / 100, f"{number}%"
    before, after = (f'"{part}"' if part else "" for part in (match[1], match[3]))
    return amount.value, before + number + after


def as_xlsx(sheet: Sheet, language: str = "") -> bytes:
    """Amounts are numbers that look as they did. All else is text, whatever it starts with."""
    import xlsxwriter  # few runs need it

    out = io.BytesIO()
    book = xlsxwriter.Workbook(out, {"in_memory": True})
    page = book.add_worksheet()
    style = cache(lambda **properties: book.add_format(properties))
    for at, column in enumerate(Table(sheet, language).columns):
        amounts = column.amounts if column.is_measure else [None] * len(column.cells)
        for row, (text, amount) in enumerate(
            zip([column.name, *column.cells], [None, *amounts], strict=True)
        ):
            textual = style(num_format="@", bold=row == 0, text_wrap="\n" in text)
            if len(text) > _CELL_LENGTH:
                raise TabhandError(
                    "bad_request",
                    f"Row {row:,} of {quoted(column.name)} has more text than a cell in Excel holds."
                    " Export the list as CSV or JSON.",
                )
            if number := _number_format(text, amount):
                page.write_number(row, at, number[0], style(num_format=number[1]))
            elif text.startswith("<r>"):
                # XlsxWriter takes such a string for rich text, and would write it unescaped.
                page.write_rich_string(row, at, text[0], style(), text[1:], textual)
            elif text:
                page.write_string(row, at, text, textual)
        page.set_column(at, at, min(_WIDEST, 2 + max(map(len, [column.name, *column.sample]))))
    page.freeze_panes(1, 0)
    book.close()
    return out.getvalue()


def as_text(sheet: Sheet, kind: Format) -> str:
    """CSV stands in for a workbook."""
    return as_json(sheet) if kind == "json" else as_csv(sheet, "\t" if kind == "tsv" else ",")
