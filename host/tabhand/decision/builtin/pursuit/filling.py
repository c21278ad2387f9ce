"""Gives fields, selects and switches their values. Those of one form share a card."""

import re
from dataclasses import replace

from tabhand.agent import handover
from tabhand.agent.narration import quoted
from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.pursuit import entries, menus, rereading, submitting, verbs
from tabhand.decision.builtin.pursuit.batches import only_opens, perform, with_followers
from tabhand.decision.builtin.pursuit.choosing import Fill, choose, named_list
from tabhand.decision.builtin.pursuit.constraints import renames
from tabhand.decision.builtin.pursuit.episode import SURE, Episode, Steps
from tabhand.decision.builtin.pursuit.explorer import STEPS, Explorer
from tabhand.decision.builtin.pursuit.forms import (
    edit_button,
    field_opener,
    is_a_namesake,
    is_about_this_page,
    just_shown,
    leaves_form,
    next_part,
    part_editor,
    part_key,
)
from tabhand.decision.builtin.pursuit.matching import Found
from tabhand.decision.builtin.pursuit.picking import Pick, pick
from tabhand.decision.builtin.pursuit.pressing import hides_state, press
from tabhand.decision.builtin.pursuit.records import Locator, edit_anchor, open_record
from tabhand.decision.builtin.pursuit.returning import go_back
from tabhand.decision.builtin.pursuit.ways import key_of
from tabhand.decision.builtin.tasks import TOGGLE_ACTS, VALUE_ACTS, Task
from tabhand.protocol.actions import Action, Question
from tabhand.protocol.table import Page
from tabhand.text.words import coverage, fold, same

_SECOND_LOOKS = 3


