"""A column's numbers, and a result written as that column would write it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal

from tabhand.page.amounts import Amount, amounts_of, decimal_comma_in, writes_decimal_comma

_SPAN = re.compile(
    r"(\d{1,4}):([0-5]\d)(?: ?h)?|(?:(\d+) ?h(?:rs?|ours?)? ?)?(\d+) ?m(?:ins?|inutes?)?|(\d+) ?h"
)
_BYTES = {"b": 0, "bytes": 0, "kb": 1, "kib": 1, "mb": 2, "mib": 2, "gb": 3, "gib": 3, "tb": 4, "tib": 4}
_NUMBER = re.compile(r"\d(?:[\d.,'’\s]*\d)?")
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
    """Without a remark such as "(20.00 each)"."""
    return [
        cell.partition(" (")[0] if cell.endswith(")") and re.search(r"\d.* \(", cell) else cell
        for cell in cells
    ]


def _sizes(amounts: Sequence[Amount | None]) -> set[str]:
    return {amount.unit for amount in amounts if amount and amount.unit.lower() in _BYTES}


def _in_kilobytes(amount: Amount) -> Amount:
    unit = amount.unit.lower()
    return (
        Amount(amount.value * Decimal(1024 if "i" in unit else 1000) ** (_BYTES[unit] - 1), "kB")
        if unit in _BYTES
        else amount
    )


def figures_in(cells: Sequence[str], language: str) -> list[Amount | None]:
    if _are_spans(cells):
        return [_minutes(cell) for cell in cells]
    amounts = amounts_of(_bare(cells), language)
    if len(_sizes(amounts)) > 1:
        return [amount and _in_kilobytes(amount) for amount in amounts]
    # "1 day" and "2 days" have one unit.
    return [
        amount and replace(amount, unit=re.sub(r"(?<=[a-z]{2})s$", "", amount.unit)) for amount in amounts
    ]


def written_like(value: Decimal, cells: Sequence[str], language: str) -> str:
    if _are_spans(cells):
        hours, minutes = divmod(int(value.to_integral_value(ROUND_HALF_UP)), 60)
        return f"{hours}:{minutes:02}"
    cells = _bare(cells)
    comma = decimal_comma_in(cells)
    comma = writes_decimal_comma(language) if comma is None else comma
    amounts = amounts_of(cells, language, comma)
    places = max((-int(amount.value.as_tuple().exponent) for amount in amounts if amount), default=0)
    if value != round(value, places):
        places = max(places, 2)
    sample = max(
        cells,
        key=lambda cell: (bool(re.search(r"[^\d.,()\s-]", cell)), not re.search(r"[-−(]", cell), len(cell)),
    )
    number = _NUMBER.search(sample)
    before, after = (sample[: number.start()], sample[number.end() :]) if number else ("", "")
    before, after = re.sub(r"[-−–+(]", "", before), re.sub(r"[-–)]|^[,.]|^[kKM万亿]\b", "", after)
    if len(_sizes(amounts)) > 1:
        after = " kB"
    groups = re.findall(r"\d([.,'’\s])\d{3}(?!\d)", " | ".join(cells[:200]))
    point = "," if comma else "."
    group = next(
        (mark for mark in groups if mark != point), ("." if comma else ",") if before or after else ""
    )
    digits = f"{abs(value).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP):,f}"
    return f"{'-' * (value < 0)}{before}{digits.translate({ord(','): group, ord('.'): point})}{after}"
