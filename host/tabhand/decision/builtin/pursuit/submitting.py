"""Finds the button or key that sends a form, and sends it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from urllib.parse import urldefrag

from tabhand.agent.interfaces import Taken
from tabhand.agent.narration import quoted
from tabhand.decision.builtin import eligibility
from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.pursuit.buttons import SAVES, nearness
from tabhand.decision.builtin.pursuit.confirming import conclude, confirmation
from tabhand.decision.builtin.pursuit.entities import is_search_box
from tabhand.decision.builtin.pursuit.episode import Episode, Lost, Steps
from tabhand.decision.builtin.pursuit.explorer import shares_line
from tabhand.decision.builtin.pursuit.required import missing, supply
from tabhand.decision.builtin.tasks import Task
from tabhand.execute import cues
from tabhand.execute.changes import new_dialog
from tabhand.protocol.actions import Action
from tabhand.protocol.table import Element
from tabhand.text.lexicon import MAKES, SAVING
from tabhand.text.words import coverage, fold, same

# Meanings, not labels: the encoder finds their like in any wording.
_STORES = ("save", "update", "publish")
_KEEPS = ("save", "update", "apply", "done")
_WAKING = (*_KEEPS, "confirm", "send")


def button_for(episode: Episode, task: Task, field: Element | None) -> Control | None:
    """The control that sends the form in which `field` was filled."""
    view = episode.view
    now = next((e for e in view.page.elements if field and e.node == field.node), None)
    opening = _opening(episode, now)
    opener = opening and opening.element and opening.element.node
    among = [c for c in episode.allowed(eligibility.sending(task, view, now)) if c.element.node != opener]
    plain = [c for c in among if c.element.state == "ready" and c.element.expanded is None]
    if not task.target and any(cues.keeps(c.label) and not c.row for c in plain):
        among = plain  # A menu beside Save has its variants.
    ranking = episode.reader.rank("save", replace(task, act="submit", value="", record=""), view, among, now)
    means_saving = (
        not task.target or SAVING.match(fold(task.target)) or nearness(episode, task.target, SAVES) > 0.6
    )

    def odds(control: Control) -> float:
        """The ranker has seen few real forms. Without this it takes an editor's Bold for its Save."""
        says = max(
            coverage(task.target, control.label), episode.reader.meaning.alike(task.target, control.label)
        )
        saves = nearness(episode, control.label, SAVES) if means_saving else 0
        return min(2.5, math.exp(5 * (max(says, saves) - 0.65)))

    episode.reader.meaning.learn(w for c, _ in ranking.ranked for w in (c.label, c.label.split(" ")[0]))
    if best := ranking.weighted(odds).best:
        return best
    # A long page's one Save may stand far from the field, in a bar of its own.
    saves = [c for c in among if now and means_saving and c.element.state == "ready" and not c.row]
    saves = [c for c in saves if nearness(episode, c.label, _STORES) > 0.85 and len(c.label) < 20]
    if now and means_saving and not saves:
        saves = _woken(episode, [*episode.unsaved[:1], *filter(None, [opening])])
    return saves[0] if len({c.label for c in saves}) == 1 else None


def _opening(episode: Episode, field: Element | None) -> Taken | None:
    """The step that brought the field up. Its control is no way to send it."""
    steps = reversed(episode.situation.history) if field else ()
    return next((t for t in steps if field and all(e.node != field.node for e in t.page.elements)), None)


def _woken(episode: Episode, steps: Sequence[Taken]) -> list[Control]:
    """A button that came with the field, or that its change enabled, is its Save wherever it stands."""
    fresh = episode.allowed([control for step in steps for control in episode.new_controls(step)])
    buttons = (c for c in fresh if c.is_pressable and c.element.state == "ready" and not c.element.href)
    return [c for c in buttons if not c.row and nearness(episode, c.label, _WAKING) > 0.85]


def _closes_panel(episode: Episode, last: Taken) -> Control | None:
    """A panel of settings whose main button is Close keeps them when it closes."""
    if last.effect.wrote or last.element is None or last.element.form_method:
        return None
    mains = episode.allowed(
        [c for c in episode.view.controls if c.element.primary and c.element.state == "ready"]
    )
    return next((c for c in mains if c.is_pressable and same(c.label, "close")), None)


def submit(episode: Episode, task: Task) -> Steps[None]:
    history = episode.situation.history
    last = episode.unsaved[-1] if episode.unsaved else None
    if last is None and (task.implied or (history and history[-1].action.enter)):
        return  # nothing was changed, or Enter has sent it already
    while True:
        is_behind = (
            last and last.element and last.element.dialog is None and new_dialog(last.page, episode.view.page)
        )
        answer = confirmation(episode, task, history[-1]) if is_behind else None
        button = answer or button_for(episode, task, last.element if last else None)
        if last is None and history and not (button and coverage(button.label, task.target) == 1):
            button = confirmation(episode, task, history[-1]) or (
                None if history[-1].effect.wrote else button
            )
        if button and last and task.implied and _needs_no_sending(episode, task, last, button):
            button = None
        if button is None and last and task.implied:
            button = _closes_panel(episode, last)
        if button and last and (adder := _adder(episode, last)) and adder.element is not button.element:
            if (yield from episode.use(adder)):
                episode.filled[adder.element.node] = task
            continue
        if button and (field := missing(episode, button)):
            yield from supply(episode, task, field)
            continue
        action = (
            Action(operation="click", index=button.element.index) if button else _enter(episode, task, last)
        )
        if action is None:
            if last is None and not (history and history[-1].effect.wrote):
                raise Lost(f"Found nothing here that would {quoted(task.target or 'submit')}.")
            # A record was changed, and nothing was seen to save it.
            if episode.subject and last and last.action.operation == "type" and not last.effect.wrote:
                episode.confidence = min(episode.confidence, 0.6)
            episode.leave_form()
            return
        if taken := (yield from episode.attempt(action)):
            break
    sent = episode.leave_form()
    yield from conclude(episode, task, (yield from _saved_outside(episode, task, taken)), 0.9, sent)


