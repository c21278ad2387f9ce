"""Whether a routine may begin on the page that the tab shows, or must go to its own first page."""

import re
from collections.abc import Callable
from urllib.parse import parse_qsl, urlsplit

from tabhand.agent import handover
from tabhand.protocol.table import Page
from tabhand.routines import controls, evidence, templates
from tabhand.routines.matching import Match
from tabhand.routines.model import Routine
from tabhand.text.words import same


def can_open(url: str) -> bool:
    """A token was taken out of some addresses, and they lead nowhere without it."""
    return bool(url) and "redacted" not in url and not url.endswith("…")


def is_on_site(routine: Routine, url: str) -> bool:
    """A local app may come back on another port."""
    return not routine.start or urlsplit(url).hostname == urlsplit(routine.start).hostname


def _shape(url: str) -> tuple[str, set[tuple[str, str]]]:
    parts = urlsplit(re.sub(r"redacted(-\d+)?|\d+", "0", controls.path_of(url)))
    return parts.path.rstrip("/") + parts.fragment, set(parse_qsl(parts.query))


def may_begin(routine: Routine, page: Page, find: Callable[[int, bool], Match]) -> bool:
    """`find` looks for a step's target, by meaning too if told so.

    The page of another record will do, since the user has opened it. The page on which the routine ends
    will not: its form has the same fields, and they hold the record that was just saved.
    """
    if not is_on_site(routine, page.url):
        return False
    (path, query), (own_path, own_query) = _shape(page.url), _shape(routine.start)
    is_titled_alike = same(re.sub(r"\d+", "0", page.title), re.sub(r"\d+", "0", routine.title))
    number = next((n for n, step in enumerate(routine.steps) if not step.optional), 0)
    target = routine.steps[number].target
    matches = [find(n, False) for n in range(number + 1)]
    if not any(match.element for match in matches) and (is_titled_alike or page.url == routine.start):
        matches = [find(number, True)]
    first = next((match.element for match in matches if match.element), None)
    if page.url == routine.start:
        # A form that posts to its own address leaves a page of thanks there.
        is_other_page = target and not first and not target.row and not any(m.doubts for m in matches)
        return not is_other_page or handover.for_login(page) is not None
    if first is None:
        return False
    if target and first.href and controls.path_of(first.href) == target.href:
        return True
    if path == own_path:
        names_record = any("0" in value for _, value in query - own_query)
        return query == own_query or not first.value or (is_titled_alike and not names_record)
    end = templates.fill(routine.proof.url, dict.fromkeys(routine.parameters, "*"))
    return is_titled_alike and not first.value and not (end and evidence.is_at(page.url, end))
