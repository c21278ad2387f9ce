"""Questions and exports through the real extension, host and model."""

import csv
import io
import json
import random
import re
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook
from support.commands import succeeded, tabhand
from support.site import ROOT
from tabhand.scratch.cards import deny

MARKED = "[...(CSS.highlights.get('tabhand-answer') ?? [])].map((range) => range.toString().trim())"
STATES = ("Paid", "Overdue", "Sent")


def fixture_page(browser, site, name):
    return browser.open(
        site.page((ROOT / "fixtures/answers/pages" / name).read_text("utf-8"), f"answers/{name}")
    )


def invoices(numbers):
    rows = "".join(f"<tr><td>INV-{n}<td>{STATES[n % 3]}<td>${n:,}.50" for n in numbers)
    head = "<thead><tr><th>Invoice<th>Status<th>Amount</thead>"
    return f"<title>Invoices</title><h1>Invoices</h1><table>{head}<tbody>{rows}</tbody></table>"


def overdue(numbers):
    return [n for n in numbers if STATES[n % 3] == "Overdue"]


def saved(reason):
    path = Path(re.search(r" to (.+?\S)\.(?: That|$)", reason)[1])
    data = path.read_bytes()
    path.unlink()
    return data


def address(page):
    """`page.url` lags behind a navigation that Playwright did not wait for."""
    return page.evaluate("location.href")


def run_approved(card):
    return "Approve run" if "Approve run" in card.buttons else "Approve"


@pytest.fixture
def paged(site):
    """Eleven invoices on three pages."""
    for page in (1, 2, 3):
        links = [f"<a href='{n}.html'>{n}</a>" if n != page else f"<b>{n}</b>" for n in (1, 2, 3)]
        rows = range(4 * page - 3, min(12, 4 * page + 1))
        site.page(f"{invoices(rows)}<nav>{' '.join(links)}</nav>", f"paged/{page}.html")
    return lambda page: site.url(f"paged/{page}.html")


def test_an_answer_is_quoted_and_highlighted_without_a_card(browser, site):
    page = fixture_page(browser, site, "order.html")
    html = page.content()
    for goal, answer in [
        ("whats the total incl shipping", "$158.07"),
        ("what's the unit price of the trail map", "$6.25"),
        ("how long does a refund take", "Refunds go back to the original card and take five business days."),
    ]:
        ran = browser.run(goal, page)
        assert (ran.result.status, ran.result.answer, ran.cards) == ("done", answer, [])
        assert page.evaluate(MARKED) == [answer]
    assert page.content() == html
    page.mouse.click(5, 5)
    assert page.evaluate(MARKED) == []

    lookalike = browser.run("what's the billing address", page).result
    assert (lookalike.status, lookalike.answer) == ("blocked", None)
    words, cards = browser.run_from_popup("what's the tracking number", page)
    assert "JD0146000038281" in words
    assert not cards


def test_the_sites_own_controls_are_left_to_the_loop(browser, site):
    page = fixture_page(browser, site, "settings.html")
    browser.run("where do i change my password", page)
    assert address(page).endswith("#s")
    page = browser.open(site.page(invoices([1, 2]) + "<form method=post><button>Export CSV</button></form>"))
    browser.run("export as csv", page)
    assert len(site.writes) == 1


def test_a_secret_is_no_answer(browser, site):
    page = fixture_page(browser, site, "settings.html")
    result = browser.run("what is my password", page).result
    assert result.status == "blocked"
    assert "canary" not in result.model_dump_json()


def test_ten_thousand_rows_are_all_counted_and_exported(browser, site):
    numbers = range(1, 10_001)
    page = browser.open(site.page(invoices(numbers)))
    total = browser.run("sum of the overdue invoices", page, timeout=120).result
    assert total.answer == f"${sum(n + 0.5 for n in overdue(numbers)):,.2f}"
    records = json.loads(saved(browser.run("save this table as json", page, timeout=120).result.reason))
    assert len(records) == len(numbers)
    assert records[9875] == {"Invoice": "INV-9876", "Status": "Paid", "Amount": "$9,876.50"}


