"""A task and a control as numbers: meaning, shared words, structure and state."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, get_args
from urllib.parse import urlsplit

import numpy as np

from tabhand.decision.builtin.controls import Control, View
from tabhand.decision.builtin.tasks import TOGGLE_ACTS, VALUE_ACTS, Task
from tabhand.models.layers import Floats
from tabhand.models.meaning import Meaning, telling_words
from tabhand.protocol.table import Element
from tabhand.text import lexicon
from tabhand.text.lexicon import MAKES
from tabhand.text.values import shape_of
from tabhand.text.words import coverage, fold, is_negated, reverses, same, words

Role = Literal["control", "way", "save", "confirm"]
"""What does the task, what leads towards it, what stores a form, or what answers a site's question."""
SHORTLIST = 16
MATCHES = 47
"""A table starts with this many columns of likeness, and then each one less the best in it."""
# An avatar's or an icon's menu has a name that says nothing, so a few are always considered as ways.
_MENUS = 4
# Below this likeness, nothing speaks for a control but that the others are worse.
_SUPPORT = 0.35
_PRIOR = 2.0
# Past this many unseen labels, a page's long tail is matched by its words alone.
_NEW_LABELS = 140
_ACTS = (
    ("open",),
    ("do", "double", "hover", "drag", "upload"),
    ("create",),
    VALUE_ACTS,
    ("post",),
    TOGGLE_ACTS,
)
_ACTS += (("search",), ("sort",), ("filter",), ("submit",))  # type: ignore[assignment]
_SHAPE_WORDS = {
    "email": ("email", "mail", "to"),
    "url": ("url", "website", "link"),
    "date": ("date", "datetime", "deadline", "due"),
    "time": ("time",),
    "phone": ("tel", "phone", "mobile"),
    "number": ("number", "range", "slider", "spinbutton"),
}
_UNNAMED = {
    "search": "search",
    "submit": "save",
    "post": "comment",
    "append": "content",
    "upload": "choose file",
}


