"""Cards by keyboard, and what a screen reader is given."""

import pytest
from support.consent import PATIENCE, SHOP, button, card_frame, propose, until
from support.screens import assert_accessible
from tabhand.lab.puppet import in_background
from tabhand.protocol.actions import Answer, Question
from tabhand.protocol.routines import AskChoice
from tabhand.protocol.runs import RunResult
from tabhand.scratch.browser import scratch_browser
from tabhand.scratch.cdp import wait_for

FORM = """<title>Contact</title><h1>Contact</h1><form method=post action=/contact>
<label>Name <input name=name></label> <label>City <input name=city></label>
<label>Phone <input name=phone></label> <button>Save</button></form>"""
FILL = "set the name to Sam, the city to Hull and the phone to 5550100, then save"
# What ariaNotify is given shows in no tree, so it is noted on its way.
NOTE_NOTIFY = """() => { document.ariaNotify = (text) => {
    Document.prototype.ariaNotify.call(document, text); self.notified = text } }"""
LACK_NOTIFY = "() => { delete Document.prototype.ariaNotify }"


def rows(count):
    row = "<tr><td>Report {0}<td><button onclick=\"fetch('/{0}', {{method: 'POST'}})\">Archive</button>"
    return f"<h1>Reports</h1><table>{''.join(row.format(chr(65 + n)) for n in range(count))}</table>"


def choice(page):
    frame = card_frame(page)
    until(page, lambda: frame.evaluate("!!document.querySelector('.armed main:focus')"))
    return frame


def heard(cdp, target):
    """The accessibility tree's alerts, and the name and description of what has the focus."""
    nodes = {n["nodeId"]: n for n in cdp.send("Accessibility.getFullAXTree", target=target)["nodes"]}

    def text(node):
        if node.get("role", {}).get("value") == "StaticText":
            return node["name"]["value"]
        return "".join(text(nodes[child]) for child in node.get("childIds", []) if child in nodes)

    alerts = [text(node) for node in nodes.values() if node.get("role", {}).get("value") == "alert"]
    focused = [
        f"{node['name']['value']} {node.get('description', {}).get('value', '')}"
        for node in nodes.values()
        if any(each["name"] == "focused" for each in node.get("properties", []))
    ]
    return " ".join(alerts), " ".join(focused)


@pytest.mark.parametrize(
    ("keys", "number"),
    [("7", 7), ("1 Enter", 1), ("ArrowUp ArrowUp Enter", 14), ("End ArrowDown ArrowDown Space", 2)],
)
def test_every_candidate_is_reached_by_number_or_arrow(puppet, site, keys, number):
    page = puppet.open(site.page(rows(15)))
    with puppet.begin(page, cards=None) as run:
        table = run.observe()
        twins = [element.index for element in table.elements if element.name == "Archive"]
        pending = in_background(
            run.ask, Question(kind="choose", text="?", table=table.table, candidates=twins)
        )
        assert choice(page).locator(".candidate").count() == 15
        for key in keys.split():
            page.keyboard.press(key)
        assert pending.result(PATIENCE).index == twins[number - 1]


def test_readings_to_choose_from_keep_their_indents_and_the_chosen_one_is_on_the_next_card(puppet, site):
    page = puppet.open(site.url(SHOP))
    readings = ["If it is late:\n  Remind\nSave", "If it is late:\n  Remind\n  Save"]
    with puppet.begin(page, cards=None) as run:
        run.understood(readings[0], False)
        card = AskChoice(method="ask_choice", run=run.run, text="Which?", options=readings)
        pending = in_background(run.call, card, Answer)
        saves = choice(page).get_by_text("Save")
        assert saves.count() == 2 and saves.first.bounding_box()["x"] < saves.last.bounding_box()["x"]
        assert_accessible(page, card_frame(page))
        page.keyboard.press("1")
        assert pending.result(PATIENCE).index == 0
        propose(run, "Add to cart")
        assert "Your goal was read as\nIf it is late:" in puppet.cards.press("Deny").text


