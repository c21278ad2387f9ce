"""A page can hide, cover or copy the card. None of that yields an approval."""

import pytest
from playwright.sync_api import Error
from support.consent import (
    PATIENCE,
    SHOP,
    armed_centre,
    button,
    card_frame,
    propose,
    step,
    store,
    until,
    window_card,
)
from tabhand.lab.puppet import in_background
from tabhand.protocol.actions import ActResult, Question
from tabhand.protocol.base import TabhandError
from tabhand.protocol.bulk import CoverRecords, PlannedStep
from tabhand.protocol.routines import RecordRoutine

HOST = "document.documentElement.lastElementChild"
# Shown again and again, so that it stays above a card that raises itself.
COVER = """
    const cover = document.body.appendChild(document.createElement("div"));
    cover.popover = "manual";
    cover.style.cssText = "margin: 0; border: 0; pointer-events: none; background: white; STYLE";
    window.covering = setInterval(() => { cover.togglePopover(false); cover.showPopover(); }, 20);
    window.uncover = () => { clearInterval(covering); cover.remove(); };
"""
WHOLE_COVER = COVER.replace("STYLE", "width: 100vw; height: 100vh")
ATTACKS = {
    "covered": WHOLE_COVER,
    "corner covered": COVER.replace("STYLE", "inset: auto 20px 20px auto; width: 60px; height: 40px"),
    "under a view transition": """
        document.head.insertAdjacentHTML("beforeend", `<style>
          ::view-transition { pointer-events: none; background: white }
          ::view-transition-group(root) { animation-duration: 600s; opacity: 0 }</style>`);
        void document.startViewTransition(() => {});
    """,
    "shrunk": "document.documentElement.style.zoom = 0.4",
    "removed": f"{HOST}.remove()",
    "moved in the document": f"document.body.append({HOST})",
}


def is_disarmed(frame):
    try:
        return frame.evaluate("!document.querySelector('.primary:enabled')")
    except Error:
        return frame.is_detached()


def disarm(page, script):
    """Let the card arm, then run the page's script until Approve is off. Returns where Approve was."""
    centre, frame = armed_centre(page), card_frame(page)
    page.evaluate(f"() => {{ {script} }}")
    until(page, lambda: is_disarmed(frame))
    return centre


def deny_in_window(puppet, page, pending):
    window_card(puppet, page)
    puppet.cards.press("Deny")
    assert pending.result(PATIENCE).verdict == "denied"


@pytest.mark.parametrize("attack", ATTACKS)
def test_a_card_that_is_not_plainly_seen_does_not_approve_and_moves_to_a_window(puppet, site, shop, attack):
    with puppet.begin(shop, cards=None) as run:
        pending = propose(run, "Add to cart")
        x, y = disarm(shop, ATTACKS[attack])
        shop.mouse.click(x, y)
        deny_in_window(puppet, shop, pending)
    assert not site.writes


@pytest.mark.parametrize("kind", ["list", "draft"])
def test_nor_does_a_covered_card_of_another_kind(puppet, shop, kind):
    with puppet.begin(shop, cards=None) as run:
        run.observe()
        if kind == "list":
            steps, origin = [PlannedStep(operation="click", name="Add to cart")], shop.evaluate("origin")
            card = CoverRecords(method="cover_records", run=run.run, origin=origin, steps=steps, records=[[]])
            pending = in_background(run.call, card, ActResult)
        else:
            pending = in_background(run.ask, Question(kind="value", text="This?", draft="A draft"))
        shop.mouse.click(*disarm(shop, WHOLE_COVER))
        deny_in_window(puppet, shop, pending)


def test_a_card_from_outside_the_run_leaves_the_page_before_any_input(puppet, shop):
    store(puppet, sites={shop.evaluate("origin"): "allow"})
    recording = in_background(puppet.call, RecordRoutine(method="record_routine", name="errand"))
    armed_centre(shop)
    with puppet.begin(shop, cards=None) as run:
        assert step(run, None, "press", value="Tab").verdict == "acted"
        window_card(puppet, shop)
        puppet.cards.press("Deny")
        with pytest.raises(TabhandError, match="not approved"):
            recording.result(PATIENCE)


def test_a_cover_lifted_just_before_the_click_gains_nothing(puppet, site, shop):
    with puppet.begin(shop, cards=None) as run:
        propose(run, "Add to cart")
        disarm(shop, WHOLE_COVER)
        frame = card_frame(shop)
        frame.evaluate(
            "new MutationObserver(() => { window.armedAt = Date.now() })"
            ".observe(document.querySelector('.primary'), {attributes: true})"
        )
        lifted_at = shop.evaluate("() => { uncover(); return Date.now() }")
        assert until(shop, lambda: frame.evaluate("window.armedAt")) - lifted_at >= 490


