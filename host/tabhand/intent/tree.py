"""What a goal asks for, as one typed tree. `language` builds it, and `interpreter` carries it out.

Every text in it is a span of the goal. A page may choose a branch or supply a value, and never adds a node.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal as OneOf

from tabhand.intent.records import Operator, Predicate, Records


@dataclass(frozen=True)
class Manner:
    """How a step is asked for. The parser notes it, so that no later code has to read the clause."""

    ensures: bool = False
    """It asks for a state, which may hold already: "make sure that"."""
    names_gesture: bool = False
    """It asks for the press itself, whatever state that leaves: "click", "toggle"."""
    right_clicks: bool = False
    ceases: bool = False
    """It wants something to end: "no longer"."""
    is_terse: bool = False
    """A field and its value with no verb, which says how things are to stand."""
    points: bool = False
    """At what the page shows: "this", "its"."""
    says_it: bool = False
    says_all: bool = False
    edits: bool = False
    makes: bool = False
    replaces: bool = False
    chooses: bool = False
    names_page: bool = False
    descending: bool | None = None
    direction: str = ""
    """Of a scroll or a drag: up, down, left, right, top or bottom."""


@dataclass(frozen=True)
class Source:
    """The clause that a node was read from. The ranker weighs its words, and Laya is given them."""

    text: str = ""
    gist: str = ""
    """Without the names and values in it."""
    background: str = ""
    """What the goal says around it, without asking for anything."""
    names: tuple[str, ...] = ()
    """Its words for controls and values, quoted ones first. Any one may be a control's whole name."""
    listed: str = ""
    """Several values as they were written, for a field that takes them as one text."""
    rank: str = ""
    """Its words for a position or a rank."""
    chance: float = 1
    """Of its least certain word."""
    aside: float = 0
    """The chance that it is only a remark."""
    manner: Manner = Manner()


@dataclass(frozen=True)
class Literal:
    text: str
    quoted: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Relative:
    """What the field holds, moved by an amount such as "10%", "30" or "a week"."""

    sign: OneOf[1, -1]
    amount: str


@dataclass(frozen=True)
class Read:
    """A value that a page shows, or a count or a sum over its list."""

    what: str
    records: Records | None = None
    tab: str = ""
    question: str = field(default="", compare=False)


@dataclass(frozen=True)
class Detail:
    """One of the user's saved details, or a group of them: "my address"."""

    words: str


@dataclass(frozen=True)
class AskUser:
    """The goal gives no value."""


Value = Literal | Relative | Read | Detail | AskUser


@dataclass(frozen=True)
class Step:
    """One thing to do on a page. The policy finds the way to it."""

    target: str = ""
    """The words for the control, the field or the page."""
    values: tuple[Value, ...] = ()
    records: Records | None = None
    """None in the body of a loop means the loop's record."""
    place: str = ""
    widget: str = ""
    quoted: bool = field(default=False, compare=False)
    """The target or the record is spelled as on the page."""
    source: Source = field(default=Source(), compare=False)

    @property
    def acts_on_records(self) -> bool:
        """The others name a kind or an order only to say what they make, find or show."""
        return not isinstance(self, Create | Search | Sort | Filter | Submit | Gesture)


class Open(Step):
    pass


class Do(Step):
    pass


class Submit(Step):
    pass


class Create(Step):
    """Its value is the new record's name, and its target a property such as "private"."""


class Search(Step):
    pass


class Sort(Step):
    pass


class Filter(Step):
    pass


@dataclass(frozen=True)
class Set(Step):
    how: OneOf["fill", "set", "post", "append"] = "set"
    """A `fill` only enters the value. The others want it saved or sent."""


@dataclass(frozen=True)
class Toggle(Step):
    on: bool = True
    saves: bool = True


@dataclass(frozen=True)
class Gesture(Step):
    kind: str = "wait"


@dataclass(frozen=True)
class Seq:
    nodes: tuple["Intent", ...]


@dataclass(frozen=True)
class ForEach:
    records: Records
    body: "Intent"
    says_all: bool = field(default=True, compare=False)
    """Otherwise it has only a plural, which the page may show to be one control's name."""
    source: Source = field(default=Source(), compare=False)


