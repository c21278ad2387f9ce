"""Leaves out of a run what it would not need to do again: failures, waits and dead ends."""

from collections.abc import Sequence

from tabhand.agent.guards import fingerprint
from tabhand.agent.interfaces import Taken
from tabhand.agent.validation import is_fill, is_reachable
from tabhand.protocol.operations import OPERATIONS
from tabhand.protocol.table import Page


def _only_looks(taken: Taken) -> bool:
    element, operation = taken.element, taken.action.operation
    if taken.effect.wrote:
        return False
    spec = OPERATIONS[operation]
    looks_in_page = spec.risk == "looks" and spec.target != "page"
    if looks_in_page or operation == "back" or (operation, taken.action.value) == ("press", "Escape"):
        return True
    if element is None or is_fill(taken.action, element):
        return False
    # The extension calls a step consequential unless it can show that it is harmless.
    return not taken.consequential or (element.expanded is not None and not element.submits)


def _is_shortcut(page: Page, taken: Taken) -> bool:
    """Whether the link that this step followed was already on that page."""
    link = taken.element
    if link is None or not link.href or taken.action.operation != "click" or "redacted" in link.href:
        return False
    return any((e.href, e.name) == (link.href, link.name) and is_reachable(page, e) for e in page.elements)


def _resumes_at(steps: Sequence[Taken], pages: Sequence[Page], start: int) -> int:
    """The latest step that could have been taken on this one's page, with only looking in between."""
    latest = start
    for end in range(start + 1, len(pages)):
        if not _only_looks(steps[end - 1]):
            break
        left = any(page.url != pages[start].url for page in pages[start:end])
        undone = steps[end - 1].action.operation in ("back", "press")
        is_last = end == len(steps)
        came_back = pages[end].url == pages[start].url and (
            (left and undone) or (end > start + 1 and fingerprint(pages[end]) == fingerprint(pages[start]))
        )
        by_links = all(step.action.operation == "back" or _is_plain_link(step) for step in steps[start:end])
        if (came_back and not (is_last and start == 0)) or (
            not is_last and by_links and _is_shortcut(pages[start], steps[end])
        ):
            latest = end
    return latest


def _is_plain_link(taken: Taken) -> bool:
    return bool(taken.element and taken.element.href and taken.element.row is None)


def essentials(history: Sequence[Taken], end: Page) -> list[Taken]:
    steps = [
        taken for taken in history if taken.effect.outcome == "done" and taken.action.operation != "wait"
    ]
    pages = [*(taken.page for taken in steps), end]
    kept: list[Taken] = []
    at = 0
    while at < len(steps):
        if (resumed := _resumes_at(steps, pages, at)) > at:
            at = resumed
            continue
        taken = steps[at]
        at += 1
        is_idle = _only_looks(taken) and not taken.effect.changed and at < len(steps)
        if not is_idle and not _is_overwritten(taken, steps[at:]):
            kept.append(taken)
    return kept


def _is_overwritten(taken: Taken, later: Sequence[Taken]) -> bool:
    """A text that was typed again before anything but other fills happened."""
    field = taken.element
    if field is None or taken.action.operation != "type" or taken.action.enter or taken.effect.wrote:
        return False
    if field.role == "combobox" or field.multiple or taken.effect.value == "":
        return False  # It may take several values, one after another.
    for step in later:
        if step.element and step.element.node == field.node and step.action.operation == "type":
            return not step.action.append
        if not (step.element and is_fill(step.action, step.element)):
            return False
    return False
