"""What another program may ask. Each of its runs begins by putting itself under the extension's grants."""

import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import accumulate

from tabhand.apps.host.calls.routines import run_routine
from tabhand.apps.host.routes import Caller, Routes
from tabhand.bridge.peer import from_wire
from tabhand.interpreter.job import Job, Work
from tabhand.protocol.agents import (
    Admission,
    AdmitAgent,
    AgentAct,
    AgentCall,
    AgentExtract,
    AgentGoal,
    AgentObserve,
    AgentReply,
    AgentRoutine,
    AgentTabs,
    ReadableTabs,
)
from tabhand.protocol.base import TabhandError
from tabhand.protocol.messages import Start
from tabhand.protocol.routines import RunRoutine
from tabhand.protocol.runs import RunResult, Status
from tabhand.protocol.table import Page

_TABLES = 8
_TABS_SECONDS = 15
_SHEET_BYTES = 900_000  # A message to a client holds 1 MiB.
_BLOCKED = "The user has blocked that site."
_REFUSED: dict[str, tuple[Status, str]] = {
    "denied": ("denied", "The user did not let you read a site that this needs."),
    "unanswered": ("needs_user", "The card that asks whether you may read the site was left unanswered."),
}

_tables: dict[str, tuple[int, Page]] = {}
"""The latest readings given to programs, with their tabs. Each serves one request to act."""


@dataclass
class _Visit:
    call: AgentCall
    caller: Caller
    tab_id: int = 0
    page: Page | None = None
    columns: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)

    def run(self, start: Start, work: Work | None) -> RunResult:
        try:
            return self.caller.run(start, lambda job: self._admitted(job, work))
        except TabhandError as error:
            if error.code == "site_blocked":  # Its message names the site.
                return RunResult(status="blocked", reason=_BLOCKED)
            raise

    def pursue(self, goal: str, work: Work | None = None) -> RunResult:
        start = Start(method="start", goal=goal, tab_id=self.call.tab_id, tab_text=self.call.tab_text)
        return self.run(start, work)

    def reply(self, goal: str, work: Work) -> AgentReply:
        result = self.pursue(goal, work)
        if self.page:
            _tables[self.page.table] = self.tab_id, self.page
            for old in list(_tables)[:-_TABLES]:
                _tables.pop(old, None)
        return AgentReply(
            result=result, tab_id=self.tab_id, page=self.page, columns=self.columns, rows=self.rows
        )

    def _admitted(self, job: Job, work: Work | None) -> RunResult:
        from tabhand.interpreter.goals import carry_out

        job.notes.agent = self.call.agent
        admit = AdmitAgent(method="admit_agent", run=job.browser.run, agent=self.call.agent)
        admission = job.browser.call(admit, Admission)
        result = RunResult(status="stopped", reason="You stopped the run.")
        if admission.verdict == "granted":
            try:
                result = (work or carry_out)(job)
            except TabhandError as error:
                if error.code != "stopped":
                    raise
                result = RunResult(status="stopped", reason=error.message)
            with suppress(TabhandError):
                admission = job.browser.call(admit, Admission)
        self.tab_id = admission.tab_id
        if admission.verdict == "granted":
            return result
        status, reason = _REFUSED[admission.verdict]
        return RunResult(status=status, reason=reason, steps=result.steps)


def _observe(call: AgentObserve, caller: Caller) -> AgentReply:
    visit = _Visit(call, caller)

    def work(job: Job) -> RunResult:
        visit.page = job.browser.observe([word.casefold() for word in call.words])
        job.notes.unrecorded = True
        return RunResult(status="done", reason="The page was read.")

    return visit.reply(f"{call.agent} reads this page", work)


def _act(call: AgentAct, caller: Caller) -> AgentReply:
    from tabhand.interpreter.orders import Order

    if (given := _tables.get(call.table)) is None:
        raise TabhandError("no_tab", "That table is unknown, or was already used; observe the page again.")
    order = Order(given[1], call.actions, call.agent)
    _tables.pop(call.table, None)
    visit = _Visit(call.model_copy(update={"tab_id": given[0], "tab_text": None}), caller)

    def work(job: Job) -> RunResult:
        result = job.pursue(job.goal, order, order)
        if result.status in ("done", "unverified", "blocked"):
            visit.page = job.browser.page
        return result

    return visit.reply(order.goal, work)


def _extract(call: AgentExtract, caller: Caller) -> AgentReply:
    from tabhand.interpreter.exports import extract

    visit = _Visit(call, caller)

    def work(job: Job) -> RunResult:
        sheet = extract(job, call.what, call.all_pages)
        sizes = accumulate(len(json.dumps(row)) + 1 for row in sheet.rows)
        visit.columns, visit.rows = sheet.columns, sheet.rows[: sum(size < _SHEET_BYTES for size in sizes)]
        notices = ["The page draws more rows as it is scrolled."] * (sheet.partial and not call.all_pages)
        if len(visit.rows) < len(sheet.rows):
            notices.append(f"Only the first {len(visit.rows):,} of {len(sheet.rows):,} rows fit in a reply.")
        return RunResult(status="done", reason=f"{len(visit.rows):,} rows were read.", notices=notices)

    return visit.reply(f"{call.agent} extracts {call.what[:200] or 'the table'}", work)


def _routine(call: AgentRoutine, caller: Caller) -> RunResult:
    asked = RunRoutine(
        method="run_routine", name=call.name, values=call.values, tab_id=call.tab_id, tab_text=call.tab_text
    )
    return run_routine(asked, replace(caller, run=_Visit(call, caller).run))


def _tabs(call: AgentTabs, caller: Caller) -> ReadableTabs:
    return from_wire(ReadableTabs, caller.extension.request(call, _TABS_SECONDS))


def register(routes: Routes) -> None:
    routes.add(AgentTabs, _tabs, "client")
    routes.add(AgentObserve, _observe, "client")
    routes.add(AgentGoal, lambda call, caller: _Visit(call, caller).pursue(call.goal), "client")
    routes.add(AgentAct, _act, "client")
    routes.add(AgentExtract, _extract, "client")
    routes.add(AgentRoutine, _routine, "client")
