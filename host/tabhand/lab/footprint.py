"""The host's memory, and the time from Enter to the first card: `python -m tabhand.lab.footprint`."""

import statistics
import time
from collections import defaultdict

import psutil

from tabhand.apps.demo.catalogue import GOAL
from tabhand.apps.demo.shop import open_shop
from tabhand.apps.demo.tour import sign_in
from tabhand.bridge.client import hosts
from tabhand.models import weights
from tabhand.scratch.browser import ScratchBrowser, scratch_browser
from tabhand.scratch.cdp import wait_for

_ROUNDS = 5
_IDLE_SECONDS = 6


def _host(browser: ScratchBrowser) -> psutil.Process:
    with hosts(browser.home, wait=60) as [host]:
        return psutil.Process(host.pid)


def _seconds_to_card(browser: ScratchBrowser, tab: str) -> float:
    """Enter is pressed as soon as the popup is drawn, so its warm-up has no head start."""
    popup = browser.open_popup(tab)
    started = time.monotonic()
    browser.enter_goal(popup, GOAL)
    seconds = browser.cards.wait(120).seen_at - started
    browser.cards.press("Deny")
    browser.close_popup()
    return seconds


def measure() -> dict[str, list[float]]:
    weights.fetch()
    samples = defaultdict(list)
    with open_shop() as shop, scratch_browser(env={"TABHAND_IDLE_SECONDS": str(_IDLE_SECONDS)}) as browser:
        # The welcome page would warm the model.
        browser.close_tab(
            wait_for(lambda: browser.target_at(f"{browser.origin}/welcome"), "the welcome page")
        )
        tab = sign_in(browser, shop)
        _seconds_to_card(browser, tab)
        for _ in range(_ROUNDS):
            _host(browser).wait(_IDLE_SECONDS + 60)
            host = _host(browser)
            samples["Idle, after a model was freed (MB)"].append(host.memory_info().rss / 1e6)
            before = sum(host.cpu_times()[:2])
            samples["Enter to first card, model cold (s)"].append(_seconds_to_card(browser, tab))
            samples["Host CPU in that time (s)"].append(sum(host.cpu_times()[:2]) - before)
            samples["Enter to first card, model warm (s)"].append(_seconds_to_card(browser, tab))
            samples["With the built-in model (MB)"].append(host.memory_info().rss / 1e6)
    return samples


if __name__ == "__main__":
    for name, values in measure().items():
        print(f"{name}: median {statistics.median(values):.2f}, {min(values):.2f} to {max(values):.2f}")
