"""Brings in more of a list without leaving its page: by its "Load more", or by scrolling."""

from dataclasses import dataclass

from tabhand.bulk.script import Script, Steps
from tabhand.decision.listing.paging import more_rows, next_page
from tabhand.protocol.actions import Action
from tabhand.protocol.table import Element, Page

MAX_LOADS = 200
_PATIENCE = 2


def _pane(page: Page) -> Element | None:
    """The largest inner pane that scrolls, unless it is a sidebar."""
    panes = [
        e
        for e in page.elements
        if e.role == "scroller" and e.state == "ready" and e.landmark not in ("navigation", "aside")
    ]
    return max(panes, key=lambda e: e.box[2] * e.box[3] if e.box else 0, default=None)


def scrolling(page: Page, direction: str) -> Action | None:
    """None at that end."""
    pane, way = _pane(page), "can_scroll_up" if direction == "top" else "can_scroll_down"
    if pane and getattr(pane, way):
        return Action(operation="scroll", index=pane.index, value=direction)
    return Action(operation="scroll", value=direction) if getattr(page, way) else None


def _size(page: Page) -> tuple[int, int, int]:
    return max((row.count for row in page.rows), default=0), len(page.elements) + page.omitted, len(page.text)


def _last_row(page: Page) -> str:
    longest = max(page.rows, key=lambda row: (row.count, row.position), default=None)
    return longest.text if longest else ""


@dataclass
class Loader:
    script: Script
    loads: int = 0
    idle: int = 0
    """Tries since the list last grew."""
    is_stuck: bool = False
    """Its "Load more" is still there, and brings nothing."""

    def action(self) -> Action | None:
        page = self.script.view.page
        if self.loads >= MAX_LOADS:
            return None
        # Rows that the table left out, or that a pane draws only when they show, must all pass through view.
        in_steps = page.omitted > 0 or _pane(page) is not None
        if in_steps and (down := scrolling(page, "down")):
            return down if self.idle < 10 * _PATIENCE else None
        if self.idle < _PATIENCE and (more := more_rows(page)):
            return Action(operation="click", index=more.index)
        return None if self.idle >= _PATIENCE or next_page(page) else scrolling(page, "bottom")

    def to_the_end(self) -> Action | None:
        """For when no row needs to be seen on the way, so that scrolling may leap."""
        page = self.script.view.page
        if self.loads >= MAX_LOADS or self.idle >= _PATIENCE:
            return None
        if more := more_rows(page):
            return Action(operation="click", index=more.index)
        return None if next_page(page) else scrolling(page, "bottom")

    def load(self, action: Action) -> Steps[None]:
        script = self.script
        before = script.view.page
        taken = yield from script.step(action)
        if taken is None:
            return

        def grew() -> bool:
            page = script.view.page
            return _size(page) > _size(before) or _last_row(page) != _last_row(before)

        if not grew() and action.operation == "click":
            yield from script.step(Action(operation="wait"))
        self.loads += action.value != "down" or not grew()
        self.idle = 0 if grew() or (action.value == "down" and taken.effect.changed) else self.idle + 1
        self.is_stuck = self.idle > 0 and action.operation == "click"
