"""What a field holds, moved by an amount: "10%", "30", "double", "a week"."""

import calendar
import re
from datetime import date, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal

from tabhand.page.amounts import Amount, amount_of
from tabhand.page.dates import LENGTH, days_in, moments_of
from tabhand.page.figures import written_like
from tabhand.text.lexicon import count_of
from tabhand.text.words import fold

_FACTORS = {
    "2": r"double|twice|verdoppel|dobl|duplic|翻倍|加倍",
    "3": r"triple|verdreifach",
    "0.5": r"halve|halbier|减半",
}
_SHARES = {"50": r"half|halfte|mitad|moitie|一半", "25": r"quarter|viertel"}
_PERCENT = re.compile(r"%|percent|per cent|pct|prozent|por ?ciento|pour ?cent")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*k?(?![a-z])|\d+")


def _spelled(amount: str) -> str:
    text = re.sub(r"\ba fortnight|\bfortnight", "2 weeks", fold(amount))
    said = (str(count_of(word) or word) for word in text.split() if word not in ("more", "another", "extra"))
    return " ".join(said).lstrip("+-− ")


def shifted_day(held: str, amount: str, sign: int, language: str) -> date | None:
    """None unless the field holds one certain day, and the amount is in days or longer units."""
    length = re.search(LENGTH, _spelled(amount))
    moment = (
        moments_of([held], datetime.now(), language)[0]
        if length and re.search(r"\d{4}|\d[/.]\d+[/.]\d", held)
        else None
    )
    if (
        not length
        or not moment
        or moment.rivals
        or not (unit := days_in("1", length["unit"]))
        or re.search(r"\d:\d", held)
    ):
        return None
    count, day = sign * days_in(length["count"], length["unit"]) // unit, moment.day
    if unit < 30:
        return day + timedelta(count * unit)
    year, month = divmod(day.year * 12 + day.month - 1 + count * (unit // 30), 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def shifted_number(
    held: str, amount: str, sign: int, language: str, is_plain: bool, is_percent: bool
) -> str | None:
    """A number field `is_plain`: it has only digits and a point. In a field of percent, percent add up."""
    text = _spelled(amount)
    if (
        old := amount_of(held, "" if is_plain else language, False if is_plain else None)
    ) is None or old.rival:
        return None
    if factor := next((Decimal(f) for f, said in _FACTORS.items() if re.search(said, text)), None):
        new = old.value * factor
    else:
        share = next((share for share, said in _SHARES.items() if re.search(said, text)), None)
        number = _NUMBER.search(share or text)
        if not number or not (step := amount_of(number[0], language)):
            return None
        is_share = share or (_PERCENT.search(text) and not (is_percent or old.unit == "%"))
        new = old.value + sign * (old.value * step.value / 100 if is_share else step.value)
    places = -int(old.value.as_tuple().exponent)
    if new != round(new, places):
        places = max(places, 2)
    new = new.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
    return f"{new:f}" if is_plain else written_like(Amount(new, old.unit, old.is_money), [held], language)
