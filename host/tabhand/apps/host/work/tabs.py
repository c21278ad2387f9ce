"""Goals about other open tabs: switch, close, work there, or copy a value across."""

import re
from dataclasses import replace
from typing import Literal

from tabhand.agent.narration import quoted
from tabhand.answers import tab_choice
from tabhand.answers.answering import meaning_for, value_of
from tabhand.answers.asking import asked_in
from tabhand.answers.pasting import Pasting
from tabhand.answers.tab_goals import TabGoal, tab_goal_in
from tabhand.apps.host.job import Job
from tabhand.apps.host.work import answers
from tabhand.decision.builtin import model
from tabhand.decision.builtin.meaning import Meaning
from tabhand.protocol.base import Wire
from tabhand.protocol.messages import Tab
from tabhand.protocol.runs import RunResult
from tabhand.protocol.tabs import CarryValue, CloseTabs, ListTabs, OpenTab, OpenTabs, TabsOutcome, UseTab

_THEN = re.compile(r",? (?:and then|and|then|und|y|et) (?=\w)|，?(?:然后|并)")


class _Ended(Exception):
    """Carries the result out. None leaves the goal to the page."""

    def __init__(self, result: RunResult | None) -> None:
        self.result = result


def _blocked(reason: str) -> _Ended:
    return _Ended(RunResult(status="blocked", reason=reason))


