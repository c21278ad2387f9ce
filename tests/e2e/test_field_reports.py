"""Faults that people reported in other browser agents, each as a whole goal, judged by the page or server."""

from threading import Event
from urllib.parse import parse_qsl

import pytest
from support.consent import PATIENCE
from support.gestures import preferences
from support.site import ROOT
from tabhand.lab.bench.runner import host_agent
from tabhand.lab.puppet import in_background
from tabhand.scratch.cards import approve

# By page of fixtures/pages/reports: the goal, and what the page must have recorded.
GOALS = {
    "scripted-div.html": ("show more", ["expanded"]),
    "scripted-div.html#pointer": ("show more", ["expanded"]),
    "shadow-link.html#open": ("open the FAQ", ["faq"]),
    "shadow-link.html#closed": ("open the FAQ", ["faq"]),
    "bare-text-host.html": ("click yesterday", ["yesterday"]),
    "collapsed-twin.html": ("click archive", ["visible"]),
    "lazy-sidebar.html": ("open Webhooks", ["Webhooks"]),
    "hover-menu.html": ("rename the Trip chat", ["rename Trip"]),
    "decoy-search.html": ("search for pants", ["text pants"]),
    "formatter.html": ("set amount to 1", ["1.00"]),
    "late-lookup.html": ("choose customer 5521", ["id 5521"]),
    "virtual-select.html": ("country Uruguay", ["Uruguay"]),
    "trusted-only.html": ("press Continue", ["trusted"]),
    "modal.html": ("confirm the order", ["confirmed"]),
}


@pytest.fixture
def allowed(browser, site):
    """Harmless steps need no card, which saves the time that one takes to arm."""
    with preferences(browser.scratch, site, trusted=True):
        yield


def begin(browser, goal, page):
    page.bring_to_front()
    return in_background(host_agent(browser), goal, browser.tab_id(page), Event())


@pytest.mark.parametrize("name", GOALS)
def test_the_goal_is_met_and_nothing_else_is_done(browser, site, allowed, name):
    goal, expected = GOALS[name]
    page = browser.open(site.url(f"reports/{name}"))
    result = browser.run(goal, page).result
    assert page.evaluate("record") == expected, [result.reason, *(s.summary for s in result.steps)]


def test_a_form_in_a_frame_of_another_site(browser, site):
    site.page("<label>Street <input></label> <label>Postcode <input id=code></label>", "address")
    page = browser.open(site.page(f"<h1>Checkout</h1><iframe src={site.other_url('address')}></iframe>"))
    ran = browser.run("set postcode to 10115", page)
    assert page.frame_locator("iframe").locator("#code").input_value() == "10115"
    assert "localhost" in ran.cards[0].text


def test_a_list_that_reorders_under_the_card(browser, site):
    page = browser.open(site.url("reports/reused-rows.html"))
    run = begin(browser, "delete invoice 1042", page)
    browser.cards.wait(60)
    page.evaluate("invoices.push(invoices.shift()); draw()")
    with browser.cards.answering(approve):
        run.result(PATIENCE)
    assert page.evaluate("record") == ["deleted 1042"]


def test_only_the_starting_tab_changes(browser, site):
    url = site.page("<label><input type=checkbox> Newsletter</label>")
    other, page = browser.open(url), browser.open(url)
    run = begin(browser, "tick newsletter", page)
    browser.cards.wait(60)
    other.bring_to_front()
    with browser.cards.answering(approve):
        run.result(PATIENCE)
    assert (page.is_checked("input"), other.is_checked("input")) == (True, False)


def test_a_window_that_the_click_opens(browser, site, allowed):
    site.page("<title>Invoice</title><form method=post action=/download><button>Download</button>", "invoice")
    page = browser.open(
        site.page("<h1>Order 7</h1><button onclick=\"window.open('/invoice')\">Invoice</button>")
    )
    result = browser.run("open the invoice and click Download", page).result
    assert [request.path for request in site.writes] == ["/download"], result


def test_ten_fields_take_two_cards(browser, site):
    values = {
        "name": "Sam",
        "company": "Acme",
        "street": "Elm Road",
        "city": "Porto",
        "region": "Norte",
        "postcode": "4000",
        "country": "Portugal",
        "phone": "912345678",
        "email": "sam@example.test",
        "team": "Sales",
    }
    fields = "".join(f"<p><label>{name.title()} <input name={name}></label>" for name in values)
    page = browser.open(site.page(f"<form method=post action=/joined>{fields}<button>Submit</button></form>"))
    ran = browser.run(", ".join(f"{name} {value}" for name, value in values.items()) + " and submit", page)
    [sent] = site.writes
    assert dict(parse_qsl(sent.body)) == values
    assert len(ran.cards) == 2


def test_one_order_among_ten_thousand(browser, site, allowed):
    site.page("<title>Order 9876</title><h1>Order 9876</h1>", "orders/9876")
    rows = "".join(f"<tr><td><a href=/orders/{n}>Order {n}</a><td>{n % 400}.50" for n in range(1, 10_001))
    page = browser.open(site.page(f"<table style='table-layout:fixed;width:100%'>{rows}</table>"))
    result = browser.run("open order 9876", page).result
    assert page.evaluate("location.pathname") == "/orders/9876", result


def test_beside_another_extensions_frame(browser, site):
    cdp = browser.scratch.cdp
    neighbour = cdp.send("Extensions.loadUnpacked", {"path": str(ROOT / "fixtures/pages/act/neighbour")})
    try:
        url = site.page("<form method=post action=/ok><input aria-label=Note><button>OK</button></form>")
        page = browser.open(f"{url}#at-once")
        page.wait_for_selector("iframe", state="attached")
        browser.run("click OK", page)
    finally:
        cdp.send("Extensions.uninstall", neighbour)
    assert [request.path for request in site.writes] == ["/ok"]
