"""From a goal's text to its result: parse it, ask what must be asked, and give each node to its handler."""

from collections.abc import Callable
from typing import Any

from tabhand.agent.narration import quoted
from tabhand.decision.builtin import model
from tabhand.intent import tree
from tabhand.intent.tree import Do, Goal, Intent, Source
from tabhand.intent.wording import reading_of
from tabhand.interpreter import (
    answers,
    conditions,
    exports,
    followups,
    languages,
    loops,
    pictures,
    steps,
    tabs,
    undoing,
    writing,
)
from tabhand.interpreter.asking import choose
from tabhand.interpreter.context import Context
from tabhand.interpreter.job import Job
from tabhand.interpreter.results import blocked, result_of
from tabhand.interpreter.sequences import sequence
from tabhand.language.parser import Parse, Reading
from tabhand.page.cursor import Refused
from tabhand.protocol.base import TabhandError
from tabhand.protocol.runs import RunResult
from tabhand.protocol.secrecy import MASK, is_masked
from tabhand.text.words import same

_HANDLERS: dict[type, Callable[[Context, Any], RunResult]] = {
    tree.Seq: sequence,
    tree.ForEach: loops.for_each,
    tree.If: conditions.branch,
    tree.InTab: tabs.in_tab,
    tree.CloseTabs: tabs.close,
    tree.ListTabs: tabs.list_open,
    tree.Ask: answers.ask,
    tree.Export: exports.export,
    tree.Compose: writing.compose,
    tree.Repeat: followups.repeat,
    tree.Other: followups.other,
    tree.Undo: undoing.undo,
    tree.LoadAll: loops.load_all,
}
_REWORD = "None of these: I will say it again"


def carry_out(job: Job) -> RunResult:
    job.notes.meant = job.goal
    try:
        context = read(job, job.goal)
    except Refused as refused:
        return result_of(refused.verdict)
    if isinstance(context, RunResult):
        return context
    return (
        writing.refusal(context)
        or pictures.described(context)
        or answers.stated(context)
        or context.run(context.goal.root)
    )


def read(job: Job, text: str) -> Context | RunResult:
    if is_masked(text):
        return blocked(f"This goal had a secret, which was not kept. Write it again without the {MASK} part.")
    parse = _parse(job, text)
    is_first = not job.notes.reading
    _tell(job, parse.goal, is_final=not parse.needs_asking, is_first=is_first)
    readings = list(parse.readings)
    if parse.needs_asking:
        if (chosen := _chosen(job, text, parse)) is None:
            job.notes.unrecorded = not job.taken
            return RunResult(status="needs_user", reason="Nothing was done. Say it again in other words.")
        readings = [chosen]
        _tell(job, chosen.goal, is_final=True, is_first=is_first)
    rivals = [(reading.goal, reading.doubt) for reading in readings[1:]]
    return Context(job, readings[0].goal, text, _handle, read, rivals)


def _handle(context: Context, node: Intent) -> RunResult:
    try:
        return _HANDLERS.get(type(node), sequence)(context, node)
    except Refused as refused:
        return result_of(refused.verdict)


def _parse(job: Job, text: str) -> Parse:
    as_label = Parse([Reading(Goal(Do(text, source=Source(text, text))), 0)])
    try:
        languages.offer_encoder(job, text)
        parse = model.load().reader(text).parse(text)
    except TabhandError:
        if job.settings.decider == "laya":  # It can run without the built-in model, on the goal's text.
            return as_label
        raise
    if isinstance(parse.goal.root, tree.Undo):
        return parse
    if not parse.needs_asking and all(map(steps.is_plain, tree.parts(parse.goal.root))):
        return parse  # Their policy looks for such a label itself, which saves a reading of the page.
    labels = (
        e.name
        for e in job.browser.observe().elements
        if e.operations and "type" not in e.operations and e.expanded is None
    )
    return as_label if any(same(text, label) for label in labels) else parse


def _tell(job: Job, goal: Goal, is_final: bool, is_first: bool) -> None:
    reading = reading_of(goal)
    if is_first or not job.taken:
        job.notes.reading = reading
    job.browser.understood(reading, is_final and is_first and goal.only_reads)


def _chosen(job: Job, goal: str, parse: Parse) -> Reading | None:
    readings = [parse.readings[0], *parse.rivals]
    readings += [Reading(other, 0) for other in writing.other_readings(job, goal, [r.goal for r in readings])]
    if parse.loose:
        words = ", ".join(map(quoted, dict.fromkeys(parse.loose)))
        text = f"Tabhand found no place for {words} in your goal. Is this all that you meant?"
    else:
        text = "Your goal can be read in more than one way. Which did you mean?"
    options = [reading_of(each.goal) for each in readings]
    index = choose(job, text, [*options, _REWORD])
    return readings[index] if index < len(readings) else None
