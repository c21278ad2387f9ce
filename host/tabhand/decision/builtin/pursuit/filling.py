"""Gives fields, selects and switches their values. Those of one form share a card."""

from dataclasses import replace

from tabhand.agent import handover
from tabhand.agent.narration import quoted
from tabhand.decision.builtin.pursuit import commands, copying, entries, rereading, submitting
from tabhand.decision.builtin.pursuit.batches import only_opens, perform, with_followers
from tabhand.decision.builtin.pursuit.choosing import Fill, choose
from tabhand.decision.builtin.pursuit.explorer import Explorer
from tabhand.decision.builtin.pursuit.forms import (
    edit_button,
    in_own_form,
    is_about_this_page,
    just_shown,
    leaves_form,
    next_part,
)
from tabhand.decision.builtin.pursuit.records import Found, Locator, is_scenery, names_the_site, open_record
from tabhand.decision.builtin.pursuit.suiting import renames
from tabhand.decision.builtin.pursuit.trail import SURE, Lost, Steps, Trail
from tabhand.decision.builtin.pursuit.ways import key_of
from tabhand.goals.tasks import TOGGLE_ACTS, VALUE_ACTS, Task
from tabhand.goals.words import coverage, same
from tabhand.protocol.actions import Action, Question


def fill_in(trail: Trail, task: Task) -> Steps[int]:
    """Does this task and those after it that share its form. Returns how many that was."""
    explorer = Explorer(trail, task.place if task.act != "fill" or not trail.done else "")
    if task.implied or (trail.is_on_record and not task.record and not task.place):
        explorer.settle()
    elif is_about_this_page(trail, task):
        explorer.home = trail.view.page.url
    if copy := copying.copied(task, trail.plan.tasks[: trail.done], trail.view):
        target = task.target if copying.is_pronoun(task) else ""
        task = Task("fill", target=target, value=copy[0], widget=task.widget, literal_value=True)
        trail.filled[copy[1]] = Task("fill", "the source")
    elif copying.is_pronoun(task):
        task = yield from _ask_value(trail, replace(task, value=""))
    if not task.value:
        task = rereading.with_value(trail, task)
    if task.act in ("set", "on", "off") and (named := rereading.with_record(trail, task)):
        here = choose(trail, task)
        task = named if here is None or here.chance < 0.5 else task
    if task.act in VALUE_ACTS and not task.value:
        if not any(c.is_field and coverage(task.target, c.label) == 1 for c in trail.view.controls):
            yield from commands.command(trail, replace(task, act="do"))
            return 1
        task = yield from _ask_value(trail, task)
    if task.act == "set" and not task.record and _names_a_row(trail, task):
        task = replace(task, record=task.target, target="")
    if task.target and not task.kind and task.record.islower() and names_the_site(trail, task):
        task = replace(task, record="")
    if renames(trail, task) and task.kind and not task.record and not task.ordinal and not trail.subject:
        task = replace(task, target=f"{task.kind} name")
    locator = Locator(trail, explorer, task) if task.record or (task.ordinal and task.kind) else None
    found, home = None, ""
    while True:
        if (yield from explorer.reach_place()):
            continue
        if locator:
            found, first = yield from _at_record(trail, locator, task)
            if first is None and (shown := _shown_already(trail, task, found)):
                trail.prove(shown, 0.85)
                return 1
            if first is None:
                locator, task, home = None, replace(task, ordinal=""), trail.view.page.url
                if found and (found.thing.row or found.thing.is_page or trail.situation.history):
                    explorer.settle()
                continue
        else:
            first = just_shown(trail, task) or in_own_form(trail, task)
            first = first or choose(
                trail, task, odds=1 if edit_button(trail, explorer, task) else explorer.expectation()
            )
            if first and explorer.steps and not found and first.presence < 0.45 and not first.surname:
                first = None  # far from where the user stood, a weak match is more likely a stranger
            if first and found and not _still_on(trail, found, first, trail.view.page.url != home):
                first = None
        if leaves_form(trail, task, first):
            yield from submitting.submit(trail, Task("submit", implied=True))
        elif first and first.control.element.secret:
            yield from trail.ask(handover.for_secret(trail.view.page, first.control.element))
            trail.prove(None)
            return 1
        elif first and only_opens(trail, first) and key_of(first.control) not in explorer.tried:
            if first.action is None or (yield from trail.attempt(first.action)):
                explorer.tried.add(key_of(first.control))
                trail.filled[first.control.element.node] = replace(task, text="")
        elif first and not only_opens(trail, first):
            if count := (
                yield from perform(trail, with_followers(trail, first), found.chance if found else 1)
            ):
                return count
        elif (onward := next_part(trail, task)) and key_of(onward) not in explorer.tried:
            if (yield from trail.use(onward)):
                explorer.tried.add(key_of(onward))
                trail.leave_form()
        elif explorer.steps < 2 and (edit := edit_button(trail, explorer, task)):
            if (yield from trail.use(edit)):
                explorer.tried.add(key_of(edit))
        elif not (
            yield from explorer.step(
                replace(task, record=""), budget=2 if task.implied else 5 if explorer.bound else 10
            )
        ):
            if task.implied and task.act == "on":
                trail.situation.notify(
                    f"Found no setting for {quoted(task.target)}, so that was left as it is."
                )
                trail.prove(None)
                return 1
            raise Lost(explorer.not_found(task.target or task.value))


