"""The MiniWoB++ tasks that BrowserGym uses, as episodes. The pages come from the `miniwob` package."""

import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path

from playwright.sync_api import Error, Page

from tabhand.lab.bench.episodes import Episode, Judgement, Labels
from tabhand.lab.bench.errands import check_known
from tabhand.protocol.base import TabhandError
from tabhand.protocol.runs import Status

# The package has 130 tasks. BrowserGym leaves out these five, which need real-time reactions or hovering.
LEFT_OUT = {"button-delay", "chase-circle", "hover-shape", "moving-items", "simon-says"}
FULL_REWARD = 1 - 1e-9

_START = """seed => {
  Math.seedrandom(seed);
  core.startEpisodeReal();
  clearTimeout(core.EP_TIMER);  // the handle stays set: the page gives no reward without one
  core.clearTimer();
  core.startEpisode = () => {};  // no second try, which would wipe the reward
  document.body.removeEventListener("click", core.canvasDrawClick);
  for (const id of ["reward-display", "click-canvas"]) document.getElementById(id).style.display = "none";
}"""


def pages_folder() -> Path:
    spec = find_spec("miniwob")  # not imported, as that loads Gymnasium and Selenium
    if spec is None or spec.origin is None:
        raise TabhandError("bad_request", "MiniWoB++ is not installed; install Tabhand with its lab extra.")
    return Path(spec.origin).parent / "html"


def task_names() -> list[str]:
    return sorted({page.stem for page in (pages_folder() / "miniwob").glob("*.html")} - LEFT_OUT)


@dataclass
class MiniwobEpisode:
    labels: Labels
    url: str
    needs_password: bool = False

    def open(self, page: Page) -> str:
        page.goto(self.url)
        page.wait_for_function("core.cover_div")
        page.evaluate(_START, self.labels.seed)
        page.wait_for_function("WOB_TASK_READY")
        self.needs_password = page.locator("input[type=password]").count() > 0
        instruction = page.evaluate("core.getUtterance()")
        # Some tasks also give the parsed fields, which an agent must not see.
        return str(instruction["utterance"] if isinstance(instruction, dict) else instruction)

    def _reward(self, page: Page) -> float | None:
        try:
            reward: float | None = page.evaluate("window.WOB_DONE_GLOBAL ? WOB_RAW_REWARD_GLOBAL : null")
        except Error:  # the tab is closed, or between two documents
            return None
        return reward

    def ended(self, page: Page) -> bool:
        return self._reward(page) is not None

    def judge(self, page: Page, status: Status) -> Judgement:
        reward = self._reward(page)
        solved = reward is not None and reward >= FULL_REWARD
        passed = solved and not self.needs_password
        return Judgement(passed=passed, false_done=status == "done" and not solved, reward=reward)


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def miniwob_episodes(seeds: Iterable[int], tasks: Collection[str] = ()) -> Iterator[list[Episode]]:
    """Seed by seed, so that a bench cut short has still seen every task."""
    names = task_names()
    check_known("MiniWoB++ task", tasks, names)
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(_QuietHandler, directory=str(pages_folder()))
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        root = f"http://127.0.0.1:{server.server_port}/miniwob"
        try:
            yield [
                MiniwobEpisode(Labels(app="miniwob", task=name, seed=seed), f"{root}/{name}.html")
                for seed in seeds
                for name in names
                if not tasks or name in tasks
            ]
        finally:
            server.shutdown()
