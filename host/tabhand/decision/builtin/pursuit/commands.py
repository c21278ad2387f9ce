"""Opens pages and records, and presses the control that a task names."""

import re
from dataclasses import replace

from tabhand.agent.interfaces import Taken
from tabhand.agent.narration import quoted
from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.pursuit import entries, submitting
from tabhand.decision.builtin.pursuit.explorer import Explorer, is_at
from tabhand.decision.builtin.pursuit.picking import Pick, exactly_named, pick
from tabhand.decision.builtin.pursuit.records import Found, Locator, is_scenery, match, open_record
from tabhand.decision.builtin.pursuit.things import things_of
from tabhand.decision.builtin.pursuit.trail import (
    SURE,
    Lost,
    Steps,
    Trail,
    activation,
    fail_if_refused,
)
from tabhand.goals.tasks import Task
from tabhand.goals.words import content, coverage, fold, reverses, same, stem, words
from tabhand.protocol.actions import Action

_FLIPS = re.compile(r"\b(click|toggle|press|tap|hit|flip)\b")
_UNFOLDS = re.compile(
    r"(expand|unfold|navigate|browse|switch|look|go)( through| between| around)?( the)?( \w+s| section)?"
)
_OPERATIONS = {"double": "double_click", "hover": "hover"}


def _undone_by(task: Task, control: Control) -> bool:
    """ "Unstar" on the page means that it is starred."""
    verbs = {stem(word) for word in content(task.target)}
    label = stem(words(control.label)[0]) if words(control.label) else ""
    return label not in verbs and any(label == f"un{verb}" or verb == f"un{label}" for verb in verbs)


def _press(trail: Trail, task: Task, chosen: Pick, found: Found | None = None) -> Steps[bool]:
    """False if the page changed first."""
    control, chance = chosen.control, min(chosen.chance, found.chance if found else 1)
    rows = {twin.row.id: twin for twin in (control, *control.twins) if twin.row}
    resolved: Control | None = control
    if chosen.rival:
        resolved = yield from trail.pick(
            f"Which did you mean by {quoted(task.subject)}?", [control, chosen.rival]
        )
    elif len(rows) > 1:
        resolved = yield from _which_row(trail, task, list(rows.values()))
    if resolved is None:
        return False
    control = resolved
    if _undone_by(task, control):
        trail.prove(f"the page offers {quoted(control.label)} already", chance)
        return True
    holds = control.option is not None or control.element.role in ("radio", "tab") or task.act != "do"
    holds &= control.element.role != "link" or control.element.href == trail.view.page.url
    action: Action | None = activation(control)
    if control.is_toggle and control.element.role != "radio" and not _FLIPS.search(fold(task.text)):
        action = entries.entry(replace(task, act="off" if reverses(task.gist) else "on"), control, trail.view)
    elif control.is_chosen and holds and task.act in ("open", "do", "sort", "filter") and not task.literal:
        action = None
    if action is None:
        trail.prove(f"{entries.state_of(control)} already", chance)
        if control.option is not None and trail.unsaved and not trail.upcoming():
            yield from submitting.submit(trail, replace(task, act="submit", target="", implied=True))
        return True
    if "upload" in control.element.operations:
        action = Action(operation="upload", index=control.element.index)
    elif task.act in _OPERATIONS:
        action = Action.model_validate({"operation": _OPERATIONS[task.act], "index": control.element.index})
        if action.operation not in control.element.operations:
            action = activation(control)
    taken = yield from trail.attempt(action, chosen.choices, chance >= SURE)
    if taken:
        yield from _follow_through(trail, task, control, taken, chance)
    return taken is not None


def _which_row(trail: Trail, task: Task, twins: list[Control]) -> Steps[Control | None]:
    recent = trail.unsaved[-1] if trail.unsaved else None
    nodes = {c.element.node: c.row for c in trail.view.controls}
    for fits in (
        lambda twin: recent and recent.element and nodes.get(recent.element.node) is twin.row,
        lambda twin: coverage(trail.subject, twin.row.text) == 1,
        lambda twin: twin.element.href and all(other.element.href == twin.element.href for other in twins),
    ):
        if fitting := list(filter(fits, twins)):
            return fitting[0]
    shared = [coverage(task.text, twin.row.text if twin.row else "") for twin in twins]
    if shared.count(max(shared)) == 1:
        return twins[shared.index(max(shared))]
    return (yield from trail.pick(f"There are {len(twins)} of {quoted(twins[0].label)}. Which one?", twins))


