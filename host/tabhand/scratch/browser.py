"""A browser on a new profile, with the extension loaded and a host registered. It needs no Playwright."""

import base64
import json
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from tabhand.home import folder
from tabhand.install.browsers import System
from tabhand.install.extension import built_extension
from tabhand.install.launcher import HOST_COMMAND, write_launcher
from tabhand.protocol.base import TabhandError
from tabhand.scratch.cards import Cards
from tabhand.scratch.cdp import Cdp, CdpError, wait_for
from tabhand.scratch.executable import find_browser
from tabhand.scratch.registration import registered

_FLAGS = (
    "--no-first-run",
    "--no-default-browser-check",
    "--enable-unsafe-extension-debugging",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-sync",
    "--disable-quic",
    "--disable-breakpad",
    "--disable-dev-shm-usage",
    "--disable-features=Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,"
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup",
    "--password-store=basic",
    "--use-mock-keychain",
    "--window-size=1280,900",
)
LOOPBACK_ONLY = (
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.1",
)
_CLOSE_ATTEMPTS = 15
_CLOSE_SECONDS = 2  # Asking sooner would keep putting off the moment when a stuck page is closed by force.
_GOAL_BOX = "document.querySelector('[aria-label=Goal]')"
# The offer to save a password would cover the page after a login.
_PREFERENCES = {"credentials_enable_service": False, "profile": {"password_manager_leak_detection": False}}


class ScratchBrowser:
    """Tabs are named by their DevTools target id. Every method may be called from any thread."""

    def __init__(self, cdp: Cdp, home: Path, profile: Path, extension: str) -> None:
        self.cdp = cdp
        self.home = home
        self.profile = profile
        self.extension_id = extension
        self.origin = f"chrome-extension://{extension}"
        self.cards = Cards(cdp)

    def open(self, url: str) -> str:
        """Open a tab in front and wait for it to load."""
        tab = str(self.cdp.send("Target.createTarget", {"url": url})["targetId"])
        self.wait_until(tab, "location.href !== 'about:blank' && document.readyState === 'complete'")
        return tab

    def close_tab(self, tab: str) -> None:
        """Asks until the tab is gone: Chromium drops a close that meets a navigation's commit."""
        for _ in range(_CLOSE_ATTEMPTS):
            with suppress(CdpError):  # It has gone already.
                self.cdp.send("Target.closeTarget", {"targetId": tab})
            with suppress(TabhandError):
                wait_for(lambda: tab not in self.tabs(), "the tab to close", _CLOSE_SECONDS)
                return
        raise TabhandError("timeout", "The browser did not close a tab.")

    def tabs(self) -> list[str]:
        return [target["targetId"] for target in self.cdp.targets() if target["type"] == "page"]

    def wait_until(self, target: str, expression: str, timeout: float = 30) -> Any:
        def probe() -> Any:
            try:
                return self.cdp.evaluate(target, expression)
            except CdpError:
                if target not in (each["targetId"] for each in self.cdp.targets()):
                    raise
                return None  # It is between two documents.

        return wait_for(probe, expression, timeout)

    def screenshot(self, target: str, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.cdp.send("Page.captureScreenshot", target=target)["data"]))

    def target_at(self, url_start: str, kind: str = "page") -> str | None:
        matches = (t for t in self.cdp.targets() if t["type"] == kind and t["url"].startswith(url_start))
        return next((str(target["targetId"]) for target in matches), None)

    def worker(self) -> str:
        return wait_for(lambda: self.target_at(self.origin, "service_worker"), "the extension's worker")

    def in_worker(self, expression: str) -> Any:
        worker = self.worker()
        self.wait_until(worker, "!!globalThis.chrome?.tabs")
        try:
            return self.cdp.evaluate(worker, expression)
        finally:
            self.cdp.detach(worker)  # A debugger would keep it alive, which hides lifetime bugs.

    def tab_id(self, tab: str) -> int:
        """The extension's number for a tab."""
        find = (
            f"chrome.debugger.getTargets().then((all) => all.find((t) => t.id === {json.dumps(tab)}).tabId)"
        )
        return int(self.in_worker(find))

    def open_popup(self, tab: str) -> str:
        """Open the real popup over a tab, unless it is open, and return its target once it is drawn."""
        address = f"{self.origin}/popup.html"
        again_at = 0.0

        def opened() -> str | None:
            nonlocal again_at
            # A run that takes the focus closes the popup, perhaps before it was seen.
            if not self.target_at(address) and time.monotonic() > again_at:
                self.cdp.send("Target.activateTarget", {"targetId": tab})
                self.in_worker("chrome.action.openPopup()")
                again_at = time.monotonic() + 5
            if popup := self.target_at(address):
                with suppress(CdpError):  # It closes itself when a card comes.
                    self.wait_until(popup, f"!!{_GOAL_BOX}")
                    return popup
                again_at = 0
            return None

        return wait_for(opened, "the popup")

    def close_popup(self) -> None:
        address = f"{self.origin}/popup.html"
        if popup := self.target_at(address):
            with suppress(CdpError):
                self.cdp.evaluate(popup, "window.close()")
            wait_for(lambda: not self.target_at(address), "the popup to close")

    def enter_goal(self, popup: str, goal: str) -> None:
        self.cdp.evaluate(popup, f"{_GOAL_BOX}.select(), {_GOAL_BOX}.focus()")
        self.cdp.send("Input.insertText", {"text": goal}, popup)
        enter = {
            "type": "keyDown",
            "key": "Enter",
            "code": "Enter",
            "windowsVirtualKeyCode": 13,
            "text": "\r",
        }
        try:
            self.cdp.send("Input.dispatchKeyEvent", enter, popup)
        except CdpError:
            if self.target_at(f"{self.origin}/popup.html"):
                raise  # Otherwise the popup closed itself on Enter.


