"""Values as people write them: their shape, and times in a field's terms."""

import re
from typing import Literal

from tabhand.text.lexicon import count_of
from tabhand.text.words import fold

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
_AMOUNT = re.compile(
    r"[$€£¥]? ?-?\d[\d,]*(\.\d+|[\d.]*,\d\d?)? ?([$€£¥%元]|eur|euros?|usd|gbp|dollars?|bucks|quid|pounds?)?"
)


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
    return "number" if _AMOUNT.fullmatch(text) or count_of(text) else "text"


def as_time(value: str) -> str | None:
    text = fold(value)
    if not (match := _TIME.fullmatch(text)):
        return {"noon": "12:00", "midday": "12:00", "midnight": "00:00"}.get(text)
    hour, minute = int(match[1] or match[4]), int(match[2] or match[5] or 0)
    if match[3]:
        hour = hour % 12 + 12 * (match[3] == "p")
    return f"{hour:02}:{minute:02}" if hour < 24 and minute < 60 else None
