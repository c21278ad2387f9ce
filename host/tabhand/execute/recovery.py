"""Gets a run past what comes between its steps: a lost value, a lost answer, a stray dialog."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from tabhand.agent.interfaces import Consult, Decision, Move, Proceed, Taken, Verdict
from tabhand.agent.narration import label_of, quoted
from tabhand.agent.validation import check_action, check_batch
from tabhand.execute import cues
from tabhand.execute.changes import Entry, commands, enters, new_dialog, new_lines
from tabhand.execute.identity import find, is_equal, is_identical, state_of
from tabhand.protocol.actions import Action, Question
from tabhand.protocol.table import Element, Page

T = TypeVar("T")
Steps = Generator[Decision, None, T]
DECIDED_BY = "verifier"
_STALE_TRIES = 3


class Ended(Exception):
    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict


class Stuck(Exception):
    """The message says why a step can't be taken again."""


def _fill(now: Element, was: Element) -> Action | None:
    """What makes `now` hold what `was` held."""
    if now.secret or is_identical(state_of(now), state_of(was)):
        return None
    if was.checked is not None:
        is_cleared_radio = was.role == "radio" and not was.checked
        return None if is_cleared_radio else Action(operation="click", index=now.index, checked=was.checked)
    value = was.value or ""
    if value.endswith("…") or "[redacted]" in value or was.multiple:
        raise Stuck(f"{quoted(label_of(was))} can't be filled in again")
    is_list = "select" in now.operations and "type" not in now.operations
    return Action(operation="select" if is_list else "type", index=now.index, value=value)


@dataclass
class Recovery:
    page: Callable[[], Page]
    take: Callable[[Proceed], Steps[list[Taken]]]
    asked: list[Question] = field(default_factory=list)

    def step(self, *actions: Action) -> Steps[list[Taken]]:
        # The guards against repeats stand back, since a repeat is what is meant.
        return (yield from self.take(Proceed([Move(action) for action in actions], DECIDED_BY, counted=True)))

    def open(self, page: Page) -> Steps[None]:
        if not (yield from self.step(Action(operation="open_url", value=page.url))):
            raise Stuck("its page did not open")

    def ask(self, question: Question) -> Steps[None]:
        self.asked.append(question)
        yield Consult(question)

    def repeat(self, steps: Sequence[Taken]) -> Steps[Taken]:
        """Takes the steps again, each under the consent that it needs. Returns the last."""
        again: list[Taken] = []
        for step in steps:
            if step.element and not enters(step):
                yield from self._restore_form(step)
            for _ in range(_STALE_TRIES):
                action = self._aimed(step, is_last=step is steps[-1])
                if action is None or (again := (yield from self.step(action))):
                    break
            else:
                raise Stuck("the page keeps changing")
        if not again:
            raise Stuck("there was nothing to send")
        return again[-1]

    def _aimed(self, step: Taken, is_last: bool) -> Action | None:
        if step.element is None:
            return step.action
        page = self.page()
        now = find(page, step.element, step.page)
        action = step.action.model_copy(update={"index": now and now.index})
        if now is None or step.action.to_index or check_action(page, action):
            raise Stuck(f"the page no longer offers {quoted(label_of(step.element))}")
        if step.element.checked is not None:
            wanted = not step.element.checked if action.checked is None else action.checked
            return None if now.checked == wanted else action.model_copy(update={"checked": wanted})
        is_held = enters(step) and is_equal(state_of(now), step.effect.value or action.value or "")
        return None if is_held and not (is_last or action.enter) else action

    def _restore_form(self, step: Taken) -> Steps[None]:
        """A form is sent again as it was, with what the user had typed into it too."""
        if step.element is None or step.element.form is None or not step.element.submits:
            return
        page = self.page()
        fields = (e for e in step.page.elements if e.form == step.element.form and e.state == "ready")
        held = (e for e in fields if e.checked is not None or e.value is not None)
        pairs = [(now, was) for was in held if (now := find(page, was, step.page)) and not now.read_only]
        fills = [a for now, was in pairs if (a := _fill(now, was)) and not check_action(page, a)]
        if fills and len((yield from self.step(*fills))) < len(fills):
            raise Stuck("its form could not be filled in again")

    def enter_again(self, entries: Sequence[Entry]) -> Steps[list[Taken]]:
        page, actions = self.page(), []
        for entry in entries:
            if now := find(page, entry.field, entry.step.page):
                checked = entry.value if isinstance(entry.value, bool) else entry.step.action.checked
                actions.append(entry.step.action.model_copy(update={"index": now.index, "checked": checked}))
        actions = [action for action in actions if not check_action(page, action)]
        if actions and check_batch(page, actions):
            actions = actions[:1]
        return (yield from self.step(*actions)) if actions else []

    def dismiss(self, before: Page) -> Steps[bool]:
        """Closes a dialog that has come over the form, such as a newsletter's."""
        page = self.page()
        close = next(
            (e for e in new_dialog(before, page) if cues.dismisses(e) and "click" in e.operations), None
        )
        action = (
            Action(operation="click", index=close.index)
            if close
            else Action(operation="press", value="Escape")
        )
        return bool((yield from self.step(action)))

    def past_dialog(self, step: Taken) -> Steps[Taken]:
        before, page = step.page, self.page()
        if not new_dialog(before, page) or step.element is None:
            return step
        if step.action.operation == "type" and not step.action.enter and _is_stray(step, page):
            yield from self.dismiss(before)
        elif page.url == before.url and commands(step) and _asks_about_leaving(step, page):
            said = quoted(" ".join(new_lines(before, page)[:2]), 200)
            yield from self.ask(
                Question(kind="hand_over", text=f"The page is asking {said}. Please answer it.")
            )
            has_moved = self.page().url != before.url
            if step.element.href and not has_moved:
                raise Ended(Verdict("needs_user", f"The page asked {said}, and the tab stayed where it was."))
            return replace(step, effect=step.effect.model_copy(update={"navigated": has_moved}))
        return step

    def past_broken_page(self, chain: Sequence[Taken]) -> Steps[Taken]:
        """If a form's answer was lost, the tab shows the browser's error. Nothing is sent again."""
        last = chain[-1]
        if not self.page().failed:
            return last
        home = next((step.page for step in chain if not step.page.posted), None)
        if not last.writes or home is None:
            raise Ended(Verdict("error", last.effect.detail or "The page failed to load."))
        try:
            yield from self.open(home)
        except Stuck:
            reason = "The page failed to load, so the last step's outcome is unknown."
            raise Ended(Verdict("error", reason)) from None
        return replace(last, effect=last.effect.model_copy(update={"outcome": "done", "changed": True}))


def _is_stray(step: Taken, page: Page) -> bool:
    """It shuts the field off. A calendar or a list of suggestions does not."""
    now = find(page, step.element, step.page) if step.element else None
    is_shut_off = now is not None and now.state != "ready"
    return is_shut_off and not step.writes and any(map(cues.dismisses, new_dialog(step.page, page)))


def _asks_about_leaving(step: Taken, page: Page) -> bool:
    label, said = label_of(step.element), " ".join(new_lines(step.page, page))
    if cues.loses_work(label) or cues.removes(label):
        return False
    is_link = step.element is not None and step.element.href not in ("", page.url)
    if cues.loses_work(said):
        return is_link or step.aim == "look"
    return is_link and step.aim == "look" and "?" in said
