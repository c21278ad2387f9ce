"""Goals about many rows: "archive everything from noreply", "load more until it's all there"."""

import re

from tabhand.agent.loop import Budget
from tabhand.apps.host.job import Job
from tabhand.apps.host.notes import Swept, notes_of
from tabhand.apps.host.recorder import Recorder
from tabhand.apps.host.work.each import each_of
from tabhand.bulk.commands import Commands
from tabhand.bulk.parts import Parts, parts_of
from tabhand.bulk.sweep import MAX_ITEMS, Sweep
from tabhand.bulk.wishes import Wish, may_be_bulk, wants_everything_loaded, wish_of
from tabhand.decision.builtin import model
from tabhand.execute.verifier import Verifier
from tabhand.page.cursor import Refused
from tabhand.page.walker import Walker
from tabhand.protocol.runs import RunResult

# Each row that needs nothing is a look without a step. The script counts the steps that went stale.
_BUDGET = Budget(
    steps=5 * MAX_ITEMS, seconds=3600, stale_tables=2 * MAX_ITEMS, questions=MAX_ITEMS, may_idle=True
)
_THEN = re.compile(r"(?i)[,;.]? (?:and then|then|und dann|dann|luego|puis) |，?然后")
MET = ("done", "unverified")


def attempt(job: Job) -> RunResult | None:
    first, *rest = _THEN.split(job.goal, 1)
    if wants_everything_loaded(first):
        loaded = _load_everything(job)
        return loaded and _then(job, loaded, "".join(rest))
    if not may_be_bulk(job.goal):
        return None
    parts = parts_of(job.goal, model.load().reader(job.goal).read(job.goal))
    wish = _wish(job, parts.job) if parts and may_be_bulk(parts.job) else None
    if not parts or not wish or (parts.before and not wish.is_explicit):
        return None
    return _carry_out(job, parts, wish)


def _load_everything(job: Job) -> RunResult | None:
    walker = Walker.open(job.browser, job.listener)
    try:
        walk = walker and walker.load_all()
    except Refused as refused:
        return RunResult(status=refused.verdict.status, reason=refused.verdict.reason)
    if not walker or not walk:
        return None
    walker.close(stay=True)
    ending = f"Not all of it is loaded: {walk.gap}." if walk.gap else "The page offers nothing more to load."
    reason = f"{ending} The list shows {len(walk.sheet.rows):,} items."
    return RunResult(status=walk.status, reason=reason, steps=walker.take_steps())


def _wish(job: Job, goal: str) -> Wish | None:
    reader = model.load().reader(job.goal)
    return wish_of(goal, reader.read(goal), reader.is_english)


def _carry_out(job: Job, parts: Parts, wish: Wish) -> RunResult | None:
    earlier = job.pursue(parts.before) if parts.before else None
    if earlier and earlier.status not in MET:
        return earlier
    result = sweep(job, parts.job, wish)
    if result is None:
        return earlier and _joined(
            earlier, job.pursue(", then ".join(filter(None, (parts.job, parts.after))))
        )
    return _then(job, _joined(earlier, result) if earlier else result, parts.after)


def sweep(job: Job, goal: str, wish: Wish) -> RunResult | None:
    """None if the page shows that the goal is an ordinary one, and nothing was done."""
    reader = model.load().reader(goal)
    verifier, recorder = Verifier(job.browser), Recorder(job.listener)
    script = Sweep(wish, Commands(reader.meaning, reader.is_english), job.browser, recorder, verifier)
    start = len(job.taken)
    result = job.pursue(goal, script, script, script, _BUDGET, verifier, recorder)
    if script.declined and not wish.is_routine:
        return _joined(result, job.pursue(goal)) if result.steps else None
    if script.began_on:
        each = each_of(wish, script.doer.way)
        notes_of(job).sweeps.append(Swept(each, script.began_on, range(start, len(job.taken))))
    account = script.ledger.account()
    if script.ledger.begun and result.status not in MET and account not in result.reason:
        result = result.model_copy(update={"reason": f"{result.reason} {account}"})
    return result


def _then(job: Job, result: RunResult, goal: str) -> RunResult:
    if not goal or result.status not in MET:
        return result
    whole, job.goal = job.goal, goal
    try:
        later = attempt(job) or job.pursue(goal)
    finally:
        job.goal = whole
    return followed_by(result, later)


def followed_by(earlier: RunResult, later: RunResult) -> RunResult:
    status = "unverified" if later.status == "done" != earlier.status else later.status
    reason = f"{earlier.reason} {later.reason}".strip()
    return _joined(earlier, later).model_copy(update={"status": status, "reason": reason})


def _joined(earlier: RunResult, later: RunResult) -> RunResult:
    return later.model_copy(
        update={"steps": earlier.steps + later.steps, "notices": earlier.notices + later.notices}
    )
