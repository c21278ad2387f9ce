"""Dates as pages show them and as people type them.

"03/04/2026" alone may be in March or in April, so dates are read a column at a time. One that the column does
not settle, or that is as rough as "2 months ago", has `rivals`: the other days that it could be.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import lru_cache

from tabhand.page.locales import ascii_digits, locale_of, without_direction_marks
from tabhand.text.values import shape_of
from tabhand.text.words import fold

# Goals come in these languages, whatever the page's is.
GOAL_LANGUAGES = ("en", "de", "es", "fr", "zh")
YEAR = r"(?P<year>(?:19|2[01])\d\d)"
START, END = r"(?<![0-9a-z#$€£¥.,/-])", r"(?![0-9a-z$€£¥%]|[.,/-]\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|o|\.)?"
UNITS = {
    0: r"sec[a-z]*|min[a-z]*|h(?:ours?|rs?|eures?|oras?)?|stunden?|小时|分钟",
    1: r"days?|d|tag(?:en?)?|dias?|jours?|天",
    7: r"weeks?|wochen?|semanas?|semaines?|周|个?星期",
    30: r"months?|monat(?:en?|s)?|mes(?:es)?|mois|个月",
    365: r"years?|jahr(?:en?|es)?|anos?|ans?|annees?|年",
}
LENGTH = rf"(?P<count>\d{{1,3}}|an?|one|ein[a-z]*|una?|une|一) ?(?P<unit>{'|'.join(UNITS.values())})(?![a-z])"
_AGO = re.compile(rf"(?:vor|hace|il y a) {LENGTH}|{LENGTH.replace('?P<', '?P<_')} ?(?:ago|前)")
_TODAY = {
    re.compile(rf"(?<![a-z])(?:{names})(?![a-z])"): days
    for days, names in {
        0: "today|just now|heute|hoy|aujourd.hui|今天",
        1: "yesterday|gestern|ayer|hier|昨天",
        -1: "tomorrow|明天",
    }.items()
}
_NUMERIC = re.compile(rf"{START}(\d\d?)([/.-]) ?(\d\d?)\2 ?((?:19|2[01])?\d\d)(?!\d|\.\d)")
_CLOCK = re.compile(r"(?<![\d:+])(\d\d?)(?::(\d\d)(?::(\d\d))?|(?= ?[ap]\.?m\b))(?: ?([ap])\.?m\b)?")
_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400}
_SECONDS |= {"week": 7 * 86400, "month": 30 * 86400, "year": 365 * 86400}
# Fewer dates than this are often in order by chance.
_ORDERED_RUN = 4
# dateparser takes milliseconds a cell, so it gets only a column's few odd ones.
_ODD_CELLS = 50


@dataclass(frozen=True)
class Moment:
    at: datetime
    """In the user's time zone; midnight where the cell gives no time."""
    rivals: tuple[date, ...] = ()
    """The day with day and month exchanged, or the ends of the stretch that a rough date stands for."""

    @property
    def day(self) -> date:
        return self.at.date()


@dataclass(frozen=True)
class Months:
    numbers: dict[str, int]
    pattern: str
    """Any of the names, as the group `name`."""
    dates: tuple[re.Pattern[str], ...]
    """The forms of a date that can be read only one way."""

    def number_in(self, match: re.Match[str]) -> int:
        parts = match.groupdict()
        return self.numbers[parts["name"]] if parts.get("name") else int(parts["month"])


@lru_cache(8)
def months_of(language: str = "") -> Months:
    numbers = {"mrz": 3, "fev": 2}
    for locale in map(locale_of, (*GOAL_LANGUAGES, language)):
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                names = ((fold(name).rstrip("."), at) for at, name in locale.months[context][width].items())
                numbers |= {name: at for name, at in names if not re.search(r"^\d|月", name)}
    # Korean and Chinese pages shorten 2026-03-05 to 26. 3. 5.
    is_year_first = locale_of(language).date_formats["short"].pattern.startswith("y")
    first_year = r"(?P<year>(?:19|2[01])?\d\d)" if is_year_first else YEAR
    names_in_order = "|".join(map(re.escape, sorted(numbers, key=len, reverse=True)))
    month = rf"(?<![^\W\d])(?P<name>{names_in_order})(?![^\W\d])\.?"
    forms = (
        rf"{START}{first_year}[-/.] ?(?P<month>\d\d?)[-/.] ?(?P<day>\d\d?)(?!\d)",
        rf"(?:{YEAR} ?(?:年|{fold('년')}) ?)?(?P<month>\d\d?) ?(?:月|{fold('월')})"
        rf" ?(?P<day>\d\d?) ?(?:[日号]|{fold('일')})",
        rf"{START}(?P<day>\d\d?)-{month}-(?P<year>\d\d)(?!\d)",
        rf"{START}{YEAR}\.? {month} {_DAY}(?![\d:])",
        rf"{START}{_DAY}[ /-](?:of |de )?{month}(?:,?[ /-](?:de )?{YEAR})?(?![\d:])",
        rf"{month} (?:the )?{_DAY}(?![\d:])(?:,? (?:[\d:]{{8}} )?{YEAR})?",
    )
    return Months(numbers, month, tuple(map(re.compile, forms)))


