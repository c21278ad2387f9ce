"""Writes a situation as the request that a checkpoint was tuned on, and keeps what each key stands for."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tabhand.agent.interfaces import Situation, Taken
from tabhand.decision.laya.formats import ARROW, TARGET_QUESTIONS, TOGGLES, V5, V32B, Control, Format, Scene
from tabhand.decision.laya.shortlist import Candidate, Rank, shortlist
from tabhand.decision.laya.wording import Wording
from tabhand.protocol.actions import Action
from tabhand.protocol.table import Element, Page

OPERATIONS = {"click": "CLICK", "type": "TYPE_TEXT", "select": "SELECT"}
KINDS = {"type": "fill", "select": "select", "scroll": "scroll", "wait": "wait", "press": "key"}
"""History's `kind` for each operation; the rest count as clicks."""

_TYPED_CHARS = 100


@dataclass(frozen=True)
class Request:
    state: dict[str, Any]
    questions: dict[str, dict[str, Any]]
    actions: Mapping[tuple[str, str], Action]
    """By question and key. A `type` action has no value yet."""


def build(situation: Situation, format: Format, wording: Wording, rank: Rank | None = None) -> Request:
    page = situation.page
    usable = [e for e in page.elements if e.state == "ready" and not e.secret and _operations(e)]
    rows = {row.id: row.text for row in page.rows}
    candidates = [_candidate(element, rows) for element in usable]
    kept = shortlist(situation.goal, candidates, format.width, rank)
    twins = Counter(candidate.name for candidate in candidates)
    listed = [(usable[i], _control(usable[i], candidates[i], twins)) for i in kept]

    criteria: dict[str, dict[str, str]] = {}
    actions: dict[tuple[str, str], Action] = {}
    for number, (element, control) in enumerate(listed, 1):
        for key, shown, action in _offers(str(number), element, control, situation.goal, format, rank):
            if not _is_vetoed(action, situation.vetoed):
                operation = OPERATIONS[action.operation]
                criteria.setdefault(operation, {})[key] = format.option(key, shown)
                actions[TARGET_QUESTIONS[operation], key] = action
    page_actions = {
        name: action
        for name, action in _page_actions(page, usable, format).items()
        if not _is_vetoed(action, situation.vetoed)
    }
    actions |= {("operation", name): action for name, action in page_actions.items()}

    goal, rules = situation.goal, [wording.next_action, wording.target]
    names = [*criteria, *page_actions, "DONE", "BLOCKED"]
    described = {name: wording.operations[name] for name in names}
    questions = {"operation": _question(described, goal=goal, rules=wording.next_action)}
    for operation, options in criteria.items():
        questions[TARGET_QUESTIONS[operation]] = _question(
            options, goal=goal, operation=operation, rules=rules
        )
    fields = [control for element, control in listed if _is_field(element)]
    history = [_remembered(taken, format) for taken in situation.history]
    request = Request(
        format.state(Scene(page.url, page.title, page.text, fields, history)), questions, actions
    )
    return _with_select_option(request, listed, goal, wording) if format is V32B else request


def shown_name(element: Element) -> str:
    return " ".join((element.name or element.placeholder or element.hint or element.role).split())


def _question(criteria: Mapping[str, str], **instructions: object) -> dict[str, Any]:
    return {"type": "choice", "instructions": instructions, "criteria": dict(criteria)}


def _operations(element: Element) -> list[str]:
    supported = [name for name in ("type", "select", "click") if name in element.operations]
    if "select" in supported and element.options:
        return [name for name in supported if name != "click"]
    return [name for name in supported if name != "select"]


def _is_field(element: Element) -> bool:
    return element.role in (*TOGGLES, "combobox") or _operations(element) != ["click"]


def _candidate(element: Element, rows: Mapping[int, str]) -> Candidate:
    label = shown_name(element)
    row = rows.get(element.row, "") if element.row is not None else ""
    options = " ".join(option.label for option in element.options)
    urgent = element.submits or element.dialog is not None or (_is_field(element) and element.row is None)
    return Candidate(label, " ".join(f"{row.replace(label, '', 1)} {options}".split()), urgent)


