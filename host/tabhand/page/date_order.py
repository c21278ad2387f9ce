"""Whether 03/04/2027 is in March or in April: what a page says of it, and the question where it is silent."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from tabhand.page.dates import as_date, day_first_in, day_in, writes_day_first
from tabhand.protocol.actions import Answer, Question
from tabhand.protocol.table import Page

_NUMERIC = re.compile(r"(?<![\d/-])\d\d?([/-])\d\d?\1\d{2,4}(?![\d/-])")
_DECLARED = re.compile(r"\b(?:(dd?|tt|jj)[/-]mm?|mm?[/-]dd?)[/-][yaj]{2}", re.IGNORECASE)
# English is written in both orders, and `en-US` is what templates declare wherever they are used.
_EITHER_ORDER = ("", "en", "en-us", "en-ca")


def order_of_language(language: str) -> bool | None:
    """Whether the day comes first, where the language has one order."""
    return None if language.lower() in _EITHER_ORDER else writes_day_first(language)


def order_on(page: Page) -> bool | None:
    """Whether the day comes first, by the formats and dates that the page shows, or else by its language."""
    fields = (f"{e.name} {e.placeholder} {e.description} {e.value or ''}" for e in page.elements)
    text = "\n".join([page.text, *fields])
    declared = {bool(match[1]) for match in _DECLARED.finditer(text)}
    if len(declared) == 1:
        return declared.pop()
    shown = day_first_in(match[0] for match in _NUMERIC.finditer(text))
    return order_of_language(page.language) if shown is None else shown


@dataclass(frozen=True)
class TwoDays:
    """A date in figures that is a real day in either order."""

    written: str
    day_first: date
    month_first: date

    @property
    def question(self) -> Question:
        one, other = (f"{day.day} {day:%B %Y}" for day in (self.day_first, self.month_first))
        return Question(kind="value", text=f"Is {self.written} {one} or {other}? Type the name of the month.")

    def settled(self, day_first: bool | None, answers: Sequence[tuple[Question, Answer]]) -> date | None:
        """None until the order is known, or the user has named one of the two days."""
        if day_first is not None:
            return self.day_first if day_first else self.month_first
        for text in (answer.text or "" for question, answer in answers if question == self.question):
            named = [day for day in (self.day_first, self.month_first) if _names(text, day)]
            if len(named) == 1:
                return named[0]
        return None


def _names(text: str, day: date) -> bool:
    if _NUMERIC.search(text):
        return False
    return f"{day:%b}".lower() in text.lower() or as_date(text.strip(), day.replace(month=1, day=1)) == str(
        day
    )


def two_days(text: str) -> TwoDays | None:
    if not _NUMERIC.fullmatch(written := text.strip()):
        return None
    one, other = (day_in(written, date.today(), day_first) for day_first in (True, False))
    return TwoDays(written, one[0], other[0]) if one and other and one[0] != other[0] else None
