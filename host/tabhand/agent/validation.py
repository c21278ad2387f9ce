"""What a decision must satisfy before anyone is asked to approve it. Each check returns why not, or None."""

import math
from collections.abc import Sequence

from tabhand.agent.interfaces import Choice
from tabhand.protocol.actions import Action
from tabhand.protocol.operations import OPERATIONS
from tabhand.protocol.table import Element, Page

# System One servers round their probabilities, and their clients allow this much.
SUM_TOLERANCE = 0.02


def check_choice(choice: Choice) -> str | None:
    if choice.key not in choice.offered:
        return "it chose something that was not offered"
    if set(choice.probabilities) != set(choice.offered):
        return "its probabilities don't cover exactly what was offered"
    values = list(choice.probabilities.values())
    if not all(_is_probability(value) for value in values):
        return "its probabilities are not finite numbers between 0 and 1"
    if abs(math.fsum(values) - 1) > SUM_TOLERANCE:
        return "its probabilities don't sum to one"
    if choice.probabilities[choice.key] < max(values):
        return "its choice is not the one it found most likely"
    return None


def _is_probability(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= 1


def check_action(page: Page, action: Action) -> str | None:
    spec = OPERATIONS[action.operation]
    if spec.needs == "value" and action.value is None:
        return f"{action.operation} needs a value"
    if spec.target == "page":
        return None if action.index is None else f"{action.operation} takes no element"
    if action.index is None:
        return None if spec.target == "either" else f"{action.operation} needs an element"
    element = page.element(action.index)
    if element is None:
        return f"the page has no element {action.index}"
    if element.secret and action.operation == "type":
        return "secret fields are never typed into"
    if action.operation not in element.operations:
        return f"element {element.index} does not support {action.operation}"
    if not is_reachable(page, element):
        return f"element {element.index} is {element.state.replace('_', ' ')}"
    if spec.needs == "destination" and page.element(action.to_index) is None:
        return f"the {action.operation} has nowhere to end"
    return None


def check_batch(page: Page, actions: Sequence[Action]) -> str | None:
    """One card covers one gesture, or fills that belong to one form."""
    if not actions:
        return "it proposed nothing"
    if len(actions) == 1:
        return None
    elements = [page.element(action.index) for action in actions]
    if not all(
        element and is_fill(action, element) for action, element in zip(actions, elements, strict=True)
    ):
        return "only fills may share a card"
    if len({element.form for element in elements if element}) > 1:
        return "fills that share a card must share a form"
    return None


def is_fill(action: Action, element: Element) -> bool:
    if action.operation == "click":
        return element.checked is not None
    return OPERATIONS[action.operation].risk == "fills" and not action.enter


def is_reachable(page: Page, element: Element) -> bool:
    """Ready, or collapsed behind a chain of openers that ends at a ready one."""
    seen = set()
    current: Element | None = element
    while current and current.state == "collapsed" and current.index not in seen:
        seen.add(current.index)
        current = page.element(current.opener)
    return current is not None and current.state == "ready"
