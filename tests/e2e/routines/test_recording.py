"""Routines recorded by hand, with real input."""

from support.routines import posted, routine
from tabhand.lab.routines.django import add_pages
from tabhand.lab.routines.recording import await_recorder, recording
from tabhand.routines.store import Store
from tabhand.scratch.cards import approve
from tabhand.scratch.cdp import wait_for

PASSWORD = "canary-Pw-20417"


def test_widgets_and_frames_are_recorded_and_a_password_becomes_a_pause(browser, site):
    page = browser.open(site.url("routines/widgets.html"))
    with recording(browser, page, "Book"):
        await_recorder(browser, page)
        page.get_by_label("Guest").click()
        page.keyboard.type("Ada")
        page.keyboard.press("Tab")
        page.keyboard.type("D")
        page.get_by_text("Half board").click()
        page.get_by_label("Parking").focus()
        page.keyboard.press("Space")
        page.click("#view")
        page.get_by_role("option", name="Garden").click()
        page.click("#wishes")
        page.keyboard.type("A cot")
        voucher = page.frame_locator("iframe").get_by_label("Voucher")
        voucher.click()
        # The focus reaches another process's frame later than a script's keys would.
        wait_for(lambda: voucher.evaluate("document.hasFocus()"), "the frame's focus")
        voucher.press_sequentially("SPRING", delay=50)
        assert voucher.input_value() == "SPRING"
        page.get_by_label("Staff password").click()
        page.keyboard.type(PASSWORD)
        page.evaluate("offers.click()")  # The page's own doing is not the user's.
        page.get_by_role("button", name="Book").click()
        page.get_by_text("Received").wait_for()
    text = Store(browser.home).text("Book")
    assert PASSWORD not in text
    assert Store(browser.home).load("Book").parameters == {
        "Guest": "Ada",
        "Room": "Double",
        "Board": "Half board",
        "Parking": "yes",
        "View": "Garden",
        "Wishes": "A cot",
        "Voucher": "SPRING",
    }

    def give_the_password(card):
        if "Continue" not in card.buttons:
            return approve(card)
        browser.scratch.cdp.evaluate(tab, "document.forms[0].password.value = 'typed by the user'")
        return "Continue"

    tab = browser.target(page)
    site.requests.clear()
    values = ("guest=Grace", "room=Suite", "board=Full board", "view=Harbour", "wishes=NO", "voucher=010")
    result, _ = routine(browser, "book", *(f"--set={value}" for value in values), cards=give_the_password)
    assert posted(site) == [
        {"guest": "Grace", "room": "Suite", "board": "full", "parking": "on", "view": "Harbour"}
        | {"wishes": "NO", "voucher": "010", "password": "typed by the user"}
    ], result
    assert result["status"] == "done", result


def test_a_routine_recorded_on_djangos_admin_is_replayed_from_a_csv_file(browser):
    outcome = add_pages(browser, 3)
    assert outcome.stored == outcome.wanted, outcome.result
    assert (outcome.result.status, outcome.cards) == ("done", 1), outcome.result
