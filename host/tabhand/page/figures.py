"""A column's numbers, and a result written as that column would write it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import ROUND_HALF_UP, Context, Decimal

from tabhand.page.amounts import Amount, amounts_of, decimal_comma_in, without_factor, writes_decimal_comma
from tabhand.page.locales import without_direction_marks

_SPAN = re.compile(
    r"(\d{1,4}):([0-5]\d)(?: ?h)?|(?:(\d+) ?h(?:rs?|ours?)? ?)?(\d+) ?m(?:ins?|inutes?)?|(\d+) ?h"
)
_BYTES = {"b": 0, "bytes": 0, "kb": 1, "kib": 1, "mb": 2, "mib": 2, "gb": 3, "gib": 3, "tb": 4, "tib": 4}
_NUMBER = re.compile(r"\d(?:[\d.,'’\s]*\d)?")
_REMARK = re.compile(r"^([^\n]{0,8}\d[^\n]{0,30}?)(?:\s\((?![CD][Rr]).*\)|\n\D{4,})$")
_SIDE = re.compile(r"^[cd]r\.? | ?\(?(?<![a-z])[cd]r\.?\)?$", re.IGNORECASE)
_WIDE = Context(prec=100)
_MINUTES = "h:mm"


def _are_spans(cells: Sequence[str]) -> bool:
    """ "1:30" and "2h 15m" are lengths of time. "20 min" or "3 h" alone is a plain amount."""
    return any(re.fullmatch(r"\d{1,4}:[0-5]\d( ?h)?|\d+ ?h\w* ?\d+ ?m\w*", cell) for cell in cells)


def _minutes(cell: str) -> Amount | None:
    if not (span := _SPAN.fullmatch(cell)):
        return None
    return Amount(
        Decimal(int(span[1] or span[3] or span[5] or 0) * 60 + int(span[2] or span[4] or 0)), _MINUTES
    )


def _bare(cells: Sequence[str]) -> list[str]:
    """Without a remark such as "(20.00 each)", or a line of words under the amount."""
    return [_REMARK.sub(r"\1", cell) for cell in cells]


def _sizes(amounts: Sequence[Amount | None]) -> set[str]:
    return {amount.unit for amount in amounts if amount and amount.unit.lower() in _BYTES}


def _in_kilobytes(amount: Amount) -> Amount:
    unit = amount.unit.lower()
    return (
        Amount(amount.value * Decimal(1024 if "i" in unit else 1000) ** (_BYTES[unit] - 1), "kB")
        if unit in _BYTES
        else amount
    )


def figures_in(cells: Sequence[str], language: str, decimal_comma: bool | None = None) -> list[Amount | None]:
    """As `amounts_of`, with lengths of time in minutes, and file sizes in one unit."""
    if _are_spans(cells):
        return [_minutes(cell) for cell in cells]
    amounts = amounts_of(_bare(cells), language, decimal_comma)
    if len(_sizes(amounts)) > 1:
        return [amount and _in_kilobytes(amount) for amount in amounts]
    # "1 day" and "2 days" have one unit.
    return [
        amount and replace(amount, unit=re.sub(r"(?<=[a-z]{2})s$", "", amount.unit)) for amount in amounts
    ]


def in_unit(amount: Amount, unit: str) -> Decimal | None:
    """None where that would take a rate of exchange. A number without a unit goes with any."""
    if unit == _MINUTES:
        return amount.value * (1 if amount.unit.startswith("m") else 60)
    if amount.unit.lower() in _BYTES and unit.lower() in _BYTES:
        return _in_kilobytes(amount).value / _in_kilobytes(Amount(Decimal(1), unit)).value
    ours, theirs = amount.unit, unit.partition("/")[0]
    return amount.value if not ours or not theirs or ours.lower() == theirs.lower() else None


def written_like(result: Amount, cells: Sequence[str], language: str) -> str:
    """`cells` are those that the result comes from."""
    value = result.value
    if result.unit == _MINUTES:
        hours, minutes = divmod(int(value.to_integral_value(ROUND_HALF_UP)), 60)
        return f"{hours}:{minutes:02}"
    cells = [cell for cell in (_SIDE.sub("", cell) for cell in _bare(cells)) if _NUMBER.search(cell)] or ["0"]
    amounts = amounts_of(cells, language)
    places = max((-int(amount.value.as_tuple().exponent) for amount in amounts if amount), default=0)
    if value != value.quantize(Decimal(1).scaleb(-places), context=_WIDE):
        places = max(places, 2)
    sample = max(
        cells,
        key=lambda cell: (bool(re.search(r"[^\d.,()\s-]", cell)), not re.search(r"[-−(]", cell), len(cell)),
    )
    before, *_, after = _NUMBER.split(without_direction_marks(sample))
    before, after = (
        re.sub(r"[-−–+(▲△]", "", before),
        re.sub(r"[-−–)]|^[,.]", "", without_factor(after, result)),
    )
    if len(_sizes(amounts)) > 1 or (result.unit and not (before + after).strip()):
        after = f" {result.unit}"
    groups = re.findall(r"\d([.,'’\s])\d{3}(?!\d)", "|".join(cells[:200]))
    comma = decimal_comma_in(cells)
    if comma is None:
        # A mark that stands before three digits of a whole number groups thousands.
        marks = {".", ","}.intersection(groups)
        comma = ("." in marks) == (places != 3) if marks else writes_decimal_comma(language)
    point = "," if comma else "."
    group = next(
        (mark for mark in groups if mark != point), ("." if comma else ",") if before or after else ""
    )
    digits = f"{value.copy_abs().quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP, _WIDE):,f}"
    return f"{'-' * (value < 0)}{before}{digits.translate({ord(','): group, ord('.'): point})}{after}"
