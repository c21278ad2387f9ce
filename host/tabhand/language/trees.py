"""From labelled clauses to a `Goal`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tabhand.intent.records import And, Described, Except, Not, One, Predicate, Records, conjuncts
from tabhand.intent.tree import (
    Ask,
    CloseTabs,
    Compose,
    Count,
    Create,
    Do,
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
    Quantifier,
    Read,
    Repeat,
    Seq,
    Set,
    Step,
    parts,
    sequence,
)
from tabhand.language.clauses import Clause, Span
from tabhand.language.exports import export_of
from tabhand.language.nesting import TESTS, Branch, nested
from tabhand.language.selection import all_of, count_test, many_records, one_record
from tabhand.language.steps import fields_of, source_of, steps_of
from tabhand.language.wordlists import WORDS
from tabhand.text.values import shape_of
from tabhand.text.words import content, fold, words

_VALUE_ACTS = ("fill", "set", "post", "append", "create")
_LOOPING_ACTS = (
    "open",
    "do",
    "fill",
    "set",
    "raise",
    "lower",
    "post",
    "append",
    "check",
    "uncheck",
    "on",
    "off",
)
# Whatever the tagger makes of it, "don't delete" must never become a deletion.
_FORBIDS = re.compile(r"(?:(?:and|but|please) )*(?:don.?t|do not|never|without) (?!want|need|forget|disturb)")


@dataclass(frozen=True)
class Built:
    goal: Goal
    repairs: int
    """How many of the labels made no sense together."""
    unplaced: tuple[str, ...]
    """Marked words for which the tree has no place."""


def goal_of(clauses: Sequence[Clause]) -> Built:
    clauses = [_forbidding(clause) for clause in clauses]
    # In "otherwise don't", the prohibition is only an empty branch.
    bans = [
        clause
        for before, clause in zip([None, *clauses], clauses, strict=False)
        if clause.act == "no" and not (before and clause.link and before.act in ("else", *TESTS))
    ]
    real, unplaced = _with_background([clause for clause in clauses if clause not in bans])
    top, repairs = nested(_with_tabs_of_transfers(real))
    builder = _Builder(bans)
    root = sequence(*builder.block(top))
    forbidden = tuple(ban.joined("T") or ban.joined("RX") or ban.gist for ban in bans)
    return Built(Goal(root, forbidden), repairs + builder.repairs, (*unplaced, *builder.unplaced))


def _forbidding(clause: Clause) -> Clause:
    is_deed = clause.act in ("do", "submit", "open", "create") and not clause.tagged("X")
    ban = _FORBIDS.match(fold(clause.text)) if is_deed else None
    is_label = ban and any(span.start < ban.end() - 1 for span in clause.tagged("T") if span.quoted)
    return replace(clause, act="no") if ban and not is_label and "," not in clause.text else clause


def _with_background(clauses: list[Clause]) -> tuple[list[Clause], list[str]]:
    """Chatter is dropped, but the record that it names goes to the clause beside it."""
    real = [number for number, clause in enumerate(clauses) if clause.act != "info"]
    if not real:
        return [replace(c, act="do" if c.tagged("T") else "open") for c in clauses[-1:]], []
    unplaced: list[str] = []
    for number, info in enumerate(clauses):
        if info.act != "info":
            continue
        nearest = next((later for later in real if later > number), real[-1])
        clause, lent = clauses[nearest], list(info.tagged("P"))
        is_many = clause.many or clause.act == "each"
        if is_many and info.tagged("R") and not WORDS["possessive"] & set(words(clause.text)):
            unplaced += info.all("R")  # They may be the ones to take, or the ones to spare.
        elif is_many:
            own = (s for s in clause.spans if s.tag != "R" or fold(s.text) not in WORDS["possessive"])
            clause, lent = replace(clause, spans=(*own, *_lent(info.tagged("R")))), lent
        elif clause.act == "create":
            lent += [replace(span, tag="V") for span in info.tagged("V") or info.tagged("R")] + info.tagged(
                "K"
            )
        elif not clause.tagged("RO") and (number < nearest or len(real) == 1):
            lent += info.tagged("RO") + (info.tagged("K") if info.tagged("R") else [])
        if clause.act in _VALUE_ACTS[:-1] and not clause.tagged("D"):
            lent += info.tagged("V")
        spans = (*clause.spans, *_lent([span for span in lent if not clause.tagged(span.tag)]))
        # The reason may say more than a verb of one word.
        is_terse = clause.act == "do" and not info.tagged("R") and len(content(clause.joined("T"))) < 2
        gist = f"{info.gist} {clause.gist}" if is_terse and number < nearest else clause.gist
        clauses[nearest] = replace(clause, spans=spans, gist=gist, background=info.text)
    return [clauses[number] for number in real], unplaced


def _with_tabs_of_transfers(clauses: list[Clause]) -> list[Clause]:
    """In "copy the code, go to the mail tab and paste it", the tab is where the value goes."""
    for number in range(len(clauses) - 2, 0, -1):
        take, way, put = clauses[number - 1 : number + 2]
        if (take.act, way.act, put.act) == ("take", "open", "put") and way.tagged("B"):
            clauses[number : number + 2] = [replace(put, spans=(*put.spans, *_lent(way.tagged("B"))))]
    return clauses


def _lent(spans: Sequence[Span]) -> list[Span]:
    """They stand nowhere in the text of the clause that gets them."""
    return [replace(span, start=0, end=0) for span in spans]


def _mixes_sorts(values: Sequence[str]) -> bool:
    return len({shape_of(value) in ("email", "url", "phone") for value in values}) > 1


def _names_one(clause: Clause) -> bool:
    """A path is one record's name, and no condition on many."""
    return not clause.tagged("KQOX") and bool(re.fullmatch(r"[\w.-]*[^\W\d](/[\w.-]+)+", clause.joined("R")))


