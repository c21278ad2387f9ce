"""Dates as lists show them, and stretches of time as people name them. Texts come folded."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

_MONTHS = (
    "january jan januar enero ene janvier janv",
    "february feb februar febrero fevrier fevr fev",
    "march mar marz mrz marzo mars",
    "april apr abril abr avril avr",
    "may mai mayo",
    "june jun juni junio juin",
    "july jul juli julio juillet juil",
    "august aug agosto ago aout",
    "september sep sept septiembre septembre",
    "october oct oktober okt octubre octobre",
    "november nov noviembre novembre",
    "december dec dezember dez diciembre dic decembre",
)
_MONTH_OF = {name: number for number, names in enumerate(_MONTHS, 1) for name in names.split()}
# "3 days ago" has no month in it.
_MONTH = rf"(?<![a-z])(?P<name>{'|'.join(sorted(_MONTH_OF, key=len, reverse=True))})(?![a-z])\.?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?"
_START, _END = r"(?<![0-9a-z#$€£¥.,/-])", r"(?![0-9a-z$€£¥%]|[.,/-]\d)"
_UNITS = {
    0: r"(?:sec|min|h)[a-z]*|stunden?|小时|分钟",
    1: r"days?|d|tag(?:en?)?|dias?|jours?|天",
    7: r"weeks?|wochen?|semanas?|semaines?|周|个?星期",
    30: r"months?|monat(?:en?|s)?|mes(?:es)?|mois|个月",
    365: r"years?|jahr(?:en?|es)?|anos?|ans?|annees?|年",
}
_COUNTS = "an?|one|ein[a-z]*|una?|une|一"
_LENGTH = rf"(?P<count>\d{{1,3}}|{_COUNTS}) ?(?P<unit>{'|'.join(_UNITS.values())})(?![a-z])"
_TODAY = {0: "today|heute|hoy|aujourd.hui|今天", 1: "yesterday|gestern|ayer|hier|昨天"}

_DAYS = [
    re.compile(pattern)
    for pattern in (
        rf"{_START}{_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)",
        rf"(?:{_YEAR} ?年 ?)?(?P<month>\d\d?) ?月 ?(?P<day>\d\d?) ?[日号]",
        rf"{_START}{_DAY}[ -](?:of |de )?{_MONTH}(?:,?[ -](?:de )?{_YEAR})?(?![\d:])",
        rf"{_MONTH} {_DAY}(?![\d:])(?:,? {_YEAR})?",
    )
]
_NUMERIC = re.compile(rf"{_START}(\d\d?)([/.-])(\d\d?)\2((?:19|20)?\d\d)(?!\d)")
_AGO = re.compile(rf"(?:vor|hace|il y a) {_LENGTH}|{_LENGTH.replace('?P<', '?P<_')} ?(?:ago|前)")
_MONTHS_NAMED = [
    re.compile(rf"{_MONTH}(?:,? (?:of |de )?{_YEAR})?"),
    re.compile(rf"(?:{_YEAR} ?年 ?)?(?P<month>\d\d?) ?月份?"),
    re.compile(rf"{_START}{_YEAR}-(?P<month>0\d|1[012]){_END}"),
]
_OLDER = re.compile(
    rf"(?:older than|alter als|(?:over|more than|plus de|mas de|de hace mas de)) {_LENGTH}"
    r"(?: old| ago| sind| ist)?"
)
_RECENT = re.compile(rf"(?:(?:last|past|letzten|ultim[oa]s|newer than) |最近 ?|过去 ?){_LENGTH}")
_THIS, _LAST = "this|dies[a-z]+|est[ea]|ce|cette", "last|letzte[a-z]?|vergangene[a-z]?"
_CALENDAR = {7: ("本周|这周", "上周"), 30: ("本月|这个月", "上个?月"), 365: ("今年", "去年")}


@dataclass(frozen=True)
class Period:
    first: date = date.min
    last: date = date.max
    month: int | None = None
    """For a month that is named without its year."""

    def holds(self, day: date) -> bool:
        return day.month == self.month if self.month else self.first <= day <= self.last


Found = tuple[Period, re.Match[str]]


def _days_in(count: str, unit: str) -> int:
    days = next(days for days, names in _UNITS.items() if re.fullmatch(names, unit))
    return days * (int(count) if count.isdecimal() else 1)


def _month_in(match: re.Match[str]) -> int:
    parts = match.groupdict()
    return _MONTH_OF[parts["name"]] if parts.get("name") else int(parts["month"])


def _day(text: str, today: date, day_first: bool) -> tuple[date, re.Match[str]] | None:
    try:
        for pattern in _DAYS:
            if match := pattern.search(text):
                return date(int(match["year"] or today.year), _month_in(match), int(match["day"])), match
        if match := _NUMERIC.search(text):
            one, other, year = int(match[1]), int(match[3]), int(match[4])
            is_day_first = one > 12 or (other <= 12 and (day_first or match[2] == "."))
            day, month = (one, other) if is_day_first else (other, one)
            return date(year if year > 99 else 2000 + year, month, day), match
    except ValueError:
        return None
    if match := _AGO.search(text):
        days = _days_in(match["count"] or match["_count"], match["unit"] or match["_unit"])
        return today - timedelta(days), match
    for days, names in _TODAY.items():
        if match := re.search(rf"(?<![a-z])(?:{names})(?![a-z])", text):
            return today - timedelta(days), match
    return None


def dates_in(texts: Sequence[str], today: date, language: str = "") -> list[date | None]:
    """One column's dates. Any one of them may show whether the day or the month comes first."""
    numeric = [match for text in texts if (match := _NUMERIC.search(text))]
    day_first = any(int(m[1]) > 12 for m in numeric) or (
        language.lower() not in ("", "en", "en-us") and not any(int(m[3]) > 12 for m in numeric)
    )
    days = {text: found[0] for text in set(texts) if (found := _day(text, today, day_first))}
    return [days.get(text) for text in texts]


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
        or re.search(rf"超过 ?{_LENGTH}", text)
        or re.search(f"{_LENGTH}以?前", text)
    ):
        return Period(last=today - timedelta(_days_in(match["count"], match["unit"]) + 1)), match
    if match := _RECENT.search(text):
        return Period(today - timedelta(_days_in(match["count"], match["unit"])), today), match
    for days, (this, last) in _CALENDAR.items():
        unit, now = _UNITS[days], _around(today, days)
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
    if found := _day(text, today, day_first):
        return Period(found[0], found[0]), found[1]
    if match := re.search(rf"\bq([1-4])(?: (?:of )?{_YEAR})?", text):
        year, last = int(match["year"] or today.year), 3 * int(match[1])
        return Period(date(year, last - 2, 1), _whole_month(year, last).last), match
    for pattern in _MONTHS_NAMED:
        match = pattern.search(text)
        # Alone, "jan" and "mar" are as likely to be people.
        if match and (match["year"] or len(match[0]) > 3 or not match[0].isascii() or match[0][:2] == "ma"):
            if not 1 <= (month := _month_in(match)) <= 12:
                continue
            whole = _whole_month(int(match["year"] or today.year - (month > today.month)), month)
            return (whole if match["year"] else Period(whole.first, whole.last, month)), match
    if match := re.search(rf"{_START}{_YEAR}{_END}(?: ?年)?", text):
        return _whole_year(int(match["year"])), match
    return None
