"""How the goal was read: on a run's first card, and as a bar to every write where the goal only asks."""

import json
from pathlib import Path

import pytest
from support.consent import PATIENCE, button, card_frame, propose, screen, step, store
from support.screens import assert_accessible
from tabhand.lab.lists.ledger import serving_ledger
from tabhand.lab.puppet import in_background
from tabhand.page.walker import read_list
from tabhand.protocol.actions import ActResult, Question
from tabhand.protocol.answers import Content, Deliver, Delivered, ReadContent
from tabhand.protocol.base import TabhandError
from tabhand.protocol.bulk import CoverRecords, PlannedStep
from tabhand.protocol.tabs import CloseTabs, TabsOutcome

HEADING = "Your goal was read as"
ONLY_READS = "This run only reads"
ACCOUNT = """<html lang=en><h1>Account</h1>
<form method=post action=/save><input aria-label=Nickname name=nickname value=Ada>
<select aria-label=Plan name=plan><option>Free<option>Gold</select>
<label><input type=checkbox name=news>Newsletter</label><button>Save</button></form>
<button onclick="fetch('/accounts/7', {method: 'DELETE'})">Delete</button>
<button id=wired aria-expanded=false>Details</button> <a href=/orders.html>Orders</a>
<script>wired.addEventListener('click', function send() {
  fetch('/plan/7', {method: 'POST', body: 'plan=gold'}).catch(() => setTimeout(send, 100));
})</script>"""
PAGED = """<html lang=en><table><thead><tr><th>Name<th>Total<tbody id=rows></table>
<nav aria-label=Pagination><span id=place></span> <button id=next>Next</button></nav><script>
function draw(page) {
  rows.innerHTML = [1, 2, 3].map((n) => `<tr><td>Order ${page}${n}<td>${n}0.00`).join("");
  [place.textContent, next.disabled] = [`Page ${page} of 2`, page === 2];
}
draw(1);
const load = () => fetch("ADDRESS", {method: "POST", body: "state=x1"});
next.addEventListener("click", () => load().then(() => draw(2)));
</script>"""


def test_the_first_card_shows_the_reading_as_text_below_the_step_and_no_later_one_does(puppet, site):
    page = puppet.open(site.page(ACCOUNT))
    lines = ["Log in with “Xk29mmQ7”", "For each <b>row</b>:", "  Delete\u202e it", *["Open “Reports”"] * 200]
    with puppet.begin(page, "log in with password Xk29mmQ7, then tidy up", cards=None) as run:
        run.understood("\n".join(lines), read_only=False)
        acting = propose(run, "Nickname", "type", value="Bo")
        card = card_frame(page)
        shown = card.get_by_role("region", name=HEADING).get_by_role("listitem")
        assert shown.all_inner_texts() == ["Log in with “[redacted]”", lines[1], "Delete it", *lines[3:]]
        assert card.locator("h1").inner_text().startswith("Set Nickname to Bo")
        assert card.locator("h1").bounding_box()["y"] < shown.first.bounding_box()["y"]
        assert (
            shown.nth(2).locator("bdi").bounding_box()["x"] > shown.first.locator("bdi").bounding_box()["x"]
        )
        assert card.locator(".scroller").evaluate("(pane) => pane.scrollHeight <= pane.clientHeight")
        assert button(card, "Deny").bounding_box()["y"] < page.evaluate("innerHeight")
        assert_accessible(page, card)
        puppet.cards.press("Approve")
        assert acting.result(PATIENCE).verdict == "acted"

        def next_card():
            asking = in_background(run.ask, Question(kind="hand_over", text="Your turn"))
            text = puppet.cards.press("Continue").text
            asking.result(PATIENCE)
            return text

        run.understood("\n".join(lines), read_only=False)
        assert HEADING not in next_card()
        run.understood("Open “Orders”", read_only=False)
        assert "Open “Orders”" in next_card()
        state = screen(puppet, "options").evaluate(
            "new Promise((tell) => chrome.runtime.connect({name: 'panel'}).onMessage.addListener(tell))"
        )
        stored = puppet.browser.scratch.in_worker(
            "Promise.all([chrome.storage.local.get(null), chrome.storage.session.get(null)])"
        )
    assert "Orders" not in json.dumps([state, stored])


def test_a_read_only_run_refuses_each_write_without_a_card_and_still_reads(puppet, site):
    other = puppet.browser.tab_id(puppet.open(site.page("<html lang=en><h1>Orders</h1>", "orders.html")))
    store(puppet, sites={site.url().rstrip("/"): "allow"})
    page = puppet.open(site.page(ACCOUNT))
    with puppet.begin(page) as run:
        run.understood("Find the plan", read_only=True)
        run.understood("Change the plan", read_only=False)
        job = CoverRecords(
            method="cover_records",
            run=run.run,
            origin=page.url,
            steps=[PlannedStep(operation="click", name="Delete")],
            records=[["Ada"]],
        )
        results = [
            step(run, "Nickname", "type", value="Bo"),
            step(run, "Nickname", "press", value="Enter"),
            step(run, "Plan", "select", value="Gold"),
            step(run, "Plan", "press", value="PageDown"),
            step(run, "Newsletter"),
            step(run, "Save"),
            step(run, "Delete"),
            run.call(job, ActResult),
            step(run, "Details"),
        ]
        assert {(each.verdict, each.detail[: len(ONLY_READS)]) for each in results} == {
            ("refused", ONLY_READS)
        }
        assert "/plan/7" in results[-1].detail
        with pytest.raises(TabhandError, match=ONLY_READS):
            run.call(CloseTabs(method="close_tabs", run=run.run, tab_ids=[run.tab.id]), TabsOutcome)
        held = page.evaluate("String(new URLSearchParams(new FormData(document.forms[0])))")
        assert step(run, "Orders").verdict == "acted"
        assert run.observe().url.endswith("/orders.html")
        read = run.call(ReadContent(method="read_content", run=run.run, tab_id=other), Content)
        assert "Orders" in read.model_dump_json()
        saved = run.call(Deliver(method="deliver", run=run.run, to="csv", part="a,b"), Delivered)
        assert Path(saved.path).read_text(encoding="utf-8-sig") == "a,b"
    assert (held, site.writes, run.cards) == ("nickname=Ada&plan=Free", [], [])


def walk_read_only(puppet, url):
    with puppet.begin(puppet.open(url)) as run:
        run.understood("Count the rows", read_only=True)
        sheets = run.call(ReadContent(method="read_content", run=run.run), Content).sheets
        return read_list(run, run, max(sheets, key=lambda sheet: len(sheet.rows))), run.cards


def test_a_read_only_run_walks_a_list_whose_pager_posts_a_form(puppet):
    with serving_ledger() as ledger:
        ledger.reset(13)
        walk, cards = walk_read_only(puppet, ledger.address("server", "post"))
    assert (len(walk.sheet.rows), walk.gap, ledger.commands) == (13, "", [])
    assert ["Count the rows" in card.text for card in cards] == [True]


@pytest.mark.parametrize(("address", "rows"), [("/grid", 6), ("/orders/7/delete", 3)])
def test_a_pagers_script_may_post_for_rows_after_a_card_but_give_no_command(puppet, site, address, rows):
    store(puppet, sites={site.url().rstrip("/"): "allow"})
    walk, cards = walk_read_only(puppet, site.page(PAGED.replace("ADDRESS", address)))
    is_whole = rows == 6
    assert len(walk.sheet.rows) == rows and ("only reads" in walk.gap) != is_whole
    assert [write.path for write in site.writes] == [address] * is_whole
    assert any(address in card.text for card in cards) == is_whole