def _without(clause: Clause, tags: str) -> Clause:
    return replace(clause, many=False, spans=tuple(span for span in clause.spans if span.tag not in tags))


def _tab_name(tab: str) -> str:
    """ "Billing" for "Billing tab"."""
    pieces = (piece for piece in re.split(r"[ -]|(?=标签|选项卡)", tab) if fold(piece) not in WORDS["tab"])
    return " ".join(pieces).strip()


def _on_page(clause: Clause) -> Open:
    """The way to one of the page's own tabs."""
    tab = clause.joined("B")
    name = _tab_name(tab)
    span = Span("O" if words(name) and set(words(name)) <= _POSITIONS else "T", name)
    own = replace(clause, act="open", spans=(span, *[Span("W", "tab")] * (name != tab)))
    step = fields_of(own, Open)
    assert isinstance(step, Open)
    return step


_POSITIONS = frozenset(("first", "second", "third", "fourth", "fifth", "last"))


def _narrowed(records: Records, test: Predicate) -> Records:
    return replace(records, where=all_of([*conjuncts(records.where), test]))


class _Builder:
    def __init__(self, bans: Sequence[Clause]) -> None:
        self.repairs = 0
        self.unplaced: list[str] = []
        self._spared = [name for ban in bans for name in ban.all("RX")]

    def block(self, branches: Sequence[Branch]) -> Iterator[Intent]:
        rest = list(branches)
        while rest:
            branch = rest.pop(0)
            clause = branch.clause
            if clause.act in ("take", "put"):
                run = [branch]
                while rest and rest[0].clause.act in ("take", "put"):
                    run.append(rest.pop(0))
                yield from self._transfers([each.clause for each in run])
            elif clause.act == "write":
                texts = [clause.text]
                while rest and rest[0].clause.act == "write":
                    texts.append(rest.pop(0).clause.text)
                yield Compose(", ".join(texts))
            elif clause.act == "again":
                # What follows "same again" only says what differs.
                changes = [
                    clause.stretch("CV"),
                    *(b.clause.text for b in rest if b.clause.act in _VALUE_ACTS),
                ]
                rest = [b for b in rest if b.clause.act not in _VALUE_ACTS]
                yield Repeat(clause.joined("O"), ", ".join(filter(None, changes)), clause.joined("K"))
            elif clause.tagged("B") and clause.act not in ("close", "ask", *TESTS):
                # The goal goes on in that tab, until it names another.
                there = []
                while rest and not rest[0].clause.tagged("B"):
                    there.append(rest.pop(0))
                yield self._in_tab(branch, there)
            else:
                yield from self._nodes(branch)

    def _in_tab(self, branch: Branch, later: list[Branch]) -> InTab:
        clause = branch.clause
        only_goes = clause.act == "open" and not clause.tagged("TRKOV")
        own = replace(branch, clause=replace(_without(clause, "B"), many=clause.many))
        nodes = list(self.block(later if only_goes else [own, *later]))
        return InTab(
            clause.joined("B"), sequence(*nodes) if nodes else None, sequence(_on_page(clause), *nodes)
        )

    def _nodes(self, branch: Branch) -> Iterator[Intent]:
        clause = replace(branch.clause, many=False) if _names_one(branch.clause) else branch.clause
        if clause.act == "each" or clause.many:
            # An exception that is said after the loop's body is the loop's.
            for child in (c for c in branch.children if not (c.clause.many or c.is_control)):
                clause = replace(clause, spans=(*clause.spans, *_lent(child.clause.tagged("X"))))
                child.clause = _without(child.clause, "X")
        body = list(self.block(branch.children))
        match clause.act:
            case "no":
                return
            case "if" | "unless":
                yield self._test(branch, body)
            case "each":
                yield self._loop(clause, body)
            case "create" if _mixes_sorts(clause.all("V")):
                # A name and an address are one record's fields, and no list of records.
                name, *others = clause.tagged("V")
                yield fields_of(
                    replace(clause, many=False, spans=(*_without(clause, "V").spans, name)), Create
                )
                for value in others:
                    yield from steps_of(replace(clause, act="set", many=False, spans=(value,)))
                yield from body
            case "create" if clause.many:
                step = fields_of(clause, Create)
                for number in range(len(step.values) or 1):
                    yield from (replace(step, values=step.values[number : number + 1]), *body)
            case "check" if clause.many and body:
                yield self._loop(clause, body)  # Ticking is only the way to the command.
            case act if clause.many and act in _LOOPING_ACTS:
                yield self._loop(clause, [*steps_of(_without(clause, "RKOQX")), *body])
            case "else":
                self.unplaced.append(clause.text)
                yield from body
            case _:
                self.unplaced += clause.all("X") if clause.act not in ("ask", "export", "close") else ()
                self.unplaced += clause.all("C") if clause.act not in ("other", "ask") else ()
                yield from (*self._leaves(clause), *body)

    def _leaves(self, clause: Clause) -> Iterator[Intent]:
        whole = Do(clause.text, source=source_of(clause))
        match clause.act:
            case "ask":
                yield self._question(clause)
            case "export":
                yield export_of(clause)
            case "close":
                yield CloseTabs(clause.stretch("QBX") if clause.tagged("B") else clause.text, whole)
            case "other":
                said = clause.joined("CO").split()
                yield Other(" ".join(word for word in said if fold(word) not in WORDS["other"]))
            case "load":
                yield LoadAll(Gesture(values=(Literal("bottom"),), source=whole.source, kind="scroll"))
            case _:
                yield from steps_of(clause)

    def _question(self, clause: Clause) -> Intent:
        tab, question = clause.joined("B"), clause.text
        if tab and not clause.tagged("TKRO"):
            return ListTabs(tab, question)
        if tab:
            span = clause.tagged("B")[0]
            lead = re.sub(
                r"(?i)(\b(over )?(in|on|from|im|en|dans|sur) )?(\b(the|my|dem|la|mi|mon) |l['’]|在)?$",
                "",
                question[: span.start],
            )
            question = f"{lead} {question[span.end :].lstrip(',:里中上的')}".strip()
        ask = Ask(question, Open(clause.joined("T") or question, source=source_of(clause)))
        return InTab(tab, ask, sequence(_on_page(clause), ask)) if tab else ask

    def _loop(self, clause: Clause, body: list[Intent]) -> ForEach:
        records = many_records(clause)
        for name in self._spared:
            records = _narrowed(records, Except(Records(where=Described(name)), name))
        place = fields_of(clause).place
        # "For each ticket, close the ticket" names no other record.
        body = [
            replace(n, records=None)
            if isinstance(n, Step) and _is_bare(n.records) and not isinstance(n, Create)
            else n
            for n in body
        ]
        if place and body and isinstance(body[0], Step):
            body[0] = replace(body[0], place=body[0].place or place)
        self.repairs += not body
        says_all = bool(clause.tagged("QXO")) or clause.act == "each"
        return ForEach(records, sequence(*body), says_all, source_of(clause))

    def _test(self, branch: Branch, body: list[Intent]) -> Intent:
        clause = branch.clause
        others = [node for other in branch.otherwise for node in self.block(other.children)]
        said = clause.stretch("TC") if len(clause.tagged("TC")) < 2 else clause.joined("TC")
        self.repairs += not clause.tagged("C") or not (body or others)
        self.unplaced += clause.all("VB")
        count = count_test(clause.joined("C")) if not clause.tagged("T") else None
        test: Predicate | Count = count or Described(said or clause.text)
        said_all = set(words(clause.joined("Q")))
        quantifier: Quantifier = "" if not said_all else "any" if said_all & WORDS["any"] else "all"
        subject = many_records(clause) if count or quantifier else one_record(clause)
        # "Delete all drafts unless they are starred" narrows the drafts.
        if len(body) == 1 and isinstance(loop := body[0], ForEach) and isinstance(test, Described):  # noqa: SIM102
            if not others and not clause.tagged("RKOQ") and branch.children[0].clause.link == ">":
                return replace(
                    loop, records=_narrowed(loop.records, test if clause.act == "if" else Not(test))
                )
        first = next((node for node in parts(sequence(*body)) if isinstance(node, Step)), None)
        if _is_bare(subject) and first and not _is_bare(first.records):
            subject = first.records
        then, otherwise = (sequence(*nodes) if nodes else None for nodes in (body, others))
        then, otherwise = (then, otherwise) if clause.act == "if" else (otherwise, then)
        return If(test, subject, then, otherwise, quantifier, source_of(clause))

    def _transfers(self, clauses: list[Clause]) -> Iterator[Intent]:
        takes, puts = ([c for c in clauses if c.act == act] for act in ("take", "put"))
        if not (takes and puts):
            self.repairs += 1
            yield from (*map(self._question, takes), *(step for put in puts for step in steps_of(put)))
            return
        reads = [
            Read(what, one_record(take), take.joined("B"), take.text)
            for take in takes
            for what in (take.all("T") if _is_list(take) else [take.joined("T")])
        ]
        fields = [
            (name, put) for put in puts for name in (put.all("T") if _is_list(put) else [put.joined("T")])
        ]
        if len(fields) != len(reads):
            # One value into several fields, or several values into the fields of their own names.
            fields, reads = (
                (fields, reads * len(fields)) if len(reads) == 1 else ([("", puts[0])] * len(reads), reads)
            )
        steps = [
            (put.joined("B"), replace(fields_of(put, Set, how="fill"), target=name, values=(read,)))
            for (name, put), read in zip(fields, reads, strict=True)
        ]
        for tab in dict.fromkeys(tab for tab, _ in steps):
            body = sequence(*(step for own, step in steps if own == tab))
            way = _on_page(next(put for put in puts if put.joined("B") == tab))
            yield InTab(tab, body, Seq((way, *parts(body)))) if tab else body


def _is_list(clause: Clause) -> bool:
    between = clause.between("T")
    return "," in between or "、" in between or bool(WORDS["joint"] & set(words(between)))


def _is_bare(records: Records | None) -> bool:
    """It says no more than "it" or "the invoice"."""
    return records is None or (records.where == And() and records.take == One())
