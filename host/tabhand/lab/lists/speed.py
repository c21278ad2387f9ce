"""Times the walker against a plain Playwright loop over the same pages, in the same browser."""

import json
import time
from collections.abc import Iterator, Sequence
from statistics import median

from playwright.sync_api import Page

from tabhand.lab.lists.cases import Shape
from tabhand.lab.lists.ledger import Ledger
from tabhand.lab.puppet import Puppet, puppet_browser
from tabhand.page.walker import Walker
from tabhand.protocol.base import TabhandError

TIMED = ("server/links", "script/buttons")
_SIZE = 50
_CELLS = "rows => rows.map((row) => [...row.cells].map((cell) => cell.innerText))"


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


def timings(ledger: Ledger, shapes: Sequence[Shape], rounds: int) -> Iterator[str]:
    """Medians. The site is allowed, so that no time goes to a card. Neither side goes back at the end."""
    with puppet_browser() as puppet:
        puppet.browser.scratch.in_worker(
            f"chrome.storage.local.set({json.dumps({'sites': {ledger.url: 'allow'}})})"
        )

        def timed(shape: Shape, count: int, by_loop: bool) -> float:
            ledger.reset(count)
            page = puppet.open(ledger.address(shape.widget, shape.mode, size=_SIZE))
            page.wait_for_selector("td")
            seconds, rows = _looped(page) if by_loop else _walked(puppet, page)
            puppet.host.payloads.clear()
            page.goto("about:blank")
            if rows != count:
                raise TabhandError("internal", f"{shape.name} gave {rows:,} of {count:,} rows.")
            return seconds

        for shape in (shape for shape in shapes if shape.name in TIMED):
            pairs = [(timed(shape, 1000, True), timed(shape, 1000, False)) for _ in range(rounds)]
            loop, walk = (median(times) for times in zip(*pairs, strict=True))
            yield f"{shape.name}: 1,000 rows in {walk:.2f} s, {walk / loop:.2f}× the loop's {loop:.2f} s"
            long = timed(shape, 10_000, False)
            yield f"{shape.name}: 10,000 rows in {long:.1f} s, {long / walk:.1f}× the time of 1,000"