def test_a_workbook_larger_than_a_message_arrives_whole(browser, site):
    rng = random.Random(1)
    notes = ["".join(rng.choices([chr(0x4E00 + n) for n in range(4000)], k=3000)) for _ in range(180)]
    rows = "".join(
        f"<tr><td><a href=/part/{n}>{n:05}</a><td>=A{n}<br>{note}<td>${n:,}.50<td><button>Edit</button>"
        for n, note in enumerate(notes)
    )
    head = "<meta charset=utf-8><table><thead><tr><th>Code<th>Note<th>Price<th>Actions</thead>"
    page = browser.open(site.page(f"{head}{rows}</table>"))
    data = saved(browser.run("export this table to excel", page, timeout=120).result.reason)
    assert len(data) > 1 << 20
    assert CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0).to_python() == [
        ["Code", "Note", "Price", "Code link"],
        *([f"{n:05}", f"=A{n}\n{note}", n + 0.5, site.url(f"part/{n}")] for n, note in enumerate(notes)),
    ]


def test_values_are_read_whole_and_once(browser, site):
    page = browser.open(
        site.page("""<h1>Your order</h1>
        <p><b>Shipping address:</b><br>Ada Li<br>4 Mill Lane<br>Leeds LS1 2AB</p>
        <div><h3>Billing address</h3><div>Bo Orr</div><div>9 Quay Road</div><div>York YO1 7HH</div>
          <h3>Return address</h3><p>Depot North</p><p>1 Dock Street</p><p>Hull</p></div>
        <p>Pickup address: Kiosk Three<br>2 High Street<br>Bath</p>
        <div><h3>Kettle</h3><p><span style="text-decoration:line-through">$59.00</span> $27.00</p></div>
        <table><tr><th>Order<th>Item<th>Postage<th>Weight
        <tr><td rowspan=3>1001<td>Mug<td rowspan=3>$16.00<td>1 kg<tr><td>Pot<td>2 kg<tr><td>Lid<td>soon
        <tr><td>1002<td>Colgate Total<td>$4.00<td>1 kg<tr><td>1008<td>Pan<td>$5.00<td>3 kg
        <tr><td colspan=2><b>Balance due</b><td><b>$25.00</b><td></table>""")
    )
    expected = {
        "what's the shipping address": ("done", "Ada Li\n4 Mill Lane\nLeeds LS1 2AB"),
        "what's the billing address": ("done", "Bo Orr\n9 Quay Road\nYork YO1 7HH"),
        "what's the return address": ("done", "Depot North\n1 Dock Street\nHull"),
        "what's the pickup address": ("done", "Kiosk Three\n2 High Street\nBath"),
        "how much is the kettle": ("done", "$27.00"),
        "total postage": ("done", "$25.00"),
        "how many orders": ("done", "3"),
        "sum of the weights": ("unverified", "7 kg"),
    }
    results = {goal: browser.run(goal, page).result for goal in expected}
    assert {goal: (result.status, result.answer) for goal, result in results.items()} == expected


def test_a_paginated_list_is_read_from_its_first_page_to_its_last(browser, paged):
    page = browser.open(paged(2))
    ran = browser.run("how many of these are overdue", page, cards=run_approved)
    assert (ran.result.status, ran.result.answer) == ("done", str(len(overdue(range(1, 12)))))
    assert "all 3 pages" in ran.result.reason
    # With no count, pages 2 and 1 are opened again, and then the user's own.
    assert [step.label for step in ran.result.steps] == ["1", "2", "3", "", "", ""]
    assert (len(ran.cards), address(page)) == (1, paged(2))
    assert [marked.split()[0][:5] for marked in page.evaluate(MARKED)] == ["INV-7"]

    here = browser.run("how many are overdue on this page", page)
    assert (here.result.answer, here.cards) == ("1", [])
    denied = browser.run("how many invoices are there", page, cards=deny).result
    assert (denied.status, denied.answer, address(page)) == ("denied", None, paged(2))

    page.goto(paged(1))
    later = browser.run("what's the amount of INV-6", page, cards=run_approved).result
    assert (later.answer, address(page)) == ("$6.50", paged(2))


def test_cards_that_a_button_loads_are_exported_once_each(browser, site):
    page = browser.open(
        site.page("""<h1>Lamps</h1><div id=list></div><button onclick="more(this)">Load more</button><script>
        let n = 0;
        function more(button) {
          for (const end = n + 3; n < end; ) list.innerHTML +=
            `<div class=card><h3>Lamp ${++n}</h3><p class=price><s>£99.00</s> £${n}.00</p>
             <button>Buy</button></div>`;
          if (n > 8) button.remove();
        }
        more()</script>""")
    )
    result = browser.run("export these products to csv", page, cards=run_approved).result
    rows = list(csv.reader(saved(result.reason).decode("utf-8-sig").splitlines()))
    assert rows == [["Title", "Price"], *([f"Lamp {n}", f"£{n}.00"] for n in range(1, 10))]


