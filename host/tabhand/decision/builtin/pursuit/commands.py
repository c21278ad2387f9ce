"""Opens pages and records, and presses the control that a task names."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tabhand.agent.narration import quoted
from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.plan import FORM_ACTS
from tabhand.decision.builtin.pursuit import batches, filling, menus, submitting, verbs
from tabhand.decision.builtin.pursuit.choosing import choose
from tabhand.decision.builtin.pursuit.entities import Entity
from tabhand.decision.builtin.pursuit.episode import SURE, Episode, Lost, Steps, fail_if_refused
from tabhand.decision.builtin.pursuit.explorer import STEPS, Explorer, is_at
from tabhand.decision.builtin.pursuit.matching import Found
from tabhand.decision.builtin.pursuit.picking import Pick, exactly_named, pick
from tabhand.decision.builtin.pursuit.pressing import arrival, press, undone_by
from tabhand.decision.builtin.pursuit.records import Locator, edit_anchor, leaves_site, open_record
from tabhand.decision.builtin.pursuit.rereading import as_page, as_record, as_state
from tabhand.decision.builtin.pursuit.ticking import box_of, untick_others
from tabhand.decision.builtin.pursuit.ways import belongs_to
from tabhand.decision.builtin.tasks import Task
from tabhand.protocol.actions import Action
from tabhand.text.words import content, coverage, fold, same


def command(episode: Episode, task: Task) -> Steps[None]:
    explorer = Explorer(episode, task.place)
    if task.act == "open" and task.record and not task.ordinal and (page := as_page(episode, task, explorer)):
        task = page
    if task.record or task.ordinal:
        return (yield from _on_record(episode, task, explorer))
    if (
        not task.target
        and not task.kind
        and not task.place
        and (episode.upcoming() or (episode.done and not task.widget))
    ):
        return (yield from _unfold(episode, task))
    if not task.target and not task.kind and task.place:
        task, explorer = replace(task, target=task.place, place=""), Explorer(episode)
    yield from _seek(episode, task, explorer)


def _unfold(episode: Episode, task: Task) -> Steps[None]:
    """ "Open the accordion" names no control, and is needless where the next step opens its own way."""
    following = episode.upcoming()
    if following is None or not task.widget:
        return
    if following.act != "submit" and any(same(following.subject, c.label) for c in episode.view.controls):
        return
    closed = next(
        (c for c in episode.view.controls if c.element.expanded is False and c.element.state == "ready"), None
    )
    if closed:
        yield from episode.use(closed)
    else:
        yield from _seek(episode, task, Explorer(episode))


def _seek(
    episode: Episode, task: Task, explorer: Explorer, found: Found | None = None, budget: int = STEPS
) -> Steps[None]:
    while True:
        if (yield from explorer.reach_place()):
            continue
        # One row's command is not the command for all of them.
        among = [c for c in episode.view.controls if not c.row] if task.every else None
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
            if (
                yield from _switched(
                    episode, task, episode.view.controls if found and not explorer.steps else ()
                )
            ):
                return
            page = menus.of_page(episode, explorer.tried)
            if (outcome := (yield from _from_menu(episode, task, page, explorer, found))) is not None:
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
        elif not explorer.steps and episode.subject and not found and (listed := _subject_row(episode)):
            return (yield from _on_record(episode, replace(task, record=listed), explorer))
        elif not (
            yield from explorer.step(replace(task, record=""), budget if task.act in ("open", "do") else 3)
        ):
            raise explorer.not_found(task.subject)


def _is_clear(task: Task, chosen: Pick) -> bool:
    """ "Delete version" may be the best in sight, and a menu may still have "Delete"."""
    label = chosen.control.label
    says_more = len(content(label)) > 1 and coverage(label, task.text) < 1 and chosen.chance < 0.9
    return (chosen.chance >= SURE and not says_more) or coverage(label, task.text) == 1


def _from_menu(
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


def _switched(episode: Episode, task: Task, controls: Sequence[Control]) -> Steps[bool]:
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
    return task.act == "do" and (control.is_field or control.is_select) and not is_click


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


def _subject_row(episode: Episode) -> str | None:
    """After a search, "delete her" means the result."""
    searched = episode.done and episode.plan.tasks[episode.done - 1].act == "search"
    return episode.subject if searched else None


def _on_record(episode: Episode, task: Task, explorer: Explorer) -> Steps[None]:
    if task.act == "do" and task.every:
        # The likeliest one is neither all of them nor safely one of them.
        raise Lost(f"Found no way to {quoted(task.text)} here.")
    locator = Locator(episode, explorer, task)
    alike = episode.reader.meaning.alike
    just_open = not task.target or (
        task.act == "open" and max(alike(task.target, w) for w in ("details", "open")) > 0.7
    )
    while True:
        named = replace(task, target=f"{task.target} {task.record}", kind="", names=())
        whole = exactly_named(named, episode.view.controls)
        if whole and not (whole.row and episode.upcoming() and leaves_site(episode, whole)):
            if (yield from press(episode, task, Pick(whole))):
                return
            continue
        found = yield from locator.locate()
        entity = found.entity
        if just_open and task.act == "open" and found.is_open and not entity.row:
            return episode.prove(f"the tab shows {quoted(episode.view.page.title)} already", found.chance)
        goes_on = episode.upcoming() and entity.anchor and leaves_site(episode, entity.anchor)
        editor = edit_anchor(episode, entity) if goes_on or task.manner.edits else None
        anchor = editor or entity.anchor or entity.box
        names_it = (editor and fold(task.target) == "edit") or (
            anchor and entity.row is None and coverage(task.target, anchor.label) == 1
        )
        if anchor and (just_open or names_it):
            chosen: Pick | None = Pick(anchor, 1, found.choices)
        else:
            chosen = pick(episode, task, entity.controls, 1.5) if entity.controls and not just_open else None
            if chosen and entity.row is None and (found.is_open or chosen.chance < SURE):
                chosen = None  # a neighbour on the same line is weak evidence
            if chosen and task.act == "do" and _only_names(task, chosen.control):
                chosen = None
        is_sure = chosen and chosen.chance >= SURE
        if not (just_open or is_sure):
            if (yield from _switched(episode, task, entity.controls)):
                return
            if (outcome := (yield from _from_menu(episode, task, entity, explorer, found))) is not None:
                if outcome:
                    return
                continue
        if chosen is None:
            break
        if (yield from press(episode, task, chosen, found)):
            return
    if just_open:
        return episode.prove(f"the page shows {quoted(entity.title)}", found.chance)
    if (
        entity.box
        and entity.row
        and (bulk := _bulk_control(episode, task))
        and (
            not entity.anchor
            or not entity.anchor.element.href
            or (bulk.control.option is not None and bulk.chance > 0.6)
        )
    ):
        return (yield from _in_bulk(episode, task, locator, found))
    box = entity.box
    may_tick = (
        task.act == "do" and box and box.selects_row and not (found.is_open or _bulk_control(episode, task))
    )
    if may_tick and (not entity.anchor or verbs.is_for_a_selection(episode, task)):
        if (yield from _once_ticked(episode, task, locator, found)):
            return
        found = yield from locator.locate()
        entity = found.entity
    # A row that only unfolds has shown its commands already, so the rest are in its editor.
    only_unfolds = (
        entity.row is not None and entity.anchor is not None and entity.anchor.element.expanded is not None
    )
    found = yield from open_record(episode, locator, found, to_edit=only_unfolds and task.act == "do")
    if (
        task.act == "open"
        and explorer.steps
        and pick(episode, replace(task, ordinal=""), _local(episode)) is None
    ):
        # Its words named the way here.
        return episode.prove(f"the tab shows {quoted(episode.view.page.title)}", 0.6)
    explorer.settle()
    yield from _seek(episode, replace(task, ordinal=""), explorer, found, budget=4)


def _only_names(task: Task, control: Control) -> bool:
    """A record's own title opens it, and is no command."""
    is_title = coverage(task.record, control.label) == 1 and not coverage(task.target, control.label)
    return is_title and control.element.expanded is not None