@dataclass(frozen=True)
class Count:
    """How many records there are."""

    op: Operator
    value: Decimal


Quantifier = OneOf["", "any", "all"]


@dataclass(frozen=True)
class If:
    test: Predicate | Count
    subject: Records | None
    """None for the record that the page shows, or that of the loop around it."""
    then: "Intent | None"
    otherwise: "Intent | None" = None
    quantifier: Quantifier = ""
    source: Source = field(default=Source(), compare=False)


@dataclass(frozen=True)
class InTab:
    """Without a body, it only brings the tab forward."""

    tab: str
    body: "Intent | None"
    on_page: "Intent" = field(compare=False)
    """What to do in its place if the tab proves to be one of the page's own."""


@dataclass(frozen=True)
class CloseTabs:
    tabs: str
    on_page: "Intent" = field(compare=False)


@dataclass(frozen=True)
class ListTabs:
    tabs: str
    question: str = field(compare=False)


@dataclass(frozen=True)
class Ask:
    question: str
    on_page: Open = field(compare=False)
    """Where to go if the words prove to name a link."""


Pages = OneOf["all", "this", ""]
Format = OneOf["csv", "json", "tsv", "xlsx"]


@dataclass(frozen=True)
class Export:
    format: Format
    to_clipboard: bool
    about: str
    """The words that say which list, and which of its rows and columns."""
    on_page: Do = field(compare=False)
    """The site's own export."""
    pages: Pages = ""
    name: str = ""
    points: bool = field(default=False, compare=False)
    """It says "this table" or the like, and so does not mean an export that the site offers."""
    says_format: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Compose:
    """It needs text to be written, or judgement."""

    request: str


@dataclass(frozen=True)
class Repeat:
    """An earlier run again. Without `when`, the last one."""

    when: str = ""
    changes: str = ""
    topic: str = ""


@dataclass(frozen=True)
class Other:
    """The last run picked the wrong thing."""

    description: str = ""


@dataclass(frozen=True)
class Undo:
    """Reverses the tab's last run that changed anything."""

    on_page: Do = field(compare=False)
    """The page's own Undo, where no run is left to reverse."""


@dataclass(frozen=True)
class LoadAll:
    on_page: Step = field(compare=False)
    """For a page that has no list."""


Intent = (
    Step
    | Seq
    | ForEach
    | If
    | InTab
    | CloseTabs
    | ListTabs
    | Ask
    | Export
    | Compose
    | Repeat
    | Other
    | Undo
    | LoadAll
)


@dataclass(frozen=True)
class Goal:
    root: Intent
    forbidden: tuple[str, ...] = ()
    """The words for what must not be done or touched, in any node."""

    @property
    def only_reads(self) -> bool:
        """It asks, and does nothing else. The extension then refuses every write."""
        nodes = list(walk(self.root))
        is_question = any(isinstance(node, Ask | ListTabs) for node in nodes)
        return is_question and all(isinstance(node, Ask | ListTabs | Seq | InTab) for node in nodes)


def sequence(*nodes: Intent) -> Intent:
    flat = [part for node in nodes for part in parts(node)]
    return flat[0] if len(flat) == 1 else Seq(tuple(flat))


def parts(node: Intent | None) -> tuple[Intent, ...]:
    return () if node is None else node.nodes if isinstance(node, Seq) else (node,)


def walk(node: Intent | None) -> Iterator[Intent]:
    """The node and all below it, in the goal's order."""
    if node is None:
        return
    yield node
    match node:
        case Seq():
            children: tuple[Intent | None, ...] = node.nodes
        case If():
            children = (node.then, node.otherwise)
        case ForEach() | InTab():
            children = (node.body,)
        case _:
            children = ()
    for child in children:
        yield from walk(child)


def writes(node: Intent | None) -> bool:
    """Whether it may change anything on a site."""
    looks = Open | Search | Sort | Filter | Seq | ForEach | If | InTab | ListTabs | Ask | Export | LoadAll
    return not all(isinstance(part, looks) for part in walk(node))
