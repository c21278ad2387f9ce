"""Gets a run past what comes between its steps: a lost login, a lost value, a stray dialog."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from tabhand.agent import handover
from tabhand.agent.interfaces import Consult, Decision, Move, Proceed, Taken
from tabhand.agent.narration import label_of, quoted
from tabhand.agent.validation import check_action, check_batch
from tabhand.execute import cues
from tabhand.execute.changes import Entry, enters, new_dialog, new_lines
from tabhand.execute.identity import find, is_equal, is_same_document, state_of
from tabhand.protocol.actions import Action, Question
from tabhand.protocol.table import Element, Page

T = TypeVar("T")
Steps = Generator[Decision, None, T]
DECIDED_BY = "verifier"
# A provider may show a page for the name, one for the password and one for a code.
_SIGN_IN_PAGES = 6
_STALE_TRIES = 3


class Stuck(Exception):
    """The message says why a step can't be taken again."""


def _fill(field: Element, was: Element) -> Action | None:
    """What makes `field` hold what `was` held."""
    if field.secret or is_equal(state_of(field), state_of(was)):
        return None
    if was.checked is not None:
        is_cleared_radio = was.role == "radio" and not was.checked
        return None if is_cleared_radio else Action(operation="click", index=field.index, checked=was.checked)
    value = was.value or ""
    if value.endswith("…") or "[redacted]" in value or was.multiple:
        raise Stuck(f"{quoted(label_of(was))} can't be filled in again")
    is_list = "select" in field.operations and "type" not in field.operations
    return Action(operation="select" if is_list else "type", index=field.index, value=value)


@dataclass
class Recovery:
    page: Callable[[], Page]
    take: Callable[[Proceed], Steps[list[Taken]]]

    def step(self, *actions: Action) -> Steps[list[Taken]]:
        # The guards against repeats stand back, since a repeat is what is meant.
        return (yield from self.take(Proceed([Move(action) for action in actions], DECIDED_BY, counted=True)))

    def open(self, page: Page) -> Steps[None]:
        if not (yield from self.step(Action(operation="open_url", value=page.url))):
            raise Stuck("its page did not open")

    def sign_in(self, what: str) -> Steps[None]:
        text = f"Your login has expired, so {what} did not go through."
        asked_on = None
        for _ in range(_SIGN_IN_PAGES):
            page = self.page()
            is_here = cues.is_sign_in(page) or cues.offers_sign_in(page)
            # On a page that has stayed as it was, Continue means that the user logged in elsewhere.
            if asked_on and (not cues.is_sign_in(page) or is_same_document(asked_on, page)):
                return
            asked_on = page
            where = "Please log in" if is_here else "Please log in again in another tab, then press Continue"
            field = handover.for_login(page)
            yield Consult(
                Question(
                    kind="hand_over",
                    text=f"{text} {where}, and the run will go on.",
                    table=page.table if field else "",
                    candidates=field.candidates if field else [],
                )
            )
        raise Stuck("the site still asks to sign in")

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

    def ask_about_leaving(self, before: Page) -> Steps[None]:
        said = " ".join(new_lines(before, self.page())[:2])
        yield Consult(
            Question(kind="hand_over", text=f"The page is asking {quoted(said, 200)}. Please answer it.")
        )
