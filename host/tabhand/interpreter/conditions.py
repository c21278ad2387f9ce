"""If and unless: the page says which branch runs. Where it can't, the user is asked."""

from collections.abc import Iterator
from dataclasses import replace

from tabhand.agent.narration import quoted
from tabhand.answers.claims import stated_table
from tabhand.decision.builtin.tasks import name_in
from tabhand.intent.records import And, Described, One, Predicate, Records
from tabhand.intent.tree import Count, If, Open, Step, walk
from tabhand.intent.wording import condition_in_words, records_in_words
from tabhand.interpreter import steps
from tabhand.interpreter.asking import choose
from tabhand.interpreter.context import Context, Row
from tabhand.interpreter.listing import Listing
from tabhand.interpreter.reading import read
from tabhand.interpreter.results import NOTHING, as_way, blocked, followed_by, in_turn, is_met
from tabhand.interpreter.truth import Truth, truth_of
from tabhand.page import query
from tabhand.protocol.answers import Content
from tabhand.protocol.runs import RunResult
from tabhand.text.words import coverage

_UNKNOWN = Truth(None, "")


def branch(context: Context, node: If) -> RunResult:
    return in_turn(_Test(context, node).results())


class _Test:
    def __init__(self, context: Context, node: If) -> None:
        self._context, self._node, self._way = context, node, NOTHING
        self._row, self._is_lost = context.row, False

    def results(self) -> Iterator[RunResult]:
        node, browser = self._node, self._context.job.browser
        start, truth = browser.observe().url, self._truth()
        yield self._way
        if truth.holds is None and self._is_lost and browser.observe().url != start:
            # The branch would act on whatever page the search ended on.
            yield blocked(
                f"Found no page that tells whether {condition_in_words(node)}. Nothing was changed."
            )
        if truth.holds is None:
            text = f"Tabhand can't tell from this page whether {condition_in_words(node)}. Is that so?"
            holds = choose(self._context.job, text, ["Yes, it is", "No, it isn't"]) == 0
            truth = Truth(holds, f"You said {'yes' if holds else 'no'}")
        chosen = node.then if truth.holds else node.otherwise
        yield RunResult(status="done", reason=f"{truth.evidence}{'' if chosen else ', so nothing was done'}.")
        if chosen:
            yield self._context.on(self._row).run(chosen)

    def _truth(self) -> Truth:
        test, subject = self._node.test, self._node.subject
        name = name_in(subject) if subject else ""
        if isinstance(test, Count) or self._node.quantifier:
            return self._of_list(subject or Records(), test)
        is_bare = subject is None or (subject.where == And() and subject.take == One())
        if is_bare and (row := self._row):
            return self._of_row(row, test)
        content = read(self._context.job, condition_in_words(self._node))
        headings = (content.page.title, *content.page.headings[:2])
        is_shown = (
            name and not steps.needs_list(subject) and any(coverage(name, each) == 1 for each in headings)
        )
        if subject is None or is_shown:
            return self._of_page(content, test)
        if is_bare and (truth := self._of_page(content, test)).holds is not None:
            return truth
        return _UNKNOWN if self._must_stay(subject) else self._of_one(subject, test, is_bare)

    def _must_stay(self, subject: Records) -> bool:
        """The branch is about "this" record and the test about another, so leaving would lose the first."""
        return subject.where != And() and any(
            isinstance(step, Step)
            and step.source.manner.points
            and step.source.manner.says_it
            and (step.records is None or step.records.where == And())
            for step in walk(self._node)
        )

    def _listing(self, records: Records) -> Listing | None:
        listing = Listing.of(self._context, records)
        self._went(listing if isinstance(listing, RunResult) else listing.way if listing else NOTHING)
        return listing if isinstance(listing, Listing) else None

    def _went(self, result: RunResult) -> bool:
        """A way that only led nowhere leaves the test to the user."""
        self._is_lost = not is_met(result)
        self._way = followed_by(
            self._way,
            as_way(result.model_copy(update={"status": "done"}))
            if result.status == "blocked"
            else as_way(result),
        )
        return is_met(result)

    def _of_page(self, content: Content, test: Predicate) -> Truth:
        return truth_of(test, stated_table(content), 0, self._context.meaning)

    def _of_row(self, row: Row, test: Predicate) -> Truth:
        """What the list does not show of a record, its own page may."""
        truth = truth_of(test, row.table, row.at, self._context.meaning)
        if truth.holds is not None:
            return Truth(truth.holds, f"For {quoted(row.name)}, {truth.evidence}")
        if not self._went(steps.pursue(self._context.on(row), [Open()])):
            return _UNKNOWN
        self._row = None
        return self._of_page(read(self._context.job, condition_in_words(self._node)), test)

    def _of_one(self, subject: Records, test: Predicate, is_bare: bool) -> Truth:
        if is_bare:
            # "The draft", in a list of which one row is a draft.
            subject = replace(subject, where=Described(subject.kind), kind="")
        row = None
        if listing := self._listing(subject):
            found = listing.select()
            is_known = len(found.rows) == 1 and not (listing.walk.gap or found.guesses)
            row = listing.show(found.rows[0]) if is_known else None
            listing.walker.close(stay=row is not None)
            self._went(listing.moves())
        if row:
            self._row = row
            return self._of_row(row, test)
        if is_bare or steps.needs_list(subject) or not is_met(self._way):
            return _UNKNOWN
        source = replace(self._node.source, gist=subject.kind)
        if not self._went(steps.pursue(self._context.on(None), [Open(records=subject, source=source)])):
            return _UNKNOWN
        return self._of_page(read(self._context.job, condition_in_words(self._node)), test)

    def _of_list(self, subject: Records, test: Predicate | Count) -> Truth:
        if (listing := self._listing(subject)) is None:
            return _UNKNOWN
        found = listing.select()
        listing.walker.close()
        self._went(listing.moves())
        # A word that no row has, and that is no row's typo, is a state that none is in.
        is_none = all(doubt.kind == "unmatched" and not doubt.options for doubt in found.doubts)
        if listing.walk.gap or found.unread or found.guesses or not is_none or not listing.is_of_kind:
            return _UNKNOWN
        rows, which = found.tentative, records_in_words(subject)
        if isinstance(test, Count):
            return Truth(
                query.compares(len(rows), test.op, test.value),
                f"The list has {len(rows):,} {which.removeprefix('all ')}",
            )
        held = [truth_of(test, listing.table, at, self._context.meaning).holds for at in rows]
        decides = self._node.quantifier == "any"
        if decides not in held and (None in held or not held):
            return _UNKNOWN
        return Truth(
            decides if decides in held else not decides,
            f"That is so for {held.count(True):,} of {len(rows):,} rows",
        )
