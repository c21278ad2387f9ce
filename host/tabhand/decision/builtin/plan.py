"""From a run of the tree's steps to the tasks that the built-in policy pursues."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tabhand.decision.builtin.tasks import TOGGLE_ACTS, VALUE_ACTS, Task, tasks_of
from tabhand.intent.records import All
from tabhand.intent.tree import CloseTabs, Compose, Export, ForEach, InTab, Intent, LoadAll, Step, parts
from tabhand.text.lexicon import FILLERS, MAKES, SAVING
from tabhand.text.words import fold, same, words

FORM_ACTS = (*VALUE_ACTS, *TOGGLE_ACTS)
_SAVED_ACTS = ("create", "set", "post", "append", "on", "off")


@dataclass(frozen=True)
class Plan:
    tasks: tuple[Task, ...]
    forbidden: tuple[str, ...] = ()
    """The words for what must not be done or touched."""
    chance: float = 1
    """Of the least certain part of the reading."""


def plan_of(nodes: Sequence[Intent], forbidden: tuple[str, ...] = ()) -> Plan:
    """A loop is here only for the page's own "all" commands and for its tick boxes."""
    tasks = [part for task in _linked([t for node in nodes for t in _tasks(node)]) for part in _parts(task)]
    if not any(SAVING.search(fold(ban)) for ban in forbidden):
        tasks = list(_with_saving(tasks))
    chances = (node.source.chance for node in nodes if isinstance(node, Step | ForEach))
    return Plan(tuple(tasks), forbidden, min(chances, default=1))


def _tasks(node: Intent) -> Iterator[Task]:
    match node:
        case Step():
            yield from tasks_of(node)
        case ForEach(body=Step() as step) if node.records.take == All():
            yield from tasks_of(replace(step, records=node.records), node.says_all)
        case InTab() | CloseTabs() | Export() | LoadAll():
            yield from (task for part in parts(node.on_page) for task in _tasks(part))
        case _:
            yield Task("write" if isinstance(node, Compose) else "interpret")


def _linked(tasks: Sequence[Task]) -> Iterator[Task]:
    """Resolves "it", "her record" and "a new one" from the task before."""
    previous = Task("")
    for task in tasks:
        is_opened = previous.act == "open" and bool(previous.record or previous.ordinal)
        if task.act == "open" and not (task.target or task.record or task.ordinal):
            if previous.act == "search":
                task = replace(task, record=previous.value)
            elif is_opened and task.kind in ("", previous.kind):
                continue
        if task.act == "submit" and task.target and previous.act in ("", "open"):
            task = replace(task, act="do")  # nothing was filled in, so it is a command like any other
        if task.act == "do" and task.manner.makes and not (task.record or MAKES.search(fold(task.target))):
            task = replace(task, act="create", target="")  # "a new one" says more than its verb
        if task.value and set(words(task.target)) <= FILLERS:
            task = replace(task, target="")  # "for" or "with" names no field
        if task.act == "create":
            task = _creation(task, previous)
        elif previous.act == "create" and task.act in VALUE_ACTS and not previous.value and not task.target:
            task = replace(task, target="name", implied=True)
        elif previous.act in FORM_ACTS and task.act in FORM_ACTS and same(previous.record, task.record):
            task = replace(task, record="")
        elif previous.act in FORM_ACTS and task.act == "reload" and not task.manner.names_page:
            task = replace(task, act="submit", target="refresh")  # reloading would throw the fills away
        yield (previous := task)


def _creation(task: Task, previous: Task) -> Task:
    """What is left of the target beside "add" or "new" is the kind, or else a property."""
    rest = " ".join(MAKES.sub(" ", fold(task.target)).split())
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
        elif task.act == "do" and task.record and not (task.manner.names_gesture or task.manner.edits):
            unsaved = task  # Values that follow a command are what its dialog asks for.
        elif task.act not in FORM_ACTS:
            unsaved = None
        moves_on = (
            not following or following.act in ("open", "create", "search", "back", "url") or following.record
        )
        if unsaved and task.act in FORM_ACTS and moves_on:
            yield Task("submit", unsaved.text, unsaved.gist, kind=unsaved.kind, implied=True)
            unsaved = None