def fill_in(episode: Episode, task: Task) -> Steps[int]:
    """Does this task and those after it that share its form. Returns how many that was."""
    if task.act in TOGGLE_ACTS:
        task = rereading.as_row(episode, task)
    explorer = Explorer(episode, task.place if task.act != "fill" or not episode.done else "")
    if task.implied or (episode.is_on_record and not task.record and not task.place):
        explorer.settle()
    elif is_about_this_page(episode, task):
        explorer.home = episode.view.page.url
    while (
        task.act in ("fill", "set")
        and not (task.value or task.record)
        and (option := _names_an_option(episode, task))
    ):
        if (yield from press(episode, replace(task, act="do"), option)):
            return 1
    is_open = yield from _opens_editor(episode, explorer, task)
    if task.act in VALUE_ACTS and not task.value:
        task = yield from _ask_value(episode, task)
    if is_open:
        episode.subject, task = task.record, replace(task, record="", kind="")
        explorer.settle()
    if task.act == "set" and not task.record and _names_a_row(episode, task):
        task = replace(task, record=task.target, target="")
    if renames(episode, task) and task.kind and not task.record and not task.ordinal and not episode.subject:
        task = replace(task, target=f"{task.kind} name")
    locator = Locator(episode, explorer, task) if task.record or (task.ordinal and task.kind) else None
    found, home, ahead = None, "", 0
    fallback: Page | None = None
    second_looks = 0
    while True:
        if explorer.place and not (task := rereading.as_switch(episode, task)).place:
            explorer.place = ""
        if (yield from explorer.reach_place()):
            continue
        if locator:
            task = rereading.as_value(episode, task)
            found, first = yield from _at_record(episode, locator, task)
            task = rereading.as_value(episode, task) if first is None else task
            if first is None and (shown := _shown_already(episode, task, found)):
                episode.prove(shown, 0.85)
                return 1
            if first is None:
                locator, task, home = None, replace(task, ordinal=""), episode.view.page.url
                if found and (found.entity.row or found.entity.is_page or episode.situation.history):
                    explorer.settle()
                continue
        else:
            task = rereading.as_choice(episode, task)
            first = just_shown(episode, task)
            first = first or choose(
                episode, task, odds=1 if edit_button(episode, explorer, task) else explorer.expectation()
            )
            if first and explorer.steps > bool(found) and first.presence < 0.45 and not first.rest:
                first = None  # far from where the user stood, a weak match is more likely a stranger
            if first and not (found or fallback) and is_a_namesake(episode, first):
                fallback, second_looks = episode.view.page, explorer.steps + _SECOND_LOOKS
            if fallback and second_looks and (not first or is_a_namesake(episode, first)):
                if not (yield from explorer.step(task, budget=second_looks)):
                    second_looks, episode.confidence = 0, min(episode.confidence, 0.6)
                    yield from go_back(episode, fallback)
                continue
            if first and found and not _still_on(episode, found, first, episode.view.page.url != home):
                first = None
            if first is None and found and task.act in ("on", "off") and not explorer.steps:
                first = verbs.switching(episode, task, episode.view.controls)
        if not locator and (lacking := _lacks_option(episode, task, first)):
            following = episode.upcoming()
            if not ahead and following and following.act in VALUE_ACTS and not following.record:
                # Its options may depend on a value that the goal gives later, as a region on its country.
                episode.done += 1
                ahead = yield from fill_in(episode, following)
                episode.done -= 1
            else:
                task = yield from _ask_option(episode, task, lacking)
        elif leaves_form(episode, task, first):
            yield from submitting.submit(episode, Task("submit", implied=True))
        elif first and first.control.element.secret:
            yield from episode.ask(handover.for_secret(episode.view.page, first.control.element))
            episode.prove(None)
            return 1
        elif first and first.action and hides_state(episode, task, first.control):
            if (yield from press(episode, replace(task, act="do"), Pick(first.control, first.chance), found)):
                return 1 + ahead
        elif first and only_opens(episode, first) and key_of(first.control) not in explorer.tried:
            if first.action is None or (yield from episode.attempt(first.action)):
                explorer.tried.add(key_of(first.control))
                episode.filled[first.control.element.node] = replace(task, text="")
        elif first and not only_opens(episode, first):
            fills = [first] if ahead else with_followers(episode, first)
            if count := (yield from perform(episode, fills, found.chance if found else 1)):
                return count + ahead
        elif (onward := next_part(episode, task)) and key_of(onward) not in explorer.tried:
            if (yield from episode.use(onward)):
                explorer.tried.add(key_of(onward))
                episode.leave_form()
        elif opener := field_opener(episode, explorer, task):
            if (yield from episode.look(opener, sure=True)):
                explorer.tried.add(key_of(opener))
        elif explorer.steps < 2 and (edit := edit_button(episode, explorer, task)):
            if (yield from episode.look(edit, sure=True)):
                explorer.tried.add(key_of(edit))
        elif edit := part_editor(episode, explorer, task):
            if (yield from episode.look(edit)):
                explorer.tried.add(part_key(edit))
        elif (yield from _from_page_menu(episode, explorer, task)):
            continue
        elif not (
            yield from explorer.step(
                replace(task, record=""), budget=2 if task.implied else 5 if explorer.bound else STEPS
            )
        ):
            if task.implied and task.act == "on":
                episode.situation.notify(
                    f"Found no setting for {quoted(task.target)}, so that was left as it is."
                )
                episode.prove(None)
                return 1
            raise explorer.not_found(task.target or task.value)


def _opens_editor(episode: Episode, explorer: Explorer, task: Task) -> Steps[bool]:
    """A row's own Rename is pressed before the new name is asked for."""
    found = Locator(episode, explorer, task).here() if task.record and renames(episode, task) else None
    if not (found and found.entity.row) or found.rivals or coverage(task.record, found.entity.title) < 1:
        return False
    return bool((yield from _from_its_row(episode, explorer, task, found)))


