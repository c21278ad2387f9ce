"""Whether a routine may begin on the page that the tab shows, or must go to its own first page."""

import re
from urllib.parse import parse_qsl, urlsplit

from tabhand.goals.words import same
from tabhand.protocol.table import Element, Page
from tabhand.routines import controls, evidence
from tabhand.routines.model import Routine


def can_open(url: str) -> bool:
    """A token was taken out of some addresses, and they lead nowhere without it."""
    return bool(url) and "redacted" not in url and not url.endswith("…")


def is_on_site(routine: Routine, url: str) -> bool:
    """A local app may come back on another port."""
    return not routine.start or urlsplit(url).hostname == urlsplit(routine.start).hostname


def _shape(url: str) -> tuple[str, set[tuple[str, str]]]:
    parts = urlsplit(re.sub(r"redacted(-\d+)?|\d+", "0", controls.path_of(url)))
    return parts.path.rstrip("/") + parts.fragment, set(parse_qsl(parts.query))


def may_begin(routine: Routine, page: Page, first: Element | None, first_href: str, end_url: str) -> bool:
    """`first` is the first step's target, if it is here.

    The page of another record will do, since the user has opened it. The page on which the routine ends
    will not: its form has the same fields, and they hold the record that was just saved.
    """
    if page.url == routine.start:
        return True
    if first is None or not is_on_site(routine, page.url):
        return False
    if first.href and controls.path_of(first.href) == first_href:
        return True
    (path, query), (own_path, own_query) = _shape(page.url), _shape(routine.start)
    is_titled_alike = same(re.sub(r"\d+", "0", page.title), re.sub(r"\d+", "0", routine.title))
    if path == own_path:
        names_record = any("0" in value for _, value in query - own_query)
        return query == own_query or not first.value or (is_titled_alike and not names_record)
    if end_url and evidence.is_at(page.url, end_url):
        return False
    return is_titled_alike and not first.value
