"""What a routine is. Any text in a step may hold `{Field}`, which stands for a parameter's value."""

from collections.abc import Callable, Iterator, Mapping
from typing import Literal, Self, get_args

from pydantic import BaseModel, ConfigDict

from tabhand.agent.narration import quoted
from tabhand.protocol.base import TabhandError
from tabhand.protocol.operations import OPERATIONS, ElementOperation, Operation, OperationSpec, PageOperation
from tabhand.routines import templates

VERSION = 2
"""Version 2 added `each`. A routine without it is written as version 1, which every release reads."""
MAX_STEPS = 200

Verb = Literal[ElementOperation, PageOperation, "drop", "tick", "untick", "open", "pause", "check", "each"]
_OWN_VERBS: dict[str, Operation] = {"drop": "select", "tick": "click", "untick": "click", "open": "open_url"}
VERB_OPERATIONS = {name: name for name in OPERATIONS if name in get_args(Verb)} | _OWN_VERBS
"""The operation that carries out each verb. `pause`, `check` and `each` have none."""
VERB_SPECS: dict[str, OperationSpec] = {verb: OPERATIONS[name] for verb, name in VERB_OPERATIONS.items()}
NAMING_VERBS = tuple(verb for verb, spec in VERB_SPECS.items() if spec.target == "element")
"""In a file, these are followed by their target's name, and the others by their value."""


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def texts(self) -> Iterator[str]:
        for _, value in self:
            if isinstance(value, str):
                yield value
            elif isinstance(value, _Part):
                yield from value.texts()

    def rewritten(self, change: Callable[[str], str]) -> Self:
        texts = {key: change(value) for key, value in self if isinstance(value, str)}
        parts = {key: value.rewritten(change) for key, value in self if isinstance(value, _Part)}
        return self.model_copy(update=texts | parts)


class Target(_Part):
    """A control, by what it says and where it stands."""

    name: str = ""
    role: str = ""
    kind: str = ""
    """A field's type."""
    hint: str = ""
    href: str = ""
    dialog: str | None = None
    section: str = ""
    group: str = ""
    column: str = ""
    landmark: str = ""
    row: str = ""
    """What picks its record: the whole of a cell or a link, unless `partly`."""
    by: str = ""
    """The column in which `row` stands."""
    partly: bool = False
    like: str = ""
    """The record that was picked, of those that `row` fits."""
    position: int = 0
    """Picks the record by its place instead. The last is -1."""
    nth: int = 0
    of: int = 0
    """It is the `nth` of so many that nothing else tells apart."""
    twins: tuple[str, ...] = ()
    """Where the other controls of this name stood."""
    beside: tuple[str, ...] = ()
    """Its neighbours, so that none is mistaken for it under a new name."""


class Check(_Part):
    """What the page must show. `*` stands for any text."""

    url: str = ""
    text: str = ""
    element: str = ""


class Each(_Part):
    """A bulk job: one command for whichever rows match when it runs."""

    command: str
    rows: str
    """What picks them: "overdue invoices over $500 except Acme"."""
    outcome: str = ""
    """The state or place that the command ends with."""
    called: str = ""
    """The words in `rows` that only say what kind of record they are."""
    here: bool = False
    """Only the page that is showing."""


class Step(_Part):
    verb: Verb
    target: Target | None = None
    value: str = ""
    onto: Target | None = None
    check: Check | None = None
    each: Each | None = None
    kind: Literal["text", "date", "time"] = "text"
    enter: bool = False
    append: bool = False
    suggestion: bool = True
    saves: bool = False
    """It sent something to the site."""
    optional: bool = False
    """It is taken only if the next step's target is not at hand."""

    def bound(self, values: Mapping[str, str]) -> Self:
        step = self.rewritten(lambda text: templates.fill(text, values))
        is_blank = self.verb == "tick" and self.value and not step.value.strip()
        return step.model_copy(update={"value": "no"}) if is_blank else step

    def in_words(self) -> str:
        target = self.target or Target()
        name, value = quoted(target.name or target.hint or target.role), quoted(self.value)
        if target.row and target.row != target.name:
            name += f" in the row {quoted(target.row)}"
        match self.verb:
            case "type":
                return f"Type {value} into {name}" + (" and press Enter" if self.enter else "")
            case "select":
                return f"Choose {value} in {name}"
            case "drop":
                return f"Drop {value} from {name}"
            case "tick" if self.value:
                return f"Set {name} to {value}"
            case "each" if self.each:
                return f"{self.each.command.capitalize()}: {self.each.rows}"
            case "pause":
                return f"Wait for you: {self.value}"
            case "check":
                wanted = (f"{key} {quoted(text)}" for key, text in self.check or Check() if text)
                return f"Check {', '.join(wanted)}"
        rest = name if self.verb in NAMING_VERBS else self.value
        return f"{self.verb.replace('_', '-').capitalize()} {rest}".strip()


class Routine(_Part):
    description: str = ""
    start: str = ""
    title: str = ""
    """Of the first page."""
    parameters: dict[str, str | None] = {}
    """With their defaults. None is asked for, and `{Other}` follows an earlier one."""
    steps: tuple[Step, ...]
    proof: Check = Check()
    """What the page showed at the end."""

    @property
    def version(self) -> int:
        return VERSION if any(step.each for step in self.steps) else 1

    def parameter(self, label: str) -> str | None:
        """Part of a label will do, where only one field has it."""
        holders = [name for name in self.parameters if templates.holds(name, label)]
        return templates.named(label, self.parameters) or (holders[0] if len(holders) == 1 else None)

    def leader(self, name: str) -> str | None:
        """The earlier parameter whose value this one takes by default."""
        names = list(self.parameters)
        default = self.parameters[name]
        return next((other for other in names[: names.index(name)] if default == f"{{{other}}}"), None)

    def values(self, given: Mapping[str, str]) -> dict[str, str]:
        """The given values over the defaults. One that has neither is left out."""
        chosen = {}
        for label, value in given.items():
            if (name := self.parameter(label)) is None:
                known = ", ".join(map(quoted, self.parameters))
                offer = f"its fields are {known}" if known else "it has none"
                raise TabhandError("bad_request", f"The routine has no field {quoted(label)}: {offer}.")
            chosen[name] = value
        values: dict[str, str] = {}
        for name, default in self.parameters.items():
            leader = self.leader(name)
            if (found := chosen.get(name, values.get(leader) if leader else default)) is not None:
                values[name] = found
        return values
