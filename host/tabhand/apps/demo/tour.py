"""The demo: the shop in a scratch browser, either for the user to try or run from start to end."""

from contextlib import suppress

from tabhand.apps.demo.catalogue import GOAL, WANTED
from tabhand.apps.demo.shop import Shop, open_shop
from tabhand.apps.terminal import complain, say, show_progress, show_result
from tabhand.bridge.client import hosts, request_run
from tabhand.models import weights
from tabhand.protocol.base import TabhandError
from tabhand.protocol.messages import Start
from tabhand.scratch.browser import LOOPBACK_ONLY, ScratchBrowser, scratch_browser
from tabhand.scratch.cards import approve
from tabhand.scratch.executable import find_browser

_WAIT_SECONDS = 60


def sign_in(browser: ScratchBrowser, shop: Shop) -> str:
    """Returns the tab."""
    tab = browser.open(f"{shop.url}/login")
    browser.cdp.evaluate(tab, "setTimeout(() => document.querySelector('form.login').requestSubmit())")
    browser.wait_until(tab, "location.pathname === '/' && document.readyState === 'complete'")
    return tab


def tour(*, headless: bool) -> bool:
    """False if a headless run did not leave the cart as its goal asks."""
    find_browser()  # Fail before the download.
    weights.fetch()
    flags = LOOPBACK_ONLY if headless else ()
    with open_shop() as shop, scratch_browser(headless=headless, flags=flags) as browser:
        with hosts(browser.home, _WAIT_SECONDS):
            tab = sign_in(browser, shop)
        say(f"Signed in to the demo shop at {shop.url} in a scratch browser.")
        if headless:
            return _run_and_check(browser, shop, tab)
        for address in ("about:blank", browser.origin):
            if other := browser.target_at(address):
                browser.close_tab(other)
        say("Type this in Tabhand's popup (behind the toolbar's puzzle piece), and press Enter:")
        say(f"  {GOAL}")
        say("Close the browser, or press Ctrl+C, to end the demo.")
        with suppress(TabhandError):  # The browser opens a popup only over a window that has the focus.
            browser.open_popup(tab)
        with suppress(KeyboardInterrupt):
            browser.cdp.process.wait()
        say(f"The server's cart: {_cart(shop)}")
        return True


def _run_and_check(browser: ScratchBrowser, shop: Shop, tab: str) -> bool:
    say(f"Goal: {GOAL}")
    start = Start(method="start", goal=GOAL, tab_id=browser.tab_id(tab))
    with browser.cards.answering(approve) as pressed:
        result = request_run(start, root=browser.home, on_progress=show_progress)
    show_result(result)
    say(f"Cards approved from outside the browser: {sum(card.pressed == 'Approve' for card in pressed)}")
    if shop.cart != {WANTED: 1}:
        complain(f"Check failed: the server's cart holds {_cart(shop)}, and should hold 1 x {WANTED}.")
        return False
    say(f"Checked on the server: the cart holds {_cart(shop)}.")
    return result.status in ("done", "unverified")


def _cart(shop: Shop) -> str:
    return ", ".join(f"{count} x {name}" for name, count in shop.cart.items()) or "nothing"
