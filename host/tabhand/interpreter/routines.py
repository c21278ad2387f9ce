"""Replaying a routine in a job's tab: once, or once for each row of a file."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from tabhand.agent.loop import Budget
from tabhand.agent.narration import quoted
from tabhand.decision.builtin import model
from tabhand.execute.verifier import Verifier
from tabhand.interpreter import bulk
from tabhand.interpreter.each import request_for
from tabhand.interpreter.job import Job
from tabhand.interpreter.results import followed_by, is_met
from tabhand.protocol.actions import Action, ActResult, Answer, Question
from tabhand.protocol.base import MAX_GOAL_LENGTH, TabhandError
from tabhand.protocol.bulk import CoverRecords, NextRecord
from tabhand.protocol.messages import Progress
from tabhand.protocol.routines import AskChoice, ReportRows, RoutineResult, RowResult
from tabhand.protocol.runs import RunResult, Step
from tabhand.protocol.table import Page
from tabhand.routines import batch, questions, starting
from tabhand.routines.journal import Journal
from tabhand.routines.model import Check, Routine, Target
from tabhand.routines.model import Step as Planned
from tabhand.routines.replay import Replay
from tabhand.routines.rewording import Meaning
from tabhand.routines.store import Store

_FAILURES_IN_A_ROW = 5
_KEPT_STEPS = 500
_busy: set[str] = set()
_claiming = threading.Lock()


def _meaning_for(text: str) -> Meaning:
    return model.load().reader(text).meaning


def goal_of(name: str, routine: Routine, values: Mapping[str, str]) -> str:
    """The extension opens only the addresses that stand in a run's goal, and its cards show them."""
    opened = [step.bound(values).value for step in routine.steps if step.verb == "open"]
    addresses = dict.fromkeys([routine.start] * starting.can_open(routine.start) + opened)
    return f"Routine {quoted(name)}{' on ' * bool(addresses)}{' '.join(addresses)}"[:MAX_GOAL_LENGTH]


def replay(job: Job, routine: Routine, values: Mapping[str, str]) -> RunResult:
    if any(step.each for step in routine.steps):
        return _in_parts(job, routine, values)
    return _pass(job, routine, values, Replay(routine, values, _meaning_for), _Watched(job, values))


def _in_parts(job: Job, routine: Routine, values: Mapping[str, str]) -> RunResult:
    """The bulk jobs, and the steps between them, each in a pass of their own."""
    runs = [(is_job, tuple(steps)) for is_job, steps in groupby(routine.steps, lambda step: bool(step.each))]
    parts = [part for is_job, steps in runs for part in ([(s,) for s in steps] if is_job else [steps])]
    # A first pass opens the routine's page, and asks for the values that it lacks.
    parts = [(Planned(verb="wait"),)] * runs[0][0] + parts
    whole: RunResult | None = None
    for steps in parts:
        if each := steps[0].bound(values).each:
            text = f"{each.command} {each.rows}"
            result, _ = bulk.sweep(job, text, request_for(each), model.load().reader(text))
        else:
            proof, start = routine.proof if steps is parts[-1] else Check(), "" if whole else routine.start
            part = routine.model_copy(update={"steps": steps, "proof": proof, "start": start})
            policy = Replay(part, values, _meaning_for)
            result, values = _pass(job, part, values, policy, _Watched(job, values)), policy.values
            # Steps that only lead to a list have nothing to prove.
            if is_met(result) and not any(step.saves for step in steps):
                result = result.model_copy(update={"status": "done", "reason": ""})
        whole = followed_by(whole, result) if whole else result
        if not is_met(whole):
            break
    assert whole
    return whole


def _pass(
    job: Job, routine: Routine, values: Mapping[str, str], policy: Replay, tab: "_Watched"
) -> RunResult:
    count = len(routine.steps) + len(routine.parameters)
    budget = Budget(steps=60 + 2 * count, seconds=180 + 10 * count, questions=12 + count)
    tab.words = [text for step in routine.steps for text in _words_of(step.bound(values).target)]
    return job.pursue(job.goal, policy, policy, tab, budget, Verifier(job.browser, policy.is_praise))


