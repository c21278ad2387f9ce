"""The shortcuts and the card under a real pointer and keyboard, in a plain browser with a window."""

import pytest
from support.consent import PATIENCE, SHOP, propose
from tabhand.bridge.browser import ExtensionBrowser
from tabhand.lab.puppet import stand_in_host
from tabhand.protocol.base import TabhandError
from tabhand.scratch.browser import scratch_browser
from tabhand.scratch.cdp import wait_for

# The frame's place on the screen is known only from a pointer event in it.
NOTE_OFFSET = "onpointermove = (e) => { window.offset = [e.screenX - e.clientX, e.screenY - e.clientY] }; 0"


def test_shortcuts_and_a_real_click(desktop, site):
    def offset_of(card):
        browser.cdp.evaluate(card.target, NOTE_OFFSET)
        desktop.xdotool("mousemove", 1100, 800, "mousemove", 1102, 802)
        return browser.cdp.evaluate(card.target, "window.offset ?? null")

    with (
        stand_in_host() as (host, command),
        scratch_browser(headless=False, host=command, env=desktop.env) as browser,
    ):
        tab = browser.open(site.url(SHOP))
        run = ExtensionBrowser(host.peer)
        run.begin("buy a kettle", browser.tab_id(tab))
        pending = propose(run, "Add to cart")
        card = browser.cards.wait()
        left, top = wait_for(lambda: offset_of(card), "the pointer over the card")
        approve = wait_for(lambda: (b := browser.cards.current().buttons["Approve"]).enabled and b, "arming")
        desktop.xdotool("mousemove", round(left + approve.x), round(top + approve.y), "click", 1)
        assert pending.result(PATIENCE).verdict == "acted"

        pending = propose(run, "Add to cart")
        browser.cards.wait()
        desktop.xdotool("mousemove", 100, 500, "click", 1, "key", "alt+shift+s")
        with pytest.raises(TabhandError, match="You stopped"):
            pending.result(PATIENCE)
        desktop.xdotool("key", "alt+shift+h")
        popup = wait_for(lambda: browser.target_at(f"{browser.origin}/popup.html"), "the popup")
        browser.wait_until(popup, "document.body?.innerText.includes('You stopped the run')")
    assert len(site.writes) == 1
