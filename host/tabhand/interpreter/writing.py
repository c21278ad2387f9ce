"""A node that needs writing or judgement: the writer's if one is chosen, and otherwise declined."""

from collections.abc import Iterator, Sequence

from tabhand.agent.narration import quoted
from tabhand.intent.tree import Compose, Goal, walk
from tabhand.intent.wording import reading_of
from tabhand.interpreter.context import Context
from tabhand.interpreter.job import Job
from tabhand.interpreter.results import blocked, in_turn, is_met
from tabhand.protocol.actions import ActResult
from tabhand.protocol.runs import RunResult
from tabhand.protocol.writer import ApprovePlan
from tabhand.writer import kinds, parsing, planning
from tabhand.writer.drafting import Drafting
from tabhand.writer.server import Server, WriterError
from tabhand.writer.texts import Author

_DECLINED = (
    "That needs writing or judgement, which the local model can't do. Give the exact text or choice instead. "
    "A language model on this machine can do it: choose one under Writing in Tabhand's options."
)
_READING_SECONDS = 20


def other_readings(job: Job, text: str, known: Sequence[Goal]) -> list[Goal]:
    """The writer's reading, as one more for the user to choose from. It never lifts a prohibition."""
    if not job.settings.writer_url:
        return []
    try:
        server = Server(job.settings.writer_url, job.browser.stop, _READING_SECONDS)
        goal = parsing.second_reading(server, job.settings.writer_model, text)
    except WriterError as error:
        job.listener.notice(f"The writer gave no second reading of your goal. {error.message}")
        return []
    if goal is None or (known[0].forbidden and not goal.forbidden):
        return []
    return [] if reading_of(goal) in map(reading_of, known) else [goal]


def refusal(context: Context) -> RunResult | None:
    """A writer that is not there must be found out before the first step, not half-way."""
    job = context.job
    if not any(isinstance(node, Compose) for node in walk(context.goal.root)):
        return None
    if not job.settings.writer_url:
        return blocked(_DECLINED)
    if not (server := Server(job.settings.writer_url, job.browser.stop)).models():
        raise WriterError(f"The writer at {server.url} has no model: load one there.")
    return None


def compose(context: Context, node: Compose) -> RunResult:
    job, notices = context.job, list[str]()

    def notify(text: str) -> None:
        notices.append(text)
        job.listener.notice(text)

    if not job.settings.writer_url:
        return blocked(_DECLINED)
    author = Author(
        Server(job.settings.writer_url, job.browser.stop), job.settings.writer_model, context.text, notify
    )
    match kind := kinds.kind_of(node.request, context.meaning):
        case "plan":
            result = _planned(context, author, node.request)
        case "summary":
            result = _summary(context, author)
        case _:
            drafting = Drafting(author, node.request, kind == "rewrite", context.meaning.alike)
            result = job.pursue(context.text, drafting, drafting)
    # Nothing here can judge what a model wrote or planned.
    status = "unverified" if result.status == "done" else result.status
    return result.model_copy(update={"status": status, "notices": [*notices, *result.notices]})


def _summary(context: Context, author: Author) -> RunResult:
    page = context.job.browser.observe()
    if not page.text.strip():
        return blocked("This page has no text to summarise.")
    reason = f"{quoted(author.model)} wrote this from the page's text, and nothing has checked it."
    return RunResult(status="unverified", reason=reason, answer=author.summary(page))


def _planned(context: Context, author: Author, request: str) -> RunResult:
    browser = context.job.browser
    if not (steps := planning.plan(author.server, author.model, request)):
        return blocked("The writer found no plan for that. Name the steps yourself.")
    card = ApprovePlan(method="approve_plan", run=browser.run, steps=[step.source.text for step in steps])
    verdict = browser.call(card, ActResult).verdict
    if verdict == "denied":
        return RunResult(status="denied", reason="You denied the plan, so nothing was done.")
    if verdict != "acted":
        return RunResult(status="needs_user", reason="The plan was not approved, so nothing was done.")

    def results() -> Iterator[RunResult]:
        for number, step in enumerate(steps, 1):
            result = context.run(step)
            reason = (
                "" if is_met(result) else f"The plan ended at step {number} of {len(steps)}. {result.reason}"
            )
            yield result.model_copy(update={"reason": reason})

    result = in_turn(results())
    ran = "Every step of the plan ran. Please check that the result is what you wanted."
    return result.model_copy(update={"reason": result.reason or ran})
