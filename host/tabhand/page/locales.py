"""Babel's data for a page's language. Babel takes a tenth of a second to import, so it is loaded late."""

import re
import unicodedata
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel import Locale


@lru_cache(32)
def locale_of(language: str) -> "Locale":
    """English, for a tag that is missing or unknown."""
    from babel import Locale, UnknownLocaleError

    tag = language.replace("-", "_")
    for name in (tag, tag.partition("_")[0]):
        try:
            return Locale.parse(name)
        except (UnknownLocaleError, ValueError, TypeError):
            continue
    return Locale("en")


def ascii_digits(text: str) -> str:
    """The same length, with the digits of any script as 0 to 9."""
    return text if text.isascii() else re.sub(r"\d", lambda digit: str(unicodedata.decimal(digit[0])), text)


def without_direction_marks(text: str) -> str:
    return (
        text if text.isascii() else re.sub("[\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069]", "", text)
    )
