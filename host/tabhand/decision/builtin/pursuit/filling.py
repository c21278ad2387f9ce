"""Gives fields, selects and switches their values. Those of one form share a card."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tabhand.agent import handover
from tabhand.agent.interfaces import Move, Taken
from tabhand.agent.narration import quoted
from tabhand.agent.validation import is_fill
from tabhand.decision.builtin import eligibility
from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.pursuit import commands, entries, submitting
from tabhand.decision.builtin.pursuit.choosing import Fill, choose
from tabhand.decision.builtin.pursuit.explorer import Explorer, key_of
from tabhand.decision.builtin.pursuit.records import Found, Locator, is_scenery, open_record
from tabhand.decision.builtin.pursuit.things import is_search_box
from tabhand.decision.builtin.pursuit.trail import SURE, Lost, Steps, Trail, fail_if_refused
from tabhand.goals import lexicon
from tabhand.goals.plan import FORM_ACTS
from tabhand.goals.tasks import TOGGLE_ACTS, VALUE_ACTS, Task
from tabhand.goals.words import coverage, fold, same
from tabhand.protocol.actions import Action, Question


def _only_opens(fill: Fill) -> bool:
    """A radio or button that is the way to the field, such as "reassign to", is not the value itself."""
    control, value = fill.control, fill.task.value
    if (
        not value
        or not (control.is_toggle or control.is_pressable)
        or fold(value) in lexicon.YES | lexicon.NO
    ):
        return False
    return (coverage(value, control.label) < 0.5 and coverage(fill.task.target, control.label) >= 0.5) or (
        control.element.role == "radio"
        and control.label.endswith((" to", " as"))
        and not coverage(value, control.label)
    )


def fill_in(trail: Trail, task: Task) -> Steps[int]:
    """Does this task and those after it that share its form. Returns how many that was."""
    explorer = Explorer(trail, task.place if task.act != "fill" else "")
    if copy := entries.copied(task, trail.view):
        task = Task("fill", value=copy, widget=task.widget, literal_value=True)
    if task.act in VALUE_ACTS and not task.value:
        task = _with_value(trail, task)
    if task.act in VALUE_ACTS and not task.value:
        if not any(c.is_field and coverage(task.target, c.label) == 1 for c in trail.view.controls):
            yield from commands.command(trail, replace(task, act="do"))
            return 1
        task = yield from _ask_value(trail, task)
    if task.act == "set" and not task.record and _names_a_row(trail, task):
        task = replace(task, record=task.target, target="")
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
                continue
        else:
            first = _just_shown(trail, task) or _in_own_form(trail, task) or choose(trail, task)
            if first and explorer.steps and not found and first.chance < 0.5 and not first.surname:
                first = None  # far from where the user stood, a weak match is more likely a stranger
            if first and found and not _still_on(trail, found, first, trail.view.page.url != home):
                first = None
        if _leaves_form(trail, task, first):
            yield from submitting.submit(trail, Task("submit", implied=True))
        elif first and first.control.element.secret:
            yield from trail.ask(handover.for_secret(trail.view.page, first.control.element))
            trail.prove(None)
            return 1
        elif first and _only_opens(first) and key_of(first.control) not in explorer.tried:
            if first.action is None or (yield from trail.attempt(first.action)):
                explorer.tried.add(key_of(first.control))
                trail.filled[first.control.element.node] = replace(task, text="")
        elif first and not _only_opens(first):
            if count := (
                yield from perform(trail, _with_followers(trail, first), found.chance if found else 1)
            ):
                return count
        elif found and not explorer.steps and (edit := _edit_button(trail, explorer)):
            if (yield from trail.use(edit)):
                explorer.tried.add(key_of(edit))
        elif not (yield from explorer.step(replace(task, record=""), budget=2 if task.implied else 10)):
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


def _just_shown(trail: Trail, task: Task) -> Fill | None:
    """An editor that opened in place comes before a form that was there all along."""
    history = trail.situation.history
    if not history or history[-1].effect.navigated or trail.unsaved:
        return None
    fresh = [control for control in trail.new_controls(history[-1]) if control.is_field]
    fill = choose(trail, task, fresh) if fresh else None
    return fill if fill and (fill.doubt == 1 or len(fresh) == 1) else None


def _edit_button(trail: Trail, explorer: Explorer) -> Control | None:
    """On a record's own page, the fields are most often behind this."""
    offered = (c for c in eligibility.leading(trail.view) if c.element.state == "ready" and not c.row)
    edits = (c for c in offered if re.match(r"(edit|modify)\b", fold(c.label)))
    edit = next(edits, None)
    return edit if edit and not trail.unsaved and key_of(edit) not in explorer.tried else None


def _in_own_form(trail: Trail, task: Task) -> Fill | None:
    """A record's form, known by its name in a field, comes before a blank one with the same labels."""
    fields = (c for c in trail.view.controls if c.is_field and not is_search_box(c))
    forms = {c.element.form for c in fields if same(trail.subject, c.element.value or "")} - {None}
    fill = choose(trail, task, [c for c in trail.view.controls if c.element.form in forms]) if forms else None
    return fill if fill and fill.doubt == 1 and fill.chance >= 0.5 else None


