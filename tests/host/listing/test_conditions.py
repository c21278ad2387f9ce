"""Which rows a phrase picks, among lookalikes."""

from dataclasses import dataclass, field, replace
from datetime import datetime

import pytest
from tabhand.bulk.planning import Plan
from tabhand.bulk.requests import BulkRequest
from tabhand.bulk.rows import table_of
from tabhand.intent.records import Described, Records

NOW = datetime(2026, 2, 10, 12)


@dataclass
class Line:
    text: str
    cells: dict = field(default_factory=dict)
    parts: list = field(default_factory=list)
    buttons: dict = field(default_factory=dict)


def table(headers, *lines):
    return [
        Line(line.replace("|", " "), dict(zip(headers.split("|"), line.split("|"), strict=True)))
        for line in lines
    ]


INVOICES = table(
    "Number|Customer|Issued|Due|Total|Status",
    "INV-2025|Acme|2024-12-30|2025-01-29|$2,025.00|Paid",
    "INV-2026|Acme Holdings|2025-03-02|2025-04-01|$480.00|Overdue",
    "INV-2027|Globex|2025-11-20|2025-12-20|$1,200.50|Partially paid",
    "INV-2028|Initech|2026-01-15|2026-02-14|$500.00|Unpaid",
    "INV-2029|Acme|2026-02-09|2026-03-11|$90.00|Draft",
)
MAILS = (
    "noreply@shop.test|Your receipt|3 Feb",
    "Bob Stone|Why do noreply mails bounce?|2 Feb",
    "noreply-team@corp.test|Sale on now|12 Dec 2025",
    "Alice Wu|Lunch with Bob|yesterday",
    "noreply@bank.test|Summer sale|1 Jan",
)
INBOXES = {
    "headed": table("From|Subject|Date", *MAILS),
    "parts": [Line(mail.replace("|", " "), parts=mail.split("|")) for mail in MAILS],
}


def picked(builtin, phrase, rows, about, goal=""):
    meaning = builtin.reader(goal).meaning if goal else builtin.english.meaning
    return Plan.of(
        BulkRequest((), Records(where=Described(phrase))), table_of(rows, "", NOW), meaning, [about]
    )


def numbers(plan):
    return "".join(map(str, sorted(plan.selection.rows)))


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("all of them", "01234"),
        ("every invoice from 2025", "12"),
        ("all 2025 invoices", "12"),
        ("invoices due in 2025", "012"),
        ("every overdue one", "1"),
        ("the late ones", "1"),
        ("the paid invoices", "0"),
        ("those that aren't paid", "1234"),
        ("unpaid or overdue invoices", "13"),
        ("all the drafts", "4"),
        ("invoices from Acme", "04"),
        ("invoices for Acme Holdings", "1"),
        ("from Globex and Initech", "23"),
        ("over $500", "02"),
        ("of at least 500 dollars", "023"),
        ("with a total between 100 and 1,000", "13"),
        ("Acme invoices under $100", "4"),
        ("before March 2025", "0"),
        ("since November 2025", "234"),
        ("between March 2025 and January 2026", "123"),
        ("older than 30 days", "012"),
        ("from last month", "3"),
        ("everything except Globex and the drafts", "013"),
        ("all but INV-2026", "0234"),
        ("all from 2025 except the ones over $1000", "1"),
        ("whose customer contains hold", "1"),
        ("overdue or over $1,000", "012"),
        ("under $100 or over $2,000", "04"),
        ("drafts or invoices before 2025", "04"),
        ("paid or overdue invoices from 2025", "1"),
        ("not over $500", "134"),
        ("not between 100 and 1,000", "024"),
        ("not from 2025", "034"),
        ("before 2025 or after January 2026", "04"),
        ("of exactly $500", "3"),
        ("the 2 oldest invoices", "01"),
        ("the two largest", "02"),
        ("the top 3 by total", "023"),
        ("the newest invoice from Acme", "4"),
        ("the first 3", "012"),
        ("the last two invoices", "34"),
        ("from the last 3 days", "4"),
        ("all from Acme except the newest", "0"),
        ("over €500", ""),
        ("all bananas", ""),
        ("that are not bananas", ""),
    ],
)
def test_invoices(builtin, phrase, expected):
    assert numbers(picked(builtin, phrase, INVOICES, "Invoices")) == expected


@pytest.mark.parametrize("layout", INBOXES)
@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("everything from noreply", "04"),
        ("all emails from noreply@", "04"),
        ("all from noreply@bank.test", "4"),
        ("messages from bob", "1"),
        ("all except the ones from Bob", "0234"),
        ('emails containing "sale"', "24"),
        ("everything from yesterday", "3"),
        ("all from Carol", ""),
    ],
)
def test_mail(builtin, layout, phrase, expected):
    assert numbers(picked(builtin, phrase, INBOXES[layout], "Inbox")) == expected


@pytest.mark.parametrize(
    ("goal", "phrase", "expected"),
    [
        ("lade alle Rechnungen herunter", "alle Rechnungen aus 2025 außer Globex", "1"),
        ("markiere alle als bezahlt", "alle überfälligen", "1"),
        ("descarga todas las facturas", "todas las facturas de más de 1.000 dólares", "02"),
        ("télécharge toutes les factures", "toutes les factures avant mars 2025", "0"),
        ("下载所有发票", "2025年的所有发票", "12"),
        ("下载所有发票", "除了 Acme 以外，所有超过400的发票", "123"),
    ],
)
def test_other_languages(builtin, goal, phrase, expected):
    assert numbers(picked(builtin, phrase, INVOICES, "Invoices", goal)) == expected


def test_says_what_it_could_not_find(builtin):
    found = picked(builtin, "all from Umbrella except Hooli", INVOICES, "Invoices")
    assert numbers(found) == ""
    assert [doubt.words for doubt in found.selection.doubts] == ["umbrella", "hooli"]


def test_the_users_answers_take_the_place_of_words_that_fit_no_row(builtin):
    asked = []

    def ask(doubt):
        asked.append(doubt.words)
        return "Draft" if doubt.kind == "exception" else "Acme"

    plan = picked(builtin, "all from Umbrella except Hooli", INVOICES, "Invoices").settled(ask)
    assert (asked, numbers(plan)) == (["umbrella", "hooli"], "0")


@pytest.mark.parametrize(
    ("buttons", "phrase", "expected"),
    [
        ("Mark as read|Mark as unread|Mark as read|Mark as unread|Mark as unread", "all unread ones", "02"),
        ("Mark as read||Mark as read||", "all unread ones", "02"),
        ("Mark as read||Mark as read||", "all read ones", "134"),
        ("Star|Unstar|Star|Star|Unstar", "all starred ones", "14"),
        ("Star|Unstar|Star|Star|Unstar", "those that are not starred", "023"),
    ],
)
def test_a_state_that_only_the_buttons_show(builtin, buttons, phrase, expected):
    mails = zip(INBOXES["headed"], buttons.split("|"), strict=True)
    rows = [replace(mail, buttons={label: None} if label else {}) for mail, label in mails]
    assert numbers(picked(builtin, phrase, rows, "Inbox")) == expected
