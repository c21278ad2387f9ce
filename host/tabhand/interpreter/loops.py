"""Nodes about the rows of a list: one command for many rows, a body for each, or the one that ranks first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tabhand.agent.narration import quoted
from tabhand.bulk.requests import request_of
from tabhand.bulk.sweep import MAX_ITEMS
from tabhand.intent.records import All, Described, First, Predicate, Records, conjuncts
from tabhand.intent.tree import ForEach, Intent, LoadAll, Open, Step, Toggle, parts, sequence, walk, writes
from tabhand.intent.wording import records_in_words
from tabhand.interpreter import bulk, steps
from tabhand.interpreter.asking import choose
from tabhand.interpreter.context import Context
from tabhand.interpreter.listing import Listing, in_place
from tabhand.interpreter.results import blocked, followed_by, in_turn, is_met
from tabhand.page import query
from tabhand.page.cursor import Stuck
from tabhand.page.walker import Walker
from tabhand.protocol.runs import RunResult


def takes_all(records: Records, tests: Sequence[Predicate]) -> bool:
    """Whether the tests say no more than what kind of record it is."""
    return records.take == All() and all(test == Described(records.kind) for test in tests)


def for_each(context: Context, node: ForEach) -> RunResult:
    first = next((part for part in walk(node.body) if isinstance(part, Step)), Step())
    way, records = in_place(context, node.records, first.place)
    body = sequence(*(replace(part, place="") if part is first else part for part in parts(node.body)))
    return in_turn(_attempts(context, replace(node, records=records, body=body), way))


def _attempts(context: Context, node: ForEach, way: RunResult) -> Iterator[RunResult]:
    """As a bulk job under one card if the list has a command for it, and else row by row."""
    yield way
    if request := request_of(node, context.goal.forbidden):
        result, is_declined = bulk.sweep(context.job, node.source.text, request, context.reader)
        yield result
        if not is_declined:
            return
    records, is_one_step = node.records, isinstance(node.body, Step)
    has_own_command = (
        isinstance(node.body, Step) and not node.body.values and takes_all(records, conjuncts(records.where))
    )
    if (has_own_command and (request or not node.says_all)) or (
        isinstance(node.body, Toggle) and not node.body.saves
    ):
        # Such as "Mark all as read", "Accept cookies", or the tick boxes of a form.
        yield steps.pursue(context, [node])
        return
    listing = Listing.of(context, records)
    if isinstance(listing, Listing) and is_one_step and _is_of_other_things(listing, node):
        listing.walker.close()
        listing = None
    if isinstance(listing, Listing):
        yield from _row_by_row(context, node, listing)
    elif listing or not is_one_step or records.take != All():
        yield listing or blocked(f"Found no list here of {records_in_words(records)}.")
    else:
        yield steps.pursue(context, [node])


def _is_of_other_things(listing: Listing, node: ForEach) -> bool:
    """ "Turn off all e-mail alerts", on a page of settings that also has a list."""
    found = listing.select()
    is_unmatched = not found.tentative and any(doubt.kind == "unmatched" for doubt in found.doubts)
    return is_unmatched and (not node.says_all or isinstance(node.body, Toggle))


def _chosen(context: Context, listing: Listing, records: Records) -> query.Selection | RunResult:
    """The rows, or why nothing is done."""
    if listing.walk.gap:
        return blocked(
            f"It takes the whole list to tell which rows are meant, and {listing.walk.gap}. "
            "Nothing was changed."
        )
    found = listing.select(context)
    if found.doubts:
        return blocked(f"{found.doubts[0].question} Nothing was changed.")
    if not found.rows:
        return blocked(
            f"None of the {listing.table.size:,} rows is {records_in_words(records)}, so nothing was done."
        )
    if found.guesses:
        text = f"{' '.join(found.guesses)} Is that what you mean?"
        if choose(context.job, text, ["Yes, go on", "No, stop"]):
            return blocked(f"{' '.join(found.guesses)} You said no, so nothing was changed.")
    return found


def _row_by_row(context: Context, node: ForEach, listing: Listing) -> Iterator[RunResult]:
    yield followed_by(listing.way, listing.moves())
    if isinstance(found := _chosen(context, listing, node.records), RunResult):
        listing.walker.close()
        yield followed_by(listing.moves(), found)
        return
    rows, done, missed = found.rows, list[RunResult](), list[int]()
    if len(rows) > MAX_ITEMS:
        yield RunResult(
            status="limit", reason=f"{len(rows):,} rows match, and one job does {MAX_ITEMS:,} at most."
        )
    context.job.listener.notice(f"{len(rows):,} of {listing.table.size:,} rows match: {listing.named(rows)}.")
    # Only their order tells twins apart, so the last goes first.
    for at in rows[::-1] if listing.has_twins(rows) else rows:
        try:
            row = listing.show(at)
            result = context.on(row).run(node.body) if row else None
        except Stuck as stuck:
            result = blocked(f"The list could not be shown again: {stuck}.")
        yield listing.moves()
        if result is None:
            missed.append(at)
            continue
        so_far = (
            f"{len(done):,} of {len(rows):,} rows were done before {listing.named([at])}. {result.reason}"
        )
        done.append(result)
        yield result.model_copy(update={"reason": "" if is_met(result) else so_far})
    listing.walker.close(stay=not writes(node.body))
    yield followed_by(listing.moves(), _account(listing, found, done, missed))


def _account(
    listing: Listing, found: query.Selection, done: Sequence[RunResult], missed: Sequence[int]
) -> RunResult:
    """A count is of proved rows only."""
    proved = sum(result.status == "done" for result in done)
    doubt = next((f" Of another: {result.reason}" for result in done if result.status != "done"), "")
    gone = f" These had changed or gone, and were left: {listing.named(missed)}." if missed else ""
    unread = query.unread_in_words(found.unread)
    last = f" Of the last: {done[-1].reason}" if done and not doubt else ""
    count = f"{proved:,} of {len(found.rows):,} rows are done: {listing.named(found.rows)}."
    reason = f"{count}{last}{doubt}{gone} {unread}"
    is_whole = proved == len(found.rows) and not unread
    return RunResult(
        status="done" if is_whole else "unverified",
        reason=f"{reason.strip()} {listing.walk.coverage}".strip(),
    )


def on_one(context: Context, step: Step, following: Sequence[Intent]) -> RunResult:
    """A step on the record that a rank or a condition picks, and the plain steps that go on from it."""
    assert step.records
    way, records = in_place(context, step.records, step.place)
    if not is_met(way):
        return way
    if isinstance(listing := Listing.of(context, records), RunResult):
        return followed_by(way, listing)
    step, order = replace(step, place=""), records.order
    has_no_column = listing is None or any(doubt.kind == "column" for doubt in listing.select().doubts)
    # Lists without dates have their newest on top. And a wrong page harms nothing.
    is_on_top = order and order.measure == "date" and order.descending and records.take == First(1)
    if has_no_column and (is_on_top or (isinstance(step, Open) and not following and not listing)):
        if listing:
            listing.walker.close()
            way = in_turn([way, listing.way, listing.moves()])
        result = steps.pursue(context.on(None), [step, *following])
        if listing and result.status == "done" and any(map(writes, (step, *following))):
            doubt = "The list shows no dates, so its top row was taken for the newest."
            result = result.model_copy(update={"status": "unverified", "reason": f"{result.reason} {doubt}"})
        return followed_by(way, result)
    if listing is None:
        return followed_by(way, blocked(f"Found no list here to pick {records_in_words(records)} from."))
    found = _chosen(context, listing, records)
    if not isinstance(found, RunResult) and found.unread:
        found = blocked(f"It is not clear which row is meant: {query.unread_in_words(found.unread)}")
    row = None if isinstance(found, RunResult) else listing.show(found.rows[0])
    listing.walker.close(stay=row is not None)
    way = in_turn([way, listing.way, listing.moves()])
    if row is None:
        return followed_by(
            way, found if isinstance(found, RunResult) else blocked("The list changed while it was read.")
        )
    which = RunResult(status="done", reason=f"{quoted(row.name)} is {records_in_words(records)}.")
    return in_turn([way, which, steps.pursue(context.on(row), [step, *following])])


def load_all(context: Context, node: LoadAll) -> RunResult:
    job = context.job
    walker = Walker.open(job.browser, job.listener)
    if not walker or not (loaded := walker.load_all()):
        return context.run(node.on_page)
    walker.close(stay=True)
    ending = (
        f"Not all of it is loaded: {loaded.gap}." if loaded.gap else "The page offers nothing more to load."
    )
    reason = f"{ending} The list shows {len(loaded.sheet.rows):,} items."
    return RunResult(status=loaded.status, reason=reason, steps=walker.take_steps())