def test_a_list_that_draws_only_what_is_in_view_is_scrolled_through(browser, site):
    page = browser.open(
        site.page("""<h1>Parcels</h1><div id=pane style="height:400px;overflow:auto" onscroll="draw()">
        <div id=room style="height:2400px;position:relative"></div></div><script>
        function draw() {
          const first = Math.floor(pane.scrollTop / 40);
          room.innerHTML = Array.from({length: Math.min(12, 60 - first)}, (_, n) => first + n).map((n) =>
            `<div class=item style="position:absolute;top:${n * 40}px"><b>Parcel ${n}</b>
             <i>${n % 4 ? "Sent" : "Lost"}</i></div>`
          ).join("");
        }
        draw()</script>""")
    )
    result = browser.run("how many parcels are lost", page, cards=run_approved).result
    assert (result.status, result.answer) == ("done", "15"), result.reason


def test_an_export_stays_text_in_a_spreadsheet(browser, site):
    page = browser.open(
        site.page("""<meta charset=utf-8><title>../Stock</title><input type=password value=swordfish99>
        <table><thead><tr><th rowspan=2>Depot<th colspan=2>Part<th rowspan=2>Change
        <tr><th>Code<th>Note</thead>
        <tr><td rowspan=2>Köln<td>00123<td>=HYPERLINK("x")<td>-4.50
        <tr><td>12345678901234567<td>says "swordfish99", twice<td>+3
        <tr><td>北京<td colspan=2>@none<td>0
        <tfoot><tr><td colspan=3>Total<td>-1.50</table>""")
    )
    expected = [
        ["Depot", "Part Code", "Part Note", "Change"],
        ["Köln", "'00123", '\'=HYPERLINK("x")', "-4.50"],
        ["Köln", "'12345678901234567", 'says "[redacted]", twice', "+3"],
        ["北京", "'@none", "", "0"],
    ]
    page.bring_to_front()
    printed = json.loads(
        succeeded(tabhand("run", "this table -> csv pls", "--json", TABHAND_HOME=browser.home))
    )
    assert list(csv.reader(printed["answer"].splitlines())) == expected
    assert "secrets in 1 cell masked" in printed["reason"]
    data = saved(printed["reason"])
    assert data.startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(data.decode("utf-8-sig").splitlines())) == expected

    assert browser.run("copy the table to the clipboard", page).result.status == "done"
    page.set_content("<textarea></textarea>")
    page.focus("textarea")
    page.keyboard.press("ControlOrMeta+v")
    page.wait_for_function("document.querySelector('textarea').value")
    assert list(csv.reader(page.input_value("textarea").splitlines(), delimiter="\t")) == expected


def test_steps_may_come_before_the_question(browser, site):
    site.page("<h1>Ferry booking</h1><dl><dt>Departure<dd>08:45<dt>Arrival<dd>11:10</dl>", "ferry.html")
    page = browser.open(
        site.page("<h1>Bookings</h1><a href=ferry.html>Ferry booking</a> <a href=#h>Hotel booking</a>")
    )
    result = browser.run("open the ferry booking and tell me the arrival time", page).result
    assert (result.answer, len(result.steps)) == ("11:10", 1)


def test_a_name_on_a_later_page_beats_a_lookalike_on_an_earlier_one(browser, site):
    pages = [("Globex", "Hooli"), ("Acme Labs", "Initech"), ("Acme", "Umbrella")]
    for number, names in enumerate(pages, 1):
        rows = "".join(f"<tr><td>{name}<td>Plan {number}<td>${number}0.00" for name in names)
        links = " ".join(f"<a href='{n}.html'>{n}</a>" if n != number else f"<b>{n}</b>" for n in (1, 2, 3))
        table = f"<table><tr><th>Customer<th>Plan<th>Balance{rows}</table>"
        site.page(f"<h1>Accounts</h1>{table}<nav>{links}</nav>", f"accounts/{number}.html")
    page = browser.open(site.url("accounts/1.html"))
    for start in (1, 2):
        page.goto(site.url(f"accounts/{start}.html"))
        result = browser.run("what's the balance of Acme", page, cards=run_approved).result
        assert (result.status, result.answer) == ("done", "$30.00"), result.reason
