"""A step whose value is read from a page: from this one, from its list, or from another tab."""

from collections.abc import Sequence
from functools import partial

from tabhand.agent.narration import quoted
from tabhand.answers.answering import meaning_for, value_of
from tabhand.answers.asking import asked_in
from tabhand.answers.pasting import Pasting
from tabhand.decision.builtin.tasks import name_in
from tabhand.intent.records import And
from tabhand.intent.tree import Intent, Literal, Read, Set, Step
from tabhand.interpreter import answers, steps
from tabhand.interpreter.context import Context
from tabhand.interpreter.reading import read
from tabhand.interpreter.results import NOTHING, as_way, blocked, followed_by, is_met
from tabhand.interpreter.tabs import Tabs
from tabhand.protocol.base import Wire
from tabhand.protocol.runs import RunResult
from tabhand.protocol.tabs import CarryValue


def transfer(context: Context, step: Step, following: Sequence[Intent]) -> RunResult:
    job, (wanted,) = context.job, step.values
    assert isinstance(wanted, Read)
    source = context.origin
    if wanted.tab:
        tabs = Tabs(job)
        if not (found := tabs.fitting(wanted.tab, insist=True)):
            return blocked(f"{quoted(wanted.tab)} is part of this page. Open it, then name the value.")
        source = tabs.use(found, "read").id
    reading, language = _value(context, wanted, source)
    if reading.status != "done" or not (value := reading.answer):
        why = f"{reading.reason} Nothing was entered."
        return reading.model_copy(
            update={"status": "blocked" if is_met(reading) else reading.status, "reason": why, "answer": None}
        )
    announce = partial(_announce, context, source, value)
    if context.row or (step.records and step.records.where != And()):
        announce(value)
        entry = Set(step.target, (Literal(value, quoted=True),), step.records, step.place, source=step.source)
        return followed_by(as_way(reading), steps.pursue(context, [entry, *following]))
    pasting = Pasting(value, wanted.what, step.target, language, context.reader, announce)
    pasted = followed_by(as_way(reading), job.pursue(context.text, pasting, pasting))
    return (
        followed_by(pasted, steps.pursue(context, following))
        if following and pasted.status == "done"
        else pasted
    )


def _announce(context: Context, source: int | None, value: str, typed: str) -> None:
    """So that its card names both sites."""
    if source is not None:
        browser = context.job.browser
        browser.call(
            CarryValue(method="carry_value", run=browser.run, tab_id=source, value=value, typed=typed), Wire
        )


def _value(context: Context, wanted: Read, tab_id: int | None) -> tuple[RunResult, str]:
    """As an answer, with the language of its page."""
    job, records = context.job, wanted.records
    name = name_in(records) if records else ""
    about = f"{wanted.what} {name or (context.row.name if context.row else '')}".strip()
    content = read(job, about, tab_id)
    is_reckoned = bool(asked_in(wanted.question).tally and (records or not wanted.what))
    if not (is_reckoned or steps.needs_list(records)) and wanted.what:
        finding = value_of(about, content, meaning_for(job.goal, content.page))
        if finding.answer:
            return NOTHING.model_copy(update={"answer": finding.answer}), content.page.language
        if not asked_in(wanted.question).tally:
            return blocked(f"{finding.reason} That was in {quoted(content.page.title)}."), ""
    told = answers.reckoned(context, wanted.question, tab_id)
    if told.answer and ("\n" in told.answer or " + " in told.answer):
        told = told.model_copy(
            update={"status": "blocked", "reason": f"That comes to several values: {quoted(told.answer)}."}
        )
    return told, content.page.language
