"""A change: the steps that make it, the values and records that they touch, and the page that followed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from tabhand.agent.interfaces import Taken
from tabhand.agent.narration import label_of, quoted
from tabhand.execute import cues
from tabhand.execute.identity import (
    State,
    controls_in,
    find,
    is_equal,
    is_identical,
    is_same_document,
    state_of,
)
from tabhand.protocol.operations import OPERATIONS
from tabhand.protocol.proof import Write
from tabhand.protocol.table import Element, Notice, Page, Row
from tabhand.sitemap.places import without_anchor


def enters(step: Taken) -> bool:
    """It gives a field a value, with Enter or without."""
    element, operation = step.element, step.action.operation
    if element is None or element.is_marked_search or step.effect.outcome != "done":
        return False
    return OPERATIONS[operation].risk == "fills" or (operation == "click" and element.checked is not None)


def commands(step: Taken) -> bool:
    if step.action.operation == "type":
        return step.action.enter and enters(step)
    spec = OPERATIONS[step.action.operation]
    is_press = spec.target != "page" and spec.risk in ("depends", "changes")
    return is_press and not enters(step) and not (step.element and step.element.is_marked_search)


def is_new_in(page: Page, element: Element, before: Page) -> bool:
    """Whether the control came up since `before`."""
    showing = {(e.role, e.name, e.dialog) for e in before.elements if e.state == "ready"}
    return page is not before and (element.role, element.name, element.dialog) not in showing


def new_dialog(before: Page, after: Page) -> list[Element]:
    """The controls of a dialog that has come up."""
    known = {e.dialog for e in before.elements if e.state == "ready"}
    new = [e for e in after.elements if e.state == "ready" and e.dialog is not None and e.dialog not in known]
    # Some libraries shut the page off behind a mere menu.
    return [] if all(e.landmark == "menu" or e.role == "scroller" for e in new) else new


def new_lines(before: Page, after: Page) -> list[str]:
    known = set(before.text.splitlines())
    return [line for line in after.text.splitlines() if line not in known]


def new_notices(before: Page, after: Page, anew: bool = False) -> list[Notice]:
    """`anew`: the same words count again, as "Saved" does after a load, and a standing banner too."""
    known = set() if anew else {notice.text for notice in before.notices}
    return [notice for notice in after.notices if notice.text not in known]


@dataclass(frozen=True)
class Entry:
    """A value that the run gave a field."""

    step: Taken
    field: Element
    """As it was before."""
    value: State

    @property
    def name(self) -> str:
        return quoted(label_of(self.field), 40)

    @property
    def is_text(self) -> bool:
        return self.step.action.operation == "type" and isinstance(self.value, str)

    @property
    def is_new(self) -> bool:
        """An edit may change no more than a capital or a comma."""
        return not (is_identical if self.is_text else is_equal)(self.value, state_of(self.field))

    @property
    def is_of_new_record(self) -> bool:
        """Its dialog, its page or the end of its address says so."""
        page = self.step.page
        ending = page.url.partition("?")[0].rstrip("/").rpartition("/")[2]
        title = " ".join([self.field.dialog or page.title, *page.headings[:1]])
        return cues.is_new(title) or ending in ("new", "create", "add")

    def is_stored_as(self, now: State) -> bool:
        """A site may spell a value in its own way. But the old spelling is not the new one."""
        return is_equal(now, self.value) and not (self.is_text and is_identical(now, state_of(self.field)))

    def now_in(self, page: Page) -> State | None:
        field = find(page, self.field, self.step.page)
        return None if field is None or field.secret else state_of(field)


def entries_of(steps: Sequence[Taken], after: Page) -> list[Entry]:
    """Each field's last value, as the field itself spelt it."""
    entries: dict[str, Entry] = {}
    for at, step in enumerate(steps):
        if step.element is None or not enters(step):
            continue
        element, action = step.element, step.action
        following = next((later.page for later in steps[at:] if later.page is not step.page), after)
        now = next((e for e in following.elements if e.node == element.node), None)
        value: State = step.effect.value or action.value or ""
        if element.checked is not None:
            value = not element.checked if action.checked is None else action.checked
        elif now and now.value and not (action.enter or step.writes or step.effect.value):
            value = now.value
        # After a reload the same field has another node, and a radio button takes its group's place.
        for node, earlier in list(entries.items()):
            was = earlier.field
            is_rival = was.role == element.role == "radio" and (was.group, was.form) == (
                element.group,
                element.form,
            )
            if is_rival or find(step.page, was, earlier.step.page) is element:
                del entries[node]
                if not is_rival:
                    element = element.model_copy(update={"value": was.value, "checked": was.checked})
        entries[element.node] = Entry(step, element, value)
    return [entry for entry in entries.values() if entry.is_new]


