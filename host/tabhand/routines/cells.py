"""A value as a number, date or time field takes it. A file's cells are read by their column's convention."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal

from tabhand.agent.narration import quoted
from tabhand.page.amounts import amount_of, amounts_of, as_number, decimal_comma_in
from tabhand.page.dates import as_date, day_first_in, moments_of
from tabhand.text.values import as_time

UNCALCULATED = "#UNCALCULATED!"
"""Stands for a formula whose result the workbook does not hold."""
# Most errors end in ! or ? in every language. "Not available" does not, and LibreOffice numbers its own.
_ERROR = re.compile(r"#[¡¿]?[^\W\da-z][^\sa-z]{1,14}[!?]|#(N/[ABDV]|NV|I/T|Н/Д|YOK)|#{3,}|(Err|Fehler):\d{3}")
# Excel writes a number of 12 digits or more like this in a CSV file, and the other digits are lost.
_SHORTENED = re.compile(r"\d[.,]\d{1,5}E\+(1[1-9]|[2-9]\d)")
_PLAIN_NUMBER = re.compile(r"-?[0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?")
_DAY_ZERO = date(1899, 12, 30)


class Unusable(Exception):
    """The value does not suit the field. The message is for the user."""


class Figure(str):
    """A workbook's number. Its point is a decimal point, whatever the text around it does."""


def tidy(text: str) -> str:
    """Accents as macOS stores them, and spaces copied from a web page, would not match a site's own."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).replace("\xa0", " ")


def flaw(text: str) -> str | None:
    """What a spreadsheet left in the cell in place of its value."""
    if text == UNCALCULATED:
        return "a formula without its result, which a spreadsheet adds on saving"
    if _SHORTENED.fullmatch(text):
        return f"{quoted(text)}, a long number without its last digits (enter it as text)"
    return f"the error {quoted(text)}" if _ERROR.fullmatch(text) else None


@dataclass(frozen=True)
class Convention:
    """How a column writes its numbers and dates. None where nothing shows it."""

    decimal_comma: bool | None = None
    day_first: bool | None = None

    def otherwise(self, other: "Convention") -> "Convention":
        return Convention(
            other.decimal_comma if self.decimal_comma is None else self.decimal_comma,
            other.day_first if self.day_first is None else self.day_first,
        )


def convention_of(cells: Iterable[str]) -> Convention:
    texts = [cell for cell in cells if not isinstance(cell, Figure)]
    return Convention(decimal_comma_in(texts), day_first_in(texts))


def numbers_of(cells: Sequence[str], decimal_comma: bool | None, has_commas: bool) -> list[str | Unusable]:
    """A column for a number field. `has_commas`: commas part the file's cells, as where 1.5 is written."""
    texts = ["" if isinstance(cell, Figure) else cell for cell in cells]
    amounts = amounts_of(texts, decimal_comma=decimal_comma)
    with_points = amounts_of(texts, decimal_comma=False) if has_commas and decimal_comma is None else amounts
    numbers: list[str | Unusable] = []
    for cell, amount, with_point in zip(cells, amounts, with_points, strict=True):
        amount = amount if "," in cell else with_point
        if amount and amount.rival is not None:
            numbers.append(_in_doubt(cell, amount.value, amount.rival))
        elif amount and (amount.is_money or amount.unit in ("", "%")):
            numbers.append(cell if re.fullmatch("[0-9]+", cell) else f"{amount.value:f}")
        else:
            numbers.append(cell.removesuffix("%") if isinstance(cell, Figure) else cell)
    return numbers


def _in_doubt(text: str, *readings: Decimal) -> Unusable:
    small, large = (f"{value.normalize():f}" for value in sorted(readings, key=abs))
    # A fourth decimal can't be taken for a group of thousands.
    small += "0" * (len(small.partition(".")[2]) == 3)
    return Unusable(f"In {quoted(text)} the mark may be for thousands or decimals: write {large} or {small}.")


def read_number(text: str) -> str:
    """A number field takes only digits and a point."""
    if _PLAIN_NUMBER.fullmatch(plain := re.sub(r"^(-?\d),(\d+[eE][-+]?\d+)$", r"\1.\2", text)):
        return plain
    if (amount := amount_of(text)) and amount.rival is not None:
        raise _in_doubt(text, amount.value, amount.rival)
    if (number := as_number(text)) is None:
        raise Unusable(f"{quoted(text)} is not a number.")
    return number


def read_time(text: str) -> str:
    if re.fullmatch(r"0[.,]\d{3,}", text) or (isinstance(text, Figure) and re.fullmatch(r"0(\.\d+)?", text)):
        minutes = round(float(text.replace(",", ".")) * 24 * 60)  # A spreadsheet's share of a day.
        text = f"{minutes // 60}:{minutes % 60:02}"
    if time := as_time(re.sub(r"(?<=\d:\d\d):00", "", text)):
        return time
    raise Unusable(f"{quoted(text)} is not a time: write it like 14:30.")


def without_midnight(text: str) -> str:
    """Spreadsheets add it to a date."""
    return re.sub(r"(?i),?[ T](00?:00(:00(\.0+)?)?Z?|12:00(:00)?\s?AM)$", "", text)


def days_of(text: str, day_first: bool | None) -> list[date]:
    """The days that a date with its year may be."""
    text = without_midnight(text)
    if not re.fullmatch(
        r"(\w+\.?,? )?\w{1,10}\W{1,2}(de )?\w{1,10}\W{1,2}(de )?\d{1,4}|\d+年\d+月\d+日", text
    ):
        return []
    # A year that is left out would be this one.
    moment = moments_of([text], datetime(4, 1, 1), day_first=day_first)[0]
    return [moment.day, *moment.rivals] if moment and moment.day.year > 1000 else []


def read_date(text: str, day_first: bool | None = None) -> str:
    if re.fullmatch(r"[2-7][0-9]{4}(\.0+)?", text):  # A spreadsheet's count of days.
        return str(_DAY_ZERO + timedelta(int(text[:5])))
    if re.fullmatch(r"(19|20)\d{6}", text):
        text = f"{text[:4]}-{text[4:6]}-{text[6:]}"
    days = days_of(text, day_first)
    if len(days) > 1:
        raise Unusable(
            f"{quoted(text)} may be read with the day or the month first: write {days[0]} or {days[1]}."
        )
    if not (iso := str(days[0]) if days else as_date(without_midnight(text), date.today())):
        raise Unusable(f"{quoted(text)} is not a date: write it like 2027-03-31.")
    return iso
