"""Learns a way from the user's hand, and takes it again for other wordings and other records."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.plan import FORM_ACTS
from tabhand.decision.builtin.pursuit.choosing import choose
from tabhand.decision.builtin.pursuit.constraints import renames
from tabhand.decision.builtin.pursuit.episode import SURE, Episode, Steps
from tabhand.decision.builtin.pursuit.explorer import Explorer
from tabhand.decision.builtin.pursuit.picking import pick
from tabhand.decision.builtin.pursuit.records import Locator, open_record
from tabhand.decision.builtin.pursuit.verbs import are_other_deeds
from tabhand.decision.builtin.tasks import Task
from tabhand.protocol.actions import Gesture
from tabhand.sitemap.shown import Hop, Shown, command_in, first_value, name_of, way_in, wrote_since
from tabhand.text.words import coverage, fold, reverses, same

# Two wordings of one thing are this alike. From the second figure on, nothing else is.
_MAY_BE_SAME, _IS_SAME = 0.5, 0.8


def _family(act: str) -> str:
    return "set" if act in FORM_ACTS else act


def _final(task: Task, gestures: Sequence[Gesture]) -> Gesture | None:
    """The gesture that gave the task's command or its value, if the user went that far."""
    return command_in(gestures) if task.act in ("do", "submit") else first_value(gestures)


def has_sent(task: Task, gestures: Sequence[Gesture]) -> bool:
    final = _final(task, gestures)
    return final is not None and wrote_since(gestures, final)


def learn(episode: Episode, task: Task, gestures: Sequence[Gesture]) -> Shown:
    final = _final(task, gestures)
    for gesture, following in takewhile(lambda pair: pair[0] is not final, pairwise(gestures)):
        episode.atlas.saw(gesture.page)
        element = gesture.page.element(gesture.index)
        if element and gesture.kind == "click" and element.checked is None:
            episode.atlas.went(gesture.page, element, following.page)
    if final:
        episode.atlas.saw(final.page)
    hops, used = way_in(gestures, final, task.record, task.place), final and final.page.element(final.index)
    means = used.name if used and task.act != "create" else ""
    shown = Shown(act=_family(task.act), target=task.target, kind=task.kind, hops=hops, means=means)
    if gestures and (hops or means):
        episode.atlas.was_shown(gestures[0].page, shown)
    return shown


def _likeness(episode: Episode, task: Task, shown: Shown) -> float:
    alike = episode.reader.meaning.alike
    has_record = any(hop.role != "way" for hop in shown.hops)
    if shown.act != _family(task.act) or (has_record and not (task.record or task.ordinal)):
        return 0
    if task.act == "do" and (
        reverses(task.target) != reverses(shown.target) or are_other_deeds(episode, task.target, shown.target)
    ):
        return 0
    kinds = alike(task.kind, shown.kind) if task.kind and shown.kind else None
    if not (task.target and shown.target):
        return (kinds or 0) if task.target == shown.target or task.act != "do" else 0
    if renames(episode, task) and renames(episode, replace(task, target=shown.target)):
        targets = 1.0
    else:
        is_in_label = coverage(task.target, shown.means) == 1
        targets = max(
            alike(task.target, shown.target), alike(task.target, shown.means), _IS_SAME * is_in_label
        )
    return targets if kinds is None or kinds >= _MAY_BE_SAME else 0


def _is_served(episode: Episode, task: Task) -> float:
    """The chance that the page has the task's control as it stands."""
    found = choose(episode, task) if task.act in FORM_ACTS else pick(episode, task)
    return found.chance if found else 0


def _among(controls: Sequence[Control], hop: Hop, task: Task) -> Control | None:
    record, names = task.record, f"{task.record} {task.place}"
    named = [c for c in controls if c.is_pressable and name_of(c.element, names) == hop.control]
    if hop.role == "in_row":
        own = (c for c in named if c.row and coverage(record, c.row.text) == 1)
        # Other rows may mention the record, and its own begins with it.
        return min(own, key=lambda c: fold(c.row.text if c.row else "").find(fold(record)) != 0, default=None)
    return max(named, key=lambda c: coverage(c.label, names), default=None)


