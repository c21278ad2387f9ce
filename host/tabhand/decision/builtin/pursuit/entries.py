"""The action that gives a control what a task wants it to hold."""

import re
from datetime import date

from tabhand.agent.narration import quoted
from tabhand.decision.builtin.controls import Control, View
from tabhand.decision.builtin.pursuit.episode import activation
from tabhand.decision.builtin.tasks import TOGGLE_ACTS, Task
from tabhand.page.amounts import as_number, writes_decimal_comma
from tabhand.page.dates import as_date, writes_day_first
from tabhand.page.shifting import shifted_day, shifted_number
from tabhand.protocol.actions import Action
from tabhand.text import lexicon
from tabhand.text.values import as_time, shape_of
from tabhand.text.words import coverage, fold, reverses, same, words


def own_name(view: View) -> str | None:
    """Who "me" is, where the page says so."""
    choices = {fold(c.label): c.label for c in view.controls if c.option is not None}
    if any(lexicon.SELF & set(words(label)) and len(words(label)) == 1 for label in choices):
        return None  # the list itself offers "me"
    # Otherwise it is the choice that the site's own bar names or links to.
    bar = (c for c in view.controls if c.element.landmark in ("header", "navigation") and c.option is None)
    names = (fold(name) for c in bar for name in (c.label, c.element.href.rstrip("/").rpartition("/")[2]))
    return next((choices[name] for name in names if name in choices), None)


def wants_on(task: Task, control: Control) -> bool:
    """ "Hide the grid" clears "Show grid" and ticks "Hide grid"."""
    if task.act not in TOGGLE_ACTS:
        return fold(task.value) not in lexicon.NO or same(task.value, control.label)
    if task.act in ("check", "uncheck"):
        return task.act == "check"
    label = control.owner if control.option is not None else control.label
    if reverses(" ".join(label.split()[:2])):
        return reverses(task.gist) or (task.act == "off" and not reverses(task.target))
    return task.act == "on" and not (reverses(task.target) and coverage(task.target, label) < 0.7)


def shifting(task: Task, control: Control, view: View) -> Action | None:
    """For a relative value. None if the field holds nothing that can be moved by that amount."""
    element, language = control.element, view.page.language
    if not control.is_field or not (held := element.value or ""):
        return None
    if day := shifted_day(held, task.value, task.sign, language):
        return Action(operation="type", index=element.index, value=str(day), value_kind="date")
    is_plain = element.input_type in ("number", "range") or element.role == "slider"
    number = shifted_number(held, task.value, task.sign, language, is_plain, "%" in control.label)
    return Action(operation="type", index=element.index, value=number) if number else None


def typing(task: Task, control: Control, view: View) -> Action:
    if task.sign and (shift := shifting(task, control, view)):
        return shift
    element, value = (
        control.element,
        task.listed if task.listed and task.target and not control.element.multiple else task.value,
    )
    action = Action(operation="type", index=element.index, value=value)
    shape, kind = shape_of(value), element.input_type
    described = fold(f"{control.label} {control.hint} {kind}")
    is_dated = (
        kind.startswith("date")
        or element.read_only
        or re.search(r"date|yy|deadline|\bdue\b|until|datum|fecha", described)
    )
    if shape == "date" and (is_dated or shape_of(element.value or "") == "date"):
        day_first = writes_day_first(view.page.language)
        if iso := as_date(value, date.today(), day_first):
            return action.model_copy(update={"value": iso, "value_kind": "date"})
    if shape == "time" and kind == "time" and (time := as_time(value)):
        return action.model_copy(update={"value": time, "value_kind": "time"})
    numeric = kind in ("number", "range") or element.role in ("slider", "spinbutton")
    language = view.page.language
    if numeric and (number := as_number(value, language) or as_number(value.split(" ")[0], language)):
        return action.model_copy(update={"value": number})
    if re.search(r"price|amount|cost|total", described) and not task.literal_value and shape == "number":
        # A text field takes digits as the page's language writes them, and so as the user did.
        digits = re.search(r"-?\d[\d.,]*", value) if writes_decimal_comma(language) else None
        return action.model_copy(update={"value": digits[0] if digits else as_number(value)})
    if task.act == "append" and element.value:
        joint = "\n" if kind in ("textarea", "rich", "code") else " "
        return action.model_copy(update={"value": joint + value, "append": True})
    return action


def entry(task: Task, control: Control, view: View) -> Action | None:
    """None if it holds that already."""
    element = control.element
    if control.is_toggle:
        state = wants_on(task, control)
        if element.role == "radio" and not state:
            return _other_choice(control, view)
        return (
            None
            if element.checked == state
            else Action(operation="click", index=element.index, checked=state)
        )
    if control.option is not None:
        if (
            task.act in ("off", "uncheck")
            and fold(control.label) not in lexicon.NO
            and not reverses(control.label)
        ):
            if element.multiple:
                return (
                    activation(control).model_copy(update={"checked": False}) if control.is_chosen else None
                )
            return _other_choice(control, view)
        return None if control.is_chosen else activation(control)
    if (
        control.is_field
        and (not control.is_select or element.input_type != "select")
        and task.act not in TOGGLE_ACTS
    ):
        action = typing(task, control, view)
        held, wanted = (element.value or "").strip(), action.value or ""
        is_equal = held == wanted or (
            as_number(held)
            and as_number(wanted)
            and float(as_number(held) or 0) == float(as_number(wanted) or 0)
        )
        return None if is_equal and held and task.act != "post" else action
    if control.is_select and task.value:
        return (
            None
            if same(element.value or "", task.value)
            else Action(operation="select", index=element.index, value=task.value)
        )
    if task.act in ("on", "off") and _undoes(task, control):
        return None
    return None if control.is_chosen else activation(control)


def _undoes(task: Task, control: Control) -> bool:
    """A button that offers to turn a thing off shows that it is on."""
    first = fold(control.label).split(" ")[:2]
    turns_off = bool({"disable", "deactivate", "off"} & set(first))
    turns_on = bool({"enable", "activate", "on"} & set(first))
    return (turns_off and task.act == "on") or (turns_on and task.act == "off")


def _other_choice(control: Control, view: View) -> Action | None:
    """To turn one choice off, take its "no", or else the first of the others."""
    if not control.is_chosen:
        return None
    if control.option is not None:
        others = [c for c in view.controls if c.element is control.element and c.option is not None]
    else:
        others = [c for c in view.controls if c.element.role == "radio" and c.owner == control.owner]
    others = [other for other in others if not other.is_chosen]
    return activation(max(others, key=lambda other: fold(other.label) in lexicon.NO)) if others else None


def state_of(control: Control) -> str:
    if control.option is not None:
        shown = control.element.value or control.label
        return f"{quoted(control.owner or 'the list')} is set to {quoted(shown)}"
    if control.is_toggle:
        return f"{quoted(control.label)} is {'on' if control.element.checked else 'off'}"
    if control.is_pressable:
        return f"the page {'marks' if control.is_chosen else 'offers'} {quoted(control.label)}"
    return f"{quoted(control.label or 'the field')} holds {quoted(control.element.value or '')}"