def _words_of(target: Target | None) -> list[str]:
    return [target.row, target.name] if target else []


@dataclass
class _Watched:
    """The job's tab. It keeps the routine's rows on a crowded page, and knows if a step went unanswered."""

    job: Job
    values: Mapping[str, str]
    words: list[str] = field(default_factory=list)
    is_armed: bool = False

    def observe(self, words: Sequence[str]) -> Page:
        own = " ".join([*self.values.values(), *self.words]).casefold().split()
        return self.job.browser.observe(list(dict.fromkeys(own))[:200])

    def act(self, table: str, actions: Sequence[Action]) -> ActResult:
        result = self.job.browser.act(table, actions)
        self.is_armed = False
        return result

    def ask(self, question: Question) -> Answer:
        return self.job.browser.ask(question)


class _Unanswered(Exception):
    def __init__(self, question: str, answer: Answer) -> None:
        if answer.verdict == "denied":
            self.ending = RunResult(status="denied", reason=f"You declined the question: {question}")
        else:
            self.ending = RunResult(status="needs_user", reason=f"This was left unanswered: {question}")


class Rows:
    """The work of running a file. Its rows are checked here, before any tab is touched."""

    def __init__(self, name: str, request: batch.Request, shown: Sequence[RowResult] = ()) -> None:
        """`shown`: when one row is retried, the file's other rows, which the popup goes on listing."""
        store = Store()
        self.name, self._request, self._shown = name, request, list(shown)
        self._routine, self._path = store.load(name), store.progress_path(name)
        if any(step.each for step in self._routine.steps):
            raise TabhandError(
                "bad_request", "A routine with a bulk job can't be run for the rows of a file."
            )
        self.batch = batch.prepare(self._routine, request, Journal(self._path))
        self._steps: list[Step] = []
        self._notices: list[str] = []
        self._lessons: dict[int, Target] = {}
        self._renamed: dict[int, str] = {}
        self._home: str | None = None

    def result(self, result: RunResult) -> RoutineResult:
        return RoutineResult(**dict(result), rows=[item.result for item in self.batch.items])

    def retrying(self, line: int, redo: bool) -> "Rows":
        rows = sorted([*self._shown, *(item.result for item in self.batch.items)], key=lambda row: row.line)
        request = replace(self._request, only=[line], redo=[line] * redo)
        return Rows(self.name, request, [row for row in rows if row.line != line])

    def __call__(self, job: Job) -> RunResult:
        with _claiming:
            if str(self._path) in _busy:
                raise TabhandError("busy", "This routine is already running a file in another tab.")
            _busy.add(str(self._path))
        try:
            self._report(job, self._shown)
            self.batch = batch.prepare(self._routine, self._request, journal := Journal(self._path))
            self._ask_first(job, journal)
            if job.tab.incognito:
                journal = Journal(None)
                self.batch.notices.append(
                    "Nothing is kept of an incognito tab, so this run can't be resumed."
                )
            for notice in self.batch.notices:
                job.listener.notice(notice)
            self._report(job, [item.result for item in self.batch.items if item.result.state != "pending"])
            cut_short = self._run(job, journal)
        except _Unanswered as unanswered:
            cut_short = unanswered.ending
        except TabhandError as error:
            cut_short = RunResult(
                status="stopped" if error.code == "stopped" else "error", reason=error.message
            )
        finally:
            _busy.discard(str(self._path))
        status, reason = batch.summary(self.batch.items, cut_short)
        notices = list(dict.fromkeys(self.batch.notices + self._notices))[:20]
        return RunResult(status=status, reason=reason, steps=self._steps[-_KEPT_STEPS:], notices=notices)

    def _ask_first(self, job: Job, journal: Journal) -> None:
        def ask(text: str, options: list[str]) -> Answer:
            choice = AskChoice(method="ask_choice", run=job.browser.run, text=text, options=options)
            answer = (
                job.browser.call(choice, Answer)
                if options
                else job.browser.ask(Question(kind="value", text=text))
            )
            if answer.verdict != "answered":
                raise _Unanswered(text, answer)
            return answer

        if self.batch.to_do and self.batch.open_fields:
            saved = self._routine.parameters
            answers = {name: questions.value_for(name, saved[name], ask) for name in self.batch.open_fields}
            request = replace(self._request, answers={**self._request.answers, **answers})
            self.batch, self._request = batch.prepare(self._routine, request, journal), request
        if doubtful := [item for item in self.batch.items if item.is_doubtful]:
            questions.settle_repeats(doubtful, ask)

    def _run(self, job: Job, journal: Journal) -> RunResult | None:
        """Returns what ended it early."""
        to_do, failures, first, covered = self.batch.to_do, 0, 0, None
        for number, item in enumerate(to_do):
            # After a control was reworded, a new card names it as it is now.
            if (plan := batch.planned_steps(self._routine, self._renamed)) != covered:
                first, covered = number, plan
                records = [batch.carried(self._routine, later.values) for later in to_do[number:]]
                origin = self._home or self._site(job)
                offer = CoverRecords(
                    method="cover_records", run=job.browser.run, origin=origin, steps=plan, records=records
                )
                if refusal := _refusal(job.browser.call(offer, ActResult)):
                    return refusal
                if number == 0:
                    journal.enrol(self.batch.entries)
            turn = NextRecord(method="next_record", run=job.browser.run, position=number - first)
            if refusal := _refusal(job.browser.call(turn, ActResult)):
                return refusal
            # Rows that failed before may well fail again, and must not keep the rest from running.
            is_new = journal.state(item.digest) != "failed"
            result = self._row(job, item, journal)
            if result.status not in ("done", "unverified", "blocked", "limit"):
                return result
            failures = 0 if result.status in ("done", "unverified") else failures + is_new
            if failures >= _FAILURES_IN_A_ROW and item is not to_do[-1]:
                return RunResult(status="blocked", reason=f"{failures} rows failed in a row: {result.reason}")
        return None

    def _site(self, job: Job) -> str:
        return job.tab.url if starting.is_on_site(self._routine, job.tab.url) else self._routine.start

    def _row(self, job: Job, item: batch.Item, journal: Journal) -> RunResult:
        tab = _Watched(job, item.values)

        def before_saving() -> None:
            journal.note(item.digest, "unknown")
            tab.is_armed = True

        policy = Replay(self._routine, item.values, _meaning_for, self._home, self._lessons, before_saving)
        job.taken.clear()  # Each step holds its page.
        result = _pass(job, self._routine, item.values, policy, tab)
        began_on = policy.began_on or ""
        self._home = self._home or (began_on if starting.can_open(began_on) else self._routine.start or None)
        self._renamed |= policy.renamed
        self._steps += result.steps
        self._notices += result.notices
        state = batch.state_after(self._routine, result, job.taken, job.findings, tab.is_armed)
        item.end(state, result.reason)
        self._report(job, [item.result])
        journal.note(item.digest, state)
        return result

    def _report(self, job: Job, ended: list[RowResult]) -> None:
        total = len(self.batch.items) + len(self._shown)
        job.browser.peer.notify(
            ReportRows(method="report_rows", run=job.browser.run, total=total, ended=ended)
        )
        numbers = {item.result.line: number for number, item in enumerate(self.batch.items, 1)}
        for row in ended:
            if job.client and (not row.earlier or row.state == "unknown"):
                which = f"Row {numbers[row.line]} of {total} (line {row.line}, {row.label})"
                words = f"{which}: {batch.OUTCOMES[row.state]}. {row.reason}"
                job.client.notify(Progress(method="progress", run=job.browser.run, notice=words))


def _refusal(answer: ActResult) -> RunResult | None:
    match answer.verdict:
        case "acted":
            return None
        case "denied":
            return RunResult(status="denied", reason="You denied the card.")
        case "unanswered":
            return RunResult(status="needs_user", reason="The card was not answered.")
    return RunResult(status="blocked", reason=answer.detail or "The page changed while the card was up.")