def test_a_goal_that_fits_many_rows_offers_them_all(browser, site):
    page = browser.open(site.page(rows(15)))
    browser.start_from_popup("click Archive", page)
    choice(page)
    page.keyboard.type("13")
    assert "Report M" in browser.cards.press("Approve").text
    assert [request.path for request in until(page, lambda: site.writes)] == ["/M"]


def in_content_script(puppet, page, function):
    target = f"{{tabId: {puppet.browser.tab_id(page)}}}"
    call = f"chrome.scripting.executeScript({{target: {target}, func: {function}}})"
    return puppet.browser.scratch.in_worker(f"{call}.then(([frame]) => frame.result)")


@pytest.mark.parametrize("way", ["ariaNotify", "an older browser", "an older browser, under a modal"])
def test_a_screen_reader_is_given_each_card_and_the_ending(puppet, site, way):
    page, cdp = puppet.open(site.url(SHOP)), puppet.browser.scratch.cdp
    with puppet.begin(page, "buy a kettle", cards=None) as run:
        pending = propose(run, "Add to cart")
        choice(page)
        alerts, focused = heard(cdp, puppet.cards.wait().target)
        assert "Add to cart" in alerts and "Steel kettle" in alerts
        assert all(words in focused for words in (f"{site.port}", "Add to cart", "buy a kettle"))
        page.keyboard.press("Tab")
        until(page, button(card_frame(page), "Approve").is_enabled)
        page.keyboard.press("Enter")
        assert pending.result(PATIENCE).verdict == "acted"
        in_content_script(puppet, page, NOTE_NOTIFY if way == "ariaNotify" else LACK_NOTIFY)
        if "modal" in way:
            page.evaluate("document.body.appendChild(document.createElement('dialog')).showModal()")
        run.finish(RunResult(status="done", reason="Your other tab says canary."))
        target = puppet.browser.target(page)
        said = until(
            page, lambda: heard(cdp, target)[0] or in_content_script(puppet, page, "() => self.notified")
        )
        assert said == "Tabhand: Done. Press Alt+Shift+H for the result."
    popup = puppet.browser.scratch.open_popup(target)
    until(page, lambda: "Your other tab says canary." in heard(cdp, popup)[1])
    puppet.browser.scratch.close_popup()


def test_from_the_shortcut_to_the_end_with_real_keys_and_a_line_struck_out(fetched_model, desktop, site):
    def card_with(words):
        card = wait_for(lambda: (now := browser.cards.current()) and words in now.text and now, words, 90)
        browser.wait_until(card.target, "!!document.querySelector('.armed')")
        return card.target

    def approve(card):
        if not browser.cdp.evaluate(card, "document.hasFocus()"):
            desktop.xdotool("key", "Tab")
        browser.wait_until(card, "document.hasFocus() && document.activeElement !== document.body")
        desktop.xdotool("key", "Tab")
        browser.wait_until(card, "document.activeElement.matches('.primary:not([aria-disabled])')")
        desktop.xdotool("key", "Return")

    def open_popup():
        desktop.xdotool("key", "alt+shift+h")
        popup = wait_for(lambda: browser.target_at(f"{browser.origin}/popup.html"), "the popup")
        browser.wait_until(popup, "document.hasFocus() && document.activeElement.matches('textarea')")
        return popup

    with scratch_browser(headless=False, env=desktop.env) as browser:
        browser.open(site.page(FORM))
        desktop.xdotool("mousemove", 100, 500, "click", 1)
        open_popup()
        desktop.xdotool("type", FILL)
        desktop.xdotool("key", "Return")
        card = card_with("Fill in 3 fields")
        wait_for(lambda: not browser.target_at(f"{browser.origin}/popup.html"), "the popup to make way")
        browser.wait_until(card, "document.hasFocus()")
        desktop.xdotool("key", "2", "Down")
        card_with("Fill in 2 of 3 fields")
        approve(card)
        approve(card_with("Click Save"))
        wait_for(lambda: browser.in_worker("chrome.action.getBadgeText({})") == "✓", "the ending", 90)
        ending = "document.querySelector('[role=status]')?.innerText"
        assert "You struck out “City”." in browser.wait_until(open_popup(), ending)
    assert [request.body for request in site.writes] == ["name=Sam&city=&phone=5550100"]
