"""The kinds of work that a goal can ask for. An `attempt` returns None for a goal of another kind."""

from tabhand.apps.host.job import Job
from tabhand.apps.host.work import answers, bulk, followups, tabs, writing
from tabhand.protocol.runs import RunResult
from tabhand.protocol.secrecy import MASK, is_masked


def carry_out(job: Job) -> RunResult:
    if is_masked(job.goal):
        reason = f"This goal had a secret, which was not kept. Write it again without the {MASK} part."
        return RunResult(status="blocked", reason=reason)
    for attempt in (followups.attempt, tabs.attempt, answers.attempt, bulk.attempt, writing.attempt):
        if result := attempt(job):
            return result
    return job.pursue(job.goal)