@dataclass(frozen=True)
class Change:
    steps: Sequence[Taken]
    """From the first that prepared it to the one that sent it, each with its whole page."""
    after: Page
    earlier: Sequence[Page] = ()
    """Pages that the run saw before it, the oldest first."""
    only: tuple[Row, Page] | None = None
    """Where one command served several rows, the one that is to be checked."""

    @property
    def last(self) -> Taken:
        return self.steps[-1]

    @property
    def name(self) -> str:
        chosen = self.last.action.value if self.last.action.operation == "select" else ""
        return quoted(chosen or label_of(self.last.element) or self.last.action.value or "the step", 60)

    @property
    def writes(self) -> Sequence[Write]:
        return self.last.writes

    @cached_property
    def wording(self) -> str:
        """The labels of the commands, and of what was chosen for them."""
        labels = (f"{s.element.name} {s.element.hint}" for s in self.steps if s.element and commands(s))
        chosen = (s.action.value or "" for s in self.steps if s.action.operation == "select" and self.ticked)
        return " ".join([*labels, *chosen])

    @cached_property
    def entries(self) -> list[Entry]:
        return entries_of(self.steps, self.after)

    @cached_property
    def ticked(self) -> list[tuple[Row, Page]]:
        """The rows that a list's own command was given for, whoever ticked them."""
        for step in self.steps:
            if step.element and step.element.row is None and (commands(step) or step is self.last):
                boxes = (
                    e for e in step.page.elements if e.role == "checkbox" and e.checked and not e.is_switch
                )
                if step.element.form is not None:
                    boxes = (e for e in boxes if e.form == step.element.form)
                rows = {row.id: row for e in boxes if (row := step.page.row_of(e)) and not e.in_header}
                if rows:
                    return [(row, step.page) for row in rows.values()]
        return []

    @cached_property
    def records(self) -> list[tuple[Row, Page]]:
        """The rows that it acts on, each with the page that showed it."""
        if self.only:
            return [self.only]
        for step in self.steps:
            is_own = step.element and (step.element.role != "checkbox" or step is self.last)
            if is_own and step.element and (row := step.page.row_of(step.element)):
                # The box for a new comment stands in line with the comments, and is no record.
                is_form = any(e.input_type in ("textarea", "rich") for e in controls_in(step.page, row))
                return [] if is_form and not self.removes else [(row, step.page)]
        return [] if cues.keeps(label_of(self.last.element)) else self.ticked

    @property
    def removes(self) -> bool:
        return cues.removes(self.wording)

    @property
    def is_fresh(self) -> bool:
        """The page that followed was loaded from the site, and is no echo of a form."""
        return not (self.after.posted or self.after.failed or is_same_document(self.last.page, self.after))

    @cached_property
    def form_is_back(self) -> bool:
        """The fields still hold what was sent."""
        return any(e.is_stored_as(now) for e in self.entries if (now := e.now_in(self.after)) is not None)

    @cached_property
    def edits(self) -> bool:
        """Its form shows a stored record, so loaded afresh it must show the new values."""
        if not self.entries or self.removes or any(step.aim == "create" for step in self.steps):
            return False
        if self.records:
            in_rows = (entry for entry in self.entries if entry.field.row is not None)
            return any(entry.field.role != "checkbox" or entry.step is self.last for entry in in_rows)
        first, page = self.entries[0], self.entries[0].step.page
        if first.is_of_new_record and not any(e.is_text and e.field.value for e in self.entries):
            return False
        if any(e.is_text and any(map(str.isalpha, e.field.value or "")) for e in self.entries):
            return True
        texts = [e for e in page.elements if e.form == first.field.form and "type" in e.operations]
        is_blank = bool(texts) and not any(e.value for e in texts) and any(e.is_text for e in self.entries)
        return not is_blank and (cues.keeps(self.wording) or not commands(self.last))

    def baseline(self, page: Page) -> Page | None:
        """The page at that address as it was before the change."""
        seen = [*self.earlier, *(step.page for step in self.steps[:1])]
        seen = [*reversed(seen), *(step.page for step in self.steps[1:])]
        return next((p for p in seen if without_anchor(p.url) == without_anchor(page.url)), None)
