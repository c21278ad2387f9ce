"""Questions about tables that invite a wrong count or sum."""

import csv

import pytest
from support.sheets import sheet_of
from tabhand.answers.answering import answer
from tabhand.answers.asking import asked_in
from tabhand.answers.formats import as_text
from tabhand.answers.sheets import tidied
from tabhand.page.totals import with_rows
from tabhand.protocol.answers import Content
from tabhand.protocol.table import Element, Option, Page

SHEETS = {
    "orders": sheet_of(
        "Order|Item|Price|Shipping",
        "1001|Mug|$4.00|$16.00",
        "^|Pot|$9.00|^",
        "^|Lid|$2.00|^",
        "1002|Pan|$20.00|$4.00",
        "1008|Colgate Total|$3.00|$5.00",
        title="Orders",
    ),
    "invoices": sheet_of(
        "Invoice|Customer|Issued|Total|Status",
        "INV-1|Acme Labs|2026-01-05|$900.00|Paid",
        "INV-2|Globex|2026-01-09|$500.00|Overdue",
        "INV-3|Total|2026-02-01|$40.00|Paid",
        "INV-4|Globex|2026-02-11|$650.00|Paid",
        "INV-5|Acme|2026-03-02|$75.00|Overdue",
        "INV-6|Acme Labs|2026-03-20|$10.00|Sent",
        "INV-7|Globex|2026-03-21|$20.00|Sent",
        "INV-7|Globex|2026-03-21|$20.00|Sent",
        "Total 2026|||$2,215.00|",
        title="Invoices",
    ),
    "bare": sheet_of("Id|Who|Day|Amount", "a|Al|Mon|$4", "b|Bo|Tue|$9", "c|Cy|Wed|$6", "Carried over|||$17"),
    "mixed": sheet_of("Payee|Amount", "Ada|$1,200.50", "Bo|¥1,200", "Cy|$10.00", "Di|¥300"),
    "coded": sheet_of("Payee|Qty|Amount|Currency", "Ada|1|10.00|USD", "Bo|2|500|JPY", "Cy|1|2.50|USD"),
    "statement": sheet_of("Text|Amount", "Salary|$900.00 CR", "Rent|$600.00 DR", "Food|$50.25 DR"),
    "sided": sheet_of("Text|Amount|Type", "Salary|$900.00|CR", "Rent|$600.00|DR", "Food|$50.25|DR"),
    "euros": sheet_of("Car|Price", "Polo|4.500 €", "Golf|12.000 €", "Moped|800 €"),
    "staff": sheet_of(
        "Name|Department|Salary",
        "Ada Li|Sales|50,000",
        "Bob Stone|Sales|52,000",
        "Bob Wu|Support|61,000",
        "Cy Orr|Legal|58,000",
    ),
    "unread": sheet_of(
        "Job|Cost|Due", "a|$5.00|03/04/2026", "b|tbc|01/02/2026", "c|$9.00|05/06/2026", "d|—|"
    ),
}


def replied(builtin, sheet, goal):
    content = Content(
        page=Page(table="t", url="https://a.test/", language="en"), sheets=[tidied(SHEETS[sheet])]
    )
    return answer(asked_in(goal), content, builtin.english.meaning)


def asking(builtin, sheet, goal):
    return replied(builtin, sheet, goal).finding


@pytest.mark.parametrize(
    ("sheet", "goal", "expected"),
    [
        ("orders", "total shipping", "$25.00"),
        ("orders", "how many orders", "3"),
        ("orders", "how many items are there", "5"),
        ("orders", "sum of price", "$38.00"),
        ("orders", "average shipping", "$8.33"),
        ("invoices", "sum of total", "$2,215.00"),
        ("invoices", "how many invoices are there", "8"),
        ("invoices", "how many customers are there", "4"),
        ("invoices", "how many clients do we have", "4"),
        ("invoices", "how many customers have overdue invoices", "2"),
        ("invoices", "which customer has the highest total", "Globex ($1,190.00)"),
        ("invoices", "which customer has the lowest total", "Total ($40.00)"),
        ("invoices", "which customer has the largest invoice", "Acme Labs ($900.00)"),
        ("invoices", "which customer has the highest average total", "Acme Labs ($455.00)"),
        ("invoices", "which customer has the most invoices", "Globex (4)"),
        ("invoices", "which invoice has the highest total", "INV-1 ($900.00)"),
        ("invoices", "who has the highest overdue total", "Globex ($500.00)"),
        ("invoices", "sum of the invoices from Acme", "$75.00"),
        ("invoices", "how many invoices are from Acme", "1"),
        ("invoices", "what is the status of Acme", "Overdue"),
        ("invoices", "how many invoices are there except Globex", "4"),
        ("invoices", "how many are overdue or over $800", "3"),
        ("invoices", "sum of the 3 largest invoices", "$2,050.00"),
        ("invoices", "which are the 2 oldest invoices", "INV-1 (2026-01-05)\nINV-2 (2026-01-09)"),
        ("invoices", "how many invoices per status", "Paid: 3\nOverdue: 2\nSent: 3"),
        ("invoices", "sum of total by status", "Paid: $1,590.00\nOverdue: $575.00\nSent: $50.00"),
        ("invoices", "total per status in march 2026", "Overdue: $75.00\nSent: $50.00"),
        ("invoices", "who is our biggest customer", "Globex ($1,190.00)"),
        ("invoices", "what are the top 2 customers by total", "Globex ($1,190.00)\nAcme Labs ($910.00)"),
        ("invoices", "how many invoices are neither paid nor overdue", "3"),
        ("invoices", "how many invoices are $20", "2"),
        ("coded", "how many have a qty of 1", "2"),
        ("staff", "which department is most common", "Sales (2)"),
        ("mixed", "sum of the amounts", "$1,210.50 + ¥1,500"),
        ("coded", "sum of the amounts", "12.50 USD + 500 JPY"),
        ("statement", "sum of the amounts", "$249.75"),
        ("sided", "sum of the amounts", "$249.75"),
        ("euros", "sum of the prices", "17.300 €"),
        ("euros", "how many cost over 1000 euros", "2"),
        ("staff", "which department has the highest salary", "Support (61,000)"),
        ("staff", "which department has the highest total salary", "Sales (102,000)"),
        ("staff", "how many departments are there", "3"),
        ("staff", "how many people are there", "4"),
        ("staff", "average salary by department", "Sales: 51,000\nSupport: 61,000\nLegal: 58,000"),
    ],
)
def test_answers(builtin, sheet, goal, expected):
    finding = asking(builtin, sheet, goal)
    assert (finding.answer, finding.unsure) == (expected, False), finding.reason


