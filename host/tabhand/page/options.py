"""Finds the option of a list that a value names. One that only resembles it is never taken.

Sentence encoders put "German" beside "English" and "euros" beside "USD", so such names come from CLDR.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from tabhand.page.dates import GOAL_LANGUAGES, months_of
from tabhand.page.locales import locale_of
from tabhand.page.names import bearers
from tabhand.text.lexicon import count_of
from tabhand.text.values import as_time, shape_of
from tabhand.text.words import fold, stem

# Everyday names that CLDR lacks.
_NICKNAMES = {
    "US": ("USA", "United States of America", "America"),
    "GB": ("UK", "Great Britain", "Britain"),
    "AE": ("UAE",),
    "NL": ("Holland",),
    "USD": ("dollar",),
    "GBP": ("pound", "sterling"),
}
_PARTS = re.compile(r" [-–/|] |[()\[\],]")
_CODE = re.compile(r"[A-Z]{2,3}|[a-z]{2}([-_][A-Za-z]{2})?|\+?\d+|\W*")


@cache
def _cldr() -> dict[str, list[tuple[str, str]]]:
    """From a folded name to its table and code."""
    known = defaultdict(list)
    for locale in map(locale_of, GOAL_LANGUAGES):
        for table in ("languages", "territories", "currencies"):
            for code, name in getattr(locale, table).items():
                for each in (name, *_NICKNAMES.get(code, ())):
                    known[stem(fold(each))].append((table, code))
    return known


def _other_names(value: str, language: str) -> Iterator[str]:
    folded, months = fold(value), months_of(language).numbers
    if month := months.get(folded.rstrip(".")):
        yield from (name for name, number in months.items() if number == month)
    for table, code in dict.fromkeys(_cldr().get(stem(folded), ())):
        # Lists of languages name each in itself.
        locales = map(locale_of, (language, "en", code if table == "languages" else "en"))
        yield from filter(None, (getattr(locale, table).get(code) for locale in locales))
        yield from (code, *_NICKNAMES.get(code, ()))


def _bearer(name: str, labels: Sequence[str]) -> str | None:
    """ "Germany (DE)" is Germany, but "Equatorial Guinea" is not Guinea, nor "Korea, North" Korea."""
    if exact := bearers(name, [[label] for label in labels]):
        return labels[exact[0]]
    parts = [[part.strip() for part in _PARTS.split(label)] for label in labels]
    found = bearers(name, parts)
    bare = [at for at in found if sum(not _CODE.fullmatch(part) for part in parts[at]) < 2]
    return next((labels[each[0]] for each in (bare, found) if len(each) == 1), None)


def option_named(value: str, labels: Sequence[str], language: str = "") -> str | None:
    if not value.strip():
        return None
    if own := _bearer(value, labels):
        return own
    if shape_of(value) == "time":
        return next((label for label in labels if as_time(label) == as_time(value)), None)
    month = months_of(language).numbers.get(fold(value))
    # Twelve numbers are the months, and a month's name is its number there.
    is_of_months = sum(label.strip().isdecimal() for label in labels) == 12
    if (number := month if month and is_of_months else count_of(fold(value))) is not None:
        return next((label for label in labels if count_of(label.strip()) == number), None)
    return next(filter(None, (_bearer(name, labels) for name in _other_names(value, language))), None)


def is_proper_name(value: str) -> bool:
    """A language, a country, a currency or a month, for which no other one can stand."""
    return stem(fold(value)) in _cldr() or fold(value) in months_of().numbers
