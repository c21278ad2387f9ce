"""Answers the page's "Are you sure?" after a command, and reads what came of it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tabhand.agent.interfaces import Taken
from tabhand.agent.narration import label_of, quoted
from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.plan import FORM_ACTS
from tabhand.decision.builtin.pursuit.buttons import SAVES, nearness
from tabhand.decision.builtin.pursuit.episode import Episode, Lost, Steps, fail_if_refused
from tabhand.decision.builtin.pursuit.required import missing, supply
from tabhand.decision.builtin.tasks import Task
from tabhand.execute import cues
from tabhand.execute.changes import new_lines, new_notices
from tabhand.execute.identity import is_same_document
from tabhand.protocol.actions import Action
from tabhand.text.words import content, coverage, fold, same

_ASKING_SECONDS = 0.4
_TYPE_IT = re.compile(
    r"\b(type|enter)\b.{0,80}\b(name|confirm)|\bconfirm\b.{0,40}\b(typ|enter)", re.IGNORECASE
)
_ASKS = re.compile(r"\?|\b(sure|confirm\w*|about to|will be)\b", re.IGNORECASE)


def confirmation(episode: Episode, task: Task, taken: Taken) -> Control | None:
    """The button with which a dialog or a page, brought up by the last step, asks us to go on."""
    view, asked = episode.view, label_of(taken.element)
    if re.match(r"(edit|modify|new)\b", fold(asked)):
        return None  # that opens a form, and the form's button is no confirmation
    is_asking = taken.effect.navigated and not (
        taken.effect.wrote and is_same_document(taken.page, view.page)
    )
    if taken.element and taken.element.dialog is not None and view.dialog is None and not is_asking:
        return None  # the dialog has been answered
    has_sent = taken.effect.wrote and taken.element is not None and taken.element.dialog is not None
    if has_sent and not any(map(_ASKS.search, new_lines(taken.page, view.page))):
        return None  # what follows a dialog's button only tells how it went
    if view.dialog is not None and (taken.element is None or taken.element.dialog != view.dialog):
        offered = [c for c in view.controls if c.element.dialog is not None]
    elif taken.effect.navigated:
        if any(notice.kind == "success" for notice in view.page.notices):
            return None
        fresh = {control.element.index for control in episode.new_controls(taken)}
        was_link = taken.element is not None and not taken.element.submits and not taken.effect.wrote
        from_row = taken.element is not None and taken.element.row is not None
        buttons = (
            c
            for c in view.controls
            if c.element.submits or (was_link and not c.element.href and "?" in view.page.text)
        )
        offered = [
            c
            for c in buttons
            if not c.row and (was_link or c.element.index in fresh or (from_row and same(c.label, asked)))
        ]
    else:
        offered = [] if taken.effect.wrote else [c for c in episode.new_controls(taken) if not c.element.href]
    offered = episode.allowed([c for c in offered if c.is_pressable and c.element.state == "ready"])
    if taken.element and taken.element.expanded is False and not taken.effect.wrote and view.dialog is None:
        # The button only unfolded its variants.
        variants = [c for c in offered if coverage(asked, c.label) == 1]
        if variants or not any(map(_ASKS.search, new_lines(taken.page, view.page))):
            return min(variants, key=lambda control: len(control.label), default=None)
    if view.dialog is None and not _ASKS.search(view.page.text):
        # A page that asks nothing is where the step has led, and only a form's own button may finish it.
        arrived = taken.effect.navigated or taken.effect.wrote
        offered = [
            c for c in offered if not arrived or (c.element.form_method == "post" and not taken.effect.wrote)
        ]
    # Also where the question is about cancelling, a bare Cancel most often only closes it.
    if not coverage("cancel", asked) or any(
        c.element.primary and not same(c.label, "cancel") for c in offered
    ):
        offered = [c for c in offered if not same(c.label, "cancel")]
    offered = [c for c in offered if not _backs_out(c, asked)]
    if cues.goes_on(asked):
        # The next part of a wizard has buttons of its own beside the one that sends it.
        offered = [c for c in offered if c.element.submits] or offered
    asking = replace(task, act="do", target=task.target or asked, value="", record="")
    if best := episode.reader.rank("confirm", asking, view, offered, taken.element).best:
        return best
    echoes = [
        c for c in offered if c.element.dialog is not None and content(c.label)[:1] == content(asked)[:1]
    ]
    if len(echoes) == 1 and cues.removes(asked) and not taken.effect.wrote:
        return echoes[0]
    # A question in a bubble has no dialog for the ranker to go by.
    is_asked = not taken.effect.navigated and any("?" in line for line in new_lines(taken.page, view.page))
    answers = (c for c in offered if is_asked and c.element.primary)
    return next((c for c in answers if nearness(episode, c.label, ("yes", "ok", "confirm")) > 0.85), None)


def _name_it(episode: Episode, taken: Taken) -> Steps[None]:
    """A question may want the record's name typed out. Only the name that the goal gave is entered."""
    name, said = episode.subject, " ".join(new_lines(taken.page, episode.view.page))
    fields = [c for c in episode.new_controls(taken) if c.is_field and c.element.dialog is not None]
    if len(fields) != 1 or fields[0].element.value or fields[0].element.secret or not name:
        return
    asked = f"{said} {fields[0].label} {fields[0].element.placeholder}"
    is_quoted = re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-])", asked)
    if is_quoted and cues.removes(label_of(taken.element)) and _TYPE_IT.search(asked):
        yield from episode.attempt(Action(operation="type", index=fields[0].element.index, value=name))