class _Tabs:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.open = job.browser.call(ListTabs(method="list_tabs", run=job.browser.run), OpenTabs).tabs

    def meaning(self) -> Meaning:
        return model.load().reader(self.job.goal).meaning

    def _settled(self, call: UseTab | CloseTabs) -> list[OpenTab]:
        outcome = self.job.browser.call(call, TabsOutcome)
        if outcome.verdict == "denied":
            raise _Ended(RunResult(status="denied", reason="You denied the card, so nothing more was done."))
        if outcome.verdict == "unanswered":
            raise _Ended(
                RunResult(status="needs_user", reason="The card was not answered, so nothing more was done.")
            )
        return [tab for tab in self.open if tab.id in outcome.tab_ids]

    def _check(self, description: str, found: list[OpenTab] | None, insist: bool) -> list[OpenTab]:
        """The page's own tab wins. Where nothing fits, it may yet have one under another name."""
        is_outside = tab_choice.is_outside(description)
        if not (found or insist or is_outside):
            raise _Ended(None)
        page = self.job.browser.observe(tab_choice.terms_for(description))
        has_tabs = any(element.role == "tab" for element in page.elements)
        is_own = tab_choice.page_has(description, page, links=not (found and is_outside))
        if is_own or (has_tabs and not found and not is_outside):
            raise _Ended(None)
        if found is None:
            raise _blocked("No open tab fits the exception, so none was closed.")
        if not found:
            raise _blocked(
                f"No open tab fits {quoted(description)}. Tabs of blocked sites are never looked at."
            )
        return found

    def fitting(self, description: str, insist: bool = False, by_site: bool = False) -> list[OpenTab]:
        found = tab_choice.candidates(
            description, self.open, self.job.tab.id, None if by_site else self.meaning
        )
        if by_site and not found:
            raise _Ended(None)
        return self._check(description, found, insist)

    def use(self, tabs: list[OpenTab], purpose: Literal["show", "work", "read"]) -> OpenTab:
        call = UseTab(
            method="use_tab", run=self.job.browser.run, purpose=purpose, tab_ids=[tab.id for tab in tabs]
        )
        (tab,) = self._settled(call)
        if purpose == "work":
            self.job.tab = Tab(id=tab.id, title=tab.title, url=tab.url, incognito=self.job.tab.incognito)
        return tab

    def switch(self, goal: TabGoal) -> RunResult:
        found = self.fitting(goal.tab, by_site=goal.by_site)
        if [tab.id for tab in found] == [self.job.tab.id]:
            # A page's title often names the tab of its own that the goal means.
            if not tab_choice.is_outside(goal.tab):
                raise _Ended(None)
            if found[0].active:
                return RunResult(status="done", reason=f"You are already in {quoted(found[0].title)}.")
        return RunResult(
            status="done", reason=f"The tab {quoted(self.use(found, 'show').title)} is now in front."
        )

    def close(self, goal: TabGoal) -> RunResult:
        if tab_choice.means_several(goal.tab):
            doomed = self._check(goal.tab, tab_choice.doomed(goal.tab, self.open, self.job.tab.id), True)
        else:
            is_bare = not tab_choice.terms_for(goal.tab) and not tab_choice.is_outside(goal.tab)
            doomed = [self.use(self.fitting("this tab" if is_bare else goal.tab, insist=True), "read")]
        closed = self._settled(
            CloseTabs(method="close_tabs", run=self.job.browser.run, tab_ids=[tab.id for tab in doomed])
        )
        titles = ", ".join(quoted(tab.title, 40) for tab in closed[:5]) + ", …" * (len(closed) > 5)
        if len(closed) < len(doomed):
            return RunResult(
                status="blocked",
                reason=(
                    f"Closed {len(closed)} of {len(doomed)} tabs. The rest have changed, or ask before"
                    " they close."
                ),
            )
        return RunResult(
            status="done", reason=f"Closed {len(closed)} tab{'s' * (len(closed) > 1)}: {titles}."
        )

    def work(self, goal: TabGoal) -> RunResult:
        from tabhand.apps.host.work import carry_out

        found = self.fitting(goal.tab)
        if [tab.id for tab in found] == [self.job.tab.id]:
            if not (tab_choice.is_outside(goal.tab) or tab_choice.is_this(goal.tab)):
                raise _Ended(None)
        elif asked := asked_in(goal.goal):
            found = [self.use(found, "read")]
            if told := answers.ask(self.job, goal.goal, asked, found[0].id):
                return told.model_copy(
                    update={"reason": f"{told.reason} Read in the tab {quoted(found[0].title)}."}
                )
        self.use(found, "work")
        return carry_out(replace(self.job, goal=goal.goal))

    def copy(self, goal: TabGoal) -> RunResult:
        from tabhand.apps.host.work import carry_out

        job, run = self.job, self.job.browser.run
        source = self.use(self.fitting(goal.tab, insist=True), "read").id if goal.tab else job.tab.id
        targets = self.fitting(goal.target, insist=True) if goal.target else None
        content = answers.read(job, goal.value, source)
        finding = value_of(goal.value, content, meaning_for(job.goal, content.page))
        if not finding.answer:
            raise _blocked(f"{finding.reason} Nothing was copied from {quoted(content.page.title)}.")
        if targets:
            self.use(targets, "work")

        def announce(typed: str) -> None:
            job.browser.call(
                CarryValue(method="carry_value", run=run, tab_id=source, value=finding.answer, typed=typed),
                Wire,
            )

        field, *later = _THEN.split(goal.field, maxsplit=1)
        pasting = Pasting(
            finding.answer, goal.value, field, content.page.language, model.load().reader(job.goal), announce
        )
        pasted = job.pursue(job.goal, pasting, pasting)
        if later and pasted.status == "done":
            return answers.after(pasted, carry_out(replace(job, goal=later[0])))
        return pasted

    def listed(self, goal: TabGoal) -> RunResult:
        if "open" not in self.job.goal.lower():
            self._check(goal.tab, self.open if tab_choice.is_outside(self.job.goal) else [], False)
        terms = tab_choice.terms_for(goal.tab)
        tabs = tab_choice.doomed(goal.tab, self.open, self.job.tab.id) or [] if terms else self.open
        lines = [str(len(tabs))] if re.search(r"how many", self.job.goal, re.IGNORECASE) else []
        answer = "\n".join(lines + [tab.title for tab in tabs]) or "None"
        return RunResult(
            status="done",
            reason="These are the open web pages, without those of blocked sites.",
            answer=answer,
        )


def attempt(job: Job) -> RunResult | None:
    if not (goal := tab_goal_in(job.goal)):
        return None
    tabs = _Tabs(job)
    ways = {
        "switch": tabs.switch,
        "close": tabs.close,
        "work": tabs.work,
        "copy": tabs.copy,
        "list": tabs.listed,
    }
    try:
        return ways[goal.kind](goal)
    except _Ended as ended:
        return ended.result
