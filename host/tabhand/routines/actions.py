"""A step, with its values filled in, as an action on the page."""

import re

from tabhand.agent.narration import quoted
from tabhand.protocol.actions import Action
from tabhand.protocol.table import Element
from tabhand.routines.cells import Unusable, read_date, read_number, read_time
from tabhand.routines.model import VERB_OPERATIONS, VERB_SPECS, Routine, Step, Target
from tabhand.routines.parsing import truth
from tabhand.text.words import fold


def typed_value(step: Step) -> str:
    """Dates and times are sent in one form, and the extension writes them as the field wants."""
    value = step.value.strip()
    target = step.target or Target()
    if target.kind == "number" and value:
        return read_number(value)
    if step.kind == "text" or not value:
        is_one_line = target.role and target.kind not in ("textarea", "rich", "code")
        return re.sub(r"\s*[\n\t]\s*", " ", step.value) if is_one_line else step.value
    return read_time(value) if step.kind == "time" else read_date(value)


def wanted_state(step: Step) -> bool:
    if step.verb == "untick" or not step.value:
        return step.verb == "tick"
    if (state := truth(step.value)) is None:
        raise Unusable(f"{quoted(step.value)} is neither yes nor no.")
    return state


def on_page(step: Step) -> Action:
    return Action(operation=VERB_OPERATIONS[step.verb], value=step.value or None)


def on_element(step: Step, element: Element, onto: Element | None) -> Action | None:
    """None where the control already is as the step would leave it."""
    index = element.index
    match step.verb:
        case "tick" | "untick":
            state = wanted_state(step)
            return None if element.checked == state else Action(operation="click", index=index, checked=state)
        case "select" | "drop":
            chosen = any(o.selected and fold(o.label) == fold(step.value) for o in element.options)
            if not step.value or (chosen if step.verb == "select" else element.options and not chosen):
                return None
            checked = False if step.verb == "drop" else None
            return Action(operation="select", index=index, value=step.value, checked=checked)
        case "type":
            value = typed_value(step)
            if (element.value or "") == value and not (step.enter or step.append):
                return None
            manner = step.model_dump(include={"enter", "append", "suggestion"})
            return Action(operation="type", index=index, value=value, value_kind=step.kind, **manner)
    return Action.model_validate(
        {"operation": step.verb, "index": index, "value": step.value or None, "to_index": onto and onto.index}
    )


def may_save(routine: Routine, number: int) -> bool:
    """Whether the step could change something on the site. A file edited by hand need not say."""
    step = routine.steps[number]
    if step.saves:
        return True
    risk = VERB_SPECS[step.verb].risk if step.verb in VERB_SPECS else None
    if risk == "looks" or step.optional:
        return False
    if (risk == "fills" or step.verb in ("tick", "untick")) and not step.enter:
        return number == len(routine.steps) - 1
    is_link = step.target is not None and step.target.role in ("link", "tab", "searchbox")
    return not (is_link and any(later.saves for later in routine.steps[number:]))
