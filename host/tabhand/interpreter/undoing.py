"""Reverses an earlier run, the latest change first."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tabhand.agent.interfaces import Decision, Policy, Situation, Verdict
from tabhand.agent.loop import Budget, ending_of
from tabhand.bulk.script import Script
from tabhand.decision.builtin.grounding import Candidate
from tabhand.decision.builtin.judge import GoalJudge
from tabhand.decision.builtin.plan import plan_of
from tabhand.execute.recovery import Steps
from tabhand.intent.records import Records, Text
from tabhand.intent.tree import Do, Source, Undo
from tabhand.interpreter import followups
from tabhand.interpreter.context import Context
from tabhand.interpreter.job import Job
from tabhand.interpreter.results import NOTHING, as_way, blocked, followed_by, is_met, result_of
from tabhand.memory.recent import same_site
from tabhand.page.names import is_named
from tabhand.protocol.actions import Action, ActResult
from tabhand.protocol.runs import RunResult
from tabhand.protocol.secrecy import is_masked
from tabhand.text.words import coverage
from tabhand.undo import storage
from tabhand.undo.deeds import Deed, offers_undo
from tabhand.undo.retracing import Retracing, card_for

_BUDGET = Budget(steps=120, stale_tables=8)
_NAMED = 3
# The extension still knows which id stood there.
_MASKED_ID = re.compile(r"\bredacted-\d+")


def undo(context: Context, node: Undo) -> RunResult:
    job = context.job
    run = next((run.id for run in followups.runs_in_tab(job) if storage.load(run.id)), None)
    if run:
        return undo_run(job, run)
    if any(
        e.operations and coverage(node.on_page.target, e.name) == 1 for e in job.browser.observe().elements
    ):
        return context.run(node.on_page)
    job.notes.unrecorded = True
    return blocked("No run in this tab has changed anything that is still to be undone.")


def _checked(deed: Deed, job: Job) -> Deed:
    why, address = "", _MASKED_ID.sub("", deed.address)
    if not same_site(deed.address, job.tab.url):
        why = "it was done on another site"
    elif is_masked(deed.model_copy(update={"says": "", "address": address}).model_dump_json()):
        why = "it involved a secret, which was not kept"
    return deed.model_copy(update={"kind": "lasting", "why": why}) if why and not deed.why else deed


def _line(deed: Deed) -> str:
    verb = {"moves": "Put back", "made": "Delete", "command": "Reverse", "lasting": "Leave"}[deed.kind]
    return f"{verb} {deed.says}" + f": {deed.why}" * bool(deed.why)


def undo_run(job: Job, run: str) -> RunResult:
    kept, notes = storage.load(run), job.notes
    notes.meant, notes.undoes = "", run
    if not kept:
        return blocked("That run has changed nothing that is still to be undone.")
    deeds = [_checked(deed, job) for deed in reversed(kept)]
    own = offers_undo(job.browser.observe(), deeds[0])
    lines = [f"Press the site's own Undo for {deeds[0].says}"] * bool(own) + [
        _line(d) for d in deeds[bool(own) :]
    ]
    notes.reading = "\n".join(lines)
    job.browser.understood(notes.reading, False)
    whole, left, failures = NOTHING, list(kept), list[str]()
    for at, result in _reversals(job, deeds, own is not None):
        if at is not None and is_met(result):
            left.remove(kept[-1 - at])
            storage.replace(run, left)
        if result.status == "blocked":
            failures.append(result.reason)
            result = result.model_copy(update={"status": "done", "reason": ""})
        whole = followed_by(whole, result if len(deeds) == 1 or result.status != "done" else as_way(result))
        if not is_met(whole):
            break
    return _account(whole, len(kept) - len(left), len(kept), failures)


def _account(whole: RunResult, undone: int, count: int, failures: Sequence[str]) -> RunResult:
    tally = f"{undone:,} of {count:,} changes were undone." * (count > 1)
    more = f"So were {len(failures) - _NAMED:,} more." * (len(failures) > _NAMED)
    reason = " ".join(filter(None, (tally, whole.reason, *failures[:_NAMED], more)))
    status = "blocked" if failures and is_met(whole) else whole.status
    return whole.model_copy(update={"status": status, "reason": reason[:1].upper() + reason[1:]})


def _reversals(job: Job, deeds: Sequence[Deed], has_own_undo: bool) -> Iterator[tuple[int | None, RunResult]]:
    """Each result with its deed's place, or with None where the deed stays to be undone."""
    if has_own_undo:
        yield 0, _pursued(job, _OwnUndo(job, deeds[0]))
    rest = deeds[has_own_undo:]
    here = job.browser.observe().url
    listed = [d for d in rest if d.kind == "moves" or (d.kind != "lasting" and d.address != here)]
    if listed and (ending := ending_of(job.browser.call(card_for(job.browser.run, listed), ActResult))):
        yield None, result_of(ending)
        return
    fresh = ""
    for at, deed in enumerate(rest, has_own_undo):
        if deed.kind == "lasting":
            yield at, blocked(f"{deed.says} was left as it is: {deed.why}.")
        else:
            result = (
                _pursued(job, Retracing(job.browser, deed, fresh == deed.address))
                if deed.kind == "moves"
                else _by_command(job, deed)
            )
            # A form that is still loading, or another record's, looks like one that was put back.
            if result.status == "done" and deed.is_saved and not job.findings:
                reason = f"{result.reason} No change was seen to be stored, so check the page."
                yield None, result.model_copy(update={"status": "unverified", "reason": reason})
            else:
                yield at, result
        fresh = deed.address if deed.moves and deed.moves[-1].mark.row and deed.moves[-1].old is None else ""


