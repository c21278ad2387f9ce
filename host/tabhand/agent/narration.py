"""Steps in plain words."""

from tabhand.protocol.actions import Action
from tabhand.protocol.table import Element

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
