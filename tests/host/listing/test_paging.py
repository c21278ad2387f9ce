"""Which control turns a list's pages."""

import pytest
from tabhand.decision.listing.paging import next_page
from tabhand.protocol.table import Element, Page


def pager(names, url="https://a.test/list"):
    """A name with a star is marked as the current page."""
    elements = [
        Element(index=at, role="button", name=name.rstrip("*"), selected="*" in name, operations=["click"])
        for at, name in enumerate(names.split("|"), 1)
    ]
    return Page(table="t", url=url, elements=elements)


@pytest.mark.parametrize(
    ("names", "following"),
    [
        ("« Previous|Next »", "Next »"),
        ("1|2*|3|9", "3"),
        ("2|3", "2"),
        ("1|2|3*", None),
        ("‹|›|»", "›"),
        ("Show 20 more", "Show 20 more"),
        ("Zurück|Nächste Seite", "Nächste Seite"),
        ("Next steps|Next month|More|2", None),
    ],
)
def test_pagers(names, following):
    found = next_page(pager(names))
    assert (found and found.name) == following
