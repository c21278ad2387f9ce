"""Stretches of time as people name them. Texts come folded."""

import re
from datetime import date, timedelta
from functools import cache

from tabhand.intent.records import Period
from tabhand.page.dates import END, LENGTH, START, UNITS, YEAR, day_in, days_in, months_of

_OLDER = re.compile(
    rf"(?:older than|alter als|(?:over|more than|plus de|mas de|de hace mas de)) {LENGTH}"
    r"(?: old| ago| sind| ist)?"
)
_RECENT = re.compile(rf"(?:(?:last|past|letzten|ultim[oa]s|newer than) |最近 ?|过去 ?){LENGTH}")
_THIS, _LAST = "this|dies[a-z]+|est[ea]|ce|cette", "last|letzte[a-z]?|vergangene[a-z]?"
_CALENDAR = {7: ("本周|这周", "上周"), 30: ("本月|这个月", "上个?月"), 365: ("今年", "去年")}


Found = tuple[Period, re.Match[str]]


@cache
def _named_months() -> list[re.Pattern[str]]:
    return [
        re.compile(rf"{months_of().pattern}(?:,? (?:of |de )?{YEAR})?"),
        re.compile(rf"(?:{YEAR} ?年 ?)?(?P<month>\d\d?) ?月份?"),
        re.compile(rf"{START}{YEAR}-(?P<month>0\d|1[012]){END}"),
    ]


def _whole_month(year: int, month: int) -> Period:
    return Period(date(year, month, 1), date(year + month // 12, month % 12 + 1, 1) - timedelta(1))


def _around(day: date, days: int) -> Period:
    if days == 7:
        return Period(day - timedelta(day.weekday()), day + timedelta(6 - day.weekday()))
    return _whole_month(day.year, day.month) if days == 30 else _whole_year(day.year)


def _whole_year(year: int) -> Period:
    return Period(date(year, 1, 1), date(year, 12, 31))


def _relative(text: str, today: date) -> Found | None:
    if (
        match := _OLDER.search(text)
        or re.search(rf"超过 ?{LENGTH}", text)
        or re.search(f"{LENGTH}以?前", text)
    ):
        return Period(last=today - timedelta(days_in(match["count"], match["unit"]) + 1)), match
    if match := _RECENT.search(text):
        return Period(today - timedelta(days_in(match["count"], match["unit"])), today), match
    for days, (this, last) in _CALENDAR.items():
        unit, now = UNITS[days], _around(today, days)
        if match := re.search(rf"\b(?:{_THIS}) (?:{unit})\b|{this}", text):
            return now, match
        if match := re.search(
            rf"\b(?:{_LAST}) (?:{unit})\b|\b(?:{unit}) (?:pasad|dernier)[a-z]*|{last}", text
        ):
            return _around(now.first - timedelta(1), days), match
    return None


def period_in(text: str, today: date, day_first: bool = False) -> Found | None:
    """A stretch of time that the text names, and where."""
    if relative := _relative(text, today):
        return relative
    if found := day_in(text, today, day_first):
        return Period(found[0], found[0]), found[1]
    if match := re.search(rf"\bq([1-4])(?: (?:of )?{YEAR})?", text):
        year, last = int(match["year"] or today.year), 3 * int(match[1])
        return Period(date(year, last - 2, 1), _whole_month(year, last).last), match
    for pattern in _named_months():
        match = pattern.search(text)
        # Alone, "jan" and "mar" are as likely to be people.
        if match and (match["year"] or len(match[0]) > 3 or not match[0].isascii() or match[0][:2] == "ma"):
            if not 1 <= (month := months_of().number_in(match)) <= 12:
                continue
            whole = _whole_month(int(match["year"] or today.year - (month > today.month)), month)
            return (whole if match["year"] else Period(whole.first, whole.last, month)), match
    if match := re.search(rf"{START}{YEAR}{END}(?: ?年)?", text):
        return _whole_year(int(match["year"])), match
    return None
