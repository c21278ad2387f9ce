"""The popup while a goal is typed, and the side panel."""

import pytest
from playwright.sync_api import expect
from support.consent import PATIENCE, until
from support.screens import assert_accessible, own_page
from tabhand.scratch.cards import approve_run

expect.set_options(timeout=PATIENCE * 1000)


def outlines(page):
    """The rings are in a closed shadow root, which only the debugger can look into."""
    session = page.context.new_cdp_session(page)
    nodes = (
        session.send("DOM.getFlattenedDocument", {"depth": -1, "pierce": True})
        if session.send("DOM.enable") is not None
        else {}
    )
    session.detach()
    return sum("ring" in node.get("attributes", ()) for node in nodes["nodes"])


def test_the_reading_and_its_target_show_before_anything_is_done(browser, console):
    with browser.popup(console.page) as popup:
        expect(popup.get_by_role("option", name="New job called")).to_be_visible()
        popup.get_by_label("Goal").fill("star price_check")
        expect(popup.locator(".foresight")).to_contain_text("First: Click “Star” · Row: price_check")
        until(console.page, lambda: outlines(console.page) == 1)
        assert_accessible(popup)
        popup.get_by_label("Goal").fill("star all jobs owned by Amara")
        expect(popup.locator(".foresight")).to_contain_text("Matches 2 of the 4 rows")
        until(console.page, lambda: outlines(console.page) == 2)
    until(console.page, lambda: outlines(console.page) == 0)
    assert (console.writes, browser.cards.current()) == ([], None)


def test_a_word_that_fits_no_row_is_marked(browser, console):
    with browser.popup(console.page) as popup:
        popup.get_by_label("Goal").fill("star all jobs owned by Zoltan")
        expect(popup.locator("mark")).to_have_text("zoltan", ignore_case=True)


def test_a_record_is_completed_by_keys(browser, console):
    with browser.popup(console.page) as popup:
        box = popup.get_by_label("Goal")
        box.fill("pause send")
        expect(popup.get_by_role("option")).to_contain_text(["pause send_invoices"])
        box.press("ArrowDown")
        box.press("Tab")
        expect(box).to_have_value("pause send_invoices")
        expect(box).to_be_focused()


def test_the_next_best_is_taken_in_place_of_the_likeliest(browser, site):
    buttons = "".join(
        f"<button onclick=\"fetch('/{path}', {{method: 'POST'}})\">{name}</button>"
        for path, name in (("pdf", "Download as PDF"), ("csv", "Download as CSV"))
    )
    page = browser.open(site.page(f"<title>Report</title><h1>Report</h1>{buttons}"))
    with browser.cards.answering(approve_run) as cards:
        with browser.popup(page) as popup:
            box = popup.get_by_label("Goal")
            box.fill("download the report")
            other = popup.get_by_role("option", name="Instead").last
            wanted = "/csv" if "CSV" in other.inner_text() else "/pdf"
            other.click(no_wait_after=True)
        until(page, lambda: site.writes)
    assert ([request.path for request in site.writes], len(cards)) == ([wanted], 1)


def test_a_blocked_site_stays_unread(browser, console):
    rules = "chrome.storage.local.set({sites: %s})"
    browser.scratch.in_worker(rules % {console.url: "block"})
    injected = f"""chrome.scripting.executeScript({{target: {{tabId: {browser.tab_id(console.page)}}},
      func: () => "tabhand" in globalThis}}).then(([frame]) => frame.result)"""
    try:
        with browser.popup(console.page) as popup:
            expect(popup.get_by_text("You have blocked")).to_be_visible()
            popup.get_by_label("Goal").fill("star price_check")
            popup.wait_for_timeout(1000)
            expect(popup.locator(".foresight")).to_be_empty()
        assert browser.scratch.in_worker(injected) is False
    finally:
        browser.scratch.in_worker(rules % "{}")


@pytest.fixture
def panel(browser, console):
    """The panel's own page, in a tab behind the app's."""
    page = own_page(browser, "panel")
    console.page.bring_to_front()
    return page


def test_an_answer_is_a_table_with_a_chart(console, panel):
    console.run("how many jobs per owner")
    table = panel.get_by_role("table")
    expect(panel.locator(".chart .bar")).to_have_count(3)
    table.get_by_role("button", name="Count").click()
    expect(table.locator("tbody tr").last).to_have_text("Amara2")
    table.get_by_role("button", name="Count").click()
    expect(table.locator("tbody tr").first).to_have_text("Amara2")
    assert_accessible(panel)


def test_a_bulk_job_shows_its_progress_and_is_undone_by_the_button(browser, console, panel):
    console.run("star all jobs owned by Amara")
    expect(panel.get_by_text("2 of 2 tried")).to_be_attached()
    with browser.cards.answering(approve_run):
        panel.get_by_role("button", name="Undo", exact=True).dispatch_event("click")
        until(console.page, lambda: len(console.writes) == 4)
    assert not any(job["starred"] for job in console.jobs.values())
