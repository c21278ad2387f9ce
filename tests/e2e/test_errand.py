"""Goals typed into the real popup, decided by the real model, and judged by the server."""

import sqlite3
from contextlib import closing

from support.shopping import ADD
from tabhand.apps.demo.catalogue import GOAL
from tabhand.lab.errands import running
from tabhand.scratch.cards import approve, deny


def test_the_cart_changes_only_after_approval(browser, visit):
    carts_at_each_card = []

    def approve_after_looking(card):
        carts_at_each_card.append(dict(visit.shop.cart))
        return approve(card)

    ending, cards = browser.run_from_popup(GOAL, visit.page, approve_after_looking)
    assert (visit.shop.searches, visit.shop.cart) == (["kettle"], {"Steel kettle": 1})
    assert ending.startswith("Done")
    assert not any(carts_at_each_card)
    assert "Steel kettle" in cards[-1].text


def test_deny_changes_nothing(browser, visit):
    ending, cards = browser.run_from_popup(GOAL, visit.page, deny)
    assert ending.startswith("Denied")
    assert len(cards) == 1
    assert not visit.shop.searches
    assert not visit.shop.cart


def test_a_run_outlives_its_popup(browser, visit):
    browser.start_from_popup(ADD, visit.page)
    browser.cards.wait()
    browser.scratch.close_popup()
    browser.cards.press("Approve")
    assert browser.ending(visit.page).startswith("Done")
    assert visit.shop.cart == {"Espresso cup": 1}


def test_a_record_is_edited_in_djangos_admin(browser):
    def surnames():
        with closing(sqlite3.connect(app.folder / app.spec.db)) as database:
            return dict(database.execute("select username, last_name from auth_user"))

    with running("django") as app:
        page = browser.open("about:blank")
        app.log_in(page)
        app.visit(page, f"{app.url}/admin/auth/user/")
        before = surnames()
        ending, _ = browser.run_from_popup("open erin, set the last name to Okafor and save", page)
        assert surnames() == before | {"erin": "Okafor"}, ending
        assert ending.startswith("Done")
