"""From what the user did by hand to the steps that Tabhand would take for the same result.

A field is judged by what it holds afterwards, so it does not matter how a widget was worked.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tabhand.agent.guards import fingerprint
from tabhand.agent.interfaces import Taken
from tabhand.protocol.actions import Action, Effect, Gesture
from tabhand.protocol.table import Element, Page
from tabhand.routines.controls import is_field

_KINDS = {"date": "date", "time": "time"}


def _on(page: Page, element: Element | None) -> Element | None:
    return next((other for other in page.elements if element and other.node == element.node), None)


def _chosen(field: Element) -> list[str]:
    return [option.label for option in field.options if option.selected]


def _holds(field: Element | None) -> tuple[object, ...]:
    return (field.value, field.filled, _chosen(field)) if field else ()


def _taken(action: Action, page: Page, after: Page, wrote: bool) -> Taken:
    element = page.element(action.index)
    changed = wrote or fingerprint(page) != fingerprint(after) or action.operation != "press"
    effect = Effect(outcome="done", changed=changed, navigated=page.url != after.url, wrote=wrote)
    only_leads = element is None or bool(element.href) or element.role == "tab"
    return Taken(action, element, page, effect, wrote or not only_leads, "user")


def _fills(before: Element | None, field: Element) -> Iterator[Action]:
    index = field.index
    if field.secret:
        yield Action(operation="type", index=index, value="")
    elif "type" in field.operations and not (field.multiple and field.options):
        kind = _KINDS.get(field.input_type, "text")
        yield Action.model_validate(
            {"operation": "type", "index": index, "value": field.value or "", "value_kind": kind}
        )
    elif field.multiple and field.options:
        earlier = _chosen(before) if before else []
        for label in (label for label in earlier if label not in _chosen(field)):
            yield Action(operation="select", index=index, value=label, checked=False)
        for label in (label for label in _chosen(field) if label not in earlier):
            yield Action(operation="select", index=index, value=label)
    elif "select" in field.operations and (shown := next(iter(_chosen(field)), field.value)):
        yield Action(operation="select", index=index, value=shown)


def _visit_end(gestures: Sequence[Gesture], start: int, field: Element) -> int:
    """The last gesture that is still about this field: in it, or in the list or calendar that it opened."""
    known = {
        element.node for element in gestures[max(0, start - 1)].page.elements if element.state == "ready"
    }
    if gestures[start].kind == "click" or not _on(gestures[max(0, start - 1)].page, field):
        known = {element.node for element in gestures[start].page.elements if element.state == "ready"}
    end = start
    for number in range(start + 1, len(gestures) - 1):
        gesture = gestures[number]
        element, now = gesture.page.element(gesture.index), _on(gesture.page, field)
        then = _on(gestures[number + 1].page, field)
        if gesture.kind not in ("click", "double_click", "edit", "key") or now is None:
            break
        is_own = element is not None and element.node == field.node
        if gesture.kind == "key" and is_own and "type" in field.operations and not now.expanded:
            break
        if is_own:
            end = number
        elif element and (element.submits or (element.node in known and element.role != "option")):
            break
        elif then and _holds(then) != _holds(now) and (then.value or _chosen(then)):
            return number if gesture.kind != "edit" else end
        elif element and element.role == "option":
            return number
        elif gesture.wrote:
            break
    return end


def steps_of(gestures: Sequence[Gesture]) -> list[Taken]:
    """The last gesture is `end`, which holds the page as the recording left it."""
    steps: list[Taken] = []
    number = 0
    while number < len(gestures) - 1:
        gesture, after = gestures[number], gestures[number + 1].page
        element = gesture.page.element(gesture.index)
        if element and is_field(element) and gesture.kind in ("click", "double_click", "edit"):
            end = _visit_end(gestures, number, element)
            steps += _visit(gestures, number, end, element)
            number = end + 1
            continue
        number += 1
        if gesture.value == "Enter" and _ends_with(steps, "type", element) and not steps[-1].action.enter:
            action = steps[-1].action.model_copy(update={"enter": True, "suggestion": False})
            steps[-1] = _taken(action, steps[-1].page, after, gesture.wrote)
            continue
        while gesture.kind == "double_click" and _ends_with(steps, "click", element):
            steps.pop()
        if action_of := _action(gesture, element):
            steps.append(_taken(action_of, gesture.page, after, gesture.wrote))
    return steps


def _ends_with(steps: Sequence[Taken], operation: str, element: Element | None) -> bool:
    last = steps[-1].element if steps and steps[-1].action.operation == operation else None
    return bool(last and element and last.node == element.node and not last.secret)


def _visit(gestures: Sequence[Gesture], start: int, end: int, field: Element) -> list[Taken]:
    visit, following = gestures[start : end + 1], gestures[end + 1]
    edited = [g for g in visit if g.kind == "edit" and _on(g.page, field) is g.page.element(g.index)]
    # An edit's own reading stands, since the next page may have been loaded, or the field sent and emptied.
    page = visit[-1].page if edited and edited[-1] is visit[-1] else following.page
    if _on(page, field) is None:
        page = visit[-1].page
    now = _on(page, field)
    before = field if visit[0].kind != "edit" else _on(gestures[max(0, start - 1)].page, field)
    if now is None or not (edited or _holds(now) != _holds(before)):
        return []
    if not now.operations:  # Its list, or a dialog, lies over it now.
        now = now.model_copy(update={"operations": field.operations})
    wrote = any(gesture.wrote for gesture in visit) and now.role != "combobox"
    first = visit[0].page
    actions = [action.model_copy(update={"index": field.index}) for action in _fills(before, now)]
    taken = [_taken(action, first, following.page, wrote) for action in actions]
    return [replace(step, effect=step.effect.model_copy(update={"value": now.value})) for step in taken]


def _action(gesture: Gesture, element: Element | None) -> Action | None:
    match gesture.kind:
        case "open":
            return Action(operation="open_url", value=gesture.value)
        case "back" | "reload":
            return Action(operation=gesture.kind)
        case "key":
            index = element.index if element and "press" in element.operations else None
            return Action(operation="press", index=index, value=gesture.value)
    if element is None or gesture.kind in ("edit", "end"):
        return None
    if "upload" in element.operations:
        return Action(operation="upload", index=element.index)
    if gesture.kind == "drag":
        return Action(operation="drag", index=element.index, to_index=gesture.to_index)
    if gesture.kind == "double_click" and "double_click" in element.operations:
        return Action(operation="double_click", index=element.index)
    if "click" not in element.operations:
        return None
    return Action(operation="click", index=element.index)
