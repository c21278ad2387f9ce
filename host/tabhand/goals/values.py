"""Values as people write them: their shape, and dates, times and amounts in a field's terms."""

import re
from datetime import date, datetime, timedelta
from typing import Literal

from tabhand.goals.lexicon import count_of
from tabhand.goals.words import fold

Shape = Literal["email", "url", "date", "time", "number", "phone", "text"]

_MONTHS = "jan|feb|f[eé]v|m[aä]r|apr|avr|abr|ma[iy]|jun|jui|jul|aug|ao[uû]|ago|sep|o[ck]t|nov|d[eéi][cz]|ene"
_WEEKDAYS = (
    "monday montag lunes lundi 周一 星期一",
    "tuesday dienstag martes mardi 周二 星期二",
    "wednesday mittwoch miercoles mercredi 周三 星期三",
    "thursday donnerstag jueves jeudi 周四 星期四",
    "friday freitag viernes vendredi 周五 星期五",
    "saturday samstag sabado samedi 周六 星期六",
    "sunday sonntag domingo dimanche 周日 星期日",
)
_DATE = re.compile(
    rf"""\d{{4}}-\d\d?-\d\d? | \d\d?([/.-])\d\d?\1\d{{2,4}} | (\d{{4}}年)?\d\d?月\d\d?[日号]
    | (the\ )?\d\d?(st|nd|rd|th|er|\.)?\ (of\ |de\ )?({_MONTHS})[a-z]*\.?,?(\ (de\ )?\d{{4}})?
    | ({_MONTHS})[a-z]*\.?\ (the\ )?\d\d?(st|nd|rd|th)?(,?\ \d{{4}})?
    | today|tomorrow|yesterday|heute|morgen|gestern|hoy|manana|ayer|aujourd.hui|demain|hier|[今明昨后]天
    | in\ \w+\ (day|week|month)s? | next\ (week|month|year)
    | (\w+\ |下)?({"|".join(" ".join(_WEEKDAYS).split())})(\ prochain)?""",
    re.VERBOSE,
)
_TIME = re.compile(r"(\d\d?)(?:[:.h](\d\d))? ?([ap])\.?m\.?|(\d\d?)[:h](\d\d)(?: uhr)?")
_AMOUNT = re.compile(r"[$€£¥]? ?(-?\d[\d.,]*) ?([$€£¥%元]|eur|euros?|usd|gbp|dollars?|bucks|quid|pounds?)?")


def shape_of(value: str) -> Shape:
    text = fold(value)
    if re.fullmatch(r"\S+@\S+\.\w+", text):
        return "email"
    if re.fullmatch(r"(https?://|www\.)\S+", text):
        return "url"
    if _DATE.fullmatch(text):
        return "date"
    if _TIME.fullmatch(text) or text in ("noon", "midday", "midnight"):
        return "time"
    if re.fullmatch(r"[+(0][\d ()/-]{7,}|\d{3}[ -]\d{3}[ -]\d{4}", text):
        return "phone"
    return "number" if as_number(value) is not None else "text"


def as_number(value: str) -> str | None:
    """Digits and a decimal point. Of a comma and a point, the later one is the decimal mark."""
    text = fold(value)
    if not (match := _AMOUNT.fullmatch(text)):
        return str(count) if (count := count_of(text)) else None
    digits = match[1]
    if re.search(r",\d\d?$", digits):
        digits = digits.replace(".", "").replace(",", ".")
    digits = digits.replace(",", "")
    return digits if re.fullmatch(r"-?\d+(\.\d+)?", digits) else None


def as_time(value: str) -> str | None:
    text = fold(value)
    if not (match := _TIME.fullmatch(text)):
        return {"noon": "12:00", "midday": "12:00", "midnight": "00:00"}.get(text)
    hour, minute = int(match[1] or match[4]), int(match[2] or match[5] or 0)
    if match[3]:
        hour = hour % 12 + 12 * (match[3] == "p")
    return f"{hour:02}:{minute:02}" if hour < 24 and minute < 60 else None


def as_date(value: str, today: date, day_first: bool = False) -> str | None:
    """ISO. `day_first` settles 01/02/2027; the card shows the result before it is typed."""
    text = fold(value)
    if not _DATE.fullmatch(text):
        return None
    for weekday, names in enumerate(_WEEKDAYS):
        if any(name in text for name in names.split()):
            if text.startswith("last"):
                return str(today - timedelta((today.weekday() - weekday - 1) % 7 + 1))
            return str(today + timedelta((weekday - today.weekday() - 1) % 7 + 1))
    if numeric := re.fullmatch(r"(\d+)([/.-])(\d+)\2(\d+)", text):
        return _numeric_date(
            int(numeric[1]), int(numeric[3]), int(numeric[4]), day_first or numeric[2] == "."
        )
    import dateparser  # slow to import, and few goals need it

    settings = {"RELATIVE_BASE": datetime.combine(today, datetime.min.time()), "PREFER_DATES_FROM": "future"}
    parsed = dateparser.parse(value, languages=["en", "de", "es", "fr", "zh"], settings=settings)
    return str(parsed.date()) if parsed else None


def _numeric_date(first: int, second: int, third: int, day_first: bool) -> str | None:
    if first > 31:
        year, month, day = first, second, third
    else:
        year = third + 2000 if third < 100 else third
        day, month = (first, second) if first > 12 or (day_first and second <= 12) else (second, first)
    try:
        return str(date(year, month, day))
    except ValueError:
        return None
