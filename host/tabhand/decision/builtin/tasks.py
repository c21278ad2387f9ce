"""A step of the tree in the flat form that the scorers were trained on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tabhand.intent import tree
from tabhand.intent.records import Described, Except, Records, Text, conjuncts
from tabhand.text.lexicon import position_of
from tabhand.text.words import fold

VALUE_ACTS = ("fill", "set", "post", "append")
TOGGLE_ACTS = ("check", "uncheck", "on", "off")


@dataclass(frozen=True)
class Task:
    act: str
    text: str = ""
    """For messages, and as words to match with the page's. What it asks for is in the other fields."""
    gist: str = ""
    target: str = ""
    """The words for the control."""
    names: tuple[str, ...] = ()
    """The target's pieces, quoted ones first. Any one may be the control's whole name."""
    value: str = ""
    listed: str = ""
    """Where the value is one of several, all of them as written."""
    sign: int = 0
    """1 or -1 where the value is an amount to add to what the field holds."""
    record: str = ""
    """The content that picks a record."""
    kind: str = ""
    ordinal: str = ""
    place: str = ""
    widget: str = ""
    every: bool = False
    exceptions: tuple[str, ...] = ()
    literal: bool = False
    """The target or the record was quoted."""
    literal_value: bool = False
    background: str = ""
    """What the goal says around it, without asking for anything."""
    manner: tree.Manner = tree.Manner()  # noqa: RUF009 - it is frozen
    may_be_remark: bool = False
    implied: bool = False
    """The goal needs this step without spelling it out."""

    @property
    def position(self) -> int | None:
        return position_of(fold(self.ordinal)) if self.ordinal else None

    @property
    def subject(self) -> str:
        """For a sentence about this task."""
        return self.target or self.record or self.value or self.kind or self.text


def _act(step: tree.Step) -> str:
    match step:
        case tree.Set():
            return step.how
        case tree.Toggle():
            return TOGGLE_ACTS[2 * step.saves + (not step.on)]
        case tree.Gesture():
            return step.kind
    return type(step).__name__.lower()


def name_in(records: Records) -> str:
    """The words that pick them."""
    said = " ".join(test.words for test in conjuncts(records.where) if isinstance(test, Text | Described))
    # Conditions are kept with their kind, which a task has a field for.
    return said if isinstance(records.where, Text) else said.replace(records.kind, "", 1).strip(' "')


def tasks_of(step: tree.Step, every: bool = False) -> Iterator[Task]:
    """One for each of its values. With `every`, its records are all meant."""
    source, records = step.source, step.records or Records()
    task = Task(
        act=_act(step),
        text=source.text,
        gist=source.gist,
        target=step.target,
        names=source.names,
        listed=source.listed,
        record=name_in(records),
        kind=records.kind,
        ordinal=source.rank,
        place=step.place,
        widget=step.widget,
        every=every,
        exceptions=tuple(test.words for test in conjuncts(records.where) if isinstance(test, Except)),
        literal=step.quoted,
        background=source.background,
        manner=source.manner,
        may_be_remark=source.aside > 0.08,
    )
    for value in step.values or (tree.AskUser(),):
        match value:
            case tree.Literal():
                yield replace(task, value=value.text, literal_value=value.quoted)
            case tree.Relative():
                yield replace(task, value=value.amount, sign=value.sign, target=task.target or "quantity")
            case _:
                yield task