def _leaves_form(trail: Trail, task: Task, fill: Fill | None) -> bool:
    """Settings in different forms are each saved in their own."""
    last = trail.unsaved[-1].element if trail.unsaved else None
    tasks = trail.plan.tasks
    if last is None or task.implied or task.act not in ("set", "on", "off") or not tasks[-1].implied:
        return False
    return not any(t.act == "create" for t in tasks) and (
        fill is None or fill.control.element.form != last.form
    )


def _with_value(trail: Trail, task: Task) -> Task:
    """A clause with no value marked may still hold the label of one of the page's options."""
    options = (c for c in trail.view.controls if c.option is not None or c.element.role == "radio")
    said = [c for c in options if coverage(c.label, task.text) == 1 and fold(c.label) not in lexicon.FILLERS]
    best = max(said, key=lambda control: coverage(control.owner, task.text), default=None)
    return replace(task, value=best.label, target=best.owner) if best and not task.record else task


def _ask_value(trail: Trail, task: Task) -> Steps[Task]:
    while not task.value:
        answer = yield from trail.ask(Question(kind="value", text=f"What should {quoted(task.subject)} be?"))
        task = replace(task, value=answer.text or "" if answer else "", literal_value=True)
    return task


def _at_record(trail: Trail, locator: Locator, task: Task) -> Steps[tuple[Found | None, Fill | None]]:
    """The fill in the record's own row if there is one; else the record is opened."""
    joined = replace(task, target=f"{task.record} {task.target}".strip())
    direct = choose(trail, joined) if task.record and task.target else None
    if (
        direct
        and coverage(joined.target, f"{direct.control.full_name} {direct.control.element.section}") == 1
    ):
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
    if selects_row and thing.door:
        return found, Fill(task, thing.door, Action(operation="click", index=thing.door.element.index))
    inside = choose(trail, replace(task, ordinal=""), thing.controls) if thing.row else None
    if (
        inside
        and inside.doubt == 1
        and not _only_opens(inside)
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


def _with_followers(trail: Trail, first: Fill) -> list[Fill]:
    fills = [first]
    while (task := trail.upcoming(len(fills))) and task.act in FORM_ACTS and not (task.place or task.every):
        if not _shares_card(first) or (task.act in VALUE_ACTS and not task.value):
            break
        fill = None if task.record else choose(trail, task, used=fills)
        if task.record and not task.target and task.act in ("check", "uncheck"):
            found = Locator(trail, Explorer(trail), task).here()
            if found and not found.rivals and (box := found.thing.box):
                fill = Fill(task, box, entries.entry(task, box, trail.view), doubt=found.chance)
        if not fill or not _shares_card(fill) or fill.control.element.form != first.control.element.form:
            break
        if any(fill.action == earlier.action for earlier in fills if earlier.action):
            break
        if fill.chance < SURE and not first.control.is_field:
            break  # the first choice may bring up a better field for this one
        fills.append(fill)
    return fills


def _shares_card(fill: Fill) -> bool:
    element = fill.control.element
    if (
        element.secret
        or fill.surname
        or _only_opens(fill)
        or (element.multiple and element.input_type == "select")
    ):
        return False
    return fill.action is None or is_fill(fill.action, element)


def perform(trail: Trail, fills: Sequence[Fill], chance: float) -> Steps[int]:
    moves = [Move(f.action, [f.ranking.choice] if f.ranking else []) for f in fills if f.action]
    moves += [Move(fill.surname) for fill in fills if fill.surname]
    taken = list((yield from trail.perform(moves, all(f.chance >= SURE for f in fills))) if moves else ())
    for count, fill in enumerate(fills):
        if fill.action and not taken:
            return count
        trail.filled[fill.control.element.node] = fill.task
        if fill.action is None:
            trail.prove(f"{entries.state_of(fill.control)} already", min(chance, fill.chance))
            continue
        step = taken.pop(0)
        fail_if_refused(step)
        trail.unsaved.append(step)
        now = next(
            (
                c
                for c in trail.view.controls
                if (c.element.node, c.option) == (fill.control.element.node, fill.control.option)
            ),
            None,
        )
        proof = entries.state_of(now) if now and not now.is_pressable else None
        trail.prove(
            proof
            or (f"the page changed after {quoted(fill.control.label)}" if step.effect.changed else None),
            min(chance, fill.chance),
        )
        yield from _move_across(trail, step)
    return len(fills)


def _move_across(trail: Trail, step: Taken) -> Steps[None]:
    """In a pair of lists, a pick counts only once the button between them has moved it."""
    source = step.element
    if not (source and source.multiple and source.input_type == "select"):
        return
    at = next((e.index for e in trail.view.page.elements if e.node == source.node), 0)
    other = next((e.index for e in trail.view.page.elements if e.multiple and 0 < e.index - at < 7), 0)
    between = [c for c in trail.view.controls if at < c.element.index < other and c.is_pressable]
    for control in between:
        said = set(fold(control.label).split())
        if not said & lexicon.EVERY and not said & {"remove"}:
            yield from trail.use(control)
            return
