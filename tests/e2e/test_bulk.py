"""Bulk jobs through the real extension, host and model, judged by what the server was asked to do."""

import re
from collections import Counter

import pytest
from support.mailbox import mailbox

ARCHIVE = "archive everything from noreply on all pages"
SHAPES = {
    "rows vanish and others move up": {"controls": "buttons", "paging": "links"},
    "each command reloads the first page": {"controls": "forms", "paging": "links"},
    "hover actions, load more": {"controls": "hover", "paging": "more", "table": False},
    "row menus, infinite scroll": {"controls": "menu", "paging": "scroll"},
    "menus built on demand, confirmed": {"controls": "lazy-menu", "paging": "script", "confirm": True},
    "a toolbar, confirmed": {"controls": "toolbar", "paging": "script", "confirm": True},
    "a toolbar that shows once rows are ticked": {
        "controls": "lazy-toolbar",
        "paging": "links",
        "table": False,
    },
}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_match_is_done_once_and_no_lookalike(browser, shape):
    with mailbox(**SHAPES[shape]) as box:
        ran = browser.run(ARCHIVE, browser.open(box.url))
    assert box.done == Counter(("Archive", number) for number in box.from_noreply()), ran.result.reason
    assert ran.result.status == "done"
    assert "4 items" in ran.result.reason
    listed = [re.findall(r" 1(\d\d)\b", card.text) for card in ran.cards]
    assert all(listed), [card.text for card in ran.cards]
    assert sorted(int(number) for card in listed for number in card) == box.from_noreply()
    assert "2 items" in ran.cards[0].text
