"""What kind of thing a value is, by how it is written."""

import re
from datetime import date
from functools import lru_cache

from tabhand.answers import grammar
from tabhand.page.periods import period_in
from tabhand.text.words import fold

_SIGN = r"[$€£¥₹₽₩]"
MONEY = re.compile(
    rf"{_SIGN} ?\d(?:[\d.,']*\d)?|\d(?:[\d.,' ]*\d)? ?(?:{_SIGN}|[元円]|(?:EUR|USD|GBP|CHF|euros?"
    r"|dollars?)\b)|(?:EUR|USD|GBP|CHF) ?\d[\d.,']*"
)
EMAIL = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
PHONE = re.compile(
    r"(?<![\w-])(?:\+\d|\(?0\d|\(\d{3}\)|\d{3}[ -](?=\d{3}[ -]\d{4}))[\d ()/-]{6,16}\d(?![\w-])"
)
_FREE = re.compile(r"\b(?:free|no charge|kostenlos|gratis|gratuite?|offerte?)\b|免费|包邮")
_CLOCK = re.compile(
    r"\b\d\d?(?::\d\d| ?[ap]\.?m\b|h\d\d| uhr)|\d点|\b(?:noon|midnight|tomorrow|(?:mon|tues|wednes"
    r"|thurs|fri|satur|sun)days?|(?:mon|tue|wed|thu|fri))\b"
)
_SPAN = re.compile(
    r"(?:\d|\b(?:an?|one|two|three|four|five|six|seven|ten|twelve|fourteen|thirty|ein\w*|zwei|drei"
    r"|una?|dos|deux|trois)\b|[一二两三七十])"
    r"[ -]?(?:\w+ )?(?:sec|min|h\b|hr|hour|day|night|week|month|year|stund|tag|werktag|woch|monat"
    r"|jahr|hora|dia|semana|mes|ano|heure|jour|semaine|mois|ans?\b|个?(?:小时|分钟|工作日"
    r"|[天日周月年])|か月|週間)"
)
_NUMERAL = re.compile(
    r"\d|\b(?:no|none|one|two|three|four|five|six|seven|eight|nine|ten|twelve|unlimited|zwei|drei"
    r"|dos|tres|deux|trois)\b|[一二两三四五六七八九十]"
)
_NAME = re.compile(r"(?<![.!?] )(?<!^)\b[A-Z][^\W\d]+|@\w+")

# The meanings of the labels that a question word stands for, when no label is named.
IMPLIED = {
    "amount": ("price", "total", "amount"),
    "number": ("quantity", "stock", "count"),
    "date": ("date", "time", "due"),
    "duration": ("duration", "time"),
    "person": ("person", "name", "owner", "author", "assignee"),
    "place": ("location", "address", "city", "room"),
    "whether": ("status",),
}


# Nouns that call for a kind of value, as a question word does.
HEADS = {
    **dict.fromkeys(
        ("date", "time", "day", "deadline", "period", "window", "frist", "plazo", "delai"), "date"
    ),
    **dict.fromkeys(("cost", "price", "fee", "charge", "kostet", "cuesta", "coute"), "amount"),
}


def as_label(header: str) -> str:
    """A header may be a question itself: "How much?" heads amounts."""
    kinds = (kind for kind, pattern in grammar.WANTS.items() if pattern.match(fold(header)))
    kind = next(kinds, "") if header.endswith("?") or fold(header) in ("when", "who", "where") else ""
    return f"{header} {kind}" if kind in ("amount", "date", "person", "place") else header


def has_date(text: str) -> bool:
    folded = fold(text)
    return bool(_CLOCK.search(folded) or period_in(folded, date.today()))


@lru_cache(1 << 12)
def suits(wants: str, text: str) -> bool:
    """Whether the text holds the kind of value that is wanted."""
    folded = fold(text)
    match wants:
        case "amount":
            return bool(
                _FREE.search(folded)
                or MONEY.search(text)
                or (re.search(r"(?<![\w#-])\d", text) and not (len(text) < 30 and has_date(text)))
            )
        case "number":
            return bool(_NUMERAL.search(fold(MONEY.sub("", text)))) and not (
                len(text) < 30 and has_date(text) and not text.isdecimal()
            )
        case "date":
            return has_date(text) or bool(_SPAN.search(folded)) or folded in ("never", "now")
        case "duration":
            return bool(_SPAN.search(folded) or _CLOCK.search(folded)) or (
                len(text) < 30 and bool(re.search(r"\d", text))
            )
        case "person" | "place" if len(text.split()) > 8:
            return bool(_NAME.search(text) or not text.isascii())
        case "person":
            return bool(re.search(r"[^\W\d]{2}", text)) and not has_date(text) and not MONEY.search(text)
        case "place":
            return (
                bool(re.search(r"[^\W\d]", text))
                and not MONEY.search(text)
                and not (len(text) < 30 and has_date(text))
            )
    return True


def kind_of(text: str) -> str:
    """A label for a value that has none, where its form gives one."""
    for kind, pattern in (("Email", EMAIL), ("Phone", PHONE), ("Price", MONEY)):
        if (match := pattern.search(text)) and len(match[0]) * 2 >= len(text):
            return kind
    return "Date" if len(text) < 30 and has_date(text) else ""
