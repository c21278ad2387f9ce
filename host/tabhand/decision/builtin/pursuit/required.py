"""Asks the user for what a form requires and the goal did not give."""

from collections.abc import Sequence

from tabhand.agent import handover
from tabhand.agent.interfaces import Move, Taken
from tabhand.agent.narration import quoted
from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.pursuit.episode import Episode, Steps
from tabhand.decision.builtin.tasks import Task
from tabhand.protocol.actions import Action, Question


def missing(episode: Episode, button: Control) -> Control | None:
    if button.element.form is None:
        return None
    for control in episode.view.in_form(button.element.form):
        element = control.element
        if not (control.is_field and element.required and element.state == "ready") or control.is_select:
            continue
        if element.role == "combobox" and episode.subject:
            continue  # A stored record has a choice there, which is often drawn beside an empty box.
        if not (element.filled if element.secret else element.value) and element.node not in episode.filled:
            return control
    return None


def supply(episode: Episode, task: Task, control: Control) -> Steps[Sequence[Taken]]:
    element, page = control.element, episode.view.page
    episode.filled[element.node] = task
    if element.secret:
        yield from episode.ask(handover.for_secret(page, element))
        return ()
    text = f"The form needs {quoted(control.label)}. What should it be?"
    answer = yield from episode.ask(
        Question(kind="value", text=text, table=page.table, candidates=[element.index])
    )
    now = next((e for e in episode.view.page.elements if e.node == element.node), None)
    if answer and answer.text and now:
        return (
            yield from episode.perform([Move(Action(operation="type", index=now.index, value=answer.text))])
        )
    return ()
