"""Steps in plain words."""

import re

from tabhand.agent.interfaces import Move
from tabhand.protocol.actions import Action
from tabhand.protocol.operations import OPERATIONS
from tabhand.protocol.runs import RunnerUp
from tabhand.protocol.table import Element, Page

_RUNNERS_UP = 3
_NEGLIGIBLE = 0.001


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
        case "select" if action.checked is False:
            return f"Dropped {value} in {target}"
    wording = re.sub(r"\[(.*?)\]", r"\1" if element else "", OPERATIONS[action.operation].past)
    told = wording.format(target=target, value=value, word=action.value)
    return f"{told} and pressed Enter" if action.enter else told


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