def _backs_out(button: Control, asked: str) -> bool:
    """It closes the question or the message, or takes the step back."""
    is_way_out = cues.dismisses(button.element) or cues.takes_back(button.label)
    return is_way_out and not coverage(content(asked)[0] if content(asked) else "", button.label)


def conclude(
    episode: Episode, task: Task, taken: Taken, chance: float, sent: Sequence[Taken] = ()
) -> Steps[None]:
    """After a command or a submission: confirm it unless the goal goes on to, and look for proof."""
    fail_if_refused(taken)
    # If the page's own dialog asked the user first, the step's effect comes only now.
    if (
        episode.interrupted
        and not taken.effect.navigated
        and (waited := (yield from episode.attempt(Action(operation="wait"))))
    ):
        taken = replace(taken, effect=waited.effect)
    following = episode.upcoming()
    if following and (
        following.act == "submit" or (following.act in FORM_ACTS and not following.record and not sent)
    ):
        episode.prove(
            f"{quoted(label_of(taken.element))} was pressed" if taken.effect.changed else None, chance
        )
        return
    picked = (t.action.value or "" for t in reversed(sent) if t.action.operation == "select")
    task = replace(task, target=next(picked, task.target) if task.act == "submit" else task.target)
    if following and (following.record or following.ordinal):
        following = None  # it is about another record, whatever its verb
    is_command = taken.element is not None and taken.element.risk == "consequential"
    is_quiet = not (
        taken.writes or taken.effect.wrote or taken.effect.navigated or episode.new_controls(taken)
    )
    if is_command and is_quiet and not sent:
        yield from episode.redrawn(_ASKING_SECONDS)
    yield from _name_it(episode, taken)
    for _ in range(3):
        button = confirmation(episode, task, taken)
        if button is None or (
            following and episode.reader.meaning.alike(following.target, button.label) > 0.6
        ):
            break
        if field := missing(episode, button):
            yield from supply(episode, replace(task, implied=True), field)
        elif confirmed := (yield from episode.use(button)):
            taken = confirmed
    # Any link changes the page, so that alone proves little unless the goal named the link.
    only_moved = (
        not (taken.effect.wrote or taken.writes)
        and task.act == "do"
        and not coverage(task.target, label_of(taken.element))
    )
    # Nor does a form's button that sent nothing, and whose label says nothing of saving.
    is_silent = not (taken.effect.wrote or taken.writes or taken.effect.navigated)
    is_odd = sent and task.implied and is_silent and nearness(episode, label_of(taken.element), SAVES) < 0.6
    episode.prove(_evidence(episode, taken, sent), min(chance, 0.7) if only_moved or is_odd else chance)


def _evidence(episode: Episode, taken: Taken, sent: Sequence[Taken]) -> str | None:
    """That the command was given. Whether the site stored anything is for the verifier to say."""
    page, name = episode.view.page, quoted(label_of(taken.element))
    if taken.writes or taken.effect.wrote:
        return f"{name} was pressed"
    if not taken.effect.changed:
        if (
            episode.upcoming()
            and nearness(episode, label_of(taken.element), (*SAVES, "export", "copy")) > 0.5
        ):
            raise Lost(f"{name} had no effect, so the steps after it were not taken.")
        return None
    notices = new_notices(taken.page, episode.view.page, taken.effect.navigated)
    if success := next((notice for notice in notices if notice.kind == "success"), None):
        return f"the page says {quoted(success.text, 140)}"
    opens_dialog = episode.view.dialog is not None and taken.element and taken.element.dialog is None
    if opens_dialog or any(notice.kind == "error" for notice in notices):
        return None
    has_reacted = sent or page.text != taken.page.text or page.url != taken.page.url
    return f"{name} was pressed, and the page reacted" if has_reacted else None
