"""Goals about many rows: "archive everything from noreply", "load more until it's all there"."""

import re
from datetime import date

from tabhand.agent.loop import Budget
from tabhand.apps.host.job import Job
from tabhand.bulk.commands import Commands
from tabhand.bulk.parts import Parts, parts_of
from tabhand.bulk.script import Script
from tabhand.bulk.sweep import MAX_ITEMS, Sweep
from tabhand.bulk.wishes import Wish, may_be_bulk, wants_everything_loaded, wish_of
from tabhand.decision.builtin import model
from tabhand.execute.verifier import Verifier
from tabhand.page.cursor import Refused
from tabhand.page.walker import Walker
from tabhand.protocol.actions import ActResult
from tabhand.protocol.base import Wire
from tabhand.protocol.runs import RunResult

_BUDGET = Budget(steps=5 * MAX_ITEMS, seconds=3600, stale_tables=8, questions=MAX_ITEMS, may_idle=True)
_THEN = re.compile(r"(?i)[,;.]? (?:and then|then|und dann|dann|luego|puis) |，?然后")
_MET = ("done", "unverified")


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


def _ask(job: Job, card: Wire) -> ActResult:
    return job.browser.call(card, ActResult)


def _carry_out(job: Job, parts: Parts, wish: Wish) -> RunResult | None:
    earlier = job.pursue(parts.before) if parts.before else None
    if earlier and earlier.status not in _MET:
        return earlier
    reader = model.load().reader(job.goal)
    commands = Commands(reader.meaning, reader.is_english)
    verifier = Verifier(job.browser)
    sweep = Sweep(wish, commands, date.today(), job.browser.run, lambda card: _ask(job, card), verifier)
    result = _follow(job, parts.job, sweep, verifier)
    if result is None:
        return earlier and _joined(
            earlier, job.pursue(", then ".join(filter(None, (parts.job, parts.after))))
        )
    account = sweep.ledger.account()
    if sweep.ledger.begun and result.status not in _MET and account not in result.reason:
        result = result.model_copy(update={"reason": f"{result.reason} {account}"})
    return _then(job, _joined(earlier, result) if earlier else result, parts.after)


def _follow(job: Job, goal: str, script: Script, verifier: Verifier | None = None) -> RunResult | None:
    """None if the page shows that the goal is an ordinary one, and nothing was done."""
    result = job.pursue(goal, script, script, budget=_BUDGET, verifier=verifier)
    if not script.declined:
        return result
    return _joined(result, job.pursue(goal)) if result.steps else None


def _then(job: Job, result: RunResult, goal: str) -> RunResult:
    if not goal or result.status not in _MET:
        return result
    whole, job.goal = job.goal, goal
    try:
        later = attempt(job) or job.pursue(goal)
    finally:
        job.goal = whole
    status = "unverified" if later.status == "done" != result.status else later.status
    return _joined(result, later).model_copy(
        update={"status": status, "reason": f"{result.reason} {later.reason}"}
    )


def _joined(earlier: RunResult, later: RunResult) -> RunResult:
    return later.model_copy(
        update={"steps": earlier.steps + later.steps, "notices": earlier.notices + later.notices}
    )
