"""Records the README's picture: `python -m tabhand.lab.recording docs/images/run.gif`.

Each frame is a screenshot of one real run in the demo shop, with the popup laid where the browser shows it.
Frames are held long enough to read, so the picture says nothing of speed.
"""

import base64
import io
import sys
from contextlib import suppress
from pathlib import Path

from PIL import Image, ImageOps

from tabhand.apps.demo.catalogue import GOAL, WANTED
from tabhand.apps.demo.shop import open_shop
from tabhand.apps.demo.tour import sign_in
from tabhand.bridge.client import hosts
from tabhand.models import weights
from tabhand.scratch.browser import LOOPBACK_ONLY, ScratchBrowser, scratch_browser
from tabhand.scratch.cards import approve_run
from tabhand.scratch.cdp import CdpError, wait_for

_WINDOW = "--window-size=1000,760"
_POPUP_MARGIN = 10
_PATIENCE_SECONDS = 120
_IS_PREVIEWED = (
    "document.querySelector('.preview').dataset.for?.trim() === "
    "document.querySelector('textarea').value.trim()"
)
_HAS_ENDED = """!!document.querySelector("[role=status] .note")"""


class Film:
    def __init__(self, browser: ScratchBrowser, tab: str) -> None:
        self._browser, self._tab = browser, tab
        self._frames: list[Image.Image] = []
        self._milliseconds: list[int] = []

    def _screenshot(self, target: str) -> Image.Image:
        png = self._browser.cdp.send("Page.captureScreenshot", target=target)["data"]
        return Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB")

    def shoot(self, milliseconds: int, popup: str | None = None) -> None:
        frame = self._screenshot(self._tab)
        if popup:
            panel = ImageOps.expand(self._screenshot(popup), 1, "#9aa0a6")
            frame.paste(panel, (frame.width - panel.width - _POPUP_MARGIN, _POPUP_MARGIN))
        self._frames.append(frame)
        self._milliseconds.append(milliseconds)

    def save(self, path: Path) -> None:
        # The browser's debugging bar takes a strip of the view while it shows.
        view = (0, 0, self._frames[0].width, min(frame.height for frame in self._frames))
        first, *rest = (frame.crop(view).quantize(dither=Image.Dither.NONE) for frame in self._frames)
        first.save(path, save_all=True, append_images=rest, duration=self._milliseconds, loop=0)


def record(path: Path) -> None:
    weights.fetch(progress=False)
    with open_shop() as shop, scratch_browser(flags=[*LOOPBACK_ONLY, _WINDOW]) as browser:
        with hosts(browser.home, _PATIENCE_SECONDS):
            tab = sign_in(browser, shop)
        film = Film(browser, tab)
        popup = browser.open_popup(tab)
        browser.wait_until(popup, "document.body.innerText.includes('Ready')", _PATIENCE_SECONDS)
        film.shoot(1000, popup)
        for word in GOAL.split():
            browser.cdp.send("Input.insertText", {"text": f"{word} "}, popup)
            browser.wait_until(popup, _IS_PREVIEWED, _PATIENCE_SECONDS)
            film.shoot(260, popup)
        film.shoot(2000, popup)
        browser.enter_goal(popup, GOAL)
        browser.close_popup()

        def is_armed() -> bool:
            card = browser.cards.current()
            return bool(card and "Approve" in card.buttons and card.buttons["Approve"].enabled)

        while not shop.cart:
            wait_for(lambda: shop.cart or is_armed(), "a card to approve", _PATIENCE_SECONDS)
            if not shop.cart:
                film.shoot(2200)
                browser.cards.press(approve_run(browser.cards.wait()) or "Approve")
        if shop.cart != {WANTED: 1}:
            raise SystemExit(f"The run left {shop.cart} in the cart.")

        def ending() -> str | None:
            with suppress(CdpError):  # A page that loads closes the popup.
                popup = browser.open_popup(tab)
                return popup if browser.cdp.evaluate(popup, _HAS_ENDED) else None
            return None

        film.shoot(4000, wait_for(ending, "the run to end", _PATIENCE_SECONDS))
        film.save(path)


if __name__ == "__main__":
    record(Path(sys.argv[1]))
