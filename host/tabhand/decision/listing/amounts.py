"""Amounts as pages write them, in any locale, read exactly."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from unicodedata import normalize

_NUMBER = r"\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|[.,]\d+"
_SIGN = r"[-−–+]"
_CODES = "USD EUR GBP CHF JPY CNY RMB INR CAD AUD NZD SEK NOK DKK PLN CZK HUF BRL MXN ZAR SGD HKD KRW AED"
_CURRENCY = rf"[A-Z]{{0,3}}[$€£¥₹₽₩₺₪฿₫₴]|{_CODES.replace(' ', '|')}|(?:kr|Fr|Rs|Rp)\.?"
_AMOUNT = re.compile(
    rf"""(?P<open>\()? (?P<sign>{_SIGN})?\ ? (?P<before>{_CURRENCY})?\ ? (?P<inner>{_SIGN}|\()?
    (?P<number>{_NUMBER}) (?:[.,][-–])? (?P<trailing>-)? \)? \ ?
    (?P<after>[$€£¥₹₽₩₺₪฿₫₴%°]?[^\W\d_]{{0,10}}\.?(?:\ ?/\ ?[^\W\d_]{{1,10}})?) \)?""",
    re.VERBOSE,
)
_SAME_UNIT = {"EUR": "€", "USD": "$", "US$": "$", "GBP": "£", "元": "¥", "円": "¥", "RMB": "¥", "CNY": "¥"}
_FACTORS = {"k": 10**3, "K": 10**3, "万": 10**4, "M": 10**6, "Mio": 10**6, "亿": 10**8}
_COMMA_LANGUAGES = "de es fr it pt nl pl cs sv da nb no fi ru tr uk ro hu el id vi"


@dataclass(frozen=True)
class Amount:
    value: Decimal
    unit: str = ""
    """A currency's sign or code, or whatever short word follows the number."""


def writes_decimal_comma(language: str) -> bool:
    tag = language.lower()
    return tag[:2] in _COMMA_LANGUAGES.split() and tag not in ("de-ch", "es-mx", "es-us")


def _match(text: str) -> re.Match[str] | None:
    return _AMOUNT.fullmatch(normalize("NFKC", text).strip()) if len(text) < 40 else None


def _shows_decimal_comma(number: str) -> bool | None:
    """None where the number could be read either way, as 1,234 can."""
    marks = re.findall(r"[.,]", number)
    if not marks:
        return None
    if len(marks) > 1:
        return bool(marks[-1] == ",") == (len(set(marks)) > 1)
    return None if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", number) else marks == [","]


def amount_of(text: str, decimal_comma: bool | None = None) -> Amount | None:
    """None unless the whole text is one amount. `decimal_comma` settles only what could be either."""
    if not (match := _match(text)):
        return None
    comma = _shows_decimal_comma(match["number"])
    point, group = ",." if (decimal_comma if comma is None else comma) else ".,"
    whole, _, fraction = match["number"].partition(point)
    # Groups have three digits, or two in India. Anything else is a date, a version or an address.
    if not re.fullmatch(r"\d*", fraction) or (
        group in whole and not re.fullmatch(r"\d{1,3}([.,]\d{2,3})*[.,]\d{3}", whole)
    ):
        return None
    value = Decimal(re.sub(r"\D", "", whole).zfill(1) + "." + fraction)
    after = match["after"].rstrip(".")
    if after in _FACTORS and (match["before"] or after != "M"):
        value, after = value * _FACTORS[after], ""
    signs = (match["open"], match["sign"], match["inner"], match["trailing"])
    unit = match["before"] or after
    return Amount(
        -value if any(sign not in (None, "+") for sign in signs) else value, _SAME_UNIT.get(unit, unit)
    )


def decimal_comma_in(texts: Iterable[str]) -> bool | None:
    """How a column writes its decimals, if any of its numbers shows it."""
    shown = (_shows_decimal_comma(match["number"]) for text in set(texts) if (match := _match(text)))
    votes = [vote for vote in shown if vote is not None]
    return sum(votes) * 2 > len(votes) if votes else None


def amounts_of(texts: Sequence[str], decimal_comma: bool | None = None) -> list[Amount | None]:
    """A column's clear numbers settle its doubtful ones, and `decimal_comma` does if it has none."""
    shown = decimal_comma_in(texts)
    read = {text: amount_of(text, decimal_comma if shown is None else shown) for text in set(texts)}
    return [read[text] for text in texts]
