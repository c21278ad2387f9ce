"""Goals that ask for the user's saved details."""

from functools import cache

from tabhand.agent.narration import label_of
from tabhand.apps.host.job import Job
from tabhand.apps.host.work.stages import Stages
from tabhand.decision.builtin import model
from tabhand.goals.words import same
from tabhand.memory import details
from tabhand.memory.autofill.filler import Filler
from tabhand.memory.autofill.wishes import Wish, wish_in
from tabhand.protocol.details import Detail
from tabhand.protocol.runs import RunResult
from tabhand.protocol.table import Page

_ADVICE = "Save your details in Tabhand's options, or put the value in the goal."


def attempt(job: Job) -> RunResult | None:
    saved = cache(lambda: details.load().details)
    if (wish := wish_in(job.goal, saved)) is None:
        return None
    if wish.after and _is_a_value(wish.after):
        return None
    page = job.browser.observe()
    if any(same(job.goal, label_of(element)) for element in page.elements):
        return None
    stages, rest = Stages(job), ", ".join(filter(None, (wish.before, wish.after)))
    filler = _filler(wish, saved(), page)
    if wish.before and saved() and not filler.plan(page):
        if not stages.passes(job.pursue(wish.before)):
            return stages.result
        page, rest = job.browser.observe(), wish.after
        filler = _filler(wish, saved(), page)
        if not filler.plan(page):
            stages.passes(RunResult(status="blocked", reason="Found no field here for those details."))
            return stages.result
    plan = filler.plan(page)
    if not any(value for _, value, _ in plan):
        is_open = wish.is_bare or wish.where or (rest and not stages.result.steps) or len(plan) == 1
        if is_open and not (wish.only_fills and len(plan) != 1):
            return None  # As an ordinary goal it may name a page or a value, or its card can ask for one.
        reason = (
            f"Nothing is saved for these fields. {_ADVICE}"
            if plan
            else "Found no field here for those details."
        )
        if not plan and job.goal.casefold().startswith(("add", "use")):
            return None  # "add my address" may want the Add address button
        stages.passes(RunResult(status="blocked", reason=reason))
        return stages.result
    filled = job.pursue(job.goal, filler, filler)
    if stages.passes(filled) and rest:
        if filled.status == "done":
            stages.passes(job.pursue(rest))
        else:
            stages.notice("The rest of the goal was left, because the form is not complete.")
    return stages.result


def _filler(wish: Wish, saved: list[Detail], page: Page) -> Filler:
    labels = " ".join(label_of(element) for element in page.elements if element.input_type)
    return Filler(wish, saved, model.load().reader(labels[:300] or "form").meaning)


def _is_a_value(text: str) -> bool:
    """As in "enter my name, Sam Example"."""
    spans = {span.tag for clause in model.load().reader(text).read(text)[:1] for span in clause.spans}
    return bool(spans) and spans <= {"V", "R"} and text[0].isupper()
