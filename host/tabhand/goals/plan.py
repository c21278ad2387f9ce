"""From clauses to the tasks of a run. The plan comes from the goal alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tabhand.goals.clauses import Clause
from tabhand.goals.lexicon import SAVING
from tabhand.goals.mending import GESTURE, mended
from tabhand.goals.tasks import TOGGLE_ACTS, VALUE_ACTS, Task, task_of
from tabhand.goals.values import shape_of
from tabhand.goals.words import content, fold, same

FORM_ACTS = (*VALUE_ACTS, *TOGGLE_ACTS)
_SAVED_ACTS = ("create", "set", "post", "append", "on", "off")
_NAMING = re.compile(r"call|nam|titl|nenn|llam|nomm|appel|叫|名")
_MAKING = re.compile(
    r"\b(add|create|make|start|new|another|an?|one|into|set up|neu\w*|nuev[oa]|nouve\w+|cre[ae])\b|新\w?"
)
_POINTS_BACK = re.compile(r"\b(it|him|her|them) (off|from|out of)\b")
_ITS = re.compile(r"\b(his|her|their) (account|record|page|entry|details)\b")
_ADDS = re.compile(r"(and |then )*add (?!an? |another|new)")
_UNWANTED = re.compile(r"\b(don.?t|do not|no longer) (need|want)\b")
# Spanish joins "it" to a command, whose stressed vowel then takes an accent.
_JOINED_PRONOUN = re.compile(r"\b(\w*[áéíóú]\w{1,4}[ae])l[oa]s?\b")


@dataclass(frozen=True)
class Plan:
    tasks: tuple[Task, ...]
    forbidden: tuple[str, ...] = ()
    """The words for what must not be done or touched."""
    chance: float = 1
    """Of the least certain part of the reading."""


def plan_of(clauses: Sequence[Clause]) -> Plan:
    clauses = mended(clauses)
    forbidden = tuple(clause.joined("T") or clause.gist for clause in clauses if clause.act == "no")
    tasks = [task for clause in clauses if clause.act != "no" for task in _tasks_of(clause)]
    tasks = [part for task in _linked(_with_background(tasks)) for part in _parts(task)]
    if not any(SAVING.search(fold(words)) for words in forbidden):
        tasks = list(_with_saving(tasks))
    chance = min((clause.chance for clause in clauses if clause.act not in ("no", "info")), default=1)
    return Plan(tuple(tasks), forbidden, chance)


def _tasks_of(clause: Clause) -> Iterator[Task]:
    """One for each record, box or value that the clause lists."""
    task, values = task_of(clause), clause.all("V")
    if GESTURE.fullmatch(fold(task.target)) and not task.literal and task.record + task.ordinal + task.widget:
        task = replace(task, target="")
    if task.act == "do" and not task.literal:
        is_unwanted = task.record and task.target == task.gist and _UNWANTED.search(fold(task.target))
        target = _JOINED_PRONOUN.sub(lambda command: fold(command[1]), task.target)
        task = replace(task, target="remove" if is_unwanted else target)
    address = task.value or task.target or task.record
    back = _POINTS_BACK.search(fold(task.text))
    if task.act == "do" and back and task.record and fold(task.record) in fold(task.text)[back.end() :]:
        # In "take it off the Travel list", "it" is the record and the list is where.
        task = replace(task, record="", place=task.record, kind="")
    if task.act == "search" and len(values) > 1:
        quotes = [span.text for span in clause.spans if span.tag == "V" and span.quoted]
        yield replace(task, value=" ".join(quotes) or clause.stretch("V"))
    elif task.act in ("open", "do") and shape_of(address) == "url":
        yield replace(task, act="url", value=address)
    elif task.act in ("open", "do", "double", "hover", *TOGGLE_ACTS) and values and not task.target:
        yield from (replace(task, target=value, value="", literal=task.literal_value) for value in values)
    elif task.act == "do" and values and not (task.literal_value and task.widget):
        yield replace(task, act="set")
    elif task.act in ("open", "do", *TOGGLE_ACTS) and values:
        yield replace(task, target=f"{task.target} {task.value}", value="", literal=task.literal_value)
    elif task.act in VALUE_ACTS and values and re.match(r"forward|fwd", fold(task.target)):
        yield replace(task, act="do", target="forward", value="")
        yield Task("post", task.text, "to", "to", value=task.value)
    elif (
        task.act == "do"
        and task.record
        and re.search(r"\b(add|register|enrol+) (her|him|them)$", fold(task.text))
    ):
        yield replace(task, act="create", value=task.record, record="", target="", kind=task.kind or "person")
    elif task.act == "create" and len(values) == 2 and re.search(r"\badd .* to .* as\b", fold(task.text)):
        yield replace(task, act="set", value=values[0], record=values[1], target=task.kind, kind="")
    elif task.act == "create" and len(values) > 1:
        yield replace(task, value=values[0])
        yield from (Task("fill", task.text, task.gist, value=value) for value in values[1:])
    elif task.act in VALUE_ACTS and len(values) > 1:
        if task.literal_value or _lists(clause, "V") or not task.target:
            listed = "" if task.literal_value else clause.stretch("V")
            yield from (replace(task, value=value, listed=listed) for value in values)
        else:
            yield replace(task, value=clause.stretch("V"))
    elif task.act in ("do", *TOGGLE_ACTS) and _lists(clause, "R"):
        yield from (replace(task, record=record) for record in clause.all("R"))
    elif task.act in TOGGLE_ACTS and _lists(clause, "T") and not task.every:
        yield from (replace(task, target=target, gist=target) for target in clause.all("T"))
    else:
        yield task


def _lists(clause: Clause, tag: str) -> bool:
    """Whether the spans are several things, or one thing in several pieces."""
    if len(texts := clause.all(tag)) < 2:
        return False
    between = clause.text.partition(texts[0])[2].partition(texts[1])[0]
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
        task = replace(
            task,
            background=info.text,
            place=task.place or info.place,
            kind=task.kind or (info.record and info.kind),
        )
        if task.act == "create":
            kind = tasks[nearest].kind or ("person" if re.search(r"\b(her|him)$", task.text) else task.kind)
            task = replace(task, value=task.value or info.value or info.record, kind=kind or info.kind)
        elif task.act == "open" and info.target and not task.target + task.record + info.record:
            task = replace(task, target=info.target, gist=f"{info.gist} {task.gist}")
        elif task.act in VALUE_ACTS and task.value in ("him", "her") and info.record:
            task = replace(task, value=info.record)
        elif task.act in VALUE_ACTS and not task.value:
            task = replace(task, value=info.value, record=task.record or info.record)
        elif not task.record and not task.ordinal and (number < nearest or len(real) == 1):
            task = replace(task, record=info.record, ordinal=info.ordinal)
        if task.act == "do" and not info.record and len(content(task.target)) < 2 and number < nearest:
            task = replace(task, gist=f"{info.gist} {task.gist}")  # the reason says more than the verb
        tasks[nearest] = task
    return [tasks[number] for number in real]


def _linked(tasks: Sequence[Task]) -> Iterator[Task]:
    """Resolves "it", "her record" and "a new one" from the task before."""
    previous = Task("")
    for task in tasks:
        is_opened = previous.act == "open" and bool(previous.record or previous.ordinal)
        if task.act == "open" and not (task.target or task.record or task.ordinal):
            if previous.act == "search":
                task = replace(task, record=previous.value)
            elif is_opened and (not task.kind or _ITS.search(fold(task.text))):
                continue
        if is_opened and task.act in ("create", "do") and task.kind and _ADDS.match(fold(task.text)):
            # To add a label or a member to an open record is to give it one, not to make one.
            value = task.value or task.record
            task = Task("set", task.text, task.gist, task.kind, value=value) if value else task
        if task.act == "submit" and task.target and previous.act in ("", "open"):
            task = replace(task, act="do")  # nothing was filled in, so it is a command like any other
        if task.act == "create":
            task = _creation(task, previous)
        elif previous.act == "create" and task.act in VALUE_ACTS and not previous.value and not task.target:
            task = replace(task, target="name", implied=True) if _NAMING.search(fold(task.text)) else task
        elif previous.act in FORM_ACTS and task.act in FORM_ACTS and same(previous.record, task.record):
            task = replace(task, record="")
        elif previous.act in FORM_ACTS and task.act == "reload" and not re.search(r"page|tab", task.text):
            task = replace(task, act="submit", target="refresh")  # reloading would throw the fills away
        yield (previous := task)


def _creation(task: Task, previous: Task) -> Task:
    """What is left of the target beside "add" or "new" is the kind, or else a property."""
    rest = " ".join(_MAKING.sub(" ", fold(task.target)).split())
    if fold(task.kind) not in ("", "one"):
        return replace(task, target=rest)
    return replace(task, target="", kind=rest or previous.target or previous.kind or task.place)


def _parts(task: Task) -> Iterator[Task]:
    yield task
    if task.act == "create" and task.value:
        name = Task("fill", task.text, "name", "name", value=task.value, kind=task.kind, implied=True)
        yield replace(name, literal_value=task.literal_value)
    if task.act == "create" and task.target:
        yield Task("on", task.text, task.target, task.target, kind=task.kind, implied=True)


def _with_saving(tasks: Sequence[Task]) -> Iterator[Task]:
    """A goal that states an outcome wants the form saved, although it doesn't say so."""
    unsaved: Task | None = None
    for task, following in zip(tasks, [*tasks[1:], None], strict=False):
        yield task
        if task.act in _SAVED_ACTS or (task.act in FORM_ACTS and task.record and task.target):
            unsaved = unsaved or task
        elif task.act not in FORM_ACTS:
            unsaved = None
        moves_on = (
            not following or following.act in ("open", "create", "search", "back", "url") or following.record
        )
        if unsaved and task.act in FORM_ACTS and moves_on:
            yield Task("submit", unsaved.text, unsaved.gist, kind=unsaved.kind, implied=True)
            unsaved = None
