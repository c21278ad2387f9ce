"""Goals that need writing or judgement: the writer's if one is chosen, and otherwise declined."""

from collections.abc import Iterator, Sequence

from tabhand.agent.narration import quoted
from tabhand.apps.host.job import Job
from tabhand.decision.builtin import model
from tabhand.decision.builtin.meaning import Meaning
from tabhand.goals.clauses import Clause
from tabhand.goals.mending import mended
from tabhand.goals.words import same
from tabhand.protocol.actions import ActResult
from tabhand.protocol.base import TabhandError
from tabhand.protocol.runs import RunResult
from tabhand.protocol.writer import ApprovePlan
from tabhand.writer import kinds, planning
from tabhand.writer.drafting import Drafting
from tabhand.writer.server import Server, WriterError
from tabhand.writer.texts import Author

_THE_OPTION = "A language model on this machine can do it: choose one under Writing in Tabhand's options."


def attempt(job: Job) -> RunResult | None:
    try:
        reader = model.load().reader(job.goal)
    except TabhandError:  # Laya can run without the built-in model.
        return None
    clauses = reader.read(job.goal)
    if not any(clause.act == "write" for clause in clauses):
        clauses = mended(clauses)
    if not any(clause.act == "write" for clause in clauses):
        return None
    if not job.settings.writer_url:
        result = job.pursue(job.goal)
        is_declined = result.status == "blocked" and not result.steps
        return (
            result.model_copy(update={"reason": f"{result.reason} {_THE_OPTION}"}) if is_declined else result
        )
    if any(same(job.goal, e.name) and "type" not in e.operations for e in job.browser.observe().elements):
        return None  # "Write a review" is a link's own name.
    return _Writing(job, clauses, reader.meaning).result()


class _Writing:
    def __init__(self, job: Job, clauses: Sequence[Clause], meaning: Meaning) -> None:
        self._job, self._clauses, self._meaning = job, clauses, meaning
        self._notices: list[str] = []
        server = Server(job.settings.writer_url, job.browser.stop)
        self._author = Author(server, job.settings.writer_model, job.goal, self._notify)

    def result(self) -> RunResult:
        """The parts, joined. The first that fails ends the run."""
        results: list[RunResult] = []
        try:
            for result in self._parts():
                results.append(result)
                if result.status not in ("done", "unverified"):
                    break
        except TabhandError as error:
            if not results:
                raise
            results.append(
                RunResult(status="stopped" if error.code == "stopped" else "error", reason=error.message)
            )
        last = results[-1]
        return RunResult(
            # Nothing here can judge what a model wrote or planned.
            status="unverified" if last.status == "done" else last.status,
            reason=last.reason,
            answer=next((result.answer for result in results if result.answer), None),
            steps=[step for result in results for step in result.steps],
            notices=list(dict.fromkeys([*self._notices, *(n for result in results for n in result.notices)])),
        )

    def _parts(self) -> Iterator[RunResult]:
        author = self._author
        # A server that is not there must be found out before the first step, not half-way.
        if not author.server.models():
            raise WriterError(f"The writer at {author.server.url} has no model: load one there.")
        for part in kinds.parts_of(self._clauses, self._meaning):
            if part.kind is None:
                yield self._pursue(part.text)
            elif part.kind == "plan":
                yield from self._planned()
            elif part.kind == "summary":
                yield self._summary()
            else:
                drafting = Drafting(author, part.text, part.kind == "rewrite", self._meaning.alike)
                yield self._job.pursue(self._job.goal, drafting, drafting)

    def _pursue(self, goal: str) -> RunResult:
        """What the whole goal forbids holds in each of its parts."""
        return self._job.pursue(", ".join([goal, *kinds.prohibitions(self._clauses)]))

    def _summary(self) -> RunResult:
        page = self._job.browser.observe()
        if not page.text.strip():
            return RunResult(status="blocked", reason="This page has no text to summarise.")
        reason = f"{quoted(self._author.model)} wrote this from the page's text, and nothing has checked it."
        return RunResult(status="unverified", reason=reason, answer=self._author.summary(page))

    def _planned(self) -> Iterator[RunResult]:
        browser, author = self._job.browser, self._author
        if not (steps := planning.plan(author.server, author.model, author.goal)):
            yield RunResult(
                status="blocked", reason="The writer found no plan for that. Name the steps yourself."
            )
            return
        verdict = browser.call(
            ApprovePlan(method="approve_plan", run=browser.run, steps=steps), ActResult
        ).verdict
        if verdict == "denied":
            yield RunResult(status="denied", reason="You denied the plan, so nothing was done.")
        elif verdict != "acted":
            yield RunResult(status="needs_user", reason="The plan was not approved, so nothing was done.")
        else:
            for number, step in enumerate(steps, 1):
                result = self._pursue(step)
                if result.status not in ("done", "unverified"):
                    reason = f"The plan ended at step {number} of {len(steps)}. {result.reason}"
                else:
                    reason = "Every step of the plan ran. Please check that the result is what you wanted."
                yield result.model_copy(update={"reason": reason})

    def _notify(self, text: str) -> None:
        self._notices.append(text)
        self._job.listener.notice(text)