def _pursued(job: Job, script: Script) -> RunResult:
    return job.pursue(job.goal, script, script, script, _BUDGET)


class _OwnUndo(Script):
    def __init__(self, job: Job, deed: Deed) -> None:
        super().__init__(job.browser)
        self._deed = deed

    def steps(self) -> Steps[Verdict]:
        button = offers_undo(self.view.page, self._deed)
        taken = button and (yield from self.step(Action(operation="click", index=button.index)))
        if not (taken and taken.effect.changed) or taken.effect.rejected:
            return Verdict("blocked", f"{self._deed.says} was left as it is: the site's Undo did not take.")
        record = self._deed.record
        is_back = record and any(record in row.text for row in self.view.page.rows)
        was_gone = record and not any(record in row.text for row in taken.page.rows)
        if is_back and was_gone:
            return Verdict("done", "The site's own Undo was pressed, and the row is back.")
        return Verdict("unverified", "The site's own Undo was pressed.")


class _Opening(Script):
    def __init__(self, job: Job, address: str) -> None:
        super().__init__(job.browser)
        self._address = address

    def steps(self) -> Steps[Verdict]:
        if self.view.page.url != self._address:
            yield from self.step(Action(operation="open_url", value=self._address))
        return Verdict("done", "")


class _OnlyThat:
    """Hides the rows that have the record's words and not its very name. If it is gone, none will do."""

    def __init__(self, policy: Policy, name: str) -> None:
        self._policy, self._name = policy, name

    def choose(self, situation: Situation) -> Decision:
        page, name = situation.page, self._name

        def texts(row: int) -> list[str]:
            return [text for e in page.elements if e.row == row for text in (e.name, e.value or "")]

        others = {
            row.id
            for row in page.rows
            if coverage(name, row.text) >= 0.5
            and not is_named(name, [row.text, *row.cells.values(), *row.parts, *texts(row.id)])
        }
        rows = [row for row in page.rows if row.id not in others]
        elements = [e for e in page.elements if e.row not in others or e.checked]
        return self._policy.choose(
            replace(situation, page=page.model_copy(update={"rows": rows, "elements": elements}))
        )


def _by_command(job: Job, deed: Deed) -> RunResult:
    """The site's command for it has not been seen, so the policy finds it, and it gets its own card."""
    if not is_met(way := as_way(_pursued(job, _Opening(job, deed.address)))):
        return way
    verb = deed.opposite or "delete"
    text = f"{verb} {deed.record}".strip()
    records = Records(where=Text(deed.record)) if deed.record else None
    plans = [Candidate(plan_of([Do(verb, records=records, source=Source(text, verb))]), 0)]
    policy = job.policy_for(text, plans)
    policy = _OnlyThat(policy, deed.record) if deed.record else policy
    return followed_by(way, job.pursue(text, policy, GoalJudge(text, plans)))