@lru_cache(8)
def _relative_forms(language: str) -> dict[str, int]:
    """The likes of "# days ago" in the page's language, each with the seconds that one step goes back."""
    from babel.dates import format_timedelta

    forms = {}
    for locale in {locale_of("en"), locale_of(language)}:
        for unit, seconds in _SECONDS.items():
            # These counts reach every plural form that CLDR has for whole numbers.
            for count in (1, 2, 3, 5, 11, 21, -1, -2, -3, -5, -11, -21):
                for width in ("narrow", "short", "long"):
                    text = format_timedelta(-count * seconds, unit, 1000, True, width, locale)  # type: ignore[arg-type]
                    # Some narrow forms are just "-3 d", which is an amount.
                    if not re.match(r"\W", text):
                        forms[re.sub(r"\d+", "#", _plain(text))] = seconds if count > 0 else -seconds
    return forms


def _plain(text: str) -> str:
    return fold(ascii_digits(without_direction_marks(text)))


def days_in(count: str, unit: str) -> int:
    """For the groups of `LENGTH`."""
    days = next(days for days, names in UNITS.items() if re.fullmatch(names, unit))
    return days * (int(count) if count.isdecimal() else 1)


def day_in(text: str, today: date, day_first: bool, language: str = "") -> tuple[date, re.Match[str]] | None:
    """A day that the folded text names, and where."""
    months = months_of(language)
    try:
        for pattern in months.dates:
            if match := pattern.search(text):
                year = int(match["year"] or today.year)
                return date(year + 2000 * (year < 100), months.number_in(match), int(match["day"])), match
        if match := _NUMERIC.search(text):
            one, other, year = int(match[1]), int(match[3]), int(match[4])
            is_day_first = one > 12 or (other <= 12 and (day_first or match[2] == "."))
            day, month = (one, other) if is_day_first else (other, one)
            # POSIX puts the two-digit years from 69 on in the last century.
            return date(year if year > 99 else year + (1900 if year > 68 else 2000), month, day), match
    except ValueError:
        return None
    if match := _AGO.search(text):
        days = days_in(match["count"] or match["_count"], match["unit"] or match["_unit"])
        return (today - timedelta(days), match) if days < today.toordinal() else None
    for pattern, days in _TODAY.items():
        if match := pattern.search(text):
            return today - timedelta(days), match
    return None


def writes_day_first(language: str) -> bool:
    if language.lower() in ("", "en", "en-us"):
        return False
    pattern = locale_of(language).date_formats["short"].pattern
    return bool(pattern.find("d") < pattern.find("M"))


def day_first_in(texts: Iterable[str]) -> bool | None:
    """Whether the day comes first in these cells' dates, if any of them shows it."""
    numeric = [match for text in set(texts) if (match := _NUMERIC.search(_plain(text))) and match[2] != "."]
    shown = {int(m[1]) > 12 for m in numeric if (int(m[1]) > 12) != (int(m[3]) > 12)}
    return shown.pop() if len(shown) == 1 else None


def _order_by_sorting(texts: Sequence[str]) -> bool | None:
    """A column that is in order under only one reading has that reading."""
    numeric = [m for text in texts if (m := _NUMERIC.search(text))]
    readings = {
        day_first: [
            (int(m[4]), int(m[3 if day_first else 1]), int(m[1 if day_first else 3])) for m in numeric
        ]
        for day_first in (False, True)
    }
    fitting = [
        day_first
        for day_first, days in readings.items()
        if len(set(days)) >= _ORDERED_RUN and sorted(days) in (days, days[::-1])
    ]
    return fitting[0] if len(fitting) == 1 else None


def _at(day: date, text: str) -> datetime:
    if clock := _CLOCK.search(text):
        hour = int(clock[1]) % 12 + 12 * (clock[4] == "p") if clock[4] else int(clock[1])
        minute, second = int(clock[2] or 0), int(clock[3] or 0)
        if hour < 24 and minute < 60 and second < 60:
            return datetime.combine(day, time(hour, minute, second))
    return datetime.combine(day, time())


