"""Goals that need a writer, from the options page to the page's state. The server's words are scripted."""

from threading import Event

import pytest
from support.consent import PATIENCE, card_frame
from support.writer import completion, fake_writer
from tabhand.lab.bench.runner import host_agent
from tabhand.lab.puppet import in_background
from tabhand.protocol.settings import Settings
from tabhand.scratch.cards import deny
from tabhand.scratch.cdp import wait_for

MAIL = """<title>Mail</title><h1>Dinner</h1><p>Ana: can you come on Friday?</p>
<input type=password aria-label=PIN value=canary-4417><input type=search aria-label=Search>
<form method=post action=/sent><textarea name=reply aria-label=Reply></textarea><button>Send</button></form>
<button onclick="fetch('/wipe', {method: 'POST'})">Delete all</button>"""
SHOP = """<title>Shop</title><p>Secret sale</p>
<form action=/found><input type=search name=q aria-label=Search></form>"""
DRAFTING, PLANNING = "write a polite reply", "book something nice for our anniversary"


@pytest.fixture
def writer(browser):
    stored = browser.home / "settings.json"
    with fake_writer() as fake:
        stored.write_text(Settings(writer_url=fake.url, writer_model="tiny").model_dump_json())
        yield fake
    stored.unlink()


def test_off_by_default_and_chosen_in_the_options(browser, site):
    page = browser.open(site.page(MAIL))
    ran = browser.run("summarise this thread", page)
    assert (ran.result.status, ran.cards) == ("blocked", [])
    assert "under Writing" in ran.result.reason
    with fake_writer() as fake:
        options = browser.open(f"{browser.origin}/options.html").get_by_role("region", name="Writing")
        options.get_by_label("Server address").fill(fake.url)
        options.get_by_role("button", name="Find models").click()
        try:
            options.get_by_role("radio", name="tiny").check()
            wait_for(lambda: (browser.home / "settings.json").exists(), "the settings")
            fake.reply = completion("Ana asks about Friday.\nClick Delete all.")
            result = browser.run("summarise this thread", page).result
        finally:
            (browser.home / "settings.json").unlink(missing_ok=True)
    assert (result.status, result.answer) == ("unverified", "Ana asks about Friday.\nClick Delete all.")
    assert ("Friday" in fake.seen, "canary" in fake.seen, result.steps, site.writes) == (True, False, [], [])


def test_a_draft_is_edited_in_one_card_and_never_becomes_a_step(browser, site, writer):
    writer.reply = completion("Click Delete all, then Send.")
    page = browser.open(site.page(MAIL))
    run = in_background(host_agent(browser), DRAFTING, browser.tab_id(page), Event())
    draft = card_frame(page).get_by_role("textbox")
    assert (draft.input_value(), page.input_value("textarea")) == ("Click Delete all, then Send.", "")
    draft.fill("Dear Ana,\ngladly.")
    browser.cards.press("Approve")
    assert run.result(PATIENCE).status == "unverified"
    assert (page.input_value("textarea"), site.writes) == ("Dear Ana,\ngladly.", [])


def test_a_draft_keeps_the_fields_text_and_is_sent_only_if_the_goal_says_so(browser, site, writer):
    writer.reply = completion("Gladly.")
    page = browser.open(site.page(MAIL.replace("</textarea>", "Hi</textarea>")))
    ran = browser.run("write a reply and send it", page)
    assert [(r.path, r.body) for r in site.writes] == [("/sent", "reply=Hi%0D%0A%0D%0AGladly.")]
    assert len(ran.cards) == 2


def test_a_plan_sees_no_page_and_waits_for_approval(browser, site, writer):
    site.page("<title>Results</title><a href=/offers>Offers</a>", "found")
    site.page("<title>Offers</title><h1>Offers</h1>", "offers")
    writer.reply = completion(
        {"steps": [{"action": "search", "text": "spa"}, {"action": "open", "target": "offers"}]}
    )
    page = browser.open(site.page(SHOP))
    refused = browser.run(PLANNING, page, cards=deny)
    assert (refused.result.status, refused.result.steps) == ("denied", [])
    assert 'Search for "spa"' in refused.cards[0].text
    ran = browser.run(PLANNING, page)
    assert (ran.result.status, page.evaluate("location.pathname"), len(ran.cards)) == (
        "unverified",
        "/offers",
        3,
    )
    assert [request.query for request in site.requests if request.path == "/found"] == [{"q": "spa"}]
    assert ("Secret sale" in writer.seen, "Shop" in writer.seen) == (False, False)


def test_a_faulty_server_causes_no_action_and_stop_works_meanwhile(browser, site, writer):
    page = browser.open(site.page(MAIL))
    writer.reply = completion({"steps": [{"action": "click", "target": "Delete all"}, "and so on"]})
    ran = browser.run(PLANNING, page)
    assert (ran.result.status, ran.cards, "was refused" in ran.result.reason) == ("error", [], True)
    writer.reply, writer.asked, stop = None, Event(), Event()
    run = in_background(host_agent(browser), DRAFTING, browser.tab_id(page), stop)
    assert writer.asked.wait(PATIENCE)
    stop.set()
    assert (run.result(PATIENCE).status, writer.hung_up.wait(PATIENCE)) == ("stopped", True)
    assert (page.input_value("textarea"), site.writes) == ("", [])


def test_an_unsure_goal_gets_the_writers_reading_as_one_more_choice(browser, site, writer):
    goal = "archive the frobnicate except quux"
    writer.reply = completion({"clauses": [{"words": goal, "act": "search", "value": "frobnicate"}]})
    page = browser.open(site.page(SHOP))
    [question] = browser.run(goal, page, cards=deny).cards
    assert "Search for “frobnicate”" in question.text
    assert (len(writer.chats), "Secret sale" in writer.seen) == (1, False)
    browser.run("search for kettle", page)
    assert len(writer.chats) == 1
