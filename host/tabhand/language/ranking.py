"""Superlatives and counts that pick rows by rank: "the 3 oldest", "top 5 by amount", "the last two"."""

import re
from dataclasses import dataclass

from tabhand.intent.records import First
from tabhand.text.lexicon import count_of

# Each with the meaning of the column that it implies.
EXTREMES = [
    (kind, re.compile(re.sub(r"\n\s*", "", source)), measure)
    for kind, source, measure in (
        (
            "most",
            r"\b(?:most expensive|priciest|dearest|costliest|(?:am )?teuerste\w?|mas car[oa]"
            r"|plus chere?)\b|最贵",
            "price",
        ),
        (
            "least",
            r"\b(?:cheapest|least expensive|(?:am )?(?:gunstigste|billigste)\w?|mas barat[oa]"
            r"|moins chere?)\b|最便宜",
            "price",
        ),
        (
            "most",
            r"\b(?:most recent(?:ly)?|newest|latest|neueste\w?|mas reciente|plus recente?)\b|最新|最近(?!\d)",
            "date",
        ),
        (
            "least",
            r"\b(?:oldest|earliest|soonest|(?:alteste|fruheste)\w?|mas antigu[oa]"
            r"|plus ancien\w*)\b|最早|最旧",
            "date",
        ),
        ("most", r"\bheaviest\b", "weight"),
        ("least", r"\blightest\b", "weight"),
        ("most", r"\b(?:best|top).rated\b", "rating"),
        (
            "most",
            r"""\b(?:highest|largest|biggest|greatest|longest|max|maximum|(?<!at )most|hochste\w?
            |grosste\w?|meisten|mayor(?! (?:a|de|que) \W?\d)|maxim[oa]l?e?|mas alt[oa]|plus (?:eleve
            |grand|gros|haut)\w*)\b|最[高大多长]""",
            "",
        ),
        (
            "least",
            r"""\b(?:lowest|smallest|shortest|fewest|min|minimum|(?<!at )least|niedrigste\w?|kleinste\w?
            |wenigsten|menor(?! (?:a|de|que) \W?\d)|minim[oa]l?e?|mas baj[oa]|plus (?:bas|petit
            |faible)\w*)\b|最[低小少短]""",
            "",
        ),
    )
]
_ENDS = re.compile(
    r"\b(?:(first|top|ersten|primer[oa]s|premiere?s)|last|bottom|letzten|ultim[oa]s|derniere?s)\b"
)


@dataclass(frozen=True)
class Ranking:
    start: int
    end: int
    word: str
    """The superlative, if there is one."""
    measure: str | None
    """As in `EXTREMES`. None for the list's own order."""
    descending: bool
    take: First
    is_counted: bool = True


def _count_beside(text: str, match: re.Match[str]) -> tuple[int, int, int] | None:
    """A count just after or just before the match, and the span of both."""
    after = re.match(r" (\w+)\b(?![.,:/-]\d)", text[match.end() :])
    before = re.search(r"(?<![\w$€£#.,-])(?:top )?(\w+) $", text[: match.start()])
    for near, start, end in (
        (after, match.start(), match.end() + (after.end() if after else 0)),
        (before, before.start() if before else 0, match.end()),
    ):
        # Four digits are a year.
        if near and not re.fullmatch(r"\d{4,}|an?|une?|una", near[1]):  # noqa: SIM102
            if count := int(near[1]) if near[1].isdecimal() else count_of(near[1]):
                return count, start, end
    return None


def ranking_in(text: str) -> Ranking | None:
    """`text` is folded. "The oldest invoices" says no number, and so is no ranking."""
    for kind, pattern, measure in EXTREMES:
        if match := pattern.search(text):
            counted = _count_beside(text, match)
            if not counted and re.match(r" \w+[^su]s\b", text[match.end() :]):
                return None
            count, start, end = counted or (1, *match.span())
            return Ranking(start, end, match[0], measure, kind == "most", First(count), bool(counted))
    if (match := _ENDS.search(text)) and (counted := _count_beside(text, match)):
        count, start, end = counted
        return Ranking(
            start, end, "", None, match[0] in ("top", "bottom"), First(count if match[1] else -count)
        )
    return None
