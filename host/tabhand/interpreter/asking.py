"""Questions to the user between two passes of the loop. One that gets no answer raises Refused."""

from collections.abc import Sequence

from tabhand.agent.loop import ending_of, ending_without
from tabhand.interpreter.job import Job
from tabhand.page.cursor import Refused
from tabhand.protocol.actions import ActResult, Answer, Question
from tabhand.protocol.routines import AskChoice
from tabhand.protocol.writer import ApprovePlan


def choose(job: Job, text: str, options: Sequence[str]) -> int:
    card = AskChoice(method="ask_choice", run=job.browser.run, text=text, options=list(options))
    answer = job.browser.call(card, Answer)
    if ending := ending_without(Question(kind="choose", text=text), answer):
        raise Refused(ending)
    return answer.index or 0


def approve(job: Job, step: str, why: str) -> None:
    """For a way to go on that the user may not have meant."""
    card = ApprovePlan(method="approve_plan", run=job.browser.run, steps=[step], why=why)
    if ending := ending_of(job.browser.call(card, ActResult)):
        raise Refused(ending)
