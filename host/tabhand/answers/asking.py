"""Takes a question apart: what kind of value it wants, and which count or sum. It loads no model."""

import re
from dataclasses import dataclass

from tabhand.answers import grammar
from tabhand.intent.tree import Pages
from tabhand.language.scope import pages_in
from tabhand.text.words import fold


@dataclass(frozen=True)
class Asked:
    text: str
    """Folded, without courtesies, the question's opening and what it says of pages."""
    is_worded: bool
    """It has a question word. Without one, it may as well name a page."""
    wants: str = ""
    """A key of `grammar.WANTS`."""
    tally: str = ""
    """A key of `grammar.TALLIES`."""
    which: bool = False
    """It asks for rows, and not for a value of theirs."""
    how_to: bool = False
    seeks: bool = False
    """It says "find" or "where", which may as well ask to be taken somewhere."""
    pages: Pages = ""
    names: frozenset[str] = frozenset()
    """The words that were capitalised or quoted, which no other word may stand in for."""


def plain(goal: str) -> str:
    """Folded, with plain apostrophes, and without the courtesies at either end."""
    text = grammar.POLITE.sub("", fold(goal).replace("’", "'"))
    return re.sub(r"[ ,]+(?:please|pls|plz|thanks|thx|for me|bitte|por favor|svp|stp)(?=[.!?]*$)", "", text)


def outside_quotes(text: str) -> str:
    """The same length, with what is quoted blotted out."""
    return re.sub(
        r"\"[^\"]*\"|“[^”]*”|„[^“”]*[“”]|«[^»]*»|(?<!\w)'.*?'(?!\w)", lambda m: "_" * len(m[0]), text
    )


def asked_in(goal: str) -> Asked:
    text = re.sub(r"^(?:(?:and|then|also|und|dann|y|luego|et|puis)\b[ ,]*|然后|并)+", "", fold(goal))
    text = plain(text)
    told = grammar.TELLING.match(text)
    text = text[told.end() :] if told else text
    bare = outside_quotes(text)
    pages, text = pages_in(text)
    how_to = grammar.HOW_TO.search(bare)
    wants = next((kind for kind, pattern in grammar.WANTS.items() if pattern.search(bare)), "")
    tally = next((kind for kind, pattern in grammar.TALLIES.items() if pattern.search(bare)), "")
    tally = "" if wants == "duration" and tally == "count" else tally
    seeks = bool(grammar.SEEKS.search(text))
    text = text if wants == "place" else re.sub(r"^check\b", "", grammar.SEEKS.sub("", text))
    names = re.findall(r"(?<=\w )[A-Z][^\W\d]+|(?<=[\"“])[^\"”]+(?=[\"”])", goal)
    return Asked(
        " ".join(text.strip(" ?!.。").split()),
        bool(grammar.ASKS.search(bare)),
        "" if how_to else wants,
        tally,
        bool(grammar.WHICH.search(bare)),
        bool(how_to),
        seeks,
        pages,
        frozenset(word for name in names for word in fold(name).split()),
    )