class Question:
    """A task, spelled as this page spells it."""

    def __init__(
        self, task: Task, view: View, meaning: Meaning, role: Role = "control", after: Element | None = None
    ) -> None:
        """`after` is the field that was last filled, or the command that was just pressed."""

        def respelled(text: str) -> str:
            return text if task.literal else meaning.respell(text, view.vocabulary)

        self.task, self.view, self.meaning = task, view, meaning
        self.role, self.after = role, after
        self.kind, self.gist, self.record = respelled(task.kind), respelled(task.gist), task.record
        self.value = "" if task.act == "search" else task.value[:80]
        self.target = respelled(task.target) or _UNNAMED.get(task.act, "")
        if task.act == "sort":
            self.value = lexicon.without_direction(self.target)
        if task.act == "create":
            self.target, self.value = f"new {self.kind}".strip(), ""
        elif not self.target and task.act not in VALUE_ACTS:
            self.target = self.kind or ("" if task.record or task.widget else self.gist)
        self.phrase = self.target if self.kind in self.target else f"{self.target} {self.kind}".strip()
        self.shape = shape_of(task.value) if task.value else None
        self.roles = lexicon.roles_of(fold(task.widget))
        self.negated = is_negated(task.target) or task.act in ("off", "uncheck")
        self.negated |= task.act == "filter" and reverses(task.gist.split(" ")[0])
        self.every = task.every or bool(lexicon.EVERY & set(words(task.text)))
        self.address = urlsplit(view.page.url)

    def shortlist(self, controls: Sequence[Control]) -> list[Control]:
        groups: dict[tuple[object, ...], Control] = {}
        for control in controls:
            element = control.element
            key = (control.label, control.owner, element.role, element.state, element.section, element.dialog)
            # Rows' twins count once, unless the task's words point at one of the rows.
            named = coverage(f"{self.kind} {self.target} {self.task.place}", control.context)
            place = (element.form, element.href) if control.row is None else (control.row.group, named)
            if (first := groups.get((key, place))) is not None:
                first.twins.append(control)
            else:
                groups[key, place] = replace(control, twins=[])
        shared = {control: self._shared_words(control) for control in groups.values()}
        ordered = sorted(shared, key=lambda c: (-shared[c], _is_long_tail(c)))
        unseen = [control for control in ordered if not self.meaning.knows(control.label)]
        skipped = set(unseen[_NEW_LABELS:])
        kept = [control for control in ordered if control not in skipped]
        queries = [self.target, self.gist, self.value, self.kind, self.record, self.view.heading]
        self.meaning.learn([*queries, self.phrase, *(c.label for c in kept), *(c.owner for c in kept)])
        chosen = sorted(kept, key=lambda c: -0.6 * shared[c] - self._closeness(c))
        menus = [c for c in chosen[SHORTLIST:] if self.role == "way" and _is_site_menu(c)]
        chosen = chosen[:SHORTLIST] + menus[:_MENUS]
        texts = [self.target, self.value, self.kind, *(t for c in chosen for t in (c.label, _aside(c)))]
        self.meaning.learn(
            [
                *(text for c in chosen for text in (situated(c), _remark(c))),
                *(word for text in texts for word in telling_words(text)),
            ]
        )
        return sorted(chosen, key=lambda control: control.element.index)

    def _shared_words(self, control: Control) -> float:
        return (
            max(
                coverage(self.target, control.label),
                0.7 * coverage(self.target, f"{control.full_name} {control.hint}"),
                0.5 * coverage(self.kind, control.label),
            )
            + 0.3 * coverage(self.kind, control.context)
            + coverage(self.value, control.label)
            + 0.5 * (control.element.role in self.roles)
            + 0.5 * (control.is_field and self.task.act in (*VALUE_ACTS, "search"))
            + (self.role in ("save", "confirm")) * sum(self._beside(control)[:3]) / 2
            + (self.role == "save")
            * bool(lexicon.SAVING.match(fold(control.label)) or control.element.risk == "consequential")
        )

    def _closeness(self, control: Control) -> float:
        alike, label = self.meaning.alike, control.label
        if self.role == "way":
            queries = (self.target, self.gist, self.kind, self.record)
            return max(alike(self.kind, label), *(self.meaning.leads(label, query) for query in queries))
        direct = max(alike(self.target, label), alike(self.gist, label), alike(self.value, label))
        return direct + 0.3 * max(0, alike(self.target, control.owner))

    def table(self, controls: Sequence[Control]) -> Floats:
        """A row for each control, then one for "none of these"."""
        matches = np.array([self._match(control) for control in controls], np.float32)
        best = matches.max(axis=0).reshape(MATCHES)
        own = np.hstack(
            [
                matches,
                matches - best,
                np.array([self._structure(c) + self._beside(c) for c in controls], np.float32),
            ]
        )
        none = np.zeros((1, own.shape[1]), np.float32)
        asked = np.tile(np.array(self._asked(), np.float32), (len(controls) + 1, 1))
        is_none = np.array([[0]] * len(controls) + [[1]], np.float32)
        return np.hstack([np.vstack([own, none]), asked, is_none])

    def prior(self, controls: Sequence[Control]) -> Floats:
        """People use the page's words, and ask for what isn't there, more often than the written goals do."""

        def score(control: Control) -> float:
            if self.role != "control" or not (self.task.target and control.element.name):
                return 0
            names = (control.label, situated(control), _remark(control))
            queries = (self.target, self.gist, "" if control.is_field else self.value)
            support = max(self.meaning.alike(query, name) for query in queries for name in names)
            is_record = control.row and control.row.cells and not control.twins
            literal = (
                0
                if is_record
                else coverage(self.target, control.label) * coverage(control.label, self.task.text)
            )
            return literal - min(1, max(0, 1 - support / _SUPPORT))

        return _PRIOR * np.array([*map(score, controls), 0], np.float32)

    def label_vectors(self, controls: Sequence[Control]) -> Floats:
        return self.meaning.tuned_vectors([*(control.label for control in controls), ""])

    def _match(self, control: Control) -> list[float]:
        plain, alike, leads = self.meaning.plain, self.meaning.alike, self.meaning.leads
        target, value, kind, label, owner = self.target, self.value, self.kind, control.label, control.owner
        aligned = self.meaning.aligned
        free = control.is_field and not control.is_select
        everything = f"{control.full_name} {control.context} {control.hint}"
        return [
            plain(target, label),
            alike(target, label),
            alike(self.gist, label),
            alike(target, owner),
            alike(self.phrase, situated(control)),
            alike(self.gist, situated(control)),
            alike(target, _remark(control)),
            alike(self.gist, _remark(control)),
            alike(kind, label),
            0 if free else plain(value, label),
            0 if free else alike(value, label),
            leads(label, target),
            leads(label, self.gist),
            leads(label, kind),
            leads(label, self.record),
            coverage(target, label),
            coverage(label, target),
            same(target, label),
            bool(target) and target == label,
            coverage(target, owner),
            coverage(target, control.hint),
            coverage(target, control.context),
            coverage(target, everything),
            coverage(label, self.task.text),
            coverage(kind, label),
            coverage(kind, everything),
            coverage(self.task.place, everything),
            0 if free else coverage(value, label),
            0 if free else coverage(label, value),
            not free and same(value, label),
            *aligned(target, label),
            *aligned(self.phrase, label),
            aligned(target, _aside(control))[0],
            *((0, 0) if free else aligned(value, label)),
            plain(self.phrase, label),
            alike(self.phrase, label),
            plain(self.gist, label),
            leads(label, self.phrase),
            leads(_remark(control), self.gist),
            coverage(self.phrase, control.full_name),
            coverage(self.record, everything),
            coverage(target.partition(" ")[0], label),
            coverage(target.rpartition(" ")[2], label),
            leads(label if control.option is None else owner, value),
        ]

    def _structure(self, control: Control) -> list[float]:
        element, label = control.element, control.label
        said = set(words(label))
        described = {*words(f"{label} {element.hint} {element.input_type}"), element.role}
        wants = [shape for shape in _SHAPE_WORDS if element.input_type.startswith(_SHAPE_WORDS[shape][0])]
        answer = (fold(label) in lexicon.YES) - (fold(label) in lexicon.NO)
        held = shape_of(element.value[:40]) if control.is_field and element.value else None
        is_search = element.role == "searchbox" or element.landmark == "search" or "search" in described
        return [
            element.role == "link",
            element.role == "button",
            element.role in ("tab", "treeitem"),
            element.role == "clickable",
            control.is_pressable,
            control.is_field,
            control.is_field and element.input_type in ("textarea", "rich", "code"),
            control.is_field and is_search,
            control.is_field and not element.value,
            control.is_select,
            control.is_select and not element.options,
            control.option is not None,
            control.is_toggle,
            element.role == "radio",
            control.is_chosen,
            element.state == "collapsed",
            element.expanded is not None,
            control.row is not None,
            bool(control.twins),
            element.in_header,
            element.landmark in ("navigation", "header", "aside"),
            element.landmark == "footer",
            element.dialog is not None,
            element.submits,
            element.required,
            not element.name,
            min(len(said), 8) / 8,
            bool(element.href) and urlsplit(element.href).netloc not in ("", self.address.netloc),
            bool(element.href) and urlsplit(element.href).path == self.address.path,
            control.is_field and element.index in self.view.first_fields,
            control.selects_row,
            element.primary,
            element.href == self.view.page.url,
            bool(said & lexicon.EVERY) and not self.every,
            bool(said & lexicon.EVERY) and self.every,
            -answer if self.negated else answer,
            is_negated(label) != self.negated,
            bool(self.roles) and (1 if element.role in self.roles else -1),
            control.is_field and bool(described & set(_SHAPE_WORDS.get(self.shape or "", ()))),
            control.is_field and bool(self.shape and wants) and self.shape not in wants,
            bool(held and self.shape) and (1 if held == self.shape else -1),
            held not in (None, "text") and held == self.shape,
            bool(MAKES.match(fold(label))) and (1 if self.task.act == "create" else -1),
            element.landmark == "main",
            bool(element.href) and urlsplit(element.href).path in ("", "/"),
        ]

    def _beside(self, control: Control) -> list[float]:
        """How it stands to the control that was last used."""
        element, after = control.element, self.after
        if after is None:
            return [0] * 12
        gap = element.index - after.index
        return [
            after.form is not None and element.form == after.form,
            after.dialog is not None and element.dialog == after.dialog,
            element.primary or element.submits,
            element.form is None and after.form is None,
            element.form is not None and element.form != after.form,
            element.row is not None and (1 if element.row == after.row else -1),
            bool(after.section) and element.section == after.section,
            element.dialog != after.dialog,
            gap > 0 and 1 / gap**0.5,
            gap < 0 and 1 / (-gap) ** 0.5,
            self.meaning.alike(control.label, after.name) * (self.role == "confirm"),
            coverage(control.label.partition(" ")[0], after.name),
        ]

    def _asked(self) -> list[float]:
        task = self.task
        return [
            *(self.role == role for role in get_args(Role)),
            *(task.act in acts for acts in _ACTS),
            task.implied,
            self.view.dialog is not None,
            self.meaning.leads(self.view.heading, self.gist),
            self.meaning.alike(self.phrase, self.view.heading),
            bool(task.target),
            bool(self.value),
            bool(self.kind),
            bool(self.record),
            task.literal,
            self.shape not in (None, "text"),
            min(len(words(self.target)), 8) / 8,
            min(len(words(self.value)), 8) / 8,
            coverage(self.kind, self.view.heading),
            self.meaning.plain(self.kind, self.view.heading),
        ]


def situated(control: Control) -> str:
    """A label with the nearest words that tell what it is about: "Name" under "New project"."""
    element = control.element
    around = control.owner or element.dialog or element.section
    return f"{' '.join(around.split()[:4])}: {control.label}" if around else control.label


def _remark(control: Control) -> str:
    element = control.element
    return " ".join((element.description or element.placeholder or element.hint).split()[:10])


def _is_site_menu(control: Control) -> bool:
    element = control.element
    return (
        not element.href and not control.row and (element.expanded is False or element.landmark == "header")
    )


def _aside(control: Control) -> str:
    """The words around a label that most often say what it is for."""
    return control.owner or control.element.placeholder or control.element.hint


def _is_long_tail(control: Control) -> int:
    """Which labels to skip first on a huge page: long lists of options, then records' own links."""
    if control.option is not None and len(control.element.options) > 20:
        return 2
    return int(control.row is not None and not control.twins and control.is_pressable)