def _names_a_row(trail: Trail, task: Task) -> bool:
    """In "the groceries were 92.75", what was read as the field is the record."""
    rows = [row for row in trail.view.page.rows if row.cells and coverage(task.target, row.text) == 1]
    return len(rows) == 1 and choose(trail, task) is None


def _ask_value(trail: Trail, task: Task) -> Steps[Task]:
    while not task.value:
        answer = yield from trail.ask(Question(kind="value", text=f"What should {quoted(task.subject)} be?"))
        task = replace(task, value=answer.text or "" if answer else "", literal_value=True)
    return task


def _at_record(trail: Trail, locator: Locator, task: Task) -> Steps[tuple[Found | None, Fill | None]]:
    """The fill in the record's own row if there is one; else the record is opened."""
    boxes = [c for c in trail.view.controls if c.is_toggle and same(task.record, c.label)]
    if task.act in ("check", "uncheck") and len(boxes) == 1:
        return None, Fill(task, boxes[0], entries.entry(task, boxes[0], trail.view))
    joined = replace(task, target=f"{task.record} {task.target}".strip())
    direct = choose(trail, joined) if task.record and task.target else None
    if direct:
        label = f"{direct.control.full_name} {direct.control.element.section}"
        names_setting = (
            direct.chance > SURE
            and not direct.control.row
            and coverage(task.record, direct.control.label) == 1
        )
        if coverage(joined.target, label) == 1 or names_setting:
            return None, direct
    if task.act in ("on", "off") and not task.kind and is_scenery(trail, task) and not locator.here():
        trail.confidence = min(trail.confidence, 0.5)
        return None, None
    found = yield from locator.locate()
    thing = found.thing
    selects_row = task.act in ("check", "uncheck") and (
        not task.target or coverage(task.target, thing.text) == 1
    )
    box, is_lone = thing.box, sum(control.is_toggle for control in thing.controls) == 1 or thing.row is None
    is_setting = box and not box.selects_row and is_lone and (not thing.door or thing.door.is_toggle)
    if box and task.act in TOGGLE_ACTS and (selects_row or is_setting):
        return found, Fill(task, box, entries.entry(task, box, trail.view))
    if selects_row and thing.door and not thing.door.element.href:
        return found, Fill(task, thing.door, Action(operation="click", index=thing.door.element.index))
    inside = choose(trail, replace(task, ordinal=""), thing.controls, odds=1.5) if thing.row else None
    if (
        inside
        and not inside.is_guess
        and not only_opens(trail, inside)
        and not (inside.control.is_pressable and task.value)
    ):
        return found, inside
    if _shown_already(trail, task, found) is None:
        found = yield from open_record(trail, locator, found, to_edit=task.act != "post")
        found = replace(found, thing=replace(found.thing, row=None))
    return found, None


def _still_on(trail: Trail, found: Found, fill: Fill, wandered: bool) -> bool:
    """A field of the right name on a page that no longer speaks of the record is someone else's."""
    if not wandered:
        return True
    page = trail.view.page
    values = " ".join(element.value or "" for element in page.elements)
    names = (found.thing.title, trail.subject)
    held = fill.control.element.value if fill.control.is_field else ""
    if held and trail.reader.meaning.alike(fill.task.target, "rename") > 0.6:
        return max(coverage(name, held) for name in names) >= 0.5
    return max(coverage(name, f"{trail.view.heading} {page.url} {values}") for name in names) >= 0.5


def _shown_already(trail: Trail, task: Task, found: Found | None) -> str | None:
    """A page that only displays the record can still show that it has the value."""
    if task.act != "set" or not task.target or trail.unsaved or not (found and found.thing.row):
        return None
    for header, text in found.thing.row.cells.items():
        if text.strip() == task.value and trail.reader.meaning.alike(task.target, header) > 0.7:
            return f"{quoted(header)} is {quoted(text)} already"
    return None
