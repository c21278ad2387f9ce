"""Times the walker against a plain Playwright loop over the same pages, in the same browser."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

from playwright.sync_api import Page

from tabhand.lab.lists.ledger import Ledger
from tabhand.lab.puppet import Puppet, puppet_browser
from tabhand.page.walker import Walker
from tabhand.protocol.base import TabhandError

_SIZE = 50
_CELLS = "rows => rows.map((row) => [...row.cells].map((cell) => cell.innerText))"


@dataclass(frozen=True)
class Timing:
    name: str
    loop: float
    thousand: float
    ten_thousand: float


def _looped(page: Page) -> tuple[float, int]:
    started, rows = time.perf_counter(), []
    while True:
        rows += page.eval_on_selector_all("tbody tr", _CELLS)
        onward = page.locator("a:has-text('Next'), button:enabled:has-text('Next')")
        if not onward.count():
            return time.perf_counter() - started, len(rows)
        onward.click()
        page.wait_for_selector(f"tbody tr:first-child td:text-is('INV-{1001 + len(rows)}')")
        page.wait_for_load_state()


def _walked(puppet: Puppet, page: Page) -> tuple[float, int]:
    with puppet.begin(page) as run:
        started = time.perf_counter()
        walker = Walker.open(run, run)
        rows = walker.walk().sheet.rows if walker else []
        return time.perf_counter() - started, len(rows)


def timings(ledger: Ledger, rounds: int) -> Iterator[Timing]:
    """Medians. The site is allowed, so that no time goes to a card. Neither side goes back at the end."""
    with puppet_browser() as puppet:
        puppet.browser.scratch.in_worker(
            f"chrome.storage.local.set({json.dumps({'sites': {ledger.url: 'allow'}})})"
        )

        def timed(widget: str, mode: str, count: int, by_loop: bool) -> float:
            puppet.reset()
            ledger.reset(count)
            page = puppet.open(ledger.address(widget, mode, size=_SIZE))
            page.wait_for_selector("td")
            seconds, rows = _looped(page) if by_loop else _walked(puppet, page)
            if rows != count:
                raise TabhandError("internal", f"{widget}/{mode} gave {rows:,} of {count:,} rows.")
            return seconds

        for shape in (("server", "links"), ("script", "buttons")):
            pairs = [(timed(*shape, 1000, True), timed(*shape, 1000, False)) for _ in range(rounds)]
            loop, walk = (median(times) for times in zip(*pairs, strict=True))
            yield Timing("/".join(shape), loop, walk, timed(*shape, 10_000, False))
