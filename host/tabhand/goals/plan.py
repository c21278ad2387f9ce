"""From clauses to the tasks of a run. The plan comes from the goal alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tabhand.goals.clauses import Clause
from tabhand.goals.tasks import TOGGLE_ACTS, VALUE_ACTS, Task, task_of
from tabhand.goals.values import shape_of
from tabhand.goals.words import fold, same

FORM_ACTS = (*VALUE_ACTS, *TOGGLE_ACTS)
_SAVED_ACTS = ("create", "set", "post", "append", "on", "off")
_GESTURE = re.compile(
    r"(double.?)?(click|clicking|press|tap|hit|push|open|select|choose|pick|focus|find)( on| into| in)?"
)
_DO_NOT = re.compile(
    r"((and|but|just|please|pls) )*"
    r"(don.?t(?! (want|need|forget))|do not(?! (want|disturb))|never|without|not) "
)
_MAKES = re.compile(r"(?:add|create|start|make) (?:an? |another )(?:new )?(.+)")
_SAVING = re.compile(
    r"sav|submit|send|confirm|apply|commit|speicher|send|guard|envi|enregistr|envoy|valid|保存|提交|发送"
)


@dataclass(frozen=True)
class Plan:
    tasks: tuple[Task, ...]
    forbidden: tuple[str, ...] = ()
    """The words for what must not be done or touched."""


def plan_of(clauses: Sequence[Clause]) -> Plan:
    clauses = [replace(clause, act="no") if _is_prohibition(clause) else clause for clause in clauses]
    forbidden = tuple(clause.joined("T") or clause.gist for clause in clauses if clause.act == "no")
    tasks = [task for clause in clauses if clause.act != "no" for task in _tasks_of(clause)]
    tasks = list(_linked(_with_background(tasks)))
    tasks = [part for task in tasks for part in _parts(task)]
    if not any(_SAVING.search(fold(words)) for words in forbidden):
        tasks = list(_with_saving(tasks))
    return Plan(tuple(tasks), forbidden)


def _is_prohibition(clause: Clause) -> bool:
    """Whatever the tagger made of it, "don't delete" must never become a deletion."""
    return clause.act in ("do", "submit", "open", "create") and bool(_DO_NOT.match(fold(clause.text)))


def _tasks_of(clause: Clause) -> Iterator[Task]:
    """One for each record, box or value that the clause lists."""
    task = task_of(clause)
    if (
        _GESTURE.fullmatch(fold(task.target))
        and not task.literal
        and (task.record or task.ordinal or task.widget)
    ):
        task = replace(task, target="")
    if task.act in ("open", "do") and shape_of(task.value or task.target or task.record) == "url":
        yield replace(task, act="url", value=task.value or task.target or task.record)
    elif (
        task.act in ("open", "do", "double", "hover", *TOGGLE_ACTS)
        and task.value
        and not task.target + task.record
    ):
        yield from (
            replace(task, target=value, value="", literal=task.literal_value) for value in clause.all("V")
        )
    elif (
        task.act == "do"
        and not (task.record or task.literal)
        and (made := _MAKES.fullmatch(fold(task.target)))
    ):
        yield replace(task, act="create", kind=made[1], target="")
    elif task.act == "do" and task.value:
        yield replace(task, act="set")
    elif task.act in VALUE_ACTS and len(clause.all("V")) > 1:
        yield from (replace(task, value=value) for value in clause.all("V"))
    elif task.act in ("do", *TOGGLE_ACTS) and len(clause.all("R")) > 1 and _lists(clause, "R"):
        yield from (replace(task, record=record) for record in clause.all("R"))
    elif task.act in TOGGLE_ACTS and len(clause.all("T")) > 1 and _lists(clause, "T") and not task.every:
        yield from (replace(task, target=target, gist=target) for target in clause.all("T"))
    else:
        yield task


def _lists(clause: Clause, tag: str) -> bool:
    """Whether the spans are several things, or one thing in several pieces."""
    first, second = clause.all(tag)[:2]
    between = clause.text.partition(first)[2].partition(second)[0]
    return bool(re.search(r"[,&+、，和]|\b(and|plus|und|y|et)\b", between))


def _with_background(tasks: list[Task]) -> list[Task]:
    """Chatter is dropped, but the record that it names goes to the task beside it."""
    real = [number for number, task in enumerate(tasks) if task.act != "info"]
    if not real:
        return [replace(task, act="do" if task.target else "open") for task in tasks[-1:]]
    for number, info in enumerate(tasks):
        if info.act != "info":
            continue
        nearest = next((later for later in real if later > number), real[-1])
        task = tasks[nearest]
        task = replace(task, place=task.place or info.place, kind=task.kind or (info.record and info.kind))
        if task.act == "create":
            task = replace(task, value=task.value or info.value or info.record, kind=task.kind or info.kind)
        elif task.act in VALUE_ACTS and not task.value:
            task = replace(task, value=info.value, record=task.record or info.record)
        elif not task.record and not task.ordinal and (number < nearest or len(real) == 1):
            task = replace(task, record=info.record, ordinal=info.ordinal)
        tasks[nearest] = task
    return [tasks[number] for number in real]


def _linked(tasks: Sequence[Task]) -> Iterator[Task]:
    """Resolves "it", "her record" and "a new one" from the task before."""
    for previous, task in zip([None, *tasks], tasks, strict=False):
        bare = not (task.target or task.record or task.ordinal)
        if previous and task.act == "open" and bare:
            if previous.act == "search":
                task = replace(task, record=previous.value)
            elif (previous.record or previous.ordinal) and previous.act == "open" and not task.kind:
                continue
        if previous and task.act == "create" and fold(task.kind) in ("", "one"):
            task = replace(task, kind=previous.kind or previous.target)
        if task.act == "create" and fold(task.kind) in ("", "one"):
            task = replace(task, kind=task.place)
        if (
            previous
            and previous.act in FORM_ACTS
            and task.act in FORM_ACTS
            and same(previous.record, task.record)
        ):
            task = replace(task, record="")
        if task.act in VALUE_ACTS and not task.value and task.act != "fill" and task.target:
            task = replace(task, act="do")
        yield task


def _parts(task: Task) -> Iterator[Task]:
    yield task
    if task.act == "create" and task.value:
        name = Task("fill", task.text, "name", "name", task.value, kind=task.kind, implied=True)
        yield replace(name, literal_value=task.literal_value)
    if (
        task.act == "create"
        and task.target
        and not re.search(r"new|add|creat|another|neu|nuev|nouv|新", fold(task.target))
    ):
        yield Task("on", task.text, task.target, task.target, kind=task.kind, implied=True)


def _with_saving(tasks: Sequence[Task]) -> Iterator[Task]:
    """A goal that states an outcome wants the form saved, although it doesn't say so."""
    unsaved: Task | None = None
    for task, following in zip(tasks, [*tasks[1:], None], strict=True):
        yield task
        if task.act in _SAVED_ACTS or (task.act in FORM_ACTS and task.record and task.target):
            unsaved = unsaved or task
        elif task.act not in FORM_ACTS:
            unsaved = None
        moves_on = (
            following is None or following.act in ("open", "create", "search") or bool(following.record)
        )
        if unsaved and task.act in FORM_ACTS and moves_on:
            yield Task("submit", unsaved.text, unsaved.gist, kind=unsaved.kind, implied=True)
            unsaved = None
