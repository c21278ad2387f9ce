"""Run this file to time Enter to the first card, and Stop to the card's removal, with the real host."""

import statistics
import sys
from pathlib import Path

from tabhand.lab.browser import lab_browser

ROUNDS = 11
# Every clock is the browser's own, so the time that it takes to ask for them does not count.
NOTE_ENTER = "addEventListener('keydown', () => { localStorage.enteredAt = Date.now() }, true)"
NOTE_REMOVAL = """new MutationObserver(() => { window.removedAt = Date.now() })
    .observe(document.documentElement, {childList: true})"""
PAINTED_AT = """new Promise((resolve) => new PerformanceObserver((list) => resolve(
    performance.timeOrigin + list.getEntries().at(-1).startTime
)).observe({type: "paint", buffered: true}))"""
PRESS_STOP = """(() => {
    const at = Date.now();
    [...document.querySelectorAll("button")].find((button) => button.innerText.trim() === "Stop").click();
    return at;
})()"""


def one_round(browser, page):
    scratch = browser.scratch
    popup = scratch.open_popup(browser.target(page))
    scratch.cdp.evaluate(popup, NOTE_ENTER)
    scratch.enter_goal(popup, "add the Steel kettle to my cart")
    card = browser.cards.wait(120)
    painted = scratch.cdp.evaluate(card.target, PAINTED_AT)
    popup = scratch.open_popup(browser.target(page))
    entered = int(scratch.cdp.evaluate(popup, "localStorage.enteredAt"))
    page.evaluate(f"() => {{ window.removedAt = 0; {NOTE_REMOVAL} }}")
    stopped = scratch.cdp.evaluate(popup, PRESS_STOP)
    removed = page.wait_for_function("window.removedAt").json_value()
    scratch.close_popup()
    return painted - entered, removed - stopped


def main():
    sys.path.insert(0, str(Path(__file__).parents[2]))
    from support.consent import SHOP
    from support.site import serving

    with serving() as site, lab_browser() as browser:
        browser.host_pid()
        page = browser.open(site.url(SHOP))
        first, stops = zip(*(one_round(browser, page) for _ in range(ROUNDS)), strict=True)
    print(f"Enter to first card: cold {first[0]:.0f} ms, warm median {statistics.median(first[1:]):.0f} ms")
    print(f"Stop to card removed: median {statistics.median(stops):.0f} ms, worst {max(stops):.0f} ms")


if __name__ == "__main__":
    main()
