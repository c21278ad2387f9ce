"""Tells from a run's steps where each change begins and ends."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import urldefrag

from tabhand.agent.interfaces import Proceed, Taken
from tabhand.agent.narration import label_of
from tabhand.execute import cues, objections
from tabhand.execute.changes import Change, Entry, commands, enters, entries_of, is_new_in, new_dialog
from tabhand.execute.identity import find, is_same_document
from tabhand.execute.verifier import Verifier
from tabhand.protocol.proof import Write
from tabhand.protocol.table import Element, Page
from tabhand.sitemap.places import without_anchor

_PAGES = 8
# The fills of the largest form, and the steps around them.
_STEPS = 140


def _is_saving_button(element: Element) -> bool:
    if element.href or element.state != "ready" or "click" not in element.operations:
        return False
    return (element.submits and element.form_method == "post") or (
        element.role == "button" and (cues.keeps(element.name) or cues.sends(element.name))
    )


class Tracker:
    def __init__(self) -> None:
        self.open: Change | None = None
        """Sent, and not yet checked, since the site may go on to ask "Are you sure?"."""
        self._steps: list[Taken] = []
        """Those that may belong to the next change."""
        self._question: Sequence[Taken] = ()
        self.is_counted = False
        self._after_fill: dict[str, Page] = {}
        self._pages: deque[Page] = deque(maxlen=_PAGES)

    @property
    def is_at_rest(self) -> bool:
        """No step has followed the open change."""
        return self.open is not None and self._steps[-1:] == [self.open.last]

    def first_page(self, step: Taken) -> Page:
        return self._steps[0].page if self._steps else step.page

    def chain(self, steps: Sequence[Taken]) -> list[Taken]:
        """These steps, after those that led to them from a page that can be loaded again."""
        known, first = [*self._steps, *steps], len(self._steps)
        while first and self._leads_to(known[first - 1], known[first:]):
            first -= 1
        return known[first:]

    def _leads_to(self, step: Taken, later: Sequence[Taken]) -> bool:
        following = later[0]
        if step in (self.open.steps if self.open else self._question):
            return True
        if enters(step):
            is_reloaded = step.element is not None and find(following.page, step.element, step.page)
            return is_same_document(step.page, following.page) or bool(is_reloaded)
        if not commands(step) or step.writes:
            return False
        if not is_same_document(step.page, following.page):
            # A link to a page that asks "Are you sure?" names the record.
            return cues.removes(label_of(step.element)) and not following.page.posted
        if without_anchor(step.page.url) != without_anchor(following.page.url):
            return False
        reveals = any(t.element and is_new_in(t.page, t.element, step.page) for t in later)
        return reveals or any(
            enters(earlier)
            for earlier in self._steps
            if earlier is not step and earlier.page.url == step.page.url
        )

    def add(self, steps: Sequence[Taken], after: Page) -> Change | None:
        """Returns the change that the steps sent, if they sent one."""
        chain = self.chain(steps)
        for page in (step.page for step in self._steps if step not in chain):
            self._remember(page)
        self._steps = chain[-_STEPS:]
        self._after_fill |= {step.element.node: after for step in steps if step.element and enters(step)}
        change = Change(chain, after, tuple(self._pages))
        if not self._is_sent(change):
            return None
        self.open = change
        if change.writes and not new_dialog(change.last.page, after) and not after.posted:
            self._after_fill = {}
        return change

    def take_last(self) -> Taken | None:
        """The latest step, which is to be added again with more known of it."""
        if self.is_at_rest:
            self.open = None
        return self._steps.pop() if self._steps else None

    def _remember(self, page: Page) -> None:
        if not self._pages or self._pages[-1].url != page.url:
            self._pages.append(page)

    def _is_sent(self, change: Change) -> bool:
        last = change.last
        element = last.element
        if last.aim == "look" or not commands(last):
            return False
        if last.writes:
            return last.consequential
        if not last.consequential or (
            element and element.form_method == "get" and element.submits and last.effect.navigated
        ):
            return False
        if change.removes and not (
            element and element.href and change.after.url == element.href and not change.records
        ):
            return True
        is_button = element is not None and (
            _is_saving_button(element) or last.action.enter or last.action.value == "Enter"
        )
        return is_button and bool(change.entries)

    def hand_over(self, change: Change | None) -> None:
        """A job has its items checked itself. Only the steps that a new login would need are kept."""
        page, self.open = change and change.after, None
        is_question = (
            page
            and change
            and not objections.praise(change)
            and (page.posted or new_dialog(change.last.page, page))
        )
        self._question = change.steps if change and is_question else ()
        self.is_counted = True
        if not self._question and self._steps and self._steps[-1].writes:
            self._steps = []

    def close(self, change: Change) -> None:
        self._remember(change.steps[0].page)
        self.open, self._steps = None, [step for step in self._steps if step not in change.steps]

    def continues(self, decision: Proceed, page: Page, verifier: Verifier) -> bool:
        """Whether the next step belongs to the open change, like a confirmation or a wizard's page."""
        change, action = self.open, decision.moves[0].action
        if change is None or action.operation == "wait":
            return True
        element, last = page.element(action.index), change.last
        if element is None or element.row is not None or decision.aim == "look":
            return False
        is_repeated = not is_same_document(last.page, page) and not change.entries and not change.writes
        if not (is_new_in(page, element, last.page) or is_repeated):
            return False
        if not change.writes:
            return True
        if objections.praise(change) or verifier.shown(change):
            return False
        return (
            element.dialog is not None
            or (page.posted and not element.href)
            or cues.goes_on(label_of(last.element))
        )

    def entries(self, page: Page) -> list[Entry]:
        """The values that wait to be sent."""
        sent = self.open.steps if self.open else ()
        return entries_of([step for step in self._steps if step not in sent], page)

    def was_held(self, entry: Entry) -> bool:
        """The field showed the value once. A box that hands its text on, as for a tag, never does."""
        page = self._after_fill.get(entry.field.node)
        now = entry.now_in(page) if page else None
        return now is not None and entry.is_stored_as(now)

    def is_sent_by(self, decision: Proceed, page: Page) -> bool:
        element = page.element(decision.moves[0].action.index)
        is_click = decision.moves[0].action.operation == "click"
        return element is not None and is_click and (element.submits or _is_saving_button(element))

    def leaves(self, decision: Proceed, page: Page) -> bool:
        action = decision.moves[0].action
        element = page.element(action.index)
        document, fragment = urldefrag(element.href if element else "")
        is_link = bool(document) and (document != urldefrag(page.url).url or fragment.startswith("/"))
        return is_link or action.operation in ("back", "open_url", "reload")

    def awaits_autosave(self, page: Page) -> bool:
        """Text has been typed to be stored, and nothing has been sent since."""
        typed = [e.step for e in self.entries(page) if e.is_text and e.step.aim in ("change", "create")]
        since = self._steps[self._steps.index(typed[-1]) :] if typed else []
        return bool(since) and not self.is_counted and not any(step.writes for step in since)

    def add_late(self, writes: Sequence[Write]) -> None:
        """Writes that the page sent by itself, after the last fill."""
        at = max(at for at, step in enumerate(self._steps) if enters(step))
        self._steps[at] = replace(self._steps[at], writes=(*self._steps[at].writes, *writes))

    def saved_alone(self, page: Page, is_leaving: bool) -> Iterator[Change]:
        """Values that no button sent: the page saved them itself, or they are about to be left behind."""
        fills = [step for step in self._steps if enters(step) and step.aim != "look"]
        writes = tuple(write for step in fills for write in step.writes)
        wants_storing = any(
            step.aim in ("change", "create") and step.action.operation == "type" for step in fills
        )
        if (
            not fills
            or self.is_counted
            or (not is_leaving and self.unsent(page) and not any(s.consequential and s.writes for s in fills))
        ):
            return
        if writes or (is_leaving and wants_storing):
            steps = self._steps[: self._steps.index(fills[-1])]
            change = Change([*steps, replace(fills[-1], writes=writes)], page, tuple(self._pages))
            self._steps = []
            if change.entries:
                yield change

    def unsent(self, page: Page) -> tuple[Element, bool] | None:
        """The button that entered values still wait for, and whether the goal asked for no more than that."""
        for entry in () if self.is_counted else self.entries(page):
            field = find(page, entry.field, entry.step.page)
            only_looks = entry.step.aim == "look"
            if field is None or field.row is not None or (only_looks and field.form_method != "post"):
                continue
            # What was taken for a filter may be a record's field, if its form has a Save.
            takes_any = field.form is not None and not only_looks
            beside = (e for e in page.elements if (e.form, e.dialog) == (field.form, field.dialog))
            buttons = [e for e in beside if _is_saving_button(e) and (takes_any or cues.keeps(e.name))]
            if buttons:
                return max(buttons, key=lambda e: e.primary), entry.step.aim not in ("change", "create")
        return None
