"""A Browser whose tables, while it is open-eyed, also hold the text of the page's pictures."""

import base64
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from tabhand.agent.interfaces import Browser
from tabhand.bridge.browser import ExtensionBrowser
from tabhand.protocol.actions import Action, ActResult, Answer, Question
from tabhand.protocol.base import TabhandError
from tabhand.protocol.pixels import (
    AddTexts,
    CapturePictures,
    ClickText,
    FindPictures,
    PaintedText,
    Pictures,
    Shot,
    TextsAdded,
    is_painted,
)
from tabhand.protocol.table import Page

_SETTLE_SECONDS = 0.15
_SETTLE_SHOTS = 4
# A clock or a frame rate changes whether or not a click took.
_TICKING = re.compile(r"\d+(:\d\d)+|[\d.]+ ?fps|fps:? ?[\d.]+", re.IGNORECASE)


def _painted_names(page: Page) -> list[str]:
    return [_TICKING.sub("", element.name) for element in page.elements if is_painted(element)]


class Eyes:
    def __init__(
        self, browser: Browser, extension: ExtensionBrowser, is_named: Callable[[str], bool]
    ) -> None:
        self._browser, self._extension, self._is_named = browser, extension, is_named
        self.open = False
        """Until the next step that is not in a picture."""
        self.human_check = False
        self.problem = ""
        self._words: Sequence[str] = ()
        self._page: Page | None = None
        self._ahead: Page | None = None
        self._last_read: tuple[int, list[PaintedText]] | None = None

    def pictures(self) -> Pictures:
        return self._extension.call(FindPictures(method="find_pictures", run=self._extension.run), Pictures)

    def observe(self, words: Sequence[str]) -> Page:
        self._words, self._page, self._ahead = words, self._ahead, None
        self._page = self._page or self._look(shots=1)
        return self._page

    def ask(self, question: Question) -> Answer:
        return self._browser.ask(question)

    def act(self, table: str, actions: Sequence[Action]) -> ActResult:
        before = self._page
        if before is None or not is_painted(before.element(actions[0].index)):
            self.open = self.human_check = False
            return self._browser.act(table, actions)
        call = ClickText(method="click_text", run=self._extension.run, table=table, action=actions[0])
        result = self._extension.call(call, ActResult)
        if not result.effects or (effect := result.effects[0]).outcome != "done":
            return result
        if effect.navigated:
            self.open = False
            return result
        # A canvas changes with no mutation to show for it, so only another look tells that the click took.
        started = time.perf_counter()
        with suppress(TabhandError):  # The loop's own next look meets the same fault.
            self._ahead = self._look(shots=_SETTLE_SHOTS)
        redrawn = self._ahead is not None and _painted_names(self._ahead) != _painted_names(before)
        settle_ms = effect.settle_ms + (time.perf_counter() - started) * 1000
        effect = effect.model_copy(update={"changed": effect.changed or redrawn, "settle_ms": settle_ms})
        return result.model_copy(update={"effects": [effect]})

    def _look(self, shots: int) -> Page:
        page = self._browser.observe(self._words)
        self.human_check = False
        if not self.open or page.obstacle:
            return page
        shot = self._steady_shot(shots)
        self.problem = shot.problem
        if not shot.png:
            return page
        call = AddTexts(method="add_texts", run=self._extension.run, texts=self._read(shot))
        added = self._extension.call(call, TextsAdded)
        self.human_check = added.human_check
        # Text that the goal does not name stays in the table as context, with nothing to do to it.
        elements = [
            e.model_copy(update={"operations": []}) if is_painted(e) and not self._is_named(e.name) else e
            for e in added.page.elements
        ]
        return added.page.model_copy(update={"elements": elements})

    def _steady_shot(self, most: int) -> Shot:
        call = CapturePictures(method="capture_pictures", run=self._extension.run)
        shot = self._extension.call(call, Shot)
        for _ in range(most - 1):
            self._extension.stop.wait(_SETTLE_SECONDS)
            earlier, shot = shot, self._extension.call(call, Shot)
            if shot == earlier:
                break
        return shot

    def _read(self, shot: Shot) -> list[PaintedText]:
        from tabhand.pixels import ocr

        if self._last_read is None or self._last_read[0] != hash(shot.png):
            self._last_read = hash(shot.png), ocr.read(base64.b64decode(shot.png), shot.scale)
        return self._last_read[1]
