"""Training examples for the scorers: the written ones, and more made by rewording and altering real pages."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from random import Random

from tabhand.decision.builtin.controls import Control, View
from tabhand.decision.builtin.features import Role
from tabhand.decision.builtin.tasks import Task, tasks_of
from tabhand.lab.markup import Concept, entries, read_clauses
from tabhand.lab.training.crawl import Sheet
from tabhand.language.steps import steps_of
from tabhand.models.meaning import Meaning, key_of
from tabhand.protocol.table import Element, Option
from tabhand.text.words import content, coverage, fold, same


@dataclass(frozen=True)
class Example:
    role: Role
    app: str
    task: Task
    view: View
    answers: tuple[str, ...] = ()
    """Labels, or `owner -> label`."""
    written: bool = False
    indices: frozenset[int] = frozenset()
    """The right elements, where those are known. With neither these nor answers, "none" is right."""
    option: str = ""
    scope: frozenset[int] | None = None
    after: Element | None = None

    def is_right(self, control: Control) -> bool:
        if control.element.index in self.indices:
            return control.option is None or self.option in ("", control.label)
        for answer in self.answers:
            owner, _, label = answer.rpartition(" -> ")
            if same(label, control.label) and (
                not owner or fold(owner) in fold(f"{control.owner} {control.context}")
            ):
                return True
        return False


@cache
def task_of(goal: str) -> Task:
    """The task of a marked-up goal's last clause."""
    return next(tasks_of(next(steps_of(read_clauses(goal)[-1])), "[Q" in goal))


def written(sheet: Sheet, view: View) -> Iterator[Example]:
    for line in sheet.goals:
        goal, _, answer = line.rpartition(" => ")
        task = task_of(goal)
        if answer.startswith("via "):
            yield Example("way", sheet.app, task, view, entries(answer[4:]), True)
            if not task.record:
                yield Example("control", sheet.app, task, view, (), True)
        else:
            answers = () if answer == "none" else entries(answer)
            yield Example("control", sheet.app, replace(task, record=""), view, answers, True)


_FRAMES = {
    "open": ("open {}", "go to {}", "show me {}", "{}", "take me to the {}", "click {}"),
    "do": ("{}", "{}", "click {}", "{} it", "{} this", "press {}", "please {}"),
    "fill": ("{}", "set {} to", "enter as the {}", "change the {} to", "{} should be"),
    "check": ("tick {}", "check {}", "select {}"),
    "on": ("turn on {}", "enable {}", "{}"),
    "off": ("turn off {}", "disable {}", "{}"),
}
_PADDING = ("list of", "page", "my", "all the", "section", "current", "overview", "option", "this", "screen")
_VAGUE = ("mark", "marked", "make", "put", "move", "change", "switch", "give", "flag", "use", "turn into")
_BY_TYPE = {"email": "kim@example.test", "number": "12", "date": "3 may 2027", "url": "https://example.test"}


