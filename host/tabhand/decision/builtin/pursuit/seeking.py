"""Looks for a command in sight, in the page's menus and on other pages, and gives it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from tabhand.agent.narration import quoted
from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.plan import FORM_ACTS
from tabhand.decision.builtin.pursuit import batches, filling, menus, submitting, verbs
from tabhand.decision.builtin.pursuit.choosing import choose
from tabhand.decision.builtin.pursuit.entities import Entity
from tabhand.decision.builtin.pursuit.episode import SURE, Episode, Lost, Steps
from tabhand.decision.builtin.pursuit.explorer import STEPS, Explorer, is_at, shares_line
from tabhand.decision.builtin.pursuit.forms import edit_button
from tabhand.decision.builtin.pursuit.matching import Found
from tabhand.decision.builtin.pursuit.picking import Pick, pick
from tabhand.decision.builtin.pursuit.pressing import arrival, press, undone_by
from tabhand.decision.builtin.pursuit.rereading import as_record, as_state
from tabhand.decision.builtin.pursuit.ticking import box_of, untick_others
from tabhand.decision.builtin.pursuit.ways import key_of
from tabhand.decision.builtin.tasks import Task
from tabhand.text.words import content, coverage, fold, same

_EMPTIES = ("clear", "remove", "unset", "reset")


def seek(
    episode: Episode,
    task: Task,
    explorer: Explorer,
    found: Found | None = None,
    budget: int = STEPS,
    for_result: Callable[[], Steps[None]] | None = None,
) -> Steps[None]:
    """`for_result` gives the command to the record that was just searched for, if the page has none."""
    while True:
        if (yield from explorer.reach_place()):
            continue
        # One row's command is not the command for all of them.
        among = [c for c in episode.view.controls if not c.row] if task.every else None
        if found and not among:
            among = [c for c in episode.view.controls if not _empties_a_field(episode, task, c)]
        chosen = pick(episode, task, among, explorer.expectation()) or as_record(episode, task)
        # Far from where the user stood, a weak match is more likely a stranger than the thing.
        if chosen and task.act == "do" and explorer.steps and chosen.chance < 0.6:
            chosen = None
        if (
            chosen
            and found
            and task.act == "do"
            and verbs.is_far_fetched(episode, task, chosen.control, chosen.chance)
        ):
            chosen = None
        if chosen and found and verbs.removes_another(episode, task, chosen.control):
            chosen = None
        if chosen and found and _is_another_records(episode, chosen, found, explorer):
            chosen = None
        is_guess = chosen and chosen.chance < SURE and not coverage(task.target, chosen.control.full_name)
        if is_guess and task.act == "open" and _is_a_label(task) and chosen and chosen.chance < 0.5:
            chosen = None
        if is_guess and chosen and not explorer.steps and (yield from explorer.scroll(for_record=False)):
            continue  # the very thing may be further down a list that loads as it scrolls
        if (chosen is None or chosen.chance < 0.5) and _is_needless(episode, task):
            return
        if task.act == "do" and not (chosen and _is_clear(task, chosen)) and (found or not explorer.steps):
            is_its_page = not explorer.steps and (found or task.manner.says_it)
            own = [c for c in episode.view.controls if is_its_page and (found or not c.row)]
            if (yield from switched(episode, task, own)):
                return
            page = menus.of_page(episode, explorer.tried)
            if (outcome := (yield from from_menu(episode, task, page, explorer, found))) is not None:
                if outcome:
                    return
                continue
        box = box_of(episode, found) if found else None
        if (
            chosen
            and box
            and _acts_on_ticked(chosen.control, box)
            and (yield from untick_others(episode, box))
        ):
            continue
        if chosen and _wants_a_value(episode, task, chosen.control):
            wanted = replace(task, act="set", target=chosen.control.label, record="", kind="", place="")
            yield from filling.fill_in(episode, wanted)
            return (yield from submitting.submit(episode, Task("submit", implied=True)))
        if chosen and _is_only_its_menu(episode, task, chosen.control):
            if (taken := (yield from episode.use(chosen.control, chosen.choices))) is None:
                continue
            if (item := pick(episode, task, episode.new_controls(taken), 3)) is None:
                return episode.prove(arrival(episode, taken), chosen.chance if task.act == "open" else 0.6)
            chosen = item
        if chosen:
            if (yield from press(episode, task, chosen, found)):
                return
            if found and _has_turned(episode, chosen.control):
                raise Lost(f"The page turned from {quoted(found.entity.title)} to another record.")
        elif found and (state := as_state(episode, task)):
            yield from filling.fill_in(episode, state)
            return (yield from submitting.submit(episode, Task("submit", implied=True)))
        elif task.act == "open" and explorer.steps and (doubt := _has_arrived(episode, task)):
            return episode.prove(f"the tab shows {quoted(episode.view.page.title)}", doubt)
        elif task.act == "open" and is_at(episode, task.target or task.kind):
            return episode.prove(f"the tab shows {quoted(episode.view.page.title)}")
        elif undone := next((c for c in episode.view.controls if not c.row and undone_by(task, c)), None):
            return episode.prove(f"the page offers {quoted(undone.label)} already", 0.85)
        elif (
            task.act == "open"
            and episode.done
            and episode.plan.tasks[episode.done - 1].record
            and not task.target
        ):
            return  # "her record", after she was opened
        elif found and not explorer.steps and (editor := _its_editor(episode, task, explorer)):
            if (yield from episode.look(editor, sure=True)):
                explorer.tried.add(key_of(editor))
        elif for_result and not explorer.steps:
            return (yield from for_result())
        elif not (
            yield from explorer.step(replace(task, record=""), budget if task.act in ("open", "do") else 3)
        ):
            raise explorer.not_found(task.subject)


def _empties_a_field(episode: Episode, task: Task, button: Control) -> bool:
    """The cross at a field's end removes its value, and not the record."""
    if not (button.is_pressable and fold(button.label) in _EMPTIES) or coverage(button.label, task.text):
        return False
    before = (c for c in episode.view.controls if c.element.index == button.element.index - 1)
    return any((c.is_field or c.is_select) and shares_line(c, button) for c in before)