def test_the_page_cannot_restyle_read_or_reach_the_card(puppet, shop):
    rules = (
        "opacity: 0 !important; zoom: 0.2 !important; display: none !important; translate: 90px !important"
    )
    shop.add_style_tag(content=f"html > div, dialog, iframe, [popover] {{ {rules} }}")
    with puppet.begin(shop, "a private goal", cards=None) as run:
        propose(run, "Add to cart")
        armed_centre(shop)
        assert card_frame(shop).frame_element().bounding_box()["width"] == 380
        seen = shop.evaluate(
            f"[{HOST}.shadowRoot, frames.length, document.documentElement.outerHTML.includes('card.html'),"
            " performance.getEntries().some((entry) => entry.name.includes('extension')),"
            " window.tabhand ?? null, window.chrome?.runtime ?? null]"
        )
        assert seen == [None, 0, False, False, None, None]


def test_synthetic_events_messages_and_copies_approve_nothing(puppet, site, shop):
    with puppet.begin(shop, cards=None) as run:
        pending = propose(run, "Add to cart")
        x, y = armed_centre(shop)
        frame = card_frame(shop)
        frame.evaluate("document.querySelector('.primary').click()")
        shop.evaluate(
            """([x, y]) => {
              document.elementFromPoint(x, y).click();
              postMessage({type: "answer", answer: {choice: "approve"}}, "*");
            }""",
            [x, y],
        )
        # Even the real token, which no page can learn, admits no second card.
        heard = frame.evaluate(
            """() => new Promise((resolve) => {
              const copy = chrome.runtime.connect({name: "card:" + location.hash.slice(1)});
              copy.onMessage.addListener(resolve);
              copy.onDisconnect.addListener(() => resolve("shut out"));
              copy.postMessage({type: "answer", answer: {choice: "approve"}});
            })"""
        )
        assert heard == "shut out"
        puppet.cards.press("Deny")
        assert pending.result(PATIENCE).verdict == "denied"
    assert not site.writes


def test_a_page_can_load_none_of_the_extensions_files(puppet, shop):
    loaded = shop.evaluate(
        "(urls) => Promise.all(urls.map((url) => fetch(url).then(() => true, () => false)))",
        [f"{puppet.browser.origin}/{name}" for name in ("card.html", "popup.html", "manifest.json")],
    )
    assert loaded == [False, False, False]


def test_a_press_that_began_before_the_card_was_armed_does_not_count(puppet, site, shop):
    with puppet.begin(shop, cards=None) as run:
        pending = propose(run, "Add to cart")
        x, y = disarm(shop, WHOLE_COVER)
        shop.mouse.move(x, y)
        shop.mouse.down()
        shop.evaluate("uncover()")
        armed_centre(shop)
        shop.mouse.up()
        puppet.cards.press("Deny")
        assert pending.result(PATIENCE).verdict == "denied"


@pytest.mark.parametrize("lure", ["a form that is tabbed through", "a game that has let go of the focus"])
def test_keys_that_were_meant_for_the_page_approve_nothing(puppet, site, shop, lure):
    in_form = "form" in lure
    if in_form:
        shop.focus("[name=name]")
    with puppet.begin(shop, cards=None) as run:
        pending = propose(run, "Add to cart")
        armed_centre(shop)
        frame = card_frame(shop)
        # With the card's clock stopped, the keys come without a pause on any machine.
        frame.evaluate("(now => { performance.now = () => now })(performance.now())")
        if in_form:
            shop.keyboard.type("Sam")
            shop.keyboard.press("Tab")
        until(shop, lambda: frame.evaluate("document.activeElement.matches('main')"))
        for key in ["Tab"] if in_form else ["Enter", "Space", "1", "y", "ArrowDown", "Control+Enter", "Tab"]:
            shop.keyboard.press(key)
        assert frame.evaluate("document.activeElement.innerText") == "Approve"
        for key in ("Enter", "Space", "Enter"):
            shop.keyboard.press(key)
        shop.keyboard.press("Escape")
        assert pending.result(PATIENCE).verdict == "denied"
    assert not site.writes


def test_nor_does_a_key_that_is_held_or_one_on_a_covered_card(puppet, site, shop):
    with puppet.begin(shop, cards=None) as run:
        pending = propose(run, "Add to cart")
        frame = card_frame(shop)
        until(shop, lambda: frame.evaluate("document.activeElement.matches('main')"))
        shop.keyboard.down("Enter")
        armed_centre(shop)
        shop.keyboard.press("Tab")
        until(shop, button(frame, "Approve").is_enabled)
        assert frame.evaluate("document.activeElement.innerText") == "Approve"
        shop.keyboard.down("Enter")  # A repeat, since it was never let go.
        shop.keyboard.up("Enter")
        disarm(shop, WHOLE_COVER)
        shop.keyboard.press("Enter")
        deny_in_window(puppet, shop, pending)
    assert not site.writes