def _from_its_row(episode: Episode, explorer: Explorer, task: Task, found: Found) -> Steps[bool | None]:
    """Brings up the field by a command in the row or its menu. None if the page must be read again."""
    entity, is_renaming = found.entity, renames(episode, task)
    if any(control.is_in_place for control in entity.controls) and is_renaming:
        return False
    own = [c for c in entity.controls if c is not entity.anchor and c.is_pressable and not c.element.href]
    command = menus.named(episode, "rename", own)
    if command and is_renaming:
        return bool((yield from episode.use(command))) or None
    cells = (c for c in own if c.element.role == "clickable" and same(task.target, c.element.column))
    if (cell := next(cells, None)) and f"cell {cell.element.node}" not in explorer.tried:
        # A cell that listens by itself may turn into a field.
        explorer.tried.add(f"cell {cell.element.node}")
        twice = Action(operation="double_click", index=cell.element.index)
        if taken := (yield from episode.look(twice if "double_click" in cell.element.operations else cell)):
            is_editor = any(c.is_field or c.is_select for c in episode.new_controls(taken))
            return is_editor or taken.effect.navigated or None
        return None
    has_page = entity.anchor and entity.anchor.element.href and not is_renaming
    if (
        has_page
        or edit_anchor(episode, entity)
        or not (opening := menus.opening(episode, entity, explorer.tried))
    ):
        return False
    shown = yield from menus.items(episode, entity, opening, explorer.tried)
    if command := menus.editor_among(episode, task, shown):
        return bool((yield from episode.use(command))) or None
    yield from menus.close(episode, shown)
    return None


def _from_page_menu(episode: Episode, explorer: Explorer, task: Task) -> Steps[bool]:
    """A record's own page may keep Edit and Rename in a menu. False if it has no more menus."""
    is_its_page = (explorer.home and not task.implied) or (task.manner.chooses and episode.done)
    page = menus.of_page(episode, explorer.tried)
    if explorer.steps or not is_its_page or not (opening := menus.opening(episode, page, explorer.tried)):
        return False
    shown = yield from menus.items(episode, page, opening, explorer.tried)
    if shown and choose(episode, task, shown):
        return True
    if command := menus.editor_among(episode, task, shown):
        yield from episode.look(command, sure=True)
    else:
        yield from menus.close(episode, shown)
    return True


def _names_an_option(episode: Episode, task: Task) -> Pick | None:
    """What was read as a field without its value may be the name of an option or a switch."""
    holders = (c for c in episode.view.controls if c.is_field or c.is_select)
    if not task.target or any(coverage(task.target, c.label) == 1 for c in holders):
        return None
    options = [c for c in episode.view.controls if c.option is not None and coverage(task.target, c.label)]
    options += [
        c
        for c in episode.view.controls
        if (c.is_toggle or c.is_pressable)
        and not (c.row or c.element.href)
        and coverage(task.target, c.label) == 1
        if c.is_toggle or re.match(r"toggle|switch", fold(c.label))
    ]
    return pick(episode, replace(task, act="do"), options) if options else None


def _lacks_option(episode: Episode, task: Task, fill: Fill | None) -> Control | None:
    """The list that the task names, if it shows all its options and none is the value."""
    listed = named_list(task, episode.view.controls)
    if listed is None or listed.element.input_type != "select" or listed.element.expanded is not None:
        return None
    return None if fill and (fill.control.element is listed.element or fill.chance >= SURE) else listed


def _ask_option(episode: Episode, task: Task, listed: Control) -> Steps[Task]:
    labels = [option.label for option in listed.element.options if option.label]
    offered = ", ".join(labels[:12]) + f" and {len(labels) - 12} more" * (len(labels) > 12)
    text = f"{quoted(listed.owner)} has no {quoted(task.value)}. It offers {offered}. Which should it be?"
    answer = yield from episode.ask(Question(kind="value", text=text))
    return replace(task, value=answer.text, literal_value=True) if answer and answer.text else task


def _names_a_row(episode: Episode, task: Task) -> bool:
    """In "the groceries were 92.75", what was read as the field is the record."""
    rows = [row for row in episode.view.page.rows if row.cells and coverage(task.target, row.text) == 1]
    return len(rows) == 1 and choose(episode, task) is None


