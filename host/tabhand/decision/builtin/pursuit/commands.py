"""Opens pages and records, and gives a record a command in its row, its list or its page."""

from dataclasses import replace
from functools import partial

from tabhand.agent.narration import quoted
from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.pursuit import verbs
from tabhand.decision.builtin.pursuit.entities import Entity
from tabhand.decision.builtin.pursuit.episode import SURE, Episode, Lost, Steps, fail_if_refused
from tabhand.decision.builtin.pursuit.explorer import Explorer
from tabhand.decision.builtin.pursuit.matching import Found
from tabhand.decision.builtin.pursuit.picking import Pick, exactly_named, pick
from tabhand.decision.builtin.pursuit.pressing import press
from tabhand.decision.builtin.pursuit.records import Locator, edit_anchor, leaves_site, open_record
from tabhand.decision.builtin.pursuit.rereading import as_page
from tabhand.decision.builtin.pursuit.seeking import from_menu, seek, switched
from tabhand.decision.builtin.pursuit.ticking import box_of, untick_others
from tabhand.decision.builtin.pursuit.ways import belongs_to
from tabhand.decision.builtin.tasks import Task
from tabhand.protocol.actions import Action
from tabhand.text.words import coverage, fold, reverses, same

_EXPANDS = 0.8


def command(episode: Episode, task: Task) -> Steps[None]:
    explorer = Explorer(episode, task.place)
    if task.act == "open" and task.record and not task.ordinal and (page := as_page(episode, task, explorer)):
        task = page
    if task.record or task.ordinal:
        return (yield from _on_record(episode, task, explorer))
    if episode.upcoming() and _only_says_expand(episode, task):
        return (yield from _unfold(episode, replace(task, target="", widget=task.widget or "section")))
    if (
        not task.target
        and not task.kind
        and not task.place
        and (episode.upcoming() or (episode.done and not task.widget))
    ):
        return (yield from _unfold(episode, task))
    if not task.target and not task.kind and task.place:
        task, explorer = replace(task, target=task.place, place=""), Explorer(episode)
    # After a search, "delete her" means the result.
    has_searched = episode.subject and episode.done and episode.plan.tasks[episode.done - 1].act == "search"
    on_result = partial(_on_record, episode, replace(task, record=episode.subject), explorer)
    yield from seek(episode, task, explorer, for_result=on_result if has_searched else None)


def _only_says_expand(episode: Episode, task: Task) -> bool:
    is_label = any(coverage(task.target, control.label) == 1 for control in episode.view.controls)
    return not is_label and episode.reader.meaning.alike(task.target, "expand") > _EXPANDS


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
        yield from seek(episode, task, Explorer(episode))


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
        unfolds = anchor and anchor.element.expanded is False and alike(task.target, "expand") > _EXPANDS
        is_box = anchor and anchor.is_toggle and not anchor.row and reverses(task.target)
        if anchor and (just_open or names_it or unfolds or is_box):
            chosen: Pick | None = Pick(anchor, 1, found.choices)
        else:
            chosen = pick(episode, task, entity.controls, 1.5) if entity.controls and not just_open else None
            if chosen and entity.row is None and (found.is_open or chosen.chance < SURE):
                chosen = None  # a neighbour on the same line is weak evidence
            if chosen and verbs.removes_another(episode, task, chosen.control):
                chosen = None
            if chosen and task.act == "do" and _only_names(task, chosen.control):
                chosen = None
        is_sure = chosen and chosen.chance >= SURE
        if not (just_open or is_sure):
            if (yield from switched(episode, task, entity.controls)):
                return
            if (outcome := (yield from from_menu(episode, task, entity, explorer, found))) is not None:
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
    yield from seek(episode, replace(task, ordinal=""), explorer, found, budget=4)


def _only_names(task: Task, control: Control) -> bool:
    """A record's own title opens it, and is no command."""
    is_title = coverage(task.record, control.label) == 1 and not coverage(task.target, control.label)
    return is_title and control.element.expanded is not None


def _local(episode: Episode) -> list[Control]:
    return [control for control in episode.view.controls if belongs_to(episode.view.page.url, control)]


def _bulk_control(episode: Episode, task: Task, fresh: list[Control] | None = None) -> Pick | None:
    """What a tick has just brought up is the likelier to be it."""
    among = (
        [c for c in episode.view.controls if not (c.row or c.element.in_header)] if fresh is None else fresh
    )
    commands = [c for c in among if not verbs.deselects(episode, task, c)]
    return pick(episode, task, commands, 1 if fresh is None else 2)


def _once_ticked(episode: Episode, task: Task, locator: Locator, found: Found) -> Steps[bool]:
    """A toolbar may show or enable its commands only for a selection. If it has none, the tick is undone."""
    if (box := box_of(episode, found)) is None or (yield from untick_others(episode, box)):
        return False
    tick = Action(operation="click", index=box.element.index, checked=True)
    if box.is_chosen or (taken := (yield from episode.look(tick, found.choices))) is None:
        return False
    fresh = [c for c in episode.new_controls(taken) if not c.row]
    if _bulk_control(episode, task) or _bulk_control(episode, task, fresh):
        episode.unsaved.append(taken)
        yield from _in_bulk(episode, task, locator, found, is_ticked=True)
        return True
    toolbar = Entity(f"toolbar {found.entity.title}", "", tuple(fresh), is_page=True)
    if (yield from from_menu(episode, task, toolbar, locator.explorer, found)):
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
    yield from seek(episode, task, Explorer(episode), found, budget=1)