def _adder(episode: Episode, last: Taken) -> Control | None:
    """A box with a bare Add at its end holds only the next entry of a list, which Save would leave out."""
    typed = last.element.node if last.element and last.action.operation == "type" else None
    for field, button in pairwise(episode.view.controls):
        if field.element.node == typed and field.element.value and not field.is_select:
            is_add = (
                button.is_pressable and MAKES.fullmatch(fold(button.label)) and shares_line(field, button)
            )
            return button if is_add and button.element.node not in episode.filled else None
    return None


def _saved_outside(episode: Episode, task: Task, taken: Taken) -> Steps[Taken]:
    """A dialog or a list's Add may only hand its values to the form around it, which has its own Save."""
    pressed = taken.element
    is_inner = pressed and (
        pressed.dialog not in (None, episode.view.dialog) or MAKES.fullmatch(fold(pressed.name))
    )
    if not is_inner or taken.effect.wrote or taken.writes or taken.effect.navigated or episode.upcoming():
        return taken
    button = button_for(episode, replace(task, target=""), None)
    if (
        button
        and button.element.state == "ready"
        and nearness(episode, button.label, ("save", "update")) > 0.8
    ):
        return (yield from episode.use(button)) or taken
    return taken


def keep_switch(episode: Episode, task: Task) -> Steps[None]:
    """A switch saves itself, asks whether to go on, or waits for its form's button."""
    last = episode.unsaved[-1]
    if episode.view.dialog is not None and last.element and last.element.dialog is None:
        yield from conclude(episode, task, last, 0.8, episode.leave_form())
    elif last.effect.wrote:
        episode.leave_form()
    else:
        yield from submit(episode, replace(task, act="submit", target="", implied=True))


def _needs_no_sending(episode: Episode, task: Task, last: Taken, button: Control) -> bool:
    """The page has saved the value itself, or the button would do more than keep it."""
    if last.element and last.element.input_type == "in_place" and last.effect.wrote:
        return True
    keeps = nearness(episode, button.label, _KEEPS) >= 0.6 and not MAKES.match(fold(button.label))
    is_foreign = last.element is not None and last.element.form != button.element.form
    is_new = any(earlier.act in ("create", "post") for earlier in episode.plan.tasks[: episode.done])
    # Without a real form, a button belongs to the field only by standing near it.
    is_near = button.element.form is None or not (button.element.form_method or is_new)
    is_formless = is_near and last.action.operation != "type" and not keeps
    # Opening the tab that holds a field may change the address's fragment, and sends nothing.
    is_same_page = urldefrag(last.page.url).url == urldefrag(episode.view.page.url).url
    nodes = {element.node for element in episode.view.page.elements}
    is_waiting = is_same_page and last.element and last.element.node in nodes
    if (last.effect.navigated and not is_waiting) or (last.effect.wrote and (is_foreign or is_formless)):
        return True
    tasks = episode.plan.tasks[: episode.done]
    if any(earlier.act in ("create", "post") or earlier.record for earlier in tasks):
        return False
    if (
        last.element
        and last.element.form is not None
        and button.element.form == last.element.form
        and _is_bulk(episode, button)
    ):
        return False
    stayed = all(taken in episode.unsaved for taken in episode.situation.history)
    return stayed and button.element.form_method != "get" and not keeps and _has_blanks(episode, button)


def _is_bulk(episode: Episode, button: Control) -> bool:
    """A list's action, with rows ticked for it."""
    return any(c.is_toggle and c.is_chosen and c.row for c in episode.view.in_form(button.element.form))


def _has_blanks(episode: Episode, button: Control) -> bool:
    """A form that was empty before we came is one that the user is still filling in."""
    others = [c for c in episode.view.in_form(button.element.form) if c.element.node not in episode.filled]
    return (
        not any(c.element.value for c in others if c.is_field or c.is_select)
        or missing(episode, button) is not None
    )


def _enter(episode: Episode, task: Task, last: Taken | None) -> Action | None:
    field = next(
        (c for c in episode.view.controls if last and last.element and c.element.node == last.element.node),
        None,
    )
    if last is None or field is None or last.action.operation != "type" or last.effect.wrote:
        return None
    lone = sum(c.is_field and not is_search_box(c) for c in episode.view.in_form(field.element.form)) <= 1
    if (task.implied and not (lone or field.element.form is None)) or "press" not in field.element.operations:
        return None
    # In an editor of several lines, Enter would only add one.
    is_long = field.element.input_type in ("textarea", "rich", "code")
    if task.implied and (is_long or button_for(episode, task, field.element)):
        return None
    return Action(operation="press", index=field.element.index, value="Enter")