def _ask_value(episode: Episode, task: Task) -> Steps[Task]:
    subject = (
        f"the new name of {quoted(task.record)}"
        if task.record and renames(episode, task)
        else quoted(task.subject)
    )
    text = f"What should {subject} {'say' if task.act in ('post', 'append') else 'be'}?"
    while not task.value:
        answer = yield from episode.ask(Question(kind="value", text=text))
        task = replace(task, value=answer.text or "" if answer else "", literal_value=True)
    return task


def _at_record(episode: Episode, locator: Locator, task: Task) -> Steps[tuple[Found | None, Fill | None]]:
    """The fill in the record's own row if there is one; else the record is opened."""
    boxes = [c for c in episode.view.controls if c.is_toggle and same(task.record, c.label)]
    if task.act in ("check", "uncheck") and len(boxes) == 1:
        return None, Fill(task, boxes[0], entries.entry(task, boxes[0], episode.view))
    joined = replace(task, target=f"{task.record} {task.target}".strip())
    direct = choose(episode, joined) if task.record and task.target else None
    if direct:
        label = f"{direct.control.full_name} {direct.control.element.section}"
        names_setting = (
            direct.chance > SURE
            and not direct.control.row
            and coverage(task.record, direct.control.label) == 1
        )
        if coverage(joined.target, label) == 1 or names_setting:
            return None, direct
    found = yield from locator.locate()
    entity, task = found.entity, rereading.as_switch(episode, task)
    selects_row = task.act in ("check", "uncheck") and (
        not task.target or coverage(task.target, entity.text) == 1
    )
    box, is_lone = (
        entity.box,
        sum(control.is_toggle for control in entity.controls) == 1 or entity.row is None,
    )
    is_setting = box and not box.selects_row and is_lone and (not entity.anchor or entity.anchor.is_toggle)
    if box and task.act in TOGGLE_ACTS and (selects_row or is_setting):
        return found, Fill(task, box, entries.entry(task, box, episode.view))
    if selects_row and entity.anchor and not entity.anchor.element.href:
        return found, Fill(task, entity.anchor, Action(operation="click", index=entity.anchor.element.index))
    own = episode.view.controls if entity.is_page else entity.controls
    if task.act in ("on", "off") and (switch := verbs.switching(episode, task, own)):
        return found, switch
    inside = choose(episode, replace(task, ordinal=""), entity.controls, odds=1.5) if entity.row else None
    if (
        inside
        and not inside.is_guess
        and not only_opens(episode, inside)
        and not (inside.control.is_pressable and task.value)
    ):
        return found, inside
    if _shown_already(episode, task, found) is None:
        is_open = entity.row is not None and (
            yield from _from_its_row(episode, locator.explorer, task, found)
        )
        if is_open is None:
            return (yield from _at_record(episode, locator, task))
        found = replace(found, is_open=found.is_open or is_open)
        found = yield from open_record(episode, locator, found, to_edit=task.act != "post")
        found = replace(found, entity=replace(found.entity, row=None))
    return found, None


def _still_on(episode: Episode, found: Found, fill: Fill, wandered: bool) -> bool:
    """A field of the right name on a page that no longer speaks of the record is someone else's."""
    if not wandered:
        return True
    page = episode.view.page
    values = " ".join(element.value or "" for element in page.elements)
    names = (found.entity.title, episode.subject)
    held = fill.control.element.value if fill.control.is_field else ""
    if held and episode.reader.meaning.alike(fill.task.target, "rename") > 0.6:
        return max(coverage(name, held) for name in names) >= 0.5
    return max(coverage(name, f"{episode.view.heading} {page.url} {values}") for name in names) >= 0.5


def _shown_already(episode: Episode, task: Task, found: Found | None) -> str | None:
    """A page that only displays the record can still show that it has the value."""
    if (
        task.act != "set"
        or task.sign
        or not task.target
        or episode.unsaved
        or not (found and found.entity.row)
    ):
        return None
    for header, text in found.entity.row.cells.items():
        is_its_column = (
            coverage(task.target, header) == 1 or episode.reader.meaning.alike(task.target, header) > 0.7
        )
        if text.strip() == task.value and is_its_column:
            return f"{quoted(header)} is {quoted(text)} already"
    return None
