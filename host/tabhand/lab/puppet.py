"""The real extension with the calling process as its host, to drive it call by call."""

import socket
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from playwright.sync_api import Page

from tabhand import __version__
from tabhand.bridge.browser import ExtensionBrowser
from tabhand.bridge.framing import read_frames, write_frame
from tabhand.bridge.peer import Message, Peer
from tabhand.lab.browser import LabBrowser, lab_browser
from tabhand.protocol.base import PROTOCOL_VERSION, TabhandError, Wire
from tabhand.protocol.messages import HostState, Tab
from tabhand.protocol.runs import RunResult
from tabhand.scratch.cards import Card, Chooser, approve
from tabhand.scratch.cdp import wait_for

Result = TypeVar("Result")
Handler = Callable[[Message], Wire | None]

# The stand-in host: it copies bytes between the browser and the socket named in its first argument.
_RELAY = """
import os, select, socket, sys
link = socket.socket(socket.AF_UNIX)
link.connect(sys.argv[1])
while True:
    source = select.select([0, link], [], [])[0][0]
    if not (data := link.recv(1 << 20) if source is link else os.read(0, 1 << 20)):
        break
    if source is link:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    else:
        link.sendall(data)
"""


def in_background(function: Callable[..., Result], *arguments: Any) -> Future[Result]:
    """Start a blocking call, such as `run.act`, so that this thread can use Playwright meanwhile."""
    future: Future[Result] = Future()

    def work() -> None:
        try:
            future.set_result(function(*arguments))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return future


class PuppetRun(ExtensionBrowser):
    """A Browser and Listener for the real loop. `cards` lists those pressed so far."""

    tab: Tab
    cards: list[Card]


class StandInHost:
    """Accepts the relay, again after each reconnection."""

    def __init__(self, listener: socket.socket) -> None:
        self.received: list[Message] = []
        """Every call that the extension has made."""
        self.payloads: list[bytes] = []
        """Every message from the extension, as it arrived."""
        self.handlers: dict[str, Handler] = {}
        """By method: answers that replace the defaults."""
        self.runs: dict[str, PuppetRun] = {}
        self._listener = listener
        self._link: socket.socket | None = None
        self._greeted: Peer | None = None
        threading.Thread(target=self._accept, daemon=True).start()

    @property
    def peer(self) -> Peer:
        return wait_for(lambda: self._greeted, "the extension's hello", 60)

    def disconnect(self) -> None:
        """End the stand-in host's process, as a crash would."""
        self._greeted = None
        if self._link:
            self._link.shutdown(socket.SHUT_RDWR)

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                self._link, _ = self._listener.accept()
                self._converse(self._link)

    def _converse(self, link: socket.socket) -> None:
        with suppress(OSError), link, link.makefile("rb") as incoming, link.makefile("wb") as outgoing:
            peer: Peer = Peer(
                lambda data: write_frame(outgoing, data), lambda m: self._answer(peer, m["call"])
            )
            try:
                for payload in read_frames(incoming):
                    self.payloads.append(payload)
                    peer.receive(payload)
            finally:
                self._greeted = None
                peer.close()

    def _answer(self, peer: Peer, call: Message) -> Wire | None:
        self.received.append(call)
        if call["method"] == "hello":
            self._greeted = peer
        if handler := self.handlers.get(call["method"]):
            return handler(call)
        if call["method"] == "hello":
            return HostState(protocol=PROTOCOL_VERSION, version=__version__, model="ready")
        if call["method"] == "stop":
            if run := self.runs.get(call["run"]):
                run.stop.set()
            return None
        raise TabhandError("bad_request", f"The stand-in host has no handler for {call['method']}.")


class Puppet:
    def __init__(self, browser: LabBrowser, host: StandInHost) -> None:
        self.browser = browser
        self.host = host
        self.cards = browser.cards
        self.context = browser.context
        self.open = browser.open

    def call(self, call: Wire | Message, timeout: float = 30) -> Any:
        """Send any call, well-formed or not. Returns the raw result, or raises the extension's error."""
        return self.host.peer.request(call, timeout)

    @contextmanager
    def begin(self, page: Page, goal: str = "a goal", cards: Chooser | None = approve) -> Iterator[PuppetRun]:
        """A run on that page, finished on leaving. With `cards=None`, press them with `self.cards`."""
        page.bring_to_front()
        run = PuppetRun(self.host.peer)
        self.host.runs[run.run] = run
        run.tab = run.begin(goal, self.browser.tab_id(page))
        try:
            with self.cards.answering(cards) as run.cards:
                yield run
        finally:
            run.finish(RunResult(status="stopped", reason="The run was ended from outside."))
            del self.host.runs[run.run]

    def reset(self) -> None:
        """Forget what was received and close the tabs, so that one browser can serve many tasks."""
        self.host.handlers.clear()
        self.host.received.clear()
        self.host.payloads.clear()
        self.browser.close_tabs()


@contextmanager
def stand_in_host() -> Iterator[tuple[StandInHost, list[str]]]:
    """The host, and the command to register in a scratch browser so that the extension reaches it."""
    with tempfile.TemporaryDirectory(prefix="tabhand-") as place, socket.socket(socket.AF_UNIX) as listener:
        address = str(Path(place, "relay.sock"))
        listener.bind(address)
        listener.listen()
        yield StandInHost(listener), [sys.executable, "-ISc", _RELAY, address]


@contextmanager
def puppet_browser(**options: Any) -> Iterator[Puppet]:
    """Takes the options of `lab_browser`."""
    with stand_in_host() as (host, command), lab_browser(host=command, **options) as browser:
        yield Puppet(browser, host)