class Generator:
    def __init__(
        self, concepts: Sequence[Concept], values: Sequence[str], kinds: Sequence[str], meaning: Meaning
    ) -> None:
        self._concepts, self._values, self._meaning = concepts, values, meaning
        self._kinds, self._random = kinds, Random(0)

    def _task(self, act: str, target: str, value: str = "") -> Task:
        gist = self._random.choice(_FRAMES.get(act, ("{}",))).format(target)
        return Task(act, f"{gist} {value}", gist, target, value=value)

    def _value_for(self, element: Element) -> str:
        return _BY_TYPE.get(element.input_type) or self._random.choice(self._values)

    def _reworded(self, label: str) -> str:
        kept = list(content(label))
        if len(kept) > 1 and self._random.random() < 0.25:
            del kept[self._random.randrange(len(kept))]
            return " ".join(kept)
        return label if self._random.random() < 0.3 else re.sub(r"[:*]|\(.*", "", label).lower().strip()

    def _padded(self, said: str) -> str:
        """People add words of their own to a label: "the list of all my orders"."""
        random = self._random
        kin = [text for c in self._concepts if said.lower() in map(str.lower, c.labels) for text in c.sayings]
        extra = random.choice(content(random.choice(kin)) or ("",)) if kin else random.choice(_PADDING)
        core = said.removesuffix("s") if random.random() < 0.4 else said
        return random.choice(
            (f"{core} {extra}", f"{extra} {core}", f"{random.choice(_PADDING)} {core} {extra}")
        )

    def settings(self, field: Element) -> list[Task]:
        """Goals that give the field a value: by its label, and in what people call such a field."""
        named = (c for c in self._concepts if any(same(field.name, label) for label in c.labels))
        sayings = [saying for concept in named if concept.kind == "field" for saying in concept.sayings]
        said = [self._reworded(field.name), *self._random.sample(sayings, min(3, len(sayings)))]
        return [replace(self._task("fill", each, self._value_for(field)), act="set") for each in said]

    def made(self, app: str, view: View) -> Example | None:
        """A new record asked for by its kind, where a link makes that kind, or only another."""
        random = self._random
        links = [c for c in view.controls if c.is_pressable and not c.element.in_header]
        if not links:
            return None
        kind, other = random.sample(self._kinds, 2)
        label = f"{random.choice(('Add', 'New', 'Create', 'Add new', 'Create a'))} {kind}"
        asked = kind if random.random() < 0.75 else other
        task = Task("create", f"add a {asked}", f"add a {asked}", kind=asked)
        view = _relabelled(view, random.choice(links), label, "")
        makers = (
            c.label
            for c in view.controls
            if re.match(rf"(?i)(add|new|create).* {re.escape(asked)}$", c.label)
        )
        return Example("control", app, task, view, tuple(makers))

    def named(self, app: str, view: View) -> Example | None:
        """A control asked for by its own label. Sometimes it is then taken off the page."""
        random = self._random
        sort = random.choice(("is_pressable", "is_pressable", "is_field", "is_toggle", "option", "option"))
        if not (fitting := [c for c in view.controls if getattr(c, sort) and 0 < len(content(c.label)) < 6]):
            return None
        control = random.choice(fitting)
        element, said = control.element, self._reworded(control.label)
        if control.option is not None or element.role == "radio" or (control.owner and random.random() < 0.4):
            if control.is_field:
                return None
            field = random.choice((self._reworded(control.owner),) * 3 + ("", random.choice(_VAGUE)))
            task = self._task("fill", field, said)
        elif control.is_field:
            task = self._task("fill", said, self._value_for(element))
        elif control.is_toggle:
            task = self._task(random.choice(("check", "on", "off", "do")), said)
        elif made := re.fullmatch(r"(?:add|new|create)(?: a)?(?: new)? (.+)", said, re.IGNORECASE):
            task = Task("create", f"add a {made[1]}", f"add a {made[1]}", kind=made[1])
        else:
            task = self._task("open" if element.href and random.random() < 0.7 else "do", said)
        if task.target == said and random.random() < 0.45:
            task = self._task(task.act, self._padded(said), task.value)
        if random.random() < 0.2:
            gone = {c.element.index for c in view.controls if set(content(said)) <= set(content(c.label))}
            kept = [e for e in view.page.elements if e.index not in gone]
            return Example("control", app, task, View(view.page.model_copy(update={"elements": kept})), ())
        owner = f"{control.owner} -> " if task.target and task.value == said else ""
        return Example("control", app, task, view, (owner + control.label,))

    def paraphrased(self, app: str, view: View) -> Example | None:
        """A concept asked for in other words, after one of the page's controls was given its label."""
        random = self._random
        concept = random.choice(self._concepts)
        said, label = random.choice(concept.sayings), random.choice(concept.labels)
        sort = {"field": "is_field", "toggle": "is_toggle", "option": "option"}.get(
            concept.kind, "is_pressable"
        )
        fitting = [c for c in view.controls if getattr(c, sort) and c.element.role != "searchbox"]
        if concept.kind == "place":
            fitting = [c for c in fitting if c.element.href or c.element.role == "tab"]
        if not fitting:
            return None
        control = random.choice(fitting)
        acts = {"place": ("open",), "command": ("do",), "field": ("fill",), "toggle": ("on", "off", "check")}
        act = random.choice(acts.get(concept.kind, ("sort", "filter", "on", "fill")))
        if concept.kind == "option" and act == "fill":
            task = self._task(act, "", said)
        else:
            task = self._task(act, said, self._value_for(control.element) if control.is_field else "")
        if random.random() < 0.75:
            view = _relabelled(view, control, label, random.choice(concept.ways or ("",)))
        present = self._present(concept.labels, view)
        if any(c.label not in present and coverage(c.label, said) == 1 for c in view.controls):
            return None  # the saying names another control here, which may well be what it means
        return Example("control", app, task, view, present)

    def absent(self, app: str, view: View) -> Example | None:
        """A field that this form lacks. Having one blank left must not make it the answer."""
        random = self._random
        concept = random.choice([c for c in self._concepts if c.kind == "field"])
        fields = [c for c in view.controls if c.is_field]
        said = random.choice(concept.labels).lower()
        if (
            not fields
            or self._present(concept.labels, view)
            or any(coverage(said, c.full_name) for c in fields)
        ):
            return None
        return Example("control", app, self._task("fill", said, random.choice(self._values)), view, ())

    def saved(self, app: str, view: View) -> Example | None:
        """A real form marks its default button, which is what Enter would press."""
        defaults = {e.form: e for e in reversed(view.page.elements) if e.submits and e.primary}
        fields = [
            c for c in view.controls if not c.is_pressable and c.element.form in defaults.keys() - {None}
        ]
        if not fields:
            return None
        field, said = self._random.choice(fields), self._random.choice(("", "", "", "save", "submit"))
        task = Task("submit", field.label, said or field.label, said, implied=not said)
        return Example("save", app, task, view, (defaults[field.element.form].name,), after=field.element)

    def on_the_way(self, app: str, view: View) -> Example | None:
        random = self._random
        concept = random.choice(self._concepts)
        links = [c for c in view.controls if c.is_pressable and not c.row and not c.element.submits]
        if not links or not concept.ways:
            return None
        act = {"place": "open", "command": "do", "toggle": "on"}.get(concept.kind, "fill")
        task = self._task(
            act, random.choice(concept.sayings), random.choice(self._values) if act == "fill" else ""
        )
        if random.random() < 0.85:
            view = _relabelled(view, random.choice(links), random.choice(concept.ways), "")
        return Example("way", app, task, view, self._present((*concept.ways, *concept.labels), view))

    def _present(self, labels: Sequence[str], view: View) -> tuple[str, ...]:
        """The page's labels that mean the same, so that a synonym is not taught as a wrong answer."""
        own = sorted({control.label for control in view.controls if key_of(control.label)})
        close = self._meaning.plain_vectors(own) @ self._meaning.plain_vectors(labels).T
        return tuple(label for label, row in zip(own, close, strict=True) if row.max() > 0.85)


def _relabelled(view: View, control: Control, label: str, owner: str) -> View:
    old = control.element
    change: dict[str, object] = {"name": label, "hint": "", "placeholder": "", "description": ""}
    if old.href:
        change["href"] = re.sub(r"(//[^/]+).*", r"\1/1", old.href)
    if control.option is not None:
        options = [Option(label=label) if n == control.option else o for n, o in enumerate(old.options)]
        change |= {"name": owner, "options": options}
    elements = [
        old.model_copy(update=change) if element is old else element for element in view.page.elements
    ]
    return View(view.page.model_copy(update={"elements": elements}))
