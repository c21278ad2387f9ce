from tabhand.apps.host.job import Job
from tabhand.protocol.runs import RunResult


def attempt(job: Job) -> RunResult | None:
    return None