def _its_editor(episode: Episode, task: Task, explorer: Explorer) -> Control | None:
    """A page that only shows a record leaves its Delete and its status to its form."""
    is_in_form = verbs.is_for_a_selection(episode, task) or " as " in task.target
    return edit_button(episode, explorer, task) if task.act == "do" and is_in_form else None


def _is_clear(task: Task, chosen: Pick) -> bool:
    """ "Delete version" may be the best in sight, and a menu may still have "Delete"."""
    label = chosen.control.label
    says_more = len(content(label)) > 1 and coverage(label, task.text) < 1 and chosen.chance < 0.9
    return (chosen.chance >= SURE and not says_more) or coverage(label, task.text) == 1


def from_menu(
    episode: Episode, task: Task, owner: Entity, explorer: Explorer, found: Found | None
) -> Steps[bool | None]:
    """Looks into one more menu, and says whether it gave the command from there. None if none is left."""
    if (opening := menus.opening(episode, owner, explorer.tried)) is None:
        return None
    shown = yield from menus.items(episode, owner, opening, explorer.tried)
    item = pick(episode, replace(task, ordinal=""), shown, 2)
    if item and (yield from press(episode, task, item, found)):
        return True
    yield from menus.close(episode, shown)
    return False


def switched(episode: Episode, task: Task, controls: Sequence[Control]) -> Steps[bool]:
    """A record with no Pause or Enable may have a switch."""
    if task.act != "do" or (fill := verbs.switching(episode, task, controls)) is None:
        return False
    if not (yield from batches.perform(episode, [fill], 1)):
        return False
    if episode.unsaved:
        yield from submitting.keep_switch(episode, task)
    return True


def _is_only_its_menu(episode: Episode, task: Task, control: Control) -> bool:
    """The goal says more than the menu's name, and no later step picks from the menu."""
    is_menu = control.is_pressable and control.element.expanded is False and not control.element.href
    is_named = task.manner.names_gesture or task.widget or coverage(task.target, control.label) == 1
    return is_menu and not is_named and (task.act in ("sort", "filter") or not episode.upcoming())


def _wants_a_value(episode: Episode, task: Task, control: Control) -> bool:
    """A command whose only match is a field, as in "change the name", lacks that field's value."""
    is_click = (
        task.manner.names_gesture or task.widget or episode.upcoming() or same(task.target, control.label)
    )
    can_click = is_click and "click" in control.element.operations
    return task.act == "do" and (control.is_field or control.is_select) and not can_click


def _acts_on_ticked(control: Control, box: Control) -> bool:
    element = control.element
    is_the_lists = element.landmark == "toolbar" or (element.form and element.form == box.element.form)
    return bool(is_the_lists) and box.selects_row and control.row is None and not element.href


def _has_turned(episode: Episode, control: Control) -> bool:
    """The same control now stands under another record's heading."""
    now = (
        e
        for e in episode.view.page.elements
        if (e.role, e.name) == (control.element.role, control.element.name)
    )
    before = control.element.section
    return coverage(episode.subject, before) == 1 and all(
        coverage(episode.subject, e.section) < 1 for e in now
    )


def _is_another_records(episode: Episode, chosen: Pick, found: Found, explorer: Explorer) -> bool:
    control, own, page = chosen.control, found.entity.row, episode.view.page
    if explorer.steps and page.url != explorer.home:
        shown = f"{episode.view.heading} {page.url} {' '.join(e.value or '' for e in page.elements)}"
        if max(coverage(name, shown) for name in (episode.subject, found.entity.title)) < 0.5:
            return True
    if control.row is None and len({c.element.opener for c in (control, *control.twins)}) > 1:
        return True  # Each of the record's parts has this command.
    if control.row is None or any(
        c.row and coverage(episode.subject, c.row.text) == 1 for c in (control, *control.twins)
    ):
        return False
    return bool(control.twins or (own and own.cells and own.cells.keys() == control.row.cells.keys()))


def _is_a_label(task: Task) -> bool:
    """A capital or quotes in mid-sentence mean that the user has seen it written so."""
    return task.literal or (
        task.target[:1].isupper()
        and task.target.isascii()
        and not task.text.startswith(task.target)
        and task.text[:1].islower()
    )


def _is_needless(episode: Episode, task: Task) -> bool:
    """A step that only leads to a form, where that form is showing already."""
    following = episode.upcoming()
    leads_on = task.act == "open" or episode.reader.meaning.alike(task.target, "edit") > 0.7
    if not (leads_on and episode.done and following and following.act in FORM_ACTS) or following.record:
        return False
    fill = choose(episode, following)
    return bool(fill and fill.chance > SURE and fill.control.element.state == "ready")


def _has_arrived(episode: Episode, task: Task) -> float:
    """How sure it is that the page which a search came to is itself the one that was asked for."""
    page, meaning = episode.view.page, episode.reader.meaning
    names = [*page.headings[:2], re.split(r" [-–|·\[]", page.title)[0]]
    queries = (f"{task.target} {task.kind}", task.gist)
    close = max(meaning.alike(query, name) for query in queries for name in names)
    return 0.6 if close > 0.6 else 0