def _rough(now: datetime, count: int, step: int) -> Moment:
    """Sites round "2 months ago" down or to the nearest, so it means from 1.5 to 3 months."""
    at = now - timedelta(seconds=count * step)
    if abs(step) <= _SECONDS["day"]:
        return Moment(at)
    ends = (now - timedelta(seconds=(count + share) * step) for share in (-0.5, 1))
    return Moment(at, tuple(end.date() + timedelta(at) for at, end in enumerate(ends)))


def _moment(text: str, now: datetime, day_first: bool, is_sure: bool, language: str) -> Moment | None:
    if re.fullmatch(r"\d{4}-\d\d-\d\d[t ][\d:.]+ ?(?:z|[+-]\d\d:?\d\d)", text):
        try:
            return Moment(datetime.fromisoformat(text.upper()).astimezone().replace(tzinfo=None))
        except (ValueError, OverflowError):
            return None
    # English sites say "about a month ago" and "last month" where CLDR has "1 month ago".
    counted = re.sub(r"^(?:about|over|almost) ", "", text)
    counted = re.sub(r"^an? (\w+) ago$|^last (\w+)$", r"1 \1\2 ago", counted)
    if (count := re.fullmatch(r"(\D*)(\d{1,3})(\D+)", counted)) and (
        step := _relative_forms(language).get(f"{count[1]}#{count[3]}")
    ):
        return _rough(now, int(count[2]), step)
    if not (found := day_in(text, now.date(), day_first, language)):
        return None
    day, match = found
    if match.re is _NUMERIC and match[2] != "." and not is_sure and day.day <= 12 and day.day != day.month:
        return Moment(_at(day, text), (date(day.year, day.day, day.month),))
    # In January, a list's "28 Dec" is last year's.
    if "year" in match.re.groupindex and not match["year"] and (day - now.date()).days > 183:
        day = day.replace(year=day.year - 1)
    return Moment(_at(day, text))


def _by_dateparser(text: str, now: datetime, languages: Sequence[str], prefer: str) -> datetime | None:
    import dateparser  # slow to import, and seldom needed
    from dateparser.data import language_order

    known = [language for language in dict.fromkeys(languages) if language in language_order]
    settings = {"RELATIVE_BASE": now, "PREFER_DATES_FROM": prefer, "RETURN_AS_TIMEZONE_AWARE": False}
    return dateparser.parse(text, languages=known, settings=settings)


def moments_of(
    texts: Sequence[str], now: datetime, language: str = "", day_first: bool | None = None
) -> list[Moment | None]:
    """One column's dates, with None for a cell that has none.

    `day_first` is what else is known of the source, such as from its other columns. It counts for less than
    the column's own cells, and for more than `language`.
    """
    plain = {text: _plain(text) for text in set(texts)}
    shown = day_first_in(plain.values())
    for evidence in (shown, day_first, _order_by_sorting([plain[text] for text in texts])):
        if evidence is not None:
            day_first, is_sure = evidence, True
            break
    else:
        # Plain "en" is the tag of American and British pages alike.
        day_first, is_sure = writes_day_first(language), language.lower() not in ("", "en")
    moments = {text: _moment(plain[text], now, day_first, is_sure, language) for text in plain}
    # An inbox shows "14:05" or "Monday" among its dates.
    odd = [text for text in plain if not moments[text] and re.search(r"[^\W\d]{3}|\d:\d\d", plain[text])]
    if 0 < len(odd) <= min(_ODD_CELLS, 4 * sum(map(bool, moments.values()))):
        for text in odd:
            if _CLOCK.fullmatch(plain[text]):
                moments[text] = Moment(_at(now.date(), plain[text]))
            elif len(text) < 30 and not re.search(r"\d{4}", text):
                at = _by_dateparser(text, now, (locale_of(language).language, "en"), "past")
                moments[text] = Moment(at) if at and now - at < timedelta(8) else None
    return [moments[text] for text in texts]


def as_date(value: str, today: date, day_first: bool = False) -> str | None:
    """What a person typed ("next friday", "9 March"), in ISO form. Without a year, it is the next one."""
    if shape_of(value) != "date":
        return None
    text = fold(value)
    if re.fullmatch(r"[\d/.-]+", text):
        found = day_in(text, today, day_first)
        return str(found[0]) if found else None
    for locale in map(locale_of, GOAL_LANGUAGES):
        for width in ("wide", "abbreviated")[: 1 + (locale.language == "zh")]:
            for weekday, name in locale.days["format"][width].items():
                if fold(name) in text and text.startswith("last"):
                    return str(today - timedelta((today.weekday() - weekday - 1) % 7 + 1))
                if fold(name) in text:
                    return str(today + timedelta((weekday - today.weekday() - 1) % 7 + 1))
    at = _by_dateparser(value, datetime.combine(today, time()), GOAL_LANGUAGES, "future")
    return str(at.date()) if at else None
