"""Goals about other tabs, through the real extension, host and model."""

import pytest
from support.consent import store
from tabhand.protocol.answers import Content, ReadContent
from tabhand.protocol.base import TabhandError, Wire
from tabhand.protocol.tabs import CarryValue, CloseTabs, ListTabs, OpenTabs
from tabhand.scratch.cards import deny

ORDER = (
    "<title>Your order - Shop</title><dl><dt>Order number<dd>58213<dt>Tracking number<dd>JD0146000038281</dl>"
)
CLAIM = (
    "<title>Lost parcel</title><label>Name <input id=who></label><label>Tracking code <input id=code></label>"
)


def front(browser):
    return browser.scratch.in_worker("chrome.tabs.query({active: true}).then(([tab]) => tab.title)")


def titles(browser):
    return set(
        browser.scratch.in_worker("chrome.tabs.query({}).then((tabs) => tabs.map((tab) => tab.title))")
    )


def elsewhere(browser, site, html):
    """On another origin than `site.page` gives."""
    return browser.open(site.page(html).replace(site.url(), site.other_url()))


@pytest.fixture
def titled(browser, site):
    return lambda *names: [browser.open(site.page(f"<title>{name}</title><p>Text")) for name in names]


def test_a_tab_is_found_by_its_site_or_its_meaning_and_a_tie_asks(browser, titled):
    *_, home = titled("Board - Jira", "Inbox (3)", "Budget - Docs", "Minutes - Docs", "Home")
    assert browser.run("go to my jira tab", home, cards=deny).result.status == "denied"
    assert front(browser) == "Home"
    for goal, title in [("go to my jira tab", "Board - Jira"), ("switch to the mail tab", "Inbox (3)")]:
        assert browser.run(goal, home).result.status == "done"
        assert front(browser) == title

    ran = browser.run(
        "go to the docs tab", home, cards=lambda card: next(b for b in card.buttons if "Budget" in b)
    )
    assert "Minutes" in ran.cards[0].text
    assert front(browser) == "Budget - Docs"
    missing = browser.run("go to my spotify tab", home)
    assert (missing.result.status, missing.cards, front(browser)) == ("blocked", [], "Home")


def test_one_card_lists_what_will_close(browser, titled):
    *_, home = titled("Cats - YouTube", "(2) Dogs - YouTube", "YouTube alternatives - Blog", "Home")
    before = titles(browser)
    browser.run("close all the youtube tabs", home, cards=deny)
    assert titles(browser) == before

    words, (card,) = browser.run_from_popup("close all the youtube tabs", home)
    assert all(part in card.text for part in ("Close 2 tabs", "Cats", "Dogs"))
    assert before - titles(browser) == {"Cats - YouTube", "(2) Dogs - YouTube"}
    assert "Closed 2 tabs" in words
    assert browser.run("close this tab", home).result.status == "done"
    assert "Home" not in titles(browser)


def test_the_pages_own_tabs_win(browser, site, titled):
    titled("Reviews")
    tabs = "".join(
        "<button role=tab aria-selected=false"
        f" onclick='this.ariaSelected=true;document.title=this.id' id={name}>{name}</button>"
        for name in ("Details", "Specs", "Reviews")
    )
    page = browser.open(site.page(f"<title>Kettle</title><div role=tablist>{tabs}</div>"))
    for goal, title in [("open the Reviews tab", "Reviews"), ("switch to the second tab", "Specs")]:
        browser.run(goal, page)
        assert page.title() == title


def test_a_goal_runs_in_the_tab_that_it_names(browser, site, titled):
    rows = "".join(
        f"<li>{subject} <form method=post action=/archive><button name=mail"
        f" value={number}>Archive</button></form>"
        for number, subject in enumerate(("Lunch on Friday", "Weekly newsletter", "Your receipt"))
    )
    elsewhere(browser, site, f"<title>Inbox - Mail</title><ul>{rows}</ul>")
    elsewhere(browser, site, ORDER)
    (home,) = titled("Home")
    asked = browser.run("what's the order number in the shop tab?", home)
    assert (asked.result.answer, asked.cards, front(browser)) == ("58213", [], "Home")
    ran = browser.run("in the mail tab, archive the newsletter", home)
    assert [request.body for request in site.writes] == ["mail=1"]
    assert "localhost" in ran.cards[-1].text


def test_a_value_is_copied_after_a_card_with_it_and_both_sites(browser, site):
    order = elsewhere(browser, site, ORDER)
    claim = browser.open(site.page(CLAIM))
    claim.focus("#code")
    goal = "copy the tracking no from the order tab into this box"
    browser.run(goal, claim, cards=deny)
    assert claim.input_value("#code") == ""
    claim.focus("#code")
    ran = browser.run(goal, claim)
    assert (claim.input_value("#code"), claim.input_value("#who")) == ("JD0146000038281", "")
    (card,) = ran.cards
    assert all(part in card.text for part in ("JD0146000038281", "localhost", "127.0.0.1"))
    assert ran.result.status == "done"

    assert (
        browser.run("copy the invoice number from the order tab into name", claim).result.status == "blocked"
    )
    browser.run("copy the order number to the name field in the lost parcel tab", order)
    assert claim.input_value("#who") == "58213"


@pytest.mark.parametrize(
    "box", ["<textarea id=box aria-label=Message></textarea>", "<div id=box contenteditable></div>"]
)
def test_a_copied_value_goes_in_at_the_caret_and_the_draft_stays(browser, site, box):
    elsewhere(browser, site, ORDER)
    page = browser.open(site.page(f"<title>Support</title>{box}"))
    page.locator("#box").press_sequentially("Parcel  is late")
    for _ in " is late":
        page.keyboard.press("ArrowLeft")
    ran = browser.run("copy the tracking number from the order tab into this box", page)
    assert page.evaluate("box.value ?? box.innerText").split() == ["Parcel", "JD0146000038281", "is", "late"]
    assert "at the caret" in ran.cards[0].text
    assert ran.result.status == "done"


def test_the_extension_keeps_a_blocked_tab_from_the_host(puppet, site):
    blocked, page = elsewhere(puppet, site, ORDER), puppet.open(site.page(CLAIM))
    other = puppet.browser.tab_id(blocked)
    with puppet.begin(page) as run:
        read = ReadContent(method="read_content", run=run.run, tab_id=other)
        assert run.call(read, Content).facts
        with pytest.raises(TabhandError, match="not read in that tab"):
            run.call(
                CarryValue(method="carry_value", run=run.run, tab_id=other, value="made up", typed="made up"),
                Wire,
            )
        store(puppet, sites={site.other_url().rstrip("/"): "block"})
        try:
            listed = run.call(ListTabs(method="list_tabs", run=run.run), OpenTabs).tabs
            assert [tab.title for tab in listed] == ["Lost parcel"]
            for call in (read, CloseTabs(method="close_tabs", run=run.run, tab_ids=[other])):
                with pytest.raises(TabhandError, match="may not use"):
                    run.call(call, Wire)
        finally:
            store(puppet, sites={})
    assert not run.cards
