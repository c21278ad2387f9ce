"""A step whose values are the user's saved details."""

from collections.abc import Sequence
from dataclasses import replace

from tabhand.agent.narration import label_of
from tabhand.decision.builtin import model
from tabhand.intent.tree import AskUser, Detail, Intent, Step
from tabhand.interpreter import steps
from tabhand.interpreter.context import Context
from tabhand.interpreter.results import blocked, followed_by
from tabhand.memory import details
from tabhand.memory.autofill.filler import Filler
from tabhand.memory.autofill.requests import request_for
from tabhand.protocol.runs import RunResult

_ADVICE = "Save your details in Tabhand's options, or put the value in the goal."


def fill(context: Context, step: Step, following: Sequence[Intent]) -> RunResult:
    job, saved = context.job, details.load().details
    named = [value.words for value in step.values if isinstance(value, Detail)]
    # As an ordinary step, its card can ask for the value.
    asking = [replace(step, target=step.target or named[0], values=(AskUser(),)), *following]
    if (request := request_for(named, " ".join(filter(None, (step.target, step.place))), saved)) is None:
        return steps.pursue(context, asking)
    page = job.browser.observe()
    labels = " ".join(label_of(element) for element in page.elements if element.input_type)
    filler = Filler(request, saved, model.load().reader(labels[:300] or "form").meaning)
    plan = filler.plan(page)
    if not any(value for _, value, _ in plan):
        if len(plan) == 1:
            return steps.pursue(context, asking)
        return blocked(
            f"Nothing is saved for these fields. {_ADVICE}"
            if plan
            else "Found no field here for those details."
        )
    filled = job.pursue(context.text, filler, filler)
    if following and filled.status == "done":
        return followed_by(filled, steps.pursue(context, following))
    if following and filled.status == "unverified":
        notice = "The rest of the goal was left, because the form is not complete."
        job.listener.notice(notice)
        return filled.model_copy(update={"notices": [*filled.notices, notice]})
    return filled
