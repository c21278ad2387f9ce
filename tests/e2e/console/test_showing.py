"""A way that is shown once serves other wordings and other records, after a restart too."""

import os
import signal

from support.consent import until
from tabhand.bridge.client import request_run
from tabhand.lab.puppet import in_background
from tabhand.protocol.messages import Start
from tabhand.scratch.cards import approve_run
from tabhand.scratch.cdp import wait_for


def shown(browser, console, goal, by_hand, asks=False):
    """Runs the goal, and does its part by hand where Tabhand is lost, or with `asks` at its first card."""
    page = console.page
    start = Start(method="start", goal=goal, tab_id=browser.tab_id(page), may_show=True)
    running = in_background(lambda: request_run(start, root=browser.home))

    def watches():
        return "Tabhand watches" in getattr(browser.cards.current(), "text", "")

    if asks:
        browser.cards.press("Show the way", 60)
    with browser.cards.answering(lambda card: None if "Continue" in card.buttons else approve_run(card)):
        until(page, watches)
    for role, name in by_hand:
        page.get_by_role(role, name=name, exact=True).click()
        page.wait_for_timeout(500)
    browser.cards.press("Continue")
    with browser.cards.answering(approve_run):
        return running.result(60)


def test_the_run_goes_on_from_where_it_was_led(browser, console):
    result = shown(browser, console, "set the storage quota to 25", [("link", "Cellar"), ("button", "Zed")])
    assert (console.settings["quota"], result.status) == ("25", "done"), result
    os.kill(old := browser.host_pid(), signal.SIGTERM)
    wait_for(lambda: browser.host_pid() != old, "a new host", 60)
    console.page.goto(f"{console.url}/#/jobs")
    ran = console.run("change the disk quota to 40")
    assert console.settings["quota"] == "40", ran.result
    assert [step.label for step in ran.result.steps] == ["Cellar", "Zed", "Storage quota", "Save"]


def test_a_command_in_the_sites_own_word_is_learnt_for_every_record(browser, console):
    way = [("link", "price_check"), ("button", "Open overflow menu"), ("menuitem", "Mothball")]
    shown(browser, console, "archive the price_check job", way, asks=True)
    assert len(console.writes) == 1
    kept = "".join(path.read_text() for path in browser.home.glob("sitemaps/*"))
    assert "Mothball" in kept
    assert "price" not in kept
    console.page.goto(f"{console.url}/#/reports")
    ran = console.run("please archive send_invoices")
    assert console.job("send_invoices").get("state") == "Mothballed", ran.result
    console.page.goto(f"{console.url}/#/jobs")
    console.run("duplicate nightly_backup")
    assert "state" not in console.job("nightly_backup")


def test_an_offer_that_is_declined_ends_as_the_search_did(browser, console):
    start = Start(
        method="start", goal="turn on telepathy", tab_id=browser.tab_id(console.page), may_show=True
    )
    with browser.cards.answering(approve_run) as cards:
        result = request_run(start, root=browser.home)
    assert "Will you show the way?" in cards[-1].text
    assert "Approve" not in cards[-1].buttons
    assert (result.status, result.reason.startswith("Found nothing"), console.writes) == ("blocked", True, [])