def _walk(episode: Episode, hops: Sequence[Hop], task: Task) -> Steps[bool]:
    """From the furthest hop that the page offers. False if the way is not here, or has changed."""
    at = 0
    for _ in range(2 * len(hops)):
        offered = episode.allowed([c for c in episode.view.controls if not c.element.expanded])
        steps = [(n, _among(offered, hops[n], task)) for n in range(at, len(hops))]
        # Two hops are alike where each is a name from the goal, as a project's and then its item's.
        steps = [(n, c) for n, c in steps if c and hops[n] not in hops[at:n]]
        # The hops after a name from the goal may be on offer everywhere, and mean something only there.
        named = [(n, c) for n, c in steps if c and coverage(c.label, f"{task.record} {task.place}") == 1]
        number, control = named[0] if named else steps[-1] if steps else (at, None)
        if control is None and not (at and (yield from episode.redrawn(1))):
            return False
        if control and (
            control.element.href == episode.view.page.url or (yield from episode.look(control, sure=True))
        ):
            at = number + 1
        if at == len(hops):
            break
    return at == len(hops)


def as_shown(episode: Episode, task: Task, just_shown: Shown | None = None) -> Steps[Task]:
    """Takes the way that was shown for such a task, if any was. Returns what is left of the task."""
    if just_shown:
        return _at_its_end(episode, task, just_shown, is_same=True)
    known = episode.atlas.of(episode.view.page).shown
    if not known or task.implied or episode.unsaved:
        return task
    likeness, shown = max(
        ((_likeness(episode, task, s), s) for s in reversed(known)), key=lambda pair: pair[0]
    )
    is_same = likeness >= _IS_SAME
    has_own = any(same(task.target, control.label) for control in episode.view.controls) and not is_same
    if likeness < _MAY_BE_SAME or has_own:
        return task
    turn = next((n for n, hop in enumerate(shown.hops) if hop.role != "way"), len(shown.hops))
    has_record = turn < len(shown.hops)
    if not has_record and shown.kind and episode.reader.meaning.alike(task.record, shown.kind) > _MAY_BE_SAME:
        task = replace(task, record="")  # It names the site, or the part of it, as the showing's goal did.
    locator = Locator(episode, Explorer(episode), task)
    found = locator.here() if task.record else None
    is_there = (
        found and coverage(task.record, found.entity.text) == 1
        if task.record
        else _is_served(episode, _renamed(task, shown)) >= SURE
    )
    if not is_there and not (yield from _walk(episode, shown.hops[:turn], task)):
        return task
    if has_record:
        found, hop = (yield from locator.locate()), shown.hops[turn]
        if hop.role == "record":
            yield from open_record(episode, locator, found)
        elif not ((own := _among(found.entity.controls, hop, task)) and (yield from episode.look(own))):
            return task
        if not (yield from _walk(episode, shown.hops[turn + 1 :], task)):
            return task
    return _at_its_end(episode, task, shown, is_same)


def _renamed(task: Task, shown: Shown) -> Task:
    return replace(task, target=shown.means, names=(shown.means,), place="") if shown.means else task


def _at_its_end(episode: Episode, task: Task, shown: Shown, is_same: bool) -> Task:
    own = task
    if any(hop.role != "way" for hop in shown.hops):
        own = replace(task, record="", ordinal="", place="")
    elif shown.hops:
        task = own = replace(task, place="")
    if shown.means and (is_same or _is_served(episode, own) < SURE):
        own, task = _renamed(own, shown), _renamed(task, shown)
    # Without its record, a task that finds nothing here would look for any record's.
    if own.record == task.record or not _is_served(episode, own):
        return task
    episode.subject = task.record
    return own