def _follow_through(trail: Trail, task: Task, control: Control, taken: Taken, chance: float) -> Steps[None]:
    fail_if_refused(taken)
    following, page = trail.upcoming(), trail.view.page
    if taken.action.operation == "upload":
        trail.unsaved.append(taken)
        trail.prove(f"{quoted(control.label)} holds the file", chance)
    elif (control.option is not None or control.is_toggle) and not taken.effect.navigated:
        trail.unsaved.append(taken)
        trail.prove(f"{quoted(control.label)} is chosen", chance)
        if (following is None or following.act in ("open", "search")) and page.url == taken.page.url:
            yield from submitting.submit(trail, replace(task, act="submit", target="", implied=True))
    elif task.act == "do" and not control.is_field:
        sends = control.element.submits or taken.effect.navigated or taken.effect.wrote
        yield from submitting.conclude(trail, task, taken, chance, trail.leave_form() if sends else ())
    else:
        if taken.effect.navigated:
            trail.leave_form()
        trail.prove(arrival(trail, taken), chance)


def arrival(trail: Trail, taken: Taken) -> str | None:
    page = trail.view.page
    if page.url != taken.page.url:
        return (
            None
            if re.search(r"\b(40[0-9]|50[0-9])\b.*(not found|error|forbidden)", fold(page.title))
            else f"the tab shows {quoted(page.title or page.url)}"
        )
    name = quoted(taken.element.name) if taken.element else "it"
    return f"the page opened {name}" if taken.effect.changed else None


def command(trail: Trail, task: Task) -> Steps[None]:
    explorer = Explorer(trail, task.place)
    if (
        task.act == "open"
        and task.target
        and is_scenery(trail, task)
        and not Locator(trail, explorer, task).here()
    ):
        trail.confidence, task = min(trail.confidence, 0.5), replace(task, record="")
    if task.record or task.ordinal:
        return (yield from _on_record(trail, task, explorer))
    is_vague = not task.target or _UNFOLDS.fullmatch(fold(task.target))
    if (
        is_vague
        and not task.kind
        and not task.place
        and (trail.upcoming() or (trail.done and not task.widget))
    ):
        return (yield from _unfold(trail, task))
    if not task.target and not task.kind and task.place:
        task, explorer = replace(task, target=task.place, place=""), Explorer(trail)
    yield from _seek(trail, task, explorer)


def _unfold(trail: Trail, task: Task) -> Steps[None]:
    """ "Expand the section" names no control, and is needless where the next step opens its own way."""
    following = trail.upcoming()
    if following is None or (not task.widget and not task.target):
        return
    if following.act != "submit" and any(same(following.subject, c.label) for c in trail.view.controls):
        return
    closed = next(
        (c for c in trail.view.controls if c.element.expanded is False and c.element.state == "ready"), None
    )
    if closed:
        yield from trail.use(closed)
    elif task.widget and not task.target:
        yield from _seek(trail, task, Explorer(trail))


def _seek(
    trail: Trail, task: Task, explorer: Explorer, found: Found | None = None, budget: int = 10
) -> Steps[None]:
    while True:
        if (yield from explorer.reach_place()):
            continue
        chosen = pick(trail, task) or _as_record(trail, task)
        # Far from where the user stood, a weak match is more likely a stranger than the thing.
        if chosen and task.act == "do" and explorer.steps and chosen.chance < 0.6:
            chosen = None
        if chosen and found and _is_another_records(trail, chosen, found):
            chosen = None
        if chosen:
            if (yield from _press(trail, task, chosen, found)):
                return
        elif task.act == "open" and is_at(trail, task.target or task.kind):
            return trail.prove(f"the tab shows {quoted(trail.view.page.title)}")
        elif undone := next((c for c in trail.view.controls if not c.row and _undone_by(task, c)), None):
            return trail.prove(f"the page offers {quoted(undone.label)} already", 0.85)
        elif (
            task.act == "open" and trail.done and trail.plan.tasks[trail.done - 1].record and not task.target
        ):
            return  # "her record", after she was opened
        elif not explorer.steps and trail.subject and not found and (listed := _subject_row(trail)):
            return (yield from _on_record(trail, replace(task, record=listed), explorer))
        elif not (
            yield from explorer.step(replace(task, record=""), budget if task.act in ("open", "do") else 1)
        ):
            raise Lost(explorer.not_found(task.subject))


