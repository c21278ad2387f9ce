"""What describing a control and finding it again have in common."""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from tabhand.agent.validation import is_reachable
from tabhand.protocol.table import Element, Page
from tabhand.routines.model import Target
from tabhand.text.words import fold, same

_COUNT = re.compile(r"\s*[(\[]\d+\+?[)\]]$")
_FIELD_ROLES = ("textbox", "searchbox", "combobox", "spinbutton", "listbox", "slider")


def name_of(element: Element) -> str:
    return element.name or element.placeholder


def reads_as(name: str, other: str) -> bool:
    """Equal but for case, punctuation and a count, as in "Inbox (3)". A sign before a number counts."""
    name, other = _COUNT.sub("", name), _COUNT.sub("", other)
    signs = [re.findall(r"[-+−.,]?\d+", text) for text in (name, other)]
    return (same(name, other) and signs[0] == signs[1]) or not (name or other)


def is_field(element: Element) -> bool:
    return element.role in _FIELD_ROLES or element.secret


def is_search(element: Element) -> bool:
    return element.is_marked_search or (element.form_method == "get" and element.role == "textbox")


def able(page: Page, verb: str, role: str = "") -> list[Element]:
    """The controls to which such a step could be done."""

    def suits(element: Element) -> bool:
        match verb:
            case "pause":
                return element.secret
            case "tick" | "untick":
                return element.checked is not None and "click" in element.operations
            case "click":
                holds_state = element.role in ("checkbox", "radio", "switch")
                return "click" in element.operations and (
                    element.role == role or not (is_field(element) or (role and holds_state))
                )
            case "drop":
                return "select" in element.operations
            case "onto":
                return True
        return verb in element.operations

    return [element for element in page.elements if suits(element) and is_reachable(page, element)]


def place_of(control: Element | Target) -> str:
    """Where it stands, in a few words."""
    parts = ["a dialog" if control.dialog == "" else control.dialog, control.section, control.group]
    parts += [control.column, "" if control.landmark == "main" else control.landmark]
    return " / ".join(dict.fromkeys(part for part in parts if part)) or "the page"


def path_of(url: str) -> str:
    """An address without its origin."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return url
    return parts.path + (parts.query and f"?{parts.query}") + (parts.fragment and f"#{parts.fragment}")


def are_one(one: Element, other: Element) -> bool:
    """Two controls of one name that do the same, such as Save above and below a form."""
    if one is other or (one.href and one.href == other.href):
        return True
    alike = (one.form, one.hint, one.row, one.dialog) == (other.form, other.hint, other.row, other.dialog)
    return one.submits and other.submits and alike


def distinct(elements: Sequence[Element]) -> list[Element]:
    """One of each set that do the same; one that shows before one that is tucked away."""
    kept: list[Element] = []
    for element in sorted(elements, key=lambda element: element.state != "ready"):
        if not any(are_one(element, other) and fold(element.name) == fold(other.name) for other in kept):
            kept.append(element)
    return sorted(kept, key=lambda element: element.index)
