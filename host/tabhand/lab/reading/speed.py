"""Times a table, from the host's request to its parsed reply, beside Playwright's `aria_snapshot()`."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median

from playwright.sync_api import Page

from tabhand.lab.puppet import Puppet, puppet_browser
from tabhand.lab.reading.pages import SHAPES

SIZES = (5_000, 50_000)
# On larger pages one snapshot takes longer than the whole of the rest.
_COMPARED_UP_TO = 10_000
_WORDS = ["refund", "order", "item", "321"]
# Never contacted: the request is answered inside the browser.
_URL = "http://localhost/reading-benchmark"
_PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done, 50)))"
_CHANGE = "document.getElementById('status').textContent += '.'"


@dataclass(frozen=True)
class Timing:
    """Medians in milliseconds."""

    shape: str
    elements: int
    first: float
    """A new document, asked for the moment that the run begins: includes injecting the content script."""
    later: float
    changed: float
    """A later table, after the page has changed."""
    aria_snapshot: float | None


def _milliseconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return (time.perf_counter() - start) * 1000


def _sample(puppet: Puppet, page: Page) -> tuple[float, float, float]:
    page.goto(_URL)
    page.evaluate(_PAINTED)
    with puppet.begin(page, cards=None) as run:
        first, later = (_milliseconds(lambda: run.observe(_WORDS)) for _ in range(2))
        page.evaluate(_CHANGE)
        page.evaluate(_PAINTED)
        changed = _milliseconds(lambda: run.observe(_WORDS))
    return first, later, changed


def _time_snapshot(page: Page, repeats: int) -> float:
    # Its first call injects its own script, so the second is the one to compare.
    page.locator("#status").aria_snapshot()
    return median(_milliseconds(page.locator("body").aria_snapshot) for _ in range(repeats))


def _time(puppet: Puppet, shape: str, size: int, repeats: int) -> Timing:
    html = SHAPES[shape](size)
    page = puppet.open("about:blank")
    page.route("**/*", lambda route: route.fulfill(body=html, content_type="text/html"))
    samples = [_sample(puppet, page) for _ in range(repeats)]
    elements = page.evaluate("document.querySelectorAll('*').length")
    snapshot = _time_snapshot(page, repeats) if size <= _COMPARED_UP_TO else None
    page.close()
    first, later, changed = (median(column) for column in zip(*samples, strict=True))
    return Timing(shape, elements, first, later, changed, snapshot)


def measure(sizes: Sequence[int] = SIZES, repeats: int = 5) -> list[Timing]:
    with puppet_browser() as puppet:
        return [_time(puppet, shape, size, repeats) for shape in SHAPES for size in sizes]


def _comparison(t: Timing) -> str:
    if t.aria_snapshot is None:
        return "not timed | "
    return f"{t.aria_snapshot:.0f} ms | {t.aria_snapshot / t.later:.1f} ({t.aria_snapshot / t.changed:.1f})"


def report(timings: Sequence[Timing]) -> str:
    lines = [
        "| page | elements | first | later | later, changed | `aria_snapshot()` | times faster (changed) |",
        "|---|---|---|---|---|---|---|",
    ]
    lines += [
        f"| {t.shape} | {t.elements:,} | {t.first:.0f} ms | {t.later:.0f} ms | {t.changed:.0f} ms "
        f"| {_comparison(t)} |"
        for t in timings
    ]
    return "\n".join(lines)
