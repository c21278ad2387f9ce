"""What a clause's closed-class words add to its act and spans, such as "make sure" or "newest first"."""

import re

from tabhand.intent.tree import Manner
from tabhand.language.clauses import Clause
from tabhand.language.wordlists import DIRECTIONS, MANNERS
from tabhand.text.lexicon import EVERY, MAKES, is_descending
from tabhand.text.words import content, coverage, fold, words


def manner_of(clause: Clause) -> Manner:
    """A word inside a name or a value says nothing of the manner, so only the gist is read."""
    said = f" {' '.join(words(clause.gist))} "

    def has(phrases: tuple[str, ...], text: str = said) -> bool:
        return any(f" {' '.join(words(phrase))} " in text for phrase in phrases)

    # A direction may be marked as the value or the place.
    way = f"{said}{' '.join(words(clause.joined('VP')))} " if clause.act in ("scroll", "drag") else ""
    found = {name: has(phrases) for name, phrases in MANNERS.items()}
    # In "nobody uses it any more, delete it", what has ceased is not the deleting.
    own = (part for part in re.split(r"[,.;:!?] ", clause.gist) if coverage(clause.joined("T"), part))
    found["ceases"] &= has(MANNERS["ceases"], f" {' '.join(words(next(own, clause.gist)))} ")
    return Manner(
        **found,
        is_terse=set(content(clause.text)) <= set(words(clause.joined("TV"))),
        says_all=bool(EVERY & set(words(clause.text))),
        makes=bool(MAKES.search(said)),
        descending=is_descending(fold(clause.text)),
        direction=next((name for name, phrases in DIRECTIONS.items() if has(phrases, way)), ""),
    )
