"""Sends a form, answers the page's "are you sure?", and reads what came of it."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import urldefrag

from tabhand.agent import handover
from tabhand.agent.interfaces import Move, Taken
from tabhand.agent.narration import label_of, quoted
from tabhand.decision.builtin import eligibility
from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.plan import FORM_ACTS
from tabhand.decision.builtin.pursuit.entities import is_search_box
from tabhand.decision.builtin.pursuit.episode import Episode, Lost, Steps, fail_if_refused
from tabhand.decision.builtin.tasks import Task
from tabhand.execute import cues
from tabhand.execute.changes import new_lines, new_notices
from tabhand.execute.identity import is_same_document
from tabhand.protocol.actions import Action, Question
from tabhand.protocol.table import Element
from tabhand.text.lexicon import MAKES, SAVING
from tabhand.text.words import content, coverage, fold, same

# Meanings, not labels: the encoder finds their like in any wording.
_SAVES = (
    "save",
    "submit",
    "update",
    "apply",
    "create",
    "add",
    "send",
    "ok",
    "done",
    "go",
    "confirm",
    "publish",
    "comment",
)
_STORES = ("save", "update", "publish")
_KEEPS = ("save", "update", "apply", "done")
_WAKING = (*_KEEPS, "confirm", "send")
_ASKING_SECONDS = 0.4
_ASKS = re.compile(r"\?|\b(sure|confirm\w*|about to|will be)\b", re.IGNORECASE)


def _nearness(episode: Episode, label: str, meanings: Sequence[str]) -> float:
    first = label.split(" ")[0].strip(",")
    return max(
        episode.reader.meaning.alike(words, meaning) for meaning in meanings for words in (label, first)
    )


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
        not task.target or SAVING.match(fold(task.target)) or _nearness(episode, task.target, _SAVES) > 0.6
    )

    def odds(control: Control) -> float:
        """The ranker has seen few real forms. Without this it takes an editor's Bold for its Save."""
        says = max(
            coverage(task.target, control.label), episode.reader.meaning.alike(task.target, control.label)
        )
        saves = _nearness(episode, control.label, _SAVES) if means_saving else 0
        return min(2.5, math.exp(5 * (max(says, saves) - 0.65)))

    episode.reader.meaning.learn(w for c, _ in ranking.ranked for w in (c.label, c.label.split(" ")[0]))
    if best := ranking.weighted(odds).best:
        return best
    # A long page's one Save may stand far from the field, in a bar of its own.
    saves = [c for c in among if now and means_saving and c.element.state == "ready" and not c.row]
    saves = [c for c in saves if _nearness(episode, c.label, _STORES) > 0.85 and len(c.label) < 20]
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
    return [c for c in buttons if not c.row and _nearness(episode, c.label, _WAKING) > 0.85]


def _closes_panel(episode: Episode, last: Taken) -> Control | None:
    """A panel of settings whose main button is Close keeps them when it closes."""
    if last.effect.wrote or last.element is None or last.element.form is not None:
        return None
    mains = episode.allowed(
        [c for c in episode.view.controls if c.element.primary and c.element.state == "ready"]
    )
    return next((c for c in mains if c.is_pressable and same(c.label, "close")), None)


def _missing(episode: Episode, button: Control) -> Control | None:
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


def submit(episode: Episode, task: Task) -> Steps[None]:
    history = episode.situation.history
    last = episode.unsaved[-1] if episode.unsaved else None
    if last is None and (task.implied or (history and history[-1].action.enter)):
        return  # nothing was changed, or Enter has sent it already
    while True:
        button = button_for(episode, task, last.element if last else None)
        if last is None and history and not (button and same(button.label, task.target)):
            button = confirmation(episode, task, history[-1]) or (
                None if history[-1].effect.wrote else button
            )
        if button and last and task.implied and _needs_no_sending(episode, task, last, button):
            button = None
        if button is None and last and task.implied:
            button = _closes_panel(episode, last)
        if button and (field := _missing(episode, button)):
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


def _saved_outside(episode: Episode, task: Task, taken: Taken) -> Steps[Taken]:
    """A dialog or a drawer may only hand its values to the form behind it, which has a Save of its own."""
    is_inner = (
        taken.element and taken.element.dialog is not None and taken.element.dialog != episode.view.dialog
    )
    if not is_inner or taken.effect.wrote or taken.writes or taken.effect.navigated or episode.upcoming():
        return taken
    button = button_for(episode, replace(task, target=""), None)
    if (
        button
        and button.element.state == "ready"
        and _nearness(episode, button.label, ("save", "update")) > 0.8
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
    keeps = _nearness(episode, button.label, _KEEPS) >= 0.6 and not MAKES.match(fold(button.label))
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
        or _missing(episode, button) is not None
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
    asking = replace(task, act="do", target=task.target or asked, value="", record="")
    if best := episode.reader.rank("confirm", asking, view, offered, taken.element).best:
        return best
    # A question in a bubble has no dialog for the ranker to go by.
    is_asked = not taken.effect.navigated and any("?" in line for line in new_lines(taken.page, view.page))
    answers = (c for c in offered if is_asked and c.element.primary)
    return next((c for c in answers if _nearness(episode, c.label, ("yes", "ok", "confirm")) > 0.85), None)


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
    for _ in range(3):
        button = confirmation(episode, task, taken)
        if button is None or (
            following and episode.reader.meaning.alike(following.target, button.label) > 0.6
        ):
            break
        if field := _missing(episode, button):
            yield from supply(episode, replace(task, implied=True), field)
        elif confirmed := (yield from episode.use(button)):
            taken = confirmed
    # Any link changes the page, so that alone proves little unless the goal named the link.
    only_moved = (
        not (taken.effect.wrote or taken.writes)
        and task.act == "do"
        and not coverage(task.target, label_of(taken.element))
    )
    episode.prove(_evidence(episode, taken, sent), min(chance, 0.7) if only_moved else chance)


def _evidence(episode: Episode, taken: Taken, sent: Sequence[Taken]) -> str | None:
    """That the command was given. Whether the site stored anything is for the verifier to say."""
    page, name = episode.view.page, quoted(label_of(taken.element))
    if taken.writes or taken.effect.wrote:
        return f"{name} was pressed"
    if not taken.effect.changed:
        if (
            episode.upcoming()
            and _nearness(episode, label_of(taken.element), (*_SAVES, "export", "copy")) > 0.5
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
