"""Stop rules that hold whichever policy is choosing: no repeats, no cycles, no treading water."""

from collections.abc import Sequence

from tabhand.agent.interfaces import Situation, Taken
from tabhand.agent.validation import is_fill
from tabhand.protocol.actions import Action
from tabhand.protocol.table import Page

IDLE_STEPS = 4


def fingerprint(page: Page) -> int:
    """Equal for two readings between which nothing that could be acted on has changed."""
    controls = tuple(
        (e.role, e.name, e.value, e.checked, e.expanded, e.selected, e.state, e.box and e.box[1] // 100)
        for e in page.elements
    )
    return hash((page.url, page.text, controls))


def _signature(page: Page, action: Action) -> tuple[object, ...]:
    """The same gesture on the same thing, although indices have moved."""
    gesture = (action.operation, action.value, action.checked, action.enter)
    element = page.element(action.index)
    if element is None:
        return gesture
    row = page.row_of(element)
    twins = [
        e.index for e in page.elements if (e.role, e.name, e.row) == (element.role, element.name, element.row)
    ]
    place = (element.dialog, element.section, twins.index(element.index), row.text if row else None)
    return (*gesture, page.url, element.role, element.name, *place)


def objection(situation: Situation, action: Action) -> str | None:
    page, history = situation.page, situation.history
    element = page.element(action.index)
    if (
        element
        and action.operation == "click"
        and action.checked is not None
        and action.checked == element.checked
    ):
        return "it is already as asked"
    signature = _signature(page, action)
    earlier = [i for i, taken in enumerate(history) if _signature(taken.page, taken.action) == signature]
    if any(history[i].is_struck for i in earlier):
        return "you struck it out"
    if earlier and _would_repeat_consequence(history[earlier[-1] :]):
        return "it was already done once, and doing it again could do it twice"
    here = fingerprint(page)
    visits = [history[i] for i in earlier if fingerprint(history[i].page) == here]
    # A way that was backed out of may be walked again; one that led nowhere may not.
    if len(visits) > 1 or any(not taken.effect.changed for taken in visits):
        return "it was already tried on this same page"
    if action.operation == "scroll" and _oscillates(history, action):
        return "it would only scroll back and forth"
    return None


def _would_repeat_consequence(since: Sequence[Taken]) -> bool:
    """Sending a form again is a new act only if something was filled in meanwhile."""
    first = since[0]
    if not first.consequential or first.effect.outcome == "failed":
        return False
    # A menu, or a link that wrote nothing (a list's next page), has no consequence to repeat.
    if first.element and (
        first.element.expanded is not None or (first.element.role == "link" and not first.effect.wrote)
    ):
        return False
    if (
        first.element
        and first.element.dialog is not None
        and any(t.element and t.element.row is not None for t in since[1:])
    ):
        return False  # the same dialog, brought up for another row
    return not any(taken.element and is_fill(taken.action, taken.element) for taken in since[1:])


def _oscillates(history: Sequence[Taken], action: Action) -> bool:
    recent = [taken.action for taken in history[-2:]]
    if len(recent) < 2 or any(earlier.operation != "scroll" for earlier in recent):
        return False
    return recent[0].value == action.value != recent[1].value


def is_stuck(history: Sequence[Taken]) -> bool:
    recent = history[-IDLE_STEPS:]
    return len(recent) == IDLE_STEPS and not any(taken.effect.changed for taken in recent)
