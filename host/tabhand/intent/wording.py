"""A tree in plain words, one step a line, for the first card and for `--json`."""

from collections.abc import Iterator

from tabhand.intent.records import All, And, Described, Except, First, Not, Nth, Predicate, Records, Text
from tabhand.intent.tree import (
    Ask,
    CloseTabs,
    Compose,
    Count,
    Create,
    Detail,
    Export,
    Filter,
    ForEach,
    Gesture,
    Goal,
    If,
    InTab,
    Intent,
    ListTabs,
    Literal,
    LoadAll,
    Open,
    Other,
    Read,
    Relative,
    Repeat,
    Search,
    Seq,
    Set,
    Sort,
    Step,
    Toggle,
    Undo,
    Value,
)

_ENDS = {"date": ("oldest", "newest"), "price": ("cheapest", "most expensive")}
_COUNTS = {">": "more than", ">=": "at least", "<": "fewer than", "<=": "at most", "=": "exactly"}
_GESTURES = {"double": "Double-click", "hover": "Point at", "key": "Press", "url": "Open", "back": "Go back"}


def reading_of(goal: Goal) -> str:
    return "\n".join([*lines_of(goal.root), *(f"Never: {_quoted(words)}" for words in goal.forbidden)])


def _quoted(text: str) -> str:
    return f"“{' '.join(text.split())}”"


def _joined(*pieces: str | None) -> str:
    return " ".join(filter(None, pieces))


def _tests(test: Predicate) -> Iterator[str]:
    match test:
        case And():
            yield from (words for part in test.tests for words in _tests(part))
        case Not():
            yield from (f"not {words}" for words in _tests(test.test))
        case Except():
            yield f"except {_quoted(test.words)}"
        case Described() | Text():
            yield _quoted(test.words)


def _rank(records: Records) -> str:
    order, take = records.order, records.take
    number = take.position if isinstance(take, Nth) else take.count if isinstance(take, First) else 0
    count = f"no. {number}" if isinstance(take, Nth) else str(abs(number)) * (abs(number) > 1)
    if order:
        end = _ENDS.get(order.measure, ("lowest", "highest"))[order.descending]
        by = order.field or ("" if order.measure in _ENDS else order.measure)
        return _joined("the", count, end, by and f"by {_quoted(by)}")
    if isinstance(take, Nth) and abs(number) > 1:
        return f"no. {abs(number)}" + " from the end" * (number < 0)
    return (
        _joined("the last" if number < 0 else "the first", str(abs(number)) * (abs(number) > 1))
        if number
        else ""
    )


def records_in_words(records: Records) -> str:
    tests, rank = list(_tests(records.where)), _rank(records)
    if isinstance(records.where, Text):
        return _joined(rank or (records.kind and "the"), records.kind, *tests)
    if not tests:
        return _joined(rank or ("all" if records.take == All() else "the"), records.kind or "rows")
    lead = f"{rank} of" if rank else "all" if records.take == All() else "the one of"
    return _joined(lead, ", ".join(tests), "on this page" * (records.scope == "page"))


def _value(value: Value) -> str:
    match value:
        case Literal():
            return _quoted(value.text)
        case Detail():
            return f"your saved details ({_quoted(value.words)})"
        case Read():
            of = f"of {records_in_words(value.records)}" if value.records and value.what else ""
            what = _quoted(value.what or value.question)
            return _joined("what the page shows as", what, of, value.tab and f"in {_quoted(value.tab)}")
    return "a value that you will be asked for"


def _step(step: Step) -> str:
    target = step.target and _quoted(step.target)
    record = records_in_words(step.records) if step.records else ""
    values, of = " and ".join(map(_value, step.values)), record and f"of {record}"
    match step:
        case Open():
            return _joined("Open", target, of if target else record or "it")
        case Set(values=(Relative() as change,)):
            verb = "Raise" if change.sign > 0 else "Lower"
            return _joined(verb, target or "the number", of, "by", _quoted(change.amount))
        case Set(how="post"):
            return _joined("Post", values, target and f"as {target}", record and f"on {record}")
        case Set(how="append"):
            return _joined("Add", values, target and f"to {target}", of)
        case Set() if step.how == "set" and target:
            return _joined("Set", target, of, "to", values)
        case Set():
            return _joined("Enter", values, target and f"in {target}", record and f"for {record}")
        case Toggle():
            verb = ("Untick", "Tick", "Turn off", "Turn on")[step.on + 2 * step.saves]
            return _joined(
                verb, target or (None if record else "it"), record and (f"for {record}" if target else record)
            )
        case Create():
            return _joined(
                "Create", step.records.kind if step.records else "record", values, target and f"({target})"
            )
        case Search():
            return _joined("Search for", values)
        case Sort() | Filter():
            return _joined(
                f"{type(step).__name__}:",
                target,
                values,
                ", ".join(_tests((step.records or Records()).where)),
            )
        case Gesture():
            return _joined(_GESTURES.get(step.kind, step.kind.title()), values, target, record)
    if step.target and not (step.quoted or step.widget):
        return _joined(
            step.target[0].upper() + step.target[1:],
            record and f"({record})" if " " in step.target else record,
        )
    return _joined(
        "Press", target or record or f"the {step.widget or 'control'}", target and record and f"for {record}"
    )


def _below(node: Intent | None) -> Iterator[str]:
    yield from (f"  {line}" for line in (lines_of(node) if node else ["Do nothing"]))


def condition_in_words(node: If) -> str:
    subject = records_in_words(node.subject) if node.subject else "it"
    if isinstance(node.test, Count):
        amount = {">": "any", "=": "no"}.get(node.test.op) if not node.test.value else None
        amount = amount or f"{_COUNTS[node.test.op]} {node.test.value}"
        return f"there are {amount} {subject.removeprefix('all ')}"
    return _joined("any of" * (node.quantifier == "any"), subject, *_tests(node.test))


def lines_of(node: Intent) -> Iterator[str]:
    match node:
        case Step():
            yield _joined(_step(node), node.place and f"in {_quoted(node.place)}")
        case Seq():
            yield from (line for part in node.nodes for line in lines_of(part))
        case ForEach():
            yield f"For {records_in_words(node.records)}:"
            yield from _below(node.body)
        case If():
            yield f"{'If' if node.then else 'Unless'} {condition_in_words(node)}:"
            yield from _below(node.then or node.otherwise)
            if node.then and node.otherwise:
                yield from ("Otherwise:", *_below(node.otherwise))
        case InTab() if node.body:
            yield from (f"In {_quoted(node.tab)}:", *_below(node.body))
        case InTab():
            yield f"Go to {_quoted(node.tab)}"
        case CloseTabs():
            yield f"Close {_quoted(node.tabs)}"
        case ListTabs():
            yield f"List the open {_quoted(node.tabs)}"
        case Ask():
            yield f"Answer {_quoted(node.question)}"
        case Export():
            where = "to the clipboard" if node.to_clipboard else f"as {node.format.upper()}"
            yield _joined("Export", _quoted(node.about) if node.about else "the list", where)
        case Compose():
            yield f"Have the writer do {_quoted(node.request)}"
        case Repeat():
            run = f"the run from {_quoted(node.when)}" if node.when else "the last run"
            yield _joined("Repeat", run, node.changes and _quoted(node.changes))
        case Other():
            yield _joined(
                "Take another than the last run did", node.description and _quoted(node.description)
            )
        case Undo():
            yield "Undo the last run that changed anything"
        case LoadAll():
            yield "Load the whole list"
