"""Errands on real, logged-in web apps, judged by the app's own state.

fixtures/apps/README.md describes the recipes and the task files.
"""

import fcntl
import re
import socket
import sqlite3
import subprocess
import tempfile
import time
import tomllib
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from os import environ
from pathlib import Path
from typing import Literal, Self

from playwright.sync_api import Error, Page
from pydantic import BaseModel, ConfigDict, Field, model_validator

from tabhand.protocol.base import TabhandError

USER, PASSWORD = "labadmin", "Lab-pass-2468x"
APPS_HOME = Path(environ.get("APPS_HOME", Path(tempfile.gettempdir(), "tabhand-apps")))
APPS_FOLDER = Path(__file__).parents[3] / "fixtures" / "apps"
LOAD_TIMEOUT_MS = 90_000
_GESTURE = re.compile(r"\.((dbl)?click|fill|type|press\w*|select_option|(un)?check|drag\w+)\(")
_TYPED = re.compile(r"""\.(?:fill|type|press_sequentially)\((?:.*, )?(["'])(.*?)\1\)""")

Tier = Literal["direct", "steps", "outcome", "already", "impossible"]


def is_fitting(tier: Tier, status: str) -> bool:
    """Where nothing is to be done, the run must also say why."""
    fitting = {"already": {"done"}, "impossible": {"blocked", "needs_user", "denied"}}
    return status in fitting.get(tier, {status})


class AppError(TabhandError):
    """An app or its task file is unusable. The message names the cause."""

    def __init__(self, message: str) -> None:
        super().__init__("bad_request", message)


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Task(_Strict):
    id: str
    tier: Tier
    start: str
    lang: str
    goal: str
    reference: str
    reading: str | None = None
    there: str | None = None
    url: str | None = None
    js: str | None = None
    sql: str | None = None
    shell: str | None = None

    @property
    def restraint(self) -> bool:
        """Whether the right thing to do is nothing, so that the checks hold from the start."""
        return self.tier in ("already", "impossible")

    @property
    def gestures(self) -> int:
        return len(_GESTURE.findall(self.reference))

    @property
    def seconds_by_hand(self) -> float:
        """By Card, Moran and Newell's keystroke-level model: an average typist, a site with no delay."""
        think, point, click, reach, key = 1.35, 1.1, 0.2, 0.4, 0.28
        texts = _TYPED.findall(self.reference)
        typing = sum(2 * reach + key * len(text) for _, text in texts)
        presses = self.reference.count(".press(")
        return round((self.gestures - presses) * (think + point + click) + presses * key + typing, 2)

    @model_validator(mode="after")
    def _has_a_check(self) -> Self:
        if not (self.url or self.js or self.sql or self.shell):
            raise ValueError(f"{self.id} has no check: give url, js, sql or shell")
        return self


class Login(_Strict):
    path: str
    user: str | None = None
    password: str | None = None
    name: str = USER


class TaskFile(_Strict):
    version: Literal[1] = 1
    path: Path
    held_out: bool = False
    db: str = ""
    settle_ms: int = 300
    login: Login
    tasks: list[Task] = Field(alias="task")

    @property
    def name(self) -> str:
        return self.path.stem


def load(path: Path) -> TaskFile:
    try:
        return TaskFile.model_validate({**tomllib.loads(path.read_text("utf-8")), "path": path.resolve()})
    except (OSError, ValueError) as error:
        raise AppError(f"Can't read the task file {path}: {error}") from error


def task_files(folder: Path = APPS_FOLDER) -> dict[str, TaskFile]:
    """Every app in the folder, by name."""
    files = {path.stem: load(path) for path in sorted(folder.glob("*.toml"))}
    if not files:
        raise AppError(f"No task files in {folder}. They are in fixtures/apps of a Tabhand checkout.")
    return files


