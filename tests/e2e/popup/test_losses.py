"""Slips of the hand, and endings out of the blue, lose nothing."""

import pytest
from playwright.sync_api import expect
from support.books import books
from support.commands import succeeded, tabhand
from support.consent import card_frame, until
from support.screens import own_page
from tabhand.memory.history import Store, new_id
from tabhand.protocol.history import PastRun
from tabhand.scratch.browser import scratch_browser
from tabhand.scratch.cards import approve
from tabhand.scratch.cdp import wait_for

FORM = """<h1>Contact</h1><form method=post action=ACTION>
<label>Name <input name=name></label> <button>Save</button></form>"""


def goal_box(popup):
    return popup.get_by_label("Goal", exact=True)


def second_click(page, button):
    """The rest of a double click, on what has come to lie under the pointer."""
    button.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


def test_a_double_click_on_run_does_not_stop_the_run(browser, site):
    browser.open(site.page(FORM.replace("ACTION", "/contact")))
    popup = own_page(browser, "popup")
    goal_box(popup).fill("click Save")
    popup.get_by_role("button", name="Run", exact=True).click()
    second_click(popup, popup.get_by_role("button", name="Stop"))
    goal_box(popup).press("Enter")
    browser.cards.press("Approve")
    expect(popup.get_by_role("status").locator(".note")).to_be_visible()
    expect(popup.get_by_role("alert")).to_be_empty()
    assert len(site.writes) == 1


def test_clearing_asks_first_and_spares_what_a_search_hides(browser, history):
    for goal in ("pay Globex", "call Acme", "write to Globex"):
        history.add(PastRun(id=new_id(), at=1e9, goal=goal, tab_id=1, url="http://a.test/", status="done"))
    screen = own_page(browser, "history")
    clear = screen.get_by_role("button", name="Clear history")
    clear.dblclick()
    expect(screen.get_by_role("button", name="Delete every run?")).to_be_focused()
    screen.get_by_role("searchbox").focus()
    clear.focus()
    for _ in range(2):
        screen.keyboard.down("Enter")
    screen.keyboard.up("Enter")
    expect(screen.get_by_role("button", name="Delete every run?")).to_be_focused()
    screen.get_by_role("searchbox").fill("globex")
    for name in ("Delete these runs", "Delete every run found?"):
        screen.get_by_role("button", name=name).click()
    expect(screen.get_by_role("status")).to_have_text("No run has those words.")
    assert [run.goal for run in history.runs()] == ["call Acme"]


def test_search_finds_a_value_that_was_typed_on_a_card(browser, site, history):
    page = browser.open(site.page(FORM.replace("ACTION", "/contact")))
    browser.start_from_popup("change the name", page)
    box = card_frame(page).get_by_role("textbox")
    box.fill("Marigold")
    box.press("Enter")
    with browser.cards.answering(lambda card: "Approve" if "Approve" in card.buttons else None):
        browser.ending(page)
    browser.run("scroll down", page)
    screen = own_page(browser, "history")
    expect(screen.locator(".goal")).to_have_count(2)
    screen.get_by_role("searchbox").fill("marigold")
    expect(screen.locator(".goal")).to_have_text(["change the name"])


def test_a_run_that_saved_is_in_the_history_after_the_browser_quits(fetched_model, site, tmp_path):
    with scratch_browser(home=tmp_path / "home") as browser, browser.cards.answering(approve):
        tab = browser.open(site.page(FORM.replace("ACTION", "/slow?delay=20000")))
        browser.enter_goal(browser.open_popup(tab), "set the name to Marigold and save")
        wait_for(lambda: site.writes, "the save", 90)
    (run,) = Store(tmp_path / "home").runs()
    assert (run.goal, run.status) == ("set the name to Marigold and save", "error")
    assert run.steps[0].summary == "Typed “Marigold” into “Name”"


def typed_and_closed(browser, page, text):
    with browser.popup(page) as popup:
        goal_box(popup).fill(text)


def draft_in(browser, page):
    """What the worker would give a popup on that tab."""
    call = {"method": "read_draft", "tabId": browser.tab_id(page)}
    ask = """(call) => new Promise((resolve) => { const port = chrome.runtime.connect({name: "panel"});
        port.onMessage.addListener((reply) => reply.replyTo && resolve(reply.result));
        port.postMessage({id: 1, call}) })"""
    return own_page(browser, "options").evaluate(ask, call)


def test_a_half_typed_goal_comes_back_in_its_tab_without_its_secret(browser, site, history):
    page, other = (browser.open(site.page("<button>Go</button>")) for _ in range(2))
    typed_and_closed(browser, page, "open my account and set the password to canary-7 and ")
    with browser.popup(page) as popup:
        expect(goal_box(popup)).to_have_value("open my account and set the password to [redacted] and ")
        popup.keyboard.type("x")
        expect(goal_box(popup)).to_have_value("open my account and set the password to x and ")
    assert draft_in(browser, other) == ""
    browser.run_from_popup("click Go", page)
    assert draft_in(browser, page) == ""


@pytest.mark.parametrize("command", ["off", "clear"])
def test_a_half_typed_goal_follows_the_history(browser, site, history, command):
    page = browser.open(site.page("<p>Hello"))
    typed_and_closed(browser, page, "set the name to Marigold and")
    until(page, lambda: draft_in(browser, page) == "set the name to Marigold and")
    succeeded(tabhand("history", command, TABHAND_HOME=browser.home))
    assert draft_in(browser, page) == ""
    if command == "off":
        typed_and_closed(browser, page, "set the name to Marigold and")
        assert draft_in(browser, page) == ""


def test_a_fill_that_is_struck_out_keeps_its_old_value_and_the_rest_is_proved(browser, history):
    with books() as office:
        page = browser.open(f"{office.url}/products/1")
        browser.start_from_popup("set the price to 55 and the stock to 7, then save", page)
        card_frame(page).get_by_label("Strike out 1").click()
        with browser.cards.answering(approve):
            ending = browser.ending(page)
        assert office.records["products"][1] == {"Name": "Kettle", "Price": "40.00", "Stock": "7"}
    assert ending.startswith("Done") and ending.endswith("You struck out “Price”."), ending
    run = next(history.runs())
    assert ([step.label for step in run.steps], run.fills) == (["Stock", "Save"], {"7": "Stock"})