def _local(episode: Episode) -> list[Control]:
    return [control for control in episode.view.controls if belongs_to(episode.view.page.url, control)]


def _bulk_control(episode: Episode, task: Task) -> Pick | None:
    return pick(
        episode,
        task,
        [control for control in episode.view.controls if not (control.row or control.element.in_header)],
    )


def _once_ticked(episode: Episode, task: Task, locator: Locator, found: Found) -> Steps[bool]:
    """A toolbar may show or enable its commands only for a selection. If it has none, the tick is undone."""
    if (box := box_of(episode, found)) is None or (yield from untick_others(episode, box)):
        return False
    tick = Action(operation="click", index=box.element.index, checked=True)
    if box.is_chosen or (taken := (yield from episode.look(tick, found.choices))) is None:
        return False
    fresh = [c for c in episode.new_controls(taken) if not c.row]
    if pick(episode, task, fresh, 2) or _bulk_control(episode, task):
        episode.unsaved.append(taken)
        yield from _in_bulk(episode, task, locator, found, is_ticked=True)
        return True
    toolbar = Entity(f"toolbar {found.entity.title}", "", tuple(fresh), is_page=True)
    if (yield from _from_menu(episode, task, toolbar, locator.explorer, found)):
        return True
    if box := box_of(episode, found):
        yield from episode.look(Action(operation="click", index=box.element.index, checked=False))
    return False


def _in_bulk(
    episode: Episode, task: Task, locator: Locator, found: Found, is_ticked: bool = False
) -> Steps[None]:
    """Tick the row and no other, then use the list's own command. A stale card starts that over.

    `is_ticked` is for the boxes that don't show it.
    """
    while True:
        if (box := box_of(episode, found)) is None:
            found = yield from locator.locate()
        if (box := box or found.entity.box) is None:
            break
        if (yield from untick_others(episode, box)):
            continue
        if not (box.is_chosen or is_ticked):
            tick = Action(operation="click", index=box.element.index, checked=True)
            if taken := (yield from episode.attempt(tick, found.choices)):
                fail_if_refused(taken)
                episode.unsaved.append(taken)
                is_ticked = True
            continue
        chosen = _bulk_control(episode, task)
        if chosen is None:
            break
        if (yield from press(episode, task, chosen, found)):
            return
        is_ticked = False
    yield from _seek(episode, task, Explorer(episode), found, budget=1)