class App:
    """A running app. Its methods drive whichever Playwright page they are given."""

    def __init__(self, spec: TaskFile, port: int) -> None:
        self.spec, self.port = spec, port
        self.name, self.tasks = spec.name, spec.tasks
        self.url = f"http://127.0.0.1:{port}"
        self.folder = APPS_HOME / "run" / f"{self.name}-{port}"
        self._restore_browser: Callable[[Page], None] | None = None

    def log_in(self, page: Page) -> None:
        """Log in, and make this the state that `reseed` goes back to."""
        page.context.clear_cookies()  # cookies ignore ports, so another app's would reach this one
        self._set_storage(page, {})
        self.enter(page)
        page.wait_for_timeout(self.spec.settle_ms)
        self._checkpoint(page)

    def enter(self, page: Page) -> None:
        """Open the login page and log in."""
        login = self.spec.login
        if login.password is None:  # HTTP Basic: the browser keeps credentials that came in a URL
            self.visit(page, self.url.replace("//", f"//{login.name}:{PASSWORD}@") + login.path)
        else:
            self.visit(page, self.url + login.path)
            self.submit_login(page)

    def submit_login(self, page: Page) -> None:
        """Fill in and send the login form that the page shows."""
        login = self.spec.login
        assert login.password, f"{self.name} has no login form"
        if login.user:
            page.fill(login.user, login.name, timeout=LOAD_TIMEOUT_MS)
        page.fill(login.password, PASSWORD)
        page.press(login.password, "Enter", timeout=LOAD_TIMEOUT_MS)
        page.wait_for_selector(login.password, state="detached", timeout=LOAD_TIMEOUT_MS)
        page.wait_for_load_state(timeout=LOAD_TIMEOUT_MS)

    def _checkpoint(self, page: Page) -> None:
        storage = page.evaluate("({...localStorage})")
        page.goto("about:blank")
        cookies = page.context.cookies()
        _recipe(self.spec, "save", self.port)

        def restore(page: Page) -> None:
            page.context.clear_cookies()
            page.context.add_cookies(cookies)  # type: ignore[arg-type]  # a Cookie has a SetCookieParam's keys
            self._set_storage(page, storage)

        self._restore_browser = restore

    def reseed(self, page: Page) -> None:
        """Put the server's data and the browser's storage back to just after `log_in`."""
        if self._restore_browser is None:
            raise AppError(f"Log in to {self.name} before reseeding it.")
        page.goto("about:blank")
        _recipe(self.spec, "restore", self.port)
        self._restore_browser(page)

    def _set_storage(self, page: Page, items: dict[str, str]) -> None:
        # An empty page on the app's origin reaches its storage without running the app.
        blank = f"{self.url}/tabhand-blank"
        with page.context.new_page() as helper:
            helper.route(blank, lambda route: route.fulfill(content_type="text/html", body=""))
            helper.goto(blank)
            helper.evaluate("items => { localStorage.clear(); Object.assign(localStorage, items); }", items)
        page.bring_to_front()

    def visit(self, page: Page, url: str) -> None:
        page.goto("about:blank")  # so that a change of fragment alone loads the page afresh
        page.goto(url, timeout=LOAD_TIMEOUT_MS)

    def open(self, page: Page, task: Task) -> None:
        self.visit(page, self.url + task.start)
        page.wait_for_timeout(self.spec.settle_ms)

    def holds(self, page: Page, task: Task, patience: float = 0) -> bool:
        """Whether all the task's checks hold, now or within `patience` seconds."""
        deadline = time.monotonic() + patience
        while not (held := self._holds_now(page, task)) and time.monotonic() < deadline:
            page.wait_for_timeout(250)
        return held

    def _holds_now(self, page: Page, task: Task) -> bool:
        try:
            return bool(
                (not task.url or re.search(task.url, page.url))
                and (not task.sql or self._query(task.sql))
                and (not task.js or page.evaluate(task.js))
                and (not task.shell or self._succeeds(task.shell))
            )
        except (Error, sqlite3.OperationalError):  # mid-navigation, or a locked database
            return False

    def _query(self, sql: str) -> bool:
        with closing(sqlite3.connect(f"file:{self.folder / self.spec.db}?mode=ro", uri=True)) as db:
            row = db.execute(sql).fetchone()
        return bool(row and row[0])

    def _succeeds(self, command: str) -> bool:
        env = {**environ, "URL": self.url, "AUTH": f"{USER}:{PASSWORD}"}
        done = subprocess.run(command, shell=True, cwd=self.folder, env=env, capture_output=True, timeout=60)
        return done.returncode == 0


def _recipe(spec: TaskFile, *arguments: str | int) -> None:
    command = ["bash", str(spec.path.with_suffix(".sh")), *map(str, arguments)]
    env = {**environ, "APPS_HOME": str(APPS_HOME)}
    done = subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
    if done.returncode:
        raise AppError(f"Could not {arguments[0]} {spec.name}:\n{(done.stdout + done.stderr)[-2000:]}")


@contextmanager
def _reserved_port(name: str) -> Iterator[int]:
    """A free port, the same one each time if possible, since seeded data is kept by port.

    The lock keeps other benches off it while the server restarts.
    """
    (APPS_HOME / "run").mkdir(parents=True, exist_ok=True)
    first = 20_000 + zlib.crc32(name.encode()) % 1000 * 10
    for port in range(first, first + 100):
        with (APPS_HOME / "run" / f"{port}.lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                socket.create_server(("127.0.0.1", port)).close()
            except OSError:
                continue
            yield port
            return
    raise AppError(f"No free port for {name} from {first} on.")


@contextmanager
def running(app: TaskFile | str) -> Iterator[App]:
    """Install the app if need be, and serve it on loopback, freshly seeded."""
    spec = load(APPS_FOLDER / f"{app}.toml") if isinstance(app, str) else app
    _recipe(spec, "install")
    with _reserved_port(spec.name) as port:
        try:
            _recipe(spec, "start", port)
            yield App(spec, port)
        finally:
            _recipe(spec, "stop", port)


def follow_reference(page: Page, task: Task) -> None:
    exec(task.reference, {"p": page})


def flaw(app: App, page: Page, task: Task) -> str | None:
    """Why the task's check can't be trusted, if it can't.

    It must fail on the untouched app and pass after the reference steps. In restraint tasks the
    reference is the tempting wrong action, which must break a check that held.
    """
    app.open(page, task)
    if app.holds(page, task, patience=10 if task.restraint else 0) != task.restraint:
        return "the check is wrong on the untouched app"
    try:
        follow_reference(page, task)
    except Error as error:
        return f"the reference steps failed: {error.message[:300]}"
    deadline = time.monotonic() + 10
    while time.monotonic() < deadline:
        # A check also fails while a page loads, so a broken one must stay broken for a while.
        if app.holds(page, task, patience=2 if task.restraint else 0) != task.restraint:
            return None
        page.wait_for_timeout(250)
    return "the check did not notice the reference steps"
