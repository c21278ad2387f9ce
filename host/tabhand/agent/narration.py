"""Steps in plain words."""

from tabhand.agent.interfaces import Move
from tabhand.protocol.actions import Action
from tabhand.protocol.runs import RunnerUp
from tabhand.protocol.table import Element, Page

_RUNNERS_UP = 3
_NEGLIGIBLE = 0.001
_PAGE_STEPS = {"wait": "Waited for the page", "back": "Went back", "reload": "Reloaded the page"}
_GESTURES = {
    "click": "Clicked",
    "double_click": "Double-clicked",
    "hover": "Pointed at",
    "drag": "Dragged",
    "upload": "Attached a file to",
}


def quoted(text: str, limit: int = 80) -> str:
    text = " ".join(text.split())
    return f"“{text if len(text) <= limit else text[: limit - 1] + '…'}”"


def label_of(element: Element | None) -> str:
    if element is None:
        return ""
    return element.name or element.placeholder or element.group or element.hint or element.role


def summary(action: Action, element: Element | None) -> str:
    target, value = quoted(label_of(element)), quoted(action.value or "")
    match action.operation:
        case "click" if element and element.role == "radio":
            return f"Chose {target}"
        case "click" if element and element.checked is not None:
            return f"{'Turned off' if element.checked else 'Turned on'} {target}"
        case "type":
            return f"Typed {value} into {target}" + (" and pressed Enter" if action.enter else "")
        case "select":
            return f"{'Dropped' if action.checked is False else 'Chose'} {value} in {target}"
        case "press":
            return f"Pressed {action.value}" + (f" in {target}" if element else "")
        case "scroll":
            return f"Scrolled {action.value}" + (f" in {target}" if element else "")
        case "open_url":
            return f"Opened {value}"
    return _PAGE_STEPS.get(action.operation) or f"{_GESTURES[action.operation]} {target}"


def runners_up(page: Page, move: Move) -> list[RunnerUp]:
    """From the answer that chose the element, or else from the last one."""
    if not move.choices:
        return []
    choice = next(
        (c for c in move.choices if c.key.partition(":")[0] == str(move.action.index)), move.choices[-1]
    )
    others = sorted(
        ((chance, key) for key, chance in choice.probabilities.items() if key != choice.key), reverse=True
    )
    return [
        RunnerUp(label=_name_for(page, key), probability=chance)
        for chance, key in others[:_RUNNERS_UP]
        if chance >= _NEGLIGIBLE
    ]


def _name_for(page: Page, key: str) -> str:
    index, _, option = key.partition(":")
    element = page.element(int(index)) if index.isdecimal() else None
    if element is None:
        return "None of these" if key == "none" else key
    if option.isdecimal() and 0 < int(option) <= len(element.options):
        return element.options[int(option) - 1].label
    row = page.row_of(element)
    return f"{label_of(element)} in {quoted(row.text, 60)}" if row else label_of(element)
