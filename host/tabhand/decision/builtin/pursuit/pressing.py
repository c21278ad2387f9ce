"""Presses a chosen control, unless the page shows that there is no need, and reads what came of it."""

import re
from dataclasses import replace

from tabhand.agent.interfaces import Taken
from tabhand.agent.narration import quoted
from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.pursuit import confirming, entries, submitting
from tabhand.decision.builtin.pursuit.episode import SURE, Episode, Steps, activation, fail_if_refused
from tabhand.decision.builtin.pursuit.matching import Found
from tabhand.decision.builtin.pursuit.picking import Pick
from tabhand.decision.builtin.tasks import Task
from tabhand.execute import cues
from tabhand.protocol.actions import Action
from tabhand.text.words import content, coverage, fold, reverses, stem, words

_OPERATIONS = {"double": "double_click", "hover": "hover"}


def undone_by(task: Task, control: Control) -> bool:
    """ "Unstar" on the page means that it is starred."""
    verbs = {stem(word) for word in content(task.target)}
    label = stem(words(control.label)[0]) if words(control.label) else ""
    if task.act != "do" or control.is_toggle:
        return False
    if task.manner.ceases:
        return label in verbs - {"stop"} and len(words(control.label)) == 1
    return label not in verbs and any(label == f"un{verb}" or verb == f"un{label}" for verb in verbs)


def press(episode: Episode, task: Task, chosen: Pick, found: Found | None = None) -> Steps[bool]:
    """False if the page changed first."""
    control, chance = chosen.control, min(chosen.chance, found.chance if found else 1)
    rows = {twin.row.id: twin for twin in (control, *control.twins) if twin.row}
    resolved: Control | None = control
    if chosen.rival:
        resolved = yield from episode.pick(
            f"Which did you mean by {quoted(task.subject)}?", [control, chosen.rival]
        )
    elif len(rows) > 1:
        resolved = yield from _which_row(episode, task, list(rows.values()))
    if resolved is None:
        return False
    control = resolved
    if undone_by(task, control):
        episode.prove(f"the page offers {quoted(control.label)} already", chance)
        return True
    if task.manner.ensures and control.is_pressable and control.element.selected and not reverses(task.gist):
        episode.prove(f"{quoted(control.label)} is set already", chance)
        return True
    holds = control.option is not None or control.element.role in ("radio", "tab") or task.act != "do"
    holds &= control.element.role != "link" or control.element.href == episode.view.page.url
    action: Action | None = activation(control)
    if control.is_toggle and control.element.role != "radio" and not task.manner.names_gesture:
        action = entries.entry(
            replace(task, act="off" if reverses(task.gist) else "on"), control, episode.view
        )
    elif control.is_chosen and holds and task.act in ("open", "do", "sort", "filter") and not task.literal:
        action = None
    if action is None:
        is_named = control.is_toggle and coverage(control.label, task.text) == 1
        chance *= 0.35 if found and found.entity.is_furniture else 1
        episode.prove(f"{entries.state_of(control)} already", max(chance, 0.6 * is_named))
        if control.option is not None and episode.unsaved and not episode.upcoming():
            yield from submitting.submit(episode, replace(task, act="submit", target="", implied=True))
        return True
    if "upload" in control.element.operations:
        action = Action(operation="upload", index=control.element.index)
    elif task.manner.right_clicks and "right_click" in control.element.operations:
        action = Action(operation="right_click", index=control.element.index)
    elif task.act in _OPERATIONS:
        action = Action.model_validate({"operation": _OPERATIONS[task.act], "index": control.element.index})
        if action.operation not in control.element.operations:
            action = activation(control)
    if hides_state(episode, task, control):
        text = f"{quoted(control.label)} does not show its state, so a press may undo it. Press it anyway?"
        if (picked := (yield from episode.pick(text, [control]))) is None:
            return False
        action = activation(picked)
    taken = yield from episode.attempt(action, chosen.choices, chance >= SURE)
    if taken:
        yield from _follow_through(episode, task, control, taken, chance)
    return taken is not None


def hides_state(episode: Episode, task: Task, control: Control) -> bool:
    """The goal wants a state, and the control is an icon that flips one without telling which."""
    if not (task.manner.ensures and control.is_pressable) or control.is_toggle or control.element.href:
        return False
    if cues.removes(control.label):
        return False  # A second press brings nothing back.
    shown = control.row.text if control.row else episode.view.page.text
    return not coverage(control.label, shown) and control.element.selected is None


def _which_row(episode: Episode, task: Task, twins: list[Control]) -> Steps[Control | None]:
    recent = episode.unsaved[-1] if episode.unsaved else None
    nodes = {c.element.node: c.row for c in episode.view.controls}
    for fits in (
        lambda twin: recent and recent.element and nodes.get(recent.element.node) is twin.row,
        lambda twin: coverage(episode.subject, twin.row.text) == 1,
        lambda twin: twin.element.href and all(other.element.href == twin.element.href for other in twins),
    ):
        if fitting := list(filter(fits, twins)):
            return fitting[0]
    shared = [coverage(f"{task.background} {task.text}", twin.row.text if twin.row else "") for twin in twins]
    if shared.count(max(shared)) == 1:
        return twins[shared.index(max(shared))]
    return (yield from episode.pick(f"There are {len(twins)} of {quoted(twins[0].label)}. Which one?", twins))


def _follow_through(
    episode: Episode, task: Task, control: Control, taken: Taken, chance: float
) -> Steps[None]:
    fail_if_refused(taken)
    following, page = episode.upcoming(), episode.view.page
    if taken.action.operation == "upload":
        episode.unsaved.append(taken)
        episode.prove(f"{quoted(control.label)} holds the file", chance)
    elif (control.option is not None or control.is_toggle) and not taken.effect.navigated:
        episode.unsaved.append(taken)
        episode.prove(f"{quoted(control.label)} is chosen", chance)
        if (following is None or following.act == "open") and page.url == taken.page.url:
            yield from submitting.submit(episode, replace(task, act="submit", target="", implied=True))
            if cues.removes(control.label) and not episode.situation.history[-1].effect.wrote:
                episode.prove(None)  # A tick on Delete has deleted nothing yet.
    elif task.act == "do" and not control.is_field and taken.action.operation != "right_click":
        sends = control.element.submits or taken.effect.navigated or taken.effect.wrote
        yield from confirming.conclude(episode, task, taken, chance, episode.leave_form() if sends else ())
    else:
        if taken.effect.navigated:
            episode.leave_form()
        episode.prove(arrival(episode, taken), chance)


def arrival(episode: Episode, taken: Taken) -> str | None:
    page = episode.view.page
    if page.url != taken.page.url:
        return (
            None
            if re.search(r"\b(40[0-9]|50[0-9])\b.*(not found|error|forbidden)", fold(page.title))
            else f"the tab shows {quoted(page.title or page.url)}"
        )
    name = quoted(taken.element.name) if taken.element else "it"
    return f"the page opened {name}" if taken.effect.changed else None
