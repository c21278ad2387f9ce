"""Tasks that name the gesture itself: keys, scrolling, history, an address, a drag."""

import re

from tabhand.agent.narration import quoted, summary
from tabhand.decision.builtin.pursuit.entities import entities_of
from tabhand.decision.builtin.pursuit.episode import Episode, Lost, Steps, fail_if_refused
from tabhand.decision.builtin.pursuit.matching import match
from tabhand.decision.builtin.pursuit.pressing import arrival
from tabhand.decision.builtin.tasks import Task
from tabhand.protocol.actions import Action
from tabhand.protocol.table import Element
from tabhand.text.lexicon import position_of
from tabhand.text.words import coverage, fold

_KEYS = {"ctrl": "Control", "cmd": "Meta", "esc": "Escape", "return": "Enter", "del": "Delete"}
_KEYS |= {way: f"Arrow{way.title()}" for way in ("up", "down", "left", "right")}


def _key(episode: Episode, task: Task) -> Action:
    names = [
        name
        for name in re.split(r"[\s+-]+", fold(task.value or task.target))
        if name not in ("key", "arrow", "the", "")
    ]
    if not names:
        raise Lost("The goal doesn't say which key to press.")
    key = "+".join(_KEYS.get(name, name if len(name) == 1 else name.title()) for name in names)
    last = episode.unsaved[-1].element if episode.unsaved else None
    field = next(
        (e for e in episode.view.page.elements if last and e.node == last.node and "press" in e.operations),
        None,
    )
    return Action(operation="press", index=field and field.index, value=key.replace("Page+Arrow", "Page"))


def _scroll(episode: Episode, task: Task) -> Action:
    page = episode.view.page
    direction = task.manner.direction if task.manner.direction in ("top", "bottom", "up") else "down"
    panes = [e for e in page.elements if "scroll" in e.operations and e.state == "ready"]
    named = task.target or task.widget or task.place
    if not panes or (not named and (page.can_scroll_up or page.can_scroll_down)):
        return Action(operation="scroll", value=direction)
    pane = max(
        panes,
        key=lambda e: (
            coverage(named, f"{e.name} {e.hint} {e.landmark} {e.input_type}"),
            e.box[2] * e.box[3] if e.box else 0,
        ),
    )
    return Action(operation="scroll", index=pane.index, value=direction)


def _in_its_list(episode: Episode, task: Task, item: Element) -> Element | None:
    """The item whose place it is to take: one named by position, or its neighbour on one side."""
    boxes = {e.index: e.box for e in episode.view.page.elements if "drag" in e.operations and e.box}
    way, end = task.manner.direction, task.place or task.value
    is_named = any(coverage(end, control.label) == 1 for control in episode.view.controls)
    if (own := boxes.get(item.index)) is None or is_named:
        return None
    if way in ("up", "down", "left", "right") and not task.place:
        axis, sign = int(way in ("up", "down")), 1 if way in ("down", "right") else -1
        in_line = (n for n, box in boxes.items() if abs(box[1 - axis] - own[1 - axis]) < 5)
        beyond = [n for n in in_line if sign * (boxes[n][axis] - own[axis]) > 0]
        beyond.sort(key=lambda n: sign * boxes[n][axis])
        steps = position_of(fold(end)) or 1
        return episode.view.page.element(beyond[steps - 1]) if 0 < steps <= len(beyond) else None
    number = position_of(fold(end))
    if not number or abs(number) > len(boxes):
        return None
    return episode.view.page.element(list(boxes)[number - (number > 0)])


def _drag(episode: Episode, task: Task) -> Action:
    ends: list[Element] = []
    for phrase in (task.record or task.target, task.place or task.value):
        if ends and (neighbour := _in_its_list(episode, task, ends[0])):
            ends.append(neighbour)
            break
        found = match(episode, phrase, entities_of(episode.view, phrase)) if phrase else None
        controls = (
            [c for c in found.entity.controls if ends or "drag" in c.element.operations] if found else []
        )
        controls = controls or [c for c in episode.view.controls if phrase and coverage(phrase, c.label) == 1]
        if not controls:
            raise Lost(f"Found nothing to drag {'to ' if ends else ''}that matches {quoted(phrase)}.")
        ends.append(controls[0].element)
    if "drag" not in ends[0].operations:
        raise Lost(f"{quoted(ends[0].name)} can't be dragged.")
    return Action(operation="drag", index=ends[0].index, to_index=ends[1].index)


def _action(episode: Episode, task: Task) -> Action:
    if task.act == "url":
        return Action(
            operation="open_url", value=task.value if "://" in task.value else f"https://{task.value}"
        )
    if maker := {"key": _key, "scroll": _scroll, "drag": _drag}.get(task.act):
        return maker(episode, task)
    return Action.model_validate({"operation": task.act})


def gesture(episode: Episode, task: Task) -> Steps[None]:
    while not (taken := (yield from episode.attempt(_action(episode, task)))):
        pass
    fail_if_refused(taken)
    if taken.effect.navigated or task.act == "key":
        episode.leave_form()
    if task.act != "wait":
        proof = summary(taken.action, taken.element) if taken.effect.changed else None
        moved = episode.view.page.url != taken.page.url
        episode.prove(
            arrival(episode, taken)
            if moved
            else proof and f"{proof[0].lower()}{proof[1:]}, and the page followed"
        )
