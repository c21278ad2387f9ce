"""Which control turns a list's pages."""

import pytest
from tabhand.decision.listing.paging import first_page, next_page
from tabhand.protocol.table import Element, Page


def pager(names, url="https://a.test/list"):
    """A name with a star is marked as the current page."""
    elements = [
        Element(index=at, role="button", name=name.rstrip("*"), selected="*" in name, operations=["click"])
        for at, name in enumerate(names.split("|"), 1)
    ]
    return Page(table="t", url=url, elements=elements)


@pytest.mark.parametrize(
    ("names", "following", "first"),
    [
        ("« Previous|Next »", "Next »", "« Previous"),
        ("1|2*|3|9", "3", "1"),
        ("2|3", "2", None),
        ("1|2|3*", None, "1"),
        ("‹|›|»", "›", "‹"),
        ("Show 20 more", "Show 20 more", None),
        ("Zurück|Nächste Seite", "Nächste Seite", "Zurück"),
        ("Next steps|Next month|More|2", None, None),
    ],
)
def test_pagers(names, following, first):
    page = pager(names)
    assert [found and found.name for found in (next_page(page), first_page(page))] == [following, first]
