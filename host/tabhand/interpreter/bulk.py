"""One command for many rows, under one card that lists them."""

from tabhand.agent.loop import Budget
from tabhand.bulk.commands import Commands
from tabhand.bulk.requests import BulkRequest
from tabhand.bulk.sweep import MAX_ITEMS, Sweep
from tabhand.decision.builtin.model import Reader
from tabhand.execute.verifier import Verifier
from tabhand.interpreter.each import each_of
from tabhand.interpreter.job import Job
from tabhand.interpreter.notes import Swept
from tabhand.interpreter.recorder import Recorder
from tabhand.interpreter.results import is_met
from tabhand.protocol.runs import RunResult

# Each row that needs nothing is a look without a step. The script counts the steps that went stale.
_BUDGET = Budget(
    steps=5 * MAX_ITEMS, seconds=3600, stale_tables=2 * MAX_ITEMS, questions=MAX_ITEMS, may_idle=True
)


def sweep(job: Job, text: str, request: BulkRequest, reader: Reader) -> tuple[RunResult, bool]:
    """Also whether the list proved to have no such command. The result then holds only the way to it."""
    verifier, recorder = Verifier(job.browser), Recorder(job.listener)
    script = Sweep(request, Commands(reader.meaning, reader.is_english), job.browser, recorder, verifier)
    start = len(job.taken)
    result = job.pursue(text, script, script, script, _BUDGET, verifier, recorder)
    if script.declined and not request.is_routine:
        return result.model_copy(update={"status": "done", "reason": ""}), True
    if script.began_on:
        each = each_of(request, script.doer.way)
        job.notes.sweeps.append(Swept(each, script.began_on, range(start, len(job.taken))))
    if script.ledger.begun:
        job.browser.report(script.ledger.progress())
    account = script.ledger.account()
    if script.ledger.begun and not is_met(result) and account not in result.reason:
        result = result.model_copy(update={"reason": f"{result.reason} {account}"})
    return result, False