def _is_another_records(trail: Trail, chosen: Pick, found: Found) -> bool:
    control, own = chosen.control, found.thing.row
    if control.row is None or any(
        c.row and coverage(trail.subject, c.row.text) == 1 for c in (control, *control.twins)
    ):
        return False
    return bool(control.twins or (own and own.cells and own.cells.keys() == control.row.cells.keys()))


def _subject_row(trail: Trail) -> str | None:
    """After a search, "delete her" means the result."""
    searched = trail.done and trail.plan.tasks[trail.done - 1].act == "search"
    return trail.subject if searched else None


def _as_record(trail: Trail, task: Task) -> Pick | None:
    """What the reader took for a page's name may be a record's."""
    if not task.target or not (task.act in ("open", "double") or _FLIPS.match(fold(task.text))):
        return None
    found = match(trail, task.target, things_of(trail.view, task.target))
    if (
        found
        and found.thing.door
        and not found.rivals
        and coverage(task.target, found.thing.text) >= 0.5
        and found.chance > 0.6
    ):
        return Pick(found.thing.door, 0.7 * found.chance, found.choices)
    return None


def _on_record(trail: Trail, task: Task, explorer: Explorer) -> Steps[None]:
    locator = Locator(trail, explorer, task)
    alike = trail.reader.meaning.alike
    just_open = not task.target or (
        task.act == "open" and max(alike(task.target, w) for w in ("details", "open")) > 0.7
    )
    while True:
        if whole := exactly_named(
            replace(task, target=f"{task.target} {task.record}", kind="", names=()), trail.view.controls
        ):
            if (yield from _press(trail, task, Pick(whole))):
                return
            continue
        found = yield from locator.locate()
        thing = found.thing
        if just_open and task.act == "open" and found.is_open and not thing.row:
            return trail.prove(f"the tab shows {quoted(trail.view.page.title)} already", found.chance)
        door = thing.door or thing.box
        names_it = door and thing.row is None and coverage(task.target, door.label) == 1
        if door and (just_open or names_it):
            chosen: Pick | None = Pick(door, 1, found.choices)
        else:
            chosen = pick(trail, task, thing.controls) if thing.controls and not just_open else None
            if chosen and thing.row is None and (found.is_open or chosen.chance < SURE):
                chosen = None  # a neighbour on the same line is weak evidence
        if chosen is None:
            break
        if (yield from _press(trail, task, chosen, found)):
            return
    if just_open:
        return trail.prove(f"the page shows {quoted(thing.title)}", found.chance)
    if (
        thing.box
        and thing.row
        and _bulk_control(trail, task)
        and (not thing.door or not thing.door.element.href)
    ):
        return (yield from _in_bulk(trail, task, locator, found))
    found = yield from open_record(trail, locator, found)
    yield from _seek(trail, replace(task, ordinal=""), Explorer(trail, tried=explorer.tried), found, budget=3)


def _bulk_control(trail: Trail, task: Task) -> Pick | None:
    return pick(trail, task, [control for control in trail.view.controls if control.row is None])


def _in_bulk(trail: Trail, task: Task, locator: Locator, found: Found) -> Steps[None]:
    """Tick the row, then use the list's own command."""
    while (box := found.thing.box) and not box.is_chosen:
        if taken := (
            yield from trail.attempt(
                Action(operation="click", index=box.element.index, checked=True), found.choices
            )
        ):
            trail.unsaved.append(taken)
            break
        found = yield from locator.locate()
    yield from _seek(trail, task, Explorer(trail), found, budget=1)
