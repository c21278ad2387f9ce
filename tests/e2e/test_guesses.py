"""Where the goal's words may mean other rows, the user is told before a change, and no answer is `done`."""

import pytest
from tabhand.scratch.cards import approve

ROWS = [
    ("INV-1", "Acme Labs", "2025-03-20", "2025-05-02", "$10.00"),
    ("INV-2", "Globex Corporation", "2025-01-11", "2025-03-09", "$20.00"),
    ("INV-3", "Globex Corporation", "2025-02-14", "2025-03-01", "$40.00"),
    ("INV-4", "Initech", "2025-02-02", "2025-02-03", "$80.00"),
]


def invoices(browser, site, dates=("Issued", "Due")):
    head = "".join(f"<th>{name}" for name in ("Invoice", "Customer", *dates, "Amount", ""))
    delete = "fetch('/delete/{}', {{method: 'POST'}}).then(() => this.closest('tr').remove())"
    rows = "".join(
        f'<tr><td>{"<td>".join(row)}<td><button onclick="{delete.format(row[0])}">Delete</button>'
        for row in ROWS
    )
    table = f"<table><thead><tr>{head}</thead><tbody>{rows}</tbody></table>"
    return browser.open(site.page(f"<title>Invoices</title><h1>Invoices</h1>{table}"))


@pytest.mark.parametrize(
    ("goal", "dates", "status", "answer"),
    [
        ("sum of the Acme invoices", ("Issued", "Due"), "unverified", "$10.00"),
        ("what's the amount for Acme", ("Issued", "Due"), "unverified", "$10.00"),
        ("sum of the Globex invoices", ("Issued", "Due"), "done", "$60.00"),
        ("how many invoices are from march 2025", ("Due", "Issued"), "done", "2"),
        ("how many invoices are from march 2025", ("Shipped", "Paid"), "unverified", "1"),
        ("how many invoices were paid in march 2025", ("Shipped", "Paid"), "done", "2"),
        ("how many invoices are from 2025", ("Shipped", "Paid"), "done", "4"),
        ("which invoice is the oldest", ("Shipped", "Paid"), "unverified", "INV-2"),
    ],
)
def test_an_answer_that_rests_on_a_guess_is_unverified(browser, site, goal, dates, status, answer):
    result = browser.run(goal, invoices(browser, site, dates)).result
    assert (result.status, (result.answer or "").split(" ")[0]) == (status, answer), result.reason


@pytest.mark.parametrize(("name", "is_told"), [("Acme", True), ("Globex", False)])
def test_a_jobs_card_says_that_a_lookalike_was_taken(browser, site, name, is_told):
    def careful(card):
        return "Deny" if "was taken for it" in card.text else approve(card)

    ran = browser.run(f"delete all invoices from {name}", invoices(browser, site), cards=careful)
    deleted = sorted(request.path for request in site.writes)
    assert deleted == ([] if is_told else ["/delete/INV-2", "/delete/INV-3"]), ran.result.reason
    assert (ran.result.status == "denied") == is_told


@pytest.mark.parametrize(
    ("goal", "dates"),
    [
        ("delete the largest invoice from Acme", ("Issued", "Due")),
        ("delete the oldest invoice", ("Shipped", "Paid")),
    ],
)
def test_one_record_is_not_picked_on_a_guess_without_a_question(browser, site, goal, dates):
    def refuse(card):
        return next((name for name in card.buttons if "No, stop" in name), None) or approve(card)

    ran = browser.run(goal, invoices(browser, site, dates), cards=refuse)
    assert (ran.result.status, site.writes) == ("blocked", []), ran.result.reason
    assert "You said no" in ran.result.reason


ORDER = """<title>Order</title><h1>Order</h1><dl><dt>Shipping address<dd>Mara Lindqvist, Bristol
<dt>Last name<dd>Lindqvist<dt>Phone<dd>0117 496 0123</dl>"""


def test_a_label_that_is_only_near_the_question_is_unverified(browser, site):
    page = browser.open(site.page(ORDER))
    goals = ("who is the courier", "what is my surname", "what's the phone number")
    assert [browser.run(goal, page).result.status == "done" for goal in goals] == [False, True, True]


def test_a_sentence_without_the_questions_words_is_unverified(browser, site):
    html = "<title>Order</title><h1>Order</h1><p>Placed on 4 March 2026 · Status: Shipped</p>"
    page = browser.open(site.page(html))
    goals = ("when will it arrive", "when was it placed")
    assert [browser.run(goal, page).result.status == "done" for goal in goals] == [False, True]
