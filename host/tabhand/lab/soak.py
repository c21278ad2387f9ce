"""Thousands of real steps in one tab, with the memory of the host, the worker and the page along the way."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

import psutil

from tabhand.bridge.client import hosts, request_run
from tabhand.protocol.base import TabhandError
from tabhand.protocol.messages import Start
from tabhand.scratch.browser import ScratchBrowser, scratch_browser
from tabhand.scratch.cards import approve

_FIELDS = ("Name", "Company", "Street", "City", "Region", "Team", "Project", "Title")
# An app that redraws itself and never unloads, so whatever is kept of a removed node stays in its heap.
_APP = """<!doctype html><html lang=en><title>Soak</title><main></main><script>
let sheet = 0;
function draw() {
  sheet++;
  const fields = FIELDS.map((name) => `<p><label>${name} <input></label>`).join("");
  const rows = Array.from({length: 40}, (_, n) => `<li><a href="#${n}">Record ${sheet}-${n}</a>`).join("");
  const next = "<button type=button onclick=draw()>Next sheet</button>";
  document.querySelector("main").innerHTML = `<h1>Sheet ${sheet}</h1>${fields}${next}<ul>${rows}</ul>`;
  for (const row of document.querySelectorAll("li")) row.addEventListener("click", () => {});
}
draw();
</script>""".replace("FIELDS", str(list(_FIELDS)))


@dataclass(frozen=True)
class Sample:
    """Heaps are measured after a collection. The page's includes the content script's."""

    steps: int
    host_mb: float
    host_threads: int
    host_files: int
    worker_mb: float
    page_mb: float
    page_nodes: int
    page_listeners: int


class _App(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(_APP.encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def _serving() -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), _App) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def _goals() -> Iterator[str]:
    """Each has new values, so that a cache without a bound would show."""
    for sheet in count(1):
        values = ", ".join(f'{name} "{name[::-1].lower()} {sheet}"' for name in _FIELDS)
        yield f"set {values}. don't submit"
        yield "click Next sheet"


def _heap_mb(browser: ScratchBrowser, target: str) -> float:
    for _ in range(2):  # What a finalizer lets go of is freed by the second.
        browser.cdp.send("HeapProfiler.collectGarbage", target=target)
    return float(browser.cdp.send("Runtime.getHeapUsage", target=target)["usedSize"]) / 1e6


def _sample(browser: ScratchBrowser, tab: str, steps: int) -> Sample:
    with hosts(browser.home, wait=60) as [host]:
        process = psutil.Process(host.pid)
    worker_mb, page_mb = _heap_mb(browser, browser.worker()), _heap_mb(browser, tab)
    counters = browser.cdp.send("Memory.getDOMCounters", target=tab)
    return Sample(
        steps,
        process.memory_info().rss / 1e6,
        process.num_threads(),
        process.num_fds(),
        worker_mb,
        page_mb,
        counters["nodes"],
        counters["jsEventListeners"],
    )


def soak_in(browser: ScratchBrowser, steps: int, samples: int) -> Iterator[Sample]:
    """A sample after each equal share of the steps. Raises if a run fails."""
    with _serving() as origin:
        # As the popup's switch does: harmless steps on this site need no card.
        browser.in_worker(f"chrome.storage.local.set({{sites: {{'{origin}': 'allow'}}}})")
        tab = browser.open(origin)
        tab_id, goals, taken = browser.tab_id(tab), _goals(), 0
        with browser.cards.answering(approve):
            for share in range(1, samples + 1):
                while taken < steps * share / samples:
                    for goal in (next(goals), next(goals)):
                        result = request_run(
                            Start(method="start", goal=goal, tab_id=tab_id), root=browser.home
                        )
                        if result.status not in ("done", "unverified") or not result.steps:
                            reason = f"After {taken} steps a run ended as {result.status}: {result.reason}"
                            raise TabhandError("internal", reason)
                        taken += len(result.steps)
                yield _sample(browser, tab, taken)


def soak(steps: int = 2000, samples: int = 10) -> Iterator[Sample]:
    with scratch_browser() as browser:
        yield from soak_in(browser, steps, samples)


HEADER = (
    "| steps | host | threads | open files | worker's heap | page's heap | DOM nodes | listeners |\n"
    "|---|---|---|---|---|---|---|---|"
)


def line(s: Sample) -> str:
    return (
        f"| {s.steps:,} | {s.host_mb:.0f} MB | {s.host_threads} | {s.host_files} | {s.worker_mb:.2f} MB "
        f"| {s.page_mb:.2f} MB | {s.page_nodes:,} | {s.page_listeners} |"
    )


def growth(samples: Sequence[Sample]) -> list[str]:
    """What kept growing over the second half, once caches and compiled code had settled."""
    middle, last = samples[(len(samples) - 1) // 2], samples[-1]
    allowed = {
        "host_mb": 15,
        "host_threads": 3,
        "host_files": 3,
        "worker_mb": 0.5,
        "page_mb": 0.5,
        "page_nodes": 250,
        "page_listeners": 50,
    }
    return [name for name, slack in allowed.items() if getattr(last, name) > getattr(middle, name) + slack]
