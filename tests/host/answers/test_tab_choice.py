import pytest
from tabhand.answers.tab_choice import candidates, doomed
from tabhand.protocol.tabs import OpenTab

TABS = [
    OpenTab(id=1, title="Inbox (3) - kit@example.test - Gmail", url="https://mail.google.com/", pinned=True),
    OpenTab(id=2, title="Cats - YouTube", url="https://www.youtube.com/watch?v=1", last_used=5),
    OpenTab(id=3, title="YouTube - Wikipedia", url="https://en.wikipedia.org/wiki/YouTube", last_used=9),
    OpenTab(id=4, title="Home", url="https://example.test/"),
    OpenTab(id=5, title="[OPS-12] Fix login - Jira", url="https://acme.atlassian.net/browse/OPS-12"),
    OpenTab(id=6, title="Cats - YouTube", url="https://www.youtube.com/watch?v=1", same_as=2, window=1),
]
HERE = 4


@pytest.mark.parametrize(
    ("description", "ids"),
    [
        ("my jira tab", [5]),
        ("the OPS-12 tab", [5]),
        ("the OPS-13 tab", []),
        ("the mail tab", [1]),
        ("the email tab", [1]),
        ("the youtube tab", [2, 6]),
        ("the spotify tab", []),
        ("the outlook tab", []),
        ("the next tab", [5]),
        ("the previous tab", [3]),
        ("la pestaña de Jira", [5]),
    ],
)
def test_one_tab(builtin, description, ids):
    assert [tab.id for tab in candidates(description, TABS, HERE, lambda: builtin.english.meaning)] == ids


@pytest.mark.parametrize(
    ("description", "ids"),
    [
        ("all the youtube tabs", [2, 6]),
        ("the jira and wikipedia tabs", [3, 5]),
        ("all other tabs", [2, 3, 5]),
        ("all tabs except jira and this one", [2, 3]),
        ("the tabs to the right", [5]),
        ("duplicate tabs", [6]),
        ("all the netflix tabs", []),
        ("all tabs except netflix", None),
    ],
)
def test_several_tabs(description, ids):
    found = doomed(description, TABS, HERE)
    assert (found and [tab.id for tab in found]) == ids