def _control(element: Element, candidate: Candidate, twins: Mapping[str, int]) -> Control:
    label = candidate.name
    # The format has no column for an element's row, so twins carry theirs in the label.
    place = "" if element.options else candidate.context
    if twins[label] > 1 and (place := place or element.group or element.section):
        label = f"{label} - {place}"
    value = ", ".join(option.label for option in element.options if option.selected) or element.value or ""
    if element.input_type in TOGGLES:
        value = value or "on"
    return Control(label, element.role, value, element.checked, element.selected, element.expanded)


def _offers(
    key: str, element: Element, control: Control, goal: str, format: Format, rank: Rank | None
) -> Iterator[tuple[str, Control, Action]]:
    operations = _operations(element)
    if "type" in operations:
        yield key, control, Action(operation="type", index=element.index)
    if "select" in operations:
        labels = [option.label for option in element.options if option.label and not option.selected]
        kept = shortlist(goal, [Candidate(label) for label in labels], format.width, rank)
        for number, label in enumerate((labels[i] for i in kept), 1):
            shown = replace(control, label=label if format is V32B else control.label + ARROW + label)
            yield f"{key}:{number}", shown, Action(operation="select", index=element.index, value=label)
    if "click" not in operations:
        return
    if "type" not in operations:
        known = element.role in TOGGLES and element.checked is not None
        checked = (element.role == "radio" or not element.checked) if known else None
        yield key, control, Action(operation="click", index=element.index, checked=checked)
    elif format is not V32B:
        yield (
            key,
            replace(control, label=f"Open {control.label}"),
            Action(operation="click", index=element.index),
        )


def _page_actions(page: Page, usable: Sequence[Element], format: Format) -> dict[str, Action]:
    actions = {}
    if page.can_scroll_down or format is V32B:
        actions["SCROLL_DOWN"] = Action(operation="scroll", value="down")
    if page.can_scroll_up or format is V32B:
        actions["SCROLL_UP"] = Action(operation="scroll", value="up")
    for element in usable if format is V5 else ():
        if element.focused and element.value and {"type", "press"} <= set(element.operations):
            actions["PRESS_ENTER"] = Action(operation="press", index=element.index, value="Enter")
    return {**actions, "WAIT": Action(operation="wait")}


def _is_vetoed(action: Action, vetoed: Sequence[Action]) -> bool:
    return any(
        (veto.operation, veto.index) == (action.operation, action.index)
        and action.value in (None, veto.value)
        for veto in vetoed
    )


def _remembered(taken: Taken, format: Format) -> dict[str, Any]:
    action = taken.action
    operation = action.operation
    page_label = f"{operation.capitalize()} {action.value or ''}".strip()
    label = shown_name(taken.element)[:_TYPED_CHARS] if taken.element and operation != "press" else page_label
    if format is V32B:
        label = OPERATIONS.get(operation) or page_label.upper().replace(" ", "_")
    elif operation == "select":
        label += ARROW + (action.value or "")
    elif operation == "click" and taken.element and "type" in taken.element.operations:
        label = f"Open {label}"
    return {
        "action": label,
        "kind": KINDS.get(operation, "click"),
        "text": (action.value or "")[:_TYPED_CHARS] if operation == "type" else None,
        "page_changed": taken.effect.changed,
    }


def _with_select_option(
    request: Request, listed: Sequence[tuple[Element, Control]], goal: str, wording: Wording
) -> Request:
    """v32b picks the select with one question and its option with another."""
    questions = dict(request.questions)
    if not (target := questions.get("select_target")):
        return request
    options = target["criteria"]
    numbers = dict.fromkeys(key.partition(":")[0] for key in options)
    selects = {number: V32B.option(number, listed[int(number) - 1][1]) for number in numbers}
    questions["select_target"] = {**target, "criteria": selects}
    rules = [wording.target, wording.operations["SELECT"]]
    questions["select_option"] = _question(options, goal=goal, rules=rules)
    return replace(request, questions=questions)