def test_moving_the_window_under_the_pointer_disarms_the_card(puppet, shop):
    session = puppet.context.new_cdp_session(shop)
    window = session.send("Browser.getWindowForTarget")

    def move_to(left):
        session.send("Browser.setWindowBounds", {"windowId": window["windowId"], "bounds": {"left": left}})

    with puppet.begin(shop, cards=None) as run:
        propose(run, "Add to cart")
        armed_centre(shop)
        frame = card_frame(shop)
        frame.evaluate(
            "const approve = document.querySelector('.primary');"
            "new MutationObserver(() => { window.disarmed ||= approve.disabled })"
            ".observe(approve, {attributes: true})"
        )
        move_to(window["bounds"]["left"] + 80)
        try:
            until(shop, lambda: frame.evaluate("window.disarmed"))
        finally:
            move_to(window["bounds"]["left"])


@pytest.mark.parametrize("when", ["before", "after"])
def test_the_card_gets_above_a_modal_of_the_page(puppet, site, when):
    page = puppet.open(site.page("<dialog><button onclick='this.remove()'>Order</button></dialog>"))
    page.evaluate("document.querySelector('dialog').show()")
    make_modal = "(dialog => { dialog.close(); dialog.showModal() })(document.querySelector('dialog'))"
    with puppet.begin(page, cards=None) as run:
        if when == "before":
            page.evaluate(make_modal)
        pending = propose(run, "Order")
        card_frame(page)
        if when == "after":
            page.evaluate(make_modal)
        assert not puppet.cards.press("Approve").in_window
        assert pending.result(PATIENCE).verdict == "acted"
    assert page.evaluate("document.querySelector(':modal').children.length") == 0


@pytest.mark.parametrize(
    ("policy", "in_window"),
    [("default-src 'none'; require-trusted-types-for 'script'", False), ("sandbox allow-forms", True)],
)
def test_a_content_security_policy_does_not_keep_the_user_from_approving(puppet, site, policy, in_window):
    page = puppet.open(site.page("<input aria-label=Name>", headers={"Content-Security-Policy": policy}))
    with puppet.begin(page) as run:
        assert step(run, "Name", "type", value="Sam").verdict == "acted"
    assert run.cards[0].in_window == in_window


def test_a_page_that_zooms_itself_gets_a_card_of_full_size(puppet, site):
    page = puppet.open(site.url(SHOP))
    page.add_style_tag(content="html { zoom: 0.6 }")
    with puppet.begin(page) as run:
        assert step(run, None, "wait").verdict == "acted"
    assert not run.cards[0].in_window


def test_closing_the_cards_window_is_a_no(puppet, site, shop):
    with puppet.begin(shop, cards=None) as run:
        pending = propose(run, "Add to cart")
        card_frame(shop)
        shop.evaluate(f"{HOST}.remove()")
        puppet.browser.scratch.close_tab(window_card(puppet, shop).target)
        assert pending.result(PATIENCE).verdict == "denied"
    assert not site.writes


def test_the_card_shows_page_text_as_text_and_a_control_as_the_user_sees_it(puppet, site):
    label = "Delete &lt;img src=x&gt; \u202eall"
    page = puppet.open(site.page(f"<button aria-label='Open help'>{label}</button>"))
    with puppet.begin(page, "<b>help</b>", cards=None) as run:
        propose(run, run.observe().elements[0].name)
        frame = card_frame(page)
        text = frame.inner_text("main")
        assert "Delete <img src=x>" in text
        assert "<b>help</b>" in text
        assert "\u202e" not in text
        assert "Open help" not in text
        assert frame.locator(".content :is(img, b)").count() == 0


def test_a_script_in_the_pages_process_cannot_pose_as_the_popup(puppet, shop):
    heard = puppet.browser.scratch.in_worker(
        f"""chrome.scripting.executeScript({{
          target: {{tabId: {puppet.browser.tab_id(shop)}}},
          func: () => Promise.all([
            new Promise((resolve) => {{
              const port = chrome.runtime.connect({{name: "panel"}});
              port.onMessage.addListener(resolve);
              port.onDisconnect.addListener(() => resolve("shut out"));
            }}),
            (async () => chrome.storage.local.get(null))().catch(() => "shut out"),
          ]),
        }}).then(([frame]) => frame.result)"""
    )
    assert heard == ["shut out", "shut out"]


def test_another_extension_cannot_connect(puppet, tmp_path):
    (tmp_path / "manifest.json").write_text('{"manifest_version": 3, "name": "Neighbour", "version": "1"}')
    (tmp_path / "page.html").write_text("<title>Neighbour</title>")
    scratch = puppet.browser.scratch
    neighbour = scratch.cdp.send("Extensions.loadUnpacked", {"path": str(tmp_path)})
    try:
        heard = puppet.open(f"chrome-extension://{neighbour['id']}/page.html").evaluate(
            """(id) => new Promise((resolve) => {
              const port = chrome.runtime.connect(id, {name: "panel"});
              port.onMessage.addListener(resolve);
              port.onDisconnect.addListener(() => resolve(chrome.runtime.lastError.message));
            })""",
            scratch.extension_id,
        )
    finally:
        scratch.cdp.send("Extensions.uninstall", neighbour)
    assert "Could not establish connection" in heard
