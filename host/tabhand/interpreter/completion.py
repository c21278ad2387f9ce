"""Finishes a goal with a name from the page or the site's map, and has ideas for an empty box."""

import re
from collections import Counter
from collections.abc import Iterator

from tabhand.protocol.secrecy import MASK
from tabhand.protocol.table import Page
from tabhand.sitemap.atlas import SiteMap
from tabhand.sitemap.places import SIDES
from tabhand.text.lexicon import MAKES
from tabhand.text.words import fold

_OFFERED = 4
_NAME_LENGTH = 60
_LEAST_LETTERS = 2
_LONGEST_START = 4


def _names(page: Page, site: SiteMap) -> Iterator[str]:
    """Records first, since those are the longest to type."""
    for row in page.rows:
        yield from [*row.cells.values(), *row.parts][:3] or [row.text]
    usable = [element for element in page.elements if element.operations and not element.secret]
    yield from (element.name for element in usable)
    yield from (option.label for element in usable for option in element.options)
    yield from (
        label.name for place in site.places.values() for label in place.labels if label.kind != "saying"
    )


def completions(goal: str, page: Page, site: SiteMap) -> list[str]:
    names = [n for n in dict.fromkeys(_names(page, site)) if 2 < len(n) <= _NAME_LENGTH and MASK not in n]
    found: dict[str, str] = {}
    for word in list(re.finditer(r"[^\s\"“]+", goal))[-_LONGEST_START:]:
        typed = fold(goal[word.start() :])
        for name in names if len(typed) >= _LEAST_LETTERS else ():
            if fold(name).startswith(typed) and fold(name) != typed:
                found.setdefault(fold(name), goal[: word.start()] + name)
    return list(found.values())[:_OFFERED]


def ideas(page: Page) -> list[str]:
    """The starts of goals that this page's own controls allow."""
    ready = [e for e in page.elements if e.state == "ready" and e.name and len(e.name) <= _NAME_LENGTH]
    own = [e for e in ready if e.row is None and e.landmark not in SIDES]
    makers = [
        e.name for e in ready if MAKES.match(fold(e.name)) and "click" in e.operations and e.row is None
    ]
    fields = [
        e for e in own if e.form is not None and not e.secret and {"type", "select"} & set(e.operations)
    ]
    fields = [e for e in fields if not e.is_search]
    commands = Counter(e.name for e in ready if e.row is not None and e.role == "button")
    has_table = sum(bool(row.cells) for row in page.rows) > 2
    found = [
        *(f"{name} called " for name in makers[:1]),
        *(f"{name} " for name, count in commands.most_common(1) if count > 1),
        *(f"Set {field.name} to " for field in fields[:1]),
        *["Search for "] * any(e.is_search for e in ready if "type" in e.operations),
        *["Export this table"] * has_table,
    ]
    return found[:_OFFERED]
