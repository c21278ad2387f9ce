"""Undo, judged by the server's state before the run and after its reversal."""

from copy import deepcopy

import pytest
from support.screens import own_page
from tabhand.memory.history import Store
from tabhand.scratch.cards import approve, approve_run


@pytest.mark.parametrize(
    ("goal", "cards"),
    [
        ("set the owner of price_check to Dalia and its retries to 5", 1),
        ("rename nightly_backup to weekly_backup", 1),
        ("pause send_invoices", 1),
        ("star price_check", 1),
        ("star all jobs owned by Amara", 1),
        ("create a job called nightly", 2),
    ],
)
def test_the_app_is_as_it_was(console, goal, cards):
    before = deepcopy(console.jobs)
    did = console.run(goal)
    assert console.jobs != before, did.result
    console.page.goto(f"{console.url}/#/reports") if cards == 1 else None
    ran = console.run("undo that")
    assert (console.jobs, ran.result.status) == (before, "done"), ran.result
    assert len(ran.cards) == cards
    assert console.run("undo that").result.status == "blocked"
    assert console.jobs == before


def test_a_page_whose_address_holds_an_id_is_found_again(console):
    console.page.goto(f"{console.url}/#/odds/3f2b8c1e-9a47-4d6b-b1c0-5e7a2d9f4c63")
    console.run("set the storage quota to 25")
    console.page.goto(f"{console.url}/#/reports")
    ran = console.run("undo that")
    assert (console.settings["quota"], len(console.writes), len(ran.cards)) == ("10", 2, 1), ran.result
    assert "3f2b8c1e" not in ran.cards[0].text


def test_a_value_that_has_changed_since_is_left(console):
    console.run("set the owner of price_check to Dalia and its retries to 5")
    console.job("price_check")["retries"] = "8"
    ran = console.run("undo that")
    assert (ran.result.status, len(console.writes)) == ("blocked", 1)
    assert "“Retries” has been changed since, to “8”" in ran.result.reason


def test_an_undo_that_finds_nothing_to_change_is_unverified_and_can_be_tried_again(console):
    console.run("set the owner of price_check to Dalia")
    console.job("price_check")["owner"] = "Chen"
    assert (console.run("undo that").result.status, len(console.writes)) == ("unverified", 1)
    console.job("price_check")["owner"] = "Dalia"
    assert (console.run("undo that").result.status, console.job("price_check")["owner"]) == ("done", "Chen")


def test_a_new_record_that_is_gone_has_no_stand_in(console):
    console.run("create a job called price")
    del console.jobs[max(console.jobs, key=int)]
    console.page.reload()
    ran = console.run("undo that")
    assert (ran.result.status, len(console.jobs)) == ("blocked", 4), ran.result


def test_a_deletion_is_said_to_last(console):
    console.run("delete send_invoices")
    ran = console.run("undo that")
    assert (ran.result.status, ran.cards) == ("blocked", [])
    assert "can't be brought back" in ran.result.reason


def test_a_run_that_was_denied_half_way_has_its_fields_put_back(console):
    console.page.goto(f"{console.url}/#/odds")
    console.run("set the storage quota to 25", lambda card: "Deny" if "→" in card.text else approve_run(card))
    assert console.page.get_by_label("Storage quota").input_value() == "25"
    ran = console.run("undo that")
    assert (console.page.get_by_label("Storage quota").input_value(), console.writes) == ("10", []), (
        ran.result
    )


def test_a_denied_undo_changes_nothing_and_can_be_asked_for_again(console):
    console.run("pause send_invoices")
    assert console.run("undo that", lambda card: "Deny").result.status == "denied"
    assert len(console.writes) == 1
    assert console.run("take that back").result.status == "done"


def test_the_history_undoes_an_earlier_run_and_its_old_values_go_with_it(browser, console):
    Store(browser.home).clear()
    console.run("set the owner of price_check to Dalia")
    console.run("pause send_invoices")
    assert "Chen" in "".join(path.read_text() for path in browser.home.glob("history/*.undo.json"))
    history = own_page(browser, "history")
    history.get_by_text("set the owner of price_check to Dalia").click()
    with browser.cards.answering(approve):
        history.get_by_role("button", name="Undo").first.wait_for()
        history.locator("details[open]").get_by_role("button", name="Undo").click()
        history.get_by_text("Undo: set the owner").wait_for(timeout=60_000)
        history.locator("details", has_text="Undo: set the owner").locator(".status.good").wait_for(
            timeout=60_000
        )
    assert (console.job("price_check")["owner"], console.job("send_invoices")["on"]) == ("Chen", False)
    Store(browser.home).clear()
    assert list(browser.home.glob("history/*")) == []


def test_with_the_history_off_old_values_stay_off_the_disk(browser, console):
    store = Store(browser.home)
    store.clear()
    store.switch(False)
    try:
        console.run("set the owner of price_check to Dalia")
        assert list(browser.home.glob("history/*.json")) == []
        console.run("undo that")
    finally:
        store.switch(True)
    assert console.job("price_check")["owner"] == "Chen"
