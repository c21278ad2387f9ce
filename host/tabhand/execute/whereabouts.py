"""Which page of a list that was loaded afresh can speak of a change's rows.

A list that a script pages or extends comes back at its start. A row that is not there may be further on.
"""

from tabhand.execute.changes import Change
from tabhand.execute.identity import find_row, row_keys, timeless
from tabhand.protocol.proof import FreshPage
from tabhand.protocol.table import Page

# Fewer rows may stand in the same order by chance, also under another filter or sort.
_IN_ORDER = 3
# No feed begins with fewer.
_FIRST_LOAD = 5


def page_for_rows(change: Change, fresh: FreshPage) -> Page | None:
    """None if the rows' place in their list was not seen."""
    pages = [fresh.page, *fresh.later] if fresh.page else []
    row, source = change.records[0]
    taken = [other for other, _ in (change.only and change.ticked) or change.records]
    group = [other for other in source.rows if other.group == row.group]
    others = [timeless(other.text) for other in group if other not in taken]
    place = max(group.index(own) for own, _ in change.records if own in group) + 1
    place -= sum(other in taken for other in group[:place])

    def neighbours(page: Page) -> list[str]:
        own = [find_row(page, other, source) for other in taken]
        groups = {other.group for other in page.rows if timeless(other.text) in others}
        return [timeless(other.text) for other in page.rows if other.group in groups and other not in own]

    is_cut = fresh.has_more
    for page in pages:
        seen = neighbours(page)
        if min(len(seen), len(others)) >= _IN_ORDER and all(map(str.__eq__, seen, others)):
            if place < len(seen):
                return page
            # Nothing on a page shows that it is a feed, but it comes back shorter.
            is_cut |= not fresh.later and _FIRST_LOAD <= len(seen) < len(others)
    keys = {timeless(own.text) for own, _ in change.records}
    for page in reversed(pages):
        # On a first page that is not the row's own, a row that reads the same may be its twin.
        if keys & row_keys(page).keys() and (fresh.later or neighbours(page)):
            return page
    return None if is_cut else max(pages, key=lambda page: len(neighbours(page)), default=None)
