"""One result for a job that makes several passes of the loop."""

from tabhand.apps.host.job import Job
from tabhand.protocol.runs import RunResult


class Stages:
    def __init__(self, job: Job) -> None:
        self._job = job
        self.result = RunResult(status="unverified", reason="")

    def notice(self, text: str) -> None:
        self._job.listener.notice(text)
        self.result = self.result.model_copy(update={"notices": [*self.result.notices, text]})

    def passes(self, stage: RunResult) -> bool:
        """Adds a pass, whose ending becomes the job's. Says whether the job may go on."""
        so_far = self.result
        joined = {"steps": [*so_far.steps, *stage.steps], "notices": [*so_far.notices, *stage.notices]}
        self.result = stage.model_copy(update=joined)
        return stage.status in ("done", "unverified")
