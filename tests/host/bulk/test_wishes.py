"""Which goals are bulk jobs, and where their verb ends."""

import pytest
from tabhand.bulk.parts import Parts, parts_of
from tabhand.bulk.wishes import wants_everything_loaded, wish_of


def wish(builtin, goal):
    reader = builtin.reader(goal)
    return wish_of(goal, reader.read(goal), reader.is_english)


@pytest.mark.parametrize(
    ("goal", "verb", "phrase"),
    [
        ("archive everything from noreply@ on all pages", "archive", "everything from noreply@"),
        ("could you star them all please", "star", "all"),
        ("mark every overdue one as paid", "mark as paid", "every overdue one"),
        ("mark all except Bob as read", "mark as read", "all except bob"),
        ("mark everything read", "mark read", "everything"),
        ("move all emails from Alice to trash", "move to trash", "all emails from alice"),
        ("get rid of all the spam comments", "get rid", "all the spam comments"),
        ('Press "Like" on every post from Kim', "like", "every post from kim"),
        ("delete the overdue invoices", "delete", "the overdue invoices"),
        ("lade alle Rechnungen aus 2025 herunter", "lade herunter", "alle rechnungen aus 2025"),
        ("alle Entwürfe löschen", "löschen", "alle entwürfe"),
        (
            "archiva todos los correos de noreply en todas las páginas",
            "archiva",
            "todos los correos de noreply",
        ),
        ("supprime tous les brouillons sauf Devis", "supprime", "tous les brouillons except devis"),
        ("把所有来自 noreply 的邮件归档", "归档", "所有来自 noreply 的邮件"),
        ("下载2025年的所有发票", "下载", "2025年的所有发票"),
    ],
)
def test_the_verb_is_told_from_the_rows(builtin, goal, verb, phrase):
    assert (verb, phrase) in [(order.verb, order.phrase) for order in wish(builtin, goal).orders]


@pytest.mark.parametrize(
    "goal",
    [
        "delete the invoice",
        'type "all good" in the note',
        "open all orders",
        "add a todo",
        "delete the last two rows",
    ],
)
def test_an_ordinary_goal_is_no_wish(builtin, goal):
    assert wish(builtin, goal) is None


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("load more until it's all there", True),
        ("keep scrolling", True),
        ("load all the comments", True),
        ("mehr laden bis alles da ist", True),
        ("carga más hasta que salga todo", True),
        ("一直点加载更多直到全部显示", True),
        ("load more", False),
        ("scroll to the end", False),
        ("keep scrolling until you see Webhooks", False),
        ("download all invoices", False),
        ("keep me signed in", False),
    ],
)
def test_loading_to_the_end(goal, expected):
    assert wants_everything_loaded(goal) == expected


@pytest.mark.parametrize(
    ("goal", "parts"),
    [
        ("go to Drafts and delete all of them", Parts("go to Drafts", "delete all of them", "")),
        ("tick all rows from Globex and archive them", Parts("", "archive all rows from Globex", "")),
        ("untick all the boxes except Name and save", None),
    ],
)
def test_steps_around_a_job(builtin, goal, parts):
    assert parts_of(goal, builtin.english.read(goal)) == parts