@pytest.mark.parametrize(
    ("sheet", "goal", "named"),
    [
        ("invoices", "how many invoices are there except the ones from Globex Corp", "Did you mean “Globex”"),
        ("mixed", "how many amounts are over 500", "JPY and USD"),
        ("mixed", "which payee has the highest amount", "mixes units or currencies"),
    ],
)
def test_what_would_be_a_guess_is_asked(builtin, sheet, goal, named):
    finding = asking(builtin, sheet, goal)
    assert not finding.answer
    assert named in finding.reason


@pytest.mark.parametrize(
    ("sheet", "goal", "said", "expected"),
    [
        ("invoices", "how many invoices are there except the ones from Globex Corp", "Globex", "4"),
        ("invoices", "sum of the invoices from Zeta", "Acme", "$75.00"),
        ("staff", "how many are from Bob", "Bob Wu", "1"),
        ("mixed", "how many amounts are over 500", "JPY", "1"),
        ("invoices", "how many invoices are cancelled", None, "0"),
        ("invoices", "how many bananas are there", None, ""),
    ],
)
def test_the_users_answer_settles_a_name(builtin, sheet, goal, said, expected):
    asked = []
    reply = replied(builtin, sheet, goal)
    finding = reply.again(tidied(SHEETS[sheet]), lambda doubt: asked.append(doubt) or said)
    assert (finding.answer, len(asked)) == (expected, bool(said)), finding.reason


@pytest.mark.parametrize(
    ("goal", "expected", "named"),
    [
        ("sum of the costs", "$14.00", "“tbc” in row 2 of “Cost” can't be read"),
        ("how many jobs cost over $6", "1", "“tbc”"),
        ("how many are due in march 2026", "0", "“03/04/2026” in row 1"),
    ],
)
def test_an_answer_that_rests_on_an_unreadable_cell_names_it(builtin, goal, expected, named):
    finding = asking(builtin, "unread", goal)
    assert (finding.answer, finding.unsure) == (expected, True)
    assert named in finding.reason
    assert not asking(builtin, "unread", "how many are due in 2026").unsure


@pytest.mark.parametrize(
    ("goal", "at_first", "in_the_end"),
    [
        ("what is the status of Acme", "Paid", "Overdue"),
        ("what is the status of the last invoice", "Paid", "Sent"),
        ("what's the total", "$1,440.00", "$2,215.00"),
    ],
)
def test_what_the_first_page_states_gives_way_to_the_whole_list(builtin, goal, at_first, in_the_end):
    whole = tidied(SHEETS["invoices"])
    footer = {"footer": [["Total", "", "", "$1,440.00", ""]], "footer_nodes": ["f"]}
    first = with_rows(whole, range(3)).model_copy(update=footer)
    content = Content(page=Page(table="t", url="https://a.test/"), sheets=[first])
    reply = answer(asked_in(goal), content, builtin.english.meaning)
    assert (reply.finding.answer, reply.again(whole).answer) == (at_first, in_the_end)


def test_a_last_row_that_looks_like_a_total_and_adds_nothing_up_is_named(builtin):
    finding = asking(builtin, "bare", "sum of the amounts")
    assert (finding.answer, finding.unsure) == ("$36", True)
    assert "“Carried over” in row 4" in finding.reason


def test_a_page_size_is_no_count(builtin):
    sizes = [Option(label="25"), Option(label="50", selected=True)]
    size = Element(
        index=1, node="size", role="combobox", name="Number of invoices", value="50", options=sizes
    )
    page = Page(table="t", url="https://a.test/", language="en", elements=[size])
    content = Content(page=page, sheets=[tidied(SHEETS["invoices"])])
    assert (
        answer(asked_in("how many invoices are there"), content, builtin.english.meaning).finding.answer
        == "8"
    )


@pytest.mark.parametrize(
    ("sheet", "name", "rows"), [("orders", "Colgate Total", 5), ("invoices", "Total", 8)]
)
def test_an_export_keeps_a_record_that_is_named_like_a_total(sheet, name, rows):
    _, *saved = csv.reader(as_text(tidied(SHEETS[sheet]), "csv").splitlines())
    assert (len(saved), [row[1] for row in saved].count(name)) == (rows, 1)
