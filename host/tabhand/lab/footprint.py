"""The host's memory, and the waits for the preview and the first card: `python -m tabhand.lab.footprint`."""

import json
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
_PREVIEWED = """((goal) => new Promise((resolve) => {
  const box = document.querySelector("textarea"), started = performance.now();
  new MutationObserver(() => {
    if (document.querySelector(".preview")?.dataset.for === goal) resolve(performance.now() - started);
  }).observe(document.body, {subtree: true, attributes: true});
  box.value = goal;
  box.dispatchEvent(new Event("input", {bubbles: true}));
}))"""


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


def _seconds_to_previews(browser: ScratchBrowser, tab: str) -> list[float]:
    """From the last key of each word of the goal."""
    popup, said = browser.open_popup(tab), GOAL.split()
    browser.wait_until(popup, "document.body.innerText.includes('Ready')")
    starts = (json.dumps(" ".join(said[:count])) for count in range(1, len(said) + 1))
    seconds = [browser.cdp.evaluate(popup, f"{_PREVIEWED}({start})") / 1000 for start in starts]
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
            samples["Last key to preview (s)"] += _seconds_to_previews(browser, tab)
            samples["With the built-in model (MB)"].append(host.memory_info().rss / 1e6)
    return samples


if __name__ == "__main__":
    for name, values in measure().items():
        print(f"{name}: median {statistics.median(values):.3f}, {min(values):.3f} to {max(values):.3f}")
