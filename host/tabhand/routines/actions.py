"""A step, with its values filled in, as an action on the page."""

import re
from datetime import date, timedelta

from tabhand.agent.narration import quoted
from tabhand.goals.values import as_time
from tabhand.goals.words import fold
from tabhand.page.amounts import as_number
from tabhand.page.dates import as_date
from tabhand.protocol.actions import Action
from tabhand.protocol.table import Element
from tabhand.routines.model import Routine, Step, Target
from tabhand.routines.parsing import truth


class Unusable(Exception):
    """The value does not suit the field. The message is for the user."""


def typed_value(step: Step) -> str:
    """Dates and times are sent in one form, and the extension writes them as the field wants."""
    value = step.value.strip()
    target = step.target or Target()
    if target.kind == "number" and value:
        return _number(value)
    if step.kind == "text" or not value:
        is_one_line = target.role and target.kind not in ("textarea", "rich", "code")
        return re.sub(r"\s*[\n\t]\s*", " ", step.value) if is_one_line else step.value
    if step.kind == "time":
        if time := as_time(re.sub(r"(?<=\d:\d\d):00", "", value)):
            return time
        raise Unusable(f"{quoted(value)} is not a time: write it like 14:30.")
    if re.fullmatch(r"[2-7][0-9]{4}", value):  # A spreadsheet's count of days.
        return str(date(1899, 12, 30) + timedelta(int(value)))
    value = re.sub(r"[ T]00?:00(:00)?$", "", value)  # Spreadsheets add midnight.
    value = re.sub(r"^(\d{4})[/.](\d\d?)[/.](\d\d?)$", r"\1-\2-\3", value)
    readings = {as_date(value, date.today(), day_first) for day_first in (False, True)} - {None}
    if len(readings) > 1:
        raise Unusable(
            f"{quoted(value)} may be read with the day or the month first: write it like 2027-03-31."
        )
    if not (iso := next(iter(readings), None)):
        raise Unusable(f"{quoted(value)} is not a date: write it like 2027-03-31.")
    return iso


def _number(value: str) -> str:
    """A number field takes only digits and a point, however the file's locale writes them."""
    if re.fullmatch(r"-?[0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?", value):
        return value
    if re.fullmatch(r"-?[1-9][0-9]{0,2},[0-9]{3}", value):
        raise Unusable(
            f"In {quoted(value)} the comma may mark thousands or decimals: leave it out or use a point."
        )
    digits = re.sub(r"(?<=\d)[\s'’](?=\d{3})", "", value)
    if (number := as_number(re.sub(r"^(-?\d+),(\d+)$", r"\1.\2", digits))) is None:
        raise Unusable(f"{quoted(value)} is not a number.")
    return number


def wanted_state(step: Step) -> bool:
    if step.verb == "untick" or not step.value:
        return step.verb == "tick"
    if (state := truth(step.value)) is None:
        raise Unusable(f"{quoted(step.value)} is neither yes nor no.")
    return state


def on_page(step: Step) -> Action:
    operation = "open_url" if step.verb == "open" else step.verb
    return Action.model_validate({"operation": operation, "value": step.value or None})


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
    if step.verb in ("open", "back", "scroll", "hover", "wait") or step.optional:
        return False
    if step.verb in ("type", "select", "drop", "tick", "untick") and not step.enter:
        return number == len(routine.steps) - 1
    is_link = step.target is not None and step.target.role in ("link", "tab", "searchbox")
    return not (is_link and any(later.saves for later in routine.steps[number:]))
