"""Matching patterns on a goal without case or accents, while keeping the user's own spelling of its parts."""

import re

from tabhand.text.words import fold


class Phrase:
    """A text and its folded twin, which is of the same length."""

    def __init__(self, text: str) -> None:
        self.text = " ".join(text.split())
        self.folded = "".join("'" if mark == "’" else fold(mark)[:1] or mark for mark in self.text)

    def match(self, pattern: re.Pattern[str]) -> dict[str, str] | None:
        """The named groups as the user wrote them, if the whole phrase matches."""
        if not (found := pattern.fullmatch(self.folded)):
            return None
        return {name: self.text[slice(*found.span(name))].strip(" ,，") for name in pattern.groupindex}

    def split(self, pattern: re.Pattern[str]) -> list[str]:
        """At each match that is not inside quotation marks."""
        quotes = [found.span() for found in re.finditer(r'"[^"]*"|“[^”]*”|„[^“]*“|«[^»]*»', self.folded)]
        cuts = [
            m.span() for m in pattern.finditer(self.folded) if not any(a < m.start() < b for a, b in quotes)
        ]
        starts, ends = [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(self.text)]
        parts = (self.text[start:end].strip() for start, end in zip(starts, ends, strict=True))
        return [part for part in parts if part]


def pattern(source: str) -> re.Pattern[str]:
    """Line breaks, and the indentation after them, are layout. Other spaces count."""
    return re.compile(re.sub(r"\n\s*", "", source))


PARTS = pattern(
    r""" ?(?:(?<!\d),|,(?!\d)|[;、。]|\.(?= ))+ ?(?:(?:and|but|und|aber|y|pero|et|mais) )?
    (?:(?:then|dann|luego|puis) )?
    | (?:and then|and|then|&|und dann|und|dann|y luego|y|luego|et puis|et|puis) |然后|并且?|和"""
)
"""What stands between the parts of a goal."""