@contextmanager
def scratch_browser(
    *,
    headless: bool = True,
    home: Path | None = None,
    profile: Path | None = None,
    host: Sequence[str] | None = HOST_COMMAND,
    extension: Path | None = None,
    flags: Sequence[str] = LOOPBACK_ONLY,
    env: Mapping[str, str] | None = None,
) -> Iterator[ScratchBrowser]:
    """Start a browser, and remove its temporary folders afterwards. With `host=None` none is registered."""
    executable, extension = find_browser(), extension or built_extension()
    with ExitStack() as cleanup:
        scratch = Path(tempfile.mkdtemp(prefix="tabhand-"))
        cleanup.callback(shutil.rmtree, scratch, ignore_errors=True)
        home, profile = folder(root=home or scratch / "home"), profile or scratch / "profile"
        if not (profile / "Default").exists():
            (profile / "Default").mkdir(parents=True)
            (profile / "Default" / "Preferences").write_text(json.dumps(_PREFERENCES))
        if host:
            launcher = write_launcher(home, host)
            place = registered(System(), executable, launcher, extension, profile, scratch)
            extension = cleanup.enter_context(place)
        command = [str(executable), f"--user-data-dir={profile}", *_FLAGS, *flags]
        if headless:
            command += ["--headless", "--disable-gpu", "--hide-scrollbars", "--screen-info={1280x900}"]
            # Without a mouse, `@media (hover: hover)` is false and what shows on hover never does.
            command.append("--blink-settings=primaryHoverType=2,availableHoverTypes=2")
        if sys.platform == "linux" and os.geteuid() == 0:
            command.append("--no-sandbox")  # Chromium refuses to start as root with its sandbox.
        log = scratch / "browser.log"
        cdp = Cdp([*command, "about:blank"], {**os.environ, **(env or {})}, log)
        cleanup.callback(cdp.close)
        try:
            cdp.send("Target.setDiscoverTargets", {"discover": True}, timeout=60)
            # Branded Chrome ignores --load-extension.
            loaded = cdp.send("Extensions.loadUnpacked", {"path": str(extension)}, timeout=60)
        except CdpError as error:
            why = error.message
            if cdp.closed.is_set():
                why = next(reversed(log.read_text(errors="replace").strip().splitlines()), why)[-200:]
            raise TabhandError("internal", f"{executable} did not start with the extension: {why}") from None
        browser = ScratchBrowser(cdp, home, profile, loaded["id"])
        browser.worker()
        yield browser
